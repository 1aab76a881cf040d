// C expressions for single elements. Each type is computed in its working type, which C has or the
// runtime defines: an operand is widened to it, and the result is narrowed again.
//
// An integer under 8 bits is a byte with its bits at the low end, and a float under 32 bits is its
// bits. Whatever could make a compiler warn, given literals, goes through a function of the
// runtime.
#include <inttypes.h>
#include <math.h>

#include "aot/c/expression.h"
#include "base/format/number.h"
#include "hlo/eval/elementwise/bits.h"

#define TEXT(...) (arena_format(arena, __VA_ARGS__).data)

// In a pattern, $0 and $1 are the operands in the working type, and #0 and #1 their bits, extended
// with zeros. $T names the working type, $U the unsigned one as wide, $B counts the element's own
// bits, and $f is the suffix of <math.h>.
typedef struct {
  const char *real, *integer, *complex;
} Patterns;

static const Patterns patterns[HLO_OPCODE_COUNT] = {
    [HLO_ABS] = {"fabs$f($0)", "rt_abs_$T($0)", "rt_abs_c128($0)"},
    [HLO_ACOS] = {"acos$f($0)", NULL, "rt_acos_c128($0)"},
    [HLO_ACOSH] = {"acosh$f($0)", NULL, "rt_acosh_c128($0)"},
    [HLO_ADD] = {"$0 + $1", "#0 + #1", "rt_add_$T($0, $1)"},
    [HLO_AND] = {NULL, "#0 & #1"},
    [HLO_ASIN] = {"asin$f($0)", NULL, "rt_asin_c128($0)"},
    [HLO_ASINH] = {"asinh$f($0)", NULL, "rt_asinh_c128($0)"},
    [HLO_ATAN2] = {"atan2$f($0, $1)", NULL, "rt_atan2_c128($0, $1)"},
    [HLO_ATANH] = {"atanh$f($0)", NULL, "rt_atanh_c128($0)"},
    [HLO_CBRT] = {"cbrt$f($0)"},
    [HLO_CEIL] = {"ceil$f($0)"},
    [HLO_COMPLEX] = {"rt_complex_$T($0, $1)"},
    [HLO_COSH] = {"cosh$f($0)", NULL, "rt_cosh_c128($0)"},
    [HLO_COSINE] = {"cos$f($0)", NULL, "rt_cos_c128($0)"},
    [HLO_COUNT_LEADING_ZEROS] = {NULL, "rt_count_leading_zeros(#0, $B)"},
    [HLO_DIVIDE] = {"$0 / $1", "rt_divide_$T($0, $1)", "rt_divide_c128($0, $1)"},
    [HLO_ERF] = {"erf$f($0)"},
    [HLO_EXPONENTIAL] = {"exp$f($0)", NULL, "rt_exp_c128($0)"},
    [HLO_EXPONENTIAL_MINUS_ONE] = {"expm1$f($0)", NULL, "rt_expm1_c128($0)"},
    [HLO_FLOOR] = {"floor$f($0)"},
    [HLO_IMAG] = {"((void)$0, 0.0$f)", NULL, "$0.im"},
    [HLO_IS_FINITE] = {"rt_is_finite_$T($0)"},
    [HLO_LOG] = {"log$f($0)", NULL, "rt_log_c128($0)"},
    [HLO_LOG_PLUS_ONE] = {"log1p$f($0)", NULL, "rt_log1p_c128($0)"},
    [HLO_LOGISTIC] = {"rt_logistic_$T($0)", NULL, "rt_logistic_c128($0)"},
    [HLO_MAXIMUM] = {"rt_maximum_$T($0, $1)", "rt_maximum_$T($0, $1)"},
    [HLO_MINIMUM] = {"rt_minimum_$T($0, $1)", "rt_minimum_$T($0, $1)"},
    [HLO_MULTIPLY] = {"$0 * $1", "#0 * #1", "rt_multiply_$T($0, $1)"},
    [HLO_NEGATE] = {"-$0", "0 - #0", "rt_negate_$T($0)"},
    [HLO_NOT] = {NULL, "~#0"},
    [HLO_OR] = {NULL, "#0 | #1"},
    [HLO_POPCNT] = {NULL, "rt_count_ones(#0)"},
    [HLO_POWER] = {"pow$f($0, $1)", "rt_power_$T($0, $1)", "rt_power_c128($0, $1)"},
    [HLO_REAL] = {"$0", NULL, "$0.re"},
    [HLO_REMAINDER] = {"fmod$f($0, $1)", "rt_remainder_$T($0, $1)"},
    [HLO_ROUND_NEAREST_AFZ] = {"round$f($0)"},
    [HLO_ROUND_NEAREST_EVEN] = {"rint$f($0)"},
    [HLO_RSQRT] = {"1 / sqrt$f($0)", NULL, "rt_rsqrt_c128($0)"},
    [HLO_SHIFT_LEFT] = {NULL, "rt_shift_left_$U(#0, #1)"},
    [HLO_SHIFT_RIGHT_ARITHMETIC] = {NULL, "rt_shift_right_arithmetic_$U(#0, #1, $B)"},
    [HLO_SHIFT_RIGHT_LOGICAL] = {NULL, "rt_shift_right_$U(#0, #1)"},
    [HLO_SIGN] = {"rt_sign_$T($0)", "rt_sign_$T($0)", "rt_sign_c128($0)"},
    [HLO_SINE] = {"sin$f($0)", NULL, "rt_sin_c128($0)"},
    [HLO_SINH] = {"sinh$f($0)", NULL, "rt_sinh_c128($0)"},
    [HLO_SQRT] = {"sqrt$f($0)", NULL, "rt_sqrt_c128($0)"},
    [HLO_SUBTRACT] = {"$0 - $1", "#0 - #1", "rt_subtract_$T($0, $1)"},
    [HLO_TAN] = {"tan$f($0)", NULL, "rt_tan_c128($0)"},
    [HLO_TANH] = {"tanh$f($0)", NULL, "rt_tanh_c128($0)"},
    [HLO_XOR] = {NULL, "#0 ^ #1"},
};

