// Streams of Philox bits, and the numbers made of them. Which bits make which number follows
// TensorFlow's CPU kernels, so that a seed gives the same sample here.
#include "tf2xla/ops/random/stream.h"

#include <math.h>

enum { BLOCK_WORDS = 4 };

static Value item(Value x, int64_t index) {
  return squeeze(slice_axis(x, -1, index, index + 1), -1);
}

static Value high_word(Value wide) { return shift_right_logical(wide, int_like(wide, 32)); }
static Value low_word(Value wide) { return bit_and(wide, int_like(wide, UINT32_MAX)); }

Value draw_bits(Value stream, ElementType type, Ints dims) {
  Builder *builder = builder_of(stream);
  if (dims_product(builder, dims) == 0) return full(builder, type, dims, 0);
  ElementType bits = type_integer(type_bits(type), false);
  return convert(rng_bit_generator(RNG_PHILOX, stream, bits, dims).items[1], type);
}

// The seed is a counter under a fixed key, and its block gives the new key and the upper half of
// the new counter.
Value stream_from_seed(Value seed) {
  Builder *builder = builder_of(seed);
  Value key = constant_ints(builder, TYPE_U64, INTS(0x02461e293ec8f720));
  Value wide = convert(convert(seed, TYPE_S64), TYPE_U64);
  Value block = draw_bits(concatenate(VALUES(key, wide), 0), TYPE_U64, INTS(2));
  return pad(block, scalar_like(block, 0), NO_INTS, NO_INTS, INTS(1));
}

Value stream_fresh(Builder *builder) {
  Value words = rng(RNG_UNIFORM, scalar(builder, TYPE_U32, 0),
                    scalar_int(builder, TYPE_U32, UINT32_MAX), INTS(3, 2));
  return bitcast_convert(words, TYPE_U64);
}

Values counter_add(Value low, Value high, Value blocks) {
  Value *halves = NEW_ARRAY(builder_of(low)->arena, Value, 2);
  halves[0] = add(low, blocks);
  halves[1] = add(high, convert(less(halves[0], low), TYPE_U64));
  return (Values){halves, 2};
}

// rng-bit-generator only counts by one, so blocks that lie apart are computed in full: ten rounds
// of Philox on words that are held in u64. The four words come along a new last axis.
static Value blocks_at(Value stream, Value distances) {
  Values counter = counter_add(item(stream, 1), item(stream, 2), distances);
  Value words[] = {low_word(counter.items[0]), high_word(counter.items[0]),
                   low_word(counter.items[1]), high_word(counter.items[1])};
  Value key = item(stream, 0);
  for (int64_t round = 0; round < 10; round++) {
    Value key_low = low_word(add(key, int_like(key, round * 0x9E3779B9)));
    Value key_high = low_word(add(high_word(key), int_like(key, round * 0xBB67AE85)));
    Value first = multiply(words[0], int_like(key, 0xD2511F53));
    Value second = multiply(words[2], int_like(key, 0xCD9E8D57));
    words[0] = bit_xor(bit_xor(high_word(second), words[1]), key_low);
    words[2] = bit_xor(bit_xor(high_word(first), words[3]), key_high);
    words[1] = low_word(second);
    words[3] = low_word(first);
  }
  return convert(stack((Values){words, BLOCK_WORDS}, -1), TYPE_U32);
}

Value draw_integers(Value stream, Value low, Value high, Ints dims) {
  ElementType bits = type_integer(type_bits(type_of(low)), false);
  Value start = convert(low, bits), range = subtract(convert(high, bits), start);
  return convert(add(start, truncated_remainder(draw_bits(stream, bits, dims), range)),
                 type_of(low));
}

static int64_t words_for(ElementType type) { return type == TYPE_F64 ? 2 : 1; }

// The low bits of each word become a mantissa. A double takes two words, the upper one first.
static Value fractions(Value words, ElementType type) {
  int digits = element_types[type].mantissa_bits;
  Value bits = flatten(words);
  if (type == TYPE_F64) {
    Value pairs = convert(reshape(words, INTS(element_count(words) / 2, 2)), TYPE_U64);
    bits = bit_or(shift_left(item(pairs, 0), int_like(pairs, 32)), item(pairs, 1));
  }
  Value mantissa = widen(convert(bit_and(bits, int_like(bits, ((int64_t)1 << digits) - 1)), type));
  return convert(multiply(mantissa, scalar_like(mantissa, ldexp(1, -digits))), type);
}

