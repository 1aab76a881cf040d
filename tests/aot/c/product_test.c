// Random dots, convolutions and reductions at odd sizes, through a C compiler, against the
// evaluator. All values are small multiples of 1/4, so that every sum is exact in any order, but
// for Winograd's.
//
// They run on three vector paths, or with $TFPREP_TEST_CC alone. $TFPREP_TEST_SEED chooses other
// products, and $TFPREP_TEST_PROGRAMS how many there are of each kind.
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "hlo/build/constant.h"
#include "hlo/build/elementwise.h"
#include "hlo/build/movement.h"
#include "hlo/build/numeric.h"
#include "hlo/build/reduction.h"
#include "tests/support/compiled.h"
#include "tests/support/modules.h"

typedef struct Suite {
  Arena *arena;
  Builder *builder;
  uint64_t random;
  Value (*product)(struct Suite *);
  Vec(const Literal *) arguments;
  HloModule *module;
} Suite;

static int64_t between(Suite *suite, int64_t low, int64_t high) {
  suite->random = suite->random * 6364136223846793005U + 1442695040888963407U;
  return low + (int64_t)(suite->random >> 33) % (high - low + 1);
}

static bool one_in(Suite *suite, int64_t n) { return between(suite, 1, n) == 1; }

static int64_t one_of(Suite *suite, Ints choices) {
  return choices.items[between(suite, 0, (int64_t)choices.count - 1)];
}

static Value quarters(Suite *suite, Ints dims, bool is_constant) {
  void *data;
  const Literal *literal =
      literal_new(suite->arena, shape_array(suite->arena, TYPE_F32, dims), &data);
  for (size_t i = 0; i < literal->count; i++) ((float *)data)[i] = (float)between(suite, -4, 4) / 4;
  if (is_constant) return constant(suite->builder, literal);
  vec_push(suite->arena, &suite->arguments, literal);
  return parameter(suite->builder, literal->shape, "x");
}

static Ints shuffled(Suite *suite, size_t count) {
  int64_t *order = NEW_ARRAY(suite->arena, int64_t, count);
  for (size_t i = 0; i < count; i++) {
    int64_t other = between(suite, 0, (int64_t)i);
    order[i] = order[other];
    order[other] = (int64_t)i;
  }
  return (Ints){order, count};
}

// An array that comes of a few transposes, slices and reshapes.
static Value moved_array(Suite *suite, Ints dims, bool is_constant) {
  int64_t count = ints_product(dims), last = dims.items[dims.count - 1];
  int64_t *wider = arena_copy(suite->arena, dims.items, dims.count * sizeof *wider);
  Ints order = shuffled(suite, dims.count);
  switch (between(suite, 0, 7)) {
  case 0:
    for (size_t i = 0; i < dims.count; i++) wider[order.items[i]] = dims.items[i];
    return transpose(moved_array(suite, (Ints){wider, dims.count}, is_constant), order);
  case 1: {
    int64_t axis = order.items[0], size = wider[axis];
    wider[axis] += 3;
    return slice_axis(moved_array(suite, (Ints){wider, dims.count}, is_constant), axis, 2,
                      2 + size);
  }
  case 2: return reshape(moved_array(suite, INTS(count / last, last), is_constant), dims);
  case 3:
    return reshape(moved_array(suite, ints_pick(suite->arena, dims, order), is_constant), dims);
  default: return quarters(suite, dims, is_constant);
  }
}

static Ints positions(Suite *suite, Ints order, Ints wanted) {
  int64_t *found = NEW_ARRAY(suite->arena, int64_t, wanted.count);
  for (size_t i = 0; i < wanted.count; i++) found[i] = ints_find(order, wanted.items[i]);
  return (Ints){found, wanted.count};
}

