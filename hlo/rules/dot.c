// Rules for matrix products: dot, with its sparse, ragged and scaled forms.
#include "hlo/rules/rule.h"

// For each dimension of the two operands, whether it is a batch or a contracting one.
typedef struct {
  bool *lhs, *rhs;
} DotAxes;

ElementType product_type(const Rule *rule) {
  if (declared(rule) && shape_is_array(declared(rule))) return declared(rule)->type;
  return wider_type(operand(rule, 0)->type, operand(rule, 1)->type);
}

bool require_packed_nibbles(Rule *rule) {
  Ints precisions = attribute_ints(rule, ATTR_OPERAND_PRECISION);
  size_t packed = 0;
  for (size_t i = 0; i < precisions.count; i++)
    packed += precisions.items[i] == PRECISION_PACKED_NIBBLE;
  if (!packed) return true;
  bool bytes = true;
  for (size_t i = 0; i < 2; i++)
    bytes &= operand(rule, i)->type == TYPE_S8 || operand(rule, i)->type == TYPE_U8;
  return REQUIRE(rule, packed > 1, "packed_nibble should be given for both operands or neither") &&
         REQUIRE(rule, bytes, "packed_nibble needs operands of s8 or u8") &&
         REQUIRE(rule,
                 attribute_int(rule, ATTR_FEATURE_GROUP_COUNT) == 1 &&
                     attribute_int(rule, ATTR_BATCH_GROUP_COUNT) == 1,
                 "packed_nibble cannot be used with groups");
}

static Sparsities sparsities(const Rule *rule) {
  return hlo_get(rule->instruction, ATTR_SPARSITY).sparsity;
}

// Whether a dimension of each operand has the same size, once sparse ones are filled out.
static bool dense_sizes_agree(const Rule *rule, const int64_t axes[2]) {
  int64_t sizes[2] = {size_at(operand(rule, 0), axes[0]), size_at(operand(rule, 1), axes[1])};
  if (is_unbounded(sizes[0]) || is_unbounded(sizes[1])) return true;
  Sparsities list = sparsities(rule);
  for (size_t i = 0; i < list.count; i++) {
    Sparsity sparse = list.items[i];
    int64_t *own = &sizes[sparse.operand], *other = &sizes[1 - sparse.operand];
    if (sparse.dimension == axes[sparse.operand] &&
        !(checked_multiply(*own, sparse.m, own) && checked_multiply(*other, sparse.n, other)))
      return false;
  }
  return sizes[0] == sizes[1];
}

static bool require_pairs(Rule *rule, DotAxes axes, HloAttribute left, HloAttribute right) {
  const Shape *lhs = operand(rule, 0), *rhs = operand(rule, 1);
  Ints a = attribute_ints(rule, left), b = attribute_ints(rule, right);
  if (!mark_axes(rule, left, shape_rank(lhs), axes.lhs) ||
      !mark_axes(rule, right, shape_rank(rhs), axes.rhs) ||
      !REQUIRE(rule, a.count == b.count, "%s and %s should have the same length",
               attribute_name(left), attribute_name(right)))
    return false;
  for (size_t i = 0; i < a.count; i++) {
    if (!REQUIRE(rule, dense_sizes_agree(rule, (int64_t[]){a.items[i], b.items[i]}),
                 "%s dimension %" PRId64 " of %s and dimension %" PRId64 " of %s differ in size",
                 left == ATTR_LHS_BATCH_DIMS ? "batch" : "contracting", a.items[i],
                 shown(rule, lhs), b.items[i], shown(rule, rhs)))
      return false;
  }
  return true;
}

static bool read_axes(Rule *rule, DotAxes *axes) {
  *axes = (DotAxes){new_marks(rule, shape_rank(operand(rule, 0))),
                    new_marks(rule, shape_rank(operand(rule, 1)))};
  return require_pairs(rule, *axes, ATTR_LHS_CONTRACTING_DIMS, ATTR_RHS_CONTRACTING_DIMS) &&
         require_pairs(rule, *axes, ATTR_LHS_BATCH_DIMS, ATTR_RHS_BATCH_DIMS);
}

