// Ops on uniformly quantised tensors, whose integers stand for (integer - zero point) * scale.
#include "tf2xla/ops/quantize/range.h"

typedef struct {
  Value scale, zero; // f32 and s32, shaped to broadcast against the tensor.
} Affine;

// The attrs that describe one tensor share a prefix, such as "lhs_".
static const char *prefixed(Lowering *op, const char *prefix, const char *name) {
  return arena_format(op->arena, "%squantization_%s", prefix, name).data;
}

static Affine affine_input(Lowering *op, size_t first, Value x, const char *prefix) {
  require_inputs_alike(op, first, first + 1);
  int64_t axis = rank_of(input(op, first)) ? channel_axis(op, prefixed(op, prefix, "axis"), x) : -1;
  Range both = range_input(op, first, x, axis);
  return (Affine){both.low, both.high};
}

static Value within_levels(Lowering *op, Value x, const char *prefix) {
  int64_t least = int_attr_in(op, prefixed(op, prefix, "min_val"), INT32_MIN, INT32_MAX);
  int64_t most = int_attr_in(op, prefixed(op, prefix, "max_val"), INT32_MIN, INT32_MAX);
  return clip(x, (Range){scalar_like(x, (double)least), scalar_like(x, (double)most)});
}

// TensorFlow reads a qint32 by way of a float, which rounds it to 24 bits.
static Value as_read(Value x) {
  return type_bits(type_of(x)) < 32 ? x : convert(convert(x, TYPE_F32), type_of(x));
}

static Value centred(Value x, Affine affine) {
  return subtract(convert(as_read(x), TYPE_S32), affine.zero);
}

// From centred integers whose scale is `scale` to centred ones of the output's scale, in s64.
static Value rescale(Value x, Value scale, Affine output) {
  return fixed_point_product(
      x, exact_divide(convert(scale, TYPE_F64), convert(output.scale, TYPE_F64)));
}

static Value rescale_input(Lowering *op, size_t index, size_t first, const char *prefix,
                           Affine output) {
  Affine affine = affine_input(op, first, input(op, index), prefix);
  return rescale(centred(input(op, index), affine), affine.scale, output);
}

static void set_levels(Lowering *op, Value y, const char *prefix) {
  set_converted_output(op, 0, within_levels(op, y, prefix));
}

static void set_centred_levels(Lowering *op, Value y, Affine output) {
  set_levels(op, add(y, convert(output.zero, TYPE_S64)), "output_");
}

static void lower_uniform_quantize(Lowering *op) {
  Value x = input(op, 0);
  Affine affine = affine_input(op, 1, x, "");
  Value level = round_half_up(multiply(x, folded_if_constant(reciprocal(affine.scale))));
  set_levels(op, add(level, convert(affine.zero, TYPE_F32)), "");
}

static void lower_uniform_dequantize(Lowering *op) {
  Affine affine = affine_input(op, 1, input(op, 0), "");
  set_output(op, 0, multiply(convert(centred(input(op, 0), affine), TYPE_F32), affine.scale));
}

static void lower_uniform_requantize(Lowering *op) {
  Affine output = affine_input(op, 3, input(op, 0), "output_");
  set_centred_levels(op, rescale_input(op, 0, 1, "input_", output), output);
}

// Each term is stored as a qint32 once it is rescaled, and read again.
static void lower_uniform_add(Lowering *op) {
  Affine output = affine_input(op, 6, add(input(op, 0), input(op, 1)), "output_");
  Value left = as_read(rescale_input(op, 0, 2, "lhs_", output));
  Value right = as_read(rescale_input(op, 1, 4, "rhs_", output));
  set_centred_levels(op, add(left, right), output);
}

static void lower_uniform_clip(Lowering *op) {
  Value x = input(op, 0);
  int64_t axis = rank_of(input(op, 1)) ? channel_axis(op, "quantization_axis", x) : -1;
  set_output(op, 0, clip(x, range_input(op, 1, x, axis)));
}

static void lower_uniform_dot(Lowering *op) {
  Value lhs = input_of_rank(op, 0, 2), rhs = input_of_rank(op, 1, 2);
  Affine left = affine_input(op, 2, lhs, "lhs_"), right = affine_input(op, 4, rhs, "rhs_");
  require(op, rank_of(left.scale) == 0 && rank_of(right.scale) < 2,
          "only the columns of the right operand may have scales of their own");
  Value product = matmul(centred(lhs, left), centred(rhs, right));
  Value scale = multiply(convert(left.scale, TYPE_F64), convert(right.scale, TYPE_F64));
  Affine output = affine_input(op, 6, product, "output_");
  set_centred_levels(op, rescale(product, scale, output), output);
}

const LoweringRule uniform_quantize_rules[] = {
    {"UniformDequantize", lower_uniform_dequantize},
    {"UniformQuantize", lower_uniform_quantize},
    {"UniformQuantizedAdd", lower_uniform_add},
    {"UniformQuantizedClipByValue", lower_uniform_clip},
    {"UniformQuantizedDot", lower_uniform_dot},
    {"UniformRequantize", lower_uniform_requantize},
    {0},
};
