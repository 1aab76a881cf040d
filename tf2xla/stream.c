#include "tf2xla/stream.h"

#include <inttypes.h>

#include "base/decode/text.h"
#include "base/format/number.h"
#include "proto/encode.h"
#include "proto/fields.h"
#include "proto/intake.h"
#include "proto/schema/tf_graph.pb-c.h"
#include "proto/schema/tfprep_stream.pb-c.h"
#include "proto/wire.h"

enum { STREAM_VERSION = 1, HEADER_FIELD = 500000 };

#define TEXT_START "# tfprep stream "
#define TEXT_HEADER_LINE "#| "
#define TEXT_END "# end of tfprep stream"

static bool skip_spaces(Span *text) {
  size_t size = text->size;
  for (size_t length;
       text->size && (length = is_space(text->data[0]) ? 1 : text_wide_space_length(*text));)
    *text = span_drop(*text, length);
  return text->size != size;
}

// Takes one of the marks above. Pasting may have changed its spaces to others, or added some.
static bool take_mark(Span *text, const char *mark) {
  Span rest = *text;
  skip_spaces(&rest);
  for (; *mark; mark++)
    if (*mark == ' ' ? !skip_spaces(&rest) : !span_consume(&rest, (Span){mark, 1})) return false;
  *text = rest;
  return true;
}

static bool is_end_line(Span line) {
  if (!take_mark(&line, TEXT_END)) return false;
  skip_spaces(&line);
  return line.size == 0;
}

static bool report_cut(Context *context, Location where, const char *detail) {
  Diagnostic *error = report_error(context, where, "the stream is cut short: %s", detail);
  report_hint(context, error, "the stage that wrote it may have failed, or its disk may be full");
  return false;
}

static bool check_version(Context *context, const Source *source, uint64_t version) {
  if (version == STREAM_VERSION) return true;
  report_error(context, location_of_file(source),
               "the stream is in format %" PRIu64 ", and this tfprep reads format %d", version,
               STREAM_VERSION);
  return false;
}

static bool check_size(Context *context, const Source *source, Span graph, uint64_t size) {
  if (graph.size == size) return true;
  Span detail = arena_format(context->arena, "its graph has %zu bytes, and should have %" PRIu64,
                             graph.size, size);
  if (graph.size < size)
    return report_cut(context, location_in_binary(source, source->bytes.size, NULL), detail.data);
  size_t end = source->bytes.size - graph.size + size;
  report_error(context, location_in_binary(source, end, NULL), "the stream runs past its end: %s",
               detail.data);
  return false;
}

// Each header reader leaves the graph in `content`.
static bool read_binary_header(Arena *arena, const Source *source, Span *content,
                               ProtoFile *header) {
  Context *context = arena_context(arena);
  WireField field;
  if (!wire_next(content, &field))
    return report_cut(context, location_in_binary(source, source->bytes.size, NULL),
                      "it ends in its header");
  return check_version(context, source, wire_get_varint(field.bytes, StreamHeader_version)) &&
         proto_read(arena, source, field.bytes, &tfprep__stream_header__descriptor, PROTO_BINARY,
                    header) &&
         check_size(context, source, *content,
                    wire_get_varint(field.bytes, StreamHeader_graph_size));
}

// The header's lines with their comment marks blanked, so that lines and columns stay the user's.
static const Source *uncomment_header(Arena *arena, const Source *source, Span *content) {
  Buffer text = {.arena = arena};
  for (const char *at = source->bytes.data; at != content->data; at++)
    if (*at == '\n') buffer_append_byte(&text, '\n');
  for (Span rest = *content; rest.size; *content = rest) {
    Span line = span_split(&rest, '\n'), fields = span_trim(line);
    if (!take_mark(&fields, TEXT_HEADER_LINE)) break;
    buffer_format(&text, "%*s", (int)(fields.data - line.data), "");
    buffer_append(&text, fields);
    buffer_append_byte(&text, '\n');
  }
  Source *header = NEW(arena, Source);
  *header = (Source){source->name, buffer_span(&text)};
  return header;
}

static bool read_text_header(Arena *arena, const Source *source, Span *content, ProtoFile *header) {
  Context *context = arena_context(arena);
  *content = span_trim(*content);
  if (!is_end_line(span_drop(*content, span_find_last_byte(*content, '\n'))))
    return report_cut(context, location_of_file(source), "its last line is not \"" TEXT_END "\"");
  uint64_t version = 0;
  parse_uint64(span_trim(span_split(content, '\n')), &version);
  if (!check_version(context, source, version)) return false;
  const Source *text = uncomment_header(arena, source, content);
  return proto_read(arena, text, text->bytes, &tfprep__stream_header__descriptor, PROTO_TEXT,
                    header);
}

static bool check_not_empty(Context *context, const Source *source, Span wire) {
  for (WireField field; wire_next(&wire, &field);)
    if (wire_is(&field, GraphDef_node, WIRE_BYTES) ||
        (wire_is(&field, GraphDef_library, WIRE_BYTES) && field.bytes.size))
      return true;
  Diagnostic *error =
      report_error(context, location_of_file(source),
                   source->bytes.size ? "the graph has no nodes" : "the input is empty");
  if (source->bytes.size == 0)
    report_hint(context, error, "the command that was to write it may have failed");
  return false;
}

