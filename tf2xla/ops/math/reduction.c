// Reductions and running totals, along axes that are known at compile time.
#include "tf2xla/ops/math/formula.h"

static void set_reduced_output(Lowering *op, Value reduced, Ints axes) {
  Value x = input(op, 0);
  reduced = convert(reduced, type_of(x));
  Ints kept = dims_of(x);
  for (size_t i = 0; i < axes.count; i++) kept = dims_with(op->builder, kept, axes.items[i], 1);
  set_output(op, 0, bool_attr(op, "keep_dims") ? reshape(reduced, kept) : reduced);
}

static void lower_reduction(Lowering *op) {
  Value x = input(op, 0);
  Ints axes = axes_input(op, 1, rank_of(x));
  HloOpcode opcode = op->rule->opcode;
  if (axes.count) {
    if (!is_extreme(opcode)) x = widen(x);
    Value start = identity_value(op->builder, opcode, type_of(x));
    Scope *combiner = faithful_reducer(op->builder, opcode, type_of(x));
    x = reduce_many(VALUES(x), VALUES(start), combiner, axes).items[0];
  }
  set_reduced_output(op, x, axes);
}

static void lower_mean(Lowering *op) {
  Value x = input(op, 0);
  Ints axes = axes_input(op, 1, rank_of(x));
  int64_t count = dims_product(op->builder, dims_pick(op->builder, dims_of(x), axes));
  bool is_integer = has_kind(x, KIND_INTEGER);
  Value wide = is_integer ? convert(x, type_integer(64, has_kind(x, KIND_SIGNED))) : widen(x);
  Value sum = reduce(HLO_ADD, wide, axes);
  if (!has_kind(x, KIND_FLOAT)) count = size_max(count, 1); // Only a real mean of nothing is NaN.
  Value divisor = scalar_int(op->builder, type_of(sum), count);
  set_reduced_output(op, divide(sum, divisor), axes);
}

static void lower_euclidean_norm(Lowering *op) {
  Value x = widen(input(op, 0));
  Ints axes = axes_input(op, 1, rank_of(x));
  Value sum = reduce(HLO_ADD, real_part(multiply(x, conjugate(x))), axes);
  if (has_kind(sum, KIND_INTEGER)) sum = convert(sum, TYPE_F64);
  set_reduced_output(op, square_root(sum), axes);
}

static Value l2_loss(Value x) {
  return times(reduce(HLO_ADD, square(x), axes_range(builder_of(x), 0, rank_of(x))), 0.5);
}

// log(e^x + e^y)
static Value log_add_exp(Value x, Value y) {
  Value high = extreme(HLO_MAXIMUM, x, y), low = minimum(x, y);
  Value sum = add(high, log_plus_one(exponential(subtract(low, high))));
  return choose(is_infinite(high), high, sum);
}

// Moves the elements towards the end of an axis, or its start if the distance is negative.
static Value shifted(Value x, Value filler, int64_t axis, int64_t distance) {
  return pad_axis(x, filler, axis, distance, -distance);
}

// Each round doubles the run of elements that a place covers. A window as long as the axis would
// take quadratic time on some back ends.
static Value total_by_doubling(Lowering *op, Value x, Value identity, int64_t axis,
                               int64_t direction) {
  for (uint64_t run = 1; run < (uint64_t)dim(x, axis); run *= 2)
    x = op->rule->binary(shifted(x, identity, axis, direction * (int64_t)run), x);
  return x;
}

// A product of later elements alone may overflow or vanish where no running product does.
static Value product_in_order(Value x, Value one, int64_t axis, int64_t direction) {
  Value length = scalar_int(builder_of(x), TYPE_S64, dim(x, axis));
  Value ones = broadcast_to(one, dims_with(builder_of(x), dims_of(x), axis, 1));
  Loop *loop = loop_open_counted(length, VALUES(full_like(x, 0), ones));
  Value at = direction > 0 ? loop_counter(loop) : subtract(plus(length, -1), loop_counter(loop));
  Value product = multiply(loop_state(loop, 1), dynamic_slice_axis(x, axis, at, 1));
  Value products = dynamic_update_axis(loop_state(loop, 0), product, axis, at);
  return loop_close(loop, VALUES(products, product)).items[0];
}

static void lower_running_total(Lowering *op) {
  Value x = widen(input(op, 0));
  int64_t axis = axis_input(op, 1, rank_of(x)), direction = bool_attr(op, "reverse") ? -1 : 1;
  Value identity = identity_value(op->builder, op->rule->opcode, type_of(x));
  if (element_count(x)) {
    if (bool_attr(op, "exclusive")) x = shifted(x, identity, axis, direction);
    x = op->rule->opcode == HLO_MULTIPLY && !has_kind(x, KIND_INTEGER)
            ? product_in_order(x, identity, axis, direction)
            : total_by_doubling(op, x, identity, axis, direction);
  }
  set_converted_output(op, 0, x);
}

// The first index of the best value, where the opcode says what is best. A NaN never is.
static void lower_arg_extreme(Lowering *op) {
  Builder *builder = op->builder;
  HloOpcode opcode = op->rule->opcode;
  Value x = input(op, 0);
  int64_t axis = axis_input(op, 1, rank_of(x));
  require(op, dim(x, axis) > 0, "axis %lld of %s is empty", (long long)axis, shape_text(x));
  if (has_kind(x, KIND_FLOAT)) {
    Value worst = identity_value(builder, opcode, type_of(x));
    x = choose(is_nan(x), worst, x);
  }
  Value is_best = equal(x, reduce_keeping(opcode, x, INTS(axis)));
  Value indices = iota(builder, dim(x, axis) > INT32_MAX ? TYPE_S64 : TYPE_S32, dims_of(x), axis);
  Value candidates = choose(is_best, indices, highest_value(builder, type_of(indices)));
  Value first = reduce(HLO_MINIMUM, candidates, INTS(axis));
  set_converted_output(op, 0, assume_interval(first, (Interval){0, (double)dim(x, axis) - 1}));
}

const LoweringRule reduction_rules[] = {
    {"All", lower_reduction, .opcode = HLO_AND},
    {"Any", lower_reduction, .opcode = HLO_OR},
    {"ArgMax", lower_arg_extreme, REAL | BOOLEAN, HLO_MAXIMUM},
    {"ArgMin", lower_arg_extreme, REAL | BOOLEAN, HLO_MINIMUM},
    {"Cumprod", lower_running_total, NUMERIC, HLO_MULTIPLY, .binary = multiply},
    {"Cumsum", lower_running_total, NUMERIC, HLO_ADD, .binary = add},
    {"CumulativeLogsumexp", lower_running_total, FLOATING, HLO_MAXIMUM, .binary = log_add_exp},
    {"EuclideanNorm", lower_euclidean_norm, NUMERIC},
    {"L2Loss", lower_wide_unary, FLOATING, .unary = l2_loss},
    {"Max", lower_reduction, REAL | QUANTIZED, HLO_MAXIMUM},
    {"Mean", lower_mean, NUMERIC},
    {"Min", lower_reduction, REAL | QUANTIZED, HLO_MINIMUM},
    {"Prod", lower_reduction, NUMERIC, HLO_MULTIPLY},
    {"Sum", lower_reduction, NUMERIC, HLO_ADD},
    {0},
};
