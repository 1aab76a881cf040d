// JAX's tables of source locations, straight between text and an xla.StackFrameIndexProto.
#include "base/format/number.h"
#include "hlo/serial/fields.h"
#include "hlo/text/syntax.h"

enum { MOST_COLUMNS = 6 };

// A table without columns holds strings.
typedef struct {
  const char *title;
  uint32_t number;
  size_t column_count;
  const char *keys[MOST_COLUMNS];
  uint32_t numbers[MOST_COLUMNS];
} FrameTable;

static const FrameTable tables[] = {
    {"FileNames", StackFrameIndexProto_file_names, 0, {0}, {0}},
    {"FunctionNames", StackFrameIndexProto_function_names, 0, {0}, {0}},
    {"FileLocations",
     StackFrameIndexProto_file_locations,
     6,
     {"file_name_id", "function_name_id", "line", "end_line", "column", "end_column"},
     {FileLocation_file_name_id, FileLocation_function_name_id, FileLocation_line,
      FileLocation_end_line, FileLocation_column, FileLocation_end_column}},
    {"StackFrames",
     StackFrameIndexProto_stack_frames,
     2,
     {"file_location_id", "parent_frame_id"},
     {StackFrame_file_location_id, StackFrame_parent_frame_id}},
};

// The text's parent_frame_id is one more than the proto's.
static int64_t text_offset(const FrameTable *table, size_t column) {
  return table->number == StackFrameIndexProto_stack_frames && column == 1;
}

static void parse_record(Parser *parser, const FrameTable *table, Buffer *out) {
  const char *start = parser->at;
  unsigned seen = 0;
  for (expect(parser, '{'); !accept(parser, '}');) {
    accept(parser, ',');
    size_t column = parse_key_of(parser, table->keys, table->column_count, &seen);
    wire_put_nonzero(out, table->numbers[column], parse_int32(parser) - text_offset(table, column));
  }
  size_t missing = (size_t)__builtin_ctz(~seen);
  if (missing < table->column_count) fail_at(parser, start, "%s is missing", table->keys[missing]);
}

// table = title {integer (string | record)}
Span parse_stack_frames(Parser *parser) {
  Buffer out = {.arena = parser->arena};
  if (!span_is(peek_word(parser), tables[0].title)) return (Span){0};
  for (const FrameTable *table = tables; table < tables + COUNT_OF(tables); table++) {
    if (!accept_word(parser, table->title)) fail_expecting(parser, table->title);
    while (is_digit(peek(parser))) {
      parse_int(parser);
      size_t start = wire_begin(&out, table->number);
      if (table->column_count) parse_record(parser, table, &out);
      else buffer_append(&out, parse_string(parser));
      wire_end(&out, start);
    }
  }
  return buffer_span(&out);
}

static void print_record(Buffer *out, const FrameTable *table, Span record) {
  for (size_t column = 0; column < table->column_count; column++) {
    int32_t value = (int32_t)wire_get_int(record, table->numbers[column]);
    buffer_format(out, "%c%s=", column ? ' ' : '{', table->keys[column]);
    buffer_append_int(out, value + text_offset(table, column));
  }
  buffer_append_byte(out, '}');
}

void print_stack_frames(Buffer *out, Span index) {
  if (!index.size) return;
  buffer_append_byte(out, '\n');
  for (const FrameTable *table = tables; table < tables + COUNT_OF(tables); table++) {
    buffer_format(out, "\n%s\n", table->title);
    Span rest = index;
    WireField row;
    for (size_t id = 1; wire_next_of(&rest, table->number, WIRE_BYTES, &row); id++) {
      buffer_format(out, "%zu ", id);
      if (table->column_count) print_record(out, table, row.bytes);
      else buffer_append_quoted(out, row.bytes);
      buffer_append_byte(out, '\n');
    }
  }
}
