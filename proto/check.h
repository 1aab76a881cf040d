// Checks wire bytes against a schema, as strictly as protobuf's own parser does.
#ifndef TFPREP_PROTO_CHECK_H
#define TFPREP_PROTO_CHECK_H

#include "proto/message.h"

// `wire` lies within `source`. Returns false after reporting the first fault.
bool proto_check(Context *context, const Source *source, ProtoType type, Span wire);

bool is_utf8(Span text);

#endif
