// Eigenvalues and singular values, by Jacobi's method. Each column of the left half is paired with
// one of the right half, so that all pairs rotate at once; then the columns move round as the
// players of a tournament do. After a sweep every two have met, and all are back in their places.
//
// A vector is only defined up to its sign or phase, which may differ from TensorFlow's.
#include <float.h>

#include "tf2xla/ops/linalg/qr.h"

// Convergence is quadratic, so the limit is met only by rounding noise.
enum { MOST_SWEEPS = 40 };

static Value half_of(Value x, int64_t axis, int which) {
  int64_t half = dim(x, axis) / 2;
  return slice_axis(x, axis, which * half, (which + 1) * half);
}

// For each pair, as a row: the Hermitian matrix [[left, between], [between*, right]].
typedef struct {
  Value left, right, between;
} Pairs;

// The cosine of a small angle rounds to one, which would stretch the columns a little each time, so
// a rotation keeps the versine, 1 - cosine.
typedef struct {
  Value versine, sine, is_needed;
} Rotations;

// The smaller of the two angles that make each pair diagonal.
static Rotations rotations_for(Pairs pairs, double tolerance) {
  Value size = absolute(pairs.between), one = scalar_like(size, 1);
  Value mean = multiply(square_root(absolute(pairs.left)), square_root(absolute(pairs.right)));
  Value is_needed = greater(size, multiply(mean, scalar_like(size, tolerance)));
  Value ratio = divide(subtract(pairs.right, pairs.left), add(size, size));
  Value tangent = divide(choose(less(ratio, scalar_like(size, 0)), scalar_like(size, -1), one),
                         add(absolute(ratio), square_root(add(one, square(ratio)))));
  tangent = zero_unless(is_needed, tangent);
  Value cosine = divide(one, square_root(add(one, square(tangent))));
  Value sine = multiply(tangent, cosine);
  return (Rotations){divide(square(sine), add(one, cosine)),
                     scale_by(phase_of(pairs.between), sine),
                     not_equal(tangent, scalar_like(size, 0))};
}

// The first column stays; the others move on by one place round the table.
static Value next_round(Value left, Value right) {
  int64_t half = dim(left, COLUMNS);
  if (half == 1) return concatenate(VALUES(left, right), COLUMNS);
  return concatenate(VALUES(slice_axis(left, COLUMNS, 0, 1), slice_axis(right, COLUMNS, 0, 1),
                            slice_axis(left, COLUMNS, 1, half - 1),
                            slice_axis(right, COLUMNS, 1, half),
                            slice_axis(left, COLUMNS, half - 1, half)),
                     COLUMNS);
}

static Value rotate_columns(Value x, Rotations by) {
  Value left = half_of(x, COLUMNS, 0), right = half_of(x, COLUMNS, 1);
  return next_round(
      subtract(left, add(multiply(right, conjugate(by.sine)), scale_by(left, by.versine))),
      add(right, subtract(multiply(left, by.sine), scale_by(right, by.versine))));
}

static Pairs pairs_of_entries(Value a) {
  Value diagonal = real_part(diagonal_row(a));
  return (Pairs){half_of(diagonal, COLUMNS, 0), half_of(diagonal, COLUMNS, 1),
                 diagonal_row(half_of(half_of(a, ROWS, 0), COLUMNS, 1))};
}

static Pairs pairs_of_columns(Value a) {
  Value lengths = fold_along(HLO_ADD, squared_size(a), ROWS);
  Value products = multiply(conjugate(half_of(a, COLUMNS, 0)), half_of(a, COLUMNS, 1));
  return (Pairs){half_of(lengths, COLUMNS, 0), half_of(lengths, COLUMNS, 1),
                 fold_along(HLO_ADD, products, ROWS)};
}

// Whether Hermitian matrices are made diagonal, or the columns of any others orthogonal.
typedef enum { BOTH_SIDES, ONE_SIDE } Sides;

// Returns the matrices, the product of the rotations so far, and whether this sweep made any.
static Values sweep(Value a, Value v, Sides sides) {
  Builder *builder = builder_of(a);
  double unit = type_component(type_of(a)) == TYPE_F64 ? DBL_EPSILON : FLT_EPSILON;
  Loop *loop = repeat(dim(a, COLUMNS) - 1, VALUES(a, v, scalar(builder, TYPE_PRED, 0)));
  a = loop_state(loop, 0);
  Rotations by =
      rotations_for((sides == BOTH_SIDES ? pairs_of_entries : pairs_of_columns)(a), 2 * unit);
  a = rotate_columns(a, by);
  if (sides == BOTH_SIDES) a = rotate_columns(adjoint_of(a), by);
  Value moved = reduce(HLO_OR, flatten(by.is_needed), INTS(0));
  return loop_close(
      loop, VALUES(a, rotate_columns(loop_state(loop, 1), by), bit_or(loop_state(loop, 2), moved)));
}

typedef struct {
  Value rotated; // Divided by `scale`, so that no square overflows.
  Value scale, vectors;
} Jacobi;

