// A node on one core has all its instructions there. Any other sharding describes only its results.
#include "tf2xla/rule/sharding.h"

#include "hlo/serial/sharding.h"
#include "proto/schema/xla_sharding.pb-c.h"
#include "tf2xla/placement.h"

static const Sharding *decode_sharding(Builder *builder, Span wire) {
  const char *problem = "it is not an OpSharding";
  const Sharding *sharding = proto_is_valid(&xla__op_sharding__descriptor, wire)
                                 ? sharding_read(builder->arena, wire, &problem)
                                 : NULL;
  if (!sharding) builder_fail(builder, "its sharding cannot be read: %s", problem);
  return sharding;
}

// One copy for each core, so that a pointer tells whether a value is on it already.
static const Sharding *core_sharding(Translation *translation, int64_t core) {
  TableEntry *entry = table_entry(&translation->cores, (Span){(const char *)&core, sizeof core});
  if (!entry->value) entry->value = (void *)sharding_maximal(translation->arena, core);
  return entry->value;
}

const Sharding *node_sharding(Translation *translation, const Graph *graph, const Node *node) {
  Placement placement;
  if (!node_placement(graph, node, &placement)) builder_abandon(translation->builder);
  if (placement.core != NO_CORE) return core_sharding(translation, placement.core);
  if (!placement.is_sharded) return NULL;
  const Sharding *sharding = decode_sharding(translation->builder, placement.sharding);
  if (sharding->kind == SHARDING_MAXIMAL)
    builder_fail(translation->builder, "its sharding names a device that cannot exist");
  return sharding;
}

// A tuple sharding of one element also serves a lone array.
static const Sharding *fit_to_array(Value value, const Sharding *sharding) {
  Builder *builder = builder_of(value);
  if (sharding->kind == SHARDING_TUPLE) {
    if (sharding->element_count != 1)
      builder_fail(builder, "its sharding is a tuple of %zu, but it has one result",
                   sharding->element_count);
    sharding = sharding->elements[0];
  }
  if (sharding->kind == SHARDING_TILED && sharding_tiled_rank(sharding) != dims_of(value).count)
    builder_fail(builder, "its sharding tiles %zu dimension%s, but its tensor is %s",
                 sharding_tiled_rank(sharding), plural(sharding_tiled_rank(sharding)),
                 shape_text(value));
  return sharding;
}

void set_sharding(Value value, const Sharding *sharding) {
  if (!shape_is_tuple(shape_of(value))) sharding = fit_to_array(value, sharding);
  hlo_set(instruction_of(value), ATTR_SHARDING, (HloValue){.sharding = sharding});
}

// Whether the node's rule made this instruction, and no other node can come to share it.
static bool is_own(const Lowering *op, Value value) {
  const HloInstruction *instruction = instruction_of(value);
  if (instruction->opcode == HLO_BROADCAST) instruction = instruction->operands[0];
  return instruction_of(value)->metadata.data == op->builder->metadata.data &&
         instruction->opcode != HLO_CONSTANT && !hlo_sharding(instruction_of(value));
}

static Value with_sharding(Lowering *op, Value value, const Sharding *sharding) {
  if (hlo_sharding(instruction_of(value)) == sharding) return value;
  if (!is_own(op, value)) value = unary(HLO_COPY, value);
  set_sharding(value, sharding);
  return value;
}

static void shard_as_tuple(Lowering *op, const Sharding *sharding) {
  require(op, sharding->element_count == op->output_count,
          "its sharding is a tuple of %zu, but it has %zu results", sharding->element_count,
          op->output_count);
  Value *results = NEW_ARRAY(op->arena, Value, op->output_count);
  for (size_t i = 0; i < op->output_count; i++) {
    results[i] = op->outputs[i].tensor;
    require(op, results[i], "its sharding is a tuple, but result %zu is not a tensor", i);
  }
  Value all = tuple(op->builder, (Values){results, op->output_count});
  set_sharding(all, sharding);
  for (size_t i = 0; i < op->output_count; i++)
    set_sharding(op->outputs[i].tensor = tuple_element(all, i), sharding->elements[i]);
}

void shard_outputs(Lowering *op, const Sharding *sharding) {
  if (sharding->kind == SHARDING_TUPLE && op->output_count > 1) {
    shard_as_tuple(op, sharding);
    return;
  }
  for (size_t i = 0; i < op->output_count; i++)
    if (op->outputs[i].tensor)
      op->outputs[i].tensor = with_sharding(op, op->outputs[i].tensor, sharding);
}

void shard_tuple_like(Value root, Values models) {
  Arena *arena = builder_of(root)->arena;
  const Sharding **elements = NEW_ARRAY(arena, const Sharding *, models.count);
  bool is_sharded = false;
  for (size_t i = 0; i < models.count; i++) {
    const Sharding *own = hlo_sharding(instruction_of(models.items[i]));
    elements[i] = own ? own : sharding_replicated();
    is_sharded |= own != NULL;
  }
  if (is_sharded) set_sharding(root, sharding_tuple(arena, elements, models.count));
}
