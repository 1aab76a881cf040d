// The QR decomposition, by Householder reflections with the signs that TensorFlow gives.
#ifndef TFPREP_TF2XLA_OPS_LINALG_QR_H
#define TFPREP_TF2XLA_OPS_LINALG_QR_H

#include "tf2xla/ops/linalg/matrices.h"

typedef struct {
  Value q, r;
} QrFactors;

// Unless `is_full`, q has no more columns than `a` has. The diagonal of r is real.
QrFactors decompose_qr(Value a, bool is_full);

#endif
