// Written by tools/fit_vector_math.py. The highest power comes first.
// clang-format off
#ifndef TFPREP_AOT_RUNTIME_COEFFICIENTS_H
#define TFPREP_AOT_RUNTIME_COEFFICIENTS_H

// (exp(r) - 1 - r) / r^2, for |r| up to log(2) / 2.
static const float exp_coefficients[5] = {
    1.38825178e-03f, 8.36653821e-03f, 4.16672006e-02f, 1.66665435e-01f, 4.99999970e-01f,
};

// (log(1 + f) - f) / f^2, for 1 + f from sqrt(1/2) to sqrt(2).
static const float log_coefficients[9] = {
    -7.62185603e-02f, 1.29044935e-01f, -1.32429853e-01f, 1.41818136e-01f, -1.66090816e-01f,
    2.00019747e-01f, -2.50015825e-01f, 3.33333254e-01f, -4.99999881e-01f,
};

// erf(x) / x is a ratio of polynomials in x^2, for |x| up to 4.
static const float erf_numerator[6] = {
    1.98674729e-06f, 2.84566107e-04f, 3.88342584e-03f, 5.31020053e-02f, 1.93547219e-01f,
    1.12837911e+00f,
};

// The other half of that ratio.
static const float erf_denominator[6] = {
    3.74198135e-05f, 1.18558761e-03f, 1.52074201e-02f, 1.15350865e-01f, 5.04859328e-01f,
    1.00000000e+00f,
};

// (sin(x) - x) / x^3 is a polynomial in x^2, for |x| up to pi / 2.
static const float sine_coefficients[4] = {
    2.60559023e-06f, -1.98095207e-04f, 8.33306555e-03f, -1.66666597e-01f,
};

#endif
