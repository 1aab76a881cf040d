#!/usr/bin/env python3
"""Writes the ops that tfcompile has a kernel for, with the types that each of their attrs may have.

An op that tfprep lowers and this list lacks is one that `validate --for-tfcompile` refuses. Run it
with a Python that has TensorFlow:

    python tools/make_tfcompile_kernels.py > tf2xla/inspect/tfcompile_kernels.def
"""
import importlib


def main() -> None:
    tf = importlib.import_module("tensorflow")
    registry = importlib.import_module("tensorflow.python.framework.kernels")
    # XLA registers its kernels when it first compiles.
    tf.function(tf.negative, jit_compile=True, autograph=False)(tf.constant(1.0))
    kernels = [kernel for kernel in registry.get_all_registered_kernels().kernel
               if kernel.device_type == "XLA_CPU_JIT" and not kernel.label]
    if len({kernel.op for kernel in kernels}) != len(kernels):
        raise SystemExit("an op has two kernels, which the list cannot hold")
    print(f"// The kernels of tfcompile {tf.__version__}. Made by tools/make_tfcompile_kernels.py.")
    print("// An attr's mask has a bit for each DataType that it may be.")
    for kernel in sorted(kernels, key=lambda kernel: str(kernel.op)):
        masks = {each.name: sum(1 << number for number in set(each.allowed_values.list.type))
                 for each in kernel.constraint}
        limits = ", ".join(f'{{"{name}", {masks[name]:#x}}}' for name in sorted(masks))
        print(f'{{"{kernel.op}", {{{limits or "{0}"}}}}},')


if __name__ == "__main__":
    main()
