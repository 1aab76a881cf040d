// The attributes and types of the VHLO dialect, and those of MLIR's own that an artifact has beside
// them: locations, and what annotates a module. Each starts with a code that its dialect gives it.
#include "base/limits.h"
#include "hlo/build/dims.h"
#include "hlo/stablehlo/bytecode.h"
#include "hlo/stablehlo/ops.h"

// MLIR's own codes are told from VHLO's by this offset.
enum { BUILTIN = 1000, UNKNOWN_CODE = 2000 };

enum {
  CODE_ARRAY = 1,
  CODE_BOOLEAN = 2,
  CODE_DIRECTION = 3,
  CODE_COMPARISON_TYPE = 4,
  CODE_API_VERSION = 5,
  CODE_DICTIONARY = 6,
  CODE_FFT_TYPE = 7,
  CODE_FLOAT = 8,
  CODE_INTEGER = 9,
  CODE_PRECISION = 11,
  CODE_RNG_ALGORITHM = 12,
  CODE_DISTRIBUTION = 13,
  CODE_STRING = 14,
  CODE_TENSOR = 15,
  CODE_TRANSPOSE = 16,
  CODE_BOUNDS = 18,
  CODE_BUILTIN_ARRAY = BUILTIN,
  CODE_BUILTIN_DICTIONARY = BUILTIN + 1,
  CODE_BUILTIN_STRING = BUILTIN + 2,
  CODE_BUILTIN_INTEGER = BUILTIN + 8,
  CODE_CALL_SITE = BUILTIN + 10,
  CODE_FILE_AND_LINE = BUILTIN + 11,
  CODE_FUSED = BUILTIN + 12,
  CODE_FUSED_WITH_NOTE = BUILTIN + 13,
  CODE_NAMED = BUILTIN + 14,
  CODE_FILE_AND_RANGE = BUILTIN + 22,
};

enum {
  CODE_COMPLEX_TYPE = 1,
  CODE_INDEX_TYPE = 9,
  CODE_TENSOR_TYPE = 20,
  CODE_BOUNDED_TYPE = 21,
  CODE_TOKEN_TYPE = 22,
  CODE_TUPLE_TYPE = 23,
  CODE_QUANTIZED_TYPE = 24,
  CODE_UNRANKED_TYPE = 25,
  CODE_QUANTIZED_BY_AXIS_TYPE = 30,
  CODE_BUFFER_TYPE = 41,
  CODE_BUILTIN_INTEGER_TYPE = BUILTIN,
};

// Leaves the cursor after the code.
static uint64_t open_entry(Artifact *artifact, const MlirEntry *entry, Cursor *cursor) {
  *cursor = (Cursor){artifact, entry->bytes};
  uint64_t code = entry->dialect == DIALECT_OTHER ? UNKNOWN_CODE : take_varint(cursor);
  if (code >= BUILTIN) return UNKNOWN_CODE;
  return entry->dialect == DIALECT_BUILTIN ? BUILTIN + code : code;
}

static _Noreturn void fail_expecting(Artifact *artifact, const MlirEntry *entry, const char *what) {
  cursor_fail(&(Cursor){artifact, entry->bytes}, "expected %s", what);
}

static ElementType real_type(Artifact *artifact, const MlirEntry *type) {
  Cursor cursor;
  uint64_t code = open_entry(artifact, type, &cursor);
  if (code == CODE_INDEX_TYPE) return TYPE_S64;
  if (code == CODE_BUILTIN_INTEGER_TYPE) {
    uint64_t bits = take_varint(&cursor) >> 2; // Below them is its signedness.
    ElementType integer = bits == 1    ? TYPE_PRED
                          : bits <= 64 ? type_integer((int)bits, true)
                                       : TYPE_INVALID;
    if (integer) return integer;
  }
  for (ElementType known = TYPE_PRED; known < TYPE_COUNT; known++)
    if (stablehlo_types[known].name && !type_is(known, KIND_COMPLEX) &&
        stablehlo_types[known].code == code)
      return known;
  if (code == CODE_QUANTIZED_TYPE || code == CODE_QUANTIZED_BY_AXIS_TYPE)
    cursor_fail(&cursor, "HLO has no quantized types");
  fail_expecting(artifact, type, "an element type that HLO has");
}

