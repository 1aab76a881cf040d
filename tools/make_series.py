"""Fits the Chebyshev series of the special functions, with mpmath:

    python3 tools/make_series.py > tf2xla/ops/special/series.def

Each function is first rid of its zeros, poles and growth, so that what is fitted is smooth.
"""
from collections.abc import Callable
from typing import Any

import mpmath as mp  # type: ignore

Function = Callable[[Any], Any]
NODES = 64
DOUBLE_ERROR, FLOAT_ERROR = 5e-17, 1e-8


def scaled_erfc(t: Any) -> Any:
    x = 2 / t - 2
    return mp.erfc(x) * mp.exp(x * x) / t


def erfinv_ratio(w: Any) -> Any:
    """erfinv(x) / x, where w is -log(1 - x^2)."""
    x = mp.sqrt(-mp.expm1(-w))
    log_tail = -w - mp.log(1 + x)
    return mp.findroot(lambda y: mp.log(mp.erfc(y)) - log_tail, mp.sqrt(w)) / x


def of_root(function: Function) -> Function:
    return lambda square: function(mp.sqrt(square))


def amplitudes(order: int, square: Any) -> Any:
    """P + ixQ, which a cosine and a sine multiply far out, where `square` is (8 / x)^2."""
    x = 8 / mp.sqrt(square)
    hankel = mp.besselj(order, x) + 1j * mp.bessely(order, x)
    both = hankel * mp.sqrt(mp.pi * x / 2) * mp.expj((2 * order + 1) * mp.pi / 4 - x)
    return mp.mpc(both.real, x * both.imag)


def bessel_fits(n: int) -> list[tuple[str, float, float, Function]]:
    i, j, k, y = mp.besseli, mp.besselj, mp.besselk, mp.bessely
    return [
        (f"i{n}_near", 0, 8, lambda x: i(n, x) * mp.exp(-x) / x**n),
        (f"i{n}_far", 0, 1, lambda u: i(n, 8 / u) * mp.exp(-8 / u) * mp.sqrt(8 / u)),
        (f"k{n}_near", 0, 4, of_root(lambda x: (k(n, x) + (-1)**n * mp.log(x / 2) * i(n, x)) * x**n)),
        (f"k{n}_far", 0, 1, lambda u: k(n, 2 / u) * mp.exp(2 / u) * mp.sqrt(2 / u)),
        (f"j{n}_near", 0, 64, of_root(lambda x: j(n, x) / x**n)),
        (f"y{n}_near", 0, 64, of_root(lambda x: (y(n, x) - 2 / mp.pi * mp.log(x) * j(n, x)) * x**n)),
        (f"p{n}_far", 0, 1, lambda square: amplitudes(n, square).real),
        (f"q{n}_far", 0, 1, lambda square: amplitudes(n, square).imag),
    ]


FITS: list[tuple[str, float, float, Function]] = [
    ("erfc", 0, 1, scaled_erfc),
    ("erfinv_centre", 0, 5, erfinv_ratio),
    ("erfinv_tail", 1.6, 6.625, lambda u: erfinv_ratio(mp.exp(u)) / mp.exp(u / 2)),
    ("lgamma", -0.7, 2.1, lambda u: mp.loggamma(mp.exp(u)) / (mp.exp(u) - 1) / (mp.exp(u) - 2)),
    *bessel_fits(0),
    *bessel_fits(1),
]


def coefficients(low: float, high: float, function: Function) -> list[float]:
    angles = [mp.pi * (node + 0.5) / NODES for node in range(NODES)]
    values = [function(low + (mp.mpf(high) - low) * (mp.cos(angle) + 1) / 2) for angle in angles]
    sums = [mp.fdot(values, [mp.cos(n * angle) for angle in angles]) for n in range(NODES)]
    return [float(total * (2 if n else 1) / NODES) for n, total in enumerate(sums)]


def needed(terms: list[float], error: float) -> int:
    largest = max(abs(term) for term in terms)
    count = 1 + max(n for n, term in enumerate(terms) if abs(term) > error * largest)
    assert count < NODES, "the series has not converged"
    return count


def main() -> None:
    mp.mp.dps = 40
    print("// Written by tools/make_series.py, which says what each series stands for.")
    print("// SERIES(name, low, high, terms that float needs, coefficients...)")
    for name, low, high, function in FITS:
        terms = coefficients(low, high, function)
        texts = [repr(term) for term in terms[:needed(terms, DOUBLE_ERROR)]]
        rows = [", ".join(texts[at:at + 3]) for at in range(0, len(texts), 3)]
        head = f"SERIES({name}, {low}, {high}, {needed(terms, FLOAT_ERROR)}"
        print(",\n       ".join([head, *rows]) + ")")
    print("#undef SERIES")


if __name__ == "__main__":
    main()
