// Writes a planned computation as a function that calls its kernels in order.
#include <inttypes.h>

#include "aot/c/expression.h"
#include "aot/c/program.h"
#include "aot/c/text.h"
#include "aot/fuse/cost.h"
#include "aot/plan/schedule.h"
#include "base/limits.h"
#include "base/report/diagnostic.h"

// C compilers take more than linear time on a function, so a longer block is written in parts.
enum { LONGEST_BLOCK = 128 };

typedef struct {
  Program *program;
  Arena *arena;
  KernelCall **calls; // By computation.
  Routine *routines;  // Likewise.
} ModuleWriter;

static void append_address(const ModuleWriter *writer, Buffer *out, LogicalBuffer *buffer,
                           int64_t offset) {
  const LogicalBuffer *home = buffer_home(buffer);
  switch (home->space) {
  case SPACE_ARGUMENT: buffer_format(out, "arguments[%" PRId64 "]", home->index); break;
  case SPACE_RESULT: buffer_format(out, "results[%" PRId64 "]", home->index); break;
  case SPACE_WORKSPACE: buffer_format(out, "WORK(%" PRId64 ")", home->index + offset); break;
  case SPACE_CONSTANT:
    buffer_format(out, "WEIGHTS(%" PRId64 ")",
                  weights_literal_offset(writer->program->weights, home->literal));
  }
}

static void append_arguments(const ModuleWriter *writer, Buffer *out, const Action *action,
                             size_t first, size_t end) {
  for (size_t i = first; i < end; i++) {
    const KernelArgument *argument = &action->call->arguments[i];
    if (i > first) buffer_append_text(out, ", ");
    if (argument->kind == ARGUMENT_WEIGHTS)
      buffer_format(out, "WEIGHTS(%" PRId64 ")", argument->index);
    else
      append_address(writer, out, action->buffers[i],
                     argument->kind == ARGUMENT_SCRATCH ? argument->index : 0);
  }
}

// Its arguments are its scratch memory, then its inputs, then its outputs.
static void append_routine_call(const ModuleWriter *writer, Buffer *out, const Action *action) {
  const KernelCall *call = action->call;
  size_t outputs = 1;
  while (outputs < call->argument_count && call->arguments[outputs].kind == ARGUMENT_INPUT)
    outputs++;
  buffer_format(out, "%s(", call->function->name);
  append_arguments(writer, out, action, 0, 1);
  buffer_append_text(out, outputs > 1 ? ", weights, (const void *const[]){"
                                      : ", weights, (const void *const[]){0");
  append_arguments(writer, out, action, 1, outputs);
  buffer_append_text(out, outputs < call->argument_count ? "}, (void *const[]){"
                                                         : "}, (void *const[]){0");
  append_arguments(writer, out, action, outputs, call->argument_count);
  buffer_append_text(out, "});\n");
}

static int64_t multiply_adds(const HloComputation *fused) {
  int64_t count = 0;
  for (size_t i = 0; i < fused->instructions.count; i++) {
    const HloInstruction *instruction = fused->instructions.items[i];
    if (instruction->opcode == HLO_DOT || instruction->opcode == HLO_CONVOLUTION)
      count += result_count(instruction) * terms_per_element(instruction);
    if (instruction->opcode == HLO_FUSION) count += multiply_adds(instruction->callees[0]);
  }
  return count;
}

static void append_kernel_call(const ModuleWriter *writer, Buffer *out, const Action *action) {
  Program *program = writer->program;
  const char *name = action->call->function->name;
  Span node = fusion_node(action->instruction);
  int parts = action->call->parts;
  if (program->options->profile)
    buffer_format(out, "rt_start(&rt_timers[%zu]);\n", program->profile.count);
  if (parts)
    buffer_format(out, "TFP_PARALLEL_FOR(%d)\nfor (ptrdiff_t part = 0; part < %d; part++) ", parts,
                  parts);
  buffer_format(out, "%s(", name);
  append_arguments(writer, out, action, 0, action->call->argument_count);
  buffer_append_text(out, parts ? ", part);" : ");");
  if (node.size) {
    buffer_append_text(out, " // ");
    append_c_string(out, node);
  }
  buffer_append_byte(out, '\n');
  if (!program->options->profile) return;
  buffer_format(out, "rt_stop(&rt_timers[%zu]);\n", program->profile.count);
  vec_push(program->arena, &program->profile,
           (ProfileRow){name, node, multiply_adds(action->instruction->callees[0])});
}