static ElementType element_type(Artifact *artifact, const MlirEntry *type) {
  Cursor cursor;
  if (open_entry(artifact, type, &cursor) != CODE_COMPLEX_TYPE) return real_type(artifact, type);
  ElementType complex_type = type_complex_of(real_type(artifact, take_type(&cursor)));
  if (!complex_type) fail_expecting(artifact, type, "a complex type of f32 or f64");
  return complex_type;
}

// Both a size and a bound that are left open are INT64_MIN, which is UNBOUNDED_SIZE too.
static const Shape *read_tensor_type(Cursor *cursor, bool has_bounds) {
  Artifact *artifact = cursor->artifact;
  Cursor bounds = {0};
  const MlirEntry *encoding = has_bounds ? take_attribute(cursor) : NULL;
  if (encoding && open_entry(artifact, encoding, &bounds) != CODE_BOUNDS)
    fail_expecting(artifact, encoding,
                   "a tensor's bounds, which are the one encoding that HLO has");
  size_t rank = take_count(cursor);
  if (rank > LIMIT_RANK)
    cursor_fail(cursor, "a rank of %zu is past the limit of %d", rank, LIMIT_RANK);
  if (encoding && take_count(&bounds) != rank) cursor_fail(&bounds, "expected %zu bounds", rank);
  int64_t dims[LIMIT_RANK], bounded[LIMIT_RANK];
  bool dynamic[LIMIT_RANK];
  for (size_t i = 0; i < rank; i++) {
    int64_t size = take_signed(cursor), bound = encoding ? take_signed(&bounds) : UNBOUNDED_SIZE;
    dynamic[i] = size == UNBOUNDED_SIZE;
    dims[i] = dynamic[i] ? bound : size;
    bounded[i] = dims[i] == UNBOUNDED_SIZE ? 1 : dims[i];
  }
  ElementType type = element_type(artifact, take_type(cursor));
  array_shape(artifact->builder, type, (Ints){bounded, rank}); // Fails if there is no such array.
  return shape_dynamic_array(artifact->builder->arena, type, (Ints){dims, rank}, dynamic);
}

static const Shape *read_type(Artifact *artifact, MlirEntry *type, int depth);

// Tuples may share their elements, so what they hold is counted as well as their depth.
static const Shape *read_tuple_type(Cursor *cursor, MlirEntry *type, int depth) {
  size_t count = take_count(cursor);
  const Shape **elements = NEW_ARRAY(cursor->artifact->arena, const Shape *, count);
  for (size_t i = 0; i < count; i++) {
    MlirEntry *element = take_type(cursor);
    elements[i] = read_type(cursor->artifact, element, depth + 1);
    type->nested_count += 1 + element->nested_count;
    if (type->height <= element->height) type->height = element->height + 1;
    if (type->nested_count > LIMIT_INFERRED_TUPLE)
      cursor_fail(cursor, "a tuple holds more than the limit of %d elements", LIMIT_INFERRED_TUPLE);
  }
  return shape_tuple(cursor->artifact->builder->arena, elements, count);
}

static const Shape *read_type(Artifact *artifact, MlirEntry *type, int depth) {
  Cursor cursor;
  uint64_t code = open_entry(artifact, type, &cursor);
  if (depth + type->height > LIMIT_HLO_NESTING)
    cursor_fail(&cursor, "tuples nest deeper than the limit of %d", LIMIT_HLO_NESTING);
  if (type->shape) return type->shape;
  switch (code) {
  case CODE_TENSOR_TYPE:
  case CODE_BOUNDED_TYPE: return type->shape = read_tensor_type(&cursor, code == CODE_BOUNDED_TYPE);
  case CODE_TUPLE_TYPE: return type->shape = read_tuple_type(&cursor, type, depth);
  case CODE_TOKEN_TYPE: return shape_scalar(TYPE_TOKEN);
  case CODE_UNRANKED_TYPE: cursor_fail(&cursor, "tensors of unknown rank are not supported");
  case CODE_BUFFER_TYPE: cursor_fail(&cursor, "buffer types are not supported");
  default: fail_expecting(artifact, type, "the type of a tensor, a tuple or a token");
  }
}

