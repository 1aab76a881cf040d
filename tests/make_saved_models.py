"""Writes the models in testdata/saved/, and prints what TensorFlow computes from them.

Run it with a Python that has TensorFlow 2.19.
"""
import shutil
from pathlib import Path

import numpy as np
import tensorflow as tf

v1 = tf.compat.v1
FOLDER = Path(__file__).resolve().parent.parent / "testdata/saved"
PAIR = tf.TensorSpec([None, 2], tf.float32)


class Module(tf.Module):
    """Variables that functions capture, and that reach a loop, a branch and a gather."""

    def __init__(self):
        self.scale = tf.Variable([2.0, 3.0], name="scale")
        self.table = tf.Variable([[1.0, 2.0], [10.0, 20.0], [100.0, 200.0]], name="table")
        self.count = tf.Variable(5, name="count")

    @tf.function
    def scaled(self, x):
        return x * self.scale

    @tf.function(input_signature=[PAIR, tf.TensorSpec([], tf.int32)])
    def serve(self, x, row):
        looped = tf.while_loop(lambda i, _: i < 2, lambda i, y: (i + 1, self.scaled(y)), (0, x))[1]
        chosen = tf.cond(row > 0, lambda: tf.gather(self.table, row), lambda: self.scale + 0)
        return {"looped": looped, "chosen/row": chosen}

    @tf.function(input_signature=[tf.TensorSpec([None, None], tf.float32)])
    def step(self, x):
        return {"total": tf.reduce_sum(x * self.scale[0]) + tf.cast(self.count.assign_add(1), tf.float32)}


def write_module():
    module = Module()
    tf.saved_model.save(module, FOLDER / "module", {"serving_default": module.serve, "step": module.step})
    (FOLDER / "module/fingerprint.pb").unlink()
    print("module:", module.serve(tf.ones([1, 2]), 2))


def counting(shape, dtype, partition_info):
    """Initialises a slice of columns of the matrix that counts from 0 to 139."""
    start = partition_info.var_offset[1]
    return np.arange(140, dtype=np.float32).reshape(2, 70)[:, start:start + shape[1]]


def write_session():
    """References, a variable in slices, checkpoint keys that are not the nodes' names, and two shards."""
    with tf.Graph().as_default() as graph, v1.Session(config=v1.ConfigProto(device_count={"CPU": 2})) as session:
        x = v1.placeholder(tf.float32, [None, 2], "x")
        parts = v1.get_variable("parts", [2, 70], initializer=counting,
                                partitioner=v1.fixed_size_partitioner(2, axis=1), use_resource=False)
        with tf.device("/cpu:1"):
            first = v1.get_variable("first", initializer=0.5, use_resource=False)
        second = v1.get_variable("second", initializer=-7.0, use_resource=True)
        y = tf.add(tf.matmul(x, parts)[:, 33:37] * first, second, "y")
        tf.identity(v1.assign_add(first, 1.0), "bumped")
        bare = graph.as_graph_def()
        session.run(v1.global_variables_initializer())
        swapped = v1.train.Saver({"parts": parts, "second": first, "first": second}, sharded=True)
        builder = v1.saved_model.Builder(str(FOLDER / "session"))
        builder.add_meta_graph_and_variables(
            session, ["serve", "cpu"], {"predict": v1.saved_model.predict_signature_def({"x": x}, {"y": y})},
            saver=swapped, clear_devices=True)
        builder.save()
        v1.train.Saver().save(session, str(FOLDER / "checkpoint/model"), write_state=False)
        (FOLDER / "checkpoint/bare.pb").write_bytes(bare.SerializeToString())
        print("session:", session.run(y, {x: [[1, 1]]}))


def write_whole():
    """The session's variables with `parts` in one piece, to be restored in slices."""
    with tf.Graph().as_default(), v1.Session() as session:
        values = [tf.constant(np.arange(140, dtype=np.float32).reshape(2, 70)), 0.5, -7.0]
        session.run(tf.raw_ops.SaveV2(prefix=str(FOLDER / "checkpoint/whole"), tensors=values,
                                      tensor_names=["parts", "first", "second"], shape_and_slices=[""] * 3))


shutil.rmtree(FOLDER, ignore_errors=True)
write_module()
write_session()
write_whole()
