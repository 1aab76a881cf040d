// A module as a picture.
#ifndef TFPREP_HLO_PICTURE_H
#define TFPREP_HLO_PICTURE_H

#include "base/format/picture.h"
#include "hlo/ir/module.h"

// A box for each instruction, whose path is the op_name of its metadata, and a cluster for each
// computation. Reducers and the like, which work on scalars, are left out.
Picture hlo_picture(Arena *arena, const HloModule *module);

#endif
