// Checks of buffers, the newer XLA's arrays that are changed in place. Custom calls make, update
// and release them; tuples, loops and calls only carry them; and each state of one has one writer.
#include "hlo/verify/verifier.h"

bool shape_has_buffer(const Shape *shape) {
  if (shape->type == TYPE_BUFFER) return true;
  for (size_t i = 0; i < shape->element_count; i++)
    if (shape_has_buffer(shape->elements[i])) return true;
  return false;
}

static bool is_buffer(const Shape *shape) { return shape->type == TYPE_BUFFER; }

// The entry for an element of the result, or of an operand.
static TableEntry *entry_for(Verifier *verifier, Table *table, int64_t operand, Ints index) {
  return table_entry(table, arena_format(verifier->scratch, "%" PRId64 "%s", operand,
                                         ints_string(verifier->scratch, index)));
}

enum { RESULT = -1 };

typedef struct {
  const HloInstruction *call;
  Table once, twice; // The elements that aliases name.
  Vec(int64_t) path;
} AliasWalk;

static void note_alias(Verifier *verifier, AliasWalk *walk, int64_t operand, Ints index) {
  TableEntry *entry = entry_for(verifier, &walk->once, operand, index);
  if (entry->value) entry = entry_for(verifier, &walk->twice, operand, index);
  entry->value = walk;
}

static bool verify_aliased(Verifier *verifier, AliasWalk *walk, int64_t operand,
                           const Shape *shape) {
  if (is_buffer(shape)) {
    Ints index = {walk->path.items, walk->path.count};
    return VERIFY(verifier, walk->call,
                  entry_for(verifier, &walk->once, operand, index)->value &&
                      !entry_for(verifier, &walk->twice, operand, index)->value,
                  "output_to_operand_aliasing should name each buffer of its %s once",
                  operand == RESULT ? "result" : "operands");
  }
  for (size_t i = 0; i < shape->element_count; i++) {
    vec_push(verifier->scratch, &walk->path, (int64_t)i);
    if (!verify_aliased(verifier, walk, operand, shape->elements[i])) return false;
    walk->path.count--;
  }
  return true;
}

static bool verify_update(Verifier *verifier, const HloInstruction *call, Aliases aliases) {
  AliasWalk walk = {call, {.arena = verifier->scratch}, {.arena = verifier->scratch}, {0}};
  for (size_t i = 0; i < aliases.count; i++) {
    note_alias(verifier, &walk, RESULT, aliases.items[i].output_index);
    note_alias(verifier, &walk, aliases.items[i].operand, aliases.items[i].operand_index);
  }
  for (uint32_t i = 0; i < call->operand_count; i++)
    if (!verify_aliased(verifier, &walk, i, hlo_operand_shape(call, i))) return false;
  return verify_aliased(verifier, &walk, RESULT, call->shape);
}

// The shape rule has compared the two sides of each alias.
static bool verify_custom_call(Verifier *verifier, const HloInstruction *call) {
  Span target = hlo_get(call, ATTR_CUSTOM_CALL_TARGET).string;
  Aliases aliases = hlo_get(call, ATTR_OUTPUT_ALIASING).aliases;
  const Shape *result = call->shape;
  const Shape *input =
      call->operand_count == 1 && aliases.count == 1 ? hlo_operand_shape(call, 0) : NULL;
  if (span_is(target, "CreateBuffer"))
    return VERIFY(verifier, call, !call->operand_count && is_buffer(result),
                  "CreateBuffer should take nothing and give a buffer");
  if (span_is(target, "Pin"))
    return VERIFY(verifier, call, input && shape_is_array(input) && is_buffer(result),
                  "Pin should take one array and give a buffer that aliases it");
  if (span_is(target, "Unpin"))
    return VERIFY(verifier, call, input && is_buffer(input) && shape_is_array(result),
                  "Unpin should take one buffer and give an array that aliases it");
  return verify_update(verifier, call, aliases);
}

