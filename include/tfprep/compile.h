// Turning a model or a module into a C function that needs no runtime.
#ifndef TFPREP_COMPILE_H
#define TFPREP_COMPILE_H

#include "tfprep/config.h"
#include "tfprep/hlo.h"

#ifdef __cplusplus
extern "C" {
#endif

// Each writes PREFIX.c, PREFIX.h and any other file that its options ask for, all or none. Both
// take the options "name", "weights", "threads", "hlo-out", "strict-math", "self-test" and
// "profile".

// As `tfprep compile`. It also takes the options of tfp_model_open, of which "batch" may be a list,
// such as "1,8,64". `config` may be NULL.
tfp_status tfp_compile(tfp_context *context, const char *path, const tfp_config *config,
                       const tfp_option *options, size_t count, const char *prefix);

// As `tfprep hlo compile`. It also takes "allow-mixed-precision", and "zero-elided", which edits
// the module itself.
tfp_status tfp_hlo_compile(tfp_hlo_module *module, const tfp_option *options, size_t count,
                           const char *prefix);

// Both also take "cpp-class". With "out_header", "out_function_object" or "out_metadata_object"
// they run a C compiler, and write a header and two objects in place of C; `prefix` may then be
// NULL. "cc", "target_triple", "target_cpu" and "target_features" choose that compiler.

#ifdef __cplusplus
}
#endif

#endif
