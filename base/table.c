#include "base/table.h"

// uthash expands these where a `table` is in scope.
#define uthash_malloc(size) arena_alloc(table->arena, size)
#define uthash_free(pointer, size) ((void)0)
#define HASH_FUNCTION(key, size, hash) ((hash) = (unsigned)span_hash((Span){key, size}))
#include <uthash.h>

typedef struct TableItem {
  TableEntry entry;
  UT_hash_handle hh;
} TableItem;

// NOLINTBEGIN(readability-function-*): the size is that of uthash's macros.
static TableItem *find_item(const Table *table, Span key) {
  TableItem *item;
  HASH_FIND(hh, table->head, key.size ? key.data : "", (unsigned)key.size, item);
  return item;
}

static void add_item(Table *table, TableItem *item) {
  HASH_ADD_KEYPTR(hh, table->head, item->entry.key.data, (unsigned)item->entry.key.size, item);
}
// NOLINTEND(readability-function-*)

void *table_get(const Table *table, Span key) {
  TableItem *item = find_item(table, key);
  return item ? item->entry.value : NULL;
}

TableEntry *table_entry(Table *table, Span key) {
  TableItem *item = find_item(table, key);
  if (!item) {
    item = NEW(table->arena, TableItem);
    item->entry.key = arena_copy_span(table->arena, key);
    add_item(table, item);
  }
  return &item->entry;
}

size_t table_count(const Table *table) { return HASH_COUNT(table->head); }

TableEntry *table_next(const Table *table, const TableEntry *entry) {
  TableItem *item = entry ? ((const TableItem *)entry)->hh.next : table->head;
  return item ? &item->entry : NULL;
}
