// A flat hash index over a million names or more. It stores only ids, and asks its owner for the
// name behind one, so it costs about 16 bytes a name.
#ifndef TFPREP_BASE_NAME_INDEX_H
#define TFPREP_BASE_NAME_INDEX_H

#include "base/arena.h"
#include "base/prefetch.h"

#define NO_ID UINT32_MAX

typedef Span NameOf(const void *owner, uint32_t id);

typedef struct {
  uint32_t hash;
  uint32_t id_plus_one; // 0 in a free slot.
} NameSlot;

typedef struct {
  Arena *arena;
  NameOf *name_of;
  const void *owner;
  NameSlot *slots;
  size_t mask, count;
  const uint32_t *new_ids; // For the ids in the slots, if they have been renumbered.
} NameIndex;

// `expected` is a hint: the index grows as needed.
NameIndex name_index_new(Arena *arena, size_t expected, NameOf *name_of, const void *owner);

static inline uint32_t name_hash(Span name) { return (uint32_t)span_hash(name); }

// Starts to load the slot of a name that will be wanted shortly.
PREFETCHER name_index_prefetch(const NameIndex *index, uint32_t hash) {
  __builtin_prefetch(&index->slots[hash & index->mask]);
}

// The name's id, or NO_ID.
uint32_t name_index_find(const NameIndex *index, Span name);

// Adds `id`, whose name has this hash, and returns it. If the name is taken, returns its holder.
uint32_t name_index_add(NameIndex *index, uint32_t id, uint32_t hash);

// Gives each id its entry of `new_ids`, and drops it if that is NO_ID. `kept` are not dropped.
// The array must last as long as the index.
void name_index_renumber(NameIndex *index, const uint32_t *new_ids, size_t kept);

#endif
