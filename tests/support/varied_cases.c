#include "tests/support/varied_cases.h"

#include <math.h>

#include "base/io/input.h"
#include "hlo/load.h"
#include "tests/support/fixture.h"

typedef struct {
  Arena *arena;
  uint64_t state;
} Dice;

#define TEXT(...) (arena_format(dice->arena, __VA_ARGS__).data)
#define ONE_OF(...)                                                                                \
  ((const char *[]){__VA_ARGS__}[roll(dice, 0, (int)COUNT_OF(((const char *[]){__VA_ARGS__})) - 1)])

static int roll(Dice *dice, int least, int most) {
  dice->state = dice->state * 6364136223846793005U + 1442695040888963407U;
  return least + (int)((dice->state >> 33) % (uint64_t)(most - least + 1));
}

// `parameters` are shapes split by semicolons, and are named a, b, c and so on. $ stands for
// `type`.
static const char *module_with(Dice *dice, const char *type, const char *parameters,
                               const char *body) {
  const char *callees =
      "sum { x = $[] parameter(0) y = $[] parameter(1) ROOT z = $[] add(x, y) }\n"
      "later { x = $[] parameter(0) ROOT y = $[] parameter(1) }\n"
      "at_least { x = $[] parameter(0) y = $[] parameter(1)\n"
      "  ROOT z = pred[] compare(x, y), direction=GE }\n"
      "by_key { x = $[] parameter(0) y = $[] parameter(1) i = s32[] parameter(2)\n"
      "  j = s32[] parameter(3) ROOT z = pred[] compare(x, y), direction=LT }\n"
      "pairs { x = $[] parameter(0) i = s32[] parameter(1) y = $[] parameter(2)\n"
      "  j = s32[] parameter(3) z = $[] add(x, y) k = s32[] maximum(i, j)\n"
      "  ROOT both = ($[], s32[]) tuple(z, k) }\n";
  Buffer pattern = {.arena = dice->arena}, text = {.arena = dice->arena};
  buffer_format(&pattern, "HloModule m\n%sENTRY main {\n", callees);
  for (int number = 0; *parameters; number++) {
    size_t size = strcspn(parameters, ";");
    buffer_format(&pattern, "  %c = %.*s parameter(%d)\n", 'a' + number, (int)size, parameters,
                  number);
    parameters += size + (parameters[size] == ';');
  }
  buffer_format(&pattern, "  %s\n}\n", body);
  for (const char *at = buffer_text(&pattern); *at; at++) {
    if (*at == '$') buffer_append_text(&text, type);
    else buffer_append_byte(&text, *at);
  }
  return buffer_text(&text);
}

typedef struct {
  int input[2], size[2], output[2];
  const char *text;
} VariedWindow;

static VariedWindow varied_window(Dice *dice) {
  VariedWindow window;
  int stride[2], low[2], high[2], base[2], dilation[2];
  for (int i = 0; i < 2; i++) {
    bool is_transposed = roll(dice, 0, 2) == 0;
    window.input[i] = roll(dice, 3, 6);
    base[i] = is_transposed ? roll(dice, 2, 3) : roll(dice, 0, 1) ? 1 : roll(dice, 1, 12);
    window.size[i] = is_transposed ? base[i] * roll(dice, 1, 2) : roll(dice, 1, 4);
    stride[i] = is_transposed ? 1 : roll(dice, 1, 3);
    dilation[i] = is_transposed ? 1 : roll(dice, 1, 3);
    low[i] = roll(dice, -2, 5);
    high[i] = roll(dice, -1, 5);
    int room =
        (window.input[i] - 1) * base[i] + low[i] + high[i] - (window.size[i] - 1) * dilation[i];
    window.output[i] = room < 0 ? 0 : room / stride[i] + 1;
  }
  window.text = TEXT("window={size=%dx%d stride=%dx%d pad=%d_%dx%d_%d lhs_dilate=%dx%d "
                     "rhs_dilate=%dx%d rhs_reversal=%dx0}",
                     window.size[0], window.size[1], stride[0], stride[1], low[0], high[0], low[1],
                     high[1], base[0], base[1], dilation[0], dilation[1], roll(dice, 0, 1));
  return window;
}

static const char *convolution(Dice *dice) {
  VariedWindow w = varied_window(dice);
  int form = roll(dice, 0, 2), features = form == 1 ? 2 : 4;
  const char *groups = form == 1 ? ", feature_group_count=2" : form ? ", batch_group_count=2" : "";
  bool is_turned = roll(dice, 0, 1);
  const char *parameters = is_turned ? TEXT("$[4,%d,2,%d];$[6,%d,%d,%d]", w.input[1], w.input[0],
                                            w.size[0], features, w.size[1])
                                     : TEXT("$[2,%d,%d,4];$[%d,%d,%d,6]", w.input[0], w.input[1],
                                            w.size[0], w.size[1], features);
  return module_with(dice, ONE_OF("f32", "f32", "s32", "f16", "c64"), parameters,
                     TEXT("ROOT r = convolution(a, b), %s, dim_labels=%s%s", w.text,
                          is_turned ? "f1b0_o0i1->1fb0" : "b01f_01io->b01f", groups));
}

