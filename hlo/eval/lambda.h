// Lambdas: the scalar computations that reduce, sort and their like call for each element. One made
// of elementwise instructions runs on many lanes at once, and allocates nothing.
#ifndef TFPREP_HLO_EVAL_LAMBDA_H
#define TFPREP_HLO_EVAL_LAMBDA_H

#include "hlo/eval/machine.h"

enum { LANES = 256 };

typedef struct Lambda Lambda;

// Elements of an array: those at `base + offsets[i]`, or from `base` on if there are no offsets.
typedef struct {
  size_t base;
  const size_t *offsets;
} Places;

Lambda *lambda_of(Step *step, size_t slot);

// Load every parameter, run, then store the results. `count` is at most LANES.
void lambda_load(Lambda *lambda, size_t parameter, Array array, Places places, size_t count);
bool lambda_run(Step *step, Lambda *lambda, size_t count);
void lambda_store(const Lambda *lambda, size_t result, Array array, Places places, size_t count);
// The lanes of a result that is one pred.
const uint8_t *lambda_verdicts(const Lambda *lambda);

// outputs[to] = lambda(outputs[to]..., operands[from]...), for any number of distinct places `to`.
// The operands start at `first_operand`, and there are as many as the step has outputs.
bool lambda_accumulate(Step *step, Lambda *lambda, Places to, size_t first_operand, Places from,
                       size_t count);

static inline size_t lanes_left(size_t done, size_t count) {
  return count - done < LANES ? count - done : LANES;
}

static inline Places places_after(Places places, size_t done) {
  return places.offsets ? (Places){places.base, places.offsets + done}
                        : (Places){places.base + done, NULL};
}

#endif
