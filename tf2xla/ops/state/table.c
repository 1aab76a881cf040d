// Lookup tables that the graph itself fills, with integer keys that are known at compile time. A
// store keeps the keys in order, each once. What a table held before the run is not known, so it
// must be filled whole before anything else is done with it.
#include <stdlib.h>

#include "graph/ops/variables.h"
#include "tf2xla/ops/array/indexing.h"
#include "tf2xla/ops/math/ordering.h"
#include "tf2xla/rule/store.h"
#include "tf2xla/rule/translation.h"

enum { FIXED = STORE_READ_ONLY, MUTABLE = 0 };

typedef struct {
  int64_t key, row;
} Entry;

static void lower_table(Lowering *op) {
  Span shared_name = node_shared_name(op->graph, op->node);
  require(op, !op->translation->caller || !shared_name.size,
          "a function can only use a shared table that is passed to it");
  DataType key_type = (DataType)attr_of_kind(op, "key_dtype", ATTR_TYPE).integer;
  require(op, type_set_has(INDEX, key_type),
          "its keys are of type %s, and only integers can be looked up",
          data_type_short_name(key_type));
  Store table = {.kind = STORE_TABLE,
                 .type = type_attr(op, "value_dtype"),
                 .flags = (unsigned)op->rule->variant,
                 .name = op->node->name};
  if (has_attr(op, "value_shape")) table.element_shape = shape_attr(op, "value_shape");
  require(op, tensor_shape_is_defined(table.element_shape), "the shape of its values is not known");
  TableEntry own = {0}, *slot = &own;
  if (!op->translation->caller)
    slot = table_entry(&op->translation->variables, resource_identity(op->graph, op->node));
  if (!slot->value) slot->value = store_copy(op->arena, &table);
  set_store_output(op, 0, slot->value);
}

static Store *filled_table(Lowering *op) {
  Store *table = store_input(op, 0, STORE_TABLE);
  if (table->keys) return table;
  if (op->graph->context->error_count) builder_abandon(op->builder); // That may have been refused.
  op->builder->hint = "`tfprep freeze` makes constants of a table that its model fills as it "
                      "loads, and then only reads";
  refuse(op, "nothing has filled the table %s", quoted(op->graph->context, table->name));
}

static Ints table_keys(Lowering *op, const Store *table) {
  const char *why;
  const Literal *keys = fold(table->keys, &why);
  require(op, keys, "the table's keys must be known at compile time, but their list %s", why);
  return literal_ints(op->arena, keys);
}

static int compare_entries(const void *a, const void *b) {
  const Entry *x = a, *y = b;
  return x->key != y->key ? (x->key > y->key) - (x->key < y->key)
                          : (x->row > y->row) - (x->row < y->row);
}

static void require_same_value(Lowering *op, Value values, Entry a, Entry b) {
  const Literal *known = fold(values, NULL);
  require(op,
          known && !memcmp(literal_at(known, (size_t)a.row), literal_at(known, (size_t)b.row),
                           type_size(type_of(values))),
          "it gives the key %lld two values", (long long)a.key);
}

// Of equal keys the last counts. A key past the rows of `values` is one to remove.
static void set_entries(Lowering *op, Store *table, Ints keys, Value values) {
  Entry *entries = NEW_ARRAY(op->arena, Entry, keys.count);
  for (size_t i = 0; i < keys.count; i++) entries[i] = (Entry){keys.items[i], (int64_t)i};
  qsort(entries, keys.count, sizeof *entries, compare_entries);
  IntVec sorted = {0}, rows = {0};
  for (size_t i = 0; i < keys.count; i++) {
    bool is_replaced = i + 1 < keys.count && entries[i + 1].key == entries[i].key;
    if (is_replaced && table->flags & FIXED)
      require_same_value(op, values, entries[i], entries[i + 1]);
    if (is_replaced || entries[i].row >= dim(values, 0)) continue;
    vec_push(op->arena, &sorted, entries[i].key);
    vec_push(op->arena, &rows, entries[i].row);
  }
  table->keys = constant_ints(op->builder, type_of(input(op, 1)), INTS_OF(sorted));
  table->values =
      rows.count ? gather_along(values, constant_ints(op->builder, TYPE_S64, INTS_OF(rows)), 0, 0)
                 : slice_axis(values, 0, 0, 0);
}

