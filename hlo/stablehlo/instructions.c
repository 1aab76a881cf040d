// The ops that become an instruction or a few. Where StableHLO allows more than HLO does, such as a
// broadcast that also transposes, the difference is made explicit here.
#include "hlo/build/constant.h"
#include "hlo/build/elementwise.h"
#include "hlo/build/fold.h"
#include "hlo/build/movement.h"
#include "hlo/ir/loading.h"
#include "hlo/stablehlo/importer.h"

static Values one_result(Value value) {
  return (Values){arena_copy(builder_of(value)->arena, &value, sizeof value), 1};
}

void require_operands(const Import *import, size_t least, size_t most) {
  size_t count = import->operands.count;
  if (count < least || count > most)
    refuse_op(import, "it cannot have %zu operand%s", count, plural(count));
}

const Shape *declared_shape(const Import *import, size_t result) {
  if (result >= import->op->result_types.count) refuse_op(import, "it has too few results");
  return mlir_shape(import->artifact, import->op->result_types.items[result]);
}

static const Shape *declared_tuple(const Import *import, size_t count) {
  const Shape **elements = NEW_ARRAY(import->artifact->arena, const Shape *, count);
  for (size_t i = 0; i < count; i++) elements[i] = declared_shape(import, i);
  return shape_tuple(import->builder->arena, elements, count);
}

static const Shape *sized(const Import *import, const Shape *shape) {
  if (shape_is_unbounded(shape))
    refuse_op(import, "nothing gives the sizes of %s", shape_string(import->builder->arena, shape));
  return shape;
}

const Shape *declared_results(const Import *import) {
  size_t count = import->op->result_types.count;
  return sized(import, count == 1 ? declared_shape(import, 0) : declared_tuple(import, count));
}

// With the dimensions that an operand gives, if the op has such a one.
static const Shape *array_result(const Import *import, size_t result) {
  const Shape *shape = declared_shape(import, result);
  if (!shape_is_array(shape)) refuse_op(import, "its result must be a tensor");
  Ints dims;
  return given_dims(import, &dims) ? array_shape(import->builder, shape->type, dims)
                                   : sized(import, shape);
}

static Value start_instruction(const Import *import, Values operands, const Shape *shape) {
  Value value = value_start(import->builder, import->row->opcode, operands, shape);
  const char *problem = hlo_arity_problem(import->builder->arena, instruction_of(value));
  if (problem) refuse_op(import, "%s", problem);
  set_fields(import, instruction_of(value));
  return value;
}

static Values finish_instruction(const Import *import, Value value) {
  value_finish(value);
  set_annotations(import->importer, import->op->dictionary, instruction_of(value));
  return import->op->result_types.count == 1 ? one_result(value) : untuple(value);
}

// A kernel's size is part of the window only in HLO.
static void set_kernel_sizes(const Import *import, Value convolution) {
  Ints axes = hlo_get(instruction_of(convolution), ATTR_DIM_LABELS).conv_dims->kernel.spatial;
  Window window = hlo_get(instruction_of(convolution), ATTR_WINDOW).window;
  if (window.count != axes.count) refuse_op(import, "its window does not have the kernel's rank");
  for (size_t i = 0; i < axes.count; i++)
    ((WindowDimension *)window.items)[i].size = dim(operand_of(convolution, 1), axes.items[i]);
}

static size_t callees_wanted(HloOpcode opcode) {
  size_t count = 0;
  for (const AttributeUse *use = hlo_opcodes[opcode].attributes; use->role != USE_END; use++)
    count += use->role == USE_REQUIRED && hlo_attributes[use->attribute].kind == VALUE_CALLEE;
  return count;
}

// A reduction may work in a wider type than its operands have.
static Values promoted(const Import *import, Values operands, const HloComputation *reducer) {
  HloOpcode opcode = import->row->opcode;
  size_t arity = reducer->parameter_count / 2, indices = opcode == HLO_SCATTER;
  if (!arity || opcode == HLO_SORT || opcode == HLO_MAP) return operands;
  Value *items = arena_copy(import->builder->arena, operands.items, operands.count * sizeof(Value));
  for (size_t i = opcode == HLO_SELECT_AND_SCATTER; i < operands.count; i++)
    if (!indices || i != arity)
      items[i] = convert(items[i],
                         reducer->parameters[(i > arity ? i - indices : i) % arity]->shape->type);
  return (Values){items, operands.count};
}

