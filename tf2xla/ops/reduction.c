// Reductions along axes that are known at compile time.
#include "tf2xla/lower/rule.h"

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
  bool rounds = axes.count && (opcode == HLO_ADD || opcode == HLO_MULTIPLY);
  set_reduced_output(op, reduce(opcode, rounds ? widen(x) : x, axes), axes);
}

static void lower_mean(Lowering *op) {
  Value x = input(op, 0);
  Ints axes = axes_input(op, 1, rank_of(x));
  int64_t count = dims_product(op->builder, dims_pick(op->builder, dims_of(x), axes));
  bool is_integer = has_kind(x, KIND_INTEGER);
  Value wide = is_integer ? convert(x, type_integer(64, has_kind(x, KIND_SIGNED))) : widen(x);
  Value sum = reduce(HLO_ADD, wide, axes);
  Value divisor = scalar_int(op->builder, type_of(sum), is_integer && count == 0 ? 1 : count);
  set_reduced_output(op, divide(sum, divisor), axes);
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
  set_output(op, 0, convert(first, output_type(op, 0)));
}

const LoweringRule reduction_rules[] = {
    {"All", lower_reduction, .opcode = HLO_AND},
    {"Any", lower_reduction, .opcode = HLO_OR},
    {"ArgMax", lower_arg_extreme, REAL | BOOLEAN, HLO_MAXIMUM},
    {"ArgMin", lower_arg_extreme, REAL | BOOLEAN, HLO_MINIMUM},
    {"Max", lower_reduction, REAL, HLO_MAXIMUM},
    {"Mean", lower_mean, NUMERIC},
    {"Min", lower_reduction, REAL, HLO_MINIMUM},
    {"Prod", lower_reduction, NUMERIC, HLO_MULTIPLY},
    {"Sum", lower_reduction, NUMERIC, HLO_ADD},
    {0},
};
