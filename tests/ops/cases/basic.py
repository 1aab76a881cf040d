"""Ops that pass a value on or do nothing, and strided slices."""
import tensorflow as tf
from recording import case, exactly, ints, normal, raw, some, v1


def rename(old, new):
    def edit(graph):
        for node in graph.node:
            node.op = new if node.op == old else node.op
    return edit


def after(operations, x):
    with tf.control_dependencies(operations):
        return tf.identity(x)


case("pass_on", lambda x, n: [
    raw.StopGradient(input=x), raw.PreventGradient(input=x), raw.Snapshot(input=x), raw.DeepCopy(x=x),
    raw.GuaranteeConst(input=x), raw.DebugGradientIdentity(input=x), raw.CheckNumerics(tensor=x, message=""),
    raw.CheckNumericsV2(tensor=x, message=""), raw.IdentityN(input=[n, x]), v1.placeholder_with_default(x, [2])],
     normal(2), ints(0, 9, 3))
case("checks_and_logs", lambda x: after([
    tf.debugging.Assert(tf.reduce_all(x < 99), ["too large", x]), tf.print("x is", x), tf.no_op(),
    raw.ControlTrigger()],
                                        v1.Print(x, [x], first_n=0)), normal(2))
case("RefIdentity", tf.identity, normal(2), edit=rename("Identity", "RefIdentity"))
case("HostConst", lambda: tf.constant([1, 2]), edit=rename("Const", "HostConst"))
case("Placeholder_unfed", lambda: v1.placeholder(tf.float32, [2], "p"), refused='placeholder "p", but it is not fed')
case("PlaceholderV2_unfed", lambda: v1.placeholder(tf.float32, [2]), refused="is not fed",
     edit=rename("Placeholder", "PlaceholderV2"))
case("string_fetched", lambda: tf.constant("text"), refused="cannot be a result")
case("_EagerConst", tf.identity, normal(2), edit=rename("Identity", "_EagerConst"))
case("DeviceIndex",
     lambda: [raw.DeviceIndex(device_names=names) for names in (["GPU", "CPU"], ["GPU", "TPU"], ["CPU"])])


def through_lists(x, y):
    graph, types = v1.get_default_graph(), [tf.float32.as_datatype_enum] * 2
    attrs = {"T": v1.AttrValue(type=types[0]), "N": v1.AttrValue(i=2)}
    listed = graph.create_op("_ArrayToList", [x, y], name="list",
                             attrs={**attrs, "out_types": v1.AttrValue(list={"type": types})})
    return graph.create_op("_ListToArray", listed.outputs, name="array",
                           attrs={**attrs, "Tin": v1.AttrValue(list={"type": types})}).outputs


case("lists_and_arrays", through_lists, normal(2), normal())

ALL, NEW = slice(None), tf.newaxis
PARTS = [
    (1,), (-1, ALL, 2), (slice(1, None), slice(None, -1)), (slice(None, None, -1), slice(3, 0, -2)), (..., 1),
    (NEW, ..., NEW),
    (0, NEW, ..., slice(-9, 9, 3)), (slice(2, 1),), (ALL, slice(-9, -20, -1)), (ALL, ALL, slice(9, -9, -4)),
    (1, 2, ..., 3)]
case("StridedSlice", lambda x: [x[part] for part in PARTS], normal(3, 4, 5))
case("StridedSliceGrad", lambda x: [tf.gradients(x[part] * x[part], x) for part in PARTS], normal(3, 4, 5))
for dtype in ("pred", "u8", "s64", "bf16", "c128"):
    case(f"StridedSlice_{dtype}", lambda x: x[::-2, 1], some(dtype, 4, 2))
for dtype in ("s32", "s64"):
    def one():
        return tf.constant(1, "int" + dtype[1:])

    case(f"StridedSlice_fed_index_{dtype}", lambda x, i: [x[i], x[one():, i, ::-one()], x[..., -i]], normal(3, 4, 5),
         exactly(-2, dtype))
case("StridedSlice_fed_bound", lambda x, i: x[:i], normal(3), exactly(1, "s32"))


def sliding(x, i):
    parts = [x[i:i + 2], x[1:, i * 2:(i + 1) * 2], x[i - 1:i + 3:3, 0], x[i + 3:i:-2], x[:, -i - 3:-i - 1], x[i:i]]
    return parts, [tf.gradients(part * part, x) for part in parts]


case("StridedSlice_sliding", sliding, normal(5, 6), exactly(1, "s32"))
case("StridedSlice_sliding_s64", lambda x, i, k: x[k + i:3 + i + k], normal(7), exactly(1, "s64"), exactly(3, "s64"))
case("StridedSlice_sliding_in_loop", lambda x, first: tf.while_loop(
    lambda i, _: i < 3, lambda i, y: (i + 1, y * x[first + 2 * i:first + 2 * i + 2]), (0, x[:2]),
    shape_invariants=(tf.TensorShape([]), tf.TensorShape([None])))[1], normal(7), exactly(1, "s32"))
case("StridedSlice_sliding_vectors",
     lambda x, at: [tf.strided_slice(x, at, at + [2, 3]), tf.strided_slice(x, at - 1, at)],
     normal(4, 5), exactly([1, 2], "s32"))
case("StridedSlice_crossed", lambda x, at: tf.strided_slice(x, at, at[::-1] + 1), normal(4, 4), exactly([1, 1], "s32"))
case("StridedSlice_stretching", lambda x, i: x[i:2 * i], normal(3), exactly(1, "s32"))
case("StridedSlice_sliding_too_long", lambda x, i: x[i:i + 4], normal(3), exactly(0, "s32"))


def update(x, begin, end, strides, value, **masks):
    return raw.TensorStridedSliceUpdate(input=x, begin=begin, end=end, strides=strides, value=value, **masks)


case("TensorStridedSliceUpdate", lambda x, i, y: [
    update(x, [3, 0], [0, 4], [-2, 3], y), update(x, [0, 1], [0, 3], [1, 1], y[0], begin_mask=1, end_mask=1),
    update(x, tf.stack([i, 1]), tf.stack([i + 1, 3]), [1, 1], y[1], shrink_axis_mask=1)], normal(4, 4),
     exactly(2, "s32"), normal(2, 2))


def as_function_body(graph):
    """Turns the feed into an _Arg and the fetch into a _Retval."""
    argument, result = graph.node[0], graph.node[-1]
    argument.op, result.op = "_Arg", "_Retval"
    argument.attr["T"].type = argument.attr["dtype"].type
    del argument.attr["dtype"], argument.attr["shape"]
    argument.attr["index"].i = result.attr["index"].i = 0


case("PlaceholderV2", lambda x: -x, normal(3), edit=rename("Placeholder", "PlaceholderV2"))
case("Arg_Retval", lambda x: tf.identity(-x), normal(3), edit=as_function_body)
