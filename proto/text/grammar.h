// One pass over a message's text.
#ifndef TFPREP_PROTO_TEXT_GRAMMAR_H
#define TFPREP_PROTO_TEXT_GRAMMAR_H

#include "proto/text/scan.h"

typedef struct {
  Scanner scanner;
  Buffer out;
  bool skips_unknown_fields;
  size_t until_wanted; // Counts down the fields that are written, in a search; else SIZE_MAX.

  // What it finds.
  const char *wanted; // Where that count ran out.
  size_t skipped_count;
  Span first_skipped;      // Its name.
  size_t message_count;    // In the outermost message,
  bool has_singular_field; // as is this.

  unsigned depth;
  struct Known *known; // NULL for a short text, and in a search.
} TextProtoParser;

// Reads to the scanner's end. Returns false after reporting, or when a search has ended.
bool translate_text(TextProtoParser *parser, ProtoType type);

#endif