static bool may_carry_buffers(const HloInstruction *instruction) {
  HloOpcode opcode = instruction->opcode;
  if (opcode == HLO_PARAMETER) return instruction->parent != instruction->parent->module->entry;
  FrontendAttributes attributes = hlo_get(instruction, ATTR_FRONTEND_ATTRIBUTES).frontend;
  if (opcode == HLO_CALL)
    return frontend_attribute_find(attributes, SPAN("_xla_stream_annotation")).data != NULL;
  return opcode == HLO_TUPLE || opcode == HLO_GET_TUPLE_ELEMENT || opcode == HLO_WHILE ||
         hlo_opcode_is(opcode, OPCODE_ASYNC);
}

// One state of a buffer, or a tuple with some inside. NULL stands for a value with none.
typedef struct Held {
  struct Held **elements;
  size_t count;
  const HloInstruction *writer;
} Held;

static Held *new_held(Arena *arena, size_t count) {
  Held *held = NEW(arena, Held);
  *held = (Held){NEW_ARRAY(arena, Held *, count), count, NULL};
  return held;
}

static Held *fresh_states(Arena *arena, const Shape *shape) {
  if (is_buffer(shape)) return new_held(arena, 0);
  if (!shape->element_count) return NULL;
  Held *tuple = new_held(arena, shape->element_count);
  for (size_t i = 0; i < tuple->count; i++)
    tuple->elements[i] = fresh_states(arena, shape->elements[i]);
  return tuple;
}

// The states that an instruction gives, from those of the instructions before it.
static Held *states_of(Arena *arena, const HloInstruction *instruction, Held **before) {
  if (instruction->opcode == HLO_GET_TUPLE_ELEMENT) {
    const Held *tuple = before[instruction->operands[0]->index];
    return tuple ? tuple->elements[hlo_int(instruction, ATTR_INDEX)] : NULL;
  }
  if (instruction->opcode != HLO_TUPLE) return fresh_states(arena, instruction->shape);
  if (!instruction->operand_count) return NULL;
  Held *tuple = new_held(arena, instruction->operand_count);
  for (size_t i = 0; i < tuple->count; i++)
    tuple->elements[i] = before[instruction->operands[i]->index];
  return tuple;
}

static bool verify_write(Verifier *verifier, const HloInstruction *writer, Held *held) {
  if (!held || held->writer == writer) return true;
  for (size_t i = 0; i < held->count; i++)
    if (!verify_write(verifier, writer, held->elements[i])) return false;
  const HloInstruction *earlier = held->count ? NULL : held->writer;
  held->writer = writer;
  return VERIFY(verifier, writer, !earlier, "it writes a buffer that %s has already written",
                instruction_label(verifier, earlier));
}

static bool verify_use(Verifier *verifier, const HloInstruction *instruction, Held **states) {
  HloOpcode opcode = instruction->opcode;
  bool returns = opcode == HLO_TUPLE && instruction == instruction->parent->root &&
                 role_of(verifier, instruction->parent)->is_loop_body;
  bool writes = returns || opcode == HLO_CUSTOM_CALL || instruction->callee_count;
  bool has_buffer = shape_has_buffer(instruction->shape);
  for (size_t i = 0; i < instruction->operand_count; i++) {
    if (writes && !verify_write(verifier, instruction, states[instruction->operands[i]->index]))
      return false;
    if (!has_buffer && opcode != HLO_GET_TUPLE_ELEMENT)
      has_buffer = shape_has_buffer(hlo_operand_shape(instruction, i));
  }
  if (opcode == HLO_CUSTOM_CALL) return verify_custom_call(verifier, instruction);
  return VERIFY(verifier, instruction,
                !has_buffer || may_carry_buffers(instruction) ||
                    role_of(verifier, instruction->parent)->async,
                "it cannot take or give a buffer");
}

void verify_buffers(Verifier *verifier, const HloComputation *computation) {
  Held **states = NEW_ARRAY(verifier->scratch, Held *, computation->instructions.count);
  for (size_t i = 0; i < computation->instructions.count; i++) {
    verify_use(verifier, computation->instructions.items[i], states);
    states[i] = states_of(verifier->scratch, computation->instructions.items[i], states);
  }
}
