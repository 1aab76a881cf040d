// Completion scripts for bash and zsh. A value such as "a|b" offers its choices; any other, files.
#include "cli/manual/completion.h"

static bool lists_choices(const char *value) { return value && strchr(value, '|'); }

static void append_choices(Buffer *out, const char *value) {
  for (; *value; value++) buffer_append_byte(out, (char)(*value == '|' ? ' ' : *value));
}

static void for_each_option(Buffer *out, const Command *command,
                            void (*write)(Buffer *, const Option *)) {
  for (const Option *const *each = command->options; each && *each; each++) write(out, *each);
  for (const Option *const *each = common_options; *each; each++) write(out, *each);
}

// Calls `write` with the last word of each command's name that is, or is not, under "hlo".
static void for_each_name(Buffer *out, bool under_hlo,
                          void (*write)(Buffer *, const char *name, const char *summary)) {
  for (const Command *const *each = commands; *each; each++) {
    Span name = span_of((*each)->name);
    if (span_consume(&name, SPAN("hlo ")) == under_hlo) write(out, name.data, (*each)->summary);
  }
  if (!under_hlo) write(out, "hlo", "Work on HLO modules");
}

static void bash_name(Buffer *out, const char *name, const char *summary) {
  (void)summary;
  buffer_format(out, " %s", name);
}

static void bash_option(Buffer *out, const Option *option) {
  buffer_format(out, " --%s", option->name);
}

static void bash_choices(Buffer *out, const Option *option) {
  if (!lists_choices(option->value)) return;
  buffer_format(out, "    [[ $before == --%s ]] && choices='", option->name);
  append_choices(out, option->value);
  buffer_append_text(out, "'\n");
}

static void bash_command(Buffer *out, const Command *command) {
  buffer_format(out, "  '%s')\n    options='", command->name);
  for_each_option(out, command, bash_option);
  buffer_append_text(out, "'\n");
  if (lists_choices(command->operands) && !strpbrk(command->operands, " [")) {
    buffer_format(out, "    [[ $before == '%s' ]] && choices='", command->name);
    append_choices(out, command->operands);
    buffer_append_text(out, "'\n");
  }
  for_each_option(out, command, bash_choices);
  buffer_append_text(out, "    ;;\n");
}

void manual_write_bash(Buffer *out) {
  buffer_append_text(out,
                     "# bash completion for tfprep.\n"
                     "_tfprep() {\n"
                     "  local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD-1]}\n"
                     "  local name=${COMP_WORDS[*]:1:COMP_CWORD>1} options='' choices=''\n"
                     "  [[ $name == hlo ]] && ((COMP_CWORD > 2)) && name+=\" ${COMP_WORDS[2]}\"\n"
                     "  [[ $before == = ]] && before=${COMP_WORDS[COMP_CWORD-2]}\n"
                     "  [[ $word == = ]] && word=''\n"
                     "  case $name in\n"
                     "  '') options='--help --version' choices='");
  for_each_name(out, false, bash_name);
  buffer_append_text(out, "' ;;\n  hlo) options=--help choices='");
  for_each_name(out, true, bash_name);
  buffer_append_text(out, "' ;;\n");
  for (const Command *const *each = commands; *each; each++) bash_command(out, *each);
  buffer_append_text(out, "  esac\n"
                          "  [[ $word == -* ]] && choices=$options\n"
                          "  mapfile -t COMPREPLY < <(compgen -W \"$choices\" -- \"$word\")\n"
                          "}\n"
                          "complete -o default -F _tfprep tfprep\n");
}

// For a description inside single quotes.
static void append_zsh_text(Buffer *out, const char *text) {
  for (; *text; text++) {
    if (strchr("[]:\\", *text)) buffer_append_byte(out, '\\');
    if (*text == '\'') buffer_append_text(out, "'\\'");
    if (*text == '\'') buffer_append_byte(out, '\'');
    else buffer_append_byte(out, *text);
  }
}

static void zsh_name(Buffer *out, const char *name, const char *summary) {
  buffer_format(out, "\n    '%s:", name);
  append_zsh_text(out, summary);
  buffer_append_byte(out, '\'');
}

static void append_zsh_action(Buffer *out, const char *value) {
  buffer_append_text(out, lists_choices(value) ? ": :(" : ": :_files");
  if (!lists_choices(value)) return;
  append_choices(out, value);
  buffer_append_byte(out, ')');
}

// `joiner` says how a value may be attached to this spelling.
static void zsh_spelling(Buffer *out, const Option *option, Span spelling, const char *joiner) {
  buffer_format(out, " \\\n    '%s%.*s%s[", option->repeats ? "*" : "", SPAN_ARGS(spelling),
                option->value ? joiner : "");
  append_zsh_text(out, option->help);
  buffer_append_byte(out, ']');
  if (option->value) append_zsh_action(out, option->value);
  buffer_append_byte(out, '\'');
}

static void zsh_option(Buffer *out, const Option *option) {
  zsh_spelling(out, option, arena_format(out->arena, "--%s", option->name), "=");
  if (option->letter) zsh_spelling(out, option, (Span){(char[]){'-', option->letter}, 2}, "+");
}

void manual_write_zsh(Buffer *out) {
  buffer_append_text(out, "#compdef tfprep\n\n"
                          "local name=$words[2]\nlocal -a names\n"
                          "if ((CURRENT == 2)); then\n  names=(");
  for_each_name(out, false, zsh_name);
  buffer_append_text(out, ")\nelif [[ $name == hlo ]] && ((CURRENT == 3)); then\n  names=(");
  for_each_name(out, true, zsh_name);
  buffer_append_text(out,
                     ")\nfi\n"
                     "(($#names)) && { _describe command names; return }\n"
                     "[[ $name == hlo ]] && { name+=\" $words[3]\"; shift words; ((CURRENT--)) }\n"
                     "shift words; ((CURRENT--))\n"
                     "case $name in\n");
  for (const Command *const *each = commands; *each; each++) {
    buffer_format(out, "'%s')\n  _arguments -S '*", (*each)->name);
    append_zsh_action(out, strpbrk((*each)->operands, " [") ? NULL : (*each)->operands);
    buffer_append_byte(out, '\'');
    for_each_option(out, *each, zsh_option);
    buffer_append_text(out, " ;;\n");
  }
  buffer_append_text(out, "esac\n");
}
