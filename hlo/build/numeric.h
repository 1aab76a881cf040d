// Products, convolutions, decompositions, transforms and random numbers.
#ifndef TFPREP_HLO_BUILD_NUMERIC_H
#define TFPREP_HLO_BUILD_NUMERIC_H

#include "hlo/build/builder.h"

typedef struct {
  Ints lhs_contracting, rhs_contracting, lhs_batch, rhs_batch;
} DotDims;

// The result has the batch axes, then the other axes of `lhs`, then those of `rhs`.
Value dot(Value lhs, Value rhs, const DotDims *dims);

// Broadcasts the axes before the last two, which hold matrices, to `batch`.
Value with_batch(Value x, Ints batch);

// Multiplies the matrices in the last two axes. The axes before those broadcast as in NumPy.
Value matmul(Value a, Value b);
Value matmul_transposed(Value a, bool transpose_a, Value b, bool transpose_b);

// A group count of 0 stands for 1.
typedef struct {
  ConvDims dims;
  Window window;
  int64_t feature_groups, batch_groups;
} Convolution;

Value convolve(Value x, Value kernel, const Convolution *convolution);

// `kind` is FFT_FORWARD or one of its kin.
Value fft(Value x, int64_t kind, Ints lengths);

// The other triangle of the result holds anything.
Value cholesky(Value a, bool lower);

typedef struct {
  bool left_side, lower, unit_diagonal;
  int64_t transpose_a; // SOLVE_TRANSPOSE, SOLVE_ADJOINT, or 0 for neither.
} TriangularSolve;

Value triangular_solve(Value a, Value b, TriangularSolve options);

// RNG_UNIFORM from `a` up to `b`, or RNG_NORMAL with mean `a` and deviation `b`; both are scalars.
Value rng(int64_t distribution, Value a, Value b, Ints dims);

// The next state, then the bits.
Values rng_bit_generator(int64_t algorithm, Value state, ElementType type, Ints dims);

#endif
