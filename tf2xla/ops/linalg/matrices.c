// Batches of matrices.
#include "tf2xla/ops/linalg/matrices.h"

Value matrix_input(Lowering *op, size_t index) { return widen(input_of_least_rank(op, index, 2)); }

Value square_input(Lowering *op, size_t index) {
  Value x = matrix_input(op, index);
  require(op, dim(x, ROWS) == dim(x, COLUMNS), "%s must hold square matrices, but is %s",
          input_name(op, index), shape_text(input(op, index)));
  return x;
}

void require_matching_rows(Lowering *op, Value a, Value b, int64_t rows) {
  Ints wanted = matrix_dims(a, rows, dim(b, COLUMNS));
  require(op, ints_equal(dims_of(b), wanted), "the right-hand side has the dimensions %s, not %s",
          dims_text(op->builder, dims_of(b)), dims_text(op->builder, wanted));
}

Ints batch_dims(Value x) { return dims_slice(builder_of(x), dims_of(x), 0, rank_of(x) - 2); }

Ints matrix_dims(Value x, int64_t rows, int64_t columns) {
  return dims_concat(builder_of(x), batch_dims(x), INTS(rows, columns));
}

Value row_numbers(Value x) { return iota(builder_of(x), TYPE_S32, INTS(dim(x, ROWS), 1), 0); }
Value column_numbers(Value x) { return iota(builder_of(x), TYPE_S32, INTS(1, dim(x, COLUMNS)), 1); }

Value identity_like(Value x, int64_t rows, int64_t columns) {
  Value zeros = full(builder_of(x), type_of(x), matrix_dims(x, rows, columns), 0);
  return choose(equal(row_numbers(zeros), column_numbers(zeros)), scalar_like(x, 1), zeros);
}

Value adjoint_of(Value x) { return conjugate(swap_axes(x, ROWS, COLUMNS)); }

Value upper_triangle(Value x) {
  return zero_unless(less_equal(row_numbers(x), column_numbers(x)), x);
}

Value lower_triangle(Value x) {
  return zero_unless(greater_equal(row_numbers(x), column_numbers(x)), x);
}

Value diagonal_row(Value x) {
  return fold_along(HLO_ADD, zero_unless(equal(row_numbers(x), column_numbers(x)), x), ROWS);
}

Value fold_along(HloOpcode opcode, Value x, int64_t axis) {
  return reduce_keeping(opcode, x, INTS(axis_of(x, axis)));
}

Value line_at(Value x, int64_t axis, Value index) { return dynamic_slice_axis(x, axis, index, 1); }

Value squared_size(Value x) {
  if (!has_kind(x, KIND_COMPLEX)) return square(x);
  return add(square(real_part(x)), square(imaginary_part(x)));
}

static Value by_parts(HloOpcode opcode, Value x, Value real) {
  if (!has_kind(x, KIND_COMPLEX)) return binary(opcode, x, real);
  return make_complex(binary(opcode, real_part(x), real), binary(opcode, imaginary_part(x), real));
}

Value scale_by(Value x, Value real) { return by_parts(HLO_MULTIPLY, x, real); }
Value divide_by(Value x, Value real) { return by_parts(HLO_DIVIDE, x, real); }

Value phase_of(Value x) {
  Value size = absolute(x);
  return choose(equal(size, scalar_like(size, 0)), scalar_like(x, 1), divide_by(x, size));
}

Loop *repeat(int64_t count, Values initial) {
  Builder *builder = builder_of(initial.items[0]);
  if (count > INT32_MAX) builder_fail(builder, "its matrices are too large for 32-bit indices");
  return loop_open_counted(scalar_int(builder, TYPE_S32, count), initial);
}
