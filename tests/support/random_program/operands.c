// Where a step's operands come from: earlier results, reshaped and converted if need be, or new
// parameters and constants.
#include "tests/support/random_program/generator.h"

enum { MOST_ELEMENTS = 20000, MOST_ARGUMENTS = 24, LARGEST_MODERATE = 4096 };

typedef enum { FILL_WHOLE, FILL_QUARTERS, FILL_FULL_PRECISION, FILL_EDGES } Filling;

static uint64_t draw_integer(Generator *g, ElementType type, Filling filling) {
  uint64_t top = (uint64_t)1 << (type_bits(type) - 1), bits = (uint64_t)type_bits(type);
  const uint64_t edges[] = {0, 1, 2, UINT64_MAX, top, top - 1, top + 1, bits, bits - 1, bits + 1};
  if (type == TYPE_PRED) return draw_word(g) & 1;
  if (filling == FILL_EDGES) return DRAW_FROM(g, edges);
  return filling == FILL_FULL_PRECISION ? draw_word(g) : (uint64_t)draw(g, -4, 9);
}

static double draw_edge(Generator *g, ElementType type) {
  static const double finite[] = {0,   0,     0.5,   1,       1.5,    2.5,    3,      1e-3, 20,
                                  100, 127.5, 255.5, 32768.5, 0x1p31, 0x1p32, 0x1p63, 1e30};
  double value = fmin(DRAW_FROM(g, finite), type_largest_finite(type));
  if (g->options.non_finite && one_in(g, 4)) value = one_in(g, 2) ? NAN : INFINITY;
  return one_in(g, 2) ? -value : value;
}

static double draw_real(Generator *g, ElementType type, Filling filling) {
  if (type == TYPE_F8E8M0FNU) return ldexp(1, (int)draw(g, -2, 2));
  if (filling == FILL_WHOLE) return (double)draw(g, -3, 3);
  if (filling == FILL_QUARTERS) return (double)draw(g, -8, 8) / 4;
  if (filling == FILL_EDGES) return draw_edge(g, type);
  return ldexp((double)(draw_word(g) >> 11), -51) - 2;
}

static const Literal *draw_literal(Generator *g, ElementType type, Ints dims, unsigned needs) {
  static const Filling fillings[] = {FILL_WHOLE,          FILL_WHOLE, FILL_QUARTERS, FILL_QUARTERS,
                                     FILL_FULL_PRECISION, FILL_EDGES, FILL_EDGES};
  Filling filling = DRAW_FROM(g, fillings);
  bool is_moderate =
      type_is(type, KIND_COMPLEX) || (type_is(type, KIND_FLOAT) && needs & NEED_MODERATE);
  if (filling == FILL_EDGES && is_moderate) filling = FILL_FULL_PRECISION;
  void *data;
  const Literal *literal = literal_new(g->arena, shape_array(g->arena, type, dims), &data);
  ElementType part = type_component(type);
  for (size_t at = 0; at < literal_byte_size(literal); at += type_size(part)) {
    if (type_is(part, KIND_FLOAT))
      element_store_double(part, (char *)data + at, draw_real(g, part, filling));
    else element_store_int(part, (char *)data + at, (int64_t)draw_integer(g, part, filling));
  }
  return literal;
}

static Bounds measure(const Literal *literal) {
  Bounds bounds = {0};
  ElementType type = literal->shape->type, part = type_component(type);
  if (!type_is(part, KIND_FLOAT)) return bounds;
  for (size_t at = 0; at < literal_byte_size(literal); at += type_size(part)) {
    double value = element_load_double(part, literal->data + at);
    bounds.magnitude = isfinite(value) ? fmax(bounds.magnitude, fabs(value)) : INFINITY;
    while (isfinite(value) && fmod(value, ldexp(1, -bounds.fraction_bits)) != 0)
      bounds.fraction_bits++;
  }
  if (part != type) bounds.magnitude *= 1.5; // The modulus.
  return bounds;
}

static Term *emit_constant(Generator *g, const Literal *literal) {
  Term *term = emit_start(g, HLO_CONSTANT, (Terms){0});
  hlo_set(term->instruction, ATTR_LITERAL, (HloValue){.literal = literal});
  term->bounds = measure(literal);
  return emit_finish(g, term, literal->shape);
}

