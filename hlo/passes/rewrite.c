// The walk over the old module, and the maps from its parts to the new one's.
#include "hlo/passes/rewrite.h"

#include "base/limits.h"
#include "hlo/analysis/sharing.h"
#include "hlo/build/scope.h"

typedef struct {
  Rewriter rewriter; // First, so that a pass's view leads back here.
  Passes passes;
  // The first of them, or NULL for an import, whose old instructions are no values.
  const Pass *pass;
  size_t *change_counts;
  Table memos;
  bool *is_asked; // By an old computation's index, as is the next.
  HloComputation **callees;
  HloSharing sharing; // Of the old module, once a pass has asked.

  // Of the computation at hand.
  Value *values;
  const HloUsers *users;
  const HloInstruction *instruction;
  Value copy; // Of `instruction`, if one has been made.
  ValueVec operands;
} Walk;

static Walk *walk_of(const Rewriter *rewriter) { return (Walk *)rewriter; }

Value rewrite_value(const Rewriter *rewriter, const HloInstruction *old) {
  return walk_of(rewriter)->values[old->index];
}

HloComputation *rewrite_callee(const Rewriter *rewriter, const HloComputation *old) {
  return walk_of(rewriter)->callees[old->index];
}

const HloUsers *rewrite_users(const Rewriter *rewriter) { return walk_of(rewriter)->users; }

bool rewrite_may_copy_callees(const Rewriter *rewriter, const HloInstruction *old) {
  HloSharing *sharing = &walk_of(rewriter)->sharing;
  if (!sharing->is_shared) *sharing = hlo_find_sharing(rewriter->scratch, rewriter->old);
  for (size_t i = 0; sharing->added > LIMIT_UNSHARED && i < old->callee_count; i++)
    if (sharing->is_shared[old->callees[i]->index]) return false;
  return true;
}

void **rewrite_memo(Rewriter *rewriter, Value value) {
  return &table_entry(&walk_of(rewriter)->memos, ADDRESS_KEY(value))->value;
}

bool has_one_user(Value value) { return value->user_count <= 1; }

static void map_control_predecessors(Walk *walk, Value copy) {
  HloInstructions before = hlo_control_predecessors(&copy->instruction);
  if (!before.count) return;
  Value *values = NEW_ARRAY(walk->rewriter.builder->nodes, Value, before.count);
  for (size_t i = 0; i < before.count; i++) values[i] = walk->values[before.items[i]->index];
  before.items = (HloInstruction *const *)values;
  hlo_set(&copy->instruction, ATTR_CONTROL_PREDECESSORS, (HloValue){.instructions = before});
}

Value rewrite_copy(Rewriter *rewriter, const HloInstruction *old, Values operands) {
  Walk *walk = walk_of(rewriter);
  Value copy = copy_start(rewriter->builder, old, operands);
  bool is_known = walk->pass != NULL, is_unchanged = old == walk->instruction;
  for (size_t i = 0; i < old->callee_count; i++)
    copy->instruction.callees[i] = walk->callees[old->callees[i]->index];
  for (size_t i = 0; i < operands.count; i++) {
    is_known &= !operands.items[i]->has_irregular_shape;
    is_unchanged = is_unchanged && operands.items[i] == walk->values[old->operands[i]->index];
  }
  map_control_predecessors(walk, copy);
  if (is_unchanged) walk->copy = copy;
  return copy_finish(copy, old, is_known);
}

static bool is_wanted(const Pass *pass, const HloInstruction *old) {
  return old->opcode != HLO_PARAMETER && (pass->takes_irregular || is_regular((Value)old)) &&
         (!pass->wants || pass->wants(old));
}

// What a rule builds is simplified in its turn, from the operands up, so that a chain of any length
// takes one walk. Nothing else reads a value that is so new, so its operands can be replaced. What
// lies too deep waits for the next round.
static Value simplify_locally(Walk *walk, Value value, int depth) {
  enum { DEEPEST = 32 };
  if (value->is_simplified || depth == DEEPEST) return value;
  value->is_simplified = true;
  for (size_t i = 0; i < value->instruction.operand_count; i++)
    value->instruction.operands[i] =
        &simplify_locally(walk, operand_of(value, i), depth + 1)->instruction;
  for (size_t i = 0; i < walk->passes.count; i++) {
    Value simpler = walk->passes.items[i]->simplify(&walk->rewriter, value);
    if (!simpler || simpler == value) continue;
    walk->change_counts[i]++;
    value->is_simplified = false; // The builder may hand a constant out again.
    return simplify_locally(walk, simpler, depth + 1);
  }
  return value;
}

