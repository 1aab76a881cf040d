// Vectors of LANES elements, and all that differs between the paths. C's operators work on these
// types: through the compiler's vector extensions, or on the plain path because they are scalars.
#ifndef TFPREP_AOT_RUNTIME_VECTOR_LANES_H
#define TFPREP_AOT_RUNTIME_VECTOR_LANES_H

#include "aot/runtime/target.h"

#if TFP_PATH == TFP_AVX512 || TFP_PATH == TFP_WIDE
#define LANES 16
#elif TFP_PATH == TFP_AVX2
#define LANES 8
#elif TFP_PATH == TFP_PLAIN
#define LANES 1
#else
#define LANES 4
#endif

#if TFP_PATH == TFP_PLAIN
typedef float vec_f32;
typedef int32_t vec_s32;
typedef uint32_t vec_u32;
#else
typedef float vec_f32 __attribute__((vector_size(4 * LANES)));
typedef int32_t vec_s32 __attribute__((vector_size(4 * LANES)));
typedef uint32_t vec_u32 __attribute__((vector_size(4 * LANES)));
#endif

// A lane is true with all its bits set, and false with none.
typedef vec_u32 vec_pred;

#if TFP_PATH == TFP_PLAIN
#define VEC_TEST(comparison) (0u - (vec_pred)(comparison))
#else
#define VEC_TEST(comparison) ((vec_pred)(comparison))
#endif

#if TFP_PATH == TFP_PLAIN
#define VEC_CONVERT(type, x) ((type)(x))
#else
#define VEC_CONVERT(type, x) __builtin_convertvector(x, type)
#endif

#if LANES == 16
#define VEC_OF_LANES(type, x)                                                                      \
  ((type){(x)[0], (x)[1], (x)[2], (x)[3], (x)[4], (x)[5], (x)[6], (x)[7], (x)[8], (x)[9], (x)[10], \
          (x)[11], (x)[12], (x)[13], (x)[14], (x)[15]})
#elif LANES == 8
#define VEC_OF_LANES(type, x)                                                                      \
  ((type){(x)[0], (x)[1], (x)[2], (x)[3], (x)[4], (x)[5], (x)[6], (x)[7]})
#elif LANES == 4
#define VEC_OF_LANES(type, x) ((type){(x)[0], (x)[1], (x)[2], (x)[3]})
#else
#define VEC_OF_LANES(type, x) ((type)(x)[0])
#endif

// How many lanes from `at`, a multiple of LANES, lie below `size`.
static TFP_INLINE int lanes_left(ptrdiff_t size, ptrdiff_t at) {
  return size % LANES == 0 || at + LANES <= size ? LANES : (int)(size % LANES);
}

// How many lanes from `at` lie below `end`, where neither is known before the model runs.
static TFP_INLINE int lanes_until(ptrdiff_t end, ptrdiff_t at) {
  return at + LANES <= end ? LANES : (int)((size_t)(end - at) % LANES);
}

static TFP_INLINE vec_u32 vec_bits(vec_f32 x) {
#if TFP_PATH == TFP_PLAIN
  vec_u32 bits;
  memcpy(&bits, &x, sizeof bits);
  return bits;
#else
  return (vec_u32)x;
#endif
}

static TFP_INLINE vec_f32 vec_from_bits(vec_u32 bits) {
#if TFP_PATH == TFP_PLAIN
  vec_f32 x;
  memcpy(&x, &bits, sizeof x);
  return x;
#else
  return (vec_f32)bits;
#endif
}

static TFP_INLINE vec_f32 vec_splat(float x) {
#if LANES == 16
  return (vec_f32){x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x};
#elif LANES == 8
  return (vec_f32){x, x, x, x, x, x, x, x};
#elif LANES == 4
  return (vec_f32){x, x, x, x};
#else
  return x;
#endif
}

static TFP_INLINE vec_u32 vec_splat_u32(uint32_t x) { return (vec_u32){0} + x; }

