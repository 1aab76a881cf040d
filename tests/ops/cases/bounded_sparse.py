"""Sparse and ragged tensors whose indices and rows are known only at run time."""
import numpy as np
import tensorflow as tf
from recording import between, case, exactly, ints, normal, raw
from selections import ROWS, selecting

# Row 0 is never kept, and rows 2 and 4 of the result have no entry.
PLACES = exactly([[4, 3], [3, 1], [0, 2], [3, 0], [1, 1], [0, 0]], "s64")
SHAPE, VALUES, IDS, TABLE = np.int64([5, 4]), normal(ROWS), ints(0, 7, ROWS), normal(7, 2)


def parts(tensors):
    return tf.nest.flatten(tensors, expand_composites=True)


def of(name, build, values=VALUES, *more, **options):
    selecting(name, lambda kept, at, v, *rest: parts(build(tf.SparseTensor(kept(at), kept(v), SHAPE), *rest)), PLACES,
              values, *more, **options)


of("moved", lambda s: [
    tf.sparse.reorder(s), tf.sparse.transpose(s), tf.sparse.reshape(s, [2, -1, 5]), tf.sparse.slice(s, [1, 0], [9, 2]),
    [tf.sparse.concat(axis, [(ordered := tf.sparse.reorder(s)), ordered * 2.0]) for axis in (0, -1)]])
of("filled", lambda s: list(raw.SparseFillEmptyRows(indices=s.indices, values=s.values, dense_shape=SHAPE,
                                                    default_value=7.0)))
of("arithmetic", lambda s, d: [
    s * d[0], s / d, tf.sparse.add(s, d), raw.SparseDenseCwiseAdd(sp_indices=s.indices, sp_values=s.values,
                                                                  sp_shape=SHAPE, dense=d),
    [f(s, axis, keepdims=axis == 0) for f in (tf.sparse.reduce_sum, tf.sparse.reduce_max) for axis in (0, 1, None)]],
   VALUES, between(1, 2, 5, 4))
of("counts", lambda s: [
    raw.SparseBincount(indices=s.indices[:, :rank], values=s.values, dense_shape=SHAPE[:rank], size=5, weights=weights)
    for rank in (1, 2) for weights in (tf.zeros([0]), tf.cast(s.values, tf.float32))], IDS)
of("embeddings", lambda s, table: [
    tf.nn.safe_embedding_lookup_sparse(table, (ids := tf.sparse.reorder(s))),
    tf.nn.safe_embedding_lookup_sparse(table, ids, ids.with_values(tf.cast(ids.values - 1, tf.float32)), "sqrtn", 2)],
   IDS, TABLE)
selecting("bounded_batch", lambda kept, ids, table: [
    tf.nn.safe_embedding_lookup_sparse(table, (s := tf.sparse.from_dense(kept(ids) // 3))), tf.sparse.reduce_sum(s, 1)],
          ints(0, 7, ROWS, 2), TABLE, empty=False)
case("unchecked_embeddings", lambda ids, table: tf.nn.embedding_lookup_sparse(table, tf.sparse.from_dense(ids), None),
     ints(0, 3, 4, 9), TABLE)


def ragged(name, build, *more, **options):
    """build takes the selected rows of a matrix, each cut to a length of its own."""
    selecting(name, lambda kept, x, n, *rest: parts(build(
        tf.RaggedTensor.from_tensor(kept(x), tf.minimum(kept(n), 3)), *rest)), ints(0, 7, ROWS, 3),
              exactly([3, 2, 0, 3, 1, 1], "s32"), *more, **options)


def nested(rows):
    return tf.RaggedTensor.from_row_splits(rows, tf.stack([0, rows.nrows() // 3, rows.nrows()]), validate=False)


def by_row_ids(rows):
    return tf.RaggedTensor.from_value_rowids(rows.values, rows.value_rowids(), rows.nrows() + 1, validate=False)


ragged("to_dense", lambda r, table: [
    r.to_tensor(), r.to_tensor(-1, shape=[5, 2]), r.to_tensor(shape=[r.nrows() // 2, -1]), nested(r).to_tensor(),
    tf.gather(table, r).to_tensor(table[0])], TABLE)
ragged("row_ids", lambda r: [by_row_ids(r).to_tensor(9), nested(by_row_ids(r)).to_tensor()], empty=False)
ragged("to_sparse", lambda r: [r.to_sparse(), nested(r).to_sparse()])
ragged("rows", lambda r: [tf.gather(r, tf.range(r.nrows())[::-2]), tf.gather(nested(r), [1, 1, 0]), r[:, -2:]])
ragged("counted", lambda r: [
    raw.RaggedBincount(splits=r.row_splits, values=r.values, size=5, weights=weights)
    for weights in (tf.zeros([0]), tf.cast(r.values, tf.float32))], empty=False)
selecting("ranges", lambda kept, i: parts([
    tf.ragged.range((n := tf.clip_by_value(kept(i), 0, 6))), tf.ragged.range(n, 2, -2),
    tf.ragged.range(1, 7, n + 1)]), IDS)
case("real_ranges", lambda x: parts(tf.ragged.range(tf.minimum(x, 3.0))), between(0, 3, 2),
     refused="must be known at compile time")
