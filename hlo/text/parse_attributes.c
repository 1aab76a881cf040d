// Parses an instruction's attributes, as its opcode's list allows and requires.
#include "base/report/suggest.h"
#include "hlo/text/grammar.h"

typedef struct {
  bool has[ATTR_COUNT];
} Given;

static bool is_in_text(const AttributeUse *use) {
  return use->role != USE_OPERAND && use->role != USE_PROTO;
}

static const AttributeUse *find_use(const AttributeUse *uses, Span key) {
  for (; uses->role != USE_END; uses++)
    if (span_equal(hlo_attributes[uses->attribute].name, key) && is_in_text(uses)) return uses;
  return NULL;
}

static _Noreturn void fail_on_key(Parser *parser, HloOpcode opcode, Span key) {
  Diagnostic *error =
      report_error(parser->context, parser_location(parser, key.data), "%s has no attribute %s",
                   hlo_opcode_name(opcode), quoted(parser->context, key));
  const AttributeUse *lists[] = {hlo_opcodes[opcode].attributes, hlo_common_attributes};
  Suggestions nearest = {.typed = key};
  for (size_t i = 0; i < COUNT_OF(lists); i++)
    for (const AttributeUse *use = lists[i]; use->role != USE_END; use++)
      if (is_in_text(use)) suggest_offer(&nearest, hlo_attributes[use->attribute].name);
  suggest_hint(parser->context, error, &nearest);
  give_up(parser);
}

static HloInstructions parse_instruction_names(Parser *parser) {
  Vec(HloInstruction *) all = {0};
  expect(parser, '{');
  do {
    HloInstruction *named = find_instruction(parser, parse_name(parser, "an instruction's name"));
    vec_push(parser->arena, &all, named);
  } while (list_next(parser, '}'));
  return (HloInstructions){all.items, all.count};
}

static void parse_callees(Parser *parser, HloInstruction *instruction) {
  Vec(HloComputation *) all = {0};
  for (bool more = list_begin(parser, '{', '}'); more; more = list_next(parser, '}'))
    vec_push(parser->scratch, &all, parse_callee(parser));
  hlo_set_callees(instruction, all.items, all.count);
}

// A slot that is never filled is caught as a missing attribute.
static void set_callee(HloInstruction *instruction, size_t slot, HloComputation *callee) {
  HloComputation *slots[2] = {0};
  for (size_t i = 0; i < instruction->callee_count && i < 2; i++)
    slots[i] = instruction->callees[i];
  slots[slot] = callee;
  hlo_set_callees(instruction, slots, slots[1] ? 2 : 1);
}

// For the kinds that end at a closing brace, whatever follows it.
static HloValue parse_or_recall(Parser *parser, const AttributeInfo *info) {
  const char *start = parser->at;
  bool is_hit;
  Known *known = find_known(parser, info->kind, '}', &is_hit);
  if (is_hit) {
    move_to(parser, start + known->text.size);
    return known->value;
  }
  HloValue value = parse_value(parser, info);
  *known = (Known){span_between(start, parser->at), info->kind, value};
  return value;
}

static void parse_attribute(Parser *parser, HloInstruction *instruction, HloAttribute attribute) {
  const AttributeInfo *info = &hlo_attributes[attribute];
  switch (info->kind) {
  case VALUE_METADATA: instruction->metadata = parse_metadata(parser).string; break;
  case VALUE_CALLEE: set_callee(instruction, info->slot, parse_callee(parser)); break;
  case VALUE_CALLEES: parse_callees(parser, instruction); break;
  case VALUE_INTS:
  case VALUE_WINDOW:
  case VALUE_SHARDING:
  case VALUE_FRONTEND: hlo_set(instruction, attribute, parse_or_recall(parser, info)); break;
  case VALUE_INSTRUCTIONS:
    hlo_set(instruction, attribute, (HloValue){.instructions = parse_instruction_names(parser)});
    break;
  default: hlo_set(instruction, attribute, parse_value(parser, info)); break;
  }
}

static void require(Parser *parser, const HloInstruction *instruction, const Given *given,
                    HloAttribute attribute) {
  if (!given->has[attribute])
    fail_at(parser, instruction->at, "%s needs the attribute %s",
            hlo_opcode_name(instruction->opcode), hlo_attributes[attribute].name.data);
}

// A conditional's attributes depend on whether it chooses by a pred or by a number.
static void require_branches(Parser *parser, const HloInstruction *conditional,
                             const Given *given) {
  bool by_pred = conditional->operand_count && hlo_operand_shape(conditional, 0)->type == TYPE_PRED;
  if (by_pred) require(parser, conditional, given, ATTR_TRUE_COMPUTATION);
  require(parser, conditional, given, by_pred ? ATTR_FALSE_COMPUTATION : ATTR_BRANCH_COMPUTATIONS);
  if (given->has[ATTR_BRANCH_COMPUTATIONS] &&
      (given->has[ATTR_TRUE_COMPUTATION] || given->has[ATTR_FALSE_COMPUTATION]))
    fail_at(parser, conditional->at, "a conditional's branches are given in two ways");
}

static void require_all(Parser *parser, const HloInstruction *instruction, const Given *given) {
  HloOpcode opcode = instruction->opcode;
  for (const AttributeUse *use = hlo_opcodes[opcode].attributes; use->role != USE_END; use++)
    if (use->role == USE_REQUIRED) require(parser, instruction, given, use->attribute);
  if (opcode == HLO_CONDITIONAL) require_branches(parser, instruction, given);
  if (opcode == HLO_BROADCAST && instruction->operand_count &&
      !shape_is_scalar(hlo_operand_shape(instruction, 0)))
    require(parser, instruction, given, ATTR_DIMENSIONS);
}

// Which of an instruction and the one it wraps a key belongs to; NULL if to neither.
static const AttributeUse *find_owner(HloInstruction **owner, HloInstruction *wrapped, Span key) {
  const AttributeUse *use = find_use(hlo_common_attributes, key);
  if (!use && wrapped) {
    use = find_use(hlo_opcodes[wrapped->opcode].attributes, key);
    if (use) *owner = wrapped;
  }
  if (use) return use;
  use = find_use(hlo_opcodes[(*owner)->opcode].attributes, key);
  return use && wrapped && use->attribute == ATTR_CALLS ? NULL : use;
}

void parse_attributes(Parser *parser, HloInstruction *instruction, HloInstruction *wrapped,
                      bool takes_attributes) {
  Given given = {0};
  while (takes_attributes && accept(parser, ',')) {
    Span key = parse_key(parser);
    HloInstruction *owner = instruction;
    const AttributeUse *use = find_owner(&owner, wrapped, key);
    if (!use) fail_on_key(parser, (wrapped ? wrapped : instruction)->opcode, key);
    if (given.has[use->attribute]) fail_at(parser, key.data, "%.*s is given twice", SPAN_ARGS(key));
    given.has[use->attribute] = true;
    parse_attribute(parser, owner, use->attribute);
  }
  require_all(parser, wrapped ? wrapped : instruction, &given);
}