// Any other opcode treats a pred as an integer, and gives true for all but zero.
static const char *const pred_patterns[HLO_OPCODE_COUNT] = {
    [HLO_ADD] = "$0 | $1",     [HLO_AND] = "$0 & $1",      [HLO_MAXIMUM] = "$0 | $1",
    [HLO_MINIMUM] = "$0 & $1", [HLO_MULTIPLY] = "$0 & $1", [HLO_NOT] = "!$0",
    [HLO_OR] = "$0 | $1",      [HLO_SUBTRACT] = "$0 ^ $1", [HLO_XOR] = "$0 ^ $1",
};

static const Patterns comparisons[] = {
    [COMPARE_EQ] = {"$0 == $1", "rt_equal_$U(#0, #1)", "rt_equal_c128($0, $1)"},
    [COMPARE_NE] = {"$0 != $1", "!rt_equal_$U(#0, #1)", "!rt_equal_c128($0, $1)"},
    [COMPARE_GE] = {"$0 >= $1", "!rt_less_$T($0, $1)",
                    "rt_less_c128($1, $0) || rt_equal_c128($0, $1)"},
    [COMPARE_GT] = {"$0 > $1", "rt_less_$T($1, $0)", "rt_less_c128($1, $0)"},
    [COMPARE_LE] = {"$0 <= $1", "!rt_less_$T($1, $0)",
                    "rt_less_c128($0, $1) || rt_equal_c128($0, $1)"},
    [COMPARE_LT] = {"$0 < $1", "rt_less_$T($0, $1)", "rt_less_c128($0, $1)"},
};

const char *scalar_type(ElementType type) {
  static const char *const names[TYPE_COUNT] = {
      [TYPE_S8] = "int8_t",    [TYPE_S16] = "int16_t",  [TYPE_S32] = "int32_t",
      [TYPE_S64] = "int64_t",  [TYPE_U16] = "uint16_t", [TYPE_U32] = "uint32_t",
      [TYPE_U64] = "uint64_t", [TYPE_F16] = "uint16_t", [TYPE_BF16] = "uint16_t",
      [TYPE_F32] = "float",    [TYPE_F64] = "double",   [TYPE_C64] = "rt_c64",
      [TYPE_C128] = "rt_c128"};
  return names[type] ? names[type] : "uint8_t";
}

