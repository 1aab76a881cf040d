// Rules for Fourier transforms, linear algebra, batch normalisation and random numbers.
#include "hlo/rules/rule.h"

// The spectrum of a real signal is symmetric, so only half of it is kept.
static int64_t half_spectrum(int64_t length) { return length ? (length / 2) + 1 : 0; }

static const Shape *real_fft(Rule *rule, Ints lengths, bool inverse) {
  const Shape *input = operand(rule, 0);
  ElementType type = inverse ? type_component(input->type) : type_complex_of(input->type);
  if (!REQUIRE(rule, type != TYPE_INVALID, "operand 0 should be f32 or f64, not %s",
               shown(rule, input)))
    return NULL;
  Dims dims = dims_of(rule, input);
  int64_t length = 0;
  for (size_t i = 0; i < lengths.count; i++) {
    length = lengths.items[i];
    int64_t size = dims.sizes[dims.count - lengths.count + i];
    bool halved = inverse && i + 1 == lengths.count;
    bool fits = halved ? sizes_agree(size, half_spectrum(length)) || (length == 0 && size == 1)
                       : sizes_agree(size, length);
    if (!REQUIRE(rule, length >= 0 && fits, "the last dimensions of %s do not fit fft_length=%s",
                 shown(rule, input), ints_string(rule->arena, lengths)))
      return NULL;
  }
  size_t last = dims.count - 1;
  if (is_unbounded(dims.sizes[last])) dims.dynamic[last] = false;
  dims.sizes[last] = inverse ? length : half_spectrum(length);
  return dims_finish_like(rule, dims, retyped(rule, input, type));
}

const Shape *rule_fft(Rule *rule) {
  const Shape *input = operand(rule, 0);
  Ints lengths = attribute_ints(rule, ATTR_FFT_LENGTH);
  int64_t type = attribute_int(rule, ATTR_FFT_TYPE);
  if (!REQUIRE(rule, lengths.count >= 1 && lengths.count <= 3,
               "fft_length should have 1 to 3 entries, not %zu", lengths.count) ||
      !REQUIRE(rule, lengths.count <= shape_rank(input), "%s has fewer dimensions than fft_length",
               shown(rule, input)) ||
      (type != FFT_REAL && !require_operand_kind(rule, 0, KIND_COMPLEX)))
    return NULL;
  if (type == FFT_REAL || type == FFT_INVERSE_REAL)
    return real_fft(rule, lengths, type != FFT_REAL);
  Ints last = {input->dims.items + (shape_rank(input) - lengths.count), lengths.count};
  return EXPECT(rule, ints_equal(last, lengths),
                "the last dimensions of %s do not fit fft_length=%s", shown(rule, input),
                ints_string(rule->arena, lengths))
             ? input
             : NULL;
}

const Shape *rule_cholesky(Rule *rule) {
  const Shape *a = operand(rule, 0);
  size_t rank = shape_rank(a);
  return REQUIRE(rule, rank >= 2 && sizes_agree(shape_dim(a, rank - 2), shape_dim(a, rank - 1)),
                 "operand 0 should hold square matrices, but is %s", shown(rule, a))
             ? a
             : NULL;
}

const Shape *rule_triangular_solve(Rule *rule) {
  const Shape *a = rule_cholesky(rule), *b = operand(rule, 1);
  if (!a) return NULL;
  size_t rank = shape_rank(a);
  int64_t transpose = attribute_int(rule, ATTR_TRANSPOSE_A);
  if (!REQUIRE(rule, shape_rank(b) == rank, "%s and %s should have the same rank", shown(rule, a),
               shown(rule, b)) ||
      !REQUIRE(rule, transpose >= SOLVE_NO_TRANSPOSE && transpose <= SOLVE_ADJOINT,
               "transpose_a should be NO_TRANSPOSE, TRANSPOSE or ADJOINT"))
    return NULL;
  size_t free_axis = hlo_bool(rule->instruction, ATTR_LEFT_SIDE) ? rank - 1 : rank - 2;
  Dims dims = dims_of(rule, a);
  dims.sizes[free_axis] = shape_dim(b, free_axis);
  const Shape *expected = dims_finish(rule, dims, a->type);
  return expected && require_operand_shape(rule, 1, expected, COMPATIBLE) ? b : NULL;
}

// After the input come vectors with an element for each feature; a gradient is like the input.
const Shape *rule_batch_norm(Rule *rule) {
  HloOpcode opcode = rule->instruction->opcode;
  const Shape *input = operand(rule, 0);
  int64_t axis = attribute_int(rule, ATTR_FEATURE_INDEX);
  if (!require_axis(rule, ATTR_FEATURE_INDEX, axis, input)) return NULL;
  Dims dims = dims_new(rule, 1);
  dims_add_axis(&dims, input, (size_t)axis);
  const Shape *features = dims_finish(rule, dims, input->type);
  if (!features) return NULL;
  for (size_t i = 1; i < operand_count(rule); i++) {
    const Shape *expected = opcode == HLO_BATCH_NORM_GRAD && i == 4 ? input : features;
    if (!require_operand_shape(rule, i, expected, ANY_PRECISION)) return NULL;
  }
  if (opcode == HLO_BATCH_NORM_INFERENCE) return input;
  return shape_tuple(rule->arena, (const Shape *[]){input, features, features}, 3);
}

const Shape *rule_rng(Rule *rule) {
  int64_t distribution = attribute_int(rule, ATTR_DISTRIBUTION);
  ElementType type = operand(rule, 0)->type;
  unsigned kinds = distribution == RNG_NORMAL ? KIND_FLOAT : KIND_PRED | KIND_INTEGER | KIND_FLOAT;
  bool ok = REQUIRE(rule, distribution == RNG_UNIFORM || distribution == RNG_NORMAL,
                    "distribution should be rng_uniform or rng_normal") &&
            require_operand_count(rule, 2) && require_operand_kind(rule, 0, kinds) &&
            require_operand_shape(rule, 0, shape_scalar(type), COMPATIBLE) &&
            require_operand_shape(rule, 1, shape_scalar(type), COMPATIBLE) &&
            require_declared_array(rule);
  return ok ? retyped(rule, declared(rule), type) : NULL;
}

// The result is the next state and the bits, or the bits alone.
const Shape *rule_rng_bit_generator(Rule *rule) {
  const Shape *result = declared(rule);
  if (!shape_is_tuple(result)) return result;
  bool ok =
      REQUIRE(rule, result->element_count == 2,
              "the result should be the next state and the bits, not %s", shown(rule, result)) &&
      require_shape(rule, operand(rule, 0), result->elements[0], COMPATIBLE, "the next state");
  return ok ? result : NULL;
}

const Shape *rule_rng_state(Rule *rule) { return shape_array(rule->arena, TYPE_U64, INTS(2)); }