static TFP_INLINE vec_u32 vec_lane_numbers(void) {
#if LANES == 16
  return (vec_u32){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
#elif LANES == 8
  return (vec_u32){0, 1, 2, 3, 4, 5, 6, 7};
#elif LANES == 4
  return (vec_u32){0, 1, 2, 3};
#else
  return 0;
#endif
}

static TFP_INLINE vec_pred vec_lanes_below(int count) {
  return VEC_TEST((vec_s32)vec_lane_numbers() < count);
}

static TFP_INLINE vec_u32 vec_select_u32(vec_pred which, vec_u32 yes, vec_u32 no) {
  return (yes & which) | (no & ~which);
}

static TFP_INLINE vec_f32 vec_select(vec_pred which, vec_f32 yes, vec_f32 no) {
#if TFP_PATH == TFP_PLAIN
  return which ? yes : no;
#elif TFP_PATH == TFP_AVX2 && !defined __clang__
  return __builtin_ia32_blendvps256(no, yes, (vec_f32)which);
#else
  return vec_from_bits(vec_select_u32(which, vec_bits(yes), vec_bits(no)));
#endif
}

// Each lane changes places with the one whose number differs in the bits of `distance`.
static TFP_INLINE vec_u32 vec_swap_lanes(vec_u32 x, uint32_t distance) {
#if TFP_PATH == TFP_PLAIN
  (void)distance;
  return x;
#elif defined __clang__
  return __builtin_shufflevector(x, vec_lane_numbers() ^ distance);
#else
  return __builtin_shuffle(x, vec_lane_numbers() ^ distance);
#endif
}

static TFP_INLINE uint32_t vec_first_u32(vec_u32 x) {
#if TFP_PATH == TFP_PLAIN
  return x;
#else
  return x[0];
#endif
}

static TFP_INLINE float vec_first(vec_f32 x) {
#if TFP_PATH == TFP_PLAIN
  return x;
#else
  return x[0];
#endif
}

// Loads and stores need only an element's alignment.
static TFP_INLINE vec_f32 vec_load_all(const float *from) {
#if TFP_PATH == TFP_PLAIN
  return *from;
#else
  typedef float Unaligned __attribute__((vector_size(4 * LANES), aligned(4)));
  return *(const Unaligned *)from;
#endif
}

static TFP_INLINE void vec_store_all(float *to, vec_f32 x) {
#if TFP_PATH == TFP_PLAIN
  *to = x;
#else
  typedef float Unaligned __attribute__((vector_size(4 * LANES), aligned(4)));
  *(Unaligned *)to = x;
#endif
}

// Into the second-level cache. The address is a number because it may lie past its array.
static TFP_INLINE void vec_prefetch(uintptr_t address) {
#if TFP_PATH == TFP_PLAIN || TFP_PATH == TFP_WASM
  (void)address;
#else
  __builtin_prefetch((const void *)address, 0, 2); // NOLINT(performance-no-int-to-ptr)
#endif
}

// Keeps GCC from loading a vector again for each of its uses.
static TFP_INLINE vec_f32 vec_in_register(vec_f32 x) {
#if (TFP_PATH == TFP_AVX2 || TFP_PATH == TFP_AVX512) && !defined __clang__
  __asm__("" : "+v"(x));
#endif
  return x;
}

// The first `count` lanes, from none to all, of any type of 32 bits. The others are zero.
static TFP_INLINE vec_u32 vec_load_u32(const void *from, int count) {
  vec_u32 x = {0};
  if (count >= LANES) {
    memcpy(&x, from, sizeof x);
    return x;
  }
#if TFP_PATH == TFP_AVX512
  uint16_t mask = (uint16_t)((1u << count) - 1);
  x = (vec_u32)TFP_X86(_mm512_maskz_loadu_ps(mask, from),
                       __builtin_ia32_loadups512_mask(from, (vec_f32)x, mask));
#elif TFP_PATH == TFP_AVX2
  vec_s32 mask = (vec_s32)vec_lanes_below(count);
  x = (vec_u32)TFP_X86(_mm256_maskload_ps(from, (__m256i)mask),
                       __builtin_ia32_maskloadps256(from, mask));
#elif TFP_PATH == TFP_WIDE
  memcpy(&x, from, 4 * (size_t)count);
#elif TFP_PATH != TFP_PLAIN
  uint32_t first = 0, second = 0, third = 0;
  if (count > 0) memcpy(&first, from, 4);
  if (count > 1) memcpy(&second, (const char *)from + 4, 4);
  if (count > 2) memcpy(&third, (const char *)from + 8, 4);
  x = (vec_u32){first, second, third, 0};
#endif
  return x;
}

static TFP_INLINE void vec_store_u32(void *to, vec_u32 x, int count) {
  if (count >= LANES) {
    memcpy(to, &x, sizeof x);
    return;
  }
#if TFP_PATH != TFP_PLAIN
  // In pieces. AVX2's masked store is many times slower on AMD's processors, and AVX-512's holds up
  // a later load from anywhere in its vector, such as that of the next row.
  char *next = to;
  TFP_UNROLL
  for (int halvings = 1; halvings <= 2 + LANES / 8; halvings++) {
    uint32_t piece = (uint32_t)LANES >> halvings;
    if (!((uint32_t)count & piece)) continue;
    vec_u32 low = x;
    memcpy(next, &low, 4 * (size_t)piece);
    next += 4 * (size_t)piece;
    x = vec_swap_lanes(x, piece);
  }
#endif
}

static TFP_INLINE vec_f32 vec_load(const float *from, int count) {
  return count >= LANES ? vec_load_all(from) : vec_from_bits(vec_load_u32(from, count));
}

static TFP_INLINE void vec_store(float *to, vec_f32 x, int count) {
  if (count >= LANES) vec_store_all(to, x);
  else vec_store_u32(to, vec_bits(x), count);
}

// For elements that were just stored one by one: a load of them all would wait for those stores.
static TFP_INLINE vec_f32 vec_of_lanes(const float *x) { return VEC_OF_LANES(vec_f32, x); }
static TFP_INLINE vec_u32 vec_of_lanes_u32(const uint32_t *x) { return VEC_OF_LANES(vec_u32, x); }

static TFP_INLINE vec_pred vec_of_lanes_pred(const uint8_t *x) {
  return VEC_TEST(VEC_OF_LANES(vec_u32, x) != 0);
}

static TFP_INLINE vec_pred vec_load_pred(const uint8_t *from, int count) {
  uint32_t words[LANES] = {0};
#if LANES > 1
  // Four lanes get the same four bytes, and each looks at its own.
  if (count >= LANES) {
    TFP_UNROLL
    for (int i = 0; i < LANES; i++) memcpy(&words[i], from + (i & ~3), 4);
    vec_u32 own_byte = vec_splat_u32(0xFF) << (vec_lane_numbers() % 4 * 8);
    return VEC_TEST((vec_of_lanes_u32(words) & own_byte) != 0);
  }
#endif
  TFP_UNROLL
  for (int i = 0; i < LANES; i++) words[i] = i < count ? from[i] : 0;
  return VEC_TEST(vec_of_lanes_u32(words) != 0);
}

static TFP_INLINE void vec_store_pred(uint8_t *to, vec_pred x, int count) {
  uint32_t words[LANES];
  vec_store_u32(words, x & 1, LANES);
  if (count >= LANES)
    for (int i = 0; i < LANES; i++) to[i] = (uint8_t)words[i];
  else
    for (int i = 0; i < count; i++) to[i] = (uint8_t)words[i];
}

// a * b + c, rounded once where the path has an instruction for that.
static TFP_INLINE vec_f32 vec_fma(vec_f32 a, vec_f32 b, vec_f32 c) {
#if TFP_PATH == TFP_AVX512
  return TFP_X86(_mm512_fmadd_ps(a, b, c), __builtin_ia32_vfmaddps512_mask(a, b, c, -1, 4));
#elif TFP_PATH == TFP_AVX2
  return TFP_X86(_mm256_fmadd_ps(a, b, c), __builtin_ia32_vfmaddps256(a, b, c));
#elif TFP_PATH == TFP_NEON
  return (vec_f32)vfmaq_f32((float32x4_t)c, (float32x4_t)a, (float32x4_t)b);
#elif TFP_PATH == TFP_PLAIN && defined __FP_FAST_FMAF && defined __OPTIMIZE__
  return fmaf(a, b, c);
#else
  return a * b + c;
#endif
}

// A NaN in `x` stays. `bound` is not one, and of two zeros either may come back.
static TFP_INLINE vec_f32 vec_at_least(vec_f32 x, vec_f32 bound) {
#if TFP_PATH == TFP_AVX512
  return TFP_X86(_mm512_max_ps(bound, x), __builtin_ia32_maxps512_mask(bound, x, x, -1, 4));
#elif TFP_PATH == TFP_AVX2
  return TFP_X86(_mm256_max_ps(bound, x), __builtin_ia32_maxps256(bound, x));
#elif TFP_PATH == TFP_SSE2
  return TFP_X86(_mm_max_ps(bound, x), __builtin_ia32_maxps(bound, x));
#elif TFP_PATH == TFP_NEON
  return (vec_f32)vmaxq_f32((float32x4_t)bound, (float32x4_t)x);
#else
  return vec_select(VEC_TEST(x < bound), bound, x);
#endif
}

static TFP_INLINE vec_f32 vec_at_most(vec_f32 x, vec_f32 bound) {
#if TFP_PATH == TFP_AVX512
  return TFP_X86(_mm512_min_ps(bound, x), __builtin_ia32_minps512_mask(bound, x, x, -1, 4));
#elif TFP_PATH == TFP_AVX2
  return TFP_X86(_mm256_min_ps(bound, x), __builtin_ia32_minps256(bound, x));
#elif TFP_PATH == TFP_SSE2
  return TFP_X86(_mm_min_ps(bound, x), __builtin_ia32_minps(bound, x));
#elif TFP_PATH == TFP_NEON
  return (vec_f32)vminq_f32((float32x4_t)bound, (float32x4_t)x);
#else
  return vec_select(VEC_TEST(bound < x), bound, x);
#endif
}

// A function of the C library, on one lane at a time.
static TFP_NOINLINE vec_f32 vec_apply(float (*function)(float), vec_f32 x) {
  float lanes[LANES];
  vec_store_all(lanes, x);
  for (int i = 0; i < LANES; i++) lanes[i] = function(lanes[i]);
  return vec_load_all(lanes);
}

static TFP_NOINLINE vec_f32 vec_apply2(float (*function)(float, float), vec_f32 a, vec_f32 b) {
  float left[LANES], right[LANES];
  vec_store_all(left, a);
  vec_store_all(right, b);
  for (int i = 0; i < LANES; i++) left[i] = function(left[i], right[i]);
  return vec_load_all(left);
}

static TFP_INLINE vec_f32 vec_sqrt(vec_f32 x) {
#if TFP_PATH == TFP_AVX512
  return TFP_X86(_mm512_sqrt_ps(x), __builtin_ia32_sqrtps512_mask(x, x, -1, 4));
#elif TFP_PATH == TFP_AVX2
  return TFP_X86(_mm256_sqrt_ps(x), __builtin_ia32_sqrtps256(x));
#elif TFP_PATH == TFP_SSE2
  return TFP_X86(_mm_sqrt_ps(x), __builtin_ia32_sqrtps(x));
#elif TFP_PATH == TFP_NEON
  return (vec_f32)vsqrtq_f32((float32x4_t)x);
#elif TFP_PATH == TFP_WASM
  return (vec_f32)wasm_f32x4_sqrt((v128_t)x);
#elif TFP_PATH == TFP_WIDE
  for (int i = 0; i < LANES; i++) x[i] = sqrtf(x[i]);
  return x;
#else
  return sqrtf(x);
#endif
}

#endif
