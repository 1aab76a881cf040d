// The values of a running module. They count their references, so that memory is reused as soon as
// a value dies, and a long loop needs no more than one iteration of it does.
#ifndef TFPREP_HLO_EVAL_OBJECT_H
#define TFPREP_HLO_EVAL_OBJECT_H

#include "hlo/eval/array.h"
#include "hlo/ir/literal.h"

typedef struct Storage Storage;
typedef struct Object Object;

// An array, a tuple or a token, as `array.type` says.
struct Object {
  Array array; // With dynamic dimensions at their bounds.
  Object **elements;
  size_t element_count;
  const int64_t *sizes;          // How much of each dimension is in use, or NULL for all.
  const struct Refusal *refusal; // If set, this only stands in for a value that could not be made.
  size_t references;
  Storage *storage, *sizes_storage; // NULL for what is borrowed.
  Object *next_spare;
};

enum { SIZE_CLASSES = 17 }; // Powers of two, up to 64 KiB. Anything larger has its own arena.

// Start one as (Heap){.arena = arena}, and call heap_free before the arena is freed.
typedef struct {
  Arena *arena;
  Object *spare_objects;
  Storage *spare_storage[SIZE_CLASSES + 1];
  Vec(Storage *) large;
} Heap;

void heap_free(Heap *heap);

// Each of these returns one reference. Dimensions are never copied: they must outlive the value.

// Zeros, of a shape whose size has been checked.
Object *object_new(Heap *heap, const Shape *shape);
Object *object_new_array(Heap *heap, ElementType type, Ints dims);
// The caller sets the elements, giving up a reference to each.
Object *object_new_tuple(Heap *heap, size_t count);
// Shares the literal's bytes.
Object *object_borrow(Heap *heap, const Literal *literal);
// The same bytes under other dimensions, all in use.
Object *object_reshaped(Heap *heap, const Object *object, Ints dims);
// Trades a reference for one to an equal array that nothing else sees.
Object *object_writable(Heap *heap, Object *object);

static inline Object *object_retain(Object *object) {
  object->references++;
  return object;
}

// Does nothing for NULL.
void object_release(Heap *heap, Object *object);

// For an array that is not yet shared.
void object_set_sizes(Heap *heap, Object *object, Ints sizes);

static inline Ints object_sizes(const Object *object) {
  return object->sizes ? (Ints){object->sizes, object->array.dims.count} : object->array.dims;
}

// A literal of the part in use. Borrowed bytes stay borrowed.
const Literal *object_to_literal(Arena *arena, const Object *object);

#endif
