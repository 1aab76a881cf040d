// Folds constant scales and shifts into the constant weights of the product next to them, so that a
// layer with its normalisation is a product and one bias. Strict math has none of it.
//
// Each case comes down to a factor for each weight, which varies along some of the weights' axes.
#include <float.h>
#include <math.h>

#include "base/limits.h"
#include "hlo/passes/match.h"
#include "hlo/passes/passes.h"

enum {
  SHARED_BYTES = 64 << 10, // Larger weights are not copied if something else still needs them.
  LONGEST_FACTOR = 1 << 20,
  // A shift is not moved past a product whose terms it would make this large: they are to cancel.
  GREATEST_TERMS = 1024,
};

typedef struct {
  Value product, x;
  size_t side; // Of the weights.
  const Literal *weights;
} Layer;

// Axis i of the literal runs along axis axes[i] of the weights.
typedef struct {
  const Literal *literal;
  Ints axes;
} Factor;

static bool find_layer(Value product, Layer *layer) {
  if (!is_product(product)) return false;
  size_t side = opcode_of(product) != HLO_DOT || constant_literal(operand_of(product, 1));
  Value weights = operand_of(product, side), x = operand_of(product, !side);
  *layer = (Layer){product, x, side, constant_literal(weights)};
  return layer->weights && layer->weights->count && rank_of(weights) &&
         type_of(weights) == type_of(product) && type_of(x) == type_of(product) &&
         (has_one_user(weights) || byte_size(weights) <= SHARED_BYTES);
}

static Value rebuild(const Layer *layer, Value x, Value weights) {
  return with_operands(layer->product, layer->side ? VALUES(x, weights) : VALUES(weights, x));
}

// Steps through the weights a row at a time, with the place of the row in another array.
typedef struct {
  Ints dims;
  int64_t index[LIMIT_RANK], strides[LIMIT_RANK];
  int64_t offset;
} RowWalk;

// The other array is dense, and has these axes of the weights. Returns its stride along a row.
static size_t start_rows(RowWalk *walk, const Literal *weights, Ints axes) {
  *walk = (RowWalk){weights->shape->dims};
  for (int64_t i = length_of(axes) - 1, stride = 1; i >= 0; i--) {
    walk->strides[axes.items[i]] = stride;
    stride *= walk->dims.items[axes.items[i]];
  }
  return (size_t)walk->strides[walk->dims.count - 1];
}

static void next_row(RowWalk *walk) {
  for (size_t axis = walk->dims.count - 1; axis-- > 0;) {
    walk->offset += walk->strides[axis];
    if (++walk->index[axis] < walk->dims.items[axis]) return;
    walk->offset -= walk->strides[axis] * walk->index[axis];
    walk->index[axis] = 0;
  }
}

// Returns whether all stay finite. A subnormal weight would be slow, and counts for nothing.
#define DEFINE_SCALE_ROW(name, Real, least, greatest, magnitude_of)                                \
  static bool name(void *target, const uint8_t *row, const uint8_t *factors, size_t stride,        \
                   size_t count) {                                                                 \
    int overflows = 0;                                                                             \
    for (size_t i = 0; i < count; i++) {                                                           \
      Real weight, factor;                                                                         \
      memcpy(&weight, row + i * sizeof(Real), sizeof(Real));                                       \
      memcpy(&factor, factors + i * stride * sizeof(Real), sizeof(Real));                          \
      Real scaled = weight * factor, magnitude = magnitude_of(scaled);                             \
      overflows |= !(magnitude <= (greatest));                                                     \
      ((Real *)target)[i] = magnitude < (least) ? 0 : scaled;                                      \
    }                                                                                              \
    return !overflows;                                                                             \
  }

DEFINE_SCALE_ROW(scale_floats, float, FLT_MIN, FLT_MAX, fabsf)
DEFINE_SCALE_ROW(scale_doubles, double, DBL_MIN, DBL_MAX, fabs)

// Large weights are cut from slabs, which get huge pages: page faults are most of this pass's time.
static void *room_for_weights(Rewriter *rewriter, size_t size) {
  enum { SLAB_BYTES = 32 << 20 };
  Buffer *slab = rewriter->state;
  if (size < SHARED_BYTES || size > SLAB_BYTES / 2) return arena_alloc(slab->arena, size);
  if (size > slab->capacity - slab->size)
    *slab = (Buffer){slab->arena, arena_alloc(slab->arena, SLAB_BYTES), 0, SLAB_BYTES};
  void *room = slab->data + slab->size;
  slab->size += (size + 7) & ~(size_t)7;
  return room;
}

