// Prints computations, modules and groups. A large module is printed in two halves at once.
#include "base/limits.h"
#include "base/parallel.h"
#include "hlo/text/grammar.h"
#include "hlo/text/order.h"
#include "hlo/text/print.h"

enum { USUAL_LINE_SIZE = 256 }; // Generous: room that is never written costs nothing.
enum { SHORTEST_ELEMENT = sizeof "0, " - 1 };

// Work is counted in the elements of a constant.
enum { WORK_OF_A_LINE = 16, LEAST_WORK_TO_SHARE = 1 << 16 };

// A run of lines, and their text.
typedef struct {
  const PrintOrder *order;
  size_t first, end;
  Span text;
} Part;

static void open_computation(Buffer *out, const HloComputation *computation) {
  buffer_append_text(out, computation == computation->module->entry ? "ENTRY %" : "%");
  buffer_append(out, computation->name);
  buffer_append_text(out, " (");
  for (size_t i = 0; i < computation->parameter_count; i++) {
    if (i) buffer_append_text(out, ", ");
    buffer_append(out, computation->parameters[i]->name);
    buffer_append_text(out, ": ");
    shape_print(out, computation->parameters[i]->shape, false);
  }
  buffer_append_text(out, ") -> ");
  shape_print(out, computation->root->shape, false);
  buffer_append_text(out, " {\n");
}

static void close_computation(Buffer *out, const HloComputation *computation) {
  buffer_append_byte(out, '}');
  if (computation->execution_thread.size) {
    buffer_append_text(out, ", execution_thread=");
    buffer_append_quoted(out, computation->execution_thread);
  }
  buffer_append_text(out, "\n\n");
}

// NULL beyond either end.
static const HloComputation *computation_at(const PrintOrder *order, size_t line) {
  return line < order->lines.count ? order->lines.items[line].instruction->parent : NULL;
}

static void print_line(Buffer *out, const PrintOrder *order, size_t line) {
  const HloInstruction *instruction = order->lines.items[line].instruction;
  const HloComputation *computation = instruction->parent;
  hlo_prefetch(computation, instruction->index + INSTRUCTIONS_AHEAD);
  prefetch_bytes(instruction->at, READ_AHEAD); // Names and metadata are views of the input.
  if (computation_at(order, line - 1) != computation) open_computation(out, computation);
  buffer_append_text(out, "  ");
  if (instruction == computation->root) buffer_append_text(out, "ROOT ");
  print_instruction(out, instruction, order);
  buffer_append_byte(out, '\n');
  if (computation_at(order, line + 1) != computation) close_computation(out, computation);
}

static void print_part(Arena *arena, void *state) {
  Part *part = state;
  Buffer out = {.arena = arena};
  buffer_reserve(&out, (part->end - part->first) * USUAL_LINE_SIZE);
  for (size_t line = part->first; line < part->end && out.size <= LIMIT_MESSAGE_BYTES; line++)
    print_line(&out, part->order, line);
  part->text = buffer_span(&out);
}

static size_t work_up_to(const PrintOrder *order, size_t line) {
  return (line + 1) * WORK_OF_A_LINE + order->lines.items[line].elements_so_far;
}

static bool print_lines(Rope *out, const PrintOrder *order) {
  if (vec_last(&order->lines).elements_so_far > LIMIT_MESSAGE_BYTES / SHORTEST_ELEMENT)
    return false;
  size_t count = order->lines.count, work = work_up_to(order, count - 1);
  Part first = {order, 0, count}, second = {order, 0, count};
  if (work < LEAST_WORK_TO_SHARE) {
    print_part(out->arena, &first);
  } else {
    while (work_up_to(order, second.first) < work / 2) second.first++;
    first.end = second.first;
    run_side_by_side(out->arena, print_part, &first, &second);
  }
  rope_append_view(out, first.text);
  rope_append_view(out, second.text);
  return out->size <= LIMIT_MESSAGE_BYTES;
}

bool hlo_print_module(Rope *out, HloModule *module, bool elides) {
  hlo_module_make_names_unique(module);
  Buffer head = {.arena = out->arena};
  if (!print_header(&head, module)) return false;
  print_stack_frames(&head, module->stack_frames);
  buffer_append_text(&head, "\n\n");
  rope_append_view(out, buffer_span(&head));
  Arena *scratch = arena_new(arena_context(module->arena));
  PrintOrder order = hlo_print_order(scratch, module, elides);
  bool is_whole = print_lines(out, &order);
  arena_free(scratch);
  return is_whole;
}

static Span group_heading(Arena *arena, Span name) {
  Buffer text = {.arena = arena};
  buffer_append_text(&text, "HloModuleGroup ");
  if (hlo_name_sanitize(arena, name).data == name.data) buffer_append(&text, name);
  else buffer_append_quoted(&text, name);
  buffer_append_text(&text, "\n\n");
  return buffer_span(&text);
}

bool hlo_print_group(Rope *out, const HloGroup *group, bool elides) {
  if (group->name.size) rope_append_view(out, group_heading(out->arena, group->name));
  for (size_t i = 0; i < group->modules.count; i++) {
    if (i) rope_append_view(out, SPAN("// -----\n\n"));
    if (!hlo_print_module(out, group->modules.items[i], elides)) return false;
  }
  return true;
}
