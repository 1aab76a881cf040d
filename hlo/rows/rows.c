// The proof goes back from the results, through both modules in step. Each claim is that two arrays
// are equal row for row, or else as wholes. It holds if the same operation makes both, and if the
// claims about the operands that a row needs hold too. One that has been made before is taken as
// true, which is induction over the iterations of a loop. Whatever has no rule fails.
#include "hlo/rows/rows.h"

#include "base/limits.h"
#include "hlo/analysis/equality.h"
#include "hlo/rows/cursor.h"

enum { LARGER, SMALLER, SIDES };
enum { NO_OPERAND = -1 };

typedef struct Claim {
  RowCursor at[SIDES];
  RowCursor start;            // The larger side, before it was traced back.
  const struct Claim *parent; // What needs it.
  int64_t operand;            // Of the parent's instruction, or NO_OPERAND.
} Claim;

typedef struct {
  Arena *arena;
  RowLengths lengths;
  RowCursors cursors;
  Table made;
  Vec(const Claim *) pending;
  Buffer keys[SIDES];
  RowFinding finding;
} Proof;

static void claim(Proof *proof, const Claim *parent, int64_t operand, RowCursor larger,
                  RowCursor smaller) {
  Claim made = {
      {cursor_trace_back(&proof->cursors, larger), cursor_trace_back(&proof->cursors, smaller)},
      larger,
      parent,
      operand};
  TableEntry *entry = table_entry(&proof->made, (Span){(const char *)made.at, sizeof made.at});
  if (entry->value) return;
  entry->value = arena_copy(proof->arena, &made, sizeof made);
  vec_push(proof->arena, &proof->pending, entry->value);
}

static void claim_operand(Proof *proof, const Claim *parent, size_t operand, int64_t inner) {
  claim(proof, parent, (int64_t)operand, cursor_at_operand(parent->at[LARGER], operand, inner),
        cursor_at_operand(parent->at[SMALLER], operand, inner));
}

static bool fail(Proof *proof, RowVerdict verdict, const HloInstruction *culprit) {
  // A loop that takes one row in each iteration may well keep them apart.
  bool picks_rows =
      culprit->opcode == HLO_DYNAMIC_SLICE || culprit->opcode == HLO_DYNAMIC_UPDATE_SLICE;
  if (verdict == ROWS_MIXED && picks_rows) verdict = ROWS_UNPROVEN;
  proof->finding = (RowFinding){verdict, culprit};
  return false;
}

// Constants are shared among nodes, and a parameter does nothing, so their user is to blame.
static bool fail_at(Proof *proof, RowVerdict verdict, const Claim *failed) {
  while (failed->parent && !failed->at[LARGER].instruction->operand_count) failed = failed->parent;
  return fail(proof, verdict, failed->at[LARGER].instruction);
}

// Where an instruction puts the rows that an operand has at `inner`, or 0 if it mixes them.
static int64_t carry_rows(Arena *arena, const HloInstruction *instruction, size_t operand,
                          int64_t rows, int64_t inner) {
  if (works_by_element(instruction)) return inner;
  const Shape *shape = first_array(instruction->shape);
  RowAxis from = row_axis_of(hlo_operand_shape(instruction, operand), rows, inner);
  for (size_t axis = 0; from.axis >= 0 && axis < shape_rank(shape); axis++) {
    RowAxis to = {(int64_t)axis, from.step, rows};
    if (shape_dim(shape, axis) % (rows * from.step) == 0 &&
        operand_row_axis(arena, instruction, to, operand) == from.axis)
      return row_inner(shape, to.axis, to.step);
  }
  return 0;
}

// The same for the transposes and broadcasts that a claim's cursor has passed.
static int64_t carry_to_start(Proof *proof, const Claim *passed, int64_t inner) {
  Vec(const HloInstruction *) moves = {0};
  for (RowCursor at = passed->start, next = at; cursor_step(&proof->cursors, &next); at = next)
    if (at.instruction->opcode == HLO_TRANSPOSE || at.instruction->opcode == HLO_BROADCAST)
      vec_push(proof->arena, &moves, at.instruction);
  while (moves.count)
    inner = carry_rows(proof->arena, vec_pop(&moves), 0, passed->start.rows, inner);
  return inner;
}

