// The container: a header, then sections of strings, names, attributes, types and operations, which
// refer to each other by index. Its layout has changed with each version, as the enum below says.
#include "hlo/stablehlo/bytecode.h"

#include "base/format/number.h"
#include "base/limits.h"
#include "base/report/diagnostic.h"
#include "hlo/stablehlo/ops.h"

// The first version of the format to have each.
enum {
  HAS_DIALECT_VERSIONS = 1,
  HAS_REGION_SECTIONS = 2,
  HAS_USE_ORDERS = 3,
  HAS_OPTIONAL_LOCATIONS = 4,
  HAS_PROPERTIES = 5,
  NEWEST_FORMAT = 6,
};

enum {
  SECTION_STRINGS,
  SECTION_DIALECTS,
  SECTION_ENTRIES,
  SECTION_ENTRY_SIZES,
  SECTION_OPS,
  SECTION_PROPERTIES = 8,
  SECTION_COUNT,
  SECTION_IS_ALIGNED = 0x80,
};

// The parts that an operation has.
enum {
  PART_DICTIONARY = 1,
  PART_RESULTS = 2,
  PART_OPERANDS = 4,
  PART_SUCCESSORS = 8,
  PART_REGIONS = 16,
  PART_USE_ORDERS = 32,
  PART_PROPERTIES = 64,
};

typedef struct {
  Artifact *artifact;
  const char *start; // Of the file, to which alignments refer.
  Span *dialects;
  size_t dialect_count;
  size_t value_count;
  Vec(size_t) visible; // The values of the open regions. An operand counts from `first_visible`.
  size_t first_visible;
  size_t room; // For things that are announced before they are read: each takes a byte or more.
  int depth;
} Decoder;

void cursor_fail(const Cursor *cursor, const char *format, ...) {
  Artifact *artifact = cursor->artifact;
  va_list arguments;
  va_start(arguments, format);
  Span message = arena_vformat(artifact->arena, format, arguments);
  va_end(arguments);
  if (cursor->rest.data) artifact->at = cursor->rest.data;
  builder_fail(artifact->builder, "%s", message.data);
}

Span take_bytes(Cursor *cursor, uint64_t count) {
  if (count > cursor->rest.size)
    cursor_fail(cursor,
                "the bytecode is cut short or damaged: this needs %llu byte%s, and %zu remain",
                (unsigned long long)count, plural(count), cursor->rest.size);
  Span bytes = span_take(cursor->rest, count);
  cursor->rest = span_drop(cursor->rest, count);
  return bytes;
}

static uint8_t take_byte(Cursor *cursor) { return (uint8_t)take_bytes(cursor, 1).data[0]; }

// The first byte's trailing zeros count the bytes that follow it.
uint64_t take_varint(Cursor *cursor) {
  uint64_t first = take_byte(cursor), more = 0;
  unsigned extra = first ? (unsigned)__builtin_ctzll(first) : 8;
  memcpy(&more, take_bytes(cursor, extra).data, extra);
  return first ? (more << 8 | first) >> (extra + 1) : more;
}

int64_t take_signed(Cursor *cursor) {
  uint64_t zigzag = take_varint(cursor);
  return (int64_t)(zigzag >> 1 ^ (0 - (zigzag & 1)));
}

static uint64_t take_flagged(Cursor *cursor, bool *flag) {
  uint64_t both = take_varint(cursor);
  *flag = both & 1;
  return both >> 1;
}

static size_t check_count(const Cursor *cursor, uint64_t count, size_t most) {
  if (count > most)
    cursor_fail(cursor, "the bytecode is cut short or damaged: it has no room for %llu items",
                (unsigned long long)count);
  return count;
}

size_t take_count(Cursor *cursor) {
  uint64_t count = take_varint(cursor);
  return check_count(cursor, count, cursor->rest.size);
}

static size_t check_index(const Cursor *cursor, uint64_t index, size_t count, const char *what) {
  if (index >= count)
    cursor_fail(cursor, "the bytecode is damaged: it refers to %s %llu of %zu", what,
                (unsigned long long)index, count);
  return index;
}

static Span string_at(const Cursor *cursor, uint64_t index) {
  return cursor->artifact
      ->strings[check_index(cursor, index, cursor->artifact->string_count, "string")];
}

static MlirEntry *attribute_at(const Cursor *cursor, uint64_t index) {
  return &cursor->artifact->attributes[check_index(cursor, index, cursor->artifact->attribute_count,
                                                   "attribute")];
}

static MlirEntry *type_at(const Cursor *cursor, uint64_t index) {
  return &cursor->artifact->types[check_index(cursor, index, cursor->artifact->type_count, "type")];
}

