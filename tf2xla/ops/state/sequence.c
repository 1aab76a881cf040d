// Reads and writes of a sequence's elements. A constant index is checked. One that is known only at
// run time is clamped, as a module cannot stop where TensorFlow would.
#include "tf2xla/ops/state/sequence.h"

#include "base/limits.h"
#include "tf2xla/ops/array/indexing.h"
#include "tf2xla/ops/bounded/bounded.h"
#include "tf2xla/ops/math/formula.h"
#include "tf2xla/rule/form.h"

static const char *noun(Sequence sequence) { return store_kind_name(sequence.store->kind); }

static int64_t room(Sequence sequence) {
  if (*sequence.elements) return dim(*sequence.elements, 0);
  return sequence.store->capacity < 0 ? 0 : sequence.store->capacity;
}

static Value zeros(Sequence sequence, Ints element) {
  Builder *builder = sequence.op->builder;
  return full(builder, sequence.store->type, dims_insert(builder, element, 0, room(sequence)), 0);
}

Store *sequence_new(Lowering *op, Store store, Extent length) {
  store.name = op->node->name;
  store.capacity = length.bound;
  store.size = store.flags & STORE_COUNTED ? scalar(op->builder, TYPE_S32, 0) : length.size;
  if (length.size) store.flags |= STORE_BOUNDED;
  store.is_mixed = !(store.flags & STORE_COUNTED) || !type_is(store.type, KIND_INTEGER | KIND_PRED);
  TensorShape shape = store.element_shape;
  if (store.type && store.capacity >= 0 && tensor_shape_is_defined(shape))
    store.contents = zeros((Sequence){op, &store, &store.contents}, (Ints){shape.dims, shape.rank});
  return store_copy(op->arena, &store);
}

// Pushes that no array can hold are only counted, since loops often collect values for a gradient
// that nobody takes. The mark is a part, so that loops and branches carry it.
static Value *overflow_mark(Store *store) {
  return store->flags & STORE_COUNTED ? &store->gradient : NULL;
}

static void require_whole(Sequence sequence) {
  Lowering *op = sequence.op;
  const Value *mark = overflow_mark(sequence.store);
  if (!mark || !*mark) return;
  const char *name = quoted(op->graph->context, sequence.store->name);
  require(op, sequence.store->type, "it reads %s, %s whose elements are not tensors", name,
          noun(sequence));
  op->builder->hint = "give the loop a constant maximum_iterations, or the list a greatest length";
  refuse(op, "it reads %s, %s that grows in a loop with no limit known at compile time", name,
         noun(sequence));
}

// Each dimension from whichever knows it.
static TensorShape combine_shapes(Lowering *op, TensorShape a, TensorShape b) {
  require(op, tensor_shapes_agree(a, b), "the elements are both %s and %s, but all must be alike",
          tensor_shape_text(op->arena, a), tensor_shape_text(op->arena, b));
  if (a.unknown_rank || b.unknown_rank) return a.unknown_rank ? b : a;
  int64_t *dims = NEW_ARRAY(op->arena, int64_t, a.rank);
  for (size_t i = 0; i < a.rank; i++) dims[i] = a.dims[i] < 0 ? b.dims[i] : a.dims[i];
  return (TensorShape){dims, a.rank};
}

static TensorShape held_shape(Sequence sequence) {
  if (!*sequence.elements) return sequence.store->element_shape;
  Ints dims = dims_from(sequence.op->builder, dims_of(*sequence.elements), 1);
  for (size_t axis = 0; axis < dims.count && axis < 64; axis++)
    if (sequence.store->bounded_axes >> axis & 1)
      dims = dims_with(sequence.op->builder, dims, (int64_t)axis, UNKNOWN_DIM);
  return (TensorShape){dims.items, dims.count};
}

