// Fields are collected as they come, sorted if they are out of order, and then each run of
// occurrences of one thing is reduced to one.
#include "proto/canonical.h"

#include <stdlib.h>

#include "proto/fields.h"

static bool is_map(ProtoField field) {
  return field_is_message(field) && field_is_repeated(field) &&
         type_is_map_entry(field->descriptor);
}

static int compare_keys(ProtoType entry, Span a, Span b) {
  ProtoField key = &entry->fields[0];
  WireField left, right;
  wire_find(a, MapEntry_key, field_wire_type(key), &left);
  wire_find(b, MapEntry_key, field_wire_type(key), &right);
  if (key->type == PROTOBUF_C_TYPE_STRING) return span_compare(left.bytes, right.bytes);
  NumberType type = field_number_type(key);
  uint64_t bias = type.kind == NUMBER_UNSIGNED ? 0 : (uint64_t)1 << 63;
  uint64_t x = number_from_wire(type, left.value) ^ bias;
  uint64_t y = number_from_wire(type, right.value) ^ bias;
  return (x > y) - (x < y);
}

// Zero if both are occurrences of one singular field, or of one key of a map.
static int compare_meaning(const CanonicalField *a, const CanonicalField *b) {
  if (a->field != b->field) return !b->field || (a->field && a->field < b->field) ? -1 : 1;
  if (a->field && !field_is_repeated(a->field)) return 0;
  if (a->field && is_map(a->field))
    return compare_keys(a->field->descriptor, a->wire.bytes, b->wire.bytes);
  return a->wire.whole.data < b->wire.whole.data ? -1 : 1;
}

static int compare_stably(const void *left, const void *right) {
  const CanonicalField *a = left, *b = right;
  if (a->wire.whole.data == b->wire.whole.data) return 0;
  int order = compare_meaning(a, b);
  return order ? order : a->wire.whole.data < b->wire.whole.data ? -1 : 1;
}

// Reduces a run of occurrences to the last; or for a singular message, to their concatenation.
static CanonicalField reduce_run(Arena *arena, const CanonicalField *run, size_t count) {
  CanonicalField last = run[count - 1];
  if (count == 1 || !field_is_message(last.field) || field_is_repeated(last.field)) return last;
  Buffer merged = {.arena = arena};
  for (size_t i = 0; i < count; i++) buffer_append(&merged, run[i].wire.bytes);
  last.wire.bytes = buffer_span(&merged);
  return last;
}

// Returns how many fields are left. Members of the oneof that lie before `oneof_start` are dropped.
static size_t reduce(Arena *arena, CanonicalField *fields, size_t count, const char *oneof_start) {
  size_t kept = 0;
  qsort(fields, count, sizeof *fields, compare_stably);
  for (size_t i = 0, end = 1; i < count; i = end++) {
    ProtoField field = fields[i].field;
    if (field && field_is_in_oneof(field) && fields[i].wire.whole.data < oneof_start) continue;
    while (end < count && compare_meaning(&fields[i], &fields[end]) == 0) end++;
    fields[kept++] = reduce_run(arena, &fields[i], end - i);
  }
  return kept;
}

// An entry of a map has a key and a value, even if the wire has not, and nothing else.
static void push_map_entry(CanonicalStack *stack, ProtoType type, Span entry) {
  for (ProtoField field = type->fields; field < type->fields + 2; field++) {
    CanonicalField canonical = {.field = field};
    wire_find(entry, field->id, field_wire_type(field), &canonical.wire);
    if (field_is_message(field))
      canonical.wire.bytes = wire_get_message(stack->arena, entry, field->id);
    vec_push(stack->arena, &stack->fields, canonical);
  }
}

static void push_fields(CanonicalStack *stack, ProtoType type, Span rest) {
  size_t first = stack->fields.count;
  ProtoField member = NULL;
  const char *oneof_start = rest.data;
  bool is_canonical = true;
  for (CanonicalField next; wire_next(&rest, &next.wire);) {
    next.field = field_of_wire(type, &next.wire);
    if (next.field && field_is_in_oneof(next.field) && next.field != member) {
      if (member) is_canonical = false;
      member = next.field;
      oneof_start = next.wire.whole.data;
    }
    if (is_canonical && stack->fields.count > first)
      is_canonical = compare_meaning(&vec_last(&stack->fields), &next) < 0;
    vec_push(stack->arena, &stack->fields, next);
  }
  if (is_canonical) return;
  stack->fields.count = first + reduce(stack->arena, stack->fields.items + first,
                                       stack->fields.count - first, oneof_start);
}

size_t canonicalize_message(CanonicalStack *stack, ProtoType type, Span wire) {
  size_t first = stack->fields.count;
  if (type_is_map_entry(type)) push_map_entry(stack, type, wire);
  else push_fields(stack, type, wire);
  return first;
}
