// What the files of shape functions share. A shape function takes a Inference and returns the
// result's shape, or NULL once it has said why there is none. Before it runs, infer.c has checked
// what its row in the table promises: the numbers of operands and callees, the operands' kinds, and
// a declared shape.
#ifndef TFPREP_HLO_INFER_INFERENCE_H
#define TFPREP_HLO_INFER_INFERENCE_H

#include <inttypes.h>

#include "base/checked.h"
#include "hlo/infer/infer.h"

typedef struct {
  Arena *arena;
  const HloInstruction *instruction;
  HloInferOptions options;
  const char *problem;
  const char *doubt;
} Inference;

typedef const Shape *ShapeFunction(Inference *inference);

PRINTF_LIKE(2) void inference_refuse(Inference *inference, const char *format, ...);
// For something without meaning that XLA lets through. Returns whether the shape function may go
// on.
PRINTF_LIKE(2) bool inference_doubt(Inference *inference, const char *format, ...);

// Both are true if the shape function may go on, and compute their message only if it is needed.
#define REQUIRE(inference, condition, ...)                                                         \
  ((condition) || (inference_refuse(inference, __VA_ARGS__), false))
#define EXPECT(inference, condition, ...) ((condition) || inference_doubt(inference, __VA_ARGS__))

// The instruction.

static inline size_t operand_count(const Inference *inference) {
  return inference->instruction->operand_count;
}
static inline const Shape *operand(const Inference *inference, size_t index) {
  return hlo_operand_shape(inference->instruction, index);
}
static inline const Shape *declared(const Inference *inference) {
  return inference->instruction->shape;
}
static inline const HloComputation *callee(const Inference *inference, size_t slot) {
  return inference->instruction->callees[slot];
}
static inline Ints attribute_ints(const Inference *inference, HloAttribute attribute) {
  return hlo_ints(inference->instruction, attribute);
}
static inline int64_t attribute_int(const Inference *inference, HloAttribute attribute) {
  return hlo_int(inference->instruction, attribute);
}
static inline const char *attribute_name(HloAttribute attribute) {
  return hlo_attributes[attribute].name.data;
}
// The shapes of `count` operands, as a tuple.
const Shape *operand_tuple(Inference *inference, size_t first, size_t count);
// The first `count` operands' shapes: bare if there is one, else as a tuple.
const Shape *operand_or_tuple(Inference *inference, size_t count);
const Shape *shape_or_tuple(Inference *inference, const Shape *const *shapes, size_t count);

// Messages.

static inline const char *shown(Inference *inference, const Shape *shape) {
  return shape_summary(inference->arena, shape, false);
}
const char *shown_computation(Inference *inference, const HloComputation *computation);

// Shapes and types.

// What to overlook, as for shape_matches.
enum {
  COMPATIBLE = IGNORE_LAYOUT | IGNORE_DYNAMIC,
  ANY_PRECISION = COMPATIBLE | IGNORE_FLOAT_PRECISION,
  ANY_TYPE = COMPATIBLE | IGNORE_TYPE,
};
// For a value that is passed on: `ignore` if layouts count, else COMPATIBLE.
static inline unsigned passed_on(const Inference *inference, unsigned ignore) {
  return inference->options.layout_sensitive ? ignore : COMPATIBLE;
}
// For a value that is computed with.
static inline unsigned computed(const Inference *inference) {
  return inference->options.allow_mixed_precision ? ANY_PRECISION : COMPATIBLE;
}

// The format names the value that was found.
PRINTF_LIKE(5)
bool require_shape(Inference *inference, const Shape *expected, const Shape *found, unsigned ignore,
                   const char *format, ...);
bool require_operand_shape(Inference *inference, size_t index, const Shape *expected,
                           unsigned ignore);
// That an operand is an array of one of these ElementKinds.
bool require_operand_kind(Inference *inference, size_t index, unsigned kinds);
// That two operands have one type, or are both floating-point.
bool require_alike_types(Inference *inference, size_t first, size_t second);
// That two operands have the same dimensions.
bool require_same_dims(Inference *inference, size_t first, size_t second);
bool require_operand_count(Inference *inference, size_t count);
bool require_declared_array(Inference *inference);

bool require_parameter_count(Inference *inference, const HloComputation *computation, size_t count);
bool require_parameter(Inference *inference, const HloComputation *computation, size_t number,
                       const Shape *expected, unsigned ignore);
bool require_result(Inference *inference, const HloComputation *computation, const Shape *expected,
                    unsigned ignore);

