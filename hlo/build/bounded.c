// Sizes, masks, and moving the elements that are in use.
#include "hlo/build/bounded.h"

#include "hlo/build/constant.h"
#include "hlo/build/dims.h"
#include "hlo/build/elementwise.h"
#include "hlo/build/fold.h"
#include "hlo/build/movement.h"

static bool is_number(Value x, double number) {
  return is_constant(x) && interval_of(x).least == number && interval_of(x).most == number;
}

static Value simplified(Value x) {
  Interval known = interval_of(x);
  return interval_is_point(known) ? int_like(x, (int64_t)known.least) : x;
}

Value index_add(Value a, Value b) {
  return is_number(a, 0) ? b : is_number(b, 0) ? a : simplified(add(a, b));
}

Value index_subtract(Value a, Value b) { return is_number(b, 0) ? a : simplified(subtract(a, b)); }

Value index_multiply(Value a, Value b) {
  return is_number(a, 1) ? b : is_number(b, 1) ? a : simplified(multiply(a, b));
}

Value index_min(Value a, Value b) {
  Interval gap = interval_of_difference(a, b);
  return gap.most <= 0 ? a : gap.least >= 0 ? b : minimum(a, b);
}

Value index_max(Value a, Value b) {
  Interval gap = interval_of_difference(a, b);
  return gap.least >= 0 ? a : gap.most <= 0 ? b : maximum(a, b);
}

Value index_divide_up(Value a, int64_t divisor) {
  if (divisor == 1) return a;
  if (divisor > INT32_MAX / 2) return index_min(a, int_like(a, 1));
  return simplified(divide(add(a, int_like(a, divisor - 1)), int_like(a, divisor)));
}

Extent extent_within(Value size, int64_t bound) {
  Interval own = interval_of(size);
  Interval known = {fmin(fmax(own.least, 0), (double)bound),
                    fmin(fmax(own.most, 0), (double)bound)};
  if (interval_is_point(known)) return (Extent){(int64_t)known.least};
  if (known.most > INT32_MAX)
    builder_fail(builder_of(size), "a size that varies may reach %.0f, which s32 cannot hold",
                 known.most);
  // What holds of a size need not hold of the number where it serves as none, so it gets a copy.
  if (type_of(size) != TYPE_S32) size = convert(size, TYPE_S32);
  else if (known.least != own.least || known.most != own.most) size = unary(HLO_COPY, size);
  else return (Extent){(int64_t)known.most, size};
  return (Extent){(int64_t)known.most, assume_interval(size, known)};
}

Value extent_value(Builder *builder, Extent extent) {
  if (extent.size) return extent.size;
  if (extent.bound > INT32_MAX)
    builder_fail(builder, "the size %lld does not fit in s32", (long long)extent.bound);
  return scalar_int(builder, TYPE_S32, extent.bound);
}

Extent extent_agreed(Extent a, Extent b) {
  if (!a.size || !b.size) return a.size ? b : a;
  return b.bound < a.bound ? b : a;
}

bool extents_equal(Extent a, Extent b) {
  if (!a.size || !b.size) return !a.size && !b.size && a.bound == b.bound;
  Interval gap = interval_of_difference(a.size, b.size);
  return gap.least == 0 && gap.most == 0;
}

static bool may_be_one(Value size) {
  return interval_of(size).least <= 1 && interval_of(size).most >= 1;
}

Extent extent_broadcast(Extent a, Extent b) {
  if (!a.size && a.bound == 1) return b;
  if (!b.size && b.bound == 1) return a;
  if (!a.size || !b.size || extents_equal(a, b)) return extent_agreed(a, b);
  if (!may_be_one(a.size)) return a;
  if (!may_be_one(b.size)) return b;
  return (Extent){size_max(a.bound, b.bound),
                  choose(equal(a.size, int_like(a.size, 1)), b.size, a.size)};
}

void extents_append(Extents *list, Bounded x, int64_t begin, int64_t end) {
  for (int64_t axis = begin; axis < end; axis++)
    vec_push(builder_of(x.data)->arena, list, extent_of(x, axis));
}

Extents extents_of(Bounded x) {
  Extents list = {0};
  extents_append(&list, x, 0, rank_of(x.data));
  return list;
}

Ints extents_bounds(Builder *builder, Extents extents) {
  IntVec bounds = {0};
  for (size_t i = 0; i < extents.count; i++)
    vec_push(builder->arena, &bounds, extents.items[i].bound);
  return INTS_OF(bounds);
}

