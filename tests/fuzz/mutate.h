// Mutations that leave a protobuf message valid, so that they reach the code behind its reader.
#ifndef TFPREP_TESTS_FUZZ_MUTATE_H
#define TFPREP_TESTS_FUZZ_MUTATE_H

#include "proto/message.h"

// `wire`, which is valid, with a few fields changed. The same seed gives the same change.
Span mutate_message(Arena *arena, ProtoType type, Span wire, uint64_t seed);

#endif
