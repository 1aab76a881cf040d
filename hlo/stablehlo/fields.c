// An op's attributes as its instruction's, by the table of ops; and the annotations beside them.
#include "hlo/serial/fields.h"
#include "base/bytewise.h"
#include "base/limits.h"
#include "hlo/build/fold.h"
#include "hlo/ir/metadata.h"
#include "hlo/serial/sharding.h"
#include "hlo/stablehlo/importer.h"
#include "hlo/text/syntax.h"
#include "proto/check.h"
#include "proto/schema/xla_hlo.pb-c.h"

static bool is_in_version(const StablehloField *field, int version) {
  return !field->version || field->version == version;
}

MlirEntry *find_attribute(Artifact *artifact, const MlirOp *op, const char *name) {
  Cursor properties = {artifact, op->properties};
  for (const StablehloField *field = op->name->row->fields; op->properties.size && field->name;
       field++) {
    if (field->from_end || !is_in_version(field, op->name->version)) continue;
    MlirEntry *attribute = take_attribute(&properties);
    if (strcmp(field->name, name) == 0) return attribute;
  }
  return mlir_find(artifact, op->dictionary, name);
}

MlirEntry *op_attribute(const Import *import, const char *name) {
  MlirEntry *attribute = mlir_find(import->artifact, import->dictionary, name);
  if (!attribute) attribute = find_attribute(import->artifact, import->op, name);
  if (!attribute) refuse_op(import, "it has no %s", name);
  return attribute;
}

static Ints tensor_ints(const Import *import, MlirTensor tensor, const char *name) {
  int64_t count = shape_element_count(tensor.shape);
  bool repeats = count != (int64_t)tensor.elements->count;
  if (!type_is(tensor.shape->type, KIND_PRED | KIND_INTEGER) ||
      count > (repeats ? 2 * LIMIT_RANK : LIMIT_DEVICES))
    refuse_op(import, "its %s cannot be %s", name,
              shape_string(import->builder->arena, tensor.shape));
  return repeats ? dims_filled(import->builder, count, literal_int(tensor.elements, 0))
                 : literal_ints(import->builder->arena, tensor.elements);
}

Ints attribute_ints(const Import *import, const char *name) {
  return tensor_ints(import, mlir_tensor(import->artifact, op_attribute(import, name)), name);
}

Ints known_ints(const Import *import, Value value, const char *what) {
  if (!has_kind(value, KIND_PRED | KIND_INTEGER) || element_count(value) > 2L * LIMIT_RANK)
    refuse_op(import, "its %s cannot be %s", what, shape_text(value));
  const char *why;
  const Literal *literal = fold(value, &why);
  if (!literal) refuse_op(import, "its %s must be known at compile time, but %s", what, why);
  return literal_ints(import->builder->arena, literal);
}

static Ints field_ints(const Import *import, const StablehloField *field) {
  if (!field->from_end) return attribute_ints(import, field->name);
  require_operands(import, field->from_end, SIZE_MAX);
  return known_ints(import, import->operands.items[import->operands.count - field->from_end],
                    field->name);
}

static int64_t field_int(const Import *import, const StablehloField *field) {
  if (!field->from_end) return mlir_int(import->artifact, op_attribute(import, field->name));
  return dims_at(import->builder, field_ints(import, field), 0);
}

Values kept_operands(const Import *import) {
  size_t taken = 0;
  for (const StablehloField *field = import->row->fields; field->name; field++)
    taken += field->from_end > 0;
  require_operands(import, taken, SIZE_MAX);
  return (Values){import->operands.items, import->operands.count - taken};
}

bool given_dims(const Import *import, Ints *dims) {
  for (const StablehloField *field = import->row->fields; field->name; field++) {
    if (field->kind != FIELD_DIMS) continue;
    *dims = field_ints(import, field);
    return true;
  }
  return false;
}

// The first field of a list of records says how many there are.
static void set_columns(const Import *import, HloInstruction *instruction,
                        const StablehloField *field) {
  Ints values = field_ints(import, field);
  size_t width = field->kind == FIELD_EDGES ? 2 : 1, count = values.count / width;
  size_t size = value_item_size(hlo_attributes[field->attribute].kind);
  if (!hlo_has(instruction, field->attribute)) {
    void *records = arena_array(import->builder->arena, count, size);
    for (size_t i = 0; field->attribute == ATTR_WINDOW && i < count; i++)
      ((WindowDimension *)records)[i] = (WindowDimension){1, 1, 0, 0, 1, 1};
    hlo_set(instruction, field->attribute, (HloValue){.list = {records, count}});
  }
  HloValue records = hlo_get(instruction, field->attribute);
  if (records.list.count * width != values.count)
    refuse_op(import, "its %s has %zu numbers, not %zu", field->name, values.count,
              records.list.count * width);
  for (size_t i = 0; i < count; i++)
    memcpy((char *)records.list.items + i * size + field->offset, values.items + i * width,
           width * sizeof(int64_t));
}

