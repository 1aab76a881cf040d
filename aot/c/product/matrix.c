// Calls of the runtime's gemm and gemv, and the packing of their constant right sides.
#include "aot/c/product/parts.h"

// In floats: what may be expected to stay in the first and in the second level of cache.
enum { NEAR_CACHE = 4096, FAR_CACHE = 49152 };

void matrices_add_run(Kernel *kernel, Matrices *matrices, int64_t start, int64_t length) {
  matrices->depth += length;
  if (matrices->runs.count && vec_last(&matrices->runs).end == start) {
    length += start - vec_last(&matrices->runs).start;
    start = vec_pop(&matrices->runs).start;
  }
  // A pass ends only where a run does.
  for (; length > GEMM_PASS_DEPTH * 3 / 2; start += GEMM_PASS_DEPTH, length -= GEMM_PASS_DEPTH)
    vec_push(kernel->arena, &matrices->runs, (Run){start, start + GEMM_PASS_DEPTH});
  vec_push(kernel->arena, &matrices->runs, (Run){start, start + length});
}

int64_t matrices_run_length(const Matrices *matrices) {
  return matrices->depth / (int64_t)matrices->runs.count;
}

static bool has_dense_rows(const Matrices *matrices) {
  for (size_t i = 0, at = 0; i < matrices->runs.count; at = (size_t)matrices->runs.items[i++].end) {
    if ((size_t)matrices->runs.items[i].start != at) return false;
  }
  return true;
}

// A small right side stays in cache, and is best met by few rows at a time, which then stay nearer
// still. A large one is fetched again for each block.
static int64_t block_rows(const Matrices *matrices) {
  int64_t depth = least_of(matrices->depth, GEMM_PASS_DEPTH);
  int64_t rows = packed_size(matrices->depth, matrices->columns) <= FAR_CACHE
                     ? NEAR_CACHE / (depth + matrices->columns)
                     : most_of(FAR_CACHE / depth, 96);
  return least_of(round_up_to(most_of(rows, 1), 24), GEMM_MOST_ROWS);
}

int64_t matrices_band_rows(const Matrices *matrices) {
  return most_of(block_rows(matrices), round_up_to(NEAR_CACHE / matrices->columns, 24));
}

// It has no prefetching, and no passes over the depth. Its tiles end where a line does, so a line
// must fill a few of them, unless it is all that there is.
int64_t matrices_small_rows(const Matrices *matrices, const Bands *bands, int64_t rows) {
  enum { LEAST_LINE = 10 };
  if (matrices->is_narrow || bands->part_columns < bands->columns ||
      matrices->depth > GEMM_PASS_DEPTH)
    return 0;
  int64_t size = packed_size(matrices->depth, matrices->columns);
  int64_t line = matrices->width ? matrices->width : rows;
  bool is_whole =
      line == rows && line <= GEMM_SMALL_ROWS && bands->count == 1 && !matrices->repeats;
  bool suits = is_whole ? size <= (int64_t)4 * FAR_CACHE
                        : line >= LEAST_LINE && size <= (int64_t)2 * NEAR_CACHE;
  return suits ? line : 0;
}

void matrices_declare(Kernel *kernel, const Matrices *matrices, const Finish *finish) {
  Buffer runs = {.arena = kernel->arena};
  for (size_t i = 0; i < matrices->runs.count; i++)
    buffer_format(&runs, "%s{" D ", " D "}", i ? i % 6 ? ", " : ",\n" : "",
                  matrices->runs.items[i].start, matrices->runs.items[i].end);
  LINE("static const GemmRun runs[] = {%s};", buffer_text(&runs));
  LINE("static const Gemm shape = {");
  LINE(".depth = " D ", .runs = %zu, .step = " D ", .out_step = " D ", .block_rows = " D ",",
       matrices->depth, matrices->runs.count, matrices->step, matrices->out_step,
       block_rows(matrices));
  if (matrices->width)
    LINE(".width = " D ", .line_step = " D ", .height = " D ", .image_step = " D ",",
         matrices->width, matrices->line_step, matrices->height, matrices->image_step);
  if (matrices->even_rows) LINE(".even_rows = " D ",", matrices->even_rows);
  if (matrices->repeats)
    LINE(".repeats = " D ", .left_repeat = " D ", .right_repeat = " D ", .out_repeat = " D ",",
         matrices->repeats, matrices->left_repeat, matrices->right_repeat, matrices->out_repeat);
  LINE(".clamp = %s, .is_far = %d,", clamp_text(kernel, finish), matrices->is_far);
  LINE("};");
}

