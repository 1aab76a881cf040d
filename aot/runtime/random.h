// The counter-based generators Philox-4x32-10 and Threefry-2x32-20, with their words laid out as
// XLA does. A state is the key, then the counter, which each function moves past what it has used.
#ifndef TFPREP_AOT_RUNTIME_RANDOM_H
#define TFPREP_AOT_RUNTIME_RANDOM_H

#include <stddef.h>
#include <stdint.h>

// Turns a counter of four words into four random ones.
static inline void rt_philox_block(uint64_t key, uint32_t *x) {
  uint32_t key_low = (uint32_t)key, key_high = (uint32_t)(key >> 32);
  for (int round_number = 0; round_number < 10;
       round_number++, key_low += 0x9E3779B9, key_high += 0xBB67AE85) {
    uint64_t first = (uint64_t)x[0] * 0xD2511F53, second = (uint64_t)x[2] * 0xCD9E8D57;
    x[0] = (uint32_t)(second >> 32) ^ x[1] ^ key_low;
    x[1] = (uint32_t)second;
    x[2] = (uint32_t)(first >> 32) ^ x[3] ^ key_high;
    x[3] = (uint32_t)first;
  }
}

// In a state of two words, the key also serves as the upper half of the counter.
static inline void rt_philox_next(uint64_t *state, uint64_t *upper, uint32_t *x) {
  x[0] = (uint32_t)state[1];
  x[1] = (uint32_t)(state[1] >> 32);
  x[2] = (uint32_t)*upper;
  x[3] = (uint32_t)(*upper >> 32);
  rt_philox_block(state[0], x);
  *upper += ++state[1] == 0;
}

static inline void rt_philox_u32(uint64_t *state, int state_words, uint32_t *bits,
                                 ptrdiff_t count) {
  uint64_t upper = state[state_words == 3 ? 2 : 0];
  uint32_t x[4];
  for (ptrdiff_t i = 0; i < count; i += 4) {
    rt_philox_next(state, &upper, x);
    for (ptrdiff_t k = 0; k < 4 && i + k < count; k++) bits[i + k] = x[k];
  }
  if (state_words == 3) state[2] = upper;
}

static inline void rt_philox_u64(uint64_t *state, int state_words, uint64_t *bits,
                                 ptrdiff_t count) {
  uint64_t upper = state[state_words == 3 ? 2 : 0];
  uint32_t x[4];
  for (ptrdiff_t i = 0; i < count; i += 2) {
    rt_philox_next(state, &upper, x);
    bits[i] = x[0] | (uint64_t)x[1] << 32;
    if (i + 1 < count) bits[i + 1] = x[2] | (uint64_t)x[3] << 32;
  }
  if (state_words == 3) state[2] = upper;
}

static inline uint64_t rt_threefry_block(uint64_t key, uint64_t counter) {
  static const unsigned char rotations[8] = {13, 15, 26, 6, 17, 29, 16, 24};
  uint32_t keys[3], a, b;
  keys[0] = (uint32_t)key;
  keys[1] = (uint32_t)(key >> 32);
  keys[2] = keys[0] ^ keys[1] ^ 0x1BD11BDA;
  a = (uint32_t)counter + keys[0];
  b = (uint32_t)(counter >> 32) + keys[1];
  for (uint32_t group = 1; group <= 5; group++) {
    for (uint32_t round_number = 0; round_number < 4; round_number++) {
      int rotation = rotations[(group - 1) % 2 * 4 + round_number];
      a += b;
      b = (b << rotation | b >> (32 - rotation)) ^ a;
    }
    a += keys[group % 3];
    b += keys[(group + 1) % 3] + group;
  }
  return a | (uint64_t)b << 32;
}

static inline void rt_threefry_u64(uint64_t *state, uint64_t *bits, ptrdiff_t count) {
  for (ptrdiff_t i = 0; i < count; i++) bits[i] = rt_threefry_block(state[0], state[1]++);
}

// Neighbours along the middle axis of [outer, length, inner] share a block.
static inline void rt_threefry_u32(uint64_t *state, uint32_t *bits, ptrdiff_t outer,
                                   ptrdiff_t length, ptrdiff_t inner) {
  for (ptrdiff_t i = 0; i < outer; i++) {
    for (ptrdiff_t along = 0; along < length; along += 2) {
      for (ptrdiff_t k = 0; k < inner; k++) {
        uint64_t block = rt_threefry_block(state[0], state[1]++);
        ptrdiff_t at = (i * length + along) * inner + k;
        bits[at] = (uint32_t)block;
        if (along + 1 < length) bits[at + inner] = (uint32_t)(block >> 32);
      }
    }
  }
}

#endif
