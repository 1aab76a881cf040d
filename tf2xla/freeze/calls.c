// Handles that are passed to functions. A function that is given a frozen one gets a variant, which
// takes the value instead.
#include "base/limits.h"
#include "graph/function_body.h"
#include "graph/value/tensor_shape.h"
#include "proto/fields.h"
#include "proto/schema/tf_op.pb-c.h"
#include "tf2xla/freeze/handles.h"

// A function as it is with certain handles for arguments.
typedef struct {
  Span name;
  Handle *arguments; // One for each; the type is DT_INVALID where it is no handle.
  Handles results;   // These point at the arguments.
  bool is_followed;  // False while it is being, so that recursion is not.
} Variant;

static Span retyped_arg(Arena *arena, Span arg, const Handle *handle) {
  if (!handle || !handle->is_frozen) return arg;
  Buffer wire = {.arena = arena};
  wire_put_bytes(&wire, ArgDef_name, wire_get_bytes(arg, ArgDef_name));
  wire_put_varint(&wire, ArgDef_type, (uint64_t)handle->type);
  return buffer_span(&wire);
}

static void write_signature(Buffer *out, const Function *function, const Variant *variant) {
  Span rest = wire_get_message(out->arena, function->wire, FunctionDef_signature);
  size_t start = wire_begin(out, FunctionDef_signature), inputs = 0, outputs = 0;
  wire_put_bytes(out, OpDef_name, variant->name);
  for (WireField field; wire_next(&rest, &field);) {
    if (wire_is(&field, OpDef_input_arg, WIRE_BYTES))
      wire_put_bytes(out, field.number,
                     retyped_arg(out->arena, field.bytes, &variant->arguments[inputs++]));
    else if (wire_is(&field, OpDef_output_arg, WIRE_BYTES))
      wire_put_bytes(out, field.number,
                     retyped_arg(out->arena, field.bytes, variant->results.items[outputs++]));
    else if (field.number != OpDef_name) buffer_append(out, field.whole);
  }
  wire_end(out, start);
}

static void write_result(Buffer *out, const HandleTrace *trace, Span entry) {
  Span text = wire_get_bytes(entry, MapEntry_value), rest = text;
  Edge edge = {graph_find(trace->graph, span_split(&rest, ':')), 0};
  size_t start = wire_begin(out, FunctionDef_ret);
  wire_put_bytes(out, MapEntry_key, wire_get_bytes(entry, MapEntry_key));
  wire_put_bytes(out, MapEntry_value, rest.size ? trace_input_text(trace, edge, text) : text);
  wire_end(out, start);
}

// What describes a frozen argument as a handle, or would let TensorFlow swap in another function.
static bool is_stale(const WireField *field, const Function *function, const Variant *variant) {
  if (field->number == FunctionDef_attr) {
    Span name = wire_get_bytes(field->bytes, MapEntry_key);
    return span_is(name, "_input_shapes") || span_starts_with(name, SPAN("api_")) ||
           span_ends_with(name, SPAN("_function_name"));
  }
  uint64_t index = wire_get_varint(field->bytes, MapEntry_key);
  return (field->number == FunctionDef_arg_attr ||
          field->number == FunctionDef_resource_arg_unique_id) &&
         index < function->signature->n_input_arg && variant->arguments[index].is_frozen;
}

static Span write_variant(HandleTrace *trace, const Function *function, const FunctionBody *body,
                          const Variant *variant) {
  Buffer out = {.arena = trace->graph->arena};
  NodeWires nodes = {0};
  write_signature(&out, function, variant);
  for (NodeId id = 0; id < body->first_argument; id++) trace_write_node(trace, id, &nodes);
  for (size_t i = 0; i < nodes.count; i++)
    wire_put_bytes(&out, FunctionDef_node_def, nodes.items[i]);
  Span rest = function->wire;
  for (WireField field; wire_next(&rest, &field);) {
    if (wire_is(&field, FunctionDef_ret, WIRE_BYTES)) write_result(&out, trace, field.bytes);
    else if (field.number > FunctionDef_node_def && !is_stale(&field, function, variant))
      buffer_append(&out, field.whole);
  }
  return buffer_span(&out);
}

