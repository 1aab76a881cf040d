// The notation that the built-in ops' signatures are stored in.
#ifndef TFPREP_GRAPH_OPS_OP_SIGNATURE_H
#define TFPREP_GRAPH_OPS_OP_SIGNATURE_H

#include "base/buffer.h"

// Appends the OpDef, in protobuf's text format, that a signature from op_registry.def stands for.
void op_signature_expand(Span name, Span signature, Buffer *out);

#endif
