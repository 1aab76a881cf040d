// Fourier transforms of rows, by Stockham's method: a pass for each small factor of the length, to
// and fro between two buffers, which leaves the result in order. A real row of even length is
// transformed as half as many complex numbers, and its even and odd parts are then told apart.
#include <math.h>

#include "aot/c/library/emitters.h"
#include "aot/c/library/forms.h"

enum { MOST_RADIX = 7 };

typedef struct {
  Kernel *kernel;
  ElementType type; // Complex.
  int64_t length;
  int64_t size; // How many complex numbers the passes work on.
  int sign;     // Of the exponent.
  const char *roots;
  const char *buffers[2];
} Transform;

static const char *call1(const Transform *t, const char *function, const char *z) {
  return kernel_text(t->kernel, "rt_%s_%s(%s)", function, type_name(t->type), z);
}

static const char *call2(const Transform *t, const char *function, const char *a, const char *b) {
  return call1(t, function, kernel_text(t->kernel, "%s, %s", a, b));
}

static const char *scaled(const Transform *t, const char *z, double factor) {
  if (factor == 1) return z;
  return call2(t, "scale", z, number_literal(t->kernel, type_component(t->type), factor));
}

static const char *named(const Transform *t, const char *z) {
  return declare_element(t->kernel, t->type, "z", z);
}

// a + sign * i * b
static const char *plus_turned(const Transform *t, const char *a, int sign, const char *b) {
  return call2(t, sign > 0 ? "add" : "subtract", a, call1(t, "times_i", b));
}

// exp(sign * 2 pi i * index / length), from a table that is exact on the axes.
static const char *root_at(Transform *t, const char *index) {
  if (t->roots) return indexed(t->kernel, t->roots, index);
  void *table;
  t->roots = kernel_weights(t->kernel, NULL, "roots", t->type, t->length, &table);
  ElementType part = type_component(t->type);
  for (int64_t k = 0; table && k < t->length; k++) {
    double angle = 2 * M_PI * (double)k / (double)t->length;
    double parts[] = {cos(angle), t->sign * sin(angle)};
    for (size_t i = 0; i < 2; i++)
      element_store_double(part, (char *)table + (2 * (size_t)k + i) * type_size(part),
                           4 * k % t->length ? parts[i] : round(parts[i]));
  }
  return indexed(t->kernel, t->roots, index);
}

// Pairs of inputs that mirror each other share their cosines and sines.
static void odd_butterfly(const Transform *t, int radix, const char *const *in, const char **out) {
  const char *sums[MOST_RADIX] = {0}, *differences[MOST_RADIX] = {0};
  out[0] = in[0];
  for (int k = 1; k <= radix / 2; k++) {
    sums[k] = named(t, call2(t, "add", in[k], in[radix - k]));
    differences[k] = named(t, call2(t, "subtract", in[k], in[radix - k]));
    out[0] = call2(t, "add", out[0], sums[k]);
  }
  for (int j = 1; j <= radix / 2; j++) {
    const char *even = in[0], *odd = NULL;
    for (int k = 1; k <= radix / 2; k++) {
      double angle = 2 * M_PI * (j * k % radix) / radix;
      const char *term = scaled(t, differences[k], sin(angle));
      even = named(t, call2(t, "add", even, scaled(t, sums[k], cos(angle))));
      odd = named(t, odd ? call2(t, "add", odd, term) : term);
    }
    out[j] = plus_turned(t, even, t->sign, odd);
    out[radix - j] = plus_turned(t, even, -t->sign, odd);
  }
}

static void even_butterfly(const Transform *t, int radix, const char *const *in, const char **out) {
  const char *a = in[0], *b = in[1];
  if (radix == 4) {
    const char *even = named(t, call2(t, "subtract", in[0], in[2]));
    const char *odd = named(t, call2(t, "subtract", in[1], in[3]));
    out[1] = plus_turned(t, even, t->sign, odd);
    out[3] = plus_turned(t, even, -t->sign, odd);
    a = named(t, call2(t, "add", in[0], in[2]));
    b = named(t, call2(t, "add", in[1], in[3]));
  }
  out[0] = call2(t, "add", a, b);
  out[radix / 2] = call2(t, "subtract", a, b);
}

// Splits each of `done` interleaved transforms into `radix` shorter ones.
static void write_pass(Transform *t, int radix, int64_t done, const char *from, const char *to) {
  Kernel *kernel = t->kernel;
  int64_t rest = t->size / done / radix;
  int depth = 0;
  const char *p = open_for(kernel, &depth, "p", rest), *q = open_for(kernel, &depth, "q", done);
  const char *in[MOST_RADIX] = {0}, *out[MOST_RADIX] = {0};
  for (int k = 0; k < radix; k++)
    in[k] =
        named(t, indexed(kernel, from,
                         plus_constant(kernel, plus_term(kernel, q, p, done), k * rest * done)));
  (radix % 2 ? odd_butterfly : even_butterfly)(t, radix, in, out);
  for (int j = 0; j < radix; j++) {
    if (j && rest > 1)
      out[j] = call2(t, "multiply", out[j],
                     root_at(t, plus_term(kernel, "0", p, j * done * (t->length / t->size))));
    kernel_line(kernel, "%s[%s] = %s;", to,
                plus_constant(kernel, plus_term(kernel, q, p, radix * done), j * done), out[j]);
  }
  close_blocks(kernel, depth);
}

