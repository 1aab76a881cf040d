"""Small whole networks, and each way of storing a Const."""
import numpy as np
import tensorflow as tf
from recording import NUMBERS, TYPES, between, case, normal, some, v1


def dense(x, w, b):
    return tf.nn.softmax(tf.nn.relu(tf.nn.bias_add(x @ w, b)))


def convolutional(x, w, depthwise, scale, variance):
    x = tf.nn.conv2d(tf.pad(x, [[0, 0], [1, 1], [1, 1], [0, 0]]), w, 2, "VALID")
    x = tf.nn.relu6(v1.nn.fused_batch_norm(x, scale, scale, scale, variance, is_training=False)[0])
    x = tf.nn.depthwise_conv2d(x, depthwise, [1, 1, 1, 1], "SAME")
    x = tf.nn.max_pool2d(x, 2, 2, "SAME") + tf.nn.avg_pool2d(x, 3, 2, "SAME")
    return tf.reduce_mean(x, [1, 2])


def flatten(x):
    shape = tf.raw_ops.Shape(input=x)
    return tf.reshape(x, tf.stack([shape[0], tf.reduce_prod(shape[1:])]))


case("dense", dense, normal(3, 4), normal(4, 5), normal(5))
case("convolutional", convolutional, normal(1, 9, 8, 2), normal(3, 3, 2, 3), normal(2, 2, 3, 2), normal(3),
     between(0.5, 2, 3))
case("shape_arithmetic", flatten, normal(2, 3, 4))

for dtype in NUMBERS + ["pred"]:
    row = some(dtype, 3)(np.random.default_rng(1))
    case(f"Const_{dtype}", lambda: [
        tf.constant(row),  # As raw bytes.
        tf.constant(row[0]),  # In the type's own field.
        tf.constant(row[0], shape=[2, 2]),  # One value that repeats.
        tf.constant(np.zeros([0, 2], TYPES[dtype]))])
case("Const_last_value_repeats", lambda: v1.constant([1.0, 2.0], shape=[5]))
