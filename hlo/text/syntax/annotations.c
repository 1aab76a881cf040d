// Attributes that are notes on an instruction: metadata, frontend attributes, statistics and the
// accuracy wanted. All but the frontend attributes go straight between text and wire bytes.
#include "base/format/number.h"
#include "hlo/serial/fields.h"
#include "hlo/text/syntax.h"

// In printing order.
static const char *const metadata_keys[] = {
    "op_type",           "op_name",         "source_file",       "source_line",
    "source_end_line",   "source_column",   "source_end_column", "profile_type",
    "deduplicated_name", "scheduling_name", "stack_frame_id"};
static const struct {
  uint32_t number;
  ValueKind kind;
} metadata_fields[COUNT_OF(metadata_keys)] = {
    {OpMetadata_op_type, VALUE_STRING},           {OpMetadata_op_name, VALUE_STRING},
    {OpMetadata_source_file, VALUE_STRING},       {OpMetadata_source_line, VALUE_INT32},
    {OpMetadata_source_end_line, VALUE_INT32},    {OpMetadata_source_column, VALUE_INT32},
    {OpMetadata_source_end_column, VALUE_INT32},  {OpMetadata_profile_type, VALUE_INTS},
    {OpMetadata_deduplicated_name, VALUE_STRING}, {OpMetadata_scheduling_name, VALUE_STRING},
    {OpMetadata_stack_frame_id, VALUE_INT32}};

static HloValue take_message(Parser *parser) {
  Span bytes = buffer_span(&parser->bytes);
  parser->bytes.size = 0;
  return (HloValue){.string = {arena_copy(parser->arena, bytes.data, bytes.size), bytes.size}};
}

static Ints parse_profile_types(Parser *parser) {
  const char *start = parser->at;
  Ints types = parse_ints(parser);
  for (size_t i = 0; i < types.count; i++)
    if ((uint64_t)types.items[i] > 3) fail_at(parser, start, "a profile type is from 0 to 3");
  return types;
}

// "{" {[","] key "=" value} "}"
HloValue parse_metadata(Parser *parser) {
  Buffer *out = &parser->bytes;
  unsigned seen = 0;
  for (expect(parser, '{'); !accept(parser, '}');) {
    accept(parser, ',');
    size_t key = parse_key_of(parser, metadata_keys, COUNT_OF(metadata_keys), &seen);
    uint32_t number = metadata_fields[key].number;
    ValueKind kind = metadata_fields[key].kind;
    if (kind == VALUE_STRING) wire_put_nonempty(out, number, parse_string(parser));
    else if (kind == VALUE_INT32) wire_put_nonzero(out, number, parse_int32(parser));
    else wire_put_ints(out, number, parse_profile_types(parser));
  }
  return take_message(parser);
}

typedef struct {
  Span string;
  int32_t number;
} MetadataValue;

static void print_metadata_field(Buffer *out, size_t key, MetadataValue value, Span metadata) {
  buffer_append_text(out, metadata_keys[key]);
  buffer_append_byte(out, '=');
  if (metadata_fields[key].kind == VALUE_STRING) buffer_append_quoted(out, value.string);
  else if (metadata_fields[key].kind == VALUE_INT32) buffer_append_int(out, value.number);
  else print_ints(out, wire_get_ints(out->arena, metadata, metadata_fields[key].number));
}

// The index in metadata_keys of a field that text can hold, or else their count.
static inline size_t key_of_field(const WireField *field) {
  size_t key = 0;
  while (key < COUNT_OF(metadata_keys) && metadata_fields[key].number != field->number) key++;
  if (key == COUNT_OF(metadata_keys) || metadata_fields[key].kind == VALUE_INTS) return key;
  bool is_set = metadata_fields[key].kind == VALUE_STRING
                    ? field->type == WIRE_BYTES && field->bytes.size
                    : field->type == WIRE_VARINT && field->value;
  return is_set ? key : COUNT_OF(metadata_keys);
}

bool metadata_has_text(Span metadata) {
  for (WireField field; wire_next(&metadata, &field);)
    if (key_of_field(&field) < COUNT_OF(metadata_keys)) return true;
  return false;
}

void print_metadata(Buffer *out, HloValue value) {
  MetadataValue values[COUNT_OF(metadata_keys) + 1];
  unsigned present = 0;
  Span rest = value.string;
  for (WireField field; wire_next(&rest, &field);) {
    size_t key = key_of_field(&field);
    values[key] = (MetadataValue){field.bytes, (int32_t)field.value};
    present |= 1U << key;
  }
  present &= (1U << COUNT_OF(metadata_keys)) - 1;
  buffer_append_byte(out, '{');
  while (present) {
    size_t key = (size_t)__builtin_ctz(present);
    print_metadata_field(out, key, values[key], value.string);
    present &= present - 1;
    if (present) buffer_append_byte(out, ' ');
  }
  buffer_append_byte(out, '}');
}

