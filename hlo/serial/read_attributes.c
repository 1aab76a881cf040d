// Reads an instruction's attributes from its proto.
#include "base/limits.h"
#include "hlo/serial/attributes.h"
#include "hlo/serial/fields.h"
#include "hlo/serial/sharding.h"
#include "hlo/serial/value.h"

enum { LONGEST_KNOWN_VALUE = 256 };

// Where one attribute's value is: a field of `message`.
typedef struct {
  Arena *arena;
  const HloInstruction *instruction;
  const AttributeInfo *info;
  Span message;
  uint32_t number;
  const char *problem;
} Place;

FieldPath attribute_path(HloOpcode opcode, HloAttribute attribute) {
  const uint8_t *path = hlo_attributes[attribute].path;
  if (opcode == HLO_RAGGED_DOT && path[0] == HloInstructionProto_dot_dimension_numbers)
    return (FieldPath){{HloInstructionProto_ragged_dot_dimension_numbers,
                        RaggedDotDimensionNumbers_dot_dimension_numbers, path[1]},
                       3};
  return (FieldPath){{path[0], path[1]}, (size_t)(path[0] != 0) + (path[1] != 0)};
}

size_t record_width(ValueKind kind) {
  static const size_t sizes[VALUE_KIND_COUNT] = {[VALUE_WINDOW] = sizeof(WindowDimension),
                                                 [VALUE_SLICE] = sizeof(SliceDimension),
                                                 [VALUE_PADDING] = sizeof(PaddingDimension),
                                                 [VALUE_PAIRS] = sizeof(DevicePair),
                                                 [VALUE_SPARSITY] = sizeof(Sparsity)};
  return sizes[kind] / sizeof(int64_t);
}

static HloValue read_records(const Place *place) {
  size_t width = record_width(place->info->kind), count = wire_count(place->message, place->number);
  int64_t *records = NEW_ARRAY(place->arena, int64_t, count * width), *record = records;
  Span rest = place->message;
  for (WireField one; wire_next_of(&rest, place->number, WIRE_BYTES, &one); record += width)
    for (WireField field; wire_next(&one.bytes, &field);)
      if (field.type == WIRE_VARINT && field.number <= width)
        record[field.number - 1] = (int64_t)field.value;
  return (HloValue){.list = {records, count}};
}

FrontendAttributes frontend_attributes_read(Arena *arena, Span wire) {
  Vec(FrontendAttribute) all = {0};
  for (WireField entry; wire_next_of(&wire, FrontendAttributes_map, WIRE_BYTES, &entry);)
    vec_push(arena, &all,
             (FrontendAttribute){wire_get_bytes(entry.bytes, MapEntry_key),
                                 wire_get_bytes(entry.bytes, MapEntry_value)});
  return frontend_attributes_sort(arena, all.items, all.count);
}

// An instruction's OutputOperandAliasing has the same first three fields as a module's entry.
Aliases aliases_read(Arena *arena, Span wire, uint32_t number) {
  Vec(Alias) all = {0};
  for (WireField entry; wire_next_of(&wire, number, WIRE_BYTES, &entry);)
    vec_push(arena, &all,
             (Alias){wire_get_ints(arena, entry.bytes, AliasEntryProto_output_shape_index),
                     wire_get_int(entry.bytes, AliasEntryProto_parameter_number),
                     wire_get_ints(arena, entry.bytes, AliasEntryProto_parameter_shape_index),
                     wire_get_int(entry.bytes, AliasEntryProto_kind) == PROTO_MUST_ALIAS});
  return (Aliases){all.items, all.count};
}

static Span submessage(const Place *place) {
  return wire_get_message(place->arena, place->message, place->number);
}

static ConvSide read_conv_side(Place *place, uint32_t batch, uint32_t feature, uint32_t spatial) {
  Span wire = submessage(place);
  ConvSide side = {wire_get_int(wire, batch), wire_get_int(wire, feature),
                   wire_get_ints(place->arena, wire, spatial)};
  uint64_t all_bits = (uint64_t)(side.batch | side.feature) | side.spatial.count;
  for (size_t i = 0; i < side.spatial.count; i++) all_bits |= (uint64_t)side.spatial.items[i];
  if (all_bits > LIMIT_RANK + 1) place->problem = "no array has such a dimension";
  return side;
}

#define CONV_FIELD(name) ConvolutionDimensionNumbers_##name

static const ConvDims *read_conv_dims(Place *place) {
  ConvDims *dims = NEW(place->arena, ConvDims);
  dims->input =
      read_conv_side(place, CONV_FIELD(input_batch_dimension), CONV_FIELD(input_feature_dimension),
                     CONV_FIELD(input_spatial_dimensions));
  dims->kernel = read_conv_side(place, CONV_FIELD(kernel_output_feature_dimension),
                                CONV_FIELD(kernel_input_feature_dimension),
                                CONV_FIELD(kernel_spatial_dimensions));
  dims->output =
      read_conv_side(place, CONV_FIELD(output_batch_dimension),
                     CONV_FIELD(output_feature_dimension), CONV_FIELD(output_spatial_dimensions));
  return dims;
}

