// What the files of rules share. A rule takes a Rule and returns the result's shape, or NULL once
// it has said why there is none. Before it runs, rules.c has checked what its row in the table
// promises: the numbers of operands and callees, the operands' kinds, and a declared shape.
#ifndef TFPREP_HLO_RULES_RULE_H
#define TFPREP_HLO_RULES_RULE_H

#include <inttypes.h>

#include "base/checked.h"
#include "hlo/rules/rules.h"

typedef struct {
  Arena *arena;
  const HloInstruction *instruction;
  HloRuleOptions options;
  const char *problem;
  const char *doubt;
} Rule;

typedef const Shape *ShapeRule(Rule *rule);

PRINTF_LIKE(2) void rule_refuse(Rule *rule, const char *format, ...);
// For something without meaning that XLA lets through. Returns whether the rule may go on.
PRINTF_LIKE(2) bool rule_doubt(Rule *rule, const char *format, ...);

// Both are true if the rule may go on, and work out their message only if it is needed.
#define REQUIRE(rule, condition, ...) ((condition) || (rule_refuse(rule, __VA_ARGS__), false))
#define EXPECT(rule, condition, ...) ((condition) || rule_doubt(rule, __VA_ARGS__))

// The instruction.

static inline size_t operand_count(const Rule *rule) { return rule->instruction->operand_count; }
static inline const Shape *operand(const Rule *rule, size_t index) {
  return hlo_operand_shape(rule->instruction, index);
}
static inline const Shape *declared(const Rule *rule) { return rule->instruction->shape; }
static inline const HloComputation *callee(const Rule *rule, size_t slot) {
  return rule->instruction->callees[slot];
}
static inline Ints attribute_ints(const Rule *rule, HloAttribute attribute) {
  return hlo_ints(rule->instruction, attribute);
}
static inline int64_t attribute_int(const Rule *rule, HloAttribute attribute) {
  return hlo_int(rule->instruction, attribute);
}
static inline const char *attribute_name(HloAttribute attribute) {
  return hlo_attributes[attribute].name.data;
}
// The shapes of `count` operands, as a tuple.
const Shape *operand_tuple(Rule *rule, size_t first, size_t count);
// The first `count` operands' shapes: bare if there is one, else as a tuple.
const Shape *operand_or_tuple(Rule *rule, size_t count);
const Shape *shape_or_tuple(Rule *rule, const Shape *const *shapes, size_t count);

// Messages.

static inline const char *shown(Rule *rule, const Shape *shape) {
  return shape_summary(rule->arena, shape, false);
}
const char *shown_computation(Rule *rule, const HloComputation *computation);

// Shapes and types.

// What to overlook, as for shape_matches.
enum {
  COMPATIBLE = IGNORE_LAYOUT | IGNORE_DYNAMIC,
  ANY_PRECISION = COMPATIBLE | IGNORE_FLOAT_PRECISION,
  ANY_TYPE = COMPATIBLE | IGNORE_TYPE,
};
// For a value that is passed on: `ignore` if layouts count, else COMPATIBLE.
static inline unsigned passed_on(const Rule *rule, unsigned ignore) {
  return rule->options.layout_sensitive ? ignore : COMPATIBLE;
}
// For a value that is computed with.
static inline unsigned computed(const Rule *rule) {
  return rule->options.allow_mixed_precision ? ANY_PRECISION : COMPATIBLE;
}

// The format names the value that was found.
PRINTF_LIKE(5)
bool require_shape(Rule *rule, const Shape *expected, const Shape *found, unsigned ignore,
                   const char *format, ...);
bool require_operand_shape(Rule *rule, size_t index, const Shape *expected, unsigned ignore);
// That an operand is an array of one of these ElementKinds.
bool require_operand_kind(Rule *rule, size_t index, unsigned kinds);
// That two operands have one type, or are both floating-point.
bool require_alike_types(Rule *rule, size_t first, size_t second);
// That two operands have the same dimensions.
bool require_same_dims(Rule *rule, size_t first, size_t second);
bool require_operand_count(Rule *rule, size_t count);
bool require_declared_array(Rule *rule);

bool require_parameter_count(Rule *rule, const HloComputation *computation, size_t count);
bool require_parameter(Rule *rule, const HloComputation *computation, size_t number,
                       const Shape *expected, unsigned ignore);
bool require_result(Rule *rule, const HloComputation *computation, const Shape *expected,
                    unsigned ignore);

// Whether a shape nests no deeper than `depth`, and has at most `*elements`, which it uses up.
bool tuple_fits(const Shape *shape, int depth, size_t *elements);
// Of two types, the one with the greater range, and then the greater precision.
ElementType wider_type(ElementType a, ElementType b);
// `shape` itself if it has this type.
const Shape *retyped(Rule *rule, const Shape *shape, ElementType type);

// Dimensions.

