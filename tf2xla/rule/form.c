// Forms, and the making alike of what branches give.
#include "tf2xla/rule/form.h"

static bool is_sequence(Datum datum) { return datum.store && store_is_sequence(datum.store); }

Form form_of(Arena *arena, Datum datum) {
  const Store *store = is_sequence(datum) ? datum.store : NULL;
  Value array = store ? store->contents : datum.tensor;
  size_t rank = array ? dims_of(array).count : store != NULL;
  Form form = {NEW_ARRAY(arena, FormAxis, rank), rank};
  for (size_t axis = 0; array && axis < rank; axis++) {
    form.axes[axis].bound = dims_of(array).items[axis];
    form.axes[axis].is_bounded = store
                                     ? axis && axis <= 64 && (store->bounded_axes >> (axis - 1) & 1)
                                     : datum.sizes && datum.sizes[axis];
  }
  if (!store) return form;
  if (!array) form.axes[0].bound = size_max(store->capacity, 0);
  form.axes[0].is_bounded = store->flags & (STORE_COUNTED | STORE_BOUNDED);
  return form;
}

bool form_join(Arena *arena, Form *form, Form other) {
  bool is_wider = false;
  for (size_t axis = 0; axis < form->rank && axis < other.rank; axis++) {
    FormAxis *own = &form->axes[axis], more = other.axes[axis];
    bool varies = own->is_bounded || more.is_bounded || own->bound != more.bound;
    is_wider |= varies != own->is_bounded || more.bound > own->bound;
    *own = (FormAxis){size_max(own->bound, more.bound), varies};
  }
  if (other.rank <= form->rank) return is_wider;
  FormAxis *axes = arena_copy(arena, other.axes, other.rank * sizeof *axes);
  if (form->rank) axes[0] = form->axes[0];
  *form = (Form){axes, other.rank};
  return true;
}

static void conform_sequence(Builder *builder, Store *store, Form form) {
  FormAxis length = form.axes[0];
  if (!(store->flags & STORE_COUNTED)) {
    if (length.is_bounded && !(store->flags & STORE_BOUNDED)) {
      store->size = extent_value(builder, (Extent){store->capacity});
      store->flags |= STORE_BOUNDED;
    }
    store->capacity = length.bound;
  }
  for (size_t axis = 1; store->contents && axis < form.rank; axis++) {
    if (!form.axes[axis].is_bounded) continue;
    if (axis > 64) builder_fail(builder, "only the first 64 axes of an element can vary in size");
    Ints dims = dims_of(store->contents), each = dims_from(builder, dims, 1);
    if (!store->extents)
      store->extents = broadcast_to(negate(constant_ints(builder, TYPE_S32, each)),
                                    INTS(dims.items[0], length_of(each)));
    store->bounded_axes |= (uint64_t)1 << (axis - 1);
    store->contents = with_length(store->contents, (int64_t)axis, form.axes[axis].bound);
  }
  if (store->contents) store->contents = with_length(store->contents, 0, length.bound);
  if (store->extents) store->extents = with_length(store->extents, 0, length.bound);
  if (store->gradient && !(store->flags & STORE_COUNTED))
    store->gradient = with_length(store->gradient, 0, length.bound);
}

static bool has_form(Arena *arena, Datum datum, Form form) {
  Form own = form_of(arena, datum);
  for (size_t axis = 0; axis < own.rank; axis++)
    if (own.axes[axis].bound != form.axes[axis].bound ||
        own.axes[axis].is_bounded != form.axes[axis].is_bounded)
      return false;
  return true;
}

void datum_conform(Builder *builder, Datum *datum, Form form) {
  if (has_form(builder->arena, *datum, form)) return;
  if (datum->store) {
    conform_sequence(builder, datum->store, form);
    return;
  }
  Bounded x = datum_bounded(*datum);
  Extents extents = extents_of(x);
  for (size_t axis = 0; axis < form.rank; axis++)
    extents.items[axis] = (Extent){form.axes[axis].bound,
                                   form.axes[axis].is_bounded ? size_of(x, (int64_t)axis) : NULL};
  *datum = bounded_datum(bounded(x.data, extents));
}