static Value random_dot(Suite *suite) {
  int64_t rows = one_in(suite, 2) ? one_of(suite, INTS(1, 1, 2, 3))
                                  : between(suite, 4, one_in(suite, 3) ? 250 : 20);
  int64_t columns = between(suite, 1, one_in(suite, 4) ? 4 : 100);
  int64_t depth = one_in(suite, 10) ? between(suite, 1500, 2600) : between(suite, 2, 70);
  if (one_in(suite, 2))
    return matmul(moved_array(suite, INTS(rows, depth), false),
                  moved_array(suite, INTS(depth, columns), one_in(suite, 2)));
  // The axes are the batch, two that are contracted, and two that are free.
  int64_t batch = between(suite, 1, 3), more = between(suite, 1, 2);
  Ints left = INTS(batch, more, depth % 97 + 1, between(suite, 1, 2), rows);
  Ints right = INTS(batch, more, depth % 97 + 1, between(suite, 1, 2), columns);
  Ints left_order = one_in(suite, 2) ? shuffled(suite, 5) : INTS(0, 1, 3, 4, 2);
  Ints right_order = shuffled(suite, 5);
  Value lhs = moved_array(suite, ints_pick(suite->arena, left, left_order), false);
  Value rhs = moved_array(suite, ints_pick(suite->arena, right, right_order), one_in(suite, 2));
  return dot(lhs, rhs,
             &(DotDims){positions(suite, left_order, INTS(1, 2)),
                        positions(suite, right_order, INTS(1, 2)),
                        positions(suite, left_order, INTS(0)),
                        positions(suite, right_order, INTS(0))});
}

typedef struct {
  size_t rank;
  WindowDimension window[4];
  int64_t sizes[4], groups, channels, columns;
  bool has_constant_weights;
} Layer;

static Value convolution_of(Suite *suite, const Layer *layer) {
  size_t rank = layer->rank;
  int64_t input[6] = {one_of(suite, INTS(1, 1, 2, 5))}, kernel[6];
  for (size_t i = 0; i < rank; i++) {
    input[i + 1] = layer->sizes[i];
    kernel[i] = layer->window[i].size;
  }
  kernel[rank] = layer->channels;
  kernel[rank + 1] = layer->groups * layer->columns;
  ValueVec pieces = {0};
  for (int64_t left = layer->groups * layer->channels; left > 0; left -= input[rank + 1]) {
    input[rank + 1] = one_in(suite, 3) ? between(suite, 1, left) : left;
    vec_push(suite->arena, &pieces, quarters(suite, (Ints){input, rank + 2}, false));
  }
  ConvSide image = {0, (int64_t)rank + 1, ints_range(suite->arena, 1, rank)};
  ConvSide filter = {(int64_t)rank + 1, (int64_t)rank, ints_range(suite->arena, 0, rank)};
  return convolve(concatenate(VALUES_OF(pieces), -1),
                  quarters(suite, (Ints){kernel, rank + 2}, layer->has_constant_weights),
                  &(Convolution){{image, filter, image}, {layer->window, rank}, layer->groups});
}

static Layer random_layer(Suite *suite) {
  Layer layer = {(size_t)one_of(suite, INTS(0, 1, 1, 2, 2, 2, 2, 2, 3, 3, 4)), .groups = 1,
                 .has_constant_weights = !one_in(suite, 4)};
  bool is_pointwise = one_in(suite, 6), is_padded = !is_pointwise && !one_in(suite, 3);
  for (size_t i = 0; i < layer.rank; i++) {
    int64_t most_taps = layer.rank > 2 ? 2 : layer.rank == 2 ? 5 : 12;
    int64_t taps = is_pointwise ? 1 : between(suite, 1, most_taps);
    int64_t dilation = one_of(suite, INTS(1, 1, 1, 2, 3)), span = (taps - 1) * dilation + 1;
    layer.window[i] = (WindowDimension){taps,
                                        one_of(suite, INTS(1, 1, 1, 2, 3)),
                                        is_padded * between(suite, 0, span),
                                        is_padded * between(suite, 0, span),
                                        dilation,
                                        1};
    layer.sizes[i] = span + between(suite, 0, layer.rank > 2 ? 3 : layer.rank == 2 ? 20 : 200);
  }
  return layer;
}

