// Turns the command line into options for loading, verifying and writing modules.
#include "cli/hlo/module_files.h"

const Option wrap_option = {"wrap", 0, "proto|module|snapshot",
                            "write an HloProto (the default), HloModuleProto or HloSnapshot"};
const Option portable_option = {"portable", 0, NULL, "write what TensorFlow 2.19's XLA can load"};
const Option zero_elided_option = {"zero-elided", 0, NULL,
                                   "read constants written as {...} as zeros"};
const Option elide_option = {"elide", 0, NULL, "write text, with large constants as {...}"};
const Option replicas_option = {"num-replicas", 0, "N", "override the module's replica_count"};
const Option partitions_option = {"num-partitions", 0, "N", "override the module's num_partitions"};
const Option layout_sensitive_option = {"layout-sensitive", 0, NULL,
                                        "require layouts to agree too"};
const Option mixed_precision_option = {"allow-mixed-precision", 0, NULL,
                                       "let floating-point types stand in for each other"};
const Option newer_xla_option = {"newer-xla", 0, NULL,
                                 "also accept what only JAX 0.9's XLA accepts"};
const Option strict_math_option = {"strict-math", 0, NULL,
                                   "preserve rounding, NaNs and infinities"};

bool module_load_options(const Invocation *call, HloLoadOptions *options) {
  FileForm form;
  if (!input_form(call, FORM_HLO, &form)) return false;
  *options = (HloLoadOptions){.form = hlo_form(form)};
  return option_integer(call, &replicas_option, 1, &options->replica_count) &&
         option_integer(call, &partitions_option, 1, &options->partition_count);
}

bool module_write_options(const Invocation *call, FileForm otherwise, HloWriteOptions *options) {
  FileForm form;
  *options = (HloWriteOptions){0};
  bool elides = option_given(call, &elide_option);
  if (!output_form(call, FORM_HLO, elides ? FORM_HLO : otherwise, &form)) return false;
  if (elides && !is_module_text(form))
    return usage_error(call, "--elide is for text: a proto needs its constants");
  Span wrap = span_of(option_value(call, &wrap_option));
  if (wrap.size && is_module_text(form))
    return usage_error(call, "--wrap is for protos: add --to pb or --to pbtxt");
  *options = (HloWriteOptions){.form = hlo_form(form),
                               .portable = option_given(call, &portable_option),
                               .zero_elided = option_given(call, &zero_elided_option),
                               .elides = elides};
  if (span_is(wrap, "module")) options->wrapper = WRAP_MODULE;
  if (span_is(wrap, "snapshot")) options->wrapper = WRAP_SNAPSHOT;
  return true;
}

static HloVerifyOptions module_verify_options(const Invocation *call) {
  return (HloVerifyOptions){.layout_sensitive = option_given(call, &layout_sensitive_option),
                            .allow_mixed_precision = option_given(call, &mixed_precision_option),
                            .newer = option_given(call, &newer_xla_option)};
}

HloGroup *read_modules(Invocation *call, bool verifies) {
  HloLoadOptions options;
  HloVerifyOptions checks = module_verify_options(call);
  const Source *source = module_load_options(call, &options) ? open_input(call) : NULL;
  return driver_load_modules(call->arena, source, options, verifies ? &checks : NULL);
}

RunnableOptions module_runnable_options(const Invocation *call) {
  return (RunnableOptions){module_verify_options(call), option_given(call, &zero_elided_option)};
}

void write_modules(Invocation *call, const HloGroup *group, bool allows_losses) {
  HloWriteOptions options;
  if (!module_write_options(call, FORM_PB, &options)) return;
  if (hlo_is_group(group) && option_given(call, &wrap_option)) {
    usage_error(call, "--wrap is for one module: a group is always an HloModuleGroupProto");
    return;
  }
  if (options.form == HLO_FORM_PB) warn_of_suffix(call, "the module");
  options.allows_losses = allows_losses;
  Rope content = {.arena = call->arena};
  if (driver_write_modules(&content, group, options))
    outputs_add(&call->outputs, output_path(call), &content);
}

void write_module(Invocation *call, HloModule *module) {
  write_modules(call, &(HloGroup){call->arena, .modules = {&module, 1, 1}}, false);
}
