// State that is more than a tensor: a variable, a table, a TensorArray, a stack or a list. Calls,
// branches and loops carry a store as its parts, and treat all kinds alike.
//
// A resource is one Store that its ops change in place, in the order of the control edges. A list
// is a value: an op that changes one makes a copy.
#ifndef TFPREP_TF2XLA_RULE_STORE_H
#define TFPREP_TF2XLA_RULE_STORE_H

#include "tf2xla/rule/rule.h"

typedef enum {
  STORE_VARIABLE,
  STORE_ARRAY,
  STORE_STACK,
  STORE_TABLE,
  STORE_LIST,
  STORE_OPTIONAL
} StoreKind;

enum { STORE_PARTS = 4 };

typedef struct Store {
  // A part that is NULL stands for zeros whose shape no write has fixed yet. Once set, it keeps
  // its shape. If a loop sets it, the loop is lowered again, starting from such zeros.
  union {
    struct {
      Value contents; // A variable's value, or all the elements along a leading axis.
      Value size;     // The number of elements in use, as an s32 scalar, if the kind counts them.
      Value gradient; // The contents of an array's gradient.
      Value extents;  // s32[elements, rank], if any axis is bounded: see below.
    };
    struct {
      Value keys, values; // Of a table, once it is filled.
    };
    Value parts[STORE_PARTS];
  };
  uint64_t bounded_axes; // Of the elements, as bits.
  // The constant that everything put in so far has been, unless `is_mixed`. NULL if nothing has.
  const Literal *common;
  bool is_mixed;
  // The rest is fixed when the store is made.
  StoreKind kind;
  ElementType type;
  int64_t capacity;          // In elements; negative if it is not known.
  TensorShape element_shape; // As far as it was declared.
  unsigned flags;            // STORE_READ_ONLY and its kin.
  Span name;                 // For messages.
  Span *gradient_source;     // Of an array: which gradient it holds. Its copies share this.
} Store;

// A row of `extents` has one more than each size of an element that was written while they varied.
// Any other element may never have been written, and so has minus the sizes that all had before,
// or zeros. Where elements must be alike, the first kind decides.

enum {
  STORE_READ_ONLY = 1,
  STORE_COUNTED = 2,  // Its length is `size`, and not its capacity.
  STORE_GROWS = 4,    // A write past the end lengthens it.
  STORE_LOCAL = 8,    // A variable that starts out unset, and takes the shape of each value.
  STORE_BOUNDED = 16, // Its length is `size`, of which its capacity is the bound.
};

static inline bool store_is_resource(const Store *store) { return store->kind < STORE_LIST; }

static inline bool store_is_sequence(const Store *store) {
  return store->kind == STORE_ARRAY || store->kind == STORE_STACK || store->kind == STORE_LIST;
}

static inline bool holds_resource(Datum datum) {
  return datum.store && store_is_resource(datum.store);
}

// Such as "a stack".
const char *store_kind_name(StoreKind kind);

// Whether a datum can stand where a signature has this type.
bool datum_fits(Datum datum, DataType type);
const char *datum_text(Datum datum);

Store *store_copy(Arena *arena, const Store *store);

// Takes into `common` one more thing that is put in: a constant, or NULL for anything else. Returns
// whether that changed what is known.
bool store_note_element(Store *store, const Literal *element);

// The same for a value. Only a few integers count as a constant, since only they can set a size.
void store_note_value(Store *store, Datum element);

// The store that an input holds; refuses any other kind. A tensor in the place of a variable, as
// freezing leaves it, counts as a read-only one.
Store *store_input(Lowering *op, size_t index, StoreKind kind);
void set_store_output(Lowering *op, size_t index, Store *store);

// The value of the variable that an input holds.
Value read_variable(Lowering *op, size_t index);

// Refuses a read-only variable, and a value of another type or shape.
void write_variable(Lowering *op, size_t index, Value value);

#endif
