// Ops that read sizes, change a shape, or make a tensor of a size that is given.
#include "tf2xla/ops/bounded/bounded.h"

static Value typed_size(Bounded x, int64_t axis, ElementType type) {
  if (is_bounded_on(x, axis)) return convert(x.sizes[axis], type);
  return scalar_int(builder_of(x.data), type, dim(x.data, axis));
}

static void lower_shape(Lowering *op) {
  run_own_rule(op);
  for (size_t i = 0; i < op->input_count; i++) {
    Bounded x = bounded_input(op, i);
    if (!x.sizes) continue;
    ValueVec sizes = {0};
    for (int64_t axis = 0; axis < rank_of(x.data); axis++)
      vec_push(op->arena, &sizes, typed_size(x, axis, type_attr(op, "out_type")));
    op->outputs[i] = (Datum){stack(VALUES_OF(sizes), 0), .is_from_sizes = true};
  }
}

static Value count_in_use(Bounded x, ElementType type) {
  Value count = scalar(builder_of(x.data), type, 1);
  for (int64_t axis = 0; axis < rank_of(x.data); axis++)
    count = index_multiply(count, typed_size(x, axis, type));
  return count;
}

static void lower_size(Lowering *op) {
  run_own_rule(op);
  op->outputs[0] =
      (Datum){count_in_use(bounded_input(op, 0), output_type(op, 0)), .is_from_sizes = true};
}

// A product of sizes, with the static ones apart.
typedef struct {
  int64_t fixed;
  Extents varying;
} Product;

static Product product_of(Builder *builder, Extents extents) {
  Product product = {1};
  for (size_t i = 0; i < extents.count; i++)
    if (extents.items[i].size) vec_push(builder->arena, &product.varying, extents.items[i]);
    else product.fixed = size_multiply(builder, product.fixed, extents.items[i].bound);
  return product;
}

// Divides by a size, if the product holds a fixed multiple of it.
static bool cancel(Product *product, Extent divisor) {
  for (size_t i = 0; i < product->varying.count; i++) {
    Extent own = product->varying.items[i];
    int64_t times = extents_equal(own, divisor) ? 1 : own.bound / divisor.bound;
    if (!times ||
        !extents_equal(own, (Extent){0, index_multiply(divisor.size, int_like(own.size, times))}))
      continue;
    product->fixed *= times;
    product->varying.items[i] = vec_pop(&product->varying);
    return true;
  }
  return false;
}

// The size that makes `others` hold the elements of `x`.
static Extent missing_extent(Lowering *op, Bounded x, Extents others) {
  Product have = product_of(op->builder, extents_of(x)), given = product_of(op->builder, others);
  require(op, given.fixed, "it cannot infer a size beside one that is zero");
  Value one = scalar(op->builder, TYPE_S32, 1), divisor = one;
  for (size_t i = 0; i < given.varying.count; i++)
    if (!cancel(&have, given.varying.items[i]))
      divisor = index_multiply(divisor, given.varying.items[i].size);
  if (have.fixed % given.fixed) divisor = index_multiply(divisor, int_like(one, given.fixed));
  else have.fixed /= given.fixed;
  Value count = extent_value(op->builder, (Extent){have.fixed});
  for (size_t i = 0; i < have.varying.count; i++)
    count = index_multiply(count, have.varying.items[i].size);
  return extent_within(divisor == one ? count : divide(count, index_max(divisor, one)),
                       element_count(x.data) / given.fixed);
}

static void lower_reshape(Lowering *op) {
  Bounded x = bounded_input(op, 0);
  Values sizes = item_inputs(op, 1, element_count(input(op, 1)));
  Extents extents = {0};
  int64_t open = -1, varying = 0, last_varying = -1, fixed = 1;
  for (size_t i = 0; i < sizes.count; i++) {
    const Literal *known = known_value(sizes.items[i], NULL);
    int64_t size = known ? literal_int(known, 0) : 1;
    require(op, size >= 0 || (size == -1 && open < 0),
            "only one size of the new shape may be -1, and none less");
    if (size < 0) open = (int64_t)i;
    if (!known && !x.sizes) bound_from_input(op, 1, sizes.items[i]);
    if (!known) varying++, last_varying = (int64_t)i;
    vec_push(op->arena, &extents, (Extent){size < 0 ? 1 : size, known ? NULL : sizes.items[i]});
    fixed = size_multiply(op->builder, fixed, vec_last(&extents).bound);
  }
  // A lone size that varies has no choice either.
  if (open < 0 && varying == 1 && fixed &&
      (!x.sizes || interval_of(sizes.items[last_varying]).least < 0))
    extents.items[open = last_varying] = (Extent){1};
  for (size_t i = 0; i < sizes.count; i++)
    if (extents.items[i].size)
      extents.items[i] = extent_within(
          open < 0 ? size_or_missing(sizes, i, count_in_use(x, type_of(sizes.items[i])))
                   : sizes.items[i],
          fixed ? element_count(x.data) / fixed : bound_from_input(op, 1, sizes.items[i]));
  if (open >= 0) extents.items[open] = missing_extent(op, x, extents);
  set_bounded_output(op, 0, bounded_reshape(x, extents));
}

