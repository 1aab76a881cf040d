// Takes away what says where and when a value is computed, and how it lies in memory. A pass may
// not change a parameter, so this edits a private copy in place, which is then imported anew.
#include "aot/expand/rules.h"
#include "hlo/analysis/liveness.h"
#include "hlo/passes/rewrite.h"

static bool strip_attribute(HloInstruction *instruction, HloAttribute attribute) {
  bool had = hlo_has(instruction, attribute);
  if (had) hlo_unset(instruction, attribute);
  return had;
}

static bool has_layout(const Shape *shape) {
  for (size_t i = 0; i < shape->element_count; i++)
    if (has_layout(shape->elements[i])) return true;
  return shape->layout || shape->lacks_layout;
}

static bool strip_layout(Arena *arena, HloInstruction *instruction) {
  const Literal *literal = instruction->opcode == HLO_CONSTANT ? hlo_literal(instruction) : NULL;
  if (!has_layout(instruction->shape) && !(literal && has_layout(literal->shape))) return false;
  instruction->shape = shape_with_default_layout(arena, instruction->shape);
  if (!literal) return true;
  Literal *plain = arena_copy(arena, literal, sizeof *literal);
  plain->shape = shape_with_default_layout(arena, literal->shape);
  hlo_set(instruction, ATTR_LITERAL, (HloValue){.literal = plain});
  return true;
}

// Users come first, so that a bitcast still sees the layout of its operand.
static bool strip_instructions(Arena *arena, HloComputation *computation) {
  bool changed = false;
  for (size_t i = computation->instructions.count; i-- > 0;) {
    HloInstruction *instruction = computation->instructions.items[i];
    if (instruction->opcode == HLO_BITCAST) {
      const Shape *both[] = {hlo_operand_shape(instruction, 0), instruction->shape};
      hlo_set(instruction, ATTR_OPERAND_LAYOUTS,
              (HloValue){.shapes = {arena_copy(arena, both, sizeof both), COUNT_OF(both)}});
    }
    changed |= strip_layout(arena, instruction);
    changed |= strip_attribute(instruction, ATTR_SHARDING);
    changed |= strip_attribute(instruction, ATTR_CONTROL_PREDECESSORS);
    changed |= strip_attribute(instruction, ATTR_ASYNC_THREAD);
  }
  return changed;
}

// An import keeps both halves of a pair, though nothing reads them.
static bool drop_dead(Arena *scratch, HloComputation *computation) {
  const bool *live = hlo_find_live(scratch, computation);
  size_t before = computation->instructions.count, kept = 0;
  for (size_t i = 0; i < before; i++) {
    HloInstruction *instruction = computation->instructions.items[i];
    if (!live[i] && instruction->opcode != HLO_PARAMETER) continue;
    instruction->index = (uint32_t)kept;
    computation->instructions.items[kept++] = instruction;
  }
  computation->instructions.count = kept;
  return kept < before;
}

HloModule *strip_module(const HloModule *module, Arena *arena, Arena *nodes) {
  HloModule *copy = hlo_import(module, arena, nodes);
  if (!copy) return NULL;
  bool changed = false;
  for (size_t c = 0; c < copy->computations.count; c++) {
    HloComputation *computation = copy->computations.items[c];
    computation->execution_thread = (Span){0};
    computation->is_async_callee = false;
    changed |= strip_instructions(arena, computation);
    changed |= drop_dead(nodes, computation);
  }
  copy->entry_layout = hlo_program_shape(copy->entry);
  return changed ? hlo_import(copy, arena, nodes) : copy;
}