static Value readable(Sequence sequence, TensorShape declared) {
  Lowering *op = sequence.op;
  require_whole(sequence);
  // An element that was never written would take the declared shape, so the two must agree.
  TensorShape shape = combine_shapes(op, held_shape(sequence), declared);
  if (*sequence.elements) return *sequence.elements;
  if (sequence.store->contents) return full_like(sequence.store->contents, 0);
  if (tensor_shape_is_defined(shape)) return zeros(sequence, (Ints){shape.dims, shape.rank});
  op->builder->hint = "give it an element_shape with every size";
  refuse(op, "it reads %s, %s, before any write has settled the shape of its elements, %s",
         quoted(op->graph->context, sequence.store->name), noun(sequence),
         tensor_shape_text(op->arena, shape));
}

// What is declared of a size that varies is so at run time, or else TensorFlow stops.
static Bounded as_declared(Bounded x, int64_t first_axis, TensorShape declared) {
  for (size_t i = 0; i < declared.rank && first_axis + (int64_t)declared.rank == rank_of(x.data);
       i++)
    if (declared.dims[i] >= 0 && is_bounded_on(x, first_axis + (int64_t)i))
      x = bounded_with(x, first_axis + (int64_t)i, (Extent){declared.dims[i]});
  return x;
}

// Makes the sequence fit a stack of elements, and returns them as it holds them.
static Bounded make_writable(Sequence sequence, Bounded rows) {
  Lowering *op = sequence.op;
  Store *store = sequence.store;
  require(op, type_of(rows.data) == store->type, "it writes %s to %s of another type",
          type_name(type_of(rows.data)), noun(sequence));
  rows = as_declared(rows, 1, store->element_shape);
  Ints element = dims_from(op->builder, dims_of(rows.data), 1);
  TensorShape held = held_shape(sequence), given = known_shape(rows);
  given = (TensorShape){given.dims + 1, given.rank - 1};
  bool is_alike = tensor_shapes_agree(held, given);
  require(op,
          is_alike || (held.rank == given.rank && tensor_shapes_agree(store->element_shape, given)),
          "it writes an element of the shape %s to %s whose elements are %s, but all must be alike",
          dims_text(op->builder, element), noun(sequence), tensor_shape_text(op->arena, held));
  if (!*sequence.elements) *sequence.elements = zeros(sequence, element);
  if (!store->extents && is_alike && tensor_shape_is_defined(given)) return rows;
  require(op, !sequence.adds && (!store->gradient || store->flags & STORE_COUNTED),
          "the elements of an array that has a gradient cannot vary in size");
  Datum datum = {.store = store};
  Form form = form_of(op->arena, datum), wanted = form_of(op->arena, bounded_datum(rows));
  wanted.axes[0] = form.axes[0];
  form_join(op->arena, &form, wanted);
  datum_conform(op->builder, &datum, form);
  for (int64_t axis = 1; axis < rank_of(rows.data); axis++)
    if (form.axes[axis].is_bounded)
      rows = bounded_with(rows, axis, (Extent){form.axes[axis].bound, size_of(rows, axis)});
  return rows;
}

// For `extents`: the sizes of each of a stack of elements.
static Value extents_rows(Bounded rows) {
  ValueVec sizes = {0};
  for (int64_t axis = 1; axis < rank_of(rows.data); axis++)
    vec_push(builder_of(rows.data)->arena, &sizes, size_of(rows, axis));
  return broadcast_to(plus(stack(VALUES_OF(sizes), 0), 1),
                      INTS(dim(rows.data, 0), (int64_t)sizes.count));
}

// The sizes that some rows of `extents` give, from the least and the most of them.
static Value recorded_sizes(Value least, Value most) {
  return choose(is_above(most, 0), plus(most, -1), negate(least));
}

