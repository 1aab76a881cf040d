// The table of shape functions, and the checks that come before and after each.
#include "base/limits.h"
#include "hlo/infer/inference.h"

// A shape function's traits.
enum {
  ARRAYS = 1,   // There is an operand, and all are arrays.
  DECLARED = 2, // The function reads the declared shape.
  MIXES = 4,    // Operands may always differ in floating-point precision.
  MIXES_IF_NEWER = 8,
  EXACT = 16,      // The result is passed on: its precision, and maybe its layout, is fixed.
  ORDER_ONLY = 32, // With EXACT: of a layout, only the order of dimensions counts.
  PASSES = EXACT | MIXES,
};

enum { ANY_CALLEES = -1 };

typedef struct {
  ShapeFunction *infer;
  unsigned traits;
  unsigned kinds; // The ElementKinds that operand 0 may have, or 0 for any.
  int callees;
} RuleRow;

enum {
  INEXACT = KIND_FLOAT | KIND_COMPLEX,
  SIGNED = KIND_SIGNED | INEXACT,
  BITS = KIND_PRED | KIND_INTEGER,
};

#define UNARY(allowed)                                                                             \
  { infer_same, ARRAYS, .kinds = (allowed) }
#define BINARY(allowed)                                                                            \
  { infer_binary, ARRAYS, .kinds = (allowed) }
#define RULE(inference, ...)                                                                       \
  { .infer = (inference), .traits = __VA_ARGS__ }