static bool is_narrow_float(ElementType type) {
  return type_is(type, KIND_FLOAT) && type_bits(type) < 32;
}

static bool is_sub_byte(ElementType type) { return type != TYPE_PRED && type_bits(type) < 8; }

static ElementType unsigned_type(ElementType type) {
  return type_bits(type) > 32 ? TYPE_U64 : TYPE_U32;
}

static ElementType working_type(ElementType type) {
  if (type_bits(type) >= 32) return type;
  return type_is(type, KIND_FLOAT) ? TYPE_F32 : type_is(type, KIND_SIGNED) ? TYPE_S32 : TYPE_U32;
}

static const char *real_literal(Arena *arena, ElementType type, uint64_t bits) {
  double value = float_decode(type, bits);
  if (isnan(value)) return TEXT("rt_%s_from_bits(0x%" PRIx64 ")", type_name(type), bits);
  Buffer text = {.arena = arena};
  if (isinf(value)) {
    buffer_append_text(&text, type == TYPE_F32 ? "INFINITY" : "HUGE_VAL");
  } else {
    if (type == TYPE_F32) buffer_append_float(&text, (float)fabs(value));
    else buffer_append_double(&text, fabs(value));
    if (!strpbrk(buffer_text(&text), ".e")) buffer_append_text(&text, ".0");
    if (type == TYPE_F32) buffer_append_byte(&text, 'f');
  }
  return signbit(value) ? TEXT("(-%s)", buffer_text(&text)) : buffer_text(&text);
}

const char *scalar_literal(Arena *arena, ElementType type, const void *element) {
  ElementType part = type_component(type);
  uint64_t bits = element_load_bits(part, element);
  if (part != type)
    return TEXT("rt_complex_%s(%s, %s)", type_name(part), real_literal(arena, part, bits),
                scalar_literal(arena, part, (const uint8_t *)element + type_size(part)));
  if (is_narrow_float(type) || is_sub_byte(type)) return TEXT("0x%" PRIx64, bits);
  if (type_is(type, KIND_FLOAT)) return real_literal(arena, type, bits);
  if (type == TYPE_U32 || type == TYPE_U64)
    return TEXT("UINT%d_C(%" PRIu64 ")", type_bits(type), bits);
  int64_t value = element_load_int(type, element);
  if (value == (type == TYPE_S64 ? INT64_MIN : INT32_MIN))
    return TEXT("INT%d_MIN", type_bits(type));
  const char *digits =
      TEXT(type == TYPE_S64 ? "INT64_C(%" PRId64 ")" : "%" PRId64, value < 0 ? -value : value);
  return value < 0 ? TEXT("(-%s)", digits) : digits;
}

// `value`, fit to stand after a cast. Every binary operator is written between spaces.
static const char *grouped(Arena *arena, const char *value) {
  int depth = 0;
  for (const char *at = value; *at; at++) {
    depth += (*at == '(' || *at == '[') - (*at == ')' || *at == ']');
    if (*at == ' ' && depth == 0) return TEXT("(%s)", value);
  }
  return value;
}

static const char *cast(Arena *arena, ElementType to, ElementType from, const char *value) {
  return to == from ? value : TEXT("(%s)%s", scalar_type(to), grouped(arena, value));
}

static const char *low_bits(Arena *arena, ElementType type, const char *value) {
  return TEXT("(%s & %d)", grouped(arena, value), (1 << type_bits(type)) - 1);
}