static Value draw_fractions(Value stream, ElementType type, int64_t count) {
  int64_t words = size_multiply(builder_of(stream), count, words_for(type));
  return fractions(draw_bits(stream, TYPE_U32, INTS(words)), type);
}

Value draw_uniform(Value stream, ElementType type, Ints dims) {
  return reshape(draw_fractions(stream, type, dims_product(builder_of(stream), dims)), dims);
}

// Box and Muller's transform of each two uniform numbers into two normal ones.
static Value normals_of(Value uniform) {
  Value pairs = reshape(uniform, INTS(element_count(uniform) / 2, 2));
  Value share = maximum(item(pairs, 0), scalar_like(pairs, 1e-7));
  Value radius = square_root(multiply(logarithm(share), scalar_like(pairs, -2)));
  Value angle = multiply(item(pairs, 1), scalar_like(pairs, 2 * M_PI));
  return flatten(stack(VALUES(multiply(sine(angle), radius), multiply(cosine(angle), radius)), -1));
}

static Value first_numbers(Value numbers, ElementType type, Ints dims) {
  Value wanted = slice_axis(flatten(numbers), 0, 0, dims_product(builder_of(numbers), dims));
  return convert(reshape(wanted, dims), type);
}

Value draw_normal(Value stream, ElementType type, Ints dims) {
  Builder *builder = builder_of(stream);
  int64_t count = dims_product(builder, dims), even = size_add(builder, count, count % 2);
  return first_numbers(normals_of(draw_fractions(stream, accumulator_type(type), even)), type,
                       dims);
}

// Each group of a block's worth of results has a stretch of the stream to itself, and takes the
// first candidates there that are in range. The chance that twenty hold too few is under 1e-19.
Value draw_truncated_normal(Value stream, ElementType type, Ints dims) {
  enum { CANDIDATES = 20, BLOCKS_RESERVED_EACH = 64 };
  Builder *builder = builder_of(stream);
  ElementType wide = accumulator_type(type);
  int64_t count = dims_product(builder, dims), group = BLOCK_WORDS / words_for(wide);
  if (count == 0) return full(builder, type, dims, 0);
  Ints grid = INTS((count - 1) / group + 1, CANDIDATES / group);
  Value starts = multiply(iota(builder, TYPE_U64, grid, 0),
                          scalar_int(builder, TYPE_U64, group * BLOCKS_RESERVED_EACH));
  Value words = blocks_at(stream, add(starts, iota(builder, TYPE_U64, grid, 1)));
  Value normals = reshape(normals_of(fractions(words, wide)), INTS(grid.items[0], CANDIDATES));
  Value is_out = convert(greater_equal(absolute(normals), scalar_like(normals, 2)), TYPE_S32);
  Values ranked = sort(VALUES(is_out, normals), comparator(VALUES(is_out, normals), COMPARE_LT), 1);
  return first_numbers(slice_axis(ranked.items[1], 1, 0, group), type, dims);
}

// Sums along the rows, by doubling the distance.
static Value running_totals(Value x) {
  for (int64_t distance = 1; distance < dim(x, 1); distance *= 2)
    x = add(x, pad_axis(x, scalar_like(x, 0), 1, distance, -distance));
  return x;
}

// A logit that is not finite has no chance.
void set_multinomial_output(Lowering *op, Value stream) {
  Value logits = convert(input_of_rank(op, 0, 2), TYPE_F64);
  int64_t classes = dim(logits, 1), samples = int_input(op, 1);
  require(op, classes > 0, "%s has no classes", input_name(op, 0));
  require(op, samples >= 0, "%s is negative", input_name(op, 1));
  Value counts = is_finite(logits);
  Value top =
      reduce_keeping(HLO_MAXIMUM, choose(counts, logits, scalar_like(logits, -INFINITY)), INTS(1));
  Value totals =
      running_totals(choose(counts, exponential(subtract(logits, top)), scalar_like(logits, 0)));
  Value targets = multiply(draw_uniform(stream, TYPE_F64, INTS(dim(logits, 0), samples)),
                           slice_axis(totals, 1, classes - 1, classes));
  Value passed = less_equal(expand_dims(totals, 1), expand_dims(targets, 2));
  set_output(op, 0, reduce(HLO_ADD, convert(passed, output_type(op, 0)), INTS(2)));
}
