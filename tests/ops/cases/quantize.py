"""Fake and real quantisation."""
import tensorflow as tf
from recording import FLOATS, case, exactly, ints, nan, normal
from typed import each_type, op

QUANTIZED = {"s8": tf.qint8, "u8": tf.quint8, "s16": tf.qint16, "u16": tf.quint16, "s32": tf.qint32}
GRIDS = [{}, {"num_bits": 3, "narrow_range": True}, {"num_bits": 16}]
LOWS, HIGHS = [-6, 0, 0.5, -1, -0.3], [6, 0, 2, -0.25, 1.7]

case("FakeQuantWithMinMaxArgs", lambda dy, x: [
    [op("FakeQuantWithMinMaxArgs", **attrs)(x), op("FakeQuantWithMinMaxArgsGradient", **attrs)(dy, x)]
    for attrs in GRIDS + [{"min": -0.3, "max": 1.7}, {"min": 0.5, "max": 2}]], normal(12), normal(12, scale=4))
for name, low, high in [*[("Vars", *pair) for pair in zip(LOWS, HIGHS)], ("VarsPerChannel", LOWS, HIGHS)]:
    def both(dy, x, *bounds):
        return [[op(f"FakeQuantWithMinMax{name}", **attrs)(x, *bounds),
                 op(f"FakeQuantWithMinMax{name}Gradient", **attrs)(dy, x, *bounds)]
                for attrs in GRIDS]
    case(f"FakeQuant{name}_{low}", both, normal(3, 5), normal(3, 5, scale=3), exactly(low), exactly(high))
    case(f"FakeQuant{name}_{low}_frozen", lambda dy, x: both(dy, x, low, high), normal(2, 5), normal(2, 5, scale=3))

ROUND_TRIPS = [{"signed_input": s, "range_given": g, "narrow_range": n} for s in (False, True) for g in (False, True)
               for n in (False, True)]
each_type("QuantizeAndDequantize_whole", lambda x, low, high: [
    *[op("QuantizeAndDequantizeV2", num_bits=4, **attrs)(x, low, high) for attrs in ROUND_TRIPS],
    op("QuantizeAndDequantizeV3")(x, low, high, 5), op("QuantizeAndDequantizeV4")(x, low, high),
    op("QuantizeAndDequantizeV4Grad")(x, x, low, high)],
          FLOATS, lambda dtype: normal(2, 5, dtype=dtype), -1, 1.5, no_kernel=["f16", "bf16"])
case("QuantizeAndDequantize_channels", lambda x, low, high: [
    op("QuantizeAndDequantizeV3", axis=0, range_given=given)(x, low, high, 4) for given in (False, True)],
     normal(2, 5), exactly([-2, 0]), exactly([1, 3]))
case("QuantizeAndDequantize_ties",
     lambda x: [op("QuantizeAndDequantizeV2", range_given=True, round_mode=mode)(x, -128., 127.)
                for mode in ("HALF_UP", "HALF_TO_EVEN")], exactly([0.5, 1.5, -0.5, -1.5, 300]))
case("QuantizeAndDequantize_of_zeros", lambda x: op("QuantizeAndDequantizeV2")(x, 0., 0.), exactly([0, 0]))


def as_first_version(graph):
    node = next(node for node in graph.node if node.op == "QuantizeAndDequantizeV2")
    node.op, node.attr["input_min"].f, node.attr["input_max"].f = "QuantizeAndDequantize", -1, 2
    del node.input[1:], node.attr["round_mode"], node.attr["narrow_range"], node.attr["axis"]


case("QuantizeAndDequantize", lambda x: op("QuantizeAndDequantizeV2", range_given=True)(x, -1., 2.), normal(6),
     edit=as_first_version)

MODES = [{"mode": "MIN_COMBINED"}, {"mode": "SCALED"}, {"mode": "SCALED", "narrow_range": True}, {"mode": "MIN_FIRST"}]
for held, dtype in QUANTIZED.items():
    for axis, low, high in (-1, -1.3, 2), (0, [-2, 0.5], [1, 3]):
        modes, bounds = MODES[:4 if axis < 0 else 3], (exactly(low), exactly(high))
        most = {"s8": 127, "u8": 255, "s32": 2**31 - 1}.get(held, 32767)
        case(f"Dequantize_{held}_axis_{axis}",
             lambda x, *bounds: [op("Dequantize", axis=axis, **m)(tf.bitcast(x, dtype), *bounds) for m in modes],
             ints(-most if held[0] == "s" else 0, most, 2, 4, dtype=held), *bounds)

        def quantize(x, *bounds):
            results = [op("QuantizeV2", T=dtype, axis=axis, **m)(x, *bounds) for m in modes]
            return [[tf.bitcast(y, dtype.name[1:]), low, high] for y, low, high in results]
        if held != "s32":
            case(f"QuantizeV2_{held}_axis_{axis}", quantize, normal(2, 4), *bounds)
