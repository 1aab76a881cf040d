// Ops that read, write or keep the diagonals of matrices.
//
// Diagonal d holds the elements whose column is their row plus d. A band of them is packed with
// the highest first, and each that is shorter than the longest is padded on one side.
#include "tf2xla/ops/array/indexing.h"
#include "tf2xla/rule/rule.h"

typedef struct {
  int64_t lowest, highest;
  bool upper_to_right, lower_to_right; // Where the diagonals above and below the main one lie.
  int64_t rows, columns, longest;
} Band;

// From the input `k`. The first versions have none, and the second ones no `align`.
static Band band_input(Lowering *op, size_t index) {
  if (index >= op->input_count) return (Band){0};
  Ints ends = ints_input(op, index);
  require(op, ends.count == 1 || ends.count == 2, "%s should be one or two numbers",
          input_name(op, index));
  Band band = {ends.items[0], ends.items[ends.count - 1]};
  require(op, band.lowest <= band.highest, "its lowest diagonal lies above its highest");
  if (!has_attr(op, "align")) return band;
  int sides = choice_attr(op, "align", "LEFT_LEFT|LEFT_RIGHT|RIGHT_LEFT|RIGHT_RIGHT");
  band.upper_to_right = sides / 2;
  band.lower_to_right = sides % 2;
  return band;
}

static bool has_diagonal(const Band *band, int64_t diagonal) {
  return !diagonal || (diagonal > -band->rows && diagonal < band->columns);
}

static Band band_within(Lowering *op, Band band, Value matrices) {
  band.rows = dim(matrices, -2);
  band.columns = dim(matrices, -1);
  require(op, has_diagonal(&band, band.lowest) && has_diagonal(&band, band.highest),
          "the diagonals %lld to %lld do not all lie in %s", (long long)band.lowest,
          (long long)band.highest, shape_text(matrices));
  band.longest =
      size_min(band.rows + size_min(band.highest, 0), band.columns - size_max(band.lowest, 0));
  return band;
}

static Ints packed_dims(Value matrices, const Band *band) {
  Builder *builder = builder_of(matrices);
  Ints dims = dims_slice(builder, dims_of(matrices), 0, -2);
  if (band->lowest < band->highest)
    dims = dims_insert(builder, dims, -1, band->highest - band->lowest + 1);
  return dims_insert(builder, dims, -1, band->longest);
}

// The row (0) or the column (1) of each element of a matrix.
static Value coordinates(Builder *builder, int64_t rows, int64_t columns, int64_t axis) {
  bool is_small = size_multiply(builder, rows, columns) <= INT32_MAX / 4;
  return iota(builder, is_small ? TYPE_S32 : TYPE_S64, INTS(rows, columns), axis);
}

static Value diagonal_length(const Band *band, Value diagonal) {
  return minimum(minimum(add(int_like(diagonal, band->rows), diagonal),
                         subtract(int_like(diagonal, band->columns), diagonal)),
                 int_like(diagonal, size_min(band->rows, band->columns)));
}

// How much padding comes before a packed diagonal.
static Value diagonal_offset(const Band *band, Value diagonal) {
  Value zero = int_like(diagonal, 0);
  Value spare = subtract(int_like(diagonal, band->longest), diagonal_length(band, diagonal));
  if (band->upper_to_right == band->lower_to_right) return band->upper_to_right ? spare : zero;
  return choose((band->upper_to_right ? greater : less)(diagonal, zero), spare, zero);
}

static Value join_last_axes(Value x) {
  Builder *builder = builder_of(x);
  Ints batch = dims_slice(builder, dims_of(x), 0, -2);
  return reshape(x,
                 dims_insert(builder, batch, -1, size_multiply(builder, dim(x, -2), dim(x, -1))));
}

// In a flattened matrix, a diagonal is a slice with a stride.
static Value one_diagonal(Value matrices, const Band *band) {
  Builder *builder = builder_of(matrices);
  Value flat = join_last_axes(matrices);
  if (!band->longest) return slice_axis(flat, -1, 0, 0);
  int64_t first = band->lowest < 0 ? -band->lowest * band->columns : band->lowest;
  int64_t stride = band->columns + 1, last = first + (band->longest - 1) * stride;
  return slice(flat, dims_with(builder, dims_filled(builder, rank_of(flat), 0), -1, first),
               dims_with(builder, dims_of(flat), -1, last + 1),
               dims_with(builder, dims_filled(builder, rank_of(flat), 1), -1, stride));
}

