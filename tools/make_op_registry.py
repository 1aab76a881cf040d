#!/usr/bin/env python3
"""Writes TensorFlow's op signatures in the op registry's notation.

Doc strings are left out, and so are full types, which only describe what a variant holds. Run it
with a Python that has TensorFlow:

    python tools/make_op_registry.py > graph/ops/op_registry.def

graph/ops/op_signature.c describes the notation and reads it.
"""
import importlib
import re
from typing import Any

# TensorFlow's messages have no type stubs, and TensorFlow is absent where this file is checked.
Message = Any

FLAGS = ("is_commutative", "is_aggregate", "is_stateful", "allows_uninitialized_input",
         "is_distributed_communication")
VALUE_FIELDS = {"string": "s", "int": "i", "float": "f", "bool": "b", "type": "type",
                "shape": "shape", "tensor": "tensor", "func": "func"}


def require_only(message: Message, *handled: str) -> None:
    """Stops, rather than lose a field that the notation cannot hold."""
    for field, _ in message.ListFields():
        if field.name not in handled:
            raise SystemExit(f"cannot write the field {field.name} of:\n{message}")


def data_types() -> Any:
    return importlib.import_module("tensorflow.core.framework.types_pb2").DataType


def type_name(number: int) -> str:
    return str(data_types().Name(number)).removeprefix("DT_").lower()


def format_string(value: bytes) -> str:
    """Escapes all that could be taken for the notation's own punctuation."""
    plain = re.compile(r"[\w./:-]", re.ASCII)
    return '"' + "".join(chr(b) if plain.match(chr(b)) else f"\\{b:03o}" for b in value) + '"'


def format_item(kind: str, item: Any) -> str:
    if kind == "type":
        return type_name(item)
    if kind == "string":
        return format_string(item)
    if kind == "float":
        return str(importlib.import_module("numpy").float32(item))
    if kind in ("int", "bool"):
        return str(item).lower()
    text_format = importlib.import_module("google.protobuf.text_format")
    return "{" + str(text_format.MessageToString(item, as_one_line=True)) + "}"


def format_value(kind: str, value: Message) -> str:
    field = VALUE_FIELDS[kind]
    if not value.HasField("list"):
        require_only(value, field)
        return format_item(kind, getattr(value, field))
    require_only(value.list, field)
    return "[" + ",".join(format_item(kind, item) for item in getattr(value.list, field)) + "]"


def format_attr(attr: Message) -> str:
    require_only(attr, "name", "type", "description", "default_value", "has_minimum", "minimum",
                 "allowed_values")
    kind = attr.type.removeprefix("list(").removesuffix(")")
    text = f"{attr.name}: {attr.type}"
    if attr.has_minimum:
        text += f" >= {attr.minimum}"
    if attr.HasField("default_value"):
        text += f" = {format_value(kind, attr.default_value)}"
    if attr.HasField("allowed_values"):
        text += f" in {format_value(kind, attr.allowed_values)}"
    return text


def format_argument(argument: Message) -> str:
    require_only(argument, "name", "description", "type", "type_attr", "number_attr",
                 "type_list_attr", "is_ref", "experimental_full_type")
    if f"DT_{argument.type_attr.upper()}" in data_types().keys():
        raise SystemExit(f"the attr {argument.type_attr} would be read as a type")
    if argument.type_list_attr:
        types = f"{argument.type_list_attr}..."
    else:
        types = argument.type_attr or type_name(argument.type)
    count = f"{argument.number_attr}*" if argument.number_attr else ""
    return f"{argument.name}: {'&' if argument.is_ref else ''}{count}{types}"


def format_op(op: Message) -> str:
    require_only(op, "name", "summary", "description", "input_arg", "output_arg", "attr",
                 "deprecation", *FLAGS)
    inputs, outputs = (", ".join(map(format_argument, side))
                       for side in (op.input_arg, op.output_arg))
    parts = [f"({inputs}) -> ({outputs})", *map(format_attr, op.attr)]
    if op.HasField("deprecation"):
        parts.append(f"deprecated {op.deprecation.version}")
    parts += [flag for flag in FLAGS if getattr(op, flag)]
    return f"OP({op.name}, {'; '.join(parts)})"


def main() -> None:
    version = importlib.import_module("tensorflow").__version__
    c_api = importlib.import_module("tensorflow.python.client.pywrap_tf_session")
    op_list = importlib.import_module("tensorflow.core.framework.op_def_pb2").OpList
    ops = op_list.FromString(c_api.TF_GetBuffer(c_api.TF_GetAllOpList())).op
    print(f"// The ops of TensorFlow {version}, sorted by name. Made by tools/make_op_registry.py.")
    for op in sorted(ops, key=lambda op: str(op.name)):
        print(format_op(op))


if __name__ == "__main__":
    main()
