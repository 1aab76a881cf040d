// C expressions for single elements, and for vectors of them.
//
// Operands are names or literals, so an expression may repeat them. An element has the same C type
// in a variable as in memory.
#ifndef TFPREP_AOT_C_EXPRESSION_H
#define TFPREP_AOT_C_EXPRESSION_H

#include "hlo/ir/module.h"

// scalar.c

// Such as "float", or "uint16_t" for f16.
const char *scalar_type(ElementType type);

// An exact expression for the element with these bytes, which needs no parentheses around it.
const char *scalar_literal(Arena *arena, ElementType type, const void *element);

// An elementwise instruction on one element of each operand, or NULL if it has no meaning for its
// type.
const char *scalar_expression(Arena *arena, const HloInstruction *instruction,
                              const char *const *operands);

// The same for an opcode that has no attributes, and whose operands and result are of one type.
const char *scalar_binary(Arena *arena, HloOpcode opcode, ElementType type, const char *a,
                          const char *b);
const char *scalar_convert(Arena *arena, ElementType to, ElementType from, const char *value);

// An unsigned integer that is in the total order of the elements, which are not complex.
const char *scalar_order_key(Arena *arena, ElementType type, const char *value);

// An integer of any type as a ptrdiff_t, clamped to [low, high].
const char *scalar_clamped_index(Arena *arena, ElementType type, const char *value, int64_t low,
                                 int64_t high);

// vector.c: a vector has LANES elements, which the C compiler's target decides.

// NULL for a type that has no vectors.
const char *vector_type(ElementType type);

const char *vector_splat(Arena *arena, ElementType type, const char *scalar);

// These touch only the first `count` elements. A load makes the other lanes zero.
const char *vector_load(Arena *arena, ElementType type, const char *address, const char *count);
const char *vector_store(Arena *arena, ElementType type, const char *address, const char *vector,
                         const char *count);

// A vector of the elements in an array of LANES, which were stored one by one.
const char *vector_of_lanes(Arena *arena, ElementType type, const char *array);

// `first`, `first + step` and so on, where `first` is a ptrdiff_t that fits an int32_t.
const char *vector_iota(Arena *arena, ElementType type, const char *first, int64_t step);

// The first `count` lanes of `vector`, and the other lanes of `rest`.
const char *vector_first_lanes(Arena *arena, ElementType type, const char *count,
                               const char *vector, const char *rest);

// As their scalar twins, on vectors alone, but NULL also where there is no vector form.
const char *vector_expression(Arena *arena, const HloInstruction *instruction,
                              const char *const *operands);
const char *vector_binary(Arena *arena, HloOpcode opcode, ElementType type, const char *a,
                          const char *b);

// As vector_binary, for a step of a reduction that need not order the two zeros.
const char *vector_step(Arena *arena, HloOpcode opcode, ElementType type, const char *total,
                        const char *term);

// All the lanes combined into one scalar by add, multiply, maximum, minimum, and or or; else NULL.
const char *vector_reduce(Arena *arena, HloOpcode opcode, ElementType type, const char *vector);

#endif
