// A stable sort of values with their positions, of which only the first few are read, becomes a
// topk. That ranks in the total order, so the values are first given keys that it ranks as the sort
// would.
#include <math.h>

#include "hlo/passes/match.h"
#include "hlo/passes/passes.h"

enum { LEAST_SAVING = 2 }; // The line is at least so many times as long as what is read of it.

static bool is_parameter(const HloInstruction *x, int64_t number) {
  return x->opcode == HLO_PARAMETER && hlo_int(x, ATTR_PARAMETER_NUMBER) == number;
}

static bool compares(const HloInstruction *x, int64_t direction, int64_t left, int64_t right) {
  return x->opcode == HLO_COMPARE && hlo_int(x, ATTR_DIRECTION) == direction &&
         is_parameter(x->operands[0], left) && is_parameter(x->operands[1], right);
}

static bool is_total(const HloInstruction *comparison) {
  return hlo_comparison_type(comparison) != COMPARE_FLOAT;
}

static bool compares_floats(const HloInstruction *x, int64_t direction, int64_t left,
                            int64_t right) {
  return compares(x, direction, left, right) && !is_total(x);
}

static bool descends_totally(const HloInstruction *root) {
  return compares(root, COMPARE_GT, 0, 1) && is_total(root);
}

// a > b || (a != a && b == b), in which all NaNs tie, and so do the zeros.
static bool descends_from_nan(const HloInstruction *root) {
  if (root->opcode != HLO_OR || root->operands[1]->opcode != HLO_AND) return false;
  HloInstruction *const *nan_tests = root->operands[1]->operands;
  return compares_floats(root->operands[0], COMPARE_GT, 0, 1) &&
         compares_floats(nan_tests[0], COMPARE_NE, 0, 0) &&
         compares_floats(nan_tests[1], COMPARE_EQ, 1, 1);
}

static bool ranks_last_axis(const HloInstruction *old) {
  if (old->opcode != HLO_SORT || old->operand_count != 2) return false;
  const HloInstruction *positions = old->operands[1], *order = old->callees[0]->root;
  int64_t last = (int64_t)shape_rank(positions->shape) - 1;
  ElementType type = hlo_operand_shape(old, 0)->type;
  return hlo_ints(old, ATTR_DIMENSIONS).items[0] == last && positions->shape->type == TYPE_S32 &&
         shape_element_count(positions->shape) > 0 &&
         (type == TYPE_F32 || type == TYPE_F64 || type == TYPE_S32 || type == TYPE_S64) &&
         (descends_totally(order) || descends_from_nan(order));
}

static bool counts_along_last_axis(Value positions) {
  Broadcast broadcast = as_broadcast(positions);
  if (!is_plain(broadcast.source, HLO_IOTA)) return false;
  int64_t axis = hlo_int(instruction_of(broadcast.source), ATTR_IOTA_DIMENSION);
  return broadcast.axes.items[axis] == rank_of(positions) - 1 &&
         dim(broadcast.source, axis) == dim(positions, -1);
}

// How much of each line is read, if all that reads the sort is slices of its results; else all.
static int64_t length_read(const Rewriter *rewriter, const HloInstruction *sorted) {
  const Shape *shape = hlo_operand_shape(sorted, 0);
  size_t last = shape_rank(shape) - 1;
  int64_t all = shape_dim(shape, last), most = 1;
  HloInstructions results = hlo_users(rewrite_users(rewriter), sorted);
  if (sorted == sorted->parent->root) return all;
  for (size_t i = 0; i < results.count; i++) {
    const HloInstruction *result = results.items[i];
    if (result->opcode != HLO_GET_TUPLE_ELEMENT || result == result->parent->root) return all;
    HloInstructions readers = hlo_users(rewrite_users(rewriter), result);
    for (size_t k = 0; k < readers.count; k++) {
      if (readers.items[k]->opcode != HLO_SLICE) return all;
      most = size_max(most, hlo_get(readers.items[k], ATTR_SLICE).slice.items[last].limit);
    }
  }
  return most;
}

static Value greatest_positions(Value keys, int64_t count) {
  Value top = value_start(builder_of(keys), HLO_TOPK, VALUES(keys), NULL);
  hlo_set_int(instruction_of(top), ATTR_K, count);
  hlo_set_int(instruction_of(top), ATTR_LARGEST, true);
  return tuple_element(value_finish(top), 1);
}

static Value take_along_last_axis(Value x, Value positions) {
  Builder *builder = builder_of(x);
  int64_t last = rank_of(x) - 1;
  Ints batch = axes_range(builder, 0, last);
  return gather(x, positions,
                &(GatherDims){.collapsed_slice_dims = INTS(last),
                              .start_index_map = INTS(last),
                              .operand_batching_dims = batch,
                              .start_indices_batching_dims = batch,
                              .index_vector_dim = last + 1,
                              .slice_sizes = dims_filled(builder, last + 1, 1)});
}

// The results are padded to the sort's shape, which the slices then undo.
static Value select_the_first(Rewriter *rewriter, const HloInstruction *old, Values operands) {
  Value x = operands.items[0], keys = x;
  int64_t count = length_read(rewriter, old), length = dim(x, -1);
  if (count > length / LEAST_SAVING || !counts_along_last_axis(operands.items[1])) return NULL;
  if (descends_from_nan(old->callees[0]->root))
    keys =
        choose(is_nan(x), full_like(x, NAN), choose(equal(x, full_like(x, 0)), full_like(x, 0), x));
  Value positions = greatest_positions(keys, count);
  return tuple(rewriter->builder,
               VALUES(with_length(take_along_last_axis(x, positions), -1, length),
                      with_length(positions, -1, length)));
}

const Pass top_k_pass = {"top-k", "sorts replaced by topk", ranks_last_axis,
                         .rewrite = select_the_first, .waits = true};
