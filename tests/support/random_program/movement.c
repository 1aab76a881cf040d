// Steps that move elements about.
#include "tests/support/random_program/generator.h"

enum { HIGHEST_RANK = 5 };

Term *step_broadcast(Generator *g) {
  Term *x = any_operand(g, KIND_ARRAY, NEED_ELEMENTS);
  int64_t rank = term_rank(x) + draw(g, 0, 2);
  if (rank > HIGHEST_RANK) return NULL;
  Axes dims = draw_dims(g, rank, 1 + 4000 / term_size(x)),
       axes = draw_subset(g, rank, term_rank(x));
  for (size_t i = 0; i < axes.count; i++) dims.items[axes.items[i]] = term_dims(x).items[i];
  return emit_broadcast(g, x, AXES(dims), AXES(axes));
}

Term *step_reshape(Generator *g) {
  Term *x = any_operand(g, KIND_ARRAY, NEED_ELEMENTS);
  Axes dims = {0};
  int64_t left = term_size(x);
  for (int64_t cuts = draw(g, 0, 3); cuts > 0; cuts--) {
    int64_t size = draw_size(g, left);
    while (left % size) size--;
    axes_push(&dims, size);
    left /= size;
  }
  if (left > 1) axes_push(&dims, left);
  return emit_reshape(g, x, AXES(dims));
}

Term *step_transpose(Generator *g) {
  Term *x = any_operand(g, KIND_ARRAY, NEED_AXES);
  Axes order = draw_permutation(g, term_rank(x));
  return emit_along(g, HLO_TRANSPOSE, TERMS(x), AXES(order));
}

Term *step_reverse(Generator *g) {
  Term *x = any_operand(g, KIND_ARRAY, NEED_AXES);
  Axes axes = draw_subset(g, term_rank(x), draw(g, 1, term_rank(x)));
  return emit_along(g, HLO_REVERSE, TERMS(x), AXES(axes));
}

Term *step_slice(Generator *g) {
  Term *x = any_operand(g, KIND_ARRAY, NEED_AXES), *result = emit_start(g, HLO_SLICE, TERMS(x));
  Ints dims = term_dims(x);
  SliceDimension *ranges = NEW_ARRAY(g->arena, SliceDimension, dims.count);
  for (size_t i = 0; i < dims.count; i++) {
    ranges[i] = (SliceDimension){0, dims.items[i], 1};
    if (one_in(g, 2)) continue;
    ranges[i].start = draw(g, 0, dims.items[i] / 2);
    ranges[i].limit -= draw(g, 0, (dims.items[i] - ranges[i].start) / 2);
    if (one_in(g, 3)) ranges[i].stride = draw(g, 2, 3);
  }
  hlo_set(result->instruction, ATTR_SLICE, (HloValue){.slice = {ranges, dims.count}});
  return emit_finish(g, result, NULL);
}

Term *step_pad(Generator *g) {
  Term *x = any_operand(g, KIND_ARRAY, NEED_AXES);
  Term *result = emit_start(g, HLO_PAD, TERMS(x, operand_of_shape(g, term_type(x), NO_INTS, 0)));
  Ints dims = term_dims(x);
  PaddingDimension *edges = NEW_ARRAY(g->arena, PaddingDimension, dims.count);
  for (size_t i = 0; i < dims.count; i++) {
    if (one_in(g, 3)) continue;
    int64_t least = dims.items[i] > 4 ? -2 : 0;
    edges[i].low = draw(g, least, 3);
    edges[i].high = draw(g, least, 3);
    if (one_in(g, 4)) edges[i].interior = draw(g, 1, 2);
  }
  hlo_set(result->instruction, ATTR_PADDING, (HloValue){.padding = {edges, dims.count}});
  return emit_finish(g, result, NULL);
}

static Axes axes_copy(Ints ints) {
  Axes axes = {0};
  for (size_t i = 0; i < ints.count; i++) axes_push(&axes, ints.items[i]);
  return axes;
}

Term *step_concatenate(Generator *g) {
  Term *x = any_operand(g, KIND_ARRAY, NEED_AXES), *parts[4];
  int64_t axis = draw(g, 0, term_rank(x) - 1), count = draw(g, 1, COUNT_OF(parts));
  for (int64_t i = 0, own = draw(g, 0, count - 1); i < count; i++) {
    Axes dims = axes_copy(term_dims(x));
    if (one_in(g, 2)) dims.items[axis] = draw(g, 0, 4);
    parts[i] = i == own ? x : operand_of_shape(g, term_type(x), AXES(dims), 0);
  }
  return emit_along(g, HLO_CONCATENATE, (Terms){parts, (size_t)count}, INTS(axis));
}

