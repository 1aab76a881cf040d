// Arenas, and arrays that grow in them. Memory is zeroed, aligned for any scalar, and freed all at
// once. No allocation returns NULL: see base/context.h.
#ifndef TFPREP_BASE_ARENA_H
#define TFPREP_BASE_ARENA_H

#include <stdarg.h>

#include "base/context.h"
#include "base/span.h"

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

// An arena lives until arena_free, or at most as long as its context.
Arena *arena_new(Context *context);
void arena_free(Arena *arena);
Context *arena_context(const Arena *arena);

// Runs `release` when the arena is freed, latest first. Ask before acquiring what it releases.
void arena_on_free(Arena *arena, void (*release)(void *state), void *state);

__attribute__((returns_nonnull)) void *arena_alloc(Arena *arena, size_t size);
__attribute__((returns_nonnull)) void *arena_array(Arena *arena, size_t count, size_t item_size);
__attribute__((returns_nonnull)) void *arena_copy(Arena *arena, const void *data, size_t size);

#define NEW(arena, Type) ((Type *)arena_alloc(arena, sizeof(Type)))
#define NEW_ARRAY(arena, Type, count) ((Type *)arena_array(arena, count, sizeof(Type)))

// These three end their result with a NUL, which its size does not count.
Span arena_copy_span(Arena *arena, Span span);
PRINTF_LIKE(2) Span arena_format(Arena *arena, const char *format, ...);
Span arena_vformat(Arena *arena, const char *format, va_list arguments);

// Returns `items`, moved if need be, with room for at least `needed`. New room is not zeroed.
__attribute__((returns_nonnull)) void *arena_grow(Arena *arena, void *items, size_t *capacity,
                                                  size_t needed, size_t item_size);

// A growing array, which starts as {0} and must stay with one arena. The macros evaluate `vec` more
// than once, and growth moves the items.
#define Vec(Type)                                                                                  \
  struct {                                                                                         \
    Type *items; /* NOLINT(bugprone-macro-parentheses) */                                          \
    size_t count, capacity;                                                                        \
  }

#define vec_reserve(arena, vec, needed)                                                            \
  ((needed) > (vec)->capacity                                                                      \
       ? (void)((vec)->items = arena_grow(arena, (vec)->items, &(vec)->capacity, needed,           \
                                          sizeof *(vec)->items))                                   \
       : (void)0)

#define vec_push(arena, vec, ...)                                                                  \
  (vec_reserve(arena, vec, (vec)->count + 1), (vec)->items[(vec)->count] = (__VA_ARGS__),          \
   (void)(vec)->count++)

#define vec_last(vec) ((vec)->items[(vec)->count - 1])
#define vec_pop(vec) ((vec)->items[--(vec)->count])

#endif