static const char *buffer(Transform *t, size_t index) {
  if (!t->buffers[index]) t->buffers[index] = kernel_scratch(t->kernel, t->type, t->size);
  return t->buffers[index];
}

// Returns where the result is.
static const char *write_passes(Transform *t, const char *from) {
  for (int64_t done = 1, radix; done < t->size; done *= radix) {
    const char *to = buffer(t, from == t->buffers[0]);
    radix = fft_radix(t->size / done);
    write_pass(t, (int)radix, done, from, to);
    from = to;
  }
  return from;
}

// Twice an element of a real row's spectrum from two of the half-length one's, or the reverse.
static const char *untangled(Transform *t, const char *k, const char *own, const char *mirror) {
  own = named(t, own);
  mirror = named(t, call1(t, "conjugate", mirror));
  return plus_turned(t, call2(t, "add", own, mirror), t->sign,
                     call2(t, "multiply", root_at(t, k), call2(t, "subtract", own, mirror)));
}

static void write_real(Transform *t) {
  Kernel *kernel = t->kernel;
  kernel_line(kernel, "for (ptrdiff_t k = 0; k < %" PRId64 "; k++) {", t->size);
  kernel_line(kernel, "%s[k] = rt_complex_%s(row[2 * k], row[2 * k + 1]);", buffer(t, 0),
              type_name(type_component(t->type)));
  kernel_line(kernel, "}");
  const char *half = write_passes(t, buffer(t, 0));
  kernel_line(kernel, "for (ptrdiff_t k = 0; k <= %" PRId64 "; k++) {", t->size);
  const char *twice =
      untangled(t, "k", kernel_text(kernel, "%s[k < %" PRId64 " ? k : 0]", half, t->size),
                kernel_text(kernel, "%s[k ? %" PRId64 " - k : 0]", half, t->size));
  kernel_line(kernel, "result[k] = %s;", scaled(t, twice, 0.5));
  kernel_line(kernel, "}");
}

// The imaginary parts of the first and the last element have no effect.
static void write_inverse_real(Transform *t) {
  Kernel *kernel = t->kernel;
  kernel_line(kernel,
              "%s[0] = rt_complex_%s(row[0].re + row[%" PRId64 "].re, row[0].re - row[%" PRId64
              "].re);",
              buffer(t, 0), type_name(type_component(t->type)), t->size, t->size);
  kernel_line(kernel, "for (ptrdiff_t k = 1; k < %" PRId64 "; k++) {", t->size);
  const char *twice =
      untangled(t, "k", "row[k]", kernel_text(kernel, "row[%" PRId64 " - k]", t->size));
  kernel_line(kernel, "%s[k] = %s;", buffer(t, 0), twice);
  kernel_line(kernel, "}");
  const char *pairs = write_passes(t, buffer(t, 0));
  kernel_line(kernel, "for (ptrdiff_t k = 0; k < %" PRId64 "; k++) {", t->size);
  const char *pair = named(t, scaled(t, indexed(kernel, pairs, "k"), 1 / (double)t->length));
  kernel_line(kernel, "result[2 * k] = %s.re;", pair);
  kernel_line(kernel, "result[2 * k + 1] = %s.im;", pair);
  kernel_line(kernel, "}");
}

static void write_complex(Transform *t) {
  const char *done = indexed(t->kernel, write_passes(t, "row"), "k");
  kernel_line(t->kernel, "for (ptrdiff_t k = 0; k < %" PRId64 "; k++) result[k] = %s;", t->size,
              scaled(t, done, t->sign > 0 ? 1 / (double)t->length : 1));
}

void emit_fft(Kernel *kernel) {
  const Shape *from = hero_operand(kernel, 0), *to = kernel->hero->shape;
  size_t last = shape_rank(from) - 1;
  int64_t kind = hlo_int(kernel->hero, ATTR_FFT_TYPE);
  int64_t length = hlo_ints(kernel->hero, ATTR_FFT_LENGTH).items[0];
  Transform t = {kernel, kind == FFT_REAL ? to->type : from->type, length,
                 from->type == to->type ? length : length / 2,
                 kind == FFT_FORWARD || kind == FFT_REAL ? -1 : 1};
  int depth = 0;
  const char *line = open_for(kernel, &depth, "i", dims_between(from, 0, last));
  kernel_line(kernel, "const %s *const row = %s;", scalar_type(from->type),
              plus_term(kernel, hero_input(kernel, 0), line, shape_dim(from, last)));
  kernel_line(kernel, "%s *const result = %s;", scalar_type(to->type),
              plus_term(kernel, kernel_output(kernel, 0), line, shape_dim(to, last)));
  (kind == FFT_REAL           ? write_real
   : kind == FFT_INVERSE_REAL ? write_inverse_real
                              : write_complex)(&t);
  close_blocks(kernel, depth);
}
