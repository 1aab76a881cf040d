// Steps that combine many elements: reductions, windows, sorts and products.
#include "tests/support/random_program/generator.h"

enum { KIND_ORDERED = KIND_INTEGER | KIND_FLOAT };

static Term *emit_scalar_parameter(Generator *g, ElementType type) {
  return emit_parameter(g, shape_scalar(type), (Bounds){0});
}

// (a, b) -> a `opcode` b, or b itself for a copy.
HloComputation *combiner(Generator *g, HloOpcode opcode, ElementType type) {
  frame_open(g);
  Term *a = emit_scalar_parameter(g, type), *b = emit_scalar_parameter(g, type);
  if (opcode == HLO_COPY) return frame_close(g, b);
  return frame_close(g, one_in(g, 4) ? emit(g, opcode, TERMS(b, a)) : emit(g, opcode, TERMS(a, b)));
}

// An operand, and an associative opcode that suits it.
static Term *draw_reduction(Generator *g, HloOpcode *opcode) {
  static const HloOpcode opcodes[] = {HLO_ADD,     HLO_ADD,      HLO_ADD, HLO_MAXIMUM, HLO_MAXIMUM,
                                      HLO_MINIMUM, HLO_MULTIPLY, HLO_AND, HLO_OR,      HLO_XOR};
  *opcode = DRAW_FROM(g, opcodes);
  if (*opcode == HLO_ADD) return any_operand(g, KIND_NUMBER, NEED_AXES | NEED_MODERATE);
  if (*opcode == HLO_MAXIMUM || *opcode == HLO_MINIMUM)
    return any_operand(g, KIND_ORDERED, NEED_AXES);
  return any_operand(g, *opcode == HLO_MULTIPLY ? KIND_INTEGER : KIND_INTEGER | KIND_PRED,
                     NEED_AXES);
}

// An infinite identity must not reach the result unless infinities are allowed there.
static Term *emit_identity(Generator *g, HloOpcode opcode, const Term *x, bool may_be_alone) {
  ElementType type = term_type(x);
  if (opcode == HLO_AND) return emit(g, HLO_NOT, TERMS(emit_filled(g, type, NO_INTS, 0)));
  if (opcode != HLO_MAXIMUM && opcode != HLO_MINIMUM)
    return emit_filled(g, type, NO_INTS, opcode == HLO_MULTIPLY);
  bool is_infinite = !type_is(type, KIND_FLOAT) || (!may_be_alone && type_bits(type) >= 16);
  double size = is_infinite ? INFINITY : 2;
  Term *identity = emit_filled(g, type, NO_INTS, opcode == HLO_MAXIMUM ? -size : size);
  if (is_infinite) identity->bounds = (Bounds){0};
  return identity;
}

static Term *start_reduction(Generator *g, HloOpcode kind, HloOpcode opcode, Term *x, int64_t count,
                             bool may_be_empty) {
  HloComputation *callee = combiner(g, opcode, term_type(x));
  Term *result = emit_start(g, kind, TERMS(x, emit_identity(g, opcode, x, may_be_empty)));
  hlo_set_callees(result->instruction, &callee, 1);
  result->bounds.is_computed = true;
  if (opcode == HLO_ADD) result->bounds = bounds_of_total(term_type(x), x->bounds, count);
  return result;
}

Term *step_reduce(Generator *g) {
  HloOpcode opcode;
  Term *x = draw_reduction(g, &opcode);
  Axes axes = draw_subset(g, term_rank(x), one_in(g, 2) ? 1 : draw(g, 0, term_rank(x)));
  int64_t count = 1;
  for (size_t i = 0; i < axes.count; i++) count *= term_dims(x).items[axes.items[i]];
  Term *result = start_reduction(g, HLO_REDUCE, opcode, x, count, count == 0);
  hlo_set_ints(result->instruction, ATTR_DIMENSIONS, AXES(axes));
  return emit_finish(g, result, NULL);
}