static Ints with_value_dims(Lowering *op, const Store *table, Ints dims) {
  return dims_concat(op->builder, dims,
                     (Ints){table->element_shape.dims, table->element_shape.rank});
}

// A row for each key.
static Value given_values(Lowering *op, const Store *table) {
  Value keys = input(op, 1),
        values = input_of_dims(op, 2, with_value_dims(op, table, dims_of(keys)));
  require(op, type_of(values) == table->type, "the table's values are %s, not %s",
          type_name(table->type), type_name(type_of(values)));
  return reshape(values, with_value_dims(op, table, INTS(element_count(keys))));
}

// A fixed table keeps what it was filled with first.
static void lower_import(Lowering *op) {
  Store *table = store_input(op, 0, STORE_TABLE);
  if (!table->keys || !(table->flags & FIXED))
    set_entries(op, table, ints_input(op, 1), given_values(op, table));
}

static void lower_change(Lowering *op) {
  Store *table = filled_table(op);
  require(op, !(table->flags & FIXED), "the table cannot be changed");
  Value values = op->input_count > 2
                     ? concatenate(VALUES(table->values, given_values(op, table)), 0)
                     : table->values;
  set_entries(op, table, dims_concat(op->builder, table_keys(op, table), ints_input(op, 1)),
              values);
}

static void lower_find(Lowering *op) {
  const Store *table = filled_table(op);
  Value wanted = input(op, 1), otherwise = input(op, 2);
  int64_t count = dim(table->keys, 0);
  Ints dims = with_value_dims(op, table, dims_of(wanted));
  if (!count) {
    set_output(op, 0, broadcast_to(otherwise, dims));
    return;
  }
  Value places = count_below(expand_dims(table->keys, 0), expand_dims(flatten(wanted), 0));
  places = reshape(places, dims_of(wanted));
  Value is_found = equal(gather_along(table->keys, places, 0, 0), wanted);
  while (rank_of(is_found) < length_of(dims)) is_found = expand_dims(is_found, -1);
  set_output(
      op, 0,
      choose(is_found, gather_along(table->values, places, 0, 0), broadcast_to(otherwise, dims)));
}

static void lower_size(Lowering *op) {
  set_output(op, 0, scalar_int(op->builder, TYPE_S64, dim(filled_table(op)->keys, 0)));
}

// TensorFlow promises no order. Here the keys ascend.
static void lower_export(Lowering *op) {
  const Store *table = filled_table(op);
  set_outputs(op, VALUES(table->keys, table->values));
}

const LoweringRule table_rules[] = {
    {"HashTable", lower_table, ANY_TYPE, .variant = FIXED},
    {"HashTableV2", lower_table, ANY_TYPE, .variant = FIXED},
    {"InitializeTable", lower_import, INDEX},
    {"InitializeTableV2", lower_import, INDEX},
    {"LookupTableExportV2", lower_export, INDEX},
    {"LookupTableFind", lower_find, INDEX},
    {"LookupTableFindV2", lower_find, INDEX},
    {"LookupTableImportV2", lower_import, INDEX},
    {"LookupTableInsertV2", lower_change, INDEX},
    {"LookupTableRemoveV2", lower_change, INDEX},
    {"LookupTableSizeV2", lower_size},
    {"MutableHashTableOfTensorsV2", lower_table, ANY_TYPE, .variant = MUTABLE},
    {"MutableHashTableV2", lower_table, ANY_TYPE, .variant = MUTABLE},
    {0},
};
