// Hands the input to the reader for its kind.
#include "tf2xla/graph_source.h"

#include "proto/intake.h"

FileKind graph_source_kind(const Source *source) {
  FileKind kind = file_kind(source->bytes);
  return !kind && is_saved_model_file(source->name) ? KIND_SAVED_MODEL : kind;
}

bool graph_source_read(Arena *arena, const Source *source, GraphReading reading, MetaGraph *meta,
                       Stream *stream) {
  *stream = (Stream){0};
  source = intake_decode(arena, source, reading.form);
  if (!source) return false;
  FileKind kind = graph_source_kind(source);
  if (kind == KIND_SAVED_MODEL)
    return saved_model_read(arena, source, reading.tags, reading.ops, meta);
  if (kind == KIND_META_GRAPH) return meta_graph_read(arena, source, reading.ops, meta);
  if (!stream_read(arena, source, reading.form, stream)) return false;
  *meta = (MetaGraph){graph_new(arena, &stream->graph, reading.ops)};
  return meta->graph != NULL;
}
