// The values that a saved graph's variables have once it is loaded.
#ifndef TFPREP_TF2XLA_FREEZE_VALUES_H
#define TFPREP_TF2XLA_FREEZE_VALUES_H

#include "graph/saved/checkpoint.h"
#include "graph/saved/meta_graph.h"

typedef struct {
  const Graph *graph;
  const char *prefix; // NULL if there is no checkpoint.
  Table assignments;
  bool goes_by_name; // The graph has no restore ops.
  bool has_opened;
  Checkpoint *checkpoint;
} SavedValues;

// Traces the restore ops, so it must come before any pruning. The checkpoint is opened on demand.
SavedValues saved_values_new(const MetaGraph *meta, const char *prefix);

typedef struct {
  DataType type;
  TensorShape shape;
  Span bytes; // Dense.
} SavedValue;

// A variable's value, checked against its node. Returns false after reporting.
bool saved_values_read(SavedValues *values, const Node *variable, SavedValue *value);

// The Const that stands in the variable's place. The data is NULL after reporting.
Span saved_values_const(SavedValues *values, const Node *variable);

#endif
