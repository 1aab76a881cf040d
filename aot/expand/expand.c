// The table of rules, and the steps of expansion: strip, apply the rules, thread the generator.
#include "aot/expand/expand.h"

#include "aot/expand/rules.h"
#include "hlo/passes/passes.h"

typedef struct {
  Expansion *expand;
  Condition *condition; // NULL if the opcode always goes.
} Rule;

static const Rule rules[HLO_OPCODE_COUNT] = {
    [HLO_ADD_DEPENDENCY] = {expand_identity},
    [HLO_AFTER_ALL] = {expand_zeros, has_operands},
    [HLO_ALL_GATHER] = {expand_collective},
    [HLO_ALL_GATHER_DONE] = {expand_async_done},
    [HLO_ALL_GATHER_START] = {expand_collective_start},
    [HLO_ALL_REDUCE] = {expand_collective},
    [HLO_ALL_REDUCE_DONE] = {expand_identity},
    [HLO_ALL_REDUCE_START] = {expand_collective},
    [HLO_ALL_TO_ALL] = {expand_collective},
    [HLO_ASYNC_DONE] = {expand_async_done},
    [HLO_ASYNC_START] = {expand_async_start},
    [HLO_ASYNC_UPDATE] = {expand_identity},
    [HLO_BATCH_NORM_GRAD] = {expand_batch_norm_grad},
    [HLO_BATCH_NORM_INFERENCE] = {expand_batch_norm_inference},
    [HLO_BATCH_NORM_TRAINING] = {expand_batch_norm_training},
    [HLO_BITCAST] = {expand_bitcast},
    [HLO_BITCAST_CONVERT] = {expand_bitcast_convert, changes_width},
    [HLO_CLAMP] = {expand_scalar_operands, has_scalar_operand},
    [HLO_COLLECTIVE_BROADCAST] = {expand_collective},
    [HLO_COLLECTIVE_PERMUTE] = {expand_collective},
    [HLO_COLLECTIVE_PERMUTE_DONE] = {expand_async_done},
    [HLO_COLLECTIVE_PERMUTE_START] = {expand_collective_start},
    [HLO_CONSTANT] = {expand_constant, is_not_array},
    [HLO_CONVOLUTION] = {expand_convolution, is_uncommon_convolution},
    [HLO_COPY] = {expand_identity},
    [HLO_COPY_DONE] = {expand_copy_done},
    [HLO_COPY_START] = {expand_copy_start},
    [HLO_CUSTOM_CALL] = {expand_identity, has_operands},
    [HLO_DOMAIN] = {expand_identity},
    [HLO_DOT] = {expand_dot, is_uncommon_dot},
    [HLO_DYNAMIC_SLICE] = {expand_starts, has_vector_start},
    [HLO_DYNAMIC_UPDATE_SLICE] = {expand_starts, has_vector_start},
    [HLO_FFT] = {expand_fft, is_uncommon_fft},
    [HLO_FUSION] = {expand_call},
    [HLO_GATHER] = {expand_zeros, reads_nothing},
    [HLO_GET_DIMENSION_SIZE] = {expand_dimension_size, has_static_operand},
    [HLO_MAP] = {expand_map},
    [HLO_OPT_BARRIER] = {expand_identity},
    [HLO_PARTITION_ID] = {expand_zeros},
    [HLO_RAGGED_ALL_TO_ALL] = {expand_ragged_all_to_all},
    [HLO_RAGGED_DOT] = {expand_ragged_dot},
    [HLO_REDUCE] = {expand_narrow_sum, is_narrow_sum},
    [HLO_REDUCE_SCATTER] = {expand_collective},
    [HLO_REDUCE_WINDOW] = {expand_window, is_uncommon_window},
    [HLO_REPLICA_ID] = {expand_zeros},
    [HLO_RNG_BIT_GENERATOR] = {expand_bit_generator, is_uncommon_bit_generator},
    [HLO_SCALED_DOT] = {expand_scaled_dot},
    [HLO_SCAN] = {expand_scan},
    [HLO_SELECT] = {expand_scalar_operands, has_scalar_operand},
};

// A rule with no condition answers for its own precisions. NULL for what is in the core.
static Expansion *expansion_of(const HloInstruction *old) {
  Rule rule = rules[old->opcode];
  if (rule.expand && !rule.condition) return rule.expand;
  if (mixes_precision(old)) return expand_precision;
  if (rule.expand && rule.condition(old)) return rule.expand;
  return needs_straight_line_callee(old) ? expand_callees : NULL;
}

static bool wants(const HloInstruction *old) { return expansion_of(old) != NULL; }

static Value apply_rule(Rewriter *rewriter, const HloInstruction *old, Values operands) {
  Site site = {rewriter->builder, old, operands,
               NEW_ARRAY(rewriter->scratch, HloComputation *, old->callee_count)};
  for (size_t i = 0; i < old->callee_count; i++)
    site.callees[i] = rewrite_callee(rewriter, old->callees[i]);
  return conform(expansion_of(old)(&site), old->shape);
}

static const Pass expand_pass = {"expand", "instructions expanded", wants, .takes_irregular = true,
                                 .rewrite = apply_rule};

static const HloInstruction *find(const HloModule *module, Condition *condition) {
  for (size_t c = 0; c < module->computations.count; c++) {
    const HloComputation *computation = module->computations.items[c];
    for (size_t i = 0; i < computation->instructions.count; i++)
      if (condition(computation->instructions.items[i])) return computation->instructions.items[i];
  }
  return NULL;
}

static bool draws(const HloInstruction *instruction) {
  return instruction->opcode == HLO_RNG || instruction->opcode == HLO_RNG_GET_AND_UPDATE_STATE;
}

// Anything dynamic but the sizes that are put on the entry's results.
static bool computes_dynamically(const HloInstruction *instruction) {
  HloOpcode opcode = instruction->opcode;
  if (opcode == HLO_SET_DIMENSION_SIZE || opcode == HLO_TUPLE)
    return instruction->parent != instruction->parent->module->entry && opcode != HLO_TUPLE;
  for (size_t i = 0; i < instruction->operand_count; i++)
    if (hlo_operand_shape(instruction, i)->dynamic) return true;
  return opcode == HLO_DYNAMIC_RESHAPE || shape_is_dynamic(instruction->shape);
}

HloModule *aot_expand(Arena *arena, const HloModule *module, bool *has_generator) {
  Context *context = arena_context(arena);
  Arena *nodes = arena_new(context);
  HloModule *result = strip_module(module, arena, nodes);
  const HloInstruction *dynamic = result ? find(result, computes_dynamically) : NULL;
  if (dynamic) {
    report_uncompilable(context, dynamic, "it has a dynamic dimension");
    result = NULL;
  }
  // A run has a limit on its rounds, and each round opens only one level of nested fusions.
  while (result && find(result, wants))
    result = hlo_run_passes(arena, result, PASSES(&expand_pass), (PassOptions){0});
  if (result && find(result, draws)) {
    *has_generator = true;
    if (!thread_generator(result)) result = NULL;
  }
  if (result) result = hlo_import(result, arena, arena);
  arena_free(nodes);
  return result;
}
