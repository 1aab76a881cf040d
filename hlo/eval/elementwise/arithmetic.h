// What each arithmetic opcode does to one integer, real or complex number, in the widest type of
// that kind. An opcode that a kind does not have is NULL.
#ifndef TFPREP_HLO_EVAL_ELEMENTWISE_ARITHMETIC_H
#define TFPREP_HLO_EVAL_ELEMENTWISE_ARITHMETIC_H

#include <complex.h>

#include "hlo/ir/opcode.h"

typedef double _Complex Complex;

typedef struct {
  unsigned bits;
  bool is_signed;
} IntegerType;

// Operands are extended by their signedness, and a unary opcode ignores `b`. The result wraps when
// it is stored.
typedef uint64_t IntegerFunction(uint64_t a, uint64_t b, IntegerType type);

typedef struct {
  double (*unary)(double a);
  double (*binary)(double a, double b);
} RealFunction;

typedef struct {
  Complex (*unary)(Complex a);
  Complex (*binary)(Complex a, Complex b);
} ComplexFunction;

extern IntegerFunction *const integer_functions[HLO_OPCODE_COUNT];
extern const RealFunction real_functions[HLO_OPCODE_COUNT];
extern const ComplexFunction complex_functions[HLO_OPCODE_COUNT];

// Unlike a + b * I, keeps infinities and the signs of zeros apart.
static inline Complex complex_of(double real, double imaginary) {
  return __builtin_complex(real, imaginary);
}

// XLA's product, without C's recovery of infinities from NaNs.
static inline Complex complex_multiply(Complex a, Complex b) {
  return complex_of(creal(a) * creal(b) - cimag(a) * cimag(b),
                    creal(a) * cimag(b) + cimag(a) * creal(b));
}

#endif
