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

bool ints_contain(Ints ints, int64_t value) {
  for (size_t i = 0; i < ints.count; i++)
    if (ints.items[i] == value) return true;
  return false;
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
