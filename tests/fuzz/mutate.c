// A mutation picks one field at any depth, and drops it, repeats it or gives it a new value. Half
// of the time it does the same to every equal field, since a size or a type that changes in only
// one place is refused by the first check that it meets.
#include "tests/fuzz/mutate.h"

#include "graph/ops/op_registry.h"
#include "proto/descriptor.h"
#include "proto/fields.h"
#include "proto/schema/tf_graph.pb-c.h"
#include "tf2xla/ops/catalog.h"

typedef struct {
  ProtoField field;
  WireField wire;
} Site;

typedef struct {
  Arena *arena;
  uint64_t random;
  Vec(Site) sites;
  Site chosen;
  size_t copies; // How often the chosen field is written.
  Span payload;  // What then follows its tag.
  bool everywhere;
} Mutation;

// A number below `count`, from Knuth's linear congruential generator.
static size_t pick(Mutation *mutation, size_t count) {
  mutation->random = (mutation->random * 6364136223846793005U) + 1442695040888963407U;
  return (size_t)(mutation->random >> 33) % count;
}

#define PICK_FROM(mutation, array) ((array)[pick(mutation, COUNT_OF(array))])

static void list_sites(Mutation *mutation, ProtoType type, Span message) {
  for (WireField wire; wire_next(&message, &wire);) {
    ProtoField field = field_of_wire(type, &wire);
    if (!field) continue;
    vec_push(mutation->arena, &mutation->sites, (Site){field, wire});
    if (field_is_message(field)) list_sites(mutation, field->descriptor, wire.bytes);
  }
}

// Names and the messages around values are most of the sites, and changing one seldom gets far.
static size_t odds_against(ProtoField field) {
  Span name = span_of(field->name);
  if (span_is(name, "op") || span_is(name, "input") || span_is(name, "dim")) return 4;
  if (field->type == PROTOBUF_C_TYPE_STRING) return 48;
  return field_is_message(field) ? 16 : field->type == PROTOBUF_C_TYPE_ENUM ? 4 : 1;
}

static Site pick_site(Mutation *mutation) {
  for (;;) {
    Site site = mutation->sites.items[pick(mutation, mutation->sites.count)];
    if (pick(mutation, odds_against(site.field)) == 0) return site;
  }
}

static bool are_alike(ProtoField a, ProtoField b) {
  return a == b || (a->descriptor && a->descriptor == b->descriptor);
}

// Another value that the input has for such a field, or the same one.
static Span borrow(Mutation *mutation, Site site) {
  size_t start = pick(mutation, mutation->sites.count + 1);
  for (size_t i = 0; i < mutation->sites.count; i++) {
    const Site *other = &mutation->sites.items[(start + i) % mutation->sites.count];
    if (are_alike(other->field, site.field)) return other->wire.bytes;
  }
  return site.wire.bytes;
}

static uint64_t new_integer(Mutation *mutation, uint64_t old) {
  static const int64_t edges[] = {64,        255,       256,           65536,        1 << 20,
                                  1 << 30,   INT32_MAX, INT32_MIN,     1LL << 32,    1LL << 62,
                                  INT64_MAX, INT64_MIN, INT64_MAX - 1, INT32_MAX - 1};
  size_t way = pick(mutation, 8);
  if (way < 2) return (uint64_t)PICK_FROM(mutation, edges);
  if (way < 4) return way == 2 ? 0 : old + pick(mutation, 5) - 2;
  return way == 4 ? 0 - pick(mutation, 5) : pick(mutation, 6);
}

