#include "graph/saved/slice.h"

#include "base/format/number.h"
#include "proto/fields.h"
#include "proto/wire.h"

TensorSlice slice_of_whole(Arena *arena, TensorShape whole) {
  TensorSlice slice = {whole.rank, NEW_ARRAY(arena, int64_t, whole.rank),
                       arena_copy(arena, whole.dims, whole.rank * sizeof(int64_t)),
                       NEW_ARRAY(arena, bool, whole.rank)};
  for (size_t i = 0; i < whole.rank; i++) slice.is_whole[i] = true;
  return slice;
}

// Narrows a dimension that is still whole.
static bool narrow(TensorSlice *slice, size_t dim, int64_t start, int64_t size) {
  if (start < 0 || size < 0 || size > slice->size[dim] - start) return false;
  slice->start[dim] = start;
  slice->size[dim] = size;
  slice->is_whole[dim] = false;
  return true;
}

bool slice_read(Arena *arena, Span wire, TensorShape whole, TensorSlice *slice) {
  *slice = slice_of_whole(arena, whole);
  size_t dim = 0;
  for (WireField extent, length; wire_next_of(&wire, TensorSliceProto_extent, WIRE_BYTES, &extent);
       dim++) {
    if (dim == whole.rank) return false;
    if (wire_find(extent.bytes, Extent_length, WIRE_VARINT, &length) &&
        !narrow(slice, dim, (int64_t)wire_get_varint(extent.bytes, Extent_start),
                (int64_t)length.value))
      return false;
  }
  return dim == whole.rank;
}

bool slice_parse(Arena *arena, Span text, TensorShape whole, TensorSlice *slice) {
  *slice = slice_of_whole(arena, whole);
  if (text.size == 0) return true;
  int64_t start, size;
  for (size_t dim = 0; dim < whole.rank; dim++)
    if (!parse_int64(span_split(&text, ' '), &size) || size != whole.dims[dim]) return false;
  for (size_t dim = 0; dim < whole.rank; dim++) {
    Span extent = span_split(&text, ':');
    if (span_is(extent, "-")) continue;
    if (!parse_int64(span_split(&extent, ','), &start) || !parse_int64(extent, &size) ||
        !narrow(slice, dim, start, size))
      return false;
  }
  return text.size == 0;
}

bool slices_equal(TensorSlice a, TensorSlice b) {
  for (size_t i = 0; i < a.rank; i++)
    if (a.start[i] != b.start[i] || a.size[i] != b.size[i]) return false;
  return true;
}

// Keys use encodings that sort as their values do. A number that is not negative takes as few bytes
// as it can, big-endian, and starts with that many one bits and a zero.
static void append_ordered(Buffer *key, int64_t value) {
  size_t length = 1;
  while (length < LONGEST_VARINT && value >> (7 * length - 1) != 0) length++;
  for (size_t i = 0; i < length; i++) {
    size_t shift = 8 * (length - 1 - i), ones = length > 8 * i ? length - (8 * i) : 0;
    unsigned header = ones >= 8 ? 0xffU : 0xff00U >> ones;
    buffer_append_byte(key, (char)((shift < 64 ? (uint64_t)value >> shift : 0) | header));
  }
}

Span slice_key(Arena *arena, Span tensor, TensorSlice slice) {
  Buffer key = {.arena = arena};
  buffer_append_byte(&key, 0);
  for (size_t i = 0; i < tensor.size; i++) {
    uint8_t byte = (uint8_t)tensor.data[i];
    buffer_append_byte(&key, (char)byte);
    if (byte == 0 || byte == 0xff) buffer_append_byte(&key, (char)~byte);
  }
  buffer_append(&key, SPAN("\0\1"));
  if (slice.rank) buffer_append_byte(&key, 1); // The number of bytes in the rank.
  buffer_append_byte(&key, (char)slice.rank);
  for (size_t i = 0; i < slice.rank; i++) {
    append_ordered(&key, slice.start[i]);
    if (slice.is_whole[i]) buffer_append_byte(&key, 0x7f); // A length of -1.
    else append_ordered(&key, slice.size[i]);
  }
  return buffer_span(&key);
}

static int64_t shared_start(TensorSlice a, TensorSlice b, size_t dim) {
  return a.start[dim] > b.start[dim] ? a.start[dim] : b.start[dim];
}

static int64_t shared_size(TensorSlice a, TensorSlice b, size_t dim) {
  int64_t a_end = a.start[dim] + a.size[dim], b_end = b.start[dim] + b.size[dim];
  int64_t size = (a_end < b_end ? a_end : b_end) - shared_start(a, b, dim);
  return size > 0 ? size : 0;
}

int64_t slice_overlap(TensorSlice a, TensorSlice b) {
  int64_t count = 1;
  for (size_t dim = 0; dim < a.rank; dim++) count *= shared_size(a, b, dim);
  return count;
}

// Where the shared element of this row-major index is in `slice`, which is `a` or `b`.
static size_t offset_in(TensorSlice slice, TensorSlice a, TensorSlice b, int64_t index) {
  int64_t offset = 0, stride = 1;
  for (size_t dim = slice.rank; dim-- > 0; stride *= slice.size[dim]) {
    int64_t size = shared_size(a, b, dim);
    offset += (shared_start(a, b, dim) - slice.start[dim] + (index % size)) * stride;
    index /= size;
  }
  return (size_t)offset;
}

void slice_copy(TensorSlice from, const char *source, TensorSlice to, char *target,
                size_t element_size) {
  int64_t count = slice_overlap(from, to);
  int64_t row = from.rank ? shared_size(from, to, from.rank - 1) : 1;
  for (int64_t index = 0; index < count; index += row)
    memcpy(target + (offset_in(to, from, to, index) * element_size),
           source + (offset_in(from, from, to, index) * element_size), (size_t)row * element_size);
}
