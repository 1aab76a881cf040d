// This edits no instruction but builds the module directly: the builder would infer every shape
// again, and merge the fused computations that are equal, where HLO wants one for each fusion.
#include "aot/fuse/fuse.h"

#include "aot/fuse/chain.h"
#include "aot/fuse/product.h"

// What an old instruction has become.
typedef struct {
  HloInstruction *stored;
  HloInstruction *inlined, *parameter; // In the fusion that was built last, if they belong to it.
} Copies;

typedef struct {
  Arena *scratch;
  HloModule *module;
  StandsAlone *stands_alone;
  HloComputation **fused, **plain; // By an old computation's index.
} Fuser;

typedef struct {
  Fuser *fuser;
  const FusionChoice *choices;
  Copies *copies;
  HloComputation *body;
  Vec(HloInstruction *) operands;
  int64_t kind;
} Fusion;

static HloComputation *plain_computation(Fuser *fuser, const HloComputation *old);
static HloComputation *fused_computation(Fuser *fuser, const HloComputation *old);

// Recurses through callees, whose depth is limited.
static HloInstruction *copy_into(Fuser *fuser, HloComputation *parent, const HloInstruction *old,
                                 HloInstruction *const *operands) {
  HloInstruction *copy = hlo_instruction_new(parent, old->opcode, operands, old->operand_count);
  copy->shape = old->shape;
  copy->metadata = old->metadata;
  copy->at = old->at;
  for (size_t i = 0; i < old->attribute_count; i++)
    hlo_set(copy, old->attributes[i].attribute, old->attributes[i].value);
  HloComputation **callees = NEW_ARRAY(fuser->scratch, HloComputation *, old->callee_count);
  for (size_t i = 0; i < old->callee_count; i++)
    callees[i] =
        (is_structural(old) ? fused_computation : plain_computation)(fuser, old->callees[i]);
  if (old->callee_count) hlo_set_callees(copy, callees, old->callee_count);
  hlo_computation_append(parent, copy);
  return copy;
}

static HloInstruction *copy_stored(Fuser *fuser, HloComputation *parent, const HloInstruction *old,
                                   const Copies *copies) {
  HloInstruction **operands = NEW_ARRAY(fuser->scratch, HloInstruction *, old->operand_count);
  for (size_t i = 0; i < old->operand_count; i++)
    operands[i] = copies[old->operands[i]->index].stored;
  return copy_into(fuser, parent, old, operands);
}

static HloComputation *plain_computation(Fuser *fuser, const HloComputation *old) {
  if (fuser->plain[old->index]) return fuser->plain[old->index];
  HloComputation *copy = hlo_computation_new(fuser->module, old->name);
  Copies *copies = NEW_ARRAY(fuser->scratch, Copies, old->instructions.count);
  for (size_t i = 0; i < old->instructions.count; i++)
    copies[i].stored = copy_stored(fuser, copy, old->instructions.items[i], copies);
  copy->root = copies[old->root->index].stored;
  hlo_computation_finish(copy);
  return fuser->plain[old->index] = copy;
}

static HloInstruction *parameter_for(Fusion *fusion, const HloInstruction *old) {
  Copies *copies = &fusion->copies[old->index];
  if (copies->parameter && copies->parameter->parent == fusion->body) return copies->parameter;
  HloInstruction *parameter = hlo_instruction_new(fusion->body, HLO_PARAMETER, NULL, 0);
  parameter->shape = old->shape;
  hlo_set_int(parameter, ATTR_PARAMETER_NUMBER, (int64_t)fusion->operands.count);
  hlo_computation_append(fusion->body, parameter);
  vec_push(fusion->fuser->scratch, &fusion->operands, copies->stored);
  return copies->parameter = parameter;
}

static HloInstruction *absorb(Fusion *fusion, const HloInstruction *product,
                              const HloInstruction *old) {
  HloInstruction **operands =
      NEW_ARRAY(fusion->fuser->scratch, HloInstruction *, old->operand_count);
  for (size_t i = 0; i < old->operand_count; i++) {
    const HloInstruction *operand = old->operands[i];
    operands[i] = product_absorbs(product, old, operand) ? absorb(fusion, product, operand)
                                                         : parameter_for(fusion, operand);
  }
  return copy_into(fusion->fuser, fusion->body, old, operands);
}

