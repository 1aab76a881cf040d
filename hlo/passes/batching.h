// Doing an instruction's work for many sets of operands at once. A "batched" value has one more
// axis than the value that it stands for, in front.
#ifndef TFPREP_HLO_PASSES_BATCHING_H
#define TFPREP_HLO_PASSES_BATCHING_H

#include "hlo/passes/match.h"

// Whether this can be done when these of its operands are batched.
bool can_batch(Value model, const bool *is_batched);

// The operands that are not batched serve all `count` sets.
Value batch_like(Value model, Values operands, const bool *is_batched, int64_t count);

// An array as a batch of equal pieces along an axis, each with these dimensions.
Value batch_of_pieces(Value x, int64_t axis, int64_t count, Ints dims);

// The concatenation that a dot sums along, on its left; or NULL. The dot is then the sum of two:
// one of some of those parts, and one of the rest. The next two functions give the operands of
// either.
Value summed_concatenation(Value dot);
Value chosen_parts(Value joined, Values parts, const bool *is_chosen, bool wanted);
Value weights_of_parts(Value dot, Value weights, const bool *is_chosen, bool wanted);

#endif
