"""Variables: their order of reads and writes, in the graph and through calls, branches and loops."""
import tensorflow as tf
from recording import case, exactly, nan, normal, raw, some

VECTOR = normal(3)


def traced(body):
    return tf.function(body, autograph=False)


def in_order(*steps):
    """Runs each step after the one before, and returns what the steps give that are not operations."""
    results, last = [], []
    for step in steps:
        with tf.control_dependencies(last):
            last = tf.nest.flatten(step())
        results += [each for each in last if not isinstance(each, tf.Operation)]
    return results


def assign(op, v, x):
    return lambda: op(resource=v.handle, value=x)


for dtype in ("f32", "s64", "f16", "c64"):
    case(f"updates_{dtype}", lambda x, v: in_order(
        v.read_value, assign(raw.AssignAddVariableOp, v, x), v.read_value, assign(raw.AssignVariableOp, v, x * x),
        assign(raw.AssignSubVariableOp, v, x), v.read_value), some(dtype, 3), variables=[some(dtype, 3)])
case("unneeded_write", lambda x, v, unused: (v.assign(x), v + 1)[1], VECTOR, variables=[VECTOR, normal(2)])
case("about", lambda v: in_order(
    lambda: raw.DisableCopyOnRead(resource=v.handle), v.is_initialized,
    lambda: raw.VariableShape(input=v.handle, out_type=tf.int64)), variables=[normal(2, 3)], readonly=[0])
case("slice_assign", lambda x, v: in_order(lambda: v[1, ::-2].assign(x).op, v.read_value), normal(2),
     variables=[normal(2, 3)])
case("by_shared_name", lambda v: raw.ReadVariableOp(
    resource=raw.VarHandleOp(dtype=tf.float32, shape=[3], shared_name="v0", name="again"), dtype=tf.float32),
     variables=[VECTOR], readonly=[0])
case("read_only", lambda x, v: v.assign(x), VECTOR, variables=[VECTOR], readonly=[0],
     refused='"v0", which is read-only')
case("unlisted", lambda: tf.Variable([1, 2], name="w") + 1,
     refused='variable { node_name: "w" shape { dim { size: 2 } } type: DT_INT32 }')
for op in ("Variable", "VariableV2"):
    case(op, lambda v: getattr(raw, op)(dtype=tf.float32, shape=[3], shared_name="v0", name="old") * 2,
         reference=lambda v: v * 2, variables=[VECTOR], readonly=[0])


def bump(handle, other, x):
    raw.AssignAddVariableOp(resource=handle, value=x)
    return raw.ReadVariableOp(resource=other, dtype=tf.float32)


def calls(x, v, w):
    function = traced(bump).get_concrete_function(v.handle, w.handle, x)
    return in_order(*[lambda a=a, b=b: function(a.handle, b.handle, x) for a, b in ((v, w), (w, v), (v, w))])


case("calls_share_a_function", calls, VECTOR, variables=[VECTOR, VECTOR])
for tag, flag in (("true", True), ("false", False)):
    case(f"branch_{tag}", lambda p, x, v, w: in_order(
        lambda: tf.cond(p, lambda: v.assign(x * w) + 0, lambda: x + w), v.read_value),
         exactly(flag, "pred"), VECTOR, variables=[VECTOR, VECTOR], readonly=[1])


def nested(x, v, w, untouched):
    def inner(j):
        tf.cond(j > 0, lambda: v.assign_add(x * w) + 0, lambda: v.assign(v * untouched) + 0)
        return [j + 1]

    def outer(i):
        tf.while_loop(lambda j: j < 3, inner, [0])
        return [i + 1]
    return in_order(traced(lambda: tf.while_loop(lambda i: i < 2, outer, [0])), v.read_value)


case("nested_loops", nested, VECTOR, variables=[VECTOR, VECTOR, VECTOR], readonly=[1])
case("condition_writes",
     lambda v: traced(lambda: tf.while_loop(lambda i: v.assign_add(1.0) < 3, lambda i: [i + 1], [0]))(),
     variables=[exactly(0.0)], refused="its condition writes")

case("gather", lambda i, v: [
    raw.ResourceGather(resource=v.handle, indices=i, dtype=tf.float32),
    raw.ResourceGather(resource=v.handle, indices=i, dtype=tf.float32, batch_dims=1),
    raw.ResourceGatherNd(resource=v.handle, indices=i, dtype=tf.float32)],
     exactly([[2, 0], [1, 1], [0, 2]], "s64"), variables=[normal(3, 4, 2)], readonly=[0])
for kind in ("Add", "Sub", "Mul", "Div", "Min", "Max", "Update"):
    rows = [2, 0] if kind == "Update" else [2, 0, 2]
    scatter = getattr(raw, f"ResourceScatter{kind}")
    case(f"ResourceScatter{kind}", lambda i, x, v: in_order(
        lambda: scatter(resource=v.handle, indices=i, updates=x),
        lambda: scatter(resource=v.handle, indices=[3], updates=x[0, 0]), v.read_value),
         exactly(rows, "s32"), normal(len(rows), 2), variables=[normal(4, 2)])
for kind in ("Add", "Sub", "Min", "Max", "Update"):
    case(f"ResourceScatterNd{kind}", lambda i, x, v: in_order(
        lambda: getattr(raw, f"ResourceScatterNd{kind}")(ref=v.handle, indices=i, updates=x), v.read_value),
         exactly([[1, 2], [0, 0]], "s32"), some("s32", 2, 2), variables=[some("s32", 2, 3, 2)])


def read_together(graph):
    for node in graph.node:
        if node.name == "read":
            node.op = "_ReadVariablesOp"
            node.attr["N"].i = 1
            node.attr["dtypes"].list.type.append(node.attr.pop("dtype").type)


case("_ReadVariablesOp", lambda v: raw.ReadVariableOp(resource=v.handle, dtype=tf.float32, name="read"),
     variables=[VECTOR], readonly=[0], edit=read_together)
for kind in ("Max", "Min"):
    case(f"ResourceScatter{kind}_keeps_old_beside_nan", lambda x, v, w: in_order(
        lambda: getattr(raw, f"ResourceScatter{kind}")(resource=v.handle, indices=[0, 1], updates=x),
        lambda: getattr(raw, f"ResourceScatterNd{kind}")(ref=w.handle, indices=[[0], [1]], updates=x), v.read_value,
        w.read_value),
         exactly([nan, 1]), variables=[exactly([2, nan])] * 2)


def ahead_of_time(graph):
    for node in graph.node:
        if node.op == "VarHandleOp":
            node.op = "_XlaAotOnlyVarHandleOp"
            node.attr.pop("allowed_devices", None)


case("_XlaAotOnlyVarHandleOp", lambda x, v: v.assign_add(x) + 0, VECTOR, variables=[VECTOR], edit=ahead_of_time)
