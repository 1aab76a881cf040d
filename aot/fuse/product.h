// Which dots and convolutions have kernels of their own, and what those can read in place.
#ifndef TFPREP_AOT_FUSE_PRODUCT_H
#define TFPREP_AOT_FUSE_PRODUCT_H

#include "hlo/ir/module.h"

static inline const HloInstruction *behind_reshapes(const HloInstruction *instruction) {
  while (instruction->opcode == HLO_RESHAPE) instruction = instruction->operands[0];
  return instruction;
}

// If not, plain loops compute it.
bool product_has_kernel(const HloInstruction *product);

// Whether `operand` is to be copied into the product's fusion. Its `user` is the product, or an
// instruction that has been absorbed.
bool product_absorbs(const HloInstruction *product, const HloInstruction *user,
                     const HloInstruction *operand);

// Each input feature is a group of its own.
bool convolution_is_depthwise(const HloInstruction *convolution);

enum { MOST_STRIDES = 12 };

typedef struct {
  int64_t count, step;
} Stride;

// Nested loops over memory, outermost first. None has a count of 1, and no two could be one.
typedef struct {
  Stride items[MOST_STRIDES];
  size_t count;
} Strides;

// Where a dot's operand has its elements, in the array that its transposes, slices and reshapes
// start from.
typedef struct {
  const HloInstruction *source;
  int64_t offset;
  Strides batch, free, contracted;
} DotOperand;

DotOperand dot_operand(const HloInstruction *dot, size_t index);

int64_t strides_size(const Strides *strides);

#endif
