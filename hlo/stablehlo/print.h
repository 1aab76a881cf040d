// Writes a module as StableHLO text.
#ifndef TFPREP_HLO_STABLEHLO_PRINT_H
#define TFPREP_HLO_STABLEHLO_PRINT_H

#include "base/rope.h"
#include "hlo/ir/module.h"

// The module is verified, and may have its instructions renamed. Returns false after reporting
// each instruction that StableHLO cannot express.
bool stablehlo_print(Rope *out, HloModule *module, bool elides);

#endif
