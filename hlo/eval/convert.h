// Conversion between element types, as the convert opcode does it. Arithmetic is written once for
// each kind of number, in its widest type, and converts on the way in and out.
#ifndef TFPREP_HLO_EVAL_CONVERT_H
#define TFPREP_HLO_EVAL_CONVERT_H

#include "hlo/ir/element_type.h"

// s64, u64 (also for pred), f64 or c128: the type that holds every value of `type`.
ElementType type_widest(ElementType type);

// The two runs may lie at any alignment, and must not overlap.
void convert_elements(ElementType to_type, void *to, ElementType from_type, const void *from,
                      size_t count);

#endif
