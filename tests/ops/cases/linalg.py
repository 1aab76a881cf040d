"""Linear algebra and Fourier transforms."""
import numpy as np
import tensorflow as tf
from recording import COMPLEX, TYPES, case, exactly, inf, nan, normal, raw, through_xla
from tensorflow.compiler.tf2xla.python import xla

WIDE = ["f32", "f64"] + COMPLEX


def steady(*shape, dtype="f32"):
    """Well conditioned, but only with rows swapped."""
    def make(rng):
        strong = np.roll(np.eye(shape[-1]), 1, axis=0) * 4
        return (normal(*shape, dtype=dtype)(rng) + strong).astype(TYPES[dtype])
    return make


def dominant(*shape, dtype="f32"):
    """Its lower triangle is that of a positive definite matrix."""
    def make(rng):
        eye = np.eye(shape[-1])
        return (normal(*shape, dtype=dtype)(rng) * (1 - eye) + eye * 2 * shape[-1]).astype(TYPES[dtype])
    return make


def real_diagonal(*shape, dtype="f32"):
    def make(rng):
        values = normal(*shape, dtype=dtype)(rng)
        return np.where(np.eye(shape[-1]) == 1, values.real, values)
    return make


def in_f32(build):
    """A reference for the narrow types, which have few CPU kernels."""
    def run(*xs):
        return [tf.cast(y, xs[0].dtype) for y in tf.nest.flatten(build(*[tf.cast(x, tf.float32) for x in xs]))]
    return run


def for_types(name, build, *makers, narrow=("f16",), slack=1):
    for dtype in WIDE + list(narrow):
        case(f"{name}_{dtype}", build, *[make(*shape, dtype=dtype) for make, *shape in makers], slack=slack,
             reference=in_f32(build) if dtype in narrow else None)


def near_one(x):
    """Keeps rounding noise around zero from being judged by its own size."""
    return x + (1 + 1j if x.dtype.is_complex else 1)


def cholesky(a):
    return raw.Cholesky(input=a)


def triangular(a, b):
    return [raw.MatrixTriangularSolve(matrix=a, rhs=b, lower=lower, adjoint=adjoint)
            for lower in (True, False) for adjoint in (True, False)]


def solves(a, b):
    return [[raw.MatrixSolve(matrix=a, rhs=b, adjoint=adjoint), raw.MatrixInverse(input=a, adjoint=adjoint)]
            for adjoint in (False, True)]


def determinants(a):
    return raw.MatrixDeterminant(input=a), raw.LogMatrixDeterminant(input=a)


for_types("Cholesky", cholesky, (dominant, 2, 4, 4))
case("Cholesky_indefinite", cholesky, exactly([[[1, 2], [2, 1]], [[4, 2], [2, 2]]]),
     reference=lambda a: tf.linalg.band_part(cholesky(a), -1, 0))  # TensorFlow leaves the rest unset.
case("Cholesky_empty", cholesky, normal(2, 0, 0))
for_types("MatrixTriangularSolve", triangular, (dominant, 2, 1, 3, 3), (normal, 3, 3, 2), narrow=("f16", "bf16"))
case("MatrixTriangularSolve_empty", triangular, dominant(3, 3), normal(2, 3, 0))
for_types("MatrixSolve", solves, (steady, 2, 5, 5), (normal, 2, 5, 2))
case("MatrixSolve_zero_pivot", solves, exactly([[0, 2], [3, 0]]), normal(2, 1))
case("MatrixSolve_one", solves, exactly([[4]]), normal(1, 3))
case("MatrixSolve_empty", solves, normal(0, 2, 2), normal(0, 2, 1))
for_types("Lu", lambda a: [raw.Lu(input=a), raw.Lu(input=a, output_idx_type=tf.int64)], (steady, 2, 4, 4), narrow=())
for_types("MatrixDeterminant", determinants, (steady, 3, 4, 4))
case("MatrixDeterminant_singular", determinants, exactly([[[1, 2], [2, 4]], [[0, 1], [0, 5]]]))
case("LogMatrixDeterminant_not_finite", lambda a: raw.LogMatrixDeterminant(input=a),
     exactly([[[-inf, 1], [1, 1]], [[1, 1], [1, inf]], [[nan, 1], [1, 1]]]))
case("MatrixDeterminant_of_nothing", determinants, normal(2, 0, 0))


def tridiagonal_product(above, main, below, b):
    return raw.TridiagonalMatMul(superdiag=above, maindiag=main, subdiag=below, rhs=b)


def tridiagonal_solve(diagonals, b, **attrs):
    return raw.TridiagonalSolve(diagonals=diagonals, rhs=b, **attrs)


for_types("TridiagonalMatMul", tridiagonal_product, *[(normal, 2, 1, 4)] * 3, (normal, 2, 4, 3), narrow=())
case("TridiagonalMatMul_outside", tridiagonal_product, exactly([[2, nan]]), normal(1, 2), exactly([[inf, 3]]),
     normal(2, 2))