static const Sharding *read_sharding_in(Place *place, uint32_t number) {
  Span wire = wire_get_message(place->arena, place->message, number);
  return wire.data && !place->problem ? sharding_read(place->arena, wire, &place->problem) : NULL;
}

// The proto and the text give the two sides opposite names.
static Domain read_domain(Place *place) {
  Domain domain = {.entry = read_sharding_in(place, HloInstructionProto_domain_exit_sharding)};
  domain.exit = read_sharding_in(place, HloInstructionProto_domain_entry_sharding);
  return domain;
}

static Shapes read_shapes(Place *place) {
  Vec(const Shape *) all = {0};
  Span rest = place->message;
  for (WireField field; !place->problem && wire_next_of(&rest, place->number, WIRE_BYTES, &field);)
    vec_push(place->arena, &all, shape_read(place->arena, field.bytes, &place->problem));
  return (Shapes){all.items, all.count};
}

// The proto has one flat list: for each array of the first operand, equally many slices.
static IntsList read_permute_sizes(Place *place) {
  Ints flat = wire_get_ints(place->arena, place->message, place->number);
  const Shape *input = place->instruction->operand_count ? hlo_operand_shape(place->instruction, 0)
                                                         : shape_scalar(TYPE_TOKEN);
  Shapes arrays =
      shape_is_tuple(input) ? (Shapes){input->elements, input->element_count} : (Shapes){&input, 1};
  size_t total_rank = 0, next = 0;
  for (size_t i = 0; i < arrays.count; i++) total_rank += shape_rank(arrays.items[i]);
  Vec(Ints) lists = {0};
  size_t slices = total_rank ? (flat.count + total_rank - 1) / total_rank : 0;
  for (size_t i = 0; i < arrays.count; i++) {
    size_t rank = shape_rank(arrays.items[i]);
    for (size_t k = 0; rank && k < slices && next + rank <= flat.count; k++, next += rank)
      vec_push(place->arena, &lists, (Ints){flat.items + next, rank});
  }
  if (next != flat.count) place->problem = "they do not fit the rank of the first operand";
  return (IntsList){lists.items, lists.count};
}

static int64_t check_enum(Place *place, int64_t value) {
  if (value && !enum_name(place->info->names, value)) place->problem = "this value is unknown";
  return value;
}

static Ints read_enums(Place *place) {
  Ints values = wire_get_ints(place->arena, place->message, place->number);
  for (size_t i = 0; i < values.count; i++)
    if (place->info->kind == VALUE_ENUMS) check_enum(place, values.items[i]);
    else if ((uint64_t)values.items[i] > 1) place->problem = "it is neither true nor false";
  return values;
}

static int64_t read_integer(Place *place) {
  if (place->number == HloInstructionProto_dimensions) {
    Ints one = wire_get_ints(place->arena, place->message, place->number);
    if (one.count != 1) place->problem = "it needs one dimension";
    return one.count ? one.items[0] : 0;
  }
  int64_t value = wire_get_int(place->message, place->number);
  switch (place->info->kind) {
  case VALUE_INT32: return (int32_t)value;
  case VALUE_BOOL: return value != 0;
  case VALUE_ENUM: return check_enum(place, value);
  default: return value < 1 && place->info->fallback == 1 ? 1 : value;
  }
}

static int64_t read_named_enum(Place *place) {
  Span name = wire_get_bytes(place->message, place->number);
  if (!name.size && !enum_name(place->info->names, 0)) return 0;
  return check_enum(place, enum_value(place->info->names, name));
}

static double read_float(const Place *place) {
  WireField field;
  bool found = wire_find(place->message, place->number, WIRE_FIXED32, &field);
  return found ? float_decode(TYPE_F32, field.value) : 0;
}

