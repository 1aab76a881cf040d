// What the files that find effects share.
#ifndef TFPREP_TF2XLA_FREEZE_EFFECTS_FINDER_H
#define TFPREP_TF2XLA_FREEZE_EFFECTS_FINDER_H

#include "proto/schema/tf_op.pb-c.h"
#include "tf2xla/freeze/effects/effects.h"

typedef Vec(Span) Spans;

// What all the specializations of a graph or a body share.
typedef struct {
  const Graph *graph;
  const FunctionBody *body;
  EdgeVec roots;
  NodeIds order;
  bool *decides;          // By node: whether a condition may depend on its value.
  const Fact **constants; // By node, so that a Const is the same fact each time.
  bool was_followed;
} Outline;

typedef struct {
  const Tf__OpDef *signature;
  bool is_function, has_rule, only_reads, takes_references;
} OpTraits;

typedef struct {
  Arena *arena;
  const Graph *graph;
  Effects *effects;
  EffectsOptions options;
  Table ops;             // Name to OpTraits.
  Table outlines;        // A call's node to Outline.
  Table specializations; // That and the arguments' facts, to Specialization.
  Table handles;         // resource_identity to Fact.
  Table constants;       // A small TensorProto to Fact.
  Spans opaque_calls;
  int64_t budget; // Of nodes in bodies that are followed more than once.
  int depth;
} Finder;

typedef struct {
  const Fact **items;
  size_t count;
} Facts;

// In nodes.c.

const OpTraits *finder_op_traits(Finder *finder, Span op);

// A function's own unnamed resource is a new one in each call, so it is not followed.
const Fact *finder_handle_fact(Finder *finder, const Node *node, Site site);

const Fact **site_new_outputs(Finder *finder, Site site, size_t count);
void site_set_output(Finder *finder, Site site, const Fact *fact);

// An input for an op that takes no references, and so reads any that it is given.
const Fact *finder_input_value(Finder *finder, Site site, size_t index);

// Returns false unless the fact is one truth value or integer.
bool finder_read_integer(Finder *finder, const Fact *fact, int64_t *value);

void finder_follow_node(Finder *finder, Site site, Outline *outline, bool decides_switches);

// Lets the handles escape unless all that reach a Merge, over back edges too, are one.
void finder_check_merged_handles(Finder *finder, Site site);

// In calls.c.

Outline *finder_new_outline(Finder *finder, const Graph *graph, const FunctionBody *body,
                            EdgeVec roots);

// Returns false if the node's functions cannot be followed.
bool finder_follow_call(Finder *finder, Site site, const CallKind *kind);

// Takes the node to do anything with its handles, and with all the state that is not followed.
void finder_give_up_on(Finder *finder, Site site);

void fact_let_escape(const Fact *fact);

// In a function one input may stand for several edges, which could then not be edited one by one.
bool node_takes_list(const Node *node);

// In effects.c.

// TensorFlow 1's branches are decided, unless that loses something.
void finder_follow_nodes(Finder *finder, Specialization *in, Outline *outline, Facts arguments);

#endif
