"""models.py FOLDER writes each model of the race: a frozen graph, a Config, inputs and TensorFlow's answers.

The weights are seeded random numbers. The two keyword spotters have the layers of "Hello Edge" (Zhang et
al., 2017), and the upscaler those of ESPCN (Shi et al., 2016).
"""
import json
import sys
from pathlib import Path

import keras
import numpy as np
import tensorflow as tf
from keras import applications, layers
from tensorflow.python.framework.convert_to_constants import convert_variables_to_constants_v2

rng = np.random.default_rng(1)


def normal(*shape, scale=1.0):
    return (scale * rng.standard_normal(shape)).astype(np.float32)


def network(build, *inputs):
    """Fresh weights fade to nothing in a deep net, so one step of training sets its normalisations."""
    holders = [keras.Input(x.shape[1:], dtype=x.dtype.name) for x in inputs]
    model = keras.Model(holders, build(*holders))
    for weight in model.trainable_weights:
        if len(weight.shape) == 1:
            weight.assign(weight + normal(*weight.shape, scale=0.1))
    for layer in model._flatten_layers():
        if isinstance(layer, layers.BatchNormalization):
            layer.momentum = 0.0
    if len(inputs) == 1 and inputs[0].dtype == np.float32:
        model([normal(4, *inputs[0].shape[1:])], training=True)
    return lambda *xs: model(list(xs), training=False), inputs


def policy():
    """A compiler's heuristic: 36 integer features, each turned into its quantile, then a small net."""
    edges = [np.sort(rng.uniform(0, 999, 199)).tolist() for _ in range(36)]
    dense = [(normal(a, b, scale=0.2), normal(b)) for a, b in ((108, 80), (80, 40), (40, 2))]

    def decide(*features):
        quantiles = [tf.cast(tf.raw_ops.Bucketize(input=x, boundaries=e), tf.float32) / 199
                     for x, e in zip(features, edges)]
        y = tf.concat([tf.stack([q, tf.sqrt(q), q * q], 1) for q in quantiles], 1)
        for weights, bias in dense:
            y = tf.nn.relu(y) @ weights + bias
        return tf.argmax(y, 1), y
    return decide, [rng.integers(0, 999, 1) for _ in edges]


def tagger(x):
    for _ in range(5):
        x = layers.ELU()(layers.BatchNormalization()(layers.Dense(128)(x)))
    return layers.Dense(6, "softmax")(x)


def denoiser(frame, *states):
    x, updated = layers.Dense(48, "tanh")(frame), []
    for state in states:
        x, _ = layers.GRUCell(state.shape[1])(layers.Concatenate()([x, frame]), [state])
        updated.append(x)
    return [layers.Dense(22, "sigmoid")(x), *updated]


def keywords_cnn(x):
    convolutions = [layers.Conv2D(64, (10, 4), 2, "same")]
    for _ in range(4):
        convolutions += [layers.DepthwiseConv2D(3, padding="same"), layers.Conv2D(64, 1)]
    for convolution in convolutions:
        x = layers.ReLU()(layers.BatchNormalization()(convolution(x)))
    return layers.Dense(12, "softmax")(layers.Flatten()(layers.AveragePooling2D((25, 5))(x)))


def keywords_lstm():
    """144 cells with peepholes, projected to 98."""
    kernel, bias, projection = normal(108, 576, scale=0.1), normal(576, scale=0.1), normal(144, 98, scale=0.1)
    peepholes, last = normal(3, 144, scale=0.1), normal(98, 12, scale=0.3)

    def spot(frames):
        def step(t, cell, output):
            i, j, f, o = tf.split(tf.concat([tf.gather(frames, t, axis=1), output], 1) @ kernel + bias, 4, 1)
            cell = tf.sigmoid(f + 1 + peepholes[0] * cell) * cell + tf.sigmoid(i + peepholes[1] * cell) * tf.tanh(j)
            return t + 1, cell, (tf.sigmoid(o + peepholes[2] * cell) * tf.tanh(cell)) @ projection
        output = tf.while_loop(lambda t, *_: t < 25, step, (0, tf.zeros([1, 144]), tf.zeros([1, 98])))[2]
        return tf.nn.softmax(output @ last)
    return spot, [normal(1, 25, 10)]


