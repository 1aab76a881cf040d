// What HLO text can say, and XLA's verifier takes, but a proto cannot hold.
#ifndef TFPREP_HLO_SERIAL_LOSSES_H
#define TFPREP_HLO_SERIAL_LOSSES_H

#include "hlo/ir/module.h"

// Reports each instruction that would mean something else once written as a proto. The module
// need not be verified. Returns false if that was an error.
bool hlo_report_losses(const HloModule *module, Severity severity);

// A proto spells out iota replica groups, and has a copy of a shared backend config for each use.
// Returns false after reporting if that would be too much.
bool hlo_check_expansion(const HloModule *module);

#endif
