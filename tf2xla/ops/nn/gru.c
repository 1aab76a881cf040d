// The fused GRU cell and its gradient.
#include "tf2xla/ops/math/formula.h"

// The gradient op has them all, and the cell those up to RESET.
enum { X, H_PREV, W_GATES, W_CANDIDATE, B_GATES, B_CANDIDATE, RESET, UPDATE, CANDIDATE, D_H };

static void check_shapes(Lowering *op) {
  Value x = input_of_rank(op, X, 2);
  int64_t cells = dim(input_of_rank(op, H_PREV, 2), 1),
          gates = size_multiply(op->builder, 2, cells);
  int64_t joined = size_add(op->builder, dim(x, 1), cells);
  Value h_prev = input_of_dims(op, H_PREV, INTS(dim(x, 0), cells));
  input_of_dims(op, W_GATES, INTS(joined, gates));
  input_of_dims(op, W_CANDIDATE, INTS(joined, cells));
  input_of_dims(op, B_GATES, INTS(gates));
  input_of_dims(op, B_CANDIDATE, INTS(cells));
  for (size_t i = RESET; i < op->input_count; i++) input_of_dims(op, i, dims_of(h_prev));
}

static Value layer(Lowering *op, Value h, size_t weights, size_t bias) {
  return add(matmul(concatenate(VALUES(input(op, X), h), 1), input(op, weights)), input(op, bias));
}

static void lower_cell(Lowering *op) {
  check_shapes(op);
  Value h_prev = input(op, H_PREV), gates = logistic(layer(op, h_prev, W_GATES, B_GATES));
  int64_t cells = dim(h_prev, 1);
  Value reset = slice_axis(gates, 1, 0, cells), update = slice_axis(gates, 1, cells, 2 * cells);
  Value candidate =
      hyperbolic_tangent(layer(op, multiply(h_prev, reset), W_CANDIDATE, B_CANDIDATE));
  set_output(op, 0, reset);
  set_output(op, 1, update);
  set_output(op, 2, candidate);
  set_output(op, 3, add(candidate, multiply(update, subtract(h_prev, candidate))));
}

static void lower_cell_gradient(Lowering *op) {
  check_shapes(op);
  Value h_prev = input(op, H_PREV), reset = input(op, RESET), update = input(op, UPDATE);
  Value candidate = input(op, CANDIDATE), d_h = input(op, D_H);
  int64_t features = dim(input(op, X), 1), joined = features + dim(h_prev, 1);
  Value d_mixed = multiply(d_h, one_minus(update));
  Value d_candidate = multiply(d_mixed, one_minus(square(candidate)));
  Value d_update = multiply(multiply(d_mixed, update), subtract(h_prev, candidate));
  Value by_candidate = matmul_transposed(d_candidate, false, input(op, W_CANDIDATE), true);
  Value through_reset = multiply(slice_axis(by_candidate, 1, features, joined), reset);
  Value d_gates =
      concatenate(VALUES(multiply(multiply(through_reset, h_prev), one_minus(reset)), d_update), 1);
  Value by_gates = matmul_transposed(d_gates, false, input(op, W_GATES), true);
  set_output(op, 0,
             add(slice_axis(by_gates, 1, 0, features), slice_axis(by_candidate, 1, 0, features)));
  set_output(
      op, 1,
      add(add(slice_axis(by_gates, 1, features, joined), through_reset), multiply(d_h, update)));
  set_output(op, 2, d_candidate);
  set_output(op, 3, d_gates);
}

const LoweringRule gru_rules[] = {
    {"GRUBlockCell", lower_cell, FLOATING},
    {"GRUBlockCellGrad", lower_cell_gradient, FLOATING},
    {0},
};
