// Parses an instruction's name, shape, opcode and operands.
#include "base/report/suggest.h"
#include "hlo/text/grammar.h"

HloInstruction *find_instruction(Parser *parser, Span name) {
  HloComputation *computation = parser->scope->computation;
  uint32_t index = name_index_find(&parser->scope->names, name);
  if (index != NO_ID) return computation->instructions.items[index];
  if (table_get(&parser->scope->skipped_names, name)) give_up(parser); // An error has been shown.
  Diagnostic *error =
      report_error(parser->context, parser_location(parser, name.data),
                   "no instruction before this one is named %s", quoted(parser->context, name));
  Suggestions nearest = {.typed = name};
  for (size_t i = 0; i < computation->instructions.count; i++)
    suggest_offer(&nearest, computation->instructions.items[i]->name);
  suggest_hint(parser->context, error, &nearest);
  give_up(parser);
}

static void declare(Parser *parser, const HloInstruction *instruction, uint32_t hash) {
  Span name = instruction->name;
  if (name_index_add(&parser->scope->names, instruction->index, hash) != instruction->index)
    fail_at(parser, instruction->at, "this computation already has an instruction named %s",
            quoted(parser->context, name));
}

void declare_stand_in(Parser *parser, Span name, const Shape *shape) {
  HloInstruction *stand_in = hlo_instruction_new(parser->scope->computation, HLO_IOTA, NULL, 0);
  stand_in->name = name;
  stand_in->shape = shape;
  hlo_computation_append(stand_in->parent, stand_in);
  declare(parser, stand_in, name_hash(name));
}

static HloInstruction *invent_parameter(Parser *parser, Span name, const Shape *shape) {
  HloComputation *computation = parser->scope->computation;
  HloInstruction *parameter = hlo_instruction_new(computation, HLO_PARAMETER, NULL, 0);
  size_t number = computation->parameter_count++;
  parameter->name = name.size ? name : arena_format(parser->arena, "_%zu", number);
  parameter->shape = shape;
  parameter->at = parser->at;
  hlo_set_int(parameter, ATTR_PARAMETER_NUMBER, (int64_t)number);
  hlo_computation_append(computation, parameter);
  declare(parser, parameter, name_hash(parameter->name));
  return parameter;
}

// operand = [shape] name | operation
static HloInstruction *parse_operand(Parser *parser) {
  const char *start = parser->at;
  const Shape *shape =
      peek(parser) != '%' && at_shape(parser) ? parse_annotated_shape(parser) : NULL;
  bool may_invent = shape && parser->scope->invents_parameters;
  if (may_invent && (peek(parser) == ',' || peek(parser) == ')'))
    return invent_parameter(parser, (Span){0}, shape);
  Span name = parse_name(parser, "an operand");
  if (peek(parser) == '(') {
    parser->at = start;
    descend(parser);
    HloInstruction *nested = parse_operation(parser, (Span){0}, false);
    ascend(parser);
    return nested;
  }
  if (may_invent && name_index_find(&parser->scope->names, name) == NO_ID)
    return invent_parameter(parser, name, shape);
  HloInstruction *operand = find_instruction(parser, name);
  if (shape && !shape_compatible(shape, operand->shape))
    fail_at(parser, start, "%s is %s, not %s", quoted(parser->context, name),
            shape_string(parser->scratch, operand->shape), shape_string(parser->scratch, shape));
  return operand;
}

static HloInstruction *parse_operands(Parser *parser, HloOpcode opcode) {
  size_t mark = parser->operands.count;
  for (bool more = list_begin(parser, '(', ')'); more; more = list_next(parser, ')')) {
    HloInstruction *operand = parse_operand(parser);
    vec_push(parser->scratch, &parser->operands, operand);
  }
  size_t count = parser->operands.count - mark;
  parser->operands.count = mark;
  return hlo_instruction_new(parser->scope->computation, opcode,
                             count ? parser->operands.items + mark : NULL, count);
}