Values import_as_instruction(Import *import, const Shape *shape) {
  const MlirOp *op = import->op;
  size_t count = callees_wanted(import->row->opcode);
  Scope *callees[2] = {0};
  if (count && import->row != op->name->row) {
    MlirEntries names = mlir_items(import->artifact, op_attribute(import, "called_computations"));
    if (names.count != 1) refuse_op(import, "it must call one function");
    callees[0] = import_reducer(import->importer, NULL, function_named(import, names.items[0]));
  } else if (op->region_count != count) {
    refuse_op(import, "it must have %zu region%s", count, plural(count));
  } else {
    for (size_t i = 0; i < count; i++)
      callees[i] = import_reducer(import->importer, &op->regions[i], NULL);
  }
  Values operands = kept_operands(import);
  if (count) operands = promoted(import, operands, (const HloComputation *)callees[count - 1]);
  Value value = start_instruction(import, operands, shape);
  value_set_callees(value, callees, count);
  if (import->row->opcode == HLO_CONVOLUTION) set_kernel_sizes(import, value);
  const MlirEntry *largest = mlir_find(import->artifact, import->dictionary, "largest");
  if (largest && import->row->opcode == HLO_TOPK)
    hlo_set_int(instruction_of(value), ATTR_LARGEST, mlir_int(import->artifact, largest) != 0);
  return finish_instruction(import, value);
}

static Values import_plain(Import *import) { return import_as_instruction(import, NULL); }

static ElementType result_type(const Import *import) {
  const Shape *shape = declared_shape(import, 0);
  if (!shape_is_array(shape)) refuse_op(import, "its result must be a tensor");
  return shape->type;
}

static Values import_with_type(Import *import) {
  return import_as_instruction(import, shape_scalar(result_type(import)));
}

static Values import_with_shape(Import *import) {
  return import_as_instruction(import, import->op->result_types.count == 1
                                           ? array_result(import, 0)
                                           : declared_results(import));
}

static Value array_operand(const Import *import, size_t index) {
  require_operands(import, index + 1, SIZE_MAX);
  Value x = import->operands.items[index];
  if (!shape_is_array(shape_of(x)))
    refuse_op(import, "operand %zu must be a tensor, not %s", index, shape_text(x));
  return x;
}

static Values import_all_to_all(Import *import) {
  if (import->operands.count != 1 ||
      mlir_int(import->artifact, op_attribute(import, "split_dimension")) !=
          mlir_int(import->artifact, op_attribute(import, "concat_dimension")))
    refuse_op(import, "only one operand, split and joined along the same dimension, is supported");
  return import_with_shape(import);
}

static Values import_barrier(Import *import) {
  Values operands = import->operands;
  if (operands.count != 1) operands = one_result(tuple(import->builder, operands));
  return finish_instruction(import, start_instruction(import, operands, NULL));
}

// The axes may be in any order, and one of size 1 may grow.
static Values import_broadcast(Import *import) {
  Builder *builder = import->builder;
  Value x = array_operand(import, 0);
  const Shape *shape;
  Ints axes;
  if (strcmp(import->row->name, "broadcast") == 0) {
    Ints sizes = attribute_ints(import, "broadcast_sizes");
    shape = array_shape(builder, type_of(x), dims_concat(builder, sizes, dims_of(x)));
    axes = axes_range(builder, length_of(sizes), length_of(shape->dims));
  } else {
    shape = array_result(import, 0);
    axes = attribute_ints(import, "broadcast_dimensions");
  }
  if (length_of(axes) != rank_of(x))
    refuse_op(import, "%s needs a dimension for each of its own", shape_text(x));
  if (!shape_is_dynamic(shape)) return one_result(broadcast_any_order(x, shape->dims, axes));
  Value value =
      value_start(builder, HLO_BROADCAST, VALUES(transpose_for_broadcast(x, axes)), shape);
  hlo_set_ints(instruction_of(value), ATTR_DIMENSIONS, ints_sorted(builder->arena, axes));
  return finish_instruction(import, value);
}

