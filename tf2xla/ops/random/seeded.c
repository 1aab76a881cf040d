// Random ops whose numbers follow from their inputs: a seed, a key and a counter, or the state in a
// variable. Each is a source of a stream and a distribution, and gives TensorFlow's own numbers.
#include "tf2xla/ops/random/stream.h"
#include "tf2xla/rule/store.h"

enum { ALGORITHM_PHILOX = 1, ALGORITHM_THREEFRY, ALGORITHM_AUTOMATIC };

// A rule's variant.
enum { UNIFORM, NORMAL, TRUNCATED_NORMAL, INTEGERS_BETWEEN, ALL_INTEGERS };

// The bounds of INTEGERS_BETWEEN are the last two inputs.
static void set_sample(Lowering *op, Value stream, Ints dims) {
  static Value (*const draws[])(Value, ElementType,
                                Ints) = {[UNIFORM] = draw_uniform,
                                         [NORMAL] = draw_normal,
                                         [TRUNCATED_NORMAL] = draw_truncated_normal,
                                         [ALL_INTEGERS] = draw_bits};
  if (op->rule->variant != INTEGERS_BETWEEN) {
    set_output(op, 0, draws[op->rule->variant](stream, output_type(op, 0), dims));
    return;
  }
  Value low = input_of_rank(op, op->input_count - 2, 0);
  set_output(op, 0, draw_integers(stream, low, input_of_rank(op, op->input_count - 1, 0), dims));
}

static Value vector_input(Lowering *op, size_t index, int64_t least, int64_t most) {
  Value vector = input_of_rank(op, index, 1);
  require(op, dim(vector, 0) >= least && dim(vector, 0) <= most,
          "%s must have %d element%s, but is %s", input_name(op, index), (int)least,
          plural((size_t)least), shape_text(vector));
  return slice_axis(vector, 0, 0, least);
}

static Value seed_input(Lowering *op, size_t index) {
  return stream_from_seed(vector_input(op, index, 2, 2));
}

// TensorFlow's CPU kernels have no other algorithm, so there would be no numbers to match.
static void require_philox(Lowering *op, size_t index) {
  int64_t algorithm = int_input(op, index);
  require(op, algorithm == ALGORITHM_PHILOX || algorithm == ALGORITHM_AUTOMATIC,
          "%s must be 1 (Philox) or 3 (automatic), not %lld", input_name(op, index),
          (long long)algorithm);
}

static void lower_from_seed(Lowering *op) { set_sample(op, seed_input(op, 1), shape_input(op, 0)); }
static void lower_multinomial(Lowering *op) { set_multinomial_output(op, seed_input(op, 2)); }

static void lower_from_counter(Lowering *op) {
  require_philox(op, 3);
  Value key = vector_input(op, 1, 1, 1), counter = vector_input(op, 2, 2, INT64_MAX);
  set_sample(op, concatenate(VALUES(key, counter), 0), shape_input(op, 0));
}

static void lower_algorithm(Lowering *op) {
  set_output(op, op->output_count - 1, scalar(op->builder, TYPE_S32, ALGORITHM_PHILOX));
}

static void lower_key_and_counter(Lowering *op) {
  Value stream = seed_input(op, 0);
  set_output(op, 0, slice_axis(stream, 0, 0, 1));
  set_output(op, 1, slice_axis(stream, 0, 1, 3));
  if (op->output_count > 2) lower_algorithm(op);
}

// A generator's variable holds the counter, then the key. Each number drawn moves it on by 256
// blocks. Returns the state as it was.
static Value skip_numbers(Lowering *op, Value count) {
  enum { BLOCKS_A_NUMBER = 256 };
  require_philox(op, 1);
  Value variable = read_variable(op, 0);
  require(op, type_of(variable) == TYPE_S64 && rank_of(variable) == 1 && dim(variable, 0) >= 3,
          "the state must be a vector of at least three s64, not %s", shape_text(variable));
  Value state = convert(variable, TYPE_U64);
  Value blocks = multiply(convert(count, TYPE_U64), scalar_like(state, BLOCKS_A_NUMBER));
  Values counter = counter_add(slice_axis(state, 0, 0, 1), slice_axis(state, 0, 1, 2), blocks);
  Value rest = slice_axis(state, 0, 2, dim(state, 0));
  write_variable(
      op, 0, convert(concatenate(VALUES(counter.items[0], counter.items[1], rest), 0), TYPE_S64));
  return slice_axis(variable, 0, 0, 3);
}