static const char *window_reduction(Dice *dice, const char *dims, const char *window) {
  const char *type = ONE_OF("f32", "s32");
  return module_with(dice, type, TEXT("$[%s];s32[%s];$[];s32[]", dims, dims),
                     TEXT("ROOT r = reduce-window(%s, %s",
                          roll(dice, 0, 1) ? "a, c), to_apply=sum" : "a, b, c, d), to_apply=pairs",
                          window));
}

static const char *sliding_window(Dice *dice) {
  VariedWindow w = varied_window(dice);
  return window_reduction(dice, TEXT("%d,%d", w.input[0], w.input[1]), w.text);
}

static const char *cumulative_window(Dice *dice) {
  int length = roll(dice, 30, 40), stride = roll(dice, 1, 2), reach = length - roll(dice, 0, 1);
  bool is_forward = roll(dice, 0, 1);
  int other = roll(dice, 1, 2);
  return window_reduction(dice, TEXT("2,%d,3", length),
                          TEXT("window={size=1x%dx%d stride=1x%dx1 pad=0_0x%d_%dx0_0}", length,
                               other, stride, is_forward ? reach : 0, is_forward ? 0 : reach));
}

static const char *select_and_scatter(Dice *dice) {
  VariedWindow w = varied_window(dice);
  return module_with(
      dice, "f32", TEXT("$[%d,%d];$[%d,%d];$[]", w.input[0], w.input[1], w.output[0], w.output[1]),
      TEXT("ROOT r = select-and-scatter(a, b, c), %s, select=at_least, scatter=sum", w.text));
}

static const char *transform(Dice *dice) {
  int form = roll(dice, 0, 3), first = roll(dice, 1, 12), last = roll(dice, 1, 130);
  bool is_double = roll(dice, 0, 3) == 0, has_two_axes = roll(dice, 0, 2) == 0;
  const char *type = form == 2 ? (is_double ? "f64" : "f32") : is_double ? "c128" : "c64";
  return module_with(dice, "f32", TEXT("%s[2,%d,%d]", type, first, form == 3 ? last / 2 + 1 : last),
                     TEXT("ROOT r = fft(a), fft_type=%s, fft_length={%s%d}",
                          (const char *[]){"FFT", "IFFT", "RFFT", "IRFFT"}[form],
                          has_two_axes ? TEXT("%d,", first) : "", last));
}

static const char *ordering(Dice *dice) {
  const char *type = ONE_OF("f32", "s8", "u64", "f64", "bf16", "s32", "s4");
  int length = roll(dice, 0, 70), form = roll(dice, 0, 3);
  return module_with(dice, type, TEXT("$[3,%d];s32[3,%d]", length, length),
                     form < 2 ? TEXT("ROOT r = sort(a, b), dimensions={%d}, to_apply=by_key", form)
                              : TEXT("ROOT r = topk(a), k=%d, largest=%s", roll(dice, 0, length),
                                     form == 2 ? "true" : "false"));
}

static const char *scatter(Dice *dice) {
  const char *type = ONE_OF("f32", "s32", "f16"), *index = ONE_OF("s32", "u8", "s64", "u64");
  int count = roll(dice, 0, 9), thick = roll(dice, 1, 3);
  if (roll(dice, 0, 1))
    return module_with(
        dice, type,
        TEXT("$[4,5];s32[4,5];%s[2,%d];$[%d,%d];s32[%d,%d]", index, count, thick, count, thick,
             count),
        "ROOT r = scatter(a, b, c, d, e), update_window_dims={0}, inserted_window_dims={0}, "
        "scatter_dims_to_operand_dims={1,0}, index_vector_dim=0, to_apply=pairs");
  return module_with(dice, type, TEXT("$[4,2,3];%s[%d,2];$[%d,%d,2]", index, count, count, thick),
                     TEXT("ROOT r = scatter(a, b, c), update_window_dims={1}, "
                          "inserted_window_dims={0}, scatter_dims_to_operand_dims={0}, "
                          "input_batching_dims={1}, scatter_indices_batching_dims={1}, "
                          "index_vector_dim=2, to_apply=%s",
                          ONE_OF("sum", "later")));
}

