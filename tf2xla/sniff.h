// Telling other messages from a GraphDef by their content.
#ifndef TFPREP_TF2XLA_SNIFF_H
#define TFPREP_TF2XLA_SNIFF_H

#include "base/span.h"

// In doubt, false.
bool looks_like_config(Span content);
bool looks_like_meta_graph(Span content);

#endif
