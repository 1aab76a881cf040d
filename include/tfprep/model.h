// A model is a graph with its Config. The stages edit it in place, and each may be repeated. See
// tfprep/context.h for who owns what.
#ifndef TFPREP_MODEL_H
#define TFPREP_MODEL_H

#include "tfprep/config.h"
#include "tfprep/run.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tfp_model tfp_model;

// Reads a model as `tfprep lower PATH` does, and freezes it where that would. `config`, which may
// be NULL, is as -c. The options are the command's, such as "feed", "constant" and "keep-state",
// and the flag "variable-values", for tfp_model_variable_values. The files are mapped, and must not
// change while the model lives.
tfp_status tfp_model_open(tfp_context *context, const char *path, const tfp_config *config,
                          const tfp_option *options, size_t count, tfp_model **model);

// Each reads a GraphDef, a stream with its Config, or the graph of a MetaGraphDef or a SavedModel,
// which it does not freeze. A file is mapped, and must not change while the model lives. `name`,
// which may be NULL, is what diagnostics call the bytes.
tfp_status tfp_model_load(tfp_context *context, const char *path, tfp_form form, tfp_model **model);
tfp_status tfp_model_parse(tfp_context *context, const char *name, const void *data, size_t size,
                           tfp_form form, tfp_model **model);
void tfp_model_free(tfp_model *model);

// Adds custom ops from an OpList, binary or text.
tfp_status tfp_model_add_op_defs(tfp_model *model, const void *data, size_t size);

// Validates a copy of the Config, which replaces any other. `batch`, unless it is 0, is the size of
// the feeds' unknown leading dimensions.
tfp_status tfp_model_set_config(tfp_model *model, const tfp_config *config, int64_t batch);

// As --constant NAME=VALUE. It drops any feed of the tensor from the Config that the model has now.
tfp_status tfp_model_set_constant(tfp_model *model, const char *name, const char *value);

// What --variables-out writes: the checkpoint's value of each of the Config's variables, in order.
// The model must have been opened with "variable-values", and must still have that Config.
tfp_status tfp_model_variable_values(const tfp_model *model, tfp_arrays **values);

// The stages. Those but the shard stages need a Config.
tfp_status tfp_model_feed(tfp_model *model);
tfp_status tfp_model_prune(tfp_model *model);
tfp_status tfp_model_prune_exact(tfp_model *model);
tfp_status tfp_model_shard(tfp_model *model);
tfp_status tfp_model_shard_all(tfp_model *model);
tfp_status tfp_model_prepare(tfp_model *model);

// Prepares the model, and translates it to a module that holds a copy of its weights.
tfp_status tfp_model_lower(tfp_model *model, tfp_hlo_module **module);

// What `lower --signature-out` writes, for a module that was lowered from this model.
tfp_status tfp_model_signature_json(const tfp_model *model, const tfp_hlo_module *module,
                                    tfp_buffer **buffer);

typedef enum { TFP_FROM_INPUTS = 1, TFP_FROM_OUTPUTS = 2 } tfp_side;
tfp_status tfp_model_shard_node(tfp_model *model, const char *node, tfp_side side);

// The remapping that the feed stage made: each fed "node:port" and its placeholder's name. The
// strings last as long as the model. Returns 0 if there are not that many.
int tfp_model_remapping(const tfp_model *model, size_t index, const char **tensor,
                        const char **placeholder);

// A new Config that fits the graph as it is now, in which feeds name their placeholders.
tfp_status tfp_model_fitted_config(const tfp_model *model, tfp_config **config);

// The GraphDef alone, or as a stream that carries the Config to the next stage.
tfp_status tfp_model_write(const tfp_model *model, tfp_form form, tfp_buffer **buffer);
tfp_status tfp_model_write_stream(const tfp_model *model, tfp_form form, tfp_buffer **buffer);

#ifdef __cplusplus
}
#endif

#endif
