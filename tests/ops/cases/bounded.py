"""Ops on tensors whose sizes depend on data, with NaN in their padding."""
import inspect

import numpy as np
import tensorflow as tf
from recording import between, bools, case, exactly, inf, ints, nan, normal, raw
from selections import ROWS, flags, selecting, selector
from tensorflow.compiler.tf2xla.ops import gen_xla_ops as xla

TABLE, VECTOR, CUBE = normal(ROWS, 3), normal(ROWS), normal(ROWS, 2, 4)
UNIT, IDS = between(0.1, 0.9, ROWS), ints(0, 4, ROWS)


def calls(names, *arguments, **attrs):
    """Each op on these inputs, in the order of its signature."""
    def call(name):
        function = getattr(raw, name)
        return function(**dict(zip(inspect.signature(function).parameters, arguments)), **attrs)
    return [call(name) for name in names.split()]


def length(x):
    return tf.shape(x)[0]


def once(name, build, *inputs, **options):
    case(name, lambda keep, *rest: build(selector(keep), *rest), flags([1, 2, 3, 5]), *inputs, **options)


# Elementwise ops and broadcasting.

once("unary", lambda kept, x: calls(
    "Abs Acos Asin Asinh Atan Atanh BesselI0e BesselI1e Ceil Cos Cosh Digamma Elu Erf Erfc Erfinv Exp Expm1 "
    "FakeQuantWithMinMaxArgs Floor Inv IsFinite IsInf IsNan LeakyRelu Lgamma Log Log1p Ndtri Neg OnesLike Reciprocal "
    "Relu "
    "Relu6 Rint Round Rsqrt Selu Sigmoid Sign Sin Sinh Softplus Softsign Sqrt Square Tan Tanh ZerosLike Snapshot "
    "StopGradient PreventGradient Rank", (y := kept(x))) + [
        tf.acosh(y + 1), tf.cast(y * 9, tf.int8), raw.Bucketize(input=y, boundaries=[0.3, 0.6]),
        raw.CheckNumerics(tensor=y, message=""),
        raw.FakeQuantWithMinMaxVars(inputs=y, min=0.0, max=0.8), tf.identity_n([y, x]),
        raw.PlaceholderWithDefault(input=y, shape=[None])], UNIT)
once("binary", lambda kept, x, y: calls(
    "Add AddV2 Atan2 Div DivNoNan EluGrad Equal FloorDiv FloorMod Greater GreaterEqual LeakyReluGrad Less LessEqual "
    "Maximum "
    "Minimum Mod Mul MulNoNan NextAfter NotEqual Pow RealDiv ReciprocalGrad Relu6Grad ReluGrad RsqrtGrad SeluGrad "
    "SigmoidGrad "
    "SoftplusGrad SoftsignGrad SqrtGrad SquaredDifference Sub TanhGrad Xdivy Xlog1py Xlogy ApproximateEqual", kept(x),
    kept(y)), UNIT, UNIT)
once("special", lambda kept, x, y: [
    calls("BesselI0 BesselI1 GuaranteeConst", (a := kept(x))), calls("Igamma Igammac", a, (b := kept(y))),
    tf.math.polygamma(1.0, a), tf.math.zeta(a + 1, b), tf.math.betainc(a, b, a * b),
    raw.FakeQuantWithMinMaxVarsPerChannel(inputs=tf.stack([a, b], 1), min=[0.0, -1.0], max=[0.5, 1.0])], UNIT, UNIT)
once("accumulated", lambda kept, x: raw.AccumulateNV2(inputs=[kept(x), kept(x * x)], shape=[None]), VECTOR,
     reference=lambda keep, x: selector(keep)(x + x * x))
once("integers", lambda kept, i, j, p: [
    calls("BitwiseAnd BitwiseOr BitwiseXor LeftShift RightShift TruncateDiv TruncateMod", kept(i), kept(j)),
    calls("Invert PopulationCount", kept(i)), calls("LogicalAnd LogicalOr", kept(p), kept(i) > 9), ~kept(p)],
    ints(0, 30, ROWS), ints(1, 4, ROWS), bools(ROWS))
