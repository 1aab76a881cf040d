#include "base/io/crc32c.h"

// A byte's remainder is the exclusive or of its bits'. The highest bit's is the reflected
// polynomial, and each lower one's is a step of the division further.
#define OF_BIT(byte, bit, remainder) ((byte) >> (bit)&1 ? (remainder) : 0)
#define OF_BYTE(b)                                                                                 \
  (OF_BIT(b, 7, 0x82f63b78U) ^ OF_BIT(b, 6, 0x417b1dbcU) ^ OF_BIT(b, 5, 0x20bd8edeU) ^             \
   OF_BIT(b, 4, 0x105ec76fU) ^ OF_BIT(b, 3, 0x8ad958cfU) ^ OF_BIT(b, 2, 0xc79a971fU) ^             \
   OF_BIT(b, 1, 0xe13b70f7U) ^ OF_BIT(b, 0, 0xf26b8303U))
#define OF_4(b) OF_BYTE(b), OF_BYTE((b) + 1), OF_BYTE((b) + 2), OF_BYTE((b) + 3)
#define OF_16(b) OF_4(b), OF_4((b) + 4), OF_4((b) + 8), OF_4((b) + 12)
#define OF_64(b) OF_16(b), OF_16((b) + 16), OF_16((b) + 32), OF_16((b) + 48)

static const uint32_t table[256] = {OF_64(0), OF_64(64), OF_64(128), OF_64(192)};

uint32_t crc32c_portable(Span bytes) {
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
