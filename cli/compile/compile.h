// What the commands that compile share.
#ifndef TFPREP_CLI_COMPILE_COMPILE_H
#define TFPREP_CLI_COMPILE_COMPILE_H

#include "cli/frame/command.h"
#include "driver/compile.h"

// Starts `options` with those of the command line that the driver takes by name. Returns false
// after reporting.
bool set_compile_options(Invocation *call, CompileOptions *options);

void queue_files(Invocation *call, GeneratedFiles files);

#endif
