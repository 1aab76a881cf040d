#include "driver/option.h"

bool refuse_value(Arena *arena, Span value, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  Span rule = arena_vformat(arena, format, arguments);
  va_end(arguments);
  Context *context = arena_context(arena);
  report_usage(context, "%s, not %s", rule.data, quoted(context, value));
  return false;
}

bool refuse_option(Arena *arena, Suggestions *near) {
  Context *context = arena_context(arena);
  Diagnostic *error = report_usage(context, "there is no option %s", quoted(context, near->typed));
  suggest_hint(context, error, near);
  return false;
}

bool set_flag(Arena *arena, const char *name, const char *value, bool *flag) {
  *flag = true;
  return !span_of(value).size || refuse_value(arena, span_of(value), "%s takes no value", name);
}
