// `hlo dot`: a picture of a module.
#include "cli/hlo/module_files.h"
#include "cli/inspect/picture_options.h"
#include "hlo/picture.h"

static void run(Invocation *call) {
  const HloGroup *group = read_modules(call, false);
  if (!group) return;
  if (group->modules.count == 1)
    write_picture(call, hlo_picture(call->arena, group->modules.items[0]));
  else
    report_error(call->context, NOWHERE, "the input has %zu modules: split it with `hlo ungroup`",
                 group->modules.count);
}

const Command hlo_dot_command = {
    .name = "hlo dot",
    .operands = "[MODULE]",
    .most_operands = 1,
    .summary = "Draw an HLO module for Graphviz",
    .details = "Parameters are green and roots blue. Scopes come from the metadata's op_name.",
    .example = "tfprep hlo dot model.hlo | dot -Tsvg > model.svg",
    .options = OPTIONS(PICTURE_OPTIONS, &format_option, &output_option),
    .run = run,
};