Bounded bounded(Value data, Extents extents) {
  Builder *builder = builder_of(data);
  if ((int64_t)extents.count != rank_of(data))
    builder_fail(builder, "%s should have rank %zu", shape_text(data), extents.count);
  Value *sizes = NULL;
  for (size_t axis = 0; axis < extents.count; axis++) {
    Extent extent = extents.items[axis];
    if (extent.bound != dims_of(data).items[axis])
      data = with_length(data, (int64_t)axis, extent.bound);
    if (extent.size && !sizes) sizes = NEW_ARRAY(builder->arena, Value, extents.count);
    if (extent.size) sizes[axis] = extent.size;
  }
  return (Bounded){data, sizes};
}

Bounded bounded_with(Bounded x, int64_t axis, Extent extent) {
  Extents extents = extents_of(x);
  extents.items[axis_of(x.data, axis)] = extent;
  return bounded(x.data, extents);
}

Bounded bounded_tightened(Bounded x) {
  if (!x.sizes) return x;
  Extents extents = extents_of(x);
  for (Extent *each = extents.items; each < extents.items + extents.count; each++)
    if (each->size) *each = extent_within(each->size, each->bound);
  return bounded(x.data, extents);
}

const char *bounded_text(Bounded x) {
  Arena *arena = builder_of(x.data)->arena;
  bool *dynamic = NEW_ARRAY(arena, bool, dims_of(x.data).count);
  for (int64_t axis = 0; axis < rank_of(x.data); axis++) dynamic[axis] = is_bounded_on(x, axis);
  return shape_string(arena, shape_dynamic_array(arena, type_of(x.data), dims_of(x.data), dynamic));
}

static Value positions(Builder *builder, int64_t count) {
  return iota(builder, TYPE_S32, INTS(count), 0);
}

Value bounded_mask(Bounded x, Ints axes) {
  Value mask = NULL;
  for (size_t i = 0; i < axes.count; i++) {
    int64_t axis = axes.items[i];
    if (!is_bounded_on(x, axis)) continue;
    Value in_use = less(positions(builder_of(x.data), dim(x.data, axis)), x.sizes[axis]);
    in_use = broadcast_in_dim(in_use, dims_of(x.data), INTS(axis));
    mask = mask ? bit_and(mask, in_use) : in_use;
  }
  return mask;
}

Value bounded_fill(Bounded x, Ints axes, Value filler) {
  Value mask = bounded_mask(x, axes);
  return mask ? choose(mask, x.data, filler) : x.data;
}

Value bounded_fill_all(Bounded x, Value filler) {
  return bounded_fill(x, axes_range(builder_of(filler), 0, rank_of(x.data)), filler);
}

Bounded bounded_stretch(Bounded x, int64_t axis, Extent extent) {
  Extent own = extent_of(x, axis);
  Bounded result = bounded_with(x, axis, extent);
  if (!own.bound || !extent.bound || extents_equal(own, extent)) return result;
  Value size = size_of(x, axis);
  if (!may_be_one(size)) return result;
  Value repeated = broadcast_to(slice_axis(x.data, axis, 0, 1), dims_of(result.data));
  result.data =
      own.bound == 1 ? repeated : choose(equal(size, int_like(size, 1)), repeated, result.data);
  return result;
}

// The elements of `x` at these places on an axis. A place out of range gives the nearest.
static Value take(Value x, int64_t axis, Value places) {
  Builder *builder = builder_of(x);
  Ints dims = dims_with(builder, dims_of(x), axis, dim(places, 0));
  if (!element_count(x) || !dim(places, 0)) return full(builder, type_of(x), dims, 0);
  return gather(x, places,
                &(GatherDims){.offset_dims = axes_except(builder, rank_of(x), INTS(axis)),
                              .collapsed_slice_dims = INTS(axis),
                              .start_index_map = INTS(axis),
                              .index_vector_dim = 1,
                              .slice_sizes = dims_with(builder, dims, axis, 1)});
}

static size_t count_bounded(Extents extents) {
  size_t count = 0;
  for (size_t i = 0; i < extents.count; i++) count += extents.items[i].size != NULL;
  return count;
}

// The product of the static lengths from `*at` on, up to the next bounded one, where it stops.
static int64_t static_run(Builder *builder, Extents extents, size_t *at) {
  int64_t product = 1;
  for (; *at < extents.count && !extents.items[*at].size; ++*at)
    product = size_multiply(builder, product, extents.items[*at].bound);
  return product;
}

// Whether each element keeps its place in the padded array, but for the length of the padding of
// the last bounded axis. Then this is how many runs of elements end in that padding; else -1.
static int64_t runs_kept_in_place(Builder *builder, Extents from, Extents to) {
  size_t left = count_bounded(from), a = 0, b = 0;
  if (left != count_bounded(to)) return -1;
  for (int64_t runs = 1;; a++, b++) {
    int64_t run = static_run(builder, from, &a);
    if (run != static_run(builder, to, &b)) return -1;
    runs *= run;
    if (--left == 0) return runs;
    if (from.items[a].bound != to.items[b].bound || !extents_equal(from.items[a], to.items[b]))
      return -1;
    runs *= from.items[a].bound;
  }
}

