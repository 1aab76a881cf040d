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

// For a module that was built, and so has no locations: each bad instruction goes to `blame`, and
// is not reported. Returns whether there was no other fault.
typedef struct {
  void (*report)(void *state, const HloInstruction *instruction, const char *problem);
  void *state;
} HloBlame;

bool hlo_verify_built(Context *context, const HloModule *module, HloBlame blame);

#endif
