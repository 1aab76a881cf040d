// What each opcode does to bounded arrays, which is what hlo/eval/dynamic.c has it do.
#ifndef TFPREP_HLO_PASSES_STATIC_SHAPES_MASKING_H
#define TFPREP_HLO_PASSES_STATIC_SHAPES_MASKING_H

#include "hlo/build/bounded.h"
#include "hlo/passes/rewrite.h"

// The same shape with no dynamic dimension. Fails on one that has no bound.
const Shape *static_shape(Builder *builder, const Shape *shape);

// The instruction on other operands, with its callees' new forms and its shape made static.
Value static_copy(Rewriter *rewriter, const HloInstruction *old, Values operands);

// An instruction on arrays. Gives its result, or each element of it if that is a tuple.
const Bounded *mask_instruction(Rewriter *rewriter, const HloInstruction *old, Bounded *operands);

#endif
