// The messages that modules travel in, and how to tell them apart.
#ifndef TFPREP_HLO_SERIAL_WRAPPER_H
#define TFPREP_HLO_SERIAL_WRAPPER_H

#include "hlo/ir/group.h"

typedef enum { WRAP_PROTO, WRAP_MODULE, WRAP_SNAPSHOT, WRAP_GROUP } HloWrapper;

ProtoType hlo_wrapper_type(HloWrapper wrapper);

// In doubt, binary is an HloProto.
HloWrapper hlo_wrapper_of_binary(Span wire);
// Returns false if the text is none of these messages.
bool hlo_wrapper_of_text(Span text, HloWrapper *wrapper);

// The HloModuleProto in a file that is not a group. Its `data` is NULL, after reporting, if there
// is none.
Span hlo_unwrap_module(Arena *arena, const ProtoFile *file, HloWrapper wrapper);
// Appends the file's modules to `group`. Returns false after reporting.
bool hlo_unwrap(HloGroup *group, const ProtoFile *file, HloWrapper wrapper);

// Appends the wrapper's fields. Unless that is WRAP_GROUP, `group` has one module.
void hlo_wrap(Rope *out, const HloGroup *group, HloWrapper wrapper);

#endif