// The last dimension of `groups`, if given; the batch dimensions; then the rest of each operand's.
static const Shape *product_shape(Rule *rule, DotAxes axes, const Shape *groups) {
  const Shape *lhs = operand(rule, 0), *rhs = operand(rule, 1);
  Dims dims = dims_new(rule, 1 + shape_rank(lhs) + shape_rank(rhs));
  if (groups) dims_add_axis(&dims, groups, shape_rank(groups) - 1);
  Ints batch = attribute_ints(rule, ATTR_LHS_BATCH_DIMS);
  for (size_t i = 0; i < batch.count; i++) dims_add_axis(&dims, lhs, (size_t)batch.items[i]);
  dims_add_unmarked(&dims, lhs, axes.lhs);
  dims_add_unmarked(&dims, rhs, axes.rhs);
  return dims_finish(rule, dims, product_type(rule));
}

static HloAttribute contracting_dims(int64_t side) {
  return side ? ATTR_RHS_CONTRACTING_DIMS : ATTR_LHS_CONTRACTING_DIMS;
}

static bool require_sparsity(Rule *rule, Sparsity sparse) {
  return REQUIRE(rule, sparse.operand == 0 || sparse.operand == 1,
                 "sparsity should be about operand 0 or 1, not %" PRId64, sparse.operand) &&
         REQUIRE(rule, sparse.n > 0 && sparse.n <= INT32_MAX && sparse.m > 1,
                 "%" PRId64 ":%" PRId64 " is no ratio of sparsity", sparse.n, sparse.m) &&
         REQUIRE(
             rule,
             ints_contain(attribute_ints(rule, contracting_dims(sparse.operand)), sparse.dimension),
             "sparse dimension %" PRId64 " is not a contracting one", sparse.dimension);
}

// An extra operand packs into u16s where, among each `m` elements, the `n` stored ones belong.
static bool require_sparse_positions(Rule *rule, Sparsity sparse, size_t index) {
  int64_t position_bits = 64 - __builtin_clzll((uint64_t)sparse.m - 1);
  int64_t groups_in_element = divide_up(16, sparse.n * position_bits);
  Dims dims = dims_of(rule, operand(rule, (size_t)sparse.operand));
  int64_t *size = &dims.sizes[sparse.dimension];
  if (!is_unbounded(*size)) *size = divide_up(divide_up(*size, sparse.n), groups_in_element);
  const Shape *expected = dims_finish(rule, dims, TYPE_U16);
  return expected && require_operand_shape(rule, index, expected, COMPATIBLE);
}