static Value pack_band(Value matrices, const Band *band, Value padding) {
  Builder *builder = builder_of(matrices);
  int64_t count = band->highest - band->lowest + 1;
  ElementType type = type_of(coordinates(builder, band->rows, band->columns, 0));
  Ints dims = INTS(count, band->longest);
  Value diagonal = subtract(scalar_int(builder, type, band->highest), iota(builder, type, dims, 0));
  Value step = subtract(iota(builder, type, dims, 1), diagonal_offset(band, diagonal));
  Value zero = int_like(step, 0);
  Value row = subtract(step, minimum(diagonal, zero)), column = add(row, diagonal);
  Value place = add(multiply(row, int_like(row, band->columns)), column);
  Value exists = bit_and(greater_equal(step, zero), less(step, diagonal_length(band, diagonal)));
  return choose(exists, gather_along(join_last_axes(matrices), place, -1, 0), padding);
}

// Matrices that hold the packed diagonals in their places, and anything elsewhere.
static Value unpack_band(Value packed, const Band *band, Value row, Value column) {
  if (band->lowest == band->highest) {
    bool by_row = band->lowest >= 0;
    int64_t missing = (by_row ? band->rows : band->columns) - band->longest;
    return expand_dims(pad_axis(packed, scalar_like(packed, 0), -1, 0, missing), by_row ? -1 : -2);
  }
  Value diagonal = subtract(column, row);
  Value start =
      multiply(subtract(int_like(row, band->highest), diagonal), int_like(row, band->longest));
  Value place = add(start, add(minimum(row, column), diagonal_offset(band, diagonal)));
  return gather_along(join_last_axes(packed), place, -1, 0);
}

static Value with_band(Value matrices, Value packed, const Band *band) {
  if (!element_count(packed)) return matrices;
  Value row = coordinates(builder_of(packed), band->rows, band->columns, 0);
  Value column = coordinates(builder_of(packed), band->rows, band->columns, 1);
  Value diagonal = subtract(column, row), lowest = int_like(row, band->lowest);
  Value inside = band->lowest == band->highest
                     ? equal(diagonal, lowest)
                     : equal(diagonal, clamp(lowest, diagonal, int_like(row, band->highest)));
  return choose(inside, unpack_band(packed, band, row, column), matrices);
}

// A size of -1 is the least that holds the band, and if both are -1 the matrix is square.
static void size_for_band(Lowering *op, Band *band) {
  int64_t rows = size_add(op->builder, band->longest, -size_min(band->highest, 0));
  int64_t columns = size_add(op->builder, band->longest, size_max(band->lowest, 0));
  band->rows = op->input_count > 1 ? int_input(op, 2) : -1;
  band->columns = op->input_count > 1 ? int_input(op, 3) : -1;
  if (band->rows == -1 && band->columns == -1) band->rows = band->columns = size_max(rows, columns);
  if (band->rows == -1) band->rows = rows;
  if (band->columns == -1) band->columns = columns;
  require(op,
          band->rows >= rows && band->columns >= columns &&
              (band->rows == rows || band->columns == columns),
          "diagonals of length %lld do not suit a matrix of %lld by %lld", (long long)band->longest,
          (long long)band->rows, (long long)band->columns);
}

static void check_packed(Lowering *op, Value packed, Value matrices, const Band *band) {
  Ints expected = packed_dims(matrices, band);
  require(op, ints_equal(dims_of(packed), expected),
          "the diagonals should have the shape %s, but are %s", dims_text(op->builder, expected),
          shape_text(packed));
}

