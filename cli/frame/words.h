// The words of a command line, and the @FILE arguments that stand for more of them.
#ifndef TFPREP_CLI_FRAME_WORDS_H
#define TFPREP_CLI_FRAME_WORDS_H

#include "base/arena.h"

typedef struct {
  const char *const *items;
  size_t count;
} Words;

static inline bool is_word(Words words, size_t index, const char *word) {
  return index < words.count && strcmp(words.items[index], word) == 0;
}

// `count` is at most as many as there are.
static inline Words words_drop(Words words, size_t count) {
  return (Words){words.items + count, words.count - count};
}

// Replaces each @FILE before any "--" with the words in that file, which may hold more @FILEs.
// Returns false after reporting, and then leaves `words` alone.
bool words_expand_files(Arena *arena, Words *words);

#endif
