// Checks wire bytes against a schema, as strictly as protobuf's own parser does.
#ifndef TFPREP_PROTO_CHECK_H
#define TFPREP_PROTO_CHECK_H

#include "proto/message.h"

// The file's wire bytes lie within its source. Sets its message_count, or else returns false after
// reporting the first fault.
bool proto_check(Context *context, ProtoFile *file);

#endif
