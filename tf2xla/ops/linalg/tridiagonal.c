// Tridiagonal matrices, given by their diagonals. The last element of the one above and the first
// of the one below lie outside the matrix, and count for nothing.
#include "tf2xla/ops/linalg/matrices.h"

// Moves the rows up by `distance`, or down if that is negative, and fills in zeros.
static Value shift_rows(Value x, int64_t distance) {
  return pad_axis(x, scalar_like(x, 0), ROWS, -distance, distance);
}

static Value diagonal_input(Lowering *op, size_t index, Value b) {
  Value diagonal = matrix_input(op, index);
  Ints wanted = matrix_dims(b, 1, dim(b, ROWS));
  require(op, ints_equal(dims_of(diagonal), wanted), "%s must have the dimensions %s, not %s",
          input_name(op, index), dims_text(op->builder, wanted),
          dims_text(op->builder, dims_of(diagonal)));
  return swap_axes(diagonal, ROWS, COLUMNS);
}

static void lower_multiply(Lowering *op) {
  Value b = matrix_input(op, 3), above = diagonal_input(op, 0, b);
  Value product = multiply(diagonal_input(op, 1, b), b), below = diagonal_input(op, 2, b);
  if (dim(b, ROWS) > 1) {
    product = add(product, shift_rows(multiply(shift_rows(above, -1), b), 1));
    product = add(product, shift_rows(multiply(shift_rows(below, 1), b), -1));
  }
  set_converted_output(op, 0, product);
}

// An equation is a row: the coefficients of three neighbouring unknowns, then the right-hand sides.
enum { BAND = 3 };

static Value coefficient(Value equation, int64_t index) {
  return slice_axis(equation, COLUMNS, index, index + 1);
}

static Value right_sides(Value equation) {
  return slice_axis(equation, COLUMNS, BAND, dim(equation, COLUMNS));
}

// The equation from its second unknown on.
static Value advance(Value equation) {
  Value rest =
      pad_axis(slice_axis(equation, COLUMNS, 1, BAND), scalar_like(equation, 0), COLUMNS, 0, 1);
  return concatenate(VALUES(rest, right_sides(equation)), COLUMNS);
}

// Of the two equations that hold unknown i, one becomes row i, and clears it from the other.
static Value eliminate(Value equations, bool pivots) {
  Value following = shift_rows(equations, 1), first = advance(slice_axis(equations, ROWS, 0, 1));
  Loop *loop = repeat(dim(equations, ROWS), VALUES(equations, first));
  Value i = loop_counter(loop), kept = loop_state(loop, 1), other = line_at(following, ROWS, i);
  if (pivots) {
    Value swaps = greater(absolute(coefficient(other, 0)), absolute(coefficient(kept, 0)));
    Value larger = choose(swaps, other, kept);
    other = choose(swaps, kept, other);
    kept = larger;
  }
  Value share = divide(coefficient(other, 0), coefficient(kept, 0));
  return loop_close(loop, VALUES(dynamic_update_axis(loop_state(loop, 0), kept, ROWS, i),
                                 advance(subtract(other, multiply(share, kept)))))
      .items[0];
}

static Value substitute_back(Value equations) {
  Value unknowns = full_like(right_sides(equations), 0), none = slice_axis(unknowns, ROWS, 0, 1);
  Loop *loop = repeat(dim(equations, ROWS), VALUES(unknowns, none, none));
  Value i = subtract(scalar_int(builder_of(none), TYPE_S32, dim(equations, ROWS) - 1),
                     loop_counter(loop));
  Value equation = line_at(equations, ROWS, i), next = loop_state(loop, 1);
  Value known = add(multiply(coefficient(equation, 1), next),
                    multiply(coefficient(equation, 2), loop_state(loop, 2)));
  Value x = divide(subtract(right_sides(equation), known), coefficient(equation, 0));
  return loop_close(loop, VALUES(dynamic_update_axis(loop_state(loop, 0), x, ROWS, i), x, next))
      .items[0];
}

// `diagonals` holds the one above, the main one and the one below, as rows.
static Value solve(Value diagonals, Value b, bool pivots) {
  Value columns = swap_axes(diagonals, ROWS, COLUMNS);
  Value above = shift_rows(shift_rows(coefficient(columns, 0), -1), 1);
  Value equations =
      concatenate(VALUES(coefficient(columns, 2), coefficient(columns, 1), above, b), COLUMNS);
  return substitute_back(eliminate(equations, pivots));
}

static void lower_solve(Lowering *op) {
  Value diagonals = matrix_input(op, 0), b = matrix_input(op, 1);
  require(op, !bool_attr(op, "perturb_singular"), "perturb_singular is not supported");
  require(op, dim(diagonals, ROWS) == BAND, "%s must hold three diagonals, but is %s",
          input_name(op, 0), shape_text(diagonals));
  require_matching_rows(op, diagonals, b, dim(diagonals, COLUMNS));
  bool pivots = bool_attr(op, "partial_pivoting");
  set_converted_output(op, 0, element_count(b) ? solve(diagonals, b, pivots) : b);
}

const LoweringRule tridiagonal_rules[] = {
    {"TridiagonalMatMul", lower_multiply, FLOATING | COMPLEX},
    {"TridiagonalSolve", lower_solve, FLOATING | COMPLEX},
    {0},
};
