// A graph between stages: a GraphDef after a header that carries its Config and shows whether all
// of it arrived. TensorFlow reads either form as a plain GraphDef. See docs/formats.md.
#ifndef TFPREP_TF2XLA_STREAM_H
#define TFPREP_TF2XLA_STREAM_H

#include "tf2xla/model.h"

typedef struct {
  ProtoFile graph;
  ProtoFile header; // A StreamHeader, with no source if the input has none.
} Stream;

// Reads a GraphDef, with or without a header. Returns false after reporting.
bool stream_read(Arena *arena, const Source *source, ProtoForm form, Stream *stream);

// The header's Config, not yet validated, or NULL.
Config *stream_config(Arena *arena, const Stream *stream);

// Restores what earlier stages recorded for the header's Config.
void stream_restore(const Stream *stream, Model *model);

// What a header holds besides its version and the graph's size.
Span stream_state_of_model(const Model *model);
Span stream_state_as_read(Arena *arena, const Stream *stream);

// Each gives a GraphDef's bytes in binary or text form, alone or as a stream. Returns false after
// reporting a result that is too large to be read again.
bool graph_encode(const Rope *graph, ProtoForm form, Rope *out);
bool stream_encode(const Rope *graph, Span state, ProtoForm form, Rope *out);

#endif
