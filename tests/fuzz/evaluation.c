// The target for the evaluator. It folds one instruction at a time, since a fold has a limit on its
// steps and a run has none.
#include "hlo/eval/eval.h"
#include "hlo/load.h"
#include "tests/fuzz/targets.h"

enum { LARGEST_VALUE = 2 << 10, LARGEST_DIMENSION = 512 };

static bool is_small(const Shape *shape) {
  for (size_t i = 0; i < shape->element_count; i++)
    if (!is_small(shape->elements[i])) return false;
  for (size_t i = 0; i < shape_rank(shape); i++)
    if ((uint64_t)shape_dim(shape, i) > LARGEST_DIMENSION) return false;
  return (uint64_t)shape_byte_size(shape) <= LARGEST_VALUE;
}

// A loop may take all of its steps, which is slow and shows nothing new.
static bool is_quick(const HloModule *module) {
  for (size_t c = 0; c < module->computations.count; c++) {
    const HloComputation *computation = module->computations.items[c];
    for (size_t i = 0; i < computation->instructions.count; i++) {
      const HloInstruction *instruction = computation->instructions.items[i];
      if (instruction->opcode == HLO_WHILE || !is_small(instruction->shape)) return false;
    }
  }
  return true;
}

// Small numbers of either sign, so that an index is sometimes in range and sometimes not.
static const Literal *made_up_array(Trial *trial, const Shape *shape) {
  if (!shape_is_array(shape) || shape_is_dynamic(shape)) return NULL;
  void *data;
  const Literal *array = literal_new(trial->arena, shape, &data);
  ElementType part = type_component(shape->type);
  for (size_t at = 0; at < literal_byte_size(array); at += type_size(part))
    element_store_int(part, (char *)data + at,
                      (int64_t)((trial->source->bytes.size + at) % 11) - 3);
  return array;
}

// NULL if it, or an operand, has no value.
static const Literal *evaluate(Trial *trial, const HloInstruction *instruction,
                               const Literal **values) {
  if (instruction->opcode == HLO_PARAMETER) return made_up_array(trial, instruction->shape);
  const Literal **operands = NEW_ARRAY(trial->arena, const Literal *, instruction->operand_count);
  for (size_t i = 0; i < instruction->operand_count; i++) {
    operands[i] = values[instruction->operands[i]->index];
    if (!operands[i]) return NULL;
  }
  const Literal *value = hlo_fold(trial->arena, instruction, operands).literal;
  trial_must_pass(trial, !value || shape_compatible(value->shape, instruction->shape),
                  "giving an instruction's own shape");
  return value;
}

void try_run(Trial *trial) {
  HloModule *module = hlo_load(trial->arena, trial->source, (HloLoadOptions){0},
                               (HloVerifyOptions){.strict = true});
  if (!trial_may_refuse(trial, module, "loading HLO") || !is_quick(module)) return;
  const HloComputation *entry = module->entry;
  const Literal **values = NEW_ARRAY(trial->arena, const Literal *, entry->instructions.count);
  for (size_t i = 0; i < entry->instructions.count; i++)
    values[i] = evaluate(trial, entry->instructions.items[i], values);
}
