// The pieces of StableHLO text below an op.
#ifndef TFPREP_HLO_STABLEHLO_SYNTAX_H
#define TFPREP_HLO_STABLEHLO_SYNTAX_H

#include "hlo/stablehlo/ops.h"

void mlir_print_string(Buffer *out, Span bytes);
// Of an array or a token.
void mlir_print_type(Buffer *out, const Shape *shape);
// An array's values, and then its type.
void mlir_print_elements(Buffer *out, const Literal *literal, bool elides);

// A dictionary that is written an entry at a time, and not at all if it stays empty.
typedef struct {
  Buffer *out;
  bool is_open;
} MlirDictionary;

void mlir_entry(MlirDictionary *dictionary, const char *start);
void mlir_close(const MlirDictionary *dictionary);
void mlir_add_fields(MlirDictionary *dictionary, const StablehloOp *row,
                     const HloInstruction *instruction);
void mlir_add_sharding(MlirDictionary *dictionary, const Sharding *sharding); // It may be NULL.
void mlir_add_frontend_attributes(MlirDictionary *dictionary, FrontendAttributes attributes);

// expressible.c. The part of an instruction that StableHLO has no way to say, or NULL.
const char *stablehlo_gap(const HloInstruction *instruction);

#endif
