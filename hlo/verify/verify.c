// The verifier's driver. One pass makes sure that the module hangs together and notes what each
// computation is called for; a second judges each instruction; then come the module's own parts.
#include "hlo/dialect.h"
#include "hlo/verify/verifier.h"

// Scratch memory is dropped after this many instructions, and so stays in the cache.
enum { SCRATCH_PERIOD = 256 };

static bool precedes(const HloInstruction *earlier, const HloInstruction *later) {
  return earlier->parent == later->parent && earlier->index < later->index &&
         later->parent->instructions.items[earlier->index] == earlier;
}

// What comes in the order of its dependencies has no cycles.
static bool verify_order(Verifier *verifier, const HloInstruction *instruction) {
  for (size_t i = 0; i < instruction->operand_count; i++) {
    if (!VERIFY(verifier, instruction, precedes(instruction->operands[i], instruction),
                "operand %zu does not come before it in its computation", i))
      return false;
  }
  HloInstructions after = hlo_get(instruction, ATTR_CONTROL_PREDECESSORS).instructions;
  for (size_t i = 0; i < after.count; i++) {
    if (!VERIFY(verifier, instruction, precedes(after.items[i], instruction),
                "control predecessor %zu does not come before it in its computation", i))
      return false;
  }
  for (size_t i = 0; i < instruction->callee_count; i++) {
    const HloComputation *callee = instruction->callees[i];
    if (!VERIFY(verifier, instruction,
                callee->index < instruction->parent->index &&
                    verifier->module->computations.items[callee->index] == callee,
                "it calls %s, which does not come before its own computation",
                quoted(verifier->context, callee->name)))
      return false;
  }
  return VERIFY(verifier, instruction, instruction->shape, "it has no shape");
}

static void note_role(Verifier *verifier, const HloInstruction *caller) {
  ComputationRole *role = role_of(verifier, caller->callees[0]);
  if (caller->opcode == HLO_FUSION && !role->fusion) role->fusion = caller;
  if (caller->opcode == HLO_ASYNC_START && !role->async) role->async = caller;
  if (caller->opcode == HLO_WHILE) role->is_loop_body = true;
}

static bool check_structure_of(Verifier *verifier, const HloComputation *computation) {
  bool sound = VERIFY_MODULE(
      verifier, computation->root && computation->root->parent == computation,
      "computation %s has no root of its own", quoted(verifier->context, computation->name));
  for (size_t i = 0; i < computation->instructions.count; i++) {
    const HloInstruction *instruction = computation->instructions.items[i];
    if (!verify_order(verifier, instruction)) {
      sound = false;
      continue;
    }
    if (instruction->callee_count) note_role(verifier, instruction);
    if (!shape_is_array(instruction->shape))
      verifier->has_buffers |= shape_has_buffer(instruction->shape);
  }
  return sound;
}

// Returns whether the other checks can follow the module's links.
static bool check_structure(Verifier *verifier) {
  const HloModule *module = verifier->module;
  bool sound = VERIFY_MODULE(verifier, module->entry, "the module has no entry computation");
  for (size_t i = 0; i < module->computations.count; i++)
    sound &= check_structure_of(verifier, module->computations.items[i]);
  return sound;
}

static bool verify_shape(Verifier *verifier, const HloInstruction *instruction) {
  if (!VERIFY(verifier, instruction, !shape_is_unbounded(instruction->shape),
              "%s has a dimension without a bound",
              shape_string(verifier->scratch, instruction->shape)))
    return false;
  if (verifier->options.strict && find_faulty_layout(instruction->shape))
    return verifier_refuse(verifier, instruction, "its layout is not an order of dimensions");
  InferredShape result = hlo_check_shape(verifier->scratch, instruction, verifier->options);
  if (!result.shape) return verifier_refuse(verifier, instruction, "%s", result.problem);
  if (result.doubt && report_has_room(verifier->context, SEVERITY_WARNING))
    report_warning(verifier->context, hlo_locate(verifier->module, instruction->at),
                   "%s: %s; XLA's verifier lets that pass, but `hlo run` does not",
                   instruction_label(verifier, instruction), result.doubt);
  return true;
}

