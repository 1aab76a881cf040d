// What the parts of the program generator share. It makes instructions without the builder, which
// would simplify away much of what the passes should meet.
#ifndef TFPREP_TESTS_SUPPORT_RANDOM_PROGRAM_GENERATOR_H
#define TFPREP_TESTS_SUPPORT_RANDOM_PROGRAM_GENERATOR_H

#include <math.h>

#include "tests/support/random_program.h"

enum { MOST_AXES = 8, KIND_INEXACT = KIND_FLOAT | KIND_COMPLEX };

// What holds for every element of a floating-point array, however it is computed.
typedef struct {
  double magnitude;  // At most this; infinite if an element may not be finite.
  double error;      // The distance from the true value; 0 if every run gives the same.
  int fraction_bits; // An exact element is a multiple of 2^-fraction_bits.
  bool is_computed;  // The sign of a zero and the bits of a NaN may vary.
} Bounds;

typedef struct {
  HloInstruction *instruction;
  Bounds bounds;
  double relative_error; // Only a result of the program has one.
} Term;

typedef struct {
  Term *const *items;
  size_t count;
} Terms;

typedef Vec(Term *) TermVec;

#define TERMS(...) ((Terms){(Term *const[]){__VA_ARGS__}, COUNT_OF(((Term *[]){__VA_ARGS__}))})
#define TERMS_OF(vec) ((Terms){(vec).items, (vec).count})

// A short list of sizes or axes.
typedef struct {
  int64_t items[MOST_AXES];
  size_t count;
} Axes;

#define AXES(axes) ((Ints){(axes).items, (axes).count})
static inline void axes_push(Axes *axes, int64_t item) { axes->items[axes->count++] = item; }

// A computation that is being made.
typedef struct Frame {
  struct Frame *outer;
  HloComputation *computation;
  TermVec pool;  // The arrays that later steps may use.
  Term *counter; // Of a loop's body.
  int64_t parameter_count;
  int depth;
} Frame;

typedef struct {
  Arena *arena;
  uint64_t state;
  RandomProgramOptions options;
  HloModule *module;
  Frame *frame;
  Vec(const Literal *) arguments;
  TermVec final_results; // Too ill-conditioned for any further step.
} Generator;

// What a step asks of an operand.
enum {
  NEED_EXACT = 1,
  NEED_MODERATE = 2, // Small enough for arithmetic.
  NEED_BITS = 4,     // The same bits in every run.
  NEED_AXES = 8,
  NEED_ELEMENTS = 16,
};

static inline ElementType term_type(const Term *x) { return x->instruction->shape->type; }
static inline Ints term_dims(const Term *x) { return x->instruction->shape->dims; }
static inline int64_t term_rank(const Term *x) { return (int64_t)term_dims(x).count; }
static inline int64_t term_size(const Term *x) { return ints_product(term_dims(x)); }
static inline bool term_is(const Term *x, unsigned kinds) { return type_is(term_type(x), kinds); }

// terms.c: random numbers, instructions and bounds.
int64_t draw(Generator *g, int64_t low, int64_t high); // Both ends included.
static inline bool one_in(Generator *g, int64_t n) { return draw(g, 1, n) == 1; }
#define DRAW_FROM(g, array) ((array)[draw(g, 0, (int64_t)COUNT_OF(array) - 1)])
uint64_t draw_word(Generator *g);
int64_t draw_size(Generator *g, int64_t most);
Axes draw_dims(Generator *g, int64_t rank, int64_t most_elements);
Axes draw_permutation(Generator *g, int64_t count);
Axes draw_subset(Generator *g, int64_t count, int64_t chosen); // Ascending.
ElementType draw_type(Generator *g, unsigned kinds);

void frame_open(Generator *g);
HloComputation *frame_close(Generator *g, const Term *root);
Term *emit_parameter(Generator *g, const Shape *shape, Bounds bounds);
// The bounds start as those that hold for all the operands. `shape` is as hlo_infer_shape wants it.
Term *emit_start(Generator *g, HloOpcode opcode, Terms operands);
Term *emit_finish(Generator *g, Term *term, const Shape *shape);
Term *emit(Generator *g, HloOpcode opcode, Terms operands);
Term *emit_along(Generator *g, HloOpcode opcode, Terms operands, Ints dimensions);
Term *emit_compare(Generator *g, int64_t direction, Term *x, Term *y);
Term *emit_element(Generator *g, Term *tuple, size_t index, Bounds bounds);
Term *emit_reshape(Generator *g, Term *x, Ints dims);
Term *emit_broadcast(Generator *g, Term *x, Ints dims, Ints axes);

double type_epsilon(ElementType type);
Bounds bounds_join(Bounds a, Bounds b);
Bounds bounds_of_sum(Bounds a, Bounds b);
Bounds bounds_of_product(Bounds a, Bounds b);
// From the bounds in exact arithmetic to those in `type`, after this many roundings.
Bounds bounds_rounded(ElementType type, Bounds ideal, double roundings);
// Of a sum of `count` elements, in any order.
Bounds bounds_of_total(ElementType type, Bounds element, int64_t count);
bool bounds_fit(ElementType type, Bounds bounds); // Whether the type holds every such value.

// operands.c: where operands come from.
Term *emit_filled(Generator *g, ElementType type, Ints dims, double value);
Term *emit_random_constant(Generator *g, ElementType type, Ints dims, unsigned needs);
Term *emit_source(Generator *g, ElementType type, Ints dims, unsigned needs);
void offer(Generator *g, Term *x); // Adds it to the pool, if it is well conditioned.
bool meets(const Term *x, unsigned needs);
Term *any_operand(Generator *g, unsigned kinds, unsigned needs);
Term *operand_of_shape(Generator *g, ElementType type, Ints dims, unsigned needs);
Term *index_operand(Generator *g, ElementType type, Ints dims, int64_t limit);
// Each returns NULL if the result would not be well defined.
Term *converted(Generator *g, Term *x, ElementType type);
Term *conformed(Generator *g, Term *x, ElementType type, Ints dims);

// A step adds an operation to the current computation, and returns its result or NULL.
typedef Term *RandomStep(Generator *g);
RandomStep step_integer, step_arithmetic, step_function, step_stepwise, step_edge_function,
    step_compare, step_select, step_convert, step_bitcast, step_complex, step_scale_and_shift;
RandomStep step_broadcast, step_reshape, step_transpose, step_slice, step_pad, step_concatenate,
    step_reverse, step_iota, step_dynamic_slice, step_dynamic_update, step_gather, step_scatter;
RandomStep step_reduce, step_argmax, step_reduce_window, step_select_and_scatter, step_sort,
    step_top_k, step_dot, step_convolution;
RandomStep step_loop, step_conditional, step_call, step_tuple;
void take_steps(Generator *g, int64_t count);

// What several families of steps use.
Term *emit_arithmetic(Generator *g, HloOpcode opcode, Term *x, Term *y);
Term *emit_clamp(Generator *g, double low, Term *x, double high);
Term *emit_dynamic_update(Generator *g, Term *x);
HloComputation *combiner(Generator *g, HloOpcode opcode, ElementType type);

#endif