const Shape *mlir_shape(Artifact *artifact, MlirEntry *type) {
  return read_type(artifact, type, 0);
}

// A number of a type that has been read: one byte if that holds it, or else a signed varint.
static uint64_t take_bits(Cursor *cursor, ElementType type) {
  return type_bits(type) <= 8 ? (uint8_t)take_bytes(cursor, 1).data[0]
                              : (uint64_t)take_signed(cursor);
}

int64_t mlir_int(Artifact *artifact, const MlirEntry *attribute) {
  Cursor cursor;
  switch (open_entry(artifact, attribute, &cursor)) {
  case CODE_BOOLEAN:
  case CODE_DIRECTION:
  case CODE_COMPARISON_TYPE:
  case CODE_API_VERSION:
  case CODE_FFT_TYPE:
  case CODE_PRECISION:
  case CODE_RNG_ALGORITHM:
  case CODE_DISTRIBUTION:
  case CODE_TRANSPOSE: return (int64_t)take_varint(&cursor);
  case CODE_INTEGER:
  case CODE_BUILTIN_INTEGER: break;
  default: fail_expecting(artifact, attribute, "an integer");
  }
  ElementType type = real_type(artifact, take_type(&cursor));
  uint64_t element;
  element_store_bits(type, &element, take_bits(&cursor, type));
  return element_load_int(type, &element);
}

double mlir_float(Artifact *artifact, const MlirEntry *attribute) {
  Cursor cursor;
  bool is_float = open_entry(artifact, attribute, &cursor) == CODE_FLOAT;
  ElementType type = is_float ? real_type(artifact, take_type(&cursor)) : TYPE_INVALID;
  if (!type_is(type, KIND_FLOAT)) fail_expecting(artifact, attribute, "a floating-point number");
  uint64_t element;
  element_store_bits(type, &element, take_bits(&cursor, type));
  return element_load_double(type, &element);
}

bool mlir_is_string(Artifact *artifact, const MlirEntry *attribute) {
  uint64_t code = open_entry(artifact, attribute, &(Cursor){0});
  return code == CODE_STRING || code == CODE_BUILTIN_STRING;
}

Span mlir_string(Artifact *artifact, const MlirEntry *attribute) {
  if (!mlir_is_string(artifact, attribute)) fail_expecting(artifact, attribute, "a string");
  Cursor cursor;
  open_entry(artifact, attribute, &cursor);
  return take_string(&cursor);
}

MlirEntries mlir_items(Artifact *artifact, MlirEntry *attribute) {
  if (attribute->items) return (MlirEntries){attribute->items, attribute->item_count};
  Cursor cursor;
  uint64_t code = open_entry(artifact, attribute, &cursor);
  bool has_keys = code == CODE_DICTIONARY || code == CODE_BUILTIN_DICTIONARY;
  if (!has_keys && code != CODE_ARRAY && code != CODE_BUILTIN_ARRAY)
    fail_expecting(artifact, attribute, "an array or a dictionary");
  size_t count = take_count(&cursor) << has_keys;
  MlirEntry **items = NEW_ARRAY(artifact->arena, MlirEntry *, count);
  for (size_t i = 0; i < count; i++) items[i] = take_attribute(&cursor);
  attribute->items = items;
  attribute->item_count = count;
  return (MlirEntries){items, count};
}

// Many ops may share one large dictionary. Of equal keys, the first counts.
static const Table *index_by_key(Artifact *artifact, MlirEntry *dictionary, MlirEntries items) {
  if (dictionary->by_key) return dictionary->by_key;
  Table *table = arena_copy(artifact->arena, &(Table){.arena = artifact->arena}, sizeof *table);
  for (size_t i = 0; i + 1 < items.count; i += 2) {
    TableEntry *entry = table_entry(table, mlir_string(artifact, items.items[i]));
    if (!entry->value) entry->value = items.items[i + 1];
  }
  return dictionary->by_key = table;
}

