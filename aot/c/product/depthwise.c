// A depthwise convolution, with vectors along the channels. A block of pixels on one line is summed
// in registers. Its taps along the line are written out, so that each input is loaded once, and so
// that those in the padding are simply left out. The last vector of channels overlaps the one
// before.
//
// Groups of a few channels take the same code once for each channel of a group. In step t, input
// channel c adds to output channel c ^ t, so between steps the sums only change lanes.
#include <math.h>

#include "aot/c/product/parts.h"

enum { MOST_PIXELS = 8, MOST_WRITTEN_TAPS = 7, MOST_EDGE_BLOCKS = 6, BAND_FLOATS = 8192 };

typedef struct {
  const ConvolutionShape *convolution;
  size_t outer_rank;
  Axis across;
  int64_t block_pixels;
  int64_t group_size; // The channels of a group.
  bool loops_over_taps;
  int64_t ring_lines; // Of the input, in a chain; else 0.
  const char *input, *weights, *lanes;
  Bands bands;
  Finish finish;
} Depthwise;

// Some pixels of a line: at `first`, or where the loop has come to if `x` is its variable.
typedef struct {
  const char *x;
  int64_t first, count;
  bool reads_padding;
} Block;

static bool reads_padding(Axis axis, int64_t first, int64_t count) {
  int64_t start = first * axis.stride - axis.padding;
  return start < 0 || start + axis_span(axis, count) > axis.in;
}

static const char *load(Kernel *kernel, const Depthwise *depthwise, const char *array,
                        const char *start, int64_t pixel) {
  return TEXT("vec_load(&%s[%s], %s)", array,
              moved(kernel, start, TEXT(D, pixel), depthwise->convolution->columns),
              depthwise->lanes);
}

// The leftmost pixel after `after` that the block reads, counting from its window's start; or -1.
static int64_t next_pixel(Axis axis, Block block, int64_t after) {
  int64_t found = -1;
  for (int64_t i = 0; i < block.count * axis.taps; i++) {
    int64_t pixel = i / axis.taps * axis.stride + i % axis.taps * axis.dilation;
    int64_t at = block.first * axis.stride - axis.padding + pixel;
    if (pixel > after && at >= 0 && at < axis.in && (found < 0 || pixel < found)) found = pixel;
  }
  return found;
}

static void write_taps(Kernel *kernel, const Depthwise *depthwise, Block block) {
  Axis axis = depthwise->across;
  bool is_loaded[MOST_WRITTEN_TAPS] = {0};
  LINE("vec_f32 value;");
  for (int64_t pixel = -1; (pixel = next_pixel(axis, block, pixel)) >= 0;) {
    LINE("value = vec_in_register(%s);", load(kernel, depthwise, depthwise->input, "at", pixel));
    for (int64_t tap = 0; tap < axis.taps; tap++) {
      int64_t start = pixel - tap * axis.dilation, i = start / axis.stride;
      if (start < 0 || start % axis.stride || i >= block.count) continue;
      if (!is_loaded[tap])
        LINE("vec_f32 weight_" D " = vec_in_register(%s);", tap,
             load(kernel, depthwise, depthwise->weights, "tap", tap));
      is_loaded[tap] = true;
      LINE("sum_" D " = vec_fma(value, weight_" D ", sum_" D ");", i, tap, i);
    }
  }
}

static void loop_over_taps(Kernel *kernel, const Depthwise *depthwise, Block block) {
  Axis axis = depthwise->across;
  int64_t columns = depthwise->convolution->columns;
  LINE("for (ptrdiff_t k = 0; k < " D "; k++, at += " D ", tap += " D ") {", axis.taps,
       axis.dilation * columns, columns);
  LINE("vec_f32 weight = %s;", load(kernel, depthwise, depthwise->weights, "tap", 0));
  for (int64_t i = 0; i < block.count; i++) {
    const char *guard = TEXT("if ((size_t)(%s * " D " + k * " D " + " D ") < " D ") ", block.x,
                             axis.stride, axis.dilation, i * axis.stride - axis.padding, axis.in);
    LINE("%ssum_" D " = vec_fma(%s, weight, sum_" D ");", block.reads_padding ? guard : "", i,
         load(kernel, depthwise, depthwise->input, "at", i * axis.stride), i);
  }
  LINE("}");
}