// Whether a shape nests no deeper than `depth`, and has at most `*elements`, which it uses up.
bool tuple_fits(const Shape *shape, int depth, size_t *elements);
// Of two types, the one with the greater range, and then the greater precision.
ElementType wider_type(ElementType a, ElementType b);
// `shape` itself if it has this type.
const Shape *retyped(Inference *inference, const Shape *shape, ElementType type);

// Dimensions.

static inline bool is_unbounded(int64_t size) { return size == UNBOUNDED_SIZE; }
static inline bool sizes_agree(int64_t a, int64_t b) {
  return a == b || is_unbounded(a) || is_unbounded(b);
}
static inline bool is_axis(int64_t axis, size_t rank) { return axis >= 0 && (size_t)axis < rank; }
static inline int64_t size_at(const Shape *shape, int64_t axis) {
  return shape_dim(shape, (size_t)axis);
}
bool require_axis(Inference *inference, HloAttribute attribute, int64_t axis, const Shape *shape);
// That an attribute with `count` entries has one for each dimension.
bool require_one_per_axis(Inference *inference, HloAttribute attribute, size_t count,
                          const Shape *shape);
// The only entry of `dimensions`, which need not be in range.
bool read_one_dimension(Inference *inference, int64_t *dimension);
// The only entry of `dimensions`, as an axis of `shape`.
bool read_one_axis(Inference *inference, const Shape *shape, size_t *axis);
// Sets a flag for each axis that an attribute lists. Refuses one that is out of range or is set.
bool mark_axes(Inference *inference, HloAttribute attribute, size_t rank, bool *marks);
static inline bool *new_marks(Inference *inference, size_t rank) {
  return NEW_ARRAY(inference->arena, bool, rank);
}

// The dimensions of a result in the making.
typedef struct {
  int64_t *sizes;
  bool *dynamic;
  size_t count;
} Dims;

Dims dims_new(Inference *inference, size_t capacity);
// A copy of a shape's, with room for one more.
Dims dims_of(Inference *inference, const Shape *shape);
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
const Shape *dims_finish(Inference *inference, Dims dims, ElementType type);
// As dims_finish, in the layout of `like`, which has the same rank.
const Shape *dims_finish_like(Inference *inference, Dims dims, const Shape *like);

// Shared between families.

// That a computation folds `count` elements into `count` accumulators, which start as `initial`.
bool require_reducer(Inference *inference, const HloComputation *reducer,
                     const Shape *const *initial, const Shape *const *inputs, size_t count);
// The positions that one dimension of a window takes along `size` elements.
bool window_positions(Inference *inference, const WindowDimension *window, int64_t size,
                      int64_t *positions);
// The element type of a dot or a convolution.
ElementType product_type(const Inference *inference);
bool require_packed_nibbles(Inference *inference);
// Checks output_to_operand_aliasing against the declared shape.
bool require_aliases(Inference *inference, unsigned ignore);

// elementwise.c
ShapeFunction infer_same, infer_component, infer_is_finite, infer_binary, infer_compare,
    infer_complex, infer_clamp, infer_select, infer_convert, infer_bitcast_convert,
    infer_stochastic_convert, infer_reduce_precision;
// movement.c
ShapeFunction infer_declared, infer_constant, infer_iota, infer_broadcast, infer_reshape,
    infer_dynamic_reshape, infer_bitcast, infer_transpose, infer_reverse, infer_concatenate,
    infer_pad;
// slicing.c
ShapeFunction infer_slice, infer_dynamic_slice, infer_dynamic_update_slice,
    infer_get_dimension_size, infer_set_dimension_size;
// indexing.c
ShapeFunction infer_gather, infer_scatter;
// dot.c
ShapeFunction infer_dot, infer_ragged_dot, infer_scaled_dot;
// convolution.c
ShapeFunction infer_convolution;
// reduction.c
ShapeFunction infer_reduce, infer_reduce_window, infer_select_and_scatter, infer_map, infer_sort,
    infer_topk, infer_scan;
// numeric.c
ShapeFunction infer_fft, infer_cholesky, infer_triangular_solve, infer_batch_norm, infer_rng,
    infer_rng_bit_generator, infer_rng_state;
// control.c
ShapeFunction infer_tuple, infer_get_tuple_element, infer_call, infer_while, infer_conditional,
    infer_fusion, infer_custom_call;
// transfer.c
ShapeFunction infer_token, infer_add_dependency, infer_infeed, infer_outfeed, infer_send,
    infer_recv, infer_recv_done, infer_copy_start, infer_copy_done, infer_second_of_start,
    infer_async_start, infer_async_next;
// collective.c
ShapeFunction infer_device_id, infer_all_reduce, infer_all_gather, infer_reduce_scatter,
    infer_all_to_all, infer_ragged_all_to_all, infer_collective_broadcast, infer_collective_permute;

#endif
