// The taps of a sliding window.
#include "hlo/eval/window.h"

#include "base/checked.h"

// Whether every coordinate that the window reaches fits in 64 bits, with room to spare.
static bool is_in_range(WindowDimension window, int64_t outputs) {
  int64_t travel, span;
  return checked_multiply(outputs, window.stride, &travel) && travel < INT64_MAX / 4 &&
         checked_multiply(window.size, window.window_dilation, &span) && span < INT64_MAX / 4 &&
         window.padding_low < INT64_MAX / 4 && window.padding_low > INT64_MIN / 4;
}

bool taps_start(Step *step, Taps *taps) {
  Arena *arena = step_scratch(step);
  size_t rank = taps->window.count;
  int64_t *sizes = NEW_ARRAY(arena, int64_t, rank);
  for (size_t axis = 0; axis < rank; axis++) {
    sizes[axis] = taps->window.items[axis].size;
    if (!is_in_range(taps->window.items[axis], taps->output_dims.items[axis]))
      return step_refuse(step, "its window is too large");
  }
  taps->sizes = (Ints){sizes, rank};
  taps->position = NEW_ARRAY(arena, int64_t, rank);
  taps->box = NEW_ARRAY(arena, int64_t, rank);
  taps->inputs = NEW_ARRAY(arena, size_t, box_count(taps->output_dims));
  taps->outputs = NEW_ARRAY(arena, size_t, box_count(taps->output_dims));
  taps->input = view_whole(arena, taps->input_dims);
  taps->output = view_whole(arena, taps->output_dims);
  taps->input_box = view_whole(arena, taps->input_dims);
  taps->output_box = view_whole(arena, taps->output_dims);
  int64_t count = ints_product(taps->sizes);
  return count < 0 ? step_refuse(step, "its window is too large") : step_spend(step, (size_t)count);
}

// Output o looks at o * stride + shift in the dilated input, which is an element if it is a
// multiple of the dilation and in bounds. Such outputs are evenly spaced.
static bool place_axis(Taps *taps, size_t axis) {
  WindowDimension window = taps->window.items[axis];
  int64_t inputs = taps->input_dims.items[axis], outputs = taps->output_dims.items[axis];
  int64_t shift = taps->position[axis] * window.window_dilation - window.padding_low;
  int64_t first = shift >= 0 ? 0 : (-shift + window.stride - 1) / window.stride;
  while (first < outputs && (first * window.stride + shift) % window.base_dilation) first++;
  if (first >= outputs) return false;
  int64_t element = (first * window.stride + shift) / window.base_dilation;
  if (element >= inputs) return false;
  int64_t common = greatest_common_divisor(window.stride, window.base_dilation);
  int64_t output_step = window.base_dilation / common, input_step = window.stride / common;
  int64_t by_output = (outputs - 1 - first) / output_step;
  int64_t by_input = (inputs - 1 - element) / input_step;
  taps->box[axis] = 1 + (by_output < by_input ? by_output : by_input);
  taps->input_box.offset += (size_t)element * taps->input.strides[axis];
  taps->output_box.offset += (size_t)first * taps->output.strides[axis];
  taps->input_box.strides[axis] = (size_t)input_step * taps->input.strides[axis];
  taps->output_box.strides[axis] = (size_t)output_step * taps->output.strides[axis];
  return true;
}

static bool place_tap(Taps *taps) {
  taps->input_box.offset = taps->output_box.offset = 0;
  for (size_t axis = 0; axis < taps->window.count; axis++)
    if (!place_axis(taps, axis)) return false;
  Ints box = {taps->box, taps->window.count};
  taps->count = box_count(box);
  box_list(box, taps->input_box, taps->inputs);
  box_list(box, taps->output_box, taps->outputs);
  return true;
}

bool taps_next(Taps *taps) {
  do {
    if (taps->started ? !box_next(taps->sizes, taps->position) : !box_count(taps->sizes))
      return false;
    taps->started = true;
  } while (!place_tap(taps));
  return true;
}
