"""Tensors whose sizes depend on data, for the cases about bounded sizes."""
import numpy as np
import tensorflow as tf
from recording import case, exactly

ROWS = 6
# Row 0 is never kept, since it is what the padding of a selection repeats.
SELECTIONS = {"none": [], "one": [4], "some": [1, 2, 3, 5]}


def flags(rows):
    return exactly(np.isin(np.arange(ROWS), rows), "pred")


def selector(keep):
    """A function that keeps those rows of a tensor. The others, and so the padding, are NaN or wild."""
    places = tf.reshape(tf.where(keep), [-1])

    def kept(x):
        x = tf.convert_to_tensor(x)
        wild = True if x.dtype.is_bool else 99 if x.dtype.is_integer else np.nan
        each_row = tf.reshape(keep, [-1] + [1] * (x.shape.rank - 1))
        return tf.gather(tf.where(each_row, x, tf.constant(wild, x.dtype)), places)
    return kept


def selecting(name, build, *inputs, empty=True, **options):
    """Records build(kept, *inputs) for each selection; `empty` is false where TensorFlow needs a row."""
    for label, rows in SELECTIONS.items():
        if rows or empty:
            case(f"{name}_{label}", lambda keep, *rest: build(selector(keep), *rest), flags(rows), *inputs, **options)
