// Pinning a scalar, such as a training flag, so that it is a constant and needs no feed.
#include "base/format/number.h"
#include "graph/node_draft.h"
#include "graph/ops/signature.h"
#include "proto/fields.h"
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

static void replace_by_const(Graph *graph, NodeId id, DataType type, const void *element) {
  Buffer tensor = {.arena = graph->arena};
  wire_put_varint(&tensor, TensorProto_dtype, (uint64_t)type);
  wire_put_bytes(&tensor, TensorProto_tensor_shape, SPAN(""));
  wire_put_bytes(&tensor, TensorProto_tensor_content, (Span){element, data_type_size(type)});
  NodeDraft *constant = draft_new(graph->arena, graph_node(graph, id)->name, "Const");
  constant->device = graph_node(graph, id)->device;
  draft_set_number(constant, "dtype", ATTR_TYPE, type);
  draft_set_bytes(constant, "value", ATTR_TENSOR, buffer_span(&tensor));
  graph_replace_node(graph, id, draft_wire(constant));
}

static bool pin_constant(Model *model, Pin pin) {
  Span name = pin.name, value = pin.value;
  Context *context = model->context;
  Edge tensor = take_tensor(model, pin);
  if (tensor.node == NO_NODE) {
    graph_report_missing(model->graph, NOWHERE, tensor_id_parse(name).node);
    return false;
  }
  const Node *node = graph_node(model->graph, tensor.node);
  OutputInfo output = node_output(model->graph, node, tensor.port);
  uint64_t element[2] = {0};
  if (tensor.port != 0 || node_output(model->graph, node, 1).status != OUTPUT_NO_SUCH_PORT ||
      !element_type_of(output.type))
    report_error(context, NOWHERE,
                 "%s cannot be pinned: its node must have one output, of numbers or truth values",
                 quoted(context, name));
  else if (!tensor_shapes_agree(output.shape, (TensorShape){0}))
    report_error(context, NOWHERE, "%s cannot be pinned: it has the shape %s, and is no scalar",
                 quoted(context, name), tensor_shape_text(model->arena, output.shape));
  else if (!parse_element(value, element_type_of(output.type), element))
    report_error(context, NOWHERE, "%s cannot be pinned: %s is not a value of its type, %s",
                 quoted(context, name), quoted(context, value), data_type_short_name(output.type));
  else {
    replace_by_const(model->graph, tensor.node, output.type, element);
    return true;
  }
  return false;
}

bool stage_pin_constants(Model *model, Pins pins) {
  bool is_pinned = true;
  for (size_t i = 0; i < pins.count; i++) is_pinned &= pin_constant(model, pins.items[i]);
  return is_pinned;
}
