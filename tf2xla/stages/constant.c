// Pinning a tensor, such as a training flag or a mask, so that it is a constant and needs no feed.
#include "base/format/number.h"
#include "base/io/input.h"
#include "base/limits.h"
#include "graph/dense_tensor.h"
#include "graph/ops/signature.h"
#include "hlo/npy.h"
#include "tf2xla/rule/types.h"
#include "tf2xla/stages/stages.h"

// Returns false unless the text is a value of the type. `element` has room for any, and is zero.
static bool parse_element(Span text, ElementType type, void *element) {
  int64_t integer;
  double real;
  if (type_is(type, KIND_FLOAT | KIND_COMPLEX)) {
    if (!parse_double(text, &real)) return false;
    element_store_double(type_component(type), element, real);
    return true;
  }
  if (type == TYPE_PRED && (span_is(text, "true") || span_is(text, "True"))) text = SPAN("1");
  if (type == TYPE_PRED && (span_is(text, "false") || span_is(text, "False"))) text = SPAN("0");
  if (type == TYPE_U64) return parse_uint64(text, element);
  if (!parse_int64(text, &integer)) return false;
  element_store_int(type, element, integer);
  return element_load_int(type, element) == integer;
}

// An array written as nested lists, such as [[1, 2], [3, 4]]; or a scalar.
typedef struct {
  Span rest;
  ElementType type;
  Buffer elements;
  int64_t dims[LIMIT_RANK];
  size_t rank;        // The depth of the brackets that it starts with.
  Span wrong_element; // If that is what stopped it.
} ArrayText;

static bool take_mark(ArrayText *text, Span mark) {
  text->rest = span_trim(text->rest);
  return span_consume(&text->rest, mark);
}

static bool parse_nested(ArrayText *text, size_t depth) {
  if (depth == text->rank) {
    size_t length = 0;
    while (length < text->rest.size && !strchr(",[]", text->rest.data[length])) length++;
    Span word = span_trim(span_take(text->rest, length));
    text->rest = span_drop(text->rest, length);
    uint64_t element[2] = {0};
    bool is_parsed = parse_element(word, text->type, element);
    if (!is_parsed) text->wrong_element = word;
    buffer_append(&text->elements, (Span){(const char *)element, type_size(text->type)});
    return is_parsed;
  }
  if (!take_mark(text, SPAN("["))) return false;
  int64_t count = 0;
  for (; !take_mark(text, SPAN("]")); count++)
    if ((count && !take_mark(text, SPAN(","))) || !parse_nested(text, depth + 1)) return false;
  if (text->dims[depth] < 0) text->dims[depth] = count;
  return text->dims[depth] == count;
}

// Each of these three returns NULL after reporting.
static const Literal *parse_array(Arena *arena, Pin pin, DataType type) {
  Context *context = arena_context(arena);
  ArrayText text = {pin.value, element_type_of(type), {arena}};
  while (text.rank < LIMIT_RANK && take_mark(&text, SPAN("["))) text.dims[text.rank++] = -1;
  text.rest = pin.value;
  if (parse_nested(&text, 0) && !span_trim(text.rest).size) {
    Ints dims = ints_copy(arena, (Ints){text.dims, text.rank});
    return literal_view(arena, shape_array(arena, text.type, dims), buffer_text(&text.elements));
  }
  if (text.wrong_element.size || !text.rank)
    report_error(context, NOWHERE, "%s cannot be pinned: %s is not a value of its type, %s",
                 quoted(context, pin.name),
                 quoted(context, text.rank ? text.wrong_element : pin.value),
                 data_type_short_name(type));
  else
    report_error(context, NOWHERE,
                 "%s cannot be pinned: %s is not an array with even rows, such as [[1,2],[3,4]]",
                 quoted(context, pin.name), quoted(context, pin.value));
  return NULL;
}

// NumPy makes 64-bit elements unasked. A real number is rounded, as in text; an integer must fit.
static const Literal *convert_array(Arena *arena, Pin pin, const Literal *array, ElementType type) {
  Context *context = arena_context(arena);
  ElementType from = array->shape->type;
  bool fits = !type_is(from, KIND_COMPLEX) &&
              (!type_is(from, KIND_FLOAT) || type_is(type, KIND_FLOAT | KIND_COMPLEX));
  void *data;
  const Literal *converted =
      literal_new(arena, shape_array(arena, type, array->shape->dims), &data);
  for (size_t i = 0; fits && i < array->count; i++) {
    void *element = (char *)data + (i * type_size(type));
    if (type_is(type, KIND_FLOAT | KIND_COMPLEX)) {
      element_store_double(type_component(type), element, literal_double(array, i));
      continue;
    }
    int64_t integer = literal_int(array, i);
    element_store_int(type, element, integer);
    fits = element_load_int(type, element) == integer &&
           (integer >= 0 || (from != TYPE_U64 && type != TYPE_U64));
  }
  if (fits) return converted;
  report_error(context, NOWHERE, "%s cannot be pinned: the %s values of %s do not fit its type, %s",
               quoted(context, pin.name), type_name(from), quoted(context, pin.value),
               type_name(type));
  return NULL;
}

static const Literal *read_value(Arena *arena, Pin pin, DataType type) {
  if (!span_ends_with(pin.value, SPAN(".npy"))) return parse_array(arena, pin, type);
  ElementType wanted = element_type_of(type);
  const Source *source = input_open(arena, arena_copy_span(arena, pin.value).data);
  const Literal *array = source ? npy_read(arena, source, wanted) : NULL;
  return array && array->shape->type != wanted ? convert_array(arena, pin, array, wanted) : array;
}

