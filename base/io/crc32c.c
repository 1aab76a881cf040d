#include "base/io/crc32c.h"

#define REFLECTED_POLYNOMIAL 0x82f63b78U

uint32_t crc32c_portable(Span bytes) {
  uint32_t table[256];
  for (uint32_t byte = 0; byte < COUNT_OF(table); byte++) {
    uint32_t entry = byte;
    for (int bit = 0; bit < 8; bit++) entry = entry >> 1 ^ (entry & 1 ? REFLECTED_POLYNOMIAL : 0);
    table[byte] = entry;
  }
  uint32_t crc = UINT32_MAX;
  for (size_t i = 0; i < bytes.size; i++)
    crc = crc >> 8 ^ table[(crc ^ (uint8_t)bytes.data[i]) & 0xff];
  return ~crc;
}

#ifdef __x86_64__
#include <nmmintrin.h>

__attribute__((target("sse4.2"))) static uint32_t crc32c_sse(Span bytes) {
  uint64_t crc = UINT32_MAX, word;
  size_t at = 0;
  for (; at + sizeof word <= bytes.size; at += sizeof word) {
    memcpy(&word, bytes.data + at, sizeof word);
    crc = _mm_crc32_u64(crc, word);
  }
  for (; at < bytes.size; at++) crc = _mm_crc32_u8((uint32_t)crc, (uint8_t)bytes.data[at]);
  return ~(uint32_t)crc;
}
#endif

uint32_t crc32c(Span bytes) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("sse4.2")) return crc32c_sse(bytes);
#endif
  return crc32c_portable(bytes);
}
