// Rewrites a module for the older XLA, or for the newer.
#include "hlo/dialect.h"

#include "hlo/serial/fields.h"
#include "hlo/serial/id_map.h"
#include "hlo/serial/module.h"
#include "hlo/serial/origin.h"

typedef Vec(Span) Rows;

typedef struct {
  Arena *arena;
  Rows files, locations, frames;
} SourceTables;

static Rows rows_of(Arena *arena, Span index, uint32_t number) {
  Rows rows = {0};
  for (WireField field; wire_next_of(&index, number, WIRE_BYTES, &field);)
    vec_push(arena, &rows, field.bytes);
  return rows;
}

// Rows count from 1. One that is not there is empty.
static Span row(Rows rows, uint64_t id) {
  return id - 1 < rows.count ? rows.items[id - 1] : (Span){0};
}

// The older XLA has a file and a line, and no more.
static Span inline_location(const SourceTables *tables, Span metadata) {
  Buffer out = {.arena = tables->arena};
  WireField field;
  for (Span rest = metadata; wire_next(&rest, &field);)
    if (field.number != OpMetadata_stack_frame_id && field.number < OpMetadata_source_end_line)
      buffer_append(&out, field.whole);
  Span frame = row(tables->frames, wire_get_varint(metadata, OpMetadata_stack_frame_id));
  Span location = row(tables->locations, wire_get_varint(frame, StackFrame_file_location_id));
  Span file = row(tables->files, wire_get_varint(location, FileLocation_file_name_id));
  if (file.size && !wire_get_bytes(metadata, OpMetadata_source_file).size) {
    wire_put_bytes(&out, OpMetadata_source_file, file);
    if (!wire_get_varint(metadata, OpMetadata_source_line))
      wire_put_nonzero(&out, OpMetadata_source_line, wire_get_int(location, FileLocation_line));
  }
  return buffer_span(&out);
}

static const Sharding *inline_sharding_locations(const SourceTables *tables, const Sharding *old) {
  Sharding *sharding = arena_copy(tables->arena, old, sizeof *old);
  Span *metadata = NEW_ARRAY(tables->arena, Span, old->metadata_count);
  for (size_t i = 0; i < old->metadata_count; i++)
    metadata[i] = inline_location(tables, old->metadata[i]);
  const Sharding **elements = NEW_ARRAY(tables->arena, const Sharding *, old->element_count);
  for (size_t i = 0; i < old->element_count; i++)
    elements[i] = inline_sharding_locations(tables, old->elements[i]);
  sharding->metadata = metadata;
  sharding->elements = elements;
  return sharding;
}

static bool has_buffer(const Shape *shape) {
  for (size_t i = 0; i < shape->element_count; i++)
    if (has_buffer(shape->elements[i])) return true;
  return shape->type == TYPE_BUFFER;
}

static bool is_unreduced(const Sharding *sharding) {
  for (size_t i = 0; i < sharding->element_count; i++)
    if (is_unreduced(sharding->elements[i])) return true;
  return sharding->kind == SHARDING_UNREDUCED ||
         ints_contain(sharding->subgroups, SHARDING_UNREDUCED);
}

// What the instruction has that only the newer XLA knows, or NULL.
static const char *newer_feature(const HloInstruction *instruction) {
  HloOpcode opcode = instruction->opcode;
  if (hlo_opcode_is(opcode, OPCODE_NEWER)) return hlo_opcode_name(opcode);
  if (has_buffer(instruction->shape)) return "buffer shapes";
  if (hlo_sharding(instruction) && is_unreduced(hlo_sharding(instruction)))
    return "unreduced shardings";
  if (opcode != HLO_EXPONENTIAL && hlo_get(instruction, ATTR_RESULT_ACCURACY).string.size)
    return "result_accuracy on this opcode";
  if (opcode == HLO_ASYNC_START && hlo_get(instruction, ATTR_OUTPUT_ALIASING).aliases.count)
    return "aliasing on an async-start";
  return NULL;
}

static void encode_origin(HloInstruction *instruction, bool newer_form) {
  if (!hlo_has(instruction, ATTR_ORIGIN)) return;
  Arena *arena = instruction->parent->module->arena;
  Origin origin = origin_decode(arena, hlo_get(instruction, ATTR_ORIGIN).string);
  if (origin.is_synthetic_call && !newer_form) hlo_unset(instruction, ATTR_ORIGIN);
  else
    hlo_set(instruction, ATTR_ORIGIN,
            (HloValue){.string = origin_encode(arena, &origin, newer_form)});
}

