// A graph with its Config, which is what each stage takes and passes on.
#ifndef TFPREP_TF2XLA_MODEL_H
#define TFPREP_TF2XLA_MODEL_H

#include "graph/graph.h"
#include "tf2xla/config.h"

// A fed tensor and its placeholder. The type and shape are what the graph declared for the tensor,
// kept so that `lower` can still check the feed once the tensor's node is pruned.
typedef struct {
  Span tensor, placeholder; // A NUL follows the placeholder's name.
  DataType type;
  TensorShape shape;
} Remapping;

typedef struct {
  Context *context;
  Arena *arena;
  Graph *graph;
  Config *config;        // As the user gave it; NULL if there is none.
  Table feeds;           // "node:port" to ConfigEntry.
  Table remappings;      // "node:port" to Remapping.
  bool is_sharded;       // Plain `shard` has run, so it must not spread its own results further.
  bool is_checked;       // An earlier stage has matched the Config to the graph.
  Table *lowered_shapes; // If it is set, lowering maps each "node:port" to its TensorShape there.
  Vec(TableEntry *) remapping_order; // The entries of `remappings`, to take by number.
} Model;

Model *model_new(Graph *graph);

// Takes the shapes that the Config leaves to the graph, fills in `batch` unless it is 0, and
// validates the Config. Returns false after reporting.
bool model_set_config(Model *model, Config *config, int64_t batch);

// Only sets it, for a caller that needs no sizes, or has changed its feeds.
void model_attach_config(Model *model, Config *config);

// The entry of `remappings` for "node:port". The caller must give a new one its value.
TableEntry *model_remapping_entry(Model *model, Span tensor);

// "aot_feed_1/x" for x:1.
Span placeholder_name(Arena *arena, TensorId fed);

// The user's tensor that an id stands for: x:1 for the placeholder aot_feed_1/x, else itself.
TensorId user_tensor_id(TensorId id);

// The placeholder that the feed stage made for a feed, or NO_NODE if it has not yet.
NodeId model_feed_placeholder(const Model *model, const ConfigEntry *feed);

// The feed of this tensor, named either way, or NULL.
const ConfigEntry *model_find_feed(const Model *model, TensorId id);

// The output that now holds a feed's or a fetch's value, which for a fed tensor is its placeholder
// if it has one. The node is NO_NODE if there is none; the port is not checked.
Edge model_find_tensor(const Model *model, const ConfigEntry *entry);

// The node of each of the Config's variables, or NO_NODE. As in tfcompile, an entry gives a shared
// name; but if some entry makes sense only as the name of a node, the nodes' names come first.
NodeId *model_find_variables(const Model *model);

// Reports that an entry's node is missing, with the likely cause.
void model_report_missing(const Model *model, const ConfigEntry *entry);

// Reports each feed and fetch whose node is missing. Returns whether there is none.
bool model_check_nodes(const Model *model);

// The Config that fits the graph as it is now: fed tensors are named by their placeholders.
Config *model_fitted_config(const Model *model);

#endif
