"""Fits the polynomials of the generated code's vector functions, with NumPy:

    python3 tools/fit_vector_math.py > aot/runtime/coefficients.h

Each fit makes the greatest relative error of its function least, by Lawson's reweighting.
"""
import math
import textwrap
from typing import Any

import numpy as np  # type: ignore

Array = Any
ERF_LIMIT = 4.0  # From here on, erf rounds to 1.


def nodes(low: float, high: float) -> Array:
    return (low + high) / 2 + (high - low) / 2 * np.cos(np.pi * (np.arange(2000) + 0.5) / 2000)


def fit(x: Array, y: Array, weight: Array, above: int, below: int = 0) -> tuple[Array, Array]:
    """P and Q of these degrees, lowest power first and with Q(0) = 1, such that P / Q is near y."""
    powers = np.vander(x, max(above, below) + 1, increasing=True)
    terms = np.hstack([powers[:, :above + 1], -y[:, None] * powers[:, 1:below + 1]])
    scales, emphasis, divisor = np.abs(terms).max(0), np.ones_like(x), np.ones_like(x)
    for _ in range(300):
        rows = np.sqrt(emphasis) * weight / divisor
        solution = np.linalg.lstsq(terms / scales * rows[:, None], y * rows, rcond=None)[0] / scales
        p, q = solution[:above + 1], np.concatenate([[1], solution[above + 1:]])
        divisor = powers[:, :below + 1] @ q
        emphasis *= np.abs((powers[:, :above + 1] @ p / divisor - y) * weight)
        emphasis = emphasis / emphasis.max() + 1e-12
    return p, q


def table(name: str, comment: str, coefficients: Array) -> None:
    values = " ".join(f"{float(np.float32(c)):.8e}f," for c in coefficients[::-1])
    lines = textwrap.fill(values, 100, initial_indent="    ", subsequent_indent="    ")
    print(f"// {comment}\nstatic const float {name}[{len(coefficients)}] = {{\n{lines}\n}};\n")


def main() -> None:
    print("// Written by tools/fit_vector_math.py. The highest power comes first.\n// clang-format off")
    print("#ifndef TFPREP_AOT_RUNTIME_COEFFICIENTS_H\n#define TFPREP_AOT_RUNTIME_COEFFICIENTS_H\n")
    r = nodes(-0.3467, 0.3467)
    table("exp_coefficients", "(exp(r) - 1 - r) / r^2, for |r| up to log(2) / 2.",
          fit(r, (np.expm1(r) - r) / r**2, np.abs(r**2 / np.expm1(r)), 4)[0])
    f = nodes(math.sqrt(0.5) - 1, math.sqrt(2) - 1)
    table("log_coefficients", "(log(1 + f) - f) / f^2, for 1 + f from sqrt(1/2) to sqrt(2).",
          fit(f, (np.log1p(f) - f) / f**2, np.abs(f**2 / np.log1p(f)), 8)[0])
    x = np.sqrt(nodes(0, ERF_LIMIT**2))
    ratio = np.array([math.erf(value) for value in x]) / x
    p, q = fit(x * x, ratio, 1 / ratio, 5, 5)
    table("erf_numerator", "erf(x) / x is a ratio of polynomials in x^2, for |x| up to 4.", p)
    table("erf_denominator", "The other half of that ratio.", q)
    x = np.sqrt(nodes(0, (math.pi / 2 + 0.001)**2))
    table("sine_coefficients", "(sin(x) - x) / x^3 is a polynomial in x^2, for |x| up to pi / 2.",
          fit(x * x, (np.sin(x) - x) / x**3, x**3 / np.sin(x), 3)[0])
    print("#endif")


if __name__ == "__main__":
    main()
