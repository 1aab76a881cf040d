// Gives buffers their memory. The largest are placed first, each in the lowest gap that is free for
// its whole life, which is tight but takes quadratic time. So past a fixed number, the rest go
// above them, in slots that are reused by size.
#include <stdlib.h>

#include "aot/plan/plan.h"

enum { MOST_FITTED = 2048, SIZE_CLASSES = 64 };

LogicalBuffer *buffer_home(LogicalBuffer *buffer) {
  LogicalBuffer *home = buffer;
  while (home->shares) home = home->shares;
  for (LogicalBuffer *next; buffer != home; buffer = next) {
    next = buffer->shares;
    buffer->shares = home;
  }
  return home;
}

static int compare_numbers(int64_t a, int64_t b) { return (a > b) - (a < b); }

static int compare_ranges(const void *a, const void *b) {
  return compare_numbers(((const LiveRange *)a)->first, ((const LiveRange *)b)->first);
}

void buffer_normalize(LogicalBuffer *buffer) {
  LiveRange *ranges = buffer->ranges.items;
  if (!buffer->ranges.count) return;
  qsort(ranges, buffer->ranges.count, sizeof *ranges, compare_ranges);
  size_t kept = 0;
  for (size_t i = 1; i < buffer->ranges.count; i++) {
    if (ranges[i].first > ranges[kept].last + 1) ranges[++kept] = ranges[i];
    else if (ranges[i].last > ranges[kept].last) ranges[kept].last = ranges[i].last;
  }
  buffer->ranges.count = kept + 1;
}

// The first range that does not end before `time`, or the count.
static size_t find_range(const LogicalBuffer *buffer, int64_t time) {
  size_t low = 0, high = buffer->ranges.count;
  while (low < high) {
    size_t middle = low + (high - low) / 2;
    if (buffer->ranges.items[middle].last < time) low = middle + 1;
    else high = middle;
  }
  return low;
}

static void insert_range(Arena *arena, LogicalBuffer *buffer, LiveRange range) {
  size_t at = find_range(buffer, range.first);
  if (at && buffer->ranges.items[at - 1].last + 1 == range.first) {
    buffer->ranges.items[at - 1].last = range.last;
    return;
  }
  vec_push(arena, &buffer->ranges, range);
  LiveRange *ranges = buffer->ranges.items;
  memmove(ranges + at + 1, ranges + at, (buffer->ranges.count - 1 - at) * sizeof *ranges);
  ranges[at] = range;
}

static bool is_writable(const LogicalBuffer *buffer) {
  return buffer->space == SPACE_WORKSPACE || buffer->space == SPACE_RESULT;
}

void buffers_coalesce(Arena *arena, LogicalBuffer *a, LogicalBuffer *b) {
  a = buffer_home(a);
  b = buffer_home(b);
  if (a == b || !is_writable(a) || !is_writable(b) ||
      (a->space == SPACE_RESULT && b->space == SPACE_RESULT))
    return;
  LogicalBuffer *few = a->ranges.count < b->ranges.count ? a : b, *many = few == a ? b : a;
  for (size_t i = 0; i < few->ranges.count; i++) {
    size_t at = find_range(many, few->ranges.items[i].first);
    if (at < many->ranges.count && many->ranges.items[at].first <= few->ranges.items[i].last)
      return;
  }
  for (size_t i = 0; i < few->ranges.count; i++) insert_range(arena, many, few->ranges.items[i]);
  LogicalBuffer *home = few->space == SPACE_RESULT ? few : many;
  home->ranges = many->ranges;
  (home == few ? many : few)->shares = home;
}

// A buffer to be placed. Its life is in whole steps, since only buffers that start at the same
// address may meet within one.
typedef struct {
  LogicalBuffer *buffer;
  int64_t bytes, first, last;
  size_t order;
} Allocation;

static int by_size(const void *left, const void *right) {
  const Allocation *a = left, *b = right;
  return a->bytes != b->bytes ? compare_numbers(b->bytes, a->bytes) : a->order < b->order ? -1 : 1;
}

static int by_first(const void *left, const void *right) {
  const Allocation *a = left, *b = right;
  return a->first != b->first ? compare_numbers(a->first, b->first) : by_size(a, b);
}

static int by_last(const void *left, const void *right) {
  const Allocation *a = left, *b = right;
  return a->last != b->last ? compare_numbers(a->last, b->last) : by_size(a, b);
}

static int64_t add_bytes(int64_t a, int64_t b) { return a > INT64_MAX - b ? INT64_MAX : a + b; }

static int64_t place_in_gaps(Arena *arena, const Allocation *allocations, size_t count) {
  const Allocation **placed = NEW_ARRAY(arena, const Allocation *, count); // By offset.
  int64_t total = 0;
  for (size_t i = 0; i < count; i++) {
    const Allocation *allocation = &allocations[i];
    int64_t offset = 0;
    for (size_t k = 0; k < i && placed[k]->buffer->index < add_bytes(offset, allocation->bytes);
         k++) {
      int64_t end = add_bytes(placed[k]->buffer->index, placed[k]->bytes);
      if (placed[k]->first <= allocation->last && allocation->first <= placed[k]->last &&
          end > offset)
        offset = end;
    }
    allocation->buffer->index = offset;
    size_t at = i;
    for (; at && placed[at - 1]->buffer->index > offset; at--) placed[at] = placed[at - 1];
    placed[at] = allocation;
    if (add_bytes(offset, allocation->bytes) > total) total = add_bytes(offset, allocation->bytes);
  }
  return total;
}

static int size_class(int64_t bytes) { return 64 - __builtin_clzll((uint64_t)bytes - 1); }

static int64_t place_in_slots(Arena *arena, Allocation *allocations, size_t count, int64_t total) {
  Vec(int64_t) spare[SIZE_CLASSES] = {0};
  Allocation *leaving = arena_copy(arena, allocations, count * sizeof *allocations);
  qsort(allocations, count, sizeof *allocations, by_first);
  qsort(leaving, count, sizeof *leaving, by_last);
  for (size_t i = 0; i < count; i++) {
    for (; leaving->last < allocations[i].first; leaving++)
      vec_push(arena, &spare[size_class(leaving->bytes)], leaving->buffer->index);
    int class = size_class(allocations[i].bytes);
    if (spare[class].count) {
      allocations[i].buffer->index = vec_pop(&spare[class]);
    } else {
      allocations[i].buffer->index = total;
      total = add_bytes(total, class < 63 ? (int64_t)1 << class : INT64_MAX);
    }
  }
  return total;
}

int64_t buffers_place(Arena *arena, LogicalBuffers buffers) {
  Vec(Allocation) allocations = {0};
  for (size_t i = 0; i < buffers.count; i++) {
    LogicalBuffer *buffer = buffers.items[i];
    if (buffer->shares || buffer->space != SPACE_WORKSPACE || !buffer->bytes) continue;
    int64_t bytes =
        add_bytes(buffer->bytes, WORKSPACE_ALIGNMENT - 1) & -(int64_t)WORKSPACE_ALIGNMENT;
    vec_push(arena, &allocations,
             (Allocation){buffer, bytes, buffer->ranges.items[0].first / 2,
                          vec_last(&buffer->ranges).last / 2, i});
  }
  if (!allocations.count) return 0;
  qsort(allocations.items, allocations.count, sizeof(Allocation), by_size);
  size_t fitted = allocations.count < MOST_FITTED ? allocations.count : MOST_FITTED;
  int64_t total = place_in_gaps(arena, allocations.items, fitted);
  return place_in_slots(arena, allocations.items + fitted, allocations.count - fitted, total);
}
