// A TensorBundle checkpoint: PREFIX.index, and the shards PREFIX.data-NNNNN-of-NNNNN.
#ifndef TFPREP_GRAPH_SAVED_CHECKPOINT_H
#define TFPREP_GRAPH_SAVED_CHECKPOINT_H

#include "base/report/diagnostic.h"
#include "graph/saved/slice.h"
#include "graph/value/data_type.h"

typedef struct Checkpoint Checkpoint;

// Reads the index; a shard is opened when it is first needed. The path of one of its files will do
// for `prefix`. It and all it returns live in `arena`. Returns NULL after reporting.
Checkpoint *checkpoint_open(Arena *arena, const char *prefix);

// A stored tensor, or the part of one that was asked for.
typedef struct {
  Span key;
  DataType type;
  TensorShape whole;
  TensorSlice part;
  size_t size; // Of the part, in bytes.
  Span entry;  // Its BundleEntryProto.
} StoredTensor;

// `slice` is as a restore op spells it, and empty for all. Returns false after reporting.
bool checkpoint_find(Checkpoint *checkpoint, Span key, Span slice, StoredTensor *tensor);

// `prefix` and then the tensor's bytes, in one run, with their checksum verified. The data is NULL
// after reporting.
Span checkpoint_read(Checkpoint *checkpoint, const StoredTensor *tensor, Span prefix);

#endif
