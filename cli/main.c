// Finds the command, runs it, writes its files if it succeeded, and shows its diagnostics.
#include <stdlib.h>
#include <unistd.h>

#include "base/io/input.h"
#include "base/report/suggest.h"
#include "cli/frame/build_options.h"
#include "cli/frame/files.h"
#include "cli/frame/progress.h"
#include "cli/frame/signals.h"
#include "driver/context.h"

static bool asks_for_help(Words line, size_t index) {
  return is_word(line, index, "--help") || is_word(line, index, "-h");
}

static const Command *find_command(Context *context, Span name) {
  Suggestions near = {.typed = name};
  for (const Command *const *each = commands; *each; each++) {
    Span known = span_of((*each)->name);
    if (span_equal(name, known)) return *each;
    suggest_offer(&near, known);
  }
  Diagnostic *error = report_usage(context, "there is no command %s", quoted(context, name));
  if (!suggest_hint(context, error, &near)) report_hint(context, error, "see tfprep --help");
  return NULL;
}

static void run_command(Invocation *call) {
  if (!build_options_check(call)) return;
  call->context->reading.ignores_unknown_fields = option_given(call, &ignore_unknown_fields_option);
  call->command->run(call);
  if (call->context->status == STATUS_OK) build_options_apply(call);
}

// Puts help in `text`, or runs the command.
static void dispatch(Invocation *call, Words line, bool wants_help, Buffer *text) {
  size_t last_name_word = is_word(line, 0, "hlo");
  const char *prefix = last_name_word ? "hlo " : "";
  if (line.count == last_name_word && !wants_help) {
    Diagnostic *error = report_usage(call->context, "no command is given");
    report_hint(call->context, error, "see tfprep %s--help", prefix);
    return;
  }
  if (line.count == last_name_word || asks_for_help(line, last_name_word)) {
    help_for_program(prefix, text);
    return;
  }
  size_t used = last_name_word + 1;
  call->command = find_command(
      call->context, arena_format(call->arena, "%s%s", prefix, line.items[last_name_word]));
  if (!call->command) return;
  if (!wants_help && !parse_arguments(call, words_drop(line, used))) return;
  progress_start(call);
  if (wants_help || option_given(call, &help_option)) help_for_command(call->command, text);
  else run_command(call);
}

static void run(Context *context, void *state) {
  Arena *arena = arena_new(context);
  context->input_log = arena_copy(arena, &(InputLog){arena}, sizeof(InputLog));
  signals_watch_inputs(context->input_log, asks_for_json_diagnostics(*(Words *)state));
  if (!words_expand_files(arena, state)) return;
  Words line = *(Words *)state;
  Invocation call = {.context = context, .arena = arena, .outputs = {.arena = arena}};
  Buffer text = {.arena = arena};
  size_t help_words = is_word(line, 0, "help");
  if (is_word(line, 0, "--version")) buffer_append_text(&text, "tfprep " TFPREP_VERSION "\n");
  else dispatch(&call, words_drop(line, help_words), help_words, &text);
  progress_stop();
  if (text.size) outputs_add_span(&call.outputs, "-", buffer_span(&text));
  if (inputs_check_unchanged(context) && context->status == STATUS_OK)
    outputs_commit(signals_watch_outputs(&call.outputs));
}

static bool wants_colour(void) {
  const char *no_colour = getenv("NO_COLOR"), *terminal = getenv("TERM");
  return isatty(STDERR_FILENO) && !(no_colour && *no_colour) &&
         !(terminal && strcmp(terminal, "dumb") == 0);
}

static void show_diagnostics(Context *context, void *state) {
  Buffer text = {.arena = context->arena};
  if (asks_for_json_diagnostics(*(Words *)state)) diagnostics_render_json(context, &text);
  else if (context->first_diagnostic) diagnostics_render(context, wants_colour(), &text);
  print_note(buffer_span(&text));
}

int main(int argc, char **argv) {
  Words line = {(const char *const *)argv + 1, argc > 1 ? (size_t)argc - 1 : 0};
  signals_start();
  Context *context = driver_context_new();
  if (context) {
    context_run(context, run, &line);
    progress_stop();
    context_run(context, show_diagnostics, &line);
  }
  if (!context || context->out_of_memory)
    print_note(
        asks_for_json_diagnostics(line)
            ? SPAN("{\"severity\": \"error\", \"message\": \"out of memory\", \"hints\": []}\n")
            : SPAN("tfprep: error: out of memory\n"));
  Status status = context ? context->status : STATUS_SYSTEM;
  signals_stop();
  close(STDOUT_FILENO); // So that the next stage need not wait while memory is given back.
  context_free(context);
  return (int)status;
}
