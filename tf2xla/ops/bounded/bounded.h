// The rules for sizes that depend on data, and what they share. Most fill the padding with
// something harmless, run the op's own rule on the padded arrays, and then give its outputs their
// sizes.
#ifndef TFPREP_TF2XLA_OPS_BOUNDED_BOUNDED_H
#define TFPREP_TF2XLA_OPS_BOUNDED_BOUNDED_H

#include "tf2xla/rule/sizes.h"

// Each ends with {0}.
extern const BoundedRule bounded_elementwise_rules[], bounded_indexing_rules[],
    bounded_movement_rules[], bounded_passing_rules[], bounded_reduction_rules[],
    bounded_selection_rules[], bounded_shape_rules[];

static inline void run_own_rule(Lowering *op) { op->rule->lower(op); }

// Gives two arrays the same bounds on axes that are equal at run time. Static sizes that differ are
// left for the op's own rule to refuse.
void agree_on_axes(Bounded *a, int64_t a_axis, Bounded *b, int64_t b_axis);
void agree_on_leading_axes(Bounded *a, Bounded *b, int64_t count);

// Stretches arrays so that their bounds broadcast as their sizes do, but for the last `spared` axes
// of each. Returns the extents that they broadcast to, without those.
Extents broadcast_bounds(Bounded *arrays, size_t count, int64_t spared);

// With -1 for each index that is out of use, which a scatter then skips.
Value indices_in_use(Bounded indices);

// One more than the greatest index in use, or 0 if there is none.
Value count_to_hold(Bounded indices);

// The places where a vector of flags is true, in order, as s32. Its padding is zeros.
Bounded places_where(Value flags);

#endif
