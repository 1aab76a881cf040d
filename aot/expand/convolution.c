// Takes a convolution to one form: [batch, spatial..., feature] by [spatial..., input, output].
//
// With a dilated base, most taps of the kernel meet zeros. Which ones do depends only on the
// output's phase, its position modulo a period, so each phase is a convolution with the other taps.
#include "aot/expand/rules.h"
#include "base/checked.h"

// Past this many convolutions for one, the zeros are written out after all.
enum { MOST_PHASES = 64 };

typedef struct {
  Value x, kernel;
  int64_t groups;
  size_t rank;             // Spatial.
  WindowDimension *window; // Its high padding is computed from `sizes`.
  int64_t *sizes;          // Of the result's spatial dimensions.
} Canonical;

static Ints features_last(Builder *builder, ConvSide side) {
  return dims_insert(builder, dims_insert(builder, side.spatial, 0, side.batch), -1, side.feature);
}

static bool is_in_order(ConvSide side, int64_t batch, int64_t first_spatial, int64_t feature) {
  for (size_t i = 0; i < side.spatial.count; i++)
    if (side.spatial.items[i] != first_spatial + (int64_t)i) return false;
  return side.batch == batch && side.feature == feature;
}

static bool has_no_terms(const HloInstruction *old) {
  return reads_nothing(old) || !shape_element_count(hlo_operand_shape(old, 1)) ||
         !shape_element_count(old->shape);
}

bool is_uncommon_convolution(const HloInstruction *old) {
  const ConvDims *dims = hlo_get(old, ATTR_DIM_LABELS).conv_dims;
  Window window = hlo_get(old, ATTR_WINDOW).window;
  int64_t rank = (int64_t)window.count;
  for (size_t i = 0; i < window.count; i++) {
    WindowDimension own = window.items[i];
    if (own.reversed || own.base_dilation > 1 || own.padding_low < 0 || own.padding_high < 0)
      return true;
  }
  return !is_in_order(dims->input, 0, 1, rank + 1) || !is_in_order(dims->output, 0, 1, rank + 1) ||
         !is_in_order(dims->kernel, rank + 1, 0, rank) || !sums_in_own_type(old) ||
         hlo_int(old, ATTR_BATCH_GROUP_COUNT) > 1 || has_no_terms(old);
}

static Canonical copy_of(Canonical plan) {
  Arena *arena = builder_of(plan.x)->nodes;
  plan.window = arena_copy(arena, plan.window, plan.rank * sizeof *plan.window);
  plan.sizes = arena_copy(arena, plan.sizes, plan.rank * sizeof *plan.sizes);
  return plan;
}

static Ints result_dims(Canonical plan) {
  return features_last(builder_of(plan.x),
                       (ConvSide){dim(plan.x, 0), dim(plan.kernel, -1), {plan.sizes, plan.rank}});
}

static int64_t modulo(int64_t a, int64_t b) { return (a % b + b) % b; }

static int64_t period_of(WindowDimension window) {
  return window.base_dilation / greatest_common_divisor(window.stride, window.base_dilation);
}

// Cuts and dilates the input where the window asks for that.
static Value direct(Canonical plan) {
  Builder *builder = builder_of(plan.x);
  int64_t rank = (int64_t)plan.rank;
  Ints none = dims_filled(builder, rank + 2, 0), spatial = axes_range(builder, 1, rank + 1);
  plan = copy_of(plan);
  for (int64_t i = 0; i < rank; i++) {
    WindowDimension *own = &plan.window[i];
    plan.x = pad(plan.x, scalar_like(plan.x, 0), none, none,
                 dims_with(builder, none, i + 1, own->base_dilation - 1));
    own->base_dilation = 1;
    own->size = dim(plan.kernel, i);
    int64_t size = dim(plan.x, i + 1), cut = size_max(-own->padding_low, 0);
    int64_t end = (plan.sizes[i] - 1) * own->stride + (own->size - 1) * own->window_dilation + 1 -
                  own->padding_low;
    if (cut >= size || end <= 0) return full(builder, type_of(plan.x), result_dims(plan), 0);
    plan.x = slice_axis(plan.x, i + 1, cut, size - end < own->stride ? size : end);
    own->padding_low += cut;
    own->padding_high = size_max(end - size, 0);
  }
  ConvSide side = {0, rank + 1, spatial}, kernel = {rank + 1, rank, axes_range(builder, 0, rank)};
  return convolve(plan.x, plan.kernel,
                  &(Convolution){{side, kernel, side}, {plan.window, plan.rank}, plan.groups});
}

