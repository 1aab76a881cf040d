#include "aot/fuse/product.h"

// Below this many multiply-adds for each matrix of a batch, a call costs more than it saves.
// That is more where there are many matrices, each of which must be packed.
enum { LEAST_WORK = 64, LEAST_BATCHED_WORK = 512 };

enum { MOST_MOVES = 6 }; // How many transposes, slices and reshapes in a row are looked through.

// An array as strides over its source, outermost first, each of which belongs to one axis.
typedef struct {
  const HloInstruction *source;
  int64_t offset;
  Stride strides[MOST_STRIDES];
  int64_t axes[MOST_STRIDES];
  size_t count;
} View;

int64_t strides_size(const Strides *strides) {
  int64_t size = 1;
  for (size_t i = 0; i < strides->count; i++) size *= strides->items[i].count;
  return size;
}

static void strides_append(Strides *strides, Stride next) {
  Stride *last = strides->count ? &strides->items[strides->count - 1] : NULL;
  if (last && last->step == next.count * next.step)
    *last = (Stride){last->count * next.count, next.step};
  else strides->items[strides->count++] = next;
}

static bool view_append(View *view, size_t axis, Stride stride) {
  if (stride.count == 1) return true;
  if (view->count == MOST_STRIDES) return false;
  view->axes[view->count] = (int64_t)axis;
  view->strides[view->count++] = stride;
  return true;
}

static void append_axis(Strides *strides, const View *view, int64_t axis) {
  for (size_t i = 0; i < view->count; i++) {
    if (view->axes[i] == axis) strides_append(strides, view->strides[i]);
  }
}

// Deals the strides out to the dimensions of a shape, which fails if one would have to be cut at a
// place that does not divide it.
static bool deal(Strides all, const Shape *shape, View *view) {
  Stride *next = all.items;
  for (size_t axis = 0; axis < shape_rank(shape); axis++) {
    for (int64_t wanted = shape_dim(shape, axis); wanted > 1;) {
      int64_t count = wanted < next->count ? wanted : next->count;
      if (wanted % count || next->count % count) return false;
      wanted /= count;
      next->count /= count;
      if (!view_append(view, axis, (Stride){count, next->count * next->step})) return false;
      next += next->count == 1;
    }
  }
  return true;
}

static bool is_move(const HloInstruction *instruction) {
  return instruction->opcode == HLO_RESHAPE || instruction->opcode == HLO_TRANSPOSE ||
         instruction->opcode == HLO_SLICE;
}

static bool apply_move(const HloInstruction *move, const View *from, View *to) {
  *to = (View){from->source, from->offset};
  if (move->opcode == HLO_RESHAPE) {
    Strides all = {0};
    for (size_t i = 0; i < from->count; i++) strides_append(&all, from->strides[i]);
    return deal(all, move->shape, to);
  }
  for (size_t axis = 0; axis < shape_rank(move->shape); axis++) {
    bool is_slice = move->opcode == HLO_SLICE;
    int64_t size = shape_dim(move->shape, axis);
    Strides along = {0};
    append_axis(&along, from,
                is_slice ? (int64_t)axis : hlo_ints(move, ATTR_DIMENSIONS).items[axis]);
    if (is_slice && size != strides_size(&along)) {
      if (along.count != 1) return false;
      SliceDimension slice = hlo_get(move, ATTR_SLICE).slice.items[axis];
      to->offset += slice.start * along.items[0].step;
      along.items[0] = (Stride){size, size > 1 ? along.items[0].step * slice.stride : 0};
    }
    for (size_t i = 0; i < along.count; i++) view_append(to, axis, along.items[i]);
  }
  return true;
}

// Looks through as many as it can of the `most` nearest moves.
static View view_of(const HloInstruction *instruction, int most) {
  const HloInstruction *moves[MOST_MOVES + 1] = {instruction};
  int count = 0;
  for (; count < most && is_move(moves[count]) &&
         shape_rank(hlo_operand_shape(moves[count], 0)) <= MOST_STRIDES;
       count++)
    moves[count + 1] = moves[count]->operands[0];
  for (;; count--) {
    View view = {moves[count]};
    deal((Strides){{{shape_element_count(view.source->shape), 1}}, 1}, view.source->shape, &view);
    int left = count;
    for (View next; left > 0 && apply_move(moves[left - 1], &view, &next); left--) view = next;
    if (left == 0) return view;
  }
}

DotOperand dot_operand(const HloInstruction *dot, size_t index) {
  View view = view_of(dot->operands[index], MOST_MOVES);
  Ints batch = hlo_ints(dot, index ? ATTR_RHS_BATCH_DIMS : ATTR_LHS_BATCH_DIMS);
  Ints contracted = hlo_ints(dot, index ? ATTR_RHS_CONTRACTING_DIMS : ATTR_LHS_CONTRACTING_DIMS);
  DotOperand operand = {view.source, view.offset};
  for (size_t i = 0; i < batch.count; i++) append_axis(&operand.batch, &view, batch.items[i]);
  for (size_t i = 0; i < contracted.count; i++)
    append_axis(&operand.contracted, &view, contracted.items[i]);
  for (size_t i = 0; i < view.count; i++) {
    if (!ints_contain(batch, view.axes[i]) && !ints_contain(contracted, view.axes[i]))
      strides_append(&operand.free, view.strides[i]);
  }
  return operand;
}

