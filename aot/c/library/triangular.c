// Cholesky factors and triangular solves, a matrix at a time and in place in the result.
#include <math.h>

#include "aot/c/library/emitters.h"

// One of a batch of matrices, which may be seen transposed.
typedef struct {
  const char *data;
  int64_t rows, columns, row_step, column_step;
} Matrix;

static Matrix matrix_of(Kernel *kernel, const char *name, const char *qualifier, const char *array,
                        const Shape *shape, const char *batch, bool transposed) {
  size_t rank = shape_rank(shape);
  int64_t rows = shape_dim(shape, rank - 2), columns = shape_dim(shape, rank - 1);
  kernel_line(kernel, "%s%s *const %s = %s;", qualifier, scalar_type(shape->type), name,
              plus_term(kernel, array, batch, rows * columns));
  return transposed ? (Matrix){name, columns, rows, 1, columns}
                    : (Matrix){name, rows, columns, columns, 1};
}

static const char *open_batch(Kernel *kernel, int *depth) {
  const Shape *shape = kernel->hero->shape;
  return open_for(kernel, depth, "n", dims_between(shape, 0, shape_rank(shape) - 2));
}

static const char *at(Kernel *kernel, Matrix m, const char *row, const char *column) {
  return indexed(kernel, m.data,
                 plus_term(kernel, plus_term(kernel, "0", row, m.row_step), column, m.column_step));
}

static const char *conjugated(Kernel *kernel, const char *value) {
  ElementType type = kernel->hero->shape->type;
  return type_is(type, KIND_COMPLEX)
             ? kernel_text(kernel, "rt_conjugate_%s(%s)", type_name(type), value)
             : value;
}

static void assign(Kernel *kernel, const char *target, HloOpcode opcode, const char *operand) {
  kernel_line(kernel, "%s = %s;", target,
              scalar_binary(kernel->arena, opcode, kernel->hero->shape->type, target, operand));
}

static void subtract_product(Kernel *kernel, const char *target, const char *a, const char *b) {
  ElementType type = kernel->hero->shape->type;
  assign(kernel, target, HLO_SUBTRACT,
         declare_element(kernel, type, "product",
                         scalar_binary(kernel->arena, HLO_MULTIPLY, type, a, b)));
}

// An upper factor is the transpose of the lower factor of the transpose. A matrix that is not
// positive definite gives NaN throughout.
void emit_cholesky(Kernel *kernel) {
  const Shape *shape = kernel->hero->shape;
  ElementType type = shape->type, part = type_component(type);
  bool is_upper = !hlo_bool(kernel->hero, ATTR_CHOLESKY_LOWER);
  int depth = 0;
  const char *batch = open_batch(kernel, &depth), *nan = number_literal(kernel, part, NAN);
  const char *output = kernel_updated_output(kernel, 0, kernel->hero->operands[0]);
  Matrix m = matrix_of(kernel, "m", "", output, shape, batch, is_upper);
  kernel_line(kernel, "%s root = 1;", scalar_type(part));
  kernel_line(kernel, "for (ptrdiff_t j = 0; j < %" PRId64 " && root > 0; j++) {", m.rows);
  kernel_line(kernel, "for (ptrdiff_t i = 0; i < j; i++) %s = %s;", at(kernel, m, "i", "j"),
              number_literal(kernel, type, 0));
  kernel_line(kernel, "for (ptrdiff_t i = j; i < %" PRId64 "; i++) {", m.rows);
  kernel_line(kernel, "%s rest = %s;", scalar_type(type), at(kernel, m, "i", "j"));
  kernel_line(kernel, "for (ptrdiff_t k = 0; k < j; k++) {");
  subtract_product(kernel, "rest", at(kernel, m, "i", "k"),
                   conjugated(kernel, at(kernel, m, "j", "k")));
  kernel_line(kernel, "}");
  kernel_line(kernel, "if (i == j) root = sqrt%s(%s);", part == TYPE_F32 ? "f" : "",
              scalar_convert(kernel->arena, part, type, "rest"));
  const char *quotient =
      part == type
          ? "rest / root"
          : kernel_text(kernel, "rt_complex_%s(rest.re / root, rest.im / root)", type_name(part));
  kernel_line(kernel, "%s = i == j ? %s : %s;", at(kernel, m, "i", "j"),
              scalar_convert(kernel->arena, type, part, "root"), quotient);
  close_blocks(kernel, 2);
  kernel_line(
      kernel, "for (ptrdiff_t i = 0; i < %" PRId64 " && !(root > 0); i++) m[i] = %s;",
      m.rows * m.rows,
      part == type ? nan : kernel_text(kernel, "rt_complex_%s(%s, %s)", type_name(part), nan, nan));
  close_blocks(kernel, depth);
}

// x a = b is solved as its transpose.
void emit_triangular_solve(Kernel *kernel) {
  const HloInstruction *hero = kernel->hero;
  int64_t form = hlo_int(hero, ATTR_TRANSPOSE_A);
  bool from_right = !hlo_bool(hero, ATTR_LEFT_SIDE);
  bool transposed = (form != SOLVE_NO_TRANSPOSE) != from_right;
  int depth = 0, inner = 0, last = 0;
  const char *batch = open_batch(kernel, &depth);
  Matrix a = matrix_of(kernel, "a", "const ", hero_input(kernel, 0), hero_operand(kernel, 0), batch,
                       transposed);
  Matrix x = matrix_of(kernel, "x", "", kernel_updated_output(kernel, 0, hero->operands[1]),
                       hero->shape, batch, from_right);
  if (hlo_bool(hero, ATTR_SOLVE_LOWER) != transposed) {
    kernel_line(kernel, "for (ptrdiff_t i = 0; i < %" PRId64 "; i++) {", a.rows);
    kernel_line(kernel, "for (ptrdiff_t k = 0; k < i; k++) {");
  } else {
    kernel_line(kernel, "for (ptrdiff_t i = %" PRId64 "; i >= 0; i--) {", a.rows - 1);
    kernel_line(kernel, "for (ptrdiff_t k = i + 1; k < %" PRId64 "; k++) {", a.rows);
  }
  const char *factor = at(kernel, a, "i", "k"), *pivot = at(kernel, a, "i", "i");
  if (form == SOLVE_ADJOINT) factor = conjugated(kernel, factor), pivot = conjugated(kernel, pivot);
  factor = declare_element(kernel, hero->shape->type, "factor", factor);
  const char *column = open_for(kernel, &inner, "j", x.columns);
  subtract_product(kernel, at(kernel, x, "i", column), factor, at(kernel, x, "k", column));
  close_blocks(kernel, inner + 1);
  if (!hlo_bool(hero, ATTR_UNIT_DIAGONAL))
    assign(kernel, at(kernel, x, "i", open_for(kernel, &last, "j", x.columns)), HLO_DIVIDE, pivot);
  close_blocks(kernel, last + 1 + depth);
}