// A row needs more of a parameter than its own row. This follows the parameter's rows forward to
// the first instruction that loses them, or else blames the first that brought two rows together.
static bool blame_mixing(Proof *proof, const Claim *failed, int64_t inner) {
  const HloInstruction *meeting = NULL;
  for (const Claim *each = failed; each->parent; each = each->parent) {
    const RowCursor *user = &each->parent->at[LARGER];
    inner = carry_to_start(proof, each, inner);
    if (each->operand == NO_OPERAND) continue;
    inner = carry_rows(proof->arena, user->instruction, (size_t)each->operand, user->rows, inner);
    if (!inner) return fail(proof, ROWS_MIXED, user->instruction);
    if (!meeting && user->inner && !each->at[LARGER].inner) meeting = user->instruction;
  }
  return meeting ? fail(proof, ROWS_MIXED, meeting) : fail_at(proof, ROWS_MIXED, failed);
}

static int64_t row_length(const RowCursor *at) {
  return shape_element_count(cursor_shape(at)) / (at->inner ? at->rows : 1);
}

typedef struct {
  const RowCursor *at;
  const Literal *value;
} Known;

static const uint8_t *element_of(Known array, int64_t row, int64_t element) {
  int64_t inner = array.at->inner;
  if (inner) element = (element / inner * array.at->rows + row) * inner + element % inner;
  return literal_at(array.value, (size_t)element);
}

// Compares a row of `a` with the first of `b`.
static bool rows_equal(Known a, int64_t row, Known b) {
  int64_t length = row_length(a.at), run = a.at->inner ? a.at->inner : length;
  if (b.at->inner && b.at->inner != run) run = 1;
  size_t bytes = (size_t)run * type_size(a.value->shape->type);
  for (int64_t i = 0; i < length; i += run) {
    const uint8_t *left = element_of(a, row, i), *right = element_of(b, 0, i);
    if (left != right && memcmp(left, right, bytes) != 0) return false;
  }
  return true;
}

static bool are_rows_alike(Known array) {
  for (int64_t row = 1; array.at->inner && row < array.at->rows; row++)
    if (!rows_equal(array, row, array)) return false;
  return true;
}

static bool check_known(Proof *proof, const Claim *made, Known a, Known b) {
  if (!are_rows_alike(a) || !are_rows_alike(b)) return fail_at(proof, ROWS_BY_POSITION, made);
  bool are_equal = a.at->view == b.at->view && row_length(a.at) == row_length(b.at)
                       ? rows_equal(a, 0, b)
                       : literal_is_splat(a.value) && literal_is_splat(b.value) &&
                             !memcmp(a.value->data, b.value->data, type_size(a.value->shape->type));
  return are_equal || fail_at(proof, ROWS_BY_SIZE, made);
}

static void claim_callees(Proof *proof, const Claim *parent, const RowCursor at[SIDES],
                          size_t slot) {
  claim(proof, parent, NO_OPERAND, cursor_in_callee(&proof->cursors, at[LARGER], slot),
        cursor_in_callee(&proof->cursors, at[SMALLER], slot));
}

// For a callee whose result has no rows, such as a loop's condition or a reduction's sum.
static void claim_whole_callees(Proof *proof, const Claim *parent, const RowCursor at[SIDES],
                                size_t slot) {
  RowCursor whole[] = {at[LARGER], at[SMALLER]};
  whole[LARGER].inner = whole[SMALLER].inner = 0;
  size_t count = shape_leaf_count(at[LARGER].instruction->callees[slot]->root->shape);
  for (size_t leaf = 0; leaf < count; leaf++) {
    whole[LARGER].leaf = whole[SMALLER].leaf = leaf;
    claim_callees(proof, parent, whole, slot);
  }
}

