"""TensorFlow 1 control flow: as tf.cond and tf.while_loop write it, and as only a hand or a tool does."""
import tensorflow as tf
from recording import case, exactly, ints, normal, raw, v1
from tensorflow.python.eager.context import eager_mode
from tensorflow.python.framework.convert_to_constants import convert_variables_to_constants_v2
from tensorflow.python.framework.graph_to_function_def import graph_to_function_def

v1.disable_control_flow_v2()
YES, NO = exactly(True, "pred"), exactly(False, "pred")


def for_flags(name, count, build, *inputs, **options):
    for bits in range(2 ** count):
        flags = [YES if bits >> i & 1 else NO for i in range(count)]
        case(f"{name}_{bits:0{count}b}", build, *flags, *inputs, **options)


def times(count, step, *state):
    return tf.while_loop(lambda i, *_: i < count, lambda i, *s: (i + 1, *step(i, *s)), (0, *state))[1:]


def after(operations, make):
    with tf.control_dependencies(operations):
        return make()


def unlowerable(x):
    return tf.strings.to_number(tf.strings.as_string(x))


def switch(x, p):
    return raw.Switch(data=x, pred=p)


def merge(*inputs):
    return raw.Merge(inputs=inputs)


def as_references(graph):
    for node in graph.node:
        if node.op in ("Switch", "Merge", "Enter", "Exit", "NextIteration"):
            node.op = "Ref" + node.op


def reverse_nodes(graph):
    graph.node.reverse()


# Branches.

def many_on_one_flag(p, x):
    for k in range(3):
        x = tf.tanh(tf.cond(p, lambda: tf.reshape(x * (k + 2.0), [3, 2]), lambda: tf.reshape(x - 1, [3, 2])))
    return x


def batch_norm(flag, x, scale):
    def normalize(**options):
        return v1.nn.fused_batch_norm(x, scale, scale, **options)[:3]

    return tf.cond(flag, lambda: normalize(is_training=True),
                   lambda: (normalize(mean=scale, variance=scale * scale, is_training=False)[0], scale, scale))


def cond_gradient(p, x):
    y = tf.cond(p, lambda: tf.reduce_sum(tf.exp(x) * x[0], 0), lambda: tf.sin(x[1]))
    return y, tf.gradients(y * y, x)


for_flags("cond", 1, lambda p, x, y: tf.cond(p, lambda: (x + y, x, 1.0), lambda: (-x, x, 2.0)), normal(2), normal(2))
for_flags("cond_nested", 2, lambda p, q, x: tf.cond(
    p, lambda: tf.cond(q, lambda: x + 1, lambda: x * 3), lambda: tf.cond(x[0] > 9, lambda: x, lambda: -x)), normal(2))
for_flags("cond_nested_on_one_flag", 1, lambda p, x: tf.cond(
    p, lambda: tf.cond(p, lambda: x + 1, lambda: unlowerable(x)), lambda: tf.cond(p, lambda: x, lambda: -x)), normal(2))
for_flags("cond_many_on_one_flag", 1, many_on_one_flag, normal(6))
for_flags("cond_batch_norm", 1, batch_norm, normal(2, 2, 2, 3), normal(3))
for_flags("cond_gradient", 1, cond_gradient, normal(2, 3))
for_flags("cond_gradient_nested", 2, lambda p, q, x: tf.gradients(tf.square(tf.cond(
    p, lambda: tf.exp(tf.cond(q, lambda: tf.tanh(x), lambda: x * x)), lambda: tf.sin(x))), x), normal(3))
for_flags("case", 2, lambda p, q, x: tf.case([(p, lambda: x + 1), (q, lambda: x * 2)], lambda: -x), normal(2))
for_flags("cond_writes_variable", 1, lambda p, x, v: after(
    [tf.cond(p, lambda: v.assign_add(x) * 2, lambda: x)], v.read_value), normal(2), variables=[normal(2)])
case("read_without_order_is_first", lambda p, x, v: (v.read_value() + 0, tf.cond(
    p, lambda: v.assign_add(x), lambda: x), v.read_value() + 0), YES, normal(2), variables=[normal(2)],
     reference=lambda p, x, v: (lambda old: (old, after([old], lambda: v.assign_add(x)), old))(v.read_value() + 0))
case("cond_constant_flag",
     lambda x: tf.cond(v1.placeholder_with_default(False, []), lambda: unlowerable(x), lambda: x * 2), normal(2))
case("cond_constant_gives_shape", lambda x: tf.reshape(x, tf.cond(
    v1.placeholder_with_default(True, []), lambda: tf.constant([3, 2]), lambda: tf.constant([6]))), normal(6))
case("cond_fed_needs_both", lambda p, x: tf.cond(p, lambda: unlowerable(x), lambda: x), NO, normal(2),
     refused='op "AsString"')
