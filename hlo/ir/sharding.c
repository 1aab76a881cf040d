// Making shardings, checking a tiling against itself, and bringing it to its simplest form.
#include "hlo/ir/sharding.h"

#include "base/limits.h"

const Sharding *sharding_replicated(void) {
  static const Sharding replicated = {.kind = SHARDING_REPLICATED};
  return &replicated;
}

const Sharding *sharding_maximal(Arena *arena, int64_t device) {
  Sharding *sharding = NEW(arena, Sharding);
  *sharding = (Sharding){.kind = SHARDING_MAXIMAL, .devices = ints_copy(arena, INTS(device))};
  return sharding;
}

const Sharding *sharding_tuple(Arena *arena, const Sharding *const *elements, size_t count) {
  Vec(const Sharding *) leaves = {0};
  for (size_t i = 0; i < count; i++) {
    if (elements[i]->kind != SHARDING_TUPLE) vec_push(arena, &leaves, elements[i]);
    for (size_t k = 0; k < elements[i]->element_count; k++)
      vec_push(arena, &leaves, elements[i]->elements[k]);
  }
  Sharding *tuple = NEW(arena, Sharding);
  *tuple = (Sharding){SHARDING_TUPLE, .elements = leaves.items, .element_count = leaves.count};
  return tuple;
}

const Sharding *sharding_for_shape(Arena *arena, const Sharding *sharding, const Shape *shape) {
  if (!shape_is_tuple(shape) || sharding->kind == SHARDING_TUPLE) return sharding;
  size_t count = shape_leaf_count(shape);
  if (!count) count = 1; // An empty tuple still lives somewhere.
  const Sharding **leaves = NEW_ARRAY(arena, const Sharding *, count);
  for (size_t i = 0; i < count; i++) leaves[i] = sharding;
  return sharding_tuple(arena, leaves, count);
}

size_t sharding_tiled_rank(const Sharding *sharding) {
  return sharding->tile_dims.count - sharding->replicate_last_dim - sharding->subgroups.count;
}

const char *device_iota_problem(Arena *arena, DeviceIota iota, int64_t count) {
  if (iota.dims.count > LIMIT_RANK) return "its device list has too many dimensions";
  if (iota.permutation.count != iota.dims.count || !ints_are_permutation(arena, iota.permutation))
    return arena_format(arena, "%s is not an order of its device list's %zu dimensions",
                        ints_string(arena, iota.permutation), iota.dims.count)
        .data;
  if (count < 1 || count > LIMIT_DEVICES)
    return arena_format(arena, "it must cover from 1 to %d devices", LIMIT_DEVICES).data;
  if (ints_product(iota.dims) == count) return NULL;
  return arena_format(arena, "it has places for %lld devices, but its device list is shaped %s",
                      (long long)count, ints_string(arena, iota.dims))
      .data;
}

const char *sharding_tiling_problem(Arena *arena, const Sharding *sharding) {
  Ints dims = sharding->tile_dims;
  if (!dims.count) return "it has no tile dimensions";
  if (dims.count > (size_t)2 * LIMIT_RANK) return "it has too many tile dimensions";
  if (sharding->replicate_last_dim && sharding->subgroups.count)
    return "it has both last_tile_dim_replicate and last_tile_dims";
  if (sharding->subgroups.count > dims.count) return "it has more last_tile_dims than dimensions";
  int64_t count = ints_product(dims);
  if (sharding->iota.dims.count) return device_iota_problem(arena, sharding->iota, count);
  if (count > 0 && (uint64_t)count == sharding->devices.count) return NULL;
  return arena_format(arena, "its tiles are shaped %s, but it lists %zu devices",
                      ints_string(arena, dims), sharding->devices.count)
      .data;
}

int64_t device_iota_at(DeviceIota iota, int64_t position) {
  int64_t device = 0;
  for (size_t i = iota.dims.count; i-- > 0;) {
    size_t axis = (size_t)iota.permutation.items[i];
    int64_t stride = ints_product((Ints){iota.dims.items + axis + 1, iota.dims.count - axis - 1});
    device += position % iota.dims.items[axis] * stride;
    position /= iota.dims.items[axis];
  }
  return device;
}

// Drops the dimensions of size 1, keeping at least one.
static DeviceIota without_units(Arena *arena, const int64_t *sizes, Ints permutation) {
  size_t rank = permutation.count, kept = 0, placed = 0;
  int64_t *dims = NEW_ARRAY(arena, int64_t, 3 * rank), *order = dims + rank, *moved = order + rank;
  for (size_t i = 0; i < rank; i++) {
    moved[i] = (int64_t)kept;
    if (sizes[i] != 1) dims[kept++] = sizes[i];
  }
  for (size_t i = 0; i < rank; i++)
    if (sizes[permutation.items[i]] != 1) order[placed++] = moved[permutation.items[i]];
  if (!kept) dims[kept++] = 1;
  return (DeviceIota){{dims, kept}, {order, kept}};
}

