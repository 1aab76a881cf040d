// Copying, taking apart and committing lists of data.
#include "tf2xla/rule/datums.h"

Datums input_datums(Lowering *op, size_t first) {
  size_t count = op->input_count - first;
  return (Datums){arena_copy(op->arena, count ? op->inputs + first : NULL, count * sizeof(Datum)),
                  count};
}

size_t *datums_first_holders(Arena *arena, Datums datums) {
  size_t *holders = NEW_ARRAY(arena, size_t, datums.count);
  Table seen = {arena};
  for (size_t i = 0; i < datums.count; i++) {
    holders[i] = i;
    if (!holds_resource(datums.items[i])) continue;
    TableEntry *entry =
        table_entry(&seen, (Span){(const char *)&datums.items[i].store, sizeof(Store *)});
    if (!entry->value) entry->value = &holders[i];
    holders[i] = *(size_t *)entry->value;
  }
  return holders;
}

Datums datums_copy(Arena *arena, Datums datums) {
  const size_t *holders = datums_first_holders(arena, datums);
  Datum *copy = arena_copy(arena, datums.items, datums.count * sizeof *copy);
  for (size_t i = 0; i < datums.count; i++)
    if (copy[i].store)
      copy[i].store = holders[i] == i ? store_copy(arena, copy[i].store) : copy[holders[i]].store;
  return (Datums){copy, datums.count};
}

Datums datums_outcome(Arena *arena, Datums arguments, Datums results) {
  const size_t *holders = datums_first_holders(arena, arguments);
  DatumVec outcome = {0};
  for (size_t i = 0; i < arguments.count; i++)
    if (holds_resource(arguments.items[i]) && holders[i] == i)
      vec_push(arena, &outcome, (Datum){.store = arguments.items[i].store});
  for (size_t i = 0; i < results.count; i++) vec_push(arena, &outcome, results.items[i]);
  return (Datums){outcome.items, outcome.count};
}

Datums datums_resources(Arena *arena, Datums datums) {
  return datums_outcome(arena, datums, (Datums){0});
}

Values datums_values(Arena *arena, Datums datums) {
  ValueVec values = {0};
  for (size_t at = 0; at < datums.count; at++) {
    const Datum *datum = &datums.items[at];
    if (datum->tensor) vec_push(arena, &values, datum->tensor);
    for (int64_t axis = 0; datum->sizes && axis < rank_of(datum->tensor); axis++)
      if (datum->sizes[axis]) vec_push(arena, &values, datum->sizes[axis]);
    for (size_t part = 0; datum->store && part < STORE_PARTS; part++)
      if (datum->store->parts[part]) vec_push(arena, &values, datum->store->parts[part]);
  }
  return VALUES_OF(values);
}

void datums_assign(Datums datums, Values values) {
  const Value *next = values.items;
  for (size_t at = 0; at < datums.count; at++) {
    Datum *datum = &datums.items[at];
    if (datum->tensor) datum->tensor = *next++;
    if (datum->sizes) {
      Value *sizes =
          NEW_ARRAY(builder_of(datum->tensor)->arena, Value, dims_of(datum->tensor).count);
      for (int64_t axis = 0; axis < rank_of(datum->tensor); axis++)
        if (datum->sizes[axis]) sizes[axis] = *next++;
      datum->sizes = sizes;
    }
    for (size_t part = 0; datum->store && part < STORE_PARTS; part++)
      if (datum->store->parts[part]) datum->store->parts[part] = *next++;
  }
}

static void describe_ints(Buffer *key, Ints ints) {
  wire_append_varint(key, ints.count);
  for (size_t i = 0; i < ints.count; i++) wire_append_varint(key, (uint64_t)ints.items[i]);
}

static void describe_value(Buffer *key, Value value) {
  describe_ints(key, value ? INTS(type_of(value), is_constant(value)) : NO_INTS);
  if (value) describe_ints(key, dims_of(value));
}

void datums_describe(Buffer *key, Datums datums) {
  const size_t *holders = datums_first_holders(key->arena, datums);
  for (size_t i = 0; i < datums.count; i++) {
    const Store *store = datums.items[i].store;
    describe_value(key, datums.items[i].tensor);
    const Value *sizes = datums.items[i].sizes;
    describe_ints(key, INTS(sizes != NULL));
    for (int64_t axis = 0; sizes && axis < rank_of(datums.items[i].tensor); axis++)
      describe_value(key, sizes[axis]);
    describe_ints(key, store ? INTS((int64_t)holders[i], store->kind, store->type, store->capacity,
                                    store->flags, store->element_shape.unknown_rank,
                                    datums.items[i].is_gradient)
                             : NO_INTS);
    if (!store) continue;
    describe_ints(key, (Ints){store->element_shape.dims, store->element_shape.rank});
    describe_ints(key, INTS((int64_t)store->bounded_axes, store->is_mixed, store->common != NULL));
    if (store->common) describe_ints(key, store->common->shape->dims);
    if (store->common) describe_ints(key, literal_ints(key->arena, store->common));
    for (size_t part = 0; part < STORE_PARTS; part++) describe_value(key, store->parts[part]);
  }
}

void datums_commit(Lowering *op, Datums arguments, Datums outcome) {
  Datums resources = datums_resources(op->arena, arguments);
  size_t results = outcome.count - resources.count;
  require(op, results == op->output_count, "it has %zu output%s, but its function gives %zu",
          op->output_count, plural(op->output_count), results);
  const size_t *holders = datums_first_holders(op->arena, outcome);
  for (size_t i = 0; i < outcome.count; i++) {
    Datum datum = outcome.items[i];
    if (i < resources.count) {
      Store *original = resources.items[i].store;
      Span name = original->name; // The outcome may be that of an earlier call on another store.
      *original = *datum.store;
      original->name = name;
      continue;
    }
    if (holders[i] < resources.count) datum.store = resources.items[holders[i]].store;
    op->outputs[i - resources.count] = datum;
  }
}
