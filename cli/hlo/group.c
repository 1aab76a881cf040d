// `hlo group`: several files' modules as one group.
#include "cli/hlo/module_files.h"

static const Option name_option = {"name", 0, "NAME", "the group's name"};

static void run(Invocation *call) {
  HloGroup group = {.arena = call->arena, .name = span_of(option_value(call, &name_option))};
  HloLoadOptions options;
  if (!group.name.size) usage_error(call, "a group needs a name: pass --name NAME");
  if (!group.name.size || !module_load_options(call, &options)) return;
  for (size_t i = 0; i < call->operands.count; i++) {
    const Source *source = open_path(call, call->operands.items[i]);
    const HloGroup *part = source ? hlo_load_group_unverified(call->arena, source, options) : NULL;
    for (size_t k = 0; part && k < part->modules.count; k++)
      hlo_group_append(&group, part->modules.items[k]);
  }
  if (!call->context->error_count) write_modules(call, &group, true);
}

const Command hlo_group_command = {
    .name = "hlo group",
    .operands = "FILE...",
    .least_operands = 1,
    .most_operands = ANY_NUMBER,
    .summary = "Put the HLO modules of several files into one group",
    .example = "tfprep hlo group --name step forward.hlo backward.pb -o step.pb",
    .options = OPTIONS(&name_option, MODULE_INPUT_OPTIONS, &output_option, &to_option,
                       &portable_option, &zero_elided_option, &elide_option),
    .run = run,
};