// Each place of the result is counted off in the new sizes, and looked up by the old ones.
static Value reshape_by_lookup(Bounded x, Extents to) {
  Builder *builder = builder_of(x.data);
  Ints dims = extents_bounds(builder, to);
  if (element_count(x.data) > INT32_MAX || dims_product(builder, dims) > INT32_MAX)
    builder_fail(builder, "%s is too large to reshape at run time", bounded_text(x));
  Value rest = iota(builder, TYPE_S32, dims, 0);
  for (size_t axis = 1; axis < to.count; axis++)
    rest = add(multiply(rest, extent_value(builder, to.items[axis])),
               iota(builder, TYPE_S32, dims, (int64_t)axis));
  Value place = scalar_like(rest, 0);
  int64_t stride = 1;
  for (int64_t axis = rank_of(x.data) - 1; axis > 0; stride *= dim(x.data, axis--)) {
    Value size = index_max(size_of(x, axis), int_like(rest, 1));
    place = add(place, multiply(truncated_remainder(rest, size), int_like(rest, stride)));
    rest = divide(rest, size);
  }
  place = add(place, multiply(rest, int_like(rest, stride)));
  return reshape(take(flatten(x.data), 0, flatten(place)), dims);
}

// Whether the elements in use all come before the padding.
static bool is_dense(Extents extents) {
  size_t axis = 0;
  while (axis < extents.count && !extents.items[axis].size && extents.items[axis].bound == 1)
    axis++;
  while (++axis < extents.count)
    if (extents.items[axis].size) return false;
  return true;
}

Bounded bounded_reshape(Bounded x, Extents extents) {
  Builder *builder = builder_of(x.data);
  Extents own = extents_of(x);
  Ints dims = extents_bounds(builder, extents);
  int64_t count = element_count(x.data), wanted = dims_product(builder, dims);
  if (!x.sizes && !count_bounded(extents)) return (Bounded){reshape(x.data, dims)};
  if (!count || !wanted) return bounded(full(builder, type_of(x.data), dims, 0), extents);
  int64_t runs = is_dense(own) && is_dense(extents) ? 1 : runs_kept_in_place(builder, own, extents);
  if (runs < 0)
    return bounded(extents.count ? reshape_by_lookup(x, extents)
                                 : reshape(with_length(flatten(x.data), 0, 1), NO_INTS),
                   extents);
  Value rows = with_length(reshape(x.data, INTS(runs, count / runs)), 1, wanted / runs);
  return bounded(reshape(rows, dims), extents);
}

Bounded bounded_flatten(Bounded x) {
  if (!x.sizes) return (Bounded){flatten(x.data)};
  Value count = size_of(x, 0);
  for (int64_t axis = 1; axis < rank_of(x.data); axis++)
    count = index_multiply(count, size_of(x, axis));
  Extent all = extent_within(count, element_count(x.data));
  return bounded_reshape(x, (Extents){&all, 1});
}

Bounded bounded_transpose(Bounded x, Ints permutation) {
  Value data = transpose(x.data, permutation);
  Extents extents = {0};
  for (size_t i = 0; i < permutation.count; i++)
    vec_push(builder_of(data)->arena, &extents, extent_of(x, permutation.items[i]));
  return bounded(data, extents);
}

Bounded bounded_reverse(Bounded x, Ints axes) {
  for (size_t i = 0; i < axes.count; i++) {
    Extent extent = extent_of(x, axes.items[i]);
    if (!extent.size) x.data = reverse(x.data, INTS(axes.items[i]));
    else
      x = bounded_slice_axis(x, axes.items[i],
                             index_subtract(extent.size, int_like(extent.size, 1)), -1, extent);
  }
  return x;
}

