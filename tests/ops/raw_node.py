"""Nodes of the ops that tf.raw_ops will not build: the removed ones and the optimisers' own."""
import tensorflow as tf
from tensorflow.python.framework import op_def_library, op_def_registry


def raw_node(op: str, *inputs: object, **attrs: object) -> list[tf.Tensor]:
    """Its type attrs must be given too."""
    kinds = {attr.name: attr.type for attr in op_def_registry.get(op).attr}
    values = {name: op_def_library.value_to_attr_value(value, kinds[name], name) for name, value in attrs.items()}
    tensors = [tf.convert_to_tensor(value) for value in inputs]
    return list(tf.compat.v1.get_default_graph().create_op(op, tensors, name=op.lstrip("_"), attrs=values).outputs)