case("TridiagonalMatMul_one", tridiagonal_product, *[normal(1, 1)] * 3, normal(1, 2))
for_types("TridiagonalSolve", tridiagonal_solve, (normal, 2, 3, 5), (normal, 2, 5, 2), narrow=(), slack=10)
case("TridiagonalSolve_zero_pivot", tridiagonal_solve, exactly([[1, 2, nan], [0, 0, 5], [nan, 3, 4]]), normal(3, 1))
case("TridiagonalSolve_one", tridiagonal_solve, normal(3, 1), normal(1, 2))
case("TridiagonalSolve_unpivoted", lambda d, b: tridiagonal_solve(d, b, partial_pivoting=False),
     exactly([[1, 2, 9], [4, 5, 6], [9, -1, 2]]), normal(3, 2))
case("TridiagonalSolve_perturbed", lambda d, b: tridiagonal_solve(d, b, perturb_singular=True),
     normal(3, 2), normal(2, 1), refused="perturb_singular")


def qr(a):
    return [raw.Qr(input=a, full_matrices=full) for full in (False, True)]


for_types("Qr_tall", qr, (normal, 2, 5, 3))
for_types("Qr_wide", qr, (normal, 3, 4))
case("Qr_triangular", qr, exactly([[2, 1, 0], [0, 0, 3], [0, 0, -4]]))
case("Qr_empty", qr, normal(0, 3, 2))


def product(u, values, v):
    """u diag(values) v^H, in which the signs of the vectors cancel."""
    size = tf.shape(values)[-1]
    return near_one(tf.matmul(u[..., :size] * values[..., None, :], v[..., :size], adjoint_b=True))


def gram(u):
    return near_one(tf.matmul(u, u, adjoint_a=True))


def eigen(a):
    values, v = raw.SelfAdjointEigV2(input=a)
    only_values = raw.SelfAdjointEigV2(input=a, compute_v=False)[0]
    return near_one(values), near_one(only_values), product(v, values, v), gram(v)


def singular(a):
    results = [near_one(raw.Svd(input=a, compute_uv=False)[0])]
    for values, u, v in [raw.Svd(input=a, full_matrices=full) for full in (False, True)]:
        results += [near_one(values), product(u, values, v), gram(u), gram(v)]
    return results


def xla_eigen(lower):
    def build(a):
        values, v = xla.self_adjoint_eig(a, lower, 100, 1e-7)
        return near_one(values), product(v, values, v)
    return build


def xla_singular(a):
    values, u, v = xla.svd(a, 100, 1e-7)
    return values, product(u, values, v), gram(u), gram(v)


for_types("SelfAdjointEigV2_odd", eigen, (real_diagonal, 2, 5, 5))
case("SelfAdjointEigV2_even", eigen, real_diagonal(1, 6, 6, dtype="c64"))
case("SelfAdjointEigV2_large", eigen, normal(24, 24))
case("SelfAdjointEigV2_repeated", eigen, exactly([np.ones((3, 3)), np.eye(3), np.zeros((3, 3))]))
case("SelfAdjointEigV2_one", eigen, normal(2, 1, 1))
case("SelfAdjointEigV2_huge", lambda a: raw.SelfAdjointEigV2(input=a)[0], normal(4, 4, scale=1e30))
for side, build in [("lower", xla_eigen(True)), ("upper", xla_eigen(False))]:
    case(f"XlaSelfAdjointEig_{side}", build, normal(4, 4), reference=through_xla(build))
for_types("Svd_tall", singular, (normal, 2, 5, 3))
case("Svd_wide", singular, normal(1, 4, 6, dtype="c64"))
case("Svd_large", singular, normal(20, 17))
case("Svd_deficient", singular, exactly([np.ones((4, 3)), np.zeros((4, 3))]))
case("Svd_vector", singular, normal(1, 3))
case("Svd_empty", singular, normal(0, 3, 2))
case("XlaSvd", xla_singular, normal(4, 3), reference=through_xla(xla_singular))

for real, dtype in zip(["f32", "f64"], COMPLEX):
    for axes, suffix in enumerate(["", "2D", "3D"], 1):
        def op(name, **arguments):
            return getattr(raw, name + suffix)(**arguments)

        lengths = [[2, 3, 5][-axes:], [2, 2, 6][-axes:]]
        case(f"FFT{suffix}_{dtype}", lambda x: [op("FFT", input=x), op("IFFT", input=x)],
             normal(2, 3, 4, 5, dtype=dtype))
        case(f"RFFT{suffix}_{real}",
             lambda x: [op("RFFT", input=x, fft_length=n, Tcomplex=TYPES[dtype]) for n in lengths],
             normal(2, 3, 6, dtype=real))
        case(f"IRFFT{suffix}_{real}",
             lambda x: [op("IRFFT", input=x, fft_length=n, Treal=TYPES[real]) for n in lengths],
             normal(2, 3, 4, dtype=dtype))
case("FFT_empty", lambda x: raw.FFT(input=x), normal(0, 4, dtype="c64"))
case("RFFT_empty", lambda x: raw.RFFT(input=x, fft_length=[4]), normal(0, 4))
case("RFFT_short", lambda x: raw.RFFT(input=x, fft_length=[8]), normal(4), refused="at least [8]")
