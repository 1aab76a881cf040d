#include "base/rope.h"

enum { FIRST_SPARE = 1 << 10, LAST_SPARE = 4 << 20 };

void rope_append_view(Rope *rope, Span bytes) {
  if (bytes.size == 0) return;
  rope->size += bytes.size;
  if (rope->pieces.count && span_end(vec_last(&rope->pieces)) == bytes.data)
    vec_last(&rope->pieces).size += bytes.size;
  else vec_push(rope->arena, &rope->pieces, bytes);
}

static void renew_spare(Rope *rope, size_t needed) {
  size_t size = rope->size < LAST_SPARE ? FIRST_SPARE + rope->size : LAST_SPARE;
  rope->spare_size = size < needed ? needed : size;
  // The extra byte keeps two allocations from ever looking like one piece.
  rope->spare = arena_alloc(rope->arena, rope->spare_size + 1);
}

void rope_append_copy(Rope *rope, Span bytes) {
  if (bytes.size == 0) return;
  if (bytes.size > rope->spare_size) renew_spare(rope, bytes.size);
  rope_append_view(rope, (Span){memcpy(rope->spare, bytes.data, bytes.size), bytes.size});
  rope->spare += bytes.size;
  rope->spare_size -= bytes.size;
}

void rope_append_rope(Rope *rope, const Rope *tail) {
  for (size_t i = 0; i < tail->pieces.count; i++) rope_append_view(rope, tail->pieces.items[i]);
}

RopeGap rope_leave_gap(Rope *rope) {
  RopeGap gap = {rope->pieces.count, rope->size};
  vec_push(rope->arena, &rope->pieces, (Span){0});
  return gap;
}

void rope_fill_gap(Rope *rope, RopeGap gap, Span bytes) {
  rope->pieces.items[gap.piece] = arena_copy_span(rope->arena, bytes);
  rope->size += bytes.size;
}

Span rope_flatten(const Rope *rope) {
  if (rope->pieces.count == 1) return rope->pieces.items[0];
  char *flat = arena_alloc(rope->arena, rope->size + 1);
  size_t size = 0;
  for (size_t i = 0; i < rope->pieces.count; i++) {
    Span piece = rope->pieces.items[i];
    if (piece.size) memcpy(flat + size, piece.data, piece.size);
    size += piece.size;
  }
  return (Span){flat, size};
}
