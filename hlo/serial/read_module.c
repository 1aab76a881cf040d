// Reads computations and modules from their protos.
#include "hlo/ir/names.h"
#include "hlo/serial/module.h"
#include "hlo/serial/reader.h"
#include "hlo/serial/value.h"

bool reader_refuse(const Reader *reader, const char *at, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vreport(reader->context, SEVERITY_ERROR, hlo_locate(reader->module, at), format, arguments);
  va_end(arguments);
  return false;
}

// What a computation says beside its instructions, which are only counted.
static size_t read_computation_facts(Reader *reader, HloComputation *computation, Span wire,
                                     int64_t *root_id) {
  Buffer unknown = {.arena = reader->arena};
  size_t count = 0;
  for (WireField field; wire_next_medium(&wire, &field) || wire_next(&wire, &field);) {
    prefetch_bytes(wire.data, READ_AHEAD);
    if (wire_is(&field, HloComputationProto_instructions, WIRE_BYTES)) count++;
    else if (wire_is(&field, HloComputationProto_name, WIRE_BYTES)) computation->name = field.bytes;
    else if (wire_is(&field, HloComputationProto_id, WIRE_VARINT))
      computation->id = (int64_t)field.value;
    else if (wire_is(&field, HloComputationProto_root_id, WIRE_VARINT))
      *root_id = (int64_t)field.value;
    else if (wire_is(&field, HloComputationProto_execution_thread, WIRE_BYTES))
      computation->execution_thread = hlo_thread(field.bytes);
    else if (field.number > HloComputationProto_execution_thread)
      buffer_append(&unknown, field.whole);
  }
  computation->unknown_fields = buffer_span(&unknown);
  reader->module->has_unknown_fields |= unknown.size > 0;
  return count;
}

static bool read_computation(Reader *reader, Span wire) {
  HloComputation *computation = hlo_computation_new(reader->module, (Span){0});
  int64_t root_id = 0;
  size_t count = read_computation_facts(reader, computation, wire, &root_id);
  computation->at = computation->name.size ? computation->name.data : wire.data;
  computation->name = computation->name.size ? hlo_name_sanitize(reader->arena, computation->name)
                                             : SPAN("computation");
  vec_reserve(reader->arena, &computation->instructions, count);
  vec_push(reader->scratch, &reader->instructions, id_map_new(reader->scratch, count));
  for (WireField field; wire_next_of(&wire, HloComputationProto_instructions, WIRE_BYTES, &field);)
    if (!read_instruction(reader, computation, field.bytes)) return false;
  computation->root = id_map_get(vec_last(&reader->instructions), local_id(root_id));
  if (!computation->root)
    return reader_refuse(reader, computation->at, "no instruction of %s has the root's id, %lld",
                         quoted(reader->context, computation->name), (long long)root_id);
  if (!id_map_add(reader->computations, (uint64_t)computation->id, computation))
    return reader_refuse(reader, computation->at, "%s has the same id as an earlier computation",
                         quoted(reader->context, computation->name));
  return hlo_finish_loaded_computation(computation);
}

static bool read_sequence(Reader *reader, Span entry) {
  HloComputation *computation =
      id_map_get(reader->computations, wire_get_varint(entry, MapEntry_key));
  if (!computation)
    return reader_refuse(reader, entry.data, "the schedule names a computation that is not there");
  Ints ids =
      wire_get_ints(reader->scratch, wire_get_message(reader->scratch, entry, MapEntry_value),
                    InstructionSequence_instruction_ids);
  HloInstruction **order = NEW_ARRAY(reader->arena, HloInstruction *, ids.count);
  for (size_t i = 0; i < ids.count; i++) {
    order[i] = id_map_get(reader->instructions.items[computation->index], local_id(ids.items[i]));
    if (!order[i])
      return reader_refuse(reader, entry.data, "the schedule names an instruction that %s lacks",
                           quoted(reader->context, computation->name));
  }
  computation->schedule = (HloInstructions){order, ids.count};
  return true;
}

static bool read_schedule(Reader *reader, Span wire) {
  reader->module->is_scheduled = wire.data != NULL;
  for (WireField entry; wire_next_of(&wire, HloScheduleProto_sequences, WIRE_BYTES, &entry);)
    if (!read_sequence(reader, entry.bytes)) return false;
  return true;
}

static void read_buffer_sharing(HloModule *module, Span wire) {
  Arena *arena = module->arena;
  Aliases aliases =
      aliases_read(arena, wire_get_message(arena, wire, HloModuleProto_input_output_alias),
                   HloInputOutputAliasProto_entries);
  for (size_t i = 0; i < aliases.count; i++) vec_push(arena, &module->aliases, aliases.items[i]);
  Span donors = wire_get_message(arena, wire, HloModuleProto_buffer_donor);
  for (WireField entry; wire_next_of(&donors, HloBufferDonorProto_entries, WIRE_BYTES, &entry);)
    vec_push(arena, &module->donors,
             (BufferDonor){
                 wire_get_int(entry.bytes, BufferDonorEntryProto_parameter_number),
                 wire_get_ints(arena, entry.bytes, BufferDonorEntryProto_parameter_shape_index)});
}

static Ints read_flags(Arena *arena, Span wire, uint32_t number) {
  Ints values = wire_get_ints(arena, wire, number);
  int64_t *flags = NEW_ARRAY(arena, int64_t, values.count);
  for (size_t i = 0; i < values.count; i++) flags[i] = values.items[i] != 0;
  return (Ints){flags, values.count};
}

