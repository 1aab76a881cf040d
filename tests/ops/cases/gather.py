"""Gathers and scatters."""
import numpy as np
import tensorflow as tf
from recording import COMPLEX, NUMBERS, TYPES, case, exactly, ints, nan, normal, raw, some

for dtype in NUMBERS + ["pred"]:
    case(f"read_{dtype}", lambda x, i: [
        raw.Gather(params=x, indices=i), raw.GatherV2(params=x, indices=i, axis=-1), raw.GatherNd(params=x, indices=i),
        raw.TensorScatterUpdate(tensor=x, indices=[[2], [0]], updates=x[:2])], some(dtype, 3, 3), ints(0, 3, 2, 2))


def combining(dtype):
    ops = [raw.TensorScatterAdd,
           raw.TensorScatterSub] + ([] if dtype in COMPLEX else [raw.TensorScatterMax, raw.TensorScatterMin])
    return lambda x, i, u: [op(tensor=x, indices=i, updates=u)
                            for op in ops] + [raw.ScatterNd(indices=i, updates=u, shape=[3, 2])]


for dtype in NUMBERS:
    case(f"write_{dtype}", combining(dtype), some(dtype, 3, 2), ints(0, 3, 5, 1), some(dtype, 5, 2))
for dtype in ["f16", "f32", "f64"]:
    case(f"write_nan_{dtype}", combining(dtype), exactly([[nan, 1], [2, 3], [nan, 0]], dtype),
         exactly([[0], [2]], "s32"), exactly([[1, nan], [nan, 4]], dtype))
case("ScatterNd_pred", lambda i, u: raw.ScatterNd(indices=i, updates=u, shape=[3]), ints(0, 3, 8, 1), some("pred", 8))

for dtype in ["s16", "s32", "s64"]:
    case(f"GatherV2_batches_{dtype}", lambda x, i: [
        raw.GatherV2(params=x, indices=i, axis=axis, batch_dims=batch)
        for axis, batch in [(1, 0), (1, 1), (2, 1), (3, 1), (2, 2), (-1, 2), (3, 3), (2, -1)]],
         normal(2, 2, 3, 2), ints(0, 2, 2, 2, 3, dtype=dtype))
case("GatherV2_scalar_index", lambda x, i: [raw.GatherV2(params=x, indices=i, axis=a) for a in range(3)],
     normal(2, 3, 4), ints(0, 2))
case("GatherV2_written_index", lambda x, n: [tf.gather(x, 2, axis=1), tf.gather(x, [[1]]),
                                             tf.zeros(tf.gather(tf.stack([n, 3]), [1]))], normal(2, 3), ints(0, 9))
case("gather_empty", lambda x, i, none: [
    raw.GatherV2(params=x, indices=i, axis=0), raw.GatherV2(params=x, indices=none, axis=1),
    raw.GatherNd(params=x, indices=tf.reshape(none, [0, 2]))], normal(2, 0), ints(0, 2, 3), ints(0, 2, 0))
case("GatherNd_depths",
     lambda x, i: [raw.GatherNd(params=x, indices=j) for d in range(4) for j in (i[..., :d], i[0, 0, :d])],
     normal(2, 3, 2), ints(0, 2, 2, 2, 3, dtype="s64"))
case("bad_indices_ignored", lambda x, i, u: [
    raw.GatherNd(params=x, indices=i, bad_indices_policy="IGNORE"),
    raw.ScatterNd(indices=i, updates=u, shape=[2, 3, 2], bad_indices_policy="IGNORE"),
    raw.TensorScatterAdd(tensor=x, indices=[[5, 0], [1, 1]], updates=u[:2], bad_indices_policy="IGNORE")],
     normal(2, 3, 2), exactly([[0, 1], [-1, 0], [1, 3], [1, 2], [2, 0]], "s32"), normal(5, 2))
case("scatter_depths", lambda x, i, u: [
    raw.TensorScatterAdd(tensor=x, indices=i, updates=u[..., 0, 0]),
    raw.TensorScatterUpdate(tensor=x, indices=i[..., :2], updates=u[..., 0, :]),
    raw.ScatterNdNonAliasingAdd(input=x, indices=i[..., :1], updates=u),
    raw.TensorScatterSub(tensor=x, indices=i[:0], updates=u[:0, :, 0, 0])],
     normal(2, 3, 2), ints(0, 2, 2, 3, 3, dtype="s64"), normal(2, 3, 3, 2))
case("Inplace",
     lambda x, i, v: [op(x=raw.DeepCopy(x=x), i=i, v=v) for op in (raw.InplaceAdd, raw.InplaceSub, raw.InplaceUpdate)],
     normal(3, 2), exactly([-1, 4, 2], "s32"), normal(3, 2))
case("SparseTensorDenseAdd",
     lambda i, v, b: raw.SparseTensorDenseAdd(a_indices=i, a_values=v, a_shape=np.int64([2, 3]), b=b),
     ints(0, 2, 5, 2, dtype="s64"), normal(5), normal(2, 3))
for dtype in ["s32", "f16", "f32", "c64"]:
    case(f"SparseTensorDenseMatMul_{dtype}", lambda i, v, b: [
        raw.SparseTensorDenseMatMul(a_indices=i, a_values=v, a_shape=np.int64(shape), b=b, adjoint_a=left,
                                    adjoint_b=right)
        for shape, left, right in [([4, 3], False, False), ([3, 5], True, False), ([2, 2], False, True)]],
         ints(0, 2, 5, 2, dtype="s64"), some(dtype, 5), some(dtype, 3, 2))
for dtype in ["pred", "u8", "s64", "f16", "f32", "c64"]:
    case(f"SparseToDense_{dtype}", lambda i, v, d: [
        raw.SparseToDense(sparse_indices=j, output_shape=shape, sparse_values=w, default_value=d,
                          validate_indices=False)
        for j, shape, w in [(i, [3, 3], v), (i, [3, 3], v[0]), (i[:, 0], [4], v), (i[0, 0], [3], v[1])]],
         ints(0, 3, 4, 2), some(dtype, 4), some(dtype))
for dtype in ["s32", "s64"]:
    case(f"InvertPermutation_{dtype}",
         lambda p: [raw.InvertPermutation(x=q) for q in (p, p[:0], np.array([1, 2, 0], TYPES[dtype]))],
         exactly([3, 0, 4, 1, 2], dtype))

case("written_index_out_of_range", lambda x: tf.gather(x, [0, 3]), normal(3), refused="index 3 is out of range")
case("gather_from_nothing", lambda x, i: tf.gather(x, i), normal(0, 2), ints(0, 1, 2), refused="is empty")
case("unknown_policy", lambda x, i: raw.GatherNd(params=x, indices=i, bad_indices_policy="WRAP"), normal(3),
     ints(0, 3, 2, 1), refused="WRAP")
case("no_permutation", lambda: raw.InvertPermutation(x=[0, 2, 2]), refused="no permutation")
