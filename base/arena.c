// Small allocations are cut from shared chunks. Large ones get a block each, so that a growing
// array can be resized in place and leaves no old copies behind.
#include "base/arena.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define TFPREP_BLOCK_EACH
#endif
#endif

// The sanitizer sees an overrun only at the edge of a block, so there everything is "large".
#if defined(__SANITIZE_ADDRESS__) || defined(TFPREP_BLOCK_EACH)
enum { LARGE_SIZE = 1 };
#else
enum { LARGE_SIZE = 32 << 10 };
#endif

enum { ALIGNMENT = 8, FIRST_CHUNK = 2 << 10, LAST_CHUNK = 8 << 20, HUGE_PAGE = 2 << 20 };

typedef struct Block {
  struct Block *previous, *next;
} Block;

typedef struct Cleanup {
  struct Cleanup *next;
  void (*release)(void *state);
  void *state;
} Cleanup;

struct Arena {
  char *free;
  size_t free_size, chunk_size;
  Block blocks; // The head of a ring.
  Cleanup *cleanups;
  Context *context;
  Arena *next, **link;
};

Arena *arena_new(Context *context) {
  Arena *arena = calloc(1, sizeof *arena);
  if (!arena) context_out_of_memory(context);
  arena->blocks = (Block){&arena->blocks, &arena->blocks};
  arena->chunk_size = FIRST_CHUNK;
  arena->context = context;
  arena->link = &context->arenas;
  arena->next = context->arenas;
  if (arena->next) arena->next->link = &arena->next;
  context->arenas = arena;
  return arena;
}

void arena_free(Arena *arena) {
  if (!arena) return;
  for (Cleanup *cleanup = arena->cleanups; cleanup; cleanup = cleanup->next)
    cleanup->release(cleanup->state);
  for (Block *block = arena->blocks.next, *next; block != &arena->blocks; block = next) {
    next = block->next;
    free(block);
  }
  *arena->link = arena->next;
  if (arena->next) arena->next->link = arena->link;
  free(arena);
}

Context *arena_context(const Arena *arena) { return arena->context; }

void arena_on_free(Arena *arena, void (*release)(void *state), void *state) {
  Cleanup *cleanup = NEW(arena, Cleanup);
  *cleanup = (Cleanup){arena->cleanups, release, state};
  arena->cleanups = cleanup;
}

// On big graphs, faulting in 4 KiB pages would cost more than the work done on them.
static void prefer_huge_pages(Block *block, size_t size) {
#ifdef MADV_HUGEPAGE
  size_t into_page = (uintptr_t)block % 4096;
  if (size >= (size_t)2 * HUGE_PAGE)
    madvise((char *)block - into_page, size + sizeof *block + into_page, MADV_HUGEPAGE);
#else
  (void)block, (void)size;
#endif
}

static void *link_block(Block *block, size_t size) {
  block->previous->next = block->next->previous = block;
  prefer_huge_pages(block, size);
  return block + 1;
}

static void *new_block(Arena *arena, size_t size, bool zeroed) {
  if (size > PTRDIFF_MAX / 2) context_out_of_memory(arena->context);
  Block *block = zeroed ? calloc(1, sizeof *block + size) : malloc(sizeof *block + size);
  if (!block) context_out_of_memory(arena->context);
  *block = (Block){&arena->blocks, arena->blocks.next};
  return link_block(block, size);
}

static void *resize_block(Arena *arena, void *data, size_t size) {
  if (size > PTRDIFF_MAX / 2) context_out_of_memory(arena->context);
  Block *block = realloc((Block *)data - 1, sizeof *block + size);
  if (!block) context_out_of_memory(arena->context);
  return link_block(block, size);
}

static void start_chunk(Arena *arena, size_t needed) {
  size_t size = needed > arena->chunk_size ? needed : arena->chunk_size;
  arena->free = new_block(arena, size, true);
  arena->free_size = size;
  if (arena->chunk_size < LAST_CHUNK) arena->chunk_size *= 2;
}

void *arena_alloc(Arena *arena, size_t size) {
  if (size >= LARGE_SIZE) return new_block(arena, size, true);
  size = (size + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
  if (size >= arena->free_size) start_chunk(arena, size);
  void *data = arena->free;
  arena->free += size;
  arena->free_size -= size;
  return data;
}

static size_t array_size(Arena *arena, size_t count, size_t item_size) {
  size_t size;
  if (__builtin_mul_overflow(count, item_size, &size)) context_out_of_memory(arena->context);
  return size;
}

void *arena_array(Arena *arena, size_t count, size_t item_size) {
  return arena_alloc(arena, array_size(arena, count, item_size));
}

void *arena_copy(Arena *arena, const void *data, size_t size) {
  void *copy = arena_alloc(arena, size);
  return size ? memcpy(copy, data, size) : copy;
}

Span arena_copy_span(Arena *arena, Span span) {
  char *copy = arena_alloc(arena, span.size + 1);
  if (span.size) memcpy(copy, span.data, span.size);
  return (Span){copy, span.size};
}

Span arena_vformat(Arena *arena, const char *format, va_list arguments) {
  va_list again;
  va_copy(again, arguments);
  int length = vsnprintf(NULL, 0, format, again);
  va_end(again);
  if (length < 0) context_out_of_memory(arena->context);
  char *text = arena_alloc(arena, (size_t)length + 1);
  (void)vsnprintf(text, (size_t)length + 1, format, arguments);
  return (Span){text, (size_t)length};
}

Span arena_format(Arena *arena, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  Span text = arena_vformat(arena, format, arguments);
  va_end(arguments);
  return text;
}

void *arena_grow(Arena *arena, void *items, size_t *capacity, size_t needed, size_t item_size) {
  size_t count = *capacity ? array_size(arena, *capacity, 2) : 4;
  if (count < needed) count = needed;
  size_t old_size = *capacity * item_size;
  size_t size = array_size(arena, count, item_size);
  void *grown;
  if (old_size >= LARGE_SIZE) {
    grown = resize_block(arena, items, size);
  } else {
    grown = size >= LARGE_SIZE ? new_block(arena, size, false) : arena_alloc(arena, size);
    if (old_size) memcpy(grown, items, old_size);
  }
  *capacity = count;
  return grown;
}
