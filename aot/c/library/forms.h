// The forms of window and of transform that the library has kernels for.
#ifndef TFPREP_AOT_C_LIBRARY_FORMS_H
#define TFPREP_AOT_C_LIBRARY_FORMS_H

#include "hlo/ir/instruction.h"

// Whether a reduce-window has several windows along an axis, and they all hold its first element,
// as in a cumulative sum; or they all hold its last.
bool window_holds_first(const HloInstruction *reduction, size_t axis);
bool window_is_cumulative(const HloInstruction *reduction, size_t axis);

// The cumulative axis of a window that has no other; else -1.
int64_t running_axis(const HloInstruction *reduction);

// The factor of a length that the next pass of a transform takes, or 0 if it has no small one.
int64_t fft_radix(int64_t length);
bool fft_has_small_factors(int64_t length);

#endif