// Recurses as deep as a fusion is large.
static HloInstruction *take_in(Fusion *fusion, const HloInstruction *old) {
  Copies *copies = &fusion->copies[old->index];
  if (copies->inlined && copies->inlined->parent == fusion->body) return copies->inlined;
  if (is_packed_product(old)) {
    fusion->kind = FUSION_OUTPUT;
    return copies->inlined = absorb(fusion, old, old);
  }
  HloInstruction **operands =
      NEW_ARRAY(fusion->fuser->scratch, HloInstruction *, old->operand_count);
  for (size_t i = 0; i < old->operand_count; i++) {
    const HloInstruction *operand = old->operands[i];
    bool is_target = old->opcode == HLO_DYNAMIC_UPDATE_SLICE && i == 0;
    bool is_inlined =
        fusion->choices[operand->index].is_inlined && fusion->kind != FUSION_CUSTOM && !is_target;
    operands[i] = is_inlined ? take_in(fusion, operand) : parameter_for(fusion, operand);
  }
  return copies->inlined = copy_into(fusion->fuser, fusion->body, old, operands);
}

static HloInstruction *make_fusion(Fusion fusion, HloComputation *parent,
                                   const HloInstruction *root) {
  fusion.body = hlo_computation_new(parent->module, SPAN("fused"));
  fusion.kind = fusion.fuser->stands_alone(root) ? FUSION_CUSTOM : FUSION_LOOP;
  fusion.body->root = take_in(&fusion, root);
  hlo_computation_finish(fusion.body);
  HloInstruction *instruction =
      hlo_instruction_new(parent, HLO_FUSION, fusion.operands.items, fusion.operands.count);
  instruction->shape = root->shape;
  instruction->metadata = root->metadata;
  instruction->at = root->at;
  hlo_set_int(instruction, ATTR_FUSION_KIND, fusion.kind);
  hlo_set_callees(instruction, &fusion.body, 1);
  hlo_computation_append(parent, instruction);
  return instruction;
}

static HloComputation *fused_computation(Fuser *fuser, const HloComputation *old) {
  if (fuser->fused[old->index]) return fuser->fused[old->index];
  HloComputation *copy = hlo_computation_new(fuser->module, old->name);
  const FusionChoice *choices = choose_fusions(fuser->scratch, old, fuser->stands_alone);
  Copies *copies = NEW_ARRAY(fuser->scratch, Copies, old->instructions.count);
  for (size_t i = 0; i < old->instructions.count; i++) {
    const HloInstruction *instruction = old->instructions.items[i];
    if (!choices[i].is_stored) continue;
    copies[i].stored = is_structural(instruction)
                           ? copy_stored(fuser, copy, instruction, copies)
                           : make_fusion((Fusion){fuser, choices, copies}, copy, instruction);
  }
  copy->root = copies[old->root->index].stored;
  chain_convolutions(fuser->scratch, copy);
  hlo_computation_finish(copy);
  return fuser->fused[old->index] = copy;
}

HloModule *aot_fuse(Arena *arena, const HloModule *module, StandsAlone *stands_alone) {
  Arena *scratch = arena_new(arena_context(arena));
  size_t count = module->computations.count;
  Fuser fuser = {scratch, hlo_module_new(arena, module->name), stands_alone,
                 NEW_ARRAY(scratch, HloComputation *, count),
                 NEW_ARRAY(scratch, HloComputation *, count)};
  fuser.module->input = module->input;
  fuser.module->stack_frames = module->stack_frames;
  for (size_t i = 0; i < module->aliases.count; i++)
    vec_push(arena, &fuser.module->aliases, module->aliases.items[i]);
  hlo_module_finish(fuser.module, fused_computation(&fuser, module->entry));
  arena_free(scratch);
  return fuser.module;
}
