// How each opcode carries the rows of a batch from its operands to its result.
//
// In row-major order, an array that holds N rows is [outer, N, inner], so `inner` alone says where
// they are, and no reshape changes it. An `inner` of 0 stands for an array that all rows share.
#ifndef TFPREP_HLO_ROWS_AXES_H
#define TFPREP_HLO_ROWS_AXES_H

#include "hlo/ir/module.h"

// An axis that holds all the rows, perhaps merged with other axes.
typedef struct {
  int64_t axis; // Or NO_AXIS.
  int64_t step; // Along that axis, from a row to the next.
  int64_t rows;
} RowAxis;

enum {
  NO_AXIS = -1,
  MIXES_ROWS = -2, // A row of the result needs other rows, or is not computed as they are.
  NO_RULE = -3,
};

// Its axis is NO_AXIS if `inner` is 0, or if the rows are split among several axes.
RowAxis row_axis_of(const Shape *shape, int64_t rows, int64_t inner);

// The `inner` of an array whose rows are on `axis`, which may be NO_AXIS.
int64_t row_inner(const Shape *shape, int64_t axis, int64_t step);

// Whether each element of the result comes from the same place in each operand, or from a scalar.
bool works_by_element(const HloInstruction *instruction);

// For a result whose rows are on that axis: the operand's axis whose row R is all that row R needs
// of it, or NO_AXIS if each row may need all of it. Or else MIXES_ROWS or NO_RULE.
int64_t operand_row_axis(Arena *arena, const HloInstruction *instruction, RowAxis result,
                         size_t operand);

// The result's array that the rules speak of: the first, if there are several.
static inline const Shape *first_array(const Shape *shape) {
  return shape->element_count ? shape->elements[0] : shape;
}

#endif