once("complex", lambda kept, x, y: calls("Angle ComplexAbs Conj Imag Real", tf.complex(kept(x), kept(y))), VECTOR,
     VECTOR)
selecting("choices", lambda kept, x, y: [
    raw.Select(condition=(a := kept(x))[:, 0] > 0, x=a, y=(b := kept(y))), tf.where(a > 0, b, 1.0), tf.add_n([a, b, a]),
    raw.ClipByValue(t=a, clip_value_min=-0.5, clip_value_max=0.5), tf.nn.bias_add(a, y[0]),
    tf.linalg.band_part(a, -1, 0),
    a[:, None] - b[None], a * y[0]], TABLE, TABLE)
for n, m in [(1, 4), (4, 1), (1, 0), (3, 3)]:
    case(f"broadcast_{n}_{m}",
         lambda x, y, n, m: [x[:n] + y[:m], tf.broadcast_to(x[:tf.minimum(n, m)], tf.shape(y[:m]))],
         VECTOR, normal(5), exactly(n, "s32"), exactly(m, "s32"))
for n in (1, 3):
    case(f"broadcast_to_static_{n}", lambda x, y, n: [x[:n] * y, tf.broadcast_to(x[:n], [2, 3])], VECTOR, normal(3),
         exactly(n, "s32"))

# Reductions, scans, ordering and products.

selecting("reductions", lambda kept, x, i: [
    [calls("Sum Mean Max Min Prod EuclideanNorm", (a := kept(x)), axes, keep_dims=axes == [0])
     for axes in ([0], [1], [0, 1])],
    calls("All Any", a > 0, [0]), calls("Sum Max Min", kept(i), [0]), tf.nn.l2_loss(a),
    raw.BiasAddGrad(out_backprop=a)], TABLE, IDS)
