// The file is blocks, then a footer that points to an index block, whose values point to the data
// blocks. A block is entries, then the offsets of some of them, then the count of those offsets; a
// compression byte and a checksum follow it. An entry's key may share a prefix with the one before.
#include "graph/saved/sorted_table.h"

#include "base/io/crc32c.h"
#include "proto/wire.h"

// A few checkpoints pack their blocks with Snappy, whose own library would bring the whole C++
// runtime into every start-up. The data is its unpacked size, then runs: literal bytes, or a copy
// of earlier output. The low two bits of a run's first byte give its kind.
enum { LITERAL, NEAR_COPY, COPY, FAR_COPY };
enum { LONGEST_INLINE_LITERAL = 60, BEST_RATIO = 22 };

typedef struct {
  uint64_t size, distance; // A literal has no distance.
} Run;

static bool take_number(Span *rest, size_t size, uint64_t *value) {
  *value = 0;
  if (rest->size < size) return false;
  memcpy(value, rest->data, size);
  *rest = span_drop(*rest, size);
  return true;
}

static bool take_run(Span *rest, Run *run) {
  uint64_t tag, extra;
  take_number(rest, 1, &tag);
  *run = (Run){(tag >> 2) + 1, 0};
  if ((tag & 3) == LITERAL) {
    if (run->size <= LONGEST_INLINE_LITERAL) return true;
    bool is_whole = take_number(rest, run->size - LONGEST_INLINE_LITERAL, &extra);
    run->size = extra + 1;
    return is_whole;
  }
  if (!take_number(rest, (tag & 3) == FAR_COPY ? 4 : tag & 3, &run->distance)) return false;
  if ((tag & 3) == NEAR_COPY) *run = (Run){4 + (tag >> 2 & 7), run->distance | (tag >> 5) << 8};
  return run->distance > 0;
}

bool snappy_unpack(Arena *arena, Span packed, Span *result) {
  uint64_t size, done = 0;
  const char *start = wire_read_varint(packed.data, span_end(packed), &size);
  if (!start || size / BEST_RATIO > packed.size) return false;
  char *out = arena_alloc(arena, size);
  for (Span rest = span_between(start, span_end(packed)); rest.size;) {
    Run run;
    if (!take_run(&rest, &run) || run.size > size - done || run.distance > done) return false;
    if (!run.distance && run.size > rest.size) return false;
    const char *from = run.distance ? out + done - run.distance : rest.data;
    for (size_t i = 0; i < run.size; i++) out[done++] = from[i]; // A copy may overlap itself.
    if (!run.distance) rest = span_drop(rest, run.size);
  }
  *result = (Span){out, size};
  return done == size;
}

enum { UNCOMPRESSED, SNAPPY };
enum { FOOTER_SIZE = 48, TRAILER_SIZE = 5, LONGEST_KEY = 4096 };

#define MAGIC SPAN("\x57\xfb\x80\x8b\x24\x75\x47\xdb")

typedef struct {
  Arena *arena;
  const Source *source;
  size_t block;      // The offset of the one being read.
  size_t read_up_to; // Blocks do not overlap, so reading takes time in step with the file.
} Reader;

typedef struct {
  Span rest;
  Buffer key;
  Span value;
} Entries;

static bool damaged(const Reader *reader, const char *problem) {
  report_error(arena_context(reader->arena),
               location_in_binary(reader->source, reader->block, NULL),
               "this checkpoint index is damaged: %s", problem);
  return false;
}

static bool take_varint(Span *rest, uint64_t *value) {
  const char *after = wire_read_varint(rest->data, span_end(*rest), value);
  if (after) *rest = span_between(after, span_end(*rest));
  return after != NULL;
}

static uint32_t load_uint32(const char *at) {
  uint32_t value;
  memcpy(&value, at, sizeof value);
  return value;
}

// `handle` is a block's offset and size. Gives its entries.
static bool read_block(Reader *reader, Span handle, Span *entries) {
  Span file = reader->source->bytes;
  uint64_t offset, size, room = file.size - FOOTER_SIZE;
  if (!take_varint(&handle, &offset) || !take_varint(&handle, &size) ||
      offset < reader->read_up_to || offset > room || size > room ||
      offset + size + TRAILER_SIZE > room)
    return damaged(reader, "a block lies outside the file");
  reader->block = offset;
  Span block = {file.data + offset, size};
  if (crc32c_mask(crc32c((Span){block.data, size + 1})) != load_uint32(block.data + size + 1))
    return damaged(reader, "a block fails its checksum");
  reader->read_up_to = offset + size;
  char compression = block.data[size];
  if (compression != UNCOMPRESSED &&
      (compression != SNAPPY || !snappy_unpack(reader->arena, block, &block)))
    return damaged(reader, "a block cannot be unpacked");
  uint64_t offsets =
      block.size < sizeof(uint32_t) ? 0 : load_uint32(span_end(block) - sizeof(uint32_t));
  if ((offsets + 1) * sizeof(uint32_t) > block.size)
    return damaged(reader, "a block is too small for its offsets");
  *entries = span_take(block, block.size - ((offsets + 1) * sizeof(uint32_t)));
  return true;
}

static bool take_entry(const Reader *reader, Entries *each) {
  uint64_t shared, fresh, size;
  if (!take_varint(&each->rest, &shared) || !take_varint(&each->rest, &fresh) ||
      !take_varint(&each->rest, &size) || shared > each->key.size || fresh > each->rest.size ||
      size > each->rest.size - fresh || shared + fresh > LONGEST_KEY)
    return damaged(reader, "an entry does not fit its block");
  each->key.size = shared;
  buffer_append(&each->key, span_take(each->rest, fresh));
  each->value = (Span){each->rest.data + fresh, size};
  each->rest = span_drop(each->rest, fresh + size);
  return true;
}

static bool read_data_block(Reader *reader, Span handle, Table *entries) {
  Entries each = {.key = {.arena = entries->arena}};
  if (!read_block(reader, handle, &each.rest)) return false;
  while (each.rest.size) {
    if (!take_entry(reader, &each)) return false;
    table_set(entries, buffer_span(&each.key),
              arena_copy(entries->arena, &each.value, sizeof each.value));
  }
  return true;
}

bool sorted_table_read(const Source *source, Table *entries) {
  Reader reader = {entries->arena, source};
  if (source->bytes.size < FOOTER_SIZE || !span_ends_with(source->bytes, MAGIC)) {
    report_error(arena_context(reader.arena), location_in_binary(source, source->bytes.size, NULL),
                 "this is not a checkpoint index, or it is cut short: its end mark is missing");
    return false;
  }
  Span footer = span_drop(source->bytes, source->bytes.size - FOOTER_SIZE);
  uint64_t unused; // The handle of a block of filters comes first.
  for (int i = 0; i < 2; i++) take_varint(&footer, &unused);
  Entries blocks = {.key = {.arena = entries->arena}};
  if (!read_block(&reader, footer, &blocks.rest)) return false;
  for (reader.read_up_to = 0; blocks.rest.size;)
    if (!take_entry(&reader, &blocks) || !read_data_block(&reader, blocks.value, entries))
      return false;
  return true;
}