Term *step_iota(Generator *g) {
  ElementType type = draw_type(g, KIND_INTEGER | KIND_FLOAT);
  Axes dims = draw_dims(g, draw(g, 1, 3), 2000);
  int64_t axis = draw(g, 0, (int64_t)dims.count - 1);
  Term *result = emit_start(g, HLO_IOTA, (Terms){0});
  result->bounds.magnitude = (double)dims.items[axis];
  if (type_is(type, KIND_FLOAT) && (type_bits(type) < 16 || !bounds_fit(type, result->bounds)))
    return NULL;
  hlo_set_int(result->instruction, ATTR_IOTA_DIMENSION, axis);
  return emit_finish(g, result, shape_array(g->arena, type, AXES(dims)));
}

static ElementType draw_index_type(Generator *g) {
  static const ElementType types[] = {TYPE_S32, TYPE_S32, TYPE_S32, TYPE_S32,
                                      TYPE_S64, TYPE_U32, TYPE_U8,  TYPE_S16};
  return DRAW_FROM(g, types);
}

static Axes draw_window(Generator *g, Ints dims) {
  Axes sizes = axes_copy(dims);
  for (size_t i = 0; i < dims.count; i++)
    if (dims.items[i] > 0 && one_in(g, 2))
      sizes.items[i] = one_in(g, 2) ? 1 : draw(g, 1, dims.items[i]);
  return sizes;
}

static void push_starts(Generator *g, TermVec *operands, Ints dims, Axes sizes) {
  ElementType type = draw_index_type(g);
  for (size_t i = 0; i < dims.count; i++) {
    Term *start = index_operand(g, type, NO_INTS, dims.items[i] - sizes.items[i]);
    vec_push(g->arena, operands, start);
  }
}

Term *step_dynamic_slice(Generator *g) {
  Term *x = any_operand(g, KIND_ARRAY, NEED_AXES);
  Axes sizes = draw_window(g, term_dims(x));
  TermVec operands = {0};
  vec_push(g->arena, &operands, x);
  push_starts(g, &operands, term_dims(x), sizes);
  Term *result = emit_start(g, HLO_DYNAMIC_SLICE, TERMS_OF(operands));
  hlo_set_ints(result->instruction, ATTR_DYNAMIC_SLICE_SIZES, AXES(sizes));
  return emit_finish(g, result, NULL);
}

Term *emit_dynamic_update(Generator *g, Term *x) {
  Axes sizes = draw_window(g, term_dims(x));
  Term *update = operand_of_shape(g, term_type(x), AXES(sizes), 0);
  TermVec operands = {0};
  vec_push(g->arena, &operands, x);
  vec_push(g->arena, &operands, update);
  push_starts(g, &operands, term_dims(x), sizes);
  return emit(g, HLO_DYNAMIC_UPDATE_SLICE, TERMS_OF(operands));
}

// Half of the time, the array is read again after an update that could be made in place.
static Term *perhaps_with_original(Generator *g, Term *updated, Term *original) {
  if (one_in(g, 2)) return updated;
  Term *predicate = operand_of_shape(g, TYPE_PRED, term_dims(original), 0);
  return emit(g, HLO_SELECT, TERMS(predicate, updated, original));
}

Term *step_dynamic_update(Generator *g) {
  Term *x = any_operand(g, KIND_ARRAY, NEED_AXES);
  return perhaps_with_original(g, emit_dynamic_update(g, x), x);
}

// What a gather and a scatter have in common. `windows` is the gather's result, or the updates.
typedef struct {
  Axes sizes, collapsed, index_map, operand_batching, indices_batching, window_axes, windows;
  int64_t vector_axis, index_count;
  Term *indices;
} Indexing;

// Chooses each operand axis's part, and returns the sizes that stay in a window.
static Axes draw_operand_roles(Generator *g, Ints dims, Indexing *indexing) {
  int64_t rank = (int64_t)dims.count;
  Axes order = draw_permutation(g, rank), kept = {0};
  bool has_batch = rank > 1 && one_in(g, 4);
  if (has_batch) axes_push(&indexing->operand_batching, order.items[--order.count]);
  order.count = (size_t)draw(g, 1, (int64_t)order.count);
  indexing->index_map = order;
  indexing->sizes = draw_window(g, dims);
  for (int64_t i = 0; i < rank; i++) {
    bool is_batch = ints_contain(AXES(indexing->operand_batching), i);
    if (is_batch || (ints_contain(AXES(order), i) && one_in(g, 2))) indexing->sizes.items[i] = 1;
    if (is_batch) continue;
    if (indexing->sizes.items[i] == 1 && !one_in(g, 4)) axes_push(&indexing->collapsed, i);
    else axes_push(&kept, indexing->sizes.items[i]);
  }
  return kept;
}

