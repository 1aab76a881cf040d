// Checks of what is noted on an instruction. A sharding must suit its shape, the module's
// partitions and the control flow around it; an `origin` must have a value for each leaf of the
// shape.
#include "hlo/serial/origin.h"
#include "hlo/verify/verifier.h"

static int64_t device_count(const Sharding *sharding) {
  return sharding->iota.dims.count ? ints_product(sharding->iota.dims)
                                   : (int64_t)sharding->devices.count;
}

static bool verify_devices(Verifier *verifier, const HloInstruction *instruction, Ints devices) {
  int64_t partitions = verifier->module->config.partition_count;
  Ints sorted = ints_sorted(verifier->scratch, devices);
  for (size_t i = 0; i < sorted.count; i++) {
    int64_t device = sorted.items[i];
    if (!VERIFY(verifier, instruction, partitions <= 1 || device < partitions,
                "its sharding names device %" PRId64 ", but the module has %" PRId64 " partitions",
                device, partitions) ||
        !VERIFY(verifier, instruction, i == 0 || device != sorted.items[i - 1],
                "its sharding names device %" PRId64 " twice", device))
      return false;
  }
  return true;
}

static bool verify_tiling(Verifier *verifier, const HloInstruction *instruction,
                          const Sharding *sharding, const Shape *shape) {
  const char *problem = sharding_tiling_problem(verifier->scratch, sharding);
  if (problem) return verifier_refuse(verifier, instruction, "%s", problem);
  int64_t partitions = verifier->module->config.partition_count, devices = device_count(sharding);
  size_t rank = sharding_tiled_rank(sharding);
  return VERIFY(verifier, instruction, rank == shape_rank(shape),
                "its sharding tiles %zu dimension%s, but %s has %zu", rank, plural(rank),
                shape_string(verifier->scratch, shape), shape_rank(shape)) &&
         VERIFY(verifier, instruction, partitions <= 1 || devices == partitions,
                "its sharding uses %" PRId64 " devices, but the module has %" PRId64 " partitions",
                devices, partitions) &&
         VERIFY(verifier, instruction, devices != 1,
                "its sharding has one tile; write it as replicated or maximal");
}

// Takes a sharding from `*next` for each leaf of `shape`; `step` is 0 where one serves them all.
static bool verify_leaves(Verifier *verifier, const HloInstruction *instruction, const Shape *shape,
                          const Sharding *const **next, size_t step) {
  if (shape_is_tuple(shape)) {
    for (size_t i = 0; i < shape->element_count; i++)
      if (!verify_leaves(verifier, instruction, shape->elements[i], next, step)) return false;
    return true;
  }
  const Sharding *sharding = **next;
  *next += step;
  return verify_devices(verifier, instruction, sharding->devices) &&
         (sharding->kind != SHARDING_TILED ||
          verify_tiling(verifier, instruction, sharding, shape));
}

static bool verify_against_shape(Verifier *verifier, const HloInstruction *instruction,
                                 const Sharding *sharding) {
  const Shape *shape = instruction->shape;
  if (shape_is_token(shape)) return true;
  if (sharding->kind != SHARDING_TUPLE) {
    const Sharding *const *only = &sharding;
    return verify_leaves(verifier, instruction, shape, &only, 0);
  }
  size_t leaves = shape_leaf_count(shape), count = sharding->element_count;
  const Sharding *const *next = sharding->elements;
  return VERIFY(verifier, instruction, shape_is_tuple(shape),
                "its sharding is for a tuple, but its shape is %s",
                shape_string(verifier->scratch, shape)) &&
         VERIFY(verifier, instruction, count == leaves || (leaves == 0 && count == 1),
                "its sharding should have %zu element%s, one for each leaf of its shape, not %zu",
                leaves, plural(leaves), count) &&
         verify_leaves(verifier, instruction, shape, &next, 1);
}

static int64_t device_at(const Sharding *sharding, int64_t position) {
  return sharding->iota.dims.count ? device_iota_at(sharding->iota, position)
                                   : sharding->devices.items[position];
}

