// Instructions, and the getters and setters of their attributes.
#ifndef TFPREP_HLO_IR_INSTRUCTION_H
#define TFPREP_HLO_IR_INSTRUCTION_H

#include "hlo/ir/opcode.h"

typedef struct HloComputation HloComputation;

typedef struct {
  HloAttribute attribute;
  HloValue value;
} HloAttributeValue;

struct HloInstruction {
  HloOpcode opcode;
  uint32_t index; // In parent->instructions: a key for side tables.
  const Shape *shape;
  HloInstruction **operands;
  HloComputation **callees; // See the slots below; a conditional's are in branch order.
  HloAttributeValue *attributes;
  uint32_t operand_count;
  uint32_t callee_count;
  uint32_t attribute_count;
  HloComputation *parent;
  Span name;      // hlo_module_finish names an instruction that has no name.
  Span metadata;  // An encoded xla.OpMetadata; hlo/ir/metadata.h makes one.
  int64_t id;     // Its id in a proto, if module->has_ids.
  const char *at; // Where it was read from: see hlo_locate.
};

// Slots of `callees`, for the opcodes that have two.
enum { WHILE_BODY = 0, WHILE_CONDITION = 1, SELECT_CALLEE = 0, SCATTER_CALLEE = 1 };

// An instruction for `parent`, with no shape yet; hlo_computation_append adds it. Copies
// `operands`.
HloInstruction *hlo_instruction_new(HloComputation *parent, HloOpcode opcode,
                                    HloInstruction *const *operands, size_t operand_count);
void hlo_set_callees(HloInstruction *instruction, HloComputation *const *callees, size_t count);

static inline const Shape *hlo_operand_shape(const HloInstruction *instruction, size_t index) {
  return instruction->operands[index]->shape;
}

// NULL if the attribute is not set.
static inline const HloValue *hlo_find(const HloInstruction *instruction, HloAttribute attribute) {
  for (uint32_t i = 0; i < instruction->attribute_count; i++) {
    if (instruction->attributes[i].attribute == attribute) return &instruction->attributes[i].value;
  }
  return NULL;
}
static inline bool hlo_has(const HloInstruction *instruction, HloAttribute attribute) {
  return hlo_find(instruction, attribute) != NULL;
}
// An attribute that is not set gives an empty list or NULL: hlo_get(pad, ATTR_PADDING).padding.
static inline HloValue hlo_get(const HloInstruction *instruction, HloAttribute attribute) {
  const HloValue *value = hlo_find(instruction, attribute);
  return value ? *value : (HloValue){0};
}
// An integer, boolean or enumeration; its default if it is not set.
static inline int64_t hlo_int(const HloInstruction *instruction, HloAttribute attribute) {
  const HloValue *value = hlo_find(instruction, attribute);
  return value ? value->integer : hlo_attributes[attribute].fallback;
}
static inline bool hlo_bool(const HloInstruction *instruction, HloAttribute attribute) {
  return hlo_int(instruction, attribute) != 0;
}
static inline Ints hlo_ints(const HloInstruction *instruction, HloAttribute attribute) {
  return hlo_get(instruction, attribute).ints;
}
static inline const Literal *hlo_literal(const HloInstruction *instruction) {
  return hlo_get(instruction, ATTR_LITERAL).literal;
}
static inline const Sharding *hlo_sharding(const HloInstruction *instruction) {
  return hlo_get(instruction, ATTR_SHARDING).sharding;
}
static inline HloInstructions hlo_control_predecessors(const HloInstruction *instruction) {
  return hlo_get(instruction, ATTR_CONTROL_PREDECESSORS).instructions;
}

// Keeps `value` as it is, so what it points to must live as long as the module.
void hlo_set(HloInstruction *instruction, HloAttribute attribute, HloValue value);
void hlo_unset(HloInstruction *instruction, HloAttribute attribute);
void hlo_set_int(HloInstruction *instruction, HloAttribute attribute, int64_t value);
// These copy what they are given.
void hlo_set_ints(HloInstruction *instruction, HloAttribute attribute, Ints ints);
void hlo_set_window(HloInstruction *instruction, Window window);
void hlo_set_conv_dims(HloInstruction *instruction, const ConvDims *dims);

// The COMPARE_FLOAT, COMPARE_SIGNED or COMPARE_UNSIGNED that suits an element type.
int64_t comparison_type_for(ElementType type);
// A compare's own type, or else the one that suits its operands.
int64_t hlo_comparison_type(const HloInstruction *compare);
// The async-start that an async-start, -update or -done belongs to; NULL if its operand is none of
// those. Only the start has a callee, whose root is the wrapped instruction.
const HloInstruction *hlo_async_start(const HloInstruction *instruction);

#endif
