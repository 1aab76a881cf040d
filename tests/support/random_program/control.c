// Steps with computations of their own, and tuples. They aim at a compiler's buffers: values that
// are passed twice, passed through, swapped, or updated in place.
#include "tests/support/random_program/generator.h"

enum { DEEPEST = 2, MOST_PASSED = 6 };

// Arrays that travel as a tuple. Those from `nested` on, if there are any, form an inner tuple.
typedef struct {
  Term *items[MOST_PASSED];
  size_t count, nested;
} Bundle;

static Bundle draw_bundle(Generator *g, int64_t most) {
  Bundle bundle = {.count = (size_t)draw(g, 1, most), .nested = (size_t)draw(g, 0, 2 * most)};
  for (size_t i = 0; i < bundle.count; i++) bundle.items[i] = any_operand(g, KIND_ARRAY, 0);
  return bundle;
}

static Term *pack(Generator *g, Bundle bundle) {
  if (bundle.nested < bundle.count) {
    Terms inner = {bundle.items + bundle.nested, bundle.count - bundle.nested};
    bundle.items[bundle.nested] = emit(g, HLO_TUPLE, inner);
    bundle.count = bundle.nested + 1;
  }
  return emit(g, HLO_TUPLE, (Terms){bundle.items, bundle.count});
}

// The arrays of a tuple that is packed as `like` is, with its bounds. They join the pool.
static Bundle unpack(Generator *g, Term *tuple, Bundle like) {
  for (size_t i = 0; i < like.count; i++) {
    if (i == like.nested) tuple = emit_element(g, tuple, i, (Bounds){0});
    like.items[i] =
        emit_element(g, tuple, i < like.nested ? i : i - like.nested, like.items[i]->bounds);
    offer(g, like.items[i]);
  }
  return like;
}

static Term *with_bounds(Generator *g, const Term *x, Bounds bounds) {
  Term *copy = arena_copy(g->arena, x, sizeof *x);
  copy->bounds = bounds;
  return copy;
}

// One of the latest results, in the shape of `like`.
static Term *recent_like(Generator *g, const Term *like, size_t age) {
  const TermVec *pool = &g->frame->pool;
  Term *x = age < pool->count
                ? conformed(g, pool->items[pool->count - 1 - age], term_type(like), term_dims(like))
                : NULL;
  return x ? x : operand_of_shape(g, term_type(like), term_dims(like), 0);
}

Term *step_tuple(Generator *g) {
  Bundle bundle = draw_bundle(g, 3);
  Term *tuple = pack(g, bundle);
  unpack(g, one_in(g, 4) ? emit(g, HLO_OPT_BARRIER, TERMS(tuple)) : tuple, bundle);
  return NULL;
}

static bool is_within(Bounds bounds, Bounds limit) {
  return bounds.magnitude <= limit.magnitude && bounds.error <= limit.error &&
         (limit.error > 0 || bounds.fraction_bits <= limit.fraction_bits);
}

// What a loop's variable keeps to in every turn.
static Bounds draw_invariant(Generator *g, const Term *initial) {
  Bounds bounds = initial->bounds;
  ElementType type = term_type(initial);
  bounds.is_computed = term_is(initial, KIND_INEXACT);
  if (!term_is(initial, KIND_FLOAT) || type_bits(type) < 16 || !meets(initial, NEED_MODERATE))
    return bounds;
  bounds.magnitude = fmax(bounds.magnitude, 8);
  if (type_bits(type) >= 32 && (bounds.error > 0 || one_in(g, 3)))
    bounds.error = fmax(bounds.error, 256 * type_epsilon(type) * bounds.magnitude);
  return bounds;
}

