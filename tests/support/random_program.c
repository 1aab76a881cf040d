// A program is a run of random steps, each over the results of earlier ones. What no later step
// needs is returned, so that nearly all of it is checked.
#include "tests/support/random_program/generator.h"

static const struct {
  RandomStep *take;
  int64_t weight;
} steps[] = {
    {step_integer, 10},
    {step_arithmetic, 14},
    {step_function, 7},
    {step_stepwise, 3},
    {step_edge_function, 4},
    {step_compare, 3},
    {step_select, 4},
    {step_convert, 6},
    {step_bitcast, 2},
    {step_complex, 1},
    {step_scale_and_shift, 4},
    {step_broadcast, 3},
    {step_reshape, 4},
    {step_transpose, 4},
    {step_slice, 4},
    {step_pad, 3},
    {step_concatenate, 3},
    {step_reverse, 2},
    {step_iota, 1},
    {step_dynamic_slice, 3},
    {step_dynamic_update, 3},
    {step_gather, 3},
    {step_scatter, 3},
    {step_reduce, 6},
    {step_argmax, 2},
    {step_reduce_window, 3},
    {step_select_and_scatter, 1},
    {step_sort, 2},
    {step_top_k, 1},
    {step_dot, 6},
    {step_convolution, 4},
    {step_loop, 4},
    {step_conditional, 3},
    {step_call, 2},
    {step_tuple, 1},
};

void take_steps(Generator *g, int64_t count) {
  int64_t total = 0;
  for (size_t i = 0; i < COUNT_OF(steps); i++) total += steps[i].weight;
  for (; count > 0; count--) {
    size_t chosen = 0;
    for (int64_t left = draw(g, 1, total); left > steps[chosen].weight; chosen++)
      left -= steps[chosen].weight;
    offer(g, steps[chosen].take(g));
  }
}

static void mark_needed(bool *needed, const HloInstruction *instruction) {
  if (needed[instruction->index]) return;
  needed[instruction->index] = true;
  for (size_t i = 0; i < instruction->operand_count; i++)
    mark_needed(needed, instruction->operands[i]);
}

// A few values stay dead, and a few are returned though they are parameters, or used, or returned.
static TermVec choose_results(Generator *g) {
  TermVec results = g->final_results, pool = g->frame->pool;
  bool *needed = NEW_ARRAY(g->arena, bool, g->frame->computation->instructions.count);
  for (size_t i = pool.count; i-- > 0;) {
    Term *x = pool.items[i];
    if (results.count && needed[x->instruction->index] != one_in(g, 12)) continue;
    mark_needed(needed, x->instruction);
    vec_push(g->arena, &results, x);
    if (one_in(g, 12)) vec_push(g->arena, &results, x);
  }
  return results;
}

static Term *emit_root(Generator *g, TermVec results) {
  if (results.count == 1 && one_in(g, 2)) return results.items[0];
  if (one_in(g, 4)) {
    size_t outer = (size_t)draw(g, 0, (int64_t)results.count - 1);
    results.items[outer] =
        emit(g, HLO_TUPLE, (Terms){results.items + outer, results.count - outer});
    results.count = outer + 1;
  }
  return emit(g, HLO_TUPLE, TERMS_OF(results));
}

RandomProgram random_program(Arena *arena, uint64_t seed, RandomProgramOptions options) {
  Generator generator = {arena, seed, options, hlo_module_new(arena, SPAN("random"))};
  Generator *g = &generator;
  g->state = draw_word(g);
  frame_open(g);
  take_steps(g, options.steps ? (int64_t)options.steps : draw(g, 3, 24));
  while (!g->frame->pool.count) take_steps(g, 1);
  TermVec results = choose_results(g);
  // Both runs may be off, each to its own side.
  Tolerance *tolerances = NEW_ARRAY(arena, Tolerance, results.count);
  for (size_t i = 0; i < results.count; i++)
    tolerances[i] =
        (Tolerance){2 * results.items[i]->bounds.error, 2 * results.items[i]->relative_error};
  hlo_module_finish(g->module, frame_close(g, emit_root(g, results)));
  return (RandomProgram){g->module, {g->arguments.items, g->arguments.count}, tolerances};
}

static bool elements_agree(ElementType type, const uint8_t *a, const uint8_t *b,
                           Tolerance tolerance) {
  if (!type_is(type, KIND_FLOAT)) return memcmp(a, b, type_size(type)) == 0;
  double expected = element_load_double(type, a), actual = element_load_double(type, b);
  if (!isfinite(expected)) return isnan(expected) ? isnan(actual) : expected == actual;
  return fabs(actual - expected) <= tolerance.absolute + tolerance.relative * fabs(expected);
}

static const char *element_text(Arena *arena, ElementType type, const uint8_t *element) {
  if (type_is(type, KIND_FLOAT))
    return arena_format(arena, "%.17g", element_load_double(type, element)).data;
  return arena_format(arena, "%lld", (long long)element_load_int(type, element)).data;
}

const char *random_program_mismatch(const RandomProgram *program, Literals expected,
                                    Literals actual) {
  Arena *arena = program->module->arena;
  if (expected.count != actual.count)
    return arena_format(arena, "there are %zu results, not %zu", actual.count, expected.count).data;
  for (size_t i = 0; i < expected.count; i++) {
    const Literal *a = expected.items[i], *b = actual.items[i];
    const char *shape = shape_string(arena, a->shape);
    if (!shape_compatible(a->shape, b->shape))
      return arena_format(arena, "result %zu is %s, not %s", i, shape_string(arena, b->shape),
                          shape)
          .data;
    ElementType part = type_component(a->shape->type);
    for (size_t at = 0; at < literal_byte_size(a); at += type_size(part))
      if (!elements_agree(part, a->data + at, b->data + at, program->tolerances[i]))
        return arena_format(arena, "element %zu of result %zu, %s, is %s, not %s within %g",
                            at / type_size(a->shape->type), i, shape,
                            element_text(arena, part, b->data + at),
                            element_text(arena, part, a->data + at),
                            program->tolerances[i].absolute)
            .data;
  }
  return NULL;
}
