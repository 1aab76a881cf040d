"""Writes the models in testdata/loading/, whose loading does more than restore variables, or whose
calls write state. Beside each it puts what TensorFlow answers, a line for each output.

Run it with a Python that has TensorFlow 2.19.
"""
import os
import shutil
import tempfile
from pathlib import Path

import numpy as np
import tensorflow as tf
from tensorflow.python.trackable import resource

v1, raw = tf.compat.v1, tf.raw_ops
FOLDER = Path(__file__).resolve().parent.parent / "testdata/loading"
KEYS = np.array([7, -3, 0, 1 << 40, 12], np.int64)  # What the tests look up.
KEYS_SPEC = tf.TensorSpec([5], tf.int64)


def write_answers(name, outputs):
    lines = [" ".join(f"{x:g}" for x in np.ravel(outputs[key])) for key in sorted(outputs)]
    (FOLDER / f"{name}.txt").write_text("".join(line + "\n" for line in lines))


def floats(outputs):
    return {key: tf.cast(value, tf.float32) for key, value in outputs.items()}


def save(name, module, signatures, **arguments):
    tf.saved_model.save(module, FOLDER / name, signatures)
    (FOLDER / name / "fingerprint.pb").unlink()
    write_answers(name, tf.saved_model.load(FOLDER / name).signatures["serving_default"](**arguments))


def text_file(name, text):
    Path(name).write_text(text)
    return name


def static_table(keys, values, default):
    return tf.lookup.StaticHashTable(tf.lookup.KeyValueTensorInitializer(keys, values), default)


class Initialised(resource.TrackableResource):
    """A resource that is only there for its initialiser."""

    def __init__(self, work):
        super().__init__()
        self.work = work

    def _create_resource(self):
        return tf.constant(0)

    def _initialize(self):
        self.work()


def write_initialiser():
    module = tf.Module()
    names = "scattered", "sliced", "chosen", "looped", "looked_up", "untouched", "random"
    v = module.v = {name: tf.Variable([1.0, 2.0, 3.0], name=name) for name in names}
    module.grown = tf.Variable([1.0], shape=[None], name="grown")
    module.step = tf.Variable(2, name="step")
    module.names = static_table(["a"], [1], 0)

    @tf.function
    def double(variable):
        variable.assign(variable * 2)

    def work():
        v["scattered"].scatter_nd_add([[0], [2]], [10.0, 20.0])
        v["sliced"][1:].assign(v["scattered"][:2])
        tf.cond(module.step > 1, lambda: double(v["chosen"]), lambda: double(v["untouched"]))
        tf.switch_case(module.step - 1, [lambda: v["chosen"] + 0, lambda: v["chosen"].assign_add([1.0] * 3)])
        tf.while_loop(lambda i: i < module.step + 1, lambda i: (double(v["looped"]), i + 1)[1:], (0,))
        v["looked_up"].assign(tf.cast(module.names.lookup(tf.constant(["a"] * 3)), tf.float32))
        v["random"].assign(tf.random.uniform([3]))
        module.grown.assign(tf.cast(tf.range(module.step * 2), tf.float32))

    module.initialised = Initialised(work)
    outputs = tf.function(lambda: {"grown": module.grown + 0, **{name: v[name] + 0 for name in names[:4] + names[5:6]}})
    save("initialiser", module, {
        "serving_default": outputs.get_concrete_function(),
        **{name: tf.function(lambda name=name: v[name] + 0).get_concrete_function()
           for name in ("random", "looked_up")}})


