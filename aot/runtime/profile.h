// The timers of --profile. Only such code has mutable globals, and calls the clock and stdio.
#ifndef TFPREP_AOT_RUNTIME_PROFILE_H
#define TFPREP_AOT_RUNTIME_PROFILE_H

#include <stdio.h>
#include <time.h>

#include "aot/runtime/target.h"

typedef struct {
  double started, seconds, calls;
} rt_timer;

typedef struct {
  const char *function, *node;
  double multiply_adds;
} rt_timed_kernel;

static inline double rt_seconds(void) {
#ifdef CLOCK_MONOTONIC
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
#else
  return (double)clock() / CLOCKS_PER_SEC;
#endif
}

static inline void rt_start(rt_timer *timer) { timer->started = rt_seconds(); }

static inline void rt_stop(rt_timer *timer) {
  timer->seconds += rt_seconds() - timer->started;
  timer->calls++;
}

// The slowest first. It empties the timers. `peak` is in multiply-adds a second.
static inline void rt_print_profile(FILE *file, const rt_timed_kernel *kernels, rt_timer *timers,
                                    size_t count, double peak) {
  double total = 0;
  for (size_t i = 0; i < count; i++) total += timers[i].seconds;
  fprintf(file, "%.3f ms in all; one core's peak is %.1f G multiply-adds a second\n", 1e3 * total,
          1e-9 * peak);
  fprintf(file, "%7s %8s %10s %8s  %-22s %s\n", "time", "calls", "us a call", "of peak", "kernel",
          "node");
  for (size_t row = 0; row < count; row++) {
    size_t at = count;
    for (size_t i = 0; i < count; i++)
      if (timers[i].calls > 0 && (at == count || timers[i].seconds > timers[at].seconds)) at = i;
    if (at == count) break;
    const double each = timers[at].seconds / timers[at].calls;
    fprintf(file, "%6.1f%% %8.0f %10.2f ", total > 0 ? 100 * timers[at].seconds / total : 0,
            timers[at].calls, 1e6 * each);
    if (kernels[at].multiply_adds > 0 && each > 0)
      fprintf(file, "%7.0f%%", 100 * kernels[at].multiply_adds / each / peak);
    else fprintf(file, "%8s", "-");
    fprintf(file, "  %-22s %s\n", kernels[at].function, kernels[at].node);
    timers[at].seconds = timers[at].calls = 0;
  }
}

#endif
