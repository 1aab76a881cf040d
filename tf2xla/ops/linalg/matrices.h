// Batches of matrices, which lie in the last two axes of a value.
#ifndef TFPREP_TF2XLA_OPS_LINALG_MATRICES_H
#define TFPREP_TF2XLA_OPS_LINALG_MATRICES_H

#include "tf2xla/ops/math/formula.h"

enum { ROWS = -2, COLUMNS = -1 }; // As axes.

// Inputs come widened to at least f32.
Value matrix_input(Lowering *op, size_t index);
Value square_input(Lowering *op, size_t index);

// Refuses unless `b` has the batch dimensions of `a`, and this many rows.
void require_matching_rows(Lowering *op, Value a, Value b, int64_t rows);

Ints batch_dims(Value x);
// The batch dimensions of `x`, then these two.
Ints matrix_dims(Value x, int64_t rows, int64_t columns);

// The s32 index of each row as a column, and of each column as a row, to broadcast against `x`.
Value row_numbers(Value x);
Value column_numbers(Value x);

// Ones on the diagonal, with the type and the batch of `x`.
Value identity_like(Value x, int64_t rows, int64_t columns);
Value adjoint_of(Value x);
Value upper_triangle(Value x);
Value lower_triangle(Value x);
// The diagonal of matrices that are not wider than tall, as rows: [..., 1, columns].
Value diagonal_row(Value x);

// Each keeps the axis, with size 1.
Value fold_along(HloOpcode opcode, Value x, int64_t axis);
Value line_at(Value x, int64_t axis, Value index);

// |x|^2, which is real.
Value squared_size(Value x);
// `x` times or over a real number.
Value scale_by(Value x, Value real);
Value divide_by(Value x, Value real);
// x / |x|, or 1 for zero.
Value phase_of(Value x);

// A loop whose s32 counter runs up to `count`.
Loop *repeat(int64_t count, Values initial);

#endif
