// A lowered model's parameters and results, in the Config's own terms.
#ifndef TFPREP_TF2XLA_INTERFACE_H
#define TFPREP_TF2XLA_INTERFACE_H

#include "hlo/load.h"
#include "tf2xla/config.h"

typedef struct {
  Role role;
  Span name;   // For generated code; may be empty.
  Span tensor; // The user's "node:port", or a variable's node.
  bool readonly;
  const Shape *shape;
} InterfaceArray;

typedef Vec(InterfaceArray) InterfaceArrays;

// The feeds and then the variables; the fetches and then the variables that are not read-only.
typedef struct {
  InterfaceArrays parameters, results;
} Interface;

// Of a module that was lowered with this Config. Returns false after reporting a signature that the
// Config cannot have led to.
bool interface_of(Arena *arena, const Config *config, const HloSignature *signature,
                  Interface *interface);

// Appends the JSON of docs/build-rules.md.
void interface_print_json(Buffer *out, const Interface *interface);

#endif