static Value random_convolution(Suite *suite) {
  Layer layer = random_layer(suite);
  layer.groups = one_of(suite, INTS(1, 1, 1, 2, 3));
  layer.channels = between(suite, 1, one_in(suite, 3) ? 40 : 5);
  layer.columns = between(suite, 1, one_in(suite, 4) ? 4 : 70 / layer.groups);
  return convolution_of(suite, &layer);
}

static Value random_depthwise(Suite *suite) {
  Layer layer = random_layer(suite);
  layer.groups = between(suite, 2, 40);
  layer.channels = 1;
  layer.columns = one_of(suite, INTS(1, 1, 1, 2, 3));
  return convolution_of(suite, &layer);
}

static Value random_small_groups(Suite *suite) {
  Layer layer = random_layer(suite);
  layer.channels = layer.columns = one_of(suite, INTS(2, 4, 8));
  layer.groups = between(suite, 16, 44) / layer.channels;
  return convolution_of(suite, &layer);
}

// As in a group normalisation, or with one channel in a group, of an image's colours.
static Value random_short_rows(Suite *suite) {
  int64_t groups = between(suite, 2, 9);
  Ints dims = INTS(between(suite, 1, 2), between(suite, 16, 24), between(suite, 8, 24), groups,
                   one_of(suite, INTS(1, 1, 2, 3, 4)));
  Value x = add(quarters(suite, dims, false), quarters(suite, INTS(groups, 1), one_in(suite, 2)));
  HloOpcode opcode = (HloOpcode)one_of(suite, INTS(HLO_ADD, HLO_ADD, HLO_MAXIMUM, HLO_MINIMUM));
  return subtract(x, reduce_keeping(opcode, x, INTS(1, 2, 4)));
}

// A deep one on a small image takes the smaller tiles, whose weights are fewer.
static Value three_by_three(Suite *suite, bool is_deep) {
  Layer layer = {2, .groups = 1, .has_constant_weights = true};
  for (size_t i = 0; i < 2; i++) {
    layer.window[i] = (WindowDimension){3, 1, between(suite, 0, 2), between(suite, 0, 2), 1, 1};
    layer.sizes[i] =
        is_deep ? 10 - layer.window[i].padding_low - layer.window[i].padding_high - (int64_t)i
                : between(suite, 5, 30);
  }
  layer.channels = is_deep ? between(suite, 130, 140) : between(suite, 12, 50);
  layer.columns = is_deep ? between(suite, 150, 160) : between(suite, 1, 50);
  return convolution_of(suite, &layer);
}

static Value random_3x3(Suite *suite) { return three_by_three(suite, false); }
static Value random_deep_3x3(Suite *suite) { return three_by_three(suite, true); }

static Value random_long_depthwise(Suite *suite) {
  Layer layer = {1,
                 {{between(suite, 8, 20), between(suite, 1, 2), between(suite, 0, 20),
                   between(suite, 0, 20), 1, 1}},
                 {between(suite, 20, 90)},
                 between(suite, 2, 40),
                 1,
                 1,
                 true};
  return convolution_of(suite, &layer);
}

// One row by a matrix that is read in place, both ways round.
static Value random_row(Suite *suite) {
  int64_t depth = between(suite, 9, 150), columns = between(suite, 9, 50);
  Value row = quarters(suite, INTS(1, depth), false);
  return add(matmul(row, quarters(suite, INTS(depth, columns), false)),
             matmul_transposed(row, false, quarters(suite, INTS(columns, depth), false), true));
}

// The sum takes the place of what is added to the product, so no row may be finished twice.
static Value random_residual(Suite *suite) {
  int64_t rows = between(suite, 15, 200), columns = between(suite, 5, 70);
  Value skip = absolute(quarters(suite, INTS(rows, columns), false)), x = skip;
  x = matmul(x, quarters(suite, INTS(columns, between(suite, 5, 12)), true));
  x = add(matmul(absolute(x), quarters(suite, INTS(dim(x, 1), columns), true)), skip);
  return matmul(x, quarters(suite, INTS(columns, between(suite, 1, 9)), true));
}

