// 3x3 convolutions by Winograd's algorithm: see aot/runtime/vector/winograd.h. The weights are
// transformed here, and the input and the sums a block of tiles at a time.
#include <math.h>

#include "aot/c/product/parts.h"

enum { MOST_POINTS = 6 };

// A rough model of a core, between those with AVX2 and those with AVX-512.
static const double multiply_adds_a_nanosecond = 60, weights_a_nanosecond = 3.5;

// Nanoseconds for the products of one image. Weights too large for the cache come from memory,
// mostly while others are in use. Each tile of a product also costs about six steps of its depth.
static double product_time(double rows, double depth, double columns, double matrices) {
  double weights = matrices * depth * columns;
  double arithmetic =
      matrices * fmax(rows, 4) * (depth + 6) * ceil(columns / 8) * 8 / multiply_adds_a_nanosecond;
  double fetching = weights > 1 << 17 ? weights / weights_a_nanosecond : 0;
  return fmax(arithmetic, fetching) + fmin(arithmetic, fetching) / 4;
}

static double winograd_time(const ConvolutionShape *convolution, int side) {
  double tiles = (double)divide_up(convolution->axes[0].out, side) *
                 (double)divide_up(convolution->axes[1].out, side);
  double channels = (double)convolution->channels, columns = (double)convolution->columns;
  double points = (side + 2) * (side + 2), vectors = ceil(channels / 8) + ceil(columns / 8);
  return product_time(tiles, channels, columns, points) + tiles * vectors * points;
}

// The batch is left out, so that a model's functions for several batch sizes share their weights.
int winograd_side(const ConvolutionShape *convolution) {
  if (convolution->rank != 2 || convolution->groups != 1) return 0;
  for (size_t i = 0; i < 2; i++) {
    Axis axis = convolution->axes[i];
    if (axis.taps != 3 || axis.stride != 1 || axis.dilation != 1) return 0;
  }
  double direct = product_time((double)convolution->axes[0].out * (double)convolution->axes[1].out,
                               9 * (double)convolution->channels, (double)convolution->columns, 1);
  if (suits_narrow(convolution->columns, 3 * convolution->channels))
    direct *= 1.25 * (double)convolution->columns / 8;
  double small = winograd_time(convolution, 2), large = winograd_time(convolution, 4);
  return fmin(small, large) > 0.85 * direct ? 0 : small < large ? 2 : 4;
}

// Row i evaluates three taps at point i, and divides by that point's distances from the others.
static void weight_transform(int side, double transform[MOST_POINTS][3]) {
  const double near = side == 2 ? 1 : WINOGRAD_NEAR;
  const double points[] = {0, near, -near, WINOGRAD_FAR, -WINOGRAD_FAR};
  for (int i = 0; i <= side; i++) {
    double divisor = 1;
    for (int j = 0; j <= side; j++) divisor *= j == i ? 1 : points[i] - points[j];
    transform[i][0] = 1 / divisor;
    transform[i][1] = points[i] / divisor;
    transform[i][2] = points[i] * points[i] / divisor;
  }
  transform[side + 1][2] = 1;
}

// For one channel and one panel. The point's place across comes before its place down.
static void transform_taps(float taps[3][3][PANEL], int points, double transform[MOST_POINTS][3],
                           float *to, int64_t point_step) {
  for (int across = 0; across < points; across++) {
    double half[3][PANEL];
    const double *row = transform[across];
    for (int y = 0; y < 3; y++) {
      for (int j = 0; j < PANEL; j++)
        half[y][j] = row[0] * taps[y][0][j] + row[1] * taps[y][1][j] + row[2] * taps[y][2][j];
    }
    for (int down = 0; down < points; down++, to += point_step) {
      row = transform[down];
      for (int j = 0; j < PANEL; j++)
        to[j] = (float)(row[0] * half[0][j] + row[1] * half[1][j] + row[2] * half[2][j]);
    }
  }
}