static Value ask(Walk *walk, const HloInstruction *old, Values operands) {
  Rewriter *rewriter = &walk->rewriter;
  const Pass *pass = walk->pass;
  Value value = pass->rewrite ? pass->rewrite(rewriter, old, operands) : NULL;
  if (!value && pass->simplify && !hlo_has_effect(old)) {
    Value copy = rewrite_copy(rewriter, old, operands);
    value = pass->is_local ? simplify_locally(walk, copy, 0) : pass->simplify(rewriter, copy);
  }
  if (!value || value == walk->copy) return walk->copy;
  unsigned ignore = pass->takes_irregular ? IGNORE_LAYOUT | IGNORE_DYNAMIC : 0;
  if (!shape_matches(shape_of(value), old->shape, ignore))
    builder_fail(rewriter->builder, "its replacement has the shape %s", shape_text(value));
  rewriter->change_count += !pass->is_local;
  // An operand that stands in for its user loses that user.
  for (size_t i = 0; i < operands.count; i++)
    if (value == operands.items[i] && value->user_count) return value->user_count--, value;
  return value;
}

static Value rewrite_instruction(Walk *walk, const HloInstruction *old, bool is_asked) {
  Builder *builder = walk->rewriter.builder;
  walk->instruction = old;
  walk->copy = NULL;
  builder->metadata = old->metadata;
  builder->at = old->at;
  walk->operands.count = 0;
  for (size_t i = 0; i < old->operand_count; i++)
    vec_push(walk->rewriter.scratch, &walk->operands, walk->values[old->operands[i]->index]);
  Values operands = VALUES_OF(walk->operands);
  Value value = is_asked && is_wanted(walk->pass, old) ? ask(walk, old, operands) : NULL;
  if (!value) value = rewrite_copy(&walk->rewriter, old, operands);
  value->is_simplified = true;
  if (is_asked)
    value->user_count += (uint32_t)hlo_users(walk->users, old).count + (old == old->parent->root);
  return value;
}

static HloComputation *rewrite_computation(Walk *walk, const HloComputation *old) {
  Rewriter *rewriter = &walk->rewriter;
  Builder *builder = rewriter->builder;
  Scope *scope = scope_open(builder, SCOPE_CLOSED, old->name);
  scope->computation.execution_thread = old->execution_thread;
  scope->computation.is_async_callee = old->is_async_callee;
  scope->computation.unknown_fields = old->unknown_fields;
  scope->computation.at = old->at;
  walk->values = NEW_ARRAY(rewriter->scratch, Value, old->instructions.count);
  bool is_asked = walk->is_asked[old->index];
  walk->users = is_asked ? hlo_find_users(rewriter->scratch, old) : NULL;
  if (is_asked && walk->pass->enter) is_asked = walk->pass->enter(rewriter, old);
  for (size_t i = 0; i < old->instructions.count; i++) {
    hlo_prefetch(old, i + INSTRUCTIONS_AHEAD);
    walk->values[i] = rewrite_instruction(walk, old->instructions.items[i], is_asked);
  }
  for (size_t i = 0; i < old->parameter_count; i++)
    vec_push(builder->nodes, &scope->parameters, walk->values[old->parameters[i]->index]);
  scope_finish(scope, walk->values[old->root->index]);
  scope_leave(scope);
  return &scope->computation;
}

// Names what is new, and finds the first elided constant again.
static void complete(HloModule *module) {
  for (size_t c = 0; c < module->computations.count; c++) {
    HloComputation *computation = module->computations.items[c];
    if (!computation->name.size) computation->name = SPAN("computation");
    for (size_t i = 0; i < computation->instructions.count; i++) {
      HloInstruction *instruction = computation->instructions.items[i];
      if (!instruction->name.size) instruction->name = hlo_opcodes[instruction->opcode].name;
      if (module->first_elided || is_regular((Value)instruction)) continue;
      const Literal *literal = hlo_literal(instruction);
      if (literal && literal_is_elided(literal)) module->first_elided = instruction;
    }
  }
}