// A stack of elements that has been read, with the same rows of `extents`. In TensorFlow they must
// all have one shape, but for those that were never written.
static Bounded with_extents(Sequence sequence, Value rows, Extent count, Value extents,
                            TensorShape declared) {
  Bounded result = bounded_with((Bounded){rows}, 0, count);
  if (!extents) return result;
  Value zero = scalar_like(extents, 0);
  extents = bounded_fill(bounded_with((Bounded){extents}, 0, count), INTS(0), zero);
  extents = pad_axis(extents, zero, 0, 0, !count.bound);
  extents =
      recorded_sizes(reduce(HLO_MINIMUM, extents, INTS(0)), reduce(HLO_MAXIMUM, extents, INTS(0)));
  for (int64_t axis = 1; axis < rank_of(rows) && axis <= 64; axis++) {
    if (!(sequence.store->bounded_axes >> (axis - 1) & 1)) continue;
    Value size = maximum(squeeze(slice_axis(extents, 0, axis - 1, axis), 0), zero);
    result = bounded_with(result, axis, extent_within(size, dim(rows, axis)));
  }
  return as_declared(result, 1, declared);
}

Value sequence_size(Sequence sequence) {
  const Store *store = sequence.store;
  return store->size ? store->size : scalar_int(sequence.op->builder, TYPE_S32, store->capacity);
}

Extent sequence_length(Sequence sequence) {
  const Store *store = sequence.store;
  if (!store->size) return (Extent){store->capacity};
  const Literal *size = known_value(store->size, NULL);
  if (!size) require_whole(sequence);
  if (!size) return extent_within(store->size, room(sequence));
  require(sequence.op, literal_int(size, 0) >= 0, "more is popped from %s than was pushed",
          noun(sequence));
  return (Extent){literal_int(size, 0)};
}

static Value resized(Value elements, int64_t length) {
  return elements ? with_length(elements, 0, length) : NULL;
}

// What lies past the length of a sequence that is not counted is always zero.
static void set_length(Sequence sequence, Extent length) {
  Store *store = sequence.store;
  for (size_t part = 0; part < STORE_PARTS; part++)
    if (&store->parts[part] != &store->size)
      store->parts[part] = resized(store->parts[part], length.bound);
  store->capacity = length.bound;
  store->size = length.size;
  store->flags = (store->flags & ~(unsigned)(STORE_COUNTED | STORE_BOUNDED)) |
                 (length.size ? STORE_BOUNDED : 0);
}

static Value zero_past(Value rows, Extent length) {
  return rows
             ? bounded_fill(bounded_with((Bounded){rows}, 0, length), INTS(0), scalar_like(rows, 0))
             : NULL;
}

void sequence_resize(Sequence sequence, Extent length) {
  Store *store = sequence.store;
  require_whole(sequence);
  if (store->flags & STORE_COUNTED)
    store->contents = zero_past(store->contents, sequence_length(sequence));
  store->contents = zero_past(store->contents, length);
  store->is_mixed = true;
  store->common = NULL;
  set_length(sequence, length);
}

// Lengthens it, if need be, to hold `count` elements, a number that comes of `source`.
static void grow_to(Sequence sequence, Value count, Value source) {
  Lowering *op = sequence.op;
  Value size = sequence_size(sequence), longer = index_max(convert(size, type_of(count)), count);
  if (interval_of_difference(count, size).most <= 0) return;
  double most = fmax(interval_of(count).most, (double)room(sequence));
  if (most > INT32_MAX) {
    const char *why = "is too large";
    fold(source, &why);
    op->builder->hint =
        "give it its final size from the start, or its loop a constant maximum_iterations";
    refuse(op, "it writes to %s that grows to fit, at an index that has no bound: it %s",
           noun(sequence), why);
  }
  if (sequence.store->flags & STORE_COUNTED) sequence_resize(sequence, sequence_length(sequence));
  set_length(sequence, extent_within(longer, (int64_t)most));
}

