// The shape functions: what an instruction's operands, attributes and callees say its shape is. The
// builder, the parser and the verifier all ask here.
#ifndef TFPREP_HLO_INFER_INFER_H
#define TFPREP_HLO_INFER_INFER_H

#include "hlo/ir/module.h"

// All false is XLA's default.
typedef struct {
  bool layout_sensitive;      // Values that are passed on as they are must keep their layouts.
  bool allow_mixed_precision; // Floating-point types may stand in for each other.
  bool strict;                // What would be a doubt is a problem: for modules that are to be run.
  bool newer;                 // Also take what only the newer XLA takes.
  bool fused;                 // The instruction is inside a fusion.
} HloInferOptions;

// The texts read after the instruction's name: "operand 1 should be f32[2], not f32[3]".
typedef struct {
  const Shape *shape;  // NULL if there is a problem. May share parts with the operands' shapes.
  const char *problem; // NULL if there is a shape.
  const char *doubt;   // Something without meaning that XLA lets through, or NULL.
} InferredShape;

// The instruction needs a parent, and finished callees, but need not be in the parent's list yet.
// Its `shape` may be NULL, except where the rest does not determine the result:
//  - parameter, iota, broadcast, reshape, bitcast, rng, custom-call and the like take it whole;
//  - convert, bitcast-convert and stochastic-convert take its element type, as do dot and
//    convolution if it is set.
// Operands in row-major layout give a row-major result. Results and texts are put in `arena`.
InferredShape hlo_infer_shape(Arena *arena, const HloInstruction *instruction,
                              HloInferOptions options);

// As hlo_infer_shape, but it is also a problem if `instruction->shape` is not the result.
InferredShape hlo_check_shape(Arena *arena, const HloInstruction *instruction,
                              HloInferOptions options);

// The shape, with the layout, that XLA's parser gives an instruction written without one.
InferredShape hlo_infer_omitted_shape(Arena *arena, const HloInstruction *instruction);

// A shape for a message: its text, or for a long tuple "a tuple of 300".
const char *shape_summary(Arena *arena, const Shape *shape, bool with_layout);

// Why `found` is not `expected`, narrowed to the first tuple element that differs; or NULL.
// `what` names the value, and `ignore` is as for shape_matches.
const char *shape_mismatch(Arena *arena, const char *what, const Shape *expected,
                           const Shape *found, unsigned ignore);

// The bytes that a value takes in memory, tiles aside. A tuple is a table of pointers.
int64_t shape_stored_size(const Shape *shape);

#endif
