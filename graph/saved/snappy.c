// The data is its unpacked size, then runs: literal bytes, or a copy of earlier output. The low two
// bits of a run's first byte give its kind.
#include "graph/saved/snappy.h"

#include "proto/wire.h"

enum { LITERAL, NEAR_COPY, COPY, FAR_COPY };
enum { LONGEST_INLINE_LITERAL = 60, BEST_RATIO = 22 };

typedef struct {
  uint64_t size, distance; // A literal has no distance.
} Run;

static bool take_number(Span *rest, size_t size, uint64_t *value) {
  *value = 0;
  if (rest->size < size) return false;
  memcpy(value, rest->data, size);
  *rest = span_drop(*rest, size);
  return true;
}

static bool take_run(Span *rest, Run *run) {
  uint64_t tag, extra;
  take_number(rest, 1, &tag);
  *run = (Run){(tag >> 2) + 1, 0};
  if ((tag & 3) == LITERAL) {
    if (run->size <= LONGEST_INLINE_LITERAL) return true;
    bool is_whole = take_number(rest, run->size - LONGEST_INLINE_LITERAL, &extra);
    run->size = extra + 1;
    return is_whole;
  }
  if (!take_number(rest, (tag & 3) == FAR_COPY ? 4 : tag & 3, &run->distance)) return false;
  if ((tag & 3) == NEAR_COPY) *run = (Run){4 + (tag >> 2 & 7), run->distance | (tag >> 5) << 8};
  return run->distance > 0;
}

bool snappy_unpack(Arena *arena, Span packed, Span *result) {
  uint64_t size, done = 0;
  const char *start = wire_read_varint(packed.data, span_end(packed), &size);
  if (!start || size / BEST_RATIO > packed.size) return false;
  char *out = arena_alloc(arena, size);
  for (Span rest = span_between(start, span_end(packed)); rest.size;) {
    Run run;
    if (!take_run(&rest, &run) || run.size > size - done || run.distance > done) return false;
    if (!run.distance && run.size > rest.size) return false;
    const char *from = run.distance ? out + done - run.distance : rest.data;
    for (size_t i = 0; i < run.size; i++) out[done++] = from[i]; // A copy may overlap itself.
    if (!run.distance) rest = span_drop(rest, run.size);
  }
  *result = (Span){out, size};
  return done == size;
}