static bool make_instruction_portable(const SourceTables *tables, HloInstruction *instruction) {
  const char *feature = newer_feature(instruction);
  if (feature) {
    Context *context = arena_context(tables->arena);
    bool has_room = report_has_room(context, SEVERITY_ERROR);
    report_error(context,
                 hlo_locate(instruction->parent->module, has_room ? instruction->at : NULL),
                 "%s cannot be made portable: the XLA of TensorFlow 2.19 has no %s",
                 quoted(context, instruction->name), feature);
    return false;
  }
  instruction->metadata = inline_location(tables, instruction->metadata);
  if (hlo_sharding(instruction))
    hlo_set(instruction, ATTR_SHARDING,
            (HloValue){.sharding = inline_sharding_locations(tables, hlo_sharding(instruction))});
  encode_origin(instruction, false);
  return true;
}

// Copies a message, with the id at the end of `path` (which ends at a zero) made the new one.
static void copy_with_new_ids(Buffer *out, Span wire, const uint32_t *path, IdMap by_old_id) {
  for (WireField field; wire_next(&wire, &field);) {
    const HloInstruction *named = wire_is(&field, path[0], WIRE_VARINT) && !path[1]
                                      ? id_map_get(by_old_id, field.value)
                                      : NULL;
    if (named) {
      wire_put_varint(out, field.number, (uint64_t)named->id);
    } else if (path[1] && wire_is(&field, path[0], WIRE_BYTES)) {
      size_t start = wire_begin(out, field.number);
      copy_with_new_ids(out, field.bytes, path + 1, by_old_id);
      wire_end(out, start);
    } else {
      buffer_append(out, field.whole);
    }
  }
}

static void renumber(HloModule *module, IdMap by_old_id) {
  static const uint32_t paths[][4] = {
      {BufferAssignmentProto_logical_buffers, LogicalBufferProto_defined_at,
       Location_instruction_id},
      {BufferAssignmentProto_buffer_aliases, BufferAlias_location, Location_instruction_id}};
  hlo_module_assign_ids(module);
  for (size_t i = 0; module->buffer_assignment.size && i < COUNT_OF(paths); i++) {
    Buffer out = {.arena = module->arena};
    copy_with_new_ids(&out, module->buffer_assignment, paths[i], by_old_id);
    module->buffer_assignment = buffer_span(&out);
  }
}

bool hlo_make_portable(HloModule *module) {
  Arena *arena = module->arena;
  Span index = module->stack_frames;
  SourceTables tables = {arena, rows_of(arena, index, StackFrameIndexProto_file_names),
                         rows_of(arena, index, StackFrameIndexProto_file_locations),
                         rows_of(arena, index, StackFrameIndexProto_stack_frames)};
  IdMap by_old_id = id_map_new(arena, hlo_instruction_count(module));
  bool is_portable = true, ids_fit = true;
  for (size_t c = 0; c < module->computations.count; c++) {
    HloComputation *computation = module->computations.items[c];
    for (size_t i = 0; i < computation->instructions.count; i++) {
      HloInstruction *instruction = computation->instructions.items[i];
      is_portable &= make_instruction_portable(&tables, instruction);
      ids_fit &= id_map_add(by_old_id, (uint64_t)instruction->id, instruction);
      ids_fit &= (uint64_t)instruction->id < INT32_MAX;
    }
  }
  if (module->has_ids && !ids_fit) renumber(module, by_old_id);
  if (module->recoveries.count)
    report_warning(arena_context(arena), location_of_file(module->input.source),
                   "the origin_recovery_table is left out: the XLA of TensorFlow 2.19 has none");
  module->stack_frames = (Span){0};
  module->recoveries.count = 0;
  return is_portable;
}

static bool is_newer(const HloInstruction *instruction) {
  Span origin = hlo_get(instruction, ATTR_ORIGIN).string;
  return newer_feature(instruction) ||
         wire_get_varint(origin, OriginalValueProto_is_synthetic_call) ||
         wire_get_varint(instruction->metadata, OpMetadata_source_end_line);
}

static void use_newer_origins(HloModule *module) {
  for (size_t c = 0; c < module->computations.count; c++)
    for (size_t i = 0; i < module->computations.items[c]->instructions.count; i++)
      encode_origin(module->computations.items[c]->instructions.items[i], true);
  for (size_t i = 0; i < module->recoveries.count; i++)
    if (module->recoveries.items[i].module) use_newer_origins(module->recoveries.items[i].module);
}

bool hlo_needs_newer(const HloModule *module) {
  if (module->stack_frames.size || module->recoveries.count) return true;
  for (size_t c = 0; c < module->computations.count; c++)
    for (size_t i = 0; i < module->computations.items[c]->instructions.count; i++)
      if (is_newer(module->computations.items[c]->instructions.items[i])) return true;
  return false;
}

void hlo_choose_dialect(HloModule *module) {
  if (module->input.text && hlo_needs_newer(module)) use_newer_origins(module);
}
