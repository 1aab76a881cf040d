// Operations that apply a small computation to elements, and the making of such computations.
#ifndef TFPREP_HLO_BUILD_REDUCTION_H
#define TFPREP_HLO_BUILD_REDUCTION_H

#include "hlo/build/builder.h"

// Between these two calls, values go into a new computation, whose scalar parameters come from
// scalar_parameter in order. Of outer values it may use only small constants. Equal computations
// are kept once.
void computation_open(Builder *builder, const char *name);
Value scalar_parameter(Builder *builder, ElementType type);
Scope *computation_close(Value root);
// For a fusion, which must have its computation to itself.
Scope *computation_close_unshared(Value root);

// (a, b) -> a `opcode` b
Scope *reducer(Builder *builder, HloOpcode opcode, ElementType type);

// The opcode of such a computation, with its operands in either order; else HLO_OPCODE_COUNT.
HloOpcode reducer_opcode(const HloComputation *computation);

// (a, b) -> b
Scope *overwriter(Builder *builder, ElementType type);

// For sorting `operands` by the first of them in the total order: COMPARE_LT ascends.
Scope *comparator(Values operands, int64_t direction);

// What add, multiply, maximum, minimum, and, or or xor starts from.
Value identity_value(Builder *builder, HloOpcode opcode, ElementType type);

// With several operands, the computation takes all the accumulators, then all the elements, and
// returns a tuple.
Values reduce_many(Values operands, Values initial, Scope *computation, Ints axes);

// By one of identity_value's opcodes, in the operand's own type. The axes go.
Value reduce(HloOpcode opcode, Value x, Ints axes);

// The same, but the axes stay, with size 1, so that the result broadcasts against `x`.
Value reduce_keeping(HloOpcode opcode, Value x, Ints axes);

// `rank` dimensions of size, stride and dilations 1, for the caller to edit.
WindowDimension *window_new(Builder *builder, int64_t rank);

Values reduce_window_many(Values operands, Values initial, Scope *computation, Window window);
Value reduce_window(HloOpcode opcode, Value x, Window window);
Value select_and_scatter(Value x, Value source, Value initial, Scope *selector, Scope *combiner,
                         Window window);

// Stable. The computation takes two elements of the first operand, two of the second, and so on.
Values sort(Values operands, Scope *computation, int64_t axis);

#endif
