"""Batch and local response normalisation, and the gradient of a bias."""
import tensorflow as tf
from raw_node import identity_becomes
from recording import NUMBERS, TYPES, between, case, normal, raw, some, through_xla

VERSIONS = [(raw.FusedBatchNorm, raw.FusedBatchNormGrad), (raw.FusedBatchNormV2, raw.FusedBatchNormGradV2),
            (raw.FusedBatchNormV3, raw.FusedBatchNormGradV3)]


def batch_norm(name, version, shape, dtype="f32", factor=1.0, **attrs):
    forward, gradient = VERSIONS[version - 1]

    def build(x, dy, scale, offset, mean, variance):
        y = forward(x=x, scale=scale, offset=offset, mean=mean, variance=variance, epsilon=0.01,
                    exponential_avg_factor=factor, **attrs)
        kept = y[3:] if attrs["is_training"] else [mean, variance, *y[5:]]
        spaces = {f"reserve_space_{i + 1}": value for i, value in enumerate(kept)}
        return [*y[:3], *gradient(y_backprop=dy, x=x, scale=scale, epsilon=0.01, **spaces, **attrs)[:3]]
    case(f"{forward.__name__}_{name}", build, *[normal(*shape, dtype=dtype)] * 2, *[normal(3)] * 3, between(0.5, 2, 3),
         slack=2,
         reference=through_xla(build) if name.startswith("inference_NC") else None)


for mode, is_training in ("training", True), ("inference", False):
    for version in 1, 2, 3:
        batch_norm(mode, version, [2, 2, 2, 3], is_training=is_training)
    for dtype in "f16", "bf16":
        batch_norm(f"{mode}_{dtype}", 3, [2, 2, 2, 3], dtype, is_training=is_training)
    for data_format, shape in ("NCHW", [2, 3, 2, 2]), ("NDHWC", [2, 2, 1, 2, 3]), ("NCDHW", [1, 3, 2, 2, 2]):
        batch_norm(f"{mode}_{data_format}", 3, shape, is_training=is_training, data_format=data_format)
batch_norm("running_average", 3, [2, 2, 2, 3], factor=0.25, is_training=True)
batch_norm("one_sample", 3, [1, 1, 1, 3], is_training=True)
case("FusedBatchNorm_without_statistics", lambda x, scale: raw.FusedBatchNorm(
    x=x, scale=scale, offset=scale, mean=[], variance=[])[:3], normal(2, 2, 2, 3), normal(3))


def global_norm(is_scaled, dtype):
    def forward(x, mean, variance, beta, gamma):
        return tf.nn.batch_normalization(x, mean, variance, beta, gamma if is_scaled else None, 1 / 64)

    def gradient(x, mean, variance, gamma, dy):
        operands = [x, mean, variance, tf.zeros_like(mean), gamma]
        return tf.gradients(forward(*operands), operands, dy, unconnected_gradients="zero")

    op, image, vector = "BatchNormWithGlobalNormalization", normal(2, 1, 2, 3, dtype=dtype), between(0.5, 2, 3,
                                                                                                     dtype=dtype)
    attrs = dict(T=tf.as_dtype(TYPES[dtype]), variance_epsilon=1 / 64, scale_after_normalization=is_scaled)
    case(f"{op}_{dtype}", lambda *inputs: tf.identity_n(inputs)[0], image, *[vector] * 4,
         reference=forward, edit=identity_becomes(op, **attrs))
    case(f"{op}Grad_{dtype}", lambda *inputs: tf.identity_n(inputs), image, *[vector] * 3, image,
         reference=gradient, edit=identity_becomes(f"{op}Grad", **attrs))


global_norm(True, "f32")
global_norm(False, "f64")


def local_response(**attrs):
    def build(x, dy):
        y = raw.LRN(input=x, **attrs)
        return [y, raw.LRNGrad(input_grads=dy, input_image=x, output_image=y, **attrs)]
    return build


case("LRN_defaults", local_response(), *[normal(1, 2, 2, 3)] * 2)
case("LRN_radius_0", local_response(depth_radius=0, beta=1), *[normal(1, 1, 2, 3)] * 2)
for dtype in "f16", "f32":
    case(f"LRN_{dtype}", local_response(depth_radius=2, bias=2, alpha=0.3, beta=0.75),
         *[normal(2, 1, 2, 7, dtype=dtype)] * 2)

for dtype in NUMBERS:
    case(f"BiasAddGrad_{dtype}", lambda dy: raw.BiasAddGrad(out_backprop=dy), some(dtype, 2, 2, 3))
for shape in [2, 3, 4], [2, 3, 2, 2], [0, 3, 2, 2]:
    case(f"BiasAddGrad_NCHW_{shape}", lambda dy: raw.BiasAddGrad(out_backprop=dy, data_format="NCHW"), normal(*shape))
