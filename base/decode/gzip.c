// zlib does the work, in memory from an arena, so that a failed allocation leaks nothing.
#include "base/decode/gzip.h"

#define ZLIB_CONST
#include <zlib.h>

#include "base/io/input.h"
#include "base/limits.h"

enum { GZIP_FRAMING = 16, STEP = 256 << 10 };

static void *allocate(void *arena, unsigned count, unsigned size) {
  return arena_array(arena, count, size);
}

static size_t most_expanded(size_t size) {
  if (size > LIMIT_MESSAGE_BYTES / LIMIT_GZIP_RATIO) return LIMIT_MESSAGE_BYTES;
  return size * LIMIT_GZIP_RATIO > LIMIT_GZIP_BYTES ? size * LIMIT_GZIP_RATIO : LIMIT_GZIP_BYTES;
}

// Takes some of `rest`, appends what that holds, and returns zlib's status.
static int inflate_some(z_stream *stream, Span *rest, Buffer *out) {
  Span offered = span_take(*rest, STEP);
  stream->next_in = (const Bytef *)offered.data;
  stream->avail_in = (uInt)offered.size;
  stream->next_out = (Bytef *)buffer_reserve(out, STEP);
  stream->avail_out = STEP;
  int status = inflate(stream, Z_NO_FLUSH);
  *rest = span_drop(*rest, offered.size - stream->avail_in);
  out->size += STEP - stream->avail_out;
  return status == Z_STREAM_END && is_gzip(*rest) ? inflateReset(stream) : status;
}

// Archivers fill their last block with zeros.
static bool is_padding(Span rest) {
  while (rest.size && rest.data[0] == '\0') rest = span_drop(rest, 1);
  return rest.size == 0;
}

static void report_too_large(Context *context, const Source *source, size_t limit) {
  Diagnostic *error =
      report_error(context, location_of_file(source),
                   "this gzip file expands past the limit of %zu MiB", (limit + 1) >> 20);
  report_hint(context, error, "if it is meant to be so large, unpack it first");
}

// To unpack it again would multiply the limit.
static void report_packed_twice(Context *context, const Source *source) {
  Diagnostic *error =
      report_error(context, location_of_file(source), "this gzip file holds another gzip file");
  report_hint(context, error, "unpack it first");
}

const Source *gzip_expand(Arena *arena, const Source *source) {
  Context *context = arena_context(arena);
  Buffer out = {.arena = arena};
  Span rest = source->bytes;
  size_t limit = most_expanded(rest.size);
  // With no inflateEnd, zlib frees nothing: its few kilobytes go with the arena.
  z_stream stream = {.zalloc = allocate, .opaque = arena};
  int status = inflateInit2(&stream, MAX_WBITS + GZIP_FRAMING);
  while (status == Z_OK && out.size <= limit) status = inflate_some(&stream, &rest, &out);
  Location where = location_in_binary(source, source->bytes.size - rest.size, NULL);
  if (out.size > limit) report_too_large(context, source, limit);
  else if (status == Z_BUF_ERROR) report_error(context, where, "this gzip file is cut short");
  else if (status != Z_STREAM_END)
    report_error(context, where, "this gzip file is damaged: %s",
                 stream.msg ? stream.msg : zError(status));
  else if (!is_padding(rest)) report_error(context, where, "other data follows the gzip data");
  else if (is_gzip(buffer_span(&out))) report_packed_twice(context, source);
  else return input_from_memory(arena, source->name, buffer_span(&out));
  return NULL;
}