static void lower_skip(Lowering *op) {
  Value before = skip_numbers(op, input_of_rank(op, 2, 0));
  if (op->output_count) set_output(op, 0, before);
}

static void lower_from_variable(Lowering *op) {
  Ints dims = shape_input(op, 2);
  Value count = scalar_int(op->builder, TYPE_S64, dims_product(op->builder, dims));
  Value state = convert(skip_numbers(op, count), TYPE_U64);
  set_sample(op, concatenate(VALUES(slice_axis(state, 0, 2, 3), slice_axis(state, 0, 0, 2)), 0),
             dims);
}

static void lower_bit_generator(Lowering *op) {
  static const int64_t algorithms[] = {[ALGORITHM_PHILOX] = RNG_PHILOX,
                                       [ALGORITHM_THREEFRY] = RNG_THREE_FRY,
                                       [ALGORITHM_AUTOMATIC] = RNG_DEFAULT};
  int64_t algorithm = int_input(op, 0);
  require(op, algorithm >= ALGORITHM_PHILOX && algorithm <= ALGORITHM_AUTOMATIC,
          "%s must be 1, 2 or 3, not %lld", input_name(op, 0), (long long)algorithm);
  Value state = input_of_rank(op, 1, 1);
  require(op, dim(state, 0) == 2 || (dim(state, 0) == 3 && algorithm != ALGORITHM_THREEFRY),
          "%s is %s, which is no state of its algorithm", input_name(op, 1), shape_text(state));
  ElementType type = output_type(op, 1), bits = type_integer(type_bits(type), false);
  Values results = rng_bit_generator(algorithms[algorithm], state, bits, shape_input(op, 2));
  set_output(op, 0, results.items[0]);
  set_output(op, 1, convert(results.items[1], type));
}

enum { WORDS = INDEX | TYPE_BIT(DT_UINT32) | TYPE_BIT(DT_UINT64) };

const LoweringRule seeded_rules[] = {
    {"RngReadAndSkip", lower_skip},
    {"RngSkip", lower_skip},
    {"StatefulStandardNormalV2", lower_from_variable, FLOATING, .variant = NORMAL},
    {"StatefulTruncatedNormal", lower_from_variable, FLOATING, .variant = TRUNCATED_NORMAL},
    {"StatefulUniform", lower_from_variable, FLOATING, .variant = UNIFORM},
    {"StatefulUniformFullInt", lower_from_variable, WORDS, .variant = ALL_INTEGERS},
    {"StatefulUniformInt", lower_from_variable, WORDS, .variant = INTEGERS_BETWEEN},
    {"StatelessMultinomial", lower_multinomial},
    {"StatelessRandomGetAlg", lower_algorithm},
    {"StatelessRandomGetKeyCounter", lower_key_and_counter},
    {"StatelessRandomGetKeyCounterAlg", lower_key_and_counter},
    {"StatelessRandomNormal", lower_from_seed, .variant = NORMAL},
    {"StatelessRandomNormalV2", lower_from_counter, .variant = NORMAL},
    {"StatelessRandomUniform", lower_from_seed, .variant = UNIFORM},
    {"StatelessRandomUniformFullInt", lower_from_seed, .variant = ALL_INTEGERS},
    {"StatelessRandomUniformFullIntV2", lower_from_counter, .variant = ALL_INTEGERS},
    {"StatelessRandomUniformInt", lower_from_seed, .variant = INTEGERS_BETWEEN},
    {"StatelessRandomUniformIntV2", lower_from_counter, .variant = INTEGERS_BETWEEN},
    {"StatelessRandomUniformV2", lower_from_counter, .variant = UNIFORM},
    {"StatelessTruncatedNormal", lower_from_seed, .variant = TRUNCATED_NORMAL},
    {"StatelessTruncatedNormalV2", lower_from_counter, .variant = TRUNCATED_NORMAL},
    {"XlaRngBitGenerator", lower_bit_generator, INTEGER},
    {0},
};
