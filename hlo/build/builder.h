// Builds a module a value at a time, inferring each shape with the verifier's rules.
//
// The first error ends the work: the builder remembers it and unwinds to builder_try. So code that
// builds needs no checks, and never runs on past a fault.
#ifndef TFPREP_HLO_BUILD_BUILDER_H
#define TFPREP_HLO_BUILD_BUILDER_H

#include "hlo/analysis/equality.h"

// The result of an instruction. Values, and all lists that these functions return, last as long
// as the module. Lists that they are given are copied.
typedef struct ValueNode *Value;

typedef struct {
  const Value *items;
  size_t count;
} Values;

// A list that lives until the end of the enclosing block.
#define VALUES(...) ((Values){(const Value[]){__VA_ARGS__}, COUNT_OF(((Value[]){__VA_ARGS__}))})
#define NO_VALUES ((Values){0})
#define VALUES_OF(vec) ((Values){(vec).items, (vec).count})

typedef Vec(Value) ValueVec;

// A computation under construction, or finished.
typedef struct Scope Scope;

typedef struct {
  Arena *arena; // The module's.
  HloModule *module;
  Span metadata;            // Given to each new instruction,
  const char *at;           // as is this place in the module's input,
  const Sharding *sharding; // and this too, unless it is NULL.
  const char *error, *hint; // Why builder_try last returned false. Either may be NULL.

  Arena *nodes; // Holds the instructions themselves. Only a rewriter has it apart from `arena`.
  bool is_rewriting; // Effects are kept though unused, and no constant is ever captured.
  Scope *scope;      // Where new instructions go.
  jmp_buf *escape;
  Table reducers;
  HloInterner computations;
  int64_t folded_bytes;
  Table assumptions, intervals; // See hlo/build/interval.h.
} Builder;

// Starts in the entry computation.
Builder *builder_new(Arena *arena, Span module_name);

// Starts in no computation, for a module that is to stand in for `old`: see hlo/passes/rewrite.h.
Builder *builder_new_rewriting(Arena *arena, Arena *nodes, const HloModule *old);

// Calls `work`, and returns false if it failed. All building happens inside it. Calls may nest.
bool builder_try(Builder *builder, void (*work)(void *state), void *state);

PRINTF_LIKE(2) _Noreturn void builder_fail(Builder *builder, const char *format, ...);

// Fails with no error of its own, for when the cause has been reported already.
_Noreturn void builder_abandon(Builder *builder);

// Fails if calls, branches and loops are this deep, and that is past the limit.
void check_nesting(Builder *builder, int depth);

// Ends the entry computation, drops all that `root` does not need, and names what is left.
HloModule *builder_finish(Value root);

// The next parameter of the current computation. `origin` names it to one who needs a constant.
Value parameter(Builder *builder, const Shape *shape, const char *origin);

// Fails unless the dimensions are a possible array's.
const Shape *array_shape(Builder *builder, ElementType type, Ints dims);

Builder *builder_of(Value value);
static inline HloInstruction *instruction_of(Value value) { return (HloInstruction *)value; }
static inline HloOpcode opcode_of(Value value) { return instruction_of(value)->opcode; }
static inline Value operand_of(Value value, size_t index) {
  return (Value)instruction_of(value)->operands[index];
}
static inline Values operands_of(Value value) {
  return (Values){(const Value *)instruction_of(value)->operands,
                  instruction_of(value)->operand_count};
}
static inline const Shape *shape_of(Value value) { return instruction_of(value)->shape; }
static inline ElementType type_of(Value value) { return shape_of(value)->type; }
static inline Ints dims_of(Value value) { return shape_of(value)->dims; }
static inline int64_t rank_of(Value value) { return (int64_t)dims_of(value).count; }
static inline int64_t element_count(Value value) { return shape_element_count(shape_of(value)); }
static inline bool has_kind(Value value, unsigned kinds) { return type_is(type_of(value), kinds); }

// Throughout the builder, a single axis may be negative, to count from the end; lists may not.
// This gives it counted from the start, and fails if the value has no such axis.
int64_t axis_of(Value value, int64_t axis);
static inline int64_t dim(Value value, int64_t axis) {
  return dims_of(value).items[axis_of(value, axis)];
}

// "f32[2,3]", for messages.
const char *shape_text(Value value);

// For an opcode that has no helper: start the instruction, set its attributes and callees through
// instruction_of, and finish it. `shape` is as hlo_infer_shape wants it, and mostly NULL.
Value value_start(Builder *builder, HloOpcode opcode, Values operands, const Shape *shape);
void value_set_callees(Value value, Scope *const *callees, size_t count);
Value value_finish(Value value);

// Whether a value is made by this opcode, and may be looked past: it is regular, as
// hlo/build/copy.h has it, or has no sharding but the builder's.
bool is_plain(Value value, HloOpcode opcode);

Value tuple(Builder *builder, Values elements);
Value tuple_element(Value value, size_t index);

// The elements of a tuple, or else the one value.
Values untuple(Value value);

#endif
