// The QR decomposition. One loop reflects the columns onto the diagonal and keeps the mirrors; a
// second applies them backwards to only as much of the identity as is wanted.
#include "tf2xla/ops/linalg/qr.h"

// The reflection 1 - weight * normal * normal^H.
typedef struct {
  Value normal, weight;
} Mirror;

static Value reflect(Mirror mirror, Value x) {
  Value along = fold_along(HLO_ADD, multiply(conjugate(mirror.normal), x), ROWS);
  return subtract(x, multiply(mirror.normal, multiply(mirror.weight, along)));
}

// Turns column `k`, from row `k` down, into a real multiple of the first unit vector, on the side
// away from its head so that nothing cancels. A column that is such already is left alone.
static Mirror mirror_for(Value a, Value k) {
  Value rows = row_numbers(a), column = line_at(a, COLUMNS, k), head = line_at(column, ROWS, k);
  Value tail = zero_unless(greater(rows, k), column);
  Value tail_size = fold_along(HLO_ADD, squared_size(tail), ROWS), zero = scalar_like(tail_size, 0);
  Value length = square_root(add(squared_size(head), tail_size));
  Value target = choose(greater_equal(real_part(head), zero), negate(length), length);
  Value gap = subtract(head, convert(target, type_of(a)));
  Value is_needed = not_equal(add(tail_size, square(imaginary_part(head))), zero);
  Value normal = choose(equal(rows, k), scalar_like(a, 1), divide(tail, gap));
  return (Mirror){zero_unless(is_needed, normal),
                  zero_unless(is_needed, conjugate(divide_by(negate(gap), target)))};
}

static Value accumulate(Value normals, Value weights, int64_t columns) {
  int64_t count = dim(normals, COLUMNS);
  Loop *loop = repeat(count, VALUES(identity_like(normals, dim(normals, ROWS), columns)));
  Value k = subtract(scalar_int(builder_of(normals), TYPE_S32, count - 1), loop_counter(loop));
  Mirror mirror = {line_at(normals, COLUMNS, k), conjugate(line_at(weights, COLUMNS, k))};
  return loop_close(loop, VALUES(reflect(mirror, loop_state(loop, 0)))).items[0];
}

QrFactors decompose_qr(Value a, bool is_full) {
  int64_t rows = dim(a, ROWS), count = size_min(rows, dim(a, COLUMNS));
  int64_t kept = is_full ? rows : count;
  if (element_count(a) == 0)
    return (QrFactors){identity_like(a, rows, kept), slice_axis(a, ROWS, 0, kept)};
  Value normals = full_like(slice_axis(a, COLUMNS, 0, count), 0);
  Loop *loop = repeat(count, VALUES(a, normals, slice_axis(normals, ROWS, 0, 1)));
  Value k = loop_counter(loop), r = loop_state(loop, 0);
  Mirror mirror = mirror_for(r, k);
  Values last =
      loop_close(loop, VALUES(reflect(mirror, r),
                              dynamic_update_axis(loop_state(loop, 1), mirror.normal, COLUMNS, k),
                              dynamic_update_axis(loop_state(loop, 2), mirror.weight, COLUMNS, k)));
  return (QrFactors){accumulate(last.items[1], last.items[2], kept),
                     upper_triangle(slice_axis(last.items[0], ROWS, 0, kept))};
}

static void lower_qr(Lowering *op) {
  QrFactors factors = decompose_qr(matrix_input(op, 0), bool_attr(op, "full_matrices"));
  set_converted_output(op, 0, factors.q);
  set_converted_output(op, 1, factors.r);
}

const LoweringRule qr_rules[] = {{"Qr", lower_qr, FLOATING | COMPLEX}, {0}};
