// Prints one instruction, as its opcode's list of attributes directs.
#include "base/format/number.h"
#include "hlo/text/grammar.h"

static void print_name(Buffer *out, Span name) {
  buffer_append_byte(out, '%');
  buffer_append(out, name);
}

static void print_key(Buffer *out, HloAttribute attribute) {
  buffer_append_text(out, ", ");
  buffer_append(out, hlo_attributes[attribute].name);
  buffer_append_byte(out, '=');
}

static void print_callees(Buffer *out, const HloInstruction *instruction, HloAttribute attribute) {
  const AttributeInfo *info = &hlo_attributes[attribute];
  bool is_list = info->kind == VALUE_CALLEES;
  if (info->slot >= instruction->callee_count) return;
  if (instruction->opcode == HLO_CONDITIONAL &&
      is_list ==
          (instruction->operand_count && hlo_operand_shape(instruction, 0)->type == TYPE_PRED))
    return;
  print_key(out, attribute);
  if (!is_list) print_name(out, instruction->callees[info->slot]->name);
  for (size_t i = 0; is_list && i < instruction->callee_count; i++) {
    buffer_append_text(out, i ? ", " : "{");
    print_name(out, instruction->callees[i]->name);
  }
  if (is_list) buffer_append_byte(out, '}');
}

static void print_instruction_names(Buffer *out, HloInstructions instructions) {
  for (size_t i = 0; i < instructions.count; i++) {
    buffer_append_text(out, i ? ", " : "{");
    print_name(out, instructions.items[i]->name);
  }
  buffer_append_byte(out, '}');
}

// Whether leaving out an attribute that is set would say the same.
static bool is_default(const HloInstruction *instruction, HloAttribute attribute, HloValue value) {
  const AttributeInfo *info = &hlo_attributes[attribute];
  if (attribute == ATTR_COMPARISON_TYPE)
    return value.integer == comparison_type_for(hlo_operand_shape(instruction, 0)->type);
  if (attribute == ATTR_CHANNEL_ID || attribute == ATTR_PREFETCH_INDEX) return false;
  switch (info->kind) {
  case VALUE_INT:
  case VALUE_INT32:
  case VALUE_BOOL: return value.integer == info->fallback;
  case VALUE_ENUM: return value.integer == info->fallback || !enum_name(info->names, value.integer);
  case VALUE_ENUMS:
    for (size_t i = 0; i < value.ints.count; i++)
      if (value.ints.items[i]) return false;
    return true;
  case VALUE_WINDOW: return !value.window.count && instruction->opcode != HLO_CUSTOM_CALL;
  case VALUE_METADATA: return !metadata_has_text(value.string);
  case VALUE_CONV_DIMS:
  case VALUE_SHAPE:
  case VALUE_SHAPES:
  case VALUE_LITERAL:
  case VALUE_SHARDING:
  case VALUE_BOOLS:
  case VALUE_ORIGIN: return false;
  default: return !value.list.count; // A list or a string.
  }
}

static void print_attribute(Buffer *out, const HloInstruction *instruction, AttributeUse use,
                            const HloValue *found) {
  const AttributeInfo *info = &hlo_attributes[use.attribute];
  HloValue value = {0};
  if (found) value = *found;
  else value.integer = hlo_int(instruction, use.attribute);
  if (use.role == USE_OPTIONAL && is_default(instruction, use.attribute, value)) return;
  print_key(out, use.attribute);
  if (info->kind == VALUE_INSTRUCTIONS) print_instruction_names(out, value.instructions);
  else print_value(out, info, value);
}

// A bit for each attribute that may be set. Several share one, but it spares most searches.
static uint64_t sketch_attributes(const HloInstruction *instruction) {
  uint64_t sketch = (uint64_t)(instruction->metadata.size > 0) << ATTR_METADATA;
  for (size_t i = 0; i < instruction->attribute_count; i++)
    sketch |= UINT64_C(1) << instruction->attributes[i].attribute % 64;
  return instruction->callee_count ? UINT64_MAX : sketch;
}

static void print_attributes(Buffer *out, const HloInstruction *instruction,
                             const AttributeUse *uses, HloAttribute except) {
  uint64_t sketch = uses->role != USE_END ? sketch_attributes(instruction) : 0;
  for (; uses->role != USE_END; uses++) {
    if (uses->role == USE_OPTIONAL && !(sketch >> uses->attribute % 64 & 1)) continue;
    if (uses->role > USE_REQUIRED || uses->attribute == except) continue;
    ValueKind kind = hlo_attributes[uses->attribute].kind;
    const HloValue *found = kind == VALUE_METADATA ? &(HloValue){.string = instruction->metadata}
                                                   : hlo_find(instruction, uses->attribute);
    if (kind == VALUE_CALLEE || kind == VALUE_CALLEES)
      print_callees(out, instruction, uses->attribute);
    else if (found || uses->role != USE_OPTIONAL) print_attribute(out, instruction, *uses, found);
  }
}

