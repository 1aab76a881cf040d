// Pooling and its gradients. Each rule's variant is the rank of its input.
#include "tf2xla/ops/nn/taps.h"

// A window over all the axes, since a pool may also run across features. The V2 ops have their
// sizes and strides as their last two inputs.
static Window pool_window(Lowering *op, Ints dims) {
  int64_t rank = length_of(dims);
  bool has_attrs = has_attr(op, "ksize") || op->input_count < 3;
  Ints sizes = has_attrs ? ints_attr_of_length(op, "ksize", rank)
                         : ints_input_of_length(op, op->input_count - 2, rank);
  Ints strides = has_attrs ? ints_attr_of_length(op, "strides", rank)
                           : ints_input_of_length(op, op->input_count - 1, rank);
  image_axes(op, rank); // Refuses the formats that split the features.
  Ints all = axes_range(op->builder, 0, rank);
  return (Window){padded_window(op, dims, all, sizes, strides, NO_INTS), all.count};
}

typedef struct {
  Value x;
  Window window;
  Ints result;
} Pool;

static Pool pool_of(Lowering *op) {
  Value x = input_of_rank(op, 0, op->rule->variant);
  Window window = pool_window(op, dims_of(x));
  return (Pool){x, window, windowed_dims(op->builder, dims_of(x), window)};
}

// Across a flat image, TensorFlow starts from the least finite number and passes over a NaN.
static void lower_max_pool(Lowering *op) {
  Pool pool = pool_of(op);
  ElementType type = type_of(pool.x);
  bool is_flat = rank_of(pool.x) == 4 && pool.window.items[image_axes(op, 4).feature].size == 1;
  Value least = is_flat ? lowest_finite_value(op->builder, type) : lowest_value(op->builder, type);
  if (is_flat && type_is(type, KIND_FLOAT)) pool.x = choose(is_nan(pool.x), least, pool.x);
  Scope *greatest = reducer(op->builder, HLO_MAXIMUM, type);
  set_output(op, 0,
             reduce_window_many(VALUES(pool.x), VALUES(least), greatest, pool.window).items[0]);
}

// Each element's row-major position among the axes from `first` on.
static Value flat_positions(Value x, ElementType type, int64_t first) {
  Builder *builder = builder_of(x);
  Ints counted = dims_from(builder, dims_of(x), first);
  Value positions = iota(builder, type, INTS(dims_product(builder, counted)), 0);
  return broadcast_to(reshape(positions, counted), dims_of(x));
}

// Of two (value, position) pairs, the greater, or of equal ones the earlier. NaN is the greatest.
static Scope *first_greatest(Builder *builder, ElementType type, ElementType position_type) {
  computation_open(builder, "first_greatest");
  Value a = scalar_parameter(builder, type), a_at = scalar_parameter(builder, position_type);
  Value b = scalar_parameter(builder, type), b_at = scalar_parameter(builder, position_type);
  Value wins_tie = bit_and(equal(a, b), less(a_at, b_at));
  Value wins = bit_or(bit_or(greater(a, b), is_nan(a)), wins_tie);
  return computation_close(tuple(builder, VALUES(choose(wins, a, b), choose(wins, a_at, b_at))));
}

// Each window's greatest value, and its position among the axes from `first` on.
static Values find_greatest(const Pool *pool, ElementType position_type, int64_t first) {
  Builder *builder = builder_of(pool->x);
  ElementType type = type_of(pool->x);
  Value positions = flat_positions(pool->x, position_type, first);
  Values initial = VALUES(lowest_value(builder, type), highest_value(builder, position_type));
  return reduce_window_many(VALUES(pool->x, positions), initial,
                            first_greatest(builder, type, position_type), pool->window);
}

static bool is_padded(Window window) {
  for (size_t i = 0; i < window.count; i++)
    if (window.items[i].padding_low || window.items[i].padding_high) return true;
  return false;
}

