// Running HLO modules on arrays. See tfprep/context.h for who owns what.
#ifndef TFPREP_RUN_H
#define TFPREP_RUN_H

#include "tfprep/hlo.h"

#ifdef __cplusplus
extern "C" {
#endif

// Dense and row-major, with a whole byte for each element of a narrower type.
typedef struct {
  const char *type; // As HLO names it: "f32", "pred", "bf16".
  size_t rank;
  const int64_t *dimensions;
  const void *data;
  size_t size; // In bytes.
} tfp_array;

// A list of arrays that holds its own copies, aligned for their types.
typedef struct tfp_arrays tfp_arrays;

size_t tfp_arrays_count(const tfp_arrays *arrays);
// `tfp_arrays_count` of them, which last as long as the list.
const tfp_array *tfp_arrays_items(const tfp_arrays *arrays);
void tfp_arrays_free(tfp_arrays *arrays);

// NULL is the same as all zeros.
typedef struct {
  int has_seed; // Else the seed is tfp_random_seed().
  uint64_t seed;
  int zero_elided; // Edits the module itself.
  int allow_mixed_precision;
} tfp_run_options;

// Verifies the module and evaluates it. Both lists of arrays have tuples flattened, depth first.
tfp_status tfp_hlo_run(tfp_hlo_module *module, const tfp_array *arguments, size_t count,
                       const tfp_run_options *options, tfp_arrays **results);

// Makes up the arguments of a run, as `hlo run --random-inputs` does.
tfp_status tfp_hlo_random_arguments(const tfp_hlo_module *module, uint64_t seed,
                                    tfp_arrays **arguments);

// Safe from any thread, and never 0: a process's seeds start at a random odd number and step by 2.
uint64_t tfp_random_seed(void);

#ifdef __cplusplus
}
#endif

#endif
