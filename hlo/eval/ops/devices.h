// What can be told, without running it, of an instruction that speaks of devices.
#ifndef TFPREP_HLO_EVAL_OPS_DEVICES_H
#define TFPREP_HLO_EVAL_OPS_DEVICES_H

#include "hlo/ir/module.h"

// Whether its module is for one device, and it names no other.
bool needs_no_other_device(Arena *scratch, const HloInstruction *instruction);

// Whether a custom call only says where its one operand lives, and leaves it as it is.
bool is_annotation(const HloInstruction *custom_call);

#endif
