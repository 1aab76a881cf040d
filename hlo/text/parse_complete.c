// What an instruction's text leaves to its opcode: the shapes that are implied, the computation
// behind `negate-start`, and the checks that need no shape rule.
#include "hlo/infer/infer.h"
#include "hlo/text/grammar.h"

static const Shape *element_of(Parser *parser, const HloInstruction *instruction,
                               const Shape *tuple, size_t index) {
  if (!shape_is_tuple(tuple) || index >= tuple->element_count)
    fail_at(parser, instruction->at, "%s needs a tuple of at least %zu here, not %s",
            hlo_opcode_name(instruction->opcode), index + 1, shape_string(parser->scratch, tuple));
  return tuple->elements[index];
}

static HloInstruction *add_to_wrapper(HloComputation *wrapper, HloOpcode opcode, Span name,
                                      const HloInstruction *start) {
  size_t count = opcode == HLO_PARAMETER ? 0 : wrapper->instructions.count;
  HloInstruction *added = hlo_instruction_new(wrapper, opcode, wrapper->instructions.items, count);
  added->name = name;
  added->at = start->at;
  return added;
}

HloInstruction *wrap_for_async(Parser *parser, const HloInstruction *start, HloOpcode opcode) {
  if (opcode == HLO_PARAMETER || opcode == HLO_CONSTANT || hlo_opcode_is(opcode, OPCODE_ASYNC))
    fail_at(parser, start->at, "%s cannot be made asynchronous", hlo_opcode_name(opcode));
  HloComputation *wrapper = hlo_computation_new(parser->module, SPAN("async_wrapped"));
  wrapper->at = start->at;
  for (size_t i = 0; i < start->operand_count; i++) {
    HloInstruction *parameter = add_to_wrapper(wrapper, HLO_PARAMETER, SPAN("async_param"), start);
    parameter->shape = hlo_operand_shape(start, i);
    hlo_set_int(parameter, ATTR_PARAMETER_NUMBER, (int64_t)i);
    hlo_computation_append(wrapper, parameter);
  }
  HloInstruction *root = add_to_wrapper(wrapper, opcode, hlo_opcodes[opcode].name, start);
  root->shape = element_of(parser, start, start->shape, 1);
  return root;
}

// For these opcodes XLA ignores all or part of the shape that is written. NULL for the others.
static const Shape *implied_shape(Parser *parser, const HloInstruction *instruction) {
  const Shape *token = shape_scalar(TYPE_TOKEN), *context = shape_scalar(TYPE_U32), *data;
  switch (instruction->opcode) {
  case HLO_AFTER_ALL:
  case HLO_OUTFEED:
  case HLO_SEND_DONE: return token;
  case HLO_ADD_DEPENDENCY: return hlo_operand_shape(instruction, 0);
  case HLO_CONSTANT: return hlo_literal(instruction)->shape;
  case HLO_SEND: data = hlo_operand_shape(instruction, 0); break;
  case HLO_RECV:
  case HLO_INFEED: data = element_of(parser, instruction, instruction->shape, 0); break;
  case HLO_RECV_DONE:
    data = element_of(parser, instruction, hlo_operand_shape(instruction, 0), 0);
    break;
  default: return NULL;
  }
  bool has_context = instruction->opcode == HLO_SEND || instruction->opcode == HLO_RECV;
  return has_context ? shape_tuple(parser->arena, (const Shape *[]){data, context, token}, 3)
                     : shape_tuple(parser->arena, (const Shape *[]){data, token}, 2);
}

static void complete_shape(Parser *parser, HloInstruction *instruction) {
  const Shape *written = instruction->shape, *implied = implied_shape(parser, instruction);
  if (implied && written && !shape_compatible(implied, written))
    report_warning(parser->context, parser_location(parser, instruction->at),
                   "%s gives %s; as in XLA, the %s written here is ignored",
                   hlo_opcode_name(instruction->opcode), shape_string(parser->scratch, implied),
                   shape_string(parser->scratch, written));
  if (implied) instruction->shape = implied;
  if (instruction->shape) return;
  if (parser->has_failed) give_up(parser); // Shape rules count on callees and operands being whole.
  InferredShape inferred = hlo_infer_omitted_shape(parser->arena, instruction);
  if (!inferred.shape)
    fail_at(parser, instruction->at, "cannot infer the shape of %s: %s",
            quoted(parser->context, instruction->name), inferred.problem);
  instruction->shape = inferred.shape;
}

static void complete_async(Parser *parser, HloInstruction *stage, HloOpcode wrapped_opcode) {
  if (parser->has_failed) return; // The stage before it may be a stand-in.
  const char *problem = hlo_link_async(stage);
  if (problem) fail_at(parser, stage->at, "%s: %s", quoted(parser->context, stage->name), problem);
  const HloInstruction *wrapped = hlo_async_start(stage)->callees[0]->root;
  if (wrapped_opcode != HLO_OPCODE_COUNT && wrapped_opcode != wrapped->opcode)
    fail_at(parser, stage->at, "the operation that was started is %s, not %s",
            hlo_opcode_name(wrapped->opcode), hlo_opcode_name(wrapped_opcode));
}

static void fill_in_attributes(Parser *parser, HloInstruction *instruction) {
  hlo_spread_sharding(instruction);
  if (instruction->opcode == HLO_MAP) {
    Ints all = ints_range(parser->arena, 0, shape_rank(instruction->shape));
    hlo_set(instruction, ATTR_DIMENSIONS, (HloValue){.ints = all});
  }
  if (instruction->opcode == HLO_OUTFEED && !hlo_has(instruction, ATTR_OUTFEED_SHAPE))
    hlo_set(instruction, ATTR_OUTFEED_SHAPE,
            (HloValue){.shape = hlo_operand_shape(instruction, 0)});
  if (instruction->opcode == HLO_SCAN && !hlo_has(instruction, ATTR_IS_ASSOCIATIVE))
    hlo_set_int(instruction, ATTR_IS_ASSOCIATIVE, ASSOCIATIVE_NO);
}

void complete_instruction(Parser *parser, HloInstruction *instruction, HloOpcode wrapped_opcode) {
  const char *problem = hlo_arity_problem(parser->scratch, instruction);
  if (problem) fail_at(parser, instruction->at, "%s", problem);
  complete_shape(parser, instruction);
  fill_in_attributes(parser, instruction);
  hlo_computation_append(instruction->parent, instruction);
  if (hlo_opcode_is(instruction->opcode, OPCODE_ASYNC))
    complete_async(parser, instruction, wrapped_opcode);
  const Literal *literal = hlo_literal(instruction);
  if (literal && !parser->module->first_elided && literal_is_elided(literal))
    parser->module->first_elided = instruction;
}
