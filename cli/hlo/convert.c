// `hlo convert`: a module in another form, unverified.
#include "cli/hlo/module_files.h"

static void run(Invocation *call) {
  HloGroup *group = read_modules(call, false);
  if (group) write_modules(call, group, true);
}

const Command hlo_convert_command = {
    .name = "hlo convert",
    .operands = "[MODULE]",
    .most_operands = 1,
    .summary = "Write an HLO module or group in another form, without verifying it",
    .example = "tfprep hlo convert jax_dump.txt --portable -o model.pb",
    .options = OPTIONS(MODULE_INPUT_OPTIONS, MODULE_OUTPUT_OPTIONS),
    .run = run,
};