static Value with_epilogue(Suite *suite, Value x) {
  for (int64_t steps = between(suite, 0, 4); steps > 0; steps--) {
    switch (between(suite, 0, 7)) {
    case 0:
    case 1: x = add(x, quarters(suite, INTS(dim(x, -1)), !one_in(suite, 4))); break;
    case 2: x = add(negate(absolute(quarters(suite, dims_of(x), false))), x); break;
    case 3: x = add(x, quarters(suite, dims_of(x), false)); break;
    case 4: x = maximum(x, scalar_like(x, (double)between(suite, -2, 1))); break;
    case 5: x = minimum(scalar_like(x, (double)between(suite, 0, 6)), x); break;
    case 6: x = clamp(scalar_like(x, -3), x, scalar_like(x, 5)); break;
    default: x = subtract(absolute(x), multiply(x, scalar_like(x, 0.5)));
    }
  }
  return x;
}

static Value chained(Suite *suite, Value x, WindowDimension axis, int64_t groups, int64_t columns) {
  ConvSide image = {0, 3, INTS(1, 2)}, filter = {3, 2, INTS(0, 1)};
  Value kernel = quarters(suite, INTS(axis.size, axis.size, dim(x, 3) / groups, columns), true);
  x = convolve(
      x, kernel,
      &(Convolution){{image, filter, image}, {(WindowDimension[]){axis, axis}, 2}, groups});
  x = add(x, quarters(suite, INTS(columns), true));
  if (one_in(suite, 2)) x = clamp(scalar_like(x, 0), x, scalar_like(x, 6));
  if (one_in(suite, 3)) x = multiply(absolute(x), quarters(suite, INTS(columns), false));
  return x;
}

// Large enough to be passed on a line at a time.
static Value random_chain(Suite *suite) {
  const WindowDimension point = {1, 1, 0, 0, 1, 1}, window = {3, 1, 1, 1, 1, 1};
  int64_t channels = between(suite, 33, 45), taps = between(suite, 2, 5);
  bool expands = !one_in(suite, 4);
  Value x = quarters(suite,
                     INTS(between(suite, 1, 2), between(suite, 41, 47), between(suite, 53, 60),
                          expands ? 3 : channels),
                     false);
  if (expands) x = chained(suite, x, one_in(suite, 2) ? point : window, 1, channels);
  x = chained(suite, x,
              (WindowDimension){taps, one_of(suite, INTS(1, 1, 2)), between(suite, 0, 3),
                                between(suite, 0, 3), taps < 4 ? between(suite, 1, 2) : 1, 1},
              channels, channels);
  return one_in(suite, 4) ? x : chained(suite, x, point, 1, between(suite, 3, 20));
}

static void build(void *state) {
  Suite *suite = state;
  suite->module = builder_finish(with_epilogue(suite, suite->product(suite)));
}

typedef struct {
  const char *name;
  Value (*product)(Suite *);
  uint64_t count;
  double tolerance;
} Kind;

static const Kind kinds[] = {{"dot", random_dot, 24},
                             {"row", random_row, 2},
                             {"residual", random_residual, 4},
                             {"convolution", random_convolution, 18},
                             {"depthwise", random_depthwise, 7},
                             {"long depthwise", random_long_depthwise, 2},
                             {"small groups", random_small_groups, 6},
                             {"short rows", random_short_rows, 6},
                             {"chain", random_chain, 3},
                             {"3x3", random_3x3, 6, 3e-4},
                             {"deep 3x3", random_deep_3x3, 1, 3e-4}};

typedef struct {
  const char *name;
  double tolerance;
  Literals expected;
} Case;

static Case add_case(Arena *arena, CompiledBatch *batch, const Kind *kind, uint64_t seed) {
  Suite suite = {arena, builder_new(arena, SPAN("product")), seed * 0x9E3779B97F4A7C15U,
                 kind->product};
  Case each = {arena_format(arena, "the %s of seed %" PRIu64, kind->name, seed).data,
               kind->tolerance};
  if (!builder_try(suite.builder, build, &suite)) fail_msg("%s", suite.builder->error);
  Literals arguments = {suite.arguments.items, suite.arguments.count};
  assert_true(hlo_run(arena, suite.module, (RunRequest){arguments}, &each.expected));
  assert_true(compiled_batch_add(batch, each.name, suite.module, arguments));
  return each;
}

