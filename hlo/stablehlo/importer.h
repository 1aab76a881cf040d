// What the parts of the importer share.
#ifndef TFPREP_HLO_STABLEHLO_IMPORTER_H
#define TFPREP_HLO_STABLEHLO_IMPORTER_H

#include "base/report/diagnostic.h"
#include "hlo/build/control.h"
#include "hlo/build/dims.h"
#include "hlo/stablehlo/bytecode.h"
#include "hlo/stablehlo/import.h"
#include "hlo/stablehlo/ops.h"

typedef struct {
  const MlirOp *op;
  Span name;
  size_t call_sites;
  Table callees; // What it has been built as, by the arguments that this suits.
} MlirFunction;

// The values of one function while it is built.
typedef struct {
  Value *values;
  size_t first, end;
  size_t first_reachable; // A reducer cannot capture the values before its own.
} Bindings;

typedef struct {
  Artifact artifact;
  Builder *builder;
  const StablehloCall *call; // NULL for a module of its own.
  Span outer_metadata;
  Table functions;
  Bindings bindings;
  const MlirOp *current; // For messages.
  size_t steps_left;
  int depth;
  bool uses_shardy;
} Importer;

// One op on its way into the builder.
typedef struct {
  Importer *importer;
  Artifact *artifact;
  Builder *builder;
  const MlirOp *op;
  const StablehloOp *row; // Another than the op's, for a custom call that stands for a plain op.
  MlirEntry *dictionary;  // Then its attributes are here.
  Values operands;
} Import;

#define refuse_op(import, ...) builder_fail((import)->builder, __VA_ARGS__)
static inline const char *quoted_in(const Import *import, Span text) {
  return quoted(arena_context(import->builder->arena), text);
}

// functions.c: functions, regions and control flow.
MlirFunction *find_functions(Importer *importer); // Gives the main one.
MlirFunction *function_named(const Import *import, const MlirEntry *name);
Values import_function(Importer *importer, const MlirFunction *function, Values arguments);
// A region or a function on scalars, as a computation of its own.
Scope *import_reducer(Importer *importer, const MlirRegion *region, const MlirFunction *function);
Values import_branch(Import *import);
Values import_call(Import *import);
Values import_loop(Import *import);

// instructions.c: the other ops.
Values import_op(Import *import);
Values import_as_instruction(Import *import, const Shape *shape);
const Shape *declared_shape(const Import *import, size_t result);
// Of all the results: a tuple, unless there is one.
const Shape *declared_results(const Import *import);
void require_operands(const Import *import, size_t least, size_t most);

// custom_calls.c
Values import_custom_call(Import *import);

// fields.c: attributes.
MlirEntry *find_attribute(Artifact *artifact, const MlirOp *op, const char *name); // Or NULL.
MlirEntry *op_attribute(const Import *import, const char *name);
Ints attribute_ints(const Import *import, const char *name);
Ints known_ints(const Import *import, Value value, const char *what);
// The operands that stay operands, and the dimensions that another gives, if it does.
Values kept_operands(const Import *import);
bool given_dims(const Import *import, Ints *dims);
void set_fields(const Import *import, HloInstruction *instruction);
// The sharding and the frontend attributes in an op's or an argument's dictionary.
void set_annotations(Importer *importer, MlirEntry *dictionary, HloInstruction *instruction);
const Sharding *find_sharding(Importer *importer, MlirEntry *dictionary);
Span metadata_of(Importer *importer, MlirEntry *location);

#endif
