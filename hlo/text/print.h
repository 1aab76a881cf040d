// Writes HLO text as JAX 0.9 does, with every constant in full unless it `elides` the large ones.
#ifndef TFPREP_HLO_TEXT_PRINT_H
#define TFPREP_HLO_TEXT_PRINT_H

#include "hlo/ir/group.h"

// Both may rename instructions: see hlo_module_make_names_unique. They stop, and return false, as
// soon as it is clear that the text would pass LIMIT_MESSAGE_BYTES.
bool hlo_print_module(Rope *out, HloModule *module, bool elides);
// The group's name, if it has one, and its modules with `// -----` between them.
bool hlo_print_group(Rope *out, const HloGroup *group, bool elides);

#endif
