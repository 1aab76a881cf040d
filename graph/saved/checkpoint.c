#include "graph/saved/checkpoint.h"

#include <inttypes.h>

#include "base/checked.h"
#include "base/decode/gzip.h"
#include "base/io/crc32c.h"
#include "base/io/input.h"
#include "base/limits.h"
#include "base/report/suggest.h"
#include "graph/saved/sorted_table.h"
#include "proto/fields.h"
#include "proto/intake.h"
#include "proto/message.h"
#include "proto/schema/tf_checkpoint.pb-c.h"
#include "proto/wire.h"

enum { MOST_OPEN_SHARDS = 4 };

struct Checkpoint {
  Context *context;
  Arena *arena;
  Span prefix;
  const Source *index;
  Table entries; // Key to Span.
  uint64_t shard_count;
  Table shards; // Path to InputFile; NULL for one that has failed.
};

static Span prefix_of(const char *path) {
  Span prefix = span_of(path);
  size_t dot = span_find_last_byte(prefix, '.');
  Span suffix = span_drop(prefix, dot);
  bool names_a_file = span_is(suffix, ".index") || span_is(suffix, ".meta") ||
                      span_starts_with(suffix, SPAN(".data-"));
  return names_a_file && input_exists(path) ? span_take(prefix, dot) : prefix;
}

static bool read_header(Checkpoint *checkpoint) {
  const Span *header = table_get(&checkpoint->entries, SPAN(""));
  const char *problem = NULL;
  if (!header || !proto_is_valid(&tf__bundle_header_proto__descriptor, *header))
    problem = "has no valid header";
  else if (wire_get_varint(*header, BundleHeaderProto_endianness))
    problem = "is big-endian, which is not supported";
  else checkpoint->shard_count = wire_get_varint(*header, BundleHeaderProto_num_shards);
  if (problem)
    report_error(checkpoint->context, location_of_file(checkpoint->index), "this checkpoint %s",
                 problem);
  return !problem;
}

Checkpoint *checkpoint_open(Arena *arena, const char *prefix) {
  Checkpoint *checkpoint = NEW(arena, Checkpoint);
  *checkpoint = (Checkpoint){arena_context(arena), arena, arena_copy_span(arena, prefix_of(prefix)),
                             .entries = {arena}, .shards = {arena}};
  checkpoint->index =
      input_open(arena, arena_format(arena, "%s.index", checkpoint->prefix.data).data);
  if (!checkpoint->index && input_exists(checkpoint->prefix.data))
    report_hint(
        checkpoint->context, checkpoint->context->last_diagnostic, "%s",
        input_is_folder(checkpoint->prefix.data)
            ? "give the prefix of the checkpoint's files, such as model.ckpt-100, not their folder"
            : "a checkpoint in one file is of the first format; load and save it again");
  checkpoint->index = intake_decode(arena, checkpoint->index, PROTO_BINARY);
  if (!checkpoint->index) return NULL;
  ReportMark start = report_mark(checkpoint->context);
  if (sorted_table_read(checkpoint->index, &checkpoint->entries) && read_header(checkpoint))
    return checkpoint;
  intake_finish(checkpoint->context, checkpoint->index, KIND_CHECKPOINT, start, false);
  return NULL;
}

static bool report_entry(const Checkpoint *checkpoint, Span key, const char *problem) {
  report_error(checkpoint->context, location_of_file(checkpoint->index), "tensor %s %s",
               quoted(checkpoint->context, key), problem);
  return false;
}

static void report_absent(const Checkpoint *checkpoint, Span key) {
  Diagnostic *error =
      report_error(checkpoint->context, location_of_file(checkpoint->index),
                   "the checkpoint has no tensor %s", quoted(checkpoint->context, key));
  Suggestions near = {.typed = key};
  for (TableEntry *each = NULL; error && (each = table_next(&checkpoint->entries, each));)
    suggest_offer(&near, each->key);
  suggest_hint(checkpoint->context, error, &near);
}

// -1 if it is not a size that could be stored.
static int64_t byte_size(TensorShape shape, DataType type) {
  int64_t size;
  bool fits = !shape.unknown_rank && shape.rank <= LIMIT_RANK &&
              checked_product(shape.dims, shape.rank, &size) &&
              checked_multiply(size, (int64_t)data_type_size(type), &size);
  return fits ? size : -1;
}

