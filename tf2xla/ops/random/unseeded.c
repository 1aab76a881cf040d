// Random ops that give new numbers on every run. They draw from the rng opcode, which whoever runs
// the module seeds. A module keeps no state between runs, so their seed attrs have no effect.
#include "tf2xla/ops/array/indexing.h"
#include "tf2xla/ops/random/stream.h"
#include "tf2xla/ops/special/error_function.h"

static void lower_standard(Lowering *op) {
  ElementType type = output_type(op, 0);
  set_output(op, 0,
             rng(op->rule->variant, scalar(op->builder, type, 0), scalar(op->builder, type, 1),
                 shape_input(op, 0)));
}

// XLA draws a narrow type as f32 and rounds it, which can reach the excluded 1.
static void lower_uniform(Lowering *op) {
  ElementType type = output_type(op, 0);
  if (type == accumulator_type(type)) lower_standard(op);
  else set_output(op, 0, draw_uniform(stream_fresh(op->builder), type, shape_input(op, 0)));
}

static void lower_integers(Lowering *op) {
  Value low = input_of_rank(op, 1, 0);
  set_output(op, 0, rng(RNG_UNIFORM, low, input_of_rank(op, 2, 0), shape_input(op, 0)));
}

static void lower_truncated_normal(Lowering *op) {
  Value stream = stream_fresh(op->builder);
  set_output(op, 0, draw_truncated_normal(stream, output_type(op, 0), shape_input(op, 0)));
}

// One value for the whole sample, or one for each item of its first axis; as a column.
static Value batch_parameter(Lowering *op, size_t index, int64_t batch) {
  Value given = input(op, index);
  require(op, rank_of(given) <= 1 && (element_count(given) == 1 || element_count(given) == batch),
          "%s must hold one value, or one for each of the %lld batches, but is %s",
          input_name(op, index), (long long)batch, shape_text(given));
  return convert(reshape(given, INTS(element_count(given), 1)), TYPE_F64);
}

static Value chance_below(Value x) { return times(complementary_error(times(x, -M_SQRT1_2)), 0.5); }

// By the inverse of the distribution function, which is only precise where it is small. So a range
// that lies mostly above zero is mirrored, and one too far out for a double gives its nearer end.
static Value standard_normal_between(Value low, Value high, Value share) {
  Value mirrors = is_above(add(low, high), 0);
  Value far = choose(mirrors, negate(high), low), near = choose(mirrors, negate(low), high);
  Value least = chance_below(far), most = chance_below(near);
  Value x = normal_quantile(add(least, multiply(plus(share, 0x1p-53), subtract(most, least))));
  x = choose(is_finite(x), x, near);
  return choose(mirrors, negate(x), x);
}

static void lower_normal_between(Lowering *op) {
  Ints dims = shape_input(op, 0);
  require(op, dims.count > 0, "%s must have at least one dimension", input_name(op, 0));
  int64_t batch = dims.items[0], each = dims_product(op->builder, dims_from(op->builder, dims, 1));
  Value mean = batch_parameter(op, 1, batch), deviation = batch_parameter(op, 2, batch);
  Value low = batch_parameter(op, 3, batch), high = batch_parameter(op, 4, batch);
  Value x = standard_normal_between(
      divide(subtract(low, mean), deviation), divide(subtract(high, mean), deviation),
      draw_uniform(stream_fresh(op->builder), TYPE_F64, INTS(batch, each)));
  x = clamp(low, add(mean, multiply(x, deviation)), high);
  set_converted_output(op, 0, reshape(x, dims));
}

static void lower_multinomial(Lowering *op) {
  set_multinomial_output(op, stream_fresh(op->builder));
}

// Orders the rows by random keys, which are wide enough that ties bias nothing.
static Value shuffled(Value x) {
  Builder *builder = builder_of(x);
  Value keys = draw_bits(stream_fresh(builder), TYPE_U64, INTS(dim(x, 0)));
  Value rows = iota(builder, TYPE_S64, dims_of(keys), 0);
  Value order = sort(VALUES(keys, rows), comparator(VALUES(keys, rows), COMPARE_LT), 0).items[1];
  return gather_along(x, order, 0, 0);
}

static void lower_shuffle(Lowering *op) {
  Value x = input(op, 0);
  set_output(op, 0, element_count(x) > 1 ? shuffled(x) : x);
}

const LoweringRule unseeded_rules[] = {
    {"Multinomial", lower_multinomial},
    {"ParameterizedTruncatedNormal", lower_normal_between},
    {"RandomShuffle", lower_shuffle},
    {"RandomStandardNormal", lower_standard, .variant = RNG_NORMAL},
    {"RandomUniform", lower_uniform, .variant = RNG_UNIFORM},
    {"RandomUniformInt", lower_integers},
    {"TruncatedNormal", lower_truncated_normal},
    {0},
};