static Values import_constant(Import *import) {
  MlirTensor tensor = mlir_tensor(import->artifact, op_attribute(import, "value"));
  return one_result(shape_rank(tensor.elements->shape)
                        ? constant(import->builder, tensor.elements)
                        : repeated_constant(import->builder, tensor.elements, tensor.shape->dims));
}

// A complex number loses its imaginary part, even on its way to a boolean.
static Values import_convert(Import *import) {
  Value x = array_operand(import, 0);
  ElementType type = result_type(import);
  if (!type_is(type, KIND_COMPLEX)) x = real_part(x);
  if (type_of(x) == type) return one_result(x);
  return finish_instruction(import, start_instruction(import, VALUES(x), shape_scalar(type)));
}

static Values import_dimension_size(Import *import) {
  Value x = array_operand(import, 0);
  int64_t axis = axis_of(x, mlir_int(import->artifact, op_attribute(import, "dimension")));
  if (shape_dim_is_dynamic(shape_of(x), (size_t)axis)) return import_plain(import);
  if (dim(x, axis) > INT32_MAX)
    refuse_op(import, "a dimension of %s does not fit 32 bits", shape_text(x));
  return one_result(scalar_int(import->builder, TYPE_S32, dim(x, axis)));
}

// Of vectors and matrices.
static Values import_dot(Import *import) {
  Value x = array_operand(import, 0);
  Value value = start_instruction(import, VALUES(x, array_operand(import, 1)),
                                  shape_scalar(result_type(import)));
  hlo_set_ints(instruction_of(value), ATTR_LHS_CONTRACTING_DIMS, INTS(rank_of(x) - 1));
  hlo_set_ints(instruction_of(value), ATTR_RHS_CONTRACTING_DIMS, INTS(0));
  return finish_instruction(import, value);
}

// HLO has the data as one tuple, beside the token.
static Values import_infeed(Import *import) {
  Arena *arena = import->builder->arena;
  declared_shape(import, 0);
  const Shape *parts[] = {sized(import, declared_tuple(import, import->op->result_types.count - 1)),
                          shape_scalar(TYPE_TOKEN)};
  Value infeed =
      value_finish(start_instruction(import, import->operands, shape_tuple(arena, parts, 2)));
  ValueVec results = {0};
  Values data = untuple(tuple_element(infeed, 0));
  for (size_t i = 0; i < data.count; i++) vec_push(arena, &results, data.items[i]);
  vec_push(arena, &results, tuple_element(infeed, 1));
  return VALUES_OF(results);
}

static Values import_outfeed(Import *import) {
  require_operands(import, 1, SIZE_MAX);
  size_t last = import->operands.count - 1;
  Value data = tuple(import->builder, (Values){import->operands.items, last});
  Value value = start_instruction(import, VALUES(data, import->operands.items[last]),
                                  shape_scalar(TYPE_TOKEN));
  hlo_set(instruction_of(value), ATTR_OUTFEED_SHAPE, (HloValue){.shape = shape_of(data)});
  return finish_instruction(import, value);
}

static Values import_random_bits(Import *import) {
  const Shape *parts[] = {shape_of(array_operand(import, 0)), array_result(import, 1)};
  return import_as_instruction(import, shape_tuple(import->builder->arena, parts, 2));
}

static Values items_of(Value vector) {
  ValueVec items = {0};
  for (int64_t i = 0; i < dim(vector, 0); i++) {
    Value item = reshape(slice_axis(vector, 0, i, i + 1), NO_INTS);
    vec_push(builder_of(vector)->arena, &items, item);
  }
  return VALUES_OF(items);
}

static Value vector_operand(const Import *import, size_t index, int64_t length) {
  Value vector = array_operand(import, index);
  if (!has_kind(vector, KIND_INTEGER) || !ints_equal(dims_of(vector), INTS(length)))
    refuse_op(import, "operand %zu must be %lld integers, not %s", index, (long long)length,
              shape_text(vector));
  return vector;
}

