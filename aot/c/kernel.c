#include "aot/c/kernel.h"

#include "aot/c/expression.h"
#include "aot/c/library/library.h"
#include "aot/c/loop.h"
#include "aot/c/product/product.h"
#include "aot/c/program.h"
#include "aot/c/text.h"
#include "aot/fuse/choose.h"
#include "aot/fuse/cost.h"
#include "base/report/diagnostic.h"
#include "hlo/ir/metadata.h"

enum {
  WORK_FOR_A_THREAD = 1 << 18, // Multiply-adds that take longer than starting one does.
  MOST_NODES_NAMED = 12,
};

const char *kernel_text(Kernel *kernel, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  Span text = arena_vformat(kernel->arena, format, arguments);
  va_end(arguments);
  return text.data;
}

void kernel_line(Kernel *kernel, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  buffer_append(&kernel->code, arena_vformat(kernel->arena, format, arguments));
  va_end(arguments);
  buffer_append_byte(&kernel->code, '\n');
}

const char *kernel_name(Kernel *kernel, const char *stem) {
  return kernel_text(kernel, "%s%d", stem, kernel->names++);
}

static KernelArgument *find_argument(const Kernel *kernel, ArgumentKind kind, int64_t index) {
  for (size_t i = 0; i < kernel->arguments.count; i++) {
    KernelArgument *argument = &kernel->arguments.items[i];
    if (argument->kind == kind && argument->index == index) return argument;
  }
  return NULL;
}

// Numbered among those of its kind, in the order of asking, so that equal kernels have equal text.
static const char *argument_name(Kernel *kernel, const KernelArgument *argument) {
  static const char *const stems[] = {"in", "out", "scratch", "weights"};
  size_t number = 0;
  for (const KernelArgument *other = kernel->arguments.items; other < argument; other++)
    number += other->kind == argument->kind;
  return kernel_text(kernel, "%s%zu", stems[argument->kind], number);
}

static KernelArgument *need_argument(Kernel *kernel, ArgumentKind kind, ElementType type,
                                     int64_t index) {
  KernelArgument *known = find_argument(kernel, kind, index);
  if (known) return known;
  vec_push(kernel->arena, &kernel->arguments, (KernelArgument){kind, type, index});
  return &vec_last(&kernel->arguments);
}

static int64_t number_of(const HloInstruction *parameter) {
  return hlo_int(parameter, ATTR_PARAMETER_NUMBER);
}

const char *kernel_input(Kernel *kernel, const HloInstruction *parameter) {
  if (kernel->stage.fusion) parameter = kernel->stage.fusion->operands[number_of(parameter)];
  if (parameter->opcode == HLO_FUSION) return kernel->stage.input;
  return argument_name(
      kernel, need_argument(kernel, ARGUMENT_INPUT, parameter->shape->type, number_of(parameter)));
}

const char *kernel_output(Kernel *kernel, size_t index) {
  if (kernel->stage.output) return kernel->stage.output;
  const Shape *shape = kernel->root->shape;
  ElementType type = (shape_is_tuple(shape) ? shape->elements[index] : shape)->type;
  return argument_name(kernel, need_argument(kernel, ARGUMENT_OUTPUT, type, (int64_t)index));
}

const char *kernel_updated_output(Kernel *kernel, size_t index, const HloInstruction *parameter) {
  const char *name = kernel_output(kernel, index);
  KernelArgument *output = find_argument(kernel, ARGUMENT_OUTPUT, (int64_t)index);
  output->is_updated = true;
  output->initial = number_of(parameter);
  return name;
}

const char *kernel_scratch(Kernel *kernel, ElementType type, int64_t count) {
  const KernelArgument *scratch =
      need_argument(kernel, ARGUMENT_SCRATCH, type, kernel->scratch_bytes);
  int64_t bytes = count > 0 ? count * (int64_t)type_size(type) : 1;
  kernel->scratch_bytes += (bytes + WORKSPACE_ALIGNMENT - 1) & -(int64_t)WORKSPACE_ALIGNMENT;
  return argument_name(kernel, scratch);
}

