// What running a graph does to its variables and tables. Handles and small constants are followed
// through calls, branches and loops, and a branch that a constant rules out is left aside.
#ifndef TFPREP_TF2XLA_FREEZE_EFFECTS_EFFECTS_H
#define TFPREP_TF2XLA_FREEZE_EFFECTS_EFFECTS_H

#include "graph/function_body.h"
#include "graph/traversal.h"
#include "tf2xla/flow/plan.h"

typedef struct Specialization Specialization;

// A node, as it runs in one specialization.
typedef struct {
  Specialization *in;
  NodeId id;
} Site;

typedef Vec(Site) Sites;

// A variable or a table.
typedef struct Resource {
  Node node; // The first that stands for it,
  Site site; // and where that runs.
  Span identity;
  bool is_table, is_reference;
  bool is_made_in_function;
  bool escapes; // Its handle goes where it cannot be followed, so anything may be done to it.
  bool is_live; // Its contents can reach what is wanted: see trim.h.
  Sites writes;
} Resource;

// What is known of a tensor. It is one of three things:
typedef struct {
  Resource *resource; // a handle or a reference,
  Span constant;      // a TensorProto,
  Span key, slice;    // or a checkpoint's tensor, as the restore op names it.
  bool is_local;      // The constant is not passed to functions, whose copies it would multiply.
} Fact;

typedef enum {
  EFFECT_NONE,
  EFFECT_PASSES, // Its outputs are its inputs again.
  EFFECT_READS,
  EFFECT_WRITES, // Or does anything else with the resources that it takes.
  EFFECT_CALLS,  // Its functions are followed.
} Effect;

typedef struct {
  const Fact **outputs; // By port; NULL where nothing is known.
  size_t output_count;
  Specialization **callees; // Of a loop, the condition and the body. Of a decided branch, one.
  size_t callee_count;
  Span decided_branch; // The NameAttrList of that one.
  Effect effect;
  FlowRole role;
  bool is_decided;      // A Merge that only one input can reach.
  int8_t live_port;     // Of a Switch, if a constant decides it; else -1.
  bool is_dead;         // It is in a TensorFlow 1 branch that is ruled out.
  bool runs;            // It is not, and a root needs it, if only to come first.
  bool touches_unknown; // It may read or write state that is not followed.
} NodeEffect;

// The graph itself, or a function's body for one choice of what is known of its arguments.
struct Specialization {
  const Graph *graph;
  const Function *function; // NULL for the graph itself, as is the body.
  const FunctionBody *body;
  NodeIds order;
  NodeEffect *nodes;
  Sites callers;
  int height;          // Of the calls within each other that it makes.
  bool is_conditional; // A call may not run it, or run it many times.
  bool writes;         // Something, or calls a function that does.
  struct Use *use;     // For trim.c.
};

typedef struct {
  bool decides_branches;
  // The TensorProto of a variable that always has that value, or NULL data. It may be NULL.
  Span (*fixed_value)(void *state, const Resource *variable);
  void *state;
} EffectsOptions;

typedef struct {
  Specialization *top;
  Table resources;  // resource_identity to Resource.
  Resource unknown; // All the state that is not followed, as one.
  bool has_blocker; // Some op that runs has no rule, and is not a variable's.
} Effects;

// Follows the roots and all they need. It reports nothing: a faulty function is not followed.
Effects *find_effects(const Graph *graph, EdgeVec roots, EffectsOptions options);

// The resource that a node of the graph itself stands for, if it runs; else NULL.
Resource *find_resource(const Effects *effects, const Node *node);

static inline const Node *site_node(Site site) { return graph_node(site.in->graph, site.id); }
static inline NodeEffect *site_effect(Site site) { return &site.in->nodes[site.id]; }

// The inputs before the first control input.
size_t site_input_count(Site site);

// Each is NULL if there is no such input, or nothing is known.
const Fact *edge_fact(const Specialization *in, Edge edge);
const Fact *site_input(Site site, size_t index);
Resource *site_resource(Site site, size_t index);

// Whether an edge comes from a branch that is ruled out.
bool edge_is_dead(const Specialization *in, Edge edge);

static inline bool resource_is_written(const Resource *resource) {
  return resource->escapes || resource->writes.count;
}

#endif