// The matrices have a heavy diagonal, but for some that a Cholesky factorisation must find wanting.
static const char *triangular(Dice *dice) {
  const char *type = ONE_OF("f32", "f64", "c64", "c128", "bf16"), *lower = ONE_OF("true", "false");
  int n = roll(dice, 1, 5), form = roll(dice, 0, 3);
  const char *last = form < 2 ? TEXT("cholesky(%s), lower=%s", form ? "m" : "n", lower)
                              : TEXT("triangular-solve(m, %s), lower=%s, left_side=%s",
                                     form == 2 ? "b" : "c", lower, form == 2 ? "true" : "false");
  if (form >= 2) last = TEXT("%s, unit_diagonal=%s", last, ONE_OF("true", "false"));
  if (form >= 2)
    last = TEXT("%s, transpose_a=%s", last, ONE_OF("NO_TRANSPOSE", "TRANSPOSE", "ADJOINT"));
  const char *square = TEXT("[2,%d,%d]", n, n);
  return module_with(
      dice, type, TEXT("$%s;$[2,%d,3];$[2,3,%d]", square, n, n),
      TEXT("i = s32%s iota(), iota_dimension=1 j = s32%s iota(), iota_dimension=2\n"
           "  diagonal = compare(i, j), direction=EQ eye = $%s convert(diagonal)\n"
           "  k = s32[] constant(40) h = $[] convert(k) heavy = $%s broadcast(h), dimensions={}\n"
           "  d = multiply(eye, heavy) m = add(a, d) n = subtract(a, d)\n  ROOT r = %s",
           square, square, square, square, last));
}

static const char *random_bits(Dice *dice) {
  const char *type = ONE_OF("u32", "u64", "u8", "s16"), *state = ONE_OF("u64[2]", "u64[3]");
  int rows = roll(dice, 0, 5), columns = roll(dice, 1, 7);
  return module_with(dice, "f32", state,
                     TEXT("ROOT r = (%s, %s[%d,%d]) rng-bit-generator(a), algorithm=%s", state,
                          type, rows, columns,
                          ONE_OF("rng_philox", "rng_three_fry", "rng_default")));
}

static const Literal *argument_for(Dice *dice, const Shape *shape) {
  void *data;
  const Literal *literal = literal_new(dice->arena, shape, &data);
  ElementType part = type_component(shape->type);
  for (size_t at = 0; at < literal_byte_size(literal); at += type_size(part))
    element_store_int(part, (char *)data + at,
                      part == TYPE_PRED ? roll(dice, 0, 1) : roll(dice, -2, 4));
  return literal;
}

static VariedCase case_of_text(Arena *arena, const char *text, uint64_t seed) {
  Context *context = arena_context(arena);
  HloVerifyOptions checks = {.strict = true, .newer = true, .allow_mixed_precision = true};
  VariedCase own = {
      text, hlo_load(arena, text_source(context, "case", text), (HloLoadOptions){0}, checks)};
  if (own.module) {
    Dice dice = {arena, seed};
    Shapes shapes = hlo_run_parameters(arena, own.module);
    const Literal **arguments = NEW_ARRAY(arena, const Literal *, shapes.count);
    for (size_t i = 0; i < shapes.count; i++) arguments[i] = argument_for(&dice, shapes.items[i]);
    own.arguments = (Literals){arguments, shapes.count};
    if (hlo_run(arena, own.module, (RunRequest){own.arguments}, &own.expected)) return own;
  }
  fail_msg("%s", rendered_diagnostics(context));
  return own;
}

VariedCase varied_case(Arena *arena, uint64_t seed) {
  static const char *(*const families[])(Dice *) = {
      convolution, sliding_window, cumulative_window, select_and_scatter, transform,
      ordering,    scatter,        triangular,        random_bits,        convolution};
  Dice dice = {arena, seed * 0x9E3779B97F4A7C15U};
  return case_of_text(arena, families[seed % COUNT_OF(families)](&dice), seed);
}

VariedCase written_case(Arena *arena, uint64_t seed) {
  static const char *const names[WRITTEN_CASE_COUNT] = {"kernels", "placement", "precision",
                                                        "products", "scalar_computations"};
  const char *path =
      arena_format(arena, TESTDATA "/expand/%s.hlo", names[seed % COUNT_OF(names)]).data;
  return case_of_text(arena, arena_copy_span(arena, input_open(arena, path)->bytes).data, seed);
}

static bool is_close(const Literal *found, const Literal *wanted) {
  ElementType part = type_component(wanted->shape->type);
  if (!type_is(part, KIND_FLOAT) || !shape_compatible(found->shape, wanted->shape))
    return literal_equal(found, wanted);
  double largest = 0, steps = type_bits(part) < 32 ? 2 : 32;
  for (size_t at = 0; at < literal_byte_size(wanted); at += type_size(part))
    largest = fmax(largest, fabs(element_load_double(part, wanted->data + at)));
  for (size_t at = 0; at < literal_byte_size(wanted); at += type_size(part)) {
    double a = element_load_double(part, found->data + at);
    double b = element_load_double(part, wanted->data + at);
    if (a == b || (isnan(a) && isnan(b))) continue;
    if (!(fabs(a - b) <= ldexp(steps * largest, -element_types[part].mantissa_bits))) return false;
  }
  return true;
}

void assert_case_results(const VariedCase *own, Literals results) {
  assert_int_equal(results.count, own->expected.count);
  for (size_t i = 0; i < results.count; i++)
    if (!is_close(results.items[i], own->expected.items[i]))
      fail_msg("result %zu is wrong for%s", i, strstr(own->text, "ENTRY") + strlen("ENTRY"));
}