const char *kernel_weights(Kernel *kernel, const Literal *source, const char *layout,
                           ElementType type, int64_t count, void **fill) {
  int64_t chunk =
      weights_derive(kernel->weights, source, layout, count * (int64_t)type_size(type), fill);
  return argument_name(kernel, need_argument(kernel, ARGUMENT_WEIGHTS, type, chunk));
}

void kernel_allow_in_place(Kernel *kernel, const HloInstruction *parameter) {
  KernelArgument *input = find_argument(kernel, ARGUMENT_INPUT, number_of(parameter));
  if (input && !kernel->stage.fusion) input->allows_in_place = true;
}

const Literal *kernel_constant(const Kernel *kernel, const HloInstruction *instruction) {
  if (instruction->opcode == HLO_PARAMETER && kernel->stage.fusion)
    instruction = kernel->stage.fusion->operands[number_of(instruction)];
  if (instruction->opcode == HLO_PARAMETER)
    instruction = kernel->fusion->operands[number_of(instruction)];
  return instruction->opcode == HLO_CONSTANT ? hlo_literal(instruction) : NULL;
}

int kernel_threads(const Kernel *kernel, int64_t work) {
  int64_t useful = kernel->options->splits_small_kernels ? work : work / WORK_FOR_A_THREAD;
  return useful < 2                          ? 1
         : useful < kernel->options->threads ? (int)useful
                                             : kernel->options->threads;
}

const char *kernel_parts(Kernel *kernel, int threads) {
  kernel->parts = threads;
  return "part";
}

// A packed product, or else the last reduction, or else the root.
static const HloInstruction *hero_of(const HloInstruction *fusion) {
  const HloComputation *fused = fusion->callees[0];
  const HloInstruction *hero = fused->root;
  for (size_t i = 0; i < fused->instructions.count; i++) {
    const HloInstruction *instruction = fused->instructions.items[i];
    if (is_packed_product(instruction)) return instruction;
    if (terms_per_element(instruction) > 1) hero = instruction;
  }
  return hero;
}

Span fusion_node(const HloInstruction *fusion) {
  Span node = hlo_metadata_op_name(hero_of(fusion)->metadata);
  return node.size ? node : hlo_metadata_op_name(fusion->metadata);
}

static Span describe(Arena *arena, const Kernel *kernel) {
  Buffer out = {.arena = arena};
  buffer_format(&out, "// Computes %s", shape_string(kernel->arena, kernel->root->shape));
  Table named = {.arena = kernel->arena};
  const HloComputation *fused = kernel->root->parent;
  for (size_t i = 0; i < fused->instructions.count; i++) {
    const HloInstruction *instruction = fused->instructions.items[i];
    Span node = hlo_metadata_op_name(instruction->metadata);
    if (!node.size || instruction->opcode == HLO_CONSTANT || table_get(&named, node)) continue;
    table_set(&named, node, &named);
    if (table_count(&named) > MOST_NODES_NAMED) continue;
    buffer_append_text(&out, table_count(&named) == 1 ? " for\n//   " : "\n//   ");
    append_c_string(&out, node);
  }
  size_t count = table_count(&named);
  if (count > MOST_NODES_NAMED)
    buffer_format(&out, "\n//   and %zu more", count - MOST_NODES_NAMED);
  buffer_append_text(&out, count ? "\n" : ".\n");
  return buffer_span(&out);
}

static const char *function_stem(Kernel *kernel) {
  const HloInstruction *hero = kernel->hero;
  if (hlo_opcode_is(hero->opcode, OPCODE_ELEMENTWISE)) return "elementwise";
  if (hero->opcode == HLO_FUSION) return "chain";
  char *stem = (char *)kernel_text(kernel, "%s", hlo_opcode_name(hero->opcode));
  for (char *dash; (dash = strchr(stem, '-'));) *dash = '_';
  return stem;
}

