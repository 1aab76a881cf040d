// Reporting, and the facts that several checks need.
#include "hlo/verify/verifier.h"

const char *instruction_label(Verifier *verifier, const HloInstruction *instruction) {
  if (!report_has_room(verifier->context, SEVERITY_ERROR)) return "";
  return arena_format(verifier->scratch, "%s %s", hlo_opcode_name(instruction->opcode),
                      quoted(verifier->context, instruction->name))
      .data;
}

static Location locate(Verifier *verifier, const char *at) {
  bool is_kept = report_has_room(verifier->context, SEVERITY_ERROR);
  return is_kept ? hlo_locate(verifier->module, at) : NOWHERE;
}

bool verifier_refuse(Verifier *verifier, const HloInstruction *instruction, const char *format,
                     ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *problem = arena_vformat(verifier->scratch, format, arguments).data;
  va_end(arguments);
  report_error(verifier->context, locate(verifier, instruction->at), "%s: %s",
               instruction_label(verifier, instruction), problem);
  return false;
}

bool verifier_refuse_module(Verifier *verifier, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vreport(verifier->context, SEVERITY_ERROR, locate(verifier, verifier->module->at), format,
          arguments);
  va_end(arguments);
  return false;
}

static Users *find_users(Arena *arena, const HloComputation *computation) {
  Users *all = NEW_ARRAY(arena, Users, computation->instructions.count);
  for (size_t i = 0; i < computation->instructions.count; i++) {
    const HloInstruction *user = computation->instructions.items[i];
    for (size_t j = 0; j < user->operand_count; j++) {
      Users *users = &all[user->operands[j]->index];
      if (users->last != user) *users = (Users){users->count + 1, user};
    }
  }
  return all;
}

Users users_of(Verifier *verifier, const HloInstruction *instruction) {
  Users **all = &verifier->users[instruction->parent->index];
  if (!*all) *all = find_users(verifier->arena, instruction->parent);
  return (*all)[instruction->index];
}

const Layout *find_faulty_layout(const Shape *shape) {
  const Layout *found = shape->layout && shape->layout->faulty_order.count ? shape->layout : NULL;
  for (size_t i = 0; !found && i < shape->element_count; i++)
    found = find_faulty_layout(shape->elements[i]);
  return found;
}
