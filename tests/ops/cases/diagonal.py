"""The diagonals and bands of matrices."""
import numpy as np
from recording import NUMBERS, case, exactly, inf, ints, nan, normal, raw, some, v1


def first_versions(x):
    main = raw.MatrixDiagPart(input=x)
    return [main, raw.MatrixDiag(diagonal=main), raw.MatrixSetDiag(input=x, diagonal=main[::-1]),
            raw.MatrixBandPart(input=x, num_lower=np.int64(-1), num_upper=np.int64(0))]


def with_old_names(graph_def):
    graph_def.versions.producer = 13
    for node in graph_def.node:
        if node.op.startswith("Matrix"):
            node.op = "Batch" + node.op
            node.attr.pop("Tindex", None)


def band(x, other, k, versions, **align):
    """Takes a band from `x`, and puts it into `other` and into new matrices."""
    part, put, make = versions
    packed = part(input=x, k=k, padding_value=other[0, 0, 0], **align)
    sizes = [(-1, -1), (x.shape[1], x.shape[2]), (x.shape[1], -1), (-1, x.shape[2])]
    return [packed, put(input=other, diagonal=packed, k=k, **align)] + [
        make(diagonal=packed, k=k, num_rows=rows, num_cols=columns, padding_value=other[0, 0, 1], **align)
        for rows, columns in sizes]


SECOND = raw.MatrixDiagPartV2, raw.MatrixSetDiagV2, raw.MatrixDiagV2
THIRD = raw.MatrixDiagPartV3, raw.MatrixSetDiagV3, raw.MatrixDiagV3

for dtype in NUMBERS + ["pred"]:
    case(f"type_{dtype}", lambda x: first_versions(x) + band(x, x[::-1], [-1, 1], THIRD)[:3], some(dtype, 2, 2, 3))
case("old_names", first_versions, normal(2, 3, 2), edit=with_old_names)
case("empty", lambda *xs: [first_versions(x) for x in xs], normal(0, 2, 2), normal(2, 0, 3), normal(2, 3, 0))
for shape in [(2, 3, 4), (1, 5, 3)]:
    inputs = [ints(1, 99, *shape, dtype="s8"), ints(-99, 0, *shape, dtype="s8")]
    case(f"V2_{shape[1]}", lambda x, y: [band(x, y, k, SECOND) for k in (1, [-2], [2, 2], [-2, 1])], *inputs)
    for align in ["LEFT_LEFT", "LEFT_RIGHT", "RIGHT_LEFT", "RIGHT_RIGHT"]:
        case(f"V3_{shape[1]}_{align}",
             lambda x, y: [band(x, y, k, THIRD, align=align) for k in ([-2, 2], [1, 2], [-2, -1])], *inputs)
for dtype in ["s32", "s64", "f16", "f32", "f64", "c64"]:
    case(f"Diag_{dtype}", lambda x: [raw.Diag(diagonal=d)
                                     for d in (x[0, 0], x[0, 0, 0], x[0, 0, 0, :0])] + [raw.DiagPart(input=d)
                                                                                        for d in (x, x[0, :, 0])],
         some(dtype, 2, 3, 2, 3))
case("not_finite", lambda x: first_versions(x) + [raw.Diag(diagonal=x[0]), raw.DiagPart(input=x)],
     exactly([[nan, inf], [-inf, 1]]))
case("MatrixBandPart_widths",
     lambda x, w: [raw.MatrixBandPart(input=x, num_lower=w[i], num_upper=w[j]) for i in range(3) for j in range(3)],
     ints(1, 99, 4, 3, dtype="s8"), exactly([-1, 0, 2], "s32"))

case("diagonal_outside", lambda x: raw.MatrixDiagPartV3(input=x, k=v1.placeholder_with_default(3, None),
                                                        padding_value=0.0), normal(2, 3), refused="do not all lie in")
case("matrix_too_large", lambda x: raw.MatrixDiagV3(diagonal=x, k=v1.placeholder_with_default(0, None), num_rows=3,
                                                    num_cols=3, padding_value=0.0), normal(2), refused="do not suit")
