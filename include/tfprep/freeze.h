// From a SavedModel to a model whose variables are constants. See tfprep/context.h for who owns
// what.
#ifndef TFPREP_FREEZE_H
#define TFPREP_FREEZE_H

#include "tfprep/model.h"

#ifdef __cplusplus
extern "C" {
#endif

// Zero or NULL asks for the default of each.
typedef struct {
  const char *tags;           // With commas. Else the only graph, or the one tagged "serve".
  const char *signature;      // Else "serving_default", or the only one.
  const char *checkpoint;     // A prefix. Else the SavedModel's own.
  const char *keep_variables; // "all", or names with commas, to leave as Config variables.
  int64_t batch;              // The size of unknown leading dimensions.
  const tfp_config *config;   // In place of a signature's.
} tfp_freeze_options;

// `path` is a SavedModel's folder, or a MetaGraphDef or a GraphDef, which need a checkpoint: for
// PREFIX.meta that is PREFIX by default. tfp_model_open has more options. The files are mapped, and
// must not change while the model lives. `options` may be NULL.
tfp_status tfp_model_freeze(tfp_context *context, const char *path,
                            const tfp_freeze_options *options, tfp_model **model);

#ifdef __cplusplus
}
#endif

#endif
