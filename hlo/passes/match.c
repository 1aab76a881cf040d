// Matching runs on every instruction in every round, so what fails here allocates next to nothing.
#include "hlo/passes/match.h"

#include <math.h>

#include "base/limits.h"
#include "hlo/eval/eval.h"
#include "hlo/passes/rewrite.h"

bool is_elementwise(Value value) {
  if (!hlo_opcode_is(opcode_of(value), OPCODE_ELEMENTWISE) || !is_regular(value)) return false;
  Values operands = operands_of(value);
  for (size_t i = 0; i < operands.count; i++)
    if (!ints_equal(dims_of(operands.items[i]), dims_of(value))) return false;
  return shape_is_array(shape_of(value));
}

Value with_operands(Value model, Values operands) {
  const Shape *shape = shape_of(model);
  if (hlo_opcode_is(opcode_of(model), OPCODE_ELEMENTWISE))
    shape = shape_with_type(arena_of(model), shape_of(operands.items[0]), type_of(model));
  return value_finish(value_start_like(model, operands, shape));
}

Value slice_by(Value x, const SliceDimension *ranges) {
  Value value = value_start(builder_of(x), HLO_SLICE, VALUES(x), NULL);
  hlo_set(instruction_of(value), ATTR_SLICE, (HloValue){.slice = {ranges, dims_of(x).count}});
  return value_finish(value);
}

static Ints all_axes(Value value) {
  static const int64_t first[] = {0, 1, 2, 3, 4, 5, 6, 7};
  size_t rank = dims_of(value).count;
  return rank <= COUNT_OF(first) ? (Ints){first, rank} : ints_range(arena_of(value), 0, rank);
}

Broadcast as_broadcast(Value value) {
  if (is_plain(value, HLO_BROADCAST) && ints_ascend(axes_of(value)))
    return (Broadcast){operand_of(value, 0), axes_of(value)};
  return (Broadcast){value, all_axes(value)};
}

Ints varying_axes(Values values) {
  Value first = values.items[0];
  IntVec axes = {0};
  for (int64_t axis = 0; axis < rank_of(first); axis++) {
    bool varies = false;
    for (size_t i = 0; i < values.count; i++)
      varies |= dim(first, axis) != 1 && ints_contain(as_broadcast(values.items[i]).axes, axis);
    if (varies) vec_push(arena_of(first), &axes, axis);
  }
  return INTS_OF(axes);
}

Value narrowed(Value value, Ints axes) {
  Arena *arena = arena_of(value);
  Ints own = varying_axes(VALUES(value));
  int64_t *positions = NEW_ARRAY(arena, int64_t, own.count);
  for (size_t i = 0; i < own.count; i++) positions[i] = ints_find(axes, own.items[i]);
  Value source = reshape(as_broadcast(value).source, ints_pick(arena, dims_of(value), own));
  return broadcast_in_dim(source, ints_pick(arena, dims_of(value), axes),
                          (Ints){positions, own.count});
}

// Moves past the fewest axes on each side that hold the same number of elements, and more than one.
static void skip_group(Ints from, size_t *i, Ints to, size_t *j) {
  int64_t left = 1, right = 1;
  while ((left == 1 || left != right) && (*i < from.count || *j < to.count)) {
    if (left <= right && *i < from.count) left *= from.items[(*i)++];
    else right *= to.items[(*j)++];
  }
}

Value reshape_broadcast(Value value, Ints dims, int64_t most) {
  if (!element_count(value)) return NULL;
  Broadcast broadcast = as_broadcast(value);
  Ints from = dims_of(value);
  int64_t kept[LIMIT_RANK], axes[LIMIT_RANK], count = 1;
  Ints kept_list = {kept}, axis_list = {axes};
  for (size_t i = 0, j = 0; i < from.count || j < dims.count;) {
    size_t first_from = i, first_to = j;
    skip_group(from, &i, dims, &j);
    bool varies = false;
    for (size_t k = first_from; k < i; k++)
      varies |= from.items[k] != 1 && ints_contain(broadcast.axes, (int64_t)k);
    for (size_t k = first_from; varies && k < i; k++) {
      if (from.items[k] != 1) kept[kept_list.count++] = (int64_t)k;
      count *= from.items[k];
    }
    for (size_t k = first_to; varies && k < j; k++)
      if (dims.items[k] != 1) axes[axis_list.count++] = (int64_t)k;
  }
  if (count > size_max(most, element_count(broadcast.source))) return NULL;
  Value source = reshape(narrowed(value, kept_list), ints_pick(arena_of(value), dims, axis_list));
  return broadcast_in_dim(source, dims, axis_list);
}

Ints reshape_origins(Value reshaped) {
  Ints from = dims_of(operand_of(reshaped, 0)), to = dims_of(reshaped);
  int64_t origins[LIMIT_RANK];
  size_t next = 0;
  for (size_t i = 0; i < to.count; i++) {
    origins[i] = -1;
    if (to.items[i] == 1) continue;
    while (next < from.count && from.items[next] == 1) next++;
    if (next == from.count || from.items[next] != to.items[i]) return NO_INTS;
    origins[i] = (int64_t)next++;
  }
  return element_count(reshaped) ? ints_copy(arena_of(reshaped), (Ints){origins, to.count})
                                 : NO_INTS;
}

const Literal *constant_literal(Value value) {
  bool is_array = is_plain(value, HLO_CONSTANT) && shape_is_array(shape_of(value));
  return is_array ? hlo_literal(instruction_of(value)) : NULL;
}