Term *emit_filled(Generator *g, ElementType type, Ints dims, double value) {
  if (type == TYPE_F8E8M0FNU) value = 1;
  Term *element = emit_constant(g, literal_from_double(g->arena, type, value));
  return dims.count ? emit_broadcast(g, element, dims, NO_INTS) : element;
}

Term *emit_random_constant(Generator *g, ElementType type, Ints dims, unsigned needs) {
  return emit_constant(g, draw_literal(g, type, dims, needs));
}

Term *emit_source(Generator *g, ElementType type, Ints dims, unsigned needs) {
  if (g->frame->outer || g->arguments.count >= MOST_ARGUMENTS || one_in(g, 4))
    return emit_random_constant(g, type, dims, needs);
  const Literal *literal = draw_literal(g, type, dims, needs);
  vec_push(g->arena, &g->arguments, literal);
  bool is_wrapped = one_in(g, 10);
  const Shape *shape = is_wrapped ? shape_tuple(g->arena, &literal->shape, 1) : literal->shape;
  Term *term = emit_parameter(g, shape, measure(literal));
  if (is_wrapped) term = emit_element(g, term, 0, term->bounds);
  offer(g, term);
  return term;
}

// Half of a type's digits must be left, and a value that was rounded must be far from overflow.
static bool is_well_conditioned(const Term *x) {
  Bounds bounds = x->bounds;
  if (bounds.error == 0) return true;
  double epsilon = fmax(type_epsilon(term_type(x)), type_epsilon(TYPE_F32));
  return bounds.error <= bounds.magnitude * sqrt(epsilon) &&
         2 * bounds.magnitude <= fmin(1e6, type_largest_finite(type_component(term_type(x))));
}

void offer(Generator *g, Term *x) {
  if (x && term_size(x) <= MOST_ELEMENTS && is_well_conditioned(x))
    vec_push(g->arena, &g->frame->pool, x);
}

bool meets(const Term *x, unsigned needs) {
  Bounds bounds = x->bounds;
  if (needs & (NEED_EXACT | NEED_BITS) && bounds.error > 0) return false;
  if (needs & NEED_BITS && bounds.is_computed) return false;
  if (needs & NEED_MODERATE &&
      (bounds.magnitude > LARGEST_MODERATE || term_type(x) == TYPE_F8E8M0FNU))
    return false;
  if (needs & NEED_AXES && term_rank(x) == 0) return false;
  return !(needs & NEED_ELEMENTS) || term_size(x) > 0;
}

// Mostly a recent one, so that operations form chains.
static Term *draw_from_pool(Generator *g) {
  int64_t count = (int64_t)g->frame->pool.count;
  int64_t reach = one_in(g, 3) ? count : draw(g, 1, count < 3 ? count : 3);
  return g->frame->pool.items[count - draw(g, 1, reach)];
}

Term *any_operand(Generator *g, unsigned kinds, unsigned needs) {
  for (int tries = one_in(g, 8) ? 0 : 8; tries > 0 && g->frame->pool.count; tries--) {
    Term *x = draw_from_pool(g);
    if (term_is(x, kinds) && meets(x, needs)) return x;
  }
  for (;;) {
    ElementType type = draw_type(g, kinds);
    Axes dims = draw_dims(g, one_in(g, 3) ? draw(g, 0, 5) : draw(g, 1, 3), 3000);
    if (dims.count && one_in(g, 40)) dims.items[draw(g, 0, (int64_t)dims.count - 1)] = 0;
    Term *x = emit_source(g, type, AXES(dims), needs);
    if (meets(x, needs)) return x;
  }
}

static Term *broadcast_operand(Generator *g, ElementType type, Ints dims, unsigned needs) {
  int64_t rank = (int64_t)dims.count;
  Axes axes = draw_subset(g, rank, draw(g, 0, rank - 1)), sizes = {0};
  for (size_t i = 0; i < axes.count; i++) axes_push(&sizes, dims.items[axes.items[i]]);
  return emit_broadcast(g, operand_of_shape(g, type, AXES(sizes), needs), dims, AXES(axes));
}