static Value scaled_weights(Rewriter *rewriter, const Layer *layer, Factor factor) {
  Builder *builder = rewriter->builder;
  const Literal *weights = layer->weights;
  double greatest = greatest_magnitude(factor.literal);
  if (!(greatest > 1e-15 && greatest < 1e15)) return NULL;
  void *data = room_for_weights(rewriter, literal_byte_size(weights));
  const Literal *result = literal_view(builder->arena, weights->shape, data);
  RowWalk walk;
  size_t stride = start_rows(&walk, weights, factor.axes), length = (size_t)vec_last(&walk.dims);
  for (size_t at = 0; at < weights->count; at += length, next_row(&walk)) {
    void *target = (char *)data + at * type_size(weights->shape->type);
    const uint8_t *row = literal_at(weights, at);
    const uint8_t *factors = literal_at(factor.literal, (size_t)walk.offset);
    bool is_finite = weights->shape->type == TYPE_F64
                         ? scale_doubles(target, row, factors, stride, length)
                     : stride == 1 ? scale_floats(target, row, factors, 1, length)
                                   : scale_floats(target, row, factors, stride, length);
    if (!is_finite) return NULL;
  }
  return constant(builder, result);
}

// The sums of factor times weight, over all the axes of the weights but `kept`.
static Value weighted_sums(Rewriter *rewriter, const Layer *layer, Factor factor, Ints kept) {
  const Literal *weights = layer->weights;
  Ints dims = ints_pick(rewriter->scratch, weights->shape->dims, kept);
  size_t count = (size_t)ints_product(dims);
  double *sums = NEW_ARRAY(rewriter->scratch, double, 2 * count), *magnitudes = sums + count;
  RowWalk from, to;
  size_t from_stride = start_rows(&from, weights, factor.axes);
  size_t to_stride = start_rows(&to, weights, kept), length = (size_t)vec_last(&to.dims);
  for (size_t at = 0; at < weights->count; at += length, next_row(&from), next_row(&to)) {
    for (size_t i = 0; i < length; i++) {
      double term = literal_double(weights, at + i) *
                    literal_double(factor.literal, (size_t)from.offset + i * from_stride);
      size_t sum = (size_t)to.offset + i * to_stride;
      sums[sum] += term;
      if (!((magnitudes[sum] += fabs(term)) <= GREATEST_TERMS)) return NULL;
    }
  }
  return constant_doubles(rewriter->builder, type_of(layer->product), dims, sums);
}

// A fixed value as a factor, if it varies only along `own` axes, which match these of the weights.
static Factor factor_along(Value fixed, Ints own, Ints of_weights) {
  Ints varying = varying_axes(VALUES(fixed));
  int64_t *axes = NEW_ARRAY(arena_of(fixed), int64_t, varying.count);
  for (size_t i = 0; i < varying.count; i++) {
    int64_t at = ints_find(own, varying.items[i]);
    if (at < 0) return (Factor){0};
    axes[i] = of_weights.items[at];
  }
  return (Factor){fixed_literal(fixed), {axes, varying.count}};
}

// The axes of the product that the weights have too, ascending, and which those are in the weights.
static void output_axes(const Layer *layer, Ints *of_product, Ints *of_weights) {
  Builder *builder = builder_of(layer->product);
  if (opcode_of(layer->product) == HLO_CONVOLUTION) {
    const ConvDims *dims = conv_dims_of(layer->product);
    *of_product = (Ints){&dims->output.feature, 1};
    *of_weights = (Ints){&dims->kernel.batch, 1};
    return;
  }
  DotDims dims = dot_dims_of(layer->product);
  Ints own = dot_free_axes(layer->product, layer->side);
  int64_t batch = length_of(dims.lhs_batch);
  int64_t first = layer->side ? rank_of(layer->product) - length_of(own) : batch;
  *of_product = dims_concat(builder, axes_range(builder, 0, batch),
                            axes_range(builder, first, first + length_of(own)));
  *of_weights = dims_concat(builder, layer->side ? dims.rhs_batch : dims.lhs_batch, own);
}

static Factor output_factor(const Layer *layer, Value fixed) {
  Ints of_product, of_weights;
  output_axes(layer, &of_product, &of_weights);
  return factor_along(fixed, of_product, of_weights);
}

// With groups, the input feature that a weight meets depends on its output feature too.
static Factor convolution_input_factor(const Layer *layer, Value fixed) {
  const HloInstruction *made = instruction_of(layer->product);
  const ConvDims *dims = hlo_get(made, ATTR_DIM_LABELS).conv_dims;
  Factor factor = factor_along(fixed, INTS(dims->input.feature), INTS(dims->kernel.feature));
  int64_t groups = hlo_int(made, ATTR_FEATURE_GROUP_COUNT);
  if (!factor.axes.count || groups == 1) return factor;
  int64_t inputs = shape_dim(layer->weights->shape, (size_t)dims->kernel.feature);
  int64_t outputs = shape_dim(layer->weights->shape, (size_t)dims->kernel.batch);
  Value by_group = reshape(as_broadcast(fixed).source, INTS(groups, inputs));
  Value all =
      evaluate(broadcast_in_dim(by_group, INTS(groups, outputs / groups, inputs), INTS(0, 2)));
  if (!all || !constant_literal(all)) return (Factor){0};
  Ints axes = ints_copy(arena_of(fixed), INTS(dims->kernel.batch, dims->kernel.feature));
  return (Factor){constant_literal(all), axes};
}

