// Mixed precision. Where floating-point types stand in for each other, the work is done in one that
// holds them all, and the conversions are written out.
#include "aot/expand/rules.h"
#include "hlo/infer/infer.h"

// A variadic reduction, scatter or sort has several inputs, each with a type of its own, which its
// initial value or its updates share.
static size_t input_count(const HloInstruction *old) {
  switch (old->opcode) {
  case HLO_REDUCE:
  case HLO_REDUCE_WINDOW:
  case HLO_SCATTER: return old->operand_count / 2;
  case HLO_SORT: return old->operand_count;
  default: return 1;
  }
}

// A scatter's indices are no floats, so it does not matter which input they count as.
static size_t input_of_operand(const HloInstruction *old, size_t index) {
  size_t inputs = input_count(old);
  return (old->opcode == HLO_SCATTER && index > inputs ? index - 1 : index) % inputs;
}

static size_t input_of_parameter(const HloInstruction *old, size_t number) {
  return old->opcode == HLO_SORT ? number / 2 : number % input_count(old);
}

static void join(ElementType *common, ElementType type) {
  if (!type_is(type, KIND_FLOAT) || *common == type) return;
  *common = !*common ? type : *common == TYPE_F64 || type == TYPE_F64 ? TYPE_F64 : TYPE_F32;
}

// TYPE_INVALID for an input that has no floats.
static ElementType input_type(const HloInstruction *old, size_t input) {
  ElementType common = TYPE_INVALID;
  size_t step = input_count(old) + (old->opcode == HLO_SCATTER);
  for (size_t i = input; i < old->operand_count; i += step)
    join(&common, hlo_operand_shape(old, i)->type);
  if (!common) return common;
  join(&common, shape_parts(&old->shape).items[input]->type);
  if (old->opcode == HLO_REDUCE || old->opcode == HLO_REDUCE_WINDOW)
    join(&common, old->callees[0]->parameters[input]->shape->type);
  bool factorizes = old->opcode == HLO_CHOLESKY || old->opcode == HLO_TRIANGULAR_SOLVE;
  return factorizes ? accumulator_type(common) : common;
}

static ElementType as_in_input(const HloInstruction *old, size_t input, ElementType type) {
  return type_is(type, KIND_FLOAT) ? input_type(old, input) : type;
}

static bool joins_types(const HloInstruction *old) {
  static const bool keeps_types_apart[HLO_OPCODE_COUNT] = {
      [HLO_BITCAST_CONVERT] = true, [HLO_CALL] = true,     [HLO_CONDITIONAL] = true,
      [HLO_CONVERT] = true,         [HLO_DOT] = true,      [HLO_CONVOLUTION] = true,
      [HLO_TUPLE] = true,           [HLO_WHILE] = true,    [HLO_STOCHASTIC_CONVERT] = true,
      [HLO_CUSTOM_CALL] = true,     [HLO_AFTER_ALL] = true};
  return !keeps_types_apart[old->opcode];
}

static bool suits_inputs(const HloInstruction *old, const HloComputation *callee) {
  for (size_t i = 0; i < callee->parameter_count; i++) {
    ElementType type = callee->parameters[i]->shape->type;
    if (as_in_input(old, input_of_parameter(old, i), type) != type) return false;
  }
  return true;
}

bool mixes_precision(const HloInstruction *old) {
  if (old->opcode == HLO_CUSTOM_CALL) return false;
  if (!is_regular((Value)old) && !hlo_check_shape(old->parent->module->arena, old,
                                                  (HloInferOptions){.strict = true, .newer = true})
                                      .shape)
    return true;
  if (!joins_types(old)) return false;
  for (size_t input = 0; input < input_count(old) && input < old->operand_count; input++) {
    ElementType common = input_type(old, input);
    size_t step = input_count(old) + (old->opcode == HLO_SCATTER);
    for (size_t i = input; common && i < old->operand_count; i += step)
      if (type_is(hlo_operand_shape(old, i)->type, KIND_FLOAT) &&
          hlo_operand_shape(old, i)->type != common)
        return true;
  }
  for (size_t i = 0; i < old->callee_count; i++)
    if (!suits_inputs(old, old->callees[i])) return true;
  return false;
}

// A scalar computation that takes and gives the types of the inputs.
static HloComputation *adapted(const Site *site, HloComputation *callee) {
  Builder *builder = site->builder;
  const HloInstruction *old = site->old;
  if (suits_inputs(old, callee)) return callee;
  computation_open(builder, "converted");
  Value *arguments = values_new(builder, callee->parameter_count);
  for (size_t i = 0; i < callee->parameter_count; i++)
    arguments[i] = scalar_parameter(
        builder, as_in_input(old, input_of_parameter(old, i), callee->parameters[i]->shape->type));
  Values results = untuple(call_of(builder, callee, (Values){arguments, callee->parameter_count}));
  Value *converted = values_new(builder, results.count);
  for (size_t i = 0; i < results.count; i++)
    converted[i] = convert(results.items[i], as_in_input(old, i, type_of(results.items[i])));
  return (HloComputation *)computation_close(
      shaped_like(builder, callee->root->shape, (Values){converted, results.count}));
}

Value expand_precision(const Site *site) {
  const HloInstruction *old = site->old;
  if (!joins_types(old)) return remake(site, site->operands);
  size_t inputs = input_count(old);
  ElementType *types = NEW_ARRAY(site->builder->nodes, ElementType, inputs);
  for (size_t input = 0; input < inputs; input++) types[input] = input_type(old, input);
  Value *operands = values_new(site->builder, old->operand_count);
  for (size_t i = 0; i < old->operand_count; i++) {
    Value operand = site_operand(site, i);
    operands[i] =
        has_kind(operand, KIND_FLOAT) ? convert(operand, types[input_of_operand(old, i)]) : operand;
  }
  for (size_t i = 0; i < old->callee_count; i++) site->callees[i] = adapted(site, site->callees[i]);
  return remake(site, (Values){operands, old->operand_count});
}
