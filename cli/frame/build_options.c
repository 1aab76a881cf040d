// Depfiles, --if-changed and the form of diagnostics.
#include "cli/frame/build_options.h"

#include "cli/frame/depfile.h"
#include "cli/frame/files.h"

const Option depfile_option = {"depfile", 0, "FILE", "list every file read, as a Make rule"};
const Option depfile_target_option = {"depfile-target", 0, "FILE",
                                      "that rule's target (default: the output)"};
const Option depfile_phony_option = {"depfile-phony", 0, NULL,
                                     "add an empty rule for each file read"};
const Option depfile_for_option = {"depfile-for", 0, "TOOL",
                                   "make, ninja, cmake-make or cmake-ninja"};
const Option if_changed_option = {"if-changed", 0, NULL, "leave an identical output untouched"};
const Option diagnostics_option = {"diagnostics", 0, "text|json",
                                   "the format of errors and warnings"};

bool build_options_check(const Invocation *call) {
  const char *reader = option_value(call, &depfile_for_option);
  if (!depfile_reader(reader))
    return usage_error(call, "--depfile-for takes make, ninja, cmake-make or cmake-ninja, not %s",
                       quoted(call->context, span_of(reader)));
  if (reader && !option_given(call, &depfile_option))
    return usage_error(call, "--depfile-for needs --depfile");
  bool shapes_depfile =
      option_given(call, &depfile_target_option) || option_given(call, &depfile_phony_option);
  return !shapes_depfile || option_given(call, &depfile_option) ||
         usage_error(call, "--depfile-target and --depfile-phony need --depfile");
}

// The file of -o, else the first that is written, else the depfile itself.
static const char *rule_target(const Invocation *call) {
  const char *target = option_value(call, &depfile_target_option);
  if (target) return target;
  const char *wanted = call->main_output ? call->main_output : output_path(call);
  for (size_t i = 0; i < call->outputs.files.count; i++) {
    const char *path = outputs_file_path(&call->outputs, i);
    if (path && (!target || strcmp(path, wanted) == 0)) target = path;
  }
  return target ? target : option_value(call, &depfile_option);
}

static void queue_depfile(Invocation *call) {
  Depfile depfile = {depfile_reader(option_value(call, &depfile_for_option)), rule_target(call),
                     call->context->input_log, option_given(call, &depfile_phony_option)};
  Buffer text = {.arena = call->arena};
  if (depfile_write(&depfile, &text))
    outputs_add_span(&call->outputs, option_value(call, &depfile_option), buffer_span(&text));
}

void build_options_apply(Invocation *call) {
  call->outputs.keeps_identical = option_given(call, &if_changed_option);
  if (option_given(call, &depfile_option)) queue_depfile(call);
}

bool asks_for_json_diagnostics(Words words) {
  for (size_t i = 0; i < words.count && !is_word(words, i, "--"); i++)
    if (is_word(words, i, "--diagnostics=json") ||
        (is_word(words, i, "--diagnostics") && is_word(words, i + 1, "json")))
      return true;
  return false;
}
