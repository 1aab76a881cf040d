#include "tests/support/eval_cases.h"

#include <math.h>

#include "base/io/input.h"
#include "hlo/load.h"
#include "tests/support/fixture.h"

typedef Vec(HloInstruction *) InstructionVec;

static bool is_tolerant(const HloInstruction *expected) {
  return span_ends_with(expected->name, SPAN(".near"));
}

static bool number_matches(double got, double want, bool tolerant) {
  if (isnan(want)) return isnan(got);
  if (tolerant) return fabs(got - want) <= 1e-5 * fabs(want) + 1e-6;
  return got == want && !signbit(got) == !signbit(want);
}

static bool values_match(const Literal *got, const Literal *want, bool tolerant) {
  ElementType part = type_component(want->shape->type);
  if (!type_is(part, KIND_FLOAT) || !shape_compatible(got->shape, want->shape))
    return literal_equal(got, want);
  for (size_t at = 0; at < literal_byte_size(want); at += type_size(part))
    if (!number_matches(element_load_double(part, got->data + at),
                        element_load_double(part, want->data + at), tolerant))
      return false;
  return true;
}

// Lists each checked instruction, then the constant that follows it.
static InstructionVec list_pairs(Arena *arena, const HloComputation *entry) {
  InstructionVec pairs = {0};
  for (size_t i = 1; i < entry->instructions.count; i++) {
    HloInstruction *expected = entry->instructions.items[i];
    if (!is_tolerant(expected) && !span_ends_with(expected->name, SPAN(".is"))) continue;
    vec_push(arena, &pairs, entry->instructions.items[i - 1]);
    vec_push(arena, &pairs, expected);
  }
  return pairs;
}

static void return_all(HloComputation *entry, InstructionVec values) {
  Arena *arena = entry->module->arena;
  const Shape **shapes = NEW_ARRAY(arena, const Shape *, values.count);
  for (size_t i = 0; i < values.count; i++) shapes[i] = values.items[i]->shape;
  entry->root = hlo_instruction_new(entry, HLO_TUPLE, values.items, values.count);
  entry->root->shape = shape_tuple(arena, shapes, values.count);
  hlo_computation_append(entry, entry->root);
}

// So that nothing can be computed before the run.
static Literals constants_as_arguments(HloComputation *entry) {
  Vec(const Literal *) arguments = {0};
  for (size_t i = 0; i < entry->instructions.count; i++) {
    HloInstruction *instruction = entry->instructions.items[i];
    if (instruction->opcode != HLO_CONSTANT || !shape_is_array(instruction->shape)) continue;
    vec_push(entry->module->arena, &arguments, hlo_literal(instruction));
    instruction->opcode = HLO_PARAMETER;
    hlo_unset(instruction, ATTR_LITERAL);
    hlo_set_int(instruction, ATTR_PARAMETER_NUMBER, (int64_t)arguments.count - 1);
  }
  return (Literals){arguments.items, arguments.count};
}

HloModule *eval_cases(Context *context, const char *family, Literals *arguments) {
  Arena *arena = context->arena;
  const Source *source =
      input_open(arena, arena_format(arena, TESTDATA "/eval/%s.hlo", family).data);
  HloModule *module =
      hlo_load(arena, source, (HloLoadOptions){0}, (HloVerifyOptions){.strict = true});
  assert_nothing_reported(context);
  InstructionVec pairs = list_pairs(arena, module->entry);
  assert_true(pairs.count > 0);
  return_all(module->entry, pairs);
  if (arguments) *arguments = constants_as_arguments(module->entry);
  hlo_computation_finish(module->entry);
  module->entry_layout = hlo_program_shape(module->entry);
  return module;
}

void assert_eval_cases(const HloModule *cases, Literals results) {
  const HloInstruction *pairs = cases->entry->root;
  size_t wrong = 0;
  assert_true(results.count >= pairs->operand_count);
  for (size_t i = 0; i < pairs->operand_count; i += 2) {
    if (values_match(results.items[i], results.items[i + 1], is_tolerant(pairs->operands[i + 1])))
      continue;
    print_error("%.*s is wrong\n", SPAN_ARGS(pairs->operands[i]->name));
    wrong++;
  }
  assert_int_equal(wrong, 0);
}
