// The warning for a file that tfprep reads and TensorFlow does not.
#ifndef TFPREP_BASE_DECODE_UNPORTABLE_H
#define TFPREP_BASE_DECODE_UNPORTABLE_H

#include "base/report/diagnostic.h"

// Silent unless the context asks for these. `reason` completes "TensorFlow would refuse this file".
static inline void report_unportable(Context *context, Location where, const char *reason) {
  if (context->reading.refuses_unportable)
    report_error(context, where, "TensorFlow would refuse this file: %s", reason);
  else if (context->reading.warns_if_unportable)
    report_warning(context, where, "TensorFlow would refuse this file: %s", reason);
}

#endif
