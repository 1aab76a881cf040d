// What a module holds, and what it costs to run.
#ifndef TFPREP_HLO_STATS_H
#define TFPREP_HLO_STATS_H

#include "hlo/ir/module.h"

// The figures stop at INT64_MAX. A dynamic dimension counts at its bound, and one without as zero.
typedef struct {
  size_t computations, instructions;
  size_t opcodes[HLO_OPCODE_COUNT];
  int64_t multiply_adds;  // Of the products in one run, through the costliest branches.
  size_t uncounted_loops; // Loops whose iterations are not plain to see, each taken to run once.
  int64_t weight_bytes;   // Of the constants.
  int64_t
      peak_live_bytes; // Of computed values, in the module's order and with none reused in place.
} HloStats;

// The module is verified.
HloStats hlo_stats(const HloModule *module);

void hlo_stats_print(Buffer *out, const HloStats *stats);
void hlo_stats_print_json(Buffer *out, const HloStats *stats);

#endif
