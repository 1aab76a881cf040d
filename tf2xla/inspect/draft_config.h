// A first Config for a graph, as commented text.
#ifndef TFPREP_TF2XLA_INSPECT_DRAFT_CONFIG_H
#define TFPREP_TF2XLA_INSPECT_DRAFT_CONFIG_H

#include "tf2xla/model.h"

// Starts from the model's Config, if it has one. Guesses the fetches if there are none, then adds
// the placeholders and dequeued tensors that they need, and the variables unless those will be
// frozen. Warns of each size that is left for the user to fill in. Returns false after reporting
// that nothing looks like an output.
bool draft_config(Model *model, int64_t batch, bool will_be_frozen, Buffer *out);

#endif
