// Depfiles, --if-changed and the form of diagnostics.
#include "cli/frame/build_options.h"

#include "base/io/input.h"
#include "base/table.h"
#include "cli/frame/files.h"

const Option depfile_option = {"depfile", 0, "FILE", "list every file read, as a Make rule"};
const Option depfile_target_option = {"depfile-target", 0, "FILE",
                                      "that rule's target; else the output"};
const Option depfile_phony_option = {"depfile-phony", 0, NULL,
                                     "add an empty rule for each file read"};
const Option if_changed_option = {"if-changed", 0, NULL, "leave an identical output untouched"};
const Option diagnostics_option = {"diagnostics", 0, "text|json",
                                   "the form of errors and warnings"};

bool build_options_check(const Invocation *call) {
  bool shapes_depfile =
      option_given(call, &depfile_target_option) || option_given(call, &depfile_phony_option);
  return !shapes_depfile || option_given(call, &depfile_option) ||
         usage_error(call, "--depfile-target and --depfile-phony need --depfile");
}

// A backslash is itself, unless a run of them leads up to an escape.
static void append_for_make(Buffer *out, const char *path) {
  if (strpbrk(path, "\n\r\t")) {
    Context *context = arena_context(out->arena);
    report_usage(context, "a depfile cannot hold the tab or line break in %s",
                 quoted(context, span_of(path)));
  }
  for (size_t backslashes = 0; *path; path++) {
    for (size_t i = 0; strchr(" #:", *path) && i <= backslashes; i++) buffer_append_byte(out, '\\');
    if (*path == '$') buffer_append_byte(out, '$');
    buffer_append_byte(out, *path);
    backslashes = *path == '\\' ? backslashes + 1 : 0;
  }
}

// The file of -o, else the first that is written, else the depfile itself.
static const char *rule_target(const Invocation *call) {
  const char *target = option_value(call, &depfile_target_option);
  if (target) return target;
  for (size_t i = 0; i < call->outputs.files.count; i++) {
    const char *path = outputs_file_path(&call->outputs, i);
    if (path && (!target || strcmp(path, output_path(call)) == 0)) target = path;
  }
  return target ? target : option_value(call, &depfile_option);
}

static void queue_depfile(Invocation *call, const InputLog *log) {
  Buffer rule = {.arena = call->arena}, empty_rules = {.arena = call->arena};
  Table listed = {.arena = call->arena};
  append_for_make(&rule, rule_target(call));
  buffer_append_byte(&rule, ':');
  for (size_t i = 0; i < log->paths.count; i++) {
    TableEntry *entry = table_entry(&listed, span_of(log->paths.items[i]));
    if (entry->value) continue;
    entry->value = entry;
    buffer_append_byte(&rule, ' ');
    size_t start = rule.size;
    append_for_make(&rule, log->paths.items[i]);
    buffer_format(&empty_rules, "%s:\n", buffer_text(&rule) + start);
  }
  buffer_append_byte(&rule, '\n');
  if (option_given(call, &depfile_phony_option)) buffer_append(&rule, buffer_span(&empty_rules));
  outputs_add_span(&call->outputs, option_value(call, &depfile_option), buffer_span(&rule));
}

void build_options_apply(Invocation *call) {
  call->outputs.keeps_identical = option_given(call, &if_changed_option);
  if (option_given(call, &depfile_option)) queue_depfile(call, call->context->input_log);
}

bool asks_for_json_diagnostics(Words words) {
  for (size_t i = 0; i < words.count && !is_word(words, i, "--"); i++)
    if (is_word(words, i, "--diagnostics=json") ||
        (is_word(words, i, "--diagnostics") && is_word(words, i + 1, "json")))
      return true;
  return false;
}
