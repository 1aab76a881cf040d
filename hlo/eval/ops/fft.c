// Fourier transforms in double precision, one axis at a time. A power of two is done by halving,
// and any other length as a convolution of such a size (Bluestein's method).
#include <math.h>

#include "hlo/eval/convert.h"
#include "hlo/eval/elementwise/arithmetic.h"
#include "hlo/eval/ops/handlers.h"

typedef struct {
  size_t length, size;     // `size` is the power of two that is really transformed.
  Complex *roots, *line;   // The work is done in `line`.
  Complex *chirp, *filter; // NULL if the length is a power of two.
} Transform;

// exp(-i pi numerator / denominator), exact on the axes.
static Complex half_turns(size_t numerator, size_t denominator) {
  if (2 * numerator == denominator) return complex_of(0, -1);
  double angle = M_PI * (double)numerator / (double)denominator;
  return complex_of(cos(angle), -sin(angle));
}

static void transform_power_of_two(const Transform *plan, Complex *x) {
  size_t size = plan->size;
  for (size_t i = 1, reversed = 0; i < size; i++) {
    size_t bit = size / 2;
    for (; reversed & bit; bit /= 2) reversed ^= bit;
    reversed |= bit;
    Complex moved = x[i];
    if (i < reversed) x[i] = x[reversed], x[reversed] = moved;
  }
  for (size_t half = 1; half < size; half *= 2) {
    for (size_t start = 0; start < size; start += 2 * half) {
      for (size_t k = 0, root = 0; k < half; k++, root += size / (2 * half)) {
        Complex odd = complex_multiply(x[start + half + k], plan->roots[root]);
        x[start + half + k] = x[start + k] - odd;
        x[start + k] += odd;
      }
    }
  }
}

static Transform transform_new(Arena *arena, size_t length) {
  bool is_power = (length & (length - 1)) == 0;
  Transform plan = {length, 1};
  while (plan.size < (is_power ? length : 2 * length)) plan.size *= 2;
  plan.line = NEW_ARRAY(arena, Complex, plan.size);
  plan.roots = NEW_ARRAY(arena, Complex, plan.size / 2);
  for (size_t k = 0; k < plan.size / 2; k++) plan.roots[k] = half_turns(2 * k, plan.size);
  if (is_power) return plan;
  plan.chirp = NEW_ARRAY(arena, Complex, length);
  plan.filter = NEW_ARRAY(arena, Complex, plan.size);
  for (size_t k = 0, square = 0; k < length; square = (square + 2 * k + 1) % (2 * length), k++) {
    plan.chirp[k] = half_turns(square, length);
    plan.filter[k] = plan.filter[k ? plan.size - k : 0] = conj(plan.chirp[k]);
  }
  transform_power_of_two(&plan, plan.filter);
  return plan;
}

static void transform_line(const Transform *plan) {
  Complex *x = plan->line;
  if (plan->chirp) {
    for (size_t k = 0; k < plan->size; k++)
      x[k] = k < plan->length ? complex_multiply(x[k], plan->chirp[k]) : 0;
    transform_power_of_two(plan, x);
    for (size_t k = 0; k < plan->size; k++) x[k] = conj(complex_multiply(x[k], plan->filter[k]));
  }
  transform_power_of_two(plan, x);
  for (size_t k = 0; plan->chirp && k < plan->length; k++)
    x[k] = complex_multiply(conj(x[k]), plan->chirp[k]) / (double)plan->size;
}

// The inverse is the conjugate of the transform of the conjugate, over the length.
static void transform_axis(Arena *arena, Array array, size_t axis, bool inverse) {
  size_t length = array_dim(array, axis), stride = view_whole(arena, array.dims).strides[axis];
  if (length <= 1) return;
  Transform plan = transform_new(arena, length);
  for (size_t line = 0; line < array.count / length; line++) {
    Complex *x = (Complex *)array.data + line / stride * stride * length + line % stride;
    for (size_t k = 0; k < length; k++)
      plan.line[k] = inverse ? conj(x[k * stride]) : x[k * stride];
    transform_line(&plan);
    for (size_t k = 0; k < length; k++)
      x[k * stride] = inverse ? conj(plan.line[k]) / (double)length : plan.line[k];
  }
}

// Copies the rows of `from`, cut short or completed as the spectrum of something real.
static Array resize_rows(Arena *arena, Array from, Ints dims) {
  Array to = array_new(arena, TYPE_C128, dims);
  size_t had = array_dim(from, dims.count - 1), length = array_dim(to, dims.count - 1);
  for (size_t row = 0; row < to.count / length; row++) {
    const Complex *source = (const Complex *)from.data + row * had;
    Complex *target = (Complex *)to.data + row * length;
    for (size_t k = 0; k < length; k++) target[k] = k < had ? source[k] : conj(source[length - k]);
  }
  return to;
}

bool eval_fft(Step *step) {
  Arena *arena = step_scratch(step);
  Array operand = step_operand(step, 0), result = step_output(step, 0);
  if (operand.count == 0) return true;
  int64_t type = hlo_int(step->instruction, ATTR_FFT_TYPE);
  bool inverse = type == FFT_INVERSE || type == FFT_INVERSE_REAL;
  size_t rank = operand.dims.count;
  Array x = array_arranged(arena, operand, ints_range(arena, 0, rank), TYPE_C128);
  for (size_t axis = rank - hlo_ints(step->instruction, ATTR_FFT_LENGTH).count; axis < rank - 1;
       axis++)
    transform_axis(arena, x, axis, inverse);
  if (type == FFT_INVERSE_REAL) x = resize_rows(arena, x, result.dims);
  transform_axis(arena, x, rank - 1, inverse);
  if (type == FFT_REAL) x = resize_rows(arena, x, result.dims);
  convert_elements(result.type, result.data, TYPE_C128, x.data, result.count);
  return true;
}