Bounded bounded_slice_axis(Bounded x, int64_t axis, Value start, int64_t step, Extent count) {
  Builder *builder = builder_of(start);
  Interval first = interval_of(start);
  int64_t length = dim(x.data, axis);
  Extents extents = extents_of(x);
  extents.items[axis] = count;
  if (count.bound <= 1) step = 1;
  if (interval_is_point(first) && step > 0 && first.least >= 0 && first.least <= (double)length) {
    Ints ones = dims_filled(builder, rank_of(x.data), 1),
         zeros = dims_filled(builder, rank_of(x.data), 0);
    int64_t begin = (int64_t)first.least;
    int64_t end = step == 1 ? size_min(length, begin + count.bound) : length;
    return bounded(slice(x.data, dims_with(builder, zeros, axis, begin),
                         dims_with(builder, dims_of(x.data), axis, end),
                         dims_with(builder, ones, axis, step)),
                   extents);
  }
  // A dynamic-slice shifts what does not fit, which is right only if no element in use moves.
  if (step == 1 && count.bound <= length &&
      (!count.size || count.bound == 1 || first.most <= (double)(length - count.bound)))
    return bounded(dynamic_slice_axis(x.data, axis, start, count.bound), extents);
  Value places = multiply(positions(builder, count.bound), scalar_int(builder, TYPE_S32, step));
  return bounded(take(x.data, axis, add(places, convert(start, TYPE_S32))), extents);
}

// All the parts are laid end to end with their padding, and then those after the first bounded one
// are written again where they belong, each over the padding of the one before.
Bounded bounded_concatenate(const Bounded *parts, size_t count, int64_t axis) {
  Builder *builder = builder_of(parts[0].data);
  axis = axis_of(parts[0].data, axis);
  Extents extents = extents_of(parts[0]);
  bool varies = false;
  for (size_t i = 0; i < count; i++) {
    if (rank_of(parts[i].data) != (int64_t)extents.count)
      builder_fail(builder, "cannot join %s and %s", bounded_text(parts[0]),
                   bounded_text(parts[i]));
    varies |= is_bounded_on(parts[i], axis);
    for (size_t k = 0; k < extents.count; k++)
      extents.items[k] = extent_agreed(extents.items[k], extent_of(parts[i], (int64_t)k));
  }
  Value *fitted = NEW_ARRAY(builder->arena, Value, count);
  for (size_t i = 0; i < count; i++) {
    Bounded part = parts[i];
    for (int64_t k = 0; k < rank_of(part.data); k++)
      if (k != axis && is_bounded_on(part, k)) part = bounded_with(part, k, extents.items[k]);
    fitted[i] = part.data;
  }
  size_t in_place = 1;
  while (in_place < count && !is_bounded_on(parts[in_place - 1], axis)) in_place++;
  int64_t bound = dim(concatenate((Values){fitted, count}, axis), axis);
  Value joined = with_length(concatenate((Values){fitted, in_place}, axis), axis, bound);
  Value offset = scalar(builder, TYPE_S32, 0);
  for (size_t i = 0; varies && i < count; i++) {
    if (i >= in_place) joined = dynamic_update_axis(joined, fitted[i], axis, offset);
    offset = index_add(offset, size_of(parts[i], axis));
  }
  extents.items[axis] = varies ? extent_within(offset, bound) : (Extent){bound};
  return bounded(joined, extents);
}

Bounded bounded_pad_axis(Bounded x, Value filler, int64_t axis, Value low, Extent total) {
  Builder *builder = builder_of(filler);
  Extents extents = extents_of(x);
  extents.items[axis] = total;
  Value filled = bounded_fill(x, INTS(axis), filler);
  Interval before = interval_of(low);
  int64_t length = dim(filled, axis);
  if (interval_is_point(before) && before.least >= (double)-length &&
      before.least <= (double)total.bound) {
    int64_t edge = (int64_t)before.least;
    Value data = edge < 0 ? slice_axis(filled, axis, -edge, length)
                          : pad_axis(filled, filler, axis, edge, 0);
    data = pad_axis(data, filler, axis, 0, size_max(0, total.bound - dim(data, axis)));
    return bounded(data, extents);
  }
  // With a filler at each end, every place out of range reads one.
  Value shift = index_subtract(scalar(builder, TYPE_S32, 1), convert(low, TYPE_S32));
  Value places = add(positions(builder, total.bound), shift);
  return bounded(take(pad_axis(filled, filler, axis, 1, 1), axis, places), extents);
}

Value bounded_as_dynamic(Bounded x) {
  Builder *builder = builder_of(x.data);
  if (!x.sizes) return x.data;
  Value result = bounded_fill_all(x, scalar_like(x.data, 0));
  for (int64_t axis = 0; axis < rank_of(x.data); axis++) {
    if (!is_bounded_on(x, axis)) continue;
    // A size is out of range only where TensorFlow would stop, but a caller must be able to trust
    // it.
    Value size = clamp(int_like(x.sizes[axis], 0), x.sizes[axis],
                       int_like(x.sizes[axis], dim(x.data, axis)));
    result = value_start(builder, HLO_SET_DIMENSION_SIZE, VALUES(result, size), NULL);
    hlo_set_ints(instruction_of(result), ATTR_DIMENSIONS, INTS(axis));
    value_finish(result);
  }
  return result;
}
