#include "graph/saved/meta_graph.h"

#include <stdlib.h>

#include "base/io/input.h"
#include "graph/value/attr.h"
#include "proto/fields.h"
#include "proto/intake.h"
#include "proto/schema/tf_saved_model.pb-c.h"

#define INIT_SIGNATURE SPAN("__saved_model_init_op")
#define OWN_CHECKPOINT "variables/variables"

bool is_saved_model_file(const char *path) {
  Span name = span_of(strrchr(path, '/') ? strrchr(path, '/') + 1 : path);
  return span_is(name, "saved_model.pb") || span_is(name, "saved_model.pbtxt");
}

static Span info_of(Arena *arena, Span meta_graph) {
  return wire_get_message(arena, meta_graph, MetaGraphDef_meta_info_def);
}

static bool has_exactly_tags(Arena *arena, Span meta_graph, Span wanted) {
  Table tags = {.arena = arena}, asked = {.arena = arena};
  Span rest = info_of(arena, meta_graph);
  for (WireField tag; wire_next_of(&rest, MetaInfoDef_tags, WIRE_BYTES, &tag);)
    table_entry(&tags, tag.bytes);
  size_t count = table_count(&tags);
  while (wanted.size)
    table_entry(&asked, table_entry(&tags, span_trim(span_split(&wanted, ',')))->key);
  return table_count(&tags) == count && table_count(&asked) == count;
}

static void report_tags(Arena *arena, const ProtoFile *file, const char *tags) {
  Context *context = arena_context(arena);
  Diagnostic *error =
      report_error(context, location_of_file(file->source), "no graph has exactly the tags %s",
                   quoted(context, span_of(tags)));
  Span graphs = file->wire;
  for (WireField graph; wire_next_of(&graphs, SavedModel_meta_graphs, WIRE_BYTES, &graph);) {
    Buffer list = {.arena = arena};
    Span rest = info_of(arena, graph.bytes);
    for (WireField tag; wire_next_of(&rest, MetaInfoDef_tags, WIRE_BYTES, &tag);)
      buffer_format(&list, "%s%.*s", list.size ? "," : "", SPAN_ARGS(tag.bytes));
    report_hint(context, error, "there is --tags %s", quoted(context, buffer_span(&list)));
  }
}

// The data is NULL after reporting.
static Span choose_meta_graph(Arena *arena, const ProtoFile *file, const char *tags) {
  Span rest = file->wire, last = {0};
  size_t count = 0;
  for (WireField graph; wire_next_of(&rest, SavedModel_meta_graphs, WIRE_BYTES, &graph); count++) {
    if (has_exactly_tags(arena, graph.bytes, span_of(tags ? tags : "serve"))) return graph.bytes;
    last = graph.bytes;
  }
  if (count == 1 && !tags) return last;
  if (count == 0)
    report_error(arena_context(arena), location_of_file(file->source),
                 "this SavedModel holds no graph");
  else report_tags(arena, file, tags ? tags : "serve");
  return (Span){0};
}

// A model describes the ops that it uses, which covers custom ones.
static bool add_unknown_ops(Arena *arena, const Source *source, Span meta_graph, OpRegistry *ops) {
  Buffer unknown = {.arena = arena};
  Span rest = wire_get_message(arena, info_of(arena, meta_graph), MetaInfoDef_stripped_op_list);
  for (WireField op; wire_next_of(&rest, OpList_op, WIRE_BYTES, &op);)
    if (!op_registry_find(ops, wire_get_bytes(op.bytes, OpDef_name)))
      buffer_append(&unknown, op.whole);
  return unknown.size == 0 ||
         op_registry_add(ops, input_from_memory(arena, source->name, buffer_span(&unknown)));
}

static bool index_meta_graph(Arena *arena, const ProtoFile *file, Span wire, OpRegistry *ops,
                             MetaGraph *meta) {
  ProtoFile graph_file = *file;
  graph_file.wire = wire_get_message(arena, wire, MetaGraphDef_graph_def);
  if (graph_file.wire.size == 0) {
    report_error(arena_context(arena), location_of_file(file->source), "the graph has no nodes");
    return false;
  }
  graph_file.message_count = wire_count(graph_file.wire, GraphDef_node);
  *meta = (MetaGraph){.wire = wire};
  if (add_unknown_ops(arena, file->source, wire, ops))
    meta->graph = graph_new(arena, &graph_file, ops);
  if (meta->graph) meta->graph->file = *file; // Nodes are located in the whole.
  return meta->graph != NULL;
}