// Whether every phase has as many taps, which read the same inputs.
static bool has_like_phases(Canonical plan, size_t axis) {
  WindowDimension own = plan.window[axis];
  return own.base_dilation > 1 && own.stride == 1 && own.window_dilation == 1 &&
         dim(plan.kernel, (int64_t)axis) % own.base_dilation == 0;
}

// [taps * phases..., input, groups * output] to [taps..., input, groups * phases... * output].
static Value phases_as_features(Value kernel, Ints phases, int64_t groups) {
  Builder *builder = builder_of(kernel);
  int64_t rank = length_of(phases), outputs = dim(kernel, -1) / groups;
  IntVec split = {0}, taps = {0}, moved = {0};
  for (int64_t i = 0; i < rank; i++) {
    vec_push(builder->arena, &split, dim(kernel, i) / phases.items[i]);
    vec_push(builder->arena, &split, phases.items[i]);
    vec_push(builder->arena, &taps, 2 * i);
    vec_push(builder->arena, &moved, 2 * i + 1);
  }
  kernel =
      reshape(kernel, dims_concat(builder, INTS_OF(split), INTS(dim(kernel, -2), groups, outputs)));
  Ints order =
      dims_concat(builder, dims_concat(builder, INTS_OF(taps), INTS(2 * rank, 2 * rank + 1)),
                  dims_insert(builder, INTS_OF(moved), -1, 2 * rank + 2));
  kernel = transpose(reverse(kernel, INTS_OF(moved)), order);
  return reshape(kernel, dims_insert(builder, dims_slice(builder, dims_of(kernel), 0, rank + 1), -1,
                                     groups * dims_product(builder, phases) * outputs));
}

// [batch, spatial..., groups * phases... * output] to [batch, spatial * phases..., groups *
// output].
static Value depth_to_space(Value x, Ints phases, int64_t groups) {
  Builder *builder = builder_of(x);
  int64_t rank = length_of(phases), features = dim(x, -1) / dims_product(builder, phases);
  Ints split = dims_concat(builder, dims_with(builder, dims_of(x), -1, groups),
                           dims_insert(builder, phases, -1, features / groups));
  Ints order = INTS(0), dims = dims_with(builder, dims_of(x), -1, features);
  for (int64_t i = 0; i < rank; i++) {
    order = dims_concat(builder, order, INTS(1 + i, rank + 2 + i));
    dims = dims_with(builder, dims, 1 + i, dim(x, 1 + i) * phases.items[i]);
  }
  order = dims_concat(builder, order, INTS(rank + 1, 2 * rank + 2));
  return reshape(transpose(reshape(x, split), order), dims);
}

static Value without_zeros(Canonical plan);

// All the axes with like phases at once. The result starts early, at a multiple of the period.
static Value as_one_convolution(Canonical whole) {
  Builder *builder = builder_of(whole.x);
  Canonical plan = copy_of(whole);
  Ints phases = dims_filled(builder, (int64_t)plan.rank, 1), limits = result_dims(whole);
  Ints starts = dims_filled(builder, length_of(limits), 0);
  for (size_t i = 0; i < plan.rank; i++) {
    if (!has_like_phases(whole, i)) continue;
    WindowDimension *own = &plan.window[i];
    int64_t period = own->base_dilation, early = modulo(-own->padding_low - 1, period);
    phases = dims_with(builder, phases, (int64_t)i, period);
    starts = dims_with(builder, starts, (int64_t)i + 1, early);
    limits = dims_with(builder, limits, (int64_t)i + 1, early + whole.sizes[i]);
    plan.sizes[i] = divide_up(early + whole.sizes[i], period);
    own->padding_low = (own->padding_low + early + 1) / period - 1;
    own->base_dilation = 1;
  }
  plan.kernel = phases_as_features(plan.kernel, phases, plan.groups);
  return slice(depth_to_space(without_zeros(plan), phases, plan.groups), starts, limits, NO_INTS);
}

