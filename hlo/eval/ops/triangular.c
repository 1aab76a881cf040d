// Cholesky factors and triangular solves. Every type is worked on as complex doubles.
#include <math.h>

#include "hlo/eval/convert.h"
#include "hlo/eval/elementwise/arithmetic.h"
#include "hlo/eval/ops/handlers.h"

// One of a batch of matrices, which may be seen transposed.
typedef struct {
  Complex *data;
  size_t rows, columns, row_step, column_step;
  bool is_real; // Then a zero imaginary part must not meet an infinity and turn into NaN.
} Matrix;

static Complex *at(Matrix m, size_t row, size_t column) {
  return &m.data[row * m.row_step + column * m.column_step];
}

static Complex times(Matrix m, Complex a, Complex b) {
  return m.is_real ? creal(a) * creal(b) : complex_multiply(a, b);
}

static Matrix first_matrix(Step *step, size_t operand, bool transposed) {
  Arena *arena = step_scratch(step);
  Array array = step_operand(step, operand);
  size_t rank = array.dims.count;
  size_t rows = array_dim(array, rank - 2), columns = array_dim(array, rank - 1);
  bool is_real = !type_is(array.type, KIND_COMPLEX);
  Complex *data =
      (Complex *)array_arranged(arena, array, ints_range(arena, 0, rank), TYPE_C128).data;
  return transposed ? (Matrix){data, columns, rows, 1, columns, is_real}
                    : (Matrix){data, rows, columns, columns, 1, is_real};
}

static void next_matrix(Matrix *m) { m->data += m->rows * m->columns; }

// Overwrites the lower triangle with its factor, and the rest with zeros.
static bool factor(Matrix m) {
  for (size_t j = 0; j < m.rows; j++) {
    for (size_t i = 0; i < j; i++) *at(m, i, j) = 0;
    double root = 0;
    for (size_t i = j; i < m.rows; i++) {
      Complex rest = *at(m, i, j);
      for (size_t k = 0; k < j; k++) rest -= times(m, *at(m, i, k), conj(*at(m, j, k)));
      if (i == j && !(creal(rest) > 0)) return false;
      if (i == j) root = sqrt(creal(rest));
      *at(m, i, j) = i == j ? root : rest / root;
    }
  }
  return true;
}

// An upper factor is the transpose of the lower factor of the transpose. A matrix that is not
// positive definite gives NaN throughout.
bool eval_cholesky(Step *step) {
  Array result = step_output(step, 0);
  Matrix m = first_matrix(step, 0, !hlo_bool(step->instruction, ATTR_CHOLESKY_LOWER));
  const Complex *all = m.data;
  for (; m.data < all + result.count; next_matrix(&m)) {
    if (!step_spend_products(step, m.rows * m.rows, m.rows)) return false;
    if (factor(m)) continue;
    for (size_t i = 0; i < m.rows * m.rows; i++) m.data[i] = complex_of(NAN, NAN);
  }
  convert_elements(result.type, result.data, TYPE_C128, all, result.count);
  return true;
}

typedef struct {
  bool lower, conjugated, unit_diagonal;
} Triangle;

static Complex coefficient(Matrix a, Triangle triangle, size_t row, size_t column) {
  return triangle.conjugated ? conj(*at(a, row, column)) : *at(a, row, column);
}

// Overwrites b with the x for which a x = b.
static void substitute(Matrix a, Triangle triangle, Matrix b) {
  for (size_t done = 0; done < a.rows; done++) {
    size_t row = triangle.lower ? done : a.rows - 1 - done, first = triangle.lower ? 0 : row + 1;
    for (size_t k = first; k < first + done; k++)
      for (size_t j = 0; j < b.columns; j++)
        *at(b, row, j) -= times(b, coefficient(a, triangle, row, k), *at(b, k, j));
    Complex pivot = coefficient(a, triangle, row, row), *x = at(b, row, 0);
    for (size_t j = 0; j < b.columns && !triangle.unit_diagonal; j++, x += b.column_step)
      *x = b.is_real ? creal(*x) / creal(pivot) : *x / pivot;
  }
}

// x a = b is solved as its transpose.
bool eval_triangular_solve(Step *step) {
  const HloInstruction *instruction = step->instruction;
  Array result = step_output(step, 0);
  int64_t form = hlo_int(instruction, ATTR_TRANSPOSE_A);
  bool from_right = !hlo_bool(instruction, ATTR_LEFT_SIDE);
  bool transposed = (form == SOLVE_TRANSPOSE || form == SOLVE_ADJOINT) != from_right;
  Triangle triangle = {hlo_bool(instruction, ATTR_SOLVE_LOWER) != transposed, form == SOLVE_ADJOINT,
                       hlo_bool(instruction, ATTR_UNIT_DIAGONAL)};
  Matrix a = first_matrix(step, 0, transposed), b = first_matrix(step, 1, from_right);
  if (!step_spend_products(step, result.count, a.rows)) return false;
  const Complex *all = b.data;
  for (; b.data < all + result.count; next_matrix(&a), next_matrix(&b)) substitute(a, triangle, b);
  convert_elements(result.type, result.data, TYPE_C128, all, result.count);
  return true;
}
