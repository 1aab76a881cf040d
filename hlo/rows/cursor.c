// A view is a mixed-radix number: each digit has a count and a stride. Passing a transpose or a
// broadcast composes the view so far with that instruction's own. Frames and views are interned, so
// that cursors compare by their bytes.
#include "hlo/rows/cursor.h"

#include "hlo/eval/eval.h"

enum { MOST_FOLDED_ELEMENTS = 64, MOST_FOLDED_DEPTH = 32 };

typedef Vec(int64_t) Digits; // As in a view.

// The element of a tuple that holds an array, whose number becomes the one within that element.
static size_t find_element(const Shape *tuple, size_t *leaf) {
  size_t element = 0;
  for (size_t count; *leaf >= (count = shape_leaf_count(tuple->elements[element])); element++)
    *leaf -= count;
  return element;
}

const Shape *cursor_shape(const RowCursor *cursor) {
  const Shape *shape = cursor->instruction->shape;
  for (size_t leaf = cursor->leaf; shape_is_tuple(shape);)
    shape = shape->elements[find_element(shape, &leaf)];
  return shape;
}

RowCursor cursor_at_operand(RowCursor cursor, size_t operand, int64_t inner) {
  return (RowCursor){cursor.frame, cursor.instruction->operands[operand], 0, cursor.rows,
                     cursor.rows > 1 ? inner : 0};
}

RowCursor cursor_in_callee(RowCursors *cursors, RowCursor cursor, size_t slot) {
  CallFrame frame = {cursor.frame, cursor.instruction, slot};
  TableEntry *entry = table_entry(&cursors->frames, (Span){(const char *)&frame, sizeof frame});
  if (!entry->value) entry->value = arena_copy(cursors->arena, &frame, sizeof frame);
  cursor.frame = entry->value;
  cursor.instruction = cursor.instruction->callees[slot]->root;
  return cursor;
}

RowCursor cursor_at_caller(RowCursor cursor) {
  cursor.instruction = cursor.frame->caller;
  cursor.frame = cursor.frame->parent;
  return cursor;
}

static void add_digit(Arena *arena, Digits *digits, int64_t count, int64_t stride) {
  size_t last = digits->count - 2;
  if (digits->count && digits->items[last] * digits->items[last + 1] == stride) {
    digits->items[last] *= count;
  } else if (count > 1) {
    vec_push(arena, digits, count);
    vec_push(arena, digits, stride);
  }
}

// How a row of a transpose or a broadcast reads a row of its operand. `from` is the operand's axis.
static Digits digits_of(Arena *arena, const HloInstruction *move, RowAxis rows, int64_t from) {
  const Shape *operand = hlo_operand_shape(move, 0);
  Digits digits = {0};
  for (int64_t axis = (int64_t)shape_rank(move->shape); axis-- > 0;) {
    int64_t own = operand_row_axis(arena, move, (RowAxis){axis, 1, 1}, 0);
    int64_t stride = row_inner(operand, own, 1);
    add_digit(arena, &digits,
              shape_dim(move->shape, (size_t)axis) / (axis == rows.axis ? rows.rows : 1),
              own < from ? stride / rows.rows : stride);
  }
  return digits;
}

// Adds what one digit of a view reads through `inner`. False if that is no set of strides.
static bool add_through(Arena *arena, Digits *out, int64_t count, int64_t stride, Digits inner) {
  if (!stride) add_digit(arena, out, count, 0);
  int64_t unit = 1;
  for (size_t i = 0; stride && count > 1; unit *= inner.items[i], i += 2) {
    int64_t end = unit * inner.items[i];
    if (stride >= end) continue;
    int64_t taken = count < end / stride ? count : end / stride;
    if (stride % unit || end % (stride * taken) || count % taken) return false;
    add_digit(arena, out, taken, inner.items[i + 1] * (stride / unit));
    count /= taken;
    stride *= taken;
  }
  return true;
}

static const Ints *intern_view(RowCursors *cursors, Digits digits) {
  if (!digits.count || (digits.count == 2 && digits.items[1] == 1)) return NULL;
  TableEntry *entry = table_entry(
      &cursors->views, (Span){(const char *)digits.items, digits.count * sizeof(int64_t)});
  if (!entry->value)
    entry->value = arena_copy(cursors->arena, &(Ints){digits.items, digits.count}, sizeof(Ints));
  return entry->value;
}