static bool read_parts(Arena *arena, const Source *source, ProtoForm form, Stream *stream) {
  Span content = source->bytes;
  *stream = (Stream){0};
  if (form != PROTO_TEXT && span_starts_with(content, STREAM_HEADER_TAG)) {
    form = PROTO_BINARY;
    if (!read_binary_header(arena, source, &content, &stream->header)) return false;
  } else if (form != PROTO_BINARY && take_mark(&content, TEXT_START)) {
    form = PROTO_TEXT;
    if (!read_text_header(arena, source, &content, &stream->header)) return false;
  }
  return proto_read(arena, source, content, &tf__graph_def__descriptor, form, &stream->graph) &&
         check_not_empty(arena_context(arena), source, stream->graph.wire);
}

bool stream_read(Arena *arena, const Source *source, ProtoForm form, Stream *stream) {
  Context *context = arena_context(arena);
  source = intake_decode(arena, source, form);
  ReportMark start = report_mark(context);
  return source &&
         intake_finish(context, source, KIND_GRAPH, start, read_parts(arena, source, form, stream));
}

Config *stream_config(Arena *arena, const Stream *stream) {
  Span wire = wire_get_message(arena, stream->header.wire, StreamHeader_config);
  return wire.data ? config_from_wire(arena, &stream->header, wire) : NULL;
}

void stream_restore(const Stream *stream, Model *model) {
  Span rest = stream->header.wire;
  model->is_checked = true;
  model->is_sharded = wire_get_varint(rest, StreamHeader_sharded);
  for (WireField field; wire_next_of(&rest, StreamHeader_remapping, WIRE_BYTES, &field);) {
    Span shape = wire_get_message(model->arena, field.bytes, FeedRemapping_shape);
    Remapping *remapping = NEW(model->arena, Remapping);
    *remapping = (Remapping){
        .tensor = wire_get_bytes(field.bytes, FeedRemapping_tensor),
        .placeholder =
            arena_copy_span(model->arena, wire_get_bytes(field.bytes, FeedRemapping_placeholder)),
        .type = (DataType)wire_get_varint(field.bytes, FeedRemapping_type),
        .shape = shape.data ? tensor_shape_read(model->arena, shape) : UNKNOWN_SHAPE,
    };
    model_remapping_entry(model, remapping->tensor)->value = remapping;
  }
}

static void write_remapping(Buffer *out, const Remapping *remapping) {
  size_t start = wire_begin(out, StreamHeader_remapping);
  wire_put_bytes(out, FeedRemapping_tensor, remapping->tensor);
  wire_put_bytes(out, FeedRemapping_placeholder, remapping->placeholder);
  if (remapping->type) wire_put_varint(out, FeedRemapping_type, (uint64_t)remapping->type);
  if (!remapping->shape.unknown_rank)
    tensor_shape_write(out, FeedRemapping_shape, remapping->shape);
  wire_end(out, start);
}

Span stream_state_of_model(const Model *model) {
  Buffer state = {.arena = model->arena};
  if (model->config) wire_put_bytes(&state, StreamHeader_config, config_write(model->config));
  for (TableEntry *each = NULL; (each = table_next(&model->remappings, each));)
    write_remapping(&state, each->value);
  if (model->is_sharded) wire_put_varint(&state, StreamHeader_sharded, 1);
  return buffer_span(&state);
}

Span stream_state_as_read(Arena *arena, const Stream *stream) {
  Buffer state = {.arena = arena};
  Span rest = stream->header.wire;
  for (WireField field; wire_next(&rest, &field);)
    if (field.number > StreamHeader_graph_size) buffer_append(&state, field.whole);
  return buffer_span(&state);
}

bool graph_encode(const Rope *graph, ProtoForm form, Rope *out) {
  return proto_encode(&tf__graph_def__descriptor, graph, form, out);
}

static void write_binary_header(Span state, size_t graph_size, Rope *out) {
  Buffer header = {.arena = out->arena};
  size_t start = wire_begin(&header, HEADER_FIELD);
  wire_put_varint(&header, StreamHeader_version, STREAM_VERSION);
  wire_put_varint(&header, StreamHeader_graph_size, graph_size);
  buffer_append(&header, state);
  wire_end(&header, start);
  rope_append_view(out, buffer_span(&header));
}

static bool write_text_header(Span state, Rope *out) {
  Buffer text = {.arena = out->arena};
  size_t dropped = 0;
  buffer_format(&text, TEXT_START "%d\n", STREAM_VERSION);
  for (WireField field; wire_next(&state, &field);) {
    buffer_append_text(&text, TEXT_HEADER_LINE);
    Printed printed = proto_print_line(&tfprep__stream_header__descriptor, field.whole, &text);
    if (printed.is_cut_off) return report_text_too_long(arena_context(out->arena));
    dropped += printed.unknown_count;
    buffer_append_byte(&text, '\n');
  }
  proto_warn_dropped(arena_context(out->arena), dropped);
  rope_append_view(out, buffer_span(&text));
  return true;
}

bool stream_encode(const Rope *graph, Span state, ProtoForm form, Rope *out) {
  if (form != PROTO_TEXT) write_binary_header(state, graph->size, out);
  else if (!write_text_header(state, out)) return false;
  if (!graph_encode(graph, form, out)) return false;
  if (form == PROTO_TEXT) rope_append_view(out, SPAN(TEXT_END "\n"));
  return check_output_size(out);
}
