// Modules to and from xla.HloModuleProto.
#ifndef TFPREP_HLO_SERIAL_MODULE_H
#define TFPREP_HLO_SERIAL_MODULE_H

#include "hlo/ir/module.h"

// HloModuleProto has no place for the config that text holds, so it travels in a field that XLA
// does not define and ignores.
enum { MODULE_CONFIG_FIELD = 50001 };
enum {
  CONFIG_REPLICA_COUNT = 1,
  CONFIG_PARTITION_COUNT,
  CONFIG_ALIAS_PASSTHROUGH_PARAMS,
  CONFIG_PROPAGATE_TO_PARAMETERS,
  CONFIG_PROPAGATE_TO_OUTPUT,
};

// `wire` lies in `file`, and both must last as long as the module. Returns NULL after reporting.
HloModule *hlo_module_read(Arena *arena, const ProtoFile *file, Span wire);
// Only the shapes of the entry's parameters and result. Returns false after reporting.
bool hlo_program_shape_read(Arena *arena, const ProtoFile *file, Span module, ProgramShape *shape);

// Appends the message's fields. No constant is elided. Makes names unique, and gives ids to a
// module that has none.
void hlo_module_write(Rope *out, HloModule *module);
// Numbers computations and instructions from 1, as every XLA can read.
void hlo_module_assign_ids(HloModule *module);

#endif
