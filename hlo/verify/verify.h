// The verifier: whether a module is one that XLA takes. docs/verifier.md lists what it checks.
#ifndef TFPREP_HLO_VERIFY_VERIFY_H
#define TFPREP_HLO_VERIFY_VERIFY_H

#include "hlo/infer/infer.h"

// (HloVerifyOptions){0} is XLA's default. The verifier sets `fused` itself, and `newer` for a
// module that shows signs of the newer XLA.
typedef HloInferOptions HloVerifyOptions;

// Reports each bad instruction at its location, and returns whether there was none. The numbers of
// replicas and partitions come from module->config.
bool hlo_verify(Context *context, const HloModule *module, HloVerifyOptions options);

#endif