static bool verify_instruction(Verifier *verifier, const HloInstruction *instruction) {
  return verify_pairing(verifier, instruction) && verify_shape(verifier, instruction) &&
         verify_channel(verifier, instruction) && verify_sharding(verifier, instruction) &&
         verify_origin(verifier, instruction) &&
         (!instruction->callee_count || verify_calls(verifier, instruction)) &&
         (!verifier->options.fused || verify_fused(verifier, instruction));
}

static void verify_computations(Verifier *verifier) {
  size_t done = 0;
  for (size_t i = 0; i < verifier->module->computations.count; i++) {
    const HloComputation *computation = verifier->module->computations.items[i];
    verifier->options.fused = role_of(verifier, computation)->fusion != NULL;
    bool is_sound = true;
    for (size_t j = 0; j < computation->instructions.count; j++) {
      if (++done % SCRATCH_PERIOD == 0) {
        arena_free(verifier->scratch);
        verifier->scratch = arena_new(verifier->context);
      }
      is_sound &= verify_instruction(verifier, computation->instructions.items[j]);
    }
    if (is_sound && verifier->has_buffers) verify_buffers(verifier, computation);
  }
}

typedef enum { VALID, INVALID, UNSOUND } Verdict;

static Verdict verify_module(Context *context, const HloModule *module, HloVerifyOptions options,
                             HloBlame blame) {
  ReportMark mark = report_mark(context);
  Arena *arena = arena_new(context);
  Verifier verifier = {.context = context,
                       .arena = arena,
                       .scratch = arena_new(context),
                       .module = module,
                       .options = options,
                       .blame = blame,
                       .roles = NEW_ARRAY(arena, ComputationRole, module->computations.count),
                       .users = NEW_ARRAY(arena, const HloUsers *, module->computations.count),
                       .channels = {.arena = arena}};
  bool is_sound = check_structure(&verifier);
  if (is_sound) {
    verify_computations(&verifier);
    verify_entry(&verifier);
    if (module->is_scheduled) verify_schedule(&verifier);
  }
  arena_free(verifier.scratch);
  arena_free(arena);
  if (!is_sound) return UNSOUND;
  return no_errors_since(context, mark) ? VALID : INVALID;
}

// JAX calls a module jit_NAME, and may write one with no syntax of the newer XLA's in it.
static bool is_from_newer_xla(const HloModule *module) {
  return span_starts_with(module->name, SPAN("jit_")) || hlo_needs_newer(module);
}

static bool would_pass(Context *context, const HloModule *module, HloVerifyOptions options) {
  ReportMark mark = report_mark(context);
  bool passes = verify_module(context, module, options, (HloBlame){0}) == VALID;
  report_rewind(context, mark);
  return passes;
}

static void suggest_options(Context *context, const HloModule *module, HloVerifyOptions options) {
  HloVerifyOptions mixed = options, newer = options;
  mixed.allow_mixed_precision = newer.newer = true;
  if (!options.allow_mixed_precision && would_pass(context, module, mixed))
    report_hint(context, context->last_diagnostic,
                "the module passes with --allow-mixed-precision");
  if (!options.newer && would_pass(context, module, newer))
    report_hint(context, context->last_diagnostic,
                "TensorFlow 2.19's XLA refuses this, but JAX 0.9's takes it: so does --newer-xla");
}

// The newer rules only allow more, so a module's age matters only once the older ones refuse it.
bool hlo_verify(Context *context, const HloModule *module, HloVerifyOptions options) {
  ReportMark mark = report_mark(context);
  Verdict verdict = verify_module(context, module, options, (HloBlame){0});
  if (verdict == INVALID && !options.newer && is_from_newer_xla(module)) {
    report_rewind(context, mark);
    options.newer = true;
    verdict = verify_module(context, module, options, (HloBlame){0});
  }
  if (verdict == INVALID) suggest_options(context, module, options);
  return verdict == VALID;
}

bool hlo_verify_built(Context *context, const HloModule *module, HloBlame blame) {
  return verify_module(context, module, (HloVerifyOptions){0}, blame) == VALID;
}
