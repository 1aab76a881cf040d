"""Convolutions, with both gradients of each."""
import tensorflow as tf
from recording import between, case, ints, normal, raw, some, through_xla


def with_gradients(op, **attrs):
    def build(x, w):
        y = op(input=x, filter=w, **attrs)
        return [y, *tf.gradients(y, [x, w], tf.sin(y))]
    return build


def convolution(name, op, x, w, dtype="f32", plain=True, **attrs):
    """TensorFlow's plain kernels have no gradients for groups, dilations or features first."""
    build = with_gradients(op, **{"strides": [1] * len(x), "padding": "SAME", **attrs})
    case(f"{op.__name__}_{name}", build, normal(*x, dtype=dtype), normal(*w, dtype=dtype, scale=0.2),
         reference=None if plain else through_xla(build), slack=2)


for op in raw.Conv2D, raw.DepthwiseConv2dNative:
    for padding in "SAME", "VALID":
        convolution(padding, op, [2, 5, 6, 2], [2, 3, 2, 3], padding=padding, strides=[1, 2, 2, 1])
        convolution(f"dilated_{padding}", op, [1, 6, 7, 2], [3, 2, 2, 2], plain=False, padding=padding,
                    dilations=[1, 2, 3, 1])
    for dtype in "f16", "bf16", "f64":
        convolution(dtype, op, [1, 3, 3, 2], [2, 2, 2, 1], dtype)
    convolution("explicit", op, [1, 4, 4, 2], [2, 2, 2, 2], padding="EXPLICIT",
                explicit_paddings=[0, 0, 3, 0, 1, 2, 0, 0])
    convolution("NCHW", op, [2, 3, 5, 4], [3, 2, 3, 2], plain=False, data_format="NCHW", strides=[1, 1, 2, 2])
    convolution("stride_skips_input", op, [1, 6, 6, 1], [1, 2, 1, 2], padding="VALID", strides=[1, 3, 3, 1])
convolution("empty_batch", raw.Conv2D, [0, 3, 3, 2], [2, 2, 2, 2])
convolution("grouped", raw.Conv2D, [2, 4, 5, 6], [2, 3, 2, 6], plain=False, strides=[1, 1, 2, 1])
convolution("SAME", raw.Conv3D, [1, 3, 4, 5, 2], [2, 1, 3, 2, 2], strides=[1, 2, 1, 3, 1])
convolution("f64", raw.Conv3D, [2, 3, 3, 3, 1], [2, 2, 2, 1, 2], "f64", padding="VALID")
convolution("NCDHW_dilated_grouped", raw.Conv3D, [1, 4, 4, 3, 3], [2, 2, 1, 2, 2], plain=False,
            data_format="NCDHW", dilations=[1, 1, 2, 1, 1])

flat = dict(strides=[1, 2, 1, 1], padding="SAME")
deep = dict(strides=[1, 1, 2, 1, 1], padding="VALID")
case("Conv2D_s32", lambda x, w: [y := raw.Conv2D(input=x, filter=w, **flat), raw.Conv2DBackpropInput(
    input_sizes=x.shape, filter=w, out_backprop=y, **flat)], some("s32", 1, 4, 3, 2), some("s32", 2, 2, 2, 3))
case("Conv2DBackpropInput_two_sizes", lambda w, dy: raw.Conv2DBackpropInput(
    input_sizes=[4, 3], filter=w, out_backprop=dy, **flat), normal(2, 2, 2, 3), normal(2, 2, 3, 3))
case("Conv2DBackprop_V2", lambda x, w, dy: [op(input=x, filter=w, out_backprop=dy, **flat) for op in (
    raw.Conv2DBackpropInputV2, raw.Conv2DBackpropFilterV2)], normal(1, 4, 3, 2), normal(2, 2, 2, 3), normal(1, 2, 3, 3),
     reference=lambda x, w, dy: tf.gradients(raw.Conv2D(input=x, filter=w, **flat), [x, w], dy))


