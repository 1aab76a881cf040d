// A convolution as a matrix product whose left side is never made: the row for an output pixel is
// the lines of its window, read from the input. Where there is padding, or the input is in pieces,
// the lines that a band needs are first copied out. Spatial dimensions before the last two count as
// further images, and each of their taps gets a plane of that copy.
#include "aot/c/product/parts.h"

typedef struct {
  const ConvolutionShape *convolution;
  int64_t batch;
  size_t outer_rank;
  int64_t planes;
  Axis down, across;
  bool is_staged;
  int64_t line_step, plane_step; // Of what the product reads.
  Matrices matrices;
  Bands bands;
  Finish finish;
} Direct;

static const Axis unit_axis = {1, 1, 1, 1, 1, 0};

static Direct direct_geometry(const ConvolutionShape *convolution) {
  Direct direct = {convolution, convolution->batch, 0, 1, unit_axis, unit_axis};
  size_t rank = convolution->rank;
  int64_t pixels = convolution->batch;
  bool is_pointwise = !convolution->stage; // Then all the pixels may count as one column.
  for (size_t i = 0; i < rank; i++) {
    Axis axis = convolution->axes[i];
    is_pointwise &= axis.taps == 1 && axis.in == axis.out && axis.stride == 1 && !axis.padding;
    pixels *= axis.in;
  }
  if (is_pointwise) {
    direct.batch = 1;
    direct.down.in = direct.down.out = pixels;
  } else if (rank == 1) {
    direct.down = convolution->axes[0];
  } else {
    direct.outer_rank = rank - 2;
    direct.down = convolution->axes[rank - 2];
    direct.across = convolution->axes[rank - 1];
  }
  direct.is_staged = direct.outer_rank || convolution->sources.count > 1 ||
                     axis_reads_padding(direct.down) || axis_reads_padding(direct.across);
  direct.bands = (Bands){direct.batch,
                         direct.down.out,
                         direct.across.out,
                         convolution->columns,
                         convolution->work,
                         .joins_images = !direct.outer_rank,
                         .stage = convolution->stage,
                         .line_multiple = direct.across.out == 1 ? 4 : 1};
  for (size_t i = 0; i < direct.outer_rank; i++) {
    direct.planes *= convolution->axes[i].taps;
    direct.bands.images *= convolution->axes[i].out;
  }
  return direct;
}

static void plan_bands(Kernel *kernel, Direct *direct) {
  const ConvolutionShape *convolution = direct->convolution;
  Bands *bands = &direct->bands;
  int64_t columns = convolution->columns / convolution->groups;
  Matrices sizes = {shape_element_count(convolution->weights->shape) / convolution->columns,
                    columns};
  bands->band_lines = bands->images * bands->lines;
  bands->prefers_columns = !direct->finish.has_rest && convolution->groups == 1 &&
                           columns > 2 * bands->band_lines * bands->width;
  if (direct->is_staged || direct->finish.has_rest || convolution->groups > 1) {
    // Neighbouring bands copy some lines twice.
    int64_t shared = direct->is_staged ? axis_span(direct->down, 1) / direct->down.stride : 0;
    bands->band_lines = most_of(divide_up(matrices_band_rows(&sizes), bands->width), 2 * shared);
  }
  bands_plan(kernel, bands);
}

static void plan_matrices(Kernel *kernel, Direct *direct) {
  const ConvolutionShape *convolution = direct->convolution;
  Axis down = direct->down, across = direct->across;
  int64_t channels = convolution->channels;
  direct->line_step = channels * (direct->is_staged ? axis_span(across, across.out) : across.in);
  direct->plane_step =
      direct->line_step * (direct->is_staged ? axis_span(down, direct->bands.band_lines) : down.in);
  direct->matrices = (Matrices){.columns = convolution->columns / convolution->groups,
                                .step = across.stride * channels,
                                .width = across.out,
                                .line_step = down.stride * direct->line_step,
                                .height = down.out,
                                .image_step = direct->plane_step,
                                .out_step = convolution->columns};
  if (across.out == 1 && direct->bands.band_images == 1) {
    direct->matrices.step = direct->matrices.line_step;
    direct->matrices.width = 0;
  }
  for (int64_t line = 0; line < direct->planes * down.taps; line++) {
    int64_t start = line / down.taps * direct->plane_step +
                    line % down.taps * down.dilation * direct->line_step;
    for (int64_t x = 0; x < across.taps; x++)
      matrices_add_run(kernel, &direct->matrices, start + x * across.dilation * channels,
                       channels / convolution->groups);
  }
  direct->matrices.is_narrow =
      kernel_constant(kernel, convolution->weights) &&
      suits_narrow(direct->matrices.columns, matrices_run_length(&direct->matrices));
}

