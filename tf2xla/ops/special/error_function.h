// The parts of the error function's family that other rules use. Both take f32 or f64.
#ifndef TFPREP_TF2XLA_OPS_SPECIAL_ERROR_FUNCTION_H
#define TFPREP_TF2XLA_OPS_SPECIAL_ERROR_FUNCTION_H

#include "tf2xla/ops/special/series.h"

Value complementary_error(Value x);
Value normal_quantile(Value p);

#endif
