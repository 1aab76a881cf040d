"""Sparse and ragged tensors whose indices and rows are constants, and sets of constants."""
import numpy as np
import tensorflow as tf
from recording import between, case, exactly, ints, normal, raw

SORTED = [[0, 0, 1], [0, 2, 0], [0, 2, 4], [2, 0, 3], [2, 1, 1], [3, 2, 2]]
SHUFFLED = [SORTED[i] for i in (4, 0, 5, 2, 1, 3)]
OTHER = [[0, 2, 0], [1, 1, 1], [2, 1, 1], [3, 2, 4]]
SHAPE = np.array([4, 3, 5], np.int64)
SIX, FOUR = normal(6), normal(4)


def sparse(indices, values, shape=SHAPE):
    return tf.SparseTensor(np.array(indices, np.int64).reshape(-1, len(shape)), values, shape)


def parts(tensors):
    return tf.nest.flatten(tensors, expand_composites=True)


def of(name, build, indices=SORTED, *more):
    case(name, lambda values, *rest: parts(build(sparse(indices, values), *rest)), normal(len(indices)), *more)


of("reorder", tf.sparse.reorder, SHUFFLED)
of("reshape", lambda s: [tf.sparse.reshape(s, [6, -1]), tf.sparse.reshape(s, [60])])
of("concat", lambda s, v: [tf.sparse.concat(axis, [s, sparse(OTHER, v)]) for axis in (0, -1)], SORTED, FOUR)
of("slice", lambda s: [tf.sparse.slice(s, [0, 1, 0], [3, 9, 4]), tf.sparse.slice(s, [9, 0, 0], [1, 1, 1])])
of("split", lambda s: tf.sparse.split(s, 3, 2))
of("fill_empty_rows", lambda s, d: list(raw.SparseFillEmptyRows(
    indices=s.indices, values=s.values, dense_shape=s.dense_shape, default_value=d)), SHUFFLED, normal())
of("add", lambda s, v: tf.sparse.add(s, sparse(OTHER, v)), SORTED, FOUR)
of("extremes", lambda s, v: [f(s, sparse(OTHER, v)) for f in (tf.sparse.maximum, tf.sparse.minimum)], SORTED, FOUR)
of("with_dense", lambda s, d, k: [s * d, s / k, raw.SparseDenseCwiseAdd(
    sp_indices=s.indices, sp_values=s.values, sp_shape=s.dense_shape, dense=d)], SHUFFLED, normal(3, 1), between(1, 2))
of("softmax", tf.sparse.softmax, SHUFFLED)
for indices in (SHUFFLED, []):
    of(f"reduce_{len(indices)}", lambda s: [
        f(s, axis, keepdims=keeps, output_is_sparse=is_sparse) for f in (tf.sparse.reduce_sum, tf.sparse.reduce_max)
        for axis, keeps, is_sparse in [(-1, False, False), ([0, 2], True, False), (None, False, False), (1, True, True),
                                       ([1, 2], False, True)]], indices)
case("add_with_threshold", lambda x: [x, *parts(tf.sparse.add(
    sparse(SORTED, [.1, 2., 3., 4., 5., 6.]), sparse(OTHER, [-2.25, .1, -4., 1.]), threshold=0.5))], normal())
case("fed_indices", lambda i, v: parts(tf.sparse.reorder(tf.SparseTensor(i, v, SHAPE))), exactly(SHUFFLED, "s64"), SIX)
case("fed_softmax", lambda i, v: parts(tf.sparse.softmax(tf.SparseTensor(i, v, SHAPE))), exactly(OTHER, "s64"), FOUR,
     refused="must be known at compile time")

MATRIX = [[0, 0], [0, 1], [0, 3], [2, 0], [2, 1], [2, 2]]
for binary in (False, True):
    case(f"bincount_{binary}", lambda v, w: [
        raw.SparseBincount(indices=np.array(MATRIX, np.int64)[:, :rank], values=v,
                           dense_shape=np.array([3, 4], np.int64)[:rank],
                           size=3, weights=weights, binary_output=binary)
        for rank in (1, 2) for weights in ([tf.zeros([0])] if binary else [tf.zeros([0]), w])] + [
        raw.RaggedBincount(splits=np.array([0, 4, 4, 6], np.int64), values=v, size=3,
                           weights=tf.zeros([0]) if binary else w,
                           binary_output=binary)], ints(0, 4, 6), SIX)

A, B = np.array([[5, 1, 5, 2], [7, 7, 7, 7], [3, -4, 0, 9]], np.int32), np.array([[2, 5, 8], [1, 2, 3], [9, 9, -4]],
                                                                                 np.int32)
case("sets", lambda: parts([
    tf.sets.intersection(A, B), tf.sets.union(A, sparse(MATRIX, [9, 1, 1, 3, 6, 6], [3, 4])), tf.sets.difference(A, B),
    tf.sets.difference(tf.sparse.from_dense(A), tf.sparse.from_dense(B), aminusb=False),
    tf.sets.size(sparse(MATRIX, [9, 1, 1, 3, 6, 7], [3, 4]))]))

case("range", lambda: parts([
    tf.ragged.range([2, 0, 3]), tf.ragged.range(np.int64([9, 1, -4]), np.int64(2), np.int64([-3, -1, 4])),
    tf.ragged.range(0.1, [1.0, -1.0, 0.4], 0.3), tf.ragged.range(3), tf.ragged.range(tf.zeros([0], tf.int32))]))
case("fed_range", lambda n: parts(tf.ragged.range(n)), ints(0, 4, 3), refused="no bound is known")


def nested(values):
    return tf.RaggedTensor.from_nested_row_splits(values, [[0, 2, 2, 4], [0, 3, 3, 4, 6]], validate=False)


def by_row_ids(values):
    return tf.RaggedTensor.from_value_rowids(values, [0, 0, 0, 2, 3, 3], nrows=5, validate=False)


case("gather", lambda v: parts([tf.gather(nested(v), [2, 0, 1, 2]), list(raw.RaggedGather(
    params_nested_splits=[np.int64([0, 3, 3, 6])], params_dense_values=v, indices=[[2, 1], [0, 0], [1, 2]],
    OUTPUT_RAGGED_RANK=2))]), normal(6, 2))
case("to_tensor",
     lambda v, d: [nested(v).to_tensor(), nested(v).to_tensor(d, shape=[2, 3, 2, None]), by_row_ids(v).to_tensor(d),
                   by_row_ids(v[:, 0]).to_tensor(shape=[None, 4])], normal(6, 2), normal(2))
case("to_sparse", lambda v: parts([nested(v).to_sparse(), nested(v[:, 0]).to_sparse()]), normal(6, 2))
case("fill_ragged_rows", lambda v, d: list(raw.RaggedFillEmptyRows(
    value_rowids=np.int64([0, 0, 2, 2, 2, 4]), values=v, nrows=6, default_value=d)), SIX, normal())
