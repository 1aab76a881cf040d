// Immutable lists of integers: dimensions, axes, indices into tuples.
#ifndef TFPREP_HLO_IR_INTS_H
#define TFPREP_HLO_IR_INTS_H

#include <stdbool.h>
#include <stdint.h>

#include "base/arena.h"
#include "base/buffer.h"

typedef struct {
  const int64_t *items;
  size_t count;
} Ints;

typedef struct {
  const Ints *items;
  size_t count;
} IntsList;

// A list that lives until the end of the enclosing block: INTS(0, rank - 1).
#define INTS(...)                                                                                  \
  ((Ints){(const int64_t[]){__VA_ARGS__}, sizeof((int64_t[]){__VA_ARGS__}) / sizeof(int64_t)})
#define NO_INTS ((Ints){0})

Ints ints_copy(Arena *arena, Ints ints);
// first, first + 1, ..., first + count - 1
Ints ints_range(Arena *arena, int64_t first, size_t count);
// The items at these positions, in that order.
Ints ints_pick(Arena *arena, Ints values, Ints positions);
Ints ints_join(Arena *arena, Ints first, Ints second);
// Those of 0 to count - 1 that are not in `taken`, in order.
Ints ints_except(Arena *arena, size_t count, Ints taken);
// A copy in ascending order.
Ints ints_sorted(Arena *arena, Ints ints);
void ints_sort_in_place(int64_t *items, size_t count);
bool ints_equal(Ints a, Ints b);
bool ints_contain(Ints ints, int64_t value);
// Where `value` first stands, or -1.
int64_t ints_find(Ints ints, int64_t value);
// Whether each item is greater than the one before.
bool ints_ascend(Ints ints);
// Whether the list holds each of 0 to count - 1 once.
bool ints_are_permutation(Arena *arena, Ints ints);
// The product, or -1 if a factor is negative or it overflows.
int64_t ints_product(Ints ints);
// "1,2,3"
void ints_print(Buffer *out, Ints ints);
// "{1,2,3}", for messages.
const char *ints_string(Arena *arena, Ints ints);

#endif
