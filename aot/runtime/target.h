// What the compiler and the processor offer. Define TFP_PATH to choose the vector path yourself.
#ifndef TFPREP_AOT_RUNTIME_TARGET_H
#define TFPREP_AOT_RUNTIME_TARGET_H

// A multiply and an add are fused only where the code says so.
#if defined __clang__
#pragma STDC FP_CONTRACT OFF
#elif defined __GNUC__
#pragma GCC optimize("fp-contract=off")
#endif

#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define TFP_PLAIN 1
#define TFP_SSE2 2
#define TFP_AVX2 3 // With FMA.
#define TFP_AVX512 4
#define TFP_NEON 5
#define TFP_WASM 6
#define TFP_WIDE 7 // The lanes and tiles of AVX-512 without its instructions, for tests.

#ifndef TFP_PATH
#if !defined __GNUC__ || (!defined __clang__ && __GNUC__ < 9)
#define TFP_PATH TFP_PLAIN
#elif defined __x86_64__ && defined __SSE2__
#if defined _WIN32 && !defined __clang__ // This GCC misaligns wider vectors on the stack.
#define TFP_PATH TFP_SSE2
#elif defined __AVX512VL__ && defined __AVX512DQ__ && defined __AVX512BW__
#define TFP_PATH TFP_AVX512
#elif defined __AVX2__ && defined __FMA__
#define TFP_PATH TFP_AVX2
#else
#define TFP_PATH TFP_SSE2
#define TFP_DISPATCH 1 // Wider paths are compiled too, and one is chosen at run time.
#endif
#elif defined __aarch64__ && defined __ARM_NEON
#define TFP_PATH TFP_NEON
#elif defined __wasm_simd128__
#define TFP_PATH TFP_WASM
#else
#define TFP_PATH TFP_PLAIN
#endif
#endif
#ifndef TFP_DISPATCH
#define TFP_DISPATCH 0
#endif

// GCC takes long to read <immintrin.h>, and Clang's builtins change between releases.
#if TFP_PATH == TFP_NEON
#include <arm_neon.h>
#elif TFP_PATH == TFP_WASM
#include <wasm_simd128.h>
#elif TFP_PATH == TFP_WIDE
#pragma GCC diagnostic ignored "-Wpsabi"
#elif TFP_PATH != TFP_PLAIN && defined __clang__
#include <immintrin.h>
#define TFP_X86(intrinsic, builtin) intrinsic
#else
#define TFP_X86(intrinsic, builtin) builtin
#endif

#define TFP_PRAGMA(...) _Pragma(#__VA_ARGS__)

#if defined __clang__
#define TFP_BEGIN_PATH(features)                                                                   \
  TFP_PRAGMA(clang attribute push(__attribute__((target(features))), apply_to = function))
#define TFP_END_PATH TFP_PRAGMA(clang attribute pop)
#else
#define TFP_BEGIN_PATH(features) TFP_PRAGMA(GCC push_options) TFP_PRAGMA(GCC target(features))
#define TFP_END_PATH TFP_PRAGMA(GCC pop_options)
#endif
#define TFP_BEGIN_AVX2 TFP_BEGIN_PATH("avx2,fma")
#define TFP_BEGIN_AVX512 TFP_BEGIN_PATH("avx2,fma,avx512f,avx512vl,avx512dq,avx512bw")
#define TFP_HAS_AVX2() (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
#define TFP_HAS_AVX512()                                                                           \
  (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&                     \
   __builtin_cpu_supports("avx512bw"))

// Both follow `static`. Without optimisation, inlining would only add up the stack frames.
#if defined __GNUC__ && defined __OPTIMIZE__
#define TFP_INLINE inline __attribute__((always_inline, unused))
#elif defined __GNUC__
#define TFP_INLINE inline __attribute__((unused))
#else
#define TFP_INLINE inline
#endif
#if defined __GNUC__
#define TFP_NOINLINE __attribute__((noinline, unused))
#define TFP_ALIGNED __attribute__((aligned(64)))
#else
#define TFP_NOINLINE
#define TFP_ALIGNED
#endif

// Before a loop of a few iterations, whose count is a constant.
#if defined __clang__ && defined __OPTIMIZE__
#pragma clang diagnostic ignored "-Wpass-failed"
#define TFP_UNROLL TFP_PRAGMA(clang loop unroll(full))
#elif defined __GNUC__ && __GNUC__ >= 8
#define TFP_UNROLL TFP_PRAGMA(GCC unroll 16)
#else
#define TFP_UNROLL
#endif

#ifdef _OPENMP
#define TFP_PARALLEL_FOR(threads) TFP_PRAGMA(omp parallel for schedule(static) num_threads(threads))
#else
#define TFP_PARALLEL_FOR(threads)
#endif

#endif
