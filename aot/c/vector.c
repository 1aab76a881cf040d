// C expressions for vectors, over aot/runtime/vector/. Signed integers are held as unsigned ones,
// so that they wrap, and are cast where the sign matters.
#include <math.h>

#include "aot/c/expression.h"

#define TEXT(...) arena_format(arena, __VA_ARGS__).data

// How to write an opcode for each type. $0, $1 and $2 stand for the operands.
typedef struct {
  const char *f32, *s32, *u32, *pred;
} Forms;

#define INTEGERS(form) .s32 = (form), .u32 = (form)
#define NUMBERS(form) .f32 = (form), INTEGERS(form)

static const Forms forms[HLO_OPCODE_COUNT] = {
    [HLO_ABS] = {"vec_abs($0)", "vec_abs_s32($0)", "$0"},
    [HLO_ADD] = {NUMBERS("($0 + $1)")},
    [HLO_AND] = {INTEGERS("($0 & $1)"), .pred = "($0 & $1)"},
    [HLO_ATAN2] = {"vec_apply2(atan2f, $0, $1)"},
    [HLO_CBRT] = {"vec_apply(cbrtf, $0)"},
    [HLO_CEIL] = {"vec_ceil($0)"},
    [HLO_COPY] = {NUMBERS("$0"), .pred = "$0"},
    [HLO_COSINE] = {"vec_cos($0)"},
    [HLO_DIVIDE] = {"($0 / $1)", "vec_divide_s32($0, $1)", "vec_divide_u32($0, $1)"},
    [HLO_ERF] = {"vec_erf($0)"},
    [HLO_EXPONENTIAL] = {"vec_exp($0)"},
    [HLO_EXPONENTIAL_MINUS_ONE] = {"vec_expm1($0)"},
    [HLO_FLOOR] = {"vec_floor($0)"},
    [HLO_IS_FINITE] = {"vec_is_finite($0)"},
    [HLO_LOG] = {"vec_log($0)"},
    [HLO_LOG_PLUS_ONE] = {"vec_log1p($0)"},
    [HLO_LOGISTIC] = {"vec_logistic($0)"},
    [HLO_MAXIMUM] = {"vec_maximum($0, $1)", "vec_maximum_s32($0, $1)", "vec_maximum_u32($0, $1)",
                     "($0 | $1)"},
    [HLO_MINIMUM] = {"vec_minimum($0, $1)", "vec_minimum_s32($0, $1)", "vec_minimum_u32($0, $1)",
                     "($0 & $1)"},
    [HLO_MULTIPLY] = {NUMBERS("($0 * $1)")},
    [HLO_NEGATE] = {"(-$0)", INTEGERS("(0u - $0)")},
    [HLO_NOT] = {INTEGERS("(~$0)"), .pred = "(~$0)"},
    [HLO_OR] = {INTEGERS("($0 | $1)"), .pred = "($0 | $1)"},
    [HLO_POWER] = {"vec_apply2(powf, $0, $1)"},
    [HLO_REMAINDER] = {"vec_apply2(fmodf, $0, $1)", "vec_remainder_s32($0, $1)",
                       "vec_remainder_u32($0, $1)"},
    [HLO_ROUND_NEAREST_AFZ] = {"vec_round_away($0)"},
    [HLO_ROUND_NEAREST_EVEN] = {"vec_round_even($0)"},
    [HLO_RSQRT] = {"vec_rsqrt($0)"},
    [HLO_SELECT] = {"vec_select($0, $1, $2)", INTEGERS("vec_select_u32($0, $1, $2)"),
                    "vec_select_u32($0, $1, $2)"},
    [HLO_SHIFT_LEFT] = {INTEGERS("vec_shift_left($0, $1)")},
    [HLO_SHIFT_RIGHT_ARITHMETIC] = {INTEGERS("vec_shift_right_signed($0, $1)")},
    [HLO_SHIFT_RIGHT_LOGICAL] = {INTEGERS("vec_shift_right($0, $1)")},
    [HLO_SIGN] = {"vec_sign($0)", "vec_sign_s32($0)", "vec_sign_u32($0)"},
    [HLO_SINE] = {"vec_sin($0)"},
    [HLO_SQRT] = {"vec_sqrt($0)"},
    [HLO_SUBTRACT] = {NUMBERS("($0 - $1)")},
    [HLO_TAN] = {"vec_apply(tanf, $0)"},
    [HLO_TANH] = {"vec_tanh($0)"},
    [HLO_XOR] = {INTEGERS("($0 ^ $1)"), .pred = "($0 ^ $1)"},
};

