// Ops that make a tensor from a few numbers.
#include <math.h>

#include "tf2xla/ops/state/sequence.h"

static void lower_fill(Lowering *op) {
  Ints dims = shape_input(op, 0);
  set_output(op, 0, broadcast_to(number_input(op, 1), dims));
}

static void lower_full_like(Lowering *op) {
  set_output(op, 0, full_like(input(op, 0), (double)op->rule->variant));
}

static void lower_zeros_like(Lowering *op) {
  if (op->inputs[0].tensor) lower_full_like(op);
  else lower_list_zeros(op);
}

static int64_t integer_range_length(Lowering *op) {
  int64_t start = int_input(op, 0), limit = int_input(op, 1), delta = int_input(op, 2);
  uint64_t span = delta > 0 ? (uint64_t)limit - (uint64_t)start : (uint64_t)start - (uint64_t)limit;
  uint64_t step = delta > 0 ? (uint64_t)delta : -(uint64_t)delta;
  uint64_t length = span / step + (span % step != 0);
  require(op, length <= INT64_MAX, "the range is too long");
  return (int64_t)length;
}

// Computed in the op's own precision, since that decides whether the limit is reached.
static int64_t float_range_length(Lowering *op) {
  Value quotient = divide(subtract(number_input(op, 1), number_input(op, 0)), number_input(op, 2));
  const Literal *steps = fold(quotient, NULL);
  double length = steps ? ceil(fabs(literal_double(steps, 0))) : NAN;
  require(op, length < 0x1p62, "the range is too long");
  return (int64_t)length;
}

static void lower_range(Lowering *op) {
  double start = float_input(op, 0), limit = float_input(op, 1), delta = float_input(op, 2);
  require(op, delta != 0, "its step is zero");
  require(op, delta > 0 ? start <= limit : start >= limit, "its step leads away from its limit");
  Value first = number_input(op, 0), step = number_input(op, 2);
  int64_t length = has_kind(first, KIND_FLOAT) ? float_range_length(op) : integer_range_length(op);
  Value range = iota(op->builder, type_of(first), INTS(length), 0);
  if (delta != 1) range = multiply(range, step);
  set_output(op, 0, start != 0 ? add(range, first) : range);
}

// The last value is the limit itself, whatever rounding has done to the steps.
static void lower_lin_space(Lowering *op) {
  Value start = number_input(op, 0), stop = number_input(op, 1);
  int64_t steps = size_add(op->builder, int_input(op, 2), -1);
  require(op, steps >= 0, "it should make at least one value");
  if (!steps) {
    set_output(op, 0, flatten(start));
    return;
  }
  Value step = divide(subtract(stop, start), scalar_like(start, (double)steps));
  Value line = add(start, multiply(step, iota(op->builder, type_of(start), INTS(steps), 0)));
  Value inner = slice_axis(line, 0, 1, steps);
  set_output(op, 0, concatenate(VALUES(flatten(start), inner, flatten(stop)), 0));
}

static void lower_empty(Lowering *op) {
  set_output(op, 0, full(op->builder, output_type(op, 0), shape_input(op, 0), 0));
}

static void lower_one_hot(Lowering *op) {
  Value indices = input(op, 0);
  int64_t depth = int_input(op, 1), axis = int_attr_in(op, "axis", -1, rank_of(indices));
  require(op, depth >= 0, "its depth is negative");
  if (type_of(indices) != TYPE_S64) indices = convert(indices, TYPE_S32);
  Ints dims = dims_insert(op->builder, dims_of(indices), axis, depth);
  Value is_hot = equal(expand_dims(indices, axis), iota(op->builder, type_of(indices), dims, axis));
  set_output(op, 0, choose(is_hot, input_of_rank(op, 2, 0), input_of_rank(op, 3, 0)));
}

const LoweringRule fill_rules[] = {
    {"Empty", lower_empty},
    {"Fill", lower_fill},
    {"LinSpace", lower_lin_space, FLOATING},
    {"OneHot", lower_one_hot},
    {"OnesLike", lower_full_like, .variant = 1},
    {"Range", lower_range, REAL},
    {"ZerosLike", lower_zeros_like, ANY_TENSOR | TYPE_BIT(DT_VARIANT)},
    {0},
};
