// Changes of element type, and the parts of complex numbers.
#include "tf2xla/ops/math/formula.h"

// Clears the mantissa bits that the narrower type lacks, so that converting rounds towards zero.
static Value truncate_mantissa(Value x, ElementType narrower) {
  int dropped = element_types[type_of(x)].mantissa_bits - element_types[narrower].mantissa_bits;
  if (dropped <= 0) return x;
  Value bits = float_bits(x);
  Value mask = scalar_int(builder_of(x), type_of(bits), -((int64_t)1 << dropped));
  Value truncated = bitcast_convert(bit_and(bits, mask), type_of(x));
  return choose(is_nan(x), x, truncated);
}

// A number out of a narrow or unsigned type's range wraps in TensorFlow, where HLO saturates.
static Value wrap_to_integer(Value x, ElementType type) {
  if (type == TYPE_U64)
    return choose(is_below(x, 0), convert(convert(x, TYPE_S64), type), convert(x, type));
  return convert(convert(x, type == TYPE_U32 || type == TYPE_S64 ? TYPE_S64 : TYPE_S32), type);
}

static void lower_cast(Lowering *op) {
  Value x = input(op, 0);
  ElementType type = output_type(op, 0), part = type_component(type);
  if (bool_attr(op, "Truncate") && has_kind(x, KIND_FLOAT | KIND_COMPLEX) &&
      type_is(part, KIND_FLOAT)) {
    Value real = truncate_mantissa(real_part(x), part);
    x = has_kind(x, KIND_COMPLEX) && part != type
            ? make_complex(real, truncate_mantissa(imaginary_part(x), part))
            : real;
  }
  if (!type_is(type, KIND_COMPLEX)) x = real_part(x);
  bool wraps = has_kind(x, KIND_FLOAT) && type_is(type, KIND_INTEGER);
  set_output(op, 0, wraps ? wrap_to_integer(x, type) : convert(x, type));
}

// The same bytes as elements of a real type, in one row.
static Value reinterpret_flat(Value x, ElementType type) {
  if (has_kind(x, KIND_COMPLEX)) x = stack(VALUES(real_part(x), imaginary_part(x)), -1);
  int64_t group = (int64_t)(type_size(type) / type_size(type_of(x)));
  if (group > 1) x = reshape(x, INTS(element_count(x) / group, group));
  return flatten(bitcast_convert(x, type));
}

// A narrower type adds a last axis, and a wider one takes it away.
static Ints bitcast_dims(Lowering *op, Value x, ElementType type) {
  int64_t from = (int64_t)type_size(type_of(x)), to = (int64_t)type_size(type);
  if (from == to) return dims_of(x);
  if (from > to) return dims_insert(op->builder, dims_of(x), -1, from / to);
  require(op, rank_of(x) > 0 && dim(x, -1) == to / from,
          "%s needs a last axis of %lld to become %s", shape_text(x), (long long)(to / from),
          type_name(type));
  return dims_remove(op->builder, dims_of(x), -1);
}

static void lower_bitcast(Lowering *op) {
  Value x = input(op, 0);
  ElementType type = output_type(op, 0);
  Ints dims = bitcast_dims(op, x, type);
  if (type_is(type, KIND_COMPLEX)) {
    Value parts = reinterpret_flat(x, type_component(type));
    parts = reshape(parts, INTS(element_count(parts) / 2, 2));
    x = make_complex(slice_axis(parts, 1, 0, 1), slice_axis(parts, 1, 1, 2));
  } else {
    x = has_kind(x, KIND_COMPLEX) ? reinterpret_flat(x, type) : bitcast_convert(x, type);
  }
  set_output(op, 0, reshape(x, dims));
}

static Value angle(Value x) { return arctangent2(imaginary_part(x), real_part(x)); }

const LoweringRule cast_rules[] = {
    {"Angle", lower_unary, COMPLEX, .unary = angle},
    {"Bitcast", lower_bitcast, NUMERIC | QUANTIZED},
    {"Cast", lower_cast},
    {"Complex", lower_binary, FLOATING, HLO_COMPLEX},
    {"ComplexAbs", lower_unary, COMPLEX, HLO_ABS},
    {"Conj", lower_unary, COMPLEX, .unary = conjugate},
    {"Imag", lower_unary, COMPLEX, HLO_IMAG},
    {"Real", lower_unary, COMPLEX, HLO_REAL},
    {0},
};