// An odd size gets a column of zeros, which never mixes with the others.
static Jacobi converge(Value a, Sides sides) {
  Builder *builder = builder_of(a);
  int64_t rows = dim(a, ROWS), size = dim(a, COLUMNS), odd = size % 2;
  Value scale = fold_along(HLO_MAXIMUM, fold_along(HLO_MAXIMUM, absolute(a), ROWS), COLUMNS);
  scale = choose(equal(scale, scalar_like(scale, 0)), scalar_like(scale, 1), scale);
  a = pad_axis(divide_by(a, scale), scalar_like(a, 0), COLUMNS, 0, odd);
  if (sides == BOTH_SIDES) a = pad_axis(a, scalar_like(a, 0), ROWS, 0, odd);
  Loop *loop =
      loop_open(builder, VALUES(a, identity_like(a, size, size + odd),
                                scalar(builder, TYPE_PRED, 1), scalar(builder, TYPE_S32, 0)));
  loop_while(loop, bit_and(loop_state(loop, 2),
                           less(loop_state(loop, 3), scalar(builder, TYPE_S32, MOST_SWEEPS))));
  Values swept = sweep(loop_state(loop, 0), loop_state(loop, 1), sides);
  Values last = loop_close(loop, VALUES(swept.items[0], swept.items[1], swept.items[2],
                                        add(loop_state(loop, 3), scalar(builder, TYPE_S32, 1))));
  return (Jacobi){slice_axis(slice_axis(last.items[0], ROWS, 0, rows), COLUMNS, 0, size), scale,
                  slice_axis(last.items[1], COLUMNS, 0, size)};
}

// Sorts the columns of `x` by a row of keys.
static Value sorted_by(Value keys, int64_t direction, Value x) {
  Value both[] = {broadcast_to(keys, dims_of(x)), x};
  return sort((Values){both, 2}, comparator((Values){both, 2}, direction), COLUMNS).items[1];
}

static Value no_values(Value a, int64_t count) {
  return full(builder_of(a), type_of(a), dims_insert(builder_of(a), batch_dims(a), -1, count), 0);
}

// An output that was not asked for is an empty vector.
static void set_vectors(Lowering *op, size_t index, Value vectors, bool is_wanted) {
  set_converted_output(op, index,
                       is_wanted ? vectors : full(op->builder, type_of(vectors), INTS(0), 0));
}

static Value hermitian_from_lower(Value a) {
  Value rows = row_numbers(a), columns = column_numbers(a);
  return choose(equal(rows, columns), convert(real_part(a), type_of(a)),
                choose(greater(rows, columns), a, adjoint_of(a)));
}

// Reads only the lower triangle. The values ascend.
static void set_eigenpairs(Lowering *op, Value a, bool wants_vectors) {
  Value values = no_values(a, dim(a, ROWS)), vectors = a;
  if (element_count(a)) {
    Jacobi result = converge(hermitian_from_lower(a), BOTH_SIDES);
    Value keys = real_part(diagonal_row(result.rotated));
    values = squeeze(multiply(sorted_by(keys, COMPARE_LT, keys), result.scale), ROWS);
    vectors = sorted_by(keys, COMPARE_LT, result.vectors);
  }
  set_converted_output(op, 0, values);
  set_vectors(op, 1, vectors, wants_vectors);
}

static void lower_eig(Lowering *op) {
  set_eigenpairs(op, square_input(op, 0), bool_attr(op, "compute_v"));
}

static void lower_xla_eig(Lowering *op) {
  Value a = square_input(op, 0);
  set_eigenpairs(op, bool_attr(op, "lower") ? a : adjoint_of(a), true);
}

typedef struct {
  Value values, left, right;
} Singular;

// Of matrices that are not wider than tall. The orthogonal columns are normalised by a QR
// decomposition, which also completes them where a value is zero or all of U is wanted.
static Singular decompose_tall(Value a, bool is_full) {
  int64_t rows = dim(a, ROWS), size = dim(a, COLUMNS), kept = is_full ? rows : size;
  if (element_count(a) == 0)
    return (Singular){no_values(a, size), identity_like(a, rows, kept),
                      identity_like(a, size, size)};
  Jacobi result = converge(a, ONE_SIDE);
  Value keys = square_root(fold_along(HLO_ADD, squared_size(result.rotated), ROWS));
  QrFactors factors = decompose_qr(sorted_by(keys, COMPARE_GT, result.rotated), is_full);
  Value signs =
      pad_axis(phase_of(diagonal_row(factors.r)), scalar_like(a, 1), COLUMNS, 0, kept - size);
  return (Singular){squeeze(multiply(sorted_by(keys, COMPARE_GT, keys), result.scale), ROWS),
                    multiply(factors.q, signs), sorted_by(keys, COMPARE_GT, result.vectors)};
}

// The values descend.
static void set_singular(Lowering *op, bool wants_vectors, bool is_full) {
  Value a = matrix_input(op, 0);
  bool is_wide = dim(a, ROWS) < dim(a, COLUMNS);
  Singular result = decompose_tall(is_wide ? adjoint_of(a) : a, is_full);
  set_converted_output(op, 0, result.values);
  set_vectors(op, 1, is_wide ? result.right : result.left, wants_vectors);
  set_vectors(op, 2, is_wide ? result.left : result.right, wants_vectors);
}

static void lower_svd(Lowering *op) {
  set_singular(op, bool_attr(op, "compute_uv"), bool_attr(op, "full_matrices"));
}

static void lower_xla_svd(Lowering *op) { set_singular(op, true, true); }

// The Xla ops' max_iter and epsilon only permit stopping early, which these do not.
const LoweringRule spectral_rules[] = {
    {"SelfAdjointEigV2", lower_eig, FLOATING | COMPLEX},
    {"Svd", lower_svd, FLOATING | COMPLEX},
    {"XlaSelfAdjointEig", lower_xla_eig, FLOATING | COMPLEX},
    {"XlaSvd", lower_xla_svd, FLOATING | COMPLEX},
    {0},
};
