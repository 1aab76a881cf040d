// Checking a Config, alone or against its graph.
#ifndef TFPREP_DRIVER_VALIDATE_H
#define TFPREP_DRIVER_VALIDATE_H

#include "driver/model_options.h"

// Reports every error in the options' Config, and all that lowering the graph would, unless that is
// NULL. With `is_for_tfcompile`, also what only tfcompile refuses.
void driver_validate(const char *graph, const ModelOptions *options, bool is_for_tfcompile);

#endif
