"""Colour spaces and adjustments."""
import tensorflow as tf
from raw_node import identity_becomes
from recording import FLOATS, between, case, exactly, ints, normal, raw

# Black, grey, ties for the greatest channel, and channels out of range.
ODD = exactly([[[0, 0, 0], [0.5, 0.5, 0.5], [1, 1, 0], [0, 1, 1], [1, 0, 1], [-1, -2, -0.5], [200, 30, 90],
                [0.5, -0.25, 0]]])

for dtype in FLOATS:
    case(f"RGBToHSV_{dtype}", lambda x: raw.RGBToHSV(images=x), between(0, 1, 8, 3, dtype=dtype))
    case(f"HSVToRGB_{dtype}", lambda x: raw.HSVToRGB(images=x), between(0, 1, 8, 3, dtype=dtype))
for name, image in ("odd", ODD), ("batch", between(0, 1, 2, 2, 3, 3)), ("empty", normal(0, 2, 3)):
    case(f"RGBToHSV_{name}", lambda x: raw.RGBToHSV(images=x), image)
    case(f"HSVToRGB_{name}", lambda x: raw.HSVToRGB(images=x), image)
    case(f"AdjustHue_{name}", lambda x, by: [raw.AdjustHue(images=x, delta=by[i]) for i in range(3)], image,
         exactly([0.3, -0.8, 1]))
    case(f"AdjustSaturation_{name}", lambda x, by: [raw.AdjustSaturation(images=x, scale=by[i]) for i in range(3)],
         image, exactly([0.3, 4, -1]))
    case(f"AdjustContrastv2_{name}", lambda x, by: raw.AdjustContrastv2(images=x, contrast_factor=by), image,
         exactly(1.7))


def adjust_all(x):
    return [raw.AdjustHue(images=x, delta=0.2), raw.AdjustSaturation(images=x, scale=0.5),
            raw.AdjustContrastv2(images=x, contrast_factor=2.0)]


case("Adjust_f16", adjust_all, between(0, 1, 2, 2, 3, dtype="f16"),
     reference=lambda x: [tf.cast(y, x.dtype) for y in adjust_all(tf.cast(x, tf.float32))])
case("AdjustContrast", lambda x: tf.identity_n([x, 2.0, 10.0, 200.0])[0], ints(0, 256, 2, 3, 2, dtype="u8"),
     reference=lambda x: tf.clip_by_value(raw.AdjustContrastv2(images=tf.cast(x, tf.float32), contrast_factor=2.0), 10,
                                          200),
     edit=identity_becomes("AdjustContrast", T=tf.uint8))