static void lower_matrix_diag(Lowering *op) {
  Band band = band_input(op, 1);
  int64_t own_axes = band.lowest == band.highest ? 1 : 2;
  Value packed = input_of_least_rank(op, 0, own_axes);
  band.longest = dim(packed, -1);
  size_for_band(op, &band);
  Ints dims = dims_concat(op->builder, dims_slice(op->builder, dims_of(packed), 0, -own_axes),
                          INTS(band.rows, band.columns));
  Value padding = op->input_count > 1 ? number_input(op, 4) : scalar_like(packed, 0);
  Value matrices = broadcast_to(padding, dims);
  check_packed(op, packed, matrices, &band);
  set_output(op, 0, with_band(matrices, packed, &band));
}

static void lower_matrix_set_diag(Lowering *op) {
  Value matrices = input_of_least_rank(op, 0, 2), packed = input(op, 1);
  Band band = band_within(op, band_input(op, 2), matrices);
  check_packed(op, packed, matrices, &band);
  set_output(op, 0, with_band(matrices, packed, &band));
}

static void lower_matrix_diag_part(Lowering *op) {
  Value matrices = input_of_least_rank(op, 0, 2);
  Band band = band_within(op, band_input(op, 1), matrices);
  if (band.lowest == band.highest) set_output(op, 0, one_diagonal(matrices, &band));
  else set_output(op, 0, pack_band(matrices, &band, number_input(op, 2)));
}

static Band main_diagonal(int64_t size) {
  return (Band){.rows = size, .columns = size, .longest = size};
}

// Diag and DiagPart read the two halves of a tensor's axes as a matrix's rows and its columns.
static void lower_diag(Lowering *op) {
  Value x = input_of_least_rank(op, 0, 1);
  Band band = main_diagonal(element_count(x));
  Value zeros = full(op->builder, type_of(x), INTS(band.rows, band.columns), 0);
  Ints dims = dims_concat(op->builder, dims_of(x), dims_of(x));
  set_output(op, 0, reshape(with_band(zeros, flatten(x), &band), dims));
}

static void lower_diag_part(Lowering *op) {
  Value x = input_of_least_rank(op, 0, 2);
  Ints dims = dims_slice(op->builder, dims_of(x), 0, rank_of(x) / 2);
  require(op, ints_equal(dims, dims_from(op->builder, dims_of(x), rank_of(x) / 2)),
          "the two halves of the shape of %s differ", shape_text(x));
  Band band = main_diagonal(dims_product(op->builder, dims));
  set_output(op, 0, reshape(one_diagonal(reshape(x, INTS(band.rows, band.columns)), &band), dims));
}

// A negative width keeps the whole triangle.
static Value is_within(Value distance, Value width) {
  return bit_or(less(width, int_like(width, 0)), less_equal(distance, width));
}

static void lower_matrix_band_part(Lowering *op) {
  Value x = input_of_least_rank(op, 0, 2), below = number_input(op, 1), above = number_input(op, 2);
  Ints dims = dims_from(op->builder, dims_of(x), -2);
  Value row = iota(op->builder, type_of(below), dims, 0);
  Value diagonal = subtract(iota(op->builder, type_of(below), dims, 1), row);
  Value inside = bit_and(is_within(negate(diagonal), below), is_within(diagonal, above));
  set_output(op, 0, choose(inside, x, scalar_like(x, 0)));
}

const LoweringRule diagonal_rules[] = {
    {"BatchMatrixBandPart", lower_matrix_band_part},
    {"BatchMatrixDiag", lower_matrix_diag},
    {"BatchMatrixDiagPart", lower_matrix_diag_part},
    {"BatchMatrixSetDiag", lower_matrix_set_diag},
    {"Diag", lower_diag},
    {"DiagPart", lower_diag_part},
    {"MatrixBandPart", lower_matrix_band_part},
    {"MatrixDiag", lower_matrix_diag},
    {"MatrixDiagPart", lower_matrix_diag_part},
    {"MatrixDiagPartV2", lower_matrix_diag_part},
    {"MatrixDiagPartV3", lower_matrix_diag_part},
    {"MatrixDiagV2", lower_matrix_diag},
    {"MatrixDiagV3", lower_matrix_diag},
    {"MatrixSetDiag", lower_matrix_set_diag},
    {"MatrixSetDiagV2", lower_matrix_set_diag},
    {"MatrixSetDiagV3", lower_matrix_set_diag},
    {0},
};
