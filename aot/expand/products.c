// Dots of unlike or narrow types, and scaled and ragged ones.
#include "aot/expand/rules.h"
#include "hlo/passes/match.h"

ElementType product_sum_type(const HloInstruction *product) {
  ElementType result = product->shape->type;
  ElementType lhs = hlo_operand_shape(product, 0)->type, rhs = hlo_operand_shape(product, 1)->type;
  bool is_double = type_component(result) == TYPE_F64 || type_component(lhs) == TYPE_F64 ||
                   type_component(rhs) == TYPE_F64;
  if (type_is(result, KIND_COMPLEX)) return is_double ? TYPE_C128 : TYPE_C64;
  if (type_is(result, KIND_FLOAT) || type_is(lhs, KIND_FLOAT) || type_is(rhs, KIND_FLOAT))
    return is_double ? TYPE_F64 : TYPE_F32;
  // Wrapping early or late gives the same integer, but not the same pred.
  return result == TYPE_PRED ? TYPE_U64 : type_bits(result) < 8 ? TYPE_U32 : result;
}

bool sums_in_own_type(const HloInstruction *product) {
  ElementType type = product_sum_type(product);
  return type == product->shape->type && type == hlo_operand_shape(product, 0)->type &&
         type == hlo_operand_shape(product, 1)->type;
}

bool is_uncommon_dot(const HloInstruction *old) {
  return !sums_in_own_type(old) || reads_nothing(old);
}

static Value summand(const Site *site, size_t index) {
  return convert(site_operand(site, index), product_sum_type(site->old));
}

static Value dot_like_old(const Site *site, Value lhs, Value rhs) {
  if (reads_nothing(site->old)) return expand_zeros(site);
  DotDims dims = dot_dims_of((Value)site->old);
  return convert(dot(lhs, rhs, &dims), site->old->shape->type);
}

Value expand_dot(const Site *site) {
  return dot_like_old(site, summand(site, 0), summand(site, 1));
}

// Each element of `scale` applies to one block of `x`. A scalar stands for no scale.
static Value scaled(Value x, Value scale) {
  Builder *builder = builder_of(x);
  if (!rank_of(scale) || !element_count(x)) return x;
  IntVec blocks = {0}, axes = {0};
  for (int64_t axis = 0; axis < rank_of(x); axis++) {
    vec_push(builder->arena, &axes, 2 * axis);
    vec_push(builder->arena, &blocks, dim(scale, axis));
    vec_push(builder->arena, &blocks, dim(x, axis) / dim(scale, axis));
  }
  scale = broadcast_in_dim(convert(scale, type_of(x)), INTS_OF(blocks), INTS_OF(axes));
  return multiply(x, reshape(scale, dims_of(x)));
}

Value expand_scaled_dot(const Site *site) {
  ElementType type = product_sum_type(site->old);
  if (type_is(type, KIND_INTEGER)) type = TYPE_F64;
  return dot_like_old(site, scaled(convert(site_operand(site, 0), type), site_operand(site, 2)),
                      scaled(convert(site_operand(site, 1), type), site_operand(site, 3)));
}

// The left operand as [batch, rows, depth], and the right as [group, batch, depth, columns]. The
// ragged axis lies among the rows or the depth, as the middle of [outer, length, inner].
typedef struct {
  Value lhs, rhs, sizes;
  bool is_summed;
  int64_t outer, length, inner;
} Ragged;

static int64_t extent(Value x, Ints axes) {
  return dims_product(builder_of(x), dims_pick(builder_of(x), dims_of(x), axes));
}

// Each list of axes becomes one axis.
static Value merged(Value x, const Ints *lists, size_t count) {
  Builder *builder = builder_of(x);
  Ints order = NO_INTS, dims = NO_INTS;
  for (size_t i = 0; i < count; i++) {
    order = dims_concat(builder, order, lists[i]);
    dims = dims_insert(builder, dims, -1, extent(x, lists[i]));
  }
  return reshape(transpose(x, order), dims);
}

