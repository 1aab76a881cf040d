"""What the files in cases/ use to describe small graphs, and to record TensorFlow's answers.

A recording is a run of protobuf fields, which tests/support/recording.c reads:

    1 case     1 name, 2 GraphDef, 3 Config, 4 argument (repeated), 5 result (repeated),
               6 tolerance as a multiple of the type's own, 7 words that a refusal must hold
    a tensor   1 HLO element type, 2 dimension (repeated), 3 row-major bytes
"""
import zlib

import ml_dtypes
import numpy as np
import tensorflow as tf
from tensorflow.compiler.tf2xla import tf2xla_pb2

v1, raw = tf.compat.v1, tf.raw_ops
inf, nan = np.inf, np.nan

TYPES = {
    "pred": np.bool_, "s8": np.int8, "s16": np.int16, "s32": np.int32, "s64": np.int64,
    "u8": np.uint8, "u16": np.uint16, "u32": np.uint32, "u64": np.uint64,
    "f16": np.float16, "bf16": ml_dtypes.bfloat16, "f32": np.float32, "f64": np.float64,
    "c64": np.complex64, "c128": np.complex128,
}
TYPE_NAMES = {np.dtype(dtype): name for name, dtype in TYPES.items()}
SIGNED, UNSIGNED = ["s8", "s16", "s32", "s64"], ["u8", "u16", "u32", "u64"]
INTEGERS, FLOATS, COMPLEX = SIGNED + UNSIGNED, ["f16", "bf16", "f32", "f64"], ["c64", "c128"]
NUMBERS = INTEGERS + FLOATS + COMPLEX

recorded = {}


# An input is a function from a random generator to an array. `dtype` is a key of TYPES.

def normal(*shape, dtype="f32", scale=1):
    def make(rng):
        values = rng.standard_normal(shape) * scale
        if dtype in COMPLEX:
            values = values + 1j * rng.standard_normal(shape) * scale
        return np.asarray(values).astype(TYPES[dtype])
    return make


def between(low, high, *shape, dtype="f32"):
    """Integers run from `low` up to but not including `high`."""
    def make(rng):
        draw = rng.integers if dtype in INTEGERS else rng.uniform
        return np.asarray(draw(low, high, shape)).astype(TYPES[dtype])
    return make


def ints(low, high, *shape, dtype="s32"):
    return between(low, high, *shape, dtype=dtype)


def bools(*shape):
    return lambda rng: np.asarray(rng.random(shape) < 0.5)


def exactly(values, dtype="f32"):
    return lambda rng: np.array(values, TYPES[dtype])


def some(dtype, *shape):
    """Small values of any type."""
    if dtype in INTEGERS:
        return ints(0 if dtype in UNSIGNED else -9, 10, *shape, dtype=dtype)
    return bools(*shape) if dtype == "pred" else normal(*shape, dtype=dtype)


def varint(value):
    return bytes([value & 127 | 128]) + varint(value >> 7) if value > 127 else bytes([value])


def field(number, value):
    if isinstance(value, int):
        return varint(number << 3) + varint(value)
    value = value.encode() if isinstance(value, str) else value
    return varint(number << 3 | 2) + varint(len(value)) + value


def tensor(array):
    array = np.asarray(array)
    dims = b"".join(field(2, size) for size in array.shape)
    return field(1, TYPE_NAMES[array.dtype]) + dims + field(3, array.tobytes())


def trace(build, values, states):
    """The graph of build(*placeholders, *variables), its feeds, fetches and variables."""
    with tf.Graph().as_default() as graph:
        holders = [v1.placeholder(v.dtype, v.shape, f"x{i}") for i, v in enumerate(values)]
        variables = [tf.Variable(state, name=f"v{i}") for i, state in enumerate(states)]
        fetches = [tf.convert_to_tensor(t) for t in tf.nest.flatten(build(*holders, *variables))]
    return graph, holders, fetches, variables


def run(build, values, states, readonly):
    """On TensorFlow's own kernels, with no graph rewrites."""
    graph, holders, fetches, variables = trace(build, values, states)
    options = v1.ConfigProto()
    options.graph_options.rewrite_options.disable_meta_optimizer = True
    with v1.Session(graph=graph, config=options) as session:
        session.run([variable.initializer for variable in variables])
        results = session.run(fetches, dict(zip(holders, values)))
        return results + session.run([v for i, v in enumerate(variables) if i not in readonly])


def config_for(holders, fetches, states, readonly):
    config = tf2xla_pb2.Config()
    for holder in holders:
        config.feed.add(id={"node_name": holder.op.name}, shape=holder.shape.as_proto())
    for fetch in fetches:
        config.fetch.add(id={"node_name": fetch.op.name, "output_index": fetch.value_index})
    for index, state in enumerate(states):
        config.variable.add(node_name=f"v{index}", readonly=index in readonly,
                            type=tf.as_dtype(state.dtype).as_datatype_enum,
                            shape=tf.TensorShape(state.shape).as_proto())
    return config


def through_xla(build):
    """A reference for what TensorFlow has no plain CPU kernel for."""
    return tf.function(build, jit_compile=True, autograph=False)


def case(name, build, *inputs, variables=(), readonly=(), slack=1, reference=None, refused=None, edit=None):
    """Records the graph of build(*placeholders, *variables), whose fetches are what it returns.

    `reference` computes the answer in place of `build`. `refused` holds words of the error that
    lowering must give. edit(graph_def) may change what is recorded, after the answer is computed.
    """
    assert name not in recorded, f"two cases are named {name}"
    rng = np.random.default_rng(zlib.crc32(name.encode()))
    values, states = [make(rng) for make in inputs], [make(rng) for make in variables]
    graph, holders, fetches, _ = trace(build, values, states)
    graph_def = graph.as_graph_def()
    results = [] if refused else run(reference or build, values, states, readonly)
    if edit:
        edit(graph_def)
    recorded[name] = field(1, b"".join([
        field(1, name), field(2, graph_def.SerializeToString(deterministic=True)),
        field(3, config_for(holders, fetches, states, readonly).SerializeToString()),
        *[field(4, tensor(value)) for value in values + states],
        *[field(5, tensor(result)) for result in results],
        field(6, slack), field(7, refused or "")]))
