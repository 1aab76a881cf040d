// Shape inference for matrix products: dot, with its sparse, ragged and scaled forms.
#include "hlo/infer/inference.h"

// For each dimension of the two operands, whether it is a batch or a contracting one.
typedef struct {
  bool *lhs, *rhs;
} DotAxes;

ElementType product_type(const Inference *inference) {
  if (declared(inference) && shape_is_array(declared(inference))) return declared(inference)->type;
  return wider_type(operand(inference, 0)->type, operand(inference, 1)->type);
}

bool require_packed_nibbles(Inference *inference) {
  Ints precisions = attribute_ints(inference, ATTR_OPERAND_PRECISION);
  size_t packed = 0;
  for (size_t i = 0; i < precisions.count; i++)
    packed += precisions.items[i] == PRECISION_PACKED_NIBBLE;
  if (!packed) return true;
  bool bytes = true;
  for (size_t i = 0; i < 2; i++)
    bytes &= operand(inference, i)->type == TYPE_S8 || operand(inference, i)->type == TYPE_U8;
  return REQUIRE(inference, packed > 1,
                 "packed_nibble should be given for both operands or neither") &&
         REQUIRE(inference, bytes, "packed_nibble needs operands of s8 or u8") &&
         REQUIRE(inference,
                 attribute_int(inference, ATTR_FEATURE_GROUP_COUNT) == 1 &&
                     attribute_int(inference, ATTR_BATCH_GROUP_COUNT) == 1,
                 "packed_nibble cannot be used with groups");
}

static Sparsities sparsities(const Inference *inference) {
  return hlo_get(inference->instruction, ATTR_SPARSITY).sparsity;
}

// Whether a dimension of each operand has the same size, once sparse ones are filled out.
static bool dense_sizes_agree(const Inference *inference, const int64_t axes[2]) {
  int64_t sizes[2] = {size_at(operand(inference, 0), axes[0]),
                      size_at(operand(inference, 1), axes[1])};
  if (is_unbounded(sizes[0]) || is_unbounded(sizes[1])) return true;
  Sparsities list = sparsities(inference);
  for (size_t i = 0; i < list.count; i++) {
    Sparsity sparse = list.items[i];
    int64_t *own = &sizes[sparse.operand], *other = &sizes[1 - sparse.operand];
    if (sparse.dimension == axes[sparse.operand] &&
        !(checked_multiply(*own, sparse.m, own) && checked_multiply(*other, sparse.n, other)))
      return false;
  }
  return sizes[0] == sizes[1];
}

static bool require_pairs(Inference *inference, DotAxes axes, HloAttribute left,
                          HloAttribute right) {
  const Shape *lhs = operand(inference, 0), *rhs = operand(inference, 1);
  Ints a = attribute_ints(inference, left), b = attribute_ints(inference, right);
  if (!mark_axes(inference, left, shape_rank(lhs), axes.lhs) ||
      !mark_axes(inference, right, shape_rank(rhs), axes.rhs) ||
      !REQUIRE(inference, a.count == b.count, "%s and %s should have the same length",
               attribute_name(left), attribute_name(right)))
    return false;
  for (size_t i = 0; i < a.count; i++) {
    if (!REQUIRE(inference, dense_sizes_agree(inference, (int64_t[]){a.items[i], b.items[i]}),
                 "%s dimension %" PRId64 " of %s and dimension %" PRId64 " of %s differ in size",
                 left == ATTR_LHS_BATCH_DIMS ? "batch" : "contracting", a.items[i],
                 shown(inference, lhs), b.items[i], shown(inference, rhs)))
      return false;
  }
  return true;
}

static bool read_axes(Inference *inference, DotAxes *axes) {
  *axes = (DotAxes){new_marks(inference, shape_rank(operand(inference, 0))),
                    new_marks(inference, shape_rank(operand(inference, 1)))};
  return require_pairs(inference, *axes, ATTR_LHS_CONTRACTING_DIMS, ATTR_RHS_CONTRACTING_DIMS) &&
         require_pairs(inference, *axes, ATTR_LHS_BATCH_DIMS, ATTR_RHS_BATCH_DIMS);
}

