// The rewriter copies the instructions; this file then copies all that they point to.
#include "hlo/passes/clone.h"

#include "hlo/passes/rewrite.h"

typedef struct {
  Arena *arena;
  // Of tuple shapes and large literals, which many instructions may share, by address.
  Table copies;
} Cloning;

enum { SMALL_LITERAL_BYTES = 256 };

#define COPY_ITEMS(arena, items, count)                                                            \
  ((count) ? arena_copy(arena, items, (count) * sizeof *(items)) : NULL)

static void own_span(Arena *arena, Span *span) {
  if (span->data) *span = arena_copy_span(arena, *span);
}

static void own_ints(Arena *arena, Ints *ints) { *ints = ints_copy(arena, *ints); }

static void own_lists(Arena *arena, IntsList *lists) {
  Ints *items = COPY_ITEMS(arena, lists->items, lists->count);
  for (size_t i = 0; i < lists->count; i++) own_ints(arena, &items[i]);
  lists->items = items;
}

static TableEntry *copy_entry(Cloning *cloning, const void *original) {
  return table_entry(&cloning->copies, (Span){(const char *)&original, sizeof original});
}

static const Shape *clone_shape(Cloning *cloning, const Shape *shape);

static const Layout *clone_layout(Cloning *cloning, const Layout *layout) {
  Arena *arena = cloning->arena;
  Layout *copy = arena_copy(arena, layout, sizeof *layout);
  own_ints(arena, &copy->minor_to_major);
  own_ints(arena, &copy->faulty_order);
  own_lists(arena, &copy->tiles);
  own_lists(arena, &copy->splits);
  copy->levels = COPY_ITEMS(arena, layout->levels, layout->level_count);
  if (layout->physical_shape) copy->physical_shape = clone_shape(cloning, layout->physical_shape);
  return copy;
}

static Shapes clone_shapes(Cloning *cloning, Shapes shapes) {
  const Shape **items = COPY_ITEMS(cloning->arena, shapes.items, shapes.count);
  for (size_t i = 0; i < shapes.count; i++) items[i] = clone_shape(cloning, items[i]);
  return (Shapes){items, shapes.count};
}

static const Shape *clone_shape(Cloning *cloning, const Shape *shape) {
  if (shape == shape_scalar(shape->type)) return shape;
  TableEntry *entry = shape->element_count ? copy_entry(cloning, shape) : NULL;
  if (entry && entry->value) return entry->value;
  Shape *copy = shape_copy(cloning->arena, shape);
  own_ints(cloning->arena, &copy->dims);
  if (shape->dynamic) copy->dynamic = COPY_ITEMS(cloning->arena, shape->dynamic, shape->dims.count);
  if (shape->layout) copy->layout = clone_layout(cloning, shape->layout);
  copy->elements = clone_shapes(cloning, (Shapes){shape->elements, shape->element_count}).items;
  if (entry) entry->value = copy;
  return copy;
}

static const Literal *clone_literal(Cloning *cloning, const Literal *literal) {
  size_t size = literal_byte_size(literal);
  TableEntry *entry = size > SMALL_LITERAL_BYTES ? copy_entry(cloning, literal) : NULL;
  if (entry && entry->value) return entry->value;
  Literal *copy = arena_copy(cloning->arena, literal, sizeof *literal);
  copy->shape = clone_shape(cloning, literal->shape);
  if (literal->data) copy->data = arena_copy(cloning->arena, literal->data, size);
  if (literal->elements) {
    size_t count = literal->shape->element_count;
    const Literal **elements = NEW_ARRAY(cloning->arena, const Literal *, count);
    for (size_t i = 0; i < count; i++) elements[i] = clone_literal(cloning, literal->elements[i]);
    copy->elements = elements;
  }
  if (entry) entry->value = copy;
  return copy;
}

static void own_iota(Arena *arena, DeviceIota *iota) {
  own_ints(arena, &iota->dims);
  own_ints(arena, &iota->permutation);
}

static const Sharding *clone_sharding(Arena *arena, const Sharding *sharding) {
  if (!sharding) return NULL;
  Sharding *copy = arena_copy(arena, sharding, sizeof *sharding);
  own_ints(arena, &copy->tile_dims);
  own_ints(arena, &copy->devices);
  own_iota(arena, &copy->iota);
  own_ints(arena, &copy->subgroups);
  Span *metadata = COPY_ITEMS(arena, sharding->metadata, sharding->metadata_count);
  for (size_t i = 0; i < sharding->metadata_count; i++) own_span(arena, &metadata[i]);
  const Sharding **elements = COPY_ITEMS(arena, sharding->elements, sharding->element_count);
  for (size_t i = 0; i < sharding->element_count; i++)
    elements[i] = clone_sharding(arena, elements[i]);
  copy->metadata = metadata;
  copy->elements = elements;
  return copy;
}

static const ReplicaGroups *clone_groups(Arena *arena, const ReplicaGroups *groups) {
  ReplicaGroups *copy = arena_copy(arena, groups, sizeof *groups);
  own_lists(arena, &copy->lists);
  own_iota(arena, &copy->iota);
  return copy;
}