// Rounds, shrinks and clamps `x` until it keeps to a loop variable's bounds, or else gives NULL.
static Term *kept_within(Generator *g, Term *x, Bounds limit) {
  if (is_within(x->bounds, limit)) return x;
  if (!term_is(x, KIND_FLOAT) || type_bits(term_type(x)) < 16 || !meets(x, NEED_MODERATE))
    return NULL;
  if (x->bounds.error > limit.error && limit.error > 0) {
    double scale = exp2(floor(log2(limit.error / x->bounds.error)) - 1);
    x = emit_arithmetic(g, HLO_MULTIPLY, x, emit_filled(g, term_type(x), term_dims(x), scale));
  } else if (x->bounds.error == 0 && x->bounds.fraction_bits > limit.fraction_bits) {
    x = emit(g, HLO_FLOOR, TERMS(x));
    x->bounds = (Bounds){ceil(x->bounds.magnitude), .is_computed = true};
  }
  if (x->bounds.magnitude > limit.magnitude) x = emit_clamp(g, -8, x, 8);
  return is_within(x->bounds, limit) ? x : NULL;
}

static Term *next_value(Generator *g, Term *state, size_t age) {
  Term *next = state;
  if (term_rank(state) > 0 && one_in(g, 3)) {
    next = emit_dynamic_update(g, state);
  } else if (!one_in(g, 5)) {
    next = recent_like(g, state, age);
    if (term_is(state, KIND_NUMBER) && meets(state, NEED_MODERATE) && meets(next, NEED_MODERATE) &&
        !one_in(g, 3))
      next = emit_arithmetic(g, HLO_ADD, state, next);
  }
  next = kept_within(g, next, state->bounds);
  return next ? next : state;
}

// The state is the variables, then the counter and its limit. With `swaps`, the first two
// variables have one shape and one set of bounds.
static HloComputation *loop_body(Generator *g, const Shape *shape, Bundle like, bool swaps) {
  frame_open(g);
  Bundle state = unpack(g, emit_parameter(g, shape, (Bounds){0}), like);
  size_t count = state.count - 2;
  g->frame->counter = state.items[count];
  g->frame->pool.count -= 2;
  take_steps(g, draw(g, 0, 5));
  Bundle next = state;
  for (size_t i = 0; i < count; i++)
    next.items[i] =
        swaps && i < 2 && one_in(g, 2) ? state.items[i] : next_value(g, state.items[i], i);
  if (swaps) {
    Term *first = next.items[0];
    next.items[0] = next.items[1];
    if (!one_in(g, 5)) next.items[1] = first;
  }
  next.items[count] =
      emit(g, HLO_ADD, TERMS(state.items[count], emit_filled(g, TYPE_S32, NO_INTS, 1)));
  return frame_close(g, pack(g, next));
}

static HloComputation *loop_condition(Generator *g, const Shape *shape, Bundle like,
                                      int64_t turns) {
  frame_open(g);
  Bundle state = unpack(g, emit_parameter(g, shape, (Bounds){0}), like);
  Term *limit =
      turns < 0 ? state.items[state.count - 1] : emit_filled(g, TYPE_S32, NO_INTS, (double)turns);
  return frame_close(g, emit_compare(g, COMPARE_LT, state.items[state.count - 2], limit));
}

Term *step_loop(Generator *g) {
  if (g->frame->depth >= DEEPEST) return NULL;
  Bundle state = draw_bundle(g, MOST_PASSED - 2);
  bool swaps = state.count > 1 && one_in(g, 2);
  if (swaps)
    state.items[1] = operand_of_shape(g, term_type(state.items[0]), term_dims(state.items[0]), 0);
  for (size_t i = 0; i < state.count; i++)
    state.items[i] = with_bounds(g, state.items[i], draw_invariant(g, state.items[i]));
  if (swaps)
    state.items[0]->bounds = state.items[1]->bounds =
        bounds_join(state.items[0]->bounds, state.items[1]->bounds);
  state.items[state.count++] = emit_filled(g, TYPE_S32, NO_INTS, 0);
  Term *limit = operand_of_shape(g, TYPE_S32, NO_INTS, 0);
  state.items[state.count++] = emit(g, HLO_AND, TERMS(limit, emit_filled(g, TYPE_S32, NO_INTS, 3)));
  Term *start = pack(g, state);
  HloComputation *callees[2];
  callees[WHILE_CONDITION] = loop_condition(g, start->instruction->shape, state, draw(g, -2, 5));
  callees[WHILE_BODY] = loop_body(g, start->instruction->shape, state, swaps);
  Term *loop = emit_start(g, HLO_WHILE, TERMS(start));
  hlo_set_callees(loop->instruction, callees, 2);
  emit_finish(g, loop, NULL);
  size_t offered = g->frame->pool.count;
  Bundle last = unpack(g, loop, state);
  g->frame->pool.count = offered;
  for (size_t i = 0; i < last.count - 1 - one_in(g, 2); i++) offer(g, last.items[i]);
  return NULL;
}

