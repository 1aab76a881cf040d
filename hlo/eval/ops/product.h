// The matrix product under dot and convolution.
#ifndef TFPREP_HLO_EVAL_OPS_PRODUCT_H
#define TFPREP_HLO_EVAL_OPS_PRODUCT_H

#include "hlo/eval/array.h"

// c += a * b, on aligned elements of one accumulator_type. Row i of `a` starts `a_rows[i] *
// a_stride` elements in, and likewise for `c`, so that a convolution need not copy its patches.
typedef struct {
  ElementType type;
  size_t rows, depth, columns;
  const void *a, *b;
  void *c;
  const size_t *a_rows, *c_rows;
  size_t a_stride, b_stride, c_stride;
} Product;

// The type that sums are kept in, given the types of the result and the operands.
ElementType accumulator_type(ElementType result, ElementType lhs, ElementType rhs);

// Each sum takes its terms in order, so the bits do not depend on the machine.
void product_add(const Product *product);

#endif
