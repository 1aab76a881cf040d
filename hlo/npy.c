// A .npy file is a signature, a version, the length of a header, the header, and the elements. The
// header is a Python dictionary: {'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }
#include "hlo/npy.h"

#include "base/format/number.h"
#include "base/limits.h"
#include "hlo/eval/array.h"
#include "proto/intake.h"

static const Span signature = SPAN_INIT("\x93NUMPY");

static const char *const type_codes[TYPE_COUNT] = {
    [TYPE_PRED] = "b1", [TYPE_S8] = "i1",    [TYPE_S16] = "i2", [TYPE_S32] = "i4",
    [TYPE_S64] = "i8",  [TYPE_U8] = "u1",    [TYPE_U16] = "u2", [TYPE_U32] = "u4",
    [TYPE_U64] = "u8",  [TYPE_F16] = "f2",   [TYPE_F32] = "f4", [TYPE_F64] = "f8",
    [TYPE_C64] = "c8",  [TYPE_C128] = "c16",
};

typedef struct {
  Arena *arena;
  const Source *source;
  Span rest; // Of the header.
  Span descr;
  bool is_column_major;
  Vec(int64_t) dims;
} Reader;

PRINTF_LIKE(3) static bool refuse(const Reader *reader, const char *at, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  size_t offset = (size_t)(at - reader->source->bytes.data);
  vreport(arena_context(reader->arena), SEVERITY_ERROR,
          location_in_binary(reader->source, offset, NULL), format, arguments);
  va_end(arguments);
  return false;
}

static bool accept(Reader *reader, const char *token) {
  while (reader->rest.size && is_space(*reader->rest.data))
    reader->rest = span_drop(reader->rest, 1);
  return span_consume(&reader->rest, span_of(token));
}

static bool expected_here(const Reader *reader, const char *what) {
  return refuse(reader, reader->rest.data, "expected %s in the .npy header", what);
}

static bool read_string(Reader *reader, Span *text, const char *what) {
  int quote = accept(reader, "'") ? '\'' : accept(reader, "\"") ? '"' : 0;
  if (!quote || span_find_byte(reader->rest, (char)quote) == SPAN_NOT_FOUND)
    return expected_here(reader, what);
  *text = span_split(&reader->rest, (char)quote);
  return true;
}

static bool read_descr(Reader *reader) {
  if (accept(reader, "["))
    return refuse(reader, reader->rest.data - 1,
                  "the array holds records, which HLO does not have");
  return read_string(reader, &reader->descr, "an element type");
}

static bool read_order(Reader *reader) {
  reader->is_column_major = accept(reader, "True");
  return reader->is_column_major || accept(reader, "False") ||
         expected_here(reader, "True or False");
}

// shape: "(" (size "L"? ",")* (size "L"?)? ")"
static bool read_shape(Reader *reader) {
  reader->dims.count = 0;
  if (!accept(reader, "(")) return expected_here(reader, "a shape");
  while (!accept(reader, ")")) {
    size_t digits = 0;
    int64_t size;
    while (digits < reader->rest.size && is_digit(reader->rest.data[digits])) digits++;
    if (!parse_int64(span_take(reader->rest, digits), &size))
      return expected_here(reader, "the size of a dimension");
    if (reader->dims.count == LIMIT_RANK)
      return refuse(reader, reader->rest.data, "the array has over %d dimensions", LIMIT_RANK);
    vec_push(reader->arena, &reader->dims, size);
    reader->rest = span_drop(reader->rest, digits);
    accept(reader, "L");
    if (!accept(reader, ",")) return accept(reader, ")") || expected_here(reader, "\",\" or \")\"");
  }
  return true;
}

static const struct {
  const char *key;
  bool (*read)(Reader *reader);
} entries[] = {{"descr", read_descr}, {"fortran_order", read_order}, {"shape", read_shape}};

static bool read_entry(Reader *reader, bool *seen) {
  Span key = {0};
  if (!read_string(reader, &key, "a key")) return false;
  for (size_t i = 0; i < COUNT_OF(entries); i++) {
    if (!span_is(key, entries[i].key)) continue;
    seen[i] = true;
    return accept(reader, ":") ? entries[i].read(reader) : expected_here(reader, "\":\"");
  }
  return refuse(reader, key.data, "the .npy header has the unknown key %s",
                quoted(arena_context(reader->arena), key));
}

static bool read_header(Reader *reader) {
  const char *start = reader->rest.data;
  bool seen[COUNT_OF(entries)] = {0};
  if (!accept(reader, "{")) return expected_here(reader, "\"{\"");
  while (!accept(reader, "}")) {
    if (!read_entry(reader, seen)) return false;
    if (accept(reader, ",")) continue;
    if (!accept(reader, "}")) return expected_here(reader, "\",\" or \"}\"");
    break;
  }
  for (size_t i = 0; i < COUNT_OF(entries); i++)
    if (!seen[i]) return refuse(reader, start, "the .npy header lacks \"%s\"", entries[i].key);
  return true;
}

static bool refuse_other_file(const Reader *reader) {
  Context *context = arena_context(reader->arena);
  Span bytes = reader->source->bytes;
  Diagnostic *error = report_error(context, location_of_file(reader->source),
                                   bytes.size ? "this is not a .npy file" : "the file is empty");
  report_hint(context, error, "write each argument with numpy.save");
  return false;
}

