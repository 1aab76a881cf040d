// Writes modules as protos. Each instruction is encoded in a buffer and copied to the rope; only
// large constants go in as views.
#include "hlo/ir/names.h"
#include "hlo/serial/attributes.h"
#include "hlo/serial/fields.h"
#include "hlo/serial/module.h"
#include "hlo/serial/value.h"

typedef struct {
  Rope *out;
  Buffer bytes; // Not yet in `out`.
  HloModule *module;
} Writer;

enum { FLUSH_SIZE = 16 << 10 };

static void flush(Writer *writer) {
  rope_append_copy(writer->out, buffer_span(&writer->bytes));
  writer->bytes.size = 0;
}

static RopeGap begin(Writer *writer, uint32_t number) {
  flush(writer);
  return wire_rope_begin(writer->out, number);
}

static void end(Writer *writer, RopeGap gap) {
  flush(writer);
  wire_rope_end(writer->out, gap);
}

static void put_ids(Buffer *out, uint32_t number, HloInstructions instructions) {
  if (!instructions.count) return;
  size_t start = wire_begin(out, number);
  for (size_t i = 0; i < instructions.count; i++)
    wire_append_varint(out, (uint64_t)instructions.items[i]->id);
  wire_end(out, start);
}

static void write_instruction_fields(Buffer *out, const HloInstruction *instruction) {
  wire_put_bytes(out, HloInstructionProto_name, instruction->name);
  wire_put_bytes(out, HloInstructionProto_opcode, hlo_opcodes[instruction->opcode].name);
  shape_put(out, HloInstructionProto_shape, instruction->shape);
  wire_put_nonempty(out, HloInstructionProto_metadata, instruction->metadata);
  wire_put_nonzero(out, HloInstructionProto_id, instruction->id);
  put_ids(out, HloInstructionProto_operand_ids,
          (HloInstructions){instruction->operands, instruction->operand_count});
  put_ids(out, HloInstructionProto_control_predecessor_ids,
          hlo_get(instruction, ATTR_CONTROL_PREDECESSORS).instructions);
  for (size_t i = 0; i < instruction->callee_count; i++)
    wire_put_varint(out, HloInstructionProto_called_computation_ids,
                    (uint64_t)instruction->callees[i]->id);
  attributes_write(out, instruction);
}

static void write_instruction(Writer *writer, const HloInstruction *instruction) {
  const Literal *literal = hlo_literal(instruction);
  if (!literal) {
    size_t start = wire_begin(&writer->bytes, HloComputationProto_instructions);
    write_instruction_fields(&writer->bytes, instruction);
    wire_end(&writer->bytes, start);
    if (writer->bytes.size > FLUSH_SIZE) flush(writer);
    return;
  }
  RopeGap whole = begin(writer, HloComputationProto_instructions);
  write_instruction_fields(&writer->bytes, instruction);
  RopeGap values = begin(writer, HloInstructionProto_literal);
  literal_write(writer->out, literal);
  end(writer, values);
  end(writer, whole);
}

// XLA wants a name for each parameter, and a module that fails verification may have too few.
static void put_program_shape(Buffer *out, uint32_t number, ProgramShape shape,
                              const HloComputation *computation) {
  size_t start = wire_begin(out, number);
  for (size_t i = 0; i < shape.parameters.count; i++)
    shape_put(out, ProgramShapeProto_parameters, shape.parameters.items[i]);
  shape_put(out, ProgramShapeProto_result, shape.result);
  for (size_t i = 0; i < shape.parameters.count; i++)
    wire_put_bytes(out, ProgramShapeProto_parameter_names,
                   i < computation->parameter_count ? computation->parameters[i]->name : SPAN(""));
  wire_end(out, start);
}

static void write_computation(Writer *writer, const HloComputation *computation, bool is_fused) {
  Buffer *out = &writer->bytes;
  RopeGap gap = begin(writer, HloModuleProto_computations);
  wire_put_bytes(out, HloComputationProto_name, computation->name);
  for (size_t i = 0; i < computation->instructions.count; i++)
    write_instruction(writer, computation->instructions.items[i]);
  put_program_shape(out, HloComputationProto_program_shape, hlo_program_shape(computation),
                    computation);
  wire_put_nonzero(out, HloComputationProto_id, computation->id);
  wire_put_nonzero(out, HloComputationProto_root_id, computation->root->id);
  wire_put_nonzero(out, HloComputationProto_is_fusion_computation, is_fused);
  wire_put_nonempty(out, HloComputationProto_execution_thread, computation->execution_thread);
  buffer_append(out, computation->unknown_fields);
  end(writer, gap);
}

