"""Pools, with their first and second gradients."""
import numpy as np
import tensorflow as tf
from recording import FLOATS, SIGNED, between, case, exactly, inf, nan, normal, raw, some, through_xla


def counting(y):
    return tf.cast(np.arange(y.shape.num_elements()).reshape(y.shape) % 7 + 1, y.dtype)


def max_pool(forward, first, second=None, **attrs):
    def build(x):
        y = forward(input=x, **attrs)
        gradients = [(first, y), (second, x)] if second else [(first, y)]
        return [y] + [op(orig_input=x, orig_output=y, grad=counting(like), **attrs) for op, like in gradients]
    return build


def average_pool(**attrs):
    def build(x):
        is_flat = x.shape.rank == 4
        y = raw.AvgPool(value=x, **attrs) if is_flat else raw.AvgPool3D(input=x, **attrs)
        gradient = raw.AvgPoolGrad if is_flat else raw.AvgPool3DGrad
        return [y, gradient(orig_input_shape=x.shape, grad=counting(y), **attrs)]
    return build


def with_argmax(Targmax, **attrs):
    def build(x):
        y, at = raw.MaxPoolWithArgmax(input=x, Targmax=Targmax, **attrs)
        return [y, at, raw.MaxPoolGradWithArgmax(input=x, grad=counting(y), argmax=tf.cast(at, tf.int64), **attrs)]
    return build


FIRST = raw.MaxPool, raw.MaxPoolGrad, raw.MaxPoolGradGrad
SECOND = raw.MaxPoolV2, raw.MaxPoolGradV2, raw.MaxPoolGradGradV2
DEEP = raw.MaxPool3D, raw.MaxPool3DGrad, raw.MaxPool3DGradGrad


def tied(*shape):
    return lambda rng: rng.integers(-3, 1, shape).astype(np.float32)


for padding in "SAME", "VALID":
    flat = dict(ksize=[1, 3, 2, 1], strides=[1, 2, 1, 1], padding=padding)
    deep = dict(ksize=[1, 2, 3, 2, 1], strides=[1, 1, 2, 3, 1], padding=padding)
    case(f"MaxPool_{padding}", max_pool(*FIRST, **flat), tied(2, 5, 4, 2))
    case(f"MaxPoolV2_{padding}", max_pool(*SECOND, **flat), normal(1, 6, 3, 2))
    case(f"MaxPool3D_{padding}", max_pool(*DEEP, **deep), normal(1, 3, 4, 4, 2))
    case(f"MaxPool3D_ties_{padding}", max_pool(*DEEP, **deep), tied(1, 3, 4, 4, 1))
    case(f"AvgPool_{padding}", average_pool(**flat), normal(2, 6, 4, 2))
    case(f"AvgPool3D_{padding}", average_pool(**deep), normal(1, 3, 4, 4, 2))
    for batched in False, True:
        case(f"MaxPoolWithArgmax_{padding}_{batched}", with_argmax(tf.int64, include_batch_in_index=batched, **flat),
             tied(2, 5, 3, 2))

flat = dict(ksize=[1, 2, 2, 1], strides=[1, 1, 2, 1], padding="SAME")
for dtype in SIGNED + ["u8", "u16"] + FLOATS:
    case(f"MaxPool_{dtype}", max_pool(*FIRST, **flat), some(dtype, 1, 3, 3, 1))
    case(f"MaxPoolWithArgmax_{dtype}", with_argmax(tf.int64, **flat), some(dtype, 1, 3, 3, 1))
for dtype in FLOATS:
    case(f"AvgPool_{dtype}", average_pool(**flat), between(1, 2, 1, 3, 3, 1, dtype=dtype))
case("MaxPoolWithArgmax_s32_positions", lambda x: raw.MaxPoolWithArgmax(input=x, Targmax=tf.int32, **flat),
     normal(2, 3, 3, 2))
case("MaxPool_empty", max_pool(*FIRST, **flat), normal(0, 3, 3, 2))
case("AvgPool_empty", average_pool(**flat), normal(0, 3, 3, 2))
case("MaxPool_infinite", lambda x: raw.MaxPool(input=x, **flat),
     exactly(np.reshape([inf, 1, 2, -inf, -inf, -inf], [1, 2, 3, 1])))
case("MaxPool_explicit", max_pool(*FIRST[:2], ksize=[1, 3, 3, 1], strides=[1, 2, 2, 1], padding="EXPLICIT",
                                  explicit_paddings=[0, 0, 2, 1, 0, 2, 0, 0]), normal(1, 4, 4, 2))
case("MaxPool_across_features",
     lambda x: raw.MaxPool(input=x, ksize=[1, 1, 1, 2], strides=[1, 1, 1, 2], padding="VALID"), normal(1, 2, 2, 4))

first = dict(ksize=[1, 1, 3, 2], strides=[1, 1, 2, 1], padding="SAME", data_format="NCHW")
for name, build in ("MaxPool", max_pool(*FIRST[:2], **first)), ("AvgPool", average_pool(**first)):
    case(f"{name}_NCHW", build, normal(1, 2, 4, 3), reference=through_xla(build))


def second_gradient(x, ddx):
    at = raw.MaxPoolWithArgmax(input=x, **flat).argmax
    return raw.MaxPoolGradGradWithArgmax(input=x, grad=ddx, argmax=at, **flat)


case("MaxPoolGradGradWithArgmax", second_gradient, normal(2, 3, 3, 2), normal(2, 3, 3, 2),
     reference=lambda x, ddx: raw.MaxPoolGradGrad(orig_input=x, orig_output=raw.MaxPool(input=x, **flat), grad=ddx,
                                                  **flat))
case("MaxPool3D_infinite", lambda x: raw.MaxPool3D(input=x, **deep), exactly(np.full([1, 2, 3, 2, 1], -inf)))
for dtype in "f16", "f32":
    case(f"MaxPool_skips_nan_{dtype}",
         lambda x: raw.MaxPool(input=x, ksize=[1, 1, 2, 1], strides=[1, 1, 2, 1], padding="SAME"),
         exactly([[[[nan], [1], [2], [nan], [nan], [nan], [3]]]], dtype))
