"""Calls, branches and loops, and the compile-time constants that pass through them."""
import numpy as np
import tensorflow as tf
from recording import case, exactly, ints, normal, raw, v1
from tensorflow.python.framework import function as old_functions

YES, NO = exactly(True, "pred"), exactly(False, "pred")


def traced(body):
    return tf.function(body, autograph=False)


def concrete(body, *tensors):
    return traced(body).get_concrete_function(*[tf.TensorSpec(t.shape, t.dtype) for t in tensors])


def rename(old, new):
    def edit(graph):
        for nodes in [graph.node, *(function.node_def for function in graph.library.function)]:
            for node in nodes:
                if node.op == old:
                    node.op = new
                    for unknown in {"output_shapes", "parallel_iterations"} & set(node.attr):
                        del node.attr[unknown]
    return edit


def unlowerable(x):
    return tf.strings.to_number(tf.strings.as_string(x))


def times(count, step, *state):
    return tf.while_loop(lambda i, *_: i < count, lambda i, *s: (i + 1, *step(i, *s)), (0, *state))[1:]


# Calls.

mix = traced(lambda a, b: (a - b, a * b, b))
as_shape = tf.function(tf.reshape, input_signature=[tf.TensorSpec(None), tf.TensorSpec([2], tf.int32)])
doubled = traced(lambda x, sizes: (x + 1, sizes * 2))
case("call_repeated", lambda x, y: mix(*mix(*mix(x, y)[:2])[1:]), normal(2, 3), normal(2, 3))
case("call_other_shapes", lambda x, y: [mix(x, x)[1], as_shape(x, [3, 2]), as_shape(y, [3, -1])], normal(2, 3),
     normal(9))
case("call_other_constants", lambda x: [as_shape(x, [3, 2]), as_shape(x, [1, 6]), as_shape(x, [3, 2])], normal(6))
case("call_constant_comes_back",
     lambda x: [tf.fill(doubled(x, tf.constant(sizes))[1], x) for sizes in ([1, 2], [2, 1])], normal())