static uint64_t new_scalar(Mutation *mutation, ProtoField field, uint64_t old) {
  // Zero, one, minus one, a half, the greatest, infinity and NaN.
  static const uint64_t floats[] = {0,          0x3f800000, 0xbf800000, 0x3f000000,
                                    0x7f7fffff, 0x7f800000, 0x7fc00000};
  const ProtobufCEnumDescriptor *values = field->descriptor;
  if (field->type == PROTOBUF_C_TYPE_BOOL) return !old;
  if (field->type == PROTOBUF_C_TYPE_FLOAT) return PICK_FROM(mutation, floats);
  if (field->type != PROTOBUF_C_TYPE_ENUM || pick(mutation, 16) == 0)
    return new_integer(mutation, old);
  size_t common = values->n_values < 24 || pick(mutation, 8) == 0 ? values->n_values : 24;
  return (uint64_t)values->values[pick(mutation, common)].value;
}

static Span new_packed_run(Mutation *mutation, Site site) {
  Buffer out = {.arena = mutation->arena};
  WireScalars each = field_scalars(site.field, &site.wire), counted = each;
  size_t count = 0, at = 0;
  for (uint64_t value; wire_next_scalar(&counted, &value);) count++;
  size_t chosen = pick(mutation, count + !count), way = pick(mutation, 8);
  for (uint64_t value; wire_next_scalar(&each, &value); at++) {
    if (at != chosen || way == 0) field_append_scalar(&out, site.field, value);
    if (at == chosen && way != 1)
      field_append_scalar(&out, site.field, new_scalar(mutation, site.field, value));
  }
  return buffer_span(&out);
}

// Overwrites one element, as of a tensor's content.
static Span new_bytes(Mutation *mutation, Span old) {
  static const size_t widths[] = {1, 4, 4, 4, 8};
  size_t width = PICK_FROM(mutation, widths);
  if (old.size < width) return span_take(old, pick(mutation, old.size + 1));
  char *copy = arena_copy(mutation->arena, old.data, old.size);
  char *element = copy + (width * pick(mutation, old.size / width));
  uint64_t value = new_integer(mutation, (uint8_t)*element);
  memcpy(element, &value, width);
  return (Span){copy, old.size};
}

// Mostly one that lowers and takes as many inputs.
static Span new_op(Mutation *mutation, Span old) {
  OpRegistry *ops = op_registry_new(mutation->arena);
  const Tf__OpDef *signature = op_registry_find(ops, old);
  for (size_t tries = 0;; tries++) {
    Span name = op_registry_name(pick(mutation, op_registry_count()));
    if (!signature || tries == 32) return name;
    if (rule_find(name) && op_registry_find(ops, name)->n_input_arg == signature->n_input_arg)
      return name;
  }
}

static Span new_text(Mutation *mutation, Site site) {
  static const char *const words[] = {"",          "SAME",         "VALID",
                                      "EXPLICIT",  "NHWC",         "NCHW",
                                      "NCDHW",     "NCHW_VECT_C",  "REFLECT",
                                      "ab,bc->ac", "...a,a...->a", "/device:TPU_REPLICATED_CORE:1"};
  static const char *const ports[] = {":1", ":2", ":-1", ":4294967296", ":output:1"};
  size_t way = pick(mutation, 8);
  if (way < 7 && span_is(span_of(site.field->name), "op")) return new_op(mutation, site.wire.bytes);
  if (way < 3) return borrow(mutation, site);
  if (way < 6) return span_of(PICK_FROM(mutation, words));
  if (way == 6) return arena_format(mutation->arena, "^%.*s", SPAN_ARGS(site.wire.bytes));
  return arena_format(mutation->arena, "%.*s%s", SPAN_ARGS(site.wire.bytes),
                      PICK_FROM(mutation, ports));
}

// Adds any field of the type, which is how one that was left at its default comes to be changed.
static Span with_new_field(Mutation *mutation, ProtoType type, Span old) {
  if (type->n_fields == 0) return old;
  Buffer out = {.arena = mutation->arena};
  ProtoField field = &type->fields[pick(mutation, type->n_fields)];
  buffer_append(&out, old);
  if (field_wire_type(field) == WIRE_BYTES) {
    wire_put_bytes(&out, field->id, borrow(mutation, (Site){field}));
  } else {
    wire_append_tag(&out, field->id, field_wire_type(field));
    field_append_scalar(&out, field, new_scalar(mutation, field, 0));
  }
  return buffer_span(&out);
}