// The first greatest element of each window takes the gradient.
static void lower_max_pool_gradient(Lowering *op) {
  Builder *builder = op->builder;
  Pool pool = pool_of(op);
  input_of_dims(op, 1, pool.result);
  Value dy = input_of_dims(op, 2, pool.result);
  if (!element_count(dy)) {
    set_output(op, 0, full_like(pool.x, 0));
    return;
  }
  if (is_padded(pool.window)) { // There the XLA of JAX 0.9 gives select-and-scatter another answer.
    Value positions = flatten(find_greatest(&pool, TYPE_S64, 0).items[1]);
    set_output(
        op, 0,
        reshape(sum_taps(flatten(dy), 0, positions, element_count(pool.x)), dims_of(pool.x)));
    return;
  }
  computation_open(builder, "keep_first_greatest");
  Value held = scalar_parameter(builder, type_of(dy)),
        next = scalar_parameter(builder, type_of(dy));
  Scope *selector = computation_close(greater_equal(held, next));
  Scope *sum = reducer(builder, HLO_ADD, type_of(dy));
  set_output(op, 0, select_and_scatter(pool.x, dy, scalar_like(dy, 0), selector, sum, pool.window));
}

// In three dimensions TensorFlow gives the gradient to every element this close to the greatest.
static const double tie_margin = 1e-5;

static void lower_max_pool_3d_gradient(Lowering *op) {
  Pool pool = pool_of(op);
  Value y = expand_dims(input_of_dims(op, 1, pool.result), -1);
  Value dy = expand_dims(widen(input_of_dims(op, 2, pool.result)), -1);
  Value gaps = absolute(subtract(window_taps(pool.x, scalar_like(y, 0), pool.window), y));
  Value taps = choose(less(gaps, scalar_like(y, tie_margin)), dy, scalar_like(dy, 0));
  set_converted_output(op, 0, sum_window_taps(taps, dims_of(pool.x), pool.window));
}

static void lower_max_pool_with_argmax(Lowering *op) {
  Pool pool = pool_of(op);
  Values best = find_greatest(&pool, output_type(op, 1), !bool_attr(op, "include_batch_in_index"));
  set_output(op, 0, best.items[0]);
  set_output(op, 1, best.items[1]);
}

// The argmax input, as a vector of positions in the whole batch.
static Value argmax_positions(Lowering *op, const Pool *pool) {
  Builder *builder = op->builder;
  Value positions = convert(input_of_dims(op, 2, pool->result), TYPE_S64);
  if (bool_attr(op, "include_batch_in_index")) return flatten(positions);
  int64_t image_size = dims_product(builder, dims_from(builder, dims_of(pool->x), 1));
  Value image = iota(builder, TYPE_S64, pool->result, 0);
  return flatten(add(positions, multiply(image, scalar_int(builder, TYPE_S64, image_size))));
}

static void lower_argmax_gradient(Lowering *op) {
  Pool pool = pool_of(op);
  Value dy = flatten(input_of_dims(op, 1, pool.result));
  Value dx = sum_taps(dy, 0, argmax_positions(op, &pool), element_count(pool.x));
  set_output(op, 0, reshape(dx, dims_of(pool.x)));
}

static void lower_argmax_second_gradient(Lowering *op) {
  Pool pool = pool_of(op);
  Value ddx = flatten(input_of_dims(op, 1, dims_of(pool.x)));
  set_output(op, 0, reshape(read_taps(ddx, 0, argmax_positions(op, &pool)), pool.result));
}

// Reads the incoming gradient where each window first has its result, or gives zero if nowhere.
static void lower_max_pool_second_gradient(Lowering *op) {
  Pool pool = pool_of(op);
  Value y = expand_dims(input_of_dims(op, 1, pool.result), -1);
  Value ddx = input_of_dims(op, 2, dims_of(pool.x));
  Value nowhere = scalar_int(op->builder, TYPE_S64, element_count(ddx));
  Value positions = window_taps(flat_positions(ddx, TYPE_S64, 0), nowhere, pool.window);
  Value matches = equal(window_taps(pool.x, scalar_like(y, 0), pool.window), y);
  Value first = reduce(HLO_MINIMUM, choose(matches, positions, nowhere), INTS(rank_of(ddx)));
  Value with_zero = pad_axis(flatten(ddx), scalar_like(ddx, 0), 0, 0, 1);
  set_output(op, 0, reshape(read_taps(with_zero, 0, flatten(first)), pool.result));
}

