// The shape function for convolution, and the arithmetic of windows.
#include "hlo/infer/inference.h"

// The extent of `size` elements that stand `dilation` apart.
static bool dilate(int64_t size, int64_t dilation, int64_t *extent) {
  *extent = 0;
  return size == 0 ||
         (checked_multiply(size - 1, dilation, extent) && checked_add(*extent, 1, extent));
}

bool window_positions(Inference *inference, const WindowDimension *window, int64_t size,
                      int64_t *positions) {
  if (!REQUIRE(inference,
               window->size > 0 && window->stride > 0 && window->base_dilation > 0 &&
                   window->window_dilation > 0,
               "a window's sizes, strides and dilations should all be positive"))
    return false;
  *positions = UNBOUNDED_SIZE;
  if (is_unbounded(size)) return true;
  int64_t base = 0, extent = 0;
  if (!REQUIRE(inference,
               dilate(size, window->base_dilation, &base) &&
                   checked_add(base, window->padding_low, &base) &&
                   checked_add(base, window->padding_high, &base) &&
                   dilate(window->size, window->window_dilation, &extent),
               "the window is too large") ||
      !REQUIRE(inference, base >= 0, "the window's padding removes more elements than there are"))
    return false;
  *positions = extent > base ? 0 : ((base - extent) / window->stride) + 1;
  return true;
}

static bool require_side(Inference *inference, const ConvSide *side, size_t spatial,
                         const char *name) {
  size_t rank = spatial + 2;
  bool *seen = new_marks(inference, rank), ok = side->spatial.count == spatial;
  for (size_t i = 0; ok && i < rank; i++) {
    int64_t axis = i < spatial    ? side->spatial.items[i]
                   : i == spatial ? side->batch
                                  : side->feature;
    ok = is_axis(axis, rank) && !seen[axis];
    if (ok) seen[axis] = true;
  }
  return REQUIRE(inference, ok, "dim_labels should name each of the %zu dimensions of the %s once",
                 rank, name);
}

static bool require_ranks(Inference *inference, const ConvDims *labels, Window window) {
  size_t spatial = labels->input.spatial.count;
  for (size_t i = 0; i < 2; i++) {
    if (!REQUIRE(inference, shape_rank(operand(inference, i)) == spatial + 2,
                 "by dim_labels operand %zu should have rank %zu, but it is %s", i, spatial + 2,
                 shown(inference, operand(inference, i))))
      return false;
  }
  return require_side(inference, &labels->input, spatial, "input") &&
         require_side(inference, &labels->kernel, spatial, "kernel") &&
         require_side(inference, &labels->output, spatial, "output") &&
         REQUIRE(inference, window.count == spatial,
                 "the window should have %zu dimension%s, one for each spatial one, not %zu",
                 spatial, plural(spatial), window.count);
}

static bool require_divisible(Inference *inference, int64_t size, const char *what,
                              HloAttribute groups) {
  int64_t count = attribute_int(inference, groups);
  return REQUIRE(inference, count > 0, "%s should be positive, not %" PRId64,
                 attribute_name(groups), count) &&
         REQUIRE(inference, is_unbounded(size) || size % count == 0,
                 "%s=%" PRId64 " does not divide the %s, %" PRId64, attribute_name(groups), count,
                 what, size);
}

static bool require_groups(Inference *inference, const ConvDims *labels) {
  const Shape *input = operand(inference, 0), *kernel = operand(inference, 1);
  int64_t groups = attribute_int(inference, ATTR_FEATURE_GROUP_COUNT);
  int64_t features = size_at(input, labels->input.feature);
  int64_t inputs = size_at(kernel, labels->kernel.feature);
  int64_t outputs = size_at(kernel, labels->kernel.batch);
  return require_divisible(inference, features, "input's features", ATTR_FEATURE_GROUP_COUNT) &&
         require_divisible(inference, outputs, "output's features", ATTR_FEATURE_GROUP_COUNT) &&
         require_divisible(inference, outputs, "output's features", ATTR_BATCH_GROUP_COUNT) &&
         require_divisible(inference, size_at(input, labels->input.batch), "input's batch size",
                           ATTR_BATCH_GROUP_COUNT) &&
         REQUIRE(inference, groups == 1 || attribute_int(inference, ATTR_BATCH_GROUP_COUNT) == 1,
                 "it cannot have both feature groups and batch groups") &&
         REQUIRE(inference, is_unbounded(features) || sizes_agree(features / groups, inputs),
                 "the kernel, %s, takes %" PRId64 " input features, but %s has %" PRId64 "%s",
                 shown(inference, kernel), inputs, shown(inference, input), features / groups,
                 groups > 1 ? " in each group" : "") &&
         REQUIRE(inference, !shape_dim_is_dynamic(kernel, (size_t)labels->kernel.batch),
                 "the output features of the kernel, %s, cannot be dynamic",
                 shown(inference, kernel));
}

static bool set_spatial_dims(Inference *inference, const ConvDims *labels, Window window,
                             Dims *dims) {
  const Shape *input = operand(inference, 0), *kernel = operand(inference, 1);
  for (size_t i = 0; i < window.count; i++) {
    size_t from = (size_t)labels->input.spatial.items[i];
    size_t over = (size_t)labels->kernel.spatial.items[i];
    int64_t to = labels->output.spatial.items[i];
    if (!REQUIRE(inference, window.items[i].size == shape_dim(kernel, over),
                 "the window has size %" PRId64 " where the kernel, %s, has %" PRId64,
                 window.items[i].size, shown(inference, kernel), shape_dim(kernel, over)) ||
        !window_positions(inference, &window.items[i], shape_dim(input, from), &dims->sizes[to]))
      return false;
    dims->dynamic[to] = shape_dim_is_dynamic(input, from) || shape_dim_is_dynamic(kernel, over);
  }
  return true;
}

const Shape *infer_convolution(Inference *inference) {
  const Shape *input = operand(inference, 0);
  const ConvDims *labels = hlo_get(inference->instruction, ATTR_DIM_LABELS).conv_dims;
  Window window = hlo_get(inference->instruction, ATTR_WINDOW).window;
  if (!REQUIRE(inference, labels, "it has no dim_labels") ||
      !require_ranks(inference, labels, window) || !require_groups(inference, labels) ||
      !require_packed_nibbles(inference))
    return NULL;
  Dims dims = dims_new(inference, shape_rank(input));
  dims.count = shape_rank(input);
  int64_t batch = size_at(input, labels->input.batch);
  dims.sizes[labels->output.batch] =
      is_unbounded(batch) ? batch : batch / attribute_int(inference, ATTR_BATCH_GROUP_COUNT);
  dims.dynamic[labels->output.batch] = shape_dim_is_dynamic(input, (size_t)labels->input.batch);
  dims.sizes[labels->output.feature] = size_at(operand(inference, 1), labels->kernel.batch);
  return set_spatial_dims(inference, labels, window, &dims)
             ? dims_finish(inference, dims, product_type(inference))
             : NULL;
}
