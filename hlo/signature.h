// A module's signature, for people and for programs.
#ifndef TFPREP_HLO_SIGNATURE_H
#define TFPREP_HLO_SIGNATURE_H

#include "hlo/load.h"

// A line for each parameter, and one for the result.
void hlo_signature_print(Buffer *out, const HloSignature *signature);
void hlo_signature_print_json(Buffer *out, const HloSignature *signature);

// The members of a JSON object that describe a shape, without the braces: "shape", "type",
// "dimensions" (with "dynamic" if any is) or "elements", and "byte_size".
void shape_print_json_members(Buffer *out, const Shape *shape);

#endif
