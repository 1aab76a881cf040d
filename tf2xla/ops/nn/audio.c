// A keyword spotter's front end: a spectrogram, and its mel-frequency cepstral coefficients.
#include "tf2xla/ops/math/formula.h"

// Row i holds the `length` samples from i * stride on, for each channel: [channels, count, length].
static Value overlapping_frames(Value samples, int64_t count, int64_t length, int64_t stride) {
  Builder *builder = builder_of(samples);
  Value starts = iota(builder, TYPE_S64, INTS(count, 1), 0);
  starts = multiply(starts, int_like(starts, stride));
  return gather(swap_axes(samples, 0, 1), starts,
                &(GatherDims){.offset_dims = INTS(0, 2),
                              .start_index_map = INTS(1),
                              .index_vector_dim = 1,
                              .slice_sizes = INTS(dim(samples, 1), length)});
}

static Value periodic_hann_window(Builder *builder, int64_t length) {
  Value angles = times(iota(builder, TYPE_F64, INTS(length), 0), 2 * M_PI / (double)length);
  return folded_if_constant(convert(times(one_minus(cosine(angles)), 0.5), TYPE_F32));
}

// Each frame is padded to a power of two.
static void lower_spectrogram(Lowering *op) {
  Value samples = input_of_rank(op, 0, 2);
  int64_t length = int_attr_in(op, "window_size", 2, 1 << 30);
  int64_t stride = int_attr_in(op, "stride", 1, INT32_MAX), padded = 2;
  while (padded < length) padded *= 2;
  int64_t count = dim(samples, 0) < length ? 0 : 1 + (dim(samples, 0) - length) / stride;
  if (!count || !dim(samples, 1)) {
    set_output(op, 0, full(op->builder, TYPE_F32, INTS(dim(samples, 1), count, padded / 2 + 1), 0));
    return;
  }
  Value frames = multiply(overlapping_frames(samples, count, length, stride),
                          periodic_hann_window(op->builder, length));
  Value spectrum = fft(with_length(frames, 2, padded), FFT_REAL, INTS(padded));
  Value power = add(square(real_part(spectrum)), square(imaginary_part(spectrum)));
  set_output(op, 0, bool_attr(op, "magnitude_squared") ? power : square_root(power));
}

static Value mel(Value hertz) { return times(log_plus_one(times(hertz, 1 / 700.0)), 1127); }

// [bins, filters]. The filters are triangles, evenly spaced in mels, that each reach their
// neighbours' peaks. The bins at and next to the lower limit are left out, as in TensorFlow.
static Value mel_filters(Lowering *op, int64_t bins, int64_t count) {
  Builder *builder = op->builder;
  double lower = float_attr(op, "lower_frequency_limit"),
         upper = float_attr(op, "upper_frequency_limit");
  require(op, lower >= 0 && upper > lower, "its frequency limits are negative or out of order");
  Value rate = convert(input_of_rank(op, 1, 0), TYPE_F64);
  const Literal *known = fold(rate, NULL);
  require(op, !known || upper < literal_double(known, 0) / 2 * (double)bins / (double)(bins - 1),
          "its upper frequency limit is past half of the sample rate");
  Value width = exact_divide(times(rate, 0.5), scalar_like(rate, (double)(bins - 1)));
  Value low = scalar_like(rate, lower), high = scalar_like(rate, upper);
  Value bin = iota(builder, TYPE_F64, INTS(bins, 1), 0);
  Value is_used = bit_and(greater_equal(bin, round_down(plus(exact_divide(low, width), 1.5))),
                          less_equal(bin, exact_divide(high, width)));
  Value spacing = times(subtract(mel(high), mel(low)), 1 / (double)(count + 1));
  Value position = divide(subtract(mel(multiply(bin, width)), mel(low)), spacing);
  Value peak = plus(iota(builder, TYPE_F64, INTS(1, count), 1), 1);
  Value weights = one_minus(absolute(subtract(position, peak)));
  return folded_if_constant(
      convert(zero_unless(bit_and(is_used, is_above(weights, 0)), weights), TYPE_F32));
}

// [inputs, outputs], of the second type.
static Value cosine_transform(Builder *builder, int64_t inputs, int64_t outputs) {
  Value angles =
      multiply(plus(iota(builder, TYPE_F64, INTS(inputs, 1), 0), 0.5),
               times(iota(builder, TYPE_F64, INTS(1, outputs), 1), M_PI / (double)inputs));
  return folded_if_constant(convert(times(cosine(angles), sqrt(2 / (double)inputs)), TYPE_F32));
}

static void lower_mfcc(Lowering *op) {
  const double least_energy = 1e-12;
  Value power = input_of_rank(op, 0, 3);
  int64_t filters = int_attr_in(op, "filterbank_channel_count", 1, INT32_MAX);
  int64_t coefficients = int_attr_in(op, "dct_coefficient_count", 1, filters);
  require(op, dim(power, 2) >= 2, "%s has fewer than two frequencies", shape_text(power));
  const DotDims product = {.lhs_contracting = INTS(2), .rhs_contracting = INTS(0)};
  Value energies = dot(square_root(power), mel_filters(op, dim(power, 2), filters), &product);
  Value logs = logarithm(replace_where(is_below(energies, least_energy), least_energy, energies));
  set_output(op, 0, dot(logs, cosine_transform(op->builder, filters, coefficients), &product));
}

const LoweringRule audio_rules[] = {
    {"AudioSpectrogram", lower_spectrogram},
    {"Mfcc", lower_mfcc},
    {0},
};
