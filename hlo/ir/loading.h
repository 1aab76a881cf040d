// What the text and the proto loaders both do to an instruction. A `problem` is a whole message, or
// NULL if all is well.
#ifndef TFPREP_HLO_IR_LOADING_H
#define TFPREP_HLO_IR_LOADING_H

#include "hlo/ir/module.h"

// Whether it has as many operands as its opcode takes.
const char *hlo_arity_problem(Arena *arena, const HloInstruction *instruction);

// Applies sharding_for_shape to its sharding, if it has one.
void hlo_spread_sharding(HloInstruction *instruction);

// For an async-start, moves its callee to its thread. A later stage may repeat the start's callee
// and thread: this checks them, and takes them off. The instruction is in its computation already.
const char *hlo_link_async(HloInstruction *stage);

// As hlo_computation_finish, but reports a parameter that is numbered wrongly.
bool hlo_finish_loaded_computation(HloComputation *computation);

// The thread of this name, which is empty for "main".
static inline Span hlo_thread(Span name) { return span_is(name, "main") ? (Span){0} : name; }

#endif
