// Writes an instruction's attributes into its proto.
#include "hlo/serial/attributes.h"
#include "hlo/serial/fields.h"
#include "hlo/serial/sharding.h"
#include "hlo/serial/value.h"

void records_write(Buffer *out, uint32_t number, ValueKind kind, HloValue value) {
  size_t width = record_width(kind);
  const int64_t *record = value.list.items;
  for (size_t i = 0; i < value.list.count; i++, record += width) {
    size_t start = wire_begin(out, number);
    for (uint32_t k = 0; k < width; k++) wire_put_nonzero(out, k + 1, record[k]);
    wire_end(out, start);
  }
}

void frontend_attributes_write(Buffer *out, FrontendAttributes attributes) {
  for (size_t i = 0; i < attributes.count; i++) {
    size_t start = wire_begin(out, FrontendAttributes_map);
    wire_put_bytes(out, MapEntry_key, attributes.items[i].key);
    wire_put_bytes(out, MapEntry_value, attributes.items[i].value);
    wire_end(out, start);
  }
}

void aliases_write(Buffer *out, uint32_t number, Aliases aliases, bool of_module) {
  for (size_t i = 0; i < aliases.count; i++) {
    Alias alias = aliases.items[i];
    size_t start = wire_begin(out, number);
    wire_put_ints(out, AliasEntryProto_output_shape_index, alias.output_index);
    wire_put_nonzero(out, AliasEntryProto_parameter_number, alias.operand);
    wire_put_ints(out, AliasEntryProto_parameter_shape_index, alias.operand_index);
    if (of_module)
      wire_put_varint(out, AliasEntryProto_kind,
                      alias.must_alias ? PROTO_MUST_ALIAS : PROTO_MAY_ALIAS);
    wire_end(out, start);
  }
}

#define CONV_FIELD(name) ConvolutionDimensionNumbers_##name

void conv_dims_write(Buffer *out, const ConvDims *dims) {
  wire_put_nonzero(out, CONV_FIELD(kernel_input_feature_dimension), dims->kernel.feature);
  wire_put_nonzero(out, CONV_FIELD(kernel_output_feature_dimension), dims->kernel.batch);
  wire_put_ints(out, CONV_FIELD(kernel_spatial_dimensions), dims->kernel.spatial);
  wire_put_nonzero(out, CONV_FIELD(input_batch_dimension), dims->input.batch);
  wire_put_nonzero(out, CONV_FIELD(input_feature_dimension), dims->input.feature);
  wire_put_nonzero(out, CONV_FIELD(output_batch_dimension), dims->output.batch);
  wire_put_nonzero(out, CONV_FIELD(output_feature_dimension), dims->output.feature);
  wire_put_ints(out, CONV_FIELD(input_spatial_dimensions), dims->input.spatial);
  wire_put_ints(out, CONV_FIELD(output_spatial_dimensions), dims->output.spatial);
}

static void put_sharding(Buffer *out, uint32_t number, const Sharding *sharding) {
  if (!sharding) return;
  size_t start = wire_begin(out, number);
  sharding_write(out, sharding);
  wire_end(out, start);
}

static void put_message(Buffer *out, uint32_t number, ValueKind kind, HloValue value) {
  size_t start = wire_begin(out, number);
  if (kind == VALUE_CONV_DIMS) conv_dims_write(out, value.conv_dims);
  else if (kind == VALUE_FRONTEND) frontend_attributes_write(out, value.frontend);
  else buffer_append(out, value.string);
  wire_end(out, start);
}

static void put_operand_layouts(Buffer *out, uint32_t number, Shapes shapes) {
  wire_put_varint(out, HloInstructionProto_constrain_layout, true);
  for (size_t i = 0; i < shapes.count; i++) shape_put(out, number, shapes.items[i]);
}

