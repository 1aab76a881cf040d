// A memory plan as XLA's tools read one.
#ifndef TFPREP_AOT_PLAN_ASSIGNMENT_H
#define TFPREP_AOT_PLAN_ASSIGNMENT_H

#include "aot/plan/plan.h"

// Gives the module, whose entry was planned, its xla.BufferAssignmentProto.
void attach_buffer_assignment(HloModule *module, const MemoryPlan *plan);

#endif