static const char *transformed_weights(Kernel *kernel, const ConvolutionShape *convolution,
                                       int side) {
  const Literal *literal = kernel_constant(kernel, convolution->weights);
  int64_t channels = convolution->channels, columns = convolution->columns;
  int64_t point_step = packed_size(channels, columns);
  void *fill;
  const char *name =
      kernel_weights(kernel, literal, TEXT("winograd %d " D "x" D, side, channels, columns),
                     TYPE_F32, point_step * (side + 2) * (side + 2), &fill);
  double transform[MOST_POINTS][3] = {{0}};
  weight_transform(side, transform);
  float *to = fill;
  for (int64_t n = 0; to && n < columns; n += PANEL) {
    float taps[3][3][PANEL] = {{{0}}};
    for (int64_t c = 0; c < channels; c++, to += PANEL) {
      for (int64_t tap = 0; tap < 9; tap++)
        memcpy(taps[tap / 3][tap % 3], literal->data + 4 * ((tap * channels + c) * columns + n),
               4 * (size_t)least_of(PANEL, columns - n));
      transform_taps(taps, side + 2, transform, to, point_step);
    }
  }
  return name;
}

// A block's transforms should stay in the second-level cache, but large weights do not, and each
// block fetches them again.
static int64_t block_tiles(const ConvolutionShape *convolution, int64_t points) {
  int64_t weights = points * packed_size(convolution->channels, convolution->columns);
  int64_t fitting = 32768 / (points * (convolution->channels + convolution->columns));
  return least_of(most_of(fitting / 12 * 12, weights > 1 << 18 ? 60 : 24), GEMM_MOST_ROWS);
}

// With no more epilogue, a band need not be whole lines of tiles.
static Bands plan_bands(Kernel *kernel, const ConvolutionShape *convolution, int side,
                        const Finish *finish, int64_t block) {
  int64_t down = divide_up(convolution->axes[0].out, side);
  int64_t across = divide_up(convolution->axes[1].out, side);
  int64_t tiles = convolution->batch * down * across;
  Bands bands = {1,
                 tiles,
                 1,
                 convolution->columns,
                 convolution->work / 2,
                 tiles,
                 .prefers_columns = convolution->columns >= 4 * tiles};
  if (finish->has_rest)
    bands = (Bands){convolution->batch,
                    down,
                    across,
                    convolution->columns,
                    convolution->work / 2,
                    divide_up(block, across),
                    .joins_images = true};
  bands_plan(kernel, &bands);
  return bands;
}

static void declare_tiles(Kernel *kernel, const ConvolutionShape *convolution, int side,
                          const Matrices *matrices, const Finish *finish) {
  Axis down = convolution->axes[0], across = convolution->axes[1];
  LINE("static const Winograd tiles = {");
  LINE(".height = " D ", .width = " D ", .top = " D ", .left = " D ",", down.in, across.in,
       down.padding, across.padding);
  LINE(".out_height = " D ", .out_width = " D ", .out_channels = " D ",", down.out, across.out,
       convolution->columns);
  LINE(".tiles_down = " D ", .tiles_across = " D ", .clamp = %s,", divide_up(down.out, side),
       divide_up(across.out, side), clamp_text(kernel, finish));
  LINE(".in_step = " D ", .in_point_step = " D ", .sum_step = " D ", .sum_point_step = " D ",",
       matrices->step, matrices->left_repeat, matrices->out_step, matrices->out_repeat);
  LINE("};");
  matrices_declare(kernel, matrices, NULL);
}

// An odd number of cache lines apart, the points' matrices fall in different sets of the cache.
static int64_t point_step(int64_t floats) { return (divide_up(floats, PANEL) | 1) * PANEL; }