// Checks the indices if they are constant, and makes room for them. Returns whether they are
// 0, 1...
static bool check_indices(Sequence sequence, Bounded indices, bool grows) {
  Lowering *op = sequence.op;
  const Literal *known = indices.sizes ? NULL : fold(indices.data, NULL);
  bool is_range = known != NULL, has_end = !grows && !(sequence.store->flags & STORE_BOUNDED);
  int64_t end = 0;
  for (size_t i = 0; known && i < known->count; i++) {
    int64_t index = literal_int(known, i);
    require(op, index >= 0 && (!has_end || index < room(sequence)),
            "the index %lld is out of range for %s of length %lld", (long long)index,
            noun(sequence), (long long)room(sequence));
    is_range &= index == (int64_t)i;
    if (index >= end) end = index + 1;
  }
  if (!grows) return is_range;
  Value count = known ? scalar_int(op->builder, TYPE_S64, end) : count_to_hold(indices);
  grow_to(sequence, count, indices.data);
  return is_range;
}

static Value scalar_index(Lowering *op, Value index) {
  require(op, element_count(index) == 1, "its index should be a scalar, but is %s",
          shape_text(index));
  return reshape(index, NO_INTS);
}

// As a stack of one. A loop that never runs may still index a sequence with no elements.
static Value row_at(Value rows, Value index) {
  if (!rows) return NULL;
  return dim(rows, 0) ? dynamic_slice_axis(rows, 0, index, 1) : with_length(rows, 0, 1);
}

Bounded sequence_read(Sequence sequence, Value index, TensorShape declared) {
  Value elements = readable(sequence, declared);
  index = scalar_index(sequence.op, index);
  check_indices(sequence, (Bounded){index}, false);
  if (sequence.store->common)
    return (Bounded){constant(sequence.op->builder, sequence.store->common)};
  Bounded row = with_extents(sequence, row_at(elements, index), (Extent){1},
                             row_at(sequence.store->extents, index), declared);
  return (Bounded){squeeze(row.data, 0), row.sizes ? row.sizes + 1 : NULL};
}

Bounded sequence_first(Sequence sequence, Extent count, TensorShape declared) {
  Value elements = readable(sequence, declared);
  require(sequence.op, count.bound <= room(sequence) || sequence.store->flags & STORE_BOUNDED,
          "it takes %lld elements from %s of length %lld", (long long)count.bound, noun(sequence),
          (long long)room(sequence));
  return with_extents(sequence, elements, count, sequence.store->extents, declared);
}

Bounded sequence_gather(Sequence sequence, Bounded indices, TensorShape declared) {
  Value elements = readable(sequence, declared), extents = sequence.store->extents;
  bool is_range = check_indices(sequence, indices, false) || opcode_of(indices.data) == HLO_IOTA;
  if (!is_range && room(sequence)) {
    elements = gather_along(elements, indices.data, 0, 0);
    if (extents) extents = gather_along(extents, indices.data, 0, 0);
  }
  return with_extents(sequence, elements, extent_of(indices, 0), extents, declared);
}

static void write_at(Sequence sequence, Value index, Bounded element) {
  Store *store = sequence.store;
  bool adds = sequence.adds && *sequence.elements;
  Bounded row = make_writable(sequence, bounded_expand_dims(element, 0));
  if (!room(sequence)) return;
  Value new = adds ? add(row_at(*sequence.elements, index), row.data) : row.data;
  *sequence.elements = dynamic_update_axis(*sequence.elements, new, 0, index);
  if (store->extents)
    store->extents = dynamic_update_axis(store->extents, extents_rows(row), 0, index);
}

void sequence_write(Sequence sequence, Value index, Bounded element, bool grows) {
  index = scalar_index(sequence.op, index);
  check_indices(sequence, (Bounded){index}, grows);
  store_note_element(sequence.store, NULL);
  write_at(sequence, index, element);
}

