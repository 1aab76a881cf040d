// MLIR's bytecode, as far as a portable artifact uses it. The operations are read at once;
// attributes and types stay as their bytes until they are asked for. A fault sets `at` and unwinds
// through the builder, as builder_fail does.
#ifndef TFPREP_HLO_STABLEHLO_BYTECODE_H
#define TFPREP_HLO_STABLEHLO_BYTECODE_H

#include "hlo/build/builder.h"

#define MLIR_MAGIC SPAN("ML\xefR")

// An attribute or a type, and what it has been read as.
typedef struct MlirEntry {
  Span bytes;
  enum { DIALECT_OTHER, DIALECT_BUILTIN, DIALECT_VHLO } dialect; // Other, too, if it is text.
  const Shape *shape;
  size_t nested_count; // The shapes in a tuple,
  int height;          // and how deep they go.
  struct MlirEntry **items;
  size_t item_count;
  Table *by_key; // Of a large dictionary.
  const Literal *elements;
  Span metadata; // Of a location.
  const Sharding *sharding;
  const FrontendAttributes *frontend;
} MlirEntry;

typedef struct {
  MlirEntry **items;
  size_t count;
} MlirEntries;

typedef struct {
  Span dialect, name;
  const struct StablehloOp *row; // NULL if tfprep does not know it.
  int version;
} MlirOpName;

typedef struct MlirOp MlirOp;

// A region of one block. Values are numbered through the whole module: this region's, with those of
// the regions inside it, run from `first_value`, which is its first argument, up to `end_value`.
typedef struct {
  MlirEntries argument_types;
  MlirOp *ops;
  size_t op_count;
  size_t first_value, end_value;
} MlirRegion;

struct MlirOp {
  const MlirOpName *name;
  const char *at;
  MlirEntry *location, *dictionary; // The dictionary may be NULL.
  Span properties;                  // From bytecode version 5, these hold the op's own attributes.
  MlirEntries result_types;
  size_t first_result;
  size_t *operands, operand_count;
  MlirRegion *regions;
  size_t region_count;
};

typedef struct {
  Builder *builder;
  Arena *arena;
  const char *at; // The byte that is to blame for a failure.
  uint64_t format_version;
  Span *strings, *properties;
  MlirEntry *attributes, *types;
  MlirOpName *op_names;
  size_t string_count, property_count, attribute_count, type_count, op_name_count;
  MlirOp *module;
} Artifact;

// bytecode.c. The caller has set the builder and the arena.
void artifact_read(Artifact *artifact, Span bytes);

typedef struct {
  Artifact *artifact;
  Span rest;
} Cursor;

PRINTF_LIKE(2) _Noreturn void cursor_fail(const Cursor *cursor, const char *format, ...);
Span take_bytes(Cursor *cursor, uint64_t count);
uint64_t take_varint(Cursor *cursor);
int64_t take_signed(Cursor *cursor);
size_t take_count(Cursor *cursor); // Of things that take at least a byte each.
Span take_string(Cursor *cursor);
MlirEntry *take_attribute(Cursor *cursor);
MlirEntry *take_type(Cursor *cursor);
MlirEntry *take_optional_attribute(Cursor *cursor);

// attributes.c. Each fails on an entry of another kind.

// A dimension that the type leaves open is dynamic, and unbounded unless the type gives a bound.
const Shape *mlir_shape(Artifact *artifact, MlirEntry *type);
int64_t mlir_int(Artifact *artifact, const MlirEntry *attribute); // Also a boolean or an enum.
double mlir_float(Artifact *artifact, const MlirEntry *attribute);
bool mlir_is_string(Artifact *artifact, const MlirEntry *attribute);
Span mlir_string(Artifact *artifact, const MlirEntry *attribute);
// Of an array; or of a dictionary, its keys and values in turn.
MlirEntries mlir_items(Artifact *artifact, MlirEntry *attribute);
// NULL if the dictionary is NULL or lacks the key.
MlirEntry *mlir_find(Artifact *artifact, MlirEntry *dictionary, const char *key);

typedef struct {
  const Shape *shape;
  const Literal *elements; // A scalar, if the tensor repeats it.
} MlirTensor;

MlirTensor mlir_tensor(Artifact *artifact, MlirEntry *attribute);

// What a location says, each part empty or zero if it does not.
typedef struct {
  Span name, file;
  uint64_t line;
} MlirPlace;

MlirPlace mlir_place(Artifact *artifact, const MlirEntry *location);

#endif