// The last dimension of `groups`, if given; the batch dimensions; then the rest of each operand's.
static const Shape *product_shape(Inference *inference, DotAxes axes, const Shape *groups) {
  const Shape *lhs = operand(inference, 0), *rhs = operand(inference, 1);
  Dims dims = dims_new(inference, 1 + shape_rank(lhs) + shape_rank(rhs));
  if (groups) dims_add_axis(&dims, groups, shape_rank(groups) - 1);
  Ints batch = attribute_ints(inference, ATTR_LHS_BATCH_DIMS);
  for (size_t i = 0; i < batch.count; i++) dims_add_axis(&dims, lhs, (size_t)batch.items[i]);
  dims_add_unmarked(&dims, lhs, axes.lhs);
  dims_add_unmarked(&dims, rhs, axes.rhs);
  return dims_finish(inference, dims, product_type(inference));
}

static HloAttribute contracting_dims(int64_t side) {
  return side ? ATTR_RHS_CONTRACTING_DIMS : ATTR_LHS_CONTRACTING_DIMS;
}

static bool require_sparsity(Inference *inference, Sparsity sparse) {
  return REQUIRE(inference, sparse.operand == 0 || sparse.operand == 1,
                 "sparsity should be about operand 0 or 1, not %" PRId64, sparse.operand) &&
         REQUIRE(inference, sparse.n > 0 && sparse.n <= INT32_MAX && sparse.m > 1,
                 "%" PRId64 ":%" PRId64 " is no ratio of sparsity", sparse.n, sparse.m) &&
         REQUIRE(inference,
                 ints_contain(attribute_ints(inference, contracting_dims(sparse.operand)),
                              sparse.dimension),
                 "sparse dimension %" PRId64 " is not a contracting one", sparse.dimension);
}

// An extra operand packs into u16s where, among each `m` elements, the `n` stored ones belong.
static bool require_sparse_positions(Inference *inference, Sparsity sparse, size_t index) {
  int64_t position_bits = 64 - __builtin_clzll((uint64_t)sparse.m - 1);
  int64_t groups_in_element = divide_up(16, sparse.n * position_bits);
  Dims dims = dims_of(inference, operand(inference, (size_t)sparse.operand));
  int64_t *size = &dims.sizes[sparse.dimension];
  if (!is_unbounded(*size)) *size = divide_up(divide_up(*size, sparse.n), groups_in_element);
  const Shape *expected = dims_finish(inference, dims, TYPE_U16);
  return expected && require_operand_shape(inference, index, expected, COMPATIBLE);
}

const Shape *infer_dot(Inference *inference) {
  Sparsities sparse = sparsities(inference);
  if (!REQUIRE(inference, sparse.count <= 2, "it has more sparse operands than two") ||
      !require_operand_count(inference, 2 + sparse.count) || !require_packed_nibbles(inference))
    return NULL;
  for (size_t i = 0; i < sparse.count; i++)
    if (!require_sparsity(inference, sparse.items[i])) return NULL;
  DotAxes axes;
  if (!read_axes(inference, &axes)) return NULL;
  for (size_t i = 0; i < sparse.count; i++)
    if (!require_sparse_positions(inference, sparse.items[i], 2 + i)) return NULL;
  return product_shape(inference, axes, NULL);
}

// Adds the sizes of the listed dimensions, up to `stop`. Returns whether `stop` is listed.
static bool add_sizes_before(Dims *dims, const Shape *shape, Ints axes, int64_t stop) {
  for (size_t i = 0; i < axes.count; i++) {
    if (axes.items[i] == stop) return true;
    dims_add_axis(dims, shape, (size_t)axes.items[i]);
  }
  return false;
}

