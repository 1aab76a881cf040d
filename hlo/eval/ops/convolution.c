// Convolution: for each tap of the window and each group, one matrix product over the features.
#include "hlo/eval/ops/handlers.h"
#include "hlo/eval/ops/product.h"
#include "hlo/eval/window.h"

// With the input and the sums as [batch, spatial..., feature], and the kernel as
// [spatial..., input feature, output feature].
typedef struct {
  Array input, kernel, sums;
  size_t feature_groups, batch_groups;
} Convolution;

static Ints features_last(Arena *arena, ConvSide side) {
  return ints_join(arena, ints_join(arena, INTS(side.batch), side.spatial), INTS(side.feature));
}

// The batch is one more axis of the window, of size one.
static Window with_batch_axis(Arena *arena, Window spatial) {
  WindowDimension *axes = NEW_ARRAY(arena, WindowDimension, spatial.count + 1);
  axes[0] = (WindowDimension){.size = 1, .stride = 1, .window_dilation = 1, .base_dilation = 1};
  for (size_t i = 0; i < spatial.count; i++) axes[i + 1] = spatial.items[i];
  return (Window){axes, spatial.count + 1};
}

static size_t kernel_tap(const Taps *taps) {
  size_t tap = 0;
  for (size_t axis = 0; axis < taps->window.count; axis++) {
    WindowDimension window = taps->window.items[axis];
    int64_t position = taps->position[axis];
    tap = tap * (size_t)window.size +
          (size_t)(window.reversed ? window.size - 1 - position : position);
  }
  return tap;
}

// Output features are split evenly among the groups. A feature group reads its own share of the
// input's features, and a batch group its own share of the batch.
static void add_tap(const Convolution *conv, const Taps *taps) {
  size_t last = conv->input.dims.count - 1, features = array_dim(conv->sums, last);
  size_t depth = array_dim(conv->kernel, last - 1);
  size_t groups = conv->feature_groups * conv->batch_groups;
  size_t group_stride = conv->batch_groups > 1 ? conv->input.count / groups : depth;
  Product product = {conv->sums.type,
                     taps->count,
                     depth,
                     features / groups,
                     .a_rows = taps->inputs,
                     .a_stride = array_dim(conv->input, last),
                     .c_rows = taps->outputs,
                     .b_stride = features,
                     .c_stride = features};
  size_t weights = kernel_tap(taps) * depth * features;
  for (size_t group = 0; group < groups; group++) {
    product.a = array_at(conv->input, group * group_stride);
    product.b = array_at(conv->kernel, weights + group * product.columns);
    product.c = array_at(conv->sums, group * product.columns);
    product_add(&product);
  }
}

bool eval_convolution(Step *step) {
  Arena *arena = step_scratch(step);
  const HloInstruction *instruction = step->instruction;
  const ConvDims *dims = hlo_get(instruction, ATTR_DIM_LABELS).conv_dims;
  Array input = step_operand(step, 0), kernel = step_operand(step, 1),
        result = step_output(step, 0);
  if (!step_has_whole_elements(step)) return false;
  if (input.count == 0 || kernel.count == 0) return true;
  ElementType type = accumulator_type(result.type, input.type, kernel.type);
  Ints order = features_last(arena, dims->output);
  Ints kernel_order =
      ints_join(arena, dims->kernel.spatial, INTS(dims->kernel.feature, dims->kernel.batch));
  Convolution conv = {array_arranged(arena, input, features_last(arena, dims->input), type),
                      array_arranged(arena, kernel, kernel_order, type),
                      array_new(arena, type, ints_pick(arena, result.dims, order)),
                      (size_t)hlo_int(instruction, ATTR_FEATURE_GROUP_COUNT),
                      (size_t)hlo_int(instruction, ATTR_BATCH_GROUP_COUNT)};
  Taps taps = {with_batch_axis(arena, hlo_get(instruction, ATTR_WINDOW).window),
               {conv.input.dims.items, order.count - 1},
               {conv.sums.dims.items, order.count - 1}};
  size_t terms = kernel.count / array_dim(result, (size_t)dims->output.feature);
  if (!step_spend_products(step, result.count, terms) || !taps_start(step, &taps)) return false;
  while (taps_next(&taps)) add_tap(&conv, &taps);
  array_unarrange(arena, result, conv.sums, order);
  return true;
}