static Term *emit_positions(Generator *g, Ints dims, int64_t axis) {
  Term *iota = emit_start(g, HLO_IOTA, (Terms){0});
  hlo_set_int(iota->instruction, ATTR_IOTA_DIMENSION, axis);
  return emit_finish(g, iota, shape_array(g->arena, TYPE_S32, dims));
}

// Of equal values the lower position wins, so that the order of reduction does not matter.
static HloComputation *argmax_combiner(Generator *g, ElementType type) {
  frame_open(g);
  Term *a = emit_scalar_parameter(g, type), *i = emit_scalar_parameter(g, TYPE_S32);
  Term *b = emit_scalar_parameter(g, type), *j = emit_scalar_parameter(g, TYPE_S32);
  Term *ties = emit_compare(g, COMPARE_EQ, a, b);
  ties = emit(g, HLO_AND, TERMS(ties, emit_compare(g, COMPARE_LT, i, j)));
  Term *wins = emit(g, HLO_OR, TERMS(ties, emit_compare(g, COMPARE_GT, a, b)));
  Term *value = emit(g, HLO_SELECT, TERMS(wins, a, b));
  return frame_close(g, emit(g, HLO_TUPLE, TERMS(value, emit(g, HLO_SELECT, TERMS(wins, i, j)))));
}

static Term *offer_pair(Generator *g, Term *pair, Bounds first, Bounds second) {
  offer(g, emit_element(g, pair, 0, first));
  return emit_element(g, pair, 1, second);
}

Term *step_argmax(Generator *g) {
  Term *x = any_operand(g, KIND_ORDERED, NEED_AXES | NEED_ELEMENTS | NEED_EXACT | NEED_MODERATE);
  int64_t axis = draw(g, 0, term_rank(x) - 1);
  HloComputation *callee = argmax_combiner(g, term_type(x));
  Term *positions = emit_positions(g, term_dims(x), axis);
  Term *lowest = emit_identity(g, HLO_MAXIMUM, x, false);
  Term *result =
      emit_start(g, HLO_REDUCE, TERMS(x, positions, lowest, emit_filled(g, TYPE_S32, NO_INTS, 0)));
  hlo_set_callees(result->instruction, &callee, 1);
  hlo_set_ints(result->instruction, ATTR_DIMENSIONS, INTS(axis));
  result->bounds.is_computed = true;
  return offer_pair(g, emit_finish(g, result, NULL), result->bounds, (Bounds){0});
}

static const WindowDimension unit_window = {1, 1, 0, 0, 1, 1};

// Without `is_dilated`, every window holds an element of the operand.
static WindowDimension draw_window_axis(Generator *g, int64_t size, bool is_dilated) {
  WindowDimension axis = unit_window;
  axis.size = draw(g, 1, size < 1 ? 1 : size < 3 || one_in(g, 8) ? (size < 5 ? size : 5) : 3);
  if (one_in(g, 2)) axis.stride = draw(g, 1, 3);
  if (one_in(g, 2)) {
    int64_t least = is_dilated && size > 2 ? -1 : 0, most = axis.size - !is_dilated;
    axis.padding_low = draw(g, least, most);
    axis.padding_high = draw(g, least, most);
  }
  if (is_dilated && one_in(g, 2)) axis.window_dilation = draw(g, 2, 3);
  if (is_dilated && one_in(g, 2)) axis.base_dilation = draw(g, 2, 3);
  return axis;
}

static Window draw_pooling(Generator *g, Ints dims, bool is_dilated, int64_t *count) {
  WindowDimension *axes = NEW_ARRAY(g->arena, WindowDimension, dims.count);
  *count = 1;
  for (size_t i = 0; i < dims.count; i++) {
    axes[i] =
        one_in(g, 3) || *count > 8 ? unit_window : draw_window_axis(g, dims.items[i], is_dilated);
    *count *= axes[i].size;
  }
  return (Window){axes, dims.count};
}

