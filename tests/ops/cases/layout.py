"""Ops that join, cut, pad and reorder tensors."""
import numpy as np
import tensorflow as tf
from recording import NUMBERS, case, exactly, ints, normal, raw, some, through_xla, v1


def hidden(value):
    """A constant that TensorFlow's shape inference does not see, so that a bad graph can be built."""
    return v1.placeholder_with_default(value, None)


def each_op(x):
    return [
        raw.Pack(values=[x, x], axis=-1), raw.Unpack(value=x, num=2), raw.ConcatV2(values=[x, x], axis=1),
        raw.Split(axis=0, value=x, num_split=2), raw.Slice(input=x, begin=[0, 1], size=[1, -1]),
        raw.Transpose(x=x, perm=[1, 0]), raw.ConjugateTranspose(x=x, perm=[1, 0]), raw.ReverseV2(tensor=x, axis=[-1]),
        raw.Roll(input=x, shift=1, axis=1), raw.PadV2(input=x, paddings=[[1, 0], [0, 2]], constant_values=x[0, 0]),
        raw.MirrorPad(input=x, paddings=[[1, 0], [2, 1]], mode="REFLECT"), x[::-1, ::2],
        raw.ReverseSequence(input=x, seq_lengths=[2, 3], seq_dim=1)]


for dtype in NUMBERS + ["pred"]:
    case(f"type_{dtype}", each_op, some(dtype, 2, 3))

case("Pack", lambda x, s: [raw.Pack(values=[x, -x], axis=a)
                           for a in range(-3, 3)] + [raw.Pack(values=[s]), raw.Pack(values=[x[:0]] * 2)], normal(2, 3),
     normal())
case("Unpack", lambda x: [raw.Unpack(value=x, num=x.shape[a], axis=a) for a in (0, -1, 1)], normal(2, 1, 3))
case("Concat",
     lambda x, y: [raw.Concat(concat_dim=1, values=[x, y, x[:, :0]]), raw.ConcatV2(values=[y, x], axis=np.int64(-1)),
                   raw.ConcatV2(values=[x[:0], y[:0]], axis=1)], normal(2, 3), normal(2, 1))
case("ParallelConcat", lambda x, y: raw.ParallelConcat(values=[x, y], shape=[2, 3]), normal(1, 3), normal(1, 3))
case("Split", lambda x: [raw.Split(axis=a, value=x, num_split=n)
                         for a, n in [(-1, 3), (0, 1), (1, 2)]] + [raw.Split(axis=0, value=x[:0], num_split=2)],
     normal(2, 6))
case("SplitV", lambda x: [raw.SplitV(value=x, size_splits=s, axis=-1, num_split=len(s))
                          for s in (np.int32([1, -1, 2]), np.int64([0, 6]), np.int64([6, -1]), np.int32([6]))],
     normal(2, 6))
case("Slice", lambda x: [raw.Slice(input=x, begin=np.int64(b), size=np.int64(s))
                         for b, s in [([1, 2], [2, -1]), ([3, 0], [-1, 2]), ([0, 4], [1, 0]), ([0, 0], [-1, -1])]],
     normal(3, 4))
case("Slice_scalar", lambda x: raw.Slice(input=x, begin=np.int32([]), size=np.int32([])), normal())
case("Slice_from_feed", lambda x, b: [raw.Slice(input=x, begin=b, size=[2, 2]),
                                      raw.Slice(input=x, begin=tf.stack([b[0], 1]), size=[1, -1])],
     normal(3, 4), exactly([1, 2], "s32"))
for dtype in ["pred", "u8", "s64", "bf16", "f32", "c128"]:
    case(f"Tile_{dtype}", lambda x: [raw.Tile(input=x, multiples=np.int64(m))
                                     for m in ([2, 1, 1], [1, 3, 2], [1, 1, 1], [2, 0, 1])], some(dtype, 2, 1, 3))
case("Transpose", lambda x: [raw.Transpose(x=x, perm=np.int64(p))
                             for p in ([2, 0, 1], [0, 1, 2], [1, 0, 2])] + [raw.Transpose(x=x[:0], perm=[2, 1, 0])],
     normal(2, 1, 3))
case("Reverse", lambda x: [raw.Reverse(tensor=x, dims=[True, False, True]), raw.Reverse(tensor=x, dims=[False] * 3),
                           raw.ReverseV2(tensor=x, axis=np.int64([2, -3])), raw.ReverseV2(tensor=x, axis=np.int32([]))],
     normal(2, 2, 3))
