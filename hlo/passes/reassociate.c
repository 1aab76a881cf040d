// Arithmetic with constants that may round differently: a division becomes a multiplication, a
// whole power a few of them, and a chain of scales and shifts one of each. Strict math has none of
// it.
//
// A last bit matters little, unless it decides a comparison or a rounding: floor(x / 7) must be 7
// at 49. So values that reach such a step are left alone, but for the sums of a product, whose last
// bits are open anyway.
#include <math.h>

#include "hlo/passes/match.h"
#include "hlo/passes/passes.h"

enum {
  GREATEST_POWER = 8,
  // Past this, a shift is taken to be there for its rounding, or to cancel something as large.
  GREATEST_SHIFT = 1024,
  LONGEST_CHAIN = 4,
};

static bool is_decided_by_last_bits(const HloInstruction *old) {
  switch (old->opcode) {
  case HLO_COMPARE: return old->operands[0] != old->operands[1];
  case HLO_CONVERT: return !type_is(old->shape->type, KIND_FLOAT | KIND_COMPLEX);
  case HLO_FLOOR:
  case HLO_CEIL:
  case HLO_ROUND_NEAREST_AFZ:
  case HLO_ROUND_NEAREST_EVEN:
  case HLO_REMAINDER:
  case HLO_SIGN:
  case HLO_ATAN2:
  case HLO_BITCAST_CONVERT:
  case HLO_REDUCE_PRECISION:
  case HLO_SORT:
  case HLO_TOPK:
  case HLO_WHILE: // Any of those may be inside.
  case HLO_MAP:
  case HLO_SCAN:
  case HLO_FUSION:
  case HLO_CONDITIONAL:
  case HLO_CALL: return true;
  default: return false;
  }
}

// The state is, for each old instruction, whether its last bits decide something.
static bool enter(Rewriter *rewriter, const HloComputation *old) {
  if (rewriter->strict_math) return false;
  bool *decides = rewriter->state = NEW_ARRAY(rewriter->scratch, bool, old->instructions.count);
  decides[old->root->index] = old != old->module->entry;
  for (size_t i = old->instructions.count; i-- > 0;) {
    const HloInstruction *user = old->instructions.items[i];
    bool passes_on = decides[i] && user->opcode != HLO_DOT && user->opcode != HLO_CONVOLUTION;
    if (!passes_on && !is_decided_by_last_bits(user)) continue;
    for (size_t j = 0; j < user->operand_count; j++) decides[user->operands[j]->index] = true;
  }
  return true;
}

static bool follows_product(Value value) {
  for (int i = 0; i < LONGEST_CHAIN; i++) {
    if (!has_fixed_operand(value, HLO_ADD) && !has_fixed_operand(value, HLO_MULTIPLY) &&
        !is_plain(value, HLO_RESHAPE))
      break;
    value = operand_of(value, 0);
  }
  return is_product(value);
}

// Whether a scale is so far from overflow and underflow that two of them can be multiplied.
static bool is_moderate(Value scale, bool may_be_zero) {
  const Literal *literal = fixed_literal(scale);
  for (size_t i = 0; i < literal->count; i++) {
    double magnitude = fabs(literal_double(literal, i));
    if (!(magnitude < 1e15 && (magnitude > 1e-15 || (may_be_zero && magnitude == 0)))) return false;
  }
  return true;
}

static bool is_safe_shift(Value shift, Value x) {
  double greatest = shift ? greatest_magnitude(fixed_literal(shift)) : NAN;
  return greatest <= GREATEST_SHIFT || (isfinite(greatest) && follows_product(x));
}

// (x + b) * s as x * s + b * s, or NULL.
static Value distribute(Value sum, Value scale) {
  Value x = operand_of(sum, 0), shift = operand_of(sum, 1);
  if (!isfinite(greatest_magnitude(fixed_literal(scale)))) return NULL;
  Value scaled = combine(HLO_MULTIPLY, shift, scale);
  return is_safe_shift(scaled, x) ? add(multiply(x, scale), scaled) : NULL;
}

static Value regroup_sum(Value x, Value shift) {
  if (is_all(shift, 0)) return x;
  if (is_unshared_step(x, HLO_MULTIPLY) && is_unshared_step(operand_of(x, 0), HLO_ADD))
    x = distribute(operand_of(x, 0), operand_of(x, 1));
  if (!x || !is_unshared_step(x, HLO_ADD) || !is_safe_shift(operand_of(x, 1), x)) return NULL;
  Value both = combine(HLO_ADD, operand_of(x, 1), shift);
  return both ? add(operand_of(x, 0), both) : NULL;
}