static Span fresh_function_name(const HandleTrace *trace, Span name) {
  Span fresh = arena_format(trace->graph->arena, "%.*s_frozen", SPAN_ARGS(name));
  for (size_t number = table_count(trace->variants); table_get(trace->library->functions, fresh);
       number++)
    fresh = arena_format(trace->graph->arena, "%.*s_frozen_%zu", SPAN_ARGS(name), number);
  return fresh;
}

static void follow_function(const HandleTrace *caller, const Function *function, Span call,
                            Handles arguments, Variant *variant) {
  Arena *arena = caller->graph->arena;
  const FunctionBody *body = function_body_new(caller->library, function, call);
  // A handle inside a list argument would need the list split.
  if (!body || body->argument_types.count != arguments.count ||
      function->signature->n_input_arg != arguments.count ||
      function->signature->n_output_arg != body->results.count)
    return;
  HandleTrace trace = trace_new(body->graph, caller->library, caller->variants, caller->depth + 1);
  bool has_frozen = false;
  variant->arguments = NEW_ARRAY(arena, Handle, arguments.count);
  for (size_t i = 0; i < arguments.count; i++) {
    if (!arguments.items[i]) continue;
    variant->arguments[i] = (Handle){arguments.items[i]->type, arguments.items[i]->is_frozen};
    has_frozen |= arguments.items[i]->is_frozen;
    trace_bind(&trace, body->first_argument + (NodeId)i, &variant->arguments[i]);
  }
  trace_follow(&trace);
  variant->results =
      (Handles){NEW_ARRAY(arena, Handle *, body->results.count), body->results.count};
  for (size_t i = 0; i < body->results.count; i++)
    variant->results.items[i] = trace_handle(&trace, body->results.items[i]);
  variant->name = has_frozen ? fresh_function_name(caller, function->name) : function->name;
  if (has_frozen)
    graph_set_function(caller->library, write_variant(&trace, function, body, variant));
  variant->is_followed = true;
}

// Only a warning, since a variable that is kept need not be followed.
static bool is_within_limits(const HandleTrace *trace, const Function *function) {
  bool is_too_deep = trace->depth >= LIMIT_CALL_DEPTH;
  if (!is_too_deep && table_count(trace->variants) <= LIMIT_FROZEN_FUNCTIONS) return true;
  Context *context = trace->graph->context;
  report_warning(context, location_of_file(trace->library->file.source),
                 "variables are not followed into function %s: the limit is %d %s",
                 quoted(context, function->name),
                 is_too_deep ? LIMIT_CALL_DEPTH : LIMIT_FROZEN_FUNCTIONS,
                 is_too_deep ? "nested calls" : "copies of functions");
  return false;
}

// NULL if the handles cannot be followed into it.
static const Variant *find_variant(const HandleTrace *trace, const Function *function, Span call,
                                   Handles arguments) {
  Buffer key = {.arena = trace->graph->arena};
  wire_put_bytes(&key, 1, call);
  for (size_t i = 0; i < arguments.count; i++) {
    const Handle *handle = arguments.items[i];
    wire_append_varint(&key, !handle ? 0 : !handle->is_frozen ? 1 : 2 + (uint64_t)handle->type);
  }
  TableEntry *slot = table_entry(trace->variants, buffer_span(&key));
  if (!slot->value) {
    slot->value = NEW(key.arena, Variant);
    if (is_within_limits(trace, function))
      follow_function(trace, function, call, arguments, slot->value);
  }
  const Variant *variant = slot->value;
  return variant->is_followed ? variant : NULL;
}

typedef struct {
  HandleTrace *trace;
  Handles arguments;
  Handles results; // The caller's handles, once a function has given them.
} Call;

// Returns the name to call instead, with NULL data if the handles cannot be followed. Every
// function of one call but a loop's condition must return the same handles.
static Span follow_into(Call *call, Span name, Span attrs, uint32_t attr_field,
                        bool gives_results) {
  Arena *arena = call->trace->graph->arena;
  const Function *function = graph_find_function(call->trace->library, name);
  const Variant *variant =
      function
          ? find_variant(call->trace, function,
                         function_call_node(arena, function, attrs, attr_field), call->arguments)
          : NULL;
  if (!variant) return (Span){0};
  for (size_t i = 0; i < call->arguments.count; i++) {
    Handle *handle = call->arguments.items[i];
    if (handle && !handle->writer) handle->writer = variant->arguments[i].writer;
  }
  if (!gives_results) return variant->name;
  Handles results = {NEW_ARRAY(arena, Handle *, variant->results.count), variant->results.count};
  for (size_t i = 0; i < results.count; i++)
    if (variant->results.items[i])
      results.items[i] = call->arguments.items[variant->results.items[i] - variant->arguments];
  bool agrees = !call->results.items ||
                (call->results.count == results.count &&
                 memcmp(call->results.items, results.items, results.count * sizeof(Handle *)) == 0);
  call->results = results;
  return agrees ? variant->name : (Span){0};
}

