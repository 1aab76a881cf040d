// What HLO text can say, and XLA's verifier takes, but a proto cannot hold.
#ifndef TFPREP_HLO_VERIFY_PROTO_LOSSES_H
#define TFPREP_HLO_VERIFY_PROTO_LOSSES_H

#include "hlo/write.h"

// Reports each instruction that would mean something else once written in this form. The module
// need not be verified. Returns false if that was an error.
bool hlo_report_losses(const HloModule *module, HloForm form, Severity severity);

#endif
