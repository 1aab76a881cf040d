// Whatever is given as the graph: a GraphDef, a stream, a MetaGraphDef or a SavedModel's file.
#ifndef TFPREP_TF2XLA_GRAPH_SOURCE_H
#define TFPREP_TF2XLA_GRAPH_SOURCE_H

#include "graph/saved/meta_graph.h"
#include "proto/kind.h"
#include "tf2xla/stream.h"

typedef struct {
  OpRegistry *ops;
  ProtoForm form;
  const char *tags; // As saved_model_read takes them.
} GraphReading;

// Of a decoded source. Where its content tells nothing, a SavedModel's file name does.
FileKind graph_source_kind(const Source *source);

// `source` may be NULL, for an input whose failure has been reported. `stream` is left with no
// header unless the input has one. Returns false after reporting.
bool graph_source_read(Arena *arena, const Source *source, GraphReading reading, MetaGraph *meta,
                       Stream *stream);

#endif
