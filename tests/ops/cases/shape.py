"""Ops that read or change shapes, or make tensors from a few numbers."""
import numpy as np
import tensorflow as tf
from recording import NUMBERS, TYPES, case, exactly, inf, ints, nan, normal, raw, some, v1

for dtype in NUMBERS + ["pred"]:
    case(f"type_{dtype}", lambda x, s: [
        raw.Reshape(tensor=x, shape=[-1]), raw.BroadcastTo(input=x, shape=[2, 2, 3]), raw.ZerosLike(x=x),
        raw.OnesLike(x=x),
        raw.Fill(dims=[2], value=s), raw.OneHot(indices=[1, 0], depth=2, on_value=s, off_value=x[0, 0])],
         some(dtype, 2, 1), some(dtype))


case("EnsureShape", lambda x: raw.EnsureShape(input=x, shape=[None]), normal(2))
for out_type in (tf.int32, tf.int64):
    case(f"Shape_{out_type.name}", lambda *xs: [[raw.Shape(input=x, out_type=out_type),
                                                 raw.Size(input=x, out_type=out_type), raw.Rank(input=x)] for x in xs]
         + raw.ShapeN(input=xs, out_type=out_type), normal(2, 3), normal(), normal(0, 4))
case("Reshape", lambda x, e: [raw.Reshape(tensor=t, shape=np.int64(s))
                              for t, s in [(x, [3, -1]), (x[:1, :1], []), (e, [-1, 2]), (e, [0, -1]), (e, [3, 0])]],
     normal(2, 3), normal(0, 4))
case("ExpandDims", lambda x: [raw.ExpandDims(input=x, axis=a) for a in (0, 2, -1, -3, [1], np.int64(1))], normal(2, 3))
case("Squeeze", lambda x: [raw.Squeeze(input=x, axis=a) for a in ([], [0], [-2], [0, 2], [0, -4])], normal(1, 2, 1, 3))
case("BroadcastTo", lambda x: [raw.BroadcastTo(input=x, shape=np.int64(s)) for s in ([2, 3], [0, 3], [1, 1, 3])],
     normal(1, 3))
case("Fill", lambda s: [raw.Fill(dims=np.int64(d), value=s) for d in ([], [0, 2], [2, 1])], exactly(nan))
case("Empty", lambda: [raw.Empty(shape=[2, 1], dtype=t, init=True) for t in (tf.float32, tf.int64, tf.bool)])

for dtype in ["s32", "s64", "f32", "f64"]:
    case(f"Range_{dtype}", lambda: [raw.Range(start=a, limit=b, delta=d)
                                    for a, b, d in np.array([[0, 4, 1], [7, -3, -3], [2, 2, 5], [-5, 5, 5]],
                                                            TYPES[dtype])])
case("Range_fractions", lambda: [raw.Range(start=a, limit=b, delta=d)
                                 for a, b, d in np.float32([[0, 1, 0.1], [1, 1.3, 0.1], [0.5, -0.7, -0.3],
                                                            [0, 0.9, 0.3]])])
case("Range_wide", lambda: raw.Range(start=np.int64(2**60 + 1), limit=np.int64(2**60 + 8), delta=np.int64(3)))
for dtype in ["f32", "f64"]:
    case(f"LinSpace_{dtype}", lambda a, b: [raw.LinSpace(start=a, stop=b, num=n) for n in (1, 2, np.int64(7))],
         normal(dtype=dtype), normal(dtype=dtype))
for dtype in ["u8", "s8", "s32", "s64"]:
    case(f"OneHot_{dtype}",
         lambda i: [raw.OneHot(indices=i, depth=3, on_value=inf, off_value=-1.0, axis=a) for a in (-1, 0, 1, 2)]
         + [raw.OneHot(indices=i[0, 0], depth=d, on_value=True, off_value=False) for d in (0, 300)],
         lambda rng: np.array([[2, -1], [0, 3]]).astype(TYPES[dtype]))

SHAPES = [([2, 1, 3], [4, 1]), ([1, 2], [1, 2]), ([], [1, 3]), ([1], [1, 1]), ([0, 1], [1, 5]), ([], []), ([1, 3], [3])]
case("BroadcastArgs", lambda: [raw.BroadcastArgs(s0=np.int64(a), s1=np.int64(b)) for a, b in SHAPES])
case("BroadcastArgs_from_feed", lambda a, b: raw.BroadcastArgs(s0=a, s1=b), exactly([1, 0], "s32"),
     exactly([2, 3, 1], "s32"))
case("BroadcastGradientArgs", lambda: [raw.BroadcastGradientArgs(s0=np.int32(a), s1=np.int32(b)) for a, b in SHAPES])
case("ConcatOffset", lambda: [raw.ConcatOffset(concat_dim=-2, shape=[t([2, 3, 5]), t([2, 0, 5]), t([2, 4, 5])])
                              for t in (np.int32, np.int64)])
case("UnravelIndex", lambda i, d: [raw.UnravelIndex(indices=i, dims=d),
                                   raw.UnravelIndex(indices=i[0], dims=np.int64([4, 6]))], ints(0, 24, 5, dtype="s64"),
     exactly([2, 3, 4], "s64"))
for source, target in [("NHWC", "NCHW"), ("NCHW", "WHCN"), ("NDHWC", "CWNDH")]:
    rank = len(source)
    case(f"DataFormat_{target}",
         lambda x, axes: [raw.DataFormatDimMap(x=axes, src_format=source, dst_format=target)] + [
             raw.DataFormatVecPermute(x=y, src_format=source, dst_format=target)
             for y in (x, x[:, 0], x[2:], x[2:, 0])],
         ints(0, 99, rank, 2, dtype="s64"), exactly(range(-rank, rank), "s32"))

case("zero_step", lambda: raw.Range(start=0, limit=3, delta=v1.placeholder_with_default(0, None)),
     refused="step is zero")
case("depth_from_feed", lambda d: tf.one_hot([1], d), ints(2, 4), refused='feed "x0')
case("wrong_shape_ensured", lambda x: raw.EnsureShape(input=v1.placeholder_with_default(x, None), shape=[3]), normal(2),
     refused="should have the shape")
case("unlike_formats", lambda x: raw.DataFormatDimMap(x=x, dst_format="NCHH"), ints(0, 4), refused="same letters")