static bool dot_has_kernel(const HloInstruction *dot) {
  DotOperand left = dot_operand(dot, 0), right = dot_operand(dot, 1);
  int64_t depth = strides_size(&left.contracted);
  int64_t results = strides_size(&left.free) * strides_size(&right.free);
  int64_t least = strides_size(&left.batch) > 1 ? LEAST_BATCHED_WORK : LEAST_WORK;
  return depth > 1 && results >= (least + depth - 1) / depth;
}

static bool counts_from(Ints axes, int64_t first) {
  for (size_t i = 0; i < axes.count; i++) {
    if (axes.items[i] != first + (int64_t)i) return false;
  }
  return true;
}

static bool has_features_last(ConvSide side) {
  return side.batch == 0 && counts_from(side.spatial, 1);
}

static bool convolution_has_kernel(const HloInstruction *convolution) {
  const ConvDims *dims = hlo_get(convolution, ATTR_DIM_LABELS).conv_dims;
  Window window = hlo_get(convolution, ATTR_WINDOW).window;
  if (hlo_int(convolution, ATTR_BATCH_GROUP_COUNT) != 1 || !has_features_last(dims->input) ||
      !has_features_last(dims->output) || !counts_from(dims->kernel.spatial, 0) ||
      dims->kernel.feature > dims->kernel.batch)
    return false;
  // Padding is written out, so it must be in proportion to the work.
  double padded = 1, touched = 1;
  for (size_t i = 0; i < window.count; i++) {
    WindowDimension axis = window.items[i];
    if (axis.reversed || axis.base_dilation != 1 || axis.padding_low < 0 || axis.padding_high < 0)
      return false;
    double size = (double)shape_dim(hlo_operand_shape(convolution, 0), i + 1);
    if ((double)axis.stride > 0x1p30 || (double)axis.window_dilation > 0x1p30) return false;
    padded *= size + (double)axis.padding_low + (double)axis.padding_high;
    touched *= size + (double)shape_dim(convolution->shape, i + 1) + (double)axis.size;
  }
  return padded <= 16 * touched + 4096;
}

static bool is_plain_f32(const Shape *shape) {
  return shape->type == TYPE_F32 && shape_rank(shape) <= MOST_STRIDES &&
         shape_element_count(shape) > 0;
}

bool product_has_kernel(const HloInstruction *product) {
  if ((product->opcode != HLO_DOT && product->opcode != HLO_CONVOLUTION) ||
      product->operand_count != 2 || !is_plain_f32(product->shape) ||
      !is_plain_f32(hlo_operand_shape(product, 0)) || !is_plain_f32(hlo_operand_shape(product, 1)))
    return false;
  return product->opcode == HLO_DOT ? dot_has_kernel(product) : convolution_has_kernel(product);
}

bool convolution_is_depthwise(const HloInstruction *convolution) {
  const Shape *input = hlo_operand_shape(convolution, 0);
  int64_t groups = hlo_int(convolution, ATTR_FEATURE_GROUP_COUNT);
  return groups > 1 && groups == shape_dim(input, shape_rank(input) - 1);
}

// Each piece costs a call, which a long list of narrow ones would not repay.
static bool joins_features(const HloInstruction *join) {
  if (join->opcode != HLO_CONCATENATE || join->operand_count > 8) return false;
  for (size_t i = 0; i < join->operand_count; i++) {
    if (shape_element_count(hlo_operand_shape(join, i)) == 0) return false;
  }
  return hlo_ints(join, ATTR_DIMENSIONS).items[0] == (int64_t)shape_rank(join->shape) - 1;
}

// Whether the view of `start` passes from `user` through `operand` (1), ends there (-1), or
// neither.
static int view_at(const HloInstruction *product, const HloInstruction *start,
                   const HloInstruction *user, const HloInstruction *operand) {
  const HloInstruction *source = view_of(start, MOST_MOVES).source, *previous = product;
  for (const HloInstruction *move = start;; previous = move, move = move->operands[0]) {
    if (move == operand && previous == user) return move == source ? -1 : 1;
    if (move == source) return 0;
  }
}

bool product_absorbs(const HloInstruction *product, const HloInstruction *user,
                     const HloInstruction *operand) {
  // Where the two sides share moves, both must be able to go on.
  if (product->opcode == HLO_DOT)
    return view_at(product, product->operands[0], user, operand) +
               view_at(product, product->operands[1], user, operand) >
           0;
  return user == product && operand == product->operands[0] && operand != product->operands[1] &&
         joins_features(operand) && !convolution_is_depthwise(product);
}
