// What the builder's own files share: the insides of values and scopes.
#ifndef TFPREP_HLO_BUILD_SCOPE_H
#define TFPREP_HLO_BUILD_SCOPE_H

#include "hlo/build/builder.h"

// What folding has found out about a value.
typedef struct {
  const Literal *literal;
  struct FoldFrame *frame; // Of a call: the same for the values of its callee.
} FoldMemo;

struct ValueNode {
  HloInstruction instruction; // First, so that an operand is a Value too.
  FoldMemo memo;
  Value alias;        // A value that this one is known to equal, such as the one it captures.
  const char *origin; // What this is, if it varies at run time though no operand does.
  bool is_constant;   // It can be folded.
  bool was_folded;    // Folding has looked through it to its alias.
  bool is_live;
};

typedef enum {
  SCOPE_CLOSED,    // Sees only its parameters: the entry, a reducer or a function.
  SCOPE_CAPTURING, // Receives outer values in its one tuple parameter: a branch or a loop's part.
} ScopeKind;

struct Scope {
  HloComputation computation; // First, so that a callee is a Scope too.
  Builder *builder;
  Scope *parent;
  ScopeKind kind;
  int depth;
  bool is_random;                 // It, or a callee, draws random numbers.
  const Sharding *outer_sharding; // The builder's, while this scope is the current one.
  ValueVec parameters;
  ValueVec captures; // Each has the parent's value as its alias.
  Table captured;    // The same, by the address of the original.
  Table constants;
};

static inline Scope *scope_of(Value value) { return (Scope *)value->instruction.parent; }
static inline HloOpcode opcode_of(Value value) { return value->instruction.opcode; }
static inline Value operand_of(Value value, size_t index) {
  return (Value)value->instruction.operands[index];
}

// A table's key for a pointer variable.
#define ADDRESS_KEY(pointer) ((Span){(const char *)&(pointer), sizeof(pointer)})

// Makes a new scope, inside the current one, the current one.
Scope *scope_open(Builder *builder, ScopeKind kind, Span name);
void scope_enter(Scope *scope);
void scope_leave(Scope *scope);

// Sets `is_live` on the roots, and on all in their scope that they need.
void scope_mark(Scope *scope, Values roots);

// Drops the dead instructions, and lists the computation in the module.
void scope_finish(Scope *scope, Value root);

// A value as the current scope sees it: itself, a copy of a light constant, or a capture.
Value value_here(Value value);

// An element of a capturing scope's parameter, whose index is set when the scope is finished.
Value scope_element(Scope *scope, const Shape *shape);

// A copy of a small or repeated constant in the current scope, or NULL for any other value.
Value copy_light_constant(Value value);

// If `x` is a broadcast scalar, that scalar broadcast to `dims`; else NULL.
Value value_rebroadcast(Value x, Ints dims);

// Adds a started instruction to its scope, with the shape that it has.
Value value_append(Value value);

void value_set_callees(Value value, Scope *const *callees, size_t count);

// Whether a value is made by this opcode, and has no sharding that looking past it would lose.
static inline bool is_plain(Value value, HloOpcode opcode) {
  return opcode_of(value) == opcode && !hlo_sharding(&value->instruction);
}

#endif