case("cond_shapes_differ", lambda p, x: tf.cond(p, lambda: x, lambda: x[1:]), NO, normal(3))
case("cond_assert", lambda x: after([v1.assert_less(x, 99.0)], lambda: x + 1), normal(2))


# Switch and Merge by hand.

def three_ways(p, q, x):
    no, yes = switch(x, p)
    neither, second = switch(no, q)
    return merge(yes + 1, second * 2, neither - 3)


def both_flags(p, q, x):
    """The switches are not nested, so a node's condition comes from two of them."""
    (not_p, is_p), (not_q, is_q) = switch(x, p), switch(x + 1, q)
    return merge(is_p * is_q, not_q - is_p, not_p)


def from_pivots(p, x):
    no, yes = map(tf.identity, switch(p, p))
    return merge(after([yes], lambda: x * 2), after([no], lambda: tf.ones(2)))


def triggered(p, x, v):
    write = raw.AssignVariableOp(resource=v.handle, value=switch(x, p)[1])
    return after([after([write], raw.ControlTrigger)], v.read_value)


def leak_from_loop(p, x):
    no, yes = switch(x, p)
    inner = times(2, lambda i, s: [s * s], yes)[0]
    return merge(switch(merge(inner, no)[0] + 1, p)[1] * inner, no * 5)[0]


for_flags("value_index", 1, lambda p, x: merge(*switch(x, p)[::-1]), normal(2))
for_flags("merge_three_ways", 2, three_ways, normal(2))
for_flags("merge_crossed_flags", 2, both_flags, normal(2))
for_flags("control_edges_from_pivots", 1, from_pivots, normal(2))
for_flags("ControlTrigger", 1, triggered, normal(2), variables=[normal(2)])
case("merge_of_one", lambda x: merge(x), normal(2))
case("merge_left_by_folding", lambda x: merge(unlowerable(switch(x, False)[1]), x * 2), normal(2))
case("switch_with_one_side", lambda p, x: switch(x, p)[1] * 2, YES, normal(2))
case("switch_with_one_side_constant", lambda x: switch(x, True)[1] * 2, normal(2))
case("switch_dead_fetch", lambda x: switch(x, True)[0] * 2, normal(2), refused="never taken")
case("merge_both_alive", lambda p, x: merge(switch(x, p)[0], -x), YES, normal(2), refused="can both have a value")
case("merge_not_exhaustive", lambda p, q, x: merge(switch(x, p)[0], switch(switch(x, p)[1], q)[1]), YES, YES, normal(2),
     refused="none of its inputs has a value")


# Loops.

def counts_in_condition(x, v):
    """The condition runs once more than the body."""
    last = tf.while_loop(lambda s: v.assign_add(1.0) < 3, lambda s: [s * 2], [x], parallel_iterations=1)
    return after(tf.nest.flatten(last), v.read_value), last


def accumulates(x, v):
    def step(i):
        return after([after([i], lambda: v.assign_add(x[i]))], lambda: [i + 1])

    return after(tf.nest.flatten(tf.while_loop(lambda i: i < 3, step, [0], parallel_iterations=1)), v.read_value)


def first_turn_index(x):
    def step(i, s):
        variable = s.op.inputs[0].op.inputs[0].op
        return [s * 2 + tf.cast(variable.outputs[1], tf.float32)]
    return times(3, step, x)


def with_limits(limit):
    """tf.gradients leaves its stacks without a greatest size, unless it is compiling."""
    def edit(graph):
        sizes = {node.input[0] for node in graph.node if node.op == "StackV2"}
        for node in graph.node:
            if node.name in sizes:
                node.attr["value"].tensor.int_val[:] = [limit]
    return edit


def frozen(function):
    """As TensorFlow 2's freezer writes a traced function: with Switch and Merge."""
    def build(*inputs):
        specs = [tf.TensorSpec(x.shape, x.dtype) for x in inputs]
        with eager_mode():
            flat = convert_variables_to_constants_v2(tf.function(function,
                                                                 autograph=False).get_concrete_function(*specs))
        return tf.import_graph_def(flat.graph.as_graph_def(), dict(zip([x.name for x in flat.inputs], inputs)),
                                   [y.name for y in flat.outputs])
    return build


def in_function(name):
    """Moves the whole graph, but its placeholders, into a function that the fetched node calls."""
    def edit(graph):
        with tf.Graph().as_default() as body:
            tf.import_graph_def(graph, name="")
        holders = [op for op in body.get_operations() if op.type == "Placeholder"]
        function = graph_to_function_def(body, body.get_operations(), [op.outputs[0] for op in holders],
                                         [body.get_tensor_by_name(name + ":0")])
        function.signature.name = "Whole"
        graph.library.function.append(function)
        del graph.node[len(holders):]
        graph.node.add(name=name, op="Whole", input=[op.name for op in holders])
    return edit


