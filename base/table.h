// A hash table from bytes to pointers, for tables that grow and stay small. It keeps the order of
// insertion. Start one as (Table){.arena = arena}. For very many keys see base/name_index.h.
#ifndef TFPREP_BASE_TABLE_H
#define TFPREP_BASE_TABLE_H

#include "base/arena.h"

typedef struct {
  Span key;
  void *value;
} TableEntry;

typedef struct {
  Arena *arena;
  struct TableItem *head;
} Table;

// The key's value, or NULL.
void *table_get(const Table *table, Span key);

// The key's entry, added with a NULL value if it is new. A new key is copied into the arena.
TableEntry *table_entry(Table *table, Span key);

static inline void table_set(Table *table, Span key, void *value) {
  table_entry(table, key)->value = value;
}

size_t table_count(const Table *table);

// The entry after `entry`, the first for NULL, or NULL at the end.
TableEntry *table_next(const Table *table, const TableEntry *entry);

#endif