// The first rows of `old`, as many as are in use of `rows`, replaced by those.
static Value over_first_rows(Value old, Value rows, Extent count) {
  int64_t total = dim(old, 0);
  count.bound = size_min(count.bound, total);
  rows = with_length(rows, 0, count.bound);
  if (count.size)
    rows = bounded_fill(bounded_with((Bounded){rows}, 0, count), INTS(0),
                        slice_axis(old, 0, 0, count.bound));
  return concatenate(VALUES(rows, slice_axis(old, 0, count.bound, total)), 0);
}

void sequence_unstack(Sequence sequence, Bounded elements, bool grows) {
  Builder *builder = sequence.op->builder;
  Store *store = sequence.store;
  Extent count = extent_of(elements, 0);
  if (count.size && grows) grow_to(sequence, count.size, count.size);
  if (!count.size && count.bound)
    check_indices(sequence, (Bounded){scalar_int(builder, TYPE_S64, count.bound - 1)}, grows);
  bool adds = sequence.adds && *sequence.elements;
  store_note_element(store, NULL);
  elements = make_writable(sequence, elements);
  Value new =
      adds ? add(with_length(*sequence.elements, 0, count.bound), elements.data) : elements.data;
  *sequence.elements = over_first_rows(*sequence.elements, new, count);
  if (store->extents)
    store->extents = over_first_rows(store->extents, extents_rows(elements), count);
}

void sequence_scatter(Sequence sequence, Bounded indices, Bounded elements, bool grows) {
  Builder *builder = sequence.op->builder;
  Store *store = sequence.store;
  Extent listed = extent_of(indices, 0), given = extent_of(elements, 0);
  require(sequence.op, listed.size || given.size || listed.bound == given.bound,
          "it has %lld indices for %s", (long long)listed.bound, bounded_text(elements));
  indices = bounded_with(indices, 0, extent_agreed(listed, given));
  elements = bounded_with(elements, 0, extent_of(indices, 0));
  bool counts_up = indices.sizes && opcode_of(indices.data) == HLO_IOTA;
  if (counts_up || check_indices(sequence, indices, grows)) {
    sequence_unstack(sequence, elements, counts_up && grows);
    return;
  }
  store_note_element(store, NULL);
  elements = make_writable(sequence, elements);
  Value places = indices_in_use(indices);
  Scope *combiner = scatter_combiner(builder, sequence.adds ? HLO_ADD : HLO_COPY, store->type);
  *sequence.elements = scatter_rows(*sequence.elements, places, elements.data, combiner);
  if (store->extents)
    store->extents =
        scatter_rows(store->extents, places, extents_rows(elements), overwriter(builder, TYPE_S32));
}

// Whether there is a place for one more. With no limit, the array grows while its size has a bound.
static bool make_room_to_push(Sequence sequence, Bounded element) {
  Store *store = sequence.store;
  if (!element.data || store->gradient) return false;
  if (store->capacity >= 0) return true;
  double needed = fmax(interval_of(store->size).most, 0) + 1;
  if (!is_constant(store->size) &&
      needed * fmax((double)shape_byte_size(shape_of(element.data)), 1) > LIMIT_PUSHED_BYTES)
    return false;
  if (needed == INFINITY) return false;
  make_writable(sequence, bounded_expand_dims(element, 0));
  int64_t length = size_max(room(sequence), (int64_t)needed);
  store->contents = resized(store->contents, length);
  store->extents = resized(store->extents, length);
  return true;
}

void sequence_push(Sequence sequence, Datum element) {
  Store *store = sequence.store;
  Builder *builder = sequence.op->builder;
  if (!(store->flags & STORE_COUNTED)) {
    require(sequence.op, element.tensor, "it pushes what is not a tensor");
    sequence_write(sequence, sequence_size(sequence), datum_bounded(element), true);
    return;
  }
  store_note_value(store, element);
  if (make_room_to_push(sequence, datum_bounded(element))) {
    check_indices(sequence, (Bounded){store->size}, false);
    write_at(sequence, store->size, datum_bounded(element));
  } else {
    *overflow_mark(store) = scalar(builder, TYPE_PRED, 0);
  }
  store->size = add(store->size, scalar_like(store->size, 1));
}

