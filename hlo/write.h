// Writes modules as text, protos or StableHLO.
#ifndef TFPREP_HLO_WRITE_H
#define TFPREP_HLO_WRITE_H

#include "hlo/load.h"
#include "hlo/serial/wrapper.h"

typedef struct {
  HloForm form;       // HLO_FORM_DETECT is binary.
  HloWrapper wrapper; // For one module; a group is always an HloModuleGroupProto.
  bool portable;      // For the XLA of TensorFlow 2.19: see hlo/dialect.h.
  bool zero_elided;
  bool elides;        // Text leaves out the values of large constants.
  bool allows_losses; // A proto that would mean something else is then a warning, not an error.
} HloWriteOptions;

// Each appends to `out`, whose views need the modules' memory. The options change the modules
// themselves, and names are made unique. Each returns false after reporting.
bool hlo_write(Rope *out, HloModule *module, HloWriteOptions options);
bool hlo_write_group(Rope *out, const HloGroup *group, HloWriteOptions options);

// For what needs every constant's values: puts zeros for `{...}` if that is allowed, or else
// reports the first. `purpose` is as in "cannot be run".
bool hlo_require_values(HloModule *module, bool zero_elided, const char *purpose);

#endif
