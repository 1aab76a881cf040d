"""Cases that run one op on many element types, a result or more for each."""
import numpy as np
import tensorflow as tf
from recording import INTEGERS, TYPES, case, exactly, raw, some


def op(name, **attrs):
    """A raw op that takes its tensors by position."""
    function = getattr(raw, name)
    names = [n for n in function.__signature__.parameters if n not in attrs]
    return lambda *tensors: function(**dict(zip(names, tensors)), **attrs)


def widened(build, dtype):
    """For a type that the op allows but has no CPU kernel for."""
    narrow, wide = tf.as_dtype(TYPES[dtype]), tf.int64 if dtype in INTEGERS else tf.float32

    def recast(tensors, old, new):
        return [tf.cast(t, new) if t.dtype == old else t for t in tf.nest.flatten(tensors)]
    return lambda *tensors: recast(build(*recast(tensors, narrow, wide)), wide, narrow)


def each_type(name, build, dtypes, *inputs, no_kernel=(), reference=None, **options):
    """An input is a function from a type's name to one of recording's inputs, or a list of values."""
    def for_all(builds):
        return lambda *xs: [b(*xs[i * len(inputs):(i + 1) * len(inputs)]) for i, b in enumerate(builds)]
    answer = reference or build
    answers = [widened(answer, dtype) if dtype in no_kernel else answer for dtype in dtypes]
    makers = [make(dtype) if callable(make) else exactly(make, dtype) for dtype in dtypes for make in inputs]
    case(name, for_all([build] * len(dtypes)), *makers, reference=for_all(answers), **options)


def small(*shape):
    return lambda dtype: some(dtype, *shape)


def pairs(values):
    """Two inputs that broadcast to every pair of the values."""
    return np.reshape(values, [-1, 1]), values
