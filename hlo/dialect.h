// Where the XLA of TensorFlow 2.19 (the older) and that of JAX 0.9 (the newer) differ.
#ifndef TFPREP_HLO_DIALECT_H
#define TFPREP_HLO_DIALECT_H

#include "hlo/ir/module.h"

// Rewrites the module so that the older XLA loads it: source locations move from the tables into
// each instruction, and ids fit 32 bits. Reports, and returns false, if the module computes
// something that the older XLA has no way to say.
bool hlo_make_portable(HloModule *module);

// Whether the module has something that only the newer XLA writes.
bool hlo_needs_newer(const HloModule *module);

// Before writing a proto. No encoding of `origin` suits both, so a module that only the newer XLA
// can load gets the newer one's, and any other keeps what it has: from text, the older one's.
void hlo_choose_dialect(HloModule *module);

#endif
