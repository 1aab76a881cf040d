"""Nodes of the ops that tf.raw_ops will not build: the removed ones and the optimisers' own."""
import tensorflow as tf
from tensorflow.python.framework import op_def_library, op_def_registry


def attr_values(op, attrs):
    kinds = {attr.name: attr.type for attr in op_def_registry.get(op).attr}
    return {name: op_def_library.value_to_attr_value(value, kinds[name], name) for name, value in attrs.items()}


def raw_node(op, *inputs, **attrs):
    """Its outputs. Attrs that give types and counts are not inferred."""
    return tf.compat.v1.get_default_graph().create_op(op, list(inputs), name=op.lstrip("_"),
                                                      attrs=attr_values(op, attrs)).outputs


def identity_becomes(op, **attrs):
    """An `edit` that turns a graph's IdentityN into an op that TensorFlow refuses to add to a graph."""
    def edit(graph_def):
        node, = (node for node in graph_def.node if node.op == "IdentityN")
        node.op = op
        node.ClearField("attr")
        for name, value in attr_values(op, attrs).items():
            node.attr[name].CopyFrom(value)
    return edit
