// `manual`: the man page or a completion script.
#include "cli/manual/manual.h"

#include "cli/frame/files.h"

static void run(Invocation *call) {
  Span kind = span_of(call->operands.items[0]);
  Buffer text = {.arena = call->arena};
  if (span_is(kind, "man")) manual_write_man(&text);
  else if (span_is(kind, "bash")) manual_write_bash(&text);
  else if (span_is(kind, "zsh")) manual_write_zsh(&text);
  else usage_error(call, "manual takes man, bash or zsh, not %s", quoted(call->context, kind));
  outputs_add_span(&call->outputs, output_path(call), buffer_span(&text));
}

const Command manual_command = {
    .name = "manual",
    .operands = "man|bash|zsh",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Write the man page, or a shell's completion script",
    .example = "tfprep manual man | man -l -\nsource <(tfprep manual bash)",
    .options = OPTIONS(&output_option),
    .run = run,
};