// The arguments that describe a format to the runtime, or NULL if it has functions of its own.
static const char *format_arguments(Arena *arena, ElementType type) {
  static const char *const specials[] = {[SPECIALS_IEEE] = "RT_IEEE",
                                         [SPECIALS_NAN_AT_TOP] = "RT_NAN_AT_TOP",
                                         [SPECIALS_NAN_AT_ZERO] = "RT_NAN_AT_ZERO",
                                         [SPECIALS_NONE] = "RT_ALL_FINITE"};
  const ElementTypeInfo *format = &element_types[type];
  if (format->bits == 16 || format->specials == SPECIALS_SCALE) return NULL;
  return TEXT("%d, %d, %d, %s", format->exponent_bits, format->mantissa_bits, format->bias,
              specials[format->specials]);
}

// An element as its working type, or as an integer that C promotes to the same value.
static const char *widened(Arena *arena, ElementType type, const char *value) {
  if (is_narrow_float(type)) {
    const char *format = format_arguments(arena, type);
    return format ? TEXT("rt_f32_from_narrow(%s, %s)", value, format)
                  : TEXT("rt_f32_from_%s(%s)", type_name(type), value);
  }
  if (!is_sub_byte(type)) return value;
  return type_is(type, KIND_SIGNED) ? TEXT("rt_sign_extend(%s, %d)", value, type_bits(type))
                                    : low_bits(arena, type, value);
}

// An element's bits, as a u32 or u64.
static const char *bits_of(Arena *arena, ElementType type, const char *value) {
  if (type == TYPE_F32 || type == TYPE_F64)
    return TEXT("rt_bits_of_%s(%s)", type_name(type), value);
  if (is_sub_byte(type)) value = low_bits(arena, type, value);
  else if (type == TYPE_S8 || type == TYPE_S16)
    value = cast(arena, type_integer(type_bits(type), false), type, value);
  return cast(arena, unsigned_type(type), type, value);
}

// The element whose bits are the low ones of an integer of the type `from`.
static const char *from_bits(Arena *arena, ElementType type, ElementType from, const char *value) {
  if (type == TYPE_F32 || type == TYPE_F64)
    return TEXT("rt_%s_from_bits(%s)", type_name(type), value);
  return cast(arena, type, from, is_sub_byte(type) ? low_bits(arena, type, value) : value);
}

static const char *narrow_float(Arena *arena, ElementType type, const char *single) {
  const char *format = format_arguments(arena, type);
  return format ? TEXT("(uint8_t)rt_narrow_from_f32(%s, %s)", single, format)
                : TEXT("rt_%s_from_f32(%s)", type_name(type), single);
}

static const char *convert_from_complex(Arena *arena, ElementType to, ElementType from,
                                        const char *value) {
  if (type_is(to, KIND_COMPLEX))
    return TEXT("rt_%s_from_%s(%s)", type_name(to), type_name(from), value);
  if (to == TYPE_PRED) return TEXT("%s.re != 0 || %s.im != 0", value, value);
  return scalar_convert(arena, to, type_component(from), TEXT("%s.re", value));
}

static const char *convert_to_float(Arena *arena, ElementType to, ElementType from,
                                    const char *value) {
  ElementType wide = working_type(from);
  value = widened(arena, from, value);
  if (!is_narrow_float(to)) return cast(arena, to, wide, value);
  if (wide == TYPE_F32 || type_bits(from) <= 16)
    return narrow_float(arena, to, cast(arena, TYPE_F32, wide, value));
  if (type_bits(wide) == 32) return convert_to_float(arena, to, TYPE_F64, value);
  return narrow_float(arena, to, TEXT("rt_odd_f32_from_%s(%s)", type_name(wide), value));
}

