// The shape rules: operations on single elements, and conversions.
#include "tests/support/verdicts.h"

static void judges_unary_operations(void **state) {
  static const InferCase cases[] = {
      {"f32[2]", "f32[2] tanh(a)", ACCEPTED},
      {"f32[2]", "f32[3] tanh(a)", "the result should be f32[2], not f32[3]"},
      {"(f32[])", "(f32[]) negate(a)", "operand 0 should be an array, not (f32[])"},
      {"c64[2]", "f32[2] abs(a)", ACCEPTED},
      {"c64[2]", "c64[2] abs(a)", "should be f32[2], not c64[2]"},
      {"u32[2]", "u32[2] abs(a)",
       "should be a signed integer, floating-point or complex, not u32[2]"},
      {"c128[]", "f64[] imag(a)", ACCEPTED},
      {"f16[]", "f16[] real(a)", ACCEPTED},
      {"s32[]", "s32[] real(a)", "should be floating-point or complex"},
      {"f32[2]", "pred[2] is-finite(a)", ACCEPTED},
      {"c64[2]", "pred[2] is-finite(a)", "should be floating-point"},
      {"(f32[], s32[])", "(f32[], s32[]) copy(a)", ACCEPTED},
      {"(f32[], s32[])", "(f32[], u32[]) copy(a)",
       "element {1} of the result should be s32[], not u32[]"},
      {"f32[2]", "f32[2] reduce-precision(a), exponent_bits=5, mantissa_bits=0", ACCEPTED},
      {"f32[2]", "f32[2] reduce-precision(a), exponent_bits=0, mantissa_bits=3",
       "exponent_bits should be at least 1"},
      {"f32[2]", "f32[2] reduce-precision(a), exponent_bits=5, mantissa_bits=-1",
       "mantissa_bits should be at least 0"},
  };
  ASSERT_RULES(state, DEFAULTS, cases);
}

static void judges_operations_on_several_arrays(void **state) {
  static const InferCase cases[] = {
      {"f32[2]; f32[<=2]", "f32[2] add(a, b)", ACCEPTED},
      {"f32[2]; f32[]", "f32[2] add(a, b)",
       "should have the same dimensions, but are f32[2] and f32[]"},
      {"f32[2]; f32[1]", "f32[2] add(a, b)", "should have the same dimensions"},
      {"f32[2]; s32[2]", "f32[2] add(a, b)", "should have the same element type"},
      {"f32[2]; f16[2]", "f32[2] add(a, b)", "its operands mix f32 and f16"},
      {"f32[?]; f32[2]", "f32[2] add(a, b)", "f32[?] has a dimension without a bound"},
      {"f32[2]", "f32[2] shift-left(a, a)", DOUBTED("only integers can be shifted")},
      {"f32[2]", "pred[2] compare(a, a), direction=LT, type=TOTALORDER", ACCEPTED},
      {"s32[2]", "pred[2] compare(a, a), direction=LT, type=UNSIGNED",
       "type=UNSIGNED does not suit operands of s32[2]"},
      {"f32[2]", "f32[2] compare(a, a), direction=EQ", "should be pred[2], not f32[2]"},
      {"f64[2]", "c128[2] complex(a, a)", ACCEPTED},
      {"f16[2]", "c64[2] complex(a, a)", "should both be f32 or both f64"},
      {"f32[]; f32[2]", "f32[2] clamp(a, b, b)", ACCEPTED},
      {"f32[3]; f32[2]", "f32[2] clamp(b, b, a)",
       "operands 2 and 1 should have the same dimensions"},
      {"s32[]; f32[2]", "f32[2] clamp(a, b, b)", "same element type"},
      {"pred[2]; f32[2]", "f32[2] select(a, b, b)", ACCEPTED},
      {"pred[]; f32[2]", "f32[2] select(a, b, b)", ACCEPTED},
      {"pred[3]; f32[2]", "f32[2] select(a, b, b)",
       "operands 0 and 1 should have the same dimensions"},
      {"s32[2]; f32[2]", "f32[2] select(a, b, b)", "operand 0 should be pred, not s32[2]"},
  };
  ASSERT_RULES(state, DEFAULTS, cases);
}

