// How a value is spread over devices, and which devices take part in a collective.
// hlo/serial/sharding.h converts to and from xla.OpSharding.
#ifndef TFPREP_HLO_IR_SHARDING_H
#define TFPREP_HLO_IR_SHARDING_H

#include "hlo/ir/shape.h"

// The values are those of xla.OpSharding.Type.
typedef enum {
  SHARDING_REPLICATED,
  SHARDING_MAXIMAL,
  SHARDING_TUPLE,
  SHARDING_TILED,
  SHARDING_MANUAL,
  SHARDING_UNKNOWN,
  SHARDING_UNREDUCED,
} ShardingKind;

// The devices 0 to n - 1, shaped as `dims`, transposed by `permutation` and read in row-major
// order: `<=[4,2]T(1,0)`. Not in use if `dims` is empty.
typedef struct {
  Ints dims;
  Ints permutation;
} DeviceIota;

typedef enum { SHARD_ALONE, SHARD_AS, SHARD_LIKE } ShardGroupKind;

typedef struct Sharding Sharding;

struct Sharding {
  ShardingKind kind;
  Ints tile_dims;
  Ints devices; // The one of a maximal sharding, or a tiled one's if `iota` is not in use.
  DeviceIota iota;
  bool replicate_last_dim;
  Ints subgroups; // A ShardingKind for each of the last tile dimensions.
  ShardGroupKind group_kind;
  int64_t group_id;
  const Span *metadata; // Each an encoded xla.OpMetadata.
  size_t metadata_count;
  const Sharding *const *elements; // A tuple's: one for each leaf of the shape, flat.
  size_t element_count;
};

const Sharding *sharding_replicated(void);
const Sharding *sharding_maximal(Arena *arena, int64_t device);
// Elements that are tuples themselves are flattened.
const Sharding *sharding_tuple(Arena *arena, const Sharding *const *elements, size_t count);
// For a tuple shape, repeats a sharding that is not a tuple for each leaf.
const Sharding *sharding_for_shape(Arena *arena, const Sharding *sharding, const Shape *shape);
// The tile dimensions that split the value: its rank, for a tiled sharding that fits it.
size_t sharding_tiled_rank(const Sharding *sharding);

// Why a tiled sharding contradicts itself, or NULL.
const char *sharding_tiling_problem(Arena *arena, const Sharding *sharding);
// Rewrites a consistent tiled sharding in the form XLA gives it: needless subgroups and iota
// dimensions go, and one that splits nothing is replicated or manual.
void sharding_simplify(Arena *arena, Sharding *sharding);

// Why this iota does not hold `count` devices, or NULL.
const char *device_iota_problem(Arena *arena, DeviceIota iota, int64_t count);
DeviceIota device_iota_simplify(Arena *arena, DeviceIota iota);
// The device at this position of a consistent iota.
int64_t device_iota_at(DeviceIota iota, int64_t position);

// `{{0,1},{2,3}}`, or `[2,2]<=[4]`. The loaders refuse an iota whose counts differ.
typedef struct {
  IntsList lists; // If `iota` is not in use.
  int64_t group_count;
  int64_t group_size;
  DeviceIota iota;
} ReplicaGroups;

// The groups as lists. An iota holds at most LIMIT_DEVICES devices.
IntsList replica_groups_expand(Arena *arena, const ReplicaGroups *groups);

#endif
