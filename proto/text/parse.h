// Protobuf's text format, translated straight to wire bytes.
#ifndef TFPREP_PROTO_TEXT_PARSE_H
#define TFPREP_PROTO_TEXT_PARSE_H

#include "proto/message.h"

// Sets file->wire from file->content. Returns false after reporting.
bool text_parse(Arena *arena, ProtoFile *file);

// Where in the text a field of its translation is. `ordinal` counts the fields before that one at
// every depth, with each value of a packed run as one.
Location text_locate(Context *context, const ProtoFile *file, size_t ordinal);

#endif
