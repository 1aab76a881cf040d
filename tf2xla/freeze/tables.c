// A lookup finds the one place where its key could be, and takes the value there if the key is.
// Keys that lie close together give the place through an index; others need a binary search.
#include "tf2xla/freeze/tables.h"

#include "base/format/number.h"
#include "base/io/input.h"
#include "graph/ops/variables.h"
#include "proto/fields.h"
#include "tf2xla/rule/types.h"

// An index may have this many slots for each key, and a few besides.
enum { SLOTS_FOR_A_KEY = 4, SPARE_SLOTS = 1024 };

typedef struct {
  Arena *arena;
  Buffer signature, body;
  size_t node_count;
} FunctionDraft;

typedef struct {
  const char *name;
  DataType type;
} TypeAttr;

#define INPUTS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define TYPES(...) ((const TypeAttr[]){__VA_ARGS__, {0}})

static FunctionDraft function_draft(Arena *arena, Span name) {
  FunctionDraft function = {arena, {.arena = arena}, {.arena = arena}};
  wire_put_bytes(&function.signature, OpDef_name, name);
  return function;
}

static void add_arg(FunctionDraft *function, uint32_t field, const char *name, DataType type) {
  size_t start = wire_begin(&function->signature, field);
  wire_put_bytes(&function->signature, ArgDef_name, span_of(name));
  wire_put_varint(&function->signature, ArgDef_type, (uint64_t)type);
  wire_end(&function->signature, start);
}

// Returns the node's output as inputs spell it. `output` is its name in the op's signature.
static const char *add_draft(FunctionDraft *function, NodeDraft *node, const char *output) {
  node->name =
      arena_format(function->arena, "%.*s_%zu", SPAN_ARGS(node->op), function->node_count++);
  wire_put_bytes(&function->body, FunctionDef_node_def, draft_wire(node));
  return arena_format(function->arena, "%s:%s:0", node->name.data, output).data;
}

static const char *add_op(FunctionDraft *function, const char *op, const char *output,
                          const char *const *inputs, const TypeAttr *types) {
  NodeDraft *node = draft_new(function->arena, SPAN(""), op);
  for (; *inputs; inputs++) draft_add_input(node, span_of(*inputs));
  for (; types->name; types++) draft_set_number(node, types->name, ATTR_TYPE, types->type);
  return add_draft(function, node, output);
}

static const char *add_tensor(FunctionDraft *function, DenseTensor tensor) {
  Span wire = dense_tensor_wire(function->arena, tensor);
  return add_draft(function, draft_constant(function->arena, SPAN(""), wire), "output");
}

// Little-endian, so the first bytes of an int64 are the same number as an int32.
static const char *add_integer(FunctionDraft *function, DataType type, int64_t value) {
  return add_tensor(function,
                    (DenseTensor){type, {0}, {(const char *)&value, data_type_size(type)}});
}

static const char *add_vector(FunctionDraft *function, const int32_t *items, int64_t count) {
  Span bytes = {(const char *)items, (size_t)count * sizeof *items};
  return add_tensor(function, (DenseTensor){DT_INT32, {&count, 1}, bytes});
}

static const char *add_binary(FunctionDraft *function, const char *op, DataType type, const char *x,
                              const char *y) {
  return add_op(function, op, "z", INPUTS(x, y), TYPES({"T", type}));
}

static const char *add_reshape(FunctionDraft *function, DataType type, const char *x,
                               const char *shape) {
  return add_op(function, "Reshape", "output", INPUTS(x, shape),
                TYPES({"T", type}, {"Tshape", DT_INT32}));
}

static const char *add_gather(FunctionDraft *function, DataType type, const char *x,
                              DataType index_type, const char *indices) {
  return add_op(function, "GatherV2", "output",
                INPUTS(x, indices, add_integer(function, DT_INT32, 0)),
                TYPES({"Tparams", type}, {"Tindices", index_type}, {"Taxis", DT_INT32}));
}

static void add_result(FunctionDraft *function, const char *name, DataType type,
                       const char *source) {
  add_arg(function, OpDef_output_arg, name, type);
  size_t start = wire_begin(&function->body, FunctionDef_ret);
  wire_put_bytes(&function->body, MapEntry_key, span_of(name));
  wire_put_bytes(&function->body, MapEntry_value, span_of(source));
  wire_end(&function->body, start);
}

static void finish_function(Graph *graph, const FunctionDraft *function) {
  Buffer wire = {.arena = graph->arena};
  wire_put_bytes(&wire, FunctionDef_signature, buffer_span(&function->signature));
  buffer_append(&wire, buffer_span(&function->body));
  graph_set_function(graph, buffer_span(&wire));
}

// Takes the name with an empty function, until the real one is added.
static Span claim_function_name(Graph *graph, const char *stem) {
  Span name = {0};
  for (size_t number = table_count(graph->functions);
       !name.data || table_get(graph->functions, name); number++)
    name = arena_format(graph->arena, "%s_%zu", stem, number);
  FunctionDraft empty = function_draft(graph->arena, name);
  finish_function(graph, &empty);
  return name;
}

