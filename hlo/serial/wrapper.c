// HloProto, HloSnapshot and HloModuleGroupProto around xla.HloModuleProto.
#include "hlo/serial/wrapper.h"

#include "hlo/serial/fields.h"
#include "hlo/serial/module.h"
#include "proto/kind.h"
#include "proto/schema/xla_hlo.pb-c.h"
#include "proto/text/scan.h"

ProtoType hlo_wrapper_type(HloWrapper wrapper) {
  static const ProtoType types[] = {&xla__hlo_proto__descriptor, &xla__hlo_module_proto__descriptor,
                                    &xla__hlo_snapshot__descriptor,
                                    &xla__hlo_module_group_proto__descriptor};
  return types[wrapper];
}

static Span first_of(Span wire, uint32_t number) {
  WireField field;
  return wire_next_of(&wire, number, WIRE_BYTES, &field) ? field.bytes : (Span){0};
}

HloWrapper hlo_wrapper_of_binary(Span wire) {
  Span first = first_of(wire, HloProto_hlo_module);
  if (looks_like_hlo_module(first)) return WRAP_PROTO;
  if (looks_like_hlo_module(wire)) return WRAP_MODULE;
  if (looks_like_hlo_module(first_of(first, HloProto_hlo_module))) return WRAP_SNAPSHOT;
  if (looks_like_hlo_module(first_of(wire, HloModuleGroupProto_hlo_modules))) return WRAP_GROUP;
  // Without computations, what is left is whether the first field is a name or a message.
  if (!first.size)
    return first_of(wire, HloModuleProto_host_program_shape).data ? WRAP_MODULE : WRAP_PROTO;
  if (first.data[0] == '\n' || proto_detect_form(first) == PROTO_BINARY) return WRAP_PROTO;
  return span_end(first) == span_end(wire) ? WRAP_GROUP : WRAP_MODULE;
}

static bool has_field(HloWrapper wrapper, Span name) {
  ProtoType type = hlo_wrapper_type(wrapper);
  for (size_t i = 0; i < type->n_fields; i++)
    if (span_is(name, type->fields[i].name)) return true;
  return false;
}

bool hlo_wrapper_of_text(Span text, HloWrapper *wrapper) {
  Scanner scanner = {.end = span_end(text)};
  scan_from(&scanner, text.data);
  Span key = scan_word(&scanner);
  if (!scan_takes_field_value(&scanner)) return false;
  if (span_is(key, "name")) { // Both a module and a group start so.
    bool is_group =
        span_contains(span_take(span_between(scanner.at, scanner.end), 4096), SPAN("hlo_modules"));
    *wrapper = is_group ? WRAP_GROUP : WRAP_MODULE;
    return true;
  }
  for (*wrapper = WRAP_PROTO; *wrapper <= WRAP_GROUP; ++*wrapper)
    if (has_field(*wrapper, key)) return true;
  *wrapper = WRAP_PROTO;
  return false;
}

static Span hlo_proto_in(Arena *arena, const ProtoFile *file, HloWrapper wrapper) {
  if (wrapper == WRAP_SNAPSHOT) return wire_get_message(arena, file->wire, HloSnapshot_hlo);
  return wrapper == WRAP_PROTO ? file->wire : (Span){0};
}

Span hlo_unwrap_module(Arena *arena, const ProtoFile *file, HloWrapper wrapper) {
  if (wrapper == WRAP_MODULE && file->wire.size) return file->wire;
  Span module = wire_get_message(arena, hlo_proto_in(arena, file, wrapper), HloProto_hlo_module);
  if (!module.data)
    report_error(arena_context(arena), location_of_file(file->source),
                 "this %s has no module (hlo_module)", file->type->short_name);
  return module;
}

static Span fields_but(Arena *arena, Span wire, uint32_t first, uint32_t second) {
  Buffer others = {.arena = arena};
  for (WireField field; wire_next(&wire, &field);)
    if (field.number != first && field.number != second) buffer_append(&others, field.whole);
  return buffer_span(&others);
}

static bool unwrap_group(HloGroup *group, const ProtoFile *file) {
  Span rest = file->wire;
  group->name = wire_get_bytes(rest, HloModuleGroupProto_name);
  if (!group->name.size || !wire_count(rest, HloModuleGroupProto_hlo_modules)) {
    report_error(arena_context(group->arena), location_of_file(file->source),
                 "this module group has no %s", group->name.size ? "modules" : "name");
    return false;
  }
  for (WireField field; wire_next_of(&rest, HloModuleGroupProto_hlo_modules, WIRE_BYTES, &field);) {
    HloModule *module = hlo_module_read(group->arena, file, field.bytes);
    if (!module) return false;
    hlo_group_append(group, module);
  }
  return true;
}

bool hlo_unwrap(HloGroup *group, const ProtoFile *file, HloWrapper wrapper) {
  if (wrapper == WRAP_GROUP) return unwrap_group(group, file);
  Arena *arena = group->arena;
  Span wire = hlo_unwrap_module(arena, file, wrapper);
  HloModule *module = wire.data ? hlo_module_read(arena, file, wire) : NULL;
  if (!module) return false;
  Span proto = hlo_proto_in(arena, file, wrapper);
  module->buffer_assignment = wire_get_message(arena, proto, HloProto_buffer_assignment);
  module->wrapper_fields =
      fields_but(arena, proto, HloProto_hlo_module, HloProto_buffer_assignment);
  if (wrapper == WRAP_SNAPSHOT)
    module->snapshot_fields = fields_but(arena, file->wire, HloSnapshot_hlo, HloSnapshot_hlo);
  hlo_group_append(group, module);
  return true;
}

static void put_module(Rope *out, uint32_t number, HloModule *module) {
  RopeGap gap = wire_rope_begin(out, number);
  hlo_module_write(out, module);
  wire_rope_end(out, gap);
}

static void put_view(Rope *out, uint32_t number, Span bytes) {
  RopeGap gap = wire_rope_begin(out, number);
  rope_append_view(out, bytes);
  wire_rope_end(out, gap);
}

static void write_hlo_proto(Rope *out, HloModule *module) {
  put_module(out, HloProto_hlo_module, module);
  if (module->buffer_assignment.data)
    put_view(out, HloProto_buffer_assignment, module->buffer_assignment);
  rope_append_view(out, module->wrapper_fields);
}

void hlo_wrap(Rope *out, const HloGroup *group, HloWrapper wrapper) {
  HloModule *first = group->modules.items[0];
  if (wrapper == WRAP_MODULE) {
    hlo_module_write(out, first);
  } else if (wrapper == WRAP_PROTO) {
    write_hlo_proto(out, first);
  } else if (wrapper == WRAP_SNAPSHOT) {
    RopeGap gap = wire_rope_begin(out, HloSnapshot_hlo);
    write_hlo_proto(out, first);
    wire_rope_end(out, gap);
    rope_append_view(out, first->snapshot_fields);
  } else {
    put_view(out, HloModuleGroupProto_name, group->name.size ? group->name : first->name);
    for (size_t i = 0; i < group->modules.count; i++)
      put_module(out, HloModuleGroupProto_hlo_modules, group->modules.items[i]);
  }
}
