// The target for SavedModels: it writes a Folder's files to a temporary folder, and freezes that.
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/io/crc32c.h"
#include "base/io/input.h"
#include "driver/paths.h"
#include "proto/fields.h"
#include "proto/wire.h"
#include "tests/fuzz/targets.h"
#include "tf2xla/freeze/freeze.h"
#include "tf2xla/graph_source.h"
#include "tf2xla/inspect/summary.h"

enum { HANDLES_SIZE = 40, MOST_SHARDS = 4 };

static void append_uint32(Buffer *out, uint32_t value) {
  buffer_append(out, (Span){(const char *)&value, sizeof value});
}

static void append_entry(Buffer *block, Span key, Span value) {
  wire_append_varint(block, 0); // No prefix is shared with the key before.
  wire_append_varint(block, key.size);
  wire_append_varint(block, value.size);
  buffer_append(block, key);
  buffer_append(block, value);
}

// Ends the entries with no offsets, and the byte that says there is no compression.
static Span end_block(Buffer *block) {
  append_uint32(block, 0);
  buffer_append_byte(block, 0);
  return buffer_span(block);
}

// Returns its handle.
static Span append_block(Buffer *index, Span block) {
  Buffer handle = {.arena = index->arena};
  wire_append_varint(&handle, index->size);
  wire_append_varint(&handle, block.size - 1);
  buffer_append(index, block);
  append_uint32(index, crc32c_mask(crc32c(block)));
  return buffer_span(&handle);
}

static Span with_checksum(Arena *arena, Span entry, const Span *shards) {
  Span shard = shards[wire_get_varint(entry, BundleEntryProto_shard_id) % MOST_SHARDS];
  Span bytes = span_take(span_drop(shard, wire_get_varint(entry, BundleEntryProto_offset)),
                         wire_get_varint(entry, BundleEntryProto_size));
  Buffer mended = {.arena = arena};
  buffer_append(&mended, entry);
  wire_put_fixed32(&mended, BundleEntryProto_crc32c, crc32c_mask(crc32c(bytes)));
  return buffer_span(&mended);
}

static Span make_index(Arena *arena, Span folder, const Span *shards) {
  Buffer entries = {.arena = arena}, handles = {.arena = arena}, index = {.arena = arena};
  Span extra = wire_get_bytes(folder, FOLDER_BLOCK);
  append_entry(&entries, SPAN(""), wire_get_bytes(folder, FOLDER_HEADER));
  for (WireField entry; wire_next_of(&folder, FOLDER_ENTRY, WIRE_BYTES, &entry);)
    append_entry(&entries, wire_get_bytes(entry.bytes, ENTRY_KEY),
                 with_checksum(arena, wire_get_bytes(entry.bytes, ENTRY_VALUE), shards));
  append_entry(&handles, SPAN("a"), append_block(&index, end_block(&entries)));
  if (extra.size) append_entry(&handles, SPAN("b"), append_block(&index, extra));
  Span handle = append_block(&index, end_block(&handles));
  size_t footer = index.size;
  buffer_append(&index, SPAN("\0\0")); // The handle of the filters.
  buffer_append(&index, handle);
  while (index.size < footer + HANDLES_SIZE) buffer_append_byte(&index, 0);
  buffer_append(&index, SPAN("\x57\xfb\x80\x8b\x24\x75\x47\xdb"));
  return buffer_span(&index);
}

static bool write_file(Span path, Span content) {
  FILE *file = fopen(path.data, "wb");
  if (!file) return false;
  bool is_written = !content.size || fwrite(content.data, content.size, 1, file) == 1;
  return fclose(file) == 0 && is_written;
}

static bool write_folder(Arena *arena, const char *path, Span folder) {
  Span shards[MOST_SHARDS] = {0}, rest = folder, index = wire_get_bytes(folder, FOLDER_INDEX);
  size_t count = 0;
  for (WireField each; count < MOST_SHARDS && wire_next_of(&rest, FOLDER_SHARD, WIRE_BYTES, &each);)
    shards[count++] = each.bytes;
  if (mkdir(arena_format(arena, "%s/variables", path).data, 0700) != 0) return false;
  const char *prefix = arena_format(arena, "%s/variables/variables", path).data;
  for (size_t i = 0; i < count; i++)
    if (!write_file(arena_format(arena, "%s.data-%05zu-of-%05zu", prefix, i, count), shards[i]))
      return false;
  return write_file(arena_format(arena, "%s.index", prefix),
                    index.size ? index : make_index(arena, folder, shards)) &&
         write_file(arena_format(arena, "%s/saved_model.pb", path),
                    wire_get_bytes(folder, FOLDER_MODEL));
}

static int remove_file(const char *path, const struct stat *status, int kind, struct FTW *place) {
  (void)status, (void)kind, (void)place;
  return remove(path);
}

static void remove_folder(void *path) { nftw(path, remove_file, 2, FTW_DEPTH | FTW_PHYS); }

static void try_freezing(Trial *trial, const char *path) {
  Arena *arena = trial->arena;
  MetaGraph meta;
  Stream stream;
  bool is_read = graph_source_read(arena, driver_open_source(arena, path, PROTO_DETECT),
                                   (GraphReading){op_registry_new(arena)}, &meta, &stream);
  if (!trial_may_refuse(trial, is_read, "opening a SavedModel")) return;
  Summary summary = summarise(&meta);
  summary_print(&summary, &(Buffer){arena});
  size_t choice = trial->source->bytes.size;
  FreezeOptions options = {.batch = 1, .keep = choice % 3 ? NULL : "all"};
  options.wants_kept_values = options.keep != NULL;
  if (summary.signatures.count)
    options.signature =
        arena_copy_span(arena, summary.signatures.items[choice % summary.signatures.count].key)
            .data;
  Frozen frozen;
  if (!trial_may_refuse(trial, freeze(&meta, options, &frozen), "freeze")) return;
  Rope graph = graph_write(frozen.model->graph, arena);
  trial_must_pass(trial, proto_is_valid(fuzz_find_target("graph")->type, rope_flatten(&graph)),
                  "checking a frozen graph");
}

void try_saved(Trial *trial) {
  Arena *arena = trial->arena;
  Span folder = trial->source->bytes;
  ProtoFile text; // Binary is not checked here, so that a damaged model reaches its own reader.
  if (proto_detect_form(folder) == PROTO_TEXT) {
    bool is_read =
        proto_read(arena, trial->source, folder, &fuzz__folder__descriptor, PROTO_TEXT, &text);
    if (!trial_may_refuse(trial, is_read, "reading a Folder")) return;
    folder = text.wire;
  }
  const char *parent = getenv("TMPDIR");
  Buffer path = {.arena = arena};
  buffer_format(&path, "%s/tfprep-fuzz-XXXXXX", parent ? parent : "/tmp");
  buffer_text(&path);
  if (!trial_must_pass(trial, mkdtemp(path.data), "making a temporary folder")) return;
  arena_on_free(arena, remove_folder, path.data);
  if (trial_must_pass(trial, write_folder(arena, path.data, folder), "writing a SavedModel"))
    try_freezing(trial, path.data);
}
