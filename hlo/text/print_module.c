// Prints computations, modules and groups, in XLA's order: depth first, from each thing that
// nothing uses. The walks keep their own stacks, since chains can be very long.
#include "base/limits.h"
#include "hlo/text/grammar.h"
#include "hlo/text/print.h"

typedef struct {
  Buffer *out;
  Arena *scratch;
  const HloModule *module;
  uint32_t *call_counts; // By computation, as are the next two.
  bool *abbreviated;
  bool *visited;
  Vec(uint8_t) states; // By instruction of the computation being printed.
  Vec(const HloInstruction *) stack;
  size_t element_count; // Of all the constants.
} Printer;

enum { USUAL_LINE_SIZE = 256 }; // Generous: room that is never written costs nothing.

enum { SHORTEST_ELEMENT = sizeof "0, " - 1 };

enum { UNUSED, USED, OPEN, PRINTED };

static void print_line(Printer *printer, const HloInstruction *instruction) {
  if (printer->out->size > LIMIT_MESSAGE_BYTES) return;
  buffer_append_text(printer->out, instruction == instruction->parent->root ? "  ROOT " : "  ");
  print_instruction(printer->out, instruction, printer->abbreviated);
  buffer_append_byte(printer->out, '\n');
}

static void push_unprinted(Printer *printer, const HloInstruction *instruction) {
  if (printer->states.items[instruction->index] != PRINTED)
    vec_push(printer->scratch, &printer->stack, instruction);
}

static void print_with_dependencies(Printer *printer, const HloInstruction *last) {
  push_unprinted(printer, last);
  while (printer->stack.count) {
    const HloInstruction *top = vec_last(&printer->stack);
    uint8_t *state = &printer->states.items[top->index];
    if (*state >= OPEN) {
      if (*state == OPEN) print_line(printer, top);
      *state = PRINTED;
      printer->stack.count--;
      continue;
    }
    *state = OPEN;
    for (size_t i = top->operand_count; i-- > 0;) push_unprinted(printer, top->operands[i]);
    HloInstructions before = hlo_get(top, ATTR_CONTROL_PREDECESSORS).instructions;
    for (size_t i = 0; i < before.count; i++) push_unprinted(printer, before.items[i]);
  }
}

static void print_depth_first(Printer *printer, const HloComputation *computation) {
  HloInstruction *const *instructions = computation->instructions.items;
  size_t count = computation->instructions.count;
  vec_reserve(printer->scratch, &printer->states, count + 1);
  memset(printer->states.items, UNUSED, count);
  for (size_t i = 0; i < count; i++)
    for (size_t k = 0; k < instructions[i]->operand_count; k++)
      printer->states.items[instructions[i]->operands[k]->index] = USED;
  for (size_t i = 0; i < count; i++)
    if (printer->states.items[i] == UNUSED) print_with_dependencies(printer, instructions[i]);
}

static void print_signature(Buffer *out, const HloComputation *computation) {
  buffer_append_text(out, " (");
  for (size_t i = 0; i < computation->parameter_count; i++) {
    if (i) buffer_append_text(out, ", ");
    buffer_append(out, computation->parameters[i]->name);
    buffer_append_text(out, ": ");
    shape_print(out, computation->parameters[i]->shape, false);
  }
  buffer_append_text(out, ") -> ");
  shape_print(out, computation->root->shape, false);
}

static void print_computation(Printer *printer, const HloComputation *computation) {
  Buffer *out = printer->out;
  if (printer->abbreviated[computation->index]) return;
  buffer_append_text(out, computation == printer->module->entry ? "ENTRY %" : "%");
  buffer_append(out, computation->name);
  print_signature(out, computation);
  buffer_append_text(out, " {\n");
  HloInstructions schedule = computation->schedule;
  if (schedule.count != computation->instructions.count) print_depth_first(printer, computation);
  else
    for (size_t i = 0; i < schedule.count; i++) print_line(printer, schedule.items[i]);
  buffer_append_byte(out, '}');
  if (computation->execution_thread.size) {
    buffer_append_text(out, ", execution_thread=");
    buffer_append_quoted(out, computation->execution_thread);
  }
  buffer_append_text(out, "\n\n");
}

