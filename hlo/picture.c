// Makes a box of each instruction, and an arrow of each operand and callee.
#include "hlo/picture.h"

#include "base/name_index.h"
#include "hlo/ir/metadata.h"

enum { MOST_ARROWS_FROM_A_SCALAR = 2 };

static bool is_scalar_constant(const HloInstruction *instruction) {
  if (instruction->opcode == HLO_BROADCAST && instruction->operand_count == 1)
    instruction = instruction->operands[0];
  return instruction->opcode == HLO_CONSTANT && shape_is_scalar(instruction->shape);
}

static bool is_drawn(const HloComputation *computation) {
  if (computation == computation->module->entry || computation->instructions.count > 12)
    return true;
  for (size_t i = 0; i < computation->parameter_count; i++)
    if (!computation->parameters[i] || !shape_is_scalar(computation->parameters[i]->shape))
      return true;
  return false;
}

static Box box_of(Arena *arena, const HloInstruction *instruction) {
  const HloComputation *parent = instruction->parent;
  const Sharding *sharding = hlo_sharding(instruction);
  Look look = instruction->opcode == HLO_CONSTANT ? LOOK_CONSTANT : LOOK_PLAIN;
  if (instruction->opcode == HLO_PARAMETER) look = LOOK_INPUT;
  if (instruction == parent->root) look = LOOK_OUTPUT;
  const char *shape = shape_string(arena, instruction->shape);
  return (Box){
      .name = instruction->name,
      .detail = arena_format(arena, "%s %.24s%s", hlo_opcode_name(instruction->opcode), shape,
                             strlen(shape) > 24 ? "..." : ""),
      .path = hlo_metadata_op_name(instruction->metadata),
      .cluster = parent == parent->module->entry ? (Span){0} : parent->name,
      .look = look,
      .core = sharding && sharding->kind == SHARDING_MAXIMAL && sharding->devices.count
                  ? sharding->devices.items[0]
                  : -1,
  };
}

// `first_box` is by computation, and NO_ID for one that is not drawn.
static void add_arrows(Picture *picture, const HloInstruction *instruction,
                       const uint32_t *first_box, uint32_t *uses) {
  uint32_t first = first_box[instruction->parent->index], self = first + instruction->index;
  for (size_t i = 0; i < instruction->operand_count; i++) {
    const HloInstruction *operand = instruction->operands[i];
    // One zero may serve a whole model, and its arrows would cross all of it.
    if (is_scalar_constant(operand) && uses[first + operand->index]++ >= MOST_ARROWS_FROM_A_SCALAR)
      continue;
    vec_push(picture->arena, &picture->arrows, (Arrow){first + operand->index, self});
  }
  for (size_t i = 0; i < instruction->callee_count; i++) {
    const HloComputation *callee = instruction->callees[i];
    if (callee && first_box[callee->index] != NO_ID)
      vec_push(picture->arena, &picture->arrows,
               (Arrow){first_box[callee->index] + callee->root->index, self, true});
  }
}

Picture hlo_picture(Arena *arena, const HloModule *module) {
  Picture picture = {.arena = arena};
  uint32_t *first_box = NEW_ARRAY(arena, uint32_t, module->computations.count);
  for (size_t i = 0; i < module->computations.count; i++) {
    const HloComputation *computation = module->computations.items[i];
    first_box[i] = is_drawn(computation) ? (uint32_t)picture.boxes.count : NO_ID;
    for (size_t k = 0; first_box[i] != NO_ID && k < computation->instructions.count; k++)
      vec_push(arena, &picture.boxes, box_of(arena, computation->instructions.items[k]));
  }
  uint32_t *uses = NEW_ARRAY(arena, uint32_t, picture.boxes.count);
  for (size_t i = 0; i < module->computations.count; i++) {
    const HloComputation *computation = module->computations.items[i];
    for (size_t k = 0; first_box[i] != NO_ID && k < computation->instructions.count; k++)
      add_arrows(&picture, computation->instructions.items[k], first_box, uses);
  }
  return picture;
}
