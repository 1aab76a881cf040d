// The habits that all commands share about their input and output.
#ifndef TFPREP_CLI_FRAME_FILES_H
#define TFPREP_CLI_FRAME_FILES_H

#include "cli/frame/command.h"
#include "driver/form.h"

extern const Option output_option;                               // -o
extern const Option to_option;                                   // --to
extern const Option format_option, ignore_unknown_fields_option; // --format

// The path to open for one that the user gave: "-" for NULL, unless standard input is a terminal or
// has been taken already. Each of these three returns NULL after reporting.
const char *claim_input(Invocation *call, const char *path);
const Source *open_path(Invocation *call, const char *path);
const Source *open_input(Invocation *call); // The first operand, or standard input.

// Each of these takes the text form of what is read or written, which is what "txt" means.
// Those that return a bool have reported if it is false.

// What --format says, or FORM_UNKNOWN.
bool input_form(const Invocation *call, FileForm text, FileForm *form);

// What --to says, else the suffix of -o, else text on a terminal, else `otherwise`.
bool output_form(const Invocation *call, FileForm text, FileForm otherwise, FileForm *form);

// For a command that writes a proto: warns if the suffix of -o promises another kind of file.
void warn_of_suffix(const Invocation *call, const char *what);

// -o, or "-".
const char *output_path(const Invocation *call);

static inline bool writes_to_stdout(const Invocation *call) {
  return strcmp(output_path(call), "-") == 0;
}

// Queues a small message for `path`.
void write_message(Invocation *call, const char *path, ProtoType type, Span wire, FileForm form);

// Queues text for the output.
void write_text(Invocation *call, const Buffer *text);

// Shows text on standard error now.
void print_note(Span text);

#endif