static Span new_content(Mutation *mutation, Site site) {
  if (field_is_message(site.field))
    return pick(mutation, 3) ? with_new_field(mutation, site.field->descriptor, site.wire.bytes)
                             : borrow(mutation, site);
  if (field_is_packable(site.field)) return new_packed_run(mutation, site);
  bool is_text = site.field->type == PROTOBUF_C_TYPE_STRING ||
                 (strcmp(site.field->name, "s") == 0 && pick(mutation, 2));
  return is_text ? new_text(mutation, site) : new_bytes(mutation, site.wire.bytes);
}

static Span payload_of(Site site) {
  uint64_t tag;
  Span whole = site.wire.whole;
  return span_between(wire_read_varint(whole.data, span_end(whole), &tag), span_end(whole));
}

static void plan(Mutation *mutation) {
  Site site = mutation->chosen = pick_site(mutation);
  mutation->everywhere = pick(mutation, 2);
  bool is_list = field_is_repeated(site.field) && field_is_message(site.field);
  size_t way = pick(mutation, is_list ? 3 : 12);
  mutation->copies = way == 0 ? 0 : way == 1 ? 2 : 1;
  Buffer payload = {.arena = mutation->arena};
  if (mutation->copies != 1) {
    buffer_append(&payload, payload_of(site));
  } else if (site.wire.type == WIRE_BYTES) {
    Span content = new_content(mutation, site);
    wire_append_varint(&payload, content.size);
    buffer_append(&payload, content);
  } else {
    field_append_scalar(&payload, site.field, new_scalar(mutation, site.field, site.wire.value));
  }
  mutation->payload = buffer_span(&payload);
}

static bool is_chosen(const Mutation *mutation, Site site) {
  Site chosen = mutation->chosen;
  if (!mutation->everywhere) return site.wire.whole.data == chosen.wire.whole.data;
  return are_alike(site.field, chosen.field) && site.wire.type == chosen.wire.type &&
         span_equal(payload_of(site), payload_of(chosen));
}

static void rewrite(const Mutation *mutation, ProtoType type, Span message, Buffer *out) {
  size_t start = out->size;
  const char *begin = message.data;
  for (WireField wire; wire_next(&message, &wire);) {
    ProtoField field = field_of_wire(type, &wire);
    // A tensor whose type or shape has changed becomes zeros, which fit any.
    if (type == &tf__tensor_proto__descriptor && wire.number == TensorProto_tensor_content &&
        !span_equal(span_drop(buffer_span(out), start), span_between(begin, wire.whole.data)) &&
        mutation->everywhere)
      continue;
    if (field && is_chosen(mutation, (Site){field, wire})) {
      for (size_t i = 0; i < mutation->copies; i++) {
        wire_append_tag(out, wire.number, wire.type);
        buffer_append(out, mutation->payload);
      }
    } else if (field && field_is_message(field)) {
      size_t inner = wire_begin(out, wire.number);
      rewrite(mutation, field->descriptor, wire.bytes, out);
      wire_end(out, inner);
    } else {
      buffer_append(out, wire.whole);
    }
  }
}

Span mutate_message(Arena *arena, ProtoType type, Span wire, uint64_t seed) {
  Mutation mutation = {arena, span_hash((Span){(const char *)&seed, sizeof seed})};
  do {
    mutation.sites.count = 0;
    list_sites(&mutation, type, wire);
    if (mutation.sites.count == 0) return with_new_field(&mutation, type, wire);
    plan(&mutation);
    Buffer out = {.arena = arena};
    rewrite(&mutation, type, wire, &out);
    wire = buffer_span(&out);
  } while (pick(&mutation, 3) == 0);
  return wire;
}
