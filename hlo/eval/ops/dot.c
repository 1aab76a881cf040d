// Dot products, as batches of matrix products: [batch, rows, depth] by [batch, depth, columns].
#include "hlo/eval/convert.h"
#include "hlo/eval/ops/handlers.h"
#include "hlo/eval/ops/product.h"

// The axes of one operand.
typedef struct {
  Ints batch, free, summed;
} Side;

static Side side_of(Arena *arena, Array operand, Ints batch, Ints summed, Ints hidden) {
  Ints taken = ints_join(arena, ints_join(arena, batch, summed), hidden);
  return (Side){batch, ints_except(arena, operand.dims.count, taken), summed};
}

static Side left_side(Step *step) {
  return side_of(step_scratch(step), step_operand(step, 0),
                 hlo_ints(step->instruction, ATTR_LHS_BATCH_DIMS),
                 hlo_ints(step->instruction, ATTR_LHS_CONTRACTING_DIMS), NO_INTS);
}

static Side right_side(Step *step) {
  return side_of(step_scratch(step), step_operand(step, 1),
                 hlo_ints(step->instruction, ATTR_RHS_BATCH_DIMS),
                 hlo_ints(step->instruction, ATTR_RHS_CONTRACTING_DIMS),
                 hlo_ints(step->instruction, ATTR_RHS_GROUP_DIMS));
}

static size_t extent(Arena *arena, Array array, Ints axes) {
  return box_count(ints_pick(arena, array.dims, axes));
}

// The operands, arranged in the type of the sums. A ragged dot's groups lead the right one.
typedef struct {
  Array lhs, rhs, sums;
  size_t batches, rows, depth, columns;
  const size_t *counting; // 0, 1, 2, ... for each row.
} Matrices;

static Matrices arrange(Step *step, Array lhs, Array rhs) {
  Arena *arena = step_scratch(step);
  Side left = left_side(step), right = right_side(step);
  Array result = step_output(step, 0);
  ElementType type = accumulator_type(result.type, lhs.type, rhs.type);
  Ints leading = ints_join(arena, hlo_ints(step->instruction, ATTR_RHS_GROUP_DIMS), right.batch);
  Ints left_order = ints_join(arena, ints_join(arena, left.batch, left.free), left.summed);
  Ints right_order = ints_join(arena, ints_join(arena, leading, right.summed), right.free);
  size_t rows = extent(arena, lhs, left.free);
  return (Matrices){array_arranged(arena, lhs, left_order, type),
                    array_arranged(arena, rhs, right_order, type),
                    array_new(arena, type, result.dims),
                    extent(arena, lhs, left.batch),
                    rows,
                    extent(arena, lhs, left.summed),
                    extent(arena, rhs, right.free),
                    box_offsets(arena, INTS((int64_t)rows), (View){0, &(size_t){1}})};
}

// The whole product of one batch, which a ragged dot then narrows.
static Product batch_product(const Matrices *m, size_t batch, size_t rhs_group, size_t sums_group) {
  return (Product){m->sums.type,
                   m->rows,
                   m->depth,
                   m->columns,
                   array_at(m->lhs, batch * m->rows * m->depth),
                   array_at(m->rhs, (rhs_group * m->batches + batch) * m->depth * m->columns),
                   array_at(m->sums, (sums_group * m->batches + batch) * m->rows * m->columns),
                   m->counting,
                   m->counting,
                   m->depth,
                   m->columns,
                   m->columns};
}

static bool store_sums(Step *step, Array sums) {
  Array result = step_output(step, 0);
  convert_elements(result.type, result.data, sums.type, sums.data, result.count);
  return true;
}

static bool multiply(Step *step, Array lhs, Array rhs) {
  if (!step_has_whole_elements(step)) return false;
  if (lhs.count == 0) return true;
  Matrices matrices = arrange(step, lhs, rhs);
  if (!step_spend_products(step, matrices.sums.count, matrices.depth)) return false;
  for (size_t batch = 0; batch < matrices.batches; batch++) {
    Product product = batch_product(&matrices, batch, 0, 0);
    product_add(&product);
  }
  return store_sums(step, matrices.sums);
}

bool eval_dot(Step *step) {
  if (step->operand_count > 2) return step_refuse(step, "it has a sparse operand");
  return multiply(step, step_operand(step, 0), step_operand(step, 1));
}