static DataType table_type(const Graph *graph, const Node *table, const char *attr) {
  return (DataType)node_attr(graph, table, attr).integer;
}

bool table_holds_numbers(const Graph *graph, const Node *table) {
  return node_is_table(table) && type_set_has(INDEX, table_type(graph, table, "key_dtype")) &&
         element_type_of(table_type(graph, table, "value_dtype"));
}

TensorShape table_value_shape(const Graph *graph, const Node *table) {
  return tensor_shape_read(graph->arena, node_attr(graph, table, "value_shape").bytes);
}

Substitute table_substitute(Graph *graph, FrozenTable *table, const Node *reader) {
  bool is_find = span_starts_with(reader->op, SPAN("LookupTableFind"));
  Span *name = is_find ? &table->find : &table->size;
  if (!name->size) *name = claim_function_name(graph, is_find ? "table_find" : "table_size");
  return (Substitute){*name, 0};
}

static int64_t key_at(DenseTensor keys, int64_t index) {
  return element_load_int(element_type_of(keys.type),
                          keys.bytes.data + ((size_t)index * data_type_size(keys.type)));
}

// `wanted` lies between the first key and the last.
static const char *add_place(FunctionDraft *function, DenseTensor keys, const char *all,
                             const char *wanted) {
  int64_t count = keys.shape.dims[0], least = key_at(keys, 0);
  uint64_t spread = (uint64_t)key_at(keys, count - 1) - (uint64_t)least;
  if (spread < (uint64_t)count * SLOTS_FOR_A_KEY + SPARE_SLOTS) {
    int32_t *places = NEW_ARRAY(function->arena, int32_t, spread + 1);
    for (int64_t i = 0; i < count; i++) places[key_at(keys, i) - least] = (int32_t)i;
    const char *slot =
        add_binary(function, "Sub", keys.type, wanted, add_integer(function, keys.type, least));
    return add_gather(function, DT_INT32, add_vector(function, places, (int64_t)spread + 1),
                      keys.type, slot);
  }
  const char *row = add_vector(function, (const int32_t[]){1, -1}, 2);
  const char *rows[] = {add_reshape(function, keys.type, all, row),
                        add_reshape(function, keys.type, wanted, row)};
  const char *places = add_op(function, "LowerBound", "output", INPUTS(rows[0], rows[1]),
                              TYPES({"T", keys.type}, {"out_type", DT_INT32}));
  const char *shape = add_op(function, "Shape", "output", INPUTS(wanted),
                             TYPES({"T", keys.type}, {"out_type", DT_INT32}));
  return add_reshape(function, DT_INT32, places, shape);
}

// A row of zeros, so that an empty table has a place to look at.
static DenseTensor one_row(Arena *arena, DenseTensor empty) {
  int64_t *dims = arena_copy(arena, empty.shape.dims, empty.shape.rank * sizeof *dims);
  dims[0] = 1;
  return (DenseTensor){
      empty.type, {dims, empty.shape.rank}, {arena_alloc(arena, sizeof(int64_t)), 0}};
}

static void add_find_function(Graph *graph, Span name, DenseTensor keys, DenseTensor values) {
  FunctionDraft draft = function_draft(graph->arena, name), *function = &draft;
  DataType type = keys.type;
  bool is_empty = keys.shape.dims[0] == 0;
  if (is_empty) keys = one_row(graph->arena, keys);
  if (is_empty) values = one_row(graph->arena, values);
  add_arg(function, OpDef_input_arg, "keys", type);
  add_arg(function, OpDef_input_arg, "default_value", values.type);
  const char *all = add_tensor(function, keys), *wanted = "keys";
  wanted =
      add_binary(function, "Maximum", type, wanted, add_integer(function, type, key_at(keys, 0)));
  wanted = add_binary(function, "Minimum", type, wanted,
                      add_integer(function, type, key_at(keys, keys.shape.dims[0] - 1)));
  const char *place = add_place(function, keys, all, wanted);
  const char *is_found = is_empty
                             ? add_binary(function, "NotEqual", type, "keys", "keys")
                             : add_binary(function, "Equal", type,
                                          add_gather(function, type, all, DT_INT32, place), "keys");
  for (size_t axis = 1; axis < values.shape.rank; axis++)
    is_found = add_op(function, "ExpandDims", "output",
                      INPUTS(is_found, add_integer(function, DT_INT32, -1)),
                      TYPES({"T", DT_BOOL}, {"Tdim", DT_INT32}));
  const char *found =
      add_gather(function, values.type, add_tensor(function, values), DT_INT32, place);
  add_result(function, "values", values.type,
             add_op(function, "SelectV2", "output", INPUTS(is_found, found, "default_value"),
                    TYPES({"T", values.type})));
  finish_function(graph, function);
}