static Factor input_factor(const Layer *layer, Value fixed) {
  if (opcode_of(layer->product) == HLO_CONVOLUTION) return convolution_input_factor(layer, fixed);
  DotDims dims = dot_dims_of(layer->product);
  Ints lhs = ints_join(arena_of(fixed), dims.lhs_batch, dims.lhs_contracting);
  Ints rhs = ints_join(arena_of(fixed), dims.rhs_batch, dims.rhs_contracting);
  return layer->side ? factor_along(fixed, lhs, rhs) : factor_along(fixed, rhs, lhs);
}

// A fixed value with other dimensions, or NULL if it would have to grow too much.
static Value reshape_fixed(Value fixed, Ints dims) {
  if (ints_equal(dims_of(fixed), dims)) return fixed;
  Value reshaped = reshape_broadcast(fixed, dims, LONGEST_FACTOR);
  if (!reshaped) return NULL;
  Broadcast broadcast = as_broadcast(reshaped);
  Value source = evaluate(broadcast.source);
  if (!source || broadcast.source == reshaped) return source;
  return broadcast_in_dim(source, dims, broadcast.axes);
}

static Value before_reshape(Value x) {
  return is_plain(x, HLO_RESHAPE) && has_one_user(x) ? operand_of(x, 0) : x;
}

// (product + bias), perhaps reshaped, then scaled or shifted by `fixed`.
static Value fold_after(Rewriter *rewriter, HloOpcode opcode, Value operand, Value fixed) {
  Value sum = before_reshape(operand);
  Value bias = is_unshared_step(sum, HLO_ADD) ? operand_of(sum, 1) : NULL;
  Layer layer;
  if (opcode == HLO_ADD && sum == operand) return NULL;
  if (!find_layer(bias ? operand_of(sum, 0) : sum, &layer) || !has_one_user(layer.product))
    return NULL;
  fixed = reshape_fixed(fixed, dims_of(sum));
  Factor factor = fixed ? output_factor(&layer, fixed) : (Factor){0};
  if (!factor.literal) return NULL;
  if (opcode == HLO_ADD) return reshape(add(sum, fixed), dims_of(operand));
  if (bias && !(bias = combine(HLO_MULTIPLY, bias, fixed))) return NULL;
  Value weights = scaled_weights(rewriter, &layer, factor);
  if (!weights) return NULL;
  Value product = rebuild(&layer, layer.x, weights);
  return reshape(bias ? add(product, bias) : product, dims_of(operand));
}

// Padding and holes are not shifted along with the input.
static bool reads_only_its_input(Value product) {
  Window window = window_of(product);
  for (size_t i = 0; i < window.count; i++)
    if (window.items[i].padding_low > 0 || window.items[i].padding_high > 0 ||
        window.items[i].base_dilation != 1)
      return false;
  return true;
}

// Folds the shift or the scale that comes last before a product.
static Value fold_before(Rewriter *rewriter, Value product) {
  Layer layer;
  if (!find_layer(product, &layer) || !element_count(layer.x)) return NULL;
  if (hlo_int(instruction_of(product), ATTR_BATCH_GROUP_COUNT) != 1) return NULL;
  Value link = before_reshape(layer.x);
  bool shifts = is_unshared_step(link, HLO_ADD) && reads_only_its_input(product);
  if (!shifts && !is_unshared_step(link, HLO_MULTIPLY)) return NULL;
  Value fixed = reshape_fixed(operand_of(link, 1), dims_of(layer.x));
  Factor factor = fixed ? input_factor(&layer, fixed) : (Factor){0};
  if (!factor.literal) return NULL;
  Value x = reshape(operand_of(link, 0), dims_of(layer.x));
  if (!shifts) {
    Value weights = scaled_weights(rewriter, &layer, factor);
    return weights ? rebuild(&layer, x, weights) : NULL;
  }
  Ints of_product, of_weights;
  output_axes(&layer, &of_product, &of_weights);
  Value bias = weighted_sums(rewriter, &layer, factor, of_weights);
  if (!bias) return NULL;
  return add(rebuild(&layer, x, operand_of(product, layer.side)),
             broadcast_in_dim(bias, dims_of(product), of_product));
}

static Value fold_into_weights(Rewriter *rewriter, Value value) {
  if (is_product(value)) return fold_before(rewriter, value);
  Value fixed = operand_of(value, 1);
  return fixed_literal(fixed) ? fold_after(rewriter, opcode_of(value), operand_of(value, 0), fixed)
                              : NULL;
}

static bool wants(const HloInstruction *old) {
  ElementType type = old->shape->type;
  if ((type != TYPE_F32 && type != TYPE_F64) || !shape_element_count(old->shape)) return false;
  return is_product((Value)old) || ((old->opcode == HLO_ADD || old->opcode == HLO_MULTIPLY) &&
                                    fixed_literal((Value)old->operands[1]));
}

static void begin(Rewriter *rewriter) {
  Buffer *slab = rewriter->state = NEW(rewriter->scratch, Buffer);
  slab->arena = rewriter->builder->arena;
}

static bool enter(Rewriter *rewriter, const HloComputation *old) {
  (void)old;
  return !rewriter->strict_math;
}

const Pass weights_pass = {"weights",      "scales and shifts folded into weights",
                           wants,          .begin = begin,
                           .enter = enter, .simplify = fold_into_weights};
