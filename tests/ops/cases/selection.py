"""Ops whose sizes depend on values, where those values are constant."""
import numpy as np
import tensorflow as tf
from recording import TYPES, bools, case, ints, nan, normal, raw, some

for dtype in ["pred", "s8", "u8", "s64", "f32", "c64"]:
    case(f"Where_{dtype}", lambda: [raw.Where(condition=np.array(x).astype(TYPES[dtype]))
                                    for x in ([[[0, 2], [1, 0], [1, 1]]] * 2, [0, 0], np.zeros([0, 2]))])
case("Where_edges",
     lambda: [raw.Where(condition=np.float32([nan, -0.0, 0.25])), raw.Where(condition=np.complex64([1j, 0]))])
case("boolean_mask", lambda x: tf.boolean_mask(x, tf.equal(tf.range(4) % 3, 0)), normal(4, 2))

for dtype in ["s8", "u16", "s32", "s64", "f16", "bf16", "f32", "f64"]:
    values = np.array([4, 1, 4, 0, 7, 1, 1], TYPES[dtype])
    case(f"Unique_{dtype}",
         lambda: [raw.Unique(x=values), raw.UniqueWithCounts(x=values, out_idx=tf.int64), raw.Unique(x=values[:0]),
                  raw.ListDiff(x=values, y=values[3:5]), raw.ListDiff(x=values, y=values, out_idx=tf.int64)])
odd = np.float32([-0.0, nan, 0, nan, 2])
case("Unique_edges", lambda: [raw.UniqueWithCounts(x=odd), raw.ListDiff(x=odd, y=odd[1:3]),
                              raw.Unique(x=[True, False, True]), raw.Unique(x=np.int64([2**60, 2**60 + 1]))])
table = np.int32([[1, 0, 1], [2, 0, 2], [1, 0, 1]])
case("Unique_axes", lambda: [[raw.UniqueV2(x=table, axis=[a]), raw.UniqueWithCountsV2(x=table, axis=np.int64([a]))]
                             for a in (0, 1, -1)] + [raw.UniqueV2(x=table[0], axis=np.int32([]))])

for dtype in ["pred", "u8", "s64", "f16", "f32", "c128"]:
    case(f"DynamicPartition_{dtype}", lambda x: [raw.DynamicPartition(data=x, partitions=p, num_partitions=3)
                                                 for p in ([[2, 0], [0, 2], [2, 2]], [1, 1, 0], 1)],
         some(dtype, 3, 2, 2))
    case(f"DynamicStitch_{dtype}", lambda x: [
        raw.DynamicStitch(indices=[[[3, 0], [1, 4], [0, 2]], 3, np.int32([])], data=[x, x[1, 1], x[0, :0]]),
        raw.ParallelDynamicStitch(indices=[[2, 0], [1, 3]], data=[x[0], x[2]])], some(dtype, 3, 2, 2))
case("DynamicStitch_gap", lambda x: raw.DynamicStitch(indices=[[3, 0]], data=[x]), normal(2),
     reference=lambda x: tf.scatter_nd([[3], [0]], x, [4]))

case("Where_from_feed", lambda c: raw.Where(condition=c), bools(3))
case("Unique_from_feed", lambda x: raw.Unique(x=x), ints(0, 3, 4))
case("no_such_partition", lambda x: raw.DynamicPartition(data=x, partitions=[0, 2], num_partitions=2), normal(2),
     refused="partition 2")
