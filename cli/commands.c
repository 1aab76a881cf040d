// The command table, in the order that --help lists it.
#include "cli/frame/build_options.h"
#include "cli/frame/files.h"
#include "cli/frame/progress.h"

#define COMMAND(name) extern const Command name##_command;
#include "cli/commands.def"

const Command *const commands[] = {
#define COMMAND(name) &name##_command,
#include "cli/commands.def"
    NULL,
};

const Option help_option = {"help", 'h', NULL, "show this help"};

const Option *const common_options[] = {&ignore_unknown_fields_option, BUILD_OPTIONS,
                                        &verbose_option, &help_option, NULL};
