// `hlo signature`: a module's parameters and result.
#include "hlo/signature.h"
#include "cli/hlo/module_files.h"

static const Option json_option = {"json", 0, NULL,
                                   "write JSON, with types, dimensions and byte sizes"};

static void run(Invocation *call) {
  HloLoadOptions options;
  HloSignature signature;
  const Source *source = module_load_options(call, &options) ? open_input(call) : NULL;
  if (!source || !hlo_load_signature(call->arena, source, options.form, &signature)) return;
  Buffer text = {.arena = call->arena};
  if (option_given(call, &json_option)) hlo_signature_print_json(&text, &signature);
  else hlo_signature_print(&text, &signature);
  write_text(call, &text);
}

const Command hlo_signature_command = {
    .name = "hlo signature",
    .operands = "[MODULE]",
    .most_operands = 1,
    .summary = "Show the shapes of an HLO module's parameters and result",
    .example = "tfprep hlo signature model.pb --json",
    .options = OPTIONS(&json_option, &format_option, &output_option),
    .run = run,
};
