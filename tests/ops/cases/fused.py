"""The ops that graph optimisers fuse."""
import tensorflow as tf
from raw_node import identity_becomes, raw_node
from recording import between, case, exactly, nan, normal, raw

WINDOW = dict(strides=[1, 2, 1, 1], padding="SAME")
PADDINGS = [[0, 0], [2, 1], [0, 2], [0, 0]]

for mode, dtype in ("REFLECT", "f32"), ("SYMMETRIC", "f64"):
    operands = normal(1, 3, 4, 2, dtype=dtype), normal(2, 3, 2, 2, dtype=dtype)
    case(f"FusedPadConv2D_{mode}",
         lambda x, w: raw.FusedPadConv2D(input=x, paddings=PADDINGS, filter=w, mode=mode, **WINDOW), *operands)
    for corners in False, True:
        case(f"FusedResizeAndPadConv2D_{mode}_{corners}", lambda x, w: raw.FusedResizeAndPadConv2D(
            input=x, size=[5, 3], paddings=PADDINGS, filter=w, mode=mode, resize_align_corners=corners, **WINDOW),
             *operands,
             slack=1000 if dtype == "f64" else 1)  # TensorFlow interpolates in single precision.
# TensorFlow's own kernel answers for the first image each time.
case("FusedPadConv2D_batch",
     lambda x, w: raw.FusedPadConv2D(input=x, paddings=PADDINGS, filter=w, mode="REFLECT", **WINDOW),
     normal(2, 3, 3, 1), normal(2, 2, 1, 1),
     reference=lambda x, w: tf.nn.conv2d(tf.pad(x, PADDINGS, "REFLECT"), w, **WINDOW))

for steps in (["BiasAdd"], ["BiasAdd", "Relu"], ["BiasAdd", "Relu6"], ["BiasAdd", "Elu"], ["BiasAdd", "LeakyRelu"],
              ["FusedBatchNorm"], ["FusedBatchNorm", "Relu"]):
    count = 1 if steps[0] == "BiasAdd" else 4
    case(f"_FusedConv2D_{'_'.join(steps)}", lambda x, w, *args: raw_node(
        "_FusedConv2D", x, w, *args, T=x.dtype, TArgs=[x.dtype] * count, num_args=count, num_host_args=0,
        fused_ops=steps,
        epsilon=0.01, leakyrelu_alpha=0.3, **WINDOW), normal(1, 3, 3, 2, scale=3), normal(2, 2, 2, 3),
         *[between(0.5, 2, 3)] * count)


def dense(*steps):
    return lambda a, b, bias: raw_node("_FusedMatMul", a, b, bias, T=a.dtype, num_args=1, transpose_b=True,
                                       fused_ops=list(steps))


for activation in "Relu", "Tanh", "Sigmoid":
    case(f"_FusedMatMul_{activation}", dense("BiasAdd", activation), normal(2, 3), normal(4, 3), normal(4),
         reference=lambda a, b, bias: getattr(raw, activation)(
             **{"features" if activation == "Relu" else "x": a @ tf.transpose(b) + bias}))
case("_FusedMatMul_unknown_step", dense("BiasAdd", "Softplus"), normal(2, 3), normal(4, 3), normal(4),
     refused='"Softplus"')
case("_FusedBatchNormEx", lambda x, side, *args: tf.identity_n([x, *args, side])[0],
     *[normal(1, 2, 2, 3)] * 2, *[between(0.5, 2, 3)] * 4,
     reference=lambda x, side, *args: tf.nn.relu(tf.compat.v1.nn.fused_batch_norm(x, *args, 0.01,
                                                                                  is_training=False)[0] + side),
     edit=identity_becomes("_FusedBatchNormEx", T=tf.float32, U=tf.float32, num_side_inputs=1, activation_mode="Relu",
                           is_training=False, epsilon=0.01))
for activation in "Relu", "Relu6", "Elu":
    case(f"_FusedMatMul_{activation}_nan", dense("BiasAdd", activation), normal(2, 3), normal(2, 3), exactly([nan, 9]))