Term *step_reduce_window(Generator *g) {
  HloOpcode opcode;
  Term *x = draw_reduction(g, &opcode);
  bool is_dilated = one_in(g, 3);
  int64_t count;
  Window window = draw_pooling(g, term_dims(x), is_dilated, &count);
  if (term_size(x) == 0 || (is_dilated && term_size(x) > 1000)) return NULL;
  Term *result = start_reduction(g, HLO_REDUCE_WINDOW, opcode, x, count, is_dilated);
  hlo_set_window(result->instruction, window);
  return emit_finish(g, result, NULL);
}

static HloComputation *order_by_first(Generator *g, Terms operands, int64_t direction,
                                      bool is_total) {
  frame_open(g);
  Term *parameters[4] = {0};
  for (size_t i = 0; i < 2 * operands.count; i++)
    parameters[i] = emit_scalar_parameter(g, term_type(operands.items[i / 2]));
  Term *root = emit_compare(g, direction, parameters[0], parameters[1]);
  if (is_total) hlo_set_int(root->instruction, ATTR_COMPARISON_TYPE, COMPARE_TOTAL_ORDER);
  return frame_close(g, root);
}

Term *step_select_and_scatter(Generator *g) {
  Term *x = any_operand(g, KIND_ORDERED, NEED_AXES | NEED_ELEMENTS | NEED_EXACT | NEED_MODERATE);
  ElementType type = term_type(x);
  int64_t count;
  Window window = draw_pooling(g, term_dims(x), false, &count);
  Axes pooled = {0};
  for (size_t i = 0; i < window.count; i++) {
    WindowDimension axis = window.items[i];
    int64_t padded = term_dims(x).items[i] + axis.padding_low + axis.padding_high;
    axes_push(&pooled, (padded - axis.size) / axis.stride + 1);
  }
  Term *source = operand_of_shape(g, type, AXES(pooled), NEED_MODERATE);
  HloComputation *callees[2];
  callees[SELECT_CALLEE] =
      order_by_first(g, TERMS(x), one_in(g, 4) ? COMPARE_LE : COMPARE_GE, false);
  callees[SCATTER_CALLEE] = combiner(g, HLO_ADD, type);
  Term *result =
      emit_start(g, HLO_SELECT_AND_SCATTER, TERMS(x, source, emit_filled(g, type, NO_INTS, 0)));
  hlo_set_callees(result->instruction, callees, 2);
  hlo_set_window(result->instruction, window);
  result->bounds = bounds_of_total(type, source->bounds, count);
  return emit_finish(g, result, NULL);
}

Term *step_sort(Generator *g) {
  bool is_total = one_in(g, 2);
  Term *keys =
      any_operand(g, KIND_ORDERED, NEED_AXES | (is_total ? NEED_BITS : NEED_EXACT | NEED_MODERATE));
  Term *both[] = {keys, operand_of_shape(g, draw_type(g, KIND_ARRAY), term_dims(keys), 0)};
  Terms operands = {both, (size_t)draw(g, 1, 2)};
  HloComputation *callee = order_by_first(g, operands, one_in(g, 2) ? COMPARE_LT : COMPARE_GT,
                                          is_total && term_is(keys, KIND_FLOAT));
  Term *result = emit_start(g, HLO_SORT, operands);
  hlo_set_callees(result->instruction, &callee, 1);
  hlo_set_ints(result->instruction, ATTR_DIMENSIONS, INTS(draw(g, 0, term_rank(keys) - 1)));
  hlo_set_int(result->instruction, ATTR_IS_STABLE, true);
  emit_finish(g, result, NULL);
  return operands.count == 1 ? result : offer_pair(g, result, keys->bounds, both[1]->bounds);
}

