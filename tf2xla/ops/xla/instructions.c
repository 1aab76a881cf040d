// The ops through which a graph asks for one HLO instruction by name, with no function to apply.
#include "tf2xla/ops/xla/attributes.h"
#include "tf2xla/rule/sizes.h"

static void lower_dynamic_slice(Lowering *op) {
  Value x = input(op, 0);
  Values starts = item_inputs(op, 1, rank_of(x));
  set_output(op, 0, dynamic_slice(x, starts, ints_input_of_length(op, 2, rank_of(x))));
}

static void lower_dynamic_update(Lowering *op) {
  Value x = input(op, 0);
  set_output(op, 0, dynamic_update_slice(x, input(op, 1), item_inputs(op, 2, rank_of(x))));
}

static void lower_pad(Lowering *op) {
  Value x = input(op, 0);
  Ints lists[3]; // Low, high and interior.
  for (size_t i = 0; i < COUNT_OF(lists); i++)
    lists[i] = ints_input_of_length(op, 2 + i, rank_of(x));
  set_output(op, 0, pad(x, input_of_rank(op, 1, 0), lists[0], lists[1], lists[2]));
}

static void lower_gather(Lowering *op) {
  Span given = message_attr(op, "dimension_numbers", &xla__gather_dimension_numbers__descriptor);
  Arena *arena = op->arena;
  GatherDims numbers = {
      wire_get_ints(arena, given, GatherDimensionNumbers_offset_dims),
      wire_get_ints(arena, given, GatherDimensionNumbers_collapsed_slice_dims),
      wire_get_ints(arena, given, GatherDimensionNumbers_start_index_map),
      wire_get_ints(arena, given, GatherDimensionNumbers_operand_batching_dims),
      wire_get_ints(arena, given, GatherDimensionNumbers_start_indices_batching_dims),
      wire_get_int(given, GatherDimensionNumbers_index_vector_dim),
      ints_input(op, 2),
  };
  set_output(op, 0, gather(input(op, 0), input(op, 1), &numbers));
}

// The type to multiply in: the result's, unless an operand's is wider.
static ElementType product_type(Lowering *op) {
  ElementType type = output_type(op, 0);
  for (size_t i = 0; i < 2; i++) {
    ElementType own = type_of(input(op, i));
    if (own != type && type_is(own, KIND_FLOAT)) own = accumulator_type(own);
    bool loses_kind =
        !type_is(own, KIND_INTEGER) && element_types[own].kind > element_types[type].kind;
    require(op, !loses_kind, "it cannot give %s from %s", type_name(type),
            shape_text(input(op, i)));
    if (element_types[own].kind == element_types[type].kind && type_bits(own) > type_bits(type))
      type = own;
  }
  return type;
}

static void set_product(Lowering *op, Value product) {
  Span config = message_attr(op, "precision_config", &xla__precision_config__descriptor);
  require(op, !wire_get_int(config, PrecisionConfig_algorithm),
          "its precision_config names an algorithm, which is not supported");
  Ints precisions = wire_get_ints(op->arena, config, PrecisionConfig_operand_precision);
  require(op, !precisions.count || precisions.count == 2, "it should have two precisions, or none");
  for (size_t i = 0; i < precisions.count; i++)
    require(op,
            precisions.items[i] >= 0 &&
                precisions.items[i] <= XLA__PRECISION_CONFIG__PRECISION__HIGHEST,
            "precision %lld is not supported", (long long)precisions.items[i]);
  if (precisions.count) hlo_set_ints(instruction_of(product), ATTR_OPERAND_PRECISION, precisions);
  set_converted_output(op, 0, product);
}

static void lower_dot(Lowering *op) {
  Span given = message_attr(op, "dimension_numbers", &xla__dot_dimension_numbers__descriptor);
  DotDims numbers = {
      wire_get_ints(op->arena, given, DotDimensionNumbers_lhs_contracting_dimensions),
      wire_get_ints(op->arena, given, DotDimensionNumbers_rhs_contracting_dimensions),
      wire_get_ints(op->arena, given, DotDimensionNumbers_lhs_batch_dimensions),
      wire_get_ints(op->arena, given, DotDimensionNumbers_rhs_batch_dimensions),
  };
  ElementType type = product_type(op);
  set_product(op, dot(convert(input(op, 0), type), convert(input(op, 1), type), &numbers));
}