// A loop's variable is, in any iteration, what it started as or what the body made of it.
static bool check_loops(Proof *proof, const Claim *made, const RowCursor loops[SIDES]) {
  RowCursor initial[] = {loops[LARGER], loops[SMALLER]};
  for (size_t side = 0; side < SIDES; side++)
    initial[side].instruction = loops[side].instruction->operands[0];
  claim_whole_callees(proof, made, loops, WHILE_CONDITION);
  claim(proof, made, NO_OPERAND, initial[LARGER], initial[SMALLER]);
  claim_callees(proof, made, loops, WHILE_BODY);
  return true;
}

static bool check_parameters(Proof *proof, const Claim *made) {
  const RowCursor *a = &made->at[LARGER], *b = &made->at[SMALLER];
  if (a->frame && b->frame && a->frame->caller->opcode == HLO_WHILE)
    return check_loops(proof, made, (RowCursor[]){cursor_at_caller(*a), cursor_at_caller(*b)});
  int64_t number = hlo_int(a->instruction, ATTR_PARAMETER_NUMBER);
  if (number != hlo_int(b->instruction, ATTR_PARAMETER_NUMBER) || !a->frame != !b->frame)
    return fail_at(proof, ROWS_BY_SIZE, made);
  int64_t length = a->frame ? 0 : proof->lengths.parameters.items[number];
  if (a->inner == length) return true;
  return length ? blame_mixing(proof, made, length) : fail_at(proof, ROWS_BY_POSITION, made);
}

// Whether two arrays have the same shape, but for the rows on an axis, which may be NO_AXIS.
static bool match_per_row(const Claim *made, const Shape *a, const Shape *b, int64_t axis) {
  if (a->type != b->type || shape_rank(a) != shape_rank(b) || !shape_is_array(a)) return false;
  for (size_t i = 0; i < shape_rank(a); i++) {
    int64_t size = shape_dim(a, i);
    if ((int64_t)i == axis) size = size / made->at[LARGER].rows * made->at[SMALLER].rows;
    if (size != shape_dim(b, i)) return false;
  }
  return true;
}

// All that an instruction does but for its shapes, which imply the sizes of dynamic slices.
static Span describe(Proof *proof, const RowCursor *at, int64_t axis, Buffer *key) {
  HloInstruction bare = *at->instruction;
  bare.shape = shape_scalar(cursor_shape(at)->type);
  bare.callee_count = bare.attribute_count = 0;
  bare.attributes = NEW_ARRAY(proof->arena, HloAttributeValue, at->instruction->attribute_count);
  for (size_t i = 0; i < at->instruction->attribute_count; i++) {
    HloAttributeValue given = at->instruction->attributes[i];
    if (given.attribute == ATTR_SLICE_SIZES || given.attribute == ATTR_DYNAMIC_SLICE_SIZES ||
        given.attribute == ATTR_SHARDING || given.attribute == ATTR_CONTROL_PREDECESSORS)
      continue;
    if (given.attribute == ATTR_SLICE && axis >= 0 && (size_t)axis < given.value.slice.count) {
      SliceDimension *cuts =
          arena_copy(proof->arena, given.value.slice.items, given.value.slice.count * sizeof *cuts);
      cuts[axis].start = cuts[axis].start % at->rows ? -1 : cuts[axis].start / at->rows;
      cuts[axis].limit = 0;
      given.value.slice.items = cuts;
    }
    bare.attributes[bare.attribute_count++] = given;
  }
  key->size = 0;
  hlo_describe_operation(key, &bare);
  return buffer_span(key);
}

static bool do_the_same(Proof *proof, const Claim *made, int64_t axis) {
  return made->at[LARGER].leaf == made->at[SMALLER].leaf &&
         span_equal(describe(proof, &made->at[LARGER], axis, &proof->keys[LARGER]),
                    describe(proof, &made->at[SMALLER], axis, &proof->keys[SMALLER]));
}

