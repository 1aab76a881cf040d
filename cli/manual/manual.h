// The man page and the completion scripts, written from the command table.
#ifndef TFPREP_CLI_MANUAL_MANUAL_H
#define TFPREP_CLI_MANUAL_MANUAL_H

#include "cli/frame/command.h"

void manual_write_man(Buffer *out);
void manual_write_bash(Buffer *out);
void manual_write_zsh(Buffer *out);

#endif
