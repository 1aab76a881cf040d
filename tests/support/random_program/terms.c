// Random numbers, the making of instructions, and the arithmetic of bounds.
#include "hlo/infer/infer.h"
#include "tests/support/fixture.h"
#include "tests/support/random_program/generator.h"

// SplitMix64.
uint64_t draw_word(Generator *g) {
  uint64_t bits = g->state += 0x9e3779b97f4a7c15U;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
  return bits ^ bits >> 31;
}

int64_t draw(Generator *g, int64_t low, int64_t high) {
  return low + (int64_t)(draw_word(g) % (uint64_t)(high - low + 1));
}

// The large sizes lie on both sides of whole vectors and tiles.
int64_t draw_size(Generator *g, int64_t most) {
  static const int64_t large[] = {8, 13, 15, 16, 17, 24, 31, 32, 33, 48, 50, 64, 67, 97, 130, 259};
  int64_t size = one_in(g, 3) ? DRAW_FROM(g, large) : draw(g, 1, 7);
  return size <= most ? size : draw(g, 1, most < 7 ? most : 7);
}

Axes draw_dims(Generator *g, int64_t rank, int64_t most_elements) {
  Axes dims = {.count = (size_t)rank};
  for (int64_t i = rank - 1; i >= 0; i--) {
    dims.items[i] = draw_size(g, most_elements);
    most_elements /= dims.items[i];
  }
  return dims;
}

Axes draw_permutation(Generator *g, int64_t count) {
  Axes order = {.count = (size_t)count};
  for (int64_t i = 0; i < count; i++) {
    int64_t other = draw(g, 0, i);
    order.items[i] = order.items[other];
    order.items[other] = i;
  }
  return order;
}

Axes draw_subset(Generator *g, int64_t count, int64_t chosen) {
  Axes subset = draw_permutation(g, count);
  subset.count = (size_t)chosen;
  ints_sort_in_place(subset.items, subset.count);
  return subset;
}

static bool is_common(ElementType type) {
  return type == TYPE_PRED || type == TYPE_F32 || type == TYPE_F64 ||
         (type_is(type, KIND_INTEGER) && type_bits(type) >= 8);
}

ElementType draw_type(Generator *g, unsigned kinds) {
  static const ElementType usual[] = {TYPE_F32, TYPE_F32, TYPE_F32, TYPE_F32,  TYPE_F32,  TYPE_F32,
                                      TYPE_F32, TYPE_F64, TYPE_F16, TYPE_S32,  TYPE_BF16, TYPE_S32,
                                      TYPE_S64, TYPE_S8,  TYPE_U8,  TYPE_PRED, TYPE_U32,  TYPE_C64};
  for (;;) {
    ElementType type = one_in(g, 5) ? (ElementType)draw(g, 1, TYPE_COUNT - 1) : DRAW_FROM(g, usual);
    if (type_is(type, kinds) && (!g->options.common_types || is_common(type))) return type;
  }
}

void frame_open(Generator *g) {
  Frame *frame = NEW(g->arena, Frame);
  frame->outer = g->frame;
  frame->depth = g->frame ? g->frame->depth + 1 : 0;
  frame->computation = hlo_computation_new(g->module, g->frame ? SPAN("part") : SPAN("main"));
  g->frame = frame;
}

HloComputation *frame_close(Generator *g, const Term *root) {
  HloComputation *computation = g->frame->computation;
  computation->root = root->instruction;
  hlo_computation_finish(computation);
  g->frame = g->frame->outer;
  return computation;
}

Term *emit_start(Generator *g, HloOpcode opcode, Terms operands) {
  Term *term = NEW(g->arena, Term);
  HloInstruction **instructions = NEW_ARRAY(g->arena, HloInstruction *, operands.count);
  for (size_t i = 0; i < operands.count; i++) {
    instructions[i] = operands.items[i]->instruction;
    term->bounds = bounds_join(term->bounds, operands.items[i]->bounds);
  }
  term->instruction =
      hlo_instruction_new(g->frame->computation, opcode, instructions, operands.count);
  return term;
}

Term *emit_finish(Generator *g, Term *term, const Shape *shape) {
  HloInstruction *instruction = term->instruction;
  instruction->shape = shape;
  InferredShape inferred =
      hlo_infer_shape(g->arena, instruction, (HloInferOptions){.strict = true});
  if (!inferred.shape)
    fail_msg("a random %s is wrong: %s", hlo_opcode_name(instruction->opcode), inferred.problem);
  else instruction->shape = inferred.shape;
  if (inferred.shape && term_is(term, KIND_PRED | KIND_INTEGER)) term->bounds = (Bounds){0};
  hlo_computation_append(g->frame->computation, instruction);
  return term;
}