static Alias *clone_aliases(Arena *arena, const Alias *aliases, size_t count) {
  Alias *items = COPY_ITEMS(arena, aliases, count);
  for (size_t i = 0; i < count; i++) {
    own_ints(arena, &items[i].output_index);
    own_ints(arena, &items[i].operand_index);
  }
  return items;
}

static void own_frontend(Arena *arena, FrontendAttributes *attributes) {
  FrontendAttribute *items = COPY_ITEMS(arena, attributes->items, attributes->count);
  for (size_t i = 0; i < attributes->count; i++) {
    own_span(arena, &items[i].key);
    own_span(arena, &items[i].value);
  }
  attributes->items = items;
}

static void own_attribute(Cloning *cloning, HloInstruction *owner, HloAttributeValue *given) {
  Arena *arena = cloning->arena;
  HloValue *value = &given->value;
  ValueKind kind = hlo_attributes[given->attribute].kind;
  if (given->attribute == ATTR_ASYNC_START) return;
  if (value_item_size(kind) && value->list.items)
    value->list.items =
        arena_copy(arena, value->list.items, value->list.count * value_item_size(kind));
  switch (kind) {
  case VALUE_INTS_LIST: own_lists(arena, &value->lists); break;
  case VALUE_CONV_DIMS: hlo_set_conv_dims(owner, value->conv_dims); break;
  case VALUE_REPLICA_GROUPS:
    value->replica_groups = clone_groups(arena, value->replica_groups);
    break;
  case VALUE_SHAPE: value->shape = clone_shape(cloning, value->shape); break;
  case VALUE_SHAPES: value->shapes = clone_shapes(cloning, value->shapes); break;
  case VALUE_LITERAL: value->literal = clone_literal(cloning, value->literal); break;
  case VALUE_SHARDING: value->sharding = clone_sharding(arena, value->sharding); break;
  case VALUE_FRONTEND: own_frontend(arena, &value->frontend); break;
  case VALUE_ALIASES:
    value->aliases.items = clone_aliases(arena, value->aliases.items, value->aliases.count);
    break;
  case VALUE_DOMAIN:
    value->domain.entry = clone_sharding(arena, value->domain.entry);
    value->domain.exit = clone_sharding(arena, value->domain.exit);
    break;
  default: break;
  }
}

static void own_computation(Cloning *cloning, HloComputation *computation) {
  Arena *arena = cloning->arena;
  own_span(arena, &computation->name);
  own_span(arena, &computation->execution_thread);
  own_span(arena, &computation->unknown_fields);
  computation->at = NULL;
  for (size_t i = 0; i < computation->instructions.count; i++) {
    HloInstruction *instruction = computation->instructions.items[i];
    instruction->shape = clone_shape(cloning, instruction->shape);
    own_span(arena, &instruction->name);
    own_span(arena, &instruction->metadata);
    instruction->at = NULL;
    for (size_t k = 0; k < instruction->attribute_count; k++)
      own_attribute(cloning, instruction, &instruction->attributes[k]);
  }
}

static void own_lists_of_module(Arena *arena, HloModule *module) {
  module->aliases.items = clone_aliases(arena, module->aliases.items, module->aliases.count);
  module->aliases.capacity = module->aliases.count;
  module->donors.items = COPY_ITEMS(arena, module->donors.items, module->donors.count);
  module->donors.capacity = module->donors.count;
  for (size_t i = 0; i < module->donors.count; i++) own_ints(arena, &module->donors.items[i].index);
  module->recoveries.items = COPY_ITEMS(arena, module->recoveries.items, module->recoveries.count);
  module->recoveries.capacity = module->recoveries.count;
  for (size_t i = 0; i < module->recoveries.count; i++) {
    Recovery *recovery = &module->recoveries.items[i];
    own_span(arena, &recovery->original);
    own_span(arena, &recovery->replacement);
    if (recovery->module) recovery->module = hlo_module_clone(arena, recovery->module);
  }
  own_ints(arena, &module->config.propagate_sharding_to_parameters);
  own_ints(arena, &module->config.propagate_sharding_to_output);
  own_frontend(arena, &module->frontend_attributes);
}

HloModule *hlo_module_clone(Arena *arena, const HloModule *module) {
  HloModule *clone = hlo_import(module, arena, arena);
  Cloning cloning = {arena, {.arena = arena_new(arena_context(arena))}};
  for (size_t c = 0; c < clone->computations.count; c++)
    own_computation(&cloning, clone->computations.items[c]);
  clone->entry_layout.parameters = clone_shapes(&cloning, module->entry_layout.parameters);
  clone->entry_layout.result = clone_shape(&cloning, module->entry_layout.result);
  own_lists_of_module(arena, clone);
  Span *spans[] = {&clone->name, &clone->stack_frames, &clone->other_fields, &clone->wrapper_fields,
                   &clone->snapshot_fields};
  for (size_t i = 0; i < COUNT_OF(spans); i++) own_span(arena, spans[i]);
  clone->input = (HloInput){0};
  clone->at = NULL;
  clone->has_unique_names = module->has_unique_names;
  arena_free(cloning.copies.arena);
  return clone;
}