case("ReverseV2_scalar", lambda x: raw.ReverseV2(tensor=x, axis=hidden([0])), normal())
case("ReverseSequence", lambda x, n: [raw.ReverseSequence(input=x, seq_lengths=n, seq_dim=s, batch_dim=b)
                                      for s in range(3) for b in range(3) if s != b],
     normal(3, 3, 3), exactly([2, 0, 3], "s64"))
case("Roll", lambda x, s: [raw.Roll(input=x, shift=shift, axis=[0, -1, 1])
                           for shift in (s, [-4, 7, 2], [3, 0, 0])] + [raw.Roll(input=x[:0], shift=1, axis=0)],
     normal(3, 5), exactly([-7, 5, 13], "s64"))

case("Pad",
     lambda x: [raw.Pad(input=x, paddings=np.int64([[1, 2], [0, 1]])), raw.Pad(input=x[:0], paddings=[[1, 0], [1, 1]]),
                raw.Pad(input=x[0, 0], paddings=np.zeros([0, 2], np.int32))], normal(2, 3))
for mode, skipped in [("SYMMETRIC", 0), ("REFLECT", 1)]:
    for index, paddings in enumerate([[[3 - skipped] * 2, [4 - skipped, 1]], [[0, 1], [2, 0]], [[0, 0], [0, 0]]]):
        case(f"MirrorPad_{mode}_{index}", lambda x, g: [raw.MirrorPad(input=x, paddings=paddings, mode=mode),
                                                        raw.MirrorPadGrad(input=g, paddings=np.int64(paddings),
                                                                          mode=mode)],
             normal(3, 4), normal(3 + sum(paddings[0]), 4 + sum(paddings[1])))


def depth_and_space(data_format):
    return lambda x: [op(input=x, block_size=2, data_format=data_format) for op in (raw.DepthToSpace, raw.SpaceToDepth)]


for dtype in ["pred", "u8", "s32", "f16", "f32", "c64"]:
    case(f"depth_{dtype}", depth_and_space("NHWC"), some(dtype, 1, 2, 4, 8))
case("depth_NCHW", depth_and_space("NCHW"), normal(2, 8, 2, 4), reference=through_xla(depth_and_space("NCHW")))
case("depth_NCHW_VECT_C", depth_and_space("NCHW_VECT_C"), some("s8", 1, 8, 2, 4, 4),
     reference=through_xla(depth_and_space("NCHW_VECT_C")))
case("batch_first_version", lambda x: [raw.SpaceToBatch(input=x, paddings=[[1, 0], [2, 2]], block_size=2),
                                       raw.BatchToSpace(input=x, crops=np.int64([[1, 2], [0, 1]]), block_size=2)],
     normal(4, 3, 2, 2))
for index, (block,
            edges) in enumerate([([3], [[1, 2]]), ([2, 3], [[0, 1], [1, 0]]), ([1, 2, 3], [[0, 0], [1, 1], [1, 0]])]):
    case(f"batch_{index}", lambda x: [raw.SpaceToBatchND(input=x, block_shape=block, paddings=edges),
                                      raw.BatchToSpaceND(input=x, block_shape=np.int64(block), crops=edges)],
         ints(-99, 99, 6, 3, 2, 2, dtype="s8"))

case("uneven_split", lambda x: raw.Split(axis=hidden(0), value=x, num_split=2), normal(3), refused="equal parts")
case("two_open_sizes", lambda x: raw.SplitV(value=x, size_splits=hidden([-1, -1]), axis=0, num_split=2), normal(3),
     refused="does not split")
case("slice_too_long", lambda x: raw.Slice(input=x, begin=hidden([2]), size=[2]), normal(3), refused="does not fit")
case("slice_size_from_feed", lambda x, b: raw.Slice(input=x, begin=b, size=[-1]), normal(3), ints(0, 3, 1))
case("mirror_too_wide", lambda x: raw.MirrorPad(input=x, paddings=[[3, 0]], mode="REFLECT"), normal(3),
     refused="too wide")
case("crop_too_wide", lambda x: raw.BatchToSpaceND(input=x, block_shape=[2], crops=hidden([[2, 1]])), normal(2, 1),
     refused="crops more")
