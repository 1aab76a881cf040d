// `hlo parse`: one fragment of HLO text.
#include "base/io/input.h"
#include "cli/hlo/module_files.h"
#include "hlo/fragment.h"

static bool find_kind(const Invocation *call, const char *name, FragmentKind *kind) {
  Buffer known = {.arena = call->arena};
  for (*kind = 0; *kind < FRAGMENT_KIND_COUNT; ++*kind) {
    if (strcmp(name, fragment_kind_name(*kind)) == 0) return true;
    buffer_format(&known, "%s%s", *kind ? ", " : "", fragment_kind_name(*kind));
  }
  return usage_error(call, "%s is not one of %s", quoted(call->context, span_of(name)),
                     buffer_text(&known));
}

static void run(Invocation *call) {
  FragmentKind kind;
  HloWriteOptions options;
  if (!find_kind(call, call->operands.items[0], &kind) ||
      !module_write_options(call, FORM_HLO, &options))
    return;
  const char *text = call->operands.items[1];
  const Source *source = strcmp(text, "-") == 0
                             ? open_path(call, text)
                             : input_from_memory(call->arena, "<text>", span_of(text));
  Fragment fragment;
  Rope content = {.arena = call->arena};
  if (!source || !fragment_parse(call->arena, source, kind, &fragment) ||
      !fragment_write(&content, &fragment, options.form))
    return;
  if (options.form == HLO_FORM_TEXT) rope_append_view(&content, SPAN("\n"));
  outputs_add(&call->outputs, output_path(call), &content);
}

const Command hlo_parse_command = {
    .name = "hlo parse",
    .operands = "KIND TEXT",
    .least_operands = 2,
    .most_operands = 2,
    .summary = "Print one fragment of HLO text in its canonical form, or as a proto",
    .details = "KIND is shape, sharding, window, conv-dims, padding, replica-groups,\n"
               "frontend-attributes or parameter-replication. TEXT is `-` for standard input.",
    .example = "tfprep hlo parse sharding '{devices=[2,2]<=[4]}' --to pbtxt",
    .options = OPTIONS(&output_option, &to_option),
    .run = run,
};
