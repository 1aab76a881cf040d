// Opcodes that only pass values along, on one device that does each thing at once.
#include "aot/expand/rules.h"

bool has_operands(const HloInstruction *old) { return old->operand_count > 0; }
bool is_not_array(const HloInstruction *old) { return !shape_is_array(old->shape); }
bool has_static_operand(const HloInstruction *old) { return !hlo_operand_shape(old, 0)->dynamic; }

Value expand_identity(const Site *site) { return site_operand(site, 0); }
Value expand_zeros(const Site *site) { return zeros_of(site->builder, site->old->shape); }
Value expand_call(const Site *site) {
  return call_of(site->builder, site->callees[0], site->operands);
}

static Value constant_tree(Builder *builder, const Literal *literal) {
  const Shape *shape = shape_with_default_layout(builder->arena, literal->shape);
  if (shape_is_array(shape))
    return constant(builder, literal_view(builder->arena, shape, literal->data));
  if (!shape->element_count) return zeros_of(builder, shape);
  Value *parts = values_new(builder, shape->element_count);
  for (size_t i = 0; i < shape->element_count; i++)
    parts[i] = constant_tree(builder, literal->elements[i]);
  return tuple(builder, (Values){parts, shape->element_count});
}

Value expand_constant(const Site *site) {
  return constant_tree(site->builder, hlo_literal(site->old));
}

Value expand_dimension_size(const Site *site) {
  int64_t axis = hlo_ints(site->old, ATTR_DIMENSIONS).items[0];
  return scalar_int(site->builder, TYPE_S32, dim(site_operand(site, 0), axis));
}

// The operands in the form of `shape`: a tuple of them, or the only one.
static Value operands_as(const Site *site, const Shape *shape) {
  bool is_only = site->operands.count == 1 &&
                 shape_is_tuple(shape) == shape_is_tuple(shape_of(site_operand(site, 0)));
  return is_only ? site_operand(site, 0) : tuple(site->builder, site->operands);
}

// A device gets its own operands, or zeros if nothing is sent to it.
static Value exchange(const Site *site, const Shape *shape) {
  HloOpcode opcode = site->old->opcode;
  bool permutes = opcode == HLO_COLLECTIVE_PERMUTE || opcode == HLO_COLLECTIVE_PERMUTE_START;
  if (permutes && !hlo_get(site->old, ATTR_SOURCE_TARGET_PAIRS).pairs.count)
    return zeros_of(site->builder, shape);
  return operands_as(site, shape);
}

Value expand_collective(const Site *site) { return exchange(site, site->old->shape); }

// The state of an operation in flight: two given values, then a context that nothing reads.
static Value state_of(const Site *site, Value first, Value second) {
  Shapes parts = shape_parts(&site->old->shape);
  Value *state = values_new(site->builder, parts.count);
  for (size_t i = 0; i < parts.count; i++)
    state[i] = i == 0 ? first : i == 1 ? second : zeros_of(site->builder, parts.items[i]);
  return tuple(site->builder, (Values){state, parts.count});
}

Value expand_collective_start(const Site *site) {
  const Shape *const *parts = site->old->shape->elements;
  return state_of(site, operands_as(site, parts[0]), exchange(site, parts[1]));
}

Value expand_async_start(const Site *site) {
  return state_of(site, tuple(site->builder, site->operands), expand_call(site));
}

Value expand_copy_start(const Site *site) {
  return state_of(site, site_operand(site, 0), site_operand(site, 0));
}

Value expand_async_done(const Site *site) { return tuple_element(site_operand(site, 0), 1); }
Value expand_copy_done(const Site *site) { return tuple_element(site_operand(site, 0), 0); }

static Value item_at(Value list, Value position, int64_t highest) {
  return clamped_index(reshape(dynamic_slice_axis(flatten(list), 0, position, 1), NO_INTS),
                       highest);
}

// Operands: the input, the output, and for each run of rows its input offset, size, output offset
// and received size. A run is cut where it leaves either array.
Value expand_ragged_all_to_all(const Site *site) {
  Builder *builder = site->builder;
  Value output = site_operand(site, 1), sizes = site_operand(site, 3);
  Value input = convert(site_operand(site, 0), type_of(output));
  if (!element_count(input) || !element_count(output) || !element_count(sizes)) return output;
  int64_t rows = dim(output, 0), width = element_count(output) / rows;
  input = reshape(input, INTS(dim(input, 0), width));
  Loop *loop = loop_open_counted(scalar_int(builder, TYPE_S64, element_count(sizes)),
                                 VALUES(reshape(output, INTS(rows, width))));
  Value run = loop_counter(loop), from = item_at(site_operand(site, 2), run, dim(input, 0));
  Value size = minimum(item_at(sizes, run, rows), subtract(int_like(from, dim(input, 0)), from));
  Value within = subtract(iota(builder, TYPE_S64, INTS(rows, 1), 0),
                          item_at(site_operand(site, 4), run, rows));
  Value sent = gather(input, add(within, from),
                      &(GatherDims){INTS(1), INTS(0), INTS(0), .index_vector_dim = 1,
                                    .slice_sizes = INTS(1, width)});
  Value is_sent = bit_and(greater_equal(within, int_like(within, 0)), less(within, size));
  Values last = loop_close(loop, VALUES(choose(is_sent, sent, loop_state(loop, 0))));
  return reshape(last.items[0], dims_of(output));
}
