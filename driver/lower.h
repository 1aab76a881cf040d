// Lowering a model: from a path and options to a verified module, with what its parameters and
// results are.
#ifndef TFPREP_DRIVER_LOWER_H
#define TFPREP_DRIVER_LOWER_H

#include "driver/model.h"
#include "tf2xla/interface.h"

typedef struct {
  OpenedModel opened; // Its model has been prepared.
  HloModule *module;  // In the model's arena. Its weights are views of the input files.
  Interface interface;
  // For each variable, its value in the checkpoint if the options ask for `values`; else NULL.
  const Literal **variable_values;
} LoweredModel;

// Each returns false after reporting. Every file that is read goes into the context's input log.
bool driver_lower(const char *path, const ModelOptions *options, LoweredModel *lowered);
bool driver_lower_opened(const OpenedModel *opened, LoweredModel *lowered);

#endif
