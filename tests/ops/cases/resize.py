"""Each way to resize an image, up and down, with its gradient."""
import numpy as np
import tensorflow as tf
from recording import FLOATS, SIGNED, case, exactly, inf, nan, normal, raw, some

MODES = {"legacy": {}, "corners": {"align_corners": True}, "centres": {"half_pixel_centers": True}}


def resize(op, sizes, **attrs):
    def build(x):
        results = [op(images=x, size=size, **attrs) for size in sizes]
        return results + ([] if op is raw.ResizeArea else [tf.gradients(y, x, y)[0] for y in results])
    return build


for op in raw.ResizeNearestNeighbor, raw.ResizeBilinear, raw.ResizeBicubic, raw.ResizeArea:
    name = op.__name__
    for mode, attrs in MODES.items():
        if (op, mode) != (raw.ResizeArea, "centres"):
            case(f"{name}_{mode}", resize(op, [[7, 3], [1, 11], [4, 5], [8, 10]], **attrs), normal(1, 4, 5, 2))
    for dtype in SIGNED + ["u8", "u16"] + FLOATS:
        case(f"{name}_{dtype}", lambda x: op(images=x, size=[3, 2]), some(dtype, 1, 2, 3, 1))
    case(f"{name}_edges", lambda x: [op(images=x, size=size) for size in ([1, 4], [1, 9], [1, 14])],
         exactly(np.reshape([1, inf, 2, 3, 4, 5, 6, 7, nan], [1, 1, 9, 1])))
    case(f"{name}_empty_batch", lambda x: op(images=x, size=[3, 2]), normal(0, 2, 3, 1))
for dtype in FLOATS:
    case(f"ResizeBilinearGrad_{dtype}", lambda dy, x: raw.ResizeBilinearGrad(grads=dy, original_image=x),
         normal(1, 3, 4, 1), normal(1, 2, 3, 1, dtype=dtype),
         slack=1000 if dtype == "f64" else 1)  # TensorFlow weighs in single precision.
case("ResizeNearestNeighborGrad_s32", lambda dy: raw.ResizeNearestNeighborGrad(grads=dy, size=[2, 3]),
     some("s32", 1, 5, 4, 1))
case("ResizeBilinear_both_modes",
     lambda x: raw.ResizeBilinear(images=x, size=[3, 3], align_corners=True, half_pixel_centers=True),
     normal(1, 2, 2, 1), refused="cannot both be true")

for kernel in "lanczos1", "lanczos3", "lanczos5", "gaussian", "box", "triangle", "keyscubic", "mitchellcubic":
    for antialias in False, True:
        case(f"ScaleAndTranslate_{kernel}_{antialias}", resize(
            raw.ScaleAndTranslate, [[4, 6]], scale=[0.4, 1.5], translation=[-0.3, 1.25], kernel_type=kernel,
            antialias=antialias), normal(1, 9, 3, 1))
