// Whole messages of any of our schemas, in binary and text form. Text is translated straight to
// wire bytes, so each kind of message needs only one reader.
#ifndef TFPREP_PROTO_MESSAGE_H
#define TFPREP_PROTO_MESSAGE_H

#include <protobuf-c/protobuf-c.h>

#include "base/report/diagnostic.h"
#include "base/rope.h"

typedef const ProtobufCMessageDescriptor *ProtoType;

typedef enum { PROTO_DETECT, PROTO_BINARY, PROTO_TEXT } ProtoForm;

// A message that has been read and checked.
typedef struct {
  const Source *source;
  ProtoType type;
  ProtoForm form;
  Span content; // The part of the source that holds it.
  Span wire;    // `content` itself if that is binary, else its translation, in the text's order.
  size_t message_count; // Of the messages directly in it: a hint for the size of an index.
} ProtoFile;

// Whether the content is text or binary, judged by its first bytes.
ProtoForm proto_detect_form(Span content);

// Reads `content`, which lies within `source`, and accepts what protobuf's own parsers accept.
// A translation is kept in `arena`. Returns false after reporting.
bool proto_read(Arena *arena, const Source *source, Span content, ProtoType type, ProtoForm form,
                ProtoFile *file);

// Whether `wire` is a well-formed message of this type. Reports and allocates nothing.
bool proto_is_valid(ProtoType type, Span wire);

// Where in the user's file the value is whose wire bytes start at (or hold) `at`: the innermost
// field there. A pointer outside file->wire gives the file as a whole. The file is read again if
// a diagnostic with this location is kept.
Location proto_locate(const ProtoFile *file, const char *at);

typedef struct {
  size_t unknown_count; // Of the fields that text cannot hold, which are left out.
  bool is_cut_off;      // It stopped, since the text would pass LIMIT_MESSAGE_BYTES.
} Printed;

// Appends valid wire bytes as text, one field a line or all on one line.
Printed proto_print(ProtoType type, Span wire, Buffer *out);
Printed proto_print_line(ProtoType type, Span wire, Buffer *out);

// The generated struct for small messages, in `arena`, or NULL if the bytes are not valid. It gives
// protobuf's meaning where protobuf-c's own would differ.
void *proto_unpack(Arena *arena, ProtoType type, Span wire);

// The wire bytes of a generated struct.
Span proto_pack(Arena *arena, const void *message);

#endif
