// The state of one lowering, which outlasts each node.
#ifndef TFPREP_TF2XLA_RULE_TRANSLATION_H
#define TFPREP_TF2XLA_RULE_TRANSLATION_H

#include "tf2xla/model.h"
#include "tf2xla/rule/rule.h"

// A node whose function is being lowered.
typedef struct Caller {
  const Lowering *op;
  Span function;
  NodeId first_argument; // In the function's body, where the arguments are the last nodes.
  int depth;
  const struct Caller *outer;
} Caller;

typedef struct Translation {
  Context *context;
  Arena *arena;
  const Model *model;
  Builder *builder;
  // NULL for an op that has no rule. The walk is handed its rules, since they call it in turn.
  const LoweringRule *(*find_rule)(const Graph *graph, Span op);
  const BoundedRule *(*find_bounded_rule)(const Graph *graph, Span op);
  const Caller *caller; // NULL in the graph itself.
  Table ops;            // Name to OpInfo.
  Table variables;      // The resource_identity of a variable or a table, to its Store.
  Table instances;      // The functions that have been instantiated.
  Table blockers;       // Op name to Blocker.
  Table scanned;        // The nodes and functions that have been searched for blockers.
  Table cores;          // Core number to Sharding.
  Table warned;         // The nodes that have had a warning, by where their names are.
  size_t unfed_count;   // Of the placeholders that have been refused.
  Diagnostic *unfed;    // The one error for all of those but the first few.
  int block_depth;      // Of TensorFlow 1 branches and loops, inside each other.
  int condition_depth;  // Of loops' conditions, likewise.
  int64_t node_budget;  // How many more nodes may be lowered.
} Translation;

Translation *translation_new(const Model *model);

// Adds hints that lead from the function being lowered out to the graph.
void translation_hint_callers(const Translation *translation, Diagnostic *diagnostic);

// Loops and functions within each other are lowered again and again, which could multiply the work
// without limit. So each time but the first, their nodes count against one budget.
void spend_node_budget(Lowering *op, bool *was_lowered, size_t nodes, const char *what);

#endif