// A parameter's number or a constant's values stand where operands would.
static HloInstruction *parse_arguments(Parser *parser, HloOpcode opcode, const Shape *shape) {
  if (opcode != HLO_PARAMETER && opcode != HLO_CONSTANT) return parse_operands(parser, opcode);
  HloInstruction *instruction = hlo_instruction_new(parser->scope->computation, opcode, NULL, 0);
  expect(parser, '(');
  if (opcode == HLO_PARAMETER) hlo_set_int(instruction, ATTR_PARAMETER_NUMBER, parse_int(parser));
  else hlo_set(instruction, ATTR_LITERAL, (HloValue){.literal = parse_literal(parser, shape)});
  expect(parser, ')');
  return instruction;
}

static _Noreturn void fail_on_opcode(Parser *parser, Span word) {
  Diagnostic *error = report_error(parser->context, parser_location(parser, word.data),
                                   "%s is not an opcode", quoted(parser->context, word));
  Suggestions nearest = {.typed = word};
  for (size_t i = 0; i < HLO_OPCODE_COUNT; i++) suggest_offer(&nearest, hlo_opcodes[i].name);
  suggest_hint(parser->context, error, &nearest);
  give_up(parser);
}

// opcode = name | name ("-start" | "-update" | "-done"), which wraps that opcode in an async one
static HloOpcode parse_opcode(Parser *parser, HloOpcode *wrapped) {
  static const HloOpcode stages[] = {HLO_ASYNC_START, HLO_ASYNC_UPDATE, HLO_ASYNC_DONE};
  Span word = parse_word(parser, "an opcode");
  HloOpcode opcode = hlo_opcode_from_name(word);
  *wrapped = HLO_OPCODE_COUNT;
  for (size_t i = 0; opcode == HLO_OPCODE_COUNT && i < COUNT_OF(stages); i++) {
    Span suffix = span_drop(hlo_opcodes[stages[i]].name, strlen("async"));
    if (!span_ends_with(word, suffix)) continue;
    *wrapped = hlo_opcode_from_name(span_take(word, word.size - suffix.size));
    if (*wrapped != HLO_OPCODE_COUNT) opcode = stages[i];
  }
  if (opcode == HLO_OPCODE_COUNT) fail_on_opcode(parser, word);
  return opcode;
}

HloInstruction *parse_operation(Parser *parser, Span name, bool takes_attributes) {
  const char *start = parser->at;
  const Shape *shape = at_shape(parser) ? parse_shape(parser) : NULL;
  if (name.size) parser->scope->latest_shape = shape;
  HloOpcode wrapped_opcode, opcode = parse_opcode(parser, &wrapped_opcode);
  if (!shape && hlo_opcode_is(opcode, OPCODE_NEEDS_SHAPE))
    fail_at(parser, start, "%s needs its result's shape before it", hlo_opcode_name(opcode));
  HloInstruction *instruction = parse_arguments(parser, opcode, shape);
  instruction->shape = shape;
  instruction->at = name.size ? name.data : start;
  instruction->name =
      name.size ? name : arena_format(parser->arena, "%s.anon", hlo_opcode_name(opcode));
  HloInstruction *wrapped = NULL;
  if (opcode == HLO_ASYNC_START && wrapped_opcode != HLO_OPCODE_COUNT)
    wrapped = wrap_for_async(parser, instruction, wrapped_opcode);
  parse_attributes(parser, instruction, wrapped, takes_attributes);
  if (wrapped) {
    complete_instruction(parser, wrapped, HLO_OPCODE_COUNT);
    finish_computation(parser, wrapped->parent);
    hlo_set_callees(instruction, &wrapped->parent, 1);
  }
  complete_instruction(parser, instruction, wrapped_opcode);
  return instruction;
}

void parse_instruction(Parser *parser) {
  HloComputation *computation = parser->scope->computation;
  const char *start = parser->scope->latest = parser->at;
  parser->scope->latest_shape = NULL;
  bool is_root = accept_word(parser, "ROOT");
  if (is_root && computation->root) fail_at(parser, start, "this computation already has a ROOT");
  Span name = parse_name(parser, "an instruction's name");
  Span legal = hlo_name_sanitize(parser->scratch, name);
  if (legal.data != name.data)
    fail_at(parser, name.data, "XLA reserves the name %s; %s would do",
            quoted(parser->context, name), quoted(parser->context, legal));
  expect(parser, '=');
  uint32_t hash = name_hash(name);
  name_index_prefetch(&parser->scope->names, hash);
  HloInstruction *instruction = parse_operation(parser, name, true);
  declare(parser, instruction, hash);
  if (is_root) computation->root = instruction;
}
