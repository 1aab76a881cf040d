#include "driver/object/signature_names.h"

#include <stdlib.h>

#include "base/limits.h"

// Names that differ only in "/" and "_" would become one, which no lookup could tell apart.
static bool name_port(Table *taken, Port *port, const char *kind, Span key) {
  Span name = arena_format(taken->arena, "%s_%.*s", kind, SPAN_ARGS(key));
  for (char *c = (char *)name.data; (c = strchr(c, '/'));) *c = '_';
  port->in_class.name = name;
  TableEntry *slot = table_entry(taken, name);
  const Span *earlier = slot->value;
  slot->value = arena_copy(taken->arena, &key, sizeof key);
  Context *context = arena_context(taken->arena);
  if (earlier)
    report_error(context, NOWHERE, "%s and %s would both be %s in the class",
                 quoted(context, *earlier), quoted(context, key), quoted(context, name));
  return !earlier;
}

// By each instruction's index.
static bool *find_used(Arena *arena, const HloComputation *entry) {
  bool *is_used = NEW_ARRAY(arena, bool, entry->instructions.count);
  for (size_t i = 0; i < entry->instructions.count; i++) {
    const HloInstruction *user = entry->instructions.items[i];
    for (size_t k = 0; k < user->operand_count; k++) is_used[user->operands[k]->index] = true;
  }
  return is_used;
}

// That tool drops an input that no output needs. Here it takes no position, but has its name.
static bool name_feeds(const LoweredModel *lowered, SignatureTensors inputs, Table *taken,
                       Ports *ports) {
  Arena *arena = taken->arena;
  const HloComputation *entry = lowered->module->entry;
  const bool *is_used = find_used(arena, entry);
  Table keys = {.arena = arena};
  for (size_t i = inputs.count; i--;)
    table_set(&keys, tensor_id_text(arena, tensor_id_parse(inputs.items[i].tensor)),
              &inputs.items[i].key);
  bool is_named = true;
  for (size_t i = 0; i < lowered->opened.model->config->feeds.count; i++) {
    Port *port = &ports->arguments.items[i];
    TensorId tensor = tensor_id_parse(lowered->interface.parameters.items[i].tensor);
    const Span *key = table_get(&keys, tensor_id_text(arena, tensor));
    is_named &= name_port(taken, port, "feed", key ? *key : port->label);
    port->in_class.is_uncounted = !is_used[entry->parameters[i]->index];
  }
  return is_named;
}

static int compare_names(const void *a, const void *b) {
  return span_compare((*(Port *const *)a)->in_class.name, (*(Port *const *)b)->in_class.name);
}

// The variables to feed are counted, in the order given, or for "all" in that of their names. Any
// other is state that the model keeps to itself.
static bool name_variables(const LoweredModel *lowered, Span to_feed, Table *taken, Ports *ports) {
  Arena *arena = taken->arena;
  const Model *model = lowered->opened.model;
  const ConfigEntries *entries = &model->config->variables;
  const NodeId *nodes = model_find_variables(model);
  bool feeds_all = span_is(to_feed, "all"), is_named = true;
  Table places = {.arena = arena};
  for (size_t place = 0; to_feed.size; place++)
    table_set(&places, span_split(&to_feed, ','), arena_copy(arena, &place, sizeof place));
  Port **sorted = NEW_ARRAY(arena, Port *, entries->count);
  for (size_t i = 0; i < entries->count; i++) {
    Port *port = sorted[i] = &ports->arguments.items[model->config->feeds.count + i];
    Span shared = entries->items[i].id.node;
    Span node = nodes[i] == NO_NODE ? shared : graph_node(model->graph, nodes[i])->name;
    const size_t *place = table_get(&places, table_get(&places, node) ? node : shared);
    is_named &= name_port(taken, port, "param", node);
    port->in_class.is_uncounted = !feeds_all && !place;
    port->in_class.order = place ? *place : 0;
  }
  qsort(sorted, entries->count, sizeof *sorted, compare_names);
  for (size_t i = 0; feeds_all && i < entries->count; i++) sorted[i]->in_class.order = i;
  return is_named;
}

// Feeding the variables is the way to compile a model that few targets' objects can hold.
static void leave_out_huge_values(Context *context, PortList arguments) {
  size_t total = 0;
  for (size_t i = 0; i < arguments.count; i++)
    if (arguments.items[i].initial) total += literal_byte_size(arguments.items[i].initial);
  if (total <= LIMIT_LINKED_WEIGHTS) return;
  report_warning(context, NOWHERE, "the variables take %zu MiB, so those to feed start as zeros",
                 total >> 20);
  for (size_t i = 0; i < arguments.count; i++)
    if (!arguments.items[i].in_class.is_uncounted) arguments.items[i].initial = NULL;
}

bool name_ports_by_signature(const LoweredModel *lowered, const ModelOptions *reading,
                             Ports *ports) {
  Signature signature;
  if (!meta_graph_find_signature(&lowered->opened.meta, reading->signature, &signature))
    return false;
  Table taken = {.arena = reading->arena};
  bool is_named = name_feeds(lowered, signature.inputs, &taken, ports);
  for (size_t i = 0; i < signature.outputs.count; i++)
    is_named &=
        name_port(&taken, &ports->results.items[i], "fetch", signature.outputs.items[i].key);
  is_named &= name_variables(lowered, span_of(reading->keep_variables), &taken, ports);
  leave_out_huge_values(arena_context(reading->arena), ports->arguments);
  return is_named;
}
