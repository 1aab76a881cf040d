// An instruction's attributes to and from the fields of xla.HloInstructionProto, as attributes.def
// maps them. Metadata, callees and control predecessors are left to the caller, and in writing so
// is a literal.
#ifndef TFPREP_HLO_SERIAL_ATTRIBUTES_H
#define TFPREP_HLO_SERIAL_ATTRIBUTES_H

#include "hlo/ir/module.h"

// Values of xla.Kind.
enum { PROTO_MAY_ALIAS = 1, PROTO_MUST_ALIAS = 2 };

// The field numbers below 128 that a message has.
typedef struct {
  uint64_t words[2];
} FieldSet;

static inline void field_set_add(FieldSet *set, uint32_t number) {
  if (number < 128) set->words[number / 64] |= UINT64_C(1) << number % 64;
}

static inline bool field_set_has(FieldSet set, uint32_t number) {
  return number < 128 && (set.words[number / 64] >> number % 64 & 1);
}

// One instruction's proto, and where in it each field that is present lies.
typedef struct {
  Span wire;
  FieldSet present;
  Span extents[128]; // From a field's first occurrence to the end of its last.
} InstructionFields;

// Values that have been read, by their bytes. Instructions repeat a few of them very often.
typedef struct {
  struct {
    Span wire;
    const AttributeInfo *attribute;
    HloValue value;
  } slots[512];
} KnownValues;

// The field numbers from HloInstructionProto down to an attribute's value.
typedef struct {
  uint8_t numbers[3];
  size_t count; // 0 if a proto has no place for it.
} FieldPath;

FieldPath attribute_path(HloOpcode opcode, HloAttribute attribute);

// The int64_t in a record of VALUE_WINDOW, VALUE_SLICE and the like; 0 for other kinds.
size_t record_width(ValueKind kind);

// The instruction has its shape and operands. Returns what is wrong, or NULL.
const char *attributes_read(HloInstruction *instruction, const InstructionFields *fields,
                            KnownValues *known);
void attributes_write(Buffer *out, const HloInstruction *instruction);

// Parts that modules and fragments have too. Each writer appends a repeated field, or all the
// fields of its message.
FrontendAttributes frontend_attributes_read(Arena *arena, Span wire);
void frontend_attributes_write(Buffer *out, FrontendAttributes attributes);
Aliases aliases_read(Arena *arena, Span wire, uint32_t number);
void aliases_write(Buffer *out, uint32_t number, Aliases aliases, bool of_module);
void records_write(Buffer *out, uint32_t number, ValueKind kind, HloValue value);
void conv_dims_write(Buffer *out, const ConvDims *dims);

#endif
