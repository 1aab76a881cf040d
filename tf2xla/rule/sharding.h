// Carries the shardings that nodes ask for into the module.
#ifndef TFPREP_TF2XLA_RULE_SHARDING_H
#define TFPREP_TF2XLA_RULE_SHARDING_H

#include "tf2xla/rule/translation.h"

// Each of these fails through the builder.

// From the node's attrs or its device; NULL if it asks for none.
const Sharding *node_sharding(Translation *translation, const Graph *graph, const Node *node);

// Puts a sharding on a value's own instruction, if it fits the value.
void set_sharding(Value value, const Sharding *sharding);

// Puts it on a node's results: a tuple sharding has an element for each.
void shard_outputs(Lowering *op, const Sharding *sharding);

// If any of `models` is sharded, gives a tuple's elements their shardings; others are replicated.
void shard_tuple_like(Value root, Values models);

#endif
