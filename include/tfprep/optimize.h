// Simplifying HLO modules. See tfprep/context.h for who owns what.
#ifndef TFPREP_OPTIMIZE_H
#define TFPREP_OPTIMIZE_H

#include "tfprep/hlo.h"

#ifdef __cplusplus
extern "C" {
#endif

// NULL is the same as all zeros.
typedef struct {
  const char *passes; // Names with commas between them, or NULL for the usual ones.
  int strict_math;    // Change no rounding, nor where a NaN or an infinity goes.
  int allow_mixed_precision;
  // Called at the end for each pass that changed anything, with how often it did.
  void (*note)(const char *pass, size_t changes, void *state);
  void *state;
} tfp_optimize_options;

// Verifies the module, and makes a simpler one with the same parameters and results. The first
// stays as it is, and may be freed before the second.
tfp_status tfp_hlo_optimize(const tfp_hlo_module *module, const tfp_optimize_options *options,
                            tfp_hlo_module **optimized);

#ifdef __cplusplus
}
#endif

#endif