static const RuleRow rows[HLO_OPCODE_COUNT] = {
    [HLO_ABS] = RULE(infer_component, ARRAYS, .kinds = SIGNED),
    [HLO_ACOS] = UNARY(INEXACT),
    [HLO_ACOSH] = UNARY(INEXACT),
    [HLO_ADD] = BINARY(KIND_ARRAY),
    [HLO_ADD_DEPENDENCY] = RULE(infer_add_dependency, 0),
    [HLO_AFTER_ALL] = RULE(infer_token, 0),
    [HLO_ALL_GATHER] = RULE(infer_all_gather, ARRAYS | DECLARED | MIXES),
    [HLO_ALL_GATHER_DONE] = RULE(infer_second_of_start, MIXES),
    [HLO_ALL_GATHER_START] = RULE(infer_all_gather, ARRAYS | DECLARED | MIXES),
    [HLO_ALL_REDUCE] = RULE(infer_all_reduce, MIXES, .callees = 1),
    [HLO_ALL_REDUCE_DONE] = RULE(infer_same, MIXES),
    [HLO_ALL_REDUCE_START] = RULE(infer_all_reduce, MIXES, .callees = 1),
    [HLO_ALL_TO_ALL] = RULE(infer_all_to_all, 0),
    [HLO_AND] = BINARY(BITS),
    [HLO_ASIN] = UNARY(INEXACT),
    [HLO_ASINH] = UNARY(INEXACT),
    [HLO_ASYNC_DONE] = RULE(infer_async_next, PASSES),
    [HLO_ASYNC_START] = RULE(infer_async_start, DECLARED | PASSES, .callees = 1),
    [HLO_ASYNC_UPDATE] = RULE(infer_async_next, PASSES),
    [HLO_ATAN2] = BINARY(INEXACT),
    [HLO_ATANH] = UNARY(INEXACT),
    [HLO_BATCH_NORM_GRAD] = RULE(infer_batch_norm, ARRAYS, .kinds = KIND_FLOAT),
    [HLO_BATCH_NORM_INFERENCE] = RULE(infer_batch_norm, ARRAYS, .kinds = KIND_FLOAT),
    [HLO_BATCH_NORM_TRAINING] = RULE(infer_batch_norm, ARRAYS, .kinds = KIND_FLOAT),
    [HLO_BITCAST] = RULE(infer_bitcast, DECLARED | MIXES),
    [HLO_BITCAST_CONVERT] = RULE(infer_bitcast_convert, ARRAYS | DECLARED),
    [HLO_BROADCAST] = RULE(infer_broadcast, ARRAYS | DECLARED),
    [HLO_CALL] = RULE(infer_call, PASSES, .callees = 1),
    [HLO_CBRT] = UNARY(KIND_FLOAT),
    [HLO_CEIL] = UNARY(KIND_FLOAT),
    [HLO_CHOLESKY] = RULE(infer_cholesky, ARRAYS, .kinds = INEXACT),
    [HLO_CLAMP] = RULE(infer_clamp, ARRAYS),
    [HLO_COLLECTIVE_BROADCAST] = RULE(infer_collective_broadcast, ARRAYS),
    [HLO_COLLECTIVE_PERMUTE] = RULE(infer_collective_permute, MIXES_IF_NEWER),
    [HLO_COLLECTIVE_PERMUTE_DONE] = RULE(infer_second_of_start, MIXES_IF_NEWER),
    [HLO_COLLECTIVE_PERMUTE_START] = RULE(infer_collective_permute, DECLARED | MIXES_IF_NEWER),
    [HLO_COMPARE] = RULE(infer_compare, ARRAYS),
    [HLO_COMPLEX] = RULE(infer_complex, ARRAYS),
    [HLO_CONCATENATE] = RULE(infer_concatenate, ARRAYS),
    [HLO_CONDITIONAL] = RULE(infer_conditional, PASSES, .callees = ANY_CALLEES),
    [HLO_CONSTANT] = RULE(infer_constant, PASSES | ORDER_ONLY),
    [HLO_CONVERT] = RULE(infer_convert, ARRAYS | DECLARED),
    [HLO_CONVOLUTION] = RULE(infer_convolution, ARRAYS | MIXES),
    [HLO_COPY] = RULE(infer_same, 0),
    [HLO_COPY_DONE] = RULE(infer_copy_done, PASSES),
    [HLO_COPY_START] = RULE(infer_copy_start, PASSES | ORDER_ONLY),
    [HLO_COSH] = UNARY(INEXACT),
    [HLO_COSINE] = UNARY(INEXACT),
    [HLO_COUNT_LEADING_ZEROS] = UNARY(KIND_INTEGER),
    [HLO_CUSTOM_CALL] = RULE(infer_custom_call, DECLARED | PASSES, .callees = ANY_CALLEES),
    [HLO_DIVIDE] = BINARY(KIND_NUMBER),
    [HLO_DOMAIN] = RULE(infer_same, MIXES),
    [HLO_DOT] = RULE(infer_dot, ARRAYS | MIXES),
    [HLO_DYNAMIC_RESHAPE] = RULE(infer_dynamic_reshape, ARRAYS | DECLARED),
    [HLO_DYNAMIC_SLICE] = RULE(infer_dynamic_slice, ARRAYS),
    [HLO_DYNAMIC_UPDATE_SLICE] = RULE(infer_dynamic_update_slice, ARRAYS | EXACT),
    [HLO_ERF] = UNARY(KIND_FLOAT),
    [HLO_EXPONENTIAL] = UNARY(INEXACT),
    [HLO_EXPONENTIAL_MINUS_ONE] = UNARY(INEXACT),
    [HLO_FFT] = RULE(infer_fft, ARRAYS),
    [HLO_FLOOR] = UNARY(KIND_FLOAT),
    [HLO_FUSION] = RULE(infer_fusion, DECLARED | PASSES, .callees = 1),
    [HLO_GATHER] = RULE(infer_gather, ARRAYS),
    [HLO_GET_DIMENSION_SIZE] = RULE(infer_get_dimension_size, ARRAYS),
    [HLO_GET_TUPLE_ELEMENT] = RULE(infer_get_tuple_element, PASSES),
    [HLO_IMAG] = RULE(infer_component, ARRAYS, .kinds = INEXACT),
    [HLO_INFEED] = RULE(infer_infeed, DECLARED | PASSES | ORDER_ONLY),
    [HLO_IOTA] = RULE(infer_iota, DECLARED),
    [HLO_IS_FINITE] = RULE(infer_is_finite, ARRAYS, .kinds = KIND_FLOAT),
    [HLO_LOG] = UNARY(INEXACT),
    [HLO_LOG_PLUS_ONE] = UNARY(INEXACT),
    [HLO_LOGISTIC] = UNARY(INEXACT),
    [HLO_MAP] = RULE(infer_map, ARRAYS, .callees = 1),
    [HLO_MAXIMUM] = BINARY(KIND_ARRAY),
    [HLO_MINIMUM] = BINARY(KIND_ARRAY),
    [HLO_MULTIPLY] = BINARY(KIND_ARRAY),
    [HLO_NEGATE] = UNARY(KIND_NUMBER),
    [HLO_NOT] = UNARY(BITS),
    [HLO_OPT_BARRIER] = RULE(infer_same, PASSES),
    [HLO_OR] = BINARY(BITS),
    [HLO_OUTFEED] = RULE(infer_outfeed, PASSES),
    [HLO_PAD] = RULE(infer_pad, ARRAYS),
    [HLO_PARAMETER] = RULE(infer_declared, DECLARED),
    [HLO_PARTITION_ID] = RULE(infer_device_id, 0),
    [HLO_POPCNT] = UNARY(KIND_INTEGER),
    [HLO_POWER] = BINARY(KIND_NUMBER),
    [HLO_RAGGED_ALL_TO_ALL] = RULE(infer_ragged_all_to_all, ARRAYS),
    [HLO_RAGGED_DOT] = RULE(infer_ragged_dot, ARRAYS | MIXES_IF_NEWER),
    [HLO_REAL] = RULE(infer_component, ARRAYS, .kinds = INEXACT),
    [HLO_RECV] = RULE(infer_recv, DECLARED | PASSES | ORDER_ONLY),
    [HLO_RECV_DONE] = RULE(infer_recv_done, PASSES),
    [HLO_REDUCE] = RULE(infer_reduce, ARRAYS, .callees = 1),
    [HLO_REDUCE_PRECISION] = RULE(infer_reduce_precision, ARRAYS, .kinds = KIND_FLOAT),
    [HLO_REDUCE_SCATTER] = RULE(infer_reduce_scatter, ARRAYS | DECLARED, .callees = 1),
    [HLO_REDUCE_WINDOW] = RULE(infer_reduce_window, ARRAYS | MIXES, .callees = 1),
    [HLO_REMAINDER] = BINARY(KIND_NUMBER),
    [HLO_REPLICA_ID] = RULE(infer_device_id, 0),
    [HLO_RESHAPE] = RULE(infer_reshape, DECLARED),
    [HLO_REVERSE] = RULE(infer_reverse, ARRAYS),
    [HLO_RNG] = RULE(infer_rng, ARRAYS | DECLARED),
    [HLO_RNG_BIT_GENERATOR] = RULE(infer_rng_bit_generator, DECLARED | MIXES),
    [HLO_RNG_GET_AND_UPDATE_STATE] = RULE(infer_rng_state, 0),
    [HLO_ROUND_NEAREST_AFZ] = UNARY(KIND_FLOAT),
    [HLO_ROUND_NEAREST_EVEN] = UNARY(KIND_FLOAT),
    [HLO_RSQRT] = UNARY(INEXACT),
    [HLO_SCALED_DOT] = RULE(infer_scaled_dot, ARRAYS | MIXES),
    [HLO_SCAN] = RULE(infer_scan, MIXES, .callees = 1),
    [HLO_SCATTER] = RULE(infer_scatter, ARRAYS, .callees = 1),
    [HLO_SELECT] = RULE(infer_select, ARRAYS, .kinds = KIND_PRED),
    [HLO_SELECT_AND_SCATTER] = RULE(infer_select_and_scatter, ARRAYS, .callees = 2),
    [HLO_SEND] = RULE(infer_send, PASSES | ORDER_ONLY),
    [HLO_SEND_DONE] = RULE(infer_token, PASSES),
    [HLO_SET_DIMENSION_SIZE] = RULE(infer_set_dimension_size, ARRAYS),
    [HLO_SHIFT_LEFT] = BINARY(KIND_NUMBER),
    [HLO_SHIFT_RIGHT_ARITHMETIC] = BINARY(KIND_NUMBER),
    [HLO_SHIFT_RIGHT_LOGICAL] = BINARY(KIND_NUMBER),
    [HLO_SIGN] = UNARY(SIGNED),
    [HLO_SINE] = UNARY(INEXACT),
    [HLO_SINH] = UNARY(INEXACT),
    [HLO_SLICE] = RULE(infer_slice, ARRAYS),
    [HLO_SORT] = RULE(infer_sort, ARRAYS | MIXES, .callees = 1),
    [HLO_SQRT] = UNARY(INEXACT),
    [HLO_STOCHASTIC_CONVERT] =
        RULE(infer_stochastic_convert, ARRAYS | DECLARED, .kinds = KIND_FLOAT),
    [HLO_SUBTRACT] = BINARY(KIND_NUMBER),
    [HLO_TAN] = UNARY(INEXACT),
    [HLO_TANH] = UNARY(INEXACT),
    [HLO_TOPK] = RULE(infer_topk, ARRAYS),
    [HLO_TRANSPOSE] = RULE(infer_transpose, ARRAYS),
    [HLO_TRIANGULAR_SOLVE] = RULE(infer_triangular_solve, ARRAYS, .kinds = INEXACT),
    [HLO_TUPLE] = RULE(infer_tuple, PASSES),
    [HLO_WHILE] = RULE(infer_while, PASSES, .callees = 2),
    [HLO_XOR] = BINARY(BITS),
};

