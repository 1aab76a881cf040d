// Whatever sets an instruction's meaning is written out as a key, so one description serves both
// hashing and equality. Weights are not read for it: only when two keys agree are whole literals
// compared, and only when those then differ are they hashed.
#include "hlo/analysis/equality.h"

enum { SAMPLE_BYTES = 64 };

static void put_int(Buffer *key, int64_t value) {
  uint64_t rest = (uint64_t)value;
  for (; rest > 0x7f; rest >>= 7) buffer_append_byte(key, (char)(rest | 0x80));
  buffer_append_byte(key, (char)rest);
}

static void put_count(Buffer *key, size_t count) { put_int(key, (int64_t)count); }
static void put_address(Buffer *key, const void *address) { put_int(key, (intptr_t)address); }

static void put_bytes(Buffer *key, Span bytes) {
  put_count(key, bytes.size);
  buffer_append(key, bytes);
}

static void put_ints(Buffer *key, Ints ints) {
  put_count(key, ints.count);
  for (size_t i = 0; i < ints.count; i++) put_int(key, ints.items[i]);
}

static void put_lists(Buffer *key, IntsList lists) {
  put_count(key, lists.count);
  for (size_t i = 0; i < lists.count; i++) put_ints(key, lists.items[i]);
}

static void put_shape(Buffer *key, const Shape *shape) {
  bool is_simple = !shape->layout && !shape->dynamic && !shape->lacks_layout;
  put_int(key, is_simple ? (int64_t)shape->type : -1);
  if (!is_simple) shape_print(key, shape, true);
  put_ints(key, shape->dims);
  put_count(key, shape->element_count);
  for (size_t i = 0; i < shape->element_count; i++) put_shape(key, shape->elements[i]);
}

static void put_iota(Buffer *key, DeviceIota iota) {
  put_ints(key, iota.dims);
  put_ints(key, iota.permutation);
}

static void put_sharding(Buffer *key, const Sharding *sharding) {
  put_int(key, sharding != NULL);
  if (!sharding) return;
  put_ints(key, INTS(sharding->kind, sharding->replicate_last_dim, sharding->group_kind,
                     sharding->group_id, (int64_t)sharding->element_count));
  put_ints(key, sharding->tile_dims);
  put_ints(key, sharding->devices);
  put_iota(key, sharding->iota);
  put_ints(key, sharding->subgroups);
  for (size_t i = 0; i < sharding->element_count; i++) put_sharding(key, sharding->elements[i]);
}

static void put_side(Buffer *key, ConvSide side) {
  put_ints(key, INTS(side.batch, side.feature));
  put_ints(key, side.spatial);
}

static Span literal_bytes(const Literal *literal) {
  return (Span){(const char *)literal->data, literal->data ? literal_byte_size(literal) : 0};
}

static void put_literal_hash(Buffer *key, const Literal *literal) {
  put_int(key, literal->elided ? (intptr_t)literal : (int64_t)span_hash(literal_bytes(literal)));
  for (size_t i = 0; literal->elements && i < literal->shape->element_count; i++)
    put_literal_hash(key, literal->elements[i]);
}

// Lists of things that point to more.
static void put_nested_list(Buffer *key, ValueKind kind, HloValue value) {
  put_count(key, value.list.count);
  for (size_t i = 0; i < value.list.count; i++) {
    if (kind == VALUE_SHAPES) put_shape(key, value.shapes.items[i]);
    if (kind == VALUE_INSTRUCTIONS) put_address(key, value.instructions.items[i]);
    if (kind == VALUE_FRONTEND) {
      put_bytes(key, value.frontend.items[i].key);
      put_bytes(key, value.frontend.items[i].value);
    }
    if (kind == VALUE_ALIASES) {
      put_ints(key, value.aliases.items[i].output_index);
      put_int(key, value.aliases.items[i].operand);
      put_ints(key, value.aliases.items[i].operand_index);
    }
  }
}

