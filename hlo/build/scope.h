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
  Value alias;        // What a capture, or a parameter in its first call, stands for outside.
  const char *origin; // What this is, if it varies at run time though no operand does.
  Value checked;      // Of a variable in a loop's body: the same one in its condition.
  bool is_constant;   // It can be folded.
  bool was_folded;    // Folding has looked through it to its alias.
  bool is_live;
  bool is_irregular, has_irregular_shape; // Of a copy: see hlo/build/copy.h.
  bool is_simplified;                     // A rewriter's local passes have been through it.
  uint32_t user_count;                    // As a rewriter expects it.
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
  int depth, height; // The scopes around it, and the longest chain of its callees.
  bool is_listed;
  const Sharding *outer_sharding; // The builder's, while this scope is the current one.
  Value predicate;                // Of a loop's condition: its result.
  ValueVec parameters;
  ValueVec kept;  // What stays though no result needs it, in order, until it is marked.
  Table captured; // From an outer value's address to the element that has it as its alias.
  Table constants;
};

static inline Scope *scope_of(Value value) { return (Scope *)value->instruction.parent; }

// A table's key for a pointer variable.
#define ADDRESS_KEY(pointer) ((Span){(const char *)&(pointer), sizeof(pointer)})

// Makes a new scope, inside the current one, the current one.
Scope *scope_open(Builder *builder, ScopeKind kind, Span name);
void scope_enter(Scope *scope);
void scope_leave(Scope *scope);

// Adds what is kept, the roots, and all that they need, to the scope's computation, and sets
// `is_live` on them.
void scope_mark(Scope *scope, Values roots);

void scope_keep(Value value);
void scope_finish(Scope *scope, Value root);

// A value as the current scope sees it: itself, a copy of a light constant, or a capture.
Value value_here(Value value);

// An element of a capturing scope's parameter, whose index is set when the scope is finished.
Value scope_element(Scope *scope, const Shape *shape);

// A copy of a small or repeated constant in the current scope, or NULL for any other value. To a
// rewriter every constant is small, since the copy shares its bytes.
Value copy_light_constant(Value value);

// If `x` is a broadcast scalar, that scalar broadcast to `dims`; else NULL.
Value value_rebroadcast(Value x, Ints dims);

// Lists in the module the computations that `entry` needs, each after its callees.
void list_computations(Scope *entry);

#endif
