// Implicit broadcasts, vectors of starts, and reading the bits of an array as another.
#include "aot/expand/rules.h"

bool has_scalar_operand(const HloInstruction *old) {
  for (size_t i = 0; i < old->operand_count; i++)
    if (shape_rank(hlo_operand_shape(old, i)) != shape_rank(old->shape)) return true;
  return false;
}

Value expand_scalar_operands(const Site *site) {
  Value *spread = values_new(site->builder, site->operands.count);
  for (size_t i = 0; i < site->operands.count; i++)
    spread[i] = broadcast_to(site_operand(site, i), site->old->shape->dims);
  return remake(site, (Values){spread, site->operands.count});
}

static size_t first_start(const HloInstruction *old) {
  return old->opcode == HLO_DYNAMIC_SLICE ? 1 : 2;
}

bool has_vector_start(const HloInstruction *old) {
  return old->operand_count > first_start(old) &&
         shape_rank(hlo_operand_shape(old, first_start(old))) > 0;
}

Value expand_starts(const Site *site) {
  size_t first = first_start(site->old), count = first + shape_rank(site->old->shape);
  Value *operands = values_new(site->builder, count), starts = site_operand(site, first);
  for (size_t i = 0; i < count; i++) {
    int64_t axis = (int64_t)i - (int64_t)first;
    operands[i] =
        axis < 0 ? site_operand(site, i) : reshape(slice_axis(starts, 0, axis, axis + 1), NO_INTS);
  }
  return remake(site, (Values){operands, count});
}

bool reads_nothing(const HloInstruction *old) {
  return shape_element_count(hlo_operand_shape(old, 0)) == 0;
}

bool changes_width(const HloInstruction *old) {
  return type_bits(old->shape->type) != type_bits(hlo_operand_shape(old, 0)->type);
}

// Unsigned integers as those of another width, with the low bits first.
static Value regroup(Value bits, ElementType type) {
  Builder *builder = builder_of(bits);
  int from = type_bits(type_of(bits)), to = type_bits(type);
  if (from == to) return bits;
  ElementType wide = from > to ? type_of(bits) : type;
  int64_t pieces = from > to ? from / to : to / from;
  Value shifts = multiply(iota(builder, wide, INTS(pieces), 0),
                          scalar_int(builder, wide, from > to ? to : from));
  if (from > to) return convert(shift_right_logical(expand_dims(bits, -1), shifts), type);
  bits = reshape(convert(bits, wide), INTS(element_count(bits) / pieces, pieces));
  return reduce(HLO_OR, shift_left(bits, shifts), INTS(1));
}

static Value reinterpreted(Value x, ElementType type, Ints dims) {
  if (type_of(x) == type) return reshape(x, dims);
  ElementType part = type_component(type);
  x = flatten(x);
  if (has_kind(x, KIND_COMPLEX)) x = flatten(stack(VALUES(real_part(x), imaginary_part(x)), 1));
  x = bitcast_convert(x, type_integer(type_bits(type_of(x)), false));
  x = bitcast_convert(regroup(x, type_integer(type_bits(part), false)), part);
  if (part == type) return reshape(x, dims);
  x = reshape(x, INTS(element_count(x) / 2, 2));
  return reshape(make_complex(slice_axis(x, 1, 0, 1), slice_axis(x, 1, 1, 2)), dims);
}

Value expand_bitcast_convert(const Site *site) {
  return reinterpreted(site_operand(site, 0), site->old->shape->type, site->old->shape->dims);
}

static Ints major_to_minor(Builder *builder, const Shape *shape) {
  IntVec order = {0};
  for (size_t i = shape_rank(shape); i-- > 0;)
    vec_push(builder->arena, &order, shape_minor_to_major(shape, i));
  return INTS_OF(order);
}

Value expand_bitcast(const Site *site) {
  Builder *builder = site->builder;
  const Shape *const *shapes = hlo_get(site->old, ATTR_OPERAND_LAYOUTS).shapes.items;
  Value memory = transpose(site_operand(site, 0), major_to_minor(builder, shapes[0]));
  Ints order = major_to_minor(builder, shapes[1]);
  memory = reinterpreted(memory, shapes[1]->type, dims_pick(builder, shapes[1]->dims, order));
  return transpose(memory, axes_inverse(builder, order));
}
