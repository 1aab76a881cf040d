// Reading, writing and describing a Config.
#include "tf2xla/config.h"

#include <inttypes.h>

#include "proto/fields.h"
#include "proto/intake.h"
#include "proto/schema/tf_config.pb-c.h"
#include "proto/wire.h"

// The three kinds of entry have the same parts under other numbers.
typedef struct {
  const char *noun;
  uint32_t entry, id, name, shape, type;
} RoleFields;

static const RoleFields role_fields[ROLE_COUNT] = {
    {"feed", Config_feed, Feed_id, Feed_name, Feed_shape, Feed_type},
    {"fetch", Config_fetch, Fetch_id, Fetch_name, Fetch_shape, Fetch_type},
    {"variable", Config_variable, Variable_node_name, Variable_name, Variable_shape, Variable_type},
};

Config *config_new(Arena *arena) {
  Config *config = NEW(arena, Config);
  config->context = arena_context(arena);
  config->arena = arena;
  return config;
}

void config_add(Config *config, ConfigEntry entry) {
  vec_push(config->arena, &config->by_role[entry.role], entry);
}

Config *config_copy(Arena *arena, const Config *config) {
  Config *copy = config_new(arena);
  copy->file = config->file;
  copy->wire = config->wire;
  copy->has_implied_feeds = config->has_implied_feeds;
  for (Role role = 0; role < ROLE_COUNT; role++)
    for (size_t i = 0; i < config->by_role[role].count; i++)
      config_add(copy, config->by_role[role].items[i]);
  return copy;
}

static TensorId read_id(Arena *arena, Role role, Span wire) {
  if (role == ROLE_VARIABLE) return (TensorId){wire_get_bytes(wire, Variable_node_name), 0};
  Span id = wire_get_message(arena, wire, role_fields[role].id);
  return (TensorId){wire_get_bytes(id, TensorId_node_name),
                    (int64_t)wire_get_varint(id, TensorId_output_index)};
}

static ConfigEntry read_entry(Arena *arena, Role role, Span wire) {
  const RoleFields *fields = &role_fields[role];
  Span shape = wire_get_message(arena, wire, fields->shape);
  return (ConfigEntry){
      .role = role,
      .id = read_id(arena, role, wire),
      .name = wire_get_bytes(wire, fields->name),
      .shape = role == ROLE_FETCH && !shape.data ? UNKNOWN_SHAPE : tensor_shape_read(arena, shape),
      .type = (DataType)wire_get_varint(wire, fields->type),
      .readonly = role == ROLE_VARIABLE && wire_get_varint(wire, Variable_readonly),
      .wire = wire,
  };
}

Config *config_from_wire(Arena *arena, const ProtoFile *file, Span wire) {
  Config *config = config_new(arena);
  config->file = *file;
  config->wire = wire;
  for (WireField field; wire_next(&wire, &field);)
    for (Role role = 0; role < ROLE_COUNT; role++)
      if (wire_is(&field, role_fields[role].entry, WIRE_BYTES))
        config_add(config, read_entry(arena, role, field.bytes));
  return config;
}

Config *config_read(Arena *arena, const Source *source, ProtoForm form) {
  ProtoFile file;
  if (!intake_read(arena, source, KIND_CONFIG, &tf__config__descriptor, form, &file)) return NULL;
  return config_from_wire(arena, &file, file.wire);
}

// "[1,28]", "f32[1,28]" or "f32".
static bool parse_type_and_shape(Arena *arena, Span text, ConfigEntry *entry) {
  Span type = span_take(text, span_find_byte(text, '['));
  Span shape = span_drop(text, type.size);
  entry->type = data_type_parse(span_trim(type));
  if (entry->type == DT_INVALID && (type.size || !shape.size)) return false;
  entry->shape_from_graph &= shape.size == 0;
  return shape.size == 0 || tensor_shape_parse(arena, shape, &entry->shape);
}

bool config_add_spec(Config *config, Role role, Span spec) {
  spec = arena_copy_span(config->arena, spec);
  size_t equals = span_find_last_byte(spec, '=');
  ConfigEntry entry = {.role = role,
                       .id = tensor_id_parse(span_trim(span_take(spec, equals))),
                       .shape = UNKNOWN_SHAPE,
                       .shape_from_graph = role == ROLE_FEED};
  if (equals != SPAN_NOT_FOUND &&
      !parse_type_and_shape(config->arena, span_trim(span_drop(spec, equals + 1)), &entry)) {
    Diagnostic *error = report_usage(config->context, "cannot read the type and shape of %s %s",
                                     role_fields[role].noun, quoted(config->context, spec));
    report_hint(config->context, error, "write it as x:0=f32[1,28,28], x=[1,28,28] or x");
    return false;
  }
  config_add(config, entry);
  return true;
}

void config_set_batch(Config *config, int64_t batch) {
  bool is_used = batch == 0;
  for (size_t i = 0; i < config->feeds.count; i++) {
    TensorShape *shape = &config->feeds.items[i].shape;
    *shape = tensor_shape_with_batch(config->arena, *shape, batch);
    is_used |= shape->rank > 0 && shape->dims[0] == batch;
  }
  if (!is_used)
    report_warning(config->context, NOWHERE,
                   "the batch size %" PRId64 " is not used: no feed's leading dimension is unknown",
                   batch);
}

// Copies the fields of `wire` that are numbered past `last_known`.
static void copy_unknown_fields(Buffer *out, Span wire, uint32_t last_known) {
  for (WireField field; wire_next(&wire, &field);)
    if (field.number > last_known) buffer_append(out, field.whole);
}

