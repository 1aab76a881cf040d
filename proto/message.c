// Reading a message in either form.
#include "proto/message.h"

#include "base/decode/text.h"
#include "base/limits.h"
#include "proto/check.h"
#include "proto/text/parse.h"

// The tags and lengths of a binary message soon bring a control character that text would not have.
ProtoForm proto_detect_form(Span content) {
  return text_is_plain(content) ? PROTO_TEXT : PROTO_BINARY;
}

static bool read_as(Arena *arena, ProtoFile *file, ProtoForm form) {
  Context *context = arena_context(arena);
  file->form = form;
  file->wire = file->content;
  if (form == PROTO_TEXT && !text_parse(arena, file)) return false;
  if (file->wire.size > LIMIT_MESSAGE_BYTES) {
    report_error(context, location_of_file(file->source),
                 "this %s takes %zu bytes, and protobuf allows only 2 GiB", file->type->short_name,
                 file->wire.size);
    return false;
  }
  return form == PROTO_TEXT || proto_check(context, file);
}

// Detection can be wrong both ways: a short binary message may be all printable, and text may have
// a control character in a string. So the other form is tried before the input is refused.
bool proto_read(Arena *arena, const Source *source, Span content, ProtoType type, ProtoForm form,
                ProtoFile *file) {
  *file = (ProtoFile){.source = source, .type = type, .content = content};
  if (form != PROTO_DETECT) return read_as(arena, file, form);
  Context *context = arena_context(arena);
  ReportMark before = report_mark(context);
  form = proto_detect_form(content);
  bool starts_as_binary = span_starts_with(content, SPAN("\n"));
  if (form == PROTO_BINARY && !starts_as_binary && content.data[0] && text_is_nearly_plain(content))
    form = PROTO_TEXT;
  if (read_as(arena, file, form)) return true;
  ReportMark refused = report_mark(context);
  ProtoFile other = *file;
  // Nearly any bytes could be unknown fields, so binary is believed only if it starts with the tag
  // of field 1, which is a line break.
  bool is_read = form == PROTO_BINARY ? read_as(arena, &other, PROTO_TEXT)
                                      : starts_as_binary && read_as(arena, &other, PROTO_BINARY);
  report_rewind(context, is_read ? before : refused);
  if (is_read) *file = other;
  return is_read;
}
