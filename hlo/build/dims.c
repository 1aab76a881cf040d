// Lists of dimensions and axes.
#include "hlo/build/dims.h"

#include "base/checked.h"

const char *dims_text(Builder *builder, Ints dims) {
  Buffer text = {.arena = builder->arena};
  buffer_append_byte(&text, '[');
  ints_print(&text, dims);
  buffer_append_byte(&text, ']');
  return buffer_text(&text);
}

// Counts from the start a position that must be below `limit`. A negative one starts from `end`.
static size_t locate(Builder *builder, Ints dims, int64_t position, size_t end, size_t limit) {
  int64_t at = position < 0 ? position + (int64_t)end : position;
  if (at < 0 || at >= (int64_t)limit)
    builder_fail(builder, "%s has no position %lld", dims_text(builder, dims), (long long)position);
  return (size_t)at;
}

static size_t locate_item(Builder *builder, Ints dims, int64_t position) {
  return locate(builder, dims, position, dims.count, dims.count);
}

// The list with `removed` items at `at` replaced by `added`.
static Ints splice(Builder *builder, Ints dims, size_t at, size_t removed, Ints added) {
  int64_t *items = NEW_ARRAY(builder->arena, int64_t, dims.count - removed + added.count);
  size_t count = 0;
  for (size_t i = 0; i < at; i++) items[count++] = dims.items[i];
  for (size_t i = 0; i < added.count; i++) items[count++] = added.items[i];
  for (size_t i = at + removed; i < dims.count; i++) items[count++] = dims.items[i];
  return (Ints){items, count};
}

int64_t dims_at(Builder *builder, Ints dims, int64_t position) {
  return dims.items[locate_item(builder, dims, position)];
}

Ints dims_filled(Builder *builder, int64_t count, int64_t value) {
  if (count < 0) builder_fail(builder, "an input has too few dimensions");
  int64_t *items = NEW_ARRAY(builder->arena, int64_t, (size_t)count);
  for (int64_t i = 0; i < count; i++) items[i] = value;
  return (Ints){items, (size_t)count};
}

Ints dims_with(Builder *builder, Ints dims, int64_t position, int64_t value) {
  return splice(builder, dims, locate_item(builder, dims, position), 1, INTS(value));
}

Ints dims_remove(Builder *builder, Ints dims, int64_t position) {
  return splice(builder, dims, locate_item(builder, dims, position), 1, NO_INTS);
}

Ints dims_concat(Builder *builder, Ints first, Ints second) {
  return ints_join(builder->arena, first, second);
}

Ints dims_insert(Builder *builder, Ints dims, int64_t position, int64_t value) {
  size_t at = locate(builder, dims, position, dims.count + 1, dims.count + 1);
  return splice(builder, dims, at, 0, INTS(value));
}

Ints dims_slice(Builder *builder, Ints dims, int64_t begin, int64_t end) {
  size_t last = locate(builder, dims, end, dims.count, dims.count + 1);
  size_t first = locate(builder, dims, begin, dims.count, last + 1);
  return first == last ? NO_INTS : (Ints){dims.items + first, last - first};
}

Ints dims_from(Builder *builder, Ints dims, int64_t begin) {
  return dims_slice(builder, dims, begin, length_of(dims));
}

Ints dims_pick(Builder *builder, Ints dims, Ints positions) {
  int64_t *from_start = NEW_ARRAY(builder->arena, int64_t, positions.count);
  for (size_t i = 0; i < positions.count; i++)
    from_start[i] = (int64_t)locate_item(builder, dims, positions.items[i]);
  return ints_pick(builder->arena, dims, (Ints){from_start, positions.count});
}

int64_t dims_product(Builder *builder, Ints dims) {
  int64_t product;
  if (!checked_product(dims.items, dims.count, &product))
    builder_fail(builder, "the sizes %s are negative or too large", dims_text(builder, dims));
  return product;
}

int64_t size_add(Builder *builder, int64_t a, int64_t b) {
  int64_t sum;
  if (!checked_add(a, b, &sum)) builder_fail(builder, "a size is too large");
  return sum;
}

int64_t size_multiply(Builder *builder, int64_t a, int64_t b) {
  int64_t product;
  if (!checked_multiply(a, b, &product)) builder_fail(builder, "a size is too large");
  return product;
}

Ints dims_broadcast(Builder *builder, Ints a, Ints b) {
  size_t rank = a.count > b.count ? a.count : b.count;
  int64_t *items = NEW_ARRAY(builder->arena, int64_t, rank);
  for (size_t back = 1; back <= rank; back++) {
    int64_t left = back <= a.count ? a.items[a.count - back] : 1;
    int64_t right = back <= b.count ? b.items[b.count - back] : 1;
    if (left != right && left != 1 && right != 1)
      builder_fail(builder, "the shapes %s and %s do not broadcast together", dims_text(builder, a),
                   dims_text(builder, b));
    items[rank - back] = left == 1 ? right : left;
  }
  return (Ints){items, rank};
}

Ints axes_range(Builder *builder, int64_t begin, int64_t end) {
  if (end < begin) builder_fail(builder, "an input has too few dimensions");
  return ints_range(builder->arena, begin, (size_t)(end - begin));
}

Ints axes_except(Builder *builder, int64_t rank, Ints axes) {
  return ints_except(builder->arena, (size_t)size_max(rank, 0), axes);
}

Ints axes_inverse(Builder *builder, Ints permutation) {
  if (!ints_are_permutation(builder->arena, permutation))
    builder_fail(builder, "%s is not a permutation", dims_text(builder, permutation));
  int64_t *items = NEW_ARRAY(builder->arena, int64_t, permutation.count);
  for (int64_t i = 0; i < length_of(permutation); i++) items[permutation.items[i]] = i;
  return (Ints){items, permutation.count};
}
