// Passing over fields that the schema does not have.
#ifndef TFPREP_PROTO_TEXT_SKIP_H
#define TFPREP_PROTO_TEXT_SKIP_H

#include "proto/text/scan.h"

// Whether the message once had a field of this name. Protobuf ignores those in text.
bool is_retired_field(ProtoType type, Span name);

// Takes all that follows a field's name, inside `depth` messages. It uses the room at the end of
// `scratch`. Returns false after reporting.
bool skip_field_value(Scanner *scanner, Buffer *scratch, unsigned depth);

#endif