static inline bool is_unbounded(int64_t size) { return size == UNBOUNDED_SIZE; }
static inline bool sizes_agree(int64_t a, int64_t b) {
  return a == b || is_unbounded(a) || is_unbounded(b);
}
static inline bool is_axis(int64_t axis, size_t rank) { return axis >= 0 && (size_t)axis < rank; }
static inline int64_t size_at(const Shape *shape, int64_t axis) {
  return shape_dim(shape, (size_t)axis);
}
// For a positive divisor.
static inline int64_t divide_up(int64_t size, int64_t divisor) {
  return (size / divisor) + (size % divisor > 0);
}

bool require_axis(Rule *rule, HloAttribute attribute, int64_t axis, const Shape *shape);
// That an attribute with `count` entries has one for each dimension.
bool require_one_per_axis(Rule *rule, HloAttribute attribute, size_t count, const Shape *shape);
// The only entry of `dimensions`, which need not be in range.
bool read_one_dimension(Rule *rule, int64_t *dimension);
// The only entry of `dimensions`, as an axis of `shape`.
bool read_one_axis(Rule *rule, const Shape *shape, size_t *axis);
// Sets a flag for each axis that an attribute lists. Refuses one that is out of range or is set.
bool mark_axes(Rule *rule, HloAttribute attribute, size_t rank, bool *marks);
static inline bool *new_marks(Rule *rule, size_t rank) {
  return NEW_ARRAY(rule->arena, bool, rank);
}

// The dimensions of a result in the making.
typedef struct {
  int64_t *sizes;
  bool *dynamic;
  size_t count;
} Dims;

Dims dims_new(Rule *rule, size_t capacity);
// A copy of a shape's, with room for one more.
Dims dims_of(Rule *rule, const Shape *shape);
static inline void dims_add(Dims *dims, int64_t size, bool dynamic) {
  dims->sizes[dims->count] = size;
  dims->dynamic[dims->count++] = dynamic;
}
static inline void dims_add_axis(Dims *dims, const Shape *shape, size_t axis) {
  dims_add(dims, shape_dim(shape, axis), shape_dim_is_dynamic(shape, axis));
}
// Adds the dimensions of `shape` whose flags are clear.
void dims_add_unmarked(Dims *dims, const Shape *shape, const bool *marks);
// The row-major array, which takes over `dims`. Refuses a negative size, and one too large.
const Shape *dims_finish(Rule *rule, Dims dims, ElementType type);
// As dims_finish, in the layout of `like`, which has the same rank.
const Shape *dims_finish_like(Rule *rule, Dims dims, const Shape *like);

// Shared between families.

// That a computation folds `count` elements into `count` accumulators, which start as `initial`.
bool require_reducer(Rule *rule, const HloComputation *reducer, const Shape *const *initial,
                     const Shape *const *inputs, size_t count);
// The positions that one dimension of a window takes along `size` elements.
bool window_positions(Rule *rule, const WindowDimension *window, int64_t size, int64_t *positions);
// The element type of a dot or a convolution.
ElementType product_type(const Rule *rule);
bool require_packed_nibbles(Rule *rule);
// Checks output_to_operand_aliasing against the declared shape.
bool require_aliases(Rule *rule, unsigned ignore);

// elementwise.c
ShapeRule rule_same, rule_component, rule_is_finite, rule_binary, rule_compare, rule_complex,
    rule_clamp, rule_select, rule_convert, rule_bitcast_convert, rule_stochastic_convert,
    rule_reduce_precision;
// movement.c
ShapeRule rule_declared, rule_constant, rule_iota, rule_broadcast, rule_reshape,
    rule_dynamic_reshape, rule_bitcast, rule_transpose, rule_reverse, rule_concatenate, rule_pad;
// slicing.c
ShapeRule rule_slice, rule_dynamic_slice, rule_dynamic_update_slice, rule_get_dimension_size,
    rule_set_dimension_size;
// indexing.c
ShapeRule rule_gather, rule_scatter;
// dot.c
ShapeRule rule_dot, rule_ragged_dot, rule_scaled_dot;
// convolution.c
ShapeRule rule_convolution;
// reduction.c
ShapeRule rule_reduce, rule_reduce_window, rule_select_and_scatter, rule_map, rule_sort, rule_topk,
    rule_scan;
// numeric.c
ShapeRule rule_fft, rule_cholesky, rule_triangular_solve, rule_batch_norm, rule_rng,
    rule_rng_bit_generator, rule_rng_state;
// control.c
ShapeRule rule_tuple, rule_get_tuple_element, rule_call, rule_while, rule_conditional, rule_fusion,
    rule_custom_call;
// transfer.c
ShapeRule rule_token, rule_add_dependency, rule_infeed, rule_outfeed, rule_send, rule_recv,
    rule_recv_done, rule_copy_start, rule_copy_done, rule_second_of_start, rule_async_start,
    rule_async_next;
// collective.c
ShapeRule rule_device_id, rule_all_reduce, rule_all_gather, rule_reduce_scatter, rule_all_to_all,
    rule_ragged_all_to_all, rule_collective_broadcast, rule_collective_permute;

#endif
