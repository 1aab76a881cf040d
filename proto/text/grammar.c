// A recursive descent that writes each field as it reads it, as protobuf would have written it:
// defaults are left out and neighbouring numbers of a list are packed.
//
// A function returns false when the parse cannot go on. After a wrong name or value it can, so that
// one run reports them all.
#include "proto/text/grammar.h"

#include "base/limits.h"
#include "base/report/suggest.h"
#include "proto/kind.h"
#include "proto/text/skip.h"

enum {
  KNOWN_COUNT = 256,
  LONGEST_HASHED = 128,
  LONGEST_KNOWN_WIRE = 96,
  SHORTEST_WITH_KNOWN = 8192
};

// A graph repeats a few attrs very often, so their translations are remembered by their text.
typedef struct Known {
  ProtoField field;
  Span text; // From the opening mark to the token after the closing one.
  unsigned depth, wire_size;
  char wire[LONGEST_KNOWN_WIRE];
} Known;

// The message that is being read.
typedef struct {
  ProtoType type;
  unsigned latest; // The index of the latest field. The next is mostly that or a later one.
  uint64_t given[MOST_FIELDS / 64];
  ProtoField oneof_member;
  ProtoField run; // The field whose packed run is open, and where that starts.
  size_t run_start;
} Frame;

static bool parse_fields(TextProtoParser *parser, ProtoType type, const char *opener);

static bool can_go_on(const TextProtoParser *parser) {
  return report_has_room(parser->scanner.context, SEVERITY_ERROR);
}

// Notes that a field, which stands at `at` in the text, is written.
static inline bool note_written(TextProtoParser *parser, Frame *frame, ProtoField field,
                                const char *at) {
  size_t index = (size_t)(field - frame->type->fields);
  frame->given[index / 64] |= (uint64_t)1 << index % 64;
  if (parser->until_wanted-- > 0) return true;
  parser->wanted = at;
  return false;
}

static void close_run(TextProtoParser *parser, Frame *frame) {
  if (frame->run) wire_end(&parser->out, frame->run_start);
  frame->run = NULL;
}

static bool parse_scalar(TextProtoParser *parser, Frame *frame, ProtoField field) {
  const char *start = parser->scanner.at;
  uint64_t value;
  if (!scan_scalar(&parser->scanner, field, &value))
    return parser->scanner.at != start && can_go_on(parser);
  if (value == 0 && field_omits_default(frame->type, field)) return true;
  if (!field_is_repeated(field)) {
    wire_append_tag(&parser->out, field->id, field_wire_type(field));
  } else if (!frame->run) {
    frame->run = field;
    frame->run_start = wire_begin(&parser->out, field->id);
  }
  field_append_scalar(&parser->out, field, value);
  return note_written(parser, frame, field, start);
}

static bool parse_string(TextProtoParser *parser, Frame *frame, ProtoField field) {
  Scanner *scanner = &parser->scanner;
  const char *quote = scanner->at;
  if (!scan_is_at_string(scanner))
    return scan_expected(scanner, quote, "a string in quotes for \"%s\"", field->name);
  Span text;
  if (scan_plain_string(scanner, &text)) {
    if (text.size == 0 && field_omits_default(frame->type, field)) return true;
    wire_put_bytes(&parser->out, field->id, text);
    return note_written(parser, frame, field, quote);
  }
  size_t before = parser->out.size, start = wire_begin(&parser->out, field->id);
  if (!scan_string(scanner, &parser->out)) return false;
  text = (Span){parser->out.data + start, parser->out.size - start};
  if (text.size == 0 && field_omits_default(frame->type, field)) {
    parser->out.size = before;
    return true;
  }
  if (field_is_utf8(field) && !is_utf8(text)) {
    scan_error(scanner, quote, "the string for \"%s\" is not UTF-8", field->name);
    return can_go_on(parser);
  }
  wire_end(&parser->out, start);
  return note_written(parser, frame, field, quote);
}