static ConvDims conv_dims_attr(Lowering *op) {
  Span given =
      message_attr(op, "dimension_numbers", &xla__convolution_dimension_numbers__descriptor);
  return (ConvDims){
      {wire_get_int(given, ConvolutionDimensionNumbers_input_batch_dimension),
       wire_get_int(given, ConvolutionDimensionNumbers_input_feature_dimension),
       wire_get_ints(op->arena, given, ConvolutionDimensionNumbers_input_spatial_dimensions)},
      {wire_get_int(given, ConvolutionDimensionNumbers_kernel_output_feature_dimension),
       wire_get_int(given, ConvolutionDimensionNumbers_kernel_input_feature_dimension),
       wire_get_ints(op->arena, given, ConvolutionDimensionNumbers_kernel_spatial_dimensions)},
      {wire_get_int(given, ConvolutionDimensionNumbers_output_batch_dimension),
       wire_get_int(given, ConvolutionDimensionNumbers_output_feature_dimension),
       wire_get_ints(op->arena, given, ConvolutionDimensionNumbers_output_spatial_dimensions)},
  };
}

static void lower_convolution(Lowering *op) {
  enum { STRIDES = 2, PADDING, BASE_DILATIONS, FEATURE_GROUPS = 6 };
  ElementType type = product_type(op);
  Value x = convert(input(op, 0), type), kernel = convert(input(op, 1), type);
  Convolution convolution = {conv_dims_attr(op), .feature_groups = int_input(op, FEATURE_GROUPS)};
  require(op, convolution.feature_groups > 0, "its feature_group_count is not positive");
  if (has_attr(op, "batch_group_count"))
    convolution.batch_groups = int_attr_in(op, "batch_group_count", 1, INT32_MAX);
  Ints sizes = dims_pick(op->builder, dims_of(kernel), convolution.dims.kernel.spatial);
  convolution.window =
      dilated(op, window_input(op, sizes, STRIDES, PADDING), sizes, BASE_DILATIONS);
  set_product(op, convolve(x, kernel, &convolution));
}

// By the first input, along the last axis.
static void lower_sort(Lowering *op) {
  Values operands = input_list(op, 0, op->input_count);
  set_outputs(op, sort(operands, comparator(operands, COMPARE_LT), -1));
}

// The operand of lower rank gets axes of size 1, so that the two broadcast as in NumPy.
static void lower_broadcast_helper(Lowering *op) {
  size_t lesser = rank_of(input(op, 0)) < rank_of(input(op, 1)) ? 0 : 1;
  Value x = input(op, lesser), other = input(op, 1 - lesser);
  set_output(op, 1 - lesser, other);
  if (!element_count(input(op, 2))) {
    require(op, !rank_of(x) || rank_of(x) == rank_of(other), "its broadcast_dims are missing");
    set_output(op, lesser, x);
    return;
  }
  Ints axes = ints_input_of_length(op, 2, rank_of(x));
  Ints dims = dims_filled(op->builder, rank_of(other), 1);
  for (int64_t i = 0; i < rank_of(x); i++)
    dims = dims_with(op->builder, dims, axes.items[i], dim(x, i));
  set_output(op, lesser, broadcast_in_dim(x, dims, axes));
}

static void lower_reduce_precision(Lowering *op) {
  int64_t exponent_bits = int_attr_in(op, "exponent_bits", 1, INT32_MAX);
  int64_t mantissa_bits = int_attr_in(op, "mantissa_bits", 0, INT32_MAX);
  set_output(op, 0, reduce_precision(input(op, 0), exponent_bits, mantissa_bits));
}

