// Mirrored borders, for the ops that fuse them with something else.
#ifndef TFPREP_TF2XLA_OPS_ARRAY_PADDING_H
#define TFPREP_TF2XLA_OPS_ARRAY_PADDING_H

#include "tf2xla/rule/rule.h"

// As the attr mode says, by the paddings in the input of this index.
Value mirror_pad(Lowering *op, Value x, size_t paddings_index);

#endif