void table_add_functions(Graph *graph, const FrozenTable *table, DenseTensor keys,
                         DenseTensor values) {
  if (table->find.size) add_find_function(graph, table->find, keys, values);
  if (!table->size.size) return;
  FunctionDraft function = function_draft(graph->arena, table->size);
  add_result(&function, "size", DT_INT64, add_integer(&function, DT_INT64, keys.shape.dims[0]));
  finish_function(graph, &function);
}

// Text files.

enum { LINE_NUMBER = -1, WHOLE_LINE = -2 };

// The keys or the values, as they are read.
typedef struct {
  DataType type;
  int64_t field; // Counted from 0, or one of those two.
  Buffer bytes;
} Column;

// Returns false if the line has no such field, or that is no number of the type.
static bool read_field(Column *column, Span line, char delimiter, int64_t line_number) {
  ElementType type = element_type_of(column->type);
  Span text = line;
  for (int64_t i = 0; i <= column->field; i++) {
    if (!line.size) return false;
    text = span_split(&line, delimiter);
  }
  text = span_trim(text);
  span_consume(&text, SPAN("+"));
  int64_t integer = line_number;
  double real;
  uint64_t element[2];
  if (type_is(type, KIND_FLOAT) && column->field != LINE_NUMBER) {
    if (!parse_double(text, &real)) return false;
    element_store_double(type, element, real);
  } else {
    if (!type_is(type, KIND_INTEGER) ||
        (column->field != LINE_NUMBER && !parse_int64(text, &integer)))
      return false;
    element_store_int(type, element, integer);
    if (element_load_int(type, element) != integer) return false;
  }
  buffer_append(&column->bytes, (Span){(const char *)element, type_size(type)});
  return true;
}

// Returns the number of lines, or -1 after reporting.
static int64_t read_columns(Site site, const Source *file, Column *columns) {
  const Graph *graph = site.in->graph;
  const Node *node = site_node(site);
  Span delimiter = node_attr(graph, node, "delimiter").bytes, rest = file->bytes;
  int64_t wanted = node_attr(graph, node, "vocab_size").integer, count = 0;
  uint64_t offset = (uint64_t)node_attr(graph, node, "offset").integer;
  for (; rest.size && count != wanted; count++) {
    Span line = span_split(&rest, '\n');
    for (size_t i = 0; i < 2; i++) {
      if (span_trim(line).size && delimiter.size == 1 &&
          read_field(&columns[i], line, delimiter.data[0], (int64_t)((uint64_t)count + offset)))
        continue;
      report_error(graph->context, location_in_text(file, line.data),
                   "this line has no %s of type %s for the table", i ? "value" : "key",
                   data_type_short_name(columns[i].type));
      return -1;
    }
  }
  if (wanted < 1) wanted = 1;
  if (count >= wanted) return count;
  report_error(graph->context, location_of_file(file),
               "the table needs %lld line%s, and the file has %lld", (long long)wanted,
               plural((size_t)wanted), (long long)count);
  return -1;
}

// A model may name any path, but only its own files are read.
static const Source *open_asset(Site site, const Table *assets) {
  const Graph *graph = site.in->graph;
  const Fact *name = site_input(site, 1);
  Span path = wire_get_bytes(name ? name->constant : SPAN(""), TensorProto_string_val);
  for (TableEntry *each = NULL; (each = table_next(assets, each));)
    if (span_is(path, each->value)) return input_open(graph->arena, each->value);
  node_error(graph, site_node(site),
             "node %s fills a table from a file that is not among the model's assets",
             quoted(graph->context, site_node(site)->name));
  return NULL;
}

Span table_text_function(Graph *graph, Site site, const Table *assets) {
  const Node *table = &site_resource(site, 0)->node, *node = site_node(site);
  Arena *arena = graph->arena;
  Column columns[] = {{table_type(graph, table, "key_dtype"),
                       node_attr(graph, node, "key_index").integer,
                       {.arena = arena}},
                      {table_type(graph, table, "value_dtype"),
                       node_attr(graph, node, "value_index").integer,
                       {.arena = arena}}};
  const Source *file = open_asset(site, assets);
  int64_t count = file ? read_columns(site, file, columns) : -1;
  if (count < 0) return (Span){0};
  Span name = claim_function_name(graph, "table_fill");
  FunctionDraft function = function_draft(arena, name);
  const char *entries[2];
  for (size_t i = 0; i < 2; i++)
    entries[i] = add_tensor(
        &function, (DenseTensor){columns[i].type, {&count, 1}, buffer_span(&columns[i].bytes)});
  add_arg(&function, OpDef_input_arg, "table", DT_RESOURCE);
  add_op(&function, "LookupTableImportV2", "", INPUTS("table", entries[0], entries[1]),
         TYPES({"Tin", columns[0].type}, {"Tout", columns[1].type}));
  finish_function(graph, &function);
  return name;
}
