#include "graph/library.h"

#include "proto/fields.h"
#include "proto/schema/tf_op.pb-c.h"
#include "proto/wire.h"

typedef struct {
  Function function;
  bool is_in_file, is_edited;
} LibraryEntry;

static Span function_signature(Arena *arena, Span wire) {
  return wire_get_message(arena, wire, FunctionDef_signature);
}

static LibraryEntry *entry_for(const Graph *graph, Span wire) {
  Arena *arena = graph->functions->arena;
  Span name = wire_get_bytes(function_signature(arena, wire), OpDef_name);
  TableEntry *slot = table_entry(graph->functions, name);
  if (!slot->value) {
    LibraryEntry *entry = slot->value = NEW(arena, LibraryEntry);
    entry->function = (Function){name, wire, NULL};
  }
  return slot->value;
}

void library_index(Graph *graph, Span library) {
  for (WireField field; wire_next_of(&library, FunctionDefLibrary_function, WIRE_BYTES, &field);)
    entry_for(graph, field.bytes)->is_in_file = true;
}

const Function *graph_find_function(const Graph *graph, Span name) {
  Function *function = table_get(graph->functions, name);
  Arena *arena = graph->functions->arena;
  if (function && !function->signature)
    function->signature =
        proto_unpack(arena, &tf__op_def__descriptor, function_signature(arena, function->wire));
  return function && function->signature ? function : NULL;
}

void graph_set_function(Graph *graph, Span wire) {
  LibraryEntry *entry = entry_for(graph, wire);
  entry->function.wire = wire;
  entry->function.signature = NULL;
  entry->is_edited = true;
}

static void write_function(Rope *out, const LibraryEntry *entry) {
  RopeGap gap = wire_rope_begin(out, FunctionDefLibrary_function);
  rope_append_view(out, entry->function.wire);
  wire_rope_end(out, gap);
}

static void write_edited_library(const Graph *graph, Span library, Rope *out) {
  RopeGap gap = wire_rope_begin(out, GraphDef_library);
  for (WireField field; wire_next(&library, &field);) {
    bool is_function = wire_is(&field, FunctionDefLibrary_function, WIRE_BYTES);
    const LibraryEntry *entry = is_function ? entry_for(graph, field.bytes) : NULL;
    if (entry && entry->is_edited) write_function(out, entry);
    else rope_append_view(out, field.whole);
  }
  wire_rope_end(out, gap);
}

// They go in a library field of their own, which readers merge with any other.
static void write_new_functions(const Graph *graph, Rope *out) {
  Rope functions = {.arena = out->arena};
  for (TableEntry *each = NULL; (each = table_next(graph->functions, each));) {
    const LibraryEntry *entry = each->value;
    if (!entry->is_in_file) write_function(&functions, entry);
  }
  if (functions.size == 0) return;
  RopeGap gap = wire_rope_begin(out, GraphDef_library);
  rope_append_rope(out, &functions);
  wire_rope_end(out, gap);
}

static bool has_edits(const Graph *graph) {
  for (TableEntry *each = NULL; (each = table_next(graph->functions, each));)
    if (((const LibraryEntry *)each->value)->is_edited) return true;
  return false;
}

void library_write_other_fields(const Graph *graph, Rope *out) {
  bool is_edited = has_edits(graph);
  for (size_t i = 0; i < graph->other_fields.count; i++) {
    Span whole = graph->other_fields.items[i];
    WireField library;
    if (is_edited && wire_find(whole, GraphDef_library, WIRE_BYTES, &library))
      write_edited_library(graph, library.bytes, out);
    else rope_append_view(out, whole);
  }
  write_new_functions(graph, out);
}
