"""Inputs that tell an op from another that agrees with it on plainer ones."""
import tensorflow as tf
from recording import COMPLEX, FLOATS, case, exactly, normal, raw
from typed import each_type, op, pairs, small

each_type("Add", op("Add"), ["s8", "s32", "s64", "u8"] + FLOATS + COMPLEX, small(2, 1), small(3))
for name in "Div RealDiv".split():
    each_type(f"{name}_by_zero", op(name), ["f32"], *pairs([0, 3, -2]))


def scatter(name):
    def build(indices, updates, v):
        with tf.control_dependencies([getattr(raw, name)(resource=v.handle, indices=indices, updates=updates)]):
            return v.read_value()
    return build


# Each index of a matrix names a row, where the Nd ops would take a row of it for one element.
for name in "Add Sub Min Max Update".split():
    case(f"ResourceScatter{name}_matrix_of_indices", scatter(f"ResourceScatter{name}"),
         exactly([[0, 2], [4, 1]], "s32"), normal(2, 2, 3), variables=[normal(5, 3)])

case("OptionalHasValue_filled", lambda x: raw.OptionalHasValue(optional=raw.OptionalFromValue(components=[x])),
     normal(2))
case("RandomShuffle_moves_something", lambda x: tf.reduce_any(tf.not_equal(raw.RandomShuffle(value=x, seed=1), x)),
     normal(64))
