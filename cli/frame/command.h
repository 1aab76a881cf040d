// What a command is, and what it is handed when it runs. The same tables parse the command line and
// write the help. A command reports through the Context, and queues its files on `outputs`: they
// are written only if it reports no error.
#ifndef TFPREP_CLI_FRAME_COMMAND_H
#define TFPREP_CLI_FRAME_COMMAND_H

#include "base/io/output.h"
#include "base/report/diagnostic.h"
#include "cli/frame/words.h"

typedef struct {
  const char *name;  // Without the dashes.
  char letter;       // Or 0.
  const char *value; // What it takes, such as "FILE", or NULL for a flag. "a|b" lists all choices.
  const char *help;
  bool repeats;
  bool takes_truth; // A flag that may be followed by =true or =false.
} Option;

typedef struct Invocation Invocation;

#define ANY_NUMBER SIZE_MAX
#define OPTIONS(...) ((const Option *const[]){__VA_ARGS__, NULL})

typedef struct {
  const char *name;     // "prune", or "hlo verify".
  const char *operands; // As the usage line shows them.
  size_t least_operands, most_operands;
  const char *summary; // One line.
  const char *details; // Lines of at most 80 columns, or NULL.
  const char *example;
  const Option *const *options;
  void (*run)(Invocation *call);
} Command;

// All of them, ended by NULL.
extern const Command *const commands[];

// The options that every command takes, ended by NULL.
extern const Option *const common_options[];
extern const Option help_option;

typedef struct {
  const Option *option;
  const char *value;
} GivenOption;

struct Invocation {
  Context *context;
  Arena *arena;
  const Command *command;
  Vec(const char *) operands;
  Vec(GivenOption) options; // In the order given.
  Outputs outputs;
  const char *main_output; // If -o gives only the start of its name; else NULL.
  bool has_read_stdin;
};

// Fills in the operands and options of call->command. Returns false after reporting.
bool parse_arguments(Invocation *call, Words words);

static inline const char *operand_or_null(const Invocation *call, size_t index) {
  return index < call->operands.count ? call->operands.items[index] : NULL;
}

// NULL if it was not given. A flag's value is "".
const char *option_value(const Invocation *call, const Option *option);

static inline bool option_given(const Invocation *call, const Option *option) {
  return option_value(call, option) != NULL;
}

// Leaves `value` alone if the option was not given. Returns false after reporting.
bool option_integer(const Invocation *call, const Option *option, int64_t least, int64_t *value);

// Reports wrong usage, with a pointer to the command's help. Always returns false.
PRINTF_LIKE(2) bool usage_error(const Invocation *call, const char *format, ...);

// Adds that pointer to wrong usage that the driver has reported. Always returns false.
bool hint_at_help(const Invocation *call);

// The help for one command, and the list of those whose names start with `prefix`.
void help_for_command(const Command *command, Buffer *out);
void help_for_program(const char *prefix, Buffer *out);

#endif