// Leaves the header in reader->rest, and what follows it in `data`.
static bool split_file(Reader *reader, Span *data) {
  Span rest = reader->source->bytes;
  if (!span_consume(&rest, signature)) return refuse_other_file(reader);
  int version = rest.size ? (uint8_t)rest.data[0] : 1;
  if (version < 1 || version > 3)
    return refuse(reader, rest.data, "this is version %d of .npy; 1 to 3 can be read", version);
  size_t width = version == 1 ? 2 : 4;
  uint32_t length = 0;
  if (rest.size >= 2 + width) memcpy(&length, rest.data + 2, width);
  if (rest.size < 2 + width + length)
    return refuse(reader, span_end(rest), "the file ends inside its header");
  reader->rest = span_take(span_drop(rest, 2 + width), length);
  *data = span_drop(rest, 2 + width + length);
  return true;
}

static ElementType read_type(const Reader *reader, ElementType expected) {
  Span code = reader->descr;
  if (code.size && *code.data && strchr("<>|=", *code.data)) code = span_drop(code, 1);
  for (ElementType type = TYPE_PRED; type < TYPE_COUNT; type++)
    if (type_codes[type] && span_is(code, type_codes[type])) return type;
  bool is_raw = span_starts_with(code, SPAN("V")) || span_is(code, "f1");
  uint64_t size;
  if (is_raw && expected && !type_codes[expected] && parse_uint64(span_drop(code, 1), &size) &&
      size == type_size(expected))
    return expected;
  const char *name = quoted(arena_context(reader->arena), reader->descr);
  if (is_raw && expected)
    refuse(reader, reader->descr.data, "raw elements of type %s cannot stand for %s", name,
           type_name(expected));
  else refuse(reader, reader->descr.data, "no element type of HLO matches NumPy's %s", name);
  return TYPE_INVALID;
}

static void reverse_bytes(Array array) {
  size_t size = type_size(type_component(array.type));
  for (uint8_t *number = array.data; number < array.data + array_bytes(array); number += size) {
    for (size_t i = 0; i < size / 2; i++) {
      uint8_t low = number[i];
      number[i] = number[size - 1 - i];
      number[size - 1 - i] = low;
    }
  }
}

// Copies only what is not yet row-major and little-endian, with clean bits in small elements.
static const uint8_t *normalized(const Reader *reader, const Shape *shape, Span data) {
  Arena *arena = reader->arena;
  size_t rank = shape_rank(shape);
  Array array = {shape->type, shape->dims, (uint8_t *)data.data, box_count(shape->dims)};
  if (*reader->descr.data == '>') {
    array.data = arena_copy(arena, data.data, data.size);
    reverse_bytes(array);
  }
  array = array_with_clean_bits(arena, array);
  if (!reader->is_column_major) return array.data;
  int64_t *backwards = NEW_ARRAY(arena, int64_t, rank);
  for (size_t i = 0; i < rank; i++) backwards[i] = (int64_t)(rank - 1 - i);
  array.dims = ints_pick(arena, shape->dims, (Ints){backwards, rank});
  return array_transposed(arena, array, (Ints){backwards, rank}).data;
}

static const Literal *read_array(Arena *arena, const Source *source, ElementType expected) {
  Reader reader = {arena, source};
  Span data = {0};
  if (!split_file(&reader, &data) || !read_header(&reader)) return NULL;
  ElementType type = read_type(&reader, expected);
  if (!type) return NULL;
  const Shape *shape = shape_array(arena, type, (Ints){reader.dims.items, reader.dims.count});
  int64_t size = shape_byte_size(shape);
  if (size >= 0 && (uint64_t)size == data.size)
    return literal_view(arena, shape, normalized(&reader, shape, data));
  if (size < 0) refuse(&reader, data.data, "%s is too large", shape_string(arena, shape));
  else
    refuse(&reader, data.data, "%s takes %zu bytes, but the file has %zu after its header",
           shape_string(arena, shape), (size_t)size, data.size);
  return NULL;
}

const Literal *npy_read(Arena *arena, const Source *source, ElementType expected) {
  source = intake_decode(arena, source, PROTO_BINARY);
  if (!source) return NULL;
  ReportMark start = report_mark(arena_context(arena));
  const Literal *array = read_array(arena, source, expected);
  if (!array) intake_finish(arena_context(arena), source, KIND_NPY, start, false);
  return array;
}

static void append_dictionary(Buffer *header, const Shape *shape) {
  size_t size = type_size(shape->type), rank = shape_rank(shape);
  if (type_codes[shape->type])
    buffer_format(header, "{'descr': '%c%s'", size == 1 ? '|' : '<', type_codes[shape->type]);
  else buffer_format(header, "{'descr': '|V%zu'", size);
  buffer_append_text(header, ", 'fortran_order': False, 'shape': (");
  for (size_t axis = 0; axis < rank; axis++) {
    if (axis) buffer_append_text(header, ", ");
    buffer_append_int(header, shape_dim(shape, axis));
  }
  buffer_append_text(header, rank == 1 ? ",), }" : "), }");
}

void npy_write(Rope *out, const Literal *array) {
  enum { ALIGNMENT = 64 };
  Buffer header = {.arena = out->arena};
  append_dictionary(&header, array->shape);
  bool is_long = header.size + ALIGNMENT > UINT16_MAX;
  size_t width = is_long ? 4 : 2;
  while ((signature.size + 2 + width + header.size + 1) % ALIGNMENT)
    buffer_append_byte(&header, ' ');
  buffer_append_byte(&header, '\n');
  uint32_t length = (uint32_t)header.size;
  rope_append_copy(out, signature);
  rope_append_copy(out, is_long ? SPAN("\2\0") : SPAN("\1\0"));
  rope_append_copy(out, (Span){(const char *)&length, width});
  rope_append_copy(out, buffer_span(&header));
  rope_append_view(out, (Span){(const char *)array->data, literal_byte_size(array)});
}