// Appends the NameAttrList that names the variant. Returns false if there is none.
static bool append_variant(Call *call, Buffer *out, uint32_t field_number, Span func,
                           bool gives_results) {
  Span name = follow_into(call, wire_get_bytes(func, NameAttrList_name), func, NameAttrList_attr,
                          gives_results);
  size_t start = wire_begin(out, field_number);
  wire_put_bytes(out, NameAttrList_name, name);
  for (WireField attr; wire_next_of(&func, NameAttrList_attr, WIRE_BYTES, &attr);)
    buffer_append(out, attr.whole);
  wire_end(out, start);
  return name.data != NULL;
}

static bool follow_attr(Call *call, NodeDraft *draft, const char *name) {
  Attr attr = draft_attr(draft, name);
  Buffer value = {.arena = draft->arena};
  bool is_followed =
      attr.kind == ATTR_LIST ||
      (attr.kind == ATTR_FUNC &&
       append_variant(call, &value, AttrValue_func, attr.bytes, strcmp(name, "cond") != 0));
  AttrItems items = attr_items(attr, ATTR_FUNC);
  for (Attr item; is_followed && attr_next_item(&items, &item);)
    is_followed = append_variant(call, &value, ListValue_func, item.bytes, true);
  if (attr.kind == ATTR_LIST) draft_set_bytes(draft, name, ATTR_LIST, buffer_span(&value));
  else draft_set_attr(draft, name, buffer_span(&value));
  return is_followed;
}

// The shape given for a handle is that of a scalar, which its value need not have.
static void forget_result_shapes(NodeDraft *draft, Handles results) {
  Attr shapes = draft_attr(draft, "output_shapes");
  Buffer list = {.arena = draft->arena};
  AttrItems items = attr_items(shapes, ATTR_SHAPE);
  size_t index = 0;
  for (Attr item; attr_next_item(&items, &item); index++) {
    if (index < results.count && results.items[index] && results.items[index]->is_frozen)
      tensor_shape_write(&list, ListValue_shape, UNKNOWN_SHAPE);
    else wire_put_bytes(&list, ListValue_shape, item.bytes);
  }
  if (index) draft_set_bytes(draft, "output_shapes", ATTR_LIST, buffer_span(&list));
}

static bool follow_call_of_kind(HandleTrace *trace, NodeId id, Handles inputs,
                                const CallKind *kind) {
  if (kind->first_argument && inputs.items[0]) return false;
  Call call = {trace, {inputs.items + kind->first_argument, inputs.count - kind->first_argument}};
  if (kind->is_loop) call.results = call.arguments; // Its body must hand them back.
  NodeDraft *draft = trace_draft(trace, id);
  for (size_t i = 0; i < COUNT_OF(kind->functions) && kind->functions[i]; i++)
    if (!follow_attr(&call, draft, kind->functions[i])) return false;
  retype_list(draft, kind->input_types, call.arguments);
  retype_list(draft, kind->output_types, call.results);
  forget_result_shapes(draft, call.results);
  trace->changes[id].outputs = call.results;
  return true;
}

bool follow_call(HandleTrace *trace, NodeId id, Handles inputs) {
  const Node *node = graph_node(trace->graph, id);
  const CallKind *kind = node_call_kind(trace->graph, node);
  if (!kind) return false;
  if (kind->op) return follow_call_of_kind(trace, id, inputs, kind);
  Call call = {trace, inputs};
  Span name = follow_into(&call, node->op, node->wire, NodeDef_attr, true);
  if (name.data) trace_draft(trace, id)->op = name;
  trace->changes[id].outputs = call.results;
  return name.data != NULL;
}
