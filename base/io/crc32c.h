// The Castagnoli checksum, which guards a checkpoint's blocks and tensors.
#ifndef TFPREP_BASE_IO_CRC32C_H
#define TFPREP_BASE_IO_CRC32C_H

#include "base/span.h"

uint32_t crc32c(Span bytes);

// The same without the processor's help, as crc32c computes it where there is none.
uint32_t crc32c_portable(Span bytes);

// The form in which TensorFlow's files store one.
static inline uint32_t crc32c_mask(uint32_t crc) { return (crc >> 15 | crc << 17) + 0xa282ead8U; }

#endif