static Matrices plan_matrices(Kernel *kernel, const ConvolutionShape *convolution, int64_t points,
                              int64_t block) {
  HloInstructions sources = convolution->sources;
  int64_t last = channels_of(sources.items[sources.count - 1]);
  // Each source is written in whole vectors, over which the next one goes.
  int64_t step = convolution->channels - last + round_up_to(last, PANEL);
  for (int64_t i = 0, start = 0; i < (int64_t)sources.count;
       start += channels_of(sources.items[i++]))
    step = most_of(step, start + round_up_to(channels_of(sources.items[i]), PANEL));
  Matrices matrices = {.columns = convolution->columns,
                       .step = round_up_to(step, PANEL),
                       .out_step = round_up_to(convolution->columns, PANEL),
                       .repeats = points - 1,
                       .right_repeat = packed_size(convolution->channels, convolution->columns)};
  matrices.left_repeat = point_step(block * matrices.step);
  matrices.out_repeat = point_step(block * matrices.out_step);
  matrices_add_run(kernel, &matrices, 0, convolution->channels);
  return matrices;
}

static void write_rest(Kernel *kernel, const ConvolutionShape *convolution, int side,
                       const Bands *bands, const Finish *finish) {
  int64_t height = convolution->axes[0].out, width = convolution->axes[1].out;
  const char *top = moved(kernel, "0", bands->line, side);
  const char *lines = bands->band_images > 1 ? moved(kernel, "0", bands->image_count, height)
                                             : TEXT("lesser(" D ", " D " - %s)",
                                                    bands->band_lines * side, height, top);
  emit_epilogue(kernel, finish->done, convolution->columns,
                moved(kernel, "0", moved(kernel, top, bands->image, height), width),
                moved(kernel, "0", lines, width));
}

void emit_winograd(Kernel *kernel, const ConvolutionShape *convolution, int side) {
  Finish finish = finish_in_registers(kernel, convolution->columns);
  int64_t points = (int64_t)(side + 2) * (side + 2), block = block_tiles(convolution, points);
  Bands bands = plan_bands(kernel, convolution, side, &finish, block);
  int64_t band_tiles = bands.band_images * bands.band_lines * bands.width;
  block = least_of(band_tiles, round_up_to(divide_up(band_tiles, divide_up(band_tiles, block)), 2));
  Matrices matrices = plan_matrices(kernel, convolution, points, block);
  matrices.even_rows = matrices_small_rows(&matrices, &bands, block);
  declare_tiles(kernel, convolution, side, &matrices, &finish);
  bands_scratch(kernel, &bands, "points", points * matrices.left_repeat);
  bands_scratch(kernel, &bands, "sums", points * matrices.out_repeat);
  bands_open(kernel, &bands);
  LINE("for (ptrdiff_t tile = %s, end = %s; tile < end; tile += " D ") {", bands.row,
       moved(kernel, bands.row, bands.row_count, 1), block);
  LINE("ptrdiff_t count = lesser(" D ", end - tile);", block);
  int64_t first_channel = 0;
  for (size_t i = 0; i < convolution->sources.count; i++) {
    const HloInstruction *source = convolution->sources.items[i];
    LINE("winograd%d_input(&tiles, %s, " D ", %s, tile, count);", side,
         kernel_input(kernel, source), channels_of(source),
         moved(kernel, "points", TEXT(D, first_channel), 1));
    first_channel += channels_of(source);
  }
  LINE("%s(&shape, runs, points, %s, NULL, NULL, sums, count, %s, (%s + LANES - 1) / LANES * "
       "LANES);",
       matrices_function(&matrices), transformed_weights(kernel, convolution, side),
       bands.first_column, bands.end_column);
  LINE("winograd%d_output(&tiles, sums, %s, tile, count, %s, %s);", side,
       finish_arguments(kernel, &finish, "0", 0, "0"), bands.first_column, bands.end_column);
  LINE("}");
  if (finish.has_rest) write_rest(kernel, convolution, side, &bands, &finish);
  bands_close(kernel, &bands, NULL);
  finish_in_place(kernel, &finish);
}
