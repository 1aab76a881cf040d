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
  if (verifier->blame.report) verifier->blame.report(verifier->blame.state, instruction, problem);
  else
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

HloInstructions users_of(Verifier *verifier, const HloInstruction *instruction) {
  const HloUsers **users = &verifier->users[instruction->parent->index];
  if (!*users) *users = hlo_find_users(verifier->arena, instruction->parent);
  return hlo_users(*users, instruction);
}

const Layout *find_faulty_layout(const Shape *shape) {
  const Layout *found = shape->layout && shape->layout->faulty_order.count ? shape->layout : NULL;
  for (size_t i = 0; !found && i < shape->element_count; i++)
    found = find_faulty_layout(shape->elements[i]);
  return found;
}
