// Lowers the nodes of a graph, or of a function's body, each by its rule.
#ifndef TFPREP_TF2XLA_WALK_WALK_H
#define TFPREP_TF2XLA_WALK_WALK_H

#include "tf2xla/rule/translation.h"
#include "tf2xla/walk/schedule.h"

// The attr that a rule's `types` speaks of, or NULL if the op has no type attr.
const char *rule_type_attr(const Tf__OpDef *signature);

// The types that lower for one of the op's attrs of kind "type" or "list(type)".
TypeSet rule_allowed_types(const LoweringRule *rule, const Tf__OpDef *signature, const char *attr);

// What one op's nodes have in common.
typedef struct {
  const Tf__OpDef *signature; // NULL for an unknown op.
  const LoweringRule *rule;   // NULL if it cannot be lowered.
  const BoundedRule *bounded; // NULL if it takes only static shapes.
  TypeSet *allowed;           // For each input argument, then each output argument.
} OpInfo;

const OpInfo *translation_find_op(Translation *translation, Span op);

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

#endif
