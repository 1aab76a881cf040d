"""TensorLists, TensorArrays and stacks."""
import tensorflow as tf
from recording import case, exactly, ints, normal, raw, some, v1

F32 = tf.float32
YES, NO = exactly(True, "pred"), exactly(False, "pred")


def times(count, step, *state, **options):
    return tf.while_loop(lambda i, *_: i < count, lambda i, *s: (i + 1, *step(i, *s)), (0, *state), **options)[1:]


def after(operation, make):
    with tf.control_dependencies([operation]):
        return make()


# tf.TensorArray is a TensorList under TensorFlow 2's control flow, and a TensorArray under the old.

def reversed_in_loop(n, x):
    source = tf.TensorArray(x.dtype, 3).unstack(x)
    return times(n, lambda i, out: [out.write(2 - i, source.read(i))], tf.TensorArray(x.dtype, 3))[0].stack()


def reads_last_turn(x):
    start = tf.TensorArray(F32, 4, clear_after_read=False).write(0, x)
    return times(3, lambda i, out: [out.write(i + 1, out.read(i) * x)], start)[0].stack()


def written_in_branches(p, x):
    def step(i, out):
        return [tf.cond(p, lambda: out.write(i, x[i]), lambda: out.write(1 - i, -x[i]))]

    return times(2, step, tf.TensorArray(F32, 2))[0].stack()


def written_in_one_branch(p, x):
    array = tf.TensorArray(F32, 2)
    return tf.cond(p, lambda: array.write(0, x), lambda: array.identity()).write(1, -x).read(1)


def grown(x):
    array = tf.TensorArray(F32, 0, dynamic_size=True).write(0, x[0]).scatter([2, 1], x)
    return array.stack(), array.size()


def may_grow(size, count, x, ahead=0):
    def step(i, out):
        return [out.write(i + ahead, x * tf.cast(i, F32))]

    return times(count, step, tf.TensorArray(F32, size, dynamic_size=True, element_shape=x.shape))[0].stack()


def gradients(i, x):
    array = tf.TensorArray(F32, 4, clear_after_read=False).scatter([2, 0, 1], x).write(3, x[0] * x[1])
    return tf.gradients(array.read(i) * array.read(3) + array.gather([3, 3, 0]) ** 2, x)


def pieces(x):
    array = tf.TensorArray(F32, 3).split(x, [2, 2, 2])
    return array.read(1), tf.TensorArray(F32, 2).write(0, x).write(1, -x).concat()


def common_cases(kind):
    for dtype in ("pred", "u8", "s64", "f16", "c128"):
        case(f"{kind}_{dtype}", reversed_in_loop, exactly(3, "s32"), some(dtype, 3, 2))
    case(f"{kind}_reads_last_turn", reads_last_turn, normal(2))
    for tag, flag in (("true", YES), ("false", NO)):
        case(f"{kind}_in_branches_{tag}", written_in_branches, flag, normal(2, 3))
        case(f"{kind}_in_one_branch_{tag}", written_in_one_branch, flag, normal(3))
    case(f"{kind}_fed_indices", lambda i, k, x: tf.TensorArray(F32, 3, clear_after_read=False).scatter(i, x).gather(k),
         exactly([2, 0, 1], "s32"), ints(0, 3, 4), normal(3, 2))
    case(f"{kind}_map_nested", lambda x: tf.map_fn(lambda row: tf.map_fn(tf.cumsum, row), x), normal(2, 3, 2))
    case(f"{kind}_map_of_nothing", lambda x: tf.map_fn(tf.negative, x), normal(0, 2))
    case(f"{kind}_unwritten_is_zero", lambda x: tf.TensorArray(F32, 3, element_shape=[2]).write(1, x).stack(),
         normal(2))
    case(f"{kind}_grows", grown, normal(2, 3))
    case(f"{kind}_gradients", gradients, ints(0, 3), normal(3, 2))
    case(f"{kind}_split_and_concat", pieces, normal(6, 2))
    case(f"{kind}_grows_in_loop",
         lambda x: times(2, lambda i, out: [out.write(i, x)], tf.TensorArray(F32, 0, dynamic_size=True))[0].stack(),
         normal(2))
    case(f"{kind}_need_not_grow",
         lambda n, x: [may_grow(3, 3, x), may_grow(3, 2, x, ahead=1), may_grow(3, tf.minimum(n, 3), x)],
         exactly(2, "s32"), normal(2))
    case(f"{kind}_grows_by_one", lambda x: may_grow(3, 4, x), normal(2))
    case(f"{kind}_grows_ahead", lambda x: may_grow(3, 3, x, ahead=1), normal(2))
    case(f"{kind}_may_grow", lambda n, x: may_grow(3, n, x), exactly(2, "s32"), normal(2), refused="grows to fit")
    case(f"{kind}_fed_size", lambda n, x: tf.TensorArray(F32, n).write(0, x).stack(), ints(1, 3), normal(2),
         refused='depends on feed "x0:0"')
    case(f"{kind}_ragged", lambda x: tf.TensorArray(F32, 2, infer_shape=False).write(0, x).write(1, x[1:]).concat(),
         normal(3))
    case(f"{kind}_other_rank", lambda x: tf.TensorArray(F32, 2, infer_shape=False).write(0, x).write(1, x[0]).read(0),
         normal(3), refused="all must be alike")
    case(f"{kind}_uneven_split", lambda x: tf.TensorArray(F32, 2, infer_shape=False).split(x, [1, 2]).read(0),
         normal(3), refused="all elements must be alike")
    case(f"{kind}_out_of_range", lambda x: tf.TensorArray(F32, 2).unstack(x).read(2), normal(2, 2),
         refused="index 2 is out of range")
    case(f"{kind}_shape_unknown", lambda i: tf.TensorArray(F32, 2).read(i), ints(0, 2), refused="before any write")


