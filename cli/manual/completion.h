// The completion scripts, written from the command table.
#ifndef TFPREP_CLI_MANUAL_COMPLETION_H
#define TFPREP_CLI_MANUAL_COMPLETION_H

#include "cli/frame/command.h"

void manual_write_bash(Buffer *out);
void manual_write_zsh(Buffer *out);

#endif
