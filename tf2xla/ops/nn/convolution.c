// Convolutions and their gradients. TensorFlow's filters are [spatial..., input features, output
// features]; an input with more features than the filter takes is convolved in groups.
#include "tf2xla/ops/nn/convolution.h"

// A rule's variant is its rank, with these bits.
enum {
  RANK_MASK = 7,
  DEPTHWISE = 8,      // The filter is [spatial..., features, multiplier].
  TAKES_OPERAND = 16, // A gradient op is given the operand itself, not its sizes.
};

// The forward convolution, which its gradients are derived from too.
typedef struct {
  ImageAxes axes;
  Ints x, filter, y;
  int64_t groups;
  WindowDimension *window;
} Plan;

static Plan plan_convolution(Lowering *op, Ints x, Ints filter) {
  Builder *builder = op->builder;
  ImageAxes axes = image_axes(op, length_of(x));
  int64_t features = x.items[axes.feature], per_group = dims_at(builder, filter, -2);
  int64_t outputs = dims_at(builder, filter, -1);
  require(op,
          per_group > 0 && features > 0 && features % per_group == 0 &&
              outputs % (features / per_group) == 0,
          "the filter %s does not fit the %lld features of %s", dims_text(builder, filter),
          (long long)features, dims_text(builder, x));
  Ints strides = spatial_items(op, axes, ints_attr(op, "strides"), "attr \"strides\"");
  Ints dilations = spatial_attr(op, axes, "dilations");
  WindowDimension *window = padded_window(op, x, axes.spatial, filter, strides, dilations);
  Ints y = dims_with(builder, x, axes.feature, outputs);
  for (size_t i = 0; i < axes.spatial.count; i++) {
    int64_t axis = axes.spatial.items[i];
    y = dims_with(builder, y, axis, window_placings(builder, &window[i], x.items[axis]));
  }
  return (Plan){axes, x, filter, y, features / per_group, window};
}

// A depthwise filter is a grouped one, in which each feature is a group.
static Plan plan_variant(Lowering *op, Ints x, Ints filter) {
  if (!(op->rule->variant & DEPTHWISE)) return plan_convolution(op, x, filter);
  Builder *builder = op->builder;
  const int64_t *sizes = filter.items;
  require(op, sizes[2] == x.items[image_axes(op, 4).feature],
          "the filter %s does not fit the features of %s", dims_text(builder, filter),
          dims_text(builder, x));
  Ints outputs = INTS(1, size_multiply(builder, sizes[2], sizes[3]));
  return plan_convolution(op, x, dims_concat(builder, dims_slice(builder, filter, 0, 2), outputs));
}

static ConvSide image_side(const Plan *plan) {
  return (ConvSide){0, plan->axes.feature, plan->axes.spatial};
}

// `first` and `second` are the two axes that follow the spatial ones, counted from the end.
static ConvSide filter_side(Builder *builder, const Plan *plan, int64_t first, int64_t second) {
  int64_t rank = plan->axes.rank;
  return (ConvSide){rank + first, rank + second, axes_range(builder, 0, rank - 2)};
}

static bool is_empty(const Plan *plan) {
  return ints_contain(plan->x, 0) || ints_contain(plan->y, 0);
}

static Value forward(const Plan *plan, Value x, Value filter) {
  Builder *builder = builder_of(x);
  if (is_empty(plan)) return full(builder, type_of(x), plan->y, 0);
  Convolution convolution = {
      .dims = {image_side(plan), filter_side(builder, plan, -1, -2), image_side(plan)},
      .window = {plan->window, plan->axes.spatial.count},
      .feature_groups = plan->groups,
  };
  return convolve(x, reshape(filter, plan->filter), &convolution);
}

// [spatial..., all the input features, the output features of one group]
static Value regroup_filter(const Plan *plan, Value filter) {
  Builder *builder = builder_of(filter);
  if (plan->groups == 1) return reshape(filter, plan->filter);
  Ints spatial = dims_slice(builder, plan->filter, 0, -2);
  int64_t inputs = dims_at(builder, plan->filter, -2);
  int64_t outputs = dims_at(builder, plan->filter, -1) / plan->groups;
  if (inputs > 1)
    filter = swap_axes(
        reshape(filter, dims_concat(builder, spatial, INTS(inputs, plan->groups, outputs))), -3,
        -2);
  return reshape(filter, dims_concat(builder, spatial, INTS(plan->groups * inputs, outputs)));
}

static Value input_gradient(const Plan *plan, Value filter, Value dy) {
  Builder *builder = builder_of(dy);
  if (is_empty(plan)) return full(builder, type_of(dy), plan->x, 0);
  Ints spatial = plan->axes.spatial;
  WindowDimension *window = window_new(builder, length_of(spatial));
  for (size_t i = 0; i < spatial.count; i++)
    window[i] = transposed_window(builder, &plan->window[i], plan->x.items[spatial.items[i]]);
  Convolution convolution = {
      .dims = {image_side(plan), filter_side(builder, plan, -2, -1), image_side(plan)},
      .window = {window, spatial.count},
      .feature_groups = plan->groups,
  };
  Value mirrored = reverse(regroup_filter(plan, filter), convolution.dims.kernel.spatial);
  return convolve(dy, mirrored, &convolution);
}

