// A directed graph to draw with Graphviz. Start one as (Picture){.arena = arena}.
#ifndef TFPREP_BASE_FORMAT_PICTURE_H
#define TFPREP_BASE_FORMAT_PICTURE_H

#include "base/buffer.h"

typedef enum { LOOK_PLAIN, LOOK_CONSTANT, LOOK_SCOPE, LOOK_INPUT, LOOK_OUTPUT } Look;

typedef struct {
  Span name, detail; // Its two lines.
  Span path;         // Scopes with slashes between them, by which boxes are folded.
  Span cluster;      // Boxes of one cluster are adjacent. May be empty.
  Look look;
  bool is_faded; // Not needed.
  int64_t core;  // Negative for none.
  bool is_centre;
  size_t members; // How many boxes were folded into it; 0 for an original box.
} Box;

typedef struct {
  uint32_t from, to;
  bool is_dashed;
} Arrow;

typedef struct {
  Arena *arena;
  Vec(Box) boxes;
  Vec(Arrow) arrows;
} Picture;

// The boxes that are at most `radius` arrows from one, either way, with that one marked.
Picture picture_around(const Picture *picture, uint32_t centre, int64_t radius);

// One box for each scope that is `depth` levels down. Inputs and outputs stay apart.
Picture picture_fold(const Picture *picture, int64_t depth);

// Folded to the greatest depth at which a person can still read it. If even the top scopes are too
// many, consecutive ones share a box.
Picture picture_fold_to_fit(const Picture *picture);

// In the DOT language. Names are data there, whatever they hold.
void picture_write(const Picture *picture, Buffer *out);

#endif