bool datums_are_alike(Datum a, Datum b) {
  if (!a.tensor != !b.tensor || !a.store != !b.store) return false;
  if (a.store && (a.store->kind != b.store->kind || a.is_gradient != b.is_gradient)) return false;
  Value x = a.store ? a.store->contents : a.tensor, y = b.store ? b.store->contents : b.tensor;
  if (!x || !y) return true;
  if (a.store && !is_sequence(a)) return shape_equal(shape_of(x), shape_of(y));
  return type_of(x) == type_of(y) && rank_of(x) == rank_of(y);
}

static const char *extent_text(Arena *arena, const Store *store) {
  if (store->capacity < 0) return "no greatest length";
  return arena_format(arena, "%s %lld", store->flags & STORE_COUNTED ? "room for" : "the length",
                      (long long)store->capacity)
      .data;
}

bool store_adopt(Lowering *op, Store *store, const Store *model) {
  require(
      op, store->capacity == model->capacity && !((store->flags ^ model->flags) & STORE_COUNTED),
      "%s has %s on one path and %s on another, but in HLO a shape cannot change",
      store_kind_name(store->kind), extent_text(op->arena, store), extent_text(op->arena, model));
  bool knows_less = (model->is_mixed || model->common) && store_note_element(store, model->common);
  bool gains_parts = false;
  for (size_t part = 0; part < STORE_PARTS; part++) {
    if (store->parts[part] || !model->parts[part]) continue;
    store->parts[part] = full_like(model->parts[part], 0);
    gains_parts = true;
  }
  if (!gains_parts) return knows_less;
  store->type = model->type;
  store->element_shape = model->element_shape;
  store->bounded_axes |= model->bounded_axes;
  return true;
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

static void unify_position(Lowering *op, const Datums *outcomes, const Branch *branches,
                           size_t count, size_t at) {
  Datum *first = &outcomes[0].items[at], fullest = *first;
  if (!has_common_value(outcomes, count, at)) {
    for (size_t b = 0; b < count; b++) outcomes[b].items[at] = (Datum){0};
    return;
  }
  Form form = form_of(op->arena, *first);
  for (size_t b = 1; b < count; b++) {
    Datum other = outcomes[b].items[at];
    require(op, datums_are_alike(fullest, other), "one branch gives %s where another gives %s",
            datum_text(fullest), datum_text(other));
    if (other.store && other.store->contents) fullest = other;
    form_join(op->arena, &form, form_of(op->arena, other));
  }
  for (size_t b = 0; b < count; b++) {
    branch_resume(branches[b].scope);
    datum_conform(op->builder, &outcomes[b].items[at], form);
    branch_leave(branches[b].scope);
  }
  for (size_t b = 1; first->store && b < count; b++)
    store_adopt(op, first->store, outcomes[b].items[at].store);
  for (size_t b = 1; first->store && b < count; b++)
    store_adopt(op, outcomes[b].items[at].store, first->store);
}

void datums_unify(Lowering *op, const Datums *outcomes, const Branch *branches, size_t count) {
  const size_t *holders = datums_first_holders(op->arena, outcomes[0]);
  for (size_t b = 1; b < count; b++) {
    require(op, outcomes[b].count == outcomes[0].count,
            "its branches give different numbers of results");
    require(op,
            memcmp(holders, datums_first_holders(op->arena, outcomes[b]),
                   outcomes[0].count * sizeof *holders) == 0,
            "its branches give different resources, and HLO cannot choose one at run time");
  }
  for (size_t at = 0; at < outcomes[0].count; at++)
    unify_position(op, outcomes, branches, count, at);
}
