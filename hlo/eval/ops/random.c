// Random numbers, from the counter-based generators Philox-4x32-10 and Threefry-2x32-20.
// rng-bit-generator gives XLA's own bits. XLA leaves the numbers of rng to each back end.
#include <math.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

#include "hlo/eval/eval.h"
#include "hlo/eval/ops/handlers.h"

typedef struct {
  uint64_t low, high;
} Wide;

static Wide wide_add(Wide a, uint64_t b) { return (Wide){a.low + b, a.high + (a.low + b < b)}; }

// Each half holds two words, the first in its low bits.
static Wide philox(uint64_t key, Wide x) {
  uint32_t key_low = (uint32_t)key, key_high = (uint32_t)(key >> 32);
  for (int round = 0; round < 10; round++, key_low += 0x9E3779B9, key_high += 0xBB67AE85) {
    uint64_t first = (x.low & UINT32_MAX) * 0xD2511F53, second = (x.high & UINT32_MAX) * 0xCD9E8D57;
    x = (Wide){((second ^ x.low) >> 32 ^ key_low) | second << 32,
               ((first ^ x.high) >> 32 ^ key_high) | first << 32};
  }
  return x;
}

static uint64_t threefry(uint64_t key, uint64_t counter) {
  static const unsigned rotations[] = {13, 15, 26, 6, 17, 29, 16, 24};
  uint32_t keys[] = {(uint32_t)key, (uint32_t)(key >> 32),
                     (uint32_t)(key ^ key >> 32) ^ 0x1BD11BDA};
  uint32_t a = (uint32_t)counter + keys[0], b = (uint32_t)(counter >> 32) + keys[1];
  for (uint32_t round = 1; round <= 20; round++) {
    unsigned rotation = rotations[(round - 1) % 8];
    a += b;
    b = (b << rotation | b >> (32 - rotation)) ^ a;
    if (round % 4) continue;
    a += keys[round / 4 % 3];
    b += keys[(round / 4 + 1) % 3] + round / 4;
  }
  return a | (uint64_t)b << 32;
}

// Each fills `bits`, and returns how many values of the counter it used.

static uint64_t fill_by_philox(Array bits, uint64_t key, Wide counter) {
  size_t per_block = type_bits(bits.type) == 64 ? 2 : 4, blocks = 0;
  for (size_t done = 0; done < bits.count; blocks++) {
    Wide block = philox(key, wide_add(counter, blocks));
    uint64_t words[] = {block.low, block.low >> 32, block.high, block.high >> 32};
    for (size_t i = 0; i < per_block && done < bits.count; i++, done++)
      element_store_bits(bits.type, array_at(bits, done), words[i * 4 / per_block]);
  }
  return blocks;
}

// The axis along which neighbours share a block: the first of even size, or else the longest.
static size_t pairing_axis(Array bits) {
  size_t longest = 0;
  for (size_t axis = 0; axis < bits.dims.count; axis++) {
    if (array_dim(bits, axis) % 2 == 0) return axis;
    if (array_dim(bits, axis) > array_dim(bits, longest)) longest = axis;
  }
  return longest;
}

static uint64_t fill_by_threefry(Array bits, uint64_t key, uint64_t counter) {
  if (type_bits(bits.type) == 64 || bits.count <= 1) {
    for (size_t i = 0; i < bits.count; i++)
      element_store_bits(bits.type, array_at(bits, i), threefry(key, counter + i));
    return bits.count;
  }
  size_t axis = pairing_axis(bits), length = array_dim(bits, axis), pairs = (length + 1) / 2;
  size_t inner = box_count((Ints){bits.dims.items + axis + 1, bits.dims.count - axis - 1});
  for (size_t i = 0; i < bits.count; i++) {
    size_t along = i / inner % length, block = (i / inner / length * pairs + along / 2) * inner;
    element_store_bits(bits.type, array_at(bits, i),
                       threefry(key, counter + block + i % inner) >> along % 2 * 32);
  }
  return bits.count / length * pairs;
}

// The state is the key, then the counter. With only two words, the key is also Philox's upper half
// of the counter, and goes in front. A result that is no tuple is the bits alone.
bool eval_rng_bit_generator(Step *step) {
  Array given = step_operand(step, 0), bits = step_output(step, 1);
  int64_t algorithm = hlo_int(step->instruction, ATTR_RNG_ALGORITHM);
  if (algorithm == RNG_DEFAULT && step->machine->is_folding)
    return step_refuse(step, "its algorithm depends on the back end");
  if (given.type != TYPE_U64 || given.dims.count != 1 || given.count < 2 || given.count > 3 ||
      !type_is(bits.type, KIND_INTEGER | KIND_FLOAT))
    return step_refuse(step, "it needs a state of u64[2] or u64[3], and a result of real numbers");
  Array state = shape_is_tuple(step->shape) ? step_output(step, 0)
                                            : array_new(step_scratch(step), TYPE_U64, given.dims);
  uint64_t *words = memcpy(state.data, given.data, array_bytes(state));
  if (algorithm == RNG_THREE_FRY) {
    words[1] += fill_by_threefry(bits, words[0], words[1]);
    return true;
  }
  Wide counter = {words[1], words[state.count == 3 ? 2 : 0]};
  counter = wide_add(counter, fill_by_philox(bits, words[0], counter));
  words[1] = counter.low;
  if (state.count == 3) words[2] = counter.high;
  return true;
}

