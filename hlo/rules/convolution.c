// The rule for convolution, and the arithmetic of windows.
#include "hlo/rules/rule.h"

// The extent of `size` elements that stand `dilation` apart.
static bool dilate(int64_t size, int64_t dilation, int64_t *extent) {
  *extent = 0;
  return size == 0 ||
         (checked_multiply(size - 1, dilation, extent) && checked_add(*extent, 1, extent));
}

bool window_positions(Rule *rule, const WindowDimension *window, int64_t size, int64_t *positions) {
  if (!REQUIRE(rule,
               window->size > 0 && window->stride > 0 && window->base_dilation > 0 &&
                   window->window_dilation > 0,
               "a window's sizes, strides and dilations should all be positive"))
    return false;
  *positions = UNBOUNDED_SIZE;
  if (is_unbounded(size)) return true;
  int64_t base = 0, extent = 0;
  if (!REQUIRE(rule,
               dilate(size, window->base_dilation, &base) &&
                   checked_add(base, window->padding_low, &base) &&
                   checked_add(base, window->padding_high, &base) &&
                   dilate(window->size, window->window_dilation, &extent),
               "the window is too large") ||
      !REQUIRE(rule, base >= 0, "the window's padding removes more elements than there are"))
    return false;
  *positions = extent > base ? 0 : ((base - extent) / window->stride) + 1;
  return true;
}

static bool require_side(Rule *rule, const ConvSide *side, size_t spatial, const char *name) {
  size_t rank = spatial + 2;
  bool *seen = new_marks(rule, rank), ok = side->spatial.count == spatial;
  for (size_t i = 0; ok && i < rank; i++) {
    int64_t axis = i < spatial    ? side->spatial.items[i]
                   : i == spatial ? side->batch
                                  : side->feature;
    ok = is_axis(axis, rank) && !seen[axis];
    if (ok) seen[axis] = true;
  }
  return REQUIRE(rule, ok, "dim_labels should name each of the %zu dimensions of the %s once", rank,
                 name);
}

static bool require_ranks(Rule *rule, const ConvDims *labels, Window window) {
  size_t spatial = labels->input.spatial.count;
  for (size_t i = 0; i < 2; i++) {
    if (!REQUIRE(rule, shape_rank(operand(rule, i)) == spatial + 2,
                 "by dim_labels operand %zu should have rank %zu, but it is %s", i, spatial + 2,
                 shown(rule, operand(rule, i))))
      return false;
  }
  return require_side(rule, &labels->input, spatial, "input") &&
         require_side(rule, &labels->kernel, spatial, "kernel") &&
         require_side(rule, &labels->output, spatial, "output") &&
         REQUIRE(rule, window.count == spatial,
                 "the window should have %zu dimension%s, one for each spatial one, not %zu",
                 spatial, plural(spatial), window.count);
}

static bool require_divisible(Rule *rule, int64_t size, const char *what, HloAttribute groups) {
  int64_t count = attribute_int(rule, groups);
  return REQUIRE(rule, count > 0, "%s should be positive, not %" PRId64, attribute_name(groups),
                 count) &&
         REQUIRE(rule, is_unbounded(size) || size % count == 0,
                 "%s=%" PRId64 " does not divide the %s, %" PRId64, attribute_name(groups), count,
                 what, size);
}

static bool require_groups(Rule *rule, const ConvDims *labels) {
  const Shape *input = operand(rule, 0), *kernel = operand(rule, 1);
  int64_t groups = attribute_int(rule, ATTR_FEATURE_GROUP_COUNT);
  int64_t features = size_at(input, labels->input.feature);
  int64_t inputs = size_at(kernel, labels->kernel.feature);
  int64_t outputs = size_at(kernel, labels->kernel.batch);
  return require_divisible(rule, features, "input's features", ATTR_FEATURE_GROUP_COUNT) &&
         require_divisible(rule, outputs, "output's features", ATTR_FEATURE_GROUP_COUNT) &&
         require_divisible(rule, outputs, "output's features", ATTR_BATCH_GROUP_COUNT) &&
         require_divisible(rule, size_at(input, labels->input.batch), "input's batch size",
                           ATTR_BATCH_GROUP_COUNT) &&
         REQUIRE(rule, groups == 1 || attribute_int(rule, ATTR_BATCH_GROUP_COUNT) == 1,
                 "it cannot have both feature groups and batch groups") &&
         REQUIRE(rule, is_unbounded(features) || sizes_agree(features / groups, inputs),
                 "the kernel, %s, takes %" PRId64 " input features, but %s has %" PRId64 "%s",
                 shown(rule, kernel), inputs, shown(rule, input), features / groups,
                 groups > 1 ? " in each group" : "") &&
         REQUIRE(rule, !shape_dim_is_dynamic(kernel, (size_t)labels->kernel.batch),
                 "the output features of the kernel, %s, cannot be dynamic", shown(rule, kernel));
}

static bool set_spatial_dims(Rule *rule, const ConvDims *labels, Window window, Dims *dims) {
  const Shape *input = operand(rule, 0), *kernel = operand(rule, 1);
  for (size_t i = 0; i < window.count; i++) {
    size_t from = (size_t)labels->input.spatial.items[i];
    size_t over = (size_t)labels->kernel.spatial.items[i];
    int64_t to = labels->output.spatial.items[i];
    if (!REQUIRE(rule, window.items[i].size == shape_dim(kernel, over),
                 "the window has size %" PRId64 " where the kernel, %s, has %" PRId64,
                 window.items[i].size, shown(rule, kernel), shape_dim(kernel, over)) ||
        !window_positions(rule, &window.items[i], shape_dim(input, from), &dims->sizes[to]))
      return false;
    dims->dynamic[to] = shape_dim_is_dynamic(input, from) || shape_dim_is_dynamic(kernel, over);
  }
  return true;
}

const Shape *rule_convolution(Rule *rule) {
  const Shape *input = operand(rule, 0);
  const ConvDims *labels = hlo_get(rule->instruction, ATTR_DIM_LABELS).conv_dims;
  Window window = hlo_get(rule->instruction, ATTR_WINDOW).window;
  if (!REQUIRE(rule, labels, "it has no dim_labels") || !require_ranks(rule, labels, window) ||
      !require_groups(rule, labels) || !require_packed_nibbles(rule))
    return NULL;
  Dims dims = dims_new(rule, shape_rank(input));
  dims.count = shape_rank(input);
  int64_t batch = size_at(input, labels->input.batch);
  dims.sizes[labels->output.batch] =
      is_unbounded(batch) ? batch : batch / attribute_int(rule, ATTR_BATCH_GROUP_COUNT);
  dims.dynamic[labels->output.batch] = shape_dim_is_dynamic(input, (size_t)labels->input.batch);
  dims.sizes[labels->output.feature] = size_at(operand(rule, 1), labels->kernel.batch);
  return set_spatial_dims(rule, labels, window, &dims) ? dims_finish(rule, dims, product_type(rule))
                                                       : NULL;
}