Term *operand_of_shape(Generator *g, ElementType type, Ints dims, unsigned needs) {
  static const double notable[] = {0, 0, 1, 1, -1, 2, 0.5, 6};
  if (one_in(g, 10)) return emit_filled(g, type, dims, DRAW_FROM(g, notable));
  if (dims.count && one_in(g, 5)) return broadcast_operand(g, type, dims, needs);
  for (int tries = one_in(g, 3) ? 0 : 4; tries > 0 && g->frame->pool.count; tries--) {
    Term *x = draw_from_pool(g);
    if (term_type(x) != type || !ints_equal(term_dims(x), dims))
      x = tries == 1 ? conformed(g, x, type, dims) : NULL;
    if (x && meets(x, needs)) return x;
  }
  return emit_source(g, type, dims, needs);
}

// Most lie from 0 to `limit`, and a few outside.
Term *index_operand(Generator *g, ElementType type, Ints dims, int64_t limit) {
  if (!dims.count && type == TYPE_S32 && g->frame->counter && one_in(g, 2))
    return g->frame->counter;
  if (!dims.count && one_in(g, 4))
    return emit_filled(g, type, dims, (double)draw(g, -1, limit + 1));
  Term *x = operand_of_shape(g, type, dims, 0);
  if (one_in(g, 6)) return x;
  if (type_is(type, KIND_SIGNED) && !one_in(g, 4)) x = emit(g, HLO_ABS, TERMS(x));
  return emit(g, HLO_REMAINDER,
              TERMS(x, emit_filled(g, type, dims, (double)(limit + draw(g, 1, 2)))));
}

static Term *emit_convert(Generator *g, Term *x, ElementType type, Bounds bounds) {
  Term *term = emit_start(g, HLO_CONVERT, TERMS(x));
  term->bounds = bounds;
  return emit_finish(g, term, shape_scalar(type));
}

Term *converted(Generator *g, Term *x, ElementType type) {
  if (term_type(x) == type) return x;
  if (type == TYPE_F8E8M0FNU) return NULL;
  if (term_is(x, KIND_COMPLEX) && !type_is(type, KIND_COMPLEX)) x = emit(g, HLO_REAL, TERMS(x));
  Bounds bounds = x->bounds;
  if (!type_is(type, KIND_INEXACT))
    return bounds.error > 0 ? NULL : emit_convert(g, x, type, bounds);
  if (!term_is(x, KIND_INEXACT)) bounds.magnitude = ldexp(1, type_bits(term_type(x)));
  if (term_is(x, KIND_INTEGER) && bounds.magnitude > 16 && !one_in(g, 4)) {
    x = emit(g, HLO_REMAINDER, TERMS(x, emit_filled(g, term_type(x), term_dims(x), 7)));
    bounds.magnitude = 6;
  }
  bounds.is_computed = true;
  if (bounds.error > 0) bounds = bounds_rounded(type, bounds, 1);
  else if (!bounds_fit(type, bounds))
    bounds.magnitude = bounds.magnitude * (1 + type_epsilon(type)) + 0.5;
  if (bounds.magnitude + bounds.error > type_largest_finite(type_component(type))) {
    if (bounds.error > 0 || !g->options.non_finite || type_is(type, KIND_COMPLEX)) return NULL;
    bounds.magnitude = INFINITY;
  }
  return emit_convert(g, x, type, bounds);
}

// Repeats or cuts the elements to make up the number.
Term *conformed(Generator *g, Term *x, ElementType type, Ints dims) {
  int64_t given = term_size(x), wanted = ints_product(dims);
  if (given == 0 || !(x = converted(g, x, type)) || !is_well_conditioned(x)) return NULL;
  if (given < wanted) {
    int64_t copies = (wanted + given - 1) / given;
    x = emit_broadcast(g, emit_reshape(g, x, INTS(given)), INTS(copies, given), INTS(1));
    given *= copies;
  }
  if (given > wanted) {
    SliceDimension *range = NEW(g->arena, SliceDimension);
    range->start = draw(g, 0, given - wanted);
    range->limit = range->start + wanted;
    range->stride = 1;
    x = emit_start(g, HLO_SLICE, TERMS(emit_reshape(g, x, INTS(given))));
    hlo_set(x->instruction, ATTR_SLICE, (HloValue){.slice = {range, 1}});
    emit_finish(g, x, NULL);
  }
  return ints_equal(term_dims(x), dims) ? x : emit_reshape(g, x, dims);
}