static bool is_all_ones(Proof *proof, RowCursor at) {
  const Literal *value = cursor_value(&proof->cursors, cursor_trace_back(&proof->cursors, at));
  return value && literal_is_splat(value) && literal_int(value, 0) == 1;
}

// Whether each element of an array is the number of its row. A meshgrid multiplies that by ones.
static bool counts_rows(Proof *proof, RowCursor at) {
  const Shape *shape;
  for (;; at = cursor_at_operand(at, 0, at.inner)) {
    at = cursor_trace_back(&proof->cursors, at);
    shape = at.instruction->shape;
    if (shape->type != TYPE_S32 && shape->type != TYPE_S64) return false;
    if (at.instruction->opcode != HLO_CONVERT && (at.instruction->opcode != HLO_MULTIPLY ||
                                                  !is_all_ones(proof, cursor_at_operand(at, 1, 0))))
      break;
  }
  if (at.rows > 1 && !at.inner) return false;
  if (at.instruction->opcode == HLO_IOTA) {
    int64_t axis = hlo_int(at.instruction, ATTR_IOTA_DIMENSION);
    return shape_dim(shape, (size_t)axis) == at.rows &&
           (at.rows == 1 || row_inner(shape, axis, 1) == at.inner);
  }
  if (at.instruction->opcode != HLO_CONSTANT) return false;
  const Literal *literal = hlo_literal(at.instruction);
  for (size_t i = 0; i < literal->count; i++)
    if (literal_int(literal, i) != (at.inner ? (int64_t)i / at.inner % at.rows : 0)) return false;
  return true;
}

// A gather's indices may be columns that are joined, of which one is each row's own number. Returns
// which, and sets `*joined`; or else NO_OPERAND.
static int64_t own_row_column(Proof *proof, RowCursor gather, int64_t inner, RowCursor *joined) {
  *joined = cursor_trace_back(&proof->cursors, cursor_at_operand(gather, 1, inner));
  const HloInstruction *columns = joined->instruction;
  const Shape *indices = hlo_operand_shape(gather.instruction, 1);
  int64_t last = (int64_t)shape_rank(indices) - 1;
  if (columns->opcode != HLO_CONCATENATE || joined->view || !shape_equal(columns->shape, indices) ||
      hlo_ints(columns, ATTR_DIMENSIONS).items[0] != last ||
      hlo_int(gather.instruction, ATTR_GATHER_INDEX_VECTOR_DIM) != last ||
      joined->inner != (gather.rows > 1 ? inner : 0))
    return NO_OPERAND;
  Ints indexed = hlo_ints(gather.instruction, ATTR_START_INDEX_MAP);
  for (size_t i = 0; i < columns->operand_count; i++) {
    if (shape_dim(hlo_operand_shape(columns, i), (size_t)last) != 1) break;
    int64_t axis = indexed.items[i];
    if (shape_dim(hlo_operand_shape(gather.instruction, 0), (size_t)axis) == gather.rows &&
        ints_contain(hlo_ints(gather.instruction, ATTR_COLLAPSED_SLICE_DIMS), axis) &&
        counts_rows(proof, cursor_at_operand(*joined, i, inner / (int64_t)indexed.count)))
      return (int64_t)i;
  }
  return NO_OPERAND;
}

