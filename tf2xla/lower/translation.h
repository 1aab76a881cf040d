// The state of one lowering, which the files of this folder share.
#ifndef TFPREP_TF2XLA_LOWER_TRANSLATION_H
#define TFPREP_TF2XLA_LOWER_TRANSLATION_H

#include "tf2xla/lower/rule.h"
#include "tf2xla/lower/schedule.h"
#include "tf2xla/model.h"

// A node whose function is being lowered.
typedef struct Caller {
  const Node *node;
  Span function;
  int depth;
  const struct Caller *outer;
} Caller;

typedef struct Translation {
  Context *context;
  Arena *arena;
  const Model *model;
  Builder *builder;
  const Caller *caller; // NULL in the graph itself.
  Table ops;            // Name to OpInfo.
  Table variables;      // Node name or shared name to Store.
  Table instances;      // The functions that have been instantiated.
  Table blockers;       // Op name to Blocker.
  Table scanned;        // The nodes and functions that have been searched for blockers.
  Table cores;          // Core number to Sharding.
  Table warned;         // The nodes that have had a warning, by where their names are.
  int block_depth;      // Of TensorFlow 1 branches and loops, inside each other.
  int64_t node_budget;  // How many more nodes may be lowered.
} Translation;

// What one op's nodes have in common.
typedef struct {
  const Tf__OpDef *signature; // NULL for an unknown op.
  const LoweringRule *rule;   // NULL if it cannot be lowered.
  TypeSet *allowed;           // For each input argument, then each output argument.
} OpInfo;

const OpInfo *translation_find_op(Translation *translation, Span op);

// Adds hints that lead from the function being lowered out to the graph.
void translation_hint_callers(const Translation *translation, Diagnostic *diagnostic);

// Loops and functions within each other are lowered again and again, which could multiply the work
// without limit. So each time but the first, their nodes count against one budget.
void spend_node_budget(Lowering *op, bool *was_lowered, size_t nodes, const char *what);

typedef struct {
  Datum *outputs; // NULL unless the node has been lowered.
  size_t count;
} NodeResult;

// One pass over a graph or a function's body.
typedef struct {
  Translation *translation;
  const Graph *graph;
  NodeResult *results; // By node.
} Walk;

Walk walk_new(Translation *translation, const Graph *graph);

// Gives a feed's placeholder, or an argument, its value.
void walk_bind(Walk *walk, NodeId id, Datum datum);

// Lowers each node that is not bound. It goes on past a failure, to report all that does not
// follow from it, and returns whether there was none.
bool walk_run(Walk *walk, Schedule schedule);

// The same for one node. `inputs` is room that calls may share.
bool walk_node(Walk *walk, NodeId id, DatumVec *inputs);

// Runs `work` as if it were the node's rule, with no inputs or outputs, and reports its refusal.
bool walk_try(Walk *walk, NodeId id, void (*work)(Lowering *op, void *state), void *state);

// Runs a node's rule, with the inputs checked against its signature first and the outputs after.
void run_checked_rule(Lowering *op, const OpInfo *info);

// Whether a datum can stand where a signature has this type.
bool datum_fits(Datum datum, DataType type);
const char *datum_text(Datum datum);

#endif