static const char *form_for(Forms choices, ElementType type) {
  switch (type) {
  case TYPE_F32: return choices.f32;
  case TYPE_S32: return choices.s32;
  case TYPE_U32: return choices.u32;
  case TYPE_PRED: return choices.pred;
  default: return NULL;
  }
}

static const char *fill(Arena *arena, Forms choices, ElementType type,
                        const char *const *operands) {
  const char *form = form_for(choices, type);
  if (!form) return NULL;
  Buffer out = {.arena = arena};
  for (; *form; form++) {
    if (*form == '$') buffer_append_text(&out, operands[*++form - '0']);
    else buffer_append_byte(&out, *form);
  }
  return buffer_text(&out);
}

#define OPERANDS(...) ((const char *const[]){__VA_ARGS__})

const char *vector_type(ElementType type) {
  return form_for((Forms){"vec_f32", INTEGERS("vec_u32"), "vec_pred"}, type);
}

const char *vector_splat(Arena *arena, ElementType type, const char *scalar) {
  Forms splat = {"vec_splat($0)", "vec_splat_u32((uint32_t)($0))", "vec_splat_u32($0)",
                 "vec_splat_u32(($0) ? 0xFFFFFFFFu : 0)"};
  return fill(arena, splat, type, &scalar);
}

const char *vector_load(Arena *arena, ElementType type, const char *address, const char *count) {
  Forms load = {"vec_load($0, $1)", INTEGERS("vec_load_u32($0, $1)"), "vec_load_pred($0, $1)"};
  return fill(arena, load, type, OPERANDS(address, count));
}

const char *vector_store(Arena *arena, ElementType type, const char *address, const char *vector,
                         const char *count) {
  Forms store = {"vec_store($0, $1, $2)", INTEGERS("vec_store_u32($0, $1, $2)"),
                 "vec_store_pred($0, $1, $2)"};
  return fill(arena, store, type, OPERANDS(address, vector, count));
}

const char *vector_of_lanes(Arena *arena, ElementType type, const char *array) {
  Forms join = {"vec_of_lanes($0)", "vec_of_lanes_u32((const uint32_t *)$0)",
                "vec_of_lanes_u32($0)", "vec_of_lanes_pred($0)"};
  return fill(arena, join, type, &array);
}

static const char *convert(Arena *arena, ElementType to, ElementType from, const char *value) {
  if (to == from) return value;
  Forms to_f32 = {NULL, "vec_from_s32($0)", "vec_from_u32($0)", "vec_keep($0, vec_splat(1))"};
  Forms to_s32 = {"vec_to_s32($0)", INTEGERS("$0"), "($0 & 1)"};
  Forms to_u32 = {"vec_to_u32($0)", INTEGERS("$0"), "($0 & 1)"};
  Forms to_pred = {"VEC_TEST($0 != 0.0f)", INTEGERS("VEC_TEST($0 != 0)")};
  Forms chosen = to == TYPE_F32   ? to_f32
                 : to == TYPE_S32 ? to_s32
                 : to == TYPE_U32 ? to_u32
                                  : to_pred;
  return fill(arena, chosen, from, &value);
}

static const char *bitcast(Arena *arena, ElementType to, ElementType from, const char *value) {
  if (to == TYPE_PRED || from == TYPE_PRED) return NULL;
  if ((to == TYPE_F32) == (from == TYPE_F32)) return value;
  return TEXT("%s(%s)", to == TYPE_F32 ? "vec_from_bits" : "vec_bits", value);
}

const char *vector_iota(Arena *arena, ElementType type, const char *first, int64_t step) {
  const char *steps = step == 1 ? "" : TEXT(" * %uu", (unsigned)step);
  return convert(arena, type, TYPE_S32,
                 TEXT("(vec_lane_numbers()%s + (uint32_t)(%s))", steps, first));
}

const char *vector_first_lanes(Arena *arena, ElementType type, const char *count,
                               const char *vector, const char *rest) {
  const char *which = TEXT("vec_lanes_below(%s)", count);
  return TEXT("(%s == LANES ? %s : %s)", count, vector,
              fill(arena, forms[HLO_SELECT], type, OPERANDS(which, vector, rest)));
}

