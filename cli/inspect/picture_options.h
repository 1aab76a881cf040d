// What `dot` and `hlo dot` have in common.
#ifndef TFPREP_CLI_INSPECT_PICTURE_OPTIONS_H
#define TFPREP_CLI_INSPECT_PICTURE_OPTIONS_H

#include "base/format/picture.h"
#include "cli/frame/files.h"

extern const Option depth_option, around_option, radius_option;

#define PICTURE_OPTIONS &depth_option, &around_option, &radius_option

// Queues the picture, cut and folded as the options ask.
void write_picture(Invocation *call, Picture picture);

#endif