static bool does_nothing(const Action *action) {
  return action->kind == ACTION_COPY &&
         (!action->buffers[0]->bytes ||
          buffer_home(action->buffers[0]) == buffer_home(action->buffers[1]));
}

static void append_copy(const ModuleWriter *writer, Buffer *out, LogicalBuffer *to,
                        LogicalBuffer *from) {
  bool may_be_same =
      buffer_home(to)->space == SPACE_RESULT && buffer_home(from)->space == SPACE_ARGUMENT;
  if (may_be_same)
    buffer_format(out, "if (results[%" PRId64 "] != arguments[%" PRId64 "]) ",
                  buffer_home(to)->index, buffer_home(from)->index);
  buffer_append_text(out, "memcpy(");
  append_address(writer, out, to, 0);
  buffer_append_text(out, ", ");
  append_address(writer, out, from, 0);
  buffer_format(out, ", %" PRId64 ");\n", to->bytes);
}

static void append_block(const ModuleWriter *writer, Buffer *out, Actions actions);

static void append_tested(const ModuleWriter *writer, Buffer *out, const Action *action) {
  buffer_format(out, "*(const %s *)", scalar_type(action->buffers[0]->type));
  append_address(writer, out, action->buffers[0], 0);
}

static void append_loop(const ModuleWriter *writer, Buffer *out, const Action *action) {
  buffer_append_text(out, "while (1) {\n");
  append_block(writer, out, action->blocks[0]);
  buffer_append_text(out, "if (!");
  append_tested(writer, out, action);
  buffer_append_text(out, ") break;\n");
  append_block(writer, out, action->blocks[1]);
  buffer_append_text(out, "}\n");
}

static void append_branches(const ModuleWriter *writer, Buffer *out, const Action *action) {
  bool is_if = action->buffers[0]->type == TYPE_PRED;
  buffer_append_text(out, is_if ? "if (" : "switch (");
  append_tested(writer, out, action);
  buffer_append_text(out, ") {\n");
  for (size_t i = 0; i < action->block_count; i++) {
    if (is_if && i) buffer_append_text(out, "} else {\n");
    else if (!is_if && i + 1 < action->block_count) buffer_format(out, "case %zu:\n", i);
    else if (!is_if) buffer_append_text(out, "default:\n");
    append_block(writer, out, action->blocks[i]);
    if (!is_if) buffer_append_text(out, "break;\n");
  }
  buffer_append_text(out, "}\n");
}

static void append_action(const ModuleWriter *writer, Buffer *out, const Action *action) {
  switch (action->kind) {
  case ACTION_COPY: append_copy(writer, out, action->buffers[0], action->buffers[1]); break;
  case ACTION_LOOP: append_loop(writer, out, action); break;
  case ACTION_BRANCH: append_branches(writer, out, action); break;
  case ACTION_CALL:
    (action->instruction->opcode == HLO_CALL ? append_routine_call
                                             : append_kernel_call)(writer, out, action);
  }
}

static const CFunction *block_function(const ModuleWriter *writer, const char *stem,
                                       Actions actions) {
  Buffer body = {.arena = writer->arena};
  buffer_append_text(&body, "(void)workspace, (void)weights, (void)arguments, (void)results;\n");
  append_block(writer, &body, actions);
  return program_function(writer->program, stem, SPAN(ROUTINE_PARAMETERS), buffer_span(&body),
                          PATHS_ALL);
}

// Counts a block and those inside it, but stops soon after the most that a function should hold.
static size_t block_length(Action *const *actions, size_t count) {
  size_t length = 0;
  for (size_t i = 0; i < count && length <= LONGEST_BLOCK; i++) {
    length += !does_nothing(actions[i]);
    for (size_t k = 0; k < actions[i]->block_count && length <= LONGEST_BLOCK; k++)
      length += block_length(actions[i]->blocks[k].items, actions[i]->blocks[k].count);
  }
  return length;
}