Bounded sequence_pop(Sequence sequence, TensorShape declared) {
  Store *store = sequence.store;
  Value size = sequence_size(sequence), index = subtract(size, scalar_like(size, 1));
  Bounded last = sequence_read(sequence, index, declared);
  if (store->flags & STORE_COUNTED) store->size = index;
  else sequence_resize(sequence, extent_within(index, store->capacity));
  return last;
}

// Each element has a length of its own.
static void concatenate_ragged(Sequence sequence, Bounded elements) {
  Lowering *op = sequence.op;
  Extent count = extent_of(elements, 0);
  Value lengths = zero_past(slice_axis(sequence.store->extents, 1, 0, 1), count);
  lengths = recorded_sizes(lengths, lengths);
  Value in_use =
      less(iota(op->builder, TYPE_S32, INTS(count.bound, dim(elements.data, 1)), 1), lengths);
  Bounded places = places_where(flatten(in_use));
  Extents extents = extents_of(places);
  extents_append(&extents, elements, 2, rank_of(elements.data));
  Value rows = reshape(elements.data,
                       dims_with(op->builder, dims_from(op->builder, dims_of(elements.data), 1), 0,
                                 element_count(in_use)));
  set_bounded_output(op, 0, bounded(gather_along(rows, places.data, 0, 0), extents));
  set_bounded_output(op, 1, bounded_with((Bounded){convert(flatten(lengths), TYPE_S64)}, 0, count));
}

void sequence_concatenate(Sequence sequence, TensorShape declared) {
  Lowering *op = sequence.op;
  Bounded elements = sequence_first(sequence, sequence_length(sequence), declared);
  require(op, rank_of(elements.data) > 1,
          "its elements are scalars, which have no axis to join along");
  if (sequence.store->bounded_axes & 1 && (!declared.rank || declared.dims[0] < 0)) {
    Extents whole = extents_of(elements);
    whole.items[1] = (Extent){dim(*sequence.elements, 1)};
    concatenate_ragged(sequence, bounded(*sequence.elements, whole));
    return;
  }
  Extent count = extent_of(elements, 0);
  int64_t each = dim(elements.data, 1);
  Extents extents = {0};
  extents_append(&extents, elements, 1, rank_of(elements.data));
  extents.items[0] =
      (Extent){count.bound * each,
               count.size ? index_multiply(count.size, int_like(count.size, each)) : NULL};
  set_bounded_output(op, 0, bounded_reshape(elements, extents));
  Value lengths = broadcast_to(scalar_int(op->builder, TYPE_S64, each), INTS(count.bound));
  set_bounded_output(op, 1, bounded_with((Bounded){lengths}, 0, count));
}

int64_t common_length_input(Lowering *op, size_t index) {
  Ints lengths = shape_input(op, index);
  for (size_t i = 1; i < lengths.count; i++)
    require(op, lengths.items[i] == lengths.items[0], "%s is %s, but all elements must be alike",
            input_name(op, index), dims_text(op->builder, lengths));
  return lengths.count ? lengths.items[0] : 0;
}

Value split_input_evenly(Lowering *op, size_t index, size_t lengths_index) {
  Value x = input_of_least_rank(op, index, 1);
  Ints lengths = shape_input(op, lengths_index);
  int64_t each = common_length_input(op, lengths_index);
  require(op, size_multiply(op->builder, each, length_of(lengths)) == dim(x, 0),
          "its lengths %s do not add up to the first size of %s", dims_text(op->builder, lengths),
          shape_text(x));
  Ints element = dims_with(op->builder, dims_of(x), 0, each);
  return reshape(x, dims_insert(op->builder, element, 0, length_of(lengths)));
}