static Ragged ragged_of(const Site *site, int64_t axis) {
  Builder *builder = site->builder;
  DotDims dims = dot_dims_of((Value)site->old);
  Value lhs = summand(site, 0), rhs = summand(site, 1), sizes = site_operand(site, 2);
  Ints group = hlo_ints(site->old, ATTR_RHS_GROUP_DIMS);
  Ints rows = axes_except(builder, rank_of(lhs),
                          dims_concat(builder, dims.lhs_batch, dims.lhs_contracting));
  Ints columns = axes_except(
      builder, rank_of(rhs),
      dims_concat(builder, group, dims_concat(builder, dims.rhs_batch, dims.rhs_contracting)));
  bool is_summed = ints_contain(dims.lhs_contracting, axis);
  Ints around = is_summed ? dims.lhs_contracting : rows;
  int64_t position = ints_find(around, axis), groups = dim(sizes, -1);
  Ragged ragged = {merged(lhs, (Ints[]){dims.lhs_batch, rows, dims.lhs_contracting}, 3),
                   merged(rhs, (Ints[]){group, dims.rhs_batch, dims.rhs_contracting, columns}, 4),
                   .is_summed = is_summed,
                   .outer = extent(lhs, dims_slice(builder, around, 0, position)),
                   .length = dim(lhs, axis),
                   .inner = extent(lhs, dims_from(builder, around, position + 1))};
  Ints lists = INTS(dim(ragged.lhs, 0), ragged.outer, 1, groups);
  sizes = clamped_index(sizes, ragged.length);
  ragged.sizes = rank_of(sizes) == 1 ? broadcast_to(sizes, lists) : reshape(sizes, lists);
  return ragged;
}

// [batch, outer * length * inner]: whether each position is in the run from `start` to `end`.
static Value run_mask(const Ragged *ragged, Value start, Value end) {
  Ints dims = INTS(dim(ragged->lhs, 0), ragged->outer, ragged->length, ragged->inner);
  Value position = iota(builder_of(start), TYPE_S64, dims, 2);
  return reshape(bit_and(greater_equal(position, start), less(position, end)),
                 INTS(dims.items[0], ragged->outer * ragged->length * ragged->inner));
}

static Value with_group(const Ragged *ragged, Value sums, Value group, Value mask) {
  if (!ragged->is_summed) {
    Value rhs = squeeze(dynamic_slice_axis(ragged->rhs, 0, group, 1), 0);
    return choose(expand_dims(mask, 2), matmul(ragged->lhs, rhs), sums);
  }
  Value zero = scalar_like(sums, 0);
  Value product = matmul(choose(expand_dims(mask, 1), ragged->lhs, zero),
                         choose(expand_dims(mask, 2), squeeze(ragged->rhs, 0), zero));
  return dynamic_update_axis(sums, expand_dims(product, 0), 0, group);
}

// Groups take consecutive runs of the ragged axis. What no group covers stays zero.
Value expand_ragged_dot(const Site *site) {
  Builder *builder = site->builder;
  const Shape *shape = site->old->shape;
  int64_t axis = hlo_ints(site->old, ATTR_LHS_RAGGED_DIMS).items[0];
  if (ints_contain(hlo_ints(site->old, ATTR_LHS_BATCH_DIMS), axis)) return expand_dot(site);
  if (reads_nothing(site->old) || !element_count(site_operand(site, 2))) return expand_zeros(site);
  Ragged ragged = ragged_of(site, axis);
  int64_t groups = dim(ragged.sizes, -1);
  Ints all = INTS(groups, dim(ragged.lhs, 0), dim(ragged.lhs, 1), dim(ragged.rhs, 3));
  Value sums = full(builder, type_of(ragged.lhs), dims_from(builder, all, !ragged.is_summed), 0);
  Value start = full(builder, TYPE_S64, dims_with(builder, dims_of(ragged.sizes), -1, 1), 0);
  Loop *loop = loop_open_counted(scalar_int(builder, TYPE_S64, groups), VALUES(sums, start));
  Value group = loop_counter(loop);
  Value end = add(loop_state(loop, 1), dynamic_slice_axis(ragged.sizes, -1, group, 1));
  sums =
      with_group(&ragged, loop_state(loop, 0), group, run_mask(&ragged, loop_state(loop, 1), end));
  return convert(reshape(loop_close(loop, VALUES(sums, end)).items[0], shape->dims), shape->type);
}