// Makes the claims of a gather in which each row looks up its own row. False for any other.
static bool claim_own_row_gather(Proof *proof, const Claim *made, RowAxis rows) {
  const HloInstruction *a = made->at[LARGER].instruction, *b = made->at[SMALLER].instruction;
  int64_t along = operand_row_axis(proof->arena, a, rows, 1);
  if (along < 0 || hlo_ints(a, ATTR_OPERAND_BATCHING_DIMS).count) return false;
  int64_t inner = row_inner(hlo_operand_shape(a, 1), along, rows.step);
  RowCursor left, right;
  int64_t column = own_row_column(proof, made->at[LARGER], inner, &left);
  if (column < 0 || column != own_row_column(proof, made->at[SMALLER], inner, &right) ||
      left.instruction->operand_count != right.instruction->operand_count)
    return false;
  int64_t axis = hlo_ints(a, ATTR_START_INDEX_MAP).items[column];
  bool is_alike = match_per_row(made, hlo_operand_shape(a, 0), hlo_operand_shape(b, 0), axis);
  for (size_t i = 0; i < left.instruction->operand_count; i++)
    is_alike &= match_per_row(made, hlo_operand_shape(left.instruction, i),
                              hlo_operand_shape(right.instruction, i), along);
  if (!is_alike) return false;
  claim_operand(proof, made, 0, row_inner(hlo_operand_shape(a, 0), axis, 1));
  for (size_t i = 0; i < left.instruction->operand_count; i++) {
    inner = row_inner(hlo_operand_shape(left.instruction, i), along, rows.step);
    if ((int64_t)i != column)
      claim(proof, made, NO_OPERAND, cursor_at_operand(left, i, inner),
            cursor_at_operand(right, i, inner));
  }
  return true;
}

static bool check_by_element(Proof *proof, const Claim *made) {
  const HloInstruction *a = made->at[LARGER].instruction, *b = made->at[SMALLER].instruction;
  if (!do_the_same(proof, made, NO_AXIS)) return fail_at(proof, ROWS_BY_SIZE, made);
  for (size_t i = 0; i < a->operand_count; i++) {
    bool is_scalar = !shape_rank(hlo_operand_shape(a, i));
    if (hlo_operand_shape(a, i)->type != hlo_operand_shape(b, i)->type)
      return fail_at(proof, ROWS_BY_SIZE, made);
    claim_operand(proof, made, i, is_scalar ? 0 : made->at[LARGER].inner);
  }
  return true;
}

static bool check_by_axis(Proof *proof, const Claim *made) {
  const RowCursor *at = &made->at[LARGER];
  const HloInstruction *a = at->instruction, *b = made->at[SMALLER].instruction;
  RowAxis rows = row_axis_of(cursor_shape(at), at->rows, at->inner);
  if (at->inner && (a->opcode == HLO_RNG_BIT_GENERATOR ||
                    (a->opcode == HLO_IOTA && rows.axis == hlo_int(a, ATTR_IOTA_DIMENSION))))
    return fail(proof, ROWS_BY_POSITION, a);
  if (at->inner && rows.axis < 0) return fail(proof, ROWS_UNPROVEN, a);
  if (!do_the_same(proof, made, rows.axis) ||
      !match_per_row(made, cursor_shape(at), cursor_shape(&made->at[SMALLER]), rows.axis))
    return fail_at(proof, ROWS_BY_SIZE, made);
  if (a->opcode == HLO_GATHER && at->inner && claim_own_row_gather(proof, made, rows)) return true;
  for (size_t i = 0; i < a->operand_count; i++) {
    const Shape *shape = hlo_operand_shape(a, i);
    int64_t axis = at->inner ? operand_row_axis(proof->arena, a, rows, i) : NO_AXIS;
    if (axis < NO_AXIS || !shape_is_array(shape))
      return fail(proof, axis == MIXES_ROWS ? ROWS_MIXED : ROWS_UNPROVEN, a);
    if (!match_per_row(made, shape, hlo_operand_shape(b, i), axis))
      return fail(proof, ROWS_BY_SIZE, a);
    claim_operand(proof, made, i, row_inner(shape, axis, rows.step));
  }
  return true;
}