Term *step_top_k(Generator *g) {
  Term *x = any_operand(g, KIND_ORDERED, NEED_AXES | NEED_ELEMENTS | NEED_BITS);
  Term *result = emit_start(g, HLO_TOPK, TERMS(x));
  hlo_set_int(result->instruction, ATTR_K, draw(g, 1, term_dims(x).items[term_rank(x) - 1]));
  hlo_set_int(result->instruction, ATTR_LARGEST, !one_in(g, 4));
  return offer_pair(g, emit_finish(g, result, NULL), x->bounds, (Bounds){0});
}

static Term *weights(Generator *g, ElementType type, Ints dims) {
  return one_in(g, 2) ? emit_random_constant(g, type, dims, NEED_MODERATE)
                      : operand_of_shape(g, type, dims, NEED_MODERATE);
}

// Narrow operands sometimes give a wide result.
static Term *finish_product(Generator *g, Term *result, Term *x, Term *y, int64_t count) {
  ElementType type = term_type(x);
  if (type_bits(type) < 32 && one_in(g, 2)) type = term_is(x, KIND_FLOAT) ? TYPE_F32 : TYPE_S32;
  result->bounds = bounds_of_total(type, bounds_of_product(x->bounds, y->bounds), count);
  return emit_finish(g, result, shape_scalar(type));
}

static Term *dot_operand(Generator *g) {
  if (one_in(g, 2)) return any_operand(g, KIND_NUMBER, NEED_MODERATE | NEED_AXES);
  ElementType type = one_in(g, 2) ? TYPE_F32 : draw_type(g, KIND_NUMBER);
  int64_t rows = draw_size(g, 70);
  return operand_of_shape(g, type, INTS(rows, draw_size(g, 130)), NEED_MODERATE);
}

Term *step_dot(Generator *g) {
  Term *x = dot_operand(g);
  if (!meets(x, NEED_MODERATE)) return NULL;
  int64_t rank = term_rank(x), count = 1;
  Axes left = draw_permutation(g, rank);
  int64_t contracted = one_in(g, 5) ? draw(g, 0, rank < 2 ? rank : 2) : 1;
  int64_t paired = contracted + (rank > contracted && one_in(g, rank == 2 ? 8 : 2));
  if (one_in(g, 2))
    for (int64_t i = 0; i < rank; i++) left.items[i] = (i + rank - 1) % rank;
  Axes columns = draw_dims(g, one_in(g, 5) ? draw(g, 0, 2) : 1, 1 + 600000 / (term_size(x) + 4000));
  if (rank - contracted + (int64_t)columns.count > 5) return NULL;
  Axes right = draw_permutation(g, paired + (int64_t)columns.count), dims = {.count = right.count};
  for (int64_t i = 0; i < (int64_t)right.count; i++) {
    dims.items[right.items[i]] =
        i < paired ? term_dims(x).items[left.items[i]] : columns.items[i - paired];
    if (i < contracted) count *= dims.items[right.items[i]];
  }
  if (ints_product(AXES(dims)) > 20000) return NULL;
  Term *y = weights(g, term_type(x), AXES(dims)), *result = emit_start(g, HLO_DOT, TERMS(x, y));
  size_t split = (size_t)contracted, batch = (size_t)(paired - contracted);
  hlo_set_ints(result->instruction, ATTR_LHS_CONTRACTING_DIMS, (Ints){left.items, split});
  hlo_set_ints(result->instruction, ATTR_RHS_CONTRACTING_DIMS, (Ints){right.items, split});
  hlo_set_ints(result->instruction, ATTR_LHS_BATCH_DIMS, (Ints){left.items + split, batch});
  hlo_set_ints(result->instruction, ATTR_RHS_BATCH_DIMS, (Ints){right.items + split, batch});
  return finish_product(g, result, x, y, count);
}