def first_3d_gradients(graph_def):
    """TensorFlow no longer builds these ops, which take the operands themselves."""
    for node in graph_def.node:
        if node.op.startswith("Conv3DBackprop"):
            node.op, node.input[:2] = node.op[:-2], ["x0", "x1"]
            del node.attr["data_format"]
            node.attr.pop("Tshape", None)


case("Conv3DBackprop_V1", with_gradients(raw.Conv3D, **deep), normal(1, 3, 4, 2, 2), normal(2, 2, 1, 2, 2),
     edit=first_3d_gradients)

for name, x, w, attrs in [
        ("two_batch_axes", [2, 2, 4, 3, 2], [2, 2, 2, 3],
         dict(strides=[1, 1, 1, 1], batch_dims=2, dilations=[1, 2, 1, 1])),
        ("3d", [1, 3, 3, 3, 2], [2, 2, 2, 2, 1], dict(strides=[1, 1, 2, 1, 1]))]:
    case(f"Conv_{name}", lambda x, w: raw.Conv(input=x, filter=w, padding="SAME", **attrs), normal(*x), normal(*w))
case("Conv_channels_first", lambda x, w: raw.Conv(
    input=x, filter=w, strides=[1, 1, 2, 1], padding="SAME", data_format="CHANNELS_FIRST", groups=2),
     normal(1, 4, 4, 3), normal(2, 2, 2, 4),
     reference=through_xla(lambda x, w: tf.nn.conv2d(x, w, [1, 1, 2, 1], "SAME", "NCHW")))
case("Conv2DBackpropInput_wrong_gradient", lambda w, dy: raw.Conv2DBackpropInput(
    input_sizes=[1, 9, 3, 2], filter=w, out_backprop=dy, **flat), normal(2, 2, 2, 3), normal(1, 2, 3, 3),
     refused="should have the shape [1,5,3,3]")


def quantized(name, x, w, per_channel=False, limit=2**31 - 1, scale=0.11, least=-128, **attrs):
    def build(x, w, scales, zeros):
        y = raw.UniformQuantizedConvolution(
            lhs=tf.bitcast(x, tf.qint8), rhs=tf.bitcast(w, tf.qint8), lhs_scales=0.5, lhs_zero_points=3,
            rhs_scales=scales,
            rhs_zero_points=zeros, output_scales=scale, output_zero_points=-7, Tout=tf.qint32,
            lhs_quantization_min_val=-128, lhs_quantization_max_val=127, rhs_quantization_min_val=-128,
            rhs_quantization_max_val=127, output_quantization_min_val=-limit, output_quantization_max_val=limit,
            **attrs)
        return tf.bitcast(y, tf.int32)
    channels = [4] if per_channel else []
    case(f"UniformQuantizedConvolution_{name}", build, ints(least, 128, *x, dtype="s8"),
         ints(least, 128, *w, dtype="s8"),
         between(0.01, 2, *channels), ints(-9, 9, *channels))


# Images with their features last, and filters as Conv2D has them.
FEATURES_LAST = bytes([16, 3, 26, 2, 1, 2, 32, 2, 40, 3, 50, 2, 0, 1, 64, 3, 74, 2, 1, 2])
quantized("plain", [2, 2, 4, 3], [3, 2, 2, 2], padding="VALID", limit=30000)
quantized("dilated", [1, 2, 4, 3], [2, 2, 3, 2], padding="SAME", scale=900.0, window_strides=[2, 1],
          lhs_dilation=[2, 3], rhs_dilation=[1, 2])
quantized("past_24_bits", [2, 1500, 1], [2, 1500, 1], least=110, scale=0.5, padding="VALID")
quantized("batch_groups", [4, 1, 5], [2, 1, 2], padding="EXPLICIT", explicit_padding=[2, 1], batch_group_count=2)
quantized("per_channel", [1, 3, 3, 4], [2, 2, 2, 4], True, padding="SAME", feature_group_count=2,
          dimension_numbers=FEATURES_LAST, rhs_quantization_axis=3)
