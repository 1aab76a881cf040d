// The tf2xla Config, and the names of tensors. See tfprep/context.h for who owns what.
#ifndef TFPREP_CONFIG_H
#define TFPREP_CONFIG_H

#include <stdint.h>

#include "tfprep/context.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tfp_config tfp_config;

// `name`, which may be NULL, is what diagnostics call the bytes.
tfp_status tfp_config_new(tfp_context *context, tfp_config **config);
tfp_status tfp_config_load(tfp_context *context, const char *path, tfp_form form,
                           tfp_config **config);
tfp_status tfp_config_parse(tfp_context *context, const char *name, const void *data, size_t size,
                            tfp_form form, tfp_config **config);
void tfp_config_free(tfp_config *config);

// Each takes what --feed and --fetch take: "x", "x:1", "x=[1,28]" or "x:0=f32[1,28]".
tfp_status tfp_config_add_feed(tfp_config *config, const char *tensor);
tfp_status tfp_config_add_fetch(tfp_config *config, const char *tensor);

// Reports every fault that shows without the graph.
tfp_status tfp_config_validate(const tfp_config *config);

tfp_status tfp_config_write(const tfp_config *config, tfp_form form, tfp_buffer **buffer);

// Splits "node:port": the node's name is the first `node_length` bytes. Without a port it is 0.
// Returns 0 if `text` is empty or is a control input, "^node".
int tfp_tensor_id_parse(const char *text, size_t *node_length, int64_t *port);

// Writes "node:port" as snprintf does, and returns its whole length.
size_t tfp_tensor_id_format(char *text, size_t capacity, const char *node, int64_t port);

#ifdef __cplusplus
}
#endif

#endif
