// Activations, for the ops that fuse them with something else.
#ifndef TFPREP_TF2XLA_OPS_MATH_ACTIVATION_H
#define TFPREP_TF2XLA_OPS_MATH_ACTIVATION_H

#include "tf2xla/ops/math/formula.h"

// Each passes a NaN on.
Value relu(Value x);
Value relu6(Value x);
Value elu(Value x);

#endif