// A place in the walk over calls: the next callee of the next instruction.
typedef struct {
  const HloComputation *computation;
  size_t instruction, callee;
} CallSite;

static const HloComputation *next_callee(CallSite *site) {
  for (; site->instruction < site->computation->instructions.count; site->instruction++) {
    const HloInstruction *caller = site->computation->instructions.items[site->instruction];
    if (site->callee < caller->callee_count) return caller->callees[site->callee++];
    site->callee = 0;
  }
  return NULL;
}

static void print_with_callees(Printer *printer, const HloComputation *outermost) {
  Vec(CallSite) stack = {0};
  vec_push(printer->scratch, &stack, (CallSite){.computation = outermost});
  while (stack.count) {
    const HloComputation *callee = next_callee(&vec_last(&stack));
    if (!callee) {
      print_computation(printer, vec_pop(&stack).computation);
    } else if (!printer->visited[callee->index]) {
      printer->visited[callee->index] = true;
      vec_push(printer->scratch, &stack, (CallSite){.computation = callee});
    }
  }
}

static void survey(Printer *printer, const HloComputation *computation) {
  for (size_t i = 0; i < computation->instructions.count; i++) {
    const HloInstruction *caller = computation->instructions.items[i];
    if (caller->opcode == HLO_CONSTANT && !hlo_literal(caller)->elided)
      printer->element_count += hlo_literal(caller)->count;
    for (size_t k = 0; k < caller->callee_count; k++) {
      const HloComputation *callee = caller->callees[k];
      printer->abbreviated[callee->index] =
          ++printer->call_counts[callee->index] == 1 && caller->opcode == HLO_ASYNC_START &&
          callee != printer->module->entry && can_abbreviate(caller);
    }
  }
}

static bool print_surveyed(Printer *printer) {
  const HloModule *module = printer->module;
  Buffer *out = printer->out;
  if (printer->element_count > LIMIT_MESSAGE_BYTES / SHORTEST_ELEMENT) return false;
  buffer_reserve(out, hlo_instruction_count(module) * USUAL_LINE_SIZE);
  print_header(out, module);
  print_stack_frames(out, module->stack_frames);
  buffer_append_text(out, "\n\n");
  for (size_t i = 0; i < module->computations.count; i++)
    if (!printer->call_counts[i]) print_with_callees(printer, module->computations.items[i]);
  return out->size <= LIMIT_MESSAGE_BYTES;
}

bool hlo_print_module(Buffer *out, HloModule *module) {
  hlo_module_make_names_unique(module);
  Arena *scratch = arena_new(arena_context(module->arena));
  size_t count = module->computations.count;
  Printer printer = {.out = out,
                     .scratch = scratch,
                     .module = module,
                     .call_counts = NEW_ARRAY(scratch, uint32_t, count),
                     .abbreviated = NEW_ARRAY(scratch, bool, count),
                     .visited = NEW_ARRAY(scratch, bool, count)};
  for (size_t i = 0; i < count; i++) survey(&printer, module->computations.items[i]);
  bool is_whole = print_surveyed(&printer);
  arena_free(scratch);
  return is_whole;
}

bool hlo_print_group(Buffer *out, const HloGroup *group) {
  if (group->name.size) {
    buffer_append_text(out, "HloModuleGroup ");
    bool is_plain = hlo_name_sanitize(out->arena, group->name).data == group->name.data;
    if (is_plain) buffer_append(out, group->name);
    else buffer_append_quoted(out, group->name);
    buffer_append_text(out, "\n\n");
  }
  for (size_t i = 0; i < group->modules.count; i++) {
    if (i) buffer_append_text(out, "// -----\n\n");
    if (!hlo_print_module(out, group->modules.items[i])) return false;
  }
  return true;
}
