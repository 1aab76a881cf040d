// Ops that put the elements of a tensor in another order.
#include "tf2xla/ops/array/indexing.h"
#include "tf2xla/rule/rule.h"

static void lower_transpose(Lowering *op) {
  Value x = input(op, 0);
  Ints given = ints_input_of_length(op, 1, rank_of(x));
  IntVec order = {0};
  for (size_t i = 0; i < given.count; i++) vec_push(op->arena, &order, axis_of(x, given.items[i]));
  x = transpose(x, INTS_OF(order));
  set_output(op, 0, op->rule->unary ? op->rule->unary(x) : x);
}

static void lower_reverse_v2(Lowering *op) {
  Value x = input(op, 0);
  // TensorFlow passes a scalar on without a look at the axes.
  Ints axes = rank_of(x) ? axes_input(op, 1, rank_of(x)) : NO_INTS;
  require(op, !rank_of(x) || length_of(axes) == element_count(input(op, 1)),
          "it names an axis twice");
  set_output(op, 0, reverse(x, axes));
}

// The first version has a flag for each axis.
static void lower_reverse(Lowering *op) {
  Value x = input(op, 0);
  IntVec axes = {0};
  Ints flags = rank_of(x) ? ints_input_of_length(op, 1, rank_of(x)) : NO_INTS;
  for (int64_t axis = 0; axis < rank_of(x); axis++)
    if (flags.items[axis]) vec_push(op->arena, &axes, axis);
  set_output(op, 0, reverse(x, INTS_OF(axes)));
}

static void lower_reverse_sequence(Lowering *op) {
  Value x = input(op, 0), lengths = input_of_rank(op, 1, 1);
  int64_t batch = axis_of(x, int_attr(op, "batch_dim")), time = axis_of(x, int_attr(op, "seq_dim"));
  require(op, batch != time, "batch_dim and seq_dim are the same axis");
  require(op, dim(lengths, 0) == dim(x, batch), "it has %lld lengths for %lld sequences",
          (long long)dim(lengths, 0), (long long)dim(x, batch));
  Value steps = iota(op->builder, type_of(lengths), INTS(dim(x, batch), dim(x, time)), 1);
  Value mirrored = subtract(expand_dims(subtract(lengths, scalar_like(lengths, 1)), 1), steps);
  Value sources = choose(less(mirrored, scalar_like(steps, 0)), steps, mirrored);
  x = gather_along(move_axis(x, batch, 0), sources, time + (time < batch), 1);
  set_output(op, 0, move_axis(x, 0, batch));
}

static Value roll_axis(Value x, int64_t axis, Value shift) {
  int64_t size = dim(x, axis);
  if (size < 2) return x;
  const Literal *known = fold(shift, NULL);
  if (known) {
    int64_t rest = literal_int(known, 0) % size, cut = rest > 0 ? size - rest : -rest;
    return concatenate(VALUES(slice_axis(x, axis, cut, size), slice_axis(x, axis, 0, cut)), axis);
  }
  Value period = scalar_int(builder_of(x), TYPE_S64, size);
  Value rest = truncated_remainder(convert(shift, TYPE_S64), period);
  Value cut = truncated_remainder(subtract(period, rest), period);
  return dynamic_slice_axis(concatenate(VALUES(x, x), axis), axis, cut, size);
}

static void lower_roll(Lowering *op) {
  Value x = input_of_least_rank(op, 0, 1);
  Ints axes = ints_input(op, 2);
  Values shifts = item_inputs(op, 1, length_of(axes));
  for (size_t i = 0; i < axes.count; i++)
    x = roll_axis(x, axis_of(x, axes.items[i]), shifts.items[i]);
  set_output(op, 0, x);
}

const LoweringRule layout_rules[] = {
    {"ConjugateTranspose", lower_transpose, .unary = conjugate},
    {"Reverse", lower_reverse},
    {"ReverseSequence", lower_reverse_sequence},
    {"ReverseV2", lower_reverse_v2},
    {"Roll", lower_roll},
    {"Transpose", lower_transpose},
    {0},
};