void config_write_shape(Buffer *out, uint32_t field_number, const ConfigEntry *entry) {
  Span wire = wire_get_message(out->arena, entry->wire, role_fields[entry->role].shape);
  TensorShape given = tensor_shape_read(out->arena, wire);
  bool is_as_given = tensor_shape_is_defined(given) && tensor_shape_is_defined(entry->shape) &&
                     tensor_shapes_agree(given, entry->shape);
  if (is_as_given) wire_put_bytes(out, field_number, wire);
  else tensor_shape_write(out, field_number, entry->shape);
}

static void write_id(Buffer *out, const ConfigEntry *entry) {
  if (entry->role == ROLE_VARIABLE) {
    wire_put_bytes(out, Variable_node_name, entry->id.node);
    return;
  }
  Span given = wire_get_message(out->arena, entry->wire, role_fields[entry->role].id);
  size_t start = wire_begin(out, role_fields[entry->role].id);
  wire_put_bytes(out, TensorId_node_name, entry->id.node);
  if (entry->id.port) wire_put_varint(out, TensorId_output_index, (uint64_t)entry->id.port);
  copy_unknown_fields(out, given, TensorId_output_index);
  wire_end(out, start);
}

static void write_entry(Buffer *out, const ConfigEntry *entry) {
  const RoleFields *fields = &role_fields[entry->role];
  size_t start = wire_begin(out, fields->entry);
  write_id(out, entry);
  if (entry->role != ROLE_FETCH || !entry->shape.unknown_rank)
    config_write_shape(out, fields->shape, entry);
  if (entry->name.size) wire_put_bytes(out, fields->name, entry->name);
  if (entry->type) wire_put_varint(out, fields->type, (uint64_t)entry->type);
  if (entry->readonly) wire_put_varint(out, Variable_readonly, 1);
  copy_unknown_fields(out, entry->wire,
                      entry->role == ROLE_VARIABLE ? Variable_readonly : fields->type);
  wire_end(out, start);
}

Span config_write(const Config *config) {
  Buffer out = {.arena = config->arena};
  for (Role role = 0; role < ROLE_COUNT; role++)
    for (size_t i = 0; i < config->by_role[role].count; i++)
      write_entry(&out, &config->by_role[role].items[i]);
  copy_unknown_fields(&out, config->wire, Config_variable);
  return buffer_span(&out);
}

const char *config_entry_text(Arena *arena, const ConfigEntry *entry) {
  Buffer wire = {.arena = arena}, text = {.arena = arena};
  write_entry(&wire, entry);
  proto_print_line(&tf__config__descriptor, buffer_span(&wire), &text);
  return buffer_text(&text);
}

// The wire bytes of a field's value, or NULL.
static const char *find_value(Span message, uint32_t number) {
  const char *found = NULL;
  for (WireField field; wire_next(&message, &field);)
    if (field.number == number) found = field.whole.data;
  return found;
}

static const char *find_part(const ConfigEntry *entry, EntryPart part) {
  const RoleFields *fields = &role_fields[entry->role];
  Span id = wire_get_bytes(entry->wire, fields->id);
  switch (part) {
  case PART_NODE:
    return entry->role == ROLE_VARIABLE ? id.data : wire_get_bytes(id, TensorId_node_name).data;
  case PART_PORT: return find_value(id, TensorId_output_index);
  case PART_NAME: return wire_get_bytes(entry->wire, fields->name).data;
  case PART_SHAPE: return find_value(entry->wire, fields->shape);
  case PART_TYPE: return find_value(entry->wire, fields->type);
  default: return NULL;
  }
}

Location config_locate(const Config *config, const ConfigEntry *entry, EntryPart part) {
  if (!entry->wire.data || !config->file.source) return NOWHERE;
  const char *at = find_part(entry, part);
  // The byte before an entry is its length, which belongs to no field inside it.
  return proto_locate(&config->file, at ? at : entry->wire.data - 1);
}

const char *config_describe(const Config *config, const ConfigEntry *entry) {
  Context *context = config->context;
  Span id =
      entry->role == ROLE_VARIABLE ? entry->id.node : tensor_id_text(context->arena, entry->id);
  return arena_format(context->arena, "%s %s", role_fields[entry->role].noun, quoted(context, id))
      .data;
}

bool config_feeds_are_flags(const Config *config) {
  return !config->file.source || (config->feeds.count && !config->feeds.items[0].wire.data);
}

bool hint_if_not_numbers(Context *context, Diagnostic *error, DataType type) {
  if (type != DT_STRING && type != DT_RESOURCE && type != DT_VARIANT) return false;
  report_hint(context, error, "HLO cannot hold a %s: to lower the graph, feed a tensor further on",
              data_type_short_name(type));
  return true;
}

void hint_feed_flag(Context *context, Diagnostic *error, Span tensor, DataType type,
                    TensorShape shape, bool is_fed) {
  if (!error || hint_if_not_numbers(context, error, type)) return;
  const char *text = tensor_shape_text(context->arena, shape);
  if (shape.unknown_rank)
    report_hint(context, error, "pass it with its shape, as in --feed '%.*s=[1,28,28]'",
                SPAN_ARGS(tensor));
  else if (tensor_shape_is_defined(shape))
    report_hint(context, error, "pass --feed '%.*s=%s'", SPAN_ARGS(tensor), text);
  else if (is_fed && tensor_shape_is_defined(tensor_shape_with_batch(context->arena, shape, 1)))
    report_hint(context, error, "pass --batch N");
  else
    report_hint(context, error, "pass --feed '%.*s=%s', with the sizes filled in",
                SPAN_ARGS(tensor), text);
}
