// Open addressing with linear probing, never more than half full.
#include "base/name_index.h"

NameIndex name_index_new(Arena *arena, size_t expected, NameOf *name_of, const void *owner) {
  size_t size = 16;
  while (size < 2 * expected) size *= 2;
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

static void grow(NameIndex *index) {
  size_t mask = 2 * index->mask + 1;
  NameSlot *slots = NEW_ARRAY(index->arena, NameSlot, mask + 1);
  for (size_t i = 0; i <= index->mask; i++) {
    if (!index->slots[i].id_plus_one) continue;
    size_t at = index->slots[i].hash;
    while (slots[at & mask].id_plus_one) at++;
    slots[at & mask] = index->slots[i];
  }
  index->slots = slots;
  index->mask = mask;
}

uint32_t name_index_find(const NameIndex *index, Span name) {
  return probe(index, name, name_hash(name))->id_plus_one - 1;
}

uint32_t name_index_add(NameIndex *index, uint32_t id, uint32_t hash) {
  if (2 * index->count > index->mask) grow(index);
  NameSlot *slot = probe(index, index->name_of(index->owner, id), hash);
  if (!slot->id_plus_one) {
    *slot = (NameSlot){hash, id + 1};
    index->count++;
  }
  return slot->id_plus_one - 1;
}