static void put_value(Buffer *key, ValueKind kind, HloValue value) {
  if (value_item_size(kind)) {
    put_bytes(key, (Span){value.list.items, value.list.count * value_item_size(kind)});
    return;
  }
  switch (kind) {
  case VALUE_INTS_LIST: put_lists(key, value.lists); break;
  case VALUE_SHAPE: put_shape(key, value.shape); break;
  case VALUE_SHARDING: put_sharding(key, value.sharding); break;
  case VALUE_LITERAL: put_bytes(key, span_take(literal_bytes(value.literal), SAMPLE_BYTES)); break;
  case VALUE_DOMAIN:
    put_sharding(key, value.domain.entry);
    put_sharding(key, value.domain.exit);
    break;
  case VALUE_CONV_DIMS:
    put_side(key, value.conv_dims->input);
    put_side(key, value.conv_dims->kernel);
    put_side(key, value.conv_dims->output);
    break;
  case VALUE_REPLICA_GROUPS:
    put_lists(key, value.replica_groups->lists);
    put_int(key, value.replica_groups->group_count);
    put_iota(key, value.replica_groups->iota);
    break;
  case VALUE_SHAPES:
  case VALUE_INSTRUCTIONS:
  case VALUE_FRONTEND:
  case VALUE_ALIASES: put_nested_list(key, kind, value); break;
  default: put_int(key, value.integer); // A real by its bits.
  }
}

// Whether the instruction would mean the same without it.
static bool is_irrelevant(const HloAttributeValue *given) {
  const AttributeInfo *info = &hlo_attributes[given->attribute];
  if (info->kind == VALUE_STATISTICS || info->kind == VALUE_ORIGIN) return true;
  if (given->attribute == ATTR_ASYNC_START) return true;
  if (value_item_size(info->kind)) return !given->value.list.count;
  return info->kind <= VALUE_NAMED_ENUM && !info->keeps_zero &&
         given->value.integer == info->fallback;
}

// The attribute with the lowest id after `previous`, so that the order of setting does not count.
static const HloAttributeValue *next_attribute(const HloInstruction *instruction,
                                               const HloAttributeValue *previous) {
  const HloAttributeValue *next = NULL;
  for (size_t i = 0; i < instruction->attribute_count; i++) {
    const HloAttributeValue *given = &instruction->attributes[i];
    if (previous && given->attribute <= previous->attribute) continue;
    if (!next || given->attribute < next->attribute) next = given;
  }
  return next;
}

void hlo_describe_operation(Buffer *key, const HloInstruction *instruction) {
  put_int(key, instruction->opcode);
  put_shape(key, instruction->shape);
  put_count(key, instruction->callee_count);
  for (size_t i = 0; i < instruction->callee_count; i++) put_address(key, instruction->callees[i]);
  for (const HloAttributeValue *given = NULL; (given = next_attribute(instruction, given));) {
    if (is_irrelevant(given)) continue;
    put_int(key, given->attribute);
    put_value(key, hlo_attributes[given->attribute].kind, given->value);
  }
  put_int(key, ATTR_COUNT);
  put_count(key, instruction->operand_count);
}

static bool have_equal_literals(const HloInstruction *const *a, const HloInstruction *const *b,
                                size_t count) {
  for (size_t i = 0; i < count; i++)
    if (hlo_literal(a[i]) && !literal_equal(hlo_literal(a[i]), hlo_literal(b[i]))) return false;
  return true;
}

// The first list of instructions with the interner's key and these literals.
static const HloInstruction *const *intern(HloInterner *interner, const HloInstruction *const *list,
                                           size_t count) {
  TableEntry *entry = table_entry(&interner->table, buffer_span(&interner->key));
  if (entry->value && have_equal_literals(entry->value, list, count)) return entry->value;
  if (entry->value) {
    for (size_t i = 0; i < count; i++)
      if (hlo_literal(list[i])) put_literal_hash(&interner->key, hlo_literal(list[i]));
    entry = table_entry(&interner->table, buffer_span(&interner->key));
  }
  if (entry->value) return have_equal_literals(entry->value, list, count) ? entry->value : list;
  return entry->value = arena_copy(interner->table.arena, list, count * sizeof *list);
}

const HloInstruction *hlo_intern_instruction(HloInterner *interner,
                                             const HloInstruction *instruction) {
  interner->key.size = 0;
  hlo_describe_operation(&interner->key, instruction);
  for (size_t i = 0; i < instruction->operand_count; i++)
    put_address(&interner->key, instruction->operands[i]);
  return intern(interner, &instruction, 1)[0];
}

const HloComputation *hlo_intern_computation(HloInterner *interner,
                                             const HloComputation *computation) {
  const HloInstruction *const *list = (const HloInstruction **)computation->instructions.items;
  Buffer *key = &interner->key;
  key->size = 0;
  put_ints(key, INTS(HLO_OPCODE_COUNT, computation->root->index));
  put_bytes(key, computation->execution_thread);
  for (size_t i = 0; i < computation->instructions.count; i++) {
    hlo_describe_operation(key, list[i]);
    for (size_t j = 0; j < list[i]->operand_count; j++) put_int(key, list[i]->operands[j]->index);
  }
  return intern(interner, list, computation->instructions.count)[0]->parent;
}
