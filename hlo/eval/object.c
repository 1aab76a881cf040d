// Reference-counted values, on free lists by size.
#include "hlo/eval/object.h"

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

static Object *object_of(Heap *heap, Array array, Storage *storage) {
  Object *object = heap->spare_objects;
  if (object) heap->spare_objects = object->next_spare;
  else object = NEW(heap->arena, Object);
  *object = (Object){.array = array, .references = 1, .storage = storage};
  return object;
}

Object *object_new_array(Heap *heap, ElementType type, Ints dims) {
  Array array = {type, dims, NULL, box_count(dims)};
  Storage *storage = storage_new(heap, array_bytes(array));
  array.data = storage->bytes;
  return object_of(heap, array, storage);
}

Object *object_new_tuple(Heap *heap, size_t count) {
  Object *tuple = object_of(heap, (Array){TYPE_TUPLE}, storage_new(heap, count * sizeof(Object *)));
  tuple->elements = (Object **)tuple->storage->bytes;
  tuple->element_count = count;
  return tuple;
}

Object *object_new(Heap *heap, const Shape *shape) {
  if (!shape_is_tuple(shape)) return object_new_array(heap, shape->type, shape->dims);
  Object *tuple = object_new_tuple(heap, shape->element_count);
  for (size_t i = 0; i < shape->element_count; i++)
    tuple->elements[i] = object_new(heap, shape->elements[i]);
  return tuple;
}

Object *object_borrow(Heap *heap, const Literal *literal) {
  const Shape *shape = literal->shape;
  if (shape_is_tuple(shape)) {
    Object *tuple = object_new_tuple(heap, shape->element_count);
    for (size_t i = 0; i < shape->element_count; i++)
      tuple->elements[i] = object_borrow(heap, literal->elements[i]);
    return tuple;
  }
  if (!literal->data) return object_new(heap, shape);
  // Bytes without storage are never written to.
  Array array = {shape->type, shape->dims, (uint8_t *)literal->data, literal->count};
  return object_of(heap, array, NULL);
}

Object *object_reshaped(Heap *heap, const Object *object, Ints dims) {
  Array array = object->array;
  array.dims = dims;
  if (object->storage) object->storage->references++;
  return object_of(heap, array, object->storage);
}

Object *object_writable(Heap *heap, Object *object) {
  if (object->references == 1 && object->storage && object->storage->references == 1) return object;
  Object *copy = object_new_array(heap, object->array.type, object->array.dims);
  memcpy(copy->array.data, object->array.data, array_bytes(copy->array));
  object_set_sizes(heap, copy, object_sizes(object));
  object_release(heap, object);
  return copy;
}

void object_release(Heap *heap, Object *object) {
  if (!object || --object->references) return;
  for (size_t i = 0; i < object->element_count; i++) object_release(heap, object->elements[i]);
  storage_release(heap, object->storage);
  storage_release(heap, object->sizes_storage);
  object->next_spare = heap->spare_objects;
  heap->spare_objects = object;
}

void object_set_sizes(Heap *heap, Object *object, Ints sizes) {
  Storage *old = object->sizes_storage;
  object->sizes_storage = NULL;
  object->sizes = NULL;
  if (!ints_equal(sizes, object->array.dims)) {
    size_t size = sizes.count * sizeof *sizes.items;
    object->sizes_storage = storage_new(heap, size);
    object->sizes = memcpy(object->sizes_storage->bytes, sizes.items, size);
  }
  storage_release(heap, old);
}

const Literal *object_to_literal(Arena *arena, const Object *object) {
  Array array = object->array;
  if (array.type == TYPE_TUPLE) {
    const Literal **elements = NEW_ARRAY(arena, const Literal *, object->element_count);
    for (size_t i = 0; i < object->element_count; i++)
      elements[i] = object_to_literal(arena, object->elements[i]);
    return literal_tuple(arena, elements, object->element_count);
  }
  Ints sizes = object_sizes(object);
  if (object->sizes) {
    array = array_new(arena, array.type, sizes);
    array_copy_corner(arena, sizes, array, object->array);
  } else if (object->storage) {
    array.data = arena_copy(arena, array.data, array_bytes(array));
  }
  const Shape *shape =
      sizes.count ? shape_array(arena, array.type, sizes) : shape_scalar(array.type);
  return literal_view(arena, shape, array.data);
}