// Makes a function of the kernel's code, with the parameters that the code turns out to use.
static void finish_kernel(Program *program, Kernel *kernel, KernelCall *call) {
  Span code = drop_unused_constants(kernel->arena, buffer_span(&kernel->code));
  Table used = {.arena = kernel->arena};
  for (Span rest = code, word; (word = next_identifier(&rest)).size;) table_set(&used, word, &used);
  bool may_overlap = false;
  for (size_t i = 0; i < kernel->arguments.count; i++)
    may_overlap |= kernel->arguments.items[i].allows_in_place;
  KernelArgument *arguments = NEW_ARRAY(program->arena, KernelArgument, kernel->arguments.count);
  *call = (KernelCall){NULL, arguments, 0, kernel->scratch_bytes, kernel->parts};
  Buffer parameters = {.arena = kernel->arena}, body = {.arena = kernel->arena};
  for (size_t i = 0; i < kernel->arguments.count; i++) {
    KernelArgument argument = kernel->arguments.items[i];
    const char *name = argument_name(kernel, &kernel->arguments.items[i]);
    bool is_used = table_get(&used, span_of(name)) != NULL;
    if (!is_used && !argument.is_updated) continue;
    if (!is_used) buffer_format(&body, "(void)%s;\n", name);
    if (argument.kind == ARGUMENT_WEIGHTS)
      argument.index = weights_chunk_offset(program->weights, argument.index);
    bool is_read_only = argument.kind == ARGUMENT_INPUT || argument.kind == ARGUMENT_WEIGHTS;
    bool overlaps = argument.allows_in_place || (may_overlap && argument.kind == ARGUMENT_OUTPUT);
    if (call->argument_count)
      buffer_append_text(&parameters, call->argument_count % 3 == 2 ? ",\n    " : ", ");
    buffer_format(&parameters, "%s%s *%s%s", is_read_only ? "const " : "",
                  scalar_type(argument.type), overlaps ? "" : "restrict ", name);
    arguments[call->argument_count++] = argument;
  }
  if (!call->argument_count) return;
  if (kernel->parts) buffer_append_text(&parameters, ", ptrdiff_t part");
  buffer_append(&body, code);
  // Loops gain less from wider vectors than products do, and a large program has thousands.
  bool is_minor =
      program_is_large(program) && hlo_int(kernel->fusion, ATTR_FUSION_KIND) == FUSION_LOOP;
  CFunction *function = program_function(program, function_stem(kernel), buffer_span(&parameters),
                                         buffer_span(&body), is_minor ? PATHS_BASE : PATHS_ALL);
  call->function = function;
  if (function->use_count > 1) return;
  function->comment = describe(program->arena, kernel);
  program->kernel_instructions += kernel->root->parent->instructions.count;
}

static void report_refusal(const Kernel *kernel) {
  Context *context = arena_context(kernel->arena);
  const HloInstruction *fusion = kernel->fusion;
  Span node = fusion_node(fusion);
  const char *at = report_has_room(context, SEVERITY_ERROR) ? fusion->at : NULL;
  report_error(context, hlo_locate(fusion->parent->module, at), "cannot compile %s: %s",
               node.size ? kernel_text((Kernel *)kernel, "node %s", quoted(context, node))
                         : "an instruction",
               kernel->refusal);
}

bool write_kernel(Program *program, const HloInstruction *fusion, KernelCall *call) {
  if (shape_byte_size(fusion->shape) == 0) return true;
  Arena *arena = arena_new(arena_context(program->arena));
  const HloInstruction *root = fusion->callees[0]->root;
  Kernel kernel = {arena,
                   program->options,
                   fusion,
                   root,
                   hero_of(fusion),
                   {.arena = arena},
                   .weights = program->weights};
  switch (hlo_int(fusion, ATTR_FUSION_KIND)) {
  case FUSION_CUSTOM: library_emitter(root)(&kernel); break;
  case FUSION_OUTPUT: emit_product(&kernel); break;
  default: emit_loops(&kernel);
  }
  bool is_written = !kernel.refusal;
  if (is_written) finish_kernel(program, &kernel, call);
  else report_refusal(&kernel);
  arena_free(arena);
  return is_written;
}
