// What is behind the handles of a Config and a model.
#ifndef TFPREP_API_MODEL_H
#define TFPREP_API_MODEL_H

#include "api/call.h"
#include "driver/model.h"
#include "tfprep/model.h"

struct tfp_config {
  Config *config;
};

struct tfp_model {
  OpenedModel opened;
};

// A handle in the Config's own arena. NULL for NULL.
tfp_config *api_config_handle(Config *config);

// A Config that shares no memory with the original.
Config *api_config_clone(Arena *arena, const Config *config);

// Sets a copy of `config`, unless that is NULL, and then each option. Returns false after
// reporting.
bool api_set_model_options(ModelOptions *options, const tfp_config *config, const tfp_option *given,
                           size_t count);

#endif
