"""Graphs that stretch one dimension each, as text, for growth.py."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

FLOAT = "type: DT_FLOAT"
VECTOR = "dim { size: 2 }"
SCALAR_ONE = "tensor { dtype: DT_FLOAT tensor_shape { } float_val: 1 }"


@dataclass
class Model:
    nodes: list[str]
    fetches: list[str]
    feeds: list[str] = field(default_factory=lambda: ["x"])
    functions: list[str] = field(default_factory=list)
    variables: list[str] = field(default_factory=list)  # Each a vector in the checkpoint.
    feed_shape: str = VECTOR
    is_faulty: bool = False  # Commands may refuse it.

    def graph_text(self) -> str:
        library = "library {\n" + "\n".join(self.functions) + "\n}" if self.functions else ""
        return "\n".join([*(f"node {{ {n} }}" for n in self.nodes), library, "versions { producer: 2129 }"])

    def config_text(self) -> str:
        feeds = [f"feed {{ {tensor_id(t)} shape {{ {self.feed_shape} }} }}" for t in self.feeds]
        return "\n".join(feeds + [f"fetch {{ {tensor_id(t)} }}" for t in self.fetches])


def tensor_id(tensor: str) -> str:
    name, _, port = tensor.partition(":")
    return f'id {{ node_name: "{name}" output_index: {port or 0} }}'


def node(name: str, op: str, inputs: Iterable[str] = (), device: str = "", **attrs: str) -> str:
    parts = [f'name: "{name}" op: "{op}" device: "{device}"', *(f'input: "{i}"' for i in inputs)]
    parts += [f'attr {{ key: "{key}" value {{ {value} }} }}' for key, value in attrs.items()]
    return " ".join(parts)


def placeholder(name: str) -> str:
    return node(name, "Placeholder", dtype=FLOAT, shape=f"shape {{ {VECTOR} }}")


def names(stem: str, count: int) -> list[str]:
    return [f"{stem}{i}" for i in range(count)]


def floats(count: int) -> str:
    return "list { " + f"{FLOAT} " * count + "}"


def total(inputs: list[str]) -> str:
    return node("y", "AddN", inputs, T=FLOAT, N=f"i: {len(inputs)}")


def function(name: str, arguments: list[str], nodes: list[str], results: list[str]) -> str:
    signature = [f'input_arg {{ name: "{a}" {FLOAT} }}' for a in arguments]
    signature += [f'output_arg {{ name: "r{i}" {FLOAT} }}' for i in range(len(results))]
    body = [f"node_def {{ {n} }}" for n in nodes]
    body += [f'ret {{ key: "r{i}" value: "{r}" }}' for i, r in enumerate(results)]
    return f'function {{ signature {{ name: "{name}" {" ".join(signature)} }} {" ".join(body)} }}'


def call(name: str, callee: str, inputs: list[str]) -> str:
    types = floats(len(inputs))
    return node(name, "PartitionedCall", inputs, Tin=types, Tout=types, f=f'func {{ name: "{callee}" }}')


def chain(size: int) -> Model:
    links = ["x", *(f"layer{i // 4}/link{i}" for i in range(size))]
    nodes = [node(b, "Neg", [a], T=FLOAT) for a, b in zip(links, links[1:])]
    last = node("y", "Neg", links[-1:], "/device:TPU_REPLICATED_CORE:1", T=FLOAT)
    return Model([placeholder("x"), *nodes, last], ["y"])


def inputs(size: int) -> Model:
    terms = names("c", size)
    constants = [node(t, "Const", dtype=FLOAT, value=SCALAR_ONE.replace("1", str(i))) for i, t in enumerate(terms)]
    stack = node("y", "Pack", [*terms, *(f"^{t}" for t in terms)], T=FLOAT, N=f"i: {size}")
    return Model([placeholder("x"), *constants, stack], ["y"])


def consumers(size: int) -> Model:
    users = names("user", size)
    return Model([placeholder("x"), *(node(u, "Neg", ["x"], T=FLOAT) for u in users)], users)


def feeds(size: int) -> Model:
    fed = names("x", size)
    return Model([*map(placeholder, fed), total(fed)], ["y"], fed)


def outputs(size: int) -> Model:
    ports = [f"copies:{i}" for i in range(size)]
    copies = node("copies", "IdentityN", ["x"] * size, T=floats(size))
    return Model([placeholder("x"), copies, total(ports)], ["y", *ports[::2]], ["x", *ports[1::2]])


def pieces(size: int) -> Model:
    zero = "tensor { dtype: DT_INT32 tensor_shape { } int_val: 0 }"
    count, shapes = f"i: {size}", "list { " + f"shape {{ {VECTOR} }} " * size + "}"
    nodes = [placeholder("x"), node("axis", "Const", dtype="type: DT_INT32", value=zero)]
    nodes.append(node("stack", "Pack", ["x"] * size, T=FLOAT, N=count))
    nodes.append(node("rows", "Unpack", ["stack"], T=FLOAT, num=count, _output_shapes=shapes))
    nodes.append(node("joined", "ConcatV2", [*names("rows:", size), "axis"], T=FLOAT, N=count))
    nodes.append(node("parts", "Split", ["axis", "joined"], T=FLOAT, num_split=count))
    return Model(nodes, names("parts:", size), ["x", *names("rows:", size)[::2]])


def loop_variables(size: int) -> Model:
    given = names("a", size)
    body = function("body", given, [node(f"n{a}", "Neg", [a], T=FLOAT) for a in given], [f"n{a}:y:0" for a in given])
    no = node("no", "Const", dtype="type: DT_BOOL", value="tensor { dtype: DT_BOOL bool_val: false }")
    test = function("test", given, [no], ["no:output:0"]).replace(f'"r0" {FLOAT}', '"r0" type: DT_BOOL')
    loop = node("loop", "While", ["x"] * size, T=floats(size), cond='func { name: "test" }',
                body='func { name: "body" }')
    again = node("again", "body", names("loop:", size))
    return Model([placeholder("x"), loop, again], names("again:", size), functions=[body, test])


def counters(size: int) -> Model:
    given, integer = names("a", size), "type: DT_INT32"
    one = node("one", "Const", dtype=integer, value="tensor { dtype: DT_INT32 int_val: 1 }")
    steps = [node(f"n{a}", "AddV2", [a, "one:output:0"], T=integer) for a in given]
    body = function("body", given, [one, *steps], [f"n{a}:z:0" for a in given]).replace(FLOAT, integer)
    below = node("below", "Less", [given[0], "one:output:0"], T=integer)
    test = function("test", given, [one, below], ["below:z:0"]).replace(f'"r0" {FLOAT}', '"r0" type: DT_BOOL')
    start = node("start", "Cast", ["sum"], SrcT=FLOAT, DstT=integer)
    axis = node("axis", "Const", dtype=integer, value="tensor { dtype: DT_INT32 int_val: 0 }")
    loop = node("loop", "While", ["start"] * size, T=floats(size).replace("DT_FLOAT", "DT_INT32"),
                cond='func { name: "test" }', body='func { name: "body" }')
    return Model([placeholder("x"), axis, node("sum", "Sum", ["x", "axis"], T=FLOAT), start, loop],
                 names("loop:", size), functions=[body, test.replace(FLOAT, integer)])


def functions(size: int) -> Model:
    links, body = ["x", *names("call", size)], [node("n", "Neg", ["a"], T=FLOAT)]
    calls = [call(b, f"f_{b}", [a]) for a, b in zip(links, links[1:])]
    library = [function(f"f_{name}", ["a"], body, ["n:y:0"]) for name in links[1:]]
    return Model([placeholder("x"), *calls], links[-1:], functions=library)


def arguments(size: int) -> Model:
    given = names("a", size)
    body = [node("copies", "IdentityN", given, T=floats(size))]
    wide = function("wide", given, body, [f"copies:output:{i}" for i in range(size)])
    nodes = [placeholder("x"), call("call", "wide", ["x"] * size), total(names("call:", size))]
    return Model(nodes, ["y"], functions=[wide])


def variables(size: int) -> Model:
    held = names("v", size)
    shape = f"shape {{ {VECTOR} }}"
    nodes = [node(v, "VarHandleOp", dtype=FLOAT, shape=shape, shared_name=f's: "{v}"') for v in held]
    nodes += [node(f"read_{v}", "ReadVariableOp", [v], dtype=FLOAT) for v in held]
    return Model([placeholder("x"), *nodes, total(["x", *names("read_v", size)])], ["y"], variables=held)


def branches(size: int) -> Model:
    zero = "tensor { dtype: DT_INT32 tensor_shape { } int_val: 0 }"
    nodes = [placeholder("x"), node("axis", "Const", dtype="type: DT_INT32", value=zero)]
    nodes += [node("sum", "Sum", ["x", "axis"], T=FLOAT), node("p", "IsNan", ["sum"], T=FLOAT)]
    links = ["x", *names("merge", size)]
    for before, merge in zip(links, links[1:]):
        nodes.append(node(f"{merge}/switch", "Switch", [before, "p"], T=FLOAT))
        nodes.append(node(f"{merge}/then", "Neg", [f"{merge}/switch:1"], T=FLOAT))
        nodes.append(node(merge, "Merge", [f"{merge}/switch", f"{merge}/then"], T=FLOAT, N="i: 2"))
    return Model(nodes, links[-1:])


def missing_inputs(size: int) -> Model:
    nodes = [node(name, "Neg", [f"lost_{name}"], T=FLOAT) for name in names("n", size)]
    return Model([placeholder("x"), *nodes, total(names("n", size))], ["y"], is_faulty=True)


def wrong_feeds(size: int) -> Model:
    model = feeds(size)
    model.feed_shape, model.is_faulty = "dim { size: 3 }", True
    return model


def unknown_ops(size: int) -> Model:
    nodes = [node(name, f"Custom{name}", ["x"]) for name in names("n", size)]
    return Model([placeholder("x"), *nodes, total(names("n", size))], ["y"], is_faulty=True)


# Each with the larger of the two sizes that it is tried at.
FAMILIES: dict[Callable[[int], Model], int] = {
    chain: 100_000, inputs: 100_000, consumers: 100_000, feeds: 10_000, outputs: 10_000,
    pieces: 10_000, loop_variables: 10_000, counters: 10_000,
    functions: 10_000, arguments: 10_000, variables: 10_000, branches: 10_000,
    missing_inputs: 10_000, wrong_feeds: 10_000, unknown_ops: 10_000,
}