static void set_conv_member(const Import *import, HloInstruction *instruction,
                            const StablehloField *field) {
  if (!hlo_has(instruction, ATTR_DIM_LABELS))
    hlo_set(instruction, ATTR_DIM_LABELS,
            (HloValue){.conv_dims = NEW(import->builder->arena, ConvDims)});
  void *member = (char *)hlo_get(instruction, ATTR_DIM_LABELS).conv_dims + field->offset;
  if (field->kind == FIELD_CONV_AXIS) *(int64_t *)member = field_int(import, field);
  else *(Ints *)member = field_ints(import, field);
}

static int64_t check_enum(const Import *import, const StablehloField *field, int64_t value) {
  if (value && !enum_name(hlo_attributes[field->attribute].names, value))
    refuse_op(import, "its %s has the unknown value %lld", field->name, (long long)value);
  return value;
}

static void set_precisions(const Import *import, HloInstruction *instruction,
                           const StablehloField *field) {
  MlirEntries items = mlir_items(import->artifact, op_attribute(import, field->name));
  int64_t precisions[2] = {0};
  for (size_t i = 0; i < items.count && i < 2; i++)
    precisions[i] = check_enum(import, field, mlir_int(import->artifact, items.items[i]));
  hlo_set_ints(instruction, field->attribute, (Ints){precisions, 2});
}

// A row for each group, which -1 pads.
static const ReplicaGroups *read_groups(const Import *import, const StablehloField *field) {
  MlirTensor tensor = mlir_tensor(import->artifact, op_attribute(import, field->name));
  Ints devices = tensor_ints(import, tensor, field->name);
  if (shape_rank(tensor.shape) != 2) refuse_op(import, "its %s must be a matrix", field->name);
  size_t width = (size_t)shape_dim(tensor.shape, 1), count = width ? devices.count / width : 0;
  Ints *lists = NEW_ARRAY(import->builder->arena, Ints, count);
  for (size_t i = 0; i < count; i++) {
    lists[i] = (Ints){devices.items + i * width, width};
    while (lists[i].count && lists[i].items[lists[i].count - 1] == -1) lists[i].count--;
  }
  return arena_copy(import->builder->arena, &(ReplicaGroups){{lists, count}},
                    sizeof(ReplicaGroups));
}

static void set_number(const Import *import, HloInstruction *instruction,
                       const StablehloField *field) {
  int64_t value = field_int(import, field);
  if (hlo_attributes[field->attribute].names) check_enum(import, field, value);
  if (field->kind == FIELD_CHANNEL && value < 1) return;
  if (field->attribute == ATTR_COMPARISON_TYPE && value != COMPARE_TOTAL_ORDER)
    return; // The operands' type says.
  if (field->kind != FIELD_AXIS) {
    hlo_set_int(instruction, field->attribute, value);
    return;
  }
  // Only a sort's may count from the end.
  if (value < 0 && instruction->operand_count)
    value += (int64_t)shape_rank(hlo_operand_shape(instruction, 0));
  hlo_set_ints(instruction, field->attribute, INTS(value));
}

static void set_field(const Import *import, HloInstruction *instruction,
                      const StablehloField *field) {
  HloValue value;
  switch (field->kind) {
  case FIELD_OWN:
  case FIELD_DIMS: return;
  case FIELD_COLUMN:
  case FIELD_FLAGS:
  case FIELD_EDGES: set_columns(import, instruction, field); return;
  case FIELD_CONV_AXIS:
  case FIELD_CONV_AXES: set_conv_member(import, instruction, field); return;
  case FIELD_PRECISIONS: set_precisions(import, instruction, field); return;
  case FIELD_FLOAT:
    value.real = mlir_float(import->artifact, op_attribute(import, field->name));
    break;
  case FIELD_STRING:
    value.string = mlir_string(import->artifact, op_attribute(import, field->name));
    break;
  case FIELD_INTS: value.ints = field_ints(import, field); break;
  case FIELD_GROUPS: value.replica_groups = read_groups(import, field); break;
  case FIELD_PAIRS:
    value.ints = field_ints(import, field);
    value.list.count /= 2;
    break;
  default: set_number(import, instruction, field); return;
  }
  hlo_set(instruction, field->attribute, value);
}

