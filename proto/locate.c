// A place in binary input is named by its field path. For text, the fields before it in the
// translation are counted, and the text is parsed again up to the field with that count.
#include "proto/locate.h"

#include "proto/descriptor.h"
#include "proto/text/parse.h"

enum { MOST_PATH_BYTES = 200 };

// Appends the name of the field that follows `before` in its message, and returns that field.
static ProtoField append_step(Buffer *path, ProtoType type, Span before, Span rest) {
  uint64_t tag;
  if (!wire_read_varint(rest.data, span_end(rest), &tag)) return NULL;
  WireField wire = {.number = (uint32_t)tag >> 3, .type = (WireType)(tag & 7)};
  ProtoField field = field_of_wire(type, &wire);
  if (!field) return NULL;
  buffer_format(path, "%s%s", path->size ? "." : "", field->name);
  if (field_is_repeated(field) && !field_is_packable(field))
    buffer_format(path, "[%zu]", wire_count(before, field->id));
  return field;
}

const char *path_to_field(Arena *arena, ProtoType type, Span wire, const char *tag) {
  Buffer path = {.arena = arena};
  while (path.size < MOST_PATH_BYTES) {
    Span rest = wire;
    WireField holder = {0};
    for (Span after = rest; rest.data < tag && wire_next(&after, &holder) && after.data <= tag;)
      rest = after;
    ProtoField field = append_step(&path, type, span_between(wire.data, rest.data), rest);
    if (rest.data == tag || !field || !field_is_message(field)) return buffer_text(&path);
    type = field->descriptor;
    wire = holder.bytes;
  }
  buffer_append_text(&path, "...");
  return buffer_text(&path);
}

typedef struct {
  const char *at;
  size_t passed;   // Fields so far at every depth, with each value of a packed run as one.
  const char *tag; // Of the field that was found.
  size_t ordinal;  // How many were passed before it.
} Search;

static void note(Search *search, const WireField *wire) {
  search->tag = wire->whole.data;
  search->ordinal = search->passed;
}

static void search_run(Search *search, ProtoField field, const WireField *wire) {
  WireScalars scalars = field_scalars(field, wire);
  const char *start = wire->whole.data;
  for (uint64_t value; start <= search->at && wire_next_scalar(&scalars, &value);) {
    if (search->at < span_end(wire->whole)) note(search, wire);
    search->passed++;
    start = scalars.packed.data;
  }
}

// Returns true once it has come to the place. An empty value starts where the next field does, and
// a message where its first field does; in both cases the value is meant.
static bool search_message(Search *search, ProtoType type, Span rest) {
  for (WireField wire; wire_next(&rest, &wire);) {
    ProtoField field = field_of_wire(type, &wire);
    bool has_length = wire.type == WIRE_BYTES;
    bool starts_here = has_length && search->at == wire.bytes.data;
    bool is_here = starts_here || search->at < rest.data;
    if (is_here) note(search, &wire);
    if (field && has_length && field_is_packable(field)) search_run(search, field, &wire);
    else search->passed++;
    if (field && field_is_message(field) && search->at > wire.bytes.data &&
        search_message(search, field->descriptor, wire.bytes))
      return true;
    if (is_here) return true;
  }
  return false;
}

static Location find_place(Context *context, const void *proto_file, const char *at) {
  const ProtoFile *file = proto_file;
  Search search = {.at = at};
  size_t offset = (uintptr_t)at - (uintptr_t)file->wire.data;
  if (!at || offset > file->wire.size || !search_message(&search, file->type, file->wire))
    return location_of_file(file->source);
  if (file->form == PROTO_TEXT) return text_locate(context, file, search.ordinal);
  return location_in_binary(file->source, (size_t)(at - file->source->bytes.data),
                            path_to_field(context->arena, file->type, file->wire, search.tag));
}

Location proto_locate(const ProtoFile *file, const char *at) {
  return (Location){file->source, .find = find_place, .file = file, .at = at};
}
