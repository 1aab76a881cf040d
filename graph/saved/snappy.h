// Snappy decompression, for the few checkpoints whose index uses it. Snappy's own library would
// bring the whole C++ runtime into every start-up.
#ifndef TFPREP_GRAPH_SAVED_SNAPPY_H
#define TFPREP_GRAPH_SAVED_SNAPPY_H

#include "base/arena.h"

// Returns false if `packed` is not valid. The result is at most 22 times as large.
bool snappy_unpack(Arena *arena, Span packed, Span *result);

#endif
