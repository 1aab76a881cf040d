// The getters of a node's inputs, and the setter of its outputs.
#include "base/limits.h"
#include "graph/ops/signature.h"
#include "proto/schema/tf_op.pb-c.h"
#include "tf2xla/rule/rule.h"

const char *input_name(Lowering *op, size_t index) {
  int64_t rest = (int64_t)index;
  for (size_t i = 0; i < op->signature->n_input_arg; i++) {
    const Tf__OpDef__ArgDef *arg = op->signature->input_arg[i];
    ArgTensors tensors;
    if (node_arg_tensors(op->graph, op->node, arg, &tensors)) break;
    if (rest >= tensors.count) {
      rest -= tensors.count;
      continue;
    }
    const char *name = quoted(op->graph->context, span_of(arg->name));
    if (tensors.count == 1) return arena_format(op->arena, "input %s", name).data;
    return arena_format(op->arena, "item %lld of input %s", (long long)rest, name).data;
  }
  return arena_format(op->arena, "input %zu", index).data;
}

Value input(Lowering *op, size_t index) {
  require(op, index < op->input_count, "it has too few inputs");
  Value tensor = op->inputs[index].tensor;
  require(op, tensor, "%s is not a tensor of numbers", input_name(op, index));
  return tensor;
}

Value input_of_rank(Lowering *op, size_t index, int64_t rank) {
  Value x = input(op, index);
  require(op, rank_of(x) == rank, "%s should have rank %lld, but is %s", input_name(op, index),
          (long long)rank, shape_text(x));
  return x;
}

Value input_of_least_rank(Lowering *op, size_t index, int64_t rank) {
  Value x = input(op, index);
  require(op, rank_of(x) >= rank, "%s should have rank %lld or more, but is %s",
          input_name(op, index), (long long)rank, shape_text(x));
  return x;
}

Value input_of_dims(Lowering *op, size_t index, Ints dims) {
  Value value = input(op, index);
  require(op, ints_equal(dims_of(value), dims), "%s is %s, but should have the shape %s",
          input_name(op, index), shape_text(value), dims_text(op->builder, dims));
  return value;
}

Value number_input(Lowering *op, size_t index) {
  Value x = input(op, index);
  require(op, element_count(x) == 1, "%s should be one number, but is %s", input_name(op, index),
          shape_text(x));
  return reshape(x, NO_INTS);
}

Values input_list(Lowering *op, size_t first, size_t count) {
  require(op, count <= op->input_count, "it has too few inputs");
  Value *values = NEW_ARRAY(op->arena, Value, count);
  for (size_t i = 0; i < count; i++) values[i] = input(op, first + i);
  return (Values){values, count};
}

void set_output(Lowering *op, size_t index, Value value) {
  require(op, index < op->output_count, "it has too few outputs");
  op->outputs[index] = (Datum){value};
}

void set_outputs(Lowering *op, Values values) {
  for (size_t i = 0; i < values.count; i++) set_output(op, i, values.items[i]);
}

void set_converted_output(Lowering *op, size_t index, Value value) {
  set_output(op, index, convert(value, output_type(op, index)));
}

void set_ints_output(Lowering *op, size_t index, Ints values) {
  set_output(op, index, constant_ints(op->builder, output_type(op, index), values));
}

ElementType output_type(Lowering *op, size_t index) {
  DataType declared = node_output(op->graph, op->node, (int64_t)index).type;
  require(op, element_type_of(declared), "output %zu is %s, which HLO cannot hold", index,
          data_type_name(declared));
  return element_type_of(declared);
}

const Literal *known_value(Value x, const char **why) {
  const Literal *literal = fold(x, why);
  return literal || is_constant(x) ? literal : pinned_value(x);
}

const Literal *constant_input(Lowering *op, size_t index) {
  const char *why = "has a size that varies";
  Value x = input(op, index);
  const Literal *literal = op->inputs[index].sizes ? NULL : known_value(x, &why);
  require(op, literal, "%s must be known at compile time, but it %s", input_name(op, index), why);
  return literal;
}

static const Literal *single_input(Lowering *op, size_t index) {
  number_input(op, index);
  return constant_input(op, index);
}