static HloConfig read_config(Arena *arena, Span wire) {
  return (HloConfig){wire_get_int(wire, CONFIG_REPLICA_COUNT),
                     wire_get_int(wire, CONFIG_PARTITION_COUNT),
                     wire_get_int(wire, CONFIG_ALIAS_PASSTHROUGH_PARAMS) != 0,
                     read_flags(arena, wire, CONFIG_PROPAGATE_TO_PARAMETERS),
                     read_flags(arena, wire, CONFIG_PROPAGATE_TO_OUTPUT)};
}

static bool is_interpreted(uint32_t number) {
  switch (number) {
  case HloModuleProto_name:
  case HloModuleProto_entry_computation_name:
  case HloModuleProto_entry_computation_id:
  case HloModuleProto_computations:
  case HloModuleProto_host_program_shape:
  case HloModuleProto_schedule:
  case HloModuleProto_input_output_alias:
  case HloModuleProto_buffer_donor:
  case HloModuleProto_frontend_attributes:
  case HloModuleProto_stack_frame_index:
  case HloModuleProto_original_value_recovery_table:
  case MODULE_CONFIG_FIELD: return true;
  default: return false;
  }
}

static void read_module_facts(HloModule *module, Span wire, bool keeps_payloads) {
  Arena *arena = module->arena;
  module->has_ids = true;
  module->stack_frames = wire_get_message(arena, wire, HloModuleProto_stack_frame_index);
  module->frontend_attributes = frontend_attributes_read(
      arena, wire_get_message(arena, wire, HloModuleProto_frontend_attributes));
  read_buffer_sharing(module, wire);
  Span config = wire_get_bytes(wire, MODULE_CONFIG_FIELD);
  if (config.size) module->config = read_config(arena, config);
  Buffer others = {.arena = arena};
  for (WireField field; wire_next(&wire, &field);)
    if (field.number == HloModuleProto_payloads ? keeps_payloads : !is_interpreted(field.number))
      buffer_append(&others, field.whole);
  module->other_fields = buffer_span(&others);
}

static bool read_recoveries(HloModule *module, Span wire) {
  Arena *arena = module->arena;
  Span table = wire_get_message(arena, wire, HloModuleProto_original_value_recovery_table);
  for (WireField entry;
       wire_next_of(&table, OriginalValueRecoveryTableProto_entries, WIRE_BYTES, &entry);) {
    Recovery recovery = {wire_get_message(arena, entry.bytes, Entry_old_original_array),
                         wire_get_message(arena, entry.bytes, Entry_new_original_array), NULL};
    Span nested = wire_get_message(arena, entry.bytes, Entry_recovery_module);
    if (nested.data) recovery.module = hlo_module_read(arena, module->input.proto, nested);
    if (nested.data && !recovery.module) return false;
    vec_push(arena, &module->recoveries, recovery);
  }
  return true;
}

bool hlo_program_shape_read(Arena *arena, const ProtoFile *file, Span module, ProgramShape *shape) {
  Context *context = arena_context(arena);
  Span wire = wire_get_message(arena, module, HloModuleProto_host_program_shape);
  Span result = wire_get_message(arena, wire, ProgramShapeProto_result);
  if (!result.data) {
    report_error(context, location_of_file(file->source), "%s",
                 wire.data ? "the module's program shape has no result"
                           : "the module has no program shape (host_program_shape)");
    return false;
  }
  Vec(const Shape *) parameters = {0};
  const char *problem;
  WireField field = {.bytes = result};
  shape->result = shape_read(arena, result, &problem);
  while (!problem && wire_next_of(&wire, ProgramShapeProto_parameters, WIRE_BYTES, &field))
    vec_push(arena, &parameters, shape_read(arena, field.bytes, &problem));
  shape->parameters = (Shapes){parameters.items, parameters.count};
  if (problem)
    report_error(context, proto_locate(file, field.bytes.data), "bad shape: %s", problem);
  return !problem;
}

static bool read_module(Reader *reader, Span wire) {
  HloModule *module = reader->module;
  if (!hlo_program_shape_read(reader->arena, module->input.proto, wire, &module->entry_layout))
    return false;
  reader->computations = id_map_new(reader->scratch, wire_count(wire, HloModuleProto_computations));
  WireField field;
  for (Span rest = wire; wire_next_of(&rest, HloModuleProto_payloads, WIRE_BYTES, &field);)
    vec_push(reader->scratch, &reader->payloads, field.bytes);
  for (Span rest = wire; wire_next_of(&rest, HloModuleProto_computations, WIRE_BYTES, &field);)
    if (!read_computation(reader, field.bytes)) return false;
  read_module_facts(module, wire, reader->needs_payloads || module->has_unknown_fields);
  uint64_t entry_id = wire_get_varint(wire, HloModuleProto_entry_computation_id);
  module->entry = id_map_get(reader->computations, entry_id);
  if (!module->entry)
    return reader_refuse(reader, NULL, "no computation has the entry's id, %lld",
                         (long long)entry_id);
  return read_schedule(reader, wire_get_message(reader->scratch, wire, HloModuleProto_schedule)) &&
         read_recoveries(module, wire);
}

HloModule *hlo_module_read(Arena *arena, const ProtoFile *file, Span wire) {
  Arena *scratch = arena_new(arena_context(arena));
  Reader *reader = NEW(scratch, Reader);
  HloModule *module = reader->module =
      hlo_module_new(arena, wire_get_bytes(wire, HloModuleProto_name));
  module->input = (HloInput){.source = file->source, .proto = file};
  reader->context = arena_context(arena);
  reader->arena = arena;
  reader->scratch = scratch;
  reader_learn_fields(reader);
  bool is_read = read_module(reader, wire);
  arena_free(scratch);
  return is_read ? module : NULL;
}