const char *scalar_convert(Arena *arena, ElementType to, ElementType from, const char *value) {
  ElementType part = type_component(to), wide = working_type(from);
  if (to == from) return value;
  if (type_is(from, KIND_COMPLEX)) return convert_from_complex(arena, to, from, value);
  if (part != to)
    return TEXT("rt_complex_%s(%s, 0)", type_name(part), scalar_convert(arena, part, from, value));
  if (type_is(to, KIND_FLOAT)) return convert_to_float(arena, to, from, value);
  if (to == TYPE_PRED && !type_is(from, KIND_FLOAT))
    return TEXT("!rt_equal_%s(%s, 0)", type_name(unsigned_type(from)), bits_of(arena, from, value));
  value = widened(arena, from, value);
  if (to == TYPE_PRED) return TEXT("%s != 0", grouped(arena, value));
  if (!type_is(from, KIND_FLOAT)) return from_bits(arena, to, from, value);
  int bits = wide == TYPE_F64 || type_bits(to) == 64 ? 64 : 32;
  ElementType whole = type_integer(bits, type_is(to, KIND_SIGNED));
  return from_bits(arena, to, whole,
                   TEXT("rt_%s_from_f%d(%s, %d)", type_name(whole), bits, value, type_bits(to)));
}

// The type that a pattern takes its operands in.
static ElementType pattern_type(const char *pattern, ElementType type) {
  return strstr(pattern, "_c128") ? TYPE_C128 : working_type(type);
}

static const char *operand_text(Arena *arena, const char *pattern, ElementType type,
                                const char *value) {
  return type == TYPE_C64 ? scalar_convert(arena, pattern_type(pattern, type), type, value)
                          : widened(arena, type, value);
}

static const char *fill(Arena *arena, const char *pattern, ElementType type,
                        const char *const *operands) {
  Buffer text = {.arena = arena};
  for (const char *at = pattern; *at; at++) {
    if (*at == '#') buffer_append_text(&text, bits_of(arena, type, operands[*++at - '0']));
    else if (*at != '$') buffer_append_byte(&text, *at);
    else if (*++at == 'T') buffer_append_text(&text, type_name(working_type(type)));
    else if (*at == 'U') buffer_append_text(&text, type_name(unsigned_type(type)));
    else if (*at == 'B') buffer_append_int(&text, type_bits(type));
    else if (*at == 'f') buffer_append_text(&text, type == TYPE_F64 ? "" : "f");
    else buffer_append_text(&text, operand_text(arena, pattern, type, operands[*at - '0']));
  }
  return buffer_text(&text);
}

static const char *pattern_for(const Patterns *row, ElementType type) {
  return type_is(type, KIND_FLOAT)     ? row->real
         : type_is(type, KIND_COMPLEX) ? row->complex
                                       : row->integer;
}

static const char *arithmetic(Arena *arena, HloOpcode opcode, ElementType type,
                              const char *const *operands) {
  if (type == TYPE_PRED && pred_patterns[opcode])
    return fill(arena, pred_patterns[opcode], type, operands);
  const char *pattern = pattern_for(&patterns[opcode], type);
  if (!pattern) return NULL;
  // It has no zero, so a result that is too small for a float must not become one.
  if (type == TYPE_F8E8M0FNU && hlo_opcodes[opcode].arity == 2)
    return scalar_convert(arena, type, TYPE_F64,
                          scalar_binary(arena, opcode, TYPE_F64,
                                        scalar_convert(arena, TYPE_F64, type, operands[0]),
                                        scalar_convert(arena, TYPE_F64, type, operands[1])));
  const char *value = fill(arena, pattern, type, operands);
  ElementType wide = strchr(pattern, '#') ? unsigned_type(type) : pattern_type(pattern, type);
  if (opcode == HLO_IS_FINITE) return value;
  if (opcode == HLO_ABS)
    return scalar_convert(arena, type_component(type), type_component(wide), value);
  return scalar_convert(arena, type, wide, value);
}

const char *scalar_binary(Arena *arena, HloOpcode opcode, ElementType type, const char *a,
                          const char *b) {
  return arithmetic(arena, opcode, type, (const char *[]){a, b});
}

const char *scalar_order_key(Arena *arena, ElementType type, const char *value) {
  if (type_is(type, KIND_FLOAT)) return fill(arena, "rt_order_key_$T($0)", type, &value);
  if (!type_is(type, KIND_SIGNED)) return bits_of(arena, type, value);
  return TEXT("%s ^ UINT64_C(0x%" PRIx64 ")", bits_of(arena, type, value),
              UINT64_C(1) << (type_bits(type) - 1));
}

