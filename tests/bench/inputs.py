"""Writes the benchmark's inputs: inputs.py FOLDER PEER. It needs TensorFlow."""
import subprocess
import sys
from pathlib import Path

import keras
import numpy as np
import tensorflow as tf
from tensorflow.python.framework.convert_to_constants import convert_variables_to_constants_v2

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "ops"))
from recording import field  # noqa: E402

FOLDER, PEER = Path(sys.argv[1]), sys.argv[2]
FLOAT, FALSE = field(6, 1), field(5, 0)


def node(name, op, inputs, device="", **attrs):
    return field(1, b"".join([field(1, name), field(2, op), *[field(3, each) for each in inputs],
                              field(4, device) * bool(device),
                              *[field(5, field(1, key) + field(2, value)) for key, value in attrs.items()]]))


def write_config(stem, feed, shape, fetch):
    dims = " ".join(f"dim {{ size: {size} }}" for size in shape)
    (FOLDER / f"{stem}.config.pbtxt").write_text(
        f'feed {{ id {{ node_name: "{feed}" }} shape {{ {dims} }} }} fetch {{ id {{ node_name: "{fetch}" }} }}')


def write_tower(stem, count):
    """Blocks of four nodes that the fetch needs, and four that it does not."""
    last = "x"
    with open(FOLDER / f"{stem}.pb", "wb") as out:
        out.write(node("x", "Placeholder", [], dtype=FLOAT))
        for block in range(count // 8):
            device = f"/device:TPU_REPLICATED_CORE:{block % 8}"
            for scope in (f"gradients/model/encoder/block_{block}", f"model/encoder/block_{block}"):
                out.write(node(f"{scope}/MatMul", "MatMul", [last, "x"], device, T=FLOAT, transpose_a=FALSE,
                               transpose_b=FALSE)
                          + node(f"{scope}/Tanh", "Tanh", [f"{scope}/MatMul"], device, T=FLOAT)
                          + node(f"{scope}/mul", "Mul", [f"{scope}/Tanh", last], device, T=FLOAT)
                          + node(f"{scope}/add", "AddV2", [f"{scope}/mul", last], device, T=FLOAT))
            last = f"{scope}/add"
    write_config(stem, "x", [8, 8], last)


def write_weights():
    """100 layers of 1024 x 1024 weights: 400 MiB."""
    shape, rng, last = field(2, field(2, field(1, 1024)) * 2), np.random.default_rng(1), "x"
    with open(FOLDER / "weights.pb", "wb") as out:
        out.write(node("x", "Placeholder", [], dtype=FLOAT))
        for layer in range(100):
            tensor = field(1, 1) + shape + field(4, rng.random(1 << 20, np.float32).tobytes())
            out.write(node(f"w{layer}", "Const", [], dtype=FLOAT, value=field(8, tensor))
                      + node(f"y{layer}", "MatMul", [last, f"w{layer}"], T=FLOAT))
            last = f"y{layer}"
    write_config("weights", "x", [1, 1024], last)


def write_model(stem, model, shape):
    """As a frozen graph, and as a SavedModel."""
    serve = tf.function(lambda x: model(x, training=False))
    frozen = convert_variables_to_constants_v2(serve.get_concrete_function(tf.TensorSpec([None, *shape[1:]], name="x")))
    (FOLDER / f"{stem}.pb").write_bytes(frozen.graph.as_graph_def().SerializeToString())
    write_config(stem, "x", shape, frozen.outputs[0].op.name)
    model.export(str(FOLDER / stem), verbose=False)


def peer(job, *names):
    subprocess.run([PEER, job, *[FOLDER / name for name in names]], check=True, stdout=subprocess.DEVNULL)


keras.utils.set_random_seed(1)
layers = keras.layers
write_model("cnn", keras.Sequential([
    keras.Input([28, 28, 1]), layers.Conv2D(8, 3, activation="relu"), layers.MaxPooling2D(), layers.Conv2D(8, 3),
    layers.AveragePooling2D(2), layers.Flatten(), layers.Dense(10)]), [2, 28, 28, 1])
write_model("resnet", keras.applications.ResNet50(weights=None, input_shape=(96, 96, 3), classes=10), [1, 96, 96, 3])
for stem, count in (("1m", 1_000_000), ("100k", 100_000), ("20k", 20_000)):
    write_tower(stem, count)
write_weights()
peer("convert", "100k.pb", "100k.pbtxt")
for stem in ("100k", "resnet"):
    peer("lower", f"{stem}.pb", f"{stem}.module.pb", f"{stem}.config.pbtxt")
    peer("hlo-print", f"{stem}.module.pb", f"{stem}.module.hlo")
