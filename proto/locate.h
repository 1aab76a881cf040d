// From a place in wire bytes back to the fields around it.
#ifndef TFPREP_PROTO_LOCATE_H
#define TFPREP_PROTO_LOCATE_H

#include "proto/message.h"

// The path, such as "node[3].input[0]", of the field whose tag is at `tag`. Only the bytes before
// it need to be valid.
const char *path_to_field(Arena *arena, ProtoType type, Span wire, const char *tag);

#endif