// Mostly TensorFlow's layouts: NHWC and HWIO.
static ConvSide draw_conv_side(Generator *g, int64_t spatial, bool is_usual, bool is_kernel) {
  if (is_usual && is_kernel)
    return (ConvSide){spatial + 1, spatial, ints_range(g->arena, 0, (size_t)spatial)};
  if (is_usual) return (ConvSide){0, spatial + 1, ints_range(g->arena, 1, (size_t)spatial)};
  Axes order = draw_permutation(g, spatial + 2);
  return (ConvSide){order.items[0], order.items[1],
                    ints_copy(g->arena, (Ints){order.items + 2, (size_t)spatial})};
}

static Axes conv_side_dims(ConvSide side, int64_t batch, int64_t features, Axes spatial) {
  Axes dims = {.count = spatial.count + 2};
  dims.items[side.batch] = batch;
  dims.items[side.feature] = features;
  for (size_t i = 0; i < spatial.count; i++) dims.items[side.spatial.items[i]] = spatial.items[i];
  return dims;
}

// As a padding layer ahead of a convolution does.
static Term *zero_padded(Generator *g, Term *x, Ints axes) {
  PaddingDimension *edges = NEW_ARRAY(g->arena, PaddingDimension, term_dims(x).count);
  for (size_t i = 0; i < axes.count; i++) {
    edges[axes.items[i]].low = draw(g, 0, 2);
    edges[axes.items[i]].high = draw(g, 0, 2);
  }
  Term *result = emit_start(g, HLO_PAD, TERMS(x, emit_filled(g, term_type(x), NO_INTS, 0)));
  hlo_set(result->instruction, ATTR_PADDING, (HloValue){.padding = {edges, term_dims(x).count}});
  return emit_finish(g, result, NULL);
}

Term *step_convolution(Generator *g) {
  ElementType type = one_in(g, 3) ? draw_type(g, KIND_NUMBER) : TYPE_F32;
  if (type == TYPE_F8E8M0FNU) return NULL;
  int64_t spatial = one_in(g, 3) ? draw(g, 0, 3) : 2;
  bool is_usual = !one_in(g, 3), is_dilated = one_in(g, 3), groups_batch = one_in(g, 8);
  ConvDims sides;
  sides.input = draw_conv_side(g, spatial, is_usual, false);
  sides.kernel = draw_conv_side(g, spatial, is_usual, true);
  sides.output = draw_conv_side(g, spatial, is_usual, false);
  int64_t groups = groups_batch ? draw(g, 2, 3) : one_in(g, 3) ? draw_size(g, 50) : 1;
  int64_t inputs = groups > 3 ? draw(g, 1, 3) / 3 + 1 : draw_size(g, 35);
  int64_t outputs = groups * (groups > 3 ? draw(g, 1, 3) / 3 + 1 : draw_size(g, 70 / groups));
  int64_t batch = (one_in(g, 2) ? 1 : draw(g, 2, 3)) * (groups_batch ? groups : 1);
  Axes image = draw_dims(g, spatial, 1 + 150 / batch), taps = {0};
  WindowDimension window[3];
  for (int64_t i = 0; i < spatial; i++) {
    window[i] = draw_window_axis(g, image.items[i], is_dilated);
    window[i].reversed = one_in(g, 10);
    axes_push(&taps, window[i].size);
  }
  Axes dims = conv_side_dims(sides.input, batch, inputs * (groups_batch ? 1 : groups), image);
  Term *x = operand_of_shape(g, type, AXES(dims), NEED_MODERATE);
  if (one_in(g, 5)) x = zero_padded(g, x, sides.input.spatial);
  dims = conv_side_dims(sides.kernel, outputs, inputs, taps);
  Term *y = weights(g, type, AXES(dims)), *result = emit_start(g, HLO_CONVOLUTION, TERMS(x, y));
  hlo_set_window(result->instruction, (Window){window, (size_t)spatial});
  hlo_set_conv_dims(result->instruction, &sides);
  hlo_set_int(result->instruction, groups_batch ? ATTR_BATCH_GROUP_COUNT : ATTR_FEATURE_GROUP_COUNT,
              groups);
  return finish_product(g, result, x, y, inputs * ints_product(AXES(taps)));
}
