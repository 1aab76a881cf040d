// Elementwise operations, with NumPy's broadcasting made explicit.
#include "hlo/build/elementwise.h"

#include "hlo/build/constant.h"
#include "hlo/build/dims.h"
#include "hlo/build/movement.h"

enum { MOST_OPERANDS = 3 };

static Value start_broadcasting(HloOpcode opcode, Values operands) {
  Builder *builder = builder_of(operands.items[0]);
  Ints dims = dims_of(operands.items[0]);
  for (size_t i = 1; i < operands.count; i++)
    if (!ints_equal(dims, dims_of(operands.items[i])))
      dims = dims_broadcast(builder, dims, dims_of(operands.items[i]));
  Value spread[MOST_OPERANDS];
  for (size_t i = 0; i < operands.count; i++) spread[i] = broadcast_to(operands.items[i], dims);
  return value_start(builder, opcode, (Values){spread, operands.count}, NULL);
}

Value unary(HloOpcode opcode, Value x) {
  return value_finish(value_start(builder_of(x), opcode, VALUES(x), NULL));
}

Value binary(HloOpcode opcode, Value x, Value y) {
  return value_finish(start_broadcasting(opcode, VALUES(x, y)));
}

static Value start_compare(int64_t direction, Value x, Value y) {
  Value value = start_broadcasting(HLO_COMPARE, VALUES(x, y));
  hlo_set_int(instruction_of(value), ATTR_DIRECTION, direction);
  return value;
}

Value compare(int64_t direction, Value x, Value y) {
  return value_finish(start_compare(direction, x, y));
}

Value compare_total(int64_t direction, Value x, Value y) {
  Value value = start_compare(direction, x, y);
  if (has_kind(x, KIND_FLOAT))
    hlo_set_int(instruction_of(value), ATTR_COMPARISON_TYPE, COMPARE_TOTAL_ORDER);
  return value_finish(value);
}

Value choose(Value predicate, Value on_true, Value on_false) {
  return value_finish(start_broadcasting(HLO_SELECT, VALUES(predicate, on_true, on_false)));
}

Value clamp(Value low, Value x, Value high) {
  return value_finish(start_broadcasting(HLO_CLAMP, VALUES(low, x, high)));
}

static Value change_type(HloOpcode opcode, Value x, ElementType type) {
  if (type_of(x) == type) return x;
  return value_finish(value_start(builder_of(x), opcode, VALUES(x), shape_scalar(type)));
}

Value convert(Value x, ElementType type) {
  if (has_kind(x, KIND_COMPLEX) && type == TYPE_PRED) return not_equal(x, scalar_like(x, 0));
  return change_type(HLO_CONVERT, type_is(type, KIND_COMPLEX) ? x : real_part(x), type);
}

Value bitcast_convert(Value x, ElementType type) {
  return change_type(HLO_BITCAST_CONVERT, x, type);
}

Value reduce_precision(Value x, int64_t exponent_bits, int64_t mantissa_bits) {
  Value value = value_start(builder_of(x), HLO_REDUCE_PRECISION, VALUES(x), NULL);
  hlo_set_int(instruction_of(value), ATTR_EXPONENT_BITS, exponent_bits);
  hlo_set_int(instruction_of(value), ATTR_MANTISSA_BITS, mantissa_bits);
  return value_finish(value);
}

Value real_part(Value x) { return has_kind(x, KIND_COMPLEX) ? unary(HLO_REAL, x) : x; }

Value imaginary_part(Value x) {
  return has_kind(x, KIND_COMPLEX) ? unary(HLO_IMAG, x) : full_like(x, 0);
}

Value conjugate(Value x) {
  if (!has_kind(x, KIND_COMPLEX)) return x;
  Value real = real_part(x);
  return make_complex(real, negate(imaginary_part(x)));
}

Value absolute(Value x) { return has_kind(x, KIND_UNSIGNED) ? x : unary(HLO_ABS, x); }
