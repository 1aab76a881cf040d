"""Comparisons, choices, bits, casts and the parts of complex numbers."""
import tensorflow as tf
from recording import (COMPLEX, FLOATS, INTEGERS, NUMBERS, SIGNED, TYPES, between, bools, case, exactly, inf, ints,
                       nan, normal, v1)
from typed import each_type, op, pairs, small

ALL = NUMBERS + ["pred"]


def unshaped(x):
    return v1.placeholder_with_default(x, None)


for name in "Equal NotEqual Less LessEqual Greater GreaterEqual".split():
    each_type(name, op(name), ALL if name in ("Equal", "NotEqual") else INTEGERS + FLOATS, *pairs([0, 1, 100]))
    each_type(f"{name}_edges", op(name), ["f32"], *pairs([0, -0.0, -1, inf, nan]))
case("Equal_of_two_shapes", lambda x, y: [op(n, incompatible_shape_error=False)(x, y) for n in ("Equal", "NotEqual")],
     normal(2), normal(3))
each_type("ApproximateEqual", op("ApproximateEqual", tolerance=0.25), ["f32", "f64"], [1, 1, 1, nan, inf],
          [1.1, 1.25, 2, 0, inf])
for name in "IsFinite IsInf IsNan".split():
    each_type(name, op(name), FLOATS, [0, 1, inf, -inf, nan])
case("Logical", lambda a, b: [a & b, a | b, ~a], *map(lambda v: exactly(v, "pred"), pairs([False, True])))
each_type("Select", op("Select"), ALL, lambda _: bools(3), small(3, 2), small(3, 2))
case("Select_whole", lambda c, d, x, y: [op("Select")(c, x, y), op("Select")(d, x, y)], bools(), bools(2, 2),
     normal(2, 2), normal(2, 2))
each_type("SelectV2", op("SelectV2"), ALL, lambda _: bools(3), small(2, 1), small())

for name in "BitwiseAnd BitwiseOr BitwiseXor".split():
    each_type(name, op(name), INTEGERS, small(3, 1), small(3))
for name in "Invert", "PopulationCount":
    each_type(name, op(name), INTEGERS, small(5))
for name in "LeftShift", "RightShift":
    each_type(name, op(name), INTEGERS, small(3, 1), [0, 1, 7, 8, 31, 100])
    each_type(f"{name}_backwards", op(name), SIGNED, [-5, 5], [-1, -100])


def to_all(x):
    return [op("Cast", DstT=tf.as_dtype(TYPES[dtype]))(x) for dtype in ALL]


each_type("Cast", to_all, ALL, lambda dtype: bools(4) if dtype == "pred" else between(0, 100, 3, dtype=dtype))
each_type("Cast_wraps", to_all, ["s32", "s64"], [-1, 300, -70000, 0])
each_type("Cast_floats_wrap", lambda x: to_all(x)[:len(INTEGERS)], ["f32", "f64"], [-1.5, -200, 300, 70000])
each_type("Cast_towards_zero", lambda x: tf.cast(x, tf.int32), FLOATS, [-1.75, -0.5, 2.5])
each_type("Cast_to_bool", lambda x: tf.cast(x, tf.bool), FLOATS, [0, -0.0, 0.25, nan])
case("Cast_complex_to_bool", op("Cast", DstT=tf.bool), exactly([0, 1, 1j], "c64"))
case("Cast_rounding", lambda x: [tf.bitcast(op("Cast", DstT=t, Truncate=cut)(x), tf.int16)
                                 for t in (tf.half, tf.bfloat16) for cut in (False, True)], normal(8))
case("Cast_there_and_back", lambda x: [tf.cast(tf.cast(x, t), x.dtype) for t in (tf.half, tf.bfloat16)], normal(8))
each_type("Bitcast_to_bytes", op("Bitcast", type=tf.uint8), NUMBERS, small(2))
for dtype in "s16 f32 u64 c64 c128".split():
    target = tf.as_dtype(TYPES[dtype])
    case(f"Bitcast_to_{dtype}", op("Bitcast", type=target), ints(56, 66, 2, target.size, dtype="u8"))
case("Bitcast_between_wide_types",
     lambda x, z: [tf.bitcast(x, tf.complex64), tf.bitcast(z, tf.int64), tf.bitcast(x, tf.int64)],
     normal(2, dtype="f64"), normal(dtype="c64"))
case("Bitcast_of_wrong_width", lambda x: tf.bitcast(unshaped(x), tf.int32), ints(0, 9, 3, dtype="u8"),
     refused="a last axis of 4")
each_type("complex_parts", lambda z: [tf.math.real(z), tf.math.imag(z), tf.math.angle(z), tf.abs(z), tf.math.conj(z)],
          COMPLEX, small(4))
each_type("Complex", tf.complex, ["f32", "f64"], small(2, 1), small(3))
