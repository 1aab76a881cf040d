// Builds the modules of a table of verdicts, and judges them all before it fails.
#include "tests/support/verdicts.h"

#include "hlo/load.h"

static const char library[] =
    "sum { x = f32[] parameter(0)  y = f32[] parameter(1)  ROOT r = f32[] add(x, y) }\n"
    "less { x = f32[] parameter(0)  y = f32[] parameter(1)\n"
    "  ROOT r = pred[] compare(x, y), direction=LT }\n"
    "pair_less { x = f32[] parameter(0)  y = f32[] parameter(1)\n"
    "  i = s32[] parameter(2)  j = s32[] parameter(3)\n"
    "  ROOT r = pred[] compare(x, y), direction=LT }\n"
    "last_pair { x = f32[] parameter(0)  i = s32[] parameter(1)\n"
    "  y = f32[] parameter(2)  j = s32[] parameter(3)  ROOT r = (f32[], s32[]) tuple(y, j) }\n"
    "sum_twice { x = f32[] parameter(0)  y = f32[] parameter(1)  s = f32[] add(x, y)\n"
    "  ROOT r = (f32[], f32[]) tuple(s, s) }\n"
    "flip { x = f32[] parameter(0)  ROOT r = f32[] negate(x) }\n"
    "flip_matrix { x = f32[2,3]{1,0} parameter(0)  ROOT r = f32[2,3]{1,0} negate(x) }\n"
    "finite { x = f32[] parameter(0)  ROOT r = pred[] is-finite(x) }\n";

static bool is_judged(Context *context, const HloModule *module, HloVerifyOptions options,
                      bool passes, const char *fragment) {
  ReportMark mark = report_mark(context);
  bool passed = hlo_verify(context, module, options);
  const char *said = rendered_diagnostics(context);
  const Diagnostic *first = context->first_diagnostic;
  bool right = passed == passes && (fragment ? first && strstr(first->message, fragment) : !first);
  if (!right) print_error("expected: %s\n%s", fragment ? fragment : "no diagnostics", said);
  report_rewind(context, mark);
  return right;
}

bool has_verdict(Context *context, const char *module, HloVerifyOptions options,
                 const char *verdict) {
  ReportMark mark = report_mark(context);
  const HloModule *loaded = hlo_load_unverified(
      context->arena, text_source(context, "case.hlo", module), (HloLoadOptions){0});
  if (!loaded) print_error("%s", rendered_diagnostics(context));
  report_rewind(context, mark);
  if (!loaded) return false;
  if (!verdict || *verdict != '?') return is_judged(context, loaded, options, !verdict, verdict);
  HloVerifyOptions strict = options;
  strict.strict = true;
  return is_judged(context, loaded, options, true, verdict + 1) &&
         is_judged(context, loaded, strict, false, verdict + 1);
}

static const char *module_of(Context *context, const InferCase *item) {
  Buffer text = {.arena = context->arena};
  buffer_format(&text, "HloModule test\n%sENTRY main {\n", library);
  Span rest = span_of(item->parameters);
  for (int number = 0; rest.size; number++) {
    Span shape = span_split(&rest, ';');
    buffer_format(&text, "  %c = %.*s parameter(%d)\n", 'a' + number, SPAN_ARGS(shape), number);
  }
  buffer_format(&text, "  result = %s\n}\n", item->instruction);
  return buffer_text(&text);
}

void assert_infer_cases(Context *context, HloVerifyOptions options, const InferCase *cases,
                        size_t count) {
  size_t failures = 0;
  for (size_t i = 0; i < count; i++) {
    if (has_verdict(context, module_of(context, &cases[i]), options, cases[i].verdict)) continue;
    print_error("in the case: %s | %s\n\n", cases[i].parameters, cases[i].instruction);
    failures++;
  }
  assert_int_equal(failures, 0);
}

void assert_edit_cases(Context *context, HloVerifyOptions options, const char *module,
                       const EditCase *cases, size_t count) {
  assert_true(has_verdict(context, module, options, ACCEPTED));
  size_t failures = 0;
  for (size_t i = 0; i < count; i++) {
    const char *site = strstr(module, cases[i].from);
    assert_non_null(site);
    Span edited = arena_format(context->arena, "%.*s%s%s", (int)(site - module), module,
                               cases[i].to, site + strlen(cases[i].from));
    if (has_verdict(context, edited.data, options, cases[i].verdict)) continue;
    print_error("in the case: %s -> %s\n\n", cases[i].from, cases[i].to);
    failures++;
  }
  assert_int_equal(failures, 0);
}
