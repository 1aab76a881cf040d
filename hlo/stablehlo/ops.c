// The tables of StableHLO's types and ops. Of several rows with one opcode, text uses the first.
#include "hlo/stablehlo/ops.h"

#include "base/format/number.h"

const StablehloType stablehlo_types[TYPE_COUNT] = {
    [TYPE_PRED] = {"i1", 0},
    [TYPE_S2] = {"i2", 31},
    [TYPE_S4] = {"i4", 10},
    [TYPE_S8] = {"i8", 11},
    [TYPE_S16] = {"i16", 12},
    [TYPE_S32] = {"i32", 13},
    [TYPE_S64] = {"i64", 14},
    [TYPE_U2] = {"ui2", 32},
    [TYPE_U4] = {"ui4", 15},
    [TYPE_U8] = {"ui8", 16},
    [TYPE_U16] = {"ui16", 17},
    [TYPE_U32] = {"ui32", 18},
    [TYPE_U64] = {"ui64", 19},
    [TYPE_BF16] = {"bf16", 2},
    [TYPE_F16] = {"f16", 3},
    [TYPE_F32] = {"f32", 4},
    [TYPE_F64] = {"f64", 5},
    [TYPE_F4E2M1FN] = {"f4E2M1FN", 37},
    [TYPE_F8E3M4] = {"f8E3M4", 36},
    [TYPE_F8E4M3] = {"f8E4M3", 35},
    [TYPE_F8E4M3FN] = {"f8E4M3FN", 6},
    [TYPE_F8E4M3FNUZ] = {"f8E4M3FNUZ", 27},
    [TYPE_F8E4M3B11FNUZ] = {"f8E4M3B11FNUZ", 29},
    [TYPE_F8E5M2] = {"f8E5M2", 7},
    [TYPE_F8E5M2FNUZ] = {"f8E5M2FNUZ", 28},
    [TYPE_F8E8M0FNU] = {"f8E8M0FNU", 40},
    [TYPE_C64] = {"complex<f32>"},
    [TYPE_C128] = {"complex<f64>"},
};

