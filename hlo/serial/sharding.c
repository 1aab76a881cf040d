// Shardings and replica groups to and from their protos.
#include "hlo/serial/sharding.h"

#include "hlo/serial/fields.h"

static const Sharding *refuse(const char **problem, const char *why) {
  *problem = why;
  return NULL;
}

static const Sharding *read_tuple(Arena *arena, Span wire, const char **problem) {
  Vec(const Sharding *) elements = {0};
  for (WireField field; wire_next_of(&wire, OpSharding_tuple_shardings, WIRE_BYTES, &field);) {
    const Sharding *element = sharding_read(arena, field.bytes, problem);
    if (!element) return NULL;
    vec_push(arena, &elements, element);
  }
  return sharding_tuple(arena, elements.items, elements.count);
}

static bool is_subgroup_kind(int64_t kind) {
  return kind == SHARDING_REPLICATED || kind == SHARDING_MAXIMAL || kind == SHARDING_MANUAL ||
         kind == SHARDING_UNREDUCED;
}

static const Sharding *read_tiling(Arena *arena, Span wire, Sharding *sharding,
                                   const char **problem) {
  Sharding untiled = *sharding;
  sharding->devices = wire_get_ints(arena, wire, OpSharding_tile_assignment_devices);
  sharding->tile_dims = wire_get_ints(arena, wire, OpSharding_tile_assignment_dimensions);
  sharding->iota = (DeviceIota){wire_get_ints(arena, wire, OpSharding_iota_reshape_dims),
                                wire_get_ints(arena, wire, OpSharding_iota_transpose_perm)};
  sharding->replicate_last_dim = wire_get_varint(wire, OpSharding_replicate_on_last_tile_dim);
  sharding->subgroups = wire_get_ints(arena, wire, OpSharding_last_tile_dims);
  if (sharding->iota.dims.count && sharding->devices.count)
    return refuse(problem, "it lists its devices in two ways");
  if (sharding->devices.count == 1) { // Text has no way to say this but `replicated`.
    *sharding = untiled;
    sharding->kind = SHARDING_REPLICATED;
    return sharding;
  }
  for (size_t i = 0; i < sharding->subgroups.count; i++)
    if (!is_subgroup_kind(sharding->subgroups.items[i]))
      return refuse(problem, "one of its last_tile_dims is not a kind of subgroup");
  *problem = sharding_tiling_problem(arena, sharding);
  if (*problem) return NULL;
  sharding_simplify(arena, sharding);
  return sharding;
}

static void read_annotations(Arena *arena, Span wire, Sharding *sharding) {
  if (wire_get_varint(wire, OpSharding_is_shard_group)) {
    sharding->group_kind = wire_get_int(wire, OpSharding_shard_group_type) ? SHARD_LIKE : SHARD_AS;
    sharding->group_id = wire_get_int(wire, OpSharding_shard_group_id);
  }
  Vec(Span) metadata = {0};
  for (WireField field; wire_next_of(&wire, OpSharding_metadata, WIRE_BYTES, &field);)
    vec_push(arena, &metadata, field.bytes);
  sharding->metadata = metadata.items;
  sharding->metadata_count = metadata.count;
}

const Sharding *sharding_read(Arena *arena, Span wire, const char **problem) {
  uint64_t kind = wire_get_varint(wire, OpSharding_type);
  if (kind > SHARDING_UNREDUCED) return refuse(problem, "its type is unknown");
  if (wire_count(wire, OpSharding_named_sharding))
    return refuse(problem, "shardings over named mesh axes are not supported");
  if (kind == SHARDING_TUPLE) return read_tuple(arena, wire, problem);
  Sharding *sharding = NEW(arena, Sharding);
  sharding->kind = (ShardingKind)kind;
  read_annotations(arena, wire, sharding);
  if (kind == SHARDING_TILED) return read_tiling(arena, wire, sharding, problem);
  if (kind != SHARDING_MAXIMAL) return sharding;
  sharding->devices = wire_get_ints(arena, wire, OpSharding_tile_assignment_devices);
  return sharding->devices.count == 1 ? sharding
                                      : refuse(problem, "a maximal sharding has one device");
}

