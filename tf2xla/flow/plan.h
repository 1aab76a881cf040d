// The structure of a graph's control flow, which three passes find in turn:
//
//   frames.c  which loop each node is in
//   guards.c  under which values of the predicates it runs
//   blocks.c  an order in which nodes under one guard stand together
#ifndef TFPREP_TF2XLA_FLOW_PLAN_H
#define TFPREP_TF2XLA_FLOW_PLAN_H

#include "tf2xla/flow/flow.h"

// The part that an op plays.
typedef enum {
  FLOW_PLAIN,
  FLOW_IDENTITY, // Each output is the input at the same position.
  FLOW_TRIGGER,  // Runs even if its inputs are dead.
  // A graph needs a plan only if it has one of the rest.
  FLOW_SWITCH,
  FLOW_MERGE,
  FLOW_ENTER,
  FLOW_EXIT,
  FLOW_NEXT_ITERATION,
  FLOW_LOOP_CONDITION,
  // No op has these by its name alone.
  FLOW_VARIABLE, // A Merge that takes a NextIteration.
  FLOW_LOOP,     // A whole loop, seen from outside.
} FlowRole;

FlowRole flow_role(const Node *node);

typedef struct Vertex Vertex;
typedef struct Frame Frame;
typedef struct Fork Fork;
typedef struct Conditional Conditional;
typedef Vec(Vertex *) Vertices;

// An output of a vertex, or with CONTROL_PORT its having run.
typedef struct {
  Vertex *vertex;
  int32_t port;
  struct Guard *guard; // Under which it has a value. Only results and a Merge's inputs hold it.
} Output;

// A tensor that Switch nodes choose by. Its sides are their outputs, so false is 0 and true is 1.
typedef struct {
  Output origin;
  const Vertex *first_switch;
  size_t side_count;
  bool is_index;
  size_t source; // A number that it shares with the same tensor's predicates in other frames.
} Predicate;

// A condition: the parent's, and that the fork's predicate takes this side. A frame's own guard has
// no fork. No predicate is in a guard twice, and NULL is the guard that never holds.
typedef struct Guard {
  Fork *fork;
  size_t side;
  int depth;
  // While blocks are made: what has no consumer left to place.
  Vertices ready;
  Vec(Fork *) ready_forks;
  Vertices ready_reads; // Those that no edge orders, which are placed last and so run first.
} Guard;

struct Fork {
  Guard *parent;
  const Predicate *predicate;
  Guard *sides;
  Vertices ready_merges;
  bool is_ready;
};

// One of the two is set.
typedef struct {
  Vertex *vertex;
  Conditional *conditional;
} BlockItem;

typedef struct Block {
  Vec(BlockItem) steps;
  Conditional *owner; // NULL for a frame's block.
  int depth;
} Block;

// A stretch of nodes on the sides of one fork. A fork may have several.
struct Conditional {
  const Predicate *predicate;
  Block *parent, *sides;
  Vertices merges;  // Each has one input from every side.
  Vertices exports; // Nodes inside whose values are used later on.
};

// A loop, or the graph itself.
struct Frame {
  Span name;
  Frame *parent;
  size_t index;
  int depth;
  Vertex *loop;      // What stands for it in its parent.
  Vertex *condition; // Its LoopCond, if it has one.
  Vertices members;  // With an inner loop's Enter nodes and its `loop`, but not its Exit nodes.
  Vertices enters, variables, exits;
  Guard guard;
  Block block;
};

// A node, or a whole loop.
struct Vertex {
  NodeId id; // Of a loop, that of its first Enter.
  FlowRole role;
  Output *inputs; // The data inputs stand first.
  size_t data_count, input_count;
  Frame *frame;
  Frame *inner;    // Of a loop and its Enter and Exit nodes, all of which are in the outer frame.
  Output *origins; // For each data input, the earliest tensor that is known to equal it.
  Guard *guard;
  const Predicate *predicate; // Of a Switch.
  Fork *fork;                 // Of a Merge that has one input from each side of a fork.
  Block *block;               // The outermost where its values can be used.
  size_t unplaced_consumers;
  uint8_t visit;
  bool is_index_used; // Of a Merge.
  bool is_invariant;  // Of a loop variable that the body passes on as it came.
};

struct FlowPlan {
  const Graph *graph;
  Arena *arena;
  Vertex *vertices;    // By node.
  Vec(Frame *) frames; // Each after its parent.
  Table predicates, sources, forks;
  Output *results;
  size_t result_count;
  bool has_failed;
};

// Reports that the vertex's node cannot be lowered, and marks the plan as failed.
PRINTF_LIKE(3)
Diagnostic *plan_error(FlowPlan *plan, const Vertex *vertex, const char *format, ...);

// The user's name for a node, in quotes.
const char *vertex_name(const FlowPlan *plan, const Vertex *vertex);

// What must come before a vertex in its own frame: each of these is a member, or NULL.
size_t dependency_count(const Vertex *vertex);
Vertex *dependency(const Vertex *vertex, size_t index);

// Which of a loop variable's two inputs is the NextIteration.
static inline size_t back_edge_index(const Vertex *variable) {
  return variable->inputs[1].vertex->role == FLOW_NEXT_ITERATION;
}

void find_frames(FlowPlan *plan, Schedule schedule);

// Inner frames go first.
void find_guards(FlowPlan *plan, Frame *frame);
void make_blocks(FlowPlan *plan);

// Once the guards of its node's frame are found.
Guard *output_guard(FlowPlan *plan, Output output);

// The part of a guard that speaks of this predicate, or NULL.
const Guard *guard_find(const Guard *guard, const Predicate *predicate);

#endif
