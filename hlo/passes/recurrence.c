// A recurrence multiplies one row of its input by the same weights in each iteration. All those
// products are made at once ahead of the loop, as one of matrices, and the loop reads a row of the
// result. Where the row is first joined to the state, the product is split in two, and the next
// round finds the half that can move.
#include "hlo/passes/batching.h"
#include "hlo/passes/control_flow.h"
#include "hlo/passes/passes.h"

enum { MOST_BYTES = 32 << 20 }; // Of one value for all the rows.

// What an instruction of the body has, if it depends on nothing but one row of invariant arrays.
typedef struct {
  const HloInstruction *index; // Which row; NULL for any other instruction.
  int64_t count;
  bool follows_product;
  Value all; // Its batched value, made ahead of the loop.
} Row;

typedef struct {
  const OpenLoop *loop;
  const bool *is_invariant;
  Row *rows;
} Recurrence;

// The one axis along which a dynamic slice takes a single position, and is otherwise whole; or -1.
static int64_t row_axis(Value value) {
  if (!is_plain(value, HLO_DYNAMIC_SLICE) || !element_count(value)) return -1;
  if (operands_of(value).count != 1 + dims_of(value).count || !rank_of(value)) return -1;
  int64_t axis = -1;
  for (int64_t i = 0; i < rank_of(value); i++) {
    if (dim(value, i) == dim(operand_of(value, 0), i)) continue;
    if (axis >= 0 || dim(value, i) != 1) return -1;
    axis = i;
  }
  Value start = operand_of(value, 1);
  return rank_of(start) || type_of(start) == TYPE_U64 ? -1 : axis;
}

static Row row_of_slice(const Recurrence *recurrence, Value value) {
  int64_t axis = row_axis(value);
  if (axis < 0 || !recurrence->is_invariant[instruction_of(operand_of(value, 0))->index])
    return (Row){0};
  int64_t count = dim(operand_of(value, 0), axis),
          iterations = hlo_trip_bound(&recurrence->loop->loop);
  if (iterations < (count + 1) / 2) return (Row){0}; // Most rows might never be read.
  return (Row){instruction_of(operand_of(value, 1 + (size_t)axis)), count};
}

// Which operands are rows of the same index, or invariant if `must_all`. NULL if none is a row.
static bool *find_row_operands(const Recurrence *recurrence, Value value, bool must_all, Row *row) {
  const HloInstruction *inner = instruction_of(value);
  bool *is_row = NULL;
  for (size_t i = 0; i < inner->operand_count; i++) {
    Row other = recurrence->rows[inner->operands[i]->index];
    if (other.index && !is_row) {
      is_row = NEW_ARRAY(recurrence->loop->rewriter->scratch, bool, inner->operand_count);
      *row = (Row){other.index, other.count};
    }
    if (other.index && other.index == row->index && other.count == row->count) {
      is_row[i] = true;
      row->follows_product |= other.follows_product;
    } else if (must_all && !recurrence->is_invariant[inner->operands[i]->index]) {
      return NULL;
    }
  }
  return is_row;
}

static Row row_of(const Recurrence *recurrence, Value value) {
  if (opcode_of(value) == HLO_DYNAMIC_SLICE) return row_of_slice(recurrence, value);
  Row row = {0};
  const bool *is_row = find_row_operands(recurrence, value, true, &row);
  if (!is_row || !can_batch(value, is_row) || byte_size(value) > MOST_BYTES / row.count)
    return (Row){0};
  // The gates that are sliced from a product stay one array.
  bool is_dot = opcode_of(value) == HLO_DOT;
  if (row.follows_product && !is_dot && !is_elementwise(value) && opcode_of(value) != HLO_RESHAPE)
    return (Row){0};
  row.follows_product |= is_dot;
  return row;
}