static const char *compare(Arena *arena, const HloInstruction *instruction,
                           const char *const *operands) {
  ElementType type = hlo_operand_shape(instruction, 0)->type;
  const Patterns *row = &comparisons[hlo_int(instruction, ATTR_DIRECTION)];
  if (!type_is(type, KIND_FLOAT) || hlo_comparison_type(instruction) != COMPARE_TOTAL_ORDER)
    return fill(arena, pattern_for(row, type), type, operands);
  const char *keys[] = {scalar_order_key(arena, type, operands[0]),
                        scalar_order_key(arena, type, operands[1])};
  return fill(arena, row->integer, unsigned_type(type), keys);
}

static const char *clamp(Arena *arena, ElementType type, const char *const *operands) {
  const char *raised = scalar_binary(arena, HLO_MAXIMUM, type, operands[1], operands[0]);
  if (!raised) return NULL;
  return scalar_binary(arena, HLO_MINIMUM, type, grouped(arena, raised), operands[2]);
}

static const char *reinterpret(Arena *arena, ElementType to, ElementType from, const char *value) {
  if (type_bits(to) != type_bits(from)) return NULL;
  if (to == from) return value;
  return from_bits(arena, to, unsigned_type(from), bits_of(arena, from, value));
}

static const char *reduce_precision(Arena *arena, const HloInstruction *instruction,
                                    const char *value) {
  ElementType type = instruction->shape->type;
  if (!type_is(type, KIND_FLOAT)) return NULL;
  PrecisionCut cut = bits_precision_cut(type, hlo_int(instruction, ATTR_EXPONENT_BITS),
                                        hlo_int(instruction, ATTR_MANTISSA_BITS));
  const char *reduced =
      TEXT("rt_reduce_precision(%s, %d, %s, %d, %d)", widened(arena, type, value), cut.bias,
           scalar_literal(arena, TYPE_F64, &cut.largest), cut.exponent_bits, cut.mantissa_bits);
  return scalar_convert(arena, type, TYPE_F64, reduced);
}

static const char *round_at_random(Arena *arena, const HloInstruction *instruction,
                                   const char *const *operands) {
  ElementType to = instruction->shape->type, from = hlo_operand_shape(instruction, 0)->type;
  if (!type_is(to, KIND_INTEGER) || !type_is(from, KIND_FLOAT)) return NULL;
  return scalar_convert(arena, to, TYPE_F64,
                        TEXT("rt_round_at_random(%s, %s, %d)", widened(arena, from, operands[0]),
                             widened(arena, hlo_operand_shape(instruction, 1)->type, operands[1]),
                             type_bits(from)));
}

const char *scalar_expression(Arena *arena, const HloInstruction *instruction,
                              const char *const *operands) {
  if (!hlo_opcode_is(instruction->opcode, OPCODE_ELEMENTWISE) ||
      !shape_is_array(instruction->shape))
    return NULL;
  ElementType to = instruction->shape->type, from = hlo_operand_shape(instruction, 0)->type;
  switch (instruction->opcode) {
  case HLO_BITCAST_CONVERT: return reinterpret(arena, to, from, operands[0]);
  case HLO_CLAMP: return clamp(arena, to, operands);
  case HLO_COMPARE: return compare(arena, instruction, operands);
  case HLO_CONVERT:
  case HLO_COPY: return scalar_convert(arena, to, from, operands[0]);
  case HLO_REDUCE_PRECISION: return reduce_precision(arena, instruction, operands[0]);
  case HLO_SELECT: return TEXT("%s ? %s : %s", operands[0], operands[1], operands[2]);
  case HLO_STOCHASTIC_CONVERT: return round_at_random(arena, instruction, operands);
  default: return arithmetic(arena, instruction->opcode, from, operands);
  }
}

const char *scalar_clamped_index(Arena *arena, ElementType type, const char *value, int64_t low,
                                 int64_t high) {
  return TEXT("rt_clamp_%sindex(%s, %" PRId64 ", %" PRId64 ")", type == TYPE_U64 ? "unsigned_" : "",
              widened(arena, type, value), low, high);
}