static Value regroup_product(Value x, Value scale) {
  if (is_unshared_step(x, HLO_ADD))
    return is_unshared_step(operand_of(x, 0), HLO_MULTIPLY) ? distribute(x, scale) : NULL;
  if (!is_unshared_step(x, HLO_MULTIPLY)) return NULL;
  if (!is_moderate(operand_of(x, 1), true) || !is_moderate(scale, true)) return NULL;
  Value both = combine(HLO_MULTIPLY, operand_of(x, 1), scale);
  return both ? multiply(operand_of(x, 0), both) : NULL;
}

// The same for a scale that may come to stand behind another.
static Value scale_by(Value x, Value scale) {
  Value regrouped = regroup_product(x, scale);
  if (!regrouped || opcode_of(regrouped) != HLO_ADD) return regrouped;
  Value inner = operand_of(regrouped, 0);
  Value merged = regroup_product(operand_of(inner, 0), scale);
  return merged ? add(merged, operand_of(regrouped, 1)) : NULL;
}

static Value divide_by(Value x, Value divisor) {
  bool is_shared =
      constant_literal(divisor) && element_count(divisor) > 1 && !has_one_user(divisor);
  if (is_shared || !is_moderate(divisor, false)) return NULL;
  Value scale = combine(HLO_DIVIDE, full_like(divisor, 1), divisor);
  Value regrouped = scale ? scale_by(x, scale) : NULL;
  return regrouped || !scale ? regrouped : multiply(x, scale);
}

static Value raise_to(Value x, Value exponent) {
  const Literal *literal = splat_literal(exponent);
  double power = literal ? literal_double(literal, 0) : 0;
  if (power == -1) return divide(full_like(x, 1), x);
  if (power == 0.5) return square_root(x);
  if (power == -0.5) return reciprocal_root(x);
  if (!(power > 2 && power <= GREATEST_POWER) || power != floor(power)) return NULL;
  Value result = NULL;
  for (unsigned bits = (unsigned)power; bits; bits >>= 1, x = square(x))
    if (bits & 1) result = result ? multiply(result, x) : x;
  return result;
}

// With constant statistics it is a scale and a shift.
static Value expand_normalization(const HloInstruction *old, Values operands) {
  for (size_t i = 1; i < operands.count; i++)
    if (!fixed_literal(operands.items[i])) return NULL;
  Value x = operands.items[0], variance = operands.items[4];
  Value epsilon = scalar_like(x, hlo_get(old, ATTR_EPSILON).real);
  Value scale = divide(operands.items[1], square_root(add(variance, epsilon)));
  Ints feature = INTS(hlo_int(old, ATTR_FEATURE_INDEX));
  x = subtract(x, broadcast_in_dim(operands.items[3], dims_of(x), feature));
  x = multiply(x, broadcast_in_dim(scale, dims_of(x), feature));
  return add(x, broadcast_in_dim(operands.items[2], dims_of(x), feature));
}

static Value reassociate(Rewriter *rewriter, const HloInstruction *old, Values operands) {
  const bool *decides = rewriter->state;
  Value x = operands.items[0], c = operands.items[1];
  if (!fixed_literal(c) || fixed_literal(x) || (decides[old->index] && !follows_product(x)))
    return NULL;
  switch (old->opcode) {
  case HLO_ADD: return regroup_sum(x, c);
  case HLO_MULTIPLY: return scale_by(x, c);
  case HLO_DIVIDE: return divide_by(x, c);
  case HLO_POWER: return raise_to(x, c);
  default: return expand_normalization(old, operands);
  }
}

// In a narrower type, one rounding more or less is more than a last bit.
static bool wants(const HloInstruction *old) {
  HloOpcode opcode = old->opcode;
  return (opcode == HLO_ADD || opcode == HLO_MULTIPLY || opcode == HLO_DIVIDE ||
          opcode == HLO_POWER || opcode == HLO_BATCH_NORM_INFERENCE) &&
         (old->shape->type == TYPE_F32 || old->shape->type == TYPE_F64) &&
         shape_element_count(old->shape) && fixed_literal((Value)old->operands[1]);
}

const Pass reassociate_pass = {"reassociate", "operations with constants regrouped", wants,
                               .enter = enter, .rewrite = reassociate};
