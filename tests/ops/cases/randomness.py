"""Random ops. Those with a seed give TensorFlow's numbers; the others are judged by their statistics."""
import tensorflow as tf
from recording import FLOATS, TYPES, case, exactly, inf, nan, normal, raw, through_xla
from tensorflow.compiler.tf2xla.ops import gen_xla_ops

SHAPE = [3, 5]
SEED = exactly([-7, 42], "s32")
KEY, COUNTER = exactly([0x0123456789ABCDEF], "u64"), exactly([2**64 - 2, 5], "u64")
STATE = exactly([-300, 5, 77], "s64")
WORDS = ["s32", "s64", "u32", "u64"]


def from_seed(name, **attrs):
    return lambda seed: getattr(raw, name)(shape=SHAPE, seed=seed, **attrs)


def from_counter(name, alg=1, **attrs):
    return lambda key, counter: getattr(raw, name)(shape=SHAPE, key=key, counter=counter, alg=alg, **attrs)


def from_variable(name, **attrs):
    return lambda state: getattr(raw, name)(resource=state.handle, algorithm=1, shape=SHAPE, **attrs)


def all_sources(stateless, stateful, label, **attrs):
    case(f"{stateless}_{label}", from_seed(stateless, **attrs), SEED)
    case(f"{stateless}V2_{label}", from_counter(stateless + "V2", **attrs), KEY, COUNTER)
    case(f"{stateful}_{label}", from_variable(stateful, **attrs), variables=[STATE])


for dtype in FLOATS:
    all_sources("StatelessRandomUniform", "StatefulUniform", dtype, dtype=TYPES[dtype])
    all_sources("StatelessRandomNormal", "StatefulStandardNormalV2", dtype, dtype=TYPES[dtype])
    all_sources("StatelessTruncatedNormal", "StatefulTruncatedNormal", dtype, dtype=TYPES[dtype])
    case(f"StatelessMultinomial_{dtype}",
         lambda logits, seed: raw.StatelessMultinomial(logits=logits, num_samples=7, seed=seed),
         exactly([[0, 1, -inf, 2, 0.5], [nan, 0, 0, 0, -1]], dtype), SEED)
for dtype in WORDS:
    all_sources("StatelessRandomUniformFullInt", "StatefulUniformFullInt", dtype, dtype=TYPES[dtype])
for dtype, low, high in [("s32", -2_000_000_000, 2_000_000_000), ("s64", -5, 2**40)]:
    all_sources("StatelessRandomUniformInt", "StatefulUniformInt", dtype, minval=TYPES[dtype](low),
                maxval=TYPES[dtype](high))

case("StatelessTruncatedNormal_many", lambda seed: raw.StatelessTruncatedNormal(shape=[401], seed=seed),
     exactly([2**40, -1], "s64"))
case("stateless_shapes", lambda seed: [draw(shape, seed) for shape in ([], [0, 2]) for draw in (
    tf.random.stateless_uniform, tf.random.stateless_normal, tf.random.stateless_truncated_normal)], SEED)
case("stateless_dropout", lambda x, seed: tf.nn.experimental.stateless_dropout(x, 0.4, seed), normal(4, 6), SEED)
case("StatelessRandomGetKeyCounter", lambda seed: [
    raw.StatelessRandomGetKeyCounter(seed=seed), raw.StatelessRandomGetKeyCounterAlg(seed=seed),
    raw.StatelessRandomGetAlg()], SEED)
case("StatelessRandomUniformV2_threefry", from_counter("StatelessRandomUniformV2", alg=2), KEY, COUNTER,
     refused="Philox")
case("RngReadAndSkip", lambda state: raw.RngReadAndSkip(resource=state.handle, alg=1, delta=3), variables=[STATE])


def skip(state):
    with tf.control_dependencies([raw.RngSkip(resource=state.handle, algorithm=1, delta=1000)]):
        return state.read_value()


def bits(state):
    return [gen_xla_ops.xla_rng_bit_generator(algorithm=algorithm, initial_state=state, shape=[3], dtype=dtype)
            for algorithm, dtype in [(1, tf.uint32), (2, tf.uint64), (3, tf.uint8)]]


case("RngSkip", skip, variables=[STATE])
case("XlaRngBitGenerator", bits, COUNTER, reference=through_xla(bits))

MANY = [20000]


def tenths(x):
    return tf.cast(x * 10 + 0.5, tf.int32)


def summary(x, low, high):
    """The mean and the mean square, coarsely enough to be the same for every seed, and the range."""
    x = tf.cast(x, tf.float32)
    return tenths(tf.reduce_mean(x)), tenths(tf.reduce_mean(x * x) / 2), tf.reduce_all((x >= low) & (x < high))


for dtype in FLOATS:
    case(f"RandomUniform_{dtype}", lambda: summary(raw.RandomUniform(shape=MANY, dtype=TYPES[dtype]), 0, 1))
    case(f"RandomStandardNormal_{dtype}",
         lambda: summary(raw.RandomStandardNormal(shape=MANY, dtype=TYPES[dtype]), -7, 7))
    case(f"TruncatedNormal_{dtype}", lambda: summary(raw.TruncatedNormal(shape=MANY, dtype=TYPES[dtype]), -2, 2.001))
for dtype in ["s32", "s64"]:
    case(f"RandomUniformInt_{dtype}",
         lambda low: summary(raw.RandomUniformInt(shape=MANY, minval=low, maxval=low + 3), -1, 2),
         exactly(-1, dtype))
case("RandomUniform_twice", lambda: tf.reduce_all(tf.random.uniform([9]) == tf.random.uniform([9])))
case("Multinomial",
     lambda logits: tenths(tf.reduce_mean(tf.cast(raw.Multinomial(logits=logits, num_samples=20000), tf.float32), 1)),
     exactly([[0, 0, -inf], [-inf, 1, 2.3863]]))


def normal_between(means, low, high):
    x = raw.ParameterizedTruncatedNormal(shape=[3, 40000], means=means, stdevs=tf.ones_like(means[0]), minvals=low,
                                         maxvals=high)
    inside = tf.reduce_all((x >= low[:, None]) & (x <= high[:, None]))
    return tenths(tf.reduce_mean(tf.cast(x, tf.float32), 1)), inside


for dtype in ["f16", "f32", "f64"]:
    case(f"ParameterizedTruncatedNormal_{dtype}", normal_between,
         exactly([0, 3, 1], dtype), exactly([0, -inf, 11], dtype), exactly([inf, 12, 20], dtype))


def shuffle():
    rows = tf.range(50)
    mixed = raw.RandomShuffle(value=tf.stack([rows, -rows], 1))
    return [tf.reduce_sum(mixed * mixed, 0), tf.reduce_sum(mixed, 1), tf.reduce_all(mixed[:, 0] == rows),
            raw.RandomShuffle(value=7)]


case("RandomShuffle", shuffle)