void matrices_multiply(Kernel *kernel, const Matrices *matrices, const Bands *bands,
                       const Finish *finish, const char *left, const char *right,
                       const char *arguments) {
  const char *end =
      matrices->columns < bands->columns ? TEXT(D, matrices->columns) : bands->end_column;
  int64_t rows = (bands->joins_images ? bands->images : 1) * bands->lines * bands->width;
  bool is_even = rows == 1 || (!matrices->width && (bands->images == 1 || !bands->joins_images));
  if (rows <= 3 && is_even && has_dense_rows(matrices) && !matrices->is_narrow) {
    LINE("static const Gemm shape = {.depth = " D ", .step = " D ", .out_step = " D
         ", .clamp = %s};",
         matrices->depth, matrices->step, matrices->out_step, clamp_text(kernel, finish));
    LINE("gemv" D "(&shape, %s, %s, %s, %s, %s);", rows, left, right, arguments,
         bands->first_column, end);
    return;
  }
  Matrices placed = *matrices;
  placed.is_far =
      !bands->stage && shape_element_count(kernel->hero->shape) > (int64_t)2 * FAR_CACHE;
  placed.even_rows =
      matrices_small_rows(matrices, bands, bands->band_images * bands->band_lines * bands->width);
  matrices_declare(kernel, &placed, finish);
  if (matrices->is_narrow)
    LINE("gemm_narrow" D "(&shape, runs, %s, %s, %s, %s);", matrices->columns, left, right,
         arguments, bands->row_count);
  else
    LINE("%s(&shape, runs, %s, %s, %s, %s, %s, %s);", matrices_function(&placed), left, right,
         arguments, bands->row_count, bands->first_column, end);
}

int64_t packed_size(int64_t depth, int64_t columns) { return depth * round_up_to(columns, PANEL); }

int64_t matrices_right_size(const Matrices *matrices) {
  return matrices->is_narrow ? matrices->depth * matrices->columns
                             : packed_size(matrices->depth, matrices->columns);
}

static int64_t offset_at(const Strides *strides, int64_t index) {
  if (strides->count == 1) return index * strides->items[0].step;
  int64_t offset = 0;
  for (size_t i = strides->count; i-- > 0; index /= strides->items[i].count)
    offset += index % strides->items[i].count * strides->items[i].step;
  return offset;
}

static void pack_panel(float *to, const Literal *literal, const DotOperand *operand, int64_t start,
                       int64_t first_column) {
  int64_t offsets[PANEL] = {0}, depth = strides_size(&operand->contracted);
  int64_t count = least_of(PANEL, strides_size(&operand->free) - first_column);
  bool is_dense = count == PANEL;
  for (int64_t j = 0; j < count; j++) {
    offsets[j] = offset_at(&operand->free, first_column + j);
    is_dense &= offsets[j] == offsets[0] + j;
  }
  for (int64_t k = 0; k < depth; k++, to += PANEL) {
    const uint8_t *row = literal->data + 4 * (start + offset_at(&operand->contracted, k));
    if (is_dense) memcpy(to, row + 4 * offsets[0], sizeof(float) * PANEL);
    for (int64_t j = 0; j < count && !is_dense; j++) memcpy(to + j, row + 4 * offsets[j], 4);
  }
}

static void pack_column(float *to, const Literal *literal, const DotOperand *operand, int64_t start,
                        int64_t column) {
  start += offset_at(&operand->free, column);
  for (int64_t k = 0, depth = strides_size(&operand->contracted); k < depth; k++)
    memcpy(to + k, literal->data + 4 * (start + offset_at(&operand->contracted, k)), 4);
}

static void describe_strides(Buffer *out, const Strides *strides) {
  buffer_append_byte(out, ';');
  for (size_t i = 0; i < strides->count; i++)
    buffer_format(out, " " D "x" D, strides->items[i].count, strides->items[i].step);
}

const char *packed_weights(Kernel *kernel, const Matrices *matrices, const Literal *literal,
                           const DotOperand *operand) {
  Buffer layout = {.arena = kernel->arena};
  int64_t width = matrices->is_narrow ? 1 : PANEL;
  buffer_format(&layout, "panels of " D " from " D, width, operand->offset);
  describe_strides(&layout, &operand->batch);
  describe_strides(&layout, &operand->contracted);
  describe_strides(&layout, &operand->free);
  int64_t batch = strides_size(&operand->batch);
  void *fill;
  const char *name = kernel_weights(kernel, literal, buffer_text(&layout), TYPE_F32,
                                    batch * matrices_right_size(matrices), &fill);
  float *to = fill;
  for (int64_t i = 0; to && i < batch; i++) {
    for (int64_t n = 0; n < matrices->columns; n += width, to += matrices->depth * width)
      (matrices->is_narrow ? pack_column : pack_panel)(
          to, literal, operand, operand->offset + offset_at(&operand->batch, i), n);
  }
  return name;
}