case("Dequantize_to_bfloat16", lambda x: op("Dequantize", dtype=tf.bfloat16)(tf.bitcast(x, tf.quint8), 0., 6.),
     ints(0, 255, 4, dtype="u8"))


def uniform(name, tensors, affines, axis, most, **attrs):
    """`affines` maps each prefix of the op's attrs to scales and zero points."""
    for prefix, (scales, _) in affines.items():
        attrs |= {f"{prefix}quantization_axis": axis if isinstance(scales, list) else -1,
                  f"{prefix}quantization_min_val": -most, f"{prefix}quantization_max_val": most}
    tensors = [x if x.dtype.is_floating else tf.bitcast(x, tf.as_dtype(f"q{x.dtype.name}")) for x in tensors]
    y = op(name, **attrs)(*tensors, *[tf.constant(part) for affine in affines.values() for part in affine])
    return y if y.dtype.is_floating else tf.bitcast(y, y.dtype.name[1:])


for kind, first, second in ("whole", (0.3, 4), (0.2, -7)), ("channels", ([0.3, 2., 0.01], [4, 0, -9]),
                                                            ([0.6, 0.7, 1.], [1, 2, 3])):
    narrow, wide = ints(-127, 128, 4, 3, dtype="s8"), ints(-10**6, 10**6, 4, 3)
    case(f"UniformQuantize_{kind}", lambda x: uniform("UniformQuantize", [x], {"": first}, 1, 100, Tout=tf.qint8),
         normal(4, 3, scale=20))
    case(f"UniformDequantize_{kind}", lambda x: uniform("UniformDequantize", [x], {"": first}, 1, 127, Tout=tf.float32),
         narrow)
    case(f"UniformRequantize_{kind}", lambda x, y: [
        uniform("UniformRequantize", [x], {"input_": first, "output_": second}, 1, 127, Tout=tf.qint8),
        uniform("UniformRequantize", [y], {"input_": first, "output_": second}, 1, 127, Tout=tf.qint8)], narrow,
         ints(-300, 300, 4, 3))
    case(f"UniformQuantizedAdd_{kind}", lambda x, y: uniform(
        "UniformQuantizedAdd", [x, y], {"lhs_": first, "rhs_": second, "output_": second}, 1, 10**6), wide, wide)
    case(f"UniformQuantizedDot_{kind}", lambda x, y: uniform(
        "UniformQuantizedDot", [x, y], {"lhs_": (0.5, 3), "rhs_": first, "output_": second}, 1, 2**30, Tout=tf.qint32),
         ints(-127, 128, 2, 4, dtype="s8"), narrow)
    shape = [3] * (kind == "channels")
    case(f"UniformQuantizedClipByValue_{kind}",
         lambda *xs: uniform("UniformQuantizedClipByValue", xs, {"": first}, 1, 2**30),
         wide, ints(-10**5, 0, *shape), ints(0, 10**6, *shape))
case("UniformQuantizedAdd_vast_ratio", lambda x: uniform(
    "UniformQuantizedAdd", [x, x], {"lhs_": (3e9, 0), "rhs_": (1.0, 0), "output_": (1.0, 0)}, 1, 2**31 - 1),
     exactly([1, 0, -1], "s32"))
FAR, MOST = 2**24, 2**31 - 1
case("Uniform_past_24_bits", lambda x, y: [
    uniform("UniformQuantizedAdd", [x, y], {"lhs_": (3.0, FAR), "rhs_": (0.7, -5), "output_": (1.0, 9)}, 1, MOST),
    uniform("UniformRequantize", [x], {"input_": (1.0, FAR), "output_": (1.0, 0)}, 1, 127, Tout=tf.qint8),
    uniform("UniformDequantize", [x], {"": (1.0, FAR + 1)}, 1, MOST, Tout=tf.float32)],
     ints(FAR, FAR + 100, 16), ints(-2**30, 2**30, 16))
case("fake_quantize_nan", lambda x: [
    op("FakeQuantWithMinMaxArgs")(x), op("QuantizeAndDequantizeV2", range_given=True)(x, -1.0, 2.0)],
     exactly([nan, 9, -9, 0.5]))
