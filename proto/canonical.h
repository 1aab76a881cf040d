// The wire may repeat and shuffle fields. Canonicalizing a message gives the fields that protobuf
// would hold after parsing it: in order of number, the last value of a singular field, the
// occurrences of a singular message merged, one member of a oneof, and each key of a map once, in
// sorted order.
#ifndef TFPREP_PROTO_CANONICAL_H
#define TFPREP_PROTO_CANONICAL_H

#include "proto/descriptor.h"

typedef struct {
  ProtoField field; // NULL for an unknown field. Those come last.
  WireField wire;   // For a singular field, `whole` is not to be used.
} CanonicalField;

// The fields of a message and of those around it. Start one as (CanonicalStack){.arena = scratch}.
typedef struct {
  Arena *arena;
  Vec(CanonicalField) fields;
} CanonicalStack;

// Pushes the fields of one valid message, and returns the index of the first. The caller pops them
// by setting the count back to that.
size_t canonicalize_message(CanonicalStack *stack, ProtoType type, Span wire);

#endif