const Shape *rule_dot(Rule *rule) {
  Sparsities sparse = sparsities(rule);
  if (!REQUIRE(rule, sparse.count <= 2, "it has more sparse operands than two") ||
      !require_operand_count(rule, 2 + sparse.count) || !require_packed_nibbles(rule))
    return NULL;
  for (size_t i = 0; i < sparse.count; i++)
    if (!require_sparsity(rule, sparse.items[i])) return NULL;
  DotAxes axes;
  if (!read_axes(rule, &axes)) return NULL;
  for (size_t i = 0; i < sparse.count; i++)
    if (!require_sparse_positions(rule, sparse.items[i], 2 + i)) return NULL;
  return product_shape(rule, axes, NULL);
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
static bool require_group_sizes(Rule *rule, DotAxes axes, int64_t ragged) {
  const Shape *lhs = operand(rule, 0), *groups = operand(rule, 2);
  if (shape_rank(groups) == 1) return true;
  if (!REQUIRE(rule, rule->options.newer && shape_rank(groups) > 0,
               "the group sizes should be a vector, not %s", shown(rule, groups)))
    return false;
  Dims dims = dims_new(rule, shape_rank(lhs) + 1);
  if (!add_sizes_before(&dims, lhs, attribute_ints(rule, ATTR_LHS_BATCH_DIMS), ragged)) {
    if (axes.lhs[ragged])
      add_sizes_before(&dims, lhs, attribute_ints(rule, ATTR_LHS_CONTRACTING_DIMS), ragged);
    for (size_t axis = 0; !axes.lhs[ragged] && axis < (size_t)ragged; axis++)
      if (!axes.lhs[axis]) dims_add_axis(&dims, lhs, axis);
  }
  dims_add_axis(&dims, groups, shape_rank(groups) - 1);
  const Shape *expected = dims_finish(rule, dims, groups->type);
  return expected && require_operand_shape(rule, 2, expected, COMPATIBLE);
}

const Shape *rule_ragged_dot(Rule *rule) {
  const Shape *rhs = operand(rule, 1), *groups = operand(rule, 2);
  Ints ragged = attribute_ints(rule, ATTR_LHS_RAGGED_DIMS);
  Ints grouped = attribute_ints(rule, ATTR_RHS_GROUP_DIMS);
  DotAxes axes;
  if (!read_axes(rule, &axes) ||
      !REQUIRE(rule, ragged.count == 1, "lhs_ragged_dims should have one entry, not %zu",
               ragged.count) ||
      !require_axis(rule, ATTR_LHS_RAGGED_DIMS, ragged.items[0], operand(rule, 0)) ||
      !require_group_sizes(rule, axes, ragged.items[0]) ||
      !mark_axes(rule, ATTR_RHS_GROUP_DIMS, shape_rank(rhs), axes.rhs))
    return NULL;
  bool is_free = !axes.lhs[ragged.items[0]];
  int64_t group_count = shape_dim(groups, shape_rank(groups) - 1);
  if (!REQUIRE(rule, grouped.count == (is_free ? 1 : 0),
               "the ragged dimension is %s, so rhs_group_dims should have %s",
               is_free ? "free" : "a batch or contracting one", is_free ? "one entry" : "none") ||
      !REQUIRE(rule, !is_free || sizes_agree(group_count, size_at(rhs, grouped.items[0])),
               "the group sizes, %s, do not match dimension %" PRId64 " of %s", shown(rule, groups),
               grouped.items[0], shown(rule, rhs)))
    return NULL;
  bool contracts = ints_contain(attribute_ints(rule, ATTR_LHS_CONTRACTING_DIMS), ragged.items[0]);
  return product_shape(rule, axes, contracts ? groups : NULL);
}

// Each scale covers a block of its operand. One bf16 for a bf16 operand stands for no scale.
static bool require_scale(Rule *rule, size_t side) {
  const Shape *input = operand(rule, side), *scale = operand(rule, side + 2);
  if (input->type == TYPE_BF16 && scale->type == TYPE_BF16 && shape_element_count(scale) == 1 &&
      shape_element_count(input) != 1)
    return true;
  bool divides = shape_rank(scale) == shape_rank(input);
  for (size_t axis = 0; divides && axis < shape_rank(input); axis++)
    divides = shape_dim(scale, axis) > 0 && shape_dim(input, axis) % shape_dim(scale, axis) == 0;
  return REQUIRE(rule, divides, "the scale %s does not divide %s into blocks", shown(rule, scale),
                 shown(rule, input)) &&
         REQUIRE(rule, attribute_ints(rule, contracting_dims((int64_t)side)).count == 1,
                 "a scaled operand should have one contracting dimension");
}

const Shape *rule_scaled_dot(Rule *rule) {
  DotAxes axes;
  bool ok = read_axes(rule, &axes) && require_scale(rule, 0) && require_scale(rule, 1) &&
            REQUIRE(rule, shape_rank(operand(rule, 2)) || shape_rank(operand(rule, 3)),
                    "at most one of the scales may be a scalar");
  return ok ? product_shape(rule, axes, NULL) : NULL;
}
