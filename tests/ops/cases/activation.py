"""Activations and their gradients, biases, softmax and cross-entropy."""
from recording import COMPLEX, FLOATS, INTEGERS, NUMBERS, between, case, exactly, inf, ints, nan, normal
from typed import each_type, op, small

EDGES = [0, -1e-8, 6, 7, -20, 20, -100, 100, inf, -inf, nan]

for name, more in [("Relu", INTEGERS), ("Relu6", INTEGERS), ("Elu", []), ("Selu", []), ("Softplus", []),
                   ("Softsign", []),
                   ("LeakyRelu", []), ("Sigmoid", COMPLEX), ("Tanh", COMPLEX)]:
    each_type(name, op(name), FLOATS + more, small(6))
    each_type(f"{name}_edges", op(name), ["f32", "f64"], EDGES)
    each_type(f"{name}Grad", op(f"{name}Grad"), FLOATS + more, small(6), small(6))
for name in "ReluGrad Relu6Grad EluGrad SeluGrad LeakyReluGrad SoftplusGrad".split():
    case(f"{name}_edges", op(name), normal(len(EDGES)), exactly(EDGES))
for alpha in -0.5, 3.0:
    case(f"LeakyRelu_{alpha}", op("LeakyRelu", alpha=alpha), normal(6))

each_type("BiasAdd", op("BiasAdd"), NUMBERS, small(2, 3), small(3))
case("BiasAdd_channels_first", op("BiasAdd", data_format="NCHW"), normal(2, 3, 2), normal(3))
case("BiasAddV1", op("BiasAddV1"), normal(2, 1, 3), normal(3))
for name in "Softmax", "LogSoftmax":
    each_type(name, op(name), FLOATS, small(2, 1, 4))
    case(f"{name}_edges", op(name), exactly([[1000, 999, -inf], [-inf, -inf, -inf], [0, nan, 1]]))
    case(f"{name}_empty", op(name), normal(0, 3))

dense, sparse = op("SoftmaxCrossEntropyWithLogits"), op("SparseSoftmaxCrossEntropyWithLogits")
each_type("cross_entropy", dense, FLOATS, small(2, 4), lambda dtype: between(0, 1, 2, 4, dtype=dtype))
case("cross_entropy_broadcast", dense, normal(3, 1), between(0, 1, 1, 4))
each_type("sparse_cross_entropy", sparse, FLOATS, small(3, 4), lambda _: ints(0, 4, 3, dtype="s64"))
case("sparse_cross_entropy_masked", sparse, exactly([[1, -inf, 500]]), exactly([0], "s32"))
