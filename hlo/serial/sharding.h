// Shardings and replica groups to and from their protos.
#ifndef TFPREP_HLO_SERIAL_SHARDING_H
#define TFPREP_HLO_SERIAL_SHARDING_H

#include "hlo/ir/sharding.h"

// Reads a well-formed xla.OpSharding (see proto_is_valid). Returns NULL, and says why in
// `*problem`, if it describes no sharding.
const Sharding *sharding_read(Arena *arena, Span wire, const char **problem);
// Appends the fields of an xla.OpSharding.
void sharding_write(Buffer *out, const Sharding *sharding);

// Reads the groups of an xla.HloInstructionProto, in whichever of its fields they are.
const ReplicaGroups *replica_groups_read(Arena *arena, Span instruction, const char **problem);
// Appends the fields of an xla.HloInstructionProto that hold the groups.
void replica_groups_write(Buffer *out, const ReplicaGroups *groups);
// Appends the fields of an xla.CollectiveDeviceListProto.
void replica_groups_write_list(Buffer *out, const ReplicaGroups *groups);

#endif
