// Lowering a model: from a path and options to a verified module, with what its parameters and
// results are.
#ifndef TFPREP_DRIVER_LOWER_H
#define TFPREP_DRIVER_LOWER_H

#include "driver/model.h"
#include "tf2xla/interface.h"

typedef struct LoweredModel {
  OpenedModel opened; // Its model has been prepared.
  HloModule *module;  // In the model's arena. Its weights are views of the input files.
  Interface interface;
  // For each variable, its value in the checkpoint if the options ask for `values`; else NULL.
  const Literal **variable_values;
  // With a list of batch sizes: this module's, and the model at the next.
  int64_t batch;
  const struct LoweredModel *next;
} LoweredModel;

// Each returns false after reporting. Every file that is read goes into the context's input log.
bool driver_lower(const char *path, const ModelOptions *options, LoweredModel *lowered);
bool driver_lower_opened(const OpenedModel *opened, LoweredModel *lowered);

// Where a node is, from an instruction's metadata, which does not say what function it is in. An
// empty `op` is any, in the graph itself.
Location driver_locate_node(const Graph *graph, Span name, Span op);

#endif
