// Where an instruction came from. It stays an encoded xla.OpMetadata, which instructions may share.
#ifndef TFPREP_HLO_IR_METADATA_H
#define TFPREP_HLO_IR_METADATA_H

#include "base/arena.h"
#include "base/span.h"

Span hlo_metadata_new(Arena *arena, Span op_type, Span op_name);
// Empty if the metadata has none.
Span hlo_metadata_op_name(Span metadata);

#endif
