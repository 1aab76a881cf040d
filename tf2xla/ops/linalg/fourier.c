// Fourier transforms over the last one, two or three axes.
#include "tf2xla/rule/rule.h"

// A rule's variant.
#define TRANSFORM(kind, axes) ((kind)*4 + (axes))

static int64_t kind_of(const Lowering *op) { return op->rule->variant / 4; }
static int64_t axes_of(const Lowering *op) { return op->rule->variant % 4; }

static void lower_complex(Lowering *op) {
  Value x = input_of_least_rank(op, 0, axes_of(op));
  Ints lengths = dims_from(op->builder, dims_of(x), -axes_of(op));
  set_output(op, 0, element_count(x) ? fft(x, kind_of(op), lengths) : x);
}

// The spectrum of something real is symmetric, so only half of its last axis is kept.
static Ints spectrum_sizes(Lowering *op, Ints lengths) {
  int64_t last = dims_at(op->builder, lengths, -1);
  return dims_with(op->builder, lengths, -1, last ? last / 2 + 1 : 0);
}

static Value crop(Lowering *op, Value x, Ints sizes) {
  for (int64_t axis = -length_of(sizes); axis < 0; axis++) {
    int64_t size = dims_at(op->builder, sizes, axis);
    require(op, dim(x, axis) >= size || dim(x, axis) == 0,
            "fft_length needs an input that ends in at least %s, not %s",
            dims_text(op->builder, sizes), shape_text(x));
    if (dim(x, axis) > size) x = slice_axis(x, axis, 0, size);
  }
  return x;
}

static void lower_real(Lowering *op) {
  Value x = input_of_least_rank(op, 0, axes_of(op));
  Ints lengths = ints_input_of_length(op, 1, axes_of(op));
  for (size_t i = 0; i < lengths.count; i++)
    require(op, lengths.items[i] >= 0, "fft_length is negative: %s",
            dims_text(op->builder, lengths));
  bool is_forward = kind_of(op) == FFT_REAL;
  ElementType type = output_type(op, 0);
  require(op, type_component(type) == type_component(type_of(x)),
          "Treal and Tcomplex must have the same precision");
  Ints spectrum = spectrum_sizes(op, lengths);
  Ints batch = dims_slice(op->builder, dims_of(x), 0, rank_of(x) - axes_of(op));
  Ints dims = dims_concat(op->builder, batch, is_forward ? spectrum : lengths);
  x = crop(op, x, is_forward ? lengths : spectrum);
  set_output(op, 0,
             element_count(x) ? fft(x, kind_of(op), lengths) : full(op->builder, type, dims, 0));
}

const LoweringRule fourier_rules[] = {
    {"FFT", lower_complex, .variant = TRANSFORM(FFT_FORWARD, 1)},
    {"FFT2D", lower_complex, .variant = TRANSFORM(FFT_FORWARD, 2)},
    {"FFT3D", lower_complex, .variant = TRANSFORM(FFT_FORWARD, 3)},
    {"IFFT", lower_complex, .variant = TRANSFORM(FFT_INVERSE, 1)},
    {"IFFT2D", lower_complex, .variant = TRANSFORM(FFT_INVERSE, 2)},
    {"IFFT3D", lower_complex, .variant = TRANSFORM(FFT_INVERSE, 3)},
    {"IRFFT", lower_real, .variant = TRANSFORM(FFT_INVERSE_REAL, 1)},
    {"IRFFT2D", lower_real, .variant = TRANSFORM(FFT_INVERSE_REAL, 2)},
    {"IRFFT3D", lower_real, .variant = TRANSFORM(FFT_INVERSE_REAL, 3)},
    {"RFFT", lower_real, .variant = TRANSFORM(FFT_REAL, 1)},
    {"RFFT2D", lower_real, .variant = TRANSFORM(FFT_REAL, 2)},
    {"RFFT3D", lower_real, .variant = TRANSFORM(FFT_REAL, 3)},
    {0},
};
