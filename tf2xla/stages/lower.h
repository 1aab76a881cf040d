// From a prepared graph to an HLO module.
#ifndef TFPREP_TF2XLA_STAGES_LOWER_H
#define TFPREP_TF2XLA_STAGES_LOWER_H

#include "hlo/ir/module.h"
#include "tf2xla/model.h"

// Translates a model that has a Config and has been through feed, prune and shard. The parameters
// are the feeds, then the variables; the result is one tuple of the fetches, then the variables
// that are not read-only.
//
// The module lives in the model's arena, and its weights are views of the graph's bytes. Returns
// NULL after reporting every independent problem.
HloModule *lower_model(Model *model);

#endif