def one_turn(x):
    """What is left of a loop once an optimiser has found that it never runs."""

    def enter(data):
        return raw.Enter(data=data, frame_name="once")

    return raw.Exit(data=switch(enter(x) + enter(x), raw.LoopCond(input=enter(False)))[0])


def mixed(p, x):
    return tf.identity(times(3, lambda i, s: [tf.cond(p, lambda: s * s, lambda: s + 1)], x)[0], "y")


def loop_gradient(x, w):
    return tf.gradients(times(3, lambda i, s: [tf.cond(i < 2, lambda: tf.tanh(s * w), lambda: s * s)], x), [x, w])


for count in (0, 1, 4):
    case(f"while_{count}", lambda n, x: times(n, lambda i, a, b: (b, a + b * x), x, -x), exactly(count, "s32"),
         normal(2))
case("while_variable_without_exit", lambda x: times(3, lambda i, a, b, c: (a + b, b * 2, c - 1), x, x, x)[0], normal(2))
case("while_nested", lambda x: times(3, lambda i, s: times(i, lambda j, t: [t * 0.5 + x[j]], s), x), normal(3))
case("while_in_condition", lambda x: tf.while_loop(
    lambda s: times(2, lambda i, t: [t * t], s)[0] < 99, lambda s: [s + 1], [x]), normal())
case("while_invariant_stays_constant", lambda x: times(2, lambda i, s, shape: (
    tf.reshape(tf.transpose(tf.reshape(s, times(2, lambda j, same: [same], shape)[0])), [6]), shape), x,
                                                       tf.constant([2, 3])), normal(6))
case("while_gives_outer_value", lambda n, x, y: times(n, lambda i, s: [y], x), ints(1, 3), normal(2), normal(2))
case("while_constant_flag", lambda x: (lambda p: times(2, lambda i, s: [
    tf.cond(p, lambda: unlowerable(s), lambda: s * 3)], x))(v1.placeholder_with_default(False, [])), normal(2))
case("while_condition_writes", counts_in_condition, normal(2), variables=[exactly(0.0)])
case("while_writes_variable", accumulates, normal(3, 2), variables=[normal(2)])
case("while_value_index", first_turn_index, normal(2))
case("while_gradient", loop_gradient, normal(2), normal(2), edit=with_limits(3))
case("while_gradient_unbounded", loop_gradient, normal(2), normal(2))
case("while_gradient_nested",
     lambda x: tf.gradients(times(2, lambda i, s: times(2, lambda j, t: [tf.sin(t) * s], s), x), x),
     normal(2), edit=with_limits(4))
case("while_shape_changes", lambda x: tf.while_loop(
    lambda s: tf.size(s) < 9, lambda s: [tf.concat([s, s], 0)], [x], [tf.TensorShape([None])]), normal(2))
for_flags("while_with_cond", 1, mixed, normal(2))
for_flags("while_in_cond", 1, lambda p, x: tf.cond(p, lambda: times(3, lambda i, s: [s * x], x)[0], lambda: -x),
          normal(2))
for_flags("while_in_cond_gradient", 1, lambda p, x: tf.gradients(tf.cond(p, lambda: times(2, lambda i, s: [
    tf.cond(i < 1, lambda: s * s, lambda: tf.sin(s))], x)[0], lambda: -x), x), normal(2), edit=with_limits(2))
case("while_switches_on_outer_flag", lambda p, x: tf.cond(p, lambda: times(2, lambda i, s: [
    tf.cond(p, lambda: s * s, lambda: unlowerable(s))], x)[0], lambda: -x), YES, normal(2))
case("frame_with_one_turn", one_turn, normal(2))
for_flags("while_then_second_stretch", 1, leak_from_loop, normal(2))
case("reference_forms", mixed, YES, normal(2), edit=as_references)
case("nodes_in_reverse", mixed, YES, normal(2), edit=reverse_nodes)
case("in_function", mixed, NO, normal(2), edit=in_function("y"))

# What the freezer makes of If, Case and While.

v1.enable_control_flow_v2()
for index in (-1, 0, 1, 7):
    case(f"frozen_case_{index}",
         frozen(lambda i, x: tf.switch_case(i, [lambda: x + 1, lambda: -x, lambda: tf.ones(2)])),
         exactly(index, "s32"), normal(2))
for_flags("frozen_scan", 1, frozen(lambda p, xs: tf.scan(
    lambda s, x: tf.cond(p, lambda: tf.tanh(s + x), lambda: times(2, lambda i, t: [t * x], s)[0]), xs)), normal(3, 2))