static void lower_barrier(Lowering *op) {
  Value all = tuple(op->builder, input_list(op, 0, op->input_count));
  all = value_finish(value_start(op->builder, HLO_OPT_BARRIER, VALUES(all), NULL));
  for (size_t i = 0; i < op->input_count; i++) set_output(op, i, tuple_element(all, i));
}

// Each word holds four bytes, the first one highest, that run from min_range to max_range.
static void lower_dequantize(Lowering *op) {
  Builder *builder = op->builder;
  choice_attr(op, "mode", "MIN_COMBINED");
  Value words = input_of_least_rank(op, 0, 1);
  Value shifts = constant_ints(builder, TYPE_U32, INTS(24, 16, 8, 0));
  Value bytes =
      bit_and(shift_right_logical(expand_dims(words, -1), shifts), scalar_like(words, UINT8_MAX));
  bytes = reshape(bytes, dims_with(builder, dims_of(words), -1, dim(words, -1) * dim(shifts, 0)));
  double least = float_attr(op, "min_range"),
         step = (float_attr(op, "max_range") - least) / UINT8_MAX;
  Value x = convert(bytes, TYPE_BF16);
  x = add(multiply(x, scalar_like(x, step)), scalar_like(x, least));
  IntVec backwards = {0};
  for (int64_t axis = rank_of(x); axis-- > 0;) vec_push(op->arena, &backwards, axis);
  set_output(op, 0, bool_attr(op, "transpose_output") ? transpose(x, INTS_OF(backwards)) : x);
}

// Its sharding is put on its result like any other node's.
static void lower_sharding(Lowering *op) {
  Value x = input(op, 0);
  Value marked = value_start(op->builder, HLO_CUSTOM_CALL, VALUES(x), shape_of(x));
  hlo_set(instruction_of(marked), ATTR_CUSTOM_CALL_TARGET, (HloValue){.string = SPAN("Sharding")});
  Ints open_dims = ints_attr(op, "unspecified_dims");
  if (open_dims.count) {
    Span config = arena_format(op->arena, "unspecified_dims=%s", dims_text(op->builder, open_dims));
    hlo_set(instruction_of(marked), ATTR_BACKEND_CONFIG, (HloValue){.string = config});
  }
  set_output(op, 0, value_finish(marked));
}

static void lower_set_bound(Lowering *op) {
  set_output(op, 0, minimum(input(op, 0), input_of_rank(op, 1, 0)));
}

// As in XLA, the elements that come into use are whatever the padding holds.
static void lower_set_size(Lowering *op) {
  Bounded x = bounded_input(op, 0);
  int64_t axis = axis_input(op, 1, rank_of(x.data)), bound = dim(x.data, axis);
  Extent extent = op->input_count > 2 ? extent_within(number_input(op, 2), bound) : (Extent){bound};
  set_bounded_output(op, 0, bounded_with(x, axis, extent));
}

const LoweringRule xla_instructions_rules[] = {
    {"XlaBroadcastHelper", lower_broadcast_helper},
    {"XlaConv", lower_convolution, NUMERIC},
    {"XlaConvV2", lower_convolution, NUMERIC},
    {"XlaDequantize", lower_dequantize},
    {"XlaDot", lower_dot, NUMERIC},
    {"XlaDotV2", lower_dot, NUMERIC},
    {"XlaDynamicSlice", lower_dynamic_slice},
    {"XlaDynamicUpdateSlice", lower_dynamic_update},
    {"XlaGather", lower_gather},
    {"XlaKeyValueSort", lower_sort, REAL},
    {"XlaOptimizationBarrier", lower_barrier},
    {"XlaPad", lower_pad},
    {"XlaReducePrecision", lower_reduce_precision},
    {"XlaRemoveDynamicDimensionSize", lower_set_size},
    {"XlaSetBound", lower_set_bound},
    {"XlaSetDynamicDimensionSize", lower_set_size},
    {"XlaSharding", lower_sharding},
    {"XlaSort", lower_sort, REAL | BOOLEAN},
    {0},
};