void set_fields(const Import *import, HloInstruction *instruction) {
  for (const StablehloField *field = import->row->fields; field->name; field++)
    if (is_in_version(field, import->op->name->version)) set_field(import, instruction, field);
}

static void parse_whole_sharding(Parser *parser, void *result) {
  *(const Sharding **)result = parse_sharding(parser).sharding;
}

// It is HLO's text, or an encoded xla.OpSharding.
const Sharding *find_sharding(Importer *importer, MlirEntry *dictionary) {
  MlirEntry *attribute = mlir_find(&importer->artifact, dictionary, "mhlo.sharding");
  if (!attribute) return NULL;
  if (attribute->sharding) return attribute->sharding;
  Span text = mlir_string(&importer->artifact, attribute);
  Arena *arena = importer->builder->arena;
  const Sharding *sharding = NULL;
  if (span_starts_with(text, SPAN("{"))) {
    ReportMark mark = report_mark(arena_context(arena));
    if (!parser_run(arena, (HloInput){0}, text, parse_whole_sharding, &sharding)) sharding = NULL;
    report_rewind(arena_context(arena), mark);
  } else if (proto_is_valid(&xla__op_sharding__descriptor, text)) {
    sharding = sharding_read(arena, text, &(const char *){0});
  }
  if (!sharding)
    builder_fail(importer->builder, "%s is not a sharding", quoted(arena_context(arena), text));
  return attribute->sharding = sharding;
}

// A proto's strings must be UTF-8.
static Span text_or_nothing(Span bytes) { return is_utf8(bytes) ? bytes : (Span){0}; }

static FrontendAttributes frontend_attributes_of(Artifact *artifact, MlirEntry *dictionary) {
  if (dictionary->frontend) return *dictionary->frontend;
  Arena *arena = artifact->builder->arena;
  MlirEntries items = mlir_items(artifact, dictionary);
  Vec(FrontendAttribute) all = {0};
  for (size_t i = 0; i + 1 < items.count; i += 2)
    if (mlir_is_string(artifact, items.items[i + 1]))
      vec_push(arena, &all,
               (FrontendAttribute){text_or_nothing(mlir_string(artifact, items.items[i])),
                                   text_or_nothing(mlir_string(artifact, items.items[i + 1]))});
  FrontendAttributes sorted = frontend_attributes_sort(arena, all.items, all.count);
  dictionary->frontend = arena_copy(artifact->arena, &sorted, sizeof sorted);
  return sorted;
}

void set_annotations(Importer *importer, MlirEntry *dictionary, HloInstruction *instruction) {
  Artifact *artifact = &importer->artifact;
  const Sharding *sharding = find_sharding(importer, dictionary);
  if (sharding)
    hlo_set(instruction, ATTR_SHARDING,
            (HloValue){.sharding = sharding_for_shape(importer->builder->arena, sharding,
                                                      instruction->shape)});
  MlirEntry *frontend = mlir_find(artifact, dictionary, "mhlo.frontend_attributes");
  if (frontend)
    hlo_set(instruction, ATTR_FRONTEND_ATTRIBUTES,
            (HloValue){.frontend = frontend_attributes_of(artifact, frontend)});
}

// Under a graph's node, a name starts with the node's.
Span metadata_of(Importer *importer, MlirEntry *location) {
  enum { LONGEST_NAME = 1000 }; // Many locations may share one long string.
  if (location->metadata.size) return location->metadata;
  MlirPlace place = mlir_place(&importer->artifact, location);
  Span name = text_or_nothing(span_take(place.name, LONGEST_NAME)),
       outer = importer->outer_metadata;
  if (!name.size && !place.file.size) return outer;
  Buffer out = {.arena = importer->builder->arena};
  Span node = hlo_metadata_op_name(outer);
  if (node.size)
    name = arena_format(importer->artifact.arena, "%.*s%s%.*s", SPAN_ARGS(node),
                        name.size ? "/" : "", SPAN_ARGS(name));
  wire_put_nonempty(&out, OpMetadata_op_type, wire_get_bytes(outer, OpMetadata_op_type));
  wire_put_nonempty(&out, OpMetadata_op_name, name);
  wire_put_nonempty(&out, OpMetadata_source_file,
                    text_or_nothing(span_take(place.file, LONGEST_NAME)));
  wire_put_nonzero(&out, OpMetadata_source_line, (int64_t)(place.line & INT32_MAX));
  return location->metadata = buffer_span(&out);
}
