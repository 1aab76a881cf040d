"""Special functions, on each side of every point where their formulas change."""
from recording import FLOATS, inf, nan
from typed import each_type, op, pairs

WIDE, HALVES = ["f32", "f64"], ["f16", "bf16"]
POSITIVE = [1e-6, 0.1, 0.49, 0.5, 1, 1.4, 2, 2.1, 5, 7.9, 8.1, 20, 60]
SIGNED = POSITIVE + [-x for x in POSITIVE]


def unary(name, ordinary, edges):
    each_type(name, op(name), FLOATS, ordinary, no_kernel=HALVES)
    each_type(f"{name}_edges", op(name), WIDE, edges)


unary("Erf", SIGNED, [0, inf, -inf, nan])
unary("Erfc", SIGNED, [0, inf, -inf, nan])
each_type("Erfc_tail", op("Erfc"), WIDE, [8, 8.01, 8.02])
unary("Erfinv", [-0.99, -0.5, 1e-5, 0.3, 0.9], [0, 1, -1, 2, nan, 0.9999, -0.9965])
unary("Ndtri", [0.001, 0.2, 0.5, 0.75, 0.99], [0, 1, -1, 2, nan, 1e-10, 1e-37])
unary("Lgamma", SIGNED, [0, -1, inf, -inf, nan, 1e30, -100.5])
unary("Digamma", SIGNED[1:], [0, -1, inf, -inf, nan, 1e30, -100.25])
for name in "I0 I0e I1 I1e J0 J1".split():
    unary(f"Bessel{name}", SIGNED, [0, nan])
for name in "K0 K0e K1 K1e Y0 Y1".split():
    unary(f"Bessel{name}", POSITIVE[1:],
          [-1, nan] + [0] * (name != "Y1"))  # In float, TensorFlow has NaN for that pole.

for name in "Igamma Igammac IgammaGradA RandomGammaGrad".split():
    each_type(name, op(name), WIDE, *pairs([0.05, 0.9, 1, 3, 4.5, 12 if name == "RandomGammaGrad" else 30]))
    each_type(f"{name}_edges", op(name), WIDE, *pairs([0, -1, 2, nan]))
each_type("Igamma_halves", op("Igamma"), HALVES, *pairs([0.5, 3]), no_kernel=HALVES)
each_type("Betainc", op("Betainc"), WIDE, [0.5, 2, 30, 1, 0.1, 8], [0.5, 3, 40, 1, 9, 0.2],
          [0.3, 0.9, 0.45, 0.25, 0.01, 0.99])
each_type("Betainc_edges", op("Betainc"), WIDE, [1, 1, 1, 1, 0, 1], 2, [0, 1, -1, 2, 0.5, nan])
each_type("Zeta", op("Zeta"), WIDE, [[1.1], [2], [3], [7.5]], [0.3, 1, 4, 100, -2.3])
each_type("Zeta_edges", op("Zeta"), WIDE, [[0.5], [1], [2], [3], [nan]], [0, -2, 1, nan])
each_type("Polygamma", op("Polygamma"), WIDE, [[0], [1], [2], [5], [1.5], [-1]], [0.3, 1, 4, 30, -2.3])
