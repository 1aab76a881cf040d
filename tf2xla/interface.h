// A lowered model's parameters and results, in the Config's own terms.
#ifndef TFPREP_TF2XLA_INTERFACE_H
#define TFPREP_TF2XLA_INTERFACE_H

#include "hlo/load.h"
#include "tf2xla/config.h"

// Appends the JSON of docs/build-rules.md for a module that was lowered with this Config. Returns
// false after reporting a signature that the Config cannot have led to.
bool interface_print_json(Buffer *out, const Config *config, const HloSignature *signature);

#endif