bool checkpoint_find(Checkpoint *checkpoint, Span key, Span slice, StoredTensor *tensor) {
  const Span *entry = key.size ? table_get(&checkpoint->entries, key) : NULL;
  if (!entry) {
    report_absent(checkpoint, key);
    return false;
  }
  Arena *arena = checkpoint->arena;
  *tensor = (StoredTensor){
      .key = key,
      .type = (DataType)wire_get_varint(*entry, BundleEntryProto_dtype),
      .whole = tensor_shape_read(arena, wire_get_message(arena, *entry, BundleEntryProto_shape)),
      .entry = *entry,
  };
  if (!proto_is_valid(&tf__bundle_entry_proto__descriptor, *entry) ||
      byte_size(tensor->whole, tensor->type) < 0)
    return report_entry(checkpoint, key, "has a damaged entry");
  if (!data_type_size(tensor->type))
    return report_entry(checkpoint, key,
                        "holds strings or objects, and only numbers can be frozen");
  if (!slice_parse(arena, slice, tensor->whole, &tensor->part))
    return report_entry(checkpoint, key, "does not have the slice that the graph restores from it");
  tensor->size = (size_t)byte_size(slice_shape(tensor->part), tensor->type);
  return tensor->size <= LIMIT_MESSAGE_BYTES ||
         report_entry(checkpoint, key, "passes protobuf's limit of 2 GiB");
}

static InputFile *open_shard(Checkpoint *checkpoint, uint64_t shard) {
  Span path = arena_format(checkpoint->arena, "%s.data-%05" PRIu64 "-of-%05" PRIu64,
                           checkpoint->prefix.data, shard, checkpoint->shard_count);
  size_t known = table_count(&checkpoint->shards);
  TableEntry *slot = table_entry(&checkpoint->shards, path);
  if (table_count(&checkpoint->shards) == known) return slot->value;
  slot->value = input_open_parts(checkpoint->arena, path.data);
  if (slot->value && known >= MOST_OPEN_SHARDS) input_close_between_reads(slot->value);
  return slot->value;
}

// The data is NULL after reporting.
static Span read_from_shard(Checkpoint *checkpoint, InputFile *file, Span key, Span entry,
                            Span prefix) {
  Context *context = checkpoint->context;
  uint64_t offset = wire_get_varint(entry, BundleEntryProto_offset);
  uint64_t size = wire_get_varint(entry, BundleEntryProto_size);
  const Source *source = input_source(file);
  if (offset > source->bytes.size || size > source->bytes.size - offset) {
    report_error(context, location_in_binary(source, source->bytes.size, NULL),
                 "this checkpoint shard is cut short: tensor %s runs past its end",
                 quoted(context, key));
    return (Span){0};
  }
  Span bytes = input_read_part(checkpoint->arena, file, prefix, offset, size);
  WireField crc;
  wire_find(entry, BundleEntryProto_crc32c, WIRE_FIXED32, &crc);
  if (!bytes.data || crc32c_mask(crc32c(span_drop(bytes, prefix.size))) == crc.value) return bytes;
  report_error(context, location_in_binary(source, offset, NULL),
               "this checkpoint shard is damaged: tensor %s fails its checksum",
               quoted(context, key));
  return (Span){0};
}

// A shard is bare numbers, so only after a fault can its first bytes show that it is something
// else. Returns what it unpacks to, if it is gzip. Any other is given up, since one fault in a
// shard is likely to be many.
static InputFile *reconsider_shard(Checkpoint *checkpoint, InputFile *file, ReportMark before) {
  enum { HEAD_BYTES = 512 };
  Arena *arena = checkpoint->arena;
  const Source *shard = input_source(file), *unpacked = NULL;
  size_t size = shard->bytes.size < HEAD_BYTES ? shard->bytes.size : HEAD_BYTES;
  Span head = input_read_part(arena, file, SPAN(""), 0, size);
  if (is_gzip(head) && !shard->bytes.data) {
    report_rewind(checkpoint->context, before);
    unpacked = intake_decode(arena, input_open(arena, shard->name), PROTO_BINARY);
  } else {
    intake_blame_format(checkpoint->context, shard, head, KIND_CHECKPOINT, before);
  }
  InputFile *next = unpacked ? input_parts_of(arena, unpacked) : NULL;
  table_set(&checkpoint->shards, span_of(shard->name), next);
  return next;
}

