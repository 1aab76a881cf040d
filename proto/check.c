// One pass over the bytes finds whether they are valid, and keeps no more than where they are not.
// The path and the words for a fault are worked out afterwards, so they cost valid input nothing.
#include "proto/check.h"

#include "base/limits.h"
#include "proto/descriptor.h"
#include "proto/locate.h"

enum { LONGEST_LENGTH = 5, LINE_END_LIKELY = 2048 };

typedef enum { FAULT_FIELD, FAULT_UTF8, FAULT_PACKED, FAULT_DEPTH } FaultKind;

typedef struct {
  FaultKind kind;
  ProtoType type; // Of the message that holds the faulty field.
  Span rest;      // From that field to the end of that message.
} Fault;

static uint64_t load_word(const char *at, size_t size) {
  uint64_t word = 0;
  memcpy(&word, at, size);
  return word;
}

// Loads overlap, so that no length needs a loop over single bytes.
static inline bool is_ascii(const char *at, size_t size) {
  uint64_t bits = 0;
  if (size >= 8) {
    for (size_t i = 0; i + 8 < size; i += 8) bits |= load_word(at + i, 8);
    bits |= load_word(at + size - 8, 8);
  } else if (size >= 4) {
    bits = load_word(at, 4) | load_word(at + size - 4, 4);
  } else if (size) {
    bits = (uint8_t)(at[0] | at[size / 2] | at[size - 1]);
  }
  return (bits & 0x8080808080808080) == 0;
}

bool is_utf8(Span text) {
  if (is_ascii(text.data, text.size)) return true;
  for (size_t length; (length = span_utf8_length(text));) text = span_drop(text, length);
  return text.size == 0;
}

static bool is_packed_run(WireType type, Span run) {
  if (type != WIRE_VARINT) return run.size % (type == WIRE_FIXED32 ? 4 : 8) == 0;
  size_t unfinished = 0;
  for (size_t i = 0; i < run.size && unfinished < LONGEST_VARINT; i++)
    unfinished = run.data[i] & 0x80 ? unfinished + 1 : 0;
  return unfinished == 0;
}

static bool has_padded_length(const WireField *wire) {
  uint64_t tag;
  const char *length = wire_read_varint(wire->whole.data, wire->bytes.data, &tag);
  return wire->type == WIRE_BYTES && wire->bytes.data - length > LONGEST_LENGTH;
}

static bool fail(Fault *fault, FaultKind kind, ProtoType type, const char *at, const char *end) {
  *fault = (Fault){kind, type, span_between(at, end)};
  return false;
}

// Takes one field. `number` is 0 unless it has a length, because only those hold more to check.
static inline const char *take_field(const char *at, const char *end, uint32_t *number,
                                     Span *content) {
  if (end - at >= 2) {
    uint8_t tag = (uint8_t)at[0], small = (uint8_t)at[1];
    if ((tag | small) < 0x80 && tag >= 8 && (tag & 5) == 0) {
      *number = tag & WIRE_BYTES ? tag >> 3 : 0;
      *content = (Span){at + 2, tag & WIRE_BYTES ? small : 0};
      return content->size <= (size_t)(end - content->data) ? content->data + content->size : NULL;
    }
  }
  Span rest = span_between(at, end);
  WireField wire;
  if (!wire_next_small_high(&rest, &wire) &&
      (!wire_next_general(&rest, &wire) || has_padded_length(&wire)))
    return NULL;
  *number = wire.type == WIRE_BYTES ? wire.number : 0;
  *content = wire.bytes;
  return rest.data;
}

static bool check_message(ProtoType type, Span message, unsigned depth, Fault *fault) {
  for (const char *at = message.data, *end = span_end(message), *next; at != end; at = next) {
    uint32_t number;
    Span content;
    next = take_field(at, end, &number, &content);
    if (!next) return fail(fault, FAULT_FIELD, type, at, end);
    bool is_trivial = !content.size && depth < LIMIT_MESSAGE_DEPTH;
    ProtoField field = number && !is_trivial ? field_by_number(type, number) : NULL;
    if (!field) continue;
    if (field_is_utf8(field)) {
      if (!is_ascii(content.data, content.size) && !is_utf8(content))
        return fail(fault, FAULT_UTF8, type, at, end);
    } else if (field_is_message(field)) {
      if (depth == LIMIT_MESSAGE_DEPTH) return fail(fault, FAULT_DEPTH, type, at, end);
      if (!check_message(field->descriptor, content, depth + 1, fault)) return false;
    } else if (field_is_packable(field) && !is_packed_run(field_wire_type(field), content)) {
      return fail(fault, FAULT_PACKED, type, at, end);
    }
  }
  return true;
}

bool proto_is_valid(ProtoType type, Span wire) {
  Fault fault;
  return wire.size <= LIMIT_MESSAGE_BYTES && check_message(type, wire, 0, &fault);
}

// Why no field can be taken from the front of `rest`.
static const char *explain_field(Arena *arena, Span rest, bool *is_cut) {
  uint64_t tag, size;
  const char *end = span_end(rest), *at = wire_read_varint(rest.data, end, &tag);
  *is_cut = !at && rest.size < LONGEST_VARINT;
  if (*is_cut) return "the tag of a field is cut short";
  WireType type = (WireType)(tag & 7);
  if (!at || tag > UINT32_MAX || tag < 8 || type > WIRE_FIXED32 || type == WIRE_GROUP_END)
    return "no field can start with these bytes";
  if (type == WIRE_GROUP) return "a group is malformed or never closed";
  size_t left = (size_t)(end - at);
  at = wire_read_varint(at, end, &size);
  if (type == WIRE_BYTES && at && size > (uint64_t)(end - at)) {
    *is_cut = true;
    return arena_format(arena, "a field is %ju byte%s long, but its message ends after %td",
                        (uintmax_t)size, plural(size), end - at)
        .data;
  }
  *is_cut = type == WIRE_FIXED32 || type == WIRE_FIXED64 || (!at && left < LONGEST_VARINT);
  return *is_cut ? "a number is cut short" : "a number takes more bytes than protobuf allows";
}

static const char *explain(Arena *arena, const Fault *fault, bool *is_cut) {
  *is_cut = false;
  if (fault->kind == FAULT_FIELD) return explain_field(arena, fault->rest, is_cut);
  if (fault->kind == FAULT_UTF8) return "a string is not UTF-8";
  if (fault->kind == FAULT_PACKED) return "a packed list does not divide into whole values";
  return arena_format(arena, "messages nest more than %d deep", LIMIT_MESSAGE_DEPTH).data;
}

bool proto_check(Context *context, const Source *source, ProtoType type, Span wire) {
  Fault fault;
  if (check_message(type, wire, 0, &fault)) return true;
  const char *at = fault.rest.data;
  Location where = location_in_binary(source, (size_t)(at - source->bytes.data),
                                      path_to_field(context->arena, type, wire, at));
  bool is_cut;
  const char *reason = explain(context->arena, &fault, &is_cut);
  Diagnostic *error = report_error(context, where, "not a valid %s: %s", type->short_name, reason);
  if (is_cut && fault.type == type && span_end(fault.rest) == span_end(wire))
    report_hint(context, error, "the input may be cut off, or of another kind");
  // A message of some size nearly always has the pair, as a length of 13 and the tag of field 1.
  if (fault.kind != FAULT_DEPTH && wire.size > LINE_END_LIKELY &&
      !span_contains(wire, SPAN("\r\n")))
    report_hint(context, error,
                "it has no CR LF at all, so newline conversion may have damaged it");
  return false;
}
