// What can be told about integers that are known only at run time.
#ifndef TFPREP_HLO_BUILD_BOUNDS_H
#define TFPREP_HLO_BUILD_BOUNDS_H

#include "hlo/build/builder.h"

// Whether an item of `a` - `b` is always the same, as it is for (i + 1) * 4 and i * 4. They are
// vectors of one shape.
bool constant_difference(Value a, Value b, int64_t item, int64_t *difference);

// A number that an index does not exceed, by the conditions of the loops that it is in; INT64_MAX
// if they do not say.
int64_t upper_bound(Value index);

#endif
