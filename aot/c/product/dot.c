// A dot is a batch of matrix products. The left side is read where it is, if its rows are evenly
// spaced and mostly dense. The right side is packed: here if it is constant, else as the model
// runs.
#include "aot/c/product/parts.h"

enum { SHORTEST_RUN = 8 };

typedef struct {
  DotOperand left, right;
  const Literal *weights;
  Matrices matrices;
  Bands bands;
  Finish finish;
  bool gathers_left, gathers_right;
} Dot;

// The step of strides that are at most one loop.
static int64_t only_step(const Strides *strides) {
  return strides->count ? strides->items[0].step : 1;
}

static bool is_dense(const Strides *strides) {
  return strides->count <= 1 && only_step(strides) == 1;
}

// `start`, moved on to the element that `index` counts to.
static const char *moved_along(Kernel *kernel, const char *start, const Strides *strides,
                               const char *index) {
  if (!strcmp(index, "0")) return start;
  int64_t inner = strides_size(strides);
  for (size_t i = 0; i < strides->count; i++) {
    inner /= strides->items[i].count;
    const char *digit = strides->count > 1 && strchr(index, ' ') ? TEXT("(%s)", index) : index;
    if (inner > 1) digit = TEXT("%s / " D, digit, inner);
    if (i > 0) digit = TEXT("%s %% " D, digit, strides->items[i].count);
    start = moved(kernel, start, digit, strides->items[i].step);
  }
  return start;
}

static const char *matrix_of(Kernel *kernel, const DotOperand *operand, const char *image) {
  const char *start =
      moved(kernel, kernel_input(kernel, operand->source), TEXT(D, operand->offset), 1);
  return moved_along(kernel, start, &operand->batch, image);
}

// Copies `count` rows from `first` on into a dense matrix.
static void gather(Kernel *kernel, const char *to, const char *from, const Strides *rows,
                   const char *first, const char *count, const Strides *columns) {
  LINE("for (ptrdiff_t i = 0, next = 0; i < %s; i++) {", count);
  LINE("const float *from = %s;", moved_along(kernel, from, rows, moved(kernel, first, "i", 1)));
  const char *at = "0";
  for (size_t i = 0; i < columns->count; i++) {
    const char *j = kernel_name(kernel, "j");
    LINE("for (ptrdiff_t %s = 0; %s < " D "; %s++) {", j, j, columns->items[i].count, j);
    at = moved(kernel, at, j, columns->items[i].step);
  }
  LINE("%s[next++] = from[%s];", to, at);
  for (size_t i = 0; i <= columns->count; i++) LINE("}");
}

static void plan_left(Kernel *kernel, Dot *dot) {
  const Strides *depth = &dot->left.contracted;
  Stride inner = depth->items[depth->count - 1];
  bool has_runs = depth->count == 2 && inner.step == 1 && inner.count >= SHORTEST_RUN &&
                  depth->items[0].count <= 64 && dot->bands.lines > 1;
  dot->gathers_left = dot->left.free.count > 1 || !(is_dense(depth) || has_runs);
  dot->matrices.step = dot->gathers_left ? strides_size(depth) : only_step(&dot->left.free);
  if (dot->gathers_left || !has_runs) {
    matrices_add_run(kernel, &dot->matrices, 0, strides_size(depth));
    return;
  }
  for (int64_t i = 0; i < depth->items[0].count; i++)
    matrices_add_run(kernel, &dot->matrices, i * depth->items[0].step, inner.count);
}

static const char *left_rows(Kernel *kernel, const Dot *dot) {
  const Bands *bands = &dot->bands;
  const char *left = matrix_of(kernel, &dot->left, bands->image);
  if (!dot->gathers_left) return moved(kernel, left, bands->line, dot->matrices.step);
  gather(kernel, "left", left, &dot->left.free, bands->line, bands->line_count,
         &dot->left.contracted);
  return "left";
}

