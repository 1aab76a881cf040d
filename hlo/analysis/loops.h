// The counters of a while loop, and how often it runs. These see through a loop whose state is a
// tuple that a tuple instruction makes, both before the loop and at the end of its body. An element
// of that tuple is a "variable".
#ifndef TFPREP_HLO_ANALYSIS_LOOPS_H
#define TFPREP_HLO_ANALYSIS_LOOPS_H

#include "hlo/ir/module.h"

// Which element of its computation's first parameter an instruction takes, or -1.
int64_t hlo_variable_read(const HloInstruction *instruction);

// Whether the body hands a variable on as it came.
bool hlo_is_invariant(const HloComputation *body, size_t variable);

// An integer scalar that starts at a constant, and gains a constant in each iteration.
typedef struct {
  int64_t start, step;
} HloCounter;

bool hlo_find_counter(const HloInstruction *loop, size_t variable, HloCounter *counter);

// How many iterations the loop takes, or at most takes; -1 if that is not known.
int64_t hlo_trip_count(const HloInstruction *loop);
int64_t hlo_trip_bound(const HloInstruction *loop);

// A counter's value after this many iterations. False if its type would have wrapped.
bool hlo_counter_after(HloCounter counter, ElementType type, int64_t iterations, int64_t *value);

#endif
