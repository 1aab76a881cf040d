// What is behind the handles of a Config and a model.
#ifndef TFPREP_API_MODEL_H
#define TFPREP_API_MODEL_H

#include "api/call.h"
#include "tf2xla/model.h"
#include "tfprep/model.h"

struct tfp_config {
  Config *config;
};

struct tfp_model {
  Model *model;
};

// A handle in the Config's or the model's own arena. NULL for NULL.
tfp_config *api_config_handle(Config *config);
tfp_model *api_model_handle(Model *model);

// A Config that shares no memory with the original.
Config *api_config_clone(Arena *arena, const Config *config);

// Returns false after reporting that the model has no Config.
bool api_require_config(const Model *model);

#endif
