// Looking at many bytes at once. The compiler's vectors become SSE2, NEON or plain integers.
#ifndef TFPREP_BASE_BYTEWISE_H
#define TFPREP_BASE_BYTEWISE_H

#include "base/span.h"

enum { WORD_SIZE = sizeof(uint64_t) };

#define HIGH_BITS UINT64_C(0x8080808080808080)

// Zeros fill it after `size` bytes.
static inline uint64_t word_at(const char *at, size_t size) {
  uint64_t word = 0;
  memcpy(&word, at, size);
  return word;
}

// A comparison of a block sets all the bits of each byte for which it holds, which marks that byte.
// Bytes past ASCII are negative.
typedef signed char ByteBlock __attribute__((vector_size(16)));

enum { BLOCK_SIZE = sizeof(ByteBlock) };

static inline ByteBlock block_at(const char *at) {
  ByteBlock block;
  memcpy(&block, at, sizeof block);
  return block;
}

// All of 4 to 16 bytes, with some of them repeated to fill the block.
static inline ByteBlock block_of_few(Span bytes) {
  const char *end = span_end(bytes);
  uint64_t halves[2];
  if (bytes.size >= WORD_SIZE) {
    halves[0] = word_at(bytes.data, WORD_SIZE);
    halves[1] = word_at(end - WORD_SIZE, WORD_SIZE);
  } else {
    halves[0] = halves[1] = word_at(bytes.data, 4) << 32 | word_at(end - 4, 4);
  }
  return block_at((const char *)halves);
}

// How many bytes come before the first that is marked.
static inline size_t bytes_before_mark(ByteBlock marks) {
  uint64_t halves[2];
  memcpy(halves, &marks, sizeof halves);
  if (halves[0]) return (size_t)__builtin_ctzll(halves[0]) / 8;
  return halves[1] ? WORD_SIZE + (size_t)__builtin_ctzll(halves[1]) / 8 : BLOCK_SIZE;
}

// Loads overlap, so that no length needs a loop over single bytes.
static inline bool is_ascii(Span text) {
  const char *at = text.data;
  uint64_t bits = 0;
  if (text.size >= WORD_SIZE) {
    for (size_t i = 0; i + WORD_SIZE < text.size; i += WORD_SIZE)
      bits |= word_at(at + i, WORD_SIZE);
    bits |= word_at(at + text.size - WORD_SIZE, WORD_SIZE);
  } else if (text.size >= 4) {
    bits = word_at(at, 4) | word_at(at + text.size - 4, 4);
  } else if (text.size) {
    bits = (uint8_t)(at[0] | at[text.size / 2] | at[text.size - 1]);
  }
  return (bits & HIGH_BITS) == 0;
}

static inline bool is_utf8(Span text) {
  if (is_ascii(text)) return true;
  for (size_t length; (length = span_utf8_length(text));) text = span_drop(text, length);
  return text.size == 0;
}

#endif