// Recurses as deep as loops and branches nest.
static void append_block(const ModuleWriter *writer, Buffer *out, Actions actions) {
  bool is_short = actions.count == 1 || block_length(actions.items, actions.count) <= LONGEST_BLOCK;
  for (size_t i = 0; is_short && i < actions.count; i++)
    if (!does_nothing(actions.items[i])) append_action(writer, out, actions.items[i]);
  for (size_t first = 0, end; !is_short && first < actions.count; first = end) {
    size_t length = block_length(actions.items + first, 1);
    for (end = first + 1; end < actions.count; end++)
      if ((length += block_length(actions.items + end, 1)) > LONGEST_BLOCK) break;
    const CFunction *part =
        block_function(writer, "part", (Actions){actions.items + first, end - first});
    buffer_format(out, "%s(workspace, weights, arguments, results);\n", part->name);
  }
}

static bool write_routine(ModuleWriter *writer, PlanRequest request) {
  Program *program = writer->program;
  const MemoryPlan *plan = plan_memory(program->arena, request);
  if (plan && plan->workspace_bytes > LIMIT_WORKSPACE_BYTES) {
    report_error(arena_context(writer->arena), NOWHERE,
                 "its workspace would take more than %lld GiB", LIMIT_WORKSPACE_BYTES >> 30);
    return false;
  }
  if (plan)
    writer->routines[request.computation->index] =
        (Routine){block_function(writer, "run", plan->actions), plan};
  return plan != NULL;
}

static bool write_call(ModuleWriter *writer, const HloInstruction *instruction, KernelCall *call) {
  const Routine *routine = &writer->routines[instruction->callees[0]->index];
  if (!routine->function &&
      !write_routine(writer, (PlanRequest){instruction->callees[0], writer->calls}))
    return false;
  size_t inputs = 0, outputs = array_count(instruction->shape);
  for (size_t i = 0; i < instruction->operand_count; i++)
    inputs += array_count(hlo_operand_shape(instruction, i));
  KernelArgument *arguments =
      NEW_ARRAY(writer->program->arena, KernelArgument, 1 + inputs + outputs);
  arguments[0].kind = ARGUMENT_SCRATCH;
  for (size_t i = 0; i < inputs + outputs; i++)
    arguments[1 + i] = i < inputs
                           ? (KernelArgument){ARGUMENT_INPUT, .index = (int64_t)i}
                           : (KernelArgument){ARGUMENT_OUTPUT, .index = (int64_t)(i - inputs)};
  *call = (KernelCall){routine->function, arguments, 1 + inputs + outputs,
                       routine->plan->workspace_bytes};
  return true;
}

// Callees come first, so a called computation can be planned when its first call is reached.
static bool write_calls(ModuleWriter *writer, HloComputation *computation, bool is_sound) {
  size_t count = computation->instructions.count;
  KernelCall *calls = writer->calls[computation->index] =
      NEW_ARRAY(writer->program->arena, KernelCall, count);
  for (size_t i = 0; i < count; i++) {
    const HloInstruction *instruction = computation->instructions.items[i];
    if (instruction->opcode == HLO_FUSION)
      is_sound &= write_kernel(writer->program, instruction, &calls[i]);
    else if (instruction->opcode == HLO_CALL)
      is_sound = is_sound && write_call(writer, instruction, &calls[i]);
  }
  schedule_computation(computation, calls);
  return is_sound;
}

bool write_module_routine(Program *program, HloModule *module, const SharedPointer *shared,
                          size_t shared_count, Routine *routine) {
  Arena *arena = arena_new(arena_context(program->arena));
  size_t count = module->computations.count;
  ModuleWriter writer = {program, arena, NEW_ARRAY(arena, KernelCall *, count),
                         NEW_ARRAY(arena, Routine, count)};
  const bool *is_fused = hlo_find_fused(arena, module);
  bool is_sound = true;
  for (size_t i = 0; i < count; i++)
    if (!is_fused[i]) is_sound = write_calls(&writer, module->computations.items[i], is_sound);
  module->is_scheduled = true;
  is_sound = is_sound && write_routine(&writer, (PlanRequest){module->entry, writer.calls, shared,
                                                              shared_count});
  *routine = writer.routines[module->entry->index];
  arena_free(arena);
  return is_sound;
}
