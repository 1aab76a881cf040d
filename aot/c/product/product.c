// Chooses the kernel for a product. docs/kernels.md gives the rules.
#include "aot/c/product/product.h"

#include <math.h>

#include "aot/c/loop.h"
#include "aot/c/product/parts.h"

// A row that has the weights to itself waits for them, as long as several rows would take.
int64_t product_work(const HloInstruction *product, int64_t depth, int64_t rows) {
  int64_t work;
  return checked_multiply(shape_element_count(product->shape), rows == 1 ? 4 * depth : depth, &work)
             ? work
             : INT64_MAX;
}

ConvolutionShape describe_convolution(const HloInstruction *hero) {
  const HloInstruction *input = hero->operands[0];
  Window window = hlo_get(hero, ATTR_WINDOW).window;
  ConvolutionShape convolution = {.batch = shape_dim(hero->shape, 0),
                                  .channels = channels_of(input),
                                  .columns = channels_of(hero),
                                  .groups = hlo_int(hero, ATTR_FEATURE_GROUP_COUNT),
                                  .rank = window.count,
                                  .sources = {hero->operands, 1},
                                  .weights = hero->operands[1]};
  if (input->opcode == HLO_CONCATENATE)
    convolution.sources = (HloInstructions){input->operands, input->operand_count};
  for (size_t i = 0; i < window.count; i++) {
    WindowDimension axis = window.items[i];
    convolution.axes[i] = (Axis){shape_dim(input->shape, i + 1),
                                 shape_dim(hero->shape, i + 1),
                                 axis.size,
                                 axis.stride,
                                 axis.window_dilation,
                                 axis.padding_low};
  }
  convolution.work =
      product_work(hero, shape_element_count(convolution.weights->shape) / convolution.columns,
                   shape_element_count(hero->shape) / convolution.columns);
  return convolution;
}

static bool is_known_finite(const Literal *literal) {
  if (!literal) return false;
  bool is_finite = true;
  for (size_t i = 0; i < literal->count; i++) {
    float value;
    memcpy(&value, literal->data + i * sizeof value, sizeof value);
    is_finite &= fabsf(value) < INFINITY;
  }
  return is_finite;
}

static void emit_convolution(Kernel *kernel) {
  ConvolutionShape convolution = describe_convolution(kernel->hero);
  const Literal *weights = kernel_constant(kernel, convolution.weights);
  bool is_strict = kernel->options->strict_math, is_padded = false;
  for (size_t i = 0; i < convolution.rank; i++)
    is_padded |= axis_reads_padding(convolution.axes[i]);
  int side = is_strict ? 0 : winograd_side(&convolution);
  if (convolution_is_depthwise(kernel->hero) || has_small_groups(kernel, &convolution))
    emit_depthwise(kernel, &convolution);
  else if (side && is_known_finite(weights)) emit_winograd(kernel, &convolution, side);
  // The direct kernel multiplies the padding's zeros, which an infinite weight turns into NaN.
  else if (is_strict && is_padded && !is_known_finite(weights)) emit_loops(kernel);
  else emit_direct(kernel, &convolution);
}

void emit_product(Kernel *kernel) {
  if (kernel->hero->opcode == HLO_DOT) emit_dot(kernel);
  else if (kernel->hero->opcode == HLO_FUSION) emit_chain(kernel);
  else emit_convolution(kernel);
}
