// What the two halves of the module reader share.
#ifndef TFPREP_HLO_SERIAL_READER_H
#define TFPREP_HLO_SERIAL_READER_H

#include "hlo/ir/loading.h"
#include "hlo/serial/attributes.h"
#include "hlo/serial/fields.h"
#include "hlo/serial/id_map.h"

enum { KNOWN_SHAPE_SLOTS = 256 };

typedef struct {
  Context *context;
  Arena *arena, *scratch;
  HloModule *module;
  IdMap computations;
  Vec(IdMap) instructions; // By computation, the one being read last.
  Vec(HloInstruction *) operands;
  FieldSet understood[8];   // Of HloInstructionProto, by wire type.
  InstructionFields fields; // Of the instruction being read.
  KnownValues known_values;
  Vec(Span) payloads;  // Strings that instructions share, by id.
  bool needs_payloads; // Something that is only carried along refers to one.
  // A module repeats a few shapes very often.
  struct {
    Span wire;
    const Shape *shape;
  } known_shapes[KNOWN_SHAPE_SLOTS];
} Reader;

// The newer XLA puts the computation's id in the upper half of an instruction's, and looks only at
// the lower.
static inline uint64_t local_id(int64_t id) { return (uint32_t)id; }

// Reports at a place in the wire bytes. Returns false.
PRINTF_LIKE(3) bool reader_refuse(const Reader *reader, const char *at, const char *format, ...);

void reader_learn_fields(Reader *reader);
// Appends the instruction to the computation. Returns false after reporting.
bool read_instruction(Reader *reader, HloComputation *computation, Span wire);

#endif