def write_main_op():
    """Reference variables, TensorFlow 1's branches and loops, and a table of the first kind."""
    v1.disable_control_flow_v2()
    with tf.Graph().as_default(), v1.Session() as session:
        def variable(name, **options):
            return v1.Variable([1.0, 2.0, 3.0], name=name, use_resource=False, **options)

        names = "scattered", "after", "sliced", "chosen", "looped", "trained"
        v = {name: variable(name) for name in names}
        local = v1.Variable(v["trained"].initialized_value() * 5, name="local", collections=["local_variables"],
                            use_resource=False)
        table = raw.HashTable(key_dtype=tf.int64, value_dtype=tf.int64)
        keys = v1.placeholder(tf.int64, [5], "keys")
        outputs = floats({**v, "local": local, "found": raw.LookupTableFind(
            table_handle=table, keys=keys, default_value=np.int64(-1))})
        with tf.control_dependencies([v1.scatter_mul(v1.scatter_update(v["scattered"], [0], [50.0]), [0], [2.0])]):
            after = v1.assign(v["after"], v["scattered"] + 1)

        def turn(i):
            with tf.control_dependencies([v1.assign_add(v["looped"], [1.0, 10.0, 100.0])]):
                return i + 1

        with tf.control_dependencies([local.initializer]):
            trained = raw.ApplyGradientDescent(var=v["trained"]._ref(), alpha=0.5, delta=[2.0, 2.0, 2.0])
        main_op = tf.group(
            after, v["sliced"][::2].assign([8.0, 9.0]), tf.while_loop(lambda i: i < 3, turn, [0]), trained,
            tf.cond(v["chosen"][0] > 0, lambda: v1.assign(v["chosen"], [7.0, 8.0, 9.0]), lambda: v["chosen"] * 0),
            raw.InitializeTable(table_handle=table, keys=np.array([12, 7], np.int64),
                                values=tf.range(2, dtype=tf.int64)))
        session.run(v1.global_variables_initializer())
        builder = v1.saved_model.Builder(str(FOLDER / "main_op"))
        signature = v1.saved_model.predict_signature_def({"keys": keys}, outputs)
        builder.add_meta_graph_and_variables(session, ["serve"], {"serving_default": signature}, main_op=main_op)
        builder.save()
    with tf.Graph().as_default(), v1.Session() as session:
        v1.saved_model.load(session, ["serve"], str(FOLDER / "main_op"))
        write_answers("main_op", session.run({key: value.name for key, value in outputs.items()}, {"keys:0": KEYS}))
    v1.enable_control_flow_v2()


def write_tables():
    module = tf.Module()
    near = np.array([12, 0, 7], np.int64)
    far = np.concatenate([np.arange(1, 41) * 1000003, [1 << 40, -3, np.iinfo(np.int64).min]])
    mutable = tf.lookup.experimental.MutableHashTable
    t = module.tables = {
        "near": static_table(near, [0.5, 1.5, 2.5], -1.0),
        "far": static_table(far, np.arange(len(far)), -1),
        "file": tf.lookup.StaticHashTable(tf.lookup.TextFileInitializer(
            text_file("pairs.txt", "12,0.25\r\n-3,8\r\n"), tf.int64, 0, tf.float32, 1, delimiter=","), 9.0),
        "lines": tf.lookup.StaticHashTable(tf.lookup.TextFileInitializer(
            text_file("lines.txt", "0\n7\n12"), tf.int64, -2, tf.int64, -1, value_index_offset=10), 0),
        "mutable": mutable(tf.int64, tf.float32, [0.0, -1.0]),
        "empty": mutable(tf.int64, tf.int64, 4),
        "dense": tf.lookup.experimental.DenseHashTable(tf.int64, tf.int32, 0, -8, -9, initial_num_buckets=8),
    }
    t["mutable"].insert(near, [[1.0, 2.0], [3.0, 4.0], [5.0, 6.0]])
    t["dense"].insert(near, [1, 2, 3])
    t["dense"].remove(near[:1])
    module.narrow = static_table([7, 12], [1, 2], 0)
    module.names = static_table(near, ["a", "b", "c"], "")

    @tf.function(input_signature=[KEYS_SPEC])
    def serve(keys):
        looped = tf.while_loop(lambda i, _: i < 2, lambda i, k: (i + 1, t["lines"].lookup(k) - 4), (0, keys))[1]
        return floats({**{name: table.lookup(keys) for name, table in t.items()}, "looped": looped,
                       "narrow": module.narrow.lookup(tf.cast(keys % 100, tf.int32)),
                       "sizes": tf.stack([t["far"].size(), t["dense"].size()])})

    @tf.function(input_signature=[KEYS_SPEC])
    def named(keys):
        return {"names": module.names.lookup(keys), "near": t["near"].lookup(keys)}

    @tf.function(input_signature=[KEYS_SPEC])
    def learn(keys):
        before = t["empty"].lookup(keys)
        t["empty"].insert(keys, keys)
        return before

    save("tables", module, {"serving_default": serve, "named": named, "learn": learn}, keys=KEYS)