static bool draw_indexing(Generator *g, Ints dims, Indexing *indexing) {
  Axes kept = draw_operand_roles(g, dims, indexing);
  Axes batch = draw_dims(g, draw(g, 0, 2), 1 + 2000 / ints_product(AXES(kept))), index_dims = {0};
  if (indexing->operand_batching.count)
    axes_push(&batch, dims.items[indexing->operand_batching.items[0]]);
  int64_t batch_rank = (int64_t)batch.count, rank = batch_rank + (int64_t)kept.count;
  if (rank > HIGHEST_RANK) return false;
  bool is_implicit = indexing->index_map.count == 1 && one_in(g, 2);
  indexing->vector_axis = is_implicit || one_in(g, 2) ? batch_rank : draw(g, 0, batch_rank);
  for (int64_t i = 0; i <= batch_rank; i++) {
    if (i == indexing->vector_axis && !is_implicit)
      axes_push(&index_dims, (int64_t)indexing->index_map.count);
    if (i == batch_rank - 1 && indexing->operand_batching.count)
      axes_push(&indexing->indices_batching, (int64_t)index_dims.count);
    if (i < batch_rank) axes_push(&index_dims, batch.items[i]);
  }
  int64_t axis = indexing->index_map.items[0];
  indexing->indices = index_operand(g, draw_index_type(g), AXES(index_dims),
                                    dims.items[axis] - indexing->sizes.items[axis]);
  indexing->index_count = ints_product(AXES(batch));
  indexing->window_axes = draw_subset(g, rank, (int64_t)kept.count);
  for (int64_t i = 0, in_window = 0; i < rank; i++)
    axes_push(&indexing->windows, ints_contain(AXES(indexing->window_axes), i)
                                      ? kept.items[in_window++]
                                      : batch.items[i - in_window]);
  return true;
}

Term *step_gather(Generator *g) {
  Term *x = any_operand(g, KIND_ARRAY, NEED_AXES | NEED_ELEMENTS);
  Indexing indexing = {0};
  if (!draw_indexing(g, term_dims(x), &indexing)) return NULL;
  Term *result = emit_start(g, HLO_GATHER, TERMS(x, indexing.indices));
  HloInstruction *gather = result->instruction;
  hlo_set_ints(gather, ATTR_OFFSET_DIMS, AXES(indexing.window_axes));
  hlo_set_ints(gather, ATTR_COLLAPSED_SLICE_DIMS, AXES(indexing.collapsed));
  hlo_set_ints(gather, ATTR_START_INDEX_MAP, AXES(indexing.index_map));
  hlo_set_ints(gather, ATTR_OPERAND_BATCHING_DIMS, AXES(indexing.operand_batching));
  hlo_set_ints(gather, ATTR_START_INDICES_BATCHING_DIMS, AXES(indexing.indices_batching));
  hlo_set_int(gather, ATTR_GATHER_INDEX_VECTOR_DIM, indexing.vector_axis);
  hlo_set_ints(gather, ATTR_SLICE_SIZES, AXES(indexing.sizes));
  return emit_finish(g, result, NULL);
}

Term *step_scatter(Generator *g) {
  static const HloOpcode opcodes[] = {HLO_ADD, HLO_ADD, HLO_MAXIMUM, HLO_COPY};
  HloOpcode opcode = DRAW_FROM(g, opcodes);
  unsigned needs = opcode == HLO_ADD ? NEED_MODERATE : 0;
  Term *x = any_operand(g, opcode == HLO_COPY ? KIND_ARRAY : KIND_INTEGER | KIND_FLOAT,
                        needs | NEED_AXES | NEED_ELEMENTS);
  Indexing indexing = {0};
  if (!draw_indexing(g, term_dims(x), &indexing)) return NULL;
  Term *updates = operand_of_shape(g, term_type(x), AXES(indexing.windows), needs);
  HloComputation *callee = combiner(g, opcode, term_type(x));
  Term *result = emit_start(g, HLO_SCATTER, TERMS(x, indexing.indices, updates));
  HloInstruction *scatter = result->instruction;
  hlo_set_callees(scatter, &callee, 1);
  hlo_set_ints(scatter, ATTR_UPDATE_WINDOW_DIMS, AXES(indexing.window_axes));
  hlo_set_ints(scatter, ATTR_INSERTED_WINDOW_DIMS, AXES(indexing.collapsed));
  hlo_set_ints(scatter, ATTR_SCATTER_DIMS_TO_OPERAND_DIMS, AXES(indexing.index_map));
  hlo_set_ints(scatter, ATTR_INPUT_BATCHING_DIMS, AXES(indexing.operand_batching));
  hlo_set_ints(scatter, ATTR_SCATTER_INDICES_BATCHING_DIMS, AXES(indexing.indices_batching));
  hlo_set_int(scatter, ATTR_SCATTER_INDEX_VECTOR_DIM, indexing.vector_axis);
  result->bounds.is_computed |= opcode != HLO_COPY;
  if (opcode == HLO_ADD)
    result->bounds = bounds_of_total(term_type(x), result->bounds, indexing.index_count + 1);
  return perhaps_with_original(g, emit_finish(g, result, NULL), x);
}