static bool is_same_tensor(TensorId a, TensorId b) {
  a = user_tensor_id(a);
  b = user_tensor_id(b);
  return span_equal(a.node, b.node) && a.port == b.port;
}

bool pin_names_feed(Pin pin, const ConfigEntry *feed) {
  return is_same_tensor(tensor_id_parse(pin.name), feed->id) ||
         (pin.name.size && span_equal(feed->name, pin.name));
}

// NULL if there is none. One of the tensor comes before one that only has the name.
static const ConfigEntry *find_pinned_feed(const Model *model, Pin pin) {
  const ConfigEntries *feeds = &model->config->feeds;
  const ConfigEntry *feed = model_find_feed(model, tensor_id_parse(pin.name));
  for (size_t i = 0; !feed && i < feeds->count; i++)
    if (pin_names_feed(pin, &feeds->items[i])) feed = &feeds->items[i];
  return feed;
}

// After the feed stage, what the tensor's consumers read is its placeholder.
static Edge find_pinned_tensor(const Model *model, TensorId id) {
  NodeId placeholder = model_feed_placeholder(model, &(ConfigEntry){ROLE_FEED, id});
  return placeholder != NO_NODE ? (Edge){placeholder, 0}
                                : graph_find_tensor(model->graph, user_tensor_id(id));
}

// Any feed of the tensor gives way to the constant, and its fetches follow. Returns the tensor.
static Edge take_tensor(Model *model, Pin pin) {
  ConfigEntries *feeds = &model->config->feeds, *fetches = &model->config->fetches;
  const ConfigEntry *feed = find_pinned_feed(model, pin);
  TensorId id = feed ? feed->id : tensor_id_parse(pin.name);
  Edge tensor = find_pinned_tensor(model, id);
  if (tensor.node == NO_NODE) return tensor;
  for (size_t i = 0; i < fetches->count; i++)
    if (is_same_tensor(fetches->items[i].id, id))
      fetches->items[i].id = (TensorId){graph_node(model->graph, tensor.node)->name, tensor.port};
  if (!feed) return tensor;
  size_t index = (size_t)(feed - feeds->items);
  memmove(&feeds->items[index], feed + 1, (--feeds->count - index) * sizeof *feed);
  model_attach_config(model, model->config);
  return tensor;
}

static void replace_by_const(Graph *graph, NodeId id, DenseTensor value) {
  const Node *node = graph_node(graph, id);
  NodeDraft *constant =
      draft_constant(graph->arena, node->name, dense_tensor_wire(graph->arena, value));
  constant->device = node->device;
  graph_replace_node(graph, id, draft_wire(constant));
}

// One output of several first gets a placeholder, as if it were fed. Returns false after reporting.
static bool separate_output(const Model *model, Pin pin) {
  const ConfigEntry *feed = find_pinned_feed(model, pin);
  TensorId id = user_tensor_id(feed ? feed->id : tensor_id_parse(pin.name));
  Edge tensor = find_pinned_tensor(model, id);
  if (tensor.node == NO_NODE) return true;
  const Node *node = graph_node(model->graph, tensor.node);
  OutputInfo output = node_output(model->graph, node, tensor.port);
  if (!element_type_of(output.type) || node_output(model->graph, node, 1).status != OUTPUT_FOUND)
    return true;
  Model *alone = model_new(model->graph);
  Config *config = config_new(model->arena);
  config_add(config, (ConfigEntry){ROLE_FEED, id, .shape = output.shape, .type = output.type});
  model_attach_config(alone, config);
  return stage_feed_inner_tensors(alone);
}

static bool pin_constant(Model *model, Pin pin) {
  Span name = pin.name;
  Context *context = model->context;
  if (!separate_output(model, pin)) return false;
  Edge tensor = take_tensor(model, pin);
  if (tensor.node == NO_NODE) {
    graph_report_missing(model->graph, NOWHERE, tensor_id_parse(name).node);
    return false;
  }
  const Node *node = graph_node(model->graph, tensor.node);
  OutputInfo output = node_output(model->graph, node, tensor.port);
  if (tensor.port != 0 || node_output(model->graph, node, 1).status != OUTPUT_NO_SUCH_PORT ||
      !element_type_of(output.type)) {
    report_error(context, NOWHERE,
                 "%s cannot be pinned: it is no tensor of numbers or truth values",
                 quoted(context, name));
    return false;
  }
  const Literal *value = read_value(model->arena, pin, output.type);
  if (!value) return false;
  TensorShape shape = {value->shape->dims.items, value->shape->dims.count};
  if (!tensor_shapes_agree(output.shape, shape)) {
    report_error(context, NOWHERE, "%s cannot be pinned: it has the shape %s, and the value has %s",
                 quoted(context, name), tensor_shape_text(model->arena, output.shape),
                 tensor_shape_text(model->arena, shape));
    return false;
  }
  replace_by_const(
      model->graph, tensor.node,
      (DenseTensor){output.type, shape, {(const char *)value->data, literal_byte_size(value)}});
  return true;
}

bool stage_pin_constants(Model *model, Pins pins) {
  bool is_pinned = true;
  for (size_t i = 0; i < pins.count; i++) is_pinned &= pin_constant(model, pins.items[i]);
  return is_pinned;
}