static bool agrees(const Case *each, const Literal *actual, const char *flags) {
  const Literal *expected = each->expected.items[0];
  for (size_t i = 0; i < expected->count; i++) {
    if (fabs(literal_double(actual, i) - literal_double(expected, i)) <= each->tolerance) continue;
    print_error("%s has %g at %zu, not %g %s\n", each->name, literal_double(actual, i), i,
                literal_double(expected, i), flags);
    return false;
  }
  return true;
}

static void products_agree(void **state) {
  Arena *arena = ((Context *)*state)->arena;
  uint64_t seed = number_from_environment("TFPREP_TEST_SEED", 1);
  CompiledBatch *batch =
      compiled_batch_new(arena, (AotOptions){.threads = 1 + (int)((seed + 1) % 3),
                                             .splits_small_kernels = seed % 2 == 0});
  Vec(Case) cases = {0};
  for (const Kind *kind = kinds; kind < kinds + COUNT_OF(kinds); kind++) {
    for (uint64_t i = 0; i < number_from_environment("TFPREP_TEST_PROGRAMS", kind->count); i++)
      vec_push(arena, &cases, add_case(arena, batch, kind, seed + i));
  }
  static const char *const paths[] = {"-fopenmp", "-DTFP_PATH=TFP_WIDE -Wno-psabi",
                                      "-DTFP_PATH=TFP_PLAIN"};
  bool is_chosen = getenv("TFPREP_TEST_CC") != NULL;
  size_t failures = 0;
  for (size_t path = 0; path < (is_chosen ? 1 : COUNT_OF(paths)); path++) {
    const char *flags = is_chosen ? "" : paths[path];
    const Literals *actual = compiled_batch_run_with(batch, flags);
    for (size_t i = 0; i < cases.count; i++)
      failures += !agrees(&cases.items[i], actual[i].items[0], flags);
  }
  assert_int_equal(failures, 0);
}

// The padding must not meet the infinite weight, and the clamp must let a NaN through.
static void keeps_nans_and_infinities_in_place(void **state) {
  Context *context = *state;
  static const char text[] =
      "HloModule m  ENTRY e { x = f32[1,4,1] parameter(0)\n"
      "w = f32[2,1,1] constant({ {{inf}}, {{2}} })\n"
      "y = f32[1,4,1] convolution(x, w), window={size=2 pad=1_0}, dim_labels=b0f_0io->b0f\n"
      "v = f32[1,1,1] constant({{{3}}})\n"
      "z = f32[1,4,1] convolution(y, v), window={size=1}, dim_labels=b0f_0io->b0f\n"
      "zero = f32[] constant(0)  zeros = f32[1,4,1] broadcast(zero), dimensions={}\n"
      "ROOT r = f32[1,4,1] maximum(z, zeros) }";
  const float input[] = {1, 0, -1, 5};
  const Literal *x =
      literal_view(context->arena, shape_array(context->arena, TYPE_F32, INTS(1, 4, 1)), input);
  for (int is_strict = 0; is_strict < 2; is_strict++) {
    CompiledBatch *batch =
        compiled_batch_new(context->arena, (AotOptions){.strict_math = is_strict});
    assert_true(
        compiled_batch_add(batch, "m", module_of(context, span_of(text)), (Literals){&x, 1}));
    const Literal *result = compiled_batch_run(batch)->items[0];
    if (is_strict) assert_true(literal_double(result, 0) == 6);
    assert_true(literal_double(result, 1) == INFINITY);
    assert_true(isnan(literal_double(result, 2)));
    assert_true(literal_double(result, 3) == 0);
  }
}

int main(void) { return RUN_TESTS(TEST(products_agree), TEST(keeps_nans_and_infinities_in_place)); }
