// A convolution with a window of one pixel and a stride skips most of its input. Where nothing else
// reads that, the stride moves up through elementwise operations into the convolution before them.
#include "hlo/passes/match.h"
#include "hlo/passes/passes.h"

enum { MOST_STEPS = 8 }; // Elementwise operations that are looked through.

static bool skips_pixels(const HloInstruction *old) {
  if (old->opcode != HLO_CONVOLUTION || old->operands[0] == old->operands[1]) return false;
  Window window = window_of((Value)old);
  bool has_stride = false;
  for (size_t i = 0; i < window.count; i++) {
    WindowDimension axis = window.items[i];
    if (axis.size != 1 || axis.padding_low || axis.padding_high || axis.base_dilation != 1 ||
        axis.stride > INT16_MAX)
      return false;
    has_stride |= axis.stride > 1;
  }
  return has_stride;
}

// For each axis of the input.
static Ints strides_of(Arena *arena, const HloInstruction *convolution) {
  size_t rank = shape_rank(convolution->shape);
  int64_t *strides = NEW_ARRAY(arena, int64_t, rank);
  for (size_t i = 0; i < rank; i++) strides[i] = 1;
  for (size_t i = 0; i < window_of((Value)convolution).count; i++)
    strides[conv_dims_of((Value)convolution)->input.spatial.items[i]] =
        window_of((Value)convolution).items[i].stride;
  return (Ints){strides, rank};
}

static bool can_take_strides(Value value, Ints strides) {
  if (!is_plain(value, HLO_CONVOLUTION)) return false;
  ConvSide output = conv_dims_of(value)->output;
  for (size_t i = 0; i < window_of(value).count; i++)
    if (window_of(value).items[i].stride > INT16_MAX) return false;
  return strides.items[output.batch] == 1 && strides.items[output.feature] == 1;
}

// `strides` is NO_INTS to take them all away.
static Value with_strides(Value model, Value input, Ints strides) {
  Window window = window_of(model);
  WindowDimension *axes = arena_copy(arena_of(model), window.items, window.count * sizeof *axes);
  for (size_t i = 0; i < window.count; i++)
    axes[i].stride =
        strides.count ? axes[i].stride * strides.items[conv_dims_of(model)->output.spatial.items[i]]
                      : 1;
  Value next =
      value_start_like(model, VALUES(input, operand_of(model, 1)), shape_scalar(type_of(model)));
  hlo_set(instruction_of(next), ATTR_WINDOW, (HloValue){.window = {axes, window.count}});
  instruction_of(next)->metadata = instruction_of(model)->metadata;
  return value_finish(next);
}

// The elements of a value that these strides reach, if that saves a convolution work; or NULL.
static Value thinned(Value value, Ints strides, int steps) {
  if (can_take_strides(value, strides)) return with_strides(value, operand_of(value, 0), strides);
  if (!steps || !is_elementwise(value)) return NULL;
  Values operands = operands_of(value);
  Value *parts = NEW_ARRAY(arena_of(value), Value, operands.count);
  bool gains = false;
  for (size_t i = 0; i < operands.count; i++) {
    if (has_one_user(operands.items[i])) parts[i] = thinned(operands.items[i], strides, steps - 1);
    gains |= parts[i] != NULL;
  }
  if (!gains) return NULL;
  Ints dims = dims_of(value);
  Ints starts = {NEW_ARRAY(arena_of(value), int64_t, dims.count), dims.count};
  for (size_t i = 0; i < operands.count; i++) {
    if (!parts[i])
      parts[i] = rank_of(operands.items[i]) ? slice(operands.items[i], starts, dims, strides)
                                            : operands.items[i];
  }
  return with_operands(value, (Values){parts, operands.count});
}

static Value move_stride_up(Rewriter *rewriter, const HloInstruction *old, Values operands) {
  const HloInstruction *input = old->operands[0];
  Ints strides = strides_of(rewriter->scratch, old);
  HloInstructions users = hlo_users(rewrite_users(rewriter), input);
  if (input == old->parent->root || users.count > MOST_STEPS ||
      shape_element_count(input->shape) <= 0)
    return NULL;
  for (size_t i = 0; i < users.count; i++) {
    const HloInstruction *user = users.items[i];
    if (!skips_pixels(user) || user->operands[0] != input ||
        !ints_equal(strides_of(rewriter->scratch, user), strides))
      return NULL;
  }
  Value fewer = thinned(operands.items[0], strides, MOST_STEPS);
  return fewer ? with_strides(rewrite_copy(rewriter, old, operands), fewer, NO_INTS) : NULL;
}

const Pass subsample_pass = {"subsample", "strides moved into earlier convolutions", skips_pixels,
                             .rewrite = move_stride_up};