static void rewrite_module(void *state) {
  Walk *walk = state;
  const HloModule *old = walk->rewriter.old;
  if (walk->pass && walk->pass->begin) walk->pass->begin(&walk->rewriter);
  for (size_t c = 0; c <= old->entry->index; c++)
    walk->callees[c] = rewrite_computation(walk, old->computations.items[c]);
  HloModule *module = walk->rewriter.builder->module;
  module->entry = walk->callees[old->entry->index];
  list_computations((Scope *)module->entry);
  complete(module);
}

// Notes the computations that have something for the pass. Returns whether there is any.
static bool choose_computations(Walk *walk) {
  const HloModule *module = walk->rewriter.old;
  bool *is_wrapped = NEW_ARRAY(walk->rewriter.scratch, bool, module->computations.count);
  bool any = false;
  for (size_t c = module->computations.count; c-- > 0;) {
    const HloComputation *computation = module->computations.items[c];
    bool is_open = !is_wrapped[c] && !computation->execution_thread.size;
    for (size_t i = 0; i < computation->instructions.count; i++) {
      const HloInstruction *old = computation->instructions.items[i];
      if (old->opcode == HLO_FUSION || old->opcode == HLO_ASYNC_START)
        is_wrapped[old->callees[0]->index] = true;
      if (is_open && !walk->is_asked[c]) any |= walk->is_asked[c] = is_wanted(walk->pass, old);
    }
  }
  return any;
}

static Walk start_walk(const HloModule *module, Passes passes, RewriteOptions options) {
  Arena *scratch = arena_new(arena_context(options.arena));
  size_t count = module->computations.count;
  return (Walk){.rewriter = {.old = module,
                             .scratch = scratch,
                             .strict_math = options.strict_math,
                             .options = options.options,
                             .batch_rows = options.batch_rows},
                .passes = passes,
                .pass = passes.count ? passes.items[0] : NULL,
                .memos = {.arena = scratch},
                .is_asked = NEW_ARRAY(scratch, bool, count),
                .callees = NEW_ARRAY(scratch, HloComputation *, count)};
}

static void report_failure(const Walk *walk) {
  const Builder *builder = walk->rewriter.builder;
  const HloInstruction *old = walk->instruction;
  Context *context = arena_context(builder->arena);
  if (!builder->error) return;
  Location where = hlo_locate(walk->rewriter.old, old ? old->at : NULL);
  Diagnostic *error =
      old ? report_error(context, where, "cannot rewrite the %s %s: %s",
                         hlo_opcode_name(old->opcode), quoted(context, old->name), builder->error)
          : report_error(context, where, "cannot rewrite the module: %s", builder->error);
  if (builder->hint) report_hint(context, error, "%s", builder->hint);
}

static HloModule *finish_walk(Walk *walk, RewriteOptions options) {
  Builder *builder = builder_new_rewriting(options.arena, options.nodes, walk->rewriter.old);
  walk->rewriter.builder = builder;
  if (walk->pass)
    builder->folded_bytes = builder_of((Value)walk->rewriter.old->entry->root)->folded_bytes;
  bool done = builder_try(builder, rewrite_module, walk);
  if (!done) report_failure(walk);
  return done ? builder->module : NULL;
}

HloModule *hlo_import(const HloModule *module, Arena *arena, Arena *nodes) {
  RewriteOptions options = {arena, nodes};
  Walk walk = start_walk(module, (Passes){0}, options);
  HloModule *result = finish_walk(&walk, options);
  arena_free(walk.rewriter.scratch);
  return result;
}

const HloModule *hlo_rewrite(const HloModule *module, Passes passes, RewriteOptions options,
                             size_t *change_counts) {
  Walk walk = start_walk(module, passes, options);
  walk.change_counts = change_counts;
  if (choose_computations(&walk)) module = finish_walk(&walk, options);
  change_counts[0] += walk.rewriter.change_count;
  arena_free(walk.rewriter.scratch);
  return module;
}