// A file under another name has a checkpoint only if one is beside it, and a pipe has none.
static const char *checkpoint_beside(Arena *arena, const char *path) {
  const char *slash = strrchr(path, '/');
  const char *prefix =
      arena_format(arena, "%.*s" OWN_CHECKPOINT, slash ? (int)(slash + 1 - path) : 0, path).data;
  if (is_saved_model_file(path)) return prefix;
  return input_exists(path) && input_exists(arena_format(arena, "%s.index", prefix).data) ? prefix
                                                                                          : NULL;
}

bool saved_model_read(Arena *arena, const Source *source, const char *tags, OpRegistry *ops,
                      MetaGraph *meta) {
  ProtoFile file;
  if (!intake_read(arena, source, KIND_SAVED_MODEL, &tf__saved_model__descriptor, PROTO_DETECT,
                   &file))
    return false;
  Span wire = choose_meta_graph(arena, &file, tags);
  if (!wire.data || !index_meta_graph(arena, &file, wire, ops, meta)) return false;
  meta->checkpoint = checkpoint_beside(arena, source->name);
  return true;
}

bool meta_graph_read(Arena *arena, const Source *source, OpRegistry *ops, MetaGraph *meta) {
  ProtoFile file;
  return intake_read(arena, source, KIND_META_GRAPH, &tf__meta_graph_def__descriptor, PROTO_DETECT,
                     &file) &&
         index_meta_graph(arena, &file, file.wire, ops, meta);
}

bool meta_graph_has_objects(const MetaGraph *meta) {
  WireField objects;
  return wire_find(meta->wire, MetaGraphDef_object_graph_def, WIRE_BYTES, &objects);
}

NodeId meta_graph_restore_op(const MetaGraph *meta) {
  Span saver = wire_get_message(meta->graph->arena, meta->wire, MetaGraphDef_saver_def);
  Span name = tensor_id_parse(wire_get_bytes(saver, SaverDef_restore_op_name)).node;
  return name.size ? graph_find(meta->graph, name) : NO_NODE;
}

typedef Vec(MapEntry) MapEntries;

static int compare_keys(const void *a, const void *b) {
  return span_compare(((const MapEntry *)a)->key, ((const MapEntry *)b)->key);
}

// The last entry of each key, in the order of the keys.
static MapEntries sorted_map(Arena *arena, Span message, uint32_t field_number) {
  Table last = {.arena = arena};
  MapEntries entries = {0};
  for (WireField field; wire_next_of(&message, field_number, WIRE_BYTES, &field);) {
    MapEntry entry = map_entry_read(arena, field.bytes);
    table_set(&last, entry.key, arena_copy(arena, &entry, sizeof entry));
  }
  for (TableEntry *each = NULL; (each = table_next(&last, each));)
    vec_push(arena, &entries, *(MapEntry *)each->value);
  if (entries.count) qsort(entries.items, entries.count, sizeof *entries.items, compare_keys);
  return entries;
}

static Span map_get(Arena *arena, Span message, uint32_t field_number, Span key) {
  return attr_find(arena, message, field_number, key).wire;
}

static Span collection_items(const MetaGraph *meta, const char *name, uint32_t list_field) {
  Arena *arena = meta->graph->arena;
  Span collection = map_get(arena, meta->wire, MetaGraphDef_collection_def, span_of(name));
  return wire_get_message(arena, collection, list_field);
}

static void add_init_op(const Graph *graph, Span name, EdgeVec *ops) {
  NodeId id = name.size ? graph_find(graph, tensor_id_parse(name).node) : NO_NODE;
  if (id != NO_NODE) vec_push(graph->arena, ops, (Edge){id, CONTROL_PORT});
}