// Within the result's bounds, sizes may be known only at run time.
static Values import_reshape(Import *import) {
  Builder *builder = import->builder;
  Value x = array_operand(import, 0);
  const Shape *declared = declared_shape(import, 0);
  if (import->operands.count == 2 && !is_constant(import->operands.items[1]) &&
      !shape_is_unbounded(declared)) {
    Values sizes =
        items_of(convert(vector_operand(import, 1, length_of(declared->dims)), TYPE_S32));
    ValueVec operands = {0};
    vec_push(builder->arena, &operands, x);
    for (size_t i = 0; i < sizes.count; i++) vec_push(builder->arena, &operands, sizes.items[i]);
    return finish_instruction(
        import, value_start(builder, HLO_DYNAMIC_RESHAPE, VALUES_OF(operands), declared));
  }
  const Shape *shape = array_result(import, 0);
  if (shape_is_dynamic(shape) || shape_is_dynamic(shape_of(x)))
    return import_as_instruction(import, shape);
  return one_result(reshape(x, shape->dims));
}

// Where only the sizes are known, JAX gives the limits as the starts plus those.
static Values import_run_time_slice(Import *import) {
  Value x = array_operand(import, 0), starts = vector_operand(import, 1, rank_of(x));
  Value limits = vector_operand(import, 2, rank_of(x));
  Ints strides = known_ints(import, vector_operand(import, 3, rank_of(x)), "strides");
  if (is_constant(starts) && is_constant(limits)) {
    Ints first = known_ints(import, starts, "starts");
    return one_result(slice(x, first, known_ints(import, limits, "limits"), strides));
  }
  if (ints_product(strides) != 1)
    refuse_op(import, "a slice that starts anywhere must have strides of 1");
  Ints sizes = declared_shape(import, 0)->dims;
  if (opcode_of(limits) == HLO_ADD &&
      (operand_of(limits, 0) == starts || operand_of(limits, 1) == starts))
    sizes = known_ints(import, operand_of(limits, operand_of(limits, 0) == starts), "sizes");
  else sized(import, declared_shape(import, 0));
  return one_result(dynamic_slice(x, items_of(starts), sizes));
}

static Values import_select(Import *import) {
  Value predicate = array_operand(import, 0), x = array_operand(import, 1),
        y = array_operand(import, 2);
  if (rank_of(predicate) == 0) predicate = broadcast_to(predicate, dims_of(x));
  return finish_instruction(import, start_instruction(import, VALUES(predicate, x, y), NULL));
}

static Values import_misplaced(Import *import) { refuse_op(import, "it cannot stand here"); }

Values import_op(Import *import) {
  static Values (*const importers[IMPORT_COUNT])(Import *) = {
      [IMPORT_PLAIN] = import_plain,
      [IMPORT_WITH_TYPE] = import_with_type,
      [IMPORT_WITH_SHAPE] = import_with_shape,
      [IMPORT_ALL_TO_ALL] = import_all_to_all,
      [IMPORT_BARRIER] = import_barrier,
      [IMPORT_BRANCH] = import_branch,
      [IMPORT_BROADCAST] = import_broadcast,
      [IMPORT_CALL] = import_call,
      [IMPORT_CONSTANT] = import_constant,
      [IMPORT_CONVERT] = import_convert,
      [IMPORT_CUSTOM_CALL] = import_custom_call,
      [IMPORT_DIMENSION_SIZE] = import_dimension_size,
      [IMPORT_DOT] = import_dot,
      [IMPORT_INFEED] = import_infeed,
      [IMPORT_LOOP] = import_loop,
      [IMPORT_OUTFEED] = import_outfeed,
      [IMPORT_RANDOM_BITS] = import_random_bits,
      [IMPORT_RESHAPE] = import_reshape,
      [IMPORT_RUN_TIME_SLICE] = import_run_time_slice,
      [IMPORT_SELECT] = import_select,
      [IMPORT_STRUCTURE] = import_misplaced,
  };
  return importers[import->row->import](import);
}
