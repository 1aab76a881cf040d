// Matrix products.
#include "tf2xla/lower/rule.h"

static void lower_matmul(Lowering *op) {
  Value a = input_of_rank(op, 0, 2), b = input_of_rank(op, 1, 2);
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

const LoweringRule matmul_rules[] = {
    {"BatchMatMul", lower_batch_matmul, NUMERIC},
    {"BatchMatMulV2", lower_batch_matmul, NUMERIC},
    {"BatchMatMulV3", lower_batch_matmul, NUMERIC},
    {"MatMul", lower_matmul, NUMERIC},
    {0},
};
