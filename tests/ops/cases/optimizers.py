"""The optimisers' ops: each is run once, and the variable and its slots are compared afterwards."""
import tensorflow as tf
from recording import COMPLEX, FLOATS, between, case, exactly, normal, raw

ADAM = dict(beta1_power=0.5, beta2_power=0.75, lr=0.25, beta1=0.625, beta2=0.875, epsilon=0.125)
RMS = dict(lr=0.25, rho=0.75, momentum=0.5, epsilon=0.125)
FTRL = dict(lr=0.25, l1=0.5, l2=0.125, lr_power=-0.5)
NESTEROV, SCALED = dict(use_nesterov=True), dict(multiply_linear_by_lr=True)

# The op, its slots, its scalar inputs, whether it takes complex numbers, and other choices to try.
OPTIMIZERS = [
    ("GradientDescent", [], dict(alpha=0.25), True, []),
    ("ProximalGradientDescent", [], dict(alpha=0.25, l1=2, l2=0.5), False, [dict(l1=0)]),
    ("Momentum", ["accum"], dict(lr=0.25, momentum=0.75), True, [NESTEROV]),
    ("KerasMomentum", ["accum"], dict(lr=0.25, momentum=0.75), True, [NESTEROV]),
    ("Adagrad", ["accum"], dict(lr=0.25), True, [dict(update_slots=False)]),
    ("AdagradV2", ["accum"], dict(lr=0.25, epsilon=0.125), True, [dict(update_slots=False)]),
    ("ProximalAdagrad", ["accum"], dict(lr=0.25, l1=2, l2=0.5), False, [dict(l1=0)]),
    ("AdagradDA", ["gradient_accumulator", "gradient_squared_accumulator"],
     dict(lr=0.25, l1=0.5, l2=0.5, global_step=3), False, [dict(l1=0)]),
    ("Adadelta", ["accum", "accum_update"], dict(lr=0.25, rho=0.75, epsilon=0.125), True, []),
    ("Adam", ["m", "v"], ADAM, True, [NESTEROV]),
    ("AdamWithAmsgrad", ["m", "v", "vhat"], ADAM, False, []),
    ("AdaMax", ["m", "v"], {k: v for k, v in ADAM.items() if k != "beta2_power"}, False, []),
    ("RMSProp", ["ms", "mom"], RMS, True, []),
    ("CenteredRMSProp", ["mg", "ms", "mom"], RMS, True, []),
    ("AddSign", ["m"], dict(lr=0.25, alpha=1.5, sign_decay=0.5, beta=0.75), False, []),
    ("PowerSign", ["m"], dict(lr=0.25, logbase=0.75, sign_decay=0.5, beta=0.75), False, []),
    ("Ftrl", ["accum", "linear"], FTRL, False, [SCALED, dict(lr_power=-0.75)]),
    ("FtrlV2", ["accum", "linear"], dict(FTRL, l2_shrinkage=0.25), False, [SCALED]),
]


def applied(op, slots, settings, **sparse):
    def build(gradient, *variables):
        handles = {name: variable.handle for name, variable in zip(["var", *slots], variables)}
        inputs = {name: value if isinstance(value, bool) or name == "global_step" else tf.cast(value, gradient.dtype)
                  for name, value in settings.items()}
        inputs["delta" if op.endswith("GradientDescent") and not sparse else "grad"] = gradient
        with tf.control_dependencies([getattr(raw, f"Resource{'Sparse' * bool(sparse)}Apply{op}")(**handles, **inputs,
                                                                                                  **sparse)]):
            return variables[0].read_value()
    return build


def start(slot, dtype, shape=(6,)):
    return between(*((0.125, 0.5) if slot == "mg" else (0.5, 2)), *shape, dtype=dtype)


for op, slots, settings, takes_complex, choices in OPTIMIZERS:
    # Those that TensorFlow has a kernel for.
    types = ["f32", "f64"] if op.startswith("Proximal") or op == "AdagradDA" else FLOATS
    types = [dtype for dtype in types if (op, dtype) != ("AdaMax", "bf16")]
    runs = [(dtype, dtype, {}) for dtype in types + COMPLEX * takes_complex]
    for tag, dtype, choice in runs + [(next(iter(choice)), "f32", choice) for choice in choices]:
        case(f"{op}_{tag}", applied(op, slots, settings | choice), normal(6, dtype=dtype),
             variables=[normal(6, dtype=dtype), *[start(slot, dtype) for slot in slots]], slack=2)

descent = applied("GradientDescent", [], dict(alpha=0.5))
case("read_only", descent, normal(2), variables=[normal(2)], readonly=[0], refused="read-only")
case("other_shape", lambda g, v: descent(tf.compat.v1.placeholder_with_default(g, None), v), normal(3),
     variables=[normal(2)],
     refused="but the variable is f32[2]")

# A row that is named twice is updated twice. TensorFlow's kernels for vectors are separate ones.
for op, slots, settings, _, choices in OPTIMIZERS:
    if not hasattr(raw, "ResourceSparseApply" + op):
        continue
    runs = [("rows", "f32", "s32", (2,), {}), ("vector", "f64", "s64", (), {})]
    for tag, dtype, index_type, row, choice in runs + [(next(iter(choice)), "f32", "s32", (2,), choice)
                                                       for choice in choices]:
        case(f"sparse_{op}_{tag}", lambda i, *rest: applied(op, slots, settings | choice, indices=i)(*rest),
             exactly([3, 0, 3], index_type), normal(3, *row, dtype=dtype),
             variables=[normal(4, *row, dtype=dtype), *[start(slot, dtype, (4, *row)) for slot in slots]], slack=2)
case("sparse_no_rows", lambda i, *rest: applied("Adagrad", ["accum"], dict(lr=0.5), indices=i)(*rest),
     exactly([], "s32"), normal(0, 2), variables=[normal(3, 2), normal(3, 2)])
