// Taking instructions that exist already into the builder's current computation.
//
// A copy shares its shape, attributes, name and literal with the original. It is not inferred
// again, so whatever the verifier takes can be copied. One that the builder could not have made, or
// that carries something which a replacement would lose, is irregular: is_plain does not look past
// it. That is one with a sharding or a control dependency, half of a pair, an elided constant, one
// that is doubted or mixes precisions, and one that has or reads a layout or a dynamic dimension.
#ifndef TFPREP_HLO_BUILD_COPY_H
#define TFPREP_HLO_BUILD_COPY_H

#include "hlo/build/builder.h"

// Starts an instruction with the opcode, attributes and callees of `model`, but no annotation.
// Change what is to differ, then call value_finish, which infers the shape; `shape` is as for
// value_start. The model is no constant. It may be of an old module if it has operands and calls
// nothing.
Value value_start_like(Value model, Values operands, const Shape *shape);

// A copy, in two steps: between them its callees and control predecessors, which are still those of
// `original`, can be replaced. `is_known` says that `original` is a value, and that the new
// operands have the shapes of its own, so that the copy is as regular as it is.
Value copy_start(Builder *builder, const HloInstruction *original, Values operands);
Value copy_finish(Value copy, const HloInstruction *original, bool is_known);

bool is_regular(Value value);

// Copies a finished computation of the module being built into the current one, with `arguments`
// for its parameters, and returns its result. What it takes from a tuple is taken directly.
Value inline_computation(Builder *builder, const HloComputation *computation, Values arguments);

// The same, an instruction at a time. `values` has the copy of each one before it, by index.
Value inline_instruction(Builder *builder, const HloInstruction *original, const Value *values);

#endif
