// Output as a list of views, so that weights and untouched nodes go from the input file to the
// output file without a copy. Start one as (Rope){.arena = arena}.
#ifndef TFPREP_BASE_ROPE_H
#define TFPREP_BASE_ROPE_H

#include "base/arena.h"

typedef struct {
  Arena *arena;
  Vec(Span) pieces;
  size_t size;
  char *spare; // Where the next small copy goes, so that a run of them is one piece.
  size_t spare_size;
} Rope;

// The bytes must stay as they are for as long as the rope is used. Adjacent views are joined.
void rope_append_view(Rope *rope, Span bytes);
void rope_append_copy(Rope *rope, Span bytes);
void rope_append_rope(Rope *rope, const Rope *tail);

// A gap holds a place for bytes that depend on what follows them, such as a length.
typedef struct {
  size_t piece;
  size_t start; // The rope's size when the gap was left.
} RopeGap;

RopeGap rope_leave_gap(Rope *rope);
void rope_fill_gap(Rope *rope, RopeGap gap, Span bytes); // Copies them.

// All the bytes in one run, which is a copy in the rope's arena if there are several pieces.
Span rope_flatten(const Rope *rope);

#endif
