"""Images that are read at run-time positions: crops and projective transforms."""
from recording import FLOATS, SIGNED, between, case, exactly, ints, normal, raw, some

# Whole, flipped, partly outside, and a point.
BOXES = exactly([[0, 0, 1, 1], [0.9, 0.7, 0.1, 0.2], [-0.3, 0.4, 0.6, 1.5], [0.5, 0.5, 0.5, 0.5]])
OWNERS = exactly([0, 1, 1, 0], "s32")


def crop(size, method):
    def build(x, boxes, owners):
        y = raw.CropAndResize(image=x, boxes=boxes, box_ind=owners, crop_size=size, method=method,
                              extrapolation_value=-2.5)
        shared = dict(grads=y, boxes=boxes, box_ind=owners, method=method)
        results = [y, raw.CropAndResizeGradImage(image_size=x.shape, T="float32", **shared)]
        return results + ([raw.CropAndResizeGradBoxes(image=x, **shared)] if method == "bilinear" else [])
    return build


for method in "bilinear", "nearest":
    for size in [4, 3], [1, 7]:
        case(f"CropAndResize_{method}_{size[0]}", crop(size, method), normal(2, 6, 4, 2), BOXES, OWNERS)
for dtype in SIGNED + ["u8", "u16", "f16", "f64"]:
    case(f"CropAndResize_{dtype}", crop([2, 2], "bilinear"), some(dtype, 2, 3, 3, 1), BOXES, OWNERS)
case("CropAndResize_no_boxes", crop([2, 2], "bilinear"), normal(1, 3, 3, 1), normal(0, 4), ints(0, 1, 0))

TRANSFORMS = exactly([[1.3, -0.8, -2.2, 0.9, 1.7, -3.1, 0.02, -0.03], [3.1, 0, -7.5, 0.5, -2.3, 4.5, -0.5, 0]])


def transform(**attrs):
    return lambda x, t: raw.ImageProjectiveTransformV3(images=x, transforms=t, output_shape=[4, 5], fill_value=7.0,
                                                       **attrs)


for interpolation in "NEAREST", "BILINEAR":
    for fill in "CONSTANT", "NEAREST", "WRAP", "REFLECT":
        case(f"ImageProjectiveTransformV3_{interpolation}_{fill}",
             transform(interpolation=interpolation, fill_mode=fill), normal(2, 3, 4, 2), TRANSFORMS)
for dtype in ["u8", "s32", "s64"] + FLOATS:
    case(f"ImageProjectiveTransformV3_{dtype}", transform(interpolation="BILINEAR", fill_mode="REFLECT"),
         some(dtype, 2, 3, 4, 1), TRANSFORMS,
         slack=1000 if dtype == "f64" else 1)  # TensorFlow interpolates in single precision.
case("ImageProjectiveTransformV2_shared", lambda x, t: raw.ImageProjectiveTransformV2(
    images=x, transforms=t, output_shape=[3, 3], interpolation="BILINEAR"), normal(2, 3, 3, 1), between(0, 0.7, 1, 8))
