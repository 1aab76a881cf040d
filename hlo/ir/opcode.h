// The opcodes, and what opcodes.def says of each.
#ifndef TFPREP_HLO_IR_OPCODE_H
#define TFPREP_HLO_IR_OPCODE_H

#include "hlo/ir/attribute.h"

typedef enum {
#define OPCODE(id, ...) HLO_##id,
#include "hlo/ir/opcodes.def"
  HLO_OPCODE_COUNT
} HloOpcode;

enum { VARIADIC = -1 };

// An opcode's traits.
enum {
  OPCODE_ELEMENTWISE = 1,
  OPCODE_COLLECTIVE = 2,
  OPCODE_ASYNC = 4,       // async-start, async-update and async-done.
  OPCODE_NEEDS_SHAPE = 8, // Text must give the result shape.
  OPCODE_NEWER = 16,      // TensorFlow 2.19's XLA does not have it.
  OPCODE_EFFECT = 32,     // It does more than give its result: see hlo_has_effect.
  OPCODE_PAIRED = 64,     // It starts, continues or ends work, and means nothing without the rest.
};

// How an opcode uses an attribute.
typedef enum {
  USE_END,
  USE_OPTIONAL, // Printed unless it has its default value.
  USE_PRINTED,  // Optional, and always printed.
  USE_REQUIRED,
  USE_OPERAND, // Written between the parentheses.
  USE_READ,    // Text may give it; it is printed under another name or not at all.
  USE_PROTO,   // Only a proto has it.
} AttributeRole;

typedef struct {
  uint8_t attribute; // HloAttribute
  uint8_t role;      // AttributeRole
} AttributeUse;

typedef struct {
  Span name;
  int arity;
  unsigned traits;
  const AttributeUse *attributes; // In printing order, up to a USE_END.
} OpcodeInfo;

extern const OpcodeInfo hlo_opcodes[HLO_OPCODE_COUNT];
// The attributes that any instruction may have.
extern const AttributeUse hlo_common_attributes[];

static inline const char *hlo_opcode_name(HloOpcode opcode) {
  return hlo_opcodes[opcode].name.data;
}
static inline bool hlo_opcode_is(HloOpcode opcode, unsigned traits) {
  return (hlo_opcodes[opcode].traits & traits) != 0;
}
// HLO_OPCODE_COUNT if no opcode has this name.
HloOpcode hlo_opcode_from_name(Span name);

// These are also associative, but for rounding.
static inline bool hlo_opcode_is_commutative(HloOpcode opcode) {
  return opcode == HLO_ADD || opcode == HLO_MULTIPLY || opcode == HLO_MAXIMUM ||
         opcode == HLO_MINIMUM || opcode == HLO_AND || opcode == HLO_OR || opcode == HLO_XOR;
}

#endif
