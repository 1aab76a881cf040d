// Which of our own kinds of file some bytes are, judged by how they start.
#ifndef TFPREP_PROTO_KIND_H
#define TFPREP_PROTO_KIND_H

#include "base/span.h"

typedef enum {
  KIND_UNKNOWN,
  KIND_CONFIG,
  KIND_GRAPH,
  KIND_META_GRAPH,
  KIND_SAVED_MODEL,
  KIND_OP_LIST,
  KIND_HLO,
  KIND_NPY,
  KIND_CHECKPOINT,
  KIND_ONNX, // Not ours, but a message that can pass for one of ours.
  KIND_COUNT,
} FileKind;

// The hints that only the program around the readers can give, since they name its commands.
typedef struct InputAdvice {
  const char *by_kind[KIND_COUNT]; // What takes a file that was given in place of another kind.
  const char *unknown_field;       // How to have one skipped.
} InputAdvice;

// How a binary stream starts: the tag of its header's field.
#define STREAM_HEADER_TAG SPAN("\x82\x92\xf4\x01")

// In doubt, KIND_UNKNOWN.
FileKind file_kind(Span content);

// Whether binary content is an HloModuleProto with an instruction.
bool looks_like_hlo_module(Span wire);

#endif
