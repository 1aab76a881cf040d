// Cholesky, triangular solves, and all that comes of Gaussian elimination with partial pivoting.
// Where TensorFlow stops with an error on a singular matrix, these give infinities or NaNs.
#include <math.h>

#include "tf2xla/ops/linalg/matrices.h"

static void lower_cholesky(Lowering *op) {
  Value a = square_input(op, 0);
  set_converted_output(op, 0, element_count(a) ? lower_triangle(cholesky(a, true)) : a);
}

static Value solve_triangle(Value a, Value b, TriangularSolve options) {
  options.left_side = true;
  return element_count(b) ? triangular_solve(a, b, options) : b;
}

static void lower_triangular_solve(Lowering *op) {
  Value a = square_input(op, 0), b = matrix_input(op, 1);
  Ints batch = dims_broadcast(op->builder, batch_dims(a), batch_dims(b));
  a = with_batch(a, batch), b = with_batch(b, batch);
  require_matching_rows(op, a, b, dim(a, ROWS));
  TriangularSolve options = {.lower = bool_attr(op, "lower"),
                             .transpose_a = bool_attr(op, "adjoint") ? SOLVE_ADJOINT : 0};
  set_converted_output(op, 0, solve_triangle(a, b, options));
}

typedef struct {
  Value factors; // L below the diagonal and U from it on, with any further columns eliminated too.
  Value order;   // The row that each row came from: s32[..., n, 1].
  Value is_odd;  // Whether that permutation is: pred[..., 1, 1].
} Elimination;

// The first of the rows from `k` on whose element in column `k` is largest.
static Value pivot_row(Value a, Value k) {
  Value rows = row_numbers(a), size = absolute(line_at(a, COLUMNS, k));
  size = choose(greater_equal(rows, k), size, scalar_like(size, -1));
  Value is_largest = equal(size, fold_along(HLO_MAXIMUM, size, ROWS));
  Value last = scalar_int(builder_of(a), TYPE_S32, dim(a, ROWS) - 1);
  return maximum(k, fold_along(HLO_MINIMUM, choose(is_largest, rows, last), ROWS));
}

// Row `k` is the same in every matrix of the batch, but `other` is not.
static Value swap_rows(Value x, Value k, Value other) {
  Value rows = row_numbers(x), is_other = equal(rows, other);
  Value other_row = fold_along(HLO_ADD, zero_unless(is_other, x), ROWS);
  return choose(equal(rows, k), other_row, choose(is_other, line_at(x, ROWS, k), x));
}

static Value clear_column(Value a, Value k) {
  Value row = line_at(a, ROWS, k), pivot = line_at(row, COLUMNS, k),
        column = line_at(a, COLUMNS, k);
  Value shares = choose(equal(pivot, scalar_like(a, 0)), column, divide(column, pivot));
  Value columns = column_numbers(a);
  Value cleared = choose(equal(columns, k), shares, subtract(a, multiply(shares, row)));
  return choose(bit_and(greater(row_numbers(a), k), greater_equal(columns, k)), cleared, a);
}

// The matrices have at least as many columns as rows.
static Elimination eliminate(Value a) {
  Value order = broadcast_to(row_numbers(a), matrix_dims(a, dim(a, ROWS), 1));
  Value is_odd = full(builder_of(a), TYPE_PRED, matrix_dims(a, 1, 1), 0);
  if (element_count(a) == 0) return (Elimination){a, order, is_odd};
  Loop *loop = repeat(dim(a, ROWS), VALUES(a, order, is_odd));
  Value k = loop_counter(loop), pivot = pivot_row(loop_state(loop, 0), k);
  Values last = loop_close(loop, VALUES(clear_column(swap_rows(loop_state(loop, 0), k, pivot), k),
                                        swap_rows(loop_state(loop, 1), k, pivot),
                                        bit_xor(loop_state(loop, 2), not_equal(pivot, k))));
  return (Elimination){last.items[0], last.items[1], last.items[2]};
}

static Value solve(Value a, Value b) {
  int64_t size = dim(a, ROWS);
  Value both = eliminate(concatenate(VALUES(a, b), COLUMNS)).factors;
  return solve_triangle(slice_axis(both, COLUMNS, 0, size),
                        slice_axis(both, COLUMNS, size, dim(both, COLUMNS)), (TriangularSolve){0});
}

static Value coefficients(Lowering *op) {
  Value a = square_input(op, 0);
  return bool_attr(op, "adjoint") ? adjoint_of(a) : a;
}

static void lower_solve(Lowering *op) {
  Value a = coefficients(op), b = matrix_input(op, 1);
  require_matching_rows(op, a, b, dim(a, ROWS));
  set_converted_output(op, 0, solve(a, b));
}

static void lower_inverse(Lowering *op) {
  Value a = coefficients(op);
  set_converted_output(op, 0, solve(a, identity_like(a, dim(a, ROWS), dim(a, ROWS))));
}

static void lower_lu(Lowering *op) {
  Elimination result = eliminate(square_input(op, 0));
  set_converted_output(op, 0, result.factors);
  set_converted_output(op, 1, squeeze(result.order, COLUMNS));
}

static Value signed_product(Elimination result, Value terms) {
  Value product = fold_along(HLO_MULTIPLY, terms, COLUMNS);
  return reshape(choose(result.is_odd, negate(product), product), batch_dims(terms));
}

static void lower_determinant(Lowering *op) {
  Elimination result = eliminate(square_input(op, 0));
  set_converted_output(op, 0, signed_product(result, diagonal_row(result.factors)));
}

static void lower_log_determinant(Lowering *op) {
  Elimination result = eliminate(square_input(op, 0));
  Value pivots = diagonal_row(result.factors);
  Value size =
      reshape(fold_along(HLO_ADD, logarithm(absolute(pivots)), COLUMNS), batch_dims(pivots));
  set_converted_output(op, 0, signed_product(result, sign(pivots)));
  set_converted_output(op, 1, size);
}

const LoweringRule solve_rules[] = {
    {"Cholesky", lower_cholesky, FLOATING | COMPLEX},
    {"LogMatrixDeterminant", lower_log_determinant, FLOATING | COMPLEX},
    {"Lu", lower_lu, FLOATING | COMPLEX},
    {"MatrixDeterminant", lower_determinant, FLOATING | COMPLEX},
    {"MatrixInverse", lower_inverse, FLOATING | COMPLEX},
    {"MatrixSolve", lower_solve, FLOATING | COMPLEX},
    {"MatrixTriangularSolve", lower_triangular_solve, FLOATING | COMPLEX},
    {0},
};