// The group sizes are one vector. The newer XLA also takes one for each position in the batch
// dimensions and in those of the ragged dimension's kind that come before it.
static bool require_group_sizes(Inference *inference, DotAxes axes, int64_t ragged) {
  const Shape *lhs = operand(inference, 0), *groups = operand(inference, 2);
  if (shape_rank(groups) == 1) return true;
  if (!REQUIRE(inference, inference->options.newer && shape_rank(groups) > 0,
               "the group sizes should be a vector, not %s", shown(inference, groups)))
    return false;
  Dims dims = dims_new(inference, shape_rank(lhs) + 1);
  if (!add_sizes_before(&dims, lhs, attribute_ints(inference, ATTR_LHS_BATCH_DIMS), ragged)) {
    if (axes.lhs[ragged])
      add_sizes_before(&dims, lhs, attribute_ints(inference, ATTR_LHS_CONTRACTING_DIMS), ragged);
    for (size_t axis = 0; !axes.lhs[ragged] && axis < (size_t)ragged; axis++)
      if (!axes.lhs[axis]) dims_add_axis(&dims, lhs, axis);
  }
  dims_add_axis(&dims, groups, shape_rank(groups) - 1);
  const Shape *expected = dims_finish(inference, dims, groups->type);
  return expected && require_operand_shape(inference, 2, expected, COMPATIBLE);
}

const Shape *infer_ragged_dot(Inference *inference) {
  const Shape *rhs = operand(inference, 1), *groups = operand(inference, 2);
  Ints ragged = attribute_ints(inference, ATTR_LHS_RAGGED_DIMS);
  Ints grouped = attribute_ints(inference, ATTR_RHS_GROUP_DIMS);
  DotAxes axes;
  if (!read_axes(inference, &axes) ||
      !REQUIRE(inference, ragged.count == 1, "lhs_ragged_dims should have one entry, not %zu",
               ragged.count) ||
      !require_axis(inference, ATTR_LHS_RAGGED_DIMS, ragged.items[0], operand(inference, 0)) ||
      !require_group_sizes(inference, axes, ragged.items[0]) ||
      !mark_axes(inference, ATTR_RHS_GROUP_DIMS, shape_rank(rhs), axes.rhs))
    return NULL;
  bool is_free = !axes.lhs[ragged.items[0]];
  int64_t group_count = shape_dim(groups, shape_rank(groups) - 1);
  if (!REQUIRE(inference, grouped.count == (is_free ? 1 : 0),
               "the ragged dimension is %s, so rhs_group_dims should have %s",
               is_free ? "free" : "a batch or contracting one", is_free ? "one entry" : "none") ||
      !REQUIRE(inference, !is_free || sizes_agree(group_count, size_at(rhs, grouped.items[0])),
               "the group sizes, %s, do not match dimension %" PRId64 " of %s",
               shown(inference, groups), grouped.items[0], shown(inference, rhs)))
    return NULL;
  bool contracts =
      ints_contain(attribute_ints(inference, ATTR_LHS_CONTRACTING_DIMS), ragged.items[0]);
  return product_shape(inference, axes, contracts ? groups : NULL);
}

// Each scale covers a block of its operand. One bf16 for a bf16 operand stands for no scale.
static bool require_scale(Inference *inference, size_t side) {
  const Shape *input = operand(inference, side), *scale = operand(inference, side + 2);
  if (input->type == TYPE_BF16 && scale->type == TYPE_BF16 && shape_element_count(scale) == 1 &&
      shape_element_count(input) != 1)
    return true;
  bool divides = shape_rank(scale) == shape_rank(input);
  for (size_t axis = 0; divides && axis < shape_rank(input); axis++)
    divides = shape_dim(scale, axis) > 0 && shape_dim(input, axis) % shape_dim(scale, axis) == 0;
  return REQUIRE(inference, divides, "the scale %s does not divide %s into blocks",
                 shown(inference, scale), shown(inference, input)) &&
         REQUIRE(inference, attribute_ints(inference, contracting_dims((int64_t)side)).count == 1,
                 "a scaled operand should have one contracting dimension");
}

const Shape *infer_scaled_dot(Inference *inference) {
  DotAxes axes;
  bool ok =
      read_axes(inference, &axes) && require_scale(inference, 0) && require_scale(inference, 1) &&
      REQUIRE(inference, shape_rank(operand(inference, 2)) || shape_rank(operand(inference, 3)),
              "at most one of the scales may be a scalar");
  return ok ? product_shape(inference, axes, NULL) : NULL;
}