// "{" [key "=" config {"," key "=" config}] "}"
HloValue parse_frontend(Parser *parser) {
  Vec(FrontendAttribute) all = {0};
  for (bool more = list_begin(parser, '{', '}'); more; more = list_next(parser, '}')) {
    Span key = parse_key(parser);
    vec_push(parser->scratch, &all, (FrontendAttribute){key, parse_config(parser)});
  }
  return (HloValue){.frontend = frontend_attributes_sort(parser->arena, all.items, all.count)};
}

void print_frontend(Buffer *out, HloValue value) {
  buffer_append_byte(out, '{');
  for (size_t i = 0; i < value.frontend.count; i++) {
    if (i) buffer_append_byte(out, ',');
    buffer_append(out, value.frontend.items[i].key);
    buffer_append_byte(out, '=');
    print_config(out, value.frontend.items[i].value);
  }
  buffer_append_byte(out, '}');
}

static void put_double(Parser *parser, uint32_t number) {
  uint64_t payload, bits = float_encode(TYPE_F64, parse_real(parser, &payload));
  if (bits) wire_put_fixed64(&parser->bytes, number, bits);
}

static void print_double_field(Buffer *out, Span message, uint32_t number) {
  WireField field;
  bool found = wire_find(message, number, WIRE_FIXED64, &field);
  print_real(out, found ? float_decode(TYPE_F64, field.value) : 0);
}

// "{" ["visualizing_index=" integer {"," key "=" number}] "}"
HloValue parse_statistics(Parser *parser) {
  Buffer *out = &parser->bytes;
  if (!list_begin(parser, '{', '}')) return (HloValue){0};
  parse_key(parser);
  wire_put_nonzero(out, StatisticsViz_stat_index_to_visualize, parse_int(parser));
  while (list_next(parser, '}')) {
    size_t start = wire_begin(out, StatisticsViz_statistics);
    wire_put_bytes(out, Statistic_stat_name, parse_key(parser));
    put_double(parser, Statistic_stat_val);
    wire_end(out, start);
  }
  return take_message(parser);
}

void print_statistics(Buffer *out, HloValue value) {
  Span rest = value.string;
  buffer_append_text(out, "{visualizing_index=");
  buffer_append_int(out, wire_get_int(rest, StatisticsViz_stat_index_to_visualize));
  for (WireField field; wire_next_of(&rest, StatisticsViz_statistics, WIRE_BYTES, &field);) {
    buffer_append_byte(out, ',');
    buffer_append(out, wire_get_bytes(field.bytes, Statistic_stat_name));
    buffer_append_byte(out, '=');
    print_double_field(out, field.bytes, Statistic_stat_val);
  }
  buffer_append_byte(out, '}');
}

static void parse_tolerance(Parser *parser) {
  static const char *const keys[] = {NULL, "atol", "rtol", "ulps"}; // By field number.
  size_t start = wire_begin(&parser->bytes, ResultAccuracy_tolerance);
  unsigned seen = 0;
  for (bool more = list_begin(parser, '{', '}'); more; more = list_next(parser, '}')) {
    uint32_t number = (uint32_t)parse_key_of(parser, keys, COUNT_OF(keys), &seen);
    if (number != Tolerance_ulps) {
      put_double(parser, number);
      continue;
    }
    uint64_t payload;
    int64_t ulps;
    element_store_double(TYPE_S64, &ulps, parse_real(parser, &payload));
    wire_put_nonzero(&parser->bytes, number, ulps);
  }
  wire_end(&parser->bytes, start);
}

static const char *const mode_words[] = {"default", "highest"};

// "{mode=" mode "}" | "{tolerance={atol=" number ",rtol=" number ",ulps=" number "}}"
HloValue parse_accuracy(Parser *parser) {
  static const char *const keys[] = {"mode", "tolerance"};
  static const EnumNames modes = {mode_words, COUNT_OF(mode_words), true};
  unsigned seen = 0;
  expect(parser, '{');
  if (parse_key_of(parser, keys, COUNT_OF(keys), &seen)) parse_tolerance(parser);
  else wire_put_nonzero(&parser->bytes, ResultAccuracy_mode, parse_enum(parser, &modes));
  expect(parser, '}');
  return take_message(parser);
}

void print_accuracy(Buffer *out, HloValue value) {
  Span tolerance = wire_get_message(out->arena, value.string, ResultAccuracy_tolerance);
  if (!tolerance.data) {
    bool is_highest = wire_get_varint(value.string, ResultAccuracy_mode);
    buffer_format(out, "{mode=%s}", mode_words[is_highest]);
    return;
  }
  buffer_append_text(out, "{tolerance={atol=");
  print_double_field(out, tolerance, Tolerance_atol);
  buffer_append_text(out, ",rtol=");
  print_double_field(out, tolerance, Tolerance_rtol);
  buffer_format(out, ",ulps=%lld}}", (long long)wire_get_int(tolerance, Tolerance_ulps));
}