static bool check_operations(Proof *proof, const Claim *made) {
  const HloInstruction *a = made->at[LARGER].instruction;
  if (a->opcode == HLO_PARAMETER) return check_parameters(proof, made);
  if (a->opcode == HLO_WHILE) return check_loops(proof, made, made->at);
  if (a->opcode == HLO_CONDITIONAL) {
    claim_operand(proof, made, 0, 0);
    for (size_t slot = 0; slot < a->callee_count; slot++)
      claim_callees(proof, made, made->at, slot);
    return true;
  }
  if (a->opcode == HLO_CONSTANT || a->opcode == HLO_FUSION || a->opcode == HLO_SCAN ||
      a->opcode == HLO_BITCAST)
    return fail(proof, ROWS_UNPROVEN, a);
  if (!(works_by_element(a) && works_by_element(made->at[SMALLER].instruction)
            ? check_by_element(proof, made)
            : check_by_axis(proof, made)))
    return false;
  for (size_t slot = 0; slot < a->callee_count; slot++)
    claim_whole_callees(proof, made, made->at, slot);
  return true;
}

static bool check(Proof *proof, const Claim *made) {
  RowCursor a = made->at[LARGER], b = made->at[SMALLER];
  if (cursor_shape(&a)->type != cursor_shape(&b)->type) return fail_at(proof, ROWS_BY_SIZE, made);
  if (!row_length(&a) || !row_length(&b))
    return row_length(&a) == row_length(&b) || fail_at(proof, ROWS_BY_SIZE, made);
  Known left = {&a, cursor_value(&proof->cursors, a)}, right = {&b};
  if (left.value && (right.value = cursor_value(&proof->cursors, b)))
    return check_known(proof, made, left, right);
  if (a.view != b.view || row_length(&a) != row_length(&b))
    return fail_at(proof, ROWS_BY_SIZE, made);
  if (a.view) {
    a.view = b.view = NULL;
    claim(proof, made, NO_OPERAND, a, b);
    return true;
  }
  if (a.instruction->opcode != b.instruction->opcode || (b.rows > 1 && a.inner != b.inner) ||
      a.instruction->callee_count != b.instruction->callee_count)
    return fail_at(proof, ROWS_BY_SIZE, made);
  return check_operations(proof, made);
}

// Random numbers, for one, would be drawn anew for each part of a batch.
static const HloInstruction *find_effect(const HloModule *module) {
  for (size_t c = 0; module->entry->has_effect && c < module->computations.count; c++) {
    const HloComputation *computation = module->computations.items[c];
    for (size_t i = 0; i < computation->instructions.count; i++)
      if (hlo_has_effect(computation->instructions.items[i]))
        return computation->instructions.items[i];
  }
  return NULL;
}

static RowCursor cursor_at_result(BatchModule batch, size_t result, int64_t length) {
  return (RowCursor){NULL, batch.module->entry->root, result, batch.rows,
                     batch.rows > 1 ? length : 0};
}

RowFinding hlo_compare_rows(Context *context, BatchModule larger, BatchModule smaller,
                            RowLengths lengths) {
  const HloInstruction *effect = find_effect(larger.module);
  if (effect || (effect = find_effect(smaller.module)))
    return (RowFinding){ROWS_WITH_EFFECT, effect};
  Arena *arena = arena_new(context);
  Proof proof = {arena,
                 lengths,
                 row_cursors_new(arena),
                 {.arena = arena},
                 .keys = {{.arena = arena}, {.arena = arena}}};
  for (size_t i = 0; i < lengths.results.count; i++)
    claim(&proof, NULL, NO_OPERAND, cursor_at_result(larger, i, lengths.results.items[i]),
          cursor_at_result(smaller, i, lengths.results.items[i]));
  size_t most = LIMIT_ROW_CLAIMS + 8 * hlo_instruction_count(larger.module);
  while (proof.pending.count) {
    const Claim *next = vec_pop(&proof.pending);
    if (table_count(&proof.made) > most ? !fail_at(&proof, ROWS_UNPROVEN, next)
                                        : !check(&proof, next))
      break;
  }
  arena_free(arena);
  return proof.finding;
}

bool hlo_returns_parameter(Arena *arena, const HloModule *module, size_t result, size_t parameter) {
  RowCursors cursors = row_cursors_new(arena);
  RowCursor at = cursor_trace_back(&cursors, cursor_at_result((BatchModule){module, 1}, result, 0));
  return at.instruction == module->entry->parameters[parameter] && !at.view;
}