common_cases("list")


# The ops that only lists have.

def listed(x):
    return raw.TensorListFromTensor(tensor=x, element_shape=-1)


def stacked(handle, **options):
    return raw.TensorListStack(input_handle=handle, element_shape=-1, element_dtype=F32, **options)


def empty(most):
    return raw.EmptyTensorList(element_shape=-1, max_num_elements=most, element_dtype=F32)


def push(handle, x):
    return raw.TensorListPushBack(input_handle=handle, tensor=x)


def pop(handle):
    return raw.TensorListPopBack(input_handle=handle, element_shape=-1, element_dtype=F32)


def pushes_and_pops(start, x):
    rest, last = pop(push(push(push(start, x), x * 2), x * 3))
    return last, stacked(push(rest,
                              -x)), raw.TensorListLength(input_handle=rest), raw.TensorListConcat(input_handle=rest,
                                                                                                  element_dtype=F32)


def collected(most, n, x):
    return times(n, lambda i, handle, s: (push(handle, s), s * x), empty(most), x)


def half_written(x):
    handle = raw.TensorListReserve(element_shape=[-1], num_elements=2, element_dtype=F32)
    return raw.TensorListSetItem(input_handle=handle, index=0, item=x)


def partly_written(x, lengths):
    return raw.TensorListConcatV2(input_handle=half_written(x), element_shape=[-1], leading_dims=lengths,
                                  element_dtype=F32)


def scan_gradient(x):
    def step(i, s, out):
        return (tf.sin(s * x), out.write(i, s))

    out = times(3, step, x, tf.TensorArray(F32, 3, element_shape=[2]), maximum_iterations=3)[1]
    return tf.gradients(out.stack() ** 2, x)


for most in (-1, 4):
    case(f"list_push_pop_{most}", lambda x: pushes_and_pops(empty(most), x), normal(2))
case("list_push_pop_sized", lambda x: pushes_and_pops(listed(x), x[0]), normal(2, 2))
case("list_push_in_loop",
     lambda n, x: (lambda handle: [pop(handle)[1], raw.TensorListLength(input_handle=handle)])(collected(4, n, x)[0]),
     ints(2, 4), normal(2))
case("list_stack_told_length", lambda x: stacked(collected(5, 3, x)[0], num_elements=3), normal(2))
case("list_stack_length_varies", lambda n, x: stacked(collected(5, n, x)[0]), ints(1, 3), normal(2))
case("list_unbounded_unread", lambda n, x: collected(-1, n, x)[1], ints(1, 3), normal(2))
case("list_unbounded_read", lambda n, x: pop(collected(-1, n, x)[0])[1], ints(1, 3), normal(2),
     refused="no limit known")
case("list_lengths_differ", lambda p, x: stacked(tf.cond(p, lambda: listed(x), lambda: raw.TensorListReserve(
    element_shape=-1, num_elements=3, element_dtype=F32))), YES, normal(2, 2))
case("list_resize", lambda x: [stacked(raw.TensorListResize(input_handle=listed(x), size=size)) for size in (1, 4)],
     normal(2, 3))
case("list_is_a_value", lambda x: (lambda old: [stacked(raw.TensorListSetItem(input_handle=old, index=0, item=-x[1])),
                                                stacked(old)])(listed(x)), normal(2, 3))
case("list_scatter", lambda i, x: [stacked(raw.TensorListScatter(tensor=x, indices=[3, 1], element_shape=[2])),
                                   stacked(raw.TensorListScatterV2(tensor=x, indices=i, element_shape=[2],
                                                                   num_elements=4))],
     exactly([2, 0], "s32"), normal(2, 2))
