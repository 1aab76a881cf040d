// How commands read and write HLO modules.
#ifndef TFPREP_CLI_HLO_MODULE_FILES_H
#define TFPREP_CLI_HLO_MODULE_FILES_H

#include "cli/frame/files.h"
#include "driver/module.h"

extern const Option wrap_option, portable_option, zero_elided_option, elide_option;
extern const Option replicas_option, partitions_option;
extern const Option layout_sensitive_option, mixed_precision_option, newer_xla_option;
extern const Option strict_math_option;

#define MODULE_INPUT_OPTIONS &format_option, &replicas_option, &partitions_option
#define MODULE_OUTPUT_OPTIONS                                                                      \
  &output_option, &to_option, &wrap_option, &portable_option, &zero_elided_option, &elide_option

// Each follows those of the options above that were given. Those that return a bool have reported
// if it is false.
bool module_load_options(const Invocation *call, HloLoadOptions *options);
bool module_write_options(const Invocation *call, FileForm otherwise, HloWriteOptions *options);
RunnableOptions module_runnable_options(const Invocation *call);

// The modules of the command's input, or NULL.
HloGroup *read_modules(Invocation *call, bool verifies);

// Queues the command's output. `allows_losses` is as in HloWriteOptions.
void write_modules(Invocation *call, const HloGroup *group, bool allows_losses);
void write_module(Invocation *call, HloModule *module);

#endif
