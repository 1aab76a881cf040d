// Seeds for runs that were given none. Lowering never draws one.
#ifndef TFPREP_HLO_EVAL_SEED_H
#define TFPREP_HLO_EVAL_SEED_H

#include <stdint.h>

// Safe from any thread, and never zero: the seeds of a process start at a random odd number, and
// step by two.
uint64_t seed_draw(void);

#endif