static bool pass_movement(RowCursors *cursors, RowCursor *cursor) {
  const HloInstruction *move = cursor->instruction;
  RowAxis rows = row_axis_of(move->shape, cursor->rows, cursor->inner);
  if ((cursor->inner && rows.axis < 0) || shape_element_count(move->shape) <= 0) return false;
  int64_t from = cursor->inner ? operand_row_axis(cursors->arena, move, rows, 0) : NO_AXIS;
  Digits own = digits_of(cursors->arena, move, rows, from), all = {0};
  const Ints *view = cursor->view;
  for (size_t i = 0; view && i < view->count; i += 2)
    if (!add_through(cursors->arena, &all, view->items[i], view->items[i + 1], own)) return false;
  *cursor = cursor_at_operand(*cursor, 0, row_inner(hlo_operand_shape(move, 0), from, rows.step));
  cursor->view = intern_view(cursors, view ? all : own);
  return true;
}

static bool pass_parameter(RowCursor *cursor) {
  const CallFrame *frame = cursor->frame;
  if (!frame || (frame->caller->opcode != HLO_CALL && frame->caller->opcode != HLO_CONDITIONAL))
    return false;
  size_t operand = frame->caller->opcode == HLO_CALL
                       ? (size_t)hlo_int(cursor->instruction, ATTR_PARAMETER_NUMBER)
                       : frame->slot + 1;
  cursor->instruction = frame->caller->operands[operand];
  cursor->frame = frame->parent;
  return true;
}

bool cursor_step(RowCursors *cursors, RowCursor *cursor) {
  const HloInstruction *at = cursor->instruction;
  size_t operand = 0;
  switch (at->opcode) {
  case HLO_BROADCAST:
  case HLO_TRANSPOSE: return pass_movement(cursors, cursor);
  case HLO_PARAMETER: return pass_parameter(cursor);
  case HLO_CALL: *cursor = cursor_in_callee(cursors, *cursor, 0); return true;
  case HLO_TUPLE: operand = find_element(at->shape, &cursor->leaf); break;
  case HLO_GET_TUPLE_ELEMENT:
    for (int64_t i = 0, index = hlo_int(at, ATTR_INDEX); i < index; i++)
      cursor->leaf += shape_leaf_count(hlo_operand_shape(at, 0)->elements[i]);
    break;
  case HLO_ADD_DEPENDENCY:
  case HLO_COPY:
  case HLO_OPT_BARRIER:
  case HLO_RESHAPE: break;
  default: return false;
  }
  cursor->instruction = at->operands[operand];
  return true;
}

RowCursor cursor_trace_back(RowCursors *cursors, RowCursor cursor) {
  while (cursor_step(cursors, &cursor)) continue;
  return cursor;
}

static bool only_passes_on(HloOpcode opcode) {
  return opcode == HLO_PARAMETER || opcode == HLO_CALL || opcode == HLO_TUPLE ||
         opcode == HLO_GET_TUPLE_ELEMENT;
}

static const Literal *fold(RowCursors *cursors, RowCursor at, int depth) {
  while (only_passes_on(at.instruction->opcode))
    if (!cursor_step(cursors, &at)) return NULL;
  const HloInstruction *made = at.instruction;
  if (!shape_is_array(made->shape)) return NULL;
  if (made->opcode == HLO_CONSTANT) return hlo_literal(made);
  if (!depth || shape_element_count(made->shape) > MOST_FOLDED_ELEMENTS) return NULL;
  const void *key[] = {at.frame, made};
  TableEntry *entry = table_entry(&cursors->values, (Span){(const char *)key, sizeof key});
  if (entry->value) return ((const Folded *)entry->value)->literal;
  Folded *folded = entry->value = NEW(cursors->arena, Folded);
  const Literal **operands = NEW_ARRAY(cursors->arena, const Literal *, made->operand_count);
  for (size_t i = 0; i < made->operand_count; i++) {
    if (!shape_is_array(hlo_operand_shape(made, i))) return NULL;
    operands[i] = fold(cursors, cursor_at_operand(at, i, 0), depth - 1);
    if (!operands[i] || operands[i]->count > MOST_FOLDED_ELEMENTS) return NULL;
  }
  *folded = hlo_fold(cursors->arena, made, operands);
  return folded->literal;
}

const Literal *cursor_value(RowCursors *cursors, RowCursor cursor) {
  return fold(cursors, cursor, MOST_FOLDED_DEPTH);
}
