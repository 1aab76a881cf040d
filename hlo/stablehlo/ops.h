// StableHLO's ops and types beside HLO's. The reader and the printer both follow these tables.
#ifndef TFPREP_HLO_STABLEHLO_OPS_H
#define TFPREP_HLO_STABLEHLO_OPS_H

#include "hlo/ir/instruction.h"

enum { NEWEST_MINOR_VERSION = 13 }; // JAX 0.9 writes 1.13.

#define STABLEHLO_SERIALIZING_HINT                                                                 \
  "serialise it with jaxlib.mlir.dialects.stablehlo.serialize_portable_artifact_str(module, "      \
  "\"1.13.0\")"

typedef struct {
  const char *name; // NULL if StableHLO lacks the type.
  uint8_t code;     // In VHLO's bytecode.
} StablehloType;

extern const StablehloType stablehlo_types[TYPE_COUNT];

// How an attribute of an op holds one of the instruction's, or a part of one.
typedef enum {
  FIELD_OWN, // The op's own code reads it, or nothing does.
  FIELD_INT,
  FIELD_INT32,
  FIELD_BOOL,
  FIELD_UNIT, // A boolean that text gives by its name alone.
  FIELD_FLOAT,
  FIELD_STRING,
  FIELD_ENUM, // Its values are HLO's.
  FIELD_PRECISIONS,
  FIELD_INTS,
  FIELD_AXIS,      // The one item of a list.
  FIELD_COLUMN,    // One member of each record of a window, a slice or a padding.
  FIELD_FLAGS,     // Likewise, as booleans.
  FIELD_EDGES,     // Two neighbouring members of each.
  FIELD_CONV_AXIS, // A member of ConvDims.
  FIELD_CONV_AXES,
  FIELD_CHANNEL,
  FIELD_GROUPS,
  FIELD_PAIRS,
  FIELD_DIMS, // The result's dimensions.
} FieldKind;

typedef struct {
  const char *name; // NULL ends a list.
  FieldKind kind;
  HloAttribute attribute;
  uint8_t offset;       // Of its member.
  uint8_t version;      // The one version of the op that has it, or 0 for all.
  uint8_t from_end;     // It is no attribute, but this operand, counted from the last as 1.
  bool is_grouped;      // Text has it inside the op's `group`.
  const char *mnemonic; // Of an enumeration.
} StablehloField;

// Which code imports an op. Most are one instruction with the same operands.
typedef enum {
  IMPORT_PLAIN,
  IMPORT_WITH_TYPE,  // The instruction takes its element type from the op's result,
  IMPORT_WITH_SHAPE, // or its whole shape.
  IMPORT_ALL_TO_ALL,
  IMPORT_BARRIER,
  IMPORT_BRANCH,
  IMPORT_BROADCAST,
  IMPORT_CALL,
  IMPORT_CONSTANT,
  IMPORT_CONVERT,
  IMPORT_CUSTOM_CALL,
  IMPORT_DIMENSION_SIZE,
  IMPORT_DOT,
  IMPORT_INFEED,
  IMPORT_LOOP,
  IMPORT_OUTFEED,
  IMPORT_RANDOM_BITS,
  IMPORT_RESHAPE,
  IMPORT_RUN_TIME_SLICE,
  IMPORT_SELECT,
  IMPORT_STRUCTURE, // A function or a return, which no region holds among its steps.
  IMPORT_COUNT
} ImportKind;

typedef struct StablehloOp {
  const char *name;
  HloOpcode opcode;
  int newest_version;
  const StablehloField *fields; // Attributes in the order of their names, as the bytecode has them.
  ImportKind import;
  const char *group; // What opens the grouped fields in text.
} StablehloOp;

// From VHLO's name for it, such as "gather_v2". NULL if there is no such op or version.
const StablehloOp *stablehlo_op_named(Span name, int *version);
// The op that stands for an opcode, or NULL.
const StablehloOp *stablehlo_op_for(HloOpcode opcode);

// What StableHLO lacks and its companion CHLO has. An artifact holds it as a custom call.
typedef struct {
  const char *target, *chlo_name; // No name for one that only takes its sizes as operands.
  StablehloOp op;
} ChloOp;

const ChloOp *chlo_op_called(Span target);
const ChloOp *chlo_op_for(HloOpcode opcode);

#endif