MlirEntry *mlir_find(Artifact *artifact, MlirEntry *dictionary, const char *key) {
  enum { MOST_SCANNED = 16 };
  MlirEntries items = dictionary ? mlir_items(artifact, dictionary) : (MlirEntries){0};
  if (items.count > MOST_SCANNED)
    return table_get(index_by_key(artifact, dictionary, items), span_of(key));
  for (size_t i = 0; i + 1 < items.count; i += 2)
    if (span_is(mlir_string(artifact, items.items[i]), key)) return items.items[i + 1];
  return NULL;
}

// Booleans are packed eight to a byte, though a few releases wrote a byte for each. Other narrow
// types have a byte each, whose upper bits may be anything.
static const Literal *narrow_elements(Arena *arena, const Shape *shape, Span bytes,
                                      bool is_packed) {
  void *data;
  const Literal *literal = literal_new(arena, shape, &data);
  for (size_t i = 0; i < literal->count; i++) {
    uint64_t bits = (uint8_t)bytes.data[is_packed ? i / 8 : i];
    element_store_bits(shape->type, (char *)data + i,
                       (is_packed ? bits >> i % 8 : bits) & ((1U << type_bits(shape->type)) - 1));
  }
  return literal;
}

MlirTensor mlir_tensor(Artifact *artifact, MlirEntry *attribute) {
  Cursor cursor;
  if (open_entry(artifact, attribute, &cursor) != CODE_TENSOR)
    fail_expecting(artifact, attribute, "a tensor");
  const Shape *shape = mlir_shape(artifact, take_type(&cursor)), *stored = shape;
  if (attribute->elements) return (MlirTensor){shape, attribute->elements};
  if (!shape_is_array(shape) || shape_is_dynamic(shape))
    fail_expecting(artifact, attribute, "a tensor of a fixed shape");
  Span bytes = take_bytes(&cursor, take_varint(&cursor));
  size_t count = (size_t)shape_element_count(shape);
  bool is_pred = shape->type == TYPE_PRED, is_packed = is_pred && bytes.size == (count + 7) / 8;
  if (!is_packed && bytes.size != (size_t)shape_byte_size(shape))
    stored = shape_scalar(shape->type);
  if (stored != shape && bytes.size != type_size(shape->type))
    cursor_fail(&cursor, "%zu bytes are not the elements of %s", bytes.size,
                shape_string(artifact->arena, shape));
  Arena *arena = artifact->builder->arena;
  attribute->elements = type_bits(shape->type) < 8
                            ? narrow_elements(arena, stored, bytes, is_packed)
                            : literal_view(arena, stored, bytes.data);
  return (MlirTensor){shape, attribute->elements};
}

// The outermost name, and the innermost frame of the call stack.
MlirPlace mlir_place(Artifact *artifact, const MlirEntry *location) {
  MlirPlace place = {0};
  for (int depth = 0; depth < LIMIT_HLO_NESTING; depth++) {
    Cursor cursor;
    uint64_t code = open_entry(artifact, location, &cursor);
    if (code == CODE_FILE_AND_LINE || code == CODE_FILE_AND_RANGE) {
      place.file = mlir_string(artifact, take_attribute(&cursor));
      if (code == CODE_FILE_AND_LINE || take_count(&cursor)) place.line = take_varint(&cursor);
      break;
    }
    if (code == CODE_NAMED) {
      Span name = mlir_string(artifact, take_attribute(&cursor));
      if (!place.name.size && !span_ends_with(name, SPAN(":")))
        place.name = name; // "Add:" is a kind.
    } else if (code == CODE_FUSED || code == CODE_FUSED_WITH_NOTE) {
      if (!take_count(&cursor)) break;
    } else if (code != CODE_CALL_SITE) {
      break;
    }
    location = take_attribute(&cursor);
  }
  return place;
}
