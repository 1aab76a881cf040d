// Putting instructions into computations, and computations into modules.
#include "hlo/ir/module.h"

#include "base/limits.h"
#include "hlo/ir/names.h"

HloModule *hlo_module_new(Arena *arena, Span name) {
  HloModule *module = NEW(arena, HloModule);
  module->arena = arena;
  module->name = name;
  module->config = (HloConfig){.replica_count = 1, .partition_count = 1};
  return module;
}

HloComputation *hlo_computation_new(HloModule *module, Span name) {
  HloComputation *computation = NEW(module->arena, HloComputation);
  computation->module = module;
  computation->name = name;
  return computation;
}

void hlo_computation_append(HloComputation *computation, HloInstruction *instruction) {
  HloOpcode opcode = instruction->opcode;
  if ((opcode == HLO_ASYNC_UPDATE || opcode == HLO_ASYNC_DONE) && instruction->operand_count) {
    HloInstruction *previous = instruction->operands[0];
    HloValue start = previous->opcode == HLO_ASYNC_START ? (HloValue){.instruction = previous}
                                                         : hlo_get(previous, ATTR_ASYNC_START);
    hlo_set(instruction, ATTR_ASYNC_START, start);
  }
  instruction->parent = computation;
  instruction->index = (uint32_t)computation->instructions.count;
  vec_push(computation->module->arena, &computation->instructions, instruction);
}

bool hlo_has_effect(const HloInstruction *instruction) {
  for (size_t i = 0; i < instruction->callee_count; i++)
    if (instruction->callees[i] && instruction->callees[i]->has_effect) return true;
  HloOpcode opcode = instruction->opcode;
  if (hlo_opcode_is(opcode, OPCODE_COLLECTIVE)) return hlo_has(instruction, ATTR_CHANNEL_ID);
  if (opcode == HLO_CUSTOM_CALL) return hlo_bool(instruction, ATTR_HAS_SIDE_EFFECT);
  return hlo_opcode_is(opcode, OPCODE_EFFECT);
}

static const HloInstruction *index_parameters(HloComputation *computation) {
  Arena *arena = computation->module->arena;
  Vec(HloInstruction *) found = {0};
  computation->has_effect = false;
  for (size_t i = 0; i < computation->instructions.count; i++) {
    hlo_prefetch(computation, i + INSTRUCTIONS_AHEAD);
    HloInstruction *instruction = computation->instructions.items[i];
    if (instruction->opcode == HLO_PARAMETER) vec_push(arena, &found, instruction);
    computation->has_effect |= hlo_has_effect(instruction);
  }
  computation->parameter_count = found.count;
  computation->parameters = NEW_ARRAY(arena, HloInstruction *, found.count);
  for (size_t i = 0; i < found.count; i++) {
    uint64_t number = (uint64_t)hlo_int(found.items[i], ATTR_PARAMETER_NUMBER);
    if (number >= found.count || computation->parameters[number]) {
      computation->parameters = found.items; // No entry is left NULL.
      return found.items[i];
    }
    computation->parameters[number] = found.items[i];
  }
  return NULL;
}

const HloInstruction *hlo_computation_finish(HloComputation *computation) {
  HloModule *module = computation->module;
  if (!computation->root && computation->instructions.count)
    computation->root = vec_last(&computation->instructions);
  if (computation->index >= module->computations.count ||
      module->computations.items[computation->index] != computation) {
    computation->index = (uint32_t)module->computations.count;
    vec_push(module->arena, &module->computations, computation);
  }
  return index_parameters(computation);
}

size_t hlo_instruction_count(const HloModule *module) {
  size_t count = 0;
  for (size_t i = 0; i < module->computations.count; i++)
    count += module->computations.items[i]->instructions.count;
  return count;
}

bool *hlo_find_fused(Arena *arena, const HloModule *module) {
  bool *is_fused = NEW_ARRAY(arena, bool, module->computations.count);
  for (size_t c = 0; c < module->computations.count; c++) {
    const HloComputation *computation = module->computations.items[c];
    for (size_t i = 0; i < computation->instructions.count; i++) {
      const HloInstruction *instruction = computation->instructions.items[i];
      if (instruction->opcode == HLO_FUSION) is_fused[instruction->callees[0]->index] = true;
    }
  }
  return is_fused;
}

ProgramShape hlo_program_shape(const HloComputation *computation) {
  size_t count = computation->parameter_count;
  const Shape **shapes = NEW_ARRAY(computation->module->arena, const Shape *, count);
  for (size_t i = 0; i < count; i++) shapes[i] = computation->parameters[i]->shape;
  return (ProgramShape){{shapes, count}, computation->root->shape};
}

void hlo_module_finish(HloModule *module, HloComputation *entry) {
  module->entry = entry;
  if (!module->entry_layout.result) module->entry_layout = hlo_program_shape(entry);
  hlo_module_number_names(module);
}

Location hlo_locate(const HloModule *module, const char *at) {
  HloInput input = module->input;
  if (at && input.proto) return proto_locate(input.proto, at);
  if (at && input.is_bytecode)
    return location_in_binary(input.source, (size_t)(at - input.source->bytes.data), NULL);
  if (!at || !input.text) return location_of_file(input.source);
  return location_in_text(input.source, input.source->bytes.data + (at - input.text));
}

static const Literal *with_zeros(Arena *arena, const Literal *literal) {
  void *zeros;
  if (literal->elided) return literal_new(arena, literal->shape, &zeros);
  if (!literal->elements) return literal;
  size_t count = literal->shape->element_count;
  const Literal **elements = NEW_ARRAY(arena, const Literal *, count);
  for (size_t i = 0; i < count; i++) elements[i] = with_zeros(arena, literal->elements[i]);
  return literal_tuple(arena, elements, count);
}

const HloInstruction *hlo_module_zero_elided(HloModule *module) {
  uint64_t room = LIMIT_MESSAGE_BYTES;
  for (size_t c = 0; module->first_elided && c < module->computations.count; c++) {
    HloComputation *computation = module->computations.items[c];
    for (size_t i = 0; i < computation->instructions.count; i++) {
      HloInstruction *instruction = computation->instructions.items[i];
      const Literal *literal = hlo_literal(instruction);
      if (!literal || !literal_is_elided(literal)) continue;
      uint64_t size = (uint64_t)shape_byte_size(literal->shape);
      if (size > room) return instruction;
      room -= size;
      hlo_set(instruction, ATTR_LITERAL, (HloValue){.literal = with_zeros(module->arena, literal)});
    }
  }
  module->first_elided = NULL;
  return NULL;
}
