"""Writes a SavedModel like LLVM's inlining policy to policy/, and prints TensorFlow's decisions.

Its features are the arguments. In trial t, feature i is (t * t * (i + 3) + 7 * t * i) % 97.
"""
import sys

import numpy as np
import tensorflow as tf

features = sys.argv[1:]
rng = np.random.default_rng(0)
module = tf.Module()
module.layers = [tf.Variable(rng.standard_normal(shape, np.float32)) for shape in [(len(features), 40), (40, 2)]]
specs = {name: tf.TensorSpec([1], tf.int64, name) for name in features}
specs["discount"] = tf.TensorSpec([1], tf.float32, "0/discount")


@tf.function(input_signature=[specs])
def action(inputs):
    row = tf.cast(tf.stack([inputs[name] for name in features], 1), tf.float32) / 48 - 1
    scores = tf.tanh(row @ module.layers[0]) @ module.layers[1] + inputs["discount"] * 0
    return {"inlining_decision": tf.argmax(scores, 1)}


tf.saved_model.save(module, "policy", {"action": action})
for t in range(200):
    inputs = {name: np.int64([(t * t * (i + 3) + 7 * t * i) % 97]) for i, name in enumerate(features)}
    print(int(action({**inputs, "discount": np.float32([0])})["inlining_decision"][0]))
