// What the emitters of products share. A result is rows of columns. It is made in bands of rows,
// each of which gets the rest of its epilogue while it is in cache, and threads share the bands or
// the columns. The order of a sum never depends on the number of threads.
#ifndef TFPREP_AOT_C_PRODUCT_PARTS_H
#define TFPREP_AOT_C_PRODUCT_PARTS_H

#include <inttypes.h>

#include "aot/c/kernel.h"
#include "aot/fuse/product.h"
#include "aot/runtime/packing.h"
#include "base/checked.h"

#define LINE(...) kernel_line(kernel, __VA_ARGS__)
#define TEXT(...) kernel_text(kernel, __VA_ARGS__)
#define D "%" PRId64

static inline int64_t least_of(int64_t a, int64_t b) { return a < b ? a : b; }
static inline int64_t most_of(int64_t a, int64_t b) { return a > b ? a : b; }
static inline int64_t round_up_to(int64_t a, int64_t b) { return divide_up(a, b) * b; }

// finish.c

// The start of the epilogue, which the kernels do in registers: clamp(product + bias + addend).
typedef struct {
  const HloInstruction *bias, *addend; // Parameters, or NULL.
  float low, high;
  const HloInstruction *done; // The instruction whose value that is.
  bool has_rest;
} Finish;

// None of the epilogue.
Finish finish_nothing(const Kernel *kernel);
Finish finish_in_registers(const Kernel *kernel, int64_t columns);
// For a kernel that reads each element of the addend before it writes that of the result.
void finish_in_place(Kernel *kernel, const Finish *finish);

// The arguments `bias, addend, out` of a kernel, each moved on to this row and column.
const char *finish_arguments(Kernel *kernel, const Finish *finish, const char *row, int64_t columns,
                             const char *column);
const char *bound_text(Kernel *kernel, float bound);
// The initialiser of a Clamp, which does nothing if `finish` is NULL.
const char *clamp_text(Kernel *kernel, const Finish *finish);

// bands.c

typedef struct Bands Bands;

// The one line that a stage of a chain is to compute, in the image that the chain is at.
typedef struct {
  const Bands *chain;
  const char *line, *row; // The result is written from this row on.
  int64_t input_lines;    // The input is a ring of so many lines; 0 if it is all there.
} Stage;

struct Bands {
  // The rows are images of `lines` lines of `width` rows.
  int64_t images, lines, width, columns;
  int64_t work;       // Multiply-adds in all.
  int64_t band_lines; // As many as suit the cache. bands_plan makes them even, and within an image.
  int64_t line_multiple; // Four suits the tiles, and keeps the few rows of a gemv together.
  bool joins_images;     // Whether a band may be several whole images.
  bool prefers_columns;
  const Stage *stage; // If there is one, its line is the only band.

  // Set by bands_plan.
  int64_t band_images, count, part_columns;
  int threads;

  // C expressions, set by bands_open. `starts_image` holds in a thread's first band of each image.
  const char *part, *image, *image_count, *line, *line_count, *row, *row_count, *starts_image;
  const char *first_column, *end_column;
};

void bands_plan(Kernel *kernel, Bands *bands);
void bands_open(Kernel *kernel, Bands *bands);
// Writes the rest of the epilogue first, unless `finish` is NULL.
void bands_close(Kernel *kernel, const Bands *bands, const Finish *finish);
// Scratch memory of which each thread has its own, under this name. Call it before bands_open.
const char *bands_scratch(Kernel *kernel, const Bands *bands, const char *name, int64_t count);

// `start + index * step`, without what is zero or one.
const char *moved(Kernel *kernel, const char *start, const char *index, int64_t step);

// matrix.c

typedef struct {
  int64_t start, end;
} Run;

// The fields of the runtime's Gemm.
typedef struct {
  int64_t depth, columns;
  Vec(Run) runs;
  int64_t step, width, line_step, height, image_step, out_step;
  int64_t repeats, left_repeat, right_repeat, out_repeat;
  int64_t even_rows; // Not 0 if they are for gemm_small.
  bool is_far;
  bool is_narrow; // For gemm_narrow. Its right side is dense columns, not panels.
} Matrices;

// Adds the next stretch of a row of the left side.
void matrices_add_run(Kernel *kernel, Matrices *matrices, int64_t start, int64_t length);
int64_t matrices_run_length(const Matrices *matrices); // On average.
// How many rows a band should have, if it need not have them all.
int64_t matrices_band_rows(const Matrices *matrices);
// The `even_rows` for calls of up to `rows` rows, or 0 if gemm_small does not suit them.
int64_t matrices_small_rows(const Matrices *matrices, const Bands *bands, int64_t rows);
static inline const char *matrices_function(const Matrices *matrices) {
  return matrices->even_rows ? "gemm_small" : "gemm";
}
// Declares the constants `shape` and `runs` that gemm takes.
void matrices_declare(Kernel *kernel, const Matrices *matrices, const Finish *finish);
// Calls a kind of gemm on a band, or gemv if there are at most three rows in all; `arguments`
// are from finish_arguments.
void matrices_multiply(Kernel *kernel, const Matrices *matrices, const Bands *bands,
                       const Finish *finish, const char *left, const char *right,
                       const char *arguments);

// Whether so few columns, with a left side in runs this long, do better with vectors along the
// depth.
static inline bool suits_narrow(int64_t columns, int64_t run_length) {
  return columns <= GEMM_NARROW_COLUMNS && run_length >= 4 * columns + 4;
}

int64_t packed_size(int64_t depth, int64_t columns);
int64_t matrices_right_size(const Matrices *matrices);
// Each matrix of a constant right side, one after another.
const char *packed_weights(Kernel *kernel, const Matrices *matrices, const Literal *literal,
                           const DotOperand *operand);

// The emitters.

// One spatial dimension of a convolution.
typedef struct {
  int64_t in, out, taps, stride, dilation, padding;
} Axis;

typedef struct {
  int64_t batch, channels, columns, groups;
  Axis axes[MOST_STRIDES];
  size_t rank;
  HloInstructions sources; // Parameters, whose channels side by side are the input.
  const HloInstruction *weights;
  int64_t work;
  const Stage *stage; // Or NULL.
} ConvolutionShape;

ConvolutionShape describe_convolution(const HloInstruction *hero);

// How many of the padded input's elements so many outputs in a row read, from first to last.
static inline int64_t axis_span(Axis axis, int64_t outputs) {
  return (outputs - 1) * axis.stride + (axis.taps - 1) * axis.dilation + 1;
}

static inline bool axis_reads_padding(Axis axis) {
  return axis.padding > 0 || axis_span(axis, axis.out) > axis.in;
}

static inline int64_t channels_of(const HloInstruction *source) {
  return shape_dim(source->shape, shape_rank(source->shape) - 1);
}

// The multiply-adds that it is worth, if each matrix of its left side has `rows` rows.
int64_t product_work(const HloInstruction *product, int64_t depth, int64_t rows);

void emit_dot(Kernel *kernel);
void emit_chain(Kernel *kernel);
void emit_direct(Kernel *kernel, const ConvolutionShape *convolution);
// Whether emit_depthwise is also the best for this one, whose groups have several channels.
bool has_small_groups(const Kernel *kernel, const ConvolutionShape *convolution);
void emit_depthwise(Kernel *kernel, const ConvolutionShape *convolution);
// The side of the tiles with which Winograd's algorithm is fastest, or 0 if the direct one is.
int winograd_side(const ConvolutionShape *convolution);
void emit_winograd(Kernel *kernel, const ConvolutionShape *convolution, int side);

#endif
