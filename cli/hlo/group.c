// `hlo group` and `hlo ungroup`: between one group and a file for each of its modules.
#include "cli/hlo/module_files.h"
#include "hlo/ir/names.h"

static const Option name_option = {"name", 0, "NAME", "the group's name"};

static void run_group(Invocation *call) {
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
    .run = run_group,
};

enum { LONGEST_STEM = 200 }; // File systems allow about 255 bytes.

static const char *path_of_module(Invocation *call, const HloModule *module, size_t index,
                                  HloForm form) {
  static const char *const suffixes[] = {[HLO_FORM_PB] = "pb",
                                         [HLO_FORM_PBTXT] = "pbtxt",
                                         [HLO_FORM_TEXT] = "hlo",
                                         [HLO_FORM_STABLEHLO] = "mlir"};
  Span stem = span_take(hlo_name_sanitize(call->arena, module->name), LONGEST_STEM);
  return arena_format(call->arena, "%s/%zu.%.*s.%s", output_path(call), index, SPAN_ARGS(stem),
                      suffixes[form])
      .data;
}

static void run_ungroup(Invocation *call) {
  HloWriteOptions options;
  if (writes_to_stdout(call)) usage_error(call, "name a folder for the modules: -o DIR");
  if (writes_to_stdout(call) || !module_write_options(call, FORM_HLO, &options)) return;
  options.allows_losses = true;
  const HloGroup *group = read_modules(call, false);
  for (size_t i = 0; group && i < group->modules.count; i++) {
    HloModule *module = group->modules.items[i];
    Rope content = {.arena = call->arena};
    if (hlo_write(&content, module, options))
      outputs_add(&call->outputs, path_of_module(call, module, i, options.form), &content);
  }
  outputs_add_folder(&call->outputs, output_path(call));
}

const Command hlo_ungroup_command = {
    .name = "hlo ungroup",
    .operands = "[GROUP] -o DIR",
    .most_operands = 1,
    .summary = "Write each HLO module of a group to a file of its own",
    .details = "The files are DIR/INDEX.NAME.hlo, or .pb, .pbtxt or .mlir as --to says.",
    .example = "tfprep hlo ungroup step.pb -o modules",
    .options = OPTIONS(MODULE_INPUT_OPTIONS, MODULE_OUTPUT_OPTIONS),
    .run = run_ungroup,
};
