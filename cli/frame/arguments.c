// Options may stand anywhere, as --name VALUE, --name=VALUE, -n VALUE or -nVALUE; "--" ends them.
// Unlike getopt_long this takes no abbreviations, which a later option could make ambiguous.
#include <inttypes.h>
#include <strings.h>

#include "base/format/number.h"
#include "base/report/suggest.h"
#include "cli/frame/command.h"

static const char *take_word(Words *rest) {
  if (rest->count == 0) return NULL;
  rest->count--;
  return *rest->items++;
}

bool hint_at_help(const Invocation *call) {
  Diagnostic *error = call->context->last_diagnostic;
  if (call->context->status == STATUS_USAGE && error && !error->hints.count)
    report_hint(call->context, error, "see tfprep %s --help", call->command->name);
  return false;
}

bool usage_error(const Invocation *call, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  Span message = arena_vformat(call->arena, format, arguments);
  va_end(arguments);
  report_usage(call->context, "%s", message.data);
  return hint_at_help(call);
}

// `name` is a long name, or one letter if `is_short`.
static const Option *find_option(const Invocation *call, Span name, bool is_short,
                                 Suggestions *near) {
  const Option *const *lists[] = {call->command->options, common_options};
  for (size_t i = 0; i < COUNT_OF(lists); i++) {
    for (const Option *const *each = lists[i]; each && *each; each++) {
      if (is_short ? (*each)->letter == name.data[0] : span_is(name, (*each)->name)) return *each;
      suggest_offer(near, arena_format(call->arena, "--%s", (*each)->name));
    }
  }
  return NULL;
}

static bool is_allowed(const Option *option, const char *value) {
  Span choices = span_of(option->value);
  if (!span_contains(choices, SPAN("|"))) return true;
  while (choices.size)
    if (span_is(span_split(&choices, '|'), value)) return true;
  return false;
}

static bool add_option(Invocation *call, const Option *option, const char *value) {
  if (!value) return usage_error(call, "--%s needs a value: %s", option->name, option->value);
  if (!is_allowed(option, value))
    return usage_error(call, "--%s takes %s, not %s", option->name, option->value,
                       quoted(call->context, span_of(value)));
  if (option->value && !option->repeats && option_given(call, option))
    return usage_error(call, "--%s is given twice", option->name);
  vec_push(call->arena, &call->options, (GivenOption){option, value});
  return true;
}

static bool add_flag(Invocation *call, const Option *option, const char *attached) {
  if (attached && !option->takes_truth)
    return usage_error(call, "--%s takes no value", option->name);
  if (!attached || strcasecmp(attached, "true") == 0 || strcmp(attached, "1") == 0)
    return add_option(call, option, "");
  return strcasecmp(attached, "false") == 0 || strcmp(attached, "0") == 0 ||
         usage_error(call, "--%s is true or false, not %s", option->name,
                     quoted(call->context, span_of(attached)));
}

static bool parse_option(Invocation *call, const char *word, Words *rest) {
  bool is_short = word[1] != '-';
  Span spelling = span_take(span_of(word), is_short ? 2 : strcspn(word, "="));
  const char *attached = word[spelling.size] ? word + spelling.size + !is_short : NULL;
  Suggestions near = {.typed = spelling};
  const Option *option = find_option(call, span_drop(spelling, is_short ? 1 : 2), is_short, &near);
  if (!option) {
    usage_error(call, "%s has no option %s", call->command->name, quoted(call->context, spelling));
    suggest_hint(call->context, call->context->last_diagnostic, &near);
    return false;
  }
  if (option->value) return add_option(call, option, attached ? attached : take_word(rest));
  return add_flag(call, option, attached);
}

static bool check_operands(const Invocation *call) {
  const Command *command = call->command;
  if (call->operands.count < command->least_operands)
    return usage_error(call, "%s needs %s", command->name, command->operands);
  if (call->operands.count > command->most_operands)
    return usage_error(call, "%s is one argument too many for %s",
                       quoted(call->context, span_of(call->operands.items[command->most_operands])),
                       command->name);
  return true;
}

bool parse_arguments(Invocation *call, Words words) {
  bool takes_options = true;
  for (const char *word; (word = take_word(&words));) {
    if (takes_options && strcmp(word, "--") == 0) takes_options = false;
    else if (!takes_options || word[0] != '-' || !is_letter(word[word[1] == '-' ? 2 : 1]))
      vec_push(call->arena, &call->operands, word);
    else if (!parse_option(call, word, &words)) return false;
  }
  return option_given(call, &help_option) || check_operands(call);
}

const char *option_value(const Invocation *call, const Option *option) {
  for (size_t i = 0; i < call->options.count; i++)
    if (call->options.items[i].option == option) return call->options.items[i].value;
  return NULL;
}

bool option_integer(const Invocation *call, const Option *option, int64_t least, int64_t *value) {
  const char *text = option_value(call, option);
  if (!text || (parse_int64(span_of(text), value) && *value >= least)) return true;
  return usage_error(call, "--%s takes a whole number from %" PRId64 " up, not %s", option->name,
                     least, quoted(call->context, span_of(text)));
}