static const char *compare(Arena *arena, const HloInstruction *instruction,
                           const char *const *operands) {
  static const char *const signs[] = {[COMPARE_EQ] = "==", [COMPARE_NE] = "!=", [COMPARE_GE] = ">=",
                                      [COMPARE_GT] = ">",  [COMPARE_LE] = "<=", [COMPARE_LT] = "<"};
  bool is_total = hlo_comparison_type(instruction) == COMPARE_TOTAL_ORDER;
  Forms key = {is_total ? "vec_total_order($0)" : "$0", "(vec_s32)$0", "$0", "$0"};
  ElementType type = hlo_operand_shape(instruction, 0)->type;
  const char *sign = signs[hlo_int(instruction, ATTR_DIRECTION)];
  const char *a = fill(arena, key, type, operands), *b = fill(arena, key, type, operands + 1);
  // Compilers warn of an integer that is compared with itself.
  if (!strcmp(a, b) && (type != TYPE_F32 || is_total))
    b = TEXT("(%s)(vec_splat_u32(0) | (vec_u32)%s)",
             is_total || type == TYPE_S32 ? "vec_s32" : "vec_u32", b);
  return TEXT("VEC_TEST(%s %s %s)", a, sign, b);
}

// The one value in all the elements of an instruction; NaN if that is not known.
static double known_value(const HloInstruction *instruction) {
  while (instruction->opcode == HLO_BROADCAST || instruction->opcode == HLO_RESHAPE)
    instruction = instruction->operands[0];
  if (instruction->opcode != HLO_CONSTANT) return NAN;
  const Literal *literal = hlo_literal(instruction);
  return literal->count == 1 && literal->data ? literal_double(literal, 0) : NAN;
}

// A known bound is not NaN, and only a zero can tie with another value. Adding +0 turns -0 into it.
static const char *bounded(Arena *arena, HloOpcode opcode, const char *value, const char *bound,
                           const HloInstruction *bound_source) {
  ElementType type = bound_source->shape->type;
  double known = type == TYPE_F32 ? known_value(bound_source) : NAN;
  if (isnan(known) || (known == 0 && signbit(known)))
    return vector_binary(arena, opcode, type, value, bound);
  if (opcode == HLO_MINIMUM) return TEXT("vec_at_most(%s, %s)", value, bound);
  return known == 0 ? TEXT("(vec_at_least(%s, %s) + 0.0f)", value, bound)
                    : TEXT("vec_at_least(%s, %s)", value, bound);
}

const char *vector_expression(Arena *arena, const HloInstruction *instruction,
                              const char *const *operands) {
  HloInstruction *const *sources = instruction->operands;
  ElementType to = instruction->shape->type, from = to;
  if (!vector_type(to)) return NULL;
  for (size_t i = 0; i < instruction->operand_count; i++) {
    from = sources[i]->shape->type;
    if (!vector_type(from)) return NULL;
  }
  switch (instruction->opcode) {
  case HLO_CONVERT: return convert(arena, to, from, operands[0]);
  case HLO_BITCAST_CONVERT: return bitcast(arena, to, from, operands[0]);
  case HLO_COMPARE: return compare(arena, instruction, operands);
  case HLO_CLAMP:
    return bounded(arena, HLO_MINIMUM,
                   bounded(arena, HLO_MAXIMUM, operands[1], operands[0], sources[0]), operands[2],
                   sources[2]);
  case HLO_MAXIMUM:
  case HLO_MINIMUM: {
    bool bound = isnan(known_value(sources[0]));
    return bounded(arena, instruction->opcode, operands[!bound], operands[bound], sources[bound]);
  }
  default: return fill(arena, forms[instruction->opcode], from, operands);
  }
}

const char *vector_binary(Arena *arena, HloOpcode opcode, ElementType type, const char *a,
                          const char *b) {
  return fill(arena, forms[opcode], type, OPERANDS(a, b));
}

const char *vector_step(Arena *arena, HloOpcode opcode, ElementType type, const char *total,
                        const char *term) {
  if (type != TYPE_F32 || (opcode != HLO_MAXIMUM && opcode != HLO_MINIMUM))
    return vector_binary(arena, opcode, type, total, term);
  return TEXT("vec_running_%s(%s, %s)", hlo_opcode_name(opcode), total, term);
}

const char *vector_reduce(Arena *arena, HloOpcode opcode, ElementType type, const char *vector) {
  static const char *const ways[HLO_OPCODE_COUNT] = {
      [HLO_ADD] = "'+'",     [HLO_MULTIPLY] = "'*'", [HLO_MAXIMUM] = "'>'",
      [HLO_MINIMUM] = "'<'", [HLO_AND] = "'&'",      [HLO_OR] = "'|'"};
  if (!ways[opcode] || !form_for(forms[opcode], type)) return NULL;
  Forms reduce = {"vec_reduce($0, $1)", "vec_reduce_s32($0, $1)", "vec_reduce_u32($0, $1)",
                  "(uint8_t)(vec_reduce_u32($0, $1) & 1)"};
  return fill(arena, reduce, type, OPERANDS(ways[opcode], vector));
}
