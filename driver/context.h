// The Context that the command and the library work in.
#ifndef TFPREP_DRIVER_CONTEXT_H
#define TFPREP_DRIVER_CONTEXT_H

#include "base/context.h"

// As context_new, but its readers can say which command or option takes a file that they refuse.
Context *driver_context_new(void);

#endif