// How many elements of `x` each window covers, padding aside, in a shape that broadcasts.
static Value window_counts(Value x, Window window) {
  Builder *builder = builder_of(x);
  WindowDimension *padded = window_new(builder, rank_of(x));
  Ints dims = dims_filled(builder, rank_of(x), 1);
  double whole = 1;
  for (int64_t axis = 0; axis < rank_of(x); axis++) {
    const WindowDimension *each = &window.items[axis];
    if (each->padding_low || each->padding_high) {
      padded[axis] = *each;
      dims = dims_with(builder, dims, axis, dim(x, axis));
    } else {
      whole *= (double)each->size;
    }
  }
  if (!is_padded(window)) return scalar_like(x, whole);
  return reduce_window(HLO_ADD, full(builder, type_of(x), dims, whole),
                       (Window){padded, dims.count});
}

static void lower_average_pool(Lowering *op) {
  Pool pool = pool_of(op);
  Value x = widen(pool.x), sums = reduce_window(HLO_ADD, x, pool.window);
  set_output(op, 0, convert(divide(sums, window_counts(x, pool.window)), type_of(pool.x)));
}

// Gives each element of an array of shape `dims` the sum of the `shares` of the windows over it.
static Value spread_shares(Value shares, Ints dims, Window window) {
  Builder *builder = builder_of(shares);
  IntVec low = {0}, high = {0}, gaps = {0};
  WindowDimension *plain = window_new(builder, length_of(dims));
  for (size_t axis = 0; axis < dims.count; axis++) {
    WindowDimension back = transposed_window(builder, &window.items[axis], dims.items[axis]);
    vec_push(builder->arena, &low, back.padding_low);
    vec_push(builder->arena, &high, back.padding_high);
    vec_push(builder->arena, &gaps, back.base_dilation - 1);
    plain[axis].size = back.size;
  }
  Value spaced = pad(shares, scalar_like(shares, 0), INTS_OF(low), INTS_OF(high), INTS_OF(gaps));
  return reduce_window(HLO_ADD, spaced, (Window){plain, dims.count});
}

static void lower_average_pool_gradient(Lowering *op) {
  ints_input_of_length(op, 0, op->rule->variant);
  Ints dims = shape_input(op, 0);
  Window window = pool_window(op, dims);
  Value dy = widen(input_of_dims(op, 1, windowed_dims(op->builder, dims, window)));
  Value dx = full(op->builder, type_of(dy), dims, 0);
  if (element_count(dy)) dx = spread_shares(divide(dy, window_counts(dx, window)), dims, window);
  set_converted_output(op, 0, dx);
}

const LoweringRule pooling_rules[] = {
    {"AvgPool", lower_average_pool, FLOATING, .variant = 4},
    {"AvgPool3D", lower_average_pool, FLOATING, .variant = 5},
    {"AvgPool3DGrad", lower_average_pool_gradient, FLOATING, .variant = 5},
    {"AvgPoolGrad", lower_average_pool_gradient, FLOATING, .variant = 4},
    {"MaxPool", lower_max_pool, REAL | QUANTIZED, .variant = 4},
    {"MaxPool3D", lower_max_pool, FLOATING, .variant = 5},
    {"MaxPool3DGrad", lower_max_pool_3d_gradient, FLOATING, .variant = 5},
    {"MaxPool3DGradGrad", lower_max_pool_second_gradient, REAL, .variant = 5},
    {"MaxPoolGrad", lower_max_pool_gradient, REAL, .variant = 4},
    {"MaxPoolGradGrad", lower_max_pool_second_gradient, REAL, .variant = 4},
    {"MaxPoolGradGradV2", lower_max_pool_second_gradient, REAL, .variant = 4},
    {"MaxPoolGradGradWithArgmax", lower_argmax_second_gradient, REAL, .variant = 4},
    {"MaxPoolGradV2", lower_max_pool_gradient, REAL, .variant = 4},
    {"MaxPoolGradWithArgmax", lower_argmax_gradient, REAL, .variant = 4},
    {"MaxPoolV2", lower_max_pool, REAL | QUANTIZED, .variant = 4},
    {"MaxPoolWithArgmax", lower_max_pool_with_argmax, REAL, .variant = 4},
    {0},
};