// Reads what one entry stores, which must be `size` bytes.
static Span read_entry(Checkpoint *checkpoint, Span key, Span entry, size_t size, Span prefix) {
  uint64_t shard = wire_get_varint(entry, BundleEntryProto_shard_id);
  if (wire_get_varint(entry, BundleEntryProto_size) != size || shard >= checkpoint->shard_count) {
    report_entry(checkpoint, key, "has a damaged entry");
    return (Span){0};
  }
  for (InputFile *file = open_shard(checkpoint, shard); file;) {
    ReportMark before = report_mark(checkpoint->context);
    Span bytes = read_from_shard(checkpoint, file, key, entry, prefix);
    if (bytes.data) return bytes;
    file = reconsider_shard(checkpoint, file, before);
  }
  return (Span){0};
}

typedef struct {
  TensorSlice slice;
  Span entry;
} Piece;

typedef Vec(Piece) Pieces;

// The stored pieces that hold some of the part. Returns whether they add up to all of it.
static bool find_pieces(const Checkpoint *checkpoint, const StoredTensor *tensor, Pieces *pieces) {
  Arena *arena = checkpoint->arena;
  Span rest = tensor->entry;
  WireField field;
  if (!wire_find(rest, BundleEntryProto_slices, WIRE_BYTES, &field)) {
    vec_push(arena, pieces, (Piece){slice_of_whole(arena, tensor->whole), tensor->entry});
    return true;
  }
  int64_t missing = slice_overlap(tensor->part, tensor->part);
  for (TensorSlice slice;
       missing >= 0 && wire_next_of(&rest, BundleEntryProto_slices, WIRE_BYTES, &field);) {
    if (!slice_read(arena, field.bytes, tensor->whole, &slice)) return false;
    if (!slice_overlap(slice, tensor->part)) continue;
    const Span *entry = table_get(&checkpoint->entries, slice_key(arena, tensor->key, slice));
    if (!entry) return false;
    vec_push(arena, pieces, (Piece){slice, *entry});
    missing -= slice_overlap(slice, tensor->part);
  }
  return missing == 0;
}

static Span read_piece(Checkpoint *checkpoint, const StoredTensor *tensor, Piece piece,
                       Span prefix) {
  size_t size = (size_t)byte_size(slice_shape(piece.slice), tensor->type);
  return read_entry(checkpoint, tensor->key, piece.entry, size, prefix);
}

static Span join_pieces(Checkpoint *checkpoint, const StoredTensor *tensor, Pieces pieces,
                        Span prefix) {
  Span *contents = NEW_ARRAY(checkpoint->arena, Span, pieces.count);
  for (size_t i = 0; i < pieces.count; i++) { // The size is believed only once the bytes are there.
    contents[i] = read_piece(checkpoint, tensor, pieces.items[i], SPAN(""));
    if (!contents[i].data) return (Span){0};
  }
  char *joined = arena_alloc(checkpoint->arena, prefix.size + tensor->size);
  if (prefix.size) memcpy(joined, prefix.data, prefix.size);
  for (size_t i = 0; i < pieces.count; i++)
    slice_copy(pieces.items[i].slice, contents[i].data, tensor->part, joined + prefix.size,
               data_type_size(tensor->type));
  return (Span){joined, prefix.size + tensor->size};
}

Span checkpoint_read(Checkpoint *checkpoint, const StoredTensor *tensor, Span prefix) {
  Pieces pieces = {0};
  if (!find_pieces(checkpoint, tensor, &pieces)) {
    report_entry(checkpoint, tensor->key, "is stored in slices that do not make it up");
    return (Span){0};
  }
  if (pieces.count == 1 && slices_equal(pieces.items[0].slice, tensor->part))
    return read_piece(checkpoint, tensor, pieces.items[0], prefix);
  return join_pieces(checkpoint, tensor, pieces, prefix);
}
