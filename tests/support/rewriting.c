#include "tests/support/rewriting.h"

#include <math.h>

#include "hlo/analysis/loops.h"
#include "hlo/eval/eval.h"
#include "hlo/load.h"

// Reals lie between 0.25 and 1.25 or, if `has_signs`, as far below zero; integers between -3
// and 12.
static const Literal *made_up(Arena *arena, const Shape *shape, bool has_signs, uint32_t *state) {
  void *data;
  const Literal *literal = literal_new(arena, shape, &data);
  for (size_t i = 0; i < literal->count; i++) {
    *state = *state * 1664525 + 1013904223;
    double fraction = (*state >> 16) / 65536.0, sign = has_signs && *state & 0x8000 ? -1 : 1;
    double value =
        type_is(shape->type, KIND_FLOAT) ? sign * (fraction + 0.25) : floor(fraction * 16) - 3;
    element_store_double(type_component(shape->type), (char *)data + i * type_size(shape->type),
                         shape->type == TYPE_PRED ? fraction < 0.5 : value);
  }
  return literal;
}

static HloModule *load(Arena *arena, const char *text) {
  Context *context = arena_context(arena);
  const char *format =
      "add_f32 { a = f32[] parameter(0)  b = f32[] parameter(1)  ROOT r = add(a, b) }\n"
      "max_f32 { a = f32[] parameter(0)  b = f32[] parameter(1)  ROOT r = maximum(a, b) }\n";
  bool is_bare = !strstr(text, "ENTRY");
  text = arena_format(arena, "%s%s%s%s", format, is_bare ? "ENTRY e {\n" : "", text,
                      is_bare ? "\n}" : "")
             .data;
  HloModule *module = hlo_load(arena, text_source(context, "case", text), (HloLoadOptions){0},
                               (HloVerifyOptions){.strict = true});
  uint32_t state = 1;
  for (size_t c = 0; module && c < module->computations.count; c++) {
    const HloComputation *computation = module->computations.items[c];
    for (size_t i = 0; i < computation->instructions.count; i++) {
      HloInstruction *made = computation->instructions.items[i];
      if (hlo_literal(made) && hlo_literal(made)->elided)
        hlo_set(made, ATTR_LITERAL,
                (HloValue){.literal = made_up(arena, made->shape, false, &state)});
    }
    module->first_elided = NULL;
  }
  return module;
}

static void print_expression(Buffer *out, const HloInstruction *made) {
  bool is_inner = made->parent != made->parent->module->entry;
  if (made->opcode == HLO_BROADCAST && !shape_rank(hlo_operand_shape(made, 0)))
    made = made->operands[0];
  if (made->opcode == HLO_CONSTANT) {
    buffer_append_byte(out, 'c');
  } else if (made->opcode == HLO_PARAMETER) {
    buffer_append(out, made->name);
  } else if (is_inner && hlo_variable_read(made) >= 0) {
    buffer_format(out, "v%d", (int)hlo_variable_read(made));
  } else {
    buffer_append_text(out, made->opcode == HLO_GET_TUPLE_ELEMENT ? "get"
                                                                  : hlo_opcode_name(made->opcode));
    for (size_t i = 0; i < made->operand_count; i++) {
      buffer_append_byte(out, i ? ',' : '(');
      print_expression(out, made->operands[i]);
    }
    buffer_append_text(out, made->operand_count ? ")" : "()");
  }
  size_t shown = made->opcode == HLO_CONDITIONAL ? made->callee_count : made->opcode == HLO_WHILE;
  for (size_t i = 0; i < shown; i++) {
    buffer_append_byte(out, '{');
    print_expression(out, made->callees[i]->root);
    buffer_append_byte(out, '}');
  }
}

// The counts of the opcodes that `expected` names, in its form.
static void print_counts(Buffer *out, const HloModule *module, Span expected) {
  buffer_append(out, span_split(&expected, ' '));
  while (expected.size) {
    Span item = span_split(&expected, ' '), name = span_split(&item, '=');
    size_t count = 0;
    for (size_t c = 0; c < module->computations.count; c++) {
      const HloComputation *computation = module->computations.items[c];
      for (size_t i = 0; i < computation->instructions.count; i++)
        count += computation->instructions.items[i]->opcode == hlo_opcode_from_name(name);
    }
    buffer_format(out, " %.*s=%zu", SPAN_ARGS(name), count);
  }
}

static bool are_close(const Literal *a, const Literal *b, bool strict_math) {
  if (literal_equal(a, b)) return true;
  if (strict_math || !type_is(a->shape->type, KIND_FLOAT) || !shape_compatible(a->shape, b->shape))
    return false;
  for (size_t i = 0; i < a->count; i++) {
    double x = literal_double(a, i), y = literal_double(b, i);
    if (x != y && !(isnan(x) && isnan(y)) && !(fabs(x - y) <= 2e-5 * (1 + fabs(x)))) return false;
  }
  return true;
}

static bool run_alike(const HloModule *before, const HloModule *after, bool strict_math) {
  enum { RUNS = 4 };
  Arena *arena = before->arena;
  Shapes shapes = hlo_run_parameters(arena, before);
  const Literal **arguments = NEW_ARRAY(arena, const Literal *, shapes.count);
  for (uint32_t run = 0, state = 7; run < RUNS; run++) {
    for (size_t i = 0; i < shapes.count; i++)
      arguments[i] = made_up(arena, shapes.items[i], true, &state);
    RunRequest request = {{arguments, shapes.count}, .seed = 1};
    Literals expected, actual;
    if (!hlo_run(arena, before, request, &expected) || !hlo_run(arena, after, request, &actual))
      return false;
    for (size_t i = 0; i < expected.count; i++)
      if (!are_close(expected.items[i], actual.items[i], strict_math)) return false;
  }
  return true;
}

static void note_change(void *state, const Pass *pass, size_t change_count) {
  (void)change_count;
  if (pass != &dead_pass) *(const Pass **)state = pass;
}

// What is wrong, or NULL.
static const char *judge(Arena *arena, Passes passes, RewriteCase given) {
  const Pass *changer = NULL;
  PassOptions options = {given.strict_math, .verifies = true, .note = note_change,
                         .state = (void *)&changer};
  const HloModule *before = load(arena, given.module);
  const HloModule *after = before ? hlo_run_passes(arena, before, passes, options) : NULL;
  if (!after) return rendered_diagnostics(arena_context(arena));
  if (!given.expected)
    return changer ? arena_format(arena, "%s changes it", changer->name).data : NULL;
  if (!run_alike(before, after, given.strict_math)) return "its results differ";
  Buffer form = {.arena = arena};
  if (given.expected[0] == '*') print_counts(&form, after, span_of(given.expected));
  else print_expression(&form, after->entry->root);
  if (!span_is(buffer_span(&form), given.expected))
    return arena_format(arena, "it becomes %s", buffer_text(&form)).data;
  changer = NULL;
  hlo_run_passes(arena, after, passes, options);
  return changer ? arena_format(arena, "%s has more to do", changer->name).data : NULL;
}

void check_rewrites(Context *context, Passes passes, const RewriteCase *cases, size_t count) {
  size_t failures = 0;
  for (size_t i = 0; i < count; i++) {
    ReportMark mark = report_mark(context);
    const char *fault = judge(context->arena, passes, cases[i]);
    if (fault)
      print_error("case %zu (%s): %s\n", i, cases[i].expected ? cases[i].expected : "unchanged",
                  fault);
    failures += fault != NULL;
    report_rewind(context, mark);
  }
  assert_int_equal(failures, 0);
}