// message = "{" field* "}" | "<" field* ">"
static bool parse_message(TextProtoParser *parser, Frame *frame, ProtoField field,
                          const char *place) {
  Scanner *scanner = &parser->scanner;
  const char *opener = scanner->at;
  if (!scan_mark(scanner, '{') && !scan_mark(scanner, '<'))
    return scan_expected(scanner, opener, "\"{\" after \"%s\"", field->name);
  if (++parser->depth > LIMIT_MESSAGE_DEPTH) {
    scan_error(scanner, opener, "messages nest more than %d deep", LIMIT_MESSAGE_DEPTH);
    return false;
  }
  size_t start = wire_begin(&parser->out, field->id);
  if (!note_written(parser, frame, field, place)) return false;
  if (!parse_fields(parser, field->descriptor, opener)) return false;
  wire_end(&parser->out, start);
  parser->message_count += --parser->depth == 0;
  return true;
}

static Known *find_known(const TextProtoParser *parser, Span rest) {
  Span head = span_take(rest, LONGEST_HASHED);
  return &parser->known[span_hash(span_take(head, span_find_byte(head, '}'))) % KNOWN_COUNT];
}

static size_t remark_count(const TextProtoParser *parser) {
  return parser->scanner.context->error_count + parser->skipped_count;
}

// For one of a repeated field's messages, which does not depend on the fields around it.
static bool parse_or_recall(TextProtoParser *parser, Frame *frame, ProtoField field,
                            const char *place) {
  Scanner *scanner = &parser->scanner;
  Span rest = span_between(scanner->at, scanner->end);
  Known *known = find_known(parser, rest);
  if (known->field == field && known->depth == parser->depth &&
      span_starts_with(rest, known->text)) {
    buffer_append(&parser->out, (Span){known->wire, known->wire_size});
    scan_from(scanner, rest.data + known->text.size);
    return true;
  }
  size_t start = parser->out.size, remarks = remark_count(parser);
  if (!parse_message(parser, frame, field, place)) return false;
  Span wire = span_drop(buffer_span(&parser->out), start);
  if (wire.size > sizeof known->wire || remark_count(parser) != remarks) return true;
  *known = (Known){field, span_between(rest.data, scanner->at), parser->depth, (unsigned)wire.size};
  memcpy(known->wire, wire.data, wire.size);
  return true;
}

// value = message | string+ | ["-"] word
static inline bool parse_value(TextProtoParser *parser, Frame *frame, ProtoField field,
                               const char *place) {
  if (field_is_message(field))
    return parser->known && parser->depth && field_is_repeated(field)
               ? parse_or_recall(parser, frame, field, place)
               : parse_message(parser, frame, field, place);
  if (field_wire_type(field) == WIRE_BYTES) return parse_string(parser, frame, field);
  return parse_scalar(parser, frame, field);
}

// list = "[" [value ("," value)*] "]"
static bool parse_list(TextProtoParser *parser, Frame *frame, ProtoField field) {
  Scanner *scanner = &parser->scanner;
  if (scan_mark(scanner, ']')) return true;
  do {
    if (!parse_value(parser, frame, field, scanner->at)) return false;
  } while (scan_mark(scanner, ','));
  return scan_mark(scanner, ']') || scan_expected(scanner, scanner->at, "\",\" or \"]\"");
}

// Takes the name of one of the message's fields, matching it in place.
static ProtoField take_field_name(Scanner *scanner, Frame *frame) {
  const char *at = scanner->at;
  size_t room = (size_t)(scanner->end - at);
  unsigned count = frame->type->n_fields, index = frame->latest;
  for (unsigned tried = 0; tried < count; tried++, index = index + 1 < count ? index + 1 : 0) {
    const char *name = frame->type->fields[index].name;
    if (name[0] != at[0]) continue;
    size_t same = 1;
    while (name[same] && same < room && name[same] == at[same]) same++;
    if (name[same] || (same < room && is_word_character(at[same]))) continue;
    scan_from(scanner, at + same);
    frame->latest = index;
    return &frame->type->fields[index];
  }
  return NULL;
}

static void report_unknown_field(const Scanner *scanner, ProtoType type, Span name) {
  Suggestions suggestions = {.typed = name};
  for (unsigned i = 0; i < type->n_fields; i++)
    suggest_offer(&suggestions, span_of(type->fields[i].name));
  Diagnostic *error = scan_error(scanner, name.data, "%s has no field %s", type->short_name,
                                 quoted(scanner->context, name));
  if (suggest_hint(scanner->context, error, &suggestions)) return;
  enum { MOST_LISTED = 10 };
  Buffer names = {.arena = scanner->context->arena};
  for (unsigned i = 0; i < type->n_fields && i <= MOST_LISTED; i++)
    buffer_format(&names, "%s%s", i ? ", " : "", i < MOST_LISTED ? type->fields[i].name : "...");
  if (names.size) report_hint(scanner->context, error, "it has %s", buffer_text(&names));
  const InputAdvice *advice = scanner->context->input_advice;
  if (advice) report_hint(scanner->context, error, "%s", advice->unknown_field);
}