static Value one_phase(Canonical plan, size_t axis, int64_t phase) {
  Builder *builder = builder_of(plan.x);
  plan = copy_of(plan);
  WindowDimension *own = &plan.window[axis];
  int64_t spacing = own->base_dilation, period = period_of(*own);
  int64_t tap = 0, taps = dim(plan.kernel, (int64_t)axis);
  int64_t position = phase * own->stride - own->padding_low;
  plan.sizes[axis] = divide_up(plan.sizes[axis], period);
  for (; tap < taps && position % spacing; tap++) position += own->window_dilation;
  if (tap == taps) return full(builder, type_of(plan.x), result_dims(plan), 0);
  int64_t common = greatest_common_divisor(own->window_dilation, spacing),
          rank = rank_of(plan.kernel);
  plan.kernel =
      slice(plan.kernel, dims_with(builder, dims_filled(builder, rank, 0), (int64_t)axis, tap),
            dims_of(plan.kernel),
            dims_with(builder, dims_filled(builder, rank, 1), (int64_t)axis, spacing / common));
  *own = (WindowDimension){.stride = period * own->stride / spacing,
                           .padding_low = -position / spacing,
                           .window_dilation = own->window_dilation / common,
                           .base_dilation = 1};
  return without_zeros(plan);
}

static Value phase_by_phase(Canonical plan, size_t axis) {
  Builder *builder = builder_of(plan.x);
  int64_t along = (int64_t)axis + 1;
  size_t count = (size_t)size_min(period_of(plan.window[axis]), plan.sizes[axis]);
  Value *phases = values_new(builder, count);
  for (size_t i = 0; i < count; i++) phases[i] = one_phase(plan, axis, (int64_t)i);
  Ints dims = dims_with(builder, dims_of(phases[0]), along, dim(phases[0], along) * (int64_t)count);
  return slice_axis(reshape(stack((Values){phases, count}, along + 1), dims), along, 0,
                    plan.sizes[axis]);
}

static Value without_zeros(Canonical plan) {
  int64_t phases = 1;
  for (size_t i = 0; i < plan.rank; i++) {
    if (has_like_phases(plan, i)) return as_one_convolution(plan);
    phases = size_min(phases * size_min(period_of(plan.window[i]), plan.sizes[i]), MOST_PHASES + 1);
  }
  for (size_t i = 0; i < plan.rank && phases <= MOST_PHASES; i++)
    if (plan.window[i].base_dilation > 1) return phase_by_phase(plan, i);
  return direct(plan);
}

// Each share of the batch becomes a share of the features.
static Value batch_as_features(Value x, int64_t groups) {
  Builder *builder = builder_of(x);
  Ints dims = dims_with(builder, dims_of(x), 0, dim(x, 0) / groups);
  x = move_axis(reshape(x, dims_insert(builder, dims, 0, groups)), 0, -2);
  return reshape(x, dims_with(builder, dims, -1, groups * dim(x, -1)));
}

Value expand_convolution(const Site *site) {
  Builder *builder = site->builder;
  const HloInstruction *old = site->old;
  if (has_no_terms(old)) return expand_zeros(site);
  const ConvDims *dims = hlo_get(old, ATTR_DIM_LABELS).conv_dims;
  Window window = hlo_get(old, ATTR_WINDOW).window;
  ElementType type = product_sum_type(old);
  int64_t batch_groups = hlo_int(old, ATTR_BATCH_GROUP_COUNT);
  Value x = transpose(convert(site_operand(site, 0), type), features_last(builder, dims->input));
  Value kernel = transpose(
      convert(site_operand(site, 1), type),
      dims_concat(builder, dims->kernel.spatial, INTS(dims->kernel.feature, dims->kernel.batch)));
  Canonical plan = copy_of(
      (Canonical){batch_as_features(x, batch_groups), kernel,
                  batch_groups * hlo_int(old, ATTR_FEATURE_GROUP_COUNT), window.count,
                  (WindowDimension *)window.items,
                  (int64_t *)dims_pick(builder, old->shape->dims, dims->output.spatial).items});
  for (size_t i = 0; i < plan.rank; i++) {
    if (plan.window[i].reversed) plan.kernel = reverse(plan.kernel, INTS((int64_t)i));
    plan.window[i].reversed = false;
  }
  return transpose(convert(without_zeros(plan), old->shape->type),
                   axes_inverse(builder, features_last(builder, dims->output)));
}
