// Access to the stores that a node's inputs hold.
#include "tf2xla/rule/store.h"

static const char *const kind_names[] = {
    [STORE_VARIABLE] = "a variable",  [STORE_ARRAY] = "a TensorArray",
    [STORE_STACK] = "a stack",        [STORE_LIST] = "a TensorList",
    [STORE_OPTIONAL] = "an optional", [STORE_TABLE] = "a lookup table",
};

const char *store_kind_name(StoreKind kind) { return kind_names[kind]; }

bool datum_fits(Datum datum, DataType type) {
  type = data_type_base(type);
  if (datum.tensor) return type == DT_RESOURCE || type_of(datum.tensor) == element_type_of(type);
  if (!datum.store) return !element_type_of(type);
  if (!store_is_resource(datum.store)) return type == DT_VARIANT;
  return type == DT_RESOURCE || type == DT_STRING; // Older handles are strings.
}

const char *datum_text(Datum datum) {
  if (datum.tensor) return bounded_text(datum_bounded(datum));
  if (!datum.store) return "a string or a variant";
  return store_kind_name(datum.store->kind);
}

Store *store_copy(Arena *arena, const Store *store) {
  return arena_copy(arena, store, sizeof *store);
}

bool store_note_element(Store *store, const Literal *element) {
  if (store->is_mixed || (element && store->common && literal_equal(element, store->common)))
    return false;
  store->is_mixed = !element || store->common;
  store->common = store->is_mixed ? NULL : element;
  return true;
}

void store_note_value(Store *store, Datum element) {
  Value x = store->is_mixed || element.sizes ? NULL : element.tensor;
  bool may_set_size =
      x && has_kind(x, KIND_INTEGER | KIND_PRED) && element_count(x) <= MOST_PINNED_ITEMS;
  store_note_element(store, may_set_size ? fold(x, NULL) : NULL);
}

Store *store_input(Lowering *op, size_t index, StoreKind kind) {
  require(op, index < op->input_count, "it has too few inputs");
  Datum datum = op->inputs[index];
  if (datum.tensor && kind == STORE_VARIABLE) {
    Store frozen = {.contents = datum.tensor, .type = type_of(datum.tensor)};
    frozen.flags = STORE_READ_ONLY;
    return store_copy(op->arena, &frozen);
  }
  require(op, datum.store && datum.store->kind == kind, "%s is not %s", input_name(op, index),
          kind_names[kind]);
  return datum.store;
}

void set_store_output(Lowering *op, size_t index, Store *store) {
  require(op, index < op->output_count, "it has too few outputs");
  op->outputs[index] = (Datum){.store = store};
}

Value read_variable(Lowering *op, size_t index) {
  const Store *variable = store_input(op, index, STORE_VARIABLE);
  if (!variable->contents && op->graph->context->error_count)
    builder_abandon(op->builder); // The write may have been refused.
  require(op, variable->contents, "it reads the variable %s, which has no value yet",
          quoted(op->graph->context, variable->name));
  return variable->contents;
}

void write_variable(Lowering *op, size_t index, Value value) {
  Store *variable = store_input(op, index, STORE_VARIABLE);
  require(op, op->inputs[index].store, "it writes a variable that has been frozen to a constant");
  Context *context = op->graph->context;
  if (variable->flags & STORE_READ_ONLY) {
    op->builder->hint = "remove \"readonly: true\" from its entry in the Config";
    refuse(op, "it writes the variable %s, which is read-only", quoted(context, variable->name));
  }
  bool is_local = variable->flags & STORE_LOCAL;
  require(op,
          is_local ? type_of(value) == variable->type
                   : shape_equal(shape_of(value), shape_of(variable->contents)),
          "it writes %s to the variable %s, which is %s", shape_text(value),
          quoted(context, variable->name),
          is_local ? type_name(variable->type) : shape_text(variable->contents));
  variable->contents = value;
}