static bool require_form(Inference *inference, const RuleRow *row) {
  const HloInstruction *instruction = inference->instruction;
  int arity = hlo_opcodes[instruction->opcode].arity;
  return REQUIRE(inference, row->infer, "its opcode has no shape inference") &&
         (arity == VARIADIC || require_operand_count(inference, (size_t)arity)) &&
         REQUIRE(inference,
                 row->callees == ANY_CALLEES || instruction->callee_count == (size_t)row->callees,
                 "it should call %d computation%s, not %u", row->callees,
                 plural((size_t)row->callees), instruction->callee_count) &&
         REQUIRE(inference, instruction->shape || !(row->traits & DECLARED),
                 "its shape must be given");
}

static bool require_operand_kinds(Inference *inference, const RuleRow *row) {
  if (!(row->traits & ARRAYS)) return true;
  for (size_t i = 0; i < operand_count(inference); i++) {
    unsigned kinds = i == 0 && row->kinds ? row->kinds : KIND_ARRAY;
    if (!type_is(operand(inference, i)->type, kinds))
      return require_operand_kind(inference, i, kinds);
  }
  return REQUIRE(inference, operand_count(inference) > 0, "it has no operands");
}

// Whether every floating-point type in `shape` is `*seen`, which the first one sets.
static bool has_one_precision(Inference *inference, const Shape *shape, ElementType *seen) {
  for (size_t i = 0; i < shape->element_count; i++)
    if (!has_one_precision(inference, shape->elements[i], seen)) return false;
  if (!type_is(shape->type, KIND_FLOAT)) return true;
  if (*seen == TYPE_INVALID) *seen = shape->type;
  return REQUIRE(inference, shape->type == *seen, "its operands mix %s and %s", type_name(*seen),
                 type_name(shape->type));
}