static const char *right_panels(Kernel *kernel, const Dot *dot) {
  const DotOperand *right = &dot->right;
  int64_t depth = dot->matrices.depth, columns = dot->matrices.columns;
  if (dot->weights)
    return moved(kernel, packed_weights(kernel, &dot->matrices, dot->weights, right),
                 dot->bands.image, matrices_right_size(&dot->matrices));
  const char *from = matrix_of(kernel, right, dot->bands.image);
  if (dot->bands.starts_image) LINE("if (%s) {", dot->bands.starts_image);
  if (dot->gathers_right) {
    gather(kernel, "right", from, &right->contracted, "0", TEXT(D, depth), &right->free);
    LINE("pack_panels(panels, right, " D ", " D ", " D ", 1);", depth, columns, columns);
  } else {
    LINE("pack_panels(panels, %s, " D ", " D ", " D ", " D ");", from, depth,
         only_step(&right->contracted), columns, only_step(&right->free));
  }
  if (dot->bands.starts_image) LINE("}");
  return "panels";
}

// One row meets each element of the right side once, so packing it would double the work.
static bool reads_right_in_place(const Dot *dot) {
  return dot->bands.lines == 1 && !dot->weights && !dot->gathers_right &&
         (is_dense(&dot->right.contracted) ||
          (dot->right.free.count && is_dense(&dot->right.free)));
}

static void multiply_in_place(Kernel *kernel, const Dot *dot, const char *left) {
  const Bands *bands = &dot->bands;
  bool by_columns = is_dense(&dot->right.contracted);
  LINE("gemv_by_%s(%s, %s, " D ", %s, " D ", " D ");", by_columns ? "columns" : "rows", left,
       matrix_of(kernel, &dot->right, bands->image),
       only_step(by_columns ? &dot->right.free : &dot->right.contracted),
       moved(kernel, kernel_output(kernel, 0), bands->row, bands->columns), dot->matrices.depth,
       bands->columns);
}

static Dot plan_dot(Kernel *kernel) {
  Dot dot = {dot_operand(kernel->hero, 0), dot_operand(kernel->hero, 1)};
  // A single column lies in memory as a single row does.
  if (!dot.right.free.count) dot = (Dot){dot.right, dot.left};
  int64_t columns = strides_size(&dot.right.free), rows = strides_size(&dot.left.free);
  if (columns > 1) dot.weights = kernel_constant(kernel, dot.right.source);
  dot.gathers_right = !dot.weights && (dot.right.free.count > 1 || dot.right.contracted.count > 1);
  dot.bands = (Bands){strides_size(&dot.left.batch), rows, 1, columns, .line_multiple = 4};
  dot.matrices = (Matrices){.columns = columns, .out_step = columns};
  plan_left(kernel, &dot);
  dot.matrices.is_narrow = dot.weights && suits_narrow(columns, matrices_run_length(&dot.matrices));
  dot.finish =
      reads_right_in_place(&dot) ? finish_nothing(kernel) : finish_in_registers(kernel, columns);
  dot.bands.work = product_work(kernel->hero, dot.matrices.depth, rows);
  dot.bands.band_lines =
      dot.gathers_left || dot.finish.has_rest ? matrices_band_rows(&dot.matrices) : rows;
  dot.bands.prefers_columns = dot.weights && !dot.finish.has_rest && columns > 2 * rows;
  bands_plan(kernel, &dot.bands);
  return dot;
}

void emit_dot(Kernel *kernel) {
  Dot dot = plan_dot(kernel);
  Bands *bands = &dot.bands;
  int64_t depth = dot.matrices.depth, columns = bands->columns;
  bool is_in_place = reads_right_in_place(&dot);
  if (dot.gathers_left) bands_scratch(kernel, bands, "left", bands->band_lines * depth);
  if (dot.gathers_right) bands_scratch(kernel, bands, "right", depth * columns);
  if (!dot.weights && !is_in_place)
    bands_scratch(kernel, bands, "panels", packed_size(depth, columns));
  bands_open(kernel, bands);
  const char *left = left_rows(kernel, &dot);
  if (is_in_place) {
    multiply_in_place(kernel, &dot, left);
  } else {
    const char *right = right_panels(kernel, &dot);
    matrices_multiply(kernel, &dot.matrices, bands, &dot.finish, left, right,
                      finish_arguments(kernel, &dot.finish, bands->row, columns, "0"));
  }
  bands_close(kernel, bands, &dot.finish);
  finish_in_place(kernel, &dot.finish);
}
