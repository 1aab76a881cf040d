// `hlo stats`: what a module holds, and what it costs to run.
#include "hlo/stats.h"
#include "cli/hlo/module_files.h"

static const Option json_option = {"json", 0, NULL, "write JSON"};

static void run(Invocation *call) {
  const HloModule *module = hlo_only_module(read_modules(call, true));
  if (!module) return;
  HloStats stats = hlo_stats(module);
  Buffer text = {.arena = call->arena};
  if (option_given(call, &json_option)) hlo_stats_print_json(&text, &stats);
  else hlo_stats_print(&text, &stats);
  write_text(call, &text);
}

const Command hlo_stats_command = {
    .name = "hlo stats",
    .operands = "[MODULE]",
    .most_operands = 1,
    .summary = "Count an HLO module's opcodes, multiply-adds and bytes",
    .example = "tfprep hlo stats model.hlo --json",
    .options = OPTIONS(&json_option, &output_option, &mixed_precision_option, &newer_xla_option,
                       MODULE_INPUT_OPTIONS),
    .run = run,
};
