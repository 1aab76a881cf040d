// Elementwise opcodes on plain arrays, for whole operands and for the lanes of a lambda alike.
#ifndef TFPREP_HLO_EVAL_ELEMENTWISE_ELEMENTWISE_H
#define TFPREP_HLO_EVAL_ELEMENTWISE_ELEMENTWISE_H

#include "hlo/eval/array.h"
#include "hlo/ir/instruction.h"

enum { MOST_ELEMENTWISE_OPERANDS = 3 };

// Whether the instruction is elementwise, and its opcode is defined for its types.
bool elementwise_supports(const HloInstruction *instruction);

// Fills `result` for a supported instruction. An operand of one element stands for all.
void elementwise_apply(const HloInstruction *instruction, const Array *operands, Array result);

// Combines each element of `totals` with its row of `rows` by a binary opcode, in the widest type.
void elementwise_reduce(HloOpcode opcode, Array totals, Array rows);

#endif