static void put_value(Buffer *out, uint32_t number, const AttributeInfo *info, HloValue value) {
  switch (info->kind) {
  case VALUE_INT:
  case VALUE_INT32:
  case VALUE_BOOL:
  case VALUE_ENUM:
    if (info->keeps_zero ? value.integer != -1 : value.integer != 0)
      wire_put_varint(out, number, (uint64_t)value.integer);
    break;
  case VALUE_NAMED_ENUM:
    wire_put_nonempty(out, number, span_of(enum_name(info->names, value.integer)));
    break;
  case VALUE_FLOAT:
    wire_put_fixed32(out, number, (uint32_t)float_encode(TYPE_F32, value.real));
    break;
  case VALUE_STRING:
  case VALUE_CONFIG: wire_put_nonempty(out, number, value.string); break;
  case VALUE_INTS:
  case VALUE_ENUMS:
  case VALUE_BOOLS: wire_put_ints(out, number, value.ints); break;
  case VALUE_INTS_LIST:
    for (size_t i = 0; i < value.lists.count; i++) wire_put_ints(out, number, value.lists.items[i]);
    break;
  case VALUE_REPLICA_GROUPS:
    replica_groups_write(out, value.replica_groups ? value.replica_groups : &(ReplicaGroups){0});
    break;
  case VALUE_ALIASES: aliases_write(out, number, value.aliases, false); break;
  case VALUE_SHAPE: shape_put(out, number, value.shape); break;
  case VALUE_SHAPES: put_operand_layouts(out, number, value.shapes); break;
  case VALUE_SHARDING: put_sharding(out, number, value.sharding); break;
  case VALUE_DOMAIN:
    put_sharding(out, HloInstructionProto_domain_entry_sharding, value.domain.exit);
    put_sharding(out, HloInstructionProto_domain_exit_sharding, value.domain.entry);
    break;
  case VALUE_LITERAL:
  case VALUE_INSTRUCTIONS: break;
  default:
    if (record_width(info->kind)) records_write(out, number, info->kind, value);
    else if (info->kind == VALUE_ORIGIN || info->kind == VALUE_CONV_DIMS || value.list.count)
      put_message(out, number, info->kind, value);
  }
}

// The messages that are open, so that neighbouring attributes share the one that holds them.
typedef struct {
  uint8_t numbers[2];
  size_t starts[2], depth;
} Nest;

// Leaves open just the messages around the value at `path`.
static void enter(Buffer *out, Nest *nest, FieldPath path) {
  size_t depth = path.count ? path.count - 1 : 0, shared = 0;
  while (shared < nest->depth && shared < depth && nest->numbers[shared] == path.numbers[shared])
    shared++;
  while (nest->depth > shared) wire_end(out, nest->starts[--nest->depth]);
  for (; nest->depth < depth; nest->depth++) {
    nest->numbers[nest->depth] = path.numbers[nest->depth];
    nest->starts[nest->depth] = wire_begin(out, path.numbers[nest->depth]);
  }
}

// Whether XLA needs the field even when the attribute has its default.
static bool is_always_written(HloOpcode opcode, AttributeUse use) {
  return use.role == USE_REQUIRED || use.role == USE_PRINTED ||
         hlo_attributes[use.attribute].fallback == 1 ||
         (use.attribute == ATTR_WINDOW && opcode != HLO_CUSTOM_CALL);
}

static void put_attributes(Buffer *out, const HloInstruction *instruction,
                           const AttributeUse *use) {
  Nest nest = {0};
  for (; use->role != USE_END; use++) {
    const AttributeInfo *info = &hlo_attributes[use->attribute];
    const HloValue *found = hlo_find(instruction, use->attribute);
    if (!info->path[0] || use->role == USE_READ) continue;
    if (!found && !is_always_written(instruction->opcode, *use)) continue;
    HloValue value = {0};
    if (found) value = *found;
    else value.integer = hlo_int(instruction, use->attribute);
    FieldPath path = attribute_path(instruction->opcode, use->attribute);
    enter(out, &nest, path);
    put_value(out, path.numbers[path.count - 1], info, value);
  }
  enter(out, &nest, (FieldPath){0});
}

void attributes_write(Buffer *out, const HloInstruction *instruction) {
  put_attributes(out, instruction, hlo_opcodes[instruction->opcode].attributes);
  if (!instruction->attribute_count) return;
  put_attributes(out, instruction, hlo_common_attributes);
  buffer_append(out, hlo_get(instruction, ATTR_UNKNOWN_FIELDS).string);
}
