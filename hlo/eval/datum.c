// Reference-counted values, on free lists by size.
#include "hlo/eval/datum.h"

struct Storage {
  uint8_t *bytes;
  size_t references;
  size_t size_class; // SIZE_CLASSES if it is large.
  Arena *own_arena;  // Of large storage that is in use.
  Storage *next_spare;
};

static size_t class_of(size_t size) {
  size_t size_class = 4;
  while (size_class < SIZE_CLASSES && (size_t)1 << size_class < size) size_class++;
  return size_class;
}

static Storage *storage_new(Heap *heap, size_t size) {
  size_t size_class = class_of(size);
  Storage *storage = heap->spare_storage[size_class];
  if (storage) {
    heap->spare_storage[size_class] = storage->next_spare;
  } else {
    storage = NEW(heap->arena, Storage);
    storage->size_class = size_class;
    if (size_class == SIZE_CLASSES) vec_push(heap->arena, &heap->large, storage);
    else storage->bytes = arena_alloc(heap->arena, (size_t)1 << size_class);
  }
  if (size_class == SIZE_CLASSES) {
    storage->own_arena = arena_new(arena_context(heap->arena));
    storage->bytes = arena_alloc(storage->own_arena, size);
  } else {
    memset(storage->bytes, 0, size);
  }
  storage->references = 1;
  return storage;
}

static void storage_release(Heap *heap, Storage *storage) {
  if (!storage || --storage->references) return;
  arena_free(storage->own_arena);
  storage->own_arena = NULL;
  storage->next_spare = heap->spare_storage[storage->size_class];
  heap->spare_storage[storage->size_class] = storage;
}

void heap_free(Heap *heap) {
  for (size_t i = 0; i < heap->large.count; i++) arena_free(heap->large.items[i]->own_arena);
}

static Datum *datum_of(Heap *heap, Array array, Storage *storage) {
  Datum *datum = heap->spare_data;
  if (datum) heap->spare_data = datum->next_spare;
  else datum = NEW(heap->arena, Datum);
  *datum = (Datum){.array = array, .references = 1, .storage = storage};
  return datum;
}

Datum *datum_new_array(Heap *heap, ElementType type, Ints dims) {
  Array array = {type, dims, NULL, box_count(dims)};
  Storage *storage = storage_new(heap, array_bytes(array));
  array.data = storage->bytes;
  return datum_of(heap, array, storage);
}

Datum *datum_new_tuple(Heap *heap, size_t count) {
  Datum *tuple = datum_of(heap, (Array){TYPE_TUPLE}, storage_new(heap, count * sizeof(Datum *)));
  tuple->elements = (Datum **)tuple->storage->bytes;
  tuple->element_count = count;
  return tuple;
}

Datum *datum_new(Heap *heap, const Shape *shape) {
  if (!shape_is_tuple(shape)) return datum_new_array(heap, shape->type, shape->dims);
  Datum *tuple = datum_new_tuple(heap, shape->element_count);
  for (size_t i = 0; i < shape->element_count; i++)
    tuple->elements[i] = datum_new(heap, shape->elements[i]);
  return tuple;
}

Datum *datum_borrow(Heap *heap, const Literal *literal) {
  const Shape *shape = literal->shape;
  if (shape_is_tuple(shape)) {
    Datum *tuple = datum_new_tuple(heap, shape->element_count);
    for (size_t i = 0; i < shape->element_count; i++)
      tuple->elements[i] = datum_borrow(heap, literal->elements[i]);
    return tuple;
  }
  if (!literal->data) return datum_new(heap, shape);
  // Bytes without storage are never written to.
  Array array = {shape->type, shape->dims, (uint8_t *)literal->data, literal->count};
  return datum_of(heap, array, NULL);
}

Datum *datum_reshaped(Heap *heap, const Datum *datum, Ints dims) {
  Array array = datum->array;
  array.dims = dims;
  if (datum->storage) datum->storage->references++;
  return datum_of(heap, array, datum->storage);
}

Datum *datum_writable(Heap *heap, Datum *datum) {
  if (datum->references == 1 && datum->storage && datum->storage->references == 1) return datum;
  Datum *copy = datum_new_array(heap, datum->array.type, datum->array.dims);
  memcpy(copy->array.data, datum->array.data, array_bytes(copy->array));
  datum_set_sizes(heap, copy, datum_sizes(datum));
  datum_release(heap, datum);
  return copy;
}

void datum_release(Heap *heap, Datum *datum) {
  if (!datum || --datum->references) return;
  for (size_t i = 0; i < datum->element_count; i++) datum_release(heap, datum->elements[i]);
  storage_release(heap, datum->storage);
  storage_release(heap, datum->sizes_storage);
  datum->next_spare = heap->spare_data;
  heap->spare_data = datum;
}

void datum_set_sizes(Heap *heap, Datum *datum, Ints sizes) {
  Storage *old = datum->sizes_storage;
  datum->sizes_storage = NULL;
  datum->sizes = NULL;
  if (!ints_equal(sizes, datum->array.dims)) {
    size_t size = sizes.count * sizeof *sizes.items;
    datum->sizes_storage = storage_new(heap, size);
    datum->sizes = memcpy(datum->sizes_storage->bytes, sizes.items, size);
  }
  storage_release(heap, old);
}

const Literal *datum_to_literal(Arena *arena, const Datum *datum) {
  Array array = datum->array;
  if (array.type == TYPE_TUPLE) {
    const Literal **elements = NEW_ARRAY(arena, const Literal *, datum->element_count);
    for (size_t i = 0; i < datum->element_count; i++)
      elements[i] = datum_to_literal(arena, datum->elements[i]);
    return literal_tuple(arena, elements, datum->element_count);
  }
  Ints sizes = datum_sizes(datum);
  if (datum->sizes) {
    array = array_new(arena, array.type, sizes);
    array_copy_corner(arena, sizes, array, datum->array);
  } else if (datum->storage) {
    array.data = arena_copy(arena, array.data, array_bytes(array));
  }
  const Shape *shape =
      sizes.count ? shape_array(arena, array.type, sizes) : shape_scalar(array.type);
  return literal_view(arena, shape, array.data);
}
