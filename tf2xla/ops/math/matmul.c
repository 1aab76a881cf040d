// Matrix and cross products.
#include "tf2xla/ops/math/formula.h"

// SparseMatMul's operands are dense, whatever its hints say, but may be narrower than its result.
static void lower_matmul(Lowering *op) {
  Value a = convert(input_of_rank(op, 0, 2), output_type(op, 0));
  Value b = convert(input_of_rank(op, 1, 2), output_type(op, 0));
  bool transpose_a = bool_attr(op, "transpose_a"), transpose_b = bool_attr(op, "transpose_b");
  set_output(op, 0, matmul_transposed(a, transpose_a, b, transpose_b));
}

// The third version may have operands of other types than its result.
static Value batch_operand(Lowering *op, size_t index, bool is_adjoint) {
  Value x = convert(input_of_least_rank(op, index, 2), output_type(op, 0));
  return is_adjoint ? conjugate(x) : x;
}

static void lower_batch_matmul(Lowering *op) {
  bool adjoint_x = bool_attr(op, "adj_x"), adjoint_y = bool_attr(op, "adj_y");
  Value x = batch_operand(op, 0, adjoint_x), y = batch_operand(op, 1, adjoint_y);
  set_output(op, 0, matmul_transposed(x, adjoint_x, y, adjoint_y));
}

// The components of vectors of three, starting from `first`.
static Value rotated(Value x, int64_t first) {
  return concatenate(VALUES(slice_axis(x, -1, first, 3), slice_axis(x, -1, 0, first)), -1);
}

static void lower_cross(Lowering *op) {
  Value a = widen(input_of_least_rank(op, 0, 1)), b = widen(input(op, 1));
  require_inputs_alike(op, 0, 1);
  require(op, dim(a, -1) == 3, "the last axis of %s is not 3 long", shape_text(input(op, 0)));
  Value product =
      subtract(multiply(rotated(a, 1), rotated(b, 2)), multiply(rotated(a, 2), rotated(b, 1)));
  set_converted_output(op, 0, product);
}

const LoweringRule matmul_rules[] = {
    {"BatchMatMul", lower_batch_matmul, NUMERIC},
    {"BatchMatMulV2", lower_batch_matmul, NUMERIC},
    {"BatchMatMulV3", lower_batch_matmul, NUMERIC},
    {"Cross", lower_cross, REAL},
    {"MatMul", lower_matmul, NUMERIC},
    {"SparseMatMul", lower_matmul, FLOATING},
    {0},
};