Span take_string(Cursor *cursor) { return string_at(cursor, take_varint(cursor)); }
MlirEntry *take_attribute(Cursor *cursor) { return attribute_at(cursor, take_varint(cursor)); }
MlirEntry *take_type(Cursor *cursor) { return type_at(cursor, take_varint(cursor)); }

MlirEntry *take_optional_attribute(Cursor *cursor) {
  bool is_present;
  uint64_t index = take_flagged(cursor, &is_present);
  return is_present ? attribute_at(cursor, index) : NULL;
}

// An index that has a flag beside it from some version of the format on.
static uint64_t take_index_since(Cursor *cursor, uint64_t version, bool *flag) {
  return cursor->artifact->format_version >= version ? take_flagged(cursor, flag)
                                                     : take_varint(cursor);
}

static Cursor take_section(const Decoder *decoder, Cursor *cursor, unsigned *kind) {
  *kind = take_byte(cursor);
  uint64_t size = take_varint(cursor),
           alignment = *kind & SECTION_IS_ALIGNED ? take_varint(cursor) : 1;
  *kind &= ~(unsigned)SECTION_IS_ALIGNED;
  if (alignment > 1)
    take_bytes(cursor, (0 - (uint64_t)(cursor->rest.data - decoder->start)) % alignment);
  return (Cursor){cursor->artifact, take_bytes(cursor, size)};
}

// The producer is "StableHLO_v1.2.3".
static void check_producer(const Cursor *cursor, Span producer) {
  Context *context = arena_context(cursor->artifact->arena);
  Span rest = producer;
  uint64_t major, minor;
  if (!span_consume(&rest, SPAN("StableHLO_v")) || !parse_uint64(span_split(&rest, '.'), &major) ||
      !parse_uint64(span_split(&rest, '.'), &minor)) {
    cursor->artifact->builder->hint = STABLEHLO_SERIALIZING_HINT;
    cursor_fail(cursor, "this MLIR bytecode, from %s, is not a portable artifact of StableHLO",
                quoted(context, producer));
  }
  if (major < 1 ? minor >= 9 : major == 1 && minor <= NEWEST_MINOR_VERSION) return;
  cursor->artifact->builder->hint = STABLEHLO_SERIALIZING_HINT;
  cursor_fail(cursor, "this is StableHLO %s, and tfprep reads 0.9 to 1.%d",
              quoted(context, span_drop(producer, strlen("StableHLO_v"))), NEWEST_MINOR_VERSION);
}

static void read_header(Cursor *cursor) {
  take_bytes(cursor, MLIR_MAGIC.size);
  uint64_t version = cursor->artifact->format_version = take_varint(cursor);
  size_t length = span_find_byte(cursor->rest, '\0');
  if (length == SPAN_NOT_FOUND) cursor_fail(cursor, "the bytecode ends inside its header");
  check_producer(cursor, span_take(cursor->rest, length));
  if (version > NEWEST_FORMAT)
    cursor_fail(cursor, "this is version %llu of MLIR's bytecode, and tfprep reads up to %d",
                (unsigned long long)version, NEWEST_FORMAT);
  take_bytes(cursor, length + 1);
}

// The sizes, each with its NUL, stand in reverse order.
static void read_strings(Cursor cursor) {
  Artifact *artifact = cursor.artifact;
  size_t count = take_count(&cursor);
  Span *strings = NEW_ARRAY(artifact->arena, Span, count);
  for (size_t i = count; i-- > 0;) strings[i].size = take_varint(&cursor);
  for (size_t i = 0; i < count; i++) {
    strings[i] = take_bytes(&cursor, strings[i].size);
    strings[i].size -= strings[i].size > 0;
  }
  artifact->strings = strings;
  artifact->string_count = count;
}

static Span take_dialect(const Decoder *decoder, Cursor *cursor) {
  uint64_t index = take_varint(cursor);
  return decoder->dialects[check_index(cursor, index, decoder->dialect_count, "dialect")];
}

static void read_names(Decoder *decoder, Cursor cursor) {
  Artifact *artifact = cursor.artifact;
  decoder->dialect_count = take_count(&cursor);
  decoder->dialects = NEW_ARRAY(artifact->arena, Span, decoder->dialect_count);
  for (size_t i = 0; i < decoder->dialect_count; i++) {
    bool has_version = false;
    decoder->dialects[i] =
        string_at(&cursor, take_index_since(&cursor, HAS_DIALECT_VERSIONS, &has_version));
    if (has_version) take_section(decoder, &cursor, &(unsigned){0});
  }
  if (artifact->format_version >= HAS_OPTIONAL_LOCATIONS) take_varint(&cursor); // How many follow.
  Vec(MlirOpName) names = {0};
  while (cursor.rest.size) {
    Span dialect = take_dialect(decoder, &cursor);
    for (size_t count = take_count(&cursor); count > 0; count--) {
      MlirOpName name = {dialect,
                         string_at(&cursor, take_index_since(&cursor, HAS_PROPERTIES, &(bool){0}))};
      if (span_is(dialect, "vhlo")) name.row = stablehlo_op_named(name.name, &name.version);
      vec_push(artifact->arena, &names, name);
    }
  }
  artifact->op_names = names.items;
  artifact->op_name_count = names.count;
}

