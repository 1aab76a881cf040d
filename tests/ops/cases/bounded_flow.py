"""Bounded sizes through calls, branches, loops and sequences, in both styles of control flow."""
import tensorflow as tf
from raw_node import raw_node
from recording import case, exactly, ints, normal, raw, v1
from selections import ROWS, selecting

F32, ANY = tf.float32, tf.TensorShape(None)
TABLE, YES, NO = normal(ROWS, 2), exactly(True, "pred"), exactly(False, "pred")


def loop(goes_on, step, *state, start=0, stride=1, **options):
    """step(i, *state) gives the next state, whose sizes may differ."""
    shapes = [ANY if isinstance(s, tf.TensorArray) else tf.TensorShape([None] * tf.convert_to_tensor(s).shape.rank)
              for s in (start, *state)]
    return tf.while_loop(goes_on, lambda i, *s: (i + stride, *step(i, *s)), (start, *state), tuple(shapes),
                         **options)[1:]


def times(count, step, *state, **options):
    return loop(lambda i, *_: i < count, step, *state, **options)


def whole(x):
    """Through an op that refuses a bounded size."""
    return raw.DeepCopy(x=x)


def growing(**options):
    return tf.TensorArray(F32, 0, dynamic_size=True, **options)


def ragged(kept, x):
    array = times(3, lambda i, a: [a.write(i, kept(x)[i:])],
                  tf.TensorArray(F32, 3, infer_shape=False, clear_after_read=False))[0]
    return array.concat(), array.read(1)


def clipped_or_padded(x, size):
    n = tf.shape(x)[0]
    return whole(tf.cond(n > size, lambda: tf.gather(x, tf.range(size)),
                         lambda: tf.concat([x, tf.zeros([size - n, 2])], 0)))


for style, choose in [("v2", v1.enable_control_flow_v2), ("v1", v1.disable_control_flow_v2)]:
    choose()
    for label, flag in [("yes", YES), ("no", NO)]:
        selecting(f"{style}_branches_{label}", lambda kept, x, p: [
            tf.cond(p, lambda: [x[:2], kept(x), x], lambda: [kept(x), -kept(x), x[1:, :1]]),
            tf.switch_case(tf.cast(p, tf.int32), [lambda: kept(x)[1:], lambda: x[:3], lambda: x])], TABLE, flag)
    selecting(f"{style}_clip_or_pad", lambda kept, x: clipped_or_padded(kept(x), 3), TABLE)
    selecting(f"{style}_maps", lambda kept, x: [
        tf.map_fn(tf.reduce_max, kept(x)), tf.map_fn(lambda column: column * 2, tf.transpose(kept(x))),
        tf.scan(tf.add, kept(x), x[0]), tf.foldl(tf.add, kept(x), x[0])], TABLE, empty=style == "v2")
    selecting(f"{style}_carried", lambda kept, x: [
        times(3, lambda i, y: [tf.concat([y, kept(x)[i:]], 0)], x[:0]), times(2, lambda i, y: [y[1:]], kept(x)),
        times(tf.shape(kept(x))[0], lambda i, y: [tf.concat([y, x[i:i + 1]], 0)], x[:1]),
        loop(lambda i, y: tf.size(y) > 2, lambda i, y: [tf.boolean_mask(y, y[:, 0] > tf.reduce_min(y[:, 0]))],
             kept(x))], TABLE)
    selecting(f"{style}_ragged", ragged, TABLE)
    case(f"{style}_steady_growth", lambda x: [
        whole(times(300, lambda i, y: [tf.concat([y, y[-1:] + 1], 0)], x)[0]),
        whole(times(4, lambda i, y: times(50, lambda k, z: [tf.concat([z, x * tf.cast(i + k, F32)], 0)], y), x)[0]),
        whole(times(40, lambda i, a: [a.write(i, x * tf.cast(i, F32))], growing())[0].stack()),
        whole(times(40, lambda i, a: [(b := a.write(a.size(), x)).write(b.size(), -x)], growing())[0].stack())],
         normal(1))
    case(f"{style}_uneven_growth", lambda x: [
        times(5, lambda i, y: [tf.concat([y, y + 1], 0)], x),
        times(40, lambda i, y: [tf.concat([y, tf.tile(x, [i % 3])], 0)], x),
        loop(lambda i, y: tf.size(y) < 50, lambda i, y: [tf.concat([y, y[:2]], 0)], x)], normal(1))
    for n in (0, 3, 9):
        case(f"{style}_stops_early_{n}", lambda x, n: [
            loop(lambda i, *_: i < n, lambda i, y, a: [tf.concat([y, x], 0), a.write(i, x)], x,
                 growing(element_shape=[2]), maximum_iterations=5)[0],
            times(tf.minimum(n, 4), lambda i, a: [a.write(i, x)], growing(element_shape=[2]))[0].stack(),
            tf.range(times(n, lambda i, k: [k + 2], 1, maximum_iterations=6)[0])], normal(2), exactly(n, "s32"))
    selecting(f"{style}_tight_bounds", lambda kept, x: [
        whole(tf.pad((y := tf.ones(tf.shape(kept(x)[:, 0]))), [[0, tf.maximum(ROWS - tf.size(y), 0)]])),
        tf.ones(tf.shape(tf.image.non_max_suppression(tf.tile(kept(x), [1, 2]), kept(x)[:, 0], 3)))
    ], TABLE)
    case(f"{style}_decoding", lambda x: loop(lambda i, y: tf.logical_and(i < 2000, y[-1] < 9),
                                             lambda i, y: [tf.concat([y, [tf.reduce_sum(y)]], 0)], x),
         exactly([0.25]))
    case(f"{style}_windows_in_range", lambda x: [
        times(3, lambda i, s: [s + whole(x[2 * i:2 * i + 2])], x[:2]),
        times(3, lambda i, s, at: [s + whole(x[at:at + 2]), at + 2], x[:2], 0)[0],
        loop(lambda i, _: i >= 0, lambda i, s: [s * 2 + whole(x[i:i + 2])], x[:2], start=4, stride=-1),
        times(9, lambda i, s: [s + whole(x[(at := i % 5):at + 2])], x[:2])], TABLE)
    case(f"{style}_windows_cut_short", lambda x: [
        times(8, lambda i, s: [s + tf.reduce_sum(x[i:i + 2])], 0.0),
        times(5, lambda i, s, at: [s + tf.reduce_sum(x[at:at + 2]), at - 1], 0.0, 2)[0],
        times(4, lambda i, s, at: [s + tf.reduce_sum(x[at:at + 2]), at * 2], 0.0, 1)[0]], TABLE)
    case(f"{style}_gradient_of_shapes", lambda x: tf.gradients(times(
        3, lambda _, y: [tf.reshape(tf.transpose(tf.concat([tf.sin(y), y * 2], 1))[:2] + tf.reduce_mean(y), [-1, 2])],
        x), x), normal(2, 2))
    case(f"{style}_endless_growth", lambda x, n: times(n, lambda i, y: [tf.concat([y, x], 0)], x), normal(2),
         ints(1, 3), refused="no limit can be inferred")
    case(f"{style}_endless_array", lambda x, n: times(n, lambda i, a: [a.write(i, x)], growing())[0].stack(), normal(2),
         ints(1, 3), refused="grows to fit")
    case(f"{style}_endless_gradient", lambda x, n: tf.gradients(times(n, lambda i, y: [tf.sin(y)], x), x), normal(2),
         ints(1, 3), refused="with no limit")
    selecting(f"{style}_gathered", lambda kept, x, i: (
        lambda a: [a.gather(kept(i)),
                   a.size()])(tf.TensorArray(F32, ROWS, element_shape=[2]).scatter(kept(i), kept(x))), TABLE,
              exactly([2, 5, 0, 3, 1, 4], "s32"))
