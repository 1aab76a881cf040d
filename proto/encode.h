// A message's wire bytes as the content of a file.
#ifndef TFPREP_PROTO_ENCODE_H
#define TFPREP_PROTO_ENCODE_H

#include "proto/message.h"

// Appends the message in binary or text form, and warns if text loses unknown fields. Returns false
// after reporting that `out` has passed the size that protobuf can read.
bool proto_encode(ProtoType type, const Rope *wire, ProtoForm form, Rope *out);

// That warning, if `count` is not 0.
void proto_warn_dropped(Context *context, size_t count);

// Returns false after reporting output that is too large to be read back.
bool check_output_size(const Rope *out);

// The same for text, whose printer stops at the limit and so has no size to tell. Returns false.
bool report_text_too_long(Context *context);

#endif
