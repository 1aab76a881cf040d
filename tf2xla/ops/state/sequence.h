// What TensorLists, TensorArrays and stacks share. The elements have one shape, or one bound on
// it, and lie along the leading axis of one array, which is NULL until a declaration or the first
// write gives that shape.
#ifndef TFPREP_TF2XLA_OPS_STATE_SEQUENCE_H
#define TFPREP_TF2XLA_OPS_STATE_SEQUENCE_H

#include "tf2xla/rule/sizes.h"
#include "tf2xla/rule/store.h"

// A store, with the part of it that holds the elements.
typedef struct {
  Lowering *op;
  Store *store;
  Value *elements;
  bool adds; // A write adds to what is there, as in a gradient.
} Sequence;

// `store` has its kind, type, flags and element shape. If it is counted, `length` is its capacity.
Store *sequence_new(Lowering *op, Store store, Extent length);

// Its number of elements; and the same as an s32 scalar, which needs no bound.
Extent sequence_length(Sequence sequence);
Value sequence_size(Sequence sequence);

// Cuts it, or adds zeros.
void sequence_resize(Sequence sequence, Extent length);

// Readers take what the node says of the elements' shape, in case nothing has been written.
Bounded sequence_read(Sequence sequence, Value index, TensorShape declared);
Bounded sequence_gather(Sequence sequence, Bounded indices, TensorShape declared);
Bounded sequence_first(Sequence sequence, Extent count, TensorShape declared);

// `grows` lets an index past the end lengthen the sequence, so each index must have a bound.
void sequence_write(Sequence sequence, Value index, Bounded element, bool grows);
void sequence_scatter(Sequence sequence, Bounded indices, Bounded elements, bool grows);

// Writes `elements` from index 0 on.
void sequence_unstack(Sequence sequence, Bounded elements, bool grows);

void sequence_push(Sequence sequence, Datum element);
Bounded sequence_pop(Sequence sequence, TensorShape declared);

// Sets outputs 0 and 1 to the elements joined along their first axis, and their sizes on it.
void sequence_concatenate(Sequence sequence, TensorShape declared);

// The one size that an input gives for every element, or 0 if it gives none.
int64_t common_length_input(Lowering *op, size_t index);

// An input cut along its first axis into pieces of the lengths that another gives, stacked.
Value split_input_evenly(Lowering *op, size_t index, size_t lengths_index);

// The rules of ZerosLike and AddN, for lists.
void lower_list_zeros(Lowering *op);
void lower_list_sum(Lowering *op);

#endif
