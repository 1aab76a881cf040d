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

static NameSlot *probe(const NameIndex *index, Span name, uint32_t hash) {
  for (size_t at = hash;; at++) {
    NameSlot *slot = &index->slots[at & index->mask];
    if (!slot->id_plus_one) return slot;
    if (slot->hash == hash && span_equal(index->name_of(index->owner, slot->id_plus_one - 1), name))
      return slot;
  }
}

// Moves the entries to a table of `size` slots, under their new ids if there are any.
static void rebuild(NameIndex *index, size_t size, const uint32_t *new_ids) {
  NameSlot *slots = NEW_ARRAY(index->arena, NameSlot, size);
  index->count = 0;
  for (size_t i = 0; i <= index->mask; i++) {
    NameSlot slot = index->slots[i];
    if (slot.id_plus_one && new_ids) slot.id_plus_one = new_ids[slot.id_plus_one - 1] + 1;
    if (!slot.id_plus_one) continue;
    size_t at = slot.hash;
    while (slots[at & (size - 1)].id_plus_one) at++;
    slots[at & (size - 1)] = slot;
    index->count++;
  }
  index->slots = slots;
  index->mask = size - 1;
}

void name_index_renumber(NameIndex *index, const uint32_t *new_ids, size_t kept) {
  rebuild(index, size_for(kept), new_ids);
}

uint32_t name_index_find(const NameIndex *index, Span name) {
  return probe(index, name, name_hash(name))->id_plus_one - 1;
}

uint32_t name_index_add(NameIndex *index, uint32_t id, uint32_t hash) {
  if (2 * index->count > index->mask) rebuild(index, 2 * (index->mask + 1), NULL);
  NameSlot *slot = probe(index, index->name_of(index->owner, id), hash);
  if (!slot->id_plus_one) {
    *slot = (NameSlot){hash, id + 1};
    index->count++;
  }
  return slot->id_plus_one - 1;
}
