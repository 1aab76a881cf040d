// What tfcompile 2.19 refuses, of the models that tfprep lowers.
#ifndef TFPREP_TF2XLA_INSPECT_TFCOMPILE_H
#define TFPREP_TF2XLA_INSPECT_TFCOMPILE_H

#include "tf2xla/model.h"

typedef struct HloModule HloModule;

// Reports what shows in a Config alone, as the user wrote it. `batch` is tfprep's own, or 0.
void tfcompile_check_config(const Config *config, int64_t batch);

// Reports the rest, for a model and the module that it has been lowered to.
void tfcompile_check_model(const Model *model, const HloModule *module);

#endif
