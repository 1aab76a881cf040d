// Types, constants and attributes, as MLIR spells them.
#include "hlo/stablehlo/syntax.h"

#include <math.h>

#include "base/format/number.h"
#include "hlo/text/syntax.h"

enum { MOST_LISTED = 32 }; // A larger constant is written as its bytes.

static const char hex_digits[] = "0123456789ABCDEF";

void mlir_print_string(Buffer *out, Span bytes) {
  buffer_append_byte(out, '"');
  for (size_t i = 0; i < bytes.size; i++) {
    uint8_t byte = (uint8_t)bytes.data[i];
    if (byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\')
      buffer_append_byte(out, (char)byte);
    else buffer_format(out, "\\%02X", byte);
  }
  buffer_append_byte(out, '"');
}

void mlir_print_type(Buffer *out, const Shape *shape) {
  if (shape_is_token(shape)) {
    buffer_append_text(out, "!stablehlo.token");
    return;
  }
  bool has_bounds = false;
  buffer_append_text(out, "tensor<");
  for (size_t i = 0; i < shape_rank(shape); i++) {
    if (shape_dim_is_dynamic(shape, i)) buffer_append_byte(out, '?');
    else buffer_append_int(out, shape_dim(shape, i));
    buffer_append_byte(out, 'x');
    has_bounds |= shape_dim_is_dynamic(shape, i) && shape_dim(shape, i) != UNBOUNDED_SIZE;
  }
  buffer_append_text(out, stablehlo_types[shape->type].name);
  for (size_t i = 0; has_bounds && i < shape_rank(shape); i++) {
    buffer_append_text(out, i ? ", " : ", #stablehlo.bounds<");
    if (shape_dim_is_dynamic(shape, i) && shape_dim(shape, i) != UNBOUNDED_SIZE)
      buffer_append_int(out, shape_dim(shape, i));
    else buffer_append_byte(out, '?');
  }
  buffer_append_text(out, has_bounds ? ">>" : ">");
}

// A decimal must have a point, and what is not finite is written as its bits.
static void print_float(Buffer *out, ElementType type, uint64_t bits) {
  double value = float_decode(type, bits);
  if (!isfinite(value)) {
    buffer_format(out, "0x%llX", (unsigned long long)bits);
    return;
  }
  size_t start = out->size;
  if (type == TYPE_F64) buffer_append_double(out, value);
  else buffer_append_float(out, (float)value);
  Span digits = span_drop(buffer_span(out), start);
  if (span_find_byte(digits, '.') != SPAN_NOT_FOUND) return;
  char exponent[8] = "";
  Span tail = span_drop(digits, span_find_byte(digits, 'e'));
  memcpy(exponent, tail.data, tail.size);
  out->size -= tail.size;
  buffer_format(out, ".0%s", exponent);
}

static void print_element(Buffer *out, ElementType type, const uint8_t *element) {
  if (type_is(type, KIND_COMPLEX)) {
    for (size_t half = 0; half < 2; half++) {
      buffer_append_text(out, half ? ", " : "(");
      print_element(out, type_component(type), element + half * type_size(type) / 2);
    }
    buffer_append_byte(out, ')');
  } else if (type == TYPE_PRED) {
    buffer_append_text(out, *element ? "true" : "false");
  } else if (type_is(type, KIND_FLOAT)) {
    print_float(out, type, element_load_bits(type, element));
  } else if (type_is(type, KIND_SIGNED)) {
    buffer_append_int(out, element_load_int(type, element));
  } else {
    buffer_append_uint(out, element_load_bits(type, element));
  }
}

static void print_rows(Buffer *out, const Literal *literal, size_t axis, size_t *next) {
  if (axis == shape_rank(literal->shape)) {
    print_element(out, literal->shape->type, literal_at(literal, (*next)++));
    return;
  }
  for (int64_t i = 0; i < shape_dim(literal->shape, axis); i++) {
    buffer_append_text(out, i ? ", " : "[");
    print_rows(out, literal, axis + 1, next);
  }
  buffer_append_byte(out, ']');
}

static void print_bytes(Buffer *out, const Literal *literal) {
  size_t size = literal_byte_size(literal);
  buffer_append_text(out, "\"0x");
  char *to = buffer_reserve(out, 2 * size);
  for (size_t i = 0; i < size; i++) {
    *to++ = hex_digits[literal->data[i] >> 4];
    *to++ = hex_digits[literal->data[i] & 15];
  }
  out->size += 2 * size;
  buffer_append_byte(out, '"');
}

// How the bytes of a type under 8 bits are packed depends on MLIR's version, so those are listed.
void mlir_print_elements(Buffer *out, const Literal *literal, bool elides) {
  bool is_splat = !literal->elided && literal_is_splat(literal);
  if (literal->elided || (elides && literal->count > MOST_UNELIDED && !is_splat)) {
    buffer_append_text(out, "dense_resource<__elided__");
  } else {
    buffer_append_text(out, "dense<");
    if (is_splat) print_element(out, literal->shape->type, literal->data);
    else if (literal->count > MOST_LISTED && type_bits(literal->shape->type) >= 8)
      print_bytes(out, literal);
    else if (literal->count) print_rows(out, literal, 0, &(size_t){0});
  }
  buffer_append_text(out, "> : ");
  mlir_print_type(out, literal->shape);
}

void mlir_entry(MlirDictionary *dictionary, const char *start) {
  buffer_append_text(dictionary->out, dictionary->is_open ? ", " : " {");
  buffer_append_text(dictionary->out, start);
  dictionary->is_open = true;
}

void mlir_close(const MlirDictionary *dictionary) {
  if (dictionary->is_open) buffer_append_byte(dictionary->out, '}');
}

static void print_array(Buffer *out, Ints ints, bool is_boolean) {
  buffer_append_text(out, is_boolean ? "array<i1" : "array<i64");
  for (size_t i = 0; i < ints.count; i++) {
    buffer_append_text(out, i ? ", " : ": ");
    if (is_boolean) buffer_append_text(out, ints.items[i] ? "true" : "false");
    else buffer_append_int(out, ints.items[i]);
  }
  buffer_append_byte(out, '>');
}

static void print_matrix(Buffer *out, Arena *scratch, Ints items, size_t width) {
  Ints dims = INTS(width ? (int64_t)(items.count / width) : 0, (int64_t)width);
  mlir_print_elements(out, literal_view(scratch, shape_array(scratch, TYPE_S64, dims), items.items),
                      false);
}

static void print_columns(Buffer *out, Arena *scratch, const StablehloField *field,
                          HloValue records) {
  size_t width = field->kind == FIELD_EDGES ? 2 : 1,
         size = value_item_size(hlo_attributes[field->attribute].kind);
  int64_t *items = NEW_ARRAY(scratch, int64_t, records.list.count * width);
  for (size_t i = 0; i < records.list.count; i++)
    memcpy(items + i * width, (const char *)records.list.items + i * size + field->offset,
           width * sizeof *items);
  Ints all = {items, records.list.count * width};
  if (field->kind == FIELD_EDGES) print_matrix(out, scratch, all, width);
  else print_array(out, all, field->kind == FIELD_FLAGS);
}

static void print_groups(Buffer *out, Arena *scratch, const ReplicaGroups *groups) {
  IntsList lists = groups ? replica_groups_expand(scratch, groups) : (IntsList){0};
  size_t width = 0;
  for (size_t i = 0; i < lists.count; i++)
    if (width < lists.items[i].count) width = lists.items[i].count;
  int64_t *items = NEW_ARRAY(scratch, int64_t, lists.count * width);
  for (size_t i = 0; i < lists.count * width; i++)
    items[i] =
        i % width < lists.items[i / width].count ? lists.items[i / width].items[i % width] : -1;
  print_matrix(out, scratch, (Ints){items, lists.count * width}, width);
}

// HLO's name for the value, in capitals and without its prefix.
static void print_enum(Buffer *out, const char *mnemonic, HloAttribute attribute, int64_t value) {
  Span name = span_of(enum_name(hlo_attributes[attribute].names, value));
  span_consume(&name, SPAN("rng_"));
  buffer_format(out, "#stablehlo<%s ", mnemonic);
  for (size_t i = 0; i < name.size; i++)
    buffer_append_byte(out, (char)(is_letter(name.data[i]) ? name.data[i] & ~0x20 : name.data[i]));
  buffer_append_byte(out, '>');
}

static void print_precisions(Buffer *out, Ints precisions) {
  for (size_t i = 0; i < 2; i++) {
    buffer_append_text(out, i ? ", " : "[");
    print_enum(out, "precision", ATTR_OPERAND_PRECISION,
               i < precisions.count ? precisions.items[i] : 0);
  }
  buffer_append_byte(out, ']');
}

static void print_field(Buffer *out, Arena *scratch, const StablehloField *field,
                        const HloInstruction *instruction) {
  HloValue value = hlo_get(instruction, field->attribute);
  long long number = hlo_int(instruction, field->attribute);
  switch (field->kind) {
  case FIELD_INT: buffer_format(out, "%lld : i64", number); break;
  case FIELD_INT32: buffer_format(out, "%lld : i32", number); break;
  case FIELD_AXIS: buffer_format(out, "%lld : i64", (long long)value.ints.items[0]); break;
  case FIELD_BOOL: buffer_append_text(out, number ? "true" : "false"); break;
  case FIELD_STRING: mlir_print_string(out, value.string); break;
  case FIELD_ENUM: print_enum(out, field->mnemonic, field->attribute, number); break;
  case FIELD_PRECISIONS: print_precisions(out, value.ints); break;
  case FIELD_GROUPS: print_groups(out, scratch, value.replica_groups); break;
  case FIELD_PAIRS:
    print_matrix(out, scratch, (Ints){value.list.items, 2 * value.list.count}, 2);
    break;
  case FIELD_FLOAT:
    print_float(out, TYPE_F32, float_encode(TYPE_F32, value.real));
    buffer_append_text(out, " : f32");
    break;
  case FIELD_INTS: // HLO lets a map leave its dimensions out.
    print_array(out,
                instruction->opcode == HLO_MAP
                    ? ints_range(scratch, 0, shape_rank(instruction->shape))
                    : value.ints,
                false);
    break;
  default: print_columns(out, scratch, field, value);
  }
}

static void print_grouped_field(Buffer *out, const StablehloField *field,
                                const HloInstruction *instruction) {
  HloValue value = hlo_get(instruction, field->attribute);
  bool is_member = field->attribute == ATTR_DIM_LABELS;
  const void *member =
      is_member ? (const char *)value.conv_dims + field->offset : (const void *)&value;
  buffer_format(out, "%s = ", field->name);
  if (field->kind == FIELD_INT || field->kind == FIELD_CONV_AXIS) {
    buffer_append_int(out, *(const int64_t *)member);
    return;
  }
  buffer_append_byte(out, '[');
  ints_print(out, *(const Ints *)member);
  buffer_append_byte(out, ']');
}

// Whether the op says the same without the field.
static bool is_implied(const StablehloField *field, const HloInstruction *instruction) {
  if (field->kind == FIELD_OWN || field->from_end) return true;
  HloValue value = hlo_get(instruction, field->attribute);
  if (field->attribute == ATTR_COMPARISON_TYPE) return value.integer != COMPARE_TOTAL_ORDER;
  switch (field->kind) {
  case FIELD_UNIT:
  case FIELD_CHANNEL: return value.integer < 1;
  case FIELD_INTS: return field->is_grouped && !value.ints.count;
  case FIELD_PRECISIONS:
    return !ints_contain(value.ints, PRECISION_HIGH) &&
           !ints_contain(value.ints, PRECISION_HIGHEST);
  default: return false;
  }
}

void mlir_add_fields(MlirDictionary *dictionary, const StablehloOp *row,
                     const HloInstruction *instruction) {
  Buffer *out = dictionary->out;
  if (!row->fields->name) return;
  Arena *scratch = arena_new(arena_context(out->arena));
  for (const StablehloField *field = row->fields; field->name; field++) {
    if (field->is_grouped || is_implied(field, instruction)) continue;
    mlir_entry(dictionary, field->kind == FIELD_CHANNEL ? "channel_handle" : field->name);
    if (field->kind == FIELD_UNIT) continue;
    buffer_append_text(out, " = ");
    if (field->kind != FIELD_CHANNEL) print_field(out, scratch, field, instruction);
    else
      buffer_format(out, "#stablehlo.channel_handle<handle = %lld, type = 1>",
                    (long long)hlo_int(instruction, ATTR_CHANNEL_ID));
  }
  arena_free(scratch);
  if (!row->group) return;
  mlir_entry(dictionary, row->group);
  const char *separator = "";
  for (const StablehloField *field = row->fields; field->name; field++) {
    if (!field->is_grouped || is_implied(field, instruction)) continue;
    buffer_append_text(out, separator);
    print_grouped_field(out, field, instruction);
    separator = ", ";
  }
  buffer_append_byte(out, '>');
}

void mlir_add_sharding(MlirDictionary *dictionary, const Sharding *sharding) {
  if (!sharding) return;
  Buffer text = {.arena = dictionary->out->arena};
  print_sharding(&text, (HloValue){.sharding = sharding});
  mlir_entry(dictionary, "mhlo.sharding = ");
  mlir_print_string(dictionary->out, buffer_span(&text));
}

void mlir_add_frontend_attributes(MlirDictionary *dictionary, FrontendAttributes attributes) {
  if (!attributes.count) return;
  mlir_entry(dictionary, "mhlo.frontend_attributes =");
  MlirDictionary inner = {dictionary->out};
  for (size_t i = 0; i < attributes.count; i++) {
    mlir_entry(&inner, "");
    mlir_print_string(inner.out, attributes.items[i].key);
    buffer_append_text(inner.out, " = ");
    mlir_print_string(inner.out, attributes.items[i].value);
  }
  mlir_close(&inner);
}