// clang-format off
#define FIELDS(list, ...) static const StablehloField list[] = {__VA_ARGS__, {0}}
#define OWN(name, ...) {name, FIELD_OWN, ATTR_COUNT, 0, __VA_ARGS__}
#define IS(name, kind, attribute, ...) {name, FIELD_##kind, ATTR_##attribute, 0, __VA_ARGS__}
#define ENUM(name, attribute, text) IS(name, ENUM, attribute, .mnemonic = (text))
#define GROUPED(name, kind, attribute, version) IS(name, kind, attribute, version, .is_grouped = true)
#define WINDOW(name, kind, member, ...) \
  {name, FIELD_##kind, ATTR_WINDOW, offsetof(WindowDimension, member), __VA_ARGS__}
#define SLICE(name, member) {name, FIELD_COLUMN, ATTR_SLICE, offsetof(SliceDimension, member)}
#define PAD(name, member, ...) \
  {name, FIELD_COLUMN, ATTR_PADDING, offsetof(PaddingDimension, member), __VA_ARGS__}
#define CONV(name, kind, member) \
  {name, FIELD_CONV_##kind, ATTR_DIM_LABELS, offsetof(ConvDims, member), .is_grouped = true}

#define CHANNEL IS("channel_id", CHANNEL, CHANNEL_ID)
#define GROUPS IS("replica_groups", GROUPS, REPLICA_GROUPS)
#define GLOBAL_IDS IS("use_global_device_ids", UNIT, USE_GLOBAL_DEVICE_IDS)
#define PRECISION IS("precision_config", PRECISIONS, OPERAND_PRECISION)
#define RESULT_DIMS {"shape", FIELD_DIMS, ATTR_COUNT, .from_end = 1}
#define CONV_HEAD \
  IS("batch_group_count", INT, BATCH_GROUP_COUNT), IS("feature_group_count", INT, FEATURE_GROUP_COUNT), \
  CONV("input_batch_dimension", AXIS, input.batch), CONV("input_feature_dimension", AXIS, input.feature), \
  CONV("input_spatial_dimensions", AXES, input.spatial), \
  CONV("kernel_input_feature_dimension", AXIS, kernel.feature), \
  CONV("kernel_output_feature_dimension", AXIS, kernel.batch), \
  CONV("kernel_spatial_dimensions", AXES, kernel.spatial), WINDOW("lhs_dilation", COLUMN, base_dilation), \
  CONV("output_batch_dimension", AXIS, output.batch), CONV("output_feature_dimension", AXIS, output.feature), \
  CONV("output_spatial_dimensions", AXES, output.spatial)
#define CONV_TAIL \
  PRECISION, WINDOW("rhs_dilation", COLUMN, window_dilation), WINDOW("window_reversal", FLAGS, reversed), \
  WINDOW("window_strides", COLUMN, stride)
#define GATHER(sizes_from_end) \
  GROUPED("collapsed_slice_dims", INTS, COLLAPSED_SLICE_DIMS, 0), \
  GROUPED("index_vector_dim", INT, GATHER_INDEX_VECTOR_DIM, 0), \
  IS("indices_are_sorted", BOOL, INDICES_ARE_SORTED), GROUPED("offset_dims", INTS, OFFSET_DIMS, 0), \
  GROUPED("operand_batching_dims", INTS, OPERAND_BATCHING_DIMS, 2), \
  IS("slice_sizes", INTS, SLICE_SIZES, .from_end = (sizes_from_end)), \
  GROUPED("start_index_map", INTS, START_INDEX_MAP, 0), \
  GROUPED("start_indices_batching_dims", INTS, START_INDICES_BATCHING_DIMS, 2)

static const StablehloField none[] = {{0}};
FIELDS(accuracy, OWN("result_accuracy", 2));
FIELDS(all_gather, IS("all_gather_dim", AXIS, DIMENSIONS), CHANNEL, GROUPS, GLOBAL_IDS);
FIELDS(all_reduce, CHANNEL, GROUPS, GLOBAL_IDS);
FIELDS(all_to_all, CHANNEL, IS("concat_dimension", AXIS, DIMENSIONS), GROUPS, OWN("split_count"),
       IS("split_dimension", AXIS, DIMENSIONS));
FIELDS(axes, IS("dimensions", INTS, DIMENSIONS));
FIELDS(axis, IS("dimension", AXIS, DIMENSIONS));
FIELDS(batch_norm, IS("epsilon", FLOAT, EPSILON), IS("feature_index", INT, FEATURE_INDEX));
FIELDS(broadcast, OWN("broadcast_sizes"));
FIELDS(broadcast_in_dim, IS("broadcast_dimensions", INTS, DIMENSIONS));
FIELDS(call, OWN("callee"));
FIELDS(cholesky, IS("lower", BOOL, CHOLESKY_LOWER));
FIELDS(collective_broadcast, CHANNEL, GROUPS);
FIELDS(collective_permute, CHANNEL, IS("source_target_pairs", PAIRS, SOURCE_TARGET_PAIRS));
FIELDS(compare, ENUM("compare_type", COMPARISON_TYPE, "comparison_type"),
       ENUM("comparison_direction", DIRECTION, "comparison_direction"));
FIELDS(composite, OWN("composite_attributes"), OWN("decomposition"), OWN("name"), OWN("version"));
FIELDS(constant, OWN("value"));
FIELDS(convolution, CONV_HEAD, WINDOW("padding", EDGES, padding_low), CONV_TAIL);
FIELDS(custom_call, IS("api_version", INT32, API_VERSION), IS("backend_config", STRING, BACKEND_CONFIG),
       IS("call_target_name", STRING, CUSTOM_CALL_TARGET), OWN("called_computations"),
       IS("has_side_effect", BOOL, HAS_SIDE_EFFECT), OWN("operand_layouts"),
       OWN("output_operand_aliases"), OWN("result_layouts"));
FIELDS(dot, PRECISION);
FIELDS(dot_general, OWN("accumulation_type", 2), OWN("allow_imprecise_accumulation", 2),
       GROUPED("lhs_batching_dimensions", INTS, LHS_BATCH_DIMS, 0), OWN("lhs_component_count", 2),
       GROUPED("lhs_contracting_dimensions", INTS, LHS_CONTRACTING_DIMS, 0),
       OWN("lhs_precision_type", 2), OWN("num_primitive_operations", 2), PRECISION,
       GROUPED("rhs_batching_dimensions", INTS, RHS_BATCH_DIMS, 0), OWN("rhs_component_count", 2),
       GROUPED("rhs_contracting_dimensions", INTS, RHS_CONTRACTING_DIMS, 0), OWN("rhs_precision_type", 2));
FIELDS(dynamic_broadcast, IS("broadcast_dimensions", INTS, DIMENSIONS), OWN("known_expanding_dimensions"),
       OWN("known_nonexpanding_dimensions"), RESULT_DIMS);
FIELDS(dynamic_conv, CONV_HEAD, OWN("padding", 1), CONV_TAIL,
       WINDOW("edges", EDGES, padding_low, .from_end = 1));
FIELDS(dynamic_gather, GATHER(1));
FIELDS(dynamic_iota, IS("iota_dimension", INT, IOTA_DIMENSION), RESULT_DIMS);
FIELDS(dynamic_pad, PAD("low", low, .from_end = 3), PAD("high", high, .from_end = 2),
       PAD("interior", interior, .from_end = 1));
FIELDS(dynamic_reduce_window, WINDOW("sizes", COLUMN, size, .from_end = 5),
       WINDOW("strides", COLUMN, stride, .from_end = 4),
       WINDOW("base_dilations", COLUMN, base_dilation, .from_end = 3),
       WINDOW("window_dilations", COLUMN, window_dilation, .from_end = 2),
       WINDOW("padding", EDGES, padding_low, .from_end = 1));
FIELDS(dynamic_rng_bits, ENUM("rng_algorithm", RNG_ALGORITHM, "rng_algorithm"), RESULT_DIMS);
FIELDS(dynamic_shape, RESULT_DIMS);
FIELDS(dynamic_slice, IS("slice_sizes", INTS, DYNAMIC_SLICE_SIZES));
FIELDS(dynamic_top_k, IS("k", INT, K, .from_end = 1));
FIELDS(element, IS("index", INT32, INDEX));
FIELDS(fft, IS("fft_length", INTS, FFT_LENGTH), ENUM("fft_type", FFT_TYPE, "fft_type"));
FIELDS(func, OWN("arg_attrs"), OWN("function_type"), OWN("res_attrs"), OWN("sym_name"), OWN("sym_visibility"));
FIELDS(gather, GATHER(0));
FIELDS(infeed, IS("infeed_config", STRING, INFEED_CONFIG), OWN("layout"));
FIELDS(iota, IS("iota_dimension", INT, IOTA_DIMENSION));
FIELDS(outfeed, IS("outfeed_config", STRING, OUTFEED_CONFIG));
FIELDS(pad, PAD("edge_padding_high", high), PAD("edge_padding_low", low), PAD("interior_padding", interior));
FIELDS(reduce_precision, IS("exponent_bits", INT32, EXPONENT_BITS), IS("mantissa_bits", INT32, MANTISSA_BITS));
FIELDS(reduce_scatter, CHANNEL, GROUPS, IS("scatter_dimension", AXIS, DIMENSIONS), GLOBAL_IDS);
FIELDS(reduce_window, WINDOW("base_dilations", COLUMN, base_dilation), WINDOW("padding", EDGES, padding_low),
       WINDOW("window_dilations", COLUMN, window_dilation), WINDOW("window_dimensions", COLUMN, size),
       WINDOW("window_strides", COLUMN, stride));
FIELDS(rng, ENUM("rng_distribution", DISTRIBUTION, "rng_distribution"), RESULT_DIMS);
FIELDS(rng_bits, ENUM("rng_algorithm", RNG_ALGORITHM, "rng_algorithm"));
FIELDS(scatter, GROUPED("index_vector_dim", INT, SCATTER_INDEX_VECTOR_DIM, 0),
       IS("indices_are_sorted", BOOL, INDICES_ARE_SORTED),
       GROUPED("input_batching_dims", INTS, INPUT_BATCHING_DIMS, 2),
       GROUPED("inserted_window_dims", INTS, INSERTED_WINDOW_DIMS, 0),
       GROUPED("scatter_dims_to_operand_dims", INTS, SCATTER_DIMS_TO_OPERAND_DIMS, 0),
       GROUPED("scatter_indices_batching_dims", INTS, SCATTER_INDICES_BATCHING_DIMS, 2),
       IS("unique_indices", BOOL, UNIQUE_INDICES), GROUPED("update_window_dims", INTS, UPDATE_WINDOW_DIMS, 0));
FIELDS(select_and_scatter, WINDOW("padding", EDGES, padding_low), WINDOW("window_dimensions", COLUMN, size),
       WINDOW("window_strides", COLUMN, stride));
FIELDS(slice, SLICE("limit_indices", limit), SLICE("start_indices", start), SLICE("strides", stride));
FIELDS(sort, IS("dimension", AXIS, DIMENSIONS), IS("is_stable", BOOL, IS_STABLE));
FIELDS(top_k, IS("k", INT, K), OWN("largest"));
FIELDS(transpose, IS("permutation", INTS, DIMENSIONS));
FIELDS(triangular_solve, IS("left_side", BOOL, LEFT_SIDE), IS("lower", BOOL, SOLVE_LOWER),
       ENUM("transpose_a", TRANSPOSE_A, "transpose"), IS("unit_diagonal", BOOL, UNIT_DIAGONAL));

#define CONV_GROUP "dimension_numbers = #stablehlo.conv<raw "

static const StablehloOp ops[] = {
    {"abs", HLO_ABS, 1, none},
    {"add", HLO_ADD, 1, none},
    {"after_all", HLO_AFTER_ALL, 1, none},
    {"all_gather", HLO_ALL_GATHER, 2, all_gather, IMPORT_WITH_SHAPE},
    {"all_reduce", HLO_ALL_REDUCE, 2, all_reduce, IMPORT_WITH_SHAPE},
    {"all_to_all", HLO_ALL_TO_ALL, 2, all_to_all, IMPORT_ALL_TO_ALL},
    {"and", HLO_AND, 1, none},
    {"atan2", HLO_ATAN2, 1, none},
    {"batch_norm_grad", HLO_BATCH_NORM_GRAD, 1, batch_norm},
    {"batch_norm_inference", HLO_BATCH_NORM_INFERENCE, 1, batch_norm},
    {"batch_norm_training", HLO_BATCH_NORM_TRAINING, 1, batch_norm},
    {"bitcast_convert", HLO_BITCAST_CONVERT, 1, none, IMPORT_WITH_TYPE},
    {"broadcast_in_dim", HLO_BROADCAST, 1, broadcast_in_dim, IMPORT_BROADCAST},
    {"broadcast", HLO_BROADCAST, 1, broadcast, IMPORT_BROADCAST},
    {"call", HLO_CALL, 1, call, IMPORT_CALL},
    {"case", HLO_CONDITIONAL, 1, none, IMPORT_BRANCH},
    {"cbrt", HLO_CBRT, 2, accuracy},
    {"ceil", HLO_CEIL, 1, none},
    {"cholesky", HLO_CHOLESKY, 1, cholesky},
    {"clamp", HLO_CLAMP, 1, none},
    {"collective_broadcast", HLO_COLLECTIVE_BROADCAST, 1, collective_broadcast, IMPORT_WITH_SHAPE},
    {"collective_permute", HLO_COLLECTIVE_PERMUTE, 1, collective_permute, IMPORT_WITH_SHAPE},
    {"compare", HLO_COMPARE, 1, compare},
    {"complex", HLO_COMPLEX, 1, none},
    {"composite", HLO_CALL, 1, composite, IMPORT_CALL},
    {"concatenate", HLO_CONCATENATE, 1, axis},
    {"constant", HLO_CONSTANT, 1, constant, IMPORT_CONSTANT},
    {"convert", HLO_CONVERT, 1, none, IMPORT_CONVERT},
    {"convolution", HLO_CONVOLUTION, 1, convolution, IMPORT_WITH_TYPE, CONV_GROUP},
    {"cosine", HLO_COSINE, 2, accuracy},
    {"count_leading_zeros", HLO_COUNT_LEADING_ZEROS, 1, none},
    {"create_token", HLO_AFTER_ALL, 1, none},
    {"custom_call", HLO_CUSTOM_CALL, 1, custom_call, IMPORT_CUSTOM_CALL},
    {"divide", HLO_DIVIDE, 1, none},
    {"dot_general", HLO_DOT, 2, dot_general, IMPORT_WITH_TYPE, "dot_dimension_numbers = #stablehlo.dot<"},
    {"dot", HLO_DOT, 1, dot, IMPORT_DOT},
    {"dynamic_broadcast_in_dim", HLO_BROADCAST, 1, dynamic_broadcast, IMPORT_BROADCAST},
    {"dynamic_conv", HLO_CONVOLUTION, 2, dynamic_conv, IMPORT_WITH_TYPE},
    {"dynamic_slice", HLO_DYNAMIC_SLICE, 1, dynamic_slice},
    {"dynamic_update_slice", HLO_DYNAMIC_UPDATE_SLICE, 1, none},
    {"exponential", HLO_EXPONENTIAL, 2, accuracy},
    {"exponential_minus_one", HLO_EXPONENTIAL_MINUS_ONE, 2, accuracy},
    {"fft", HLO_FFT, 1, fft},
    {"floor", HLO_FLOOR, 1, none},
    {"func", HLO_CALL, 1, func, IMPORT_STRUCTURE},
    {"gather", HLO_GATHER, 2, gather, IMPORT_PLAIN, "dimension_numbers = #stablehlo.gather<"},
    {"dynamic_gather", HLO_GATHER, 2, dynamic_gather},
    {"get_dimension_size", HLO_GET_DIMENSION_SIZE, 1, axis, IMPORT_DIMENSION_SIZE},
    {"get_tuple_element", HLO_GET_TUPLE_ELEMENT, 1, element},
    {"if", HLO_CONDITIONAL, 1, none, IMPORT_BRANCH},
    {"imag", HLO_IMAG, 1, none},
    {"infeed", HLO_INFEED, 1, infeed, IMPORT_INFEED},
    {"iota", HLO_IOTA, 1, iota, IMPORT_WITH_SHAPE},
    {"dynamic_iota", HLO_IOTA, 1, dynamic_iota, IMPORT_WITH_SHAPE},
    {"is_finite", HLO_IS_FINITE, 1, none},
    {"log", HLO_LOG, 2, accuracy},
    {"log_plus_one", HLO_LOG_PLUS_ONE, 2, accuracy},
    {"logistic", HLO_LOGISTIC, 2, accuracy},
    {"map", HLO_MAP, 1, axes},
    {"maximum", HLO_MAXIMUM, 1, none},
    {"minimum", HLO_MINIMUM, 1, none},
    {"multiply", HLO_MULTIPLY, 1, none},
    {"negate", HLO_NEGATE, 1, none},
    {"not", HLO_NOT, 1, none},
    {"optimization_barrier", HLO_OPT_BARRIER, 1, none, IMPORT_BARRIER},
    {"or", HLO_OR, 1, none},
    {"outfeed", HLO_OUTFEED, 1, outfeed, IMPORT_OUTFEED},
    {"pad", HLO_PAD, 1, pad},
    {"dynamic_pad", HLO_PAD, 1, dynamic_pad},
    {"partition_id", HLO_PARTITION_ID, 1, none},
    {"popcnt", HLO_POPCNT, 1, none},
    {"power", HLO_POWER, 1, none},
    {"real", HLO_REAL, 1, none},
    {"real_dynamic_slice", HLO_DYNAMIC_SLICE, 1, none, IMPORT_RUN_TIME_SLICE},
    {"reduce", HLO_REDUCE, 1, axes},
    {"reduce_precision", HLO_REDUCE_PRECISION, 1, reduce_precision},
    {"reduce_scatter", HLO_REDUCE_SCATTER, 1, reduce_scatter, IMPORT_WITH_SHAPE},
    {"reduce_window", HLO_REDUCE_WINDOW, 1, reduce_window},
    {"remainder", HLO_REMAINDER, 1, none},
    {"replica_id", HLO_REPLICA_ID, 1, none},
    {"reshape", HLO_RESHAPE, 1, none, IMPORT_RESHAPE},
    {"dynamic_reshape", HLO_RESHAPE, 1, dynamic_shape, IMPORT_RESHAPE},
    {"return", HLO_TUPLE, 1, none, IMPORT_STRUCTURE},
    {"reverse", HLO_REVERSE, 1, axes},
    {"rng", HLO_RNG, 1, rng, IMPORT_WITH_SHAPE},
    {"rng_bit_generator", HLO_RNG_BIT_GENERATOR, 1, rng_bits, IMPORT_RANDOM_BITS},
    {"round_nearest_afz", HLO_ROUND_NEAREST_AFZ, 1, none},
    {"round_nearest_even", HLO_ROUND_NEAREST_EVEN, 1, none},
    {"rsqrt", HLO_RSQRT, 2, accuracy},
    {"scatter", HLO_SCATTER, 2, scatter, IMPORT_PLAIN, "scatter_dimension_numbers = #stablehlo.scatter<"},
    {"select", HLO_SELECT, 1, none, IMPORT_SELECT},
    {"select_and_scatter", HLO_SELECT_AND_SCATTER, 1, select_and_scatter},
    {"set_dimension_size", HLO_SET_DIMENSION_SIZE, 1, axis},
    {"shift_left", HLO_SHIFT_LEFT, 1, none},
    {"shift_right_arithmetic", HLO_SHIFT_RIGHT_ARITHMETIC, 1, none},
    {"shift_right_logical", HLO_SHIFT_RIGHT_LOGICAL, 1, none},
    {"sign", HLO_SIGN, 1, none},
    {"sine", HLO_SINE, 2, accuracy},
    {"slice", HLO_SLICE, 1, slice},
    {"sort", HLO_SORT, 1, sort},
    {"sqrt", HLO_SQRT, 2, accuracy},
    {"subtract", HLO_SUBTRACT, 1, none},
    {"tan", HLO_TAN, 2, accuracy},
    {"tanh", HLO_TANH, 2, accuracy},
    {"transpose", HLO_TRANSPOSE, 1, transpose},
    {"triangular_solve", HLO_TRIANGULAR_SOLVE, 1, triangular_solve},
    {"tuple", HLO_TUPLE, 1, none},
    {"while", HLO_WHILE, 1, none, IMPORT_LOOP},
    {"xor", HLO_XOR, 1, none},
};

#define CHLO(name, opcode) {"mhlo." name, "chlo." name, {name, opcode, 1, none}}

static const ChloOp chlo_ops[] = {
    CHLO("acos", HLO_ACOS), CHLO("acosh", HLO_ACOSH), CHLO("asin", HLO_ASIN), CHLO("asinh", HLO_ASINH),
    CHLO("atanh", HLO_ATANH), CHLO("cosh", HLO_COSH), CHLO("erf", HLO_ERF), CHLO("sinh", HLO_SINH),
    CHLO("tan", HLO_TAN),
    {"mhlo.topk", "chlo.top_k", {"top_k", HLO_TOPK, 1, top_k}},
    {"stablehlo.dynamic_reduce_window", NULL, {"reduce_window", HLO_REDUCE_WINDOW, 1, dynamic_reduce_window}},
    {"stablehlo.dynamic_rng_bit_generator", NULL,
     {"rng_bit_generator", HLO_RNG_BIT_GENERATOR, 1, dynamic_rng_bits, IMPORT_RANDOM_BITS}},
    {"stablehlo.dynamic_top_k", NULL, {"top_k", HLO_TOPK, 1, dynamic_top_k}},
};
// clang-format on

const StablehloOp *stablehlo_op_named(Span name, int *version) {
  size_t cut = span_find_last_byte(name, '_');
  Span suffix = span_drop(name, cut);
  uint64_t number;
  if (!span_consume(&suffix, SPAN("_v")) || !parse_uint64(suffix, &number)) return NULL;
  for (const StablehloOp *op = ops; op < ops + COUNT_OF(ops); op++) {
    if (!span_is(span_take(name, cut), op->name) || number - 1 >= (uint64_t)op->newest_version)
      continue;
    *version = (int)number;
    return op;
  }
  return NULL;
}

const StablehloOp *stablehlo_op_for(HloOpcode opcode) {
  for (const StablehloOp *op = ops; op < ops + COUNT_OF(ops); op++)
    if (op->opcode == opcode) return op;
  return NULL;
}

const ChloOp *chlo_op_called(Span target) {
  for (const ChloOp *op = chlo_ops; op < chlo_ops + COUNT_OF(chlo_ops); op++)
    if (span_is(target, op->target) || (op->chlo_name && span_is(target, op->chlo_name))) return op;
  return NULL;
}

const ChloOp *chlo_op_for(HloOpcode opcode) {
  for (const ChloOp *op = chlo_ops; op < chlo_ops + COUNT_OF(chlo_ops); op++)
    if (op->op.opcode == opcode) return op;
  return NULL;
}