static bool parse_unknown_field(TextProtoParser *parser, ProtoType type) {
  Scanner *scanner = &parser->scanner;
  const char *start = scanner->at;
  if (!is_letter(*start) && *start != '_')
    return scan_expected(scanner, start, "a field of %s", type->short_name);
  Span name = scan_word(scanner);
  if (is_retired_field(type, name)) return skip_field_value(scanner, &parser->out, parser->depth);
  if (parser->skips_unknown_fields) {
    if (parser->skipped_count++ == 0) parser->first_skipped = name;
    return skip_field_value(scanner, &parser->out, parser->depth);
  }
  report_unknown_field(scanner, type, name);
  // If the rest is not a value either, this is no such message, and one error says enough.
  ReportMark mark = report_mark(scanner->context);
  bool is_skipped = skip_field_value(scanner, &parser->out, parser->depth);
  report_rewind(scanner->context, mark);
  return is_skipped && can_go_on(parser);
}

// Checks the latest field, which is singular.
static bool check_given_once(TextProtoParser *parser, Frame *frame, ProtoField field,
                             const char *name) {
  ProtoField rival = NULL;
  parser->has_singular_field |= parser->depth == 0;
  if (field_is_in_oneof(field)) {
    rival = frame->oneof_member;
    frame->oneof_member = field;
  }
  if (frame->given[frame->latest / 64] >> frame->latest % 64 & 1)
    scan_error(&parser->scanner, name, "\"%s\" is given twice in one %s", field->name,
               frame->type->short_name);
  else if (rival)
    scan_error(&parser->scanner, name, "one %s cannot have both \"%s\" and \"%s\"",
               frame->type->short_name, rival->name, field->name);
  else return true;
  return can_go_on(parser);
}

// field = name ":" (value | list) [";" | ","], where a message may do without the colon
static bool parse_field(TextProtoParser *parser, Frame *frame) {
  Scanner *scanner = &parser->scanner;
  const char *name = scanner->at;
  ProtoField field = take_field_name(scanner, frame);
  if (field != frame->run) close_run(parser, frame);
  if (!field) return parse_unknown_field(parser, frame->type);
  if (!scan_mark(scanner, ':') && !field_is_message(field))
    return scan_expected(scanner, scanner->at, "\":\" after \"%s\"", field->name);
  if (field_is_repeated(field)) {
    if (scan_mark(scanner, '[')) return parse_list(parser, frame, field);
  } else if (!check_given_once(parser, frame, field, name)) {
    return false;
  }
  return parse_value(parser, frame, field, name);
}

// Reads up to the mark that closes `opener`, or to the end if that is NULL.
static bool parse_fields(TextProtoParser *parser, ProtoType type, const char *opener) {
  Scanner *scanner = &parser->scanner;
  Frame frame = {.type = type};
  char closer = opener && *opener == '<' ? '>' : '}';
  while (!opener || !scan_mark(scanner, closer)) {
    if (scanner->at == scanner->end) {
      if (!opener) break;
      Diagnostic *error = scan_error(scanner, opener, "this \"%c\" is never closed", *opener);
      report_hint(scanner->context, error, "the input may be cut off");
      return false;
    }
    if (!parse_field(parser, &frame)) return false;
    if (!scan_mark(scanner, ';')) scan_mark(scanner, ',');
  }
  close_run(parser, &frame);
  return true;
}

bool translate_text(TextProtoParser *parser, ProtoType type) {
  Scanner *scanner = &parser->scanner;
  if (parser->until_wanted == SIZE_MAX && scanner->end - scanner->at >= SHORTEST_WITH_KNOWN)
    parser->known = NEW_ARRAY(parser->out.arena, Known, KNOWN_COUNT);
  ReportMark mark = report_mark(scanner->context);
  return parse_fields(parser, type, NULL) && no_errors_since(scanner->context, mark);
}