static HloValue read_value(Place *place) {
  Arena *arena = place->arena;
  const char **problem = &place->problem;
  if (record_width(place->info->kind)) return read_records(place);
  switch (place->info->kind) {
  case VALUE_INT:
  case VALUE_INT32:
  case VALUE_BOOL:
  case VALUE_ENUM: return (HloValue){.integer = read_integer(place)};
  case VALUE_NAMED_ENUM: return (HloValue){.integer = read_named_enum(place)};
  case VALUE_FLOAT: return (HloValue){.real = read_float(place)};
  case VALUE_STRING:
  case VALUE_CONFIG: return (HloValue){.string = wire_get_bytes(place->message, place->number)};
  case VALUE_INTS: return (HloValue){.ints = wire_get_ints(arena, place->message, place->number)};
  case VALUE_ENUMS:
  case VALUE_BOOLS: return (HloValue){.ints = read_enums(place)};
  case VALUE_INTS_LIST: return (HloValue){.lists = read_permute_sizes(place)};
  case VALUE_CONV_DIMS: return (HloValue){.conv_dims = read_conv_dims(place)};
  case VALUE_REPLICA_GROUPS:
    return (HloValue){.replica_groups = replica_groups_read(arena, place->message, problem)};
  case VALUE_ALIASES:
    return (HloValue){.aliases = aliases_read(arena, place->message, place->number)};
  case VALUE_SHAPE: return (HloValue){.shape = shape_read(arena, submessage(place), problem)};
  case VALUE_SHAPES: return (HloValue){.shapes = read_shapes(place)};
  case VALUE_LITERAL: return (HloValue){.literal = literal_read(arena, submessage(place), problem)};
  case VALUE_SHARDING: return (HloValue){.sharding = read_sharding_in(place, place->number)};
  case VALUE_DOMAIN: return (HloValue){.domain = read_domain(place)};
  case VALUE_FRONTEND:
    return (HloValue){.frontend = frontend_attributes_read(arena, submessage(place))};
  default: return (HloValue){.string = submessage(place)};
  }
}

// Whether the attribute gets a value: because its field is there, or because the field's absence
// means something else than the attribute's.
static inline bool is_given(AttributeUse use, const InstructionFields *fields, HloOpcode opcode) {
  const AttributeInfo *info = &hlo_attributes[use.attribute];
  if (!info->path[0] || info->kind == VALUE_METADATA || info->kind == VALUE_INSTRUCTIONS)
    return false;
  if (info->kind == VALUE_SHAPES)
    return wire_get_int(fields->wire, HloInstructionProto_constrain_layout);
  if (use.attribute == ATTR_CHANNEL_ID) return wire_get_int(fields->wire, info->path[0]) > 0;
  return field_set_has(fields->present, info->path[0]) || use.role == USE_REQUIRED ||
         use.role == USE_PRINTED || use.attribute == ATTR_API_VERSION ||
         use.attribute == ATTR_OUTFEED_SHAPE || opcode == HLO_RAGGED_DOT;
}

// Whether the value follows from the bytes of its own field alone.
static bool is_self_contained(ValueKind kind) {
  return kind != VALUE_REPLICA_GROUPS && kind != VALUE_DOMAIN && kind != VALUE_INTS_LIST;
}

static HloValue read_at_path(Place *place, FieldPath path) {
  for (size_t i = 0; i + 1 < path.count; i++)
    place->message = wire_get_message(place->arena, place->message, path.numbers[i]);
  return read_value(place);
}

static HloValue read_or_recall(Place *place, FieldPath path, KnownValues *known) {
  Span wire = place->message;
  if (wire.size > LONGEST_KNOWN_VALUE || !is_self_contained(place->info->kind))
    return read_at_path(place, path);
  size_t slot = (span_hash(wire) + (size_t)(place->info - hlo_attributes)) % COUNT_OF(known->slots);
  if (known->slots[slot].attribute != place->info || !span_equal(known->slots[slot].wire, wire)) {
    known->slots[slot].wire = wire;
    known->slots[slot].value = read_at_path(place, path);
    known->slots[slot].attribute = place->problem ? NULL : place->info;
  }
  return known->slots[slot].value;
}

static const char *read_attribute(HloInstruction *instruction, AttributeUse use,
                                  const InstructionFields *fields, KnownValues *known) {
  const AttributeInfo *info = &hlo_attributes[use.attribute];
  FieldPath path = attribute_path(instruction->opcode, use.attribute);
  bool is_present = field_set_has(fields->present, path.numbers[0]);
  Place place = {instruction->parent->module->arena, instruction, info, fields->wire,
                 path.numbers[path.count - 1],       NULL};
  if (is_self_contained(info->kind))
    place.message = is_present ? fields->extents[path.numbers[0]] : (Span){0};
  HloValue value = read_or_recall(&place, path, known);
  if (!is_present && (info->kind == VALUE_NAMED_ENUM || info->kind == VALUE_CONV_DIMS))
    place.problem = "it is missing";
  if (place.problem)
    return arena_format(place.arena, "bad %s: %s", info->name.data, place.problem).data;
  hlo_set(instruction, use.attribute, value);
  return NULL;
}

const char *attributes_read(HloInstruction *instruction, const InstructionFields *fields,
                            KnownValues *known) {
  const char *problem = NULL;
  const AttributeUse *use = hlo_opcodes[instruction->opcode].attributes;
  for (; !problem && use->role != USE_END; use++)
    if (is_given(*use, fields, instruction->opcode))
      problem = read_attribute(instruction, *use, fields, known);
  for (use = hlo_common_attributes; !problem && use->role != USE_END; use++)
    if (field_set_has(fields->present, hlo_attributes[use->attribute].path[0]) &&
        is_given(*use, fields, instruction->opcode))
      problem = read_attribute(instruction, *use, fields, known);
  return problem;
}
