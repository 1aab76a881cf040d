// The stages from a graph to HLO. Each edits the model in place, may be repeated, and returns false
// or NULL after reporting. All but the shard stages need the model to have a Config.
#ifndef TFPREP_TF2XLA_STAGES_STAGES_H
#define TFPREP_TF2XLA_STAGES_STAGES_H

#include "tf2xla/model.h"

typedef struct HloModule HloModule;

// Adds a placeholder for each fed tensor, and points the tensor's consumers at it. A feed that
// contradicts the graph is reported with the given severity.
bool stage_feed(Model *model, Severity contradiction);

// The same, but a feed of a Placeholder is left as it is.
bool stage_feed_inner_tensors(Model *model);

// Gives each new placeholder the sharding of the one that it replaced. TensorFlow's feed stage does
// not, so this is left to whichever of prune and shard comes first.
void stage_place_feeds(Model *model);

// A tensor, or the feed of that name, and its value: a scalar, nested lists or a .npy file's path.
typedef struct {
  Span name, value;
} Pin;
typedef Vec(Pin) Pins;

// Makes each a constant and drops any feed of it. The Config need only be attached: a feed that is
// dropped does not have to be valid.
bool stage_pin_constants(Model *model, Pins pins);

// Whether the pin names this feed's tensor, or has its name.
bool pin_names_feed(Pin pin, const ConfigEntry *feed);

// That an integer tensor is at most `most`. The name is a tensor's, a feed's, or TENSOR@FUNCTION.
typedef struct {
  Span name;
  int64_t most;
} BoundPromise;
typedef Vec(BoundPromise) BoundPromises;

// Notes each in the graph, for lowering to hold the tensor to. The model needs no Config.
bool stage_promise_bounds(Model *model, BoundPromises promises);

// The feeds' placeholders as a JSON object, keyed by "node:port".
void remappings_to_json(const Model *model, Buffer *out);

// Keeps what the fetches need, and every feed's placeholder.
bool stage_prune(Model *model);

// Keeps what the fetches need and nothing else, so consumers of a fed tensor may dangle.
bool stage_prune_exact(Model *model);

typedef enum { FROM_INPUTS = 1, FROM_OUTPUTS = 2, FROM_EITHER = 3 } ShardSide;

// Each takes shardings from neighbours, and appends a line for each to `explanation` unless that is
// NULL: for feeds, fetches, arguments and results; for those and then all nodes; for one node.
bool stage_shard(Model *model, Buffer *explanation);
bool stage_shard_all(Model *model, Buffer *explanation);
bool stage_shard_node(Model *model, Span name, ShardSide side, Buffer *explanation);

// Feed, prune and shard.
bool stage_prepare(Model *model);

// Prepare, then translate. The module lives in the model's arena.
HloModule *stage_lower(Model *model);

// For a Config that is attached but has been refused: reports what else `lower` would refuse.
void stage_find_faults(Model *model);

#endif