v1.enable_control_flow_v2()


def stateful(x):
    raw.Assert(condition=True, data=[x])
    return x[1:]


def calls(kept, x):
    tail = tf.function(lambda y: [y[1:], tf.reduce_mean(y, 0), tf.shape(y)[0]], autograph=False,
                       input_signature=[tf.TensorSpec([None, 2])])
    count = tf.function(tf.range, autograph=False, input_signature=[tf.TensorSpec([], tf.int32)])
    n, p = tf.shape(kept(x))[0], x[0, 0] > 0
    return [tail(kept(x)), tail(x), tail(kept(x)[1:]), count(n), count(n + 5), count(tail(kept(x))[2] * 2),
            tf.function(stateful, autograph=False)(kept(x)), tf.cond(p, lambda: stateful(kept(x)), lambda: x),
            tf.switch_case(n, [lambda: stateful(kept(x)), lambda: x]), times(2, lambda i, y: [stateful(y)], kept(x))]


selecting("calls", calls, TABLE)


def lists(kept, x, i):
    shape, like = tf.constant([-1, 2]), {"element_dtype": F32}
    pushed = raw.EmptyTensorList(element_shape=shape, max_num_elements=-1, **like)
    for element in (kept(x), kept(x)[1:]):
        pushed = raw.TensorListPushBack(input_handle=pushed, tensor=element)
    pushed, last = raw.TensorListPopBack(input_handle=pushed, element_shape=shape, **like)
    rows = raw.TensorListFromTensor(tensor=kept(x), element_shape=[2])
    others = [raw.TensorListPushBack(input_handle=rows, tensor=x[0]),
              raw.TensorListResize(input_handle=rows, size=tf.size(kept(x)) // 4 + 1),
              raw.TensorListScatter(tensor=kept(x), indices=kept(i) % ROWS, element_shape=[2]),
              raw.TensorListScatterV2(tensor=kept(x), indices=kept(i), element_shape=[2], num_elements=ROWS)]
    stack = raw.StackV2(max_size=2, elem_type=F32)
    with tf.control_dependencies([raw.StackPushV2(handle=stack, elem=kept(x))]):
        popped = raw.StackPopV2(handle=stack, elem_type=F32)
    return [last, popped, raw.TensorListStack(input_handle=pushed, element_shape=shape, **like),
            [raw.TensorListStack(input_handle=each, element_shape=[2], **like) for each in others],
            raw.TensorListConcat(input_handle=raw.TensorListFromTensor(tensor=kept(x), element_shape=[2]),
                                 element_shape=[2], **like)[0]]


selecting("lists", lists, TABLE, exactly([2, 5, 0, 3, 1, 4], "s32"))


def switched(kept, x, index):
    sides = raw_node("_SwitchN", kept(x), index, T=F32, num_outs=2)
    with tf.control_dependencies([raw.OptionalFromValue(components=[kept(x)])]):
        return raw.Merge(inputs=[sides[0] * 2, sides[1][1:]])[0]


selecting("switched", switched, TABLE, exactly(1, "s32"))


def partly_written(x, n):
    """The elements that were never written take the size of those that were."""
    fresh, full = (tf.TensorArray(F32, 3, infer_shape=False) for _ in range(2))
    return [fresh.write(1, x[:n]).stack(), full.write(0, x).write(0, x[:n]).stack(),
            full.write(0, x).write(0, x[1:]).stack()]


v1.enable_control_flow_v2()
for n in (0, 2):
    case(f"partly_written_{n}", partly_written, TABLE, exactly(n, "s32"))
