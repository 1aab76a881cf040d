// `manual`: the man page, in roff, or a completion script.
#include "cli/manual/completion.h"

#include "cli/frame/files.h"

static const char opening[] =
    ".TH TFPREP 1 \"\" \"tfprep " TFPREP_VERSION "\" \"User Commands\"\n"
    ".SH NAME\n"
    "tfprep \\- turn a TensorFlow model into a C function, by way of verified XLA HLO\n"
    ".SH SYNOPSIS\n"
    ".B tfprep\n"
    "\\fICOMMAND\\fR [\\fIARGUMENT\\fR]...\n"
    ".SH DESCRIPTION\n"
    "tfprep compiles a SavedModel or a GraphDef ahead of time, to C that needs no runtime.\n"
    "A Config, as for tfcompile, names a graph's inputs (feeds) and outputs (fetches).\n"
    "\\fBcompile\\fR does the whole job; the other commands run or inspect single stages.\n"
    ".PP\n"
    "Input is a path, or standard input when it is missing or \\fB\\-\\fR.\n"
    "Its format is detected from its content.\n"
    "Output goes to \\fB\\-o\\fR \\fIFILE\\fR, which is replaced in one step or left as it was,\n"
    "or else to standard output.\n"
    "A graph on standard output carries its Config to the next command in a pipeline.\n"
    "An argument \\fB@\\fR\\fIFILE\\fR is replaced by the arguments in that file.\n"
    ".SH OPTIONS\n"
    "Every command takes these.\n";

static const char closing[] = ".SH EXIT STATUS\n"
                              ".TP\n0\nDone.\n"
                              ".TP\n1\nThe input is refused.\n"
                              ".TP\n2\nWrong usage.\n"
                              ".TP\n3\nA file could not be read or written, or memory ran out.\n"
                              ".SH ENVIRONMENT\n"
                              ".TP\n.B NO_COLOR\nIf it is not empty, diagnostics have no colour.\n";

// Keeps roff from restyling what a user would copy, and from taking a line for a request.
static void append_roff(Buffer *out, const char *text) {
  for (; *text; text++) {
    if (*text == '.' && out->data[out->size - 1] == '\n') buffer_append_text(out, "\\&");
    if (*text == '\\') buffer_append_text(out, "\\e");
    else if (*text == '-') buffer_append_text(out, "\\-");
    else if (*text == '\'') buffer_append_text(out, "\\(aq");
    else if (*text == '`') buffer_append_text(out, "\\(ga");
    else buffer_append_byte(out, *text);
  }
}

static void append_between(Buffer *out, const char *before, const char *text, const char *after) {
  buffer_append_text(out, before);
  append_roff(out, text);
  buffer_append_text(out, after);
}

static void describe_options(Buffer *out, const Option *const *options) {
  for (; options && *options; options++) {
    const Option *option = *options;
    buffer_append_text(out, ".TP\n");
    if (option->letter) buffer_format(out, "\\fB\\-%c\\fR, ", option->letter);
    append_between(out, "\\fB\\-\\-", option->name, "\\fR");
    if (option->value) append_between(out, " \\fI", option->value, "\\fR");
    append_between(out, "\n", option->help, "\n");
  }
}

static void describe_command(Buffer *out, const Command *command) {
  append_between(out, ".SS tfprep ", command->name, " ");
  append_between(out, "", command->operands, "\n");
  append_between(out, "", command->summary, ".\n");
  if (command->details) append_between(out, "", command->details, "\n");
  append_between(out, ".IP\n.nf\n", command->example, "\n.fi\n");
  describe_options(out, command->options);
}

static void write_man(Buffer *out) {
  buffer_append_text(out, opening);
  describe_options(out, common_options);
  buffer_append_text(out, ".SH COMMANDS\n");
  for (const Command *const *each = commands; *each; each++) describe_command(out, *each);
  buffer_append_text(out, closing);
}

static void run(Invocation *call) {
  Span kind = span_of(call->operands.items[0]);
  Buffer text = {.arena = call->arena};
  if (span_is(kind, "man")) write_man(&text);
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
