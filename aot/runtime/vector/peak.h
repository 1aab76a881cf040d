// What --profile compares the kernels with.
#ifndef TFPREP_AOT_RUNTIME_VECTOR_PEAK_H
#define TFPREP_AOT_RUNTIME_VECTOR_PEAK_H

#include "aot/runtime/profile.h"
#include "aot/runtime/vector/lanes.h"

// Multiply-adds a second, with enough independent sums to keep the processor busy.
static TFP_NOINLINE double vec_measure_peak(void) {
  enum { SUMS = 12, ROUNDS = 20000 };
  volatile float opaque = 0.5f;
  double best = 0;
  for (int attempt = 0; attempt < 50; attempt++) {
    const double started = rt_seconds();
    vec_f32 sums[SUMS], step = vec_splat(opaque);
    TFP_UNROLL
    for (int i = 0; i < SUMS; i++) sums[i] = vec_splat(opaque);
    for (int round = 0; round < ROUNDS; round++) {
      TFP_UNROLL
      for (int i = 0; i < SUMS; i++) sums[i] = vec_fma(sums[i], step, step);
    }
    TFP_UNROLL
    for (int i = 0; i < SUMS; i++) step += sums[i];
    opaque = vec_first(step) * 0 + 0.5f;
    const double seconds = rt_seconds() - started;
    if (seconds > 0 && SUMS * ROUNDS * LANES / seconds > best)
      best = SUMS * ROUNDS * LANES / seconds;
  }
  return best;
}

#endif