int64_t int_input(Lowering *op, size_t index) { return literal_int(single_input(op, index), 0); }

int64_t count_input(Lowering *op, size_t index) {
  int64_t count = int_input(op, index);
  require(op, count >= 0, "%s is negative", input_name(op, index));
  return count;
}

double float_input(Lowering *op, size_t index) {
  return literal_double(single_input(op, index), 0);
}

Ints ints_input(Lowering *op, size_t index) {
  return literal_ints(op->arena, constant_input(op, index));
}

Ints ints_input_of_length(Lowering *op, size_t index, int64_t length) {
  Value x = input(op, index);
  require(op, element_count(x) == length, "%s should hold %lld numbers, but is %s",
          input_name(op, index), (long long)length, shape_text(x));
  return ints_input(op, index);
}

Ints shape_input(Lowering *op, size_t index) {
  Value x = input(op, index);
  require(op, rank_of(x) <= 1, "%s should be a vector of sizes, but is %s", input_name(op, index),
          shape_text(x));
  return array_shape(op->builder, TYPE_PRED, ints_input(op, index))->dims;
}

Values item_inputs(Lowering *op, size_t index, int64_t length) {
  Value vector = input(op, index);
  require(op, rank_of(vector) <= 1 && element_count(vector) == length,
          "%s should hold %lld numbers, but is %s", input_name(op, index), (long long)length,
          shape_text(vector));
  require(op, length <= LIMIT_RANK, "%s is for more than %d axes", input_name(op, index),
          LIMIT_RANK);
  ValueVec items = {0};
  for (int64_t i = 0; i < length; i++)
    vec_push(op->arena, &items, squeeze(slice_axis(flatten(vector), 0, i, i + 1), 0));
  return VALUES_OF(items);
}

Edges signed_edges_input(Lowering *op, size_t index, int64_t count) {
  require(op, ints_equal(dims_of(input(op, index)), INTS(count, 2)),
          "%s should have the shape [%lld,2], but is %s", input_name(op, index), (long long)count,
          shape_text(input(op, index)));
  Ints pairs = ints_input(op, index);
  int64_t *low = NEW_ARRAY(op->arena, int64_t, (size_t)count);
  int64_t *high = NEW_ARRAY(op->arena, int64_t, (size_t)count);
  for (size_t i = 0; i < pairs.count; i++) (i % 2 ? high : low)[i / 2] = pairs.items[i];
  return (Edges){{low, (size_t)count}, {high, (size_t)count}};
}

Edges edges_input(Lowering *op, size_t index, int64_t count) {
  Edges edges = signed_edges_input(op, index, count);
  for (size_t i = 0; i < edges.high.count; i++)
    require(op, edges.low.items[i] >= 0 && edges.high.items[i] >= 0, "%s holds a negative number",
            input_name(op, index));
  return edges;
}

int64_t normal_axis(Lowering *op, int64_t axis, int64_t rank) {
  require(op, axis >= -rank && axis < rank, "axis %lld is out of range for rank %lld",
          (long long)axis, (long long)rank);
  return axis < 0 ? axis + rank : axis;
}

int64_t axis_input(Lowering *op, size_t index, int64_t rank) {
  return normal_axis(op, int_input(op, index), rank);
}

Ints axes_input(Lowering *op, size_t index, int64_t rank) {
  Ints given = ints_input(op, index);
  bool *is_given = NEW_ARRAY(op->arena, bool, (size_t)(rank > 0 ? rank : 0));
  for (size_t i = 0; i < given.count; i++) is_given[normal_axis(op, given.items[i], rank)] = true;
  IntVec axes = {0};
  for (int64_t axis = 0; axis < rank; axis++)
    if (is_given[axis]) vec_push(op->arena, &axes, axis);
  return INTS_OF(axes);
}

void lower_unary(Lowering *op) {
  Value x = input(op, 0);
  set_output(op, 0, op->rule->unary ? op->rule->unary(x) : unary(op->rule->opcode, x));
}

void lower_binary(Lowering *op) {
  Value x = input(op, 0), y = input(op, 1);
  set_output(op, 0, op->rule->binary ? op->rule->binary(x, y) : binary(op->rule->opcode, x, y));
}
