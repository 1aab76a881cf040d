// What the routines and the public functions of a model use.
#ifndef TFPREP_AOT_RUNTIME_INTERFACE_H
#define TFPREP_AOT_RUNTIME_INTERFACE_H

#include "aot/runtime/target.h"

#define WORK(offset) ((void *)(workspace + (offset)))
#define WEIGHTS(offset) ((const void *)(weights + (offset)))

static inline unsigned char *rt_align(void *memory) {
  return (unsigned char *)memory + ((0 - (uintptr_t)memory) & 63);
}

static inline int rt_is_near(double found, double expected, double tolerance, double typical) {
  if (isnan(expected)) return isnan(found) != 0;
  return found == expected ||
         (isfinite(expected) && fabs(found - expected) <= tolerance * (fabs(expected) + typical));
}

#endif