static void judges_conversions(void **state) {
  static const InferCase cases[] = {
      {"f32[2]", "s8[2] convert(a)", ACCEPTED},
      {"f32[2]", "s8[2,1] convert(a)", "should be s8[2], not s8[2,1]"},
      {"f32[2]", "(s8[2]) convert(a)", "the result should be an array"},
      {"f32[2]", "u32[2] bitcast-convert(a)", ACCEPTED},
      {"f32[2]", "u8[2,4] bitcast-convert(a)", ACCEPTED},
      {"f32[2]", "u8[8] bitcast-convert(a)", "should be u8[2,4], not u8[8]"},
      {"u16[3,2]", "f32[3] bitcast-convert(a)", ACCEPTED},
      {"u16[3]", "f32[] bitcast-convert(a)", "needs a last dimension of 2"},
      {"c64[]", "f64[] bitcast-convert(a)", "only one of c64 and f64 is complex"},
      {"f32[2]; u32[2]", "s8[2] stochastic-convert(a, b)", ACCEPTED},
      {"f32[2]; u16[2]", "s8[2] stochastic-convert(a, b)",
       "operand 1 should be u32[2], not u16[2]"},
  };
  ASSERT_RULES(state, DEFAULTS, cases);
}

static void mixes_precisions_when_allowed(void **state) {
  static const InferCase cases[] = {
      {"f32[2]; bf16[2]", "f16[2] add(a, b)", ACCEPTED},
      {"f32[2]; s32[2]", "f32[2] add(a, b)", "same element type"},
      {"f32[2]", "s32[2] negate(a)", "should be f32[2], not s32[2]"},
      {"bf16[2]; f32[]", "bf16[] reduce(a, b), dimensions={0}, to_apply=sum", ACCEPTED},
      {"f32[]; f16[]", "f32[2] rng(a, b), distribution=rng_normal", "operand 1 should be f32[]"},
      {"f32[2]", "(bf16[2]) tuple(a)", "should be f32[2], not bf16[2]"},
  };
  ASSERT_RULES(state, (HloVerifyOptions){.allow_mixed_precision = true}, cases);
}

static void knows_the_types_of_each_opcode(void **state) {
  static const struct {
    const char *opcodes, *operands, *allowed;
  } families[] = {
      {"cbrt ceil erf floor round-nearest-afz round-nearest-even", "a", "f32"},
      {"acos acosh asin asinh atanh cosh cosine exponential exponential-minus-one log log-plus-one "
       "logistic rsqrt sine sinh sqrt tan tanh",
       "a", "f32 c64"},
      {"count-leading-zeros popcnt", "a", "s32 u32"},
      {"not", "a", "pred s32 u32"},
      {"negate", "a", "s32 u32 f32 c64"},
      {"sign", "a", "s32 f32 c64"},
      {"add maximum minimum multiply", "a, a", "pred s32 u32 f32 c64"},
      {"divide power remainder subtract", "a, a", "s32 u32 f32 c64"},
      {"and or xor", "a, a", "pred s32 u32"},
      {"atan2", "a, a", "f32 c64"},
  };
  static const char *const types[] = {"pred", "s32", "u32", "f32", "c64"};
  Context *context = *state;
  for (size_t i = 0; i < COUNT_OF(families); i++) {
    for (Span rest = span_of(families[i].opcodes); rest.size;) {
      Span opcode = span_split(&rest, ' ');
      for (size_t j = 0; j < COUNT_OF(types); j++) {
        const char *shape = arena_format(context->arena, "%s[2]", types[j]).data;
        Span line = arena_format(context->arena, "%s %.*s(%s)", shape, SPAN_ARGS(opcode),
                                 families[i].operands);
        bool allowed = strstr(families[i].allowed, types[j]);
        assert_infer_cases(
            context, DEFAULTS,
            &(InferCase){shape, line.data, allowed ? ACCEPTED : "operand 0 should be"}, 1);
      }
    }
  }
}

int main(void) {
  return RUN_TESTS(TEST(judges_unary_operations), TEST(judges_operations_on_several_arrays),
                   TEST(judges_conversions), TEST(mixes_precisions_when_allowed),
                   TEST(knows_the_types_of_each_opcode));
}
