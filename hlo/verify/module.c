// Checks of the module's own parts: its entry layout, its aliases, its donated buffers, and that
// its schedule runs each instruction once, after all that it depends on.
#include "hlo/verify/verifier.h"

static bool verify_declared(Verifier *verifier, const HloInstruction *instruction,
                            const Shape *expected, const char *what) {
  const Layout *faulty = find_faulty_layout(expected);
  if (faulty)
    return verifier_refuse(verifier, instruction, "%s of the module needs a valid layout, not %s",
                           what, ints_string(verifier->scratch, faulty->faulty_order));
  unsigned ignore = verifier->options.layout_sensitive ? IGNORE_TILES | IGNORE_MEMORY_SPACE
                                                       : IGNORE_LAYOUT | IGNORE_DYNAMIC;
  const char *problem =
      shape_mismatch(verifier->scratch, what, expected, instruction->shape, ignore);
  return VERIFY(verifier, instruction, !problem, "by entry_computation_layout, %s", problem);
}

static bool verify_layout(Verifier *verifier) {
  const HloComputation *entry = verifier->module->entry;
  ProgramShape layout = verifier->module->entry_layout;
  if (!VERIFY_MODULE(verifier, layout.result, "entry_computation_layout has no result") ||
      !VERIFY_MODULE(verifier, layout.parameters.count == entry->parameter_count,
                     "entry_computation_layout has %zu parameter%s, but %s has %zu",
                     layout.parameters.count, plural(layout.parameters.count),
                     quoted(verifier->context, entry->name), entry->parameter_count))
    return false;
  for (size_t i = 0; i < entry->parameter_count; i++)
    verify_declared(verifier, entry->parameters[i], layout.parameters.items[i], "the parameter");
  verify_declared(verifier, entry->root, layout.result, "the result");
  return true;
}

// Part of a parameter, as an alias or a donor names it.
typedef struct {
  const char *attribute;
  int64_t parameter;
  Ints index;
} InputPart;

static Span part_name(Verifier *verifier, InputPart part) {
  return arena_format(verifier->scratch, "element %s of parameter %" PRId64,
                      ints_string(verifier->scratch, part.index), part.parameter);
}

static const Shape *find_array(Verifier *verifier, InputPart part) {
  Shapes parameters = verifier->module->entry_layout.parameters;
  bool exists = part.parameter >= 0 && (size_t)part.parameter < parameters.count;
  const Shape *shape = exists ? shape_at(parameters.items[part.parameter], part.index) : NULL;
  bool ok = VERIFY_MODULE(verifier, shape && shape_is_array(shape), "%s names %s, which %s",
                          part.attribute, part_name(verifier, part).data,
                          shape ? "is not an array" : "does not exist");
  return ok ? shape : NULL;
}

static void verify_alias(Verifier *verifier, const Alias *alias, Table *aliased) {
  InputPart part = {"input_output_alias", alias->operand, alias->operand_index};
  const Shape *input = find_array(verifier, part);
  const Shape *output = shape_at(verifier->module->entry_layout.result, alias->output_index);
  Span name = part_name(verifier, part);
  const char *index = ints_string(verifier->scratch, alias->output_index);
  if (!input ||
      !VERIFY_MODULE(verifier, output && shape_is_array(output),
                     "input_output_alias names element %s of the result, which %s", index,
                     output ? "is not an array" : "does not exist") ||
      !VERIFY_MODULE(verifier, !table_get(aliased, name), "input_output_alias names %s twice",
                     name.data))
    return;
  table_set(aliased, name, (void *)alias);
  bool fits = alias->must_alias ? shape_equal(input, output)
                                : !verifier->options.layout_sensitive ||
                                      shape_stored_size(input) == shape_stored_size(output);
  if (!fits)
    verifier_refuse_module(verifier, "element %s of the result, %s, cannot alias %s, %s", index,
                           shape_string_with_layout(verifier->scratch, output), name.data,
                           shape_string_with_layout(verifier->scratch, input));
}

void verify_entry(Verifier *verifier) {
  const HloModule *module = verifier->module;
  if (!module->name.size) verifier_refuse_module(verifier, "the module has no name");
  if (!verify_layout(verifier)) return;
  Table aliased = {.arena = verifier->scratch};
  for (size_t i = 0; i < module->aliases.count; i++)
    verify_alias(verifier, &module->aliases.items[i], &aliased);
  for (size_t i = 0; i < module->donors.count; i++) {
    InputPart part = {"buffer_donor", module->donors.items[i].parameter,
                      module->donors.items[i].index};
    Span name = part_name(verifier, part);
    if (find_array(verifier, part) && table_get(&aliased, name))
      verifier_refuse_module(verifier, "%s is both aliased and a buffer donor", name.data);
  }
}

static bool verify_after(Verifier *verifier, const HloInstruction *instruction,
                         HloInstructions needed, const bool *has_run) {
  for (size_t i = 0; i < needed.count; i++) {
    if (!VERIFY(verifier, instruction, has_run[needed.items[i]->index],
                "it is scheduled before %s, which it depends on",
                instruction_label(verifier, needed.items[i])))
      return false;
  }
  return true;
}

static void verify_sequence(Verifier *verifier, const HloComputation *computation) {
  bool *has_run = NEW_ARRAY(verifier->scratch, bool, computation->instructions.count);
  for (size_t i = 0; i < computation->schedule.count; i++) {
    const HloInstruction *next = computation->schedule.items[i];
    HloInstructions operands = {next->operands, next->operand_count};
    if (!VERIFY(verifier, next, next->parent == computation,
                "it is scheduled in %s, outside its own computation",
                quoted(verifier->context, computation->name)) ||
        !VERIFY(verifier, next, !has_run[next->index], "it is scheduled twice") ||
        !verify_after(verifier, next, operands, has_run) ||
        !verify_after(verifier, next, hlo_get(next, ATTR_CONTROL_PREDECESSORS).instructions,
                      has_run))
      return;
    has_run[next->index] = true;
  }
  for (size_t i = 0; i < computation->instructions.count; i++)
    if (!VERIFY(verifier, computation->instructions.items[i], has_run[i], "it is not scheduled"))
      return;
}

// A thread is scheduled as a whole or not at all. What a fusion wraps needs no order.
void verify_schedule(Verifier *verifier) {
  const HloModule *module = verifier->module;
  Table threads = {.arena = verifier->scratch};
  for (size_t i = 0; i < module->computations.count; i++) {
    HloComputation *computation = module->computations.items[i];
    if (computation->schedule.count)
      table_set(&threads, computation->execution_thread, computation);
  }
  for (size_t i = 0; i < module->computations.count; i++) {
    const HloComputation *computation = module->computations.items[i];
    if (!role_of(verifier, computation)->fusion &&
        table_get(&threads, computation->execution_thread))
      verify_sequence(verifier, computation);
  }
}
