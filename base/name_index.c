// Open addressing with linear probing, never more than half full.
#include "base/name_index.h"

static size_t size_for(size_t count) {
  size_t size = 16;
  while (size < 2 * count) size *= 2;
  return size;
}

NameIndex name_index_new(Arena *arena, size_t expected, NameOf *name_of, const void *owner) {
  size_t size = size_for(expected);
  return (NameIndex){arena, name_of, owner, NEW_ARRAY(arena, NameSlot, size), size - 1, 0};
}

// NO_ID for a free slot, or one whose id has been dropped.
static uint32_t id_in(const NameIndex *index, NameSlot slot) {
  return slot.id_plus_one && index->new_ids ? index->new_ids[slot.id_plus_one - 1]
                                            : slot.id_plus_one - 1;
}

static NameSlot *probe(const NameIndex *index, Span name, uint32_t hash) {
  for (size_t at = hash;; at++) {
    NameSlot *slot = &index->slots[at & index->mask];
    if (!slot->id_plus_one) return slot;
    uint32_t id = slot->hash == hash ? id_in(index, *slot) : NO_ID;
    if (id != NO_ID && span_equal(index->name_of(index->owner, id), name)) return slot;
  }
}

// Moves the entries to a table with room for `count`, under the ids that they have now.
static void rebuild(NameIndex *index, size_t count) {
  NameIndex fresh = name_index_new(index->arena, count, index->name_of, index->owner);
  for (size_t i = 0; i <= index->mask; i++) {
    NameSlot slot = {index->slots[i].hash, id_in(index, index->slots[i]) + 1};
    if (!slot.id_plus_one) continue;
    size_t at = slot.hash;
    while (fresh.slots[at & fresh.mask].id_plus_one) at++;
    fresh.slots[at & fresh.mask] = slot;
    fresh.count++;
  }
  *index = fresh;
}

// Few names are looked up afterwards, so the table is left as it is until it is next changed.
void name_index_renumber(NameIndex *index, const uint32_t *new_ids, size_t kept) {
  if (index->new_ids) rebuild(index, index->count);
  index->new_ids = new_ids;
  index->count = kept;
}

uint32_t name_index_find(const NameIndex *index, Span name) {
  return id_in(index, *probe(index, name, name_hash(name)));
}

uint32_t name_index_add(NameIndex *index, uint32_t id, uint32_t hash) {
  if (index->new_ids || 2 * index->count > index->mask) rebuild(index, index->count + 1);
  NameSlot *slot = probe(index, index->name_of(index->owner, id), hash);
  if (!slot->id_plus_one) {
    *slot = (NameSlot){hash, id + 1};
    index->count++;
  }
  return slot->id_plus_one - 1;
}