void sharding_write(Buffer *out, const Sharding *sharding) {
  wire_put_nonzero(out, OpSharding_type, sharding->kind);
  wire_put_ints(out, OpSharding_tile_assignment_dimensions,
                sharding->kind == SHARDING_MAXIMAL ? INTS(1) : sharding->tile_dims);
  wire_put_ints(out, OpSharding_tile_assignment_devices, sharding->devices);
  for (size_t i = 0; i < sharding->element_count; i++) {
    size_t start = wire_begin(out, OpSharding_tuple_shardings);
    sharding_write(out, sharding->elements[i]);
    wire_end(out, start);
  }
  wire_put_nonzero(out, OpSharding_replicate_on_last_tile_dim, sharding->replicate_last_dim);
  for (size_t i = 0; i < sharding->metadata_count; i++)
    wire_put_bytes(out, OpSharding_metadata, sharding->metadata[i]);
  wire_put_ints(out, OpSharding_last_tile_dims, sharding->subgroups);
  wire_put_ints(out, OpSharding_iota_reshape_dims, sharding->iota.dims);
  wire_put_ints(out, OpSharding_iota_transpose_perm, sharding->iota.permutation);
  wire_put_nonzero(out, OpSharding_is_shard_group, sharding->group_kind != SHARD_ALONE);
  wire_put_nonzero(out, OpSharding_shard_group_id, sharding->group_id);
  wire_put_nonzero(out, OpSharding_shard_group_type, sharding->group_kind == SHARD_LIKE);
}

static const char *read_iota_groups(Arena *arena, Span wire, ReplicaGroups *groups) {
  groups->group_count = wire_get_int(wire, IotaReplicaGroupListProto_num_replica_groups);
  groups->group_size = wire_get_int(wire, IotaReplicaGroupListProto_num_devices_per_group);
  DeviceIota iota = {wire_get_ints(arena, wire, IotaReplicaGroupListProto_iota_reshape_dims),
                     wire_get_ints(arena, wire, IotaReplicaGroupListProto_iota_transpose_perm)};
  if (!iota.dims.count) return "its device list is empty";
  int64_t count = ints_product(INTS(groups->group_count, groups->group_size));
  const char *problem = device_iota_problem(arena, iota, count);
  if (!problem) groups->iota = device_iota_simplify(arena, iota);
  return problem;
}

const ReplicaGroups *replica_groups_read(Arena *arena, Span instruction, const char **problem) {
  ReplicaGroups *groups = NEW(arena, ReplicaGroups);
  Span list = wire_get_message(arena, instruction, HloInstructionProto_collective_device_list);
  Span iota = wire_get_message(arena, instruction, HloInstructionProto_iota_collective_device_list);
  if (!iota.data)
    iota = wire_get_message(arena, list, CollectiveDeviceListProto_iota_replica_group_list);
  *problem = NULL;
  if (wire_count(instruction, HloInstructionProto_mesh_axes_replica_group_list))
    *problem = "groups over named mesh axes are not supported";
  else if (iota.data) *problem = read_iota_groups(arena, iota, groups);
  else if (list.size)
    groups->lists = wire_get_lists(arena, list, CollectiveDeviceListProto_replica_groups,
                                   ReplicaGroup_replica_ids);
  else
    groups->lists = wire_get_lists(arena, instruction, HloInstructionProto_replica_groups,
                                   ReplicaGroup_replica_ids);
  return *problem ? NULL : groups;
}

static void write_iota_groups(Buffer *out, const ReplicaGroups *groups) {
  if (!groups->iota.dims.count) return;
  size_t start = wire_begin(out, CollectiveDeviceListProto_iota_replica_group_list);
  wire_put_nonzero(out, IotaReplicaGroupListProto_num_replica_groups, groups->group_count);
  wire_put_nonzero(out, IotaReplicaGroupListProto_num_devices_per_group, groups->group_size);
  wire_put_ints(out, IotaReplicaGroupListProto_iota_reshape_dims, groups->iota.dims);
  wire_put_ints(out, IotaReplicaGroupListProto_iota_transpose_perm, groups->iota.permutation);
  wire_end(out, start);
}

void replica_groups_write_list(Buffer *out, const ReplicaGroups *groups) {
  wire_put_lists(out, CollectiveDeviceListProto_replica_groups, ReplicaGroup_replica_ids,
                 groups->lists);
  write_iota_groups(out, groups);
}

// No field for an iota suits every XLA: TensorFlow 2.19 and JAX 0.9 read only the one inside the
// list, which later ones have dropped. So the list spells the groups out as well.
void replica_groups_write(Buffer *out, const ReplicaGroups *groups) {
  ReplicaGroups both = *groups;
  Arena *scratch = groups->iota.dims.count ? arena_new(arena_context(out->arena)) : NULL;
  if (scratch) both.lists = replica_groups_expand(scratch, groups);
  size_t start = wire_begin(out, HloInstructionProto_collective_device_list);
  replica_groups_write_list(out, &both);
  wire_end(out, start);
  arena_free(scratch);
}
