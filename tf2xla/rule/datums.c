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

// The next place in a datum that holds a value, or NULL.
static Value *next_slot(Datum *datum, size_t *part) {
  if (!datum->store) return (*part)++ == 0 && datum->tensor ? &datum->tensor : NULL;
  while (*part < STORE_PARTS)
    if (datum->store->parts[(*part)++]) return &datum->store->parts[*part - 1];
  return NULL;
}

Values datums_values(Arena *arena, Datums datums) {
  ValueVec values = {0};
  for (size_t i = 0; i < datums.count; i++) {
    size_t part = 0;
    for (Value *slot; (slot = next_slot(&datums.items[i], &part));) vec_push(arena, &values, *slot);
  }
  return VALUES_OF(values);
}

void datums_assign(Datums datums, Values values) {
  for (size_t i = 0, next = 0; i < datums.count; i++) {
    size_t part = 0;
    for (Value *slot; (slot = next_slot(&datums.items[i], &part));) *slot = values.items[next++];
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
    describe_ints(key, store ? INTS((int64_t)holders[i], store->kind, store->type, store->capacity,
                                    store->flags, store->element_shape.unknown_rank,
                                    datums.items[i].is_gradient)
                             : NO_INTS);
    if (!store) continue;
    describe_ints(key, (Ints){store->element_shape.dims, store->element_shape.rank});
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

static const char *extent_text(Arena *arena, const Store *store) {
  if (store->capacity < 0) return "no greatest length";
  return arena_format(arena, "%s %lld", store->flags & STORE_COUNTED ? "room for" : "the length",
                      (long long)store->capacity)
      .data;
}

// Gives a store the parts that only `model` has, as zeros. Returns whether there were any.
// Refuses two that differ in length.
static bool store_adopt_parts(Lowering *op, Store *store, const Store *model) {
  require(
      op, store->capacity == model->capacity && !((store->flags ^ model->flags) & STORE_COUNTED),
      "%s has %s on one path and %s on another, but in HLO a shape cannot change",
      store_kind_name(store->kind), extent_text(op->arena, store), extent_text(op->arena, model));
  bool is_changed = false;
  for (size_t part = 0; part < STORE_PARTS; part++) {
    if (store->parts[part] || !model->parts[part]) continue;
    store->parts[part] = full_like(model->parts[part], 0);
    is_changed = true;
  }
  if (!is_changed) return false;
  store->type = model->type;
  store->element_shape = model->element_shape;
  return true;
}

bool datums_match_stores(Lowering *op, Datums start, Datums next) {
  bool is_stable = true;
  for (size_t i = 0; i < start.count; i++) {
    Store *first = start.items[i].store;
    if (!first) continue;
    if (store_adopt_parts(op, first, next.items[i].store)) is_stable = false;
    store_adopt_parts(op, next.items[i].store, first);
  }
  return is_stable;
}

// Branches hand different things to their gradients in the same optional. That is no fault unless
// it is opened, so such a position is left without a value, as is one that some branch leaves so.
static bool has_common_value(const Datums *outcomes, size_t count, size_t at) {
  Value held = NULL;
  for (size_t b = 0; b < count; b++) {
    Datum datum = outcomes[b].items[at];
    if (!datum.tensor && !datum.store) return false;
    if (!datum.store || datum.store->kind != STORE_OPTIONAL || !datum.store->contents) continue;
    if (held && !shape_equal(shape_of(held), shape_of(datum.store->contents))) return false;
    held = datum.store->contents;
  }
  return true;
}

// Makes one position of the branches' outcomes hold the same parts in all.
static void unify_position(Lowering *op, const Datums *outcomes, size_t count, size_t at) {
  Datum *first = &outcomes[0].items[at];
  bool has_value = has_common_value(outcomes, count, at);
  for (size_t b = 0; b < count; b++) {
    Datum *other = &outcomes[b].items[at];
    if (!has_value) *other = (Datum){0};
    require(op, !first->store == !other->store, "one branch gives %s where another gives %s",
            datum_text(*first), datum_text(*other));
    if (!first->store) continue;
    require(op,
            first->store->kind == other->store->kind && first->is_gradient == other->is_gradient,
            "its branches give %s and %s", datum_text(*first), datum_text(*other));
    store_adopt_parts(op, first->store, other->store);
  }
  for (size_t b = 1; first->store && b < count; b++)
    store_adopt_parts(op, outcomes[b].items[at].store, first->store);
}

void datums_unify(Lowering *op, const Datums *outcomes, size_t count) {
  const size_t *holders = datums_first_holders(op->arena, outcomes[0]);
  for (size_t b = 1; b < count; b++) {
    require(op, outcomes[b].count == outcomes[0].count,
            "its branches give different numbers of results");
    require(op,
            memcmp(holders, datums_first_holders(op->arena, outcomes[b]),
                   outcomes[0].count * sizeof *holders) == 0,
            "its branches give different resources, and HLO cannot choose one at run time");
  }
  for (size_t at = 0; at < outcomes[0].count; at++) unify_position(op, outcomes, count, at);
}

void check_loop_variable(Lowering *op, const char *name, Datum before, Datum after) {
  bool is_resource = holds_resource(before);
  require(op,
          !is_resource || (after.store == before.store && after.is_gradient == before.is_gradient),
          "loop variable %s goes from one resource to another", name);
  require(op,
          !before.tensor == !after.tensor && !before.store == !after.store &&
              (!before.store || before.store->kind == after.store->kind),
          "loop variable %s goes from %s to %s", name, datum_text(before), datum_text(after));
  Value old = before.store ? before.store->contents : before.tensor;
  Value new = after.store ? after.store->contents : after.tensor;
  require(op, !old || !new || shape_equal(shape_of(old), shape_of(new)),
          "loop variable %s goes from %s to %s, but in HLO a loop's shapes cannot change", name,
          shape_text(old), shape_text(new));
}
