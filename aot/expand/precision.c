// Mixed precision. Where floating-point types stand in for each other, the work is done in one that
// holds them all, and the conversions are written out.
#include "aot/expand/rules.h"
#include "hlo/infer/infer.h"

// The operands of a variadic reduction, scatter or sort fall into lanes, each with a type of its
// own.
static size_t lane_count(const HloInstruction *old) {
  switch (old->opcode) {
  case HLO_REDUCE:
  case HLO_REDUCE_WINDOW:
  case HLO_SCATTER: return old->operand_count / 2;
  case HLO_SORT: return old->operand_count;
  default: return 1;
  }
}

// A scatter's indices are no floats, so it does not matter which lane they are put in.
static size_t operand_lane(const HloInstruction *old, size_t index) {
  size_t lanes = lane_count(old);
  return (old->opcode == HLO_SCATTER && index > lanes ? index - 1 : index) % lanes;
}

static size_t parameter_lane(const HloInstruction *old, size_t number) {
  return old->opcode == HLO_SORT ? number / 2 : number % lane_count(old);
}

static void join(ElementType *common, ElementType type) {
  if (!type_is(type, KIND_FLOAT) || *common == type) return;
  *common = !*common ? type : *common == TYPE_F64 || type == TYPE_F64 ? TYPE_F64 : TYPE_F32;
}

// TYPE_INVALID for a lane that has no floats.
static ElementType lane_type(const HloInstruction *old, size_t lane) {
  ElementType common = TYPE_INVALID;
  size_t step = lane_count(old) + (old->opcode == HLO_SCATTER);
  for (size_t i = lane; i < old->operand_count; i += step)
    join(&common, hlo_operand_shape(old, i)->type);
  if (!common) return common;
  join(&common, shape_parts(&old->shape).items[lane]->type);
  if (old->opcode == HLO_REDUCE || old->opcode == HLO_REDUCE_WINDOW)
    join(&common, old->callees[0]->parameters[lane]->shape->type);
  bool factorizes = old->opcode == HLO_CHOLESKY || old->opcode == HLO_TRIANGULAR_SOLVE;
  return factorizes ? accumulator_type(common) : common;
}

static ElementType in_lane(const HloInstruction *old, size_t lane, ElementType type) {
  return type_is(type, KIND_FLOAT) ? lane_type(old, lane) : type;
}

static bool has_lanes(const HloInstruction *old) {
  static const bool keeps_types_apart[HLO_OPCODE_COUNT] = {
      [HLO_BITCAST_CONVERT] = true, [HLO_CALL] = true,     [HLO_CONDITIONAL] = true,
      [HLO_CONVERT] = true,         [HLO_DOT] = true,      [HLO_CONVOLUTION] = true,
      [HLO_TUPLE] = true,           [HLO_WHILE] = true,    [HLO_STOCHASTIC_CONVERT] = true,
      [HLO_CUSTOM_CALL] = true,     [HLO_AFTER_ALL] = true};
  return !keeps_types_apart[old->opcode];
}

static bool suits_lanes(const HloInstruction *old, const HloComputation *callee) {
  for (size_t i = 0; i < callee->parameter_count; i++) {
    ElementType type = callee->parameters[i]->shape->type;
    if (in_lane(old, parameter_lane(old, i), type) != type) return false;
  }
  return true;
}

bool mixes_precision(const HloInstruction *old) {
  if (old->opcode == HLO_CUSTOM_CALL) return false;
  if (!is_regular((Value)old) && !hlo_check_shape(old->parent->module->arena, old,
                                                  (HloInferOptions){.strict = true, .newer = true})
                                      .shape)
    return true;
  if (!has_lanes(old)) return false;
  for (size_t lane = 0; lane < lane_count(old) && lane < old->operand_count; lane++) {
    ElementType common = lane_type(old, lane);
    size_t step = lane_count(old) + (old->opcode == HLO_SCATTER);
    for (size_t i = lane; common && i < old->operand_count; i += step)
      if (type_is(hlo_operand_shape(old, i)->type, KIND_FLOAT) &&
          hlo_operand_shape(old, i)->type != common)
        return true;
  }
  for (size_t i = 0; i < old->callee_count; i++)
    if (!suits_lanes(old, old->callees[i])) return true;
  return false;
}

// A scalar computation that takes and gives the types of the lanes.
static HloComputation *adapted(const Site *site, HloComputation *callee) {
  Builder *builder = site->builder;
  const HloInstruction *old = site->old;
  if (suits_lanes(old, callee)) return callee;
  computation_open(builder, "converted");
  Value *arguments = values_new(builder, callee->parameter_count);
  for (size_t i = 0; i < callee->parameter_count; i++)
    arguments[i] = scalar_parameter(
        builder, in_lane(old, parameter_lane(old, i), callee->parameters[i]->shape->type));
  Values results = untuple(call_of(builder, callee, (Values){arguments, callee->parameter_count}));
  Value *converted = values_new(builder, results.count);
  for (size_t i = 0; i < results.count; i++)
    converted[i] = convert(results.items[i], in_lane(old, i, type_of(results.items[i])));
  return (HloComputation *)computation_close(
      shaped_like(builder, callee->root->shape, (Values){converted, results.count}));
}

Value expand_precision(const Site *site) {
  const HloInstruction *old = site->old;
  if (!has_lanes(old)) return remake(site, site->operands);
  size_t lanes = lane_count(old);
  ElementType *types = NEW_ARRAY(site->builder->nodes, ElementType, lanes);
  for (size_t lane = 0; lane < lanes; lane++) types[lane] = lane_type(old, lane);
  Value *operands = values_new(site->builder, old->operand_count);
  for (size_t i = 0; i < old->operand_count; i++) {
    Value operand = site_operand(site, i);
    operands[i] =
        has_kind(operand, KIND_FLOAT) ? convert(operand, types[operand_lane(old, i)]) : operand;
  }
  for (size_t i = 0; i < old->callee_count; i++) site->callees[i] = adapted(site, site->callees[i]);
  return remake(site, (Values){operands, old->operand_count});
}
