// What shows on standard error while a command works: with -v, a line for each stage; and on a
// terminal, which stage is running once the work has passed a second.
#ifndef TFPREP_CLI_FRAME_PROGRESS_H
#define TFPREP_CLI_FRAME_PROGRESS_H

#include "cli/frame/command.h"

extern const Option verbose_option;

void progress_start(const Invocation *call);

// Must come before anything else is printed.
void progress_stop(void);

#endif
