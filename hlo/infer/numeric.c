// Shape inference for Fourier transforms, linear algebra, batch normalisation and random numbers.
#include "hlo/infer/inference.h"

// The spectrum of a real signal is symmetric, so only half of it is kept.
static int64_t half_spectrum(int64_t length) { return length ? (length / 2) + 1 : 0; }

static const Shape *real_fft(Inference *inference, Ints lengths, bool inverse) {
  const Shape *input = operand(inference, 0);
  ElementType type = inverse ? type_component(input->type) : type_complex_of(input->type);
  if (!REQUIRE(inference, type != TYPE_INVALID, "operand 0 should be f32 or f64, not %s",
               shown(inference, input)))
    return NULL;
  Dims dims = dims_of(inference, input);
  int64_t length = 0;
  for (size_t i = 0; i < lengths.count; i++) {
    length = lengths.items[i];
    int64_t size = dims.sizes[dims.count - lengths.count + i];
    bool halved = inverse && i + 1 == lengths.count;
    bool fits = halved ? sizes_agree(size, half_spectrum(length)) || (length == 0 && size == 1)
                       : sizes_agree(size, length);
    if (!REQUIRE(inference, length >= 0 && fits,
                 "the last dimensions of %s do not fit fft_length=%s", shown(inference, input),
                 ints_string(inference->arena, lengths)))
      return NULL;
  }
  size_t last = dims.count - 1;
  if (is_unbounded(dims.sizes[last])) dims.dynamic[last] = false;
  dims.sizes[last] = inverse ? length : half_spectrum(length);
  return dims_finish_like(inference, dims, retyped(inference, input, type));
}

const Shape *infer_fft(Inference *inference) {
  const Shape *input = operand(inference, 0);
  Ints lengths = attribute_ints(inference, ATTR_FFT_LENGTH);
  int64_t type = attribute_int(inference, ATTR_FFT_TYPE);
  if (!REQUIRE(inference, lengths.count >= 1 && lengths.count <= 3,
               "fft_length should have 1 to 3 entries, not %zu", lengths.count) ||
      !REQUIRE(inference, lengths.count <= shape_rank(input),
               "%s has fewer dimensions than fft_length", shown(inference, input)) ||
      (type != FFT_REAL && !require_operand_kind(inference, 0, KIND_COMPLEX)))
    return NULL;
  if (type == FFT_REAL || type == FFT_INVERSE_REAL)
    return real_fft(inference, lengths, type != FFT_REAL);
  Ints last = {input->dims.items + (shape_rank(input) - lengths.count), lengths.count};
  return EXPECT(inference, ints_equal(last, lengths),
                "the last dimensions of %s do not fit fft_length=%s", shown(inference, input),
                ints_string(inference->arena, lengths))
             ? input
             : NULL;
}

const Shape *infer_cholesky(Inference *inference) {
  const Shape *a = operand(inference, 0);
  size_t rank = shape_rank(a);
  return REQUIRE(inference,
                 rank >= 2 && sizes_agree(shape_dim(a, rank - 2), shape_dim(a, rank - 1)),
                 "operand 0 should hold square matrices, but is %s", shown(inference, a))
             ? a
             : NULL;
}

const Shape *infer_triangular_solve(Inference *inference) {
  const Shape *a = infer_cholesky(inference), *b = operand(inference, 1);
  if (!a) return NULL;
  size_t rank = shape_rank(a);
  int64_t transpose = attribute_int(inference, ATTR_TRANSPOSE_A);
  if (!REQUIRE(inference, shape_rank(b) == rank, "%s and %s should have the same rank",
               shown(inference, a), shown(inference, b)) ||
      !REQUIRE(inference, transpose >= SOLVE_NO_TRANSPOSE && transpose <= SOLVE_ADJOINT,
               "transpose_a should be NO_TRANSPOSE, TRANSPOSE or ADJOINT"))
    return NULL;
  size_t free_axis = hlo_bool(inference->instruction, ATTR_LEFT_SIDE) ? rank - 1 : rank - 2;
  Dims dims = dims_of(inference, a);
  dims.sizes[free_axis] = shape_dim(b, free_axis);
  const Shape *expected = dims_finish(inference, dims, a->type);
  return expected && require_operand_shape(inference, 1, expected, COMPATIBLE) ? b : NULL;
}

// After the input come vectors with an element for each feature; a gradient is like the input.
const Shape *infer_batch_norm(Inference *inference) {
  HloOpcode opcode = inference->instruction->opcode;
  const Shape *input = operand(inference, 0);
  int64_t axis = attribute_int(inference, ATTR_FEATURE_INDEX);
  if (!require_axis(inference, ATTR_FEATURE_INDEX, axis, input)) return NULL;
  Dims dims = dims_new(inference, 1);
  dims_add_axis(&dims, input, (size_t)axis);
  const Shape *features = dims_finish(inference, dims, input->type);
  if (!features) return NULL;
  for (size_t i = 1; i < operand_count(inference); i++) {
    const Shape *expected = opcode == HLO_BATCH_NORM_GRAD && i == 4 ? input : features;
    if (!require_operand_shape(inference, i, expected, ANY_PRECISION)) return NULL;
  }
  if (opcode == HLO_BATCH_NORM_INFERENCE) return input;
  return shape_tuple(inference->arena, (const Shape *[]){input, features, features}, 3);
}

const Shape *infer_rng(Inference *inference) {
  int64_t distribution = attribute_int(inference, ATTR_DISTRIBUTION);
  ElementType type = operand(inference, 0)->type;
  unsigned kinds = distribution == RNG_NORMAL ? KIND_FLOAT : KIND_PRED | KIND_INTEGER | KIND_FLOAT;
  bool ok = REQUIRE(inference, distribution == RNG_UNIFORM || distribution == RNG_NORMAL,
                    "distribution should be rng_uniform or rng_normal") &&
            require_operand_count(inference, 2) && require_operand_kind(inference, 0, kinds) &&
            require_operand_shape(inference, 0, shape_scalar(type), COMPATIBLE) &&
            require_operand_shape(inference, 1, shape_scalar(type), COMPATIBLE) &&
            require_declared_array(inference);
  return ok ? retyped(inference, declared(inference), type) : NULL;
}

// The result is the next state and the bits, or the bits alone.
const Shape *infer_rng_bit_generator(Inference *inference) {
  const Shape *result = declared(inference);
  if (!shape_is_tuple(result)) return result;
  bool ok = REQUIRE(inference, result->element_count == 2,
                    "the result should be the next state and the bits, not %s",
                    shown(inference, result)) &&
            require_shape(inference, operand(inference, 0), result->elements[0], COMPATIBLE,
                          "the next state");
  return ok ? result : NULL;
}

const Shape *infer_rng_state(Inference *inference) {
  return shape_array(inference->arena, TYPE_U64, INTS(2));
}