static MlirEntry *read_entries(const Decoder *decoder, Cursor *sizes, Cursor *data, size_t count) {
  MlirEntry *entries = NEW_ARRAY(decoder->artifact->arena, MlirEntry, count);
  for (size_t i = 0; i < count;) {
    Span dialect = take_dialect(decoder, sizes);
    uint64_t run = take_varint(sizes);
    for (size_t end = i + check_count(sizes, run, count - i); i < end; i++) {
      bool is_encoded;
      entries[i].bytes = take_bytes(data, take_flagged(sizes, &is_encoded));
      if (is_encoded && span_is(dialect, "builtin")) entries[i].dialect = DIALECT_BUILTIN;
      if (is_encoded && span_is(dialect, "vhlo")) entries[i].dialect = DIALECT_VHLO;
    }
  }
  return entries;
}

static void read_attributes_and_types(const Decoder *decoder, Cursor sizes, Cursor data) {
  Artifact *artifact = decoder->artifact;
  artifact->attribute_count = take_count(&sizes);
  artifact->type_count = take_count(&sizes);
  artifact->attributes = read_entries(decoder, &sizes, &data, artifact->attribute_count);
  artifact->types = read_entries(decoder, &sizes, &data, artifact->type_count);
}

static void read_properties(Cursor cursor) {
  Artifact *artifact = cursor.artifact;
  artifact->property_count = cursor.rest.size ? take_count(&cursor) : 0;
  artifact->properties = NEW_ARRAY(artifact->arena, Span, artifact->property_count);
  for (size_t i = 0; i < artifact->property_count; i++)
    artifact->properties[i] = take_bytes(&cursor, take_varint(&cursor));
}

static size_t claim(Decoder *decoder, const Cursor *cursor, uint64_t count) {
  decoder->room -= check_count(cursor, count, decoder->room);
  return count;
}

// The order of a value's uses means nothing to what is computed.
static void skip_use_orders(Cursor *cursor, size_t value_count) {
  for (size_t orders = value_count > 1 ? take_count(cursor) : 1; orders > 0; orders--) {
    if (value_count > 1) take_varint(cursor);
    for (uint64_t uses = take_flagged(cursor, &(bool){0}); uses > 0; uses--) take_varint(cursor);
  }
}

// The values of a region that are not yet defined.
typedef struct {
  size_t next, end;
} Numbering;

static size_t define_values(const Cursor *cursor, Numbering *numbering, size_t count) {
  numbering->next += check_count(cursor, count, numbering->end - numbering->next);
  return numbering->next - count;
}

static void read_op(Decoder *decoder, Cursor *cursor, MlirOp *op, Numbering *numbering);

static void read_arguments(Cursor *cursor, MlirRegion *region) {
  MlirEntries *types = &region->argument_types;
  types->count = take_count(cursor);
  types->items = NEW_ARRAY(cursor->artifact->arena, MlirEntry *, types->count);
  for (size_t i = 0; i < types->count; i++) {
    bool has_location = true;
    types->items[i] =
        type_at(cursor, take_index_since(cursor, HAS_OPTIONAL_LOCATIONS, &has_location));
    if (has_location) take_attribute(cursor);
  }
  if (cursor->artifact->format_version >= HAS_USE_ORDERS && take_byte(cursor))
    skip_use_orders(cursor, types->count);
}

static void read_block(Decoder *decoder, Cursor *cursor, MlirRegion *region, Numbering numbering) {
  bool has_arguments;
  region->op_count = claim(decoder, cursor, take_flagged(cursor, &has_arguments));
  if (has_arguments) read_arguments(cursor, region);
  define_values(cursor, &numbering, region->argument_types.count);
  region->ops = NEW_ARRAY(decoder->artifact->arena, MlirOp, region->op_count);
  for (size_t i = 0; i < region->op_count; i++)
    read_op(decoder, cursor, &region->ops[i], &numbering);
}

