"""Reductions, running totals, ordering, segments and counts."""
import numpy as np
import tensorflow as tf
from recording import COMPLEX, FLOATS, INTEGERS, NUMBERS, bools, case, exactly, inf, ints, nan, normal, through_xla
from typed import each_type, op, small

REALS, COUNTS = INTEGERS + FLOATS, ["s32", "s64", "f32", "f64"]


def over_axes(name):
    return lambda x: [op(name, keep_dims=keep)(x, tf.constant(axes, tf.int64)) for keep in (False, True)
                      for axes in ([], -1, [2, 0])]


for name, dtypes in [("Sum", NUMBERS), ("Prod", NUMBERS), ("Mean", NUMBERS), ("Max", REALS), ("Min", REALS),
                     ("EuclideanNorm", FLOATS + ["s32", "s64"])]:
    each_type(name, lambda x: op(name)(x, 0), dtypes, small(3, 2))
    case(f"{name}_axes", over_axes(name), normal(2, 3, 2))
    each_type(f"{name}_empty", lambda x: op(name)(x, 0), ["f32", "s32"], small(0, 2))
    case(f"{name}_edges", lambda x: op(name)(x, 1), exactly([[1, nan], [nan, 1], [inf, -inf], [inf, 2]]))
each_type("EuclideanNorm_complex", lambda x: tf.abs(op("EuclideanNorm")(x, 0)), COMPLEX, small(3, 2))
for name in "All", "Any":
    case(name, over_axes(name), bools(2, 2, 2))
for name in "ArgMax", "ArgMin":
    each_type(name, lambda x: [op(name)(x, -1), op(name, output_type=tf.int32)(x, 0)], REALS + ["pred"], small(3, 4))
    case(f"{name}_edges", lambda x: op(name)(x, 1), exactly([[2, 2, 1, 1], [1, nan, 3, 0], [inf, -inf, inf, -inf]]))
each_type("L2Loss", op("L2Loss"), FLOATS, small(2, 3))

for name, dtypes in [("Cumsum", NUMBERS), ("Cumprod", NUMBERS), ("CumulativeLogsumexp", FLOATS)]:
    each_type(name, lambda x: op(name)(x, -1), dtypes, small(2, 3))
    for shape in (5, 2), (1, 2), (0, 2):
        case(f"{name}_of_{shape[0]}",
             lambda x: [op(name, exclusive=e, reverse=r)(x, 0) for e in (False, True) for r in (False, True)],
             normal(*shape))
case("Cumprod_in_order", lambda x: [op("Cumprod")(x, 1), op("Cumprod", reverse=True, exclusive=True)(x[:, ::-1], 1)],
     exactly([[0, 1e30, 1e30, 1e30], [1e-30, 1, 1e30, 1e30], [1e30, 1, 1e-30, 1e-30]]))
case("Mean_of_no_complex_numbers", lambda x: op("Mean")(x, 1), normal(2, 0, dtype="c64"))
case("CumulativeLogsumexp_edges", lambda x: op("CumulativeLogsumexp")(x, 0), exactly([-inf, -inf, 1000, 1000, inf]))

each_type("TopKV2", lambda x: op("TopKV2")(x, 3), REALS, small(2, 5))
case("TopKV2_ties", lambda x: [op("TopKV2", index_type=tf.int64)(x, k) for k in (0, 1, 4, 6)],
     exactly([-0.0, 0, 2, -inf, 2, 0]))
case("TopKV2_too_many", lambda x: op("TopKV2")(tf.compat.v1.placeholder_with_default(x, None), 4), normal(3),
     refused="takes 4 elements")


def as_first_version(graph):
    node = next(node for node in graph.node if node.op == "TopKV2")
    node.op, node.attr["k"].i = "TopK", 2
    del node.input[1], node.attr["Tk"], node.attr["index_type"]


case("TopK", lambda x: op("TopKV2")(x, 2), normal(2, 4), edit=as_first_version)


def approximate(x):
    return [op("ApproxTopK", k=2)(x), op("ApproxTopK", k=2, reduction_dimension=0, is_max_k=False)(x)]


case("ApproxTopK", approximate, normal(4, 5), reference=through_xla(approximate))
each_type("NthElement", lambda x: [op("NthElement", reverse=r)(x, 1) for r in (False, True)], ["s8", "f32"],
          small(2, 5))