// Declares `source`: the number of the input's image that `plane` shows, or -1 in the padding.
static void find_outer_image(Kernel *kernel, const Direct *direct) {
  int64_t outputs = direct->bands.images / direct->batch, taps = direct->planes;
  LINE("ptrdiff_t source = %s / " D ", at;", direct->bands.image, outputs);
  for (size_t i = 0; i < direct->outer_rank; i++) {
    Axis axis = direct->convolution->axes[i];
    outputs /= axis.out;
    taps /= axis.taps;
    LINE("at = %s / " D " %% " D " * " D " + plane / " D " %% " D " * " D " - " D ";",
         direct->bands.image, outputs, axis.out, axis.stride, taps, axis.taps, axis.dilation,
         axis.padding);
    LINE("source = source < 0 || at < 0 || at >= " D " ? -1 : source * " D " + at;", axis.in,
         axis.in);
  }
}

static void stage_band(Kernel *kernel, const Direct *direct) {
  const ConvolutionShape *convolution = direct->convolution;
  const Bands *bands = &direct->bands;
  Axis down = direct->down, across = direct->across;
  LINE("for (ptrdiff_t plane = 0; plane < %s; plane++) {",
       direct->outer_rank ? TEXT(D, direct->planes) : bands->image_count);
  if (direct->outer_rank) find_outer_image(kernel, direct);
  else LINE("ptrdiff_t source = %s;", moved(kernel, bands->image, "plane", 1));
  int64_t first_channel = 0;
  for (size_t i = 0; i < convolution->sources.count; i++) {
    const HloInstruction *source = convolution->sources.items[i];
    int64_t channels = channels_of(source);
    const char *to = moved(kernel, "padded", TEXT(D, first_channel), 1);
    LINE("pad_lines(%s, " D ", " D ", %s%s, " D ", " D ", " D ", " D ", %s, %s);",
         moved(kernel, to, "plane", direct->plane_step), axis_span(across, across.out),
         convolution->channels, direct->outer_rank ? "source < 0 ? NULL : " : "",
         moved(kernel, kernel_input(kernel, source), "source", down.in * across.in * channels),
         down.in, across.in, channels, across.padding,
         moved(kernel, TEXT(D, -down.padding), bands->line, down.stride),
         moved(kernel, TEXT(D, axis_span(down, 0)), bands->line_count, down.stride));
    first_channel += channels;
  }
  LINE("}");
}

// The panels of each group, one after another.
static const char *group_panels(Kernel *kernel, const Direct *direct) {
  const ConvolutionShape *convolution = direct->convolution;
  int64_t depth = direct->matrices.depth, columns = direct->matrices.columns;
  const Literal *literal = kernel_constant(kernel, convolution->weights);
  if (literal)
    return packed_weights(kernel, &direct->matrices, literal,
                          &(DotOperand){.batch = {{{convolution->groups, columns}}, 1},
                                        .free = {{{columns, 1}}, 1},
                                        .contracted = {{{depth, convolution->columns}}, 1}});
  int64_t size = packed_size(depth, columns);
  bands_scratch(kernel, &direct->bands, "panels", convolution->groups * size);
  LINE("for (ptrdiff_t group = 0; group < " D "; group++) {", convolution->groups);
  LINE("pack_panels(panels + group * " D ", %s + group * " D ", " D ", " D ", " D ", 1);", size,
       kernel_input(kernel, convolution->weights), columns, depth, convolution->columns, columns);
  LINE("}");
  return "panels";
}

void emit_direct(Kernel *kernel, const ConvolutionShape *convolution) {
  Direct direct = direct_geometry(convolution);
  Bands *bands = &direct.bands;
  const Matrices *matrices = &direct.matrices;
  direct.finish = finish_in_registers(kernel, convolution->columns);
  plan_bands(kernel, &direct);
  plan_matrices(kernel, &direct);
  const char *right = group_panels(kernel, &direct), *left, *group = "0";
  if (direct.is_staged) {
    left = bands_scratch(kernel, bands, "padded",
                         bands->band_images * direct.planes * direct.plane_step);
    bands_open(kernel, bands);
    stage_band(kernel, &direct);
  } else {
    bands_open(kernel, bands);
    left = kernel_input(kernel, convolution->sources.items[0]);
    if (!convolution->stage || !convolution->stage->input_lines)
      left = moved(kernel, moved(kernel, left, bands->image, direct.plane_step), bands->line,
                   direct.down.stride * direct.line_step);
  }
  if (convolution->groups > 1) {
    LINE("for (ptrdiff_t group = 0; group < " D "; group++) {", convolution->groups);
    group = "group";
  }
  matrices_multiply(kernel, matrices, bands, &direct.finish,
                    moved(kernel, left, group, convolution->channels / convolution->groups),
                    moved(kernel, right, group, matrices_right_size(matrices)),
                    finish_arguments(kernel, &direct.finish, bands->row, convolution->columns,
                                     moved(kernel, "0", group, matrices->columns)));
  if (convolution->groups > 1) LINE("}");
  bands_close(kernel, bands, &direct.finish);
  finish_in_place(kernel, &direct.finish);
}