static Extents with_axis(Lowering *op, Bounded x, int64_t axis, Extent extent) {
  return extents_with_axis(x, normal_axis(op, axis, rank_of(x.data) + 1), extent);
}

static void lower_expand_dims(Lowering *op) {
  run_own_rule(op);
  size_output(op, 0, with_axis(op, bounded_input(op, 0), int_input(op, 1), (Extent){1}));
}

static void lower_squeeze(Lowering *op) {
  Bounded x = bounded_input(op, 0);
  Ints listed = ints_attr(op, "squeeze_dims");
  Extents kept = {0};
  for (int64_t axis = 0; axis < rank_of(x.data); axis++) {
    Extent extent = extent_of(x, axis);
    bool is_listed = ints_contain(listed, axis) || ints_contain(listed, axis - rank_of(x.data));
    if (!listed.count && extent.size && interval_of(extent.size).least <= 1) {
      op->builder->hint = "name the axes to squeeze";
      refuse(
          op,
          "it squeezes each axis of %s that has size 1, so the rank of its result depends on data",
          bounded_text(x));
    }
    if (is_listed && extent.size) x = bounded_with(x, axis, (Extent){1});
    if (listed.count ? !is_listed : extent.bound != 1) vec_push(op->arena, &kept, extent);
  }
  replace_input(op, 0, x.data);
  run_own_rule(op);
  size_output(op, 0, kept);
}

static void lower_ensure_shape(Lowering *op) {
  Bounded x = bounded_input(op, 0);
  TensorShape expected = shape_attr(op, "shape");
  require(op, tensor_shapes_agree(expected, known_shape(x)),
          "its input should have the shape %s, but is %s", tensor_shape_text(op->arena, expected),
          bounded_text(x));
  for (size_t axis = 0; axis < expected.rank; axis++)
    if (expected.dims[axis] >= 0) x = bounded_with(x, (int64_t)axis, (Extent){expected.dims[axis]});
  set_bounded_output(op, 0, x);
}

static void lower_broadcast_to(Lowering *op) {
  Bounded x = bounded_input(op, 0);
  Extents extents = extents_input(op, 1);
  int64_t added = (int64_t)extents.count - rank_of(x.data);
  for (int64_t axis = 0; added >= 0 && axis < rank_of(x.data); axis++) {
    Extent own = extent_of(x, axis), *wanted = &extents.items[added + axis];
    if (own.size) x = bounded_stretch(x, axis, *wanted);
    else if (wanted->size && own.bound != 1) *wanted = own;
  }
  set_bounded_output(op, 0,
                     bounded(broadcast_to(x.data, extents_bounds(op->builder, extents)), extents));
}

// The op's own rule makes the whole bound. The variant says that where a number lies in the array
// decides its value, so that the numbers must be laid out again for the real sizes.
static void lower_from_shape(Lowering *op) {
  Extents extents = extents_input(op, 0);
  replace_input(
      op, 0,
      constant_ints(op->builder, type_of(input(op, 0)), extents_bounds(op->builder, extents)));
  run_own_rule(op);
  Value made = op->outputs[0].tensor;
  set_bounded_output(op, 0,
                     op->bounded->variant ? bounded_reshape((Bounded){flatten(made)}, extents)
                                          : bounded(made, extents));
}

static Value range_length(Value start, Value limit, Value step) {
  if (has_kind(step, KIND_FLOAT))
    return convert(round_up(absolute(divide(subtract(limit, start), step))), TYPE_S64);
  Interval known = interval_of(step);
  if (!interval_is_point(known)) {
    Value stride = index_max(absolute(step), int_like(step, 1)),
          span = absolute(subtract(limit, start));
    return index_min(divide(add(span, subtract(stride, int_like(step, 1))), stride), span);
  }
  Value span = known.least > 0 ? index_subtract(limit, start) : index_subtract(start, limit);
  return index_divide_up(index_max(span, int_like(span, 0)), (int64_t)fabs(known.least));
}

