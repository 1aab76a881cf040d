// The rules of expansion, and what they share. A rule need only get nearer to the core: rules are
// applied until none is left to apply.
#ifndef TFPREP_AOT_EXPAND_RULES_H
#define TFPREP_AOT_EXPAND_RULES_H

#include "hlo/build/constant.h"
#include "hlo/build/control.h"
#include "hlo/build/copy.h"
#include "hlo/build/dims.h"
#include "hlo/build/elementwise.h"
#include "hlo/build/movement.h"
#include "hlo/build/numeric.h"
#include "hlo/build/reduction.h"

// An instruction to replace, with the new forms of its operands and callees.
typedef struct {
  Builder *builder;
  const HloInstruction *old;
  Values operands;
  HloComputation **callees;
} Site;

// Its value may have another floating-point type than the old instruction's.
typedef Value Expansion(const Site *site);
typedef bool Condition(const HloInstruction *old);

// values.c

static inline Value site_operand(const Site *site, size_t index) {
  return site->operands.items[index];
}
static inline Value *values_new(Builder *builder, size_t count) {
  return NEW_ARRAY(builder->nodes, Value, count);
}

// The old instruction on other operands and the site's callees, with the shape that follows.
Value remake(const Site *site, Values operands);
// The elements of a tuple shape, or else the shape itself.
Shapes shape_parts(const Shape *const *shape);
// `parts` as a tuple if `shape` is one, or else the only part.
Value shaped_like(Builder *builder, const Shape *shape, Values parts);
Value zeros_of(Builder *builder, const Shape *shape);
// Converts each floating-point array to the type that it has in `shape`.
Value conform(Value value, const Shape *shape);
// A call, whose arguments are conformed to the parameters.
Value call_of(Builder *builder, HloComputation *callee, Values arguments);
// Integers as s64, clamped to [0, highest].
Value clamped_index(Value index, int64_t highest);
// The opcode of a reducer that is one associative and commutative step; else HLO_OPCODE_COUNT.
HloOpcode plain_reducer_opcode(const HloComputation *computation);

// strip.c

// A copy without what is dead, layouts, shardings, threads and control dependencies. Each bitcast
// keeps its two shapes in ATTR_OPERAND_LAYOUTS. Its instructions are in `nodes`.
HloModule *strip_module(const HloModule *module, Arena *arena, Arena *nodes);

// support.c

// Reports an error at the node or line that an instruction came from. `reason` is a clause.
void report_uncompilable(Context *context, const HloInstruction *instruction, const char *reason);

// precision.c
Condition mixes_precision;
Expansion expand_precision;

// passing.c
Condition has_operands, is_not_array, has_static_operand;
Expansion expand_identity, expand_zeros, expand_constant, expand_call, expand_dimension_size;
Expansion expand_collective, expand_collective_start, expand_async_start, expand_copy_start;
Expansion expand_async_done, expand_copy_done, expand_ragged_all_to_all;

// movement.c
Condition has_scalar_operand, has_vector_start, reads_nothing, changes_width;
Expansion expand_scalar_operands, expand_starts, expand_bitcast_convert, expand_bitcast;

// products.c
Condition is_uncommon_dot;
Expansion expand_dot, expand_scaled_dot, expand_ragged_dot;
// The type in which a dot or a convolution multiplies and adds.
ElementType product_sum_type(const HloInstruction *product);
bool sums_in_own_type(const HloInstruction *product);

// convolution.c
Condition is_uncommon_convolution;
Expansion expand_convolution;

// normalization.c
Expansion expand_batch_norm_inference, expand_batch_norm_training, expand_batch_norm_grad;

// reduction.c
Condition is_narrow_sum, is_uncommon_window;
Expansion expand_narrow_sum, expand_window;

// mapping.c
Condition maps_without_loop, needs_straight_line_callee;
Expansion expand_map, expand_scan, expand_callees;
// Whether the opcode's callees are scalar computations that the emitter runs.
bool applies_to_elements(HloOpcode opcode);

// fft.c
Condition is_uncommon_fft;
Expansion expand_fft;

// random.c
Condition is_uncommon_bit_generator;
Expansion expand_bit_generator;
// Gives a module that hlo_import made a new entry, which threads a generator through every draw.
// The result must be imported again. Returns false after reporting.
bool thread_generator(HloModule *module);

#endif
