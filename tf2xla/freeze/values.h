// The values that a saved graph's variables have once it is loaded.
#ifndef TFPREP_TF2XLA_FREEZE_VALUES_H
#define TFPREP_TF2XLA_FREEZE_VALUES_H

#include "graph/saved/checkpoint.h"
#include "graph/saved/meta_graph.h"
#include "tf2xla/freeze/effects/effects.h"
#include "tf2xla/freeze/evaluate.h"

// What the restore op puts in a resource.
typedef struct {
  // A variable's value, or a table's keys and values. The first is NULL if they are computed.
  const Fact *parts[2];
  Span markers[2]; // The TensorProtos of the keys that mark a dense table's free slots.
} Restored;

typedef struct SavedValues {
  const Graph *graph;
  const char *prefix; // NULL if there is no checkpoint.
  Table restored;     // resource_identity to Restored.
  // The same to what the init op leaves: a variable's DenseTensor, or a table's keys and values.
  Table computed;
  bool goes_by_name; // The graph has no restore ops.
  bool has_opened;
  Checkpoint *checkpoint;
  struct SavedValues *unreported; // A copy to peek with, since opening reports only once.
} SavedValues;

// Follows the restore ops, so it must come before any pruning. The checkpoint is opened on demand.
SavedValues saved_values_new(const MetaGraph *meta, const char *prefix);

// NULL if the restore op does not write it.
const Restored *saved_values_restored(const SavedValues *values, const Node *resource);

// A variable's value, checked against its node; and one part of a Restored. Each returns false
// after reporting.
bool saved_values_read(SavedValues *values, const Node *variable, DenseTensor *value);
bool saved_values_read_source(SavedValues *values, const Node *resource, Fact source,
                              DenseTensor *value);

// The Const that stands in the variable's place. The data is NULL after reporting.
Span saved_values_const(SavedValues *values, const Node *variable);

// The shape of a variable in the checkpoint, and a scalar one's TensorProto. They report nothing,
// and give false or NULL data if there is none.
bool saved_values_peek_shape(const SavedValues *values, const Node *variable, TensorShape *shape);
Span saved_values_peek_scalar(const SavedValues *values, const Node *variable);

// The Const for a variable or a table that is only passed around, and its type.
Span unused_resource_const(const Graph *graph, const Node *node);
DataType unused_resource_type(const Graph *graph, const Node *node);

#endif
