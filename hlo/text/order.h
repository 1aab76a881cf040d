// The order in which XLA prints a module: depth first, from each thing that nothing uses.
#ifndef TFPREP_HLO_TEXT_ORDER_H
#define TFPREP_HLO_TEXT_ORDER_H

#include "hlo/ir/module.h"

typedef struct {
  const HloInstruction *instruction;
  size_t elements_so_far; // In the constants of the lines up to and including this one.
} PrintedLine;

typedef struct {
  Vec(PrintedLine) lines; // Those of one computation are together.
  bool *abbreviated;      // By computation: it is written in the async-start that calls it.
  bool elides;
} PrintOrder;

PrintOrder hlo_print_order(Arena *arena, const HloModule *module, bool elides);

#endif