SCORES = exactly([[1, 2, 2, 0], [1, 2, 2, 0], [1, 2, 3, 0], [9, nan, 0, 0], [1, 2, 3, 4], [1, 2, 3, 4],
                  [1, -inf, 0, 0]])
each_type("InTopK", lambda scores, targets, k: [op("InTopKV2")(scores, targets, k), op("InTopK", k=1)(scores, targets)],
          ["s32", "s64"], lambda _: SCORES, [2, 0, 1, 0, 4, -1, 0], 2)


def search(rows, values):
    return [op("LowerBound")(rows, values), op("UpperBound", out_type=tf.int64)(rows, values)]


each_type("search", search, REALS, [[1, 3, 3, 8]], [[0, 3, 4, 9]])
case("search_long_rows", search, exactly(np.arange(90).reshape(2, 45) // 2),
     exactly([[-1, 0, 7, 22, 23, nan], [0, 22, 30.5, 44, inf, 43]]))
case("search_empty_rows", search, normal(2, 0), normal(2, 2))
each_type("Bucketize", op("Bucketize", boundaries=[-1, 0.5, 3, 3]), COUNTS, [[-2, -1, 0], [1, 3, 9]])

for kind, dtypes in [("Sum", NUMBERS), ("Prod", NUMBERS), ("Max", REALS), ("Min", REALS), ("Mean", NUMBERS)]:
    each_type(f"Segment{kind}", lambda x: op(f"Segment{kind}")(x, [1, 1, 3]), dtypes, small(3, 2))
    if kind == "Mean":
        continue

    def unsorted(x, ids):
        return op(f"UnsortedSegment{kind}")(x, ids, 4)

    each_type(f"UnsortedSegment{kind}", unsorted, dtypes, small(4), lambda _: exactly([2, -1, 0, 2], "s32"))
    case(f"UnsortedSegment{kind}_ranks", lambda x, a, b: [unsorted(x, a), unsorted(x, b), unsorted(x[:0], a[:0])],
         normal(2, 3, 2), ints(0, 3, 2, 3, dtype="s64"), ints(0, 3))
    case(f"Segment{kind}V2", lambda x, ids: op(f"Segment{kind}V2")(x, ids, 4), normal(3, 2), exactly([0, 2, 2], "s32"),
         reference=unsorted)
case("segment_extremes", lambda x: [op("UnsortedSegmentMax")(x, [0, 0], 2), op("UnsortedSegmentMin")(x, [0, 0], 1),
                                    op("SegmentMax")(x, [0, 1])],
     exactly([[1, 2, -inf], [nan, 1, -inf]]))
for kind in "Sum", "Mean", "SqrtN":
    each_type(f"SparseSegment{kind}", lambda x, rows, ids: [op(f"SparseSegment{kind}")(x, rows, [0, 0, 2]),
                                                            op(f"SparseSegment{kind}WithNumSegments")(x, rows, ids, 4)],
              FLOATS, small(4, 2), lambda _: ints(0, 4, 3), lambda _: exactly([1, 1, 2], "s64"))
case("SegmentSum_of_fed_ids", op("SegmentSum"), normal(2), ints(0, 1, 2), refused="x1")
each_type("Bincount", lambda x, w: [op("Bincount")(x, 4, w), op("Bincount")(x, 4, w[:0])], COUNTS,
          lambda _: ints(0, 6, 8), small(8))
for shape in (8,), (2, 5):
    each_type(f"DenseBincount_{len(shape)}",
              lambda x, w: [op("DenseBincount", binary_output=b)(x, tf.constant(4, tf.int64), v)
                            for b, v in [(False, w), (False, w[:0]), (True, w[:0])]],
              COUNTS, lambda _: ints(0, 6, *shape, dtype="s64"), small(*shape))
each_type("HistogramFixedWidth", lambda x, bounds: op("HistogramFixedWidth")(x, bounds, 5), COUNTS,
          [-9, 0, 2, 3, 4, 10, 50], [0, 10])
for low, high, count in (-5, 2, 7), (1, 25, 24), (-3, 6, 9), (2, 16, 7):
    each_type(f"HistogramFixedWidth_edges_from_{low}", lambda x, bounds: op("HistogramFixedWidth")(x, bounds, count),
              ["f32", "f64"],
              np.linspace(low, high, count + 1) * 0.3, [low * 0.3, high * 0.3])
case("HistogramFixedWidth_vast", lambda x: op("HistogramFixedWidth")(x, [-2 * 10**9, 2 * 10**9], 4),
     ints(-2**31, 2**31, 12))