// Loops over the taps of the other dimensions, and adds each line's share to the sums.
static void write_window(Kernel *kernel, const Depthwise *depthwise, Block block) {
  const ConvolutionShape *convolution = depthwise->convolution;
  Axis across = depthwise->across;
  if (!depthwise->loops_over_taps && next_pixel(across, block, -1) < 0) return;
  const char *tap = "0";
  for (size_t i = 0; i < depthwise->outer_rank; i++) {
    LINE("for (ptrdiff_t k_%zu = first_%zu; k_%zu < end_%zu; k_%zu++) {", i, i, i, i, i);
    tap = moved(kernel, TEXT("k_%zu", i), tap, convolution->axes[i].taps);
  }
  const char *channel = depthwise->group_size > 1 ? "(c ^ (step & -LANES))" : "c";
  const char *at =
      TEXT("corner + %s * " D " + %s", block.x, across.stride * convolution->columns, channel);
  if (depthwise->group_size > 1)
    channel = moved(kernel, channel, "step",
                    shape_element_count(convolution->weights->shape) / depthwise->group_size);
  int64_t step = across.in * convolution->columns;
  if (depthwise->ring_lines) {
    const char *line = moved(kernel, "top_0", "k_0", convolution->axes[0].dilation);
    at = moved(kernel, at, TEXT("((%s) & " D ")", line, depthwise->ring_lines - 1), step);
  } else {
    for (size_t i = depthwise->outer_rank; i-- > 0; step *= convolution->axes[i].in)
      at = moved(kernel, at, TEXT("k_%zu", i), convolution->axes[i].dilation * step);
  }
  LINE("ptrdiff_t at = %s, tap = %s;", at,
       moved(kernel, channel, tap, across.taps * convolution->columns));
  if (depthwise->loops_over_taps) loop_over_taps(kernel, depthwise, block);
  else write_taps(kernel, depthwise, block);
  for (size_t i = 0; i < depthwise->outer_rank; i++) LINE("}");
}

static void write_group(Kernel *kernel, const Depthwise *depthwise, Block block) {
  LINE("for (ptrdiff_t step = 0; step < " D "; step++) {", depthwise->group_size);
  write_window(kernel, depthwise, block);
  LINE("uint32_t distance = (uint32_t)(step ^ (step + 1) %% " D ") %% LANES;",
       depthwise->group_size);
  for (int64_t i = 0; i < block.count; i++)
    LINE("sum_" D " = vec_from_bits(vec_swap_lanes(vec_bits(sum_" D "), distance));", i, i);
  LINE("}");
}

static void write_block(Kernel *kernel, const Depthwise *depthwise, Block block) {
  const Finish *finish = &depthwise->finish;
  int64_t columns = depthwise->convolution->columns;
  LINE("for (ptrdiff_t channel = 0; channel < " D "; channel += LANES) {", columns);
  LINE("ptrdiff_t c = " D " %% LANES ? lesser(channel, " D " - %s) : channel;", columns, columns,
       depthwise->lanes);
  LINE("ptrdiff_t to = (row + %s) * " D " + c;", block.x, columns);
  Buffer sums = {.arena = kernel->arena};
  for (int64_t i = 1; i < block.count; i++) buffer_format(&sums, ", sum_" D " = sum_0", i);
  LINE("vec_f32 sum_0 = %s%s;",
       finish->bias ? load(kernel, depthwise, kernel_input(kernel, finish->bias), "c", 0)
                    : "vec_splat(0)",
       buffer_text(&sums));
  (depthwise->group_size > 1 ? write_group : write_window)(kernel, depthwise, block);
  for (int64_t i = 0; i < block.count; i++) {
    const char *sum = TEXT("sum_" D, i);
    if (finish->addend)
      sum = TEXT("%s + %s", sum,
                 load(kernel, depthwise, kernel_input(kernel, finish->addend), "to", i));
    if (finish->low > -INFINITY)
      sum = TEXT("vec_at_least(%s, vec_splat(%s))", sum, bound_text(kernel, finish->low));
    if (finish->high < INFINITY)
      sum = TEXT("vec_at_most(%s, vec_splat(%s))", sum, bound_text(kernel, finish->high));
    LINE("vec_store(&%s[to + " D "], %s, %s);", kernel_output(kernel, 0), i * columns, sum,
         depthwise->lanes);
  }
  LINE("}");
}

