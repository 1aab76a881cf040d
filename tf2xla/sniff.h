// Telling a Config from a GraphDef by its content.
#ifndef TFPREP_TF2XLA_SNIFF_H
#define TFPREP_TF2XLA_SNIFF_H

#include "base/span.h"

// In doubt, false.
bool looks_like_config(Span content);

#endif