static void read_region(Decoder *decoder, Cursor *cursor, MlirRegion *region) {
  uint64_t block_count = take_varint(cursor);
  if (block_count > 1)
    cursor_fail(cursor, "a region of StableHLO has one block, and this has more");
  size_t own_count = block_count ? claim(decoder, cursor, take_varint(cursor)) : 0;
  region->first_value = decoder->value_count;
  for (size_t i = 0; i < own_count; i++)
    vec_push(decoder->artifact->arena, &decoder->visible, decoder->value_count++);
  if (block_count)
    read_block(decoder, cursor, region, (Numbering){region->first_value, decoder->value_count});
  decoder->visible.count -= own_count;
  region->end_value = decoder->value_count;
}

// Regions that use no outer value are isolated: their operands count from their own first value.
static void read_regions(Decoder *decoder, Cursor *cursor, MlirOp *op) {
  bool is_isolated;
  op->region_count = claim(decoder, cursor, take_flagged(cursor, &is_isolated));
  op->regions = NEW_ARRAY(decoder->artifact->arena, MlirRegion, op->region_count);
  if (++decoder->depth > LIMIT_CALL_DEPTH)
    cursor_fail(cursor, "regions nest more than %d deep", LIMIT_CALL_DEPTH);
  size_t outer_first = decoder->first_visible;
  Cursor section;
  if (is_isolated) decoder->first_visible = decoder->visible.count;
  if (is_isolated && op->region_count && decoder->artifact->format_version >= HAS_REGION_SECTIONS) {
    section = take_section(decoder, cursor, &(unsigned){0});
    cursor = &section;
  }
  for (size_t i = 0; i < op->region_count; i++) read_region(decoder, cursor, &op->regions[i]);
  decoder->first_visible = outer_first;
  decoder->depth--;
}

static void read_op(Decoder *decoder, Cursor *cursor, MlirOp *op, Numbering *numbering) {
  Artifact *artifact = decoder->artifact;
  op->at = cursor->rest.data;
  op->name =
      &artifact
           ->op_names[check_index(cursor, take_varint(cursor), artifact->op_name_count, "op name")];
  unsigned parts = take_byte(cursor);
  op->location = take_attribute(cursor);
  if (parts & PART_DICTIONARY) op->dictionary = take_attribute(cursor);
  if (parts & PART_PROPERTIES)
    op->properties = artifact->properties[check_index(cursor, take_varint(cursor),
                                                      artifact->property_count, "property list")];
  MlirEntries *types = &op->result_types;
  if (parts & PART_RESULTS) types->count = take_count(cursor);
  types->items = NEW_ARRAY(artifact->arena, MlirEntry *, types->count);
  for (size_t i = 0; i < types->count; i++) types->items[i] = take_type(cursor);
  op->first_result = define_values(cursor, numbering, types->count);
  if (parts & PART_OPERANDS) op->operand_count = take_count(cursor);
  op->operands = NEW_ARRAY(artifact->arena, size_t, op->operand_count);
  for (size_t i = 0; i < op->operand_count; i++) {
    size_t index = check_index(cursor, take_varint(cursor),
                               decoder->visible.count - decoder->first_visible, "value");
    op->operands[i] = decoder->visible.items[decoder->first_visible + index];
  }
  if (parts & PART_SUCCESSORS) cursor_fail(cursor, "no op of StableHLO branches to a block");
  if (parts & PART_USE_ORDERS) skip_use_orders(cursor, types->count);
  if (parts & PART_REGIONS) read_regions(decoder, cursor, op);
}

void artifact_read(Artifact *artifact, Span bytes) {
  Decoder decoder = {artifact, bytes.data, .room = 2 * bytes.size};
  Cursor cursor = {artifact, bytes}, sections[SECTION_COUNT] = {0};
  read_header(&cursor);
  while (cursor.rest.size) {
    unsigned kind;
    Cursor start = cursor, section = take_section(&decoder, &cursor, &kind);
    if (kind >= SECTION_COUNT || sections[kind].artifact)
      cursor_fail(&start, "the bytecode is damaged, or has something after its end");
    sections[kind] = section;
  }
  for (unsigned kind = 0; kind <= SECTION_OPS; kind++)
    if (!sections[kind].artifact)
      cursor_fail(&cursor, "the bytecode is cut short: a section is missing");
  read_strings(sections[SECTION_STRINGS]);
  read_names(&decoder, sections[SECTION_DIALECTS]);
  read_attributes_and_types(&decoder, sections[SECTION_ENTRY_SIZES], sections[SECTION_ENTRIES]);
  if (sections[SECTION_PROPERTIES].artifact) read_properties(sections[SECTION_PROPERTIES]);
  MlirRegion top = {0};
  cursor = sections[SECTION_OPS];
  read_block(&decoder, &cursor, &top, (Numbering){0});
  if (top.op_count != 1 || !span_is(top.ops->name->name, "module") || top.ops->region_count != 1)
    cursor_fail(&sections[SECTION_OPS], "the bytecode does not hold one module");
  artifact->module = top.ops;
}
