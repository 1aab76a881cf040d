"""The 8-bit floats and 4-bit integers, which are only stored, moved and cast."""
import ml_dtypes
import numpy as np
import tensorflow as tf
from recording import case, exactly, inf, nan

for name, dtype in [("e4m3fn", ml_dtypes.float8_e4m3fn), ("e5m2", ml_dtypes.float8_e5m2)]:
    weights = np.array([[1, 2, -0.5], [0.015625, 448, 0]], dtype)
    case(f"stored_{name}", lambda: tf.cast(tf.reshape(tf.identity(weights), [3, 2]), tf.float32))
    case(f"rounded_{name}", lambda x: tf.cast(tf.cast(x, tf.as_dtype(dtype)), tf.float32),
         exactly([0.3, -17, 1e-4, 460, 1e6, inf, nan]))
for name, values in [("int4", [-8, -1, 0, 7]), ("uint4", [0, 9, 15, 1])]:
    dtype = getattr(ml_dtypes, name)
    case(f"stored_{name}", lambda: [tf.cast(np.array(v, dtype), tf.int32) for v in (values, values[1])])
    case(f"wrapped_{name}", lambda x: tf.cast(tf.cast(x, tf.as_dtype(dtype)), tf.int8),
         exactly([-9, -1, 7, 8, 21], "s32"))