// Blocks that have the same code share a loop.
static void write_line(Kernel *kernel, const Depthwise *depthwise) {
  Axis axis = depthwise->across;
  for (int64_t first = 0, end; first < axis.out; first = end) {
    int64_t count = least_of(depthwise->block_pixels, axis.out - first);
    Block block = {TEXT(D, first), first, count, reads_padding(axis, first, count)};
    end = first + count;
    while (end + count <= axis.out && reads_padding(axis, end, count) == block.reads_padding &&
           (depthwise->loops_over_taps || !block.reads_padding))
      end += count;
    if (end > first + count) {
      LINE("for (ptrdiff_t x = " D "; x < " D "; x += " D ") {", first, end, count);
      block.x = "x";
    }
    write_block(kernel, depthwise, block);
    if (end > first + count) LINE("}");
  }
}

// For the output's line `y`, declares the taps that meet the input, and `corner`: where the first
// pixel's window would start.
static void find_window(Kernel *kernel, const Depthwise *depthwise, bool is_one_image) {
  const ConvolutionShape *convolution = depthwise->convolution;
  int64_t inner = depthwise->bands.lines;
  const char *line = is_one_image ? "0" : TEXT("y / " D, inner);
  for (size_t i = 0; i < depthwise->outer_rank; i++) {
    Axis axis = convolution->axes[i];
    inner /= axis.out;
    const char *place =
        inner > 1 ? TEXT("y / " D " %% " D, inner, axis.out) : TEXT("y %% " D, axis.out);
    LINE("ptrdiff_t top_%zu = %s;", i, moved(kernel, TEXT(D, -axis.padding), place, axis.stride));
    LINE("ptrdiff_t first_%zu = taps_before(-top_%zu, " D ", " D ");", i, i, axis.taps,
         axis.dilation);
    LINE("ptrdiff_t end_%zu = taps_before(" D " - top_%zu, " D ", " D ");", i, axis.in, i,
         axis.taps, axis.dilation);
    line = moved(kernel, TEXT("top_%zu", i), line, axis.in);
  }
  LINE("ptrdiff_t row = %s;", convolution->stage ? convolution->stage->row
                                                 : moved(kernel, "0", "y", depthwise->across.out));
  LINE("ptrdiff_t corner = %s;",
       moved(kernel, TEXT(D, -depthwise->across.padding * convolution->columns),
             depthwise->ring_lines ? "0" : line, depthwise->across.in * convolution->columns));
}

// With a multiplier, a copy of the image has each channel that many times.
static void repeat_channels(Kernel *kernel, const Depthwise *depthwise, int64_t image_size) {
  const ConvolutionShape *convolution = depthwise->convolution;
  const Bands *bands = &depthwise->bands;
  int64_t multiplier = convolution->columns / convolution->channels;
  if (bands->starts_image) LINE("if (%s) {", bands->starts_image);
  LINE("for (ptrdiff_t i = 0; i < " D "; i++) {", image_size);
  LINE("for (ptrdiff_t j = 0; j < " D "; j++) repeated[i * " D " + j] = %s[%s];", multiplier,
       multiplier, kernel_input(kernel, convolution->sources.items[0]),
       moved(kernel, "i", bands->image, image_size));
  LINE("}");
  if (bands->starts_image) LINE("}");
}

bool has_small_groups(const Kernel *kernel, const ConvolutionShape *convolution) {
  int64_t size = convolution->channels / convolution->groups;
  return (size == 2 || size == 4 || size == 8) && convolution->columns == convolution->channels &&
         convolution->columns >= PANEL && convolution->sources.count == 1 &&
         kernel_constant(kernel, convolution->weights);
}

