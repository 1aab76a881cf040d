// From a saved graph and its checkpoint to a graph in which the variables are constants.
#ifndef TFPREP_TF2XLA_FREEZE_FREEZE_H
#define TFPREP_TF2XLA_FREEZE_FREEZE_H

#include "graph/saved/meta_graph.h"
#include "tf2xla/stages/stages.h"

typedef struct {
  Config *config; // Feeds, fetches and variables in place of a signature's; or NULL.
  // Feeds, by key or tensor, and fetches that amend the signature's; or NULL.
  const Config *changes;
  Pins pins;
  const char *signature;     // NULL for the default one.
  int64_t batch;             // 0 for none.
  bool allows_unknown_sizes; // Only for signature_config.
  bool is_signature_only;    // The user can give no Config and no fetch, so no hint asks for one.
  const char *checkpoint;    // NULL for a SavedModel's own.
  const char *keep; // "all" or names with commas, of variables to leave as they are; or NULL.
  bool keeps_state; // Also those whose writes can reach a fetch.
  bool wants_kept_values;
  bool limits_weights; // Refuse, before reading any, more than a proto can hold.
} FreezeOptions;

typedef struct {
  Span name; // Its Config entry's.
  DataType type;
  TensorShape shape;
  Span bytes;
  size_t variable; // Its index among the Config's.
} KeptValue;

typedef Vec(KeptValue) KeptValues;

typedef struct {
  Model *model; // Pruned to what its fetches need.
  KeptValues kept_values;
} Frozen;

// The result lives in the graph's arena, and the graph is used up. Returns false after reporting.
bool freeze(const MetaGraph *meta, FreezeOptions options, Frozen *frozen);

// Adds the way round protobuf's limit to the last error.
void hint_at_keeping_weights(Context *context);

// The signature that the options name. Returns false after reporting.
bool chosen_signature(const MetaGraph *meta, FreezeOptions options, Signature *signature);

// The Config for one signature, or NULL after reporting. Feeds and fetches are in the order of
// their keys, and are named after them. It follows the options `changes`, `batch`,
// `pins`, `allows_unknown_sizes` and `is_signature_only`.
Config *signature_config(const Graph *graph, const Signature *signature, FreezeOptions options);

// `wanted` as a name that generated code can use, and that `taken` does not hold until now.
Span config_claim_name(Table *taken, Span wanted);

#endif
