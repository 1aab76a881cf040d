// Choosing passes by name, and running them.
#include "driver/optimize.h"

#include "base/report/suggest.h"

static bool refuse_name(Arena *arena, Span name) {
  Context *context = arena_context(arena);
  Diagnostic *error = report_usage(context, "there is no pass %s", quoted(context, name));
  Passes all = hlo_back_end_passes();
  Suggestions suggestions = {.typed = name};
  Buffer names = {.arena = arena};
  for (size_t i = 0; i < all.count; i++) {
    suggest_offer(&suggestions, span_of(all.items[i]->name));
    buffer_format(&names, "%s%s", i ? ", " : "", all.items[i]->name);
  }
  if (!suggest_hint(context, error, &suggestions))
    report_hint(context, error, "the passes are %s", buffer_text(&names));
  return false;
}

bool driver_choose_passes(Arena *arena, const char *names, Passes *passes) {
  *passes = hlo_simplifying_passes();
  if (!names) return true;
  Vec(const Pass *) chosen = {0};
  Span rest = span_of(names);
  do {
    Span name = span_trim(span_split(&rest, ','));
    const Pass *pass = hlo_find_pass(name);
    if (!pass) return refuse_name(arena, name);
    vec_push(arena, &chosen, pass);
  } while (rest.size);
  *passes = (Passes){chosen.items, chosen.count};
  return true;
}

HloModule *driver_optimize(Arena *arena, const HloModule *module, Passes passes,
                           PassOptions options) {
  const Context *context = arena_context(arena);
  context_begin_stage(context, "passes", hlo_instruction_count(module));
  HloModule *result = hlo_run_passes(arena, module, passes, options);
  context_end_stage(context, result ? hlo_instruction_count(result) : 0, 0);
  return result;
}
