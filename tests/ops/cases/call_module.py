"""XlaCallModule, on artifacts that tests/make_stablehlo.py writes."""
from pathlib import Path

import tensorflow as tf
from recording import case, normal, through_xla
from tensorflow.compiler.tf2xla.ops import gen_xla_ops as xla

ARTIFACTS = Path(__file__).resolve().parents[3] / "testdata/stablehlo"


def calling(name, shapes, **attrs):
    module = (ARTIFACTS / f"{name}.mlirbc").read_bytes()
    attrs = {"platforms": ["CPU"], **attrs}
    return lambda x: xla.xla_call_module([x], 9, module, shapes, [tf.float32] * len(shapes), **attrs)


def any_batch(platforms, **attrs):
    shapes = [[None, 6], [None, 3], [None, 3], [3], [None, 3], [3, None], [None, 2]]
    return calling("any_batch", shapes, platforms=platforms, **attrs)


for rows in [2, 6]:
    build = any_batch(["TPU", "CPU"])
    case(f"any_batch_{rows}", build, normal(rows, 3), reference=through_xla(build))
unchecked = any_batch(["TPU", "CUDA"], disabled_checks=["platform"])
case("platform_unchecked", unchecked, normal(4, 3), reference=through_xla(unchecked))
case("platform_missing", any_batch(["TPU", "CUDA"]), normal(4, 3), refused='exported for "TPU", and not for the CPU')
case("odd_batch", any_batch(["TPU", "CPU"]), normal(3, 3), refused="Division had remainder 1")
case("wrong_width", any_batch(["TPU", "CPU"]), normal(2, 4), refused="argument 1 is f32[2,4], but should be f32[?,3]")
case("hyperbolic", calling("hyperbolic", [[5], [5]]), normal(5), reference=lambda x: [tf.sinh(x), tf.asinh(x)])
case("lapack", calling("lapack", [[2, 2]]), normal(2, 2), refused='"lapack_spotrf_ffi" is a call to LAPACK')