DeviceIota device_iota_simplify(Arena *arena, DeviceIota iota) {
  if (iota.dims.count < 2) return iota;
  iota = without_units(arena, iota.dims.items, iota.permutation);
  int64_t *sizes = arena_copy(arena, iota.dims.items, iota.dims.count * sizeof *sizes);
  const int64_t *order = iota.permutation.items;
  // Neighbours that stay neighbours act as one dimension.
  for (size_t i = iota.dims.count - 1; i > 0; i--) {
    if (order[i] != order[i - 1] + 1) continue;
    sizes[order[i - 1]] *= sizes[order[i]];
    sizes[order[i]] = 1;
  }
  return without_units(arena, sizes, iota.permutation);
}

static void drop_unit_subgroups(Arena *arena, Sharding *sharding) {
  size_t rank = sharding_tiled_rank(sharding), kept = 0;
  Ints old = sharding->tile_dims;
  int64_t *dims = arena_copy(arena, old.items, old.count * sizeof *dims);
  int64_t *kinds = NEW_ARRAY(arena, int64_t, old.count - rank);
  for (size_t i = rank; i < old.count; i++) {
    if (old.items[i] == 1) continue;
    dims[rank + kept] = old.items[i];
    kinds[kept++] =
        sharding->replicate_last_dim ? SHARDING_REPLICATED : sharding->subgroups.items[i - rank];
  }
  sharding->tile_dims = (Ints){dims, rank + kept};
  sharding->replicate_last_dim = kept == 1 && kinds[0] == SHARDING_REPLICATED;
  sharding->subgroups = sharding->replicate_last_dim ? NO_INTS : (Ints){kinds, kept};
}

// What the sharding comes to if no dimension is split and its subgroups are all alike.
static ShardingKind untiled_kind(const Sharding *sharding) {
  if (ints_product((Ints){sharding->tile_dims.items, sharding_tiled_rank(sharding)}) != 1)
    return SHARDING_TILED;
  if (sharding->replicate_last_dim) return SHARDING_REPLICATED;
  Ints kinds = sharding->subgroups;
  for (size_t i = 1; i < kinds.count; i++)
    if (kinds.items[i] != kinds.items[0]) return SHARDING_TILED;
  bool stands_alone = kinds.count && kinds.items[0] != SHARDING_MAXIMAL;
  return stands_alone ? (ShardingKind)kinds.items[0] : SHARDING_TILED;
}

// The order of the devices that share a tile means nothing.
static void sort_replicas(Arena *arena, Sharding *sharding) {
  size_t count = sharding->devices.count;
  size_t size = (size_t)sharding->tile_dims.items[sharding->tile_dims.count - 1];
  int64_t *devices = arena_copy(arena, sharding->devices.items, count * sizeof *devices);
  for (size_t at = 0; at < count; at += size) ints_sort_in_place(devices + at, size);
  sharding->devices.items = devices;
}

void sharding_simplify(Arena *arena, Sharding *sharding) {
  sharding->iota = device_iota_simplify(arena, sharding->iota);
  if (!sharding->replicate_last_dim && !sharding->subgroups.count) return;
  if (untiled_kind(sharding) == SHARDING_TILED) drop_unit_subgroups(arena, sharding);
  sharding->kind = untiled_kind(sharding);
  if (sharding->kind != SHARDING_TILED) {
    sharding->tile_dims = sharding->devices = sharding->subgroups = NO_INTS;
    sharding->iota = (DeviceIota){0};
    sharding->replicate_last_dim = false;
  } else if (sharding->replicate_last_dim && sharding->devices.count) {
    sort_replicas(arena, sharding);
  }
}

IntsList replica_groups_expand(Arena *arena, const ReplicaGroups *groups) {
  if (!groups) return (IntsList){0};
  if (!groups->iota.dims.count) return groups->lists;
  size_t count = (size_t)groups->group_count, size = (size_t)groups->group_size;
  int64_t *devices = NEW_ARRAY(arena, int64_t, count * size);
  for (size_t i = 0; i < count * size; i++) devices[i] = device_iota_at(groups->iota, (int64_t)i);
  Ints *lists = NEW_ARRAY(arena, Ints, count);
  for (size_t i = 0; i < count; i++) lists[i] = (Ints){devices + i * size, size};
  return (IntsList){lists, count};
}
