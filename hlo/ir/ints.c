// Immutable lists of integers.
#include "hlo/ir/ints.h"

#include <stdlib.h>

#include "base/checked.h"
#include "base/format/number.h"

Ints ints_copy(Arena *arena, Ints ints) {
  if (!ints.count) return NO_INTS;
  return (Ints){arena_copy(arena, ints.items, ints.count * sizeof(int64_t)), ints.count};
}

Ints ints_range(Arena *arena, int64_t first, size_t count) {
  int64_t *items = NEW_ARRAY(arena, int64_t, count);
  for (size_t i = 0; i < count; i++) items[i] = first + (int64_t)i;
  return (Ints){items, count};
}

Ints ints_pick(Arena *arena, Ints values, Ints positions) {
  int64_t *picked = NEW_ARRAY(arena, int64_t, positions.count);
  for (size_t i = 0; i < positions.count; i++) picked[i] = values.items[positions.items[i]];
  return (Ints){picked, positions.count};
}

Ints ints_join(Arena *arena, Ints first, Ints second) {
  int64_t *joined = NEW_ARRAY(arena, int64_t, first.count + second.count);
  for (size_t i = 0; i < first.count; i++) joined[i] = first.items[i];
  for (size_t i = 0; i < second.count; i++) joined[first.count + i] = second.items[i];
  return (Ints){joined, first.count + second.count};
}

Ints ints_except(Arena *arena, size_t count, Ints taken) {
  int64_t *rest = NEW_ARRAY(arena, int64_t, count);
  size_t kept = 0;
  for (int64_t value = 0; value < (int64_t)count; value++)
    if (!ints_contain(taken, value)) rest[kept++] = value;
  return (Ints){rest, kept};
}

static int compare_ints(const void *left, const void *right) {
  int64_t a = *(const int64_t *)left, b = *(const int64_t *)right;
  return (a > b) - (a < b);
}

void ints_sort_in_place(int64_t *items, size_t count) {
  qsort(items, count, sizeof *items, compare_ints);
}

Ints ints_sorted(Arena *arena, Ints ints) {
  if (ints.count < 2) return ints_copy(arena, ints);
  int64_t *items = arena_copy(arena, ints.items, ints.count * sizeof *items);
  ints_sort_in_place(items, ints.count);
  return (Ints){items, ints.count};
}

bool ints_equal(Ints a, Ints b) {
  if (a.count != b.count) return false;
  for (size_t i = 0; i < a.count; i++)
    if (a.items[i] != b.items[i]) return false;
  return true;
}

int64_t ints_find(Ints ints, int64_t value) {
  for (size_t i = 0; i < ints.count; i++)
    if (ints.items[i] == value) return (int64_t)i;
  return -1;
}

bool ints_contain(Ints ints, int64_t value) { return ints_find(ints, value) >= 0; }

bool ints_ascend(Ints ints) {
  for (size_t i = 1; i < ints.count; i++)
    if (ints.items[i - 1] >= ints.items[i]) return false;
  return true;
}

bool ints_are_permutation(Arena *arena, Ints ints) {
  bool few[16] = {0};
  bool *seen = ints.count <= COUNT_OF(few) ? few : NEW_ARRAY(arena, bool, ints.count);
  for (size_t i = 0; i < ints.count; i++) {
    uint64_t value = (uint64_t)ints.items[i];
    if (value >= ints.count || seen[value]) return false;
    seen[value] = true;
  }
  return true;
}

int64_t ints_product(Ints ints) {
  int64_t product;
  if (checked_product(ints.items, ints.count, &product)) return product;
  for (size_t i = 0; i < ints.count; i++)
    if (ints.items[i] < 0) return -1;
  return ints_contain(ints, 0) ? 0 : -1;
}

void ints_print(Buffer *out, Ints ints) {
  for (size_t i = 0; i < ints.count; i++) {
    if (i) buffer_append_byte(out, ',');
    buffer_append_int(out, ints.items[i]);
  }
}

const char *ints_string(Arena *arena, Ints ints) {
  Buffer out = {.arena = arena};
  buffer_append_byte(&out, '{');
  ints_print(&out, ints);
  buffer_append_byte(&out, '}');
  return buffer_text(&out);
}