case("call_constant_through_nest", lambda x: [
    as_shape(x, traced(lambda s: doubled(x, doubled(x, s)[1])[1] // 4)(tf.constant(sizes)))
    for sizes in ([6, 1], [2, 3])], normal(6))
case("call_constant_then_fed", lambda x, n: [doubled(x, tf.constant([1, 2]))[1], doubled(x, n)[1]], normal(),
     ints(0, 9, 2))
case("call_shape_from_feed", lambda x, s: as_shape(x, doubled(x, s)[1]), normal(4), exactly([1, 1], "s32"),
     refused='depends on feed "x1:0"')
case("call_without_results_used", lambda x: [traced(lambda a: (a, 3.0))(x)], normal(2))
case("call_by_name", lambda x: old_functions.Defun(tf.float32, func_name="Cube")(lambda a: a * a * a)(x), normal(3))
slope = old_functions.Defun(tf.float32, tf.float32, func_name="Slope")(lambda a, da: da * (a + 7))
case("SymbolicGradient", lambda x: tf.gradients(
    old_functions.Defun(tf.float32, func_name="Curve", grad_func=slope)(lambda a: a * a)(x), x), normal(3))

# Branches.

for tag, flag in (("true", YES), ("false", NO)):
    case(f"if_{tag}", lambda p, x, y: tf.cond(p, lambda: (x + y, x, 1.0, 2), lambda: (-x, x, 1.0, 3)), flag, normal(2),
         normal(2))
    case(f"if_gradient_{tag}", lambda p, x: tf.gradients(tf.cond(p, lambda: tf.sin(x * x), lambda: x * x * x), x), flag,
         normal(3))
for tag, value in (("zero", exactly(0.0)), ("number", exactly(-2, "s64")), ("empty", normal(0, 2)),
                   ("filled", exactly([0.0]))):
    case(f"if_truth_{tag}", lambda p, x: [raw.If(
        cond=p, input=[x], Tout=[tf.float32], then_branch=concrete(tf.negative, x),
        else_branch=concrete(tf.square, x))[0],
                                          raw.ToBool(input=p)], value, normal(2))
case("if_constant_skips_branch", lambda x: tf.cond(tf.size(tf.identity(x)) + v1.placeholder_with_default(0, []) > 5,
                                                   lambda: unlowerable(x), lambda: x * 3), normal(2))
case("if_fed_needs_both", lambda p, x: tf.cond(p, lambda: unlowerable(x), lambda: x), NO, normal(2),
     refused='op "AsString"')
case("if_same_constant_comes_out",
     lambda p, x: tf.reshape(*tf.cond(p, lambda: (x, tf.constant([3, 2])), lambda: (-x, tf.constant([3, 2])))),
     NO, normal(6))
case("if_shapes_differ", lambda p, x: tf.cond(p, lambda: x, lambda: x[1:]), NO, normal(3))
for op in ("XlaIf", "_If"):
    case(op, lambda p, x: tf.cond(p, lambda: x * 2, lambda: x - 1), NO, normal(2), edit=rename("StatelessIf", op))
for index in (-1, 0, 1, 2, 3):
    case(f"case_{index}", lambda i, x: tf.switch_case(i, [lambda: x + 1, lambda: x * x, lambda: -x]),
         exactly(index, "s32"), normal(2))
    case(f"case_constant_{index}", lambda x: tf.switch_case(
        v1.placeholder_with_default(index, []), [lambda: x + 1, lambda: x * x, lambda: -x]), normal(2))
case("Case", lambda i, x: tf.switch_case(i, [lambda: x + 1, lambda: -x]), exactly(1, "s32"), normal(2),
     edit=rename("StatelessCase", "Case"))
case("FakeParam", lambda: raw.FakeParam(dtype=tf.int32, shape=[2, 1]), reference=lambda: tf.zeros([2, 1], tf.int32))
case("optional_of_two_shapes_unopened", lambda p, x: tf.cond(
    p, lambda: (x, raw.OptionalFromValue(components=[x])), lambda: (-x, raw.OptionalFromValue(components=[x[1:]])))[0],
     NO, normal(2))
case("optional", lambda p, x: raw.OptionalHasValue(optional=tf.cond(
    p, lambda: raw.OptionalFromValue(components=[x]), raw.OptionalNone)), NO, normal(2))

# Loops.

case("while_swaps", lambda n, a, b: times(n, lambda i, a, b: (b, a + b), a, b), exactly(5, "s32"), normal(2), normal(2))
case("while_no_turn", lambda n, a: times(n, lambda i, a: (a * 2,), a), exactly(0, "s32"), normal(2))
case("while_index_from_end", lambda x: times(3, lambda i, s: (s * 2 + x[-1 - i, 1:],), tf.zeros(2)), normal(4, 3))
case("while_weights", lambda x: times(2, lambda i, s: (s @ tf.constant(np.eye(5, dtype="f4")[::-1] * 2),), x),
     normal(1, 5))


def invariant_shape(x):
    sizes = tf.reverse(raw.Shape(input=x), [0])

    def inner(_, s):
        return (tf.reshape(tf.transpose(as_shape(s, sizes)), [3, 2]) + 1,)
    y, kept = times(2, lambda i, s, k: (tf.ensure_shape(times(2, inner, s)[0], [3, 2]), k), x, sizes)
    return tf.reshape(y, kept)


case("while_invariant_stays_constant", invariant_shape, normal(3, 2))
case("while_folds", lambda x: tf.fill(times(3, lambda i, s: (s + i,), tf.constant([0, -1]))[0], x), normal())
case("while_in_branch", lambda p, x: tf.cond(p, lambda: times(3, lambda i, s: (
    tf.cond(i > 0, lambda: s * x, lambda: s + x),), x)[0], lambda: x), YES, normal(2))
case("while_shape_grows",
     lambda x: tf.while_loop(lambda s: tf.size(s) < 5, lambda s: [tf.concat([s, s], 0)], [x], [tf.TensorShape([None])]),
     normal(2))
case("while_size_from_counter", lambda x: times(3, lambda i, s: (s + tf.reduce_sum(x[:i]),), 0.0), normal(3))
for op in ("While", "XlaWhile", "_While"):
    case(op, lambda x: times(3, lambda i, s: (s * s,), x), normal(2), edit=rename("StatelessWhile", op))

case("XlaSharding", lambda x: tf.negative(x), normal(2), reference=lambda x: x, edit=rename("Neg", "XlaSharding"))