selecting("extremes", lambda kept, x, i: [
    calls("ArgMax ArgMin", (a := kept(x)), 0), tf.argmax(a, 1), tf.argmax(a - inf, 0), tf.reduce_mean(kept(i)),
    tf.reduce_logsumexp(a, 0), tf.nn.moments(a, [0]), tf.math.top_k(a[:, 0], 1), a[-1], a[0], a[length(a) // 2]], TABLE,
          IDS, empty=False)
case("wide_extremes", lambda i: [tf.range(tf.reduce_max(i % 5)), tf.range(5 - tf.reduce_min(i % 5))],
     ints(0, 99, 40, dtype="s64"))
selecting("scans", lambda kept, x: [
    [calls("Cumsum Cumprod CumulativeLogsumexp", kept(x), 0, reverse=back, exclusive=back) for back in (False, True)],
    calls("Softmax LogSoftmax", kept(x)), tf.nn.softmax(tf.transpose(kept(x)))], TABLE)
selecting("ordering", lambda kept, x, i: [
    tf.sort((a := kept(x))), tf.argsort(kept(i), direction="DESCENDING"), tf.math.top_k(a, tf.minimum(length(a), 2)),
    tf.math.top_k(x, length(a)), tf.math.top_k(a - inf, length(a)), tf.searchsorted(tf.sort(x), a)], VECTOR, IDS)
selecting("search", lambda kept, x: [tf.searchsorted(tf.sort(kept(x)), tf.concat([x, [inf]], 0), side)
                                     for side in ("left", "right")], VECTOR, empty=False)
selecting("statistics", lambda kept, x: [
    [raw.NthElement(input=(a := kept(x)), n=length(a) // 2, reverse=back) for back in (False, True)],
    tf.histogram_fixed_width(kept(x), [-1.0, 1.0], 4)
], VECTOR, empty=False)
case("sparse_product", lambda x, w: tf.sparse.sparse_dense_matmul(tf.sparse.from_dense(tf.nn.relu(x)), w), TABLE,
     normal(3, 2))
selecting("products", lambda kept, x, c, w: [
    (a := kept(x)) @ w, tf.matmul(a, a, transpose_a=True), tf.matmul(a, a, transpose_b=True),
    calls("BatchMatMul BatchMatMulV2", (b := kept(c)), b, adj_y=True),
    raw.BatchMatMulV3(x=b, y=c[:1], Tout=tf.float32, adj_x=True),
    tf.einsum("ni,njk->ijk", a, b), tf.einsum("ni,mi->mn", a, x), tf.einsum("...jk,...jk->...", b, c[:1]),
    tf.einsum("ni->i", a)],
    TABLE, CUBE, normal(3, 2))

# Shapes and movement.

selecting("shapes", lambda kept, c: [
    tf.shape((a := kept(c)), tf.int64), raw.ShapeN(input=[a, c]), tf.size(a), tf.reshape(a, [-1]),
    tf.reshape(a, [-1, 4]),
    tf.reshape(a, [length(a), -1]), tf.reshape(a, [2, -1]), tf.reshape(a, [4, length(a), 2]),
    tf.reshape(a, [length(a) * 2, 4]),
    tf.reshape(tf.transpose(a), [-1, 2]), tf.reshape(tf.reshape(a, [-1]), tf.shape(a)), tf.expand_dims(a, -3),
    tf.reshape(a[:, None, 0, 0] * a[None, :, 1, 1], [-1]), tf.squeeze(a[:, :1], 1), tf.ensure_shape(a, [None, 2, 4]),
    tf.zeros(tf.shape(a)[1:]), tf.transpose(a, [1, 2, 0]), raw.ConjugateTranspose(x=a, perm=[1, 0, 2])], CUBE)
case("sizes_become_static", lambda keep, x: [
    tf.squeeze((a := selector(keep)(x)), 0), tf.ensure_shape(a, [1, 3]), tf.reshape(a, [3]), tf.unstack(a, num=1),
    tf.reshape(a[:, 0], []), tf.concat([a, x[:1]], 1)], flags([4]), TABLE)
for size in (-1, 2):
    case(f"reshape_to_run_time_size_{size}", lambda x, n, m: tf.reshape(x, [tf.minimum(n, 6), tf.minimum(m, 9)]),
         TABLE, exactly(size, "s32"), exactly(9, "s32"))
selecting("makers", lambda kept, x, i: [
    tf.fill([(n := length(kept(x))), 2], x[0]), raw.Empty(shape=[n], dtype=tf.float32, init=True), tf.range(n),
    tf.range(n, 0, -1),
    tf.range(n, 9, 2), tf.range(0, 9, n + 1), tf.range(0.5, tf.cast(n, tf.float32) + 1, 0.75), tf.range(n, n + 2),
    tf.one_hot(kept(i), 4), tf.one_hot(i, n, axis=0), tf.sequence_mask(tf.minimum(i, 5)), tf.eye(n),
    tf.linalg.diag_part(tf.ones([n, 2]) * x[:2]),
    [f([2, n], [1, 2]) for f in (tf.random.stateless_uniform, tf.random.stateless_normal)],
    [tf.shape(y) for y in calls("RandomUniform RandomStandardNormal TruncatedNormal", [n, 2], dtype=tf.float32)],
    raw.RandomUniformInt(shape=[n], minval=3, maxval=4)], VECTOR, IDS)
selecting("joins", lambda kept, x, y: [
    tf.concat([(a := kept(x)), y[:1], (b := kept(y)), a], 0), raw.Concat(concat_dim=1, values=[a, b]),
    tf.stack([a, b], 1),
    tf.unstack(a, axis=1), tf.split(a, 3, 1), tf.split(tf.concat([a, b], 0), 2), tf.split(x, [length(a), -1]),
    tf.split(a, [1, 2], 1), tf.tile(a, [2, 2]), tf.tile(x[:2], [length(a), 1]), tf.tile(x[:1], [length(a), 1]),
    tf.pad(a, [[1, 2], [0, 1]]), raw.PadV2(input=a, paddings=[[ROWS - length(a), 0], [0, 0]], constant_values=7.0),
    tf.pad(x, [[0, length(a)], [length(a), 0]]), tf.reverse(a, [0, 1]), tf.roll(a, [-5, 1], [0, 1]),
    tf.slice(x, [length(a), 1], [-1, 2]), tf.slice(a, [0, 1], [length(a) // 2, -1])], TABLE, TABLE)
selecting("sequences_reversed", lambda kept, x, n: tf.reverse_sequence(kept(x), kept(n), 1, 0), TABLE, IDS)
selecting("repeat", lambda kept, x, i: tf.repeat(kept(x), tf.minimum(kept(i), 3)), VECTOR, IDS, empty=False)
selecting("slices", lambda kept, x: [
    (a := kept(x))[1:], a[:-1], a[-2:], a[:3, 1], a[::2], a[::-1], a[-2::-2], a[1:9, None], a[5:1:-1], a[:2**31 - 1],
    a[..., 1:]], TABLE)
for i, j in [(-8, 2), (-1, 1), (1, -2), (3, 7), (5, -9), (9, 0)]:
    case(f"moving_ranges_{i}_{j}", lambda x, i, j: [
        x[i:i + 2], x[i:i - 2], x[i:i - 3:-1], x[i:j], x[i:j:-2], x[j::3, i:], x[i:i + 5:2], x[i:][:j],
        tf.gradients(tf.reduce_sum(x[i:j:2, j:] ** 2) + tf.reduce_sum(x[i:i - 2:-1]), x),
        raw.TensorStridedSliceUpdate(input=x, begin=[i], end=[j], strides=[1], value=-x[i:j])], TABLE,
         exactly(i, "s32"), exactly(j, "s32"))
selecting("gradients", lambda kept, x: tf.gradients(
    tf.reduce_mean(tf.concat([(a := kept(x))[1:] * x[0], tf.exp(a) + 1], 0) ** 2), a), TABLE, empty=False)
once("broadcast_axes", lambda kept, x: [
    raw.BroadcastGradientArgs(s0=tf.shape((a := kept(x))), s1=[3]),
    raw.BroadcastGradientArgs(s0=tf.shape(a[:, :1]), s1=tf.shape(a))], TABLE)

# Choosing, gathering and scattering.

selecting("where", lambda kept, c: [tf.where(kept(c) > 0), tf.where(tf.transpose(kept(c))[0] > 0),
                                    tf.boolean_mask(kept(c), kept(c) > 0)],
          CUBE)
ODD = exactly([1, nan, -0.0, nan, 3, 0])
selecting("unique", lambda kept, i, x, t: [
    calls("Unique UniqueWithCounts", kept(i), out_idx=tf.int64), tf.unique_with_counts(kept(x)), tf.unique(kept(i) > 1),
    calls("UniqueV2 UniqueWithCountsV2", kept(t), [0]), raw.UniqueV2(x=t, axis=[1]),
    raw.ListDiff(x=i, y=kept(i)), raw.ListDiff(x=kept(x), y=x[1:3]), raw.ListDiff(x=kept(i), y=[99, 1])],
    exactly([1, 3, 1, 3, 0, 3], "s32"), ODD, ints(0, 2, ROWS, 2))
selecting("partitions", lambda kept, x, i: [
    (parts := tf.dynamic_partition(kept(x), kept(i), 4)),
    (places := tf.dynamic_partition(tf.range(length(kept(i))), kept(i), 4)),
    tf.dynamic_stitch(places, parts), raw.ParallelDynamicStitch(indices=places, data=parts),
    tf.dynamic_stitch([tf.range(4), kept(i) % 4], [x[:4], kept(x)])], TABLE, IDS)
selecting("gathers", lambda kept, x, i: [
    tf.gather(x, kept(i)), tf.gather(kept(x), [2, 0], axis=1), raw.Gather(params=x, indices=kept(i)),
    tf.gather(kept(x), kept(i) % 3, batch_dims=1), tf.gather_nd(x, tf.stack([kept(i), kept(i) % 3], 1))], TABLE, IDS)
ORDER = exactly([2, 5, 0, 3, 1, 4], "s32")
selecting("scatters", lambda kept, x, y, i: [
    calls("TensorScatterAdd TensorScatterSub TensorScatterMax TensorScatterMin TensorScatterUpdate", x,
          (at := kept(i)[:, None]), kept(y)),
    tf.scatter_nd(at, kept(y), [ROWS + length(at), 3]),
    raw.SparseToDense(sparse_indices=kept(i), output_shape=[ROWS], sparse_values=kept(y)[:, 0],
                      default_value=2.0, validate_indices=False),
    tf.math.invert_permutation(tf.argsort(kept(i)))], TABLE, TABLE, ORDER)
once("scatter_into_bounded", lambda kept, x, y: tf.tensor_scatter_nd_add(tf.transpose(kept(x)), [[1]], kept(y)[None]),
     TABLE, VECTOR)


def variable_updates(kept, y, i, v):
    at, rows = kept(i), kept(y)
    done = [raw.ResourceGather(resource=v.handle, indices=at, dtype=tf.float32),
            raw.ResourceGatherNd(resource=v.handle, indices=at[:, None], dtype=tf.float32)]
    results = list(done)
    for name in "ScatterUpdate ScatterAdd ScatterSub ScatterNdUpdate ScatterNdSub ScatterNdAdd".split():
        with tf.control_dependencies(done):
            done = calls("Resource" + name, v.handle, at[:, None] if "Nd" in name else at, rows * len(name))
    with tf.control_dependencies(done):
        done = [raw.ResourceStridedSliceAssign(ref=v.handle, begin=[0], end=[length(at) // 2], strides=[1],
                                               value=rows[:length(at) // 2])]
    with tf.control_dependencies(done):
        return results + [v.read_value()]


selecting("variables", variable_updates, TABLE, ORDER, variables=[TABLE])
SORTED = exactly([0, 0, 2, 2, 3, 5], "s32")
selecting("segments", lambda kept, x, i, s: [
    calls("UnsortedSegmentSum UnsortedSegmentProd UnsortedSegmentMax UnsortedSegmentMin", kept(x), kept(i),
          length(kept(i)) + 4),
    calls("SegmentSum SegmentProd SegmentMean SegmentMax SegmentMin", kept(x), (ids := tf.minimum(kept(s), 7))),
    calls("SparseSegmentSum SparseSegmentMean SparseSegmentSqrtN", x, kept(i), ids),
    calls("SparseSegmentSumWithNumSegments SparseSegmentMeanWithNumSegments SparseSegmentSqrtNWithNumSegments", x,
          kept(i), ids, 7),
    raw.Bincount(arr=kept(i), size=length(ids), weights=kept(x)[:, 0]), tf.math.bincount(kept(i), maxlength=9),
    raw.DenseBincount(input=tf.stack([kept(i), ids], 1), size=length(ids) + 1, weights=tf.zeros([0]))], TABLE, IDS,
          SORTED)


def looked_up(kept, i):
    table = raw.HashTableV2(key_dtype=tf.int32, value_dtype=tf.float32)
    with tf.control_dependencies([raw.LookupTableImportV2(table_handle=table, keys=[1, 3], values=[0.5, 2.5])]):
        return raw.LookupTableFindV2(table_handle=table, keys=kept(i), default_value=-1.0)


once("table", looked_up, IDS)

# Batches of images and matrices, and windows along a bounded axis.

IMAGES, FILTER = between(0, 1, ROWS, 4, 4, 3), normal(2, 3, 3, 2)
selecting("images", lambda kept, x, w: [
    tf.nn.conv2d((a := kept(x)), w, 2, "SAME"), tf.nn.depthwise_conv2d(a, w, [1] * 4, "VALID"),
    tf.nn.max_pool2d(a, 2, 2, "SAME"),
    tf.nn.avg_pool2d(a, 3, 1, "SAME"), tf.nn.conv3d(a[:, None], w[None], [1] * 5, "VALID"),
    tf.nn.max_pool3d(a[..., None], 2, 1, "VALID"),
    tf.nn.avg_pool3d(a[..., None], 2, 1, "VALID"),
    calls("ResizeArea ResizeBicubic ResizeBilinear ResizeNearestNeighbor", a, [2, 5]),
    calls("AdjustContrastv2 AdjustHue AdjustSaturation", a, 0.4), calls("RGBToHSV HSVToRGB LRN", a),
    tf.nn.depth_to_space(tf.nn.space_to_depth(a, 2), 2),
    tf.image.extract_patches(a, [1, 2, 2, 1], [1, 2, 2, 1], [1] * 4, "VALID"),
    [y[0] for y in calls("FusedBatchNorm FusedBatchNormV2 FusedBatchNormV3", a, *[x[0, 0, i] for i in range(4)],
                         is_training=False)]],
    IMAGES, FILTER, empty=False)
selecting("more_images", lambda kept, x, w: [
    tf.nn.conv2d_transpose((a := kept(x))[:, :2, :2, :2], w, [length(a), 4, 4, 3], 2),
    tf.pad(a, [[0, 0], [1, 2], [0, 1], [0, 0]], "REFLECT"), tf.image.resize(a, [2, 3], antialias=True)
], IMAGES, FILTER, empty=False)
selecting("batch_statistics", lambda kept, x: [
    y[:3] for y in calls("FusedBatchNorm FusedBatchNormV3", kept(x)[:, :length(kept(x))],
                         *[x[0, 0, i] for i in range(4)],
                         exponential_avg_factor=0.25)], IMAGES, empty=False)
selecting("dilated", lambda kept, x, w: [
    tf.nn.atrous_conv2d((a := kept(x)), w, 2, "SAME"), (blocks := tf.space_to_batch(a, [2, 3], [[0, 0], [1, 1]])),
    tf.batch_to_space(blocks, [2, 3], [[1, 0], [0, 2]]),
    tf.nn.convolution(a[None, :, 0, 0], w[0], 1, "SAME", dilations=3),
    tf.nn.dilation2d(a, w[..., 0], [1] * 4, "SAME", "NHWC", [1] * 4),
    raw.MaxPoolV2(input=a, ksize=[1, 2, 2, 1], strides=[1] * 4, padding="VALID")], IMAGES, FILTER, empty=False)
for height, width in [(1, 1), (3, 7), (8, 5)]:
    case(f"resized_crop_{height}_{width}", lambda x, h, w: [
        calls("ResizeBilinear ResizeNearestNeighbor", image, size, **options)
        for image, size in [(x[:, :h, 1:w + 1], [5, 1]), (x, tf.minimum([w, h], 9))]
        for options in ({}, {"align_corners": True}, {"half_pixel_centers": True})], normal(1, 8, 8, 2),
         exactly(height, "s32"), exactly(width, "s32"))
for n in (7, 8, 29):
    case(f"audio_{n}", lambda x, n: [
        (power := raw.AudioSpectrogram(input=x[:n], window_size=8, stride=3, magnitude_squared=True)),
        raw.Mfcc(spectrogram=power, sample_rate=16000, filterbank_channel_count=3, dct_coefficient_count=2)],
         normal(32, 2), exactly(n, "s32"), slack=10)
for n in range(3, 9):
    case(f"windows_{n}", lambda x, w, n: [
        [[tf.nn.conv2d(x[:, :n], w, [1, step, 1, 1], padding), tf.nn.max_pool2d(x[:, :n], [3, 1], [step, 1], padding)]
         for padding in ("SAME", "VALID") for step in (1, 2, 3)], tf.nn.avg_pool2d(x[:, :n], [2, 1], [2, 1], "VALID"),
        [tf.nn.avg_pool2d(x[:, :n], [3, 1], [step, 1], "SAME") for step in (1, 2, 3)],
        [tf.pad(x[:, :n], [[0, 0], [2, tf.minimum(n // 3, 2)], [0, 0], [0, 0]], mode) for mode in ("REFLECT",
                                                                                                   "SYMMETRIC")],
        tf.nn.conv2d(x[:, :n], w, 2, [[0, 0], [2, 1], [0, 0], [0, 0]])], normal(1, 8, 1, 2), normal(3, 1, 2, 1),
         exactly(n, "s32"))
selecting("crops", lambda kept, x, boxes, i: tf.image.crop_and_resize(x, kept(boxes), kept(i), [2, 2]), IMAGES,
          between(0, 1, ROWS, 4), IDS)
selecting("losses", lambda kept, x, y, i: [
    raw.SoftmaxCrossEntropyWithLogits(features=kept(x), labels=kept(y)),
    calls("SparseSoftmaxCrossEntropyWithLogits", kept(x), kept(i)),
    raw.InTopKV2(predictions=kept(x), targets=kept(i), k=2), tf.linalg.cross(kept(x), kept(y))], TABLE, TABLE,
          ints(0, 3, ROWS))
once("matrices", lambda kept, x: [
    calls("Cholesky MatrixDeterminant MatrixInverse",
          (m := tf.matmul((a := kept(x)), a, transpose_b=True) + tf.eye(2))), tf.linalg.solve(m, a),
    calls("LogMatrixDeterminant", m), tf.abs(tf.linalg.qr(m).r), tf.linalg.triangular_solve(m, a),
    tf.linalg.diag(tf.linalg.diag_part(m)), calls("FFT IFFT FFT2D IFFT2D", tf.complex(a, a * a)),
    tf.signal.irfft(tf.signal.rfft(a)),
    tf.signal.irfft2d(tf.signal.rfft2d(a))], CUBE)


def boxes(rng):
    corners = rng.uniform(0, 0.3, (ROWS, 2))
    return np.concatenate([corners, corners + 0.4], 1).astype(np.float32)


selecting("suppression", lambda kept, b, s, o, n: [
    raw.NonMaxSuppression(boxes=kept(b), scores=kept(s), max_output_size=3),
    calls("NonMaxSuppressionV2", kept(b), kept(s), n, 0.6),
    calls("NonMaxSuppressionV3 NonMaxSuppressionV4", kept(b), kept(s), 9, 0.5, 0.2),
    calls("NonMaxSuppressionV5", kept(b), kept(s), n, 0.9, 0.1, 0.5),
    calls("NonMaxSuppressionV4", kept(b), kept(s), tf.minimum(n, 5), 0.9, -inf, pad_to_max_output_size=True),
    calls("NonMaxSuppressionWithOverlaps", tf.transpose(kept(tf.transpose(kept(o)))), kept(s), 4, 0.5, 0.0),
    tf.image.combined_non_max_suppression(kept(b)[None, :, None], kept(s)[None, :, None], 3, 4)], boxes, UNIT,
          between(0, 1, ROWS, ROWS), exactly(2, "s32"))

case("xla_sizes", lambda x, n: [
    tf.reduce_sum((a := xla.xla_set_dynamic_dimension_size(x, 0, n))), a,
    xla.xla_remove_dynamic_dimension_size(a, 0)[:2], tf.range(xla.xla_set_bound(n, 5))],
    VECTOR, exactly(3, "s32"), reference=lambda x, n: [tf.reduce_sum(x[:n]), x[:n], x[:2], tf.range(n)])


def logged(kept, x):
    with tf.control_dependencies([raw.Assert(condition=True, data=[kept(x)]), tf.strings.format("{}", kept(x))]):
        return raw.Print(input=kept(x), data=[], first_n=0)


once("logs", logged, VECTOR)

once("not_opted_in", lambda kept, x: tf.linalg.svd(kept(x)), TABLE, refused="f32[<=6,3], whose size depends on data")
once("bounded_axes_input", lambda kept, x, i: raw.Sum(input=x, axis=kept(i)), TABLE, IDS,
     refused="whose size depends on data")
once("wrong_axis", lambda kept, x: tf.linalg.det(tf.matmul(kept(x), kept(x), transpose_b=True)), TABLE,
     refused="needs a fixed size on its axis 0")
once("rank_varies", lambda kept, x: tf.squeeze(kept(x)), TABLE, refused="the rank of its result depends on data")
case("no_bound", lambda n: tf.zeros([n * 2, 300]), exactly(2, "s32"), refused='no bound is known for tensor "mul:0"')
