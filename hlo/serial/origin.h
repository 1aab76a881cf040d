// The `origin` attribute: which values of the unoptimised module an instruction's result holds.
// It stays an encoded xla.OriginalValueProto, which the two XLAs lay out differently.
#ifndef TFPREP_HLO_SERIAL_ORIGIN_H
#define TFPREP_HLO_SERIAL_ORIGIN_H

#include "hlo/ir/ints.h"

typedef struct {
  Ints position; // In the instruction's result.
  Span name;     // Of the original instruction; empty if there is none.
  Ints index;    // In that one's result.
} OriginLeaf;

typedef struct {
  Vec(OriginLeaf) leaves;
  bool is_synthetic_call;
  bool has_newer_form; // The bytes that it was decoded from had.
} Origin;

// Takes either form.
Origin origin_decode(Arena *arena, Span wire);
Span origin_encode(Arena *arena, const Origin *origin, bool newer_form);

// One value, as an xla.OriginalArrayProto. The position is left out.
OriginLeaf origin_array_decode(Arena *arena, Span wire);
void origin_array_encode(Buffer *out, OriginLeaf leaf);

#endif
