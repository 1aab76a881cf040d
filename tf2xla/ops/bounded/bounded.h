// The rules for sizes that depend on data, and what they share. Most fill the padding with
// something harmless, run the op's own rule on the padded arrays, and then give its outputs their
// sizes.
#ifndef TFPREP_TF2XLA_OPS_BOUNDED_BOUNDED_H
#define TFPREP_TF2XLA_OPS_BOUNDED_BOUNDED_H

#include "tf2xla/rule/sizes.h"

// Each ends with {0}.
extern const BoundedRule bounded_elementwise_rules[], bounded_indexing_rules[],
    bounded_movement_rules[], bounded_passing_rules[], bounded_ragged_rules[],
    bounded_reduction_rules[], bounded_selection_rules[], bounded_shape_rules[],
    bounded_sparse_rules[], bounded_spatial_rules[];

static inline void run_own_rule(Lowering *op) { op->rule->lower(op); }

// For an op that takes lists, whose inputs a BoundedRule cannot tell apart.
bool has_known_inputs(Lowering *op, size_t first, size_t count);
bool has_bounded_input(const Lowering *op);

// For an op that treats each item of a batch by itself. The variant is how many axes the batch has,
// or if it is negative, how many follow them.
void lower_bounded_batch(Lowering *op);

// The rest of SparseBincount and RaggedBincount, given the row of each of `values`, or -1.
void set_counts_in_rows(Lowering *op, Bounded values, Value rows, Extent row_count);

// Gives two arrays the same bounds on axes that are equal at run time. Static sizes that differ are
// left for the op's own rule to refuse.
void agree_on_axes(Bounded *a, int64_t a_axis, Bounded *b, int64_t b_axis);
void agree_on_leading_axes(Bounded *a, Bounded *b, int64_t count);

// Stretches arrays so that their bounds broadcast as their sizes do, but for the last `spared` axes
// of each. Returns the extents that they broadcast to, without those.
Extents broadcast_bounds(Bounded *arrays, size_t count, int64_t spared);

// The axis is not negative.
Extents extents_with_axis(Bounded x, int64_t axis, Extent extent);
Bounded bounded_expand_dims(Bounded x, int64_t axis);

// One size of a shape of `total` elements. If it turns out to be -1, it is what the others leave.
Value size_or_missing(Values sizes, size_t axis, Value total);

// With -1 for each index that is out of use, which a scatter then skips.
Value indices_in_use(Bounded indices);

// One more than the greatest index in use, or 0 if there is none.
Value count_to_hold(Bounded indices);

// 0, 1, ... along the first axis, as s32; and which of those rows are in use.
Value positions_of(Value x);
Value rows_in_use(Bounded x);

// Refuses an array that s32 cannot index.
void require_countable(Value x);

// The running sums or maxima of a vector of numbers that are not negative.
Value running(HloOpcode opcode, Value x);

// The places where a vector of flags is true, in order, as s32. Its padding is zeros.
Bounded places_where(Value flags);

Bounded rows_at(Bounded rows, Bounded places);

// Sorts vectors together, stably, by the first and then the next. One more result says where each
// element came from.
Values sort_by_keys(Values keys);

#endif
