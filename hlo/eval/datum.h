// The values of a running module. They count their references, so that memory is reused as soon as
// a value dies, and a long loop needs no more than one turn of it does.
#ifndef TFPREP_HLO_EVAL_DATUM_H
#define TFPREP_HLO_EVAL_DATUM_H

#include "hlo/eval/array.h"
#include "hlo/ir/literal.h"

typedef struct Storage Storage;
typedef struct Datum Datum;

// An array, a tuple or a token, as `array.type` says.
struct Datum {
  Array array; // With dynamic dimensions at their bounds.
  Datum **elements;
  size_t element_count;
  const int64_t *sizes; // How much of each dimension is in use, or NULL for all.
  size_t references;
  Storage *storage, *sizes_storage; // NULL for what is borrowed.
  Datum *next_spare;
};

enum { SIZE_CLASSES = 17 }; // Powers of two, up to 64 KiB. Anything larger has its own arena.

// Start one as (Heap){.arena = arena}, and call heap_free before the arena is freed.
typedef struct {
  Arena *arena;
  Datum *spare_data;
  Storage *spare_storage[SIZE_CLASSES + 1];
  Vec(Storage *) large;
} Heap;

void heap_free(Heap *heap);

// Each of these returns one reference. Dimensions are never copied: they must outlive the value.

// Zeros, of a shape whose size has been checked.
Datum *datum_new(Heap *heap, const Shape *shape);
Datum *datum_new_array(Heap *heap, ElementType type, Ints dims);
// The caller sets the elements, giving up a reference to each.
Datum *datum_new_tuple(Heap *heap, size_t count);
// Shares the literal's bytes.
Datum *datum_borrow(Heap *heap, const Literal *literal);
// The same bytes under other dimensions, all in use.
Datum *datum_reshaped(Heap *heap, const Datum *datum, Ints dims);
// Trades a reference for one to an equal array that nothing else sees.
Datum *datum_writable(Heap *heap, Datum *datum);

static inline Datum *datum_retain(Datum *datum) {
  datum->references++;
  return datum;
}

// Does nothing for NULL.
void datum_release(Heap *heap, Datum *datum);

// For an array that is not yet shared.
void datum_set_sizes(Heap *heap, Datum *datum, Ints sizes);

static inline Ints datum_sizes(const Datum *datum) {
  return datum->sizes ? (Ints){datum->sizes, datum->array.dims.count} : datum->array.dims;
}

// A literal of the part in use. Borrowed bytes stay borrowed.
const Literal *datum_to_literal(Arena *arena, const Datum *datum);

#endif