def lstm(x):
    return layers.Dense(4)(layers.LSTM(128)(layers.LSTM(128, return_sequences=True)(x)))


def encoder(tokens):
    x = layers.LayerNormalization()(layers.Embedding(2000, 256)(tokens))
    for _ in range(4):
        x = layers.LayerNormalization()(x + layers.MultiHeadAttention(4, 64)(x, x))
        x = layers.LayerNormalization()(x + layers.Dense(256)(layers.Dense(1024, "gelu")(x)))
    return x


def convolve(x, width, side=3, activation="relu"):
    return layers.Conv2D(width, side, padding="same", activation=activation)(x)


def unet(x):
    skips = []
    for width in (16, 32, 64):
        skips.append(convolve(convolve(x, width), width))
        x = layers.MaxPooling2D()(skips[-1])
    for skip in reversed(skips):
        x = convolve(layers.Concatenate()([skip, layers.Conv2DTranspose(skip.shape[-1], 2, 2)(x)]), skip.shape[-1])
    return convolve(x, 3, 1, "softmax")


def upscaler():
    run, inputs = network(lambda x: convolve(convolve(convolve(x, 64, 5), 32), 4, 3, None), normal(1, 180, 320, 1))
    return lambda x: tf.tanh(tf.nn.depth_to_space(run(x), 2)), inputs


def classifier(make, **options):
    model = make(weights=None, input_shape=(224, 224, 3), classes=10, classifier_activation=None, **options)
    return network(model, normal(1, 224, 224, 3))


MODELS = {
    "policy": policy,
    "tagger": lambda: network(tagger, normal(1, 64)),
    "tagger-batch": lambda: network(tagger, normal(256, 64)),
    "denoiser": lambda: network(denoiser, normal(1, 42), normal(1, 48), normal(1, 96)),
    "keywords-cnn": lambda: network(keywords_cnn, normal(1, 49, 10, 1)),
    "keywords-lstm": keywords_lstm,
    "lstm": lambda: network(lstm, normal(1, 100, 40)),
    "encoder": lambda: network(encoder, rng.integers(0, 2000, (1, 128), np.int32)),
    "unet": lambda: network(unet, normal(1, 128, 128, 3)),
    "upscaler": upscaler,
    "mobilenet-v2": lambda: classifier(applications.MobileNetV2),
    "mobilenet-v3": lambda: classifier(applications.MobileNetV3Small, include_preprocessing=False),
    "resnet50": lambda: classifier(applications.ResNet50),
}


def write(folder, function, inputs):
    specs = [tf.TensorSpec(x.shape, x.dtype, f"x{i}") for i, x in enumerate(inputs)]
    traced = tf.function(function).get_concrete_function(*specs)
    frozen = convert_variables_to_constants_v2(traced, lower_control_flow=False)
    feeds, fetches = [t.op.name for t in frozen.inputs], [t.op.name for t in frozen.outputs]
    config = [f'feed {{ id {{ node_name: "{name}" }} shape {{ {tf.TensorShape(x.shape).as_proto()} }} }}\n'
              for name, x in zip(feeds, inputs)]
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "graph.pb").write_bytes(frozen.graph.as_graph_def().SerializeToString())
    config += [f'fetch {{ id {{ node_name: "{name}" }} }}\n' for name in fetches]
    (folder / "config.pbtxt").write_text("".join(config))
    (folder / "names.json").write_text(json.dumps({"feeds": feeds, "fetches": fetches}))
    np.savez(folder / "inputs", *inputs)
    np.savez(folder / "answers", *[t.numpy() for t in tf.nest.flatten(traced(*map(tf.constant, inputs)))])


if __name__ == "__main__":
    keras.utils.set_random_seed(1)
    for name, make in MODELS.items():
        write(Path(sys.argv[1], name), *make())
    Path(sys.argv[1], "names").write_text("\n".join(MODELS))