static void lower_range(Lowering *op) {
  Value start = number_input(op, 0), limit = number_input(op, 1), step = number_input(op, 2);
  require(op, !is_constant(step) || float_input(op, 2) != 0, "its step is zero");
  bool descends = interval_of(step).most < 0;
  size_t culprit = is_constant(descends ? start : limit)
                       ? (is_constant(descends ? limit : start) ? 2 : descends)
                       : !descends;
  Extent length = extent_from_input(op, culprit, range_length(start, limit, step));
  Value range = iota(op->builder, type_of(start), INTS(length.bound), 0);
  if (!is_constant(step) || float_input(op, 2) != 1) range = multiply(range, step);
  if (!is_constant(start) || float_input(op, 0) != 0) range = add(range, start);
  set_bounded_output(op, 0, bounded_with((Bounded){range}, 0, length));
}

static void lower_one_hot(Lowering *op) {
  Extent depth = extent_input(op, 1);
  replace_input(op, 1, scalar_int(op->builder, TYPE_S32, depth.bound));
  run_own_rule(op);
  size_output(op, 0, with_axis(op, bounded_input(op, 0), int_attr(op, "axis"), depth));
}

// To sum over an axis of size 1 changes nothing, so it need only be known where one may be larger.
static void lower_broadcast_gradient_args(Lowering *op) {
  Values shapes[2];
  for (size_t i = 0; i < 2; i++) shapes[i] = item_inputs(op, i, dim(input_of_rank(op, i, 1), 0));
  int64_t rank = size_max((int64_t)shapes[0].count, (int64_t)shapes[1].count);
  IntVec axes[2] = {0};
  for (int64_t axis = 0; axis < rank; axis++) {
    Value sizes[2];
    bool is_one[2];
    for (size_t i = 0; i < 2; i++) {
      int64_t own = axis - rank + (int64_t)shapes[i].count;
      sizes[i] = own < 0 ? int_like(input(op, i), 1) : shapes[i].items[own];
      is_one[i] = interval_of(sizes[i]).least == 1 && interval_of(sizes[i]).most == 1;
      if (is_one[i]) vec_push(op->arena, &axes[i], axis);
    }
    require(op,
            is_one[0] || is_one[1] || extents_equal((Extent){0, sizes[0]}, (Extent){0, sizes[1]}) ||
                (interval_of(sizes[0]).least > 1 && interval_of(sizes[1]).least > 1),
            "whether axis %lld is broadcast depends on data", (long long)axis);
  }
  for (size_t i = 0; i < 2; i++) set_ints_output(op, i, INTS_OF(axes[i]));
}

static void lower_concat_offset(Lowering *op) {
  int64_t rank = dim(input_of_rank(op, 1, 1), 0), axis = axis_input(op, 0, rank);
  Value offset = int_like(input(op, 1), 0), zero = offset;
  for (size_t i = 0; i < op->output_count; i++) {
    Value zeros = full(op->builder, type_of(zero), INTS(rank), 0);
    set_output(op, i,
               concatenate(VALUES(slice_axis(zeros, 0, 0, axis), flatten(offset),
                                  slice_axis(zeros, 0, axis + 1, rank)),
                           0));
    offset = index_add(offset, item_inputs(op, i + 1, rank).items[axis]);
  }
}

const BoundedRule bounded_shape_rules[] = {
    {"Shape ShapeN", lower_shape, EVERY_INPUT},
    {"Size", lower_size, INPUT(0)},
    {"Reshape", lower_reshape, INPUT(0), INPUT(1)},
    {"ExpandDims", lower_expand_dims, INPUT(0)},
    {"Squeeze", lower_squeeze, INPUT(0)},
    {"EnsureShape", lower_ensure_shape, INPUT(0)},
    {"BroadcastTo", lower_broadcast_to, INPUT(0), INPUT(1)},
    {"Empty Fill RandomStandardNormal RandomUniform RandomUniformInt TruncatedNormal",
     lower_from_shape, .sizing = INPUT(0)},
    {"StatelessRandomNormalV2 StatelessRandomUniformV2", lower_from_shape, .sizing = INPUT(0),
     .variant = true},
    {"Range", lower_range, .sizing = EVERY_INPUT},
    {"OneHot", lower_one_hot, INPUT(0), INPUT(1)},
    {"BroadcastGradientArgs", lower_broadcast_gradient_args, .sizing = EVERY_INPUT},
    {"ConcatOffset", lower_concat_offset, .sizing = INPUTS_FROM(1)},
    {0},
};