// As [step][tap][input channel].
static const char *weights_by_step(Kernel *kernel, const ConvolutionShape *convolution,
                                   int64_t group_size) {
  const Literal *literal = kernel_constant(kernel, convolution->weights);
  int64_t columns = convolution->columns, taps = (int64_t)literal->count / group_size / columns;
  void *fill;
  const char *name = kernel_weights(kernel, literal, TEXT("steps " D "x" D, group_size, columns),
                                    TYPE_F32, (int64_t)literal->count, &fill);
  float *to = fill;
  for (int64_t i = 0; to && i < group_size * taps; i++) {
    int64_t step = i / taps, tap = i % taps;
    for (int64_t c = 0; c < columns; c++)
      memcpy(to++, literal->data + 4 * ((tap * group_size + c % group_size) * columns + (c ^ step)),
             4);
  }
  return name;
}

static Depthwise plan_depthwise(Kernel *kernel, const ConvolutionShape *convolution) {
  size_t rank = convolution->rank;
  int64_t columns = convolution->columns;
  Axis across = rank ? convolution->axes[rank - 1] : (Axis){1, 1, 1, 1, 1, 0};
  Depthwise depthwise = {convolution, rank ? rank - 1 : 0, across,
                         divide_up(across.out, divide_up(across.out, MOST_PIXELS)),
                         convolution->channels / convolution->groups};
  int64_t edge_blocks = 0, pixels = depthwise.block_pixels;
  for (int64_t first = 0; first < across.out; first += pixels)
    edge_blocks += reads_padding(across, first, least_of(pixels, across.out - first));
  depthwise.loops_over_taps = across.taps > MOST_WRITTEN_TAPS || edge_blocks > MOST_EDGE_BLOCKS;
  // Blocks that lie wholly in the padding would leave the written-out code's variables unused.
  depthwise.loops_over_taps |= next_pixel(across, (Block){NULL, 0, pixels}, -1) < 0;
  depthwise.ring_lines = convolution->stage ? convolution->stage->input_lines : 0;
  depthwise.weights = depthwise.group_size > 1
                          ? weights_by_step(kernel, convolution, depthwise.group_size)
                          : kernel_input(kernel, convolution->weights);
  depthwise.lanes = columns >= PANEL ? "LANES" : TEXT("lanes_left(" D ", 0)", columns);
  depthwise.finish = finish_in_registers(kernel, columns);
  // A multiply-add here costs several of a matrix product's.
  depthwise.bands = (Bands){convolution->batch,
                            1,
                            across.out,
                            columns,
                            least_of(convolution->work, INT64_MAX / 4) * 4,
                            BAND_FLOATS / (across.out * columns),
                            .stage = convolution->stage};
  for (size_t i = 0; i < depthwise.outer_rank; i++)
    depthwise.bands.lines *= convolution->axes[i].out;
  if (!depthwise.finish.has_rest) depthwise.bands.band_lines = depthwise.bands.lines;
  bands_plan(kernel, &depthwise.bands);
  return depthwise;
}

void emit_depthwise(Kernel *kernel, const ConvolutionShape *convolution) {
  Depthwise depthwise = plan_depthwise(kernel, convolution);
  Bands *bands = &depthwise.bands;
  const HloInstruction *source = convolution->sources.items[0];
  int64_t image_size = shape_element_count(source->shape) / convolution->batch;
  int64_t multiplier = convolution->columns / convolution->channels;
  depthwise.input = multiplier > 1
                        ? bands_scratch(kernel, bands, "repeated", image_size * multiplier)
                        : kernel_input(kernel, source);
  bands_open(kernel, bands);
  if (multiplier > 1) repeat_channels(kernel, &depthwise, image_size);
  const char *first = moved(kernel, bands->line, bands->image, bands->lines);
  LINE("for (ptrdiff_t y = %s; y < %s; y++) {", first, moved(kernel, first, bands->line_count, 1));
  find_window(kernel, &depthwise, multiplier > 1 || convolution->batch == 1);
  write_line(kernel, &depthwise);
  LINE("}");
  bands_close(kernel, bands, &depthwise.finish);
}
