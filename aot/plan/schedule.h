// Orders the instructions of a computation.
#ifndef TFPREP_AOT_PLAN_SCHEDULE_H
#define TFPREP_AOT_PLAN_SCHEDULE_H

#include "aot/plan/call.h"

// Sets `computation->schedule`. `calls` has an entry for each instruction.
void schedule_computation(HloComputation *computation, const KernelCall *calls);

#endif