// Ends a branch or a function with arrays shaped as `results`, whose bounds grow to cover them.
static HloComputation *close_with_results(Generator *g, Bundle *results, bool is_bare) {
  take_steps(g, draw(g, 0, 4));
  Bundle own = *results;
  for (size_t i = 0; i < own.count; i++) {
    own.items[i] = recent_like(g, results->items[i], i);
    results->items[i]->bounds = bounds_join(results->items[i]->bounds, own.items[i]->bounds);
  }
  return frame_close(g, is_bare ? own.items[0] : pack(g, own));
}

static Bundle draw_results(Generator *g, bool is_bare) {
  Bundle results = draw_bundle(g, is_bare ? 1 : 3);
  for (size_t i = 0; i < results.count; i++)
    results.items[i] = with_bounds(g, results.items[i], (Bounds){0});
  return results;
}

static void offer_results(Generator *g, Term *made, Bundle results, bool is_bare) {
  made->bounds = results.items[0]->bounds;
  emit_finish(g, made, NULL);
  if (is_bare) offer(g, made);
  else unpack(g, made, results);
}

Term *step_conditional(Generator *g) {
  if (g->frame->depth >= DEEPEST) return NULL;
  bool is_indexed = one_in(g, 3), is_bare = one_in(g, 3);
  size_t count = is_indexed ? (size_t)draw(g, 1, 3) : 2;
  Term *operands[4];
  operands[0] = is_indexed ? index_operand(g, TYPE_S32, NO_INTS, (int64_t)count - 1)
                           : operand_of_shape(g, TYPE_PRED, NO_INTS, 0);
  Bundle results = draw_results(g, is_bare);
  HloComputation *branches[3];
  for (size_t i = 0; i < count; i++) {
    Bundle given = draw_bundle(g, 3);
    bool is_packed = !one_in(g, 3);
    Term *operand = operands[i + 1] = is_packed ? pack(g, given) : given.items[0];
    frame_open(g);
    Term *parameter = emit_parameter(g, operand->instruction->shape, operand->bounds);
    if (is_packed) unpack(g, parameter, given);
    else offer(g, parameter);
    branches[i] = close_with_results(g, &results, is_bare);
  }
  Term *conditional = emit_start(g, HLO_CONDITIONAL, (Terms){operands, count + 1});
  hlo_set_callees(conditional->instruction, branches, count);
  offer_results(g, conditional, results, is_bare);
  return NULL;
}

// A second call takes the arguments reversed along an axis, which keeps their bounds.
Term *step_call(Generator *g) {
  if (g->frame->depth >= DEEPEST) return NULL;
  bool is_bare = one_in(g, 2);
  Bundle given = draw_bundle(g, 3), results = draw_results(g, is_bare);
  frame_open(g);
  for (size_t i = 0; i < given.count; i++)
    offer(g, emit_parameter(g, given.items[i]->instruction->shape, given.items[i]->bounds));
  HloComputation *callee = close_with_results(g, &results, is_bare);
  for (int64_t calls = draw(g, 1, 2); calls > 0; calls--) {
    Term *call = emit_start(g, HLO_CALL, (Terms){given.items, given.count});
    hlo_set_callees(call->instruction, &callee, 1);
    offer_results(g, call, results, is_bare);
    for (size_t i = 0; i < given.count; i++)
      if (term_rank(given.items[i]) > 0)
        given.items[i] = emit_along(g, HLO_REVERSE, TERMS(given.items[i]), INTS(0));
  }
  return NULL;
}