static void print_operands(Buffer *out, const HloInstruction *instruction, bool elides) {
  buffer_append_byte(out, '(');
  if (instruction->opcode == HLO_PARAMETER)
    buffer_append_int(out, hlo_int(instruction, ATTR_PARAMETER_NUMBER));
  if (instruction->opcode == HLO_CONSTANT)
    print_literal(out, hlo_literal(instruction), elides ? MOST_UNELIDED : SIZE_MAX);
  for (size_t i = 0; i < instruction->operand_count; i++) {
    print_separator(out, i);
    print_name(out, instruction->operands[i]->name);
  }
  buffer_append_byte(out, ')');
}

// Whether the wrapped instruction has a note that the start's text would not give back to it.
static bool has_own_notes(const HloInstruction *wrapped, const HloInstruction *start) {
  if (wrapped->metadata.size && !span_equal(wrapped->metadata, start->metadata)) return true;
  for (const AttributeUse *use = hlo_common_attributes; use->role != USE_END; use++) {
    const HloValue *own = hlo_find(wrapped, use->attribute);
    if (!own) continue;
    HloValue shared = hlo_get(start, use->attribute);
    ValueKind kind = hlo_attributes[use->attribute].kind;
    if (kind == VALUE_SHARDING || kind == VALUE_INSTRUCTIONS) return true;
    if (kind == VALUE_FRONTEND ? own->frontend.items != shared.frontend.items
                               : !span_equal(own->string, shared.string))
      return true;
  }
  return false;
}

static bool has_its_own_start(HloOpcode opcode) {
  return opcode == HLO_ALL_GATHER || opcode == HLO_ALL_REDUCE || opcode == HLO_COLLECTIVE_PERMUTE ||
         opcode == HLO_COPY || opcode == HLO_SEND || opcode == HLO_RECV;
}

// `negate-start(x)` can stand for an async-start and its callee only if parsing it gives them back.
bool can_abbreviate(const HloInstruction *start) {
  const HloComputation *callee = start->callees[0];
  const HloInstruction *wrapped = callee->root;
  size_t count = start->operand_count;
  if (callee->instructions.count != count + 1 || callee->parameter_count != count ||
      wrapped->operand_count != count || wrapped->opcode == HLO_CONSTANT ||
      has_its_own_start(wrapped->opcode) || hlo_opcode_is(wrapped->opcode, OPCODE_ASYNC))
    return false;
  for (size_t i = 0; i < count; i++) {
    const HloInstruction *parameter = callee->parameters[i];
    if (wrapped->operands[i] != parameter || parameter->attribute_count > 1 ||
        !shape_equal(parameter->shape, hlo_operand_shape(start, i)))
      return false;
  }
  const Shape *result = shape_at(start->shape, INTS(1));
  return result && shape_equal(result, wrapped->shape) && !has_own_notes(wrapped, start) &&
         !hlo_has(start, ATTR_OUTPUT_ALIASING);
}

void print_instruction(Buffer *out, const HloInstruction *instruction, const PrintOrder *order) {
  const OpcodeInfo *opcode = &hlo_opcodes[instruction->opcode];
  const HloInstruction *start = opcode->traits & OPCODE_ASYNC ? hlo_async_start(instruction) : NULL;
  const HloInstruction *wrapped =
      start && order->abbreviated[start->callees[0]->index] ? start->callees[0]->root : NULL;
  print_name(out, instruction->name);
  buffer_append_text(out, " = ");
  shape_print(out, instruction->shape, true);
  buffer_append_byte(out, ' ');
  if (wrapped) buffer_append(out, hlo_opcodes[wrapped->opcode].name);
  buffer_append(out, span_drop(opcode->name, wrapped ? strlen("async") : 0));
  print_operands(out, instruction, order->elides);
  print_attributes(out, instruction, opcode->attributes, wrapped ? ATTR_CALLS : ATTR_COUNT);
  if (wrapped && instruction == start)
    print_attributes(out, wrapped, hlo_opcodes[wrapped->opcode].attributes, ATTR_COUNT);
  print_attributes(out, instruction, hlo_common_attributes, ATTR_COUNT);
}