static void put_schedule(Buffer *out, const HloModule *module) {
  size_t start = wire_begin(out, HloModuleProto_schedule);
  for (size_t i = 0; i < module->computations.count; i++) {
    const HloComputation *computation = module->computations.items[i];
    if (!computation->schedule.count) continue;
    size_t entry = wire_begin(out, HloScheduleProto_sequences);
    wire_put_varint(out, MapEntry_key, (uint64_t)computation->id);
    size_t sequence = wire_begin(out, MapEntry_value);
    put_ids(out, InstructionSequence_instruction_ids, computation->schedule);
    wire_end(out, sequence);
    wire_end(out, entry);
  }
  wire_end(out, start);
}

static void put_buffer_sharing(Buffer *out, const HloModule *module) {
  if (module->aliases.count) {
    size_t start = wire_begin(out, HloModuleProto_input_output_alias);
    aliases_write(out, HloInputOutputAliasProto_entries,
                  (Aliases){module->aliases.items, module->aliases.count}, true);
    wire_end(out, start);
  }
  if (!module->donors.count) return;
  size_t start = wire_begin(out, HloModuleProto_buffer_donor);
  for (size_t i = 0; i < module->donors.count; i++) {
    size_t entry = wire_begin(out, HloBufferDonorProto_entries);
    wire_put_nonzero(out, BufferDonorEntryProto_parameter_number,
                     module->donors.items[i].parameter);
    wire_put_ints(out, BufferDonorEntryProto_parameter_shape_index, module->donors.items[i].index);
    wire_end(out, entry);
  }
  wire_end(out, start);
}

static void put_config(Buffer *out, const HloConfig *config) {
  size_t start = wire_begin(out, MODULE_CONFIG_FIELD);
  wire_put_nonzero(out, CONFIG_REPLICA_COUNT, config->replica_count);
  wire_put_nonzero(out, CONFIG_PARTITION_COUNT, config->partition_count);
  wire_put_nonzero(out, CONFIG_ALIAS_PASSTHROUGH_PARAMS, config->alias_passthrough_params);
  wire_put_ints(out, CONFIG_PROPAGATE_TO_PARAMETERS, config->propagate_sharding_to_parameters);
  wire_put_ints(out, CONFIG_PROPAGATE_TO_OUTPUT, config->propagate_sharding_to_output);
  wire_end(out, start);
}

static void write_recoveries(Writer *writer) {
  RopeGap table = begin(writer, HloModuleProto_original_value_recovery_table);
  for (size_t i = 0; i < writer->module->recoveries.count; i++) {
    Recovery recovery = writer->module->recoveries.items[i];
    RopeGap entry = begin(writer, OriginalValueRecoveryTableProto_entries);
    wire_put_bytes(&writer->bytes, Entry_old_original_array, recovery.original);
    wire_put_bytes(&writer->bytes, Entry_new_original_array, recovery.replacement);
    if (recovery.module) {
      RopeGap nested = begin(writer, Entry_recovery_module);
      hlo_module_write(writer->out, recovery.module);
      end(writer, nested);
    }
    end(writer, entry);
  }
  end(writer, table);
}

static void write_module_facts(Writer *writer) {
  Buffer *out = &writer->bytes;
  const HloModule *module = writer->module;
  put_program_shape(out, HloModuleProto_host_program_shape, module->entry_layout, module->entry);
  wire_put_nonzero(out, HloModuleProto_entry_computation_id, module->entry->id);
  if (module->is_scheduled) put_schedule(out, module);
  put_buffer_sharing(out, module);
  wire_put_nonempty(out, HloModuleProto_stack_frame_index, module->stack_frames);
  if (module->frontend_attributes.count) {
    size_t start = wire_begin(out, HloModuleProto_frontend_attributes);
    frontend_attributes_write(out, module->frontend_attributes);
    wire_end(out, start);
  }
  if (module->recoveries.count) write_recoveries(writer);
  buffer_append(out, module->other_fields);
  if (!hlo_config_is_default(&module->config)) put_config(out, &module->config);
}

void hlo_module_assign_ids(HloModule *module) {
  int64_t next = 1;
  for (size_t c = 0; c < module->computations.count; c++) {
    HloComputation *computation = module->computations.items[c];
    for (size_t i = 0; i < computation->instructions.count; i++)
      computation->instructions.items[i]->id = next++;
    computation->id = next++;
  }
}

void hlo_module_write(Rope *out, HloModule *module) {
  hlo_module_make_names_unique(module);
  if (!module->has_ids) hlo_module_assign_ids(module);
  Arena *scratch = arena_new(arena_context(module->arena));
  Writer writer = {out, {.arena = scratch}, module};
  bool *is_fused = hlo_find_fused(scratch, module);
  wire_put_nonempty(&writer.bytes, HloModuleProto_name, module->name);
  wire_put_bytes(&writer.bytes, HloModuleProto_entry_computation_name, module->entry->name);
  for (size_t i = 0; i < module->computations.count; i++)
    write_computation(&writer, module->computations.items[i], is_fused[i]);
  write_module_facts(&writer);
  flush(&writer);
  arena_free(scratch);
}