static bool require_one_precision(Inference *inference, const RuleRow *row) {
  unsigned exempt = inference->options.newer ? MIXES | MIXES_IF_NEWER : MIXES;
  if (inference->options.allow_mixed_precision || (row->traits & exempt)) return true;
  ElementType seen = TYPE_INVALID;
  for (size_t i = 0; i < operand_count(inference); i++)
    if (!has_one_precision(inference, operand(inference, i), &seen)) return false;
  return true;
}

static const Shape *infer(Inference *inference) {
  const RuleRow *row = &rows[inference->instruction->opcode];
  if (!require_form(inference, row) || !require_operand_kinds(inference, row)) return NULL;
  const Shape *shape = row->infer(inference);
  return shape && require_one_precision(inference, row) ? shape : NULL;
}

static InferredShape outcome(const Inference *inference, const Shape *shape) {
  return (InferredShape){shape, shape ? NULL : inference->problem, inference->doubt};
}

InferredShape hlo_infer_shape(Arena *arena, const HloInstruction *instruction,
                              HloInferOptions options) {
  Inference inference = {.arena = arena, .instruction = instruction, .options = options};
  const Shape *shape = infer(&inference);
  return outcome(&inference, shape);
}

static bool is_on_host(const Shape *shape) {
  enum { HOST_MEMORY_SPACE = 5 };
  return shape->layout && shape->layout->memory_space == HOST_MEMORY_SPACE;
}