Term *emit(Generator *g, HloOpcode opcode, Terms operands) {
  return emit_finish(g, emit_start(g, opcode, operands), NULL);
}

Term *emit_parameter(Generator *g, const Shape *shape, Bounds bounds) {
  Term *term = emit_start(g, HLO_PARAMETER, (Terms){0});
  hlo_set_int(term->instruction, ATTR_PARAMETER_NUMBER, g->frame->parameter_count++);
  term->bounds = bounds;
  return emit_finish(g, term, shape);
}

Term *emit_along(Generator *g, HloOpcode opcode, Terms operands, Ints dimensions) {
  Term *term = emit_start(g, opcode, operands);
  hlo_set_ints(term->instruction, ATTR_DIMENSIONS, dimensions);
  return emit_finish(g, term, NULL);
}

Term *emit_compare(Generator *g, int64_t direction, Term *x, Term *y) {
  Term *term = emit_start(g, HLO_COMPARE, TERMS(x, y));
  hlo_set_int(term->instruction, ATTR_DIRECTION, direction);
  return emit_finish(g, term, NULL);
}

Term *emit_element(Generator *g, Term *tuple, size_t index, Bounds bounds) {
  Term *term = emit_start(g, HLO_GET_TUPLE_ELEMENT, TERMS(tuple));
  hlo_set_int(term->instruction, ATTR_INDEX, (int64_t)index);
  term->bounds = bounds;
  return emit_finish(g, term, NULL);
}

Term *emit_reshape(Generator *g, Term *x, Ints dims) {
  return emit_finish(g, emit_start(g, HLO_RESHAPE, TERMS(x)),
                     shape_array(g->arena, term_type(x), dims));
}

Term *emit_broadcast(Generator *g, Term *x, Ints dims, Ints axes) {
  Term *term = emit_start(g, HLO_BROADCAST, TERMS(x));
  hlo_set_ints(term->instruction, ATTR_DIMENSIONS, axes);
  return emit_finish(g, term, shape_array(g->arena, term_type(x), dims));
}

double type_epsilon(ElementType type) {
  return ldexp(1, -element_types[type_component(type)].mantissa_bits);
}

Bounds bounds_join(Bounds a, Bounds b) {
  return (Bounds){fmax(a.magnitude, b.magnitude), fmax(a.error, b.error),
                  a.fraction_bits > b.fraction_bits ? a.fraction_bits : b.fraction_bits,
                  a.is_computed || b.is_computed};
}

Bounds bounds_of_sum(Bounds a, Bounds b) {
  return (Bounds){a.magnitude + b.magnitude, a.error + b.error, bounds_join(a, b).fraction_bits};
}

// A factor of zero counts as a unit, since a pass may multiply the other factors first.
Bounds bounds_of_product(Bounds a, Bounds b) {
  double x = fmax(a.magnitude, ldexp(1, -a.fraction_bits));
  double y = fmax(b.magnitude, ldexp(1, -b.fraction_bits));
  int fraction_bits = a.fraction_bits + b.fraction_bits;
  return (Bounds){x * y, x * b.error + y * a.error + a.error * b.error,
                  fraction_bits < 1000 ? fraction_bits : 1000};
}

static int finest_fraction_bits(ElementType type) {
  const ElementTypeInfo *info = &element_types[type_component(type)];
  return info->bias - 1 + info->mantissa_bits;
}

bool bounds_fit(ElementType type, Bounds bounds) {
  return ldexp(bounds.magnitude, bounds.fraction_bits) <= 2 / type_epsilon(type) &&
         bounds.magnitude <= type_largest_finite(type_component(type)) &&
         bounds.fraction_bits <= finest_fraction_bits(type);
}

Bounds bounds_rounded(ElementType type, Bounds ideal, double roundings) {
  if (!type_is(type, KIND_INEXACT)) return (Bounds){0};
  ideal.is_computed = true;
  if (ideal.error == 0 && bounds_fit(type, ideal)) return ideal;
  double underflow = ldexp(1, -finest_fraction_bits(type));
  ideal.error += roundings * ((ideal.magnitude + ideal.error) * type_epsilon(type) + underflow);
  return ideal;
}

// Roundings add up like a random walk; the magnitude's own bound is the worst case already.
Bounds bounds_of_total(ElementType type, Bounds element, int64_t count) {
  element.magnitude *= (double)count;
  element.error *= (double)count;
  return bounds_rounded(type, element, 1 + sqrt((double)count));
}
