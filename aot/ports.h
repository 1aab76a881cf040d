// The arrays that a compiled model takes and gives, as its header names them.
#ifndef TFPREP_AOT_PORTS_H
#define TFPREP_AOT_PORTS_H

#include "aot/plan/plan.h"
#include "hlo/rows/rows.h"

typedef enum {
  PORT_PLAIN,
  PORT_STATE, // A variable. As a result, it is the next value of the argument `partner`.
  PORT_SIZES, // The sizes of the result `partner`.
} PortKind;

// How the C++ class shows a port.
typedef struct {
  Span name;         // Empty if it goes only by position.
  size_t order;      // Variables are listed by this, and then as they come.
  bool is_uncounted; // It comes after those that kNumArgs counts.
} ClassPort;

typedef struct {
  Span label; // What the user calls it: any text.
  const Shape *shape;
  PortKind kind;
  size_t partner;
  const Literal *initial; // Of a variable, or NULL for zeros.
  const char *identifier; // Set by ports_name: in lower case, and no other port's.
  ClassPort in_class;
  int64_t row_length; // With several batch sizes, the elements in a row; 0 if it has no rows.
} Port;

static inline int64_t port_row_bytes(const Port *port) {
  return port->row_length * (int64_t)type_size(port->shape->type);
}

typedef Vec(Port) PortList;

// In the order of NAME_invoke.
typedef struct {
  PortList arguments, results;
  // With several batch sizes, the model at each. The ports' shapes are those of the first.
  Vec(BatchModule) batches;
} Ports;

// One for each array of a module's parameters and result, labelled by the module's own names.
Ports ports_of_module(Arena *arena, const HloModule *module);

// Adds those that aot_prepare adds to a module.
void ports_complete(Arena *arena, Ports *ports, bool has_generator);

// Makes identifiers that are safe in C and C++, beside the exported names that start with `prefix`.
void ports_name(Arena *arena, Ports *ports, const char *prefix);

bool ports_have_state(const Ports *ports);

typedef Vec(SharedPointer) SharedPointers;

// The results that may be the same pointer as an argument: the variables, and the module's aliases.
SharedPointers ports_shared(Arena *arena, const Ports *ports, const HloModule *module);

// The nearest C identifier to some text.
const char *identifier_from(Arena *arena, Span text);

#endif