// How the declared shape may differ from the inferred one.
static unsigned latitude(const Inference *inference, const Shape *inferred) {
  const HloInstruction *instruction = inference->instruction;
  unsigned traits = rows[instruction->opcode].traits;
  if (instruction->opcode == HLO_DYNAMIC_UPDATE_SLICE && inference->options.fused)
    return passed_on(inference, IGNORE_MEMORY_SPACE | IGNORE_TILES);
  if (instruction->opcode == HLO_COPY && inference->options.layout_sensitive &&
      is_on_host(inferred) && !is_on_host(instruction->shape))
    return IGNORE_MEMORY_SPACE;
  if (traits & EXACT) return passed_on(inference, traits & ORDER_ONLY ? IGNORE_LAYOUT_DETAILS : 0);
  return computed(inference);
}

InferredShape hlo_check_shape(Arena *arena, const HloInstruction *instruction,
                              HloInferOptions options) {
  Inference inference = {.arena = arena, .instruction = instruction, .options = options};
  const Shape *shape = infer(&inference);
  if (shape && shape != instruction->shape &&
      !require_shape(&inference, shape, instruction->shape, latitude(&inference, shape),
                     "the result"))
    shape = NULL;
  return outcome(&inference, shape);
}

// XLA reads the `dimensions` of such a broadcast as the sizes of new leading dimensions.
static const Shape *omitted_broadcast(Inference *inference) {
  if (!require_operand_count(inference, 1) || !require_operand_kind(inference, 0, KIND_ARRAY))
    return NULL;
  const Shape *input = operand(inference, 0);
  Ints leading = attribute_ints(inference, ATTR_DIMENSIONS);
  Dims dims = dims_new(inference, leading.count + shape_rank(input));
  for (size_t i = 0; i < leading.count; i++) dims_add(&dims, leading.items[i], false);
  for (size_t axis = 0; axis < shape_rank(input); axis++) dims_add_axis(&dims, input, axis);
  return dims_finish(inference, dims, input->type);
}

// A transpose gets the layout in which it moves nothing.
static const Shape *with_transposed_layout(Inference *inference, const Shape *result) {
  const Shape *input = operand(inference, 0);
  Ints permutation = attribute_ints(inference, ATTR_DIMENSIONS);
  int64_t *inverse = NEW_ARRAY(inference->arena, int64_t, permutation.count);
  int64_t *order = NEW_ARRAY(inference->arena, int64_t, permutation.count);
  for (size_t i = 0; i < permutation.count; i++) inverse[permutation.items[i]] = (int64_t)i;
  for (size_t i = 0; i < permutation.count; i++) order[i] = inverse[shape_minor_to_major(input, i)];
  Layout *layout = NEW(inference->arena, Layout);
  if (input->layout) *layout = *input->layout;
  layout->faulty_order = NO_INTS;
  layout->minor_to_major = (Ints){order, permutation.count};
  Shape *shape = shape_copy(inference->arena, result);
  shape->layout = layout_is_plain(layout) ? NULL : layout;
  return shape;
}

InferredShape hlo_infer_omitted_shape(Arena *arena, const HloInstruction *instruction) {
  HloInferOptions lenient = {.allow_mixed_precision = true, .newer = true};
  Inference inference = {.arena = arena, .instruction = instruction, .options = lenient};
  const Shape *shape =
      instruction->opcode == HLO_BROADCAST ? omitted_broadcast(&inference) : infer(&inference);
  if (shape && instruction->opcode == HLO_TRANSPOSE)
    shape = with_transposed_layout(&inference, shape);
  if (shape && instruction->opcode == HLO_WHILE) shape = operand(&inference, 0);
  // Text can double a tuple's size with each line that leaves its shape out.
  size_t budget = LIMIT_INFERRED_TUPLE + operand_count(&inference);
  if (shape && !REQUIRE(&inference, tuple_fits(shape, LIMIT_HLO_NESTING, &budget),
                        "its shape is too large or too deeply nested to be left out: the limit is "
                        "%d elements, %d deep",
                        LIMIT_INFERRED_TUPLE, LIMIT_HLO_NESTING))
    shape = NULL;
  return outcome(&inference, shape);
}