// For a product of rows joined to something else, which parts are the rows; else NULL.
static const bool *parts_to_split(const Recurrence *recurrence, Value value) {
  Value joined = summed_concatenation(value);
  if (!joined || recurrence->loop->rewriter->strict_math) return NULL;
  if (!recurrence->is_invariant[instruction_of(operand_of(value, 1))->index]) return NULL;
  Row row = {0};
  const bool *is_row = find_row_operands(recurrence, joined, false, &row);
  if (!is_row || !memchr(is_row, false, operands_of(joined).count)) return NULL;
  if (recurrence->rows[instruction_of(value)->index].index) return NULL;
  bool will_move = byte_size(value) <= MOST_BYTES / row.count;
  return will_move || recurrence->loop->rewriter->batch_rows ? is_row : NULL;
}

static Value split_product(Value value, const bool *is_row, const Value *values) {
  Value joined = operand_of(value, 0), weights = values[instruction_of(value)->operands[1]->index];
  Values parts = operands_of(values[instruction_of(joined)->index]);
  DotDims dims = dot_dims_of(value);
  Value halves[2];
  for (int of_rows = 0; of_rows < 2; of_rows++)
    halves[of_rows] = dot_like(value, chosen_parts(joined, parts, is_row, of_rows),
                               weights_of_parts(value, weights, is_row, of_rows), &dims);
  return add(halves[0], halves[1]);
}

static Value replace_in_body(LoopPlan *plan, const HloInstruction *inner, const Value *values) {
  const Recurrence *recurrence = plan->state;
  Row row = recurrence->rows[inner->index];
  if (row.follows_product)
    return reshape(dynamic_slice_axis(row.all, 0, values[row.index->index], 1), inner->shape->dims);
  const bool *is_row = parts_to_split(recurrence, (Value)inner);
  return is_row ? split_product((Value)inner, is_row, values) : NULL;
}

static Value for_all_rows(const Recurrence *recurrence, Value value, const Value *outside) {
  const HloInstruction *inner = instruction_of(value);
  Arena *scratch = recurrence->loop->rewriter->scratch;
  int64_t count = recurrence->rows[inner->index].count;
  builder_of(value)->metadata = inner->metadata;
  builder_of(value)->at = inner->at;
  if (inner->opcode == HLO_DYNAMIC_SLICE)
    return batch_of_pieces(outside[inner->operands[0]->index], row_axis(value), count,
                           dims_of(value));
  Value *operands = NEW_ARRAY(scratch, Value, inner->operand_count);
  bool *is_batched = NEW_ARRAY(scratch, bool, inner->operand_count);
  for (size_t i = 0; i < inner->operand_count; i++) {
    uint32_t at = inner->operands[i]->index;
    is_batched[i] = recurrence->rows[at].index != NULL;
    operands[i] = is_batched[i] ? recurrence->rows[at].all : outside[at];
  }
  return batch_like(value, (Values){operands, inner->operand_count}, is_batched, count);
}

static Value move_products(Rewriter *rewriter, const HloInstruction *old, Values operands) {
  const OpenLoop *loop = open_loop(rewriter, old, operands.items[0]);
  if (!loop) return NULL;
  size_t count = loop->body->instructions.count;
  const Value *body = (const Value *)loop->body->instructions.items;
  Recurrence recurrence = {loop, find_invariants(loop), NEW_ARRAY(rewriter->scratch, Row, count)};
  bool gains = false;
  for (size_t i = 0; i < count; i++) {
    if (recurrence.is_invariant[i]) continue;
    recurrence.rows[i] = row_of(&recurrence, body[i]);
    gains = gains || recurrence.rows[i].follows_product || parts_to_split(&recurrence, body[i]);
  }
  if (!gains) return NULL;
  const Value *outside = copy_invariants(loop, recurrence.is_invariant);
  for (size_t i = 0; i < count; i++)
    if (recurrence.rows[i].index)
      recurrence.rows[i].all = for_all_rows(&recurrence, body[i], outside);
  LoopPlan plan = loop_plan(loop);
  plan.replace = replace_in_body;
  plan.state = &recurrence;
  return tuple(rewriter->builder, (Values){rebuild_loop(loop, &plan), loop->count});
}

const Pass recurrence_pass = {"recurrence", "loops relieved of their inputs' products", is_loop,
                              .rewrite = move_products, .waits = true};