def write_saved_again():
    """Loading and saving a model moves the making of its table into a function."""
    module = tf.Module()
    module.table = static_table(np.array([12, 7], np.int64), [1.0, 2.0], 0.0)
    module.find = tf.function(module.table.lookup).get_concrete_function(KEYS_SPEC)
    first = tempfile.mkdtemp()
    tf.saved_model.save(module, first)
    loaded = tf.saved_model.load(first)
    serve = tf.function(lambda keys: loaded.find(keys), input_signature=[KEYS_SPEC])
    save("saved_again", loaded, {"serving_default": serve}, keys=KEYS)


def write_state():
    module = tf.Module()
    names = "average", "seed", "count", "source", "copy", "in_loop", "in_training", "weight"
    v = module.v = {name: tf.Variable(3.0, name=name) for name in names}
    module.is_training = tf.Variable(False, name="is_training")

    @tf.function
    def next_seed(x):
        return x + 1, v["seed"].assign_add(1.0)

    @tf.function
    def layer(x, training):
        return tf.cond(tf.logical_not(training), lambda: x * v["in_training"], lambda: v["in_training"].assign(x))

    def turn(i, x, total, history):
        v["in_loop"].assign_add(x)
        return i + 1, x * v["weight"], total + v["in_loop"], history.write(i, total)

    @tf.function
    def serve(x):
        v["average"].assign(0.9 * v["average"] + 0.1 * x)
        y = tf.while_loop(lambda i, *_: i < 2, turn, (0, next_seed(x)[0], 0.0, tf.TensorArray(tf.float32, 2)))[1]
        y = layer(layer(y, tf.constant(2) < 1), module.is_training.read_value())
        return tf.cond(x > 0, lambda: (y, v["average"].assign(y)), lambda: (-y, x))[0]

    @tf.function
    def delayed(x):
        """`source` reaches the output only in the next call, through `copy`."""
        y = x * v["copy"]
        v["copy"].assign(v["source"])
        v["source"].assign(x)
        v["average"].assign(y)
        return y

    scalar = tf.TensorSpec([], tf.float32)
    save("state", module, {
        "serving_default": serve.get_concrete_function(scalar),
        "delayed": delayed.get_concrete_function(scalar),
        "flag": tf.function(layer).get_concrete_function(scalar, tf.TensorSpec([], tf.bool)),
        "counted": tf.function(lambda x: {"y": x * 2,
                                          "count": v["count"].assign_add(1.0)}).get_concrete_function(scalar),
    }, x=tf.constant(1.0))


def write_shards():
    """Only the index is kept: shard n holds the one byte n, and its tensor is named "vn"."""
    parts = Path(tempfile.mkdtemp())
    for n in range(40):
        raw.SaveV2(prefix=f"{parts}/{n}", tensor_names=[f"v{n}"], shape_and_slices=[""], tensors=[np.int8(n)])
    raw.MergeV2Checkpoints(checkpoint_prefixes=[f"{parts}/{n}" for n in range(40)], destination_prefix=f"{parts}/all",
                           delete_old_dirs=False)
    shutil.copy(parts / "all.index", FOLDER / "shards.index")


shutil.rmtree(FOLDER, ignore_errors=True)
FOLDER.mkdir()
os.chdir(tempfile.mkdtemp())  # A table is named after its file, so the path must be short.
write_initialiser()
write_main_op()
write_tables()
write_saved_again()
write_state()
write_shards()
