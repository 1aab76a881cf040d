// --help, written from the command table.
#include "cli/frame/command.h"

enum { OPTION_COLUMN = 30, COMMAND_COLUMN = 17 };

// Pads the line that began at `start` out to `column`, or goes on to a new line.
static void pad_to(Buffer *out, size_t start, size_t column) {
  size_t width = out->size - start;
  if (width + 2 > column) buffer_format(out, "\n%*s", (int)column, "");
  else buffer_format(out, "%*s", (int)(column - width), "");
}

static void describe_options(const Option *const *options, Buffer *out) {
  for (; options && *options; options++) {
    const Option *option = *options;
    size_t start = out->size;
    if (option->letter) buffer_format(out, "  -%c, --%s", option->letter, option->name);
    else buffer_format(out, "      --%s", option->name);
    if (option->value) buffer_format(out, " %s", option->value);
    pad_to(out, start, OPTION_COLUMN);
    buffer_format(out, "%s\n", option->help);
  }
}

void help_for_command(const Command *command, Buffer *out) {
  buffer_format(out, "Usage: tfprep %s %s [OPTION]...\n\n%s.\n", command->name, command->operands,
                command->summary);
  if (command->details) buffer_format(out, "\n%s\n", command->details);
  buffer_append_text(out, "\nOptions:\n");
  describe_options(command->options, out);
  buffer_append_text(out, "\nOptions of every command:\n");
  describe_options(common_options, out);
  buffer_append_text(out, "\nExample:\n");
  for (Span lines = span_of(command->example); lines.size;) {
    Span line = span_split(&lines, '\n');
    buffer_format(out, "  %.*s\n", SPAN_ARGS(line));
  }
}

void help_for_program(const char *prefix, Buffer *out) {
  buffer_format(out,
                "Usage: tfprep %sCOMMAND [ARGUMENT]...\n\n"
                "Turns a TensorFlow model into a C function, by way of verified XLA HLO.\n\n"
                "Commands:\n",
                prefix);
  for (const Command *const *each = commands; *each; each++) {
    if (!span_starts_with(span_of((*each)->name), span_of(prefix))) continue;
    size_t start = out->size;
    buffer_format(out, "  %s", (*each)->name);
    pad_to(out, start, COMMAND_COLUMN);
    buffer_format(out, "%s\n", (*each)->summary);
  }
  buffer_append_text(
      out, "\nExample:\n"
           "  tfprep compile model/ --batch 1 -o classifier\n"
           "  tfprep lower graph.pb -c config.pbtxt | tfprep hlo verify -o model.hlo\n\n"
           "tfprep COMMAND --help describes one command; tfprep --version gives the version.\n"
           "An argument @FILE is replaced by the arguments in that file.\n"
           "Exit status: 0 done, 1 input refused, 2 wrong usage, 3 I/O error or no memory.\n");
}
