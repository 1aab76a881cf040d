// The plan of a computation: its steps in order, with its loops and branches in line, and where
// each value lies.
#ifndef TFPREP_AOT_PLAN_PLAN_H
#define TFPREP_AOT_PLAN_PLAN_H

#include "aot/plan/call.h"

enum { WORKSPACE_ALIGNMENT = 64 };

typedef enum { SPACE_WORKSPACE, SPACE_ARGUMENT, SPACE_RESULT, SPACE_CONSTANT } MemorySpace;

// Times at which a value is needed, with both ends included. Step N reads at 2N, and writes at
// 2N + 1.
typedef struct {
  int64_t first, last;
} LiveRange;

// One array of one instruction's value, or a copy of it.
typedef struct LogicalBuffer {
  MemorySpace space;
  int64_t index; // Of the argument or result, or the offset in the workspace.
  const Literal *literal;
  ElementType type;
  int64_t bytes;
  const HloInstruction *origin; // NULL for a copy, and for scratch memory.
  Ints origin_index;
  struct LogicalBuffer *shares; // The one whose memory it has, or NULL. See buffer_home.
  Vec(LiveRange) ranges;
  int64_t defined_at; // When it was last written.
} LogicalBuffer;

typedef Vec(LogicalBuffer *) LogicalBuffers;

typedef enum { ACTION_CALL, ACTION_COPY, ACTION_LOOP, ACTION_BRANCH } ActionKind;

typedef struct Action Action;
typedef Vec(Action *) Actions;

struct Action {
  ActionKind kind;
  const HloInstruction *instruction;
  const KernelCall *call;
  // A call has one for each argument, NULL for weights. A copy has its target, then its source. A
  // loop or a branch has what it tests.
  LogicalBuffer **buffers;
  Actions *blocks; // A loop's condition and body, or the branches.
  size_t block_count;
};

// A result that may be the same pointer as an argument. Both count arrays, with tuples flattened.
typedef struct {
  size_t result, argument;
} SharedPointer;

typedef struct {
  const HloComputation *computation;
  KernelCall *const *calls; // By computation, then by instruction, for each fusion and call.
  const SharedPointer *shared;
  size_t shared_count;
} PlanRequest;

typedef struct {
  Actions actions;
  LogicalBuffers buffers;
  int64_t workspace_bytes; // From an aligned start.
} MemoryPlan;

// The arrays in a shape, with tuples flattened and tokens left out.
size_t array_count(const Shape *shape);

// The computations must be scheduled. Returns NULL after reporting.
MemoryPlan *plan_memory(Arena *arena, PlanRequest request);

// The buffer that says where this one is.
LogicalBuffer *buffer_home(LogicalBuffer *buffer);

// allocate.c

// Sorts the ranges, and joins those that touch.
void buffer_normalize(LogicalBuffer *buffer);

// Has two buffers share their memory, if they are never needed at once.
void buffers_coalesce(Arena *arena, LogicalBuffer *a, LogicalBuffer *b);

// Gives an offset to each that has memory of its own in the workspace, and returns the size of
// that.
int64_t buffers_place(Arena *arena, LogicalBuffers buffers);

#endif