case("list_element_shape",
     lambda x: [raw.TensorListElementShape(input_handle=handle, shape_type=tf.int64) for handle in (
         listed(x), raw.TensorListFromTensor(tensor=x, element_shape=[-1, 2]))], normal(1, 3, 2))
case("list_concat_unwritten", lambda: raw.TensorListConcatV2(input_handle=raw.TensorListReserve(
    element_shape=[-1, 2], num_elements=2, element_dtype=F32), element_shape=[-1, 2], leading_dims=[3, 3],
                                                             element_dtype=F32))
case("list_concat_partly_written", lambda x: partly_written(x, [3, 3]), normal(3))
case("list_concat_shorter_unwritten", lambda x: partly_written(x, [1, 1]), normal(3), refused="all must be alike")
case("list_concat_fed_lengths", partly_written, normal(3), exactly([3, 1], "s64"), refused='depends on feed "x1:0"')
case("list_read_shorter_unwritten",
     lambda x: raw.TensorListGetItem(input_handle=half_written(x), index=1, element_shape=[2], element_dtype=F32),
     normal(3), refused="all must be alike")
case("list_scatter_must_grow", lambda i, x: tf.TensorArray(F32, 0, dynamic_size=True).scatter(i, x).stack(),
     exactly([1, 0], "s32"), normal(2, 3), refused="grows to fit")
case("list_zeros_and_sum", lambda x: stacked(raw.AddN(inputs=[listed(x), raw.ZerosLike(x=listed(x)), listed(x * x)])),
     normal(2, 3))
case("list_loop_gradient", scan_gradient, normal(2))

v1.disable_control_flow_v2()
common_cases("array")


# Older forms of the arrays' ops, which TensorFlow no longer builds, and stacks.

def older(suffix):
    def edit(graph):
        flows = {node.name + ":1" for node in graph.node if node.op in ("TensorArrayV3", "TensorArrayGradV3")}
        for node in graph.node:
            node.input[:] = ["flow" if name in flows else name for name in node.input]
            if node.op.startswith("TensorArray"):
                node.op = node.op.replace("V3", suffix)
            if node.name.startswith("whole") and node.op in ("TensorArrayGather", "TensorArrayScatter"):
                node.op = "TensorArrayPack" if node.op.endswith("Gather") else "TensorArrayUnpack"
                del node.input[1]
            if node.op.startswith("Stack") and not suffix:
                node.op = node.op.replace("V2", "")
                del node.input[:node.op == "Stack"]
        graph.node.add(name="flow", op="Const",
                       attr={"dtype": {"type": 1}, "value": {"tensor": tf.make_tensor_proto(0.0)}})
    return edit


def whole_array(x):
    handle, flow = raw.TensorArrayV3(size=2, dtype=F32)
    flow = raw.TensorArrayScatterV3(handle=handle, indices=[0, 1], value=x, flow_in=flow, name="whole_in")
    result = raw.TensorArrayGatherV3(handle=handle, indices=[0, 1], flow_in=flow, dtype=F32, name="whole_out")
    return after(after(result, lambda: raw.TensorArrayCloseV3(handle=handle)), lambda: result + 1)


def stack_order(most, x):
    handle = raw.StackV2(max_size=most, elem_type=F32)
    pushed = after(raw.StackPushV2(handle=handle, elem=x), lambda: raw.StackPushV2(handle=handle, elem=-x))
    first = after(pushed, lambda: raw.StackPopV2(handle=handle, elem_type=F32))
    second = after(first, lambda: raw.StackPopV2(handle=handle, elem_type=F32))
    return first, after(after(second, lambda: raw.StackCloseV2(handle=handle)), lambda: second * 2)


def every_op(i, x, y):
    return gradients(i, x), pieces(y), grown(x[:2]), whole_array(x[:2]), stack_order(-1, x)


def with_limits(graph):
    for node in graph.node:
        if node.op == "Const" and any(user.op == "StackV2" and user.input[0] == node.name for user in graph.node):
            node.attr["value"].tensor.int_val[:] = [3]


def two_gradients(x):
    y = tf.TensorArray(F32, 2).unstack(x).read(0)
    return tf.gradients(y, x), tf.gradients(y * y, x)


for suffix in ("V3", "V2", ""):
    case(f"array_every_op_{suffix or 'V1'}", every_op, ints(0, 3), normal(3, 2), normal(6, 1),
         edit=older(suffix) if suffix != "V3" else None)
case("stack_bounded", lambda x: stack_order(2, x), normal(2))
case("array_loop_gradient", lambda x: tf.gradients(tf.scan(lambda s, row: tf.tanh(s * row), x, tf.ones(2)) ** 2, x),
     normal(3, 2), edit=with_limits)
case("array_two_gradients", two_gradients, normal(2, 2), refused="can have one gradient")
