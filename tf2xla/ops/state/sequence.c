// Reads and writes of a sequence's elements. A constant index is checked. One that is known only at
// run time is clamped, as a module cannot stop where TensorFlow would.
#include "tf2xla/ops/state/sequence.h"

#include "hlo/build/interval.h"
#include "tf2xla/ops/array/indexing.h"

static const char *noun(Sequence sequence) { return store_kind_name(sequence.store->kind); }

static int64_t room(Sequence sequence) {
  if (*sequence.elements) return dim(*sequence.elements, 0);
  return sequence.store->capacity < 0 ? 0 : sequence.store->capacity;
}

static Value zeros(Sequence sequence, Ints element) {
  Builder *builder = sequence.op->builder;
  return full(builder, sequence.store->type, dims_insert(builder, element, 0, room(sequence)), 0);
}

Store *sequence_new(Lowering *op, Store store) {
  store.name = op->node->name;
  if (store.flags & STORE_COUNTED) store.size = scalar(op->builder, TYPE_S32, 0);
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

static Value writable(Sequence sequence, ElementType type, Ints element) {
  Lowering *op = sequence.op;
  require(op, type == sequence.store->type, "it writes %s to %s of another type", type_name(type),
          noun(sequence));
  TensorShape held = held_shape(sequence);
  require(op, tensor_shapes_agree(held, (TensorShape){element.items, element.count}),
          "it writes an element of the shape %s to %s whose elements are %s, but all must be alike",
          dims_text(op->builder, element), noun(sequence), tensor_shape_text(op->arena, held));
  return *sequence.elements ? *sequence.elements : zeros(sequence, element);
}

int64_t sequence_length(Sequence sequence) {
  if (!(sequence.store->flags & STORE_COUNTED)) return sequence.store->capacity;
  const char *why = NULL;
  const Literal *size = fold(sequence.store->size, &why);
  require(sequence.op, size, "the size of its result is the length of %s, which %s", noun(sequence),
          why);
  require(sequence.op, literal_int(size, 0) >= 0, "more is popped from %s than was pushed",
          noun(sequence));
  return literal_int(size, 0);
}

static Value resized(Value elements, int64_t length) {
  return elements ? with_length(elements, 0, length) : NULL;
}

void sequence_resize(Sequence sequence, int64_t length) {
  Store *store = sequence.store;
  require_whole(sequence);
  if (store->flags & STORE_COUNTED)
    store->contents = resized(store->contents, sequence_length(sequence));
  store->contents = resized(store->contents, length);
  store->gradient = resized(store->gradient, length);
  store->capacity = length;
  store->size = NULL;
  store->flags &= ~(unsigned)STORE_COUNTED;
}

// Whether a loop's condition keeps an index below the length, so that nothing needs to grow.
static bool stays_within(Sequence sequence, Value index) {
  return !(sequence.store->flags & STORE_COUNTED) &&
         interval_of(index).most < (double)room(sequence);
}

// Checks or makes room for the indices if they are constant. Returns whether they are 0, 1, 2...
static bool check_indices(Sequence sequence, Value indices, bool grows) {
  Lowering *op = sequence.op;
  const char *why = NULL;
  const Literal *known = fold(indices, &why);
  if (!known && grows && !stays_within(sequence, indices)) {
    op->builder->hint = "give it its final size from the start, and no dynamic_size";
    refuse(op, "it writes to %s that grows to fit, at an index that %s", noun(sequence), why);
  }
  if (!known) return false;
  bool is_range = true;
  int64_t end = 0;
  for (size_t i = 0; i < known->count; i++) {
    int64_t index = literal_int(known, i);
    require(op, index >= 0 && (grows || index < room(sequence)),
            "the index %lld is out of range for %s of length %lld", (long long)index,
            noun(sequence), (long long)room(sequence));
    is_range &= index == (int64_t)i;
    if (index >= end) end = index + 1;
  }
  if (grows && end > sequence_length(sequence)) sequence_resize(sequence, end);
  return is_range;
}

static Value scalar_index(Lowering *op, Value index) {
  require(op, element_count(index) == 1, "its index should be a scalar, but is %s",
          shape_text(index));
  return reshape(index, NO_INTS);
}

// A loop that never runs may still index a sequence with no elements.
static Value element_at(Value elements, Value index) {
  Builder *builder = builder_of(elements);
  if (dim(elements, 0)) return squeeze(dynamic_slice_axis(elements, 0, index, 1), 0);
  return full(builder, type_of(elements), dims_from(builder, dims_of(elements), 1), 0);
}

Value sequence_read(Sequence sequence, Value index, TensorShape declared) {
  Value elements = readable(sequence, declared);
  index = scalar_index(sequence.op, index);
  check_indices(sequence, index, false);
  return element_at(elements, index);
}

Value sequence_first(Sequence sequence, int64_t count, TensorShape declared) {
  Value elements = readable(sequence, declared);
  require(sequence.op, count <= room(sequence), "it takes %lld elements from %s of length %lld",
          (long long)count, noun(sequence), (long long)room(sequence));
  return slice_axis(elements, 0, 0, count);
}

Value sequence_gather(Sequence sequence, Value indices, TensorShape declared) {
  Value elements = readable(sequence, declared);
  int64_t count = dim(indices, 0);
  if (check_indices(sequence, indices, false) || !room(sequence)) return resized(elements, count);
  return gather_along(elements, indices, 0, 0);
}

void sequence_write(Sequence sequence, Value index, Value element, bool grows) {
  index = scalar_index(sequence.op, index);
  check_indices(sequence, index, grows);
  Value elements = writable(sequence, type_of(element), dims_of(element));
  if (sequence.adds && *sequence.elements) element = add(element_at(elements, index), element);
  *sequence.elements =
      room(sequence) ? dynamic_update_axis(elements, expand_dims(element, 0), 0, index) : elements;
}

void sequence_unstack(Sequence sequence, Value elements, bool grows) {
  Builder *builder = sequence.op->builder;
  int64_t count = dim(elements, 0);
  if (count) check_indices(sequence, scalar_int(builder, TYPE_S64, count - 1), grows);
  Value old = writable(sequence, type_of(elements), dims_from(builder, dims_of(elements), 1));
  if (sequence.adds && *sequence.elements) elements = add(slice_axis(old, 0, 0, count), elements);
  *sequence.elements =
      count == room(sequence)
          ? elements
          : concatenate(VALUES(elements, slice_axis(old, 0, count, room(sequence))), 0);
}

void sequence_scatter(Sequence sequence, Value indices, Value elements, bool grows) {
  Builder *builder = sequence.op->builder;
  require(sequence.op, dim(indices, 0) == dim(elements, 0), "it has %lld indices for %s",
          (long long)dim(indices, 0), shape_text(elements));
  if (check_indices(sequence, indices, grows)) {
    sequence_unstack(sequence, elements, false);
    return;
  }
  ElementType type = type_of(elements);
  Value old = writable(sequence, type, dims_from(builder, dims_of(elements), 1));
  Scope *combiner = scatter_combiner(builder, sequence.adds ? HLO_ADD : HLO_COPY, type);
  *sequence.elements = scatter_rows(old, indices, elements, combiner);
}

// Whether there is a place for one more. With no limit, the array grows while its size is constant.
static bool make_room_to_push(Sequence sequence, Value element) {
  Store *store = sequence.store;
  if (!element || store->gradient) return false;
  if (store->capacity >= 0) return true;
  if (!fold(store->size, NULL)) return false;
  int64_t length = sequence_length(sequence);
  Value elements = writable(sequence, type_of(element), dims_of(element));
  store->contents = length < room(sequence) ? elements : resized(elements, length + 1);
  return true;
}

void sequence_push(Sequence sequence, Datum element) {
  Store *store = sequence.store;
  Builder *builder = sequence.op->builder;
  if (!(store->flags & STORE_COUNTED)) {
    require(sequence.op, element.tensor, "it pushes what is not a tensor");
    sequence_write(sequence, scalar_int(builder, TYPE_S32, store->capacity), element.tensor, true);
    return;
  }
  if (make_room_to_push(sequence, element.tensor))
    sequence_write(sequence, store->size, element.tensor, false);
  else *overflow_mark(store) = scalar(builder, TYPE_PRED, 0);
  store->size = add(store->size, scalar_like(store->size, 1));
}

Value sequence_pop(Sequence sequence, TensorShape declared) {
  Store *store = sequence.store;
  if (store->flags & STORE_COUNTED) {
    store->size = subtract(store->size, scalar_like(store->size, 1));
    return sequence_read(sequence, store->size, declared);
  }
  Value index = scalar_int(sequence.op->builder, TYPE_S32, store->capacity - 1);
  Value last = sequence_read(sequence, index, declared);
  sequence_resize(sequence, store->capacity - 1);
  return last;
}

void sequence_concatenate(Sequence sequence, TensorShape declared) {
  Lowering *op = sequence.op;
  Value elements = sequence_first(sequence, sequence_length(sequence), declared);
  require(op, rank_of(elements) > 1, "its elements are scalars, which have no axis to join along");
  int64_t count = dim(elements, 0), each = dim(elements, 1);
  Ints dims = dims_with(op->builder, dims_from(op->builder, dims_of(elements), 1), 0, count * each);
  set_output(op, 0, reshape(elements, dims));
  set_output(op, 1, broadcast_to(scalar_int(op->builder, TYPE_S64, each), INTS(count)));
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
