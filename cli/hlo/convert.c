// `hlo verify` and `hlo convert`: a module read, checked or not, and passed on in any form.
#include "cli/hlo/module_files.h"

static void run_verify(Invocation *call) {
  HloGroup *group = read_modules(call, true);
  bool passes_on = option_given(call, &output_option) || option_given(call, &to_option) ||
                   option_given(call, &elide_option);
  if (group && passes_on) write_modules(call, group, false);
}

const Command hlo_verify_command = {
    .name = "hlo verify",
    .operands = "[MODULE]",
    .most_operands = 1,
    .summary = "Load an HLO module, or a group of them, and verify it",
    .details = "Prints nothing if the module is valid. With -o or --to, also writes it;\n"
               "`-o -` is standard output.",
    .example = "tfprep hlo verify model.pb -o model.hlo",
    .options = OPTIONS(&layout_sensitive_option, &mixed_precision_option, &newer_xla_option,
                       MODULE_INPUT_OPTIONS, MODULE_OUTPUT_OPTIONS),
    .run = run_verify,
};

static void run_convert(Invocation *call) {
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
    .run = run_convert,
};