static bool same_devices(const Sharding *a, const Sharding *b) {
  if (a->iota.dims.count && ints_equal(a->iota.dims, b->iota.dims) &&
      ints_equal(a->iota.permutation, b->iota.permutation))
    return true;
  int64_t count = device_count(a);
  if (count != device_count(b)) return false;
  for (int64_t i = 0; i < count; i++)
    if (device_at(a, i) != device_at(b, i)) return false;
  return true;
}

// Metadata aside.
static bool same_sharding(const Sharding *a, const Sharding *b) {
  if (a == b) return true;
  if (a->kind != b->kind || a->element_count != b->element_count) return false;
  for (size_t i = 0; i < a->element_count; i++)
    if (!same_sharding(a->elements[i], b->elements[i])) return false;
  return a->group_kind == b->group_kind &&
         (a->group_kind == SHARD_ALONE || a->group_id == b->group_id) &&
         a->replicate_last_dim == b->replicate_last_dim && ints_equal(a->subgroups, b->subgroups) &&
         ints_equal(a->tile_dims, b->tile_dims) && same_devices(a, b);
}

static const Sharding *spread(Verifier *verifier, const HloInstruction *instruction) {
  return sharding_for_shape(verifier->scratch, hlo_sharding(instruction), instruction->shape);
}

// That `other`, if it has a sharding, has that of `*first`, the first instruction with one.
static bool verify_agreement(Verifier *verifier, const HloInstruction *caller,
                             const HloInstruction **first, const HloInstruction *other) {
  if (!hlo_sharding(other)) return true;
  if (!*first) *first = other;
  return VERIFY(verifier, caller, same_sharding(spread(verifier, *first), spread(verifier, other)),
                "%s and %s hold the same value, but differ in sharding",
                instruction_label(verifier, *first), instruction_label(verifier, other));
}

static bool verify_across_callees(Verifier *verifier, const HloInstruction *caller) {
  const HloInstruction *first = hlo_sharding(caller) ? caller : NULL;
  bool loops = caller->opcode == HLO_WHILE;
  for (size_t i = 0; i < caller->callee_count; i++) {
    const HloComputation *callee = caller->callees[i];
    if (loops && !verify_agreement(verifier, caller, &first, callee->parameters[0])) return false;
    if (loops && i == WHILE_CONDITION) continue;
    if (!verify_agreement(verifier, caller, &first, callee->root)) return false;
  }
  return true;
}

bool verify_sharding(Verifier *verifier, const HloInstruction *instruction) {
  const Sharding *sharding = hlo_sharding(instruction);
  if (sharding && !verify_against_shape(verifier, instruction, sharding)) return false;
  bool has_flow = instruction->opcode == HLO_WHILE || instruction->opcode == HLO_CONDITIONAL;
  return !has_flow || verify_across_callees(verifier, instruction);
}

// The newer XLA also takes a leaf whose value is not known.
bool verify_origin(Verifier *verifier, const HloInstruction *instruction) {
  const HloValue *encoded = hlo_find(instruction, ATTR_ORIGIN);
  if (!encoded) return true;
  Arena *scratch = verifier->scratch;
  Origin origin = origin_decode(scratch, encoded->string);
  if (origin.is_synthetic_call) return true;
  const Shape *shape = instruction->shape;
  size_t values = 0;
  for (size_t i = 0; i < origin.leaves.count; i++) {
    OriginLeaf leaf = origin.leaves.items[i];
    const Shape *part = shape_at(shape, leaf.position);
    if (!part)
      return verifier_refuse(verifier, instruction,
                             "its origin names element %s, which %s does not have",
                             ints_string(scratch, leaf.position), shape_string(scratch, shape));
    if (shape_is_tuple(part)) continue;
    if (!VERIFY(verifier, instruction, leaf.name.size || verifier->options.newer,
                "its origin has no value for element %s", ints_string(scratch, leaf.position)))
      return false;
    values++;
  }
  return VERIFY(verifier, instruction, values == shape_leaf_count(shape),
                "its origin has %zu value%s, but %s has %zu", values, plural(values),
                shape_string(scratch, shape), shape_leaf_count(shape));
}
