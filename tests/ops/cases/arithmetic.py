"""Elementwise arithmetic, rounding, powers and trigonometry."""
import tensorflow as tf
from recording import COMPLEX, FLOATS, INTEGERS, NUMBERS, SIGNED, between, case, exactly, inf, ints, nan, normal, raw
from typed import each_type, op, pairs, small

INEXACT, REALS, HALVES = FLOATS + COMPLEX, INTEGERS + FLOATS, ["f16", "bf16"]
EDGES = [0, -0.0, 1, -1, 0.5, -2.5, 1.5, 30, -89, 1e-20, 1e30, inf, -inf, nan]


def divisors(dtype):
    return exactly([3, 1, 7] if dtype[0] == "u" else [3, -1, -7], dtype)


for name in "Acos Acosh Asin Asinh Atan Atanh Cos Cosh Exp Expm1 Log Log1p Rsqrt Sin Sinh Sqrt Tan".split():
    each_type(name, op(name), INEXACT, small(6))
    each_type(f"{name}_edges", op(name), ["f32", "f64"],
              EDGES[:10] + EDGES[11:] if name in ("Sin", "Cos", "Tan") else EDGES)
for name in "Acos Acosh Asin Asinh Atan Atanh".split():
    each_type(f"{name}_on_cuts", op(name), COMPLEX, [2, -2, 2j, -2j, complex(2, -0.0), complex(-0.0, 2), 0])
for name in "Ceil Floor Rint Round Sign Abs Neg Square Reciprocal Inv".split():
    each_type(f"{name}_edges", op(name), FLOATS, EDGES[:9] + EDGES[11:], no_kernel=HALVES)
for name in "Sign Neg Square".split():
    each_type(name, op(name), SIGNED + COMPLEX, small(5))
each_type("Abs", op("Abs"), SIGNED, [-128, 0, 5, -7])
each_type("Round_integers", op("Round"), SIGNED, small(3), reference=tf.identity)
each_type("Reciprocal_complex", op("Reciprocal"), COMPLEX, small(3))
each_type("Sign_of_zero", op("Sign"), COMPLEX, [0, 3j])

for name in "AddV2 Sub Mul".split():
    each_type(name, op(name), NUMBERS, small(2, 1), small(3))
each_type("Add", op("Add"), SIGNED + INEXACT, small(), small(0, 3))
each_type("AddN", lambda *xs: raw.AddN(inputs=xs), NUMBERS, small(2), small(2), small(2))
case("AccumulateNV2", lambda *xs: raw.AccumulateNV2(inputs=xs, shape=[2]), normal(2), normal(2),
     reference=lambda a, b: a + b)
each_type("SquaredDifference", op("SquaredDifference"), ["s32", "s64"] + INEXACT, small(2, 1), small(3))
for name, dtypes in [("Div", NUMBERS), ("RealDiv", INEXACT), ("FloorDiv", REALS), ("FloorMod", REALS),
                     ("TruncateDiv", REALS)]:
    each_type(name, op(name), dtypes, small(4, 1), divisors)
for name in "Mod", "TruncateMod":
    each_type(name, op(name), ["s32", "s64"] + FLOATS, small(4, 1), divisors, no_kernel=HALVES)
each_type("FloorDiv_by_constant", lambda x: [x // 41, x // 49, tf.truncatediv(x, tf.constant(49, x.dtype))],
          ["f32", "f64"], [41, 82, 49, 98, -49])
for name in "Maximum", "Minimum":
    each_type(name, op(name), REALS, small(2, 1), small(3))
for name in "Maximum Minimum DivNoNan MulNoNan Xdivy Xlogy Xlog1py Pow Atan2 FloorMod FloorDiv NextAfter".split():
    each_type(f"{name}_edges", op(name), ["f32", "f64"], *pairs([0, 1, -1, 2.5, -3, inf, -inf, nan]))
for name in "DivNoNan MulNoNan Xdivy Xlogy Xlog1py".split():
    each_type(name, op(name), INEXACT, [[0], [0.5], [3]], [0.5, 3] if name == "Xdivy" else [0, 0.5, 3])
each_type("Atan2", op("Atan2"), FLOATS, small(3, 1), small(3))
each_type("NextAfter_bits", lambda x, y: tf.bitcast(op("NextAfter")(x, y), tf.uint8), ["f32", "f64"],
          *pairs([0, -0.0, 2, -3, inf]))
each_type("Pow", op("Pow"), INEXACT, lambda dtype: between(0.1, 3, 3, 1, dtype=dtype), small(3))
each_type("Pow_complex_edges", op("Pow"), COMPLEX, [0, 0, -2, 0.004 - 0.013j], [2, 1 + 1j, 3, 24 + 80j])
each_type("Pow_integers", op("Pow"), SIGNED, [[0], [-1], [2], [3]], [0, 1, 5, 64, 101])
each_type("Pow_constant_exponent", lambda x: [x**3, x**64], SIGNED, [0, -1, 2, 3])
for name in "ReciprocalGrad InvGrad SqrtGrad RsqrtGrad".split():
    each_type(name, op(name), INEXACT, small(4), small(4))
    case(f"{name}_of_zero", op(name), exactly([0, inf, nan, 1] * 4), exactly([0] * 16))
each_type("ClipByValue", op("ClipByValue"), SIGNED + FLOATS + ["u8", "u16"], small(6), small(6), small(6))
case("constant_bounds", lambda x: [tf.clip_by_value(x, 0, 1), op("ClipByValue")(x, 0., 1.), tf.maximum(1., x)],
     exactly([-inf, 0.5, 3, nan]))
case("ClipByValue_scalars", op("ClipByValue"), exactly([-inf, 0.5, 3, nan]), exactly(0), exactly(1))
case("AddN_of_two_shapes", lambda a, b: raw.AddN(inputs=[a, tf.compat.v1.placeholder_with_default(b, None)]),
     ints(0, 3, 2), ints(0, 3, 1), refused="it adds s32[1] to s32[2]")
