// What every command offers to build systems. docs/build-rules.md describes each option.
#ifndef TFPREP_CLI_FRAME_BUILD_OPTIONS_H
#define TFPREP_CLI_FRAME_BUILD_OPTIONS_H

#include "cli/frame/command.h"

extern const Option depfile_option, depfile_target_option, depfile_phony_option, depfile_for_option;
extern const Option if_changed_option, diagnostics_option;

#define BUILD_OPTIONS                                                                              \
  &depfile_option, &depfile_target_option, &depfile_phony_option, &depfile_for_option,             \
      &if_changed_option, &diagnostics_option

// Returns false after reporting options that do not go together.
bool build_options_check(const Invocation *call);

// After the command has run, queues the depfile and applies --if-changed.
void build_options_apply(Invocation *call);

// Looks at the bare words, so that a command line that does not parse is also answered in JSON.
bool asks_for_json_diagnostics(Words words);

#endif