// Slides `dy` over `x` and sums over the batch, so strides and dilations trade places.
static Value filter_gradient(const Plan *plan, Value x, Value dy) {
  Builder *builder = builder_of(dy);
  if (is_empty(plan)) return full(builder, type_of(dy), plan->filter, 0);
  Ints spatial = plan->axes.spatial;
  WindowDimension *window = window_new(builder, length_of(spatial));
  for (size_t i = 0; i < spatial.count; i++) {
    const WindowDimension *original = &plan->window[i];
    window[i].size = dim(dy, spatial.items[i]);
    window[i].stride = original->window_dilation;
    window[i].window_dilation = original->stride;
    window[i].padding_low = original->padding_low;
    int64_t reach = window_extent(builder, &window[i]) - 1 + window_extent(builder, original);
    window[i].padding_high = reach - dim(x, spatial.items[i]) - original->padding_low;
  }
  ConvSide swapped = {plan->axes.feature, 0, spatial};
  Convolution convolution = {
      .dims = {swapped, swapped, filter_side(builder, plan, -2, -1)},
      .window = {window, spatial.count},
      .batch_groups = plan->groups,
  };
  return convolve(x, dy, &convolution);
}

Value convolve_images(Lowering *op, Value x, Value filter) {
  Plan plan = plan_convolution(op, dims_of(x), dims_of(filter));
  return forward(&plan, x, filter);
}

static Value operand(Lowering *op, size_t index) {
  return input_of_rank(op, index, op->rule->variant & RANK_MASK);
}

static void lower_convolution(Lowering *op) {
  Value x = operand(op, 0), filter = operand(op, 1);
  Plan plan = plan_variant(op, dims_of(x), dims_of(filter));
  set_output(op, 0, forward(&plan, x, filter));
}

// Conv takes any number of spatial axes, and of batch axes.
static void lower_general_convolution(Lowering *op) {
  Builder *builder = op->builder;
  Value filter = input_of_least_rank(op, 1, 3);
  int64_t batch_rank = int_attr_in(op, "batch_dims", 0, INT32_MAX);
  Value x = input_of_rank(op, 0, batch_rank + rank_of(filter) - 1);
  Ints batch = dims_slice(builder, dims_of(x), 0, batch_rank);
  x = reshape(x, dims_insert(builder, dims_from(builder, dims_of(x), batch_rank), 0,
                             dims_product(builder, batch)));
  Plan plan = plan_convolution(op, dims_of(x), dims_of(filter));
  int64_t groups = int_attr(op, "groups");
  require(op, groups == 1 || groups == plan.groups,
          "attr \"groups\" is %lld, but the shapes make %lld", (long long)groups,
          (long long)plan.groups);
  Ints result = dims_concat(builder, batch, dims_from(builder, plan.y, 1));
  set_output(op, 0, reshape(forward(&plan, x, filter), result));
}

// The dimensions of the operand whose gradient is wanted.
static Ints wanted_dims(Lowering *op, size_t index) {
  if (op->rule->variant & TAKES_OPERAND) return dims_of(operand(op, index));
  ints_input_of_length(op, index, op->rule->variant & RANK_MASK);
  return shape_input(op, index);
}

// The sizes of a two-dimensional input may be just its height and width.
static Ints wanted_input_dims(Lowering *op) {
  if (op->rule->variant != 4 || element_count(input(op, 0)) != 2) return wanted_dims(op, 0);
  Ints dims = dims_insert(op->builder, shape_input(op, 0), 0, dim(operand(op, 2), 0));
  return dims_insert(op->builder, dims, image_axes(op, 4).feature, dim(operand(op, 1), 2));
}

static void lower_input_gradient(Lowering *op) {
  Value filter = operand(op, 1);
  Plan plan = plan_variant(op, wanted_input_dims(op), dims_of(filter));
  set_output(op, 0, input_gradient(&plan, filter, input_of_dims(op, 2, plan.y)));
}

static void lower_filter_gradient(Lowering *op) {
  Value x = operand(op, 0);
  Ints filter = wanted_dims(op, 1);
  Plan plan = plan_variant(op, dims_of(x), filter);
  set_output(op, 0, reshape(filter_gradient(&plan, x, input_of_dims(op, 2, plan.y)), filter));
}

const LoweringRule convolution_rules[] = {
    {"Conv", lower_general_convolution, REAL},
    {"Conv2D", lower_convolution, REAL, .variant = 4},
    {"Conv2DBackpropFilter", lower_filter_gradient, FLOATING, .variant = 4},
    {"Conv2DBackpropFilterV2", lower_filter_gradient, FLOATING, .variant = 4 | TAKES_OPERAND},
    {"Conv2DBackpropInput", lower_input_gradient, REAL, .variant = 4},
    {"Conv2DBackpropInputV2", lower_input_gradient, REAL, .variant = 4 | TAKES_OPERAND},
    {"Conv3D", lower_convolution, FLOATING, .variant = 5},
    {"Conv3DBackpropFilter", lower_filter_gradient, FLOATING, .variant = 5 | TAKES_OPERAND},
    {"Conv3DBackpropFilterV2", lower_filter_gradient, FLOATING, .variant = 5},
    {"Conv3DBackpropInput", lower_input_gradient, FLOATING, .variant = 5 | TAKES_OPERAND},
    {"Conv3DBackpropInputV2", lower_input_gradient, FLOATING, .variant = 5},
    {"DepthwiseConv2dNative", lower_convolution, FLOATING, .variant = 4 | DEPTHWISE},
    {"DepthwiseConv2dNativeBackpropFilter", lower_filter_gradient, FLOATING,
     .variant = 4 | DEPTHWISE},
    {"DepthwiseConv2dNativeBackpropInput", lower_input_gradient, FLOATING,
     .variant = 4 | DEPTHWISE},
    {0},
};
