// Hashing and equality of instructions and computations, driven by the table of attributes. Names,
// metadata, statistics and origins make no difference; callees are equal only if they are the same,
// so intern those first. Whether equal instructions may be merged is for hlo_has_effect to say.
#ifndef TFPREP_HLO_ANALYSIS_EQUALITY_H
#define TFPREP_HLO_ANALYSIS_EQUALITY_H

#include "base/table.h"
#include "hlo/ir/module.h"

// Appends bytes that two instructions share if they do the same to whatever operands they have: the
// opcode, the shape, the callees and the attributes, but only the first bytes of a literal.
void hlo_describe_operation(Buffer *key, const HloInstruction *instruction);

// Keeps the first of each set of equal things.
typedef struct {
  Table table;
  Buffer key;
} HloInterner;

static inline HloInterner hlo_interner_new(Arena *arena) {
  return (HloInterner){{.arena = arena}, {.arena = arena}};
}

// The first that was given with the same operation, literal and operands.
const HloInstruction *hlo_intern_instruction(HloInterner *interner,
                                             const HloInstruction *instruction);

// The first that was given with equal instructions in the same order. It must be finished.
const HloComputation *hlo_intern_computation(HloInterner *interner,
                                             const HloComputation *computation);

#endif
