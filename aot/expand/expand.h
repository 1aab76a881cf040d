// Rewrites the rare parts of HLO in terms of the core that the emitter knows. The core has default
// layouts, and no mixed precision, shardings or control dependencies. It is:
//
//  - parameter, array constant, tuple, get-tuple-element, while, conditional and call;
//  - tokens, as parameters, tuple elements and after-all with no operands;
//  - elementwise opcodes whose operands all have the result's dimensions;
//  - broadcast, reshape, transpose, reverse, slice, concatenate, pad, iota, gather, and
//    dynamic-slice and dynamic-update-slice with scalar starts;
//  - reduce, and reduce-window with no base dilation or reversal, and no dimension that has both
//    padding and window dilation;
//  - dot and convolution whose operands have the result's type, which is no narrow float. A
//    convolution is from [batch, spatial..., feature] by [spatial..., input, output] to the first
//    form, with no batch groups, reversal, negative padding or base dilation;
//  - set-dimension-size on the entry's results;
//  - the kernels of aot/c/library/.
//
// A scalar computation, such as a reducer, has no control flow, dynamic-update-slice or library
// kernel.
#ifndef TFPREP_AOT_EXPAND_EXPAND_H
#define TFPREP_AOT_EXPAND_EXPAND_H

#include "hlo/ir/module.h"

// Reports each live instruction that cannot be compiled, at its node or line.
bool aot_check_support(Context *context, const HloModule *module);

// Takes a supported module with static shapes to the core, and one in the core to itself. Returns
// NULL after reporting.
//
// If it draws random numbers, `*has_generator` is set, else it is left as it is. The entry then has
// one more parameter and one more result, the last of each and aliased: a u64[2] of key and
// counter.
HloModule *aot_expand(Arena *arena, const HloModule *module, bool *has_generator);

#endif
