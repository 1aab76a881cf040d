// Looking at a model, before it has a Config. See tfprep/context.h for who owns what.
#ifndef TFPREP_INSPECT_H
#define TFPREP_INSPECT_H

#include "tfprep/config.h"

#ifdef __cplusplus
extern "C" {
#endif

// Each reads the model as it is, without freezing it. `config`, which may be NULL, is as -c. Both
// take the options "feed", "fetch", "batch", "signature", "tags", "op-defs" and "format".

// What `tfprep inspect PATH` writes. It also takes "nodes", and the flag "json".
tfp_status tfp_inspect(tfp_context *context, const char *path, const tfp_config *config,
                       const tfp_option *options, size_t count, tfp_buffer **text);

// What `tfprep config PATH` writes: a commented Config, for tfp_config_parse. A warning names each
// feed that needs editing first.
tfp_status tfp_config_draft(tfp_context *context, const char *path, const tfp_config *config,
                            const tfp_option *options, size_t count, tfp_buffer **text);

#ifdef __cplusplus
}
#endif

#endif
