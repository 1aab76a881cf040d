// Target triples, as LLVM and GCC spell them.
#ifndef TFPREP_DRIVER_OBJECT_TRIPLE_H
#define TFPREP_DRIVER_OBJECT_TRIPLE_H

#include "base/arena.h"

// What decides whether two objects link, in one spelling. The vendor and the C library do not.
typedef struct {
  Span processor;
  const char *system;
  const char *abi; // "hf", "x32", "ilp32" or "".
} Triple;

Triple triple_parse(Span text);
bool triples_agree(Triple a, Triple b);
bool triple_is_x86(Triple triple);
bool triple_is_windows(Triple triple);

// The name that distributions give the GCC for it, such as aarch64-linux-gnu-gcc.
const char *triple_gcc_name(Arena *arena, Triple triple);

#endif
