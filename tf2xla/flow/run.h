// What the files that lower a plan share.
#ifndef TFPREP_TF2XLA_FLOW_RUN_H
#define TFPREP_TF2XLA_FLOW_RUN_H

#include "tf2xla/flow/plan.h"
#include "tf2xla/rule/datums.h"

// Besides these, a side is a predicate's own.
enum {
  SIDE_AT_RUN_TIME = -1,
  SIDE_NEITHER = -2, // Of a LoopCond, while it is itself being computed.
  SIDE_MISSING = -3, // The predicate has not been lowered, or is no scalar.
};

typedef struct {
  int64_t side; // That its LoopCond is taken to have.
  bool was_lowered;
} FrameState;

typedef struct {
  Walk *walk;
  const FlowPlan *plan;
  Arena *arena;
  FrameState *frames;
  size_t *open_sides; // By a predicate's source: one more than the side being lowered, or 0.
  DatumVec scratch;
} Run;

// Each goes on past a failure, as walk_run does, and returns whether there was none.
bool run_block(Run *run, const Block *block);
bool run_conditional(Run *run, const Conditional *conditional);
bool run_loose_merge(Run *run, const Vertex *merge);
bool run_loop(Run *run, const Frame *frame);

// The same from within a rule, which it abandons if the block fails.
void run_inner_block(Lowering *op, Run *run, const Block *block);

// Counts the ops without rules among nodes that a failure keeps from being lowered.
void scan_block(Run *run, const Block *block);

static inline NodeResult *result_of(const Run *run, const Vertex *vertex) {
  return &run->walk->results[vertex->id];
}

// NULL if it has not been lowered.
const Datum *find_datum(const Run *run, Output output);

// Refuses an output that the node does not have, and abandons the rule if the node has failed.
Datum needed_datum(Lowering *op, const Run *run, Output output);

int64_t known_side(const Run *run, const Predicate *predicate);

// Whether a guard holds, as far as constants tell.
typedef struct {
  bool is_false;
  const Guard *open; // A part that they leave open, or NULL.
} GuardState;

GuardState guard_state(const Run *run, const Guard *guard);

// Such as: "training" is true
const char *guard_text(const Run *run, const Guard *part);

// Gives a Merge its value and the index of the input that it came from.
void set_merge_result(Run *run, const Vertex *merge, Datum datum, Value index);

// Sets each resource to what the one at the same position in `states` holds.
void restore_resources(Datums resources, Datums states);

#endif