static Wide draw(Machine *machine) { return philox(machine->seed, (Wide){machine->draws++, 0}); }

// In [0, 1).
static double fraction_of(uint64_t bits) { return ldexp((double)(bits >> 11), -53); }

static void draw_normal(Machine *machine, ElementType type, uint8_t *element, double mean,
                        double deviation) {
  Wide bits = draw(machine);
  double radius = sqrt(-2 * log(1 - fraction_of(bits.low)));
  element_store_double(type, element,
                       mean + deviation * radius * cos(2 * M_PI * fraction_of(bits.high)));
}

// A value that rounds up to the excluded bound is drawn again.
static void draw_uniform(Machine *machine, ElementType type, uint8_t *element, double low,
                         double high) {
  do {
    double share = fraction_of(draw(machine).low);
    element_store_double(type, element, low * (1 - share) + high * share);
  } while (low < high && isfinite(high) && element_load_double(type, element) >= high);
}

// Draws that would favour the small remainders are thrown away.
static void draw_integer(Machine *machine, ElementType type, uint8_t *element, uint64_t low,
                         uint64_t range) {
  uint64_t bits = draw(machine).low;
  while (range && bits < (0 - range) % range) bits = draw(machine).low;
  element_store_bits(type, element, low + (range ? bits % range : 0));
}

static bool has_seed(Step *step) {
  return !step->machine->is_folding || step_refuse(step, "it draws random numbers");
}

bool eval_rng(Step *step) {
  if (!has_seed(step)) return false;
  Array result = step_output(step, 0);
  ElementType type = result.type;
  bool is_normal = hlo_int(step->instruction, ATTR_DISTRIBUTION) == RNG_NORMAL;
  if (step->operand_count != 2 ||
      type_is(type, is_normal ? KIND_ARRAY & ~KIND_FLOAT : KIND_COMPLEX))
    return step_refuse(step, "its distribution is not defined for its element type");
  const uint8_t *a = step_operand_as(step, 0, type).data, *b = step_operand_as(step, 1, type).data;
  uint64_t low = (uint64_t)element_load_int(type, a), high = (uint64_t)element_load_int(type, b);
  for (size_t i = 0; i < result.count; i++) {
    if (type_is(type, KIND_FLOAT))
      (is_normal ? draw_normal : draw_uniform)(step->machine, type, array_at(result, i),
                                               element_load_double(type, a),
                                               element_load_double(type, b));
    else draw_integer(step->machine, type, array_at(result, i), low, high - low);
  }
  return true;
}

// A 128-bit counter that starts at the seed.
bool eval_rng_get_and_update_state(Step *step) {
  Array result = step_output(step, 0);
  Machine *machine = step->machine;
  if (!has_seed(step)) return false;
  if (array_bytes(result) != sizeof(Wide)) return step_refuse(step, "its state must be u64[2]");
  Wide state = wide_add((Wide){machine->seed, 0}, machine->state_advance);
  memcpy(result.data, &state, sizeof state);
  machine->state_advance += (uint64_t)hlo_int(step->instruction, ATTR_DELTA);
  return true;
}

const Literal *random_array(Arena *arena, const Shape *shape, uint64_t seed, uint64_t stream) {
  void *data;
  const Literal *array = literal_new(arena, shape_array(arena, shape->type, shape->dims), &data);
  ElementType type = type_component(shape->type);
  uint64_t choices = type_bits(type) > 4 ? 10 : 2;
  // The rng opcode's counter has an upper half of zero.
  for (size_t i = 0; i < literal_byte_size(array) / type_size(type); i++) {
    uint64_t bits = philox(seed, (Wide){i, stream + 1}).low;
    char *element = (char *)data + i * type_size(type);
    double share = fraction_of(bits);
    if (!type_is(type, KIND_FLOAT)) element_store_int(type, element, (int64_t)(bits % choices));
    else element_store_double(type, element, type == TYPE_F8E8M0FNU ? 1 - share : 2 * share - 1);
  }
  return array;
}

static uint64_t random_start(void) {
  uint64_t start;
  if (getentropy(&start, sizeof start) == 0) return start;
  struct timespec now = {0};
  (void)timespec_get(&now, TIME_UTC);
  return (uint64_t)now.tv_sec << 32 ^ (uint64_t)now.tv_nsec ^ (uint64_t)getpid() << 48;
}

// The counter is the library's only state outside a Context.
uint64_t seed_draw(void) {
  static _Atomic uint64_t next_seed; // Zero until the first draw, and odd ever after.
  uint64_t unset = 0;
  if (atomic_load(&next_seed) == unset)
    atomic_compare_exchange_strong(&next_seed, &unset, random_start() | 1);
  return atomic_fetch_add(&next_seed, 2);
}
