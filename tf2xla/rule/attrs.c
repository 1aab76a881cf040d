// The getters of a node's attrs.
#include "graph/value/tensor.h"
#include "tf2xla/rule/rule.h"

static const char *const kind_names[] = {
    [ATTR_NONE] = "empty",
    [ATTR_LIST] = "a list",
    [ATTR_STRING] = "a string",
    [ATTR_INT] = "an integer",
    [ATTR_FLOAT] = "a float",
    [ATTR_BOOL] = "a bool",
    [ATTR_TYPE] = "a type",
    [ATTR_SHAPE] = "a shape",
    [ATTR_TENSOR] = "a tensor",
    [ATTR_FUNC] = "a function",
    [ATTR_PLACEHOLDER] = "a placeholder",
};

bool has_attr(Lowering *op, const char *name) {
  return node_attr(op->graph, op->node, name).wire.data != NULL;
}

Attr attr_of_kind(Lowering *op, const char *name, AttrKind kind) {
  Attr attr = node_attr(op->graph, op->node, name);
  require(op, attr.wire.data, "it lacks the attr \"%s\"", name);
  bool is_empty_list = kind == ATTR_LIST && attr.kind == ATTR_NONE;
  require(op, attr.kind == kind || is_empty_list, "attr \"%s\" should be %s, but is %s", name,
          kind_names[kind], kind_names[attr.kind]);
  return attr;
}

bool bool_attr(Lowering *op, const char *name) { return attr_of_kind(op, name, ATTR_BOOL).integer; }

int64_t int_attr(Lowering *op, const char *name) {
  return attr_of_kind(op, name, ATTR_INT).integer;
}

int64_t int_attr_in(Lowering *op, const char *name, int64_t least, int64_t most) {
  int64_t value = int_attr(op, name);
  require(op, value >= least && value <= most, "attr \"%s\" is %lld, but should be %s %lld", name,
          (long long)value, value < least ? "at least" : "at most",
          (long long)(value < least ? least : most));
  return value;
}

double float_attr(Lowering *op, const char *name) {
  return attr_of_kind(op, name, ATTR_FLOAT).real;
}

Span string_attr(Lowering *op, const char *name) {
  return attr_of_kind(op, name, ATTR_STRING).bytes;
}

static ElementType held_type(Lowering *op, const char *name, DataType type) {
  require(op, element_type_of(type), "attr \"%s\" has the type %s, which cannot be lowered", name,
          data_type_name(type));
  return element_type_of(type);
}

ElementType type_attr(Lowering *op, const char *name) {
  return held_type(op, name, (DataType)attr_of_kind(op, name, ATTR_TYPE).integer);
}

TensorShape shape_attr(Lowering *op, const char *name) {
  return tensor_shape_read(op->arena, attr_of_kind(op, name, ATTR_SHAPE).bytes);
}

// A list that holds items of another kind must not pass for an empty one.
static AttrItems list_items(Lowering *op, const char *name, AttrKind kind) {
  Attr list = attr_of_kind(op, name, ATTR_LIST);
  for (AttrKind other = ATTR_STRING; other <= ATTR_FUNC; other++)
    require(op, other == kind || attr_count_items(list, other) == 0,
            "each item of attr \"%s\" should be %s", name, kind_names[kind]);
  return attr_items(list, kind);
}

Ints ints_attr(Lowering *op, const char *name) {
  IntVec values = {0};
  AttrItems items = list_items(op, name, ATTR_INT);
  for (Attr item; attr_next_item(&items, &item);) vec_push(op->arena, &values, item.integer);
  return INTS_OF(values);
}

Ints ints_attr_of_length(Lowering *op, const char *name, int64_t length) {
  Ints values = ints_attr(op, name);
  require(op, length_of(values) == length, "attr \"%s\" should have %lld items, but has %zu", name,
          (long long)length, values.count);
  return values;
}

const double *floats_attr(Lowering *op, const char *name, size_t *count) {
  Vec(double) values = {0};
  AttrItems items = list_items(op, name, ATTR_FLOAT);
  for (Attr item; attr_next_item(&items, &item);) vec_push(op->arena, &values, item.real);
  *count = values.count;
  return values.items;
}

int choice_attr(Lowering *op, const char *name, const char *choices) {
  Span value = string_attr(op, name), rest = span_of(choices);
  for (int index = 0; rest.size; index++)
    if (span_equal(span_split(&rest, '|'), value)) return index;
  refuse(op, "attr \"%s\" is %s, but only %s can be lowered", name,
         quoted(op->graph->context, value), choices);
}

// The other bits of a 4-bit element's byte may hold its sign.
static Span low_nibbles(Arena *arena, Span bytes) {
  char *copy = arena_alloc(arena, bytes.size);
  for (size_t i = 0; i < bytes.size; i++) copy[i] = (char)(bytes.data[i] & 0xf);
  return (Span){copy, bytes.size};
}

Value tensor_attr(Lowering *op, const char *name) {
  Builder *builder = op->builder;
  Tensor tensor;
  const char *problem = tensor_read(op->arena, attr_of_kind(op, name, ATTR_TENSOR).bytes, &tensor);
  require(op, !problem, "attr \"%s\" is not a valid tensor: %s", name, problem);
  ElementType type = held_type(op, name, tensor.type);
  Ints dims = {tensor.shape.dims, tensor.shape.rank};
  if (type_bits(type) == 4) tensor.data = low_nibbles(op->arena, tensor.data);
  const char *data = tensor.count ? tensor.data.data : "";
  if (tensor.stored == tensor.count)
    return constant(builder, literal_view(op->arena, array_shape(builder, type, dims), data));
  // The repeats of the last element are never written out.
  const Literal *last =
      literal_view(op->arena, shape_scalar(type), span_end(tensor.data) - type_size(type));
  const Literal *head =
      literal_view(op->arena, array_shape(builder, type, INTS(tensor.stored)), data);
  if (literal_is_splat(head)) return repeated_constant(builder, last, dims);
  Value stored = constant(builder, head), filler = constant(builder, last);
  return reshape(pad_axis(stored, filler, 0, 0, tensor.count - tensor.stored), dims);
}
