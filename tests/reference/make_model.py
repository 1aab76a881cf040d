"""Writes the SavedModel of docs/tfcompile.md to model/, and prints TensorFlow's answer."""
import numpy as np
import tensorflow as tf

rng = np.random.default_rng(0)
module = tf.Module()
module.filters = tf.Variable(rng.standard_normal((3, 3, 1, 4), np.float32))
module.weights = tf.Variable(rng.standard_normal((4, 3), np.float32))


@tf.function(input_signature=[tf.TensorSpec([None, 8, 8, 1], tf.float32, "image")])
def serve(image):
    features = tf.nn.relu(tf.nn.conv2d(image - 0.5, module.filters, 1, "SAME"))
    return {"scores": tf.nn.softmax(tf.reduce_mean(features, (1, 2)) @ module.weights)}


tf.saved_model.save(module, "model", serve)
print(*serve(np.arange(64, dtype=np.float32).reshape(1, 8, 8, 1) / 64)["scores"].numpy()[0], sep="\n")