// Each element of `scale` applies to one block of the operand. A scalar stands for no scale.
static Array scaled(Arena *arena, Array operand, Array scale) {
  if (scale.dims.count == 0 || operand.count == 0) return operand;
  size_t rank = operand.dims.count;
  Array result = array_arranged(arena, operand, ints_range(arena, 0, rank), TYPE_F64);
  View blocks = view_whole(arena, scale.dims);
  int64_t *index = NEW_ARRAY(arena, int64_t, rank);
  for (double *value = (double *)result.data;; value++) {
    size_t block = 0;
    for (size_t axis = 0; axis < rank; axis++)
      block += (size_t)index[axis] / (array_dim(operand, axis) / array_dim(scale, axis)) *
               blocks.strides[axis];
    *value *= element_load_double(scale.type, array_at(scale, block));
    if (!box_next(operand.dims, index)) return result;
  }
}

static bool divides_into_blocks(Array operand, Array scale) {
  if (scale.dims.count && scale.dims.count != operand.dims.count) return false;
  for (size_t axis = 0; axis < scale.dims.count && operand.count; axis++)
    if (!scale.count || array_dim(operand, axis) % array_dim(scale, axis)) return false;
  return true;
}

bool eval_scaled_dot(Step *step) {
  Array sides[2];
  for (size_t i = 0; i < 2; i++) {
    if (!divides_into_blocks(step_operand(step, i), step_operand(step, 2 + i)))
      return step_refuse(step, "a scale does not divide its operand into blocks");
    sides[i] = scaled(step_scratch(step), step_operand(step, i), step_operand(step, 2 + i));
  }
  return multiply(step, sides[0], sides[1]);
}

// How the ragged axis lies among the rows, or among the summed elements: [outer, length, inner].
typedef struct {
  bool is_summed;
  size_t outer, length, inner;
  Array sizes; // The sizes of the groups: one list for all, or one for each batch and outer index.
} Ragged;

static Ragged ragged_of(Step *step, Side left, int64_t axis) {
  Array lhs = step_operand(step, 0);
  Ragged ragged = {ints_contain(left.summed, axis), 1, array_dim(lhs, (size_t)axis), 1,
                   step_operand(step, 2)};
  Ints axes = ragged.is_summed ? left.summed : left.free;
  size_t *side = &ragged.outer;
  for (size_t i = 0; i < axes.count; i++) {
    if (axes.items[i] == axis) side = &ragged.inner;
    else *side *= array_dim(lhs, (size_t)axes.items[i]);
  }
  return ragged;
}

// Groups take consecutive runs of the ragged axis. What no group covers stays zero.
static void multiply_groups(const Matrices *m, Ragged ragged, size_t batch, size_t outer) {
  size_t groups = array_dim(ragged.sizes, ragged.sizes.dims.count - 1);
  size_t list = ragged.sizes.dims.count > 1 ? (batch * ragged.outer + outer) * groups : 0;
  for (size_t group = 0, start = 0; group < groups; group++) {
    size_t size = (size_t)index_clamp(array_index_at(ragged.sizes, list + group),
                                      (int64_t)(ragged.length - start));
    size_t first = (outer * ragged.length + start) * ragged.inner;
    Product product =
        batch_product(m, batch, ragged.is_summed ? 0 : group, ragged.is_summed ? group : 0);
    if (ragged.is_summed) {
      product.depth = size * ragged.inner;
      product.a = (const uint8_t *)product.a + first * type_size(product.type);
      product.b = (const uint8_t *)product.b + first * m->columns * type_size(product.type);
    } else {
      product.rows = size * ragged.inner;
      product.a_rows = product.c_rows = m->counting + first;
    }
    product_add(&product);
    start += size;
  }
}

bool eval_ragged_dot(Step *step) {
  Side left = left_side(step);
  int64_t axis = hlo_ints(step->instruction, ATTR_LHS_RAGGED_DIMS).items[0];
  Array lhs = step_operand(step, 0), rhs = step_operand(step, 1);
  // Grouping the batches changes nothing, since each has its own matrices anyway.
  if (ints_contain(left.batch, axis) || lhs.count == 0) return multiply(step, lhs, rhs);
  if (!step_has_whole_elements(step)) return false;
  Matrices matrices = arrange(step, lhs, rhs);
  Ragged ragged = ragged_of(step, left, axis);
  if (!step_spend_products(step, matrices.sums.count, matrices.depth)) return false;
  for (size_t batch = 0; batch < matrices.batches; batch++)
    for (size_t outer = 0; outer < ragged.outer; outer++)
      multiply_groups(&matrices, ragged, batch, outer);
  return store_sums(step, matrices.sums);
}
