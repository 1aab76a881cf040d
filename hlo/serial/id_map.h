// From a proto's ids to what they name. Ids mostly count upwards, and then so do the slots.
#ifndef TFPREP_HLO_SERIAL_ID_MAP_H
#define TFPREP_HLO_SERIAL_ID_MAP_H

#include "base/arena.h"

typedef struct {
  uint64_t id;
  void *value;
} IdSlot;

typedef struct {
  IdSlot *slots;
  size_t mask;
} IdMap;

// It holds at most `count` ids.
static inline IdMap id_map_new(Arena *arena, size_t count) {
  size_t size = 2;
  while (size < count + count / 2 + 1) size *= 2;
  return (IdMap){NEW_ARRAY(arena, IdSlot, size), size - 1};
}

// The id's slot, whose value is NULL if the id is not in the map. After a collision the steps
// depend on all of the id's bits, so that runs of ids do not pile up.
static inline IdSlot *id_map_slot(IdMap map, uint64_t id) {
  size_t step = (size_t)(id * 0x9e3779b97f4a7c15 >> 32) | 1;
  for (size_t at = (size_t)id;; at += step) {
    IdSlot *slot = &map.slots[at & map.mask];
    if (!slot->value || slot->id == id) return slot;
  }
}

static inline void *id_map_get(IdMap map, uint64_t id) { return id_map_slot(map, id)->value; }

// Returns false if the id is taken.
static inline bool id_map_add(IdMap map, uint64_t id, void *value) {
  IdSlot *slot = id_map_slot(map, id);
  if (slot->value) return false;
  *slot = (IdSlot){id, value};
  return true;
}

#endif
