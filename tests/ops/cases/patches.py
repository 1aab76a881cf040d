"""Patch extraction and greyscale dilation."""
import numpy as np
from recording import FLOATS, INTEGERS, NUMBERS, case, exactly, inf, nan, normal, raw, some


def dilation(**attrs):
    def build(x, w):
        y = raw.Dilation2D(input=x, filter=w, **attrs)
        return [y] + [op(input=x, filter=w, out_backprop=y, **attrs)
                      for op in (raw.Dilation2DBackpropInput, raw.Dilation2DBackpropFilter)]
    return build


for padding in "SAME", "VALID":
    spaced = dict(strides=[1, 2, 1, 1], rates=[1, 1, 2, 1], padding=padding)
    case(f"ExtractImagePatches_{padding}", lambda x: raw.ExtractImagePatches(images=x, ksizes=[1, 2, 3, 1], **spaced),
         normal(2, 5, 6, 2))
    case(f"ExtractVolumePatches_{padding}", lambda x: raw.ExtractVolumePatches(
        input=x, ksizes=[1, 2, 1, 3, 1], strides=[1, 1, 2, 2, 1], padding=padding), normal(1, 3, 3, 4, 2))
    case(f"Dilation2D_{padding}", dilation(**spaced), normal(2, 5, 6, 2), normal(2, 3, 2))

dense = dict(strides=[1, 1, 1, 1], rates=[1, 1, 1, 1], padding="SAME")


def patches(x):
    return raw.ExtractImagePatches(images=x, ksizes=[1, 2, 2, 1], **dense)


for dtype in NUMBERS + ["pred"]:
    case(f"ExtractImagePatches_{dtype}", patches, some(dtype, 1, 2, 2, 1), reference=(lambda x: raw.Cast(
        x=patches(raw.Cast(x=x, DstT="int32")), DstT="bool")) if dtype == "pred" else None)
for dtype in INTEGERS + FLOATS:
    case(f"Dilation2D_{dtype}", dilation(**dense), some(dtype, 1, 3, 2, 1), some(dtype, 2, 2, 1))
edges = exactly(np.reshape([nan, 1, inf, 2, 3, -inf], [1, 2, 3, 1]))
case("ExtractImagePatches_edges", patches, edges)
case("ExtractImagePatches_empty", patches, normal(0, 2, 2, 3))
case("Dilation2D_edges", lambda x, w: raw.Dilation2D(input=x, filter=w, **dense), edges, normal(2, 2, 1))
case("Dilation2D_no_winner", lambda x, w, dy: raw.Dilation2DBackpropInput(input=x, filter=w, out_backprop=dy, **dense),
     exactly(np.full([1, 3, 2, 1], -inf)), normal(3, 3, 1), normal(1, 3, 2, 1))
