// The targets for the evaluator and for the compiler. The first folds one instruction at a time,
// since a fold has a limit on its steps and a run has none.
#include "aot/compile.h"
#include "hlo/eval/eval.h"
#include "hlo/load.h"
#include "hlo/passes/passes.h"
#include "tests/fuzz/targets.h"

enum { LARGEST_TO_RUN = 2 << 10, LARGEST_TO_COMPILE = 64 << 10 }; // Bytes of any one value.

static bool is_small(const Shape *shape, uint64_t bytes) {
  for (size_t i = 0; i < shape->element_count; i++)
    if (!is_small(shape->elements[i], bytes)) return false;
  for (size_t i = 0; i < shape_rank(shape); i++)
    if ((uint64_t)shape_dim(shape, i) > bytes / 4) return false;
  return (uint64_t)shape_byte_size(shape) <= bytes;
}

// A loop that is run may take all of its steps, which is slow and shows nothing new.
static bool is_quick(const HloModule *module, bool is_run) {
  for (size_t c = 0; c < module->computations.count; c++) {
    const HloComputation *computation = module->computations.items[c];
    for (size_t i = 0; i < computation->instructions.count; i++) {
      const HloInstruction *instruction = computation->instructions.items[i];
      if ((is_run && instruction->opcode == HLO_WHILE) ||
          !is_small(instruction->shape, is_run ? LARGEST_TO_RUN : LARGEST_TO_COMPILE))
        return false;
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
  if (!trial_may_refuse(trial, module, "loading HLO") || !is_quick(module, true)) return;
  const HloComputation *entry = module->entry;
  const Literal **values = NEW_ARRAY(trial->arena, const Literal *, entry->instructions.count);
  for (size_t i = 0; i < entry->instructions.count; i++)
    values[i] = evaluate(trial, entry->instructions.items[i], values);
}

void try_compile(Trial *trial) {
  static const HloVerifyOptions strict = {.strict = true};
  HloModule *module = hlo_load(trial->arena, trial->source, (HloLoadOptions){0}, strict);
  if (!trial_may_refuse(trial, module, "loading HLO") || module->first_elided ||
      !is_quick(module, false))
    return;
  size_t choice = trial->source->bytes.size;
  AotOptions options = {"model", "model", .threads = 1 + (int)(choice % 3),
                        .strict_math = choice % 2};
  PassOptions checked = {options.strict_math, .verifies = true};
  trial_must_pass(trial, hlo_run_passes(trial->arena, module, hlo_back_end_passes(), checked),
                  "optimising");
  AotFiles files;
  bool is_compiled =
      aot_compile(trial->arena, module, ports_of_module(trial->arena, module), &options, &files);
  if (trial_may_refuse(trial, is_compiled, "compiling"))
    trial_must_pass(trial, hlo_verify(trial->context, files.module, (HloVerifyOptions){0}),
                    "verifying the fused module");
}