EdgeVec meta_graph_init_ops(const MetaGraph *meta) {
  static const char *const collections[] = {"saved_model_main_op", "legacy_init_op",
                                            "table_initializer"};
  Arena *arena = meta->graph->arena;
  EdgeVec ops = {0};
  Span signature = map_get(arena, meta->wire, MetaGraphDef_signature_def, INIT_SIGNATURE);
  Span output = map_get(arena, signature, SignatureDef_outputs, INIT_SIGNATURE);
  add_init_op(meta->graph, wire_get_bytes(output, TensorInfo_name), &ops);
  for (size_t i = 0; !ops.count && i < COUNT_OF(collections); i++) {
    Span rest = collection_items(meta, collections[i], CollectionDef_node_list);
    for (WireField name; wire_next_of(&rest, NodeList_value, WIRE_BYTES, &name);)
      add_init_op(meta->graph, name.bytes, &ops);
  }
  // A plain graph has no collections, and this is what tf.tables_initializer names its node.
  if (!meta->wire.size) add_init_op(meta->graph, SPAN("init_all_tables"), &ops);
  return ops;
}

// A name that leads out of the folder is no asset.
static void add_asset(const MetaGraph *meta, Span asset, Table *assets) {
  Arena *arena = assets->arena;
  if (!meta->checkpoint || !proto_is_valid(&tf__asset_file_def__descriptor, asset)) return;
  Span name = wire_get_bytes(asset, AssetFileDef_filename), folder = span_of(meta->checkpoint);
  Span tensor =
      wire_get_bytes(wire_get_message(arena, asset, AssetFileDef_tensor_info), TensorInfo_name);
  folder.size -= strlen(OWN_CHECKPOINT);
  if (span_find_byte(name, '/') == SPAN_NOT_FOUND)
    table_set(
        assets, tensor_id_parse(tensor).node,
        (void *)arena_format(arena, "%.*sassets/%.*s", SPAN_ARGS(folder), SPAN_ARGS(name)).data);
}

Table meta_graph_assets(const MetaGraph *meta) {
  Table assets = {meta->graph->arena};
  Span rest = meta->wire;
  for (WireField asset; wire_next_of(&rest, MetaGraphDef_asset_file_def, WIRE_BYTES, &asset);)
    add_asset(meta, asset.bytes, &assets);
  rest = collection_items(meta, "saved_model_assets", CollectionDef_any_list);
  for (WireField any; wire_next_of(&rest, AnyList_value, WIRE_BYTES, &any);)
    add_asset(meta, wire_get_bytes(any.bytes, Any_value), &assets);
  return assets;
}

static SignatureTensors read_tensors(Arena *arena, Span signature, uint32_t field_number) {
  MapEntries entries = sorted_map(arena, signature, field_number);
  SignatureTensors tensors = {0};
  for (size_t i = 0; i < entries.count; i++) {
    Span info = entries.items[i].value,
         shape = wire_get_message(arena, info, TensorInfo_tensor_shape);
    vec_push(arena, &tensors,
             (SignatureTensor){entries.items[i].key, wire_get_bytes(info, TensorInfo_name),
                               data_type_base((DataType)wire_get_varint(info, TensorInfo_dtype)),
                               shape.data ? tensor_shape_read(arena, shape) : UNKNOWN_SHAPE});
  }
  return tensors;
}

Signatures meta_graph_signatures(const MetaGraph *meta) {
  Arena *arena = meta->graph->arena;
  MapEntries entries = sorted_map(arena, meta->wire, MetaGraphDef_signature_def);
  Signatures signatures = {0};
  for (size_t i = 0; i < entries.count; i++) {
    MapEntry entry = entries.items[i];
    if (span_starts_with(entry.key, SPAN("__saved_model_"))) continue;
    vec_push(arena, &signatures,
             (Signature){entry.key, read_tensors(arena, entry.value, SignatureDef_inputs),
                         read_tensors(arena, entry.value, SignatureDef_outputs)});
  }
  return signatures;
}

bool meta_graph_find_signature(const MetaGraph *meta, const char *key, Signature *signature) {
  Context *context = meta->graph->context;
  Signatures all = meta_graph_signatures(meta);
  Span wanted = span_of(key ? key : "serving_default");
  for (size_t i = 0; i < all.count; i++) {
    *signature = all.items[i];
    if (span_equal(signature->key, wanted) || (!key && all.count == 1)) return true;
  }
  Diagnostic *error = report_error(context, location_of_file(meta->graph->file.source),
                                   "the model has no signature %s", quoted(context, wanted));
  for (size_t i = 0; i < all.count; i++)
    report_hint(context, error, "there is --signature %s", quoted(context, all.items[i].key));
  return false;
}
