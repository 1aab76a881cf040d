// What the commands that run passes share.
#ifndef TFPREP_CLI_HLO_OPTIMIZE_H
#define TFPREP_CLI_HLO_OPTIMIZE_H

#include "cli/frame/command.h"
#include "driver/optimize.h"

extern const Option strict_math_option;

// Follows --strict-math, and with -v prints what each pass did.
PassOptions pass_options(const Invocation *call);

#endif