const Literal *fixed_literal(Value value) {
  return constant_literal(opcode_of(value) == HLO_BROADCAST ? as_broadcast(value).source : value);
}

const Literal *splat_literal(Value value) {
  const Literal *literal = fixed_literal(value);
  return literal && literal->count == 1 && !has_kind(value, KIND_COMPLEX) ? literal : NULL;
}

bool is_all(Value value, double number) {
  const Literal *literal = splat_literal(value);
  return literal && literal_double(literal, 0) == number;
}

bool is_same(Value a, Value b) {
  const Literal *first = splat_literal(a), *second = splat_literal(b);
  return a == b || (first && second && shape_equal(shape_of(a), shape_of(b)) &&
                    !memcmp(first->data, second->data, literal_byte_size(first)));
}

double greatest_magnitude(const Literal *literal) {
  double greatest = 0;
  for (size_t i = 0; i < literal->count && !isnan(greatest); i++) {
    double magnitude = fabs(literal_double(literal, i));
    if (!(magnitude <= greatest)) greatest = magnitude;
  }
  return greatest;
}

bool has_fixed_operand(Value value, HloOpcode opcode) {
  return is_plain(value, opcode) && fixed_literal(operand_of(value, 1));
}

bool is_unshared_step(Value value, HloOpcode opcode) {
  return has_fixed_operand(value, opcode) && has_one_user(value);
}

static const Literal *literal_of(Arena *arena, Value value) {
  if (opcode_of(value) == HLO_CONSTANT) return hlo_literal(instruction_of(value));
  Values operands = operands_of(value);
  const Literal **literals = NEW_ARRAY(arena, const Literal *, operands.count);
  for (size_t i = 0; i < operands.count; i++)
    if (!(literals[i] = literal_of(arena, operands.items[i]))) return NULL;
  return hlo_fold(arena, instruction_of(value), literals).literal;
}

static Value lasting_constant(Builder *builder, const Literal *literal, const Shape *shape) {
  if (!shape_is_tuple(shape)) {
    size_t size = literal_is_splat(literal) ? type_size(shape->type) : literal_byte_size(literal);
    const void *data = arena_copy(builder->arena, literal->data, size);
    builder->folded_bytes += (int64_t)size;
    if (size == literal_byte_size(literal))
      return constant(builder, literal_view(builder->arena, shape, data));
    const Literal *element = literal_view(builder->arena, shape_scalar(shape->type), data);
    return repeated_constant(builder, element, shape->dims);
  }
  Value *elements = NEW_ARRAY(builder->arena, Value, shape->element_count);
  for (size_t i = 0; i < shape->element_count; i++)
    elements[i] = lasting_constant(builder, literal->elements[i], shape->elements[i]);
  return tuple(builder, (Values){elements, shape->element_count});
}

Value evaluate(Value value) {
  Builder *builder = builder_of(value);
  if (opcode_of(value) == HLO_CONSTANT) return value;
  if (builder->folded_bytes > LIMIT_FOLD_TOTAL_BYTES) return NULL;
  Arena *scratch = arena_new(arena_context(builder->arena));
  const Literal *literal = literal_of(scratch, value);
  Value result = literal ? lasting_constant(builder, literal, shape_of(value)) : NULL;
  arena_free(scratch);
  return result;
}

Value combine(HloOpcode opcode, Value a, Value b) {
  Ints axes = varying_axes(VALUES(a, b));
  int64_t count = ints_product(ints_pick(arena_of(a), dims_of(a), axes));
  if (count > size_max((int64_t)fixed_literal(a)->count, (int64_t)fixed_literal(b)->count))
    return NULL;
  Value result = evaluate(binary(opcode, narrowed(a, axes), narrowed(b, axes)));
  if (!result) return NULL;
  if (ints_product(dims_of(a)) != count || opcode_of(result) != HLO_CONSTANT)
    return broadcast_in_dim(result, dims_of(a), axes);
  const Literal *whole = literal_view(arena_of(a), shape_of(a), constant_literal(result)->data);
  return constant(builder_of(a), whole);
}

DotDims dot_dims_of(Value dot) {
  const HloInstruction *made = instruction_of(dot);
  return (DotDims){hlo_ints(made, ATTR_LHS_CONTRACTING_DIMS),
                   hlo_ints(made, ATTR_RHS_CONTRACTING_DIMS), hlo_ints(made, ATTR_LHS_BATCH_DIMS),
                   hlo_ints(made, ATTR_RHS_BATCH_DIMS)};
}

Ints dot_free_axes(Value dot, size_t side) {
  DotDims dims = dot_dims_of(dot);
  Ints taken = side ? ints_join(arena_of(dot), dims.rhs_batch, dims.rhs_contracting)
                    : ints_join(arena_of(dot), dims.lhs_batch, dims.lhs_contracting);
  return ints_except(arena_of(dot), dims_of(operand_of(dot, side)).count, taken);
}

Value dot_like(Value model, Value lhs, Value rhs, const DotDims *dims) {
  Value value = value_start_like(model, VALUES(lhs, rhs), shape_scalar(type_of(model)));
  HloInstruction *made = instruction_of(value);
  hlo_set_ints(made, ATTR_LHS_CONTRACTING_DIMS, dims->lhs_contracting);
  hlo_set_ints(made, ATTR_RHS_CONTRACTING_DIMS, dims->rhs_contracting);
  hlo_set_ints(made, ATTR_LHS_BATCH_DIMS, dims->lhs_batch);
  hlo_set_ints(made, ATTR_RHS_BATCH_DIMS, dims->rhs_batch);
  return value_finish(value);
}
