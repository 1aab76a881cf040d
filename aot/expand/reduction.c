// Sums of narrow floats, and the windows that the emitter does not take.
#include "aot/c/library/forms.h"
#include "aot/expand/rules.h"

bool is_narrow_sum(const HloInstruction *old) {
  HloOpcode opcode = plain_reducer_opcode(old->callees[0]);
  return (opcode == HLO_ADD || opcode == HLO_MULTIPLY) &&
         accumulator_type(old->shape->type) != old->shape->type;
}

Value expand_narrow_sum(const Site *site) {
  Scope *wide = reducer(site->builder, plain_reducer_opcode(site->old->callees[0]), TYPE_F32);
  site->callees[0] = (HloComputation *)wide;
  return remake(site, VALUES(widen(site_operand(site, 0)), widen(site_operand(site, 1))));
}

static bool needs_explicit_padding(WindowDimension own) {
  return own.base_dilation > 1 || own.padding_low < 0 || own.padding_high < 0 ||
         (own.window_dilation > 1 && (own.padding_low || own.padding_high));
}

// The opcode of the reducer, if there is a value that it can be given with no effect.
static HloOpcode opcode_with_identity(const HloInstruction *old) {
  ElementType type = hlo_operand_shape(old, 0)->type;
  return type_is(type, KIND_FLOAT) && element_types[type].specials != SPECIALS_IEEE
             ? HLO_OPCODE_COUNT
             : plain_reducer_opcode(old->callees[0]);
}

// A long cumulative axis of a window that has other axes too, or -1.
static int64_t axis_to_split_off(const HloInstruction *old) {
  enum { LONG = 32 };
  Window window = hlo_get(old, ATTR_WINDOW).window;
  if (running_axis(old) >= 0 || opcode_with_identity(old) == HLO_OPCODE_COUNT) return -1;
  for (size_t axis = 0; axis < window.count; axis++)
    if (shape_dim(hlo_operand_shape(old, 0), axis) >= LONG && window_is_cumulative(old, axis))
      return (int64_t)axis;
  return -1;
}

bool is_uncommon_window(const HloInstruction *old) {
  Window window = hlo_get(old, ATTR_WINDOW).window;
  for (size_t axis = 0; axis < window.count; axis++)
    if (window.items[axis].reversed || needs_explicit_padding(window.items[axis])) return true;
  return axis_to_split_off(old) >= 0;
}

// A reducer with one more input, a pred that says whether the others hold an element.
static Scope *skipping(Builder *builder, const HloComputation *callee) {
  size_t arity = callee->parameter_count / 2;
  Value *arguments = values_new(builder, 2 * arity), *results = values_new(builder, arity + 1);
  Value present[2];
  computation_open(builder, "skipping");
  for (size_t side = 0; side < 2; side++) {
    for (size_t i = side * arity; i < (side + 1) * arity; i++)
      arguments[i] = scalar_parameter(builder, callee->parameters[i]->shape->type);
    present[side] = scalar_parameter(builder, TYPE_PRED);
  }
  Values both = untuple(inline_computation(builder, callee, (Values){arguments, 2 * arity}));
  for (size_t i = 0; i < arity; i++)
    results[i] =
        choose(present[1], choose(present[0], both.items[i], arguments[arity + i]), arguments[i]);
  results[arity] = bit_or(present[0], present[1]);
  return computation_close(tuple(builder, (Values){results, arity + 1}));
}

static Value padded(Value x, Value filler, Window window) {
  Builder *builder = builder_of(x);
  IntVec low = {0}, high = {0}, interior = {0};
  for (size_t axis = 0; axis < window.count; axis++) {
    WindowDimension own = window.items[axis];
    bool pads = needs_explicit_padding(own);
    vec_push(builder->arena, &low, pads ? own.padding_low : 0);
    vec_push(builder->arena, &high, pads ? own.padding_high : 0);
    vec_push(builder->arena, &interior, own.base_dilation - 1);
  }
  return pad(x, filler, INTS_OF(low), INTS_OF(high), INTS_OF(interior));
}

static Value window_with_mask(const Site *site, Window given, Window rest) {
  Builder *builder = site->builder;
  size_t arity = site->operands.count / 2;
  Value *operands = values_new(builder, arity + 1), *initial = values_new(builder, arity + 1);
  for (size_t i = 0; i < arity; i++) {
    initial[i] = site_operand(site, arity + i);
    operands[i] = padded(site_operand(site, i), initial[i], given);
  }
  initial[arity] = scalar(builder, TYPE_PRED, 1);
  operands[arity] = padded(broadcast_to(initial[arity], dims_of(site_operand(site, 0))),
                           scalar(builder, TYPE_PRED, 0), given);
  Values results = reduce_window_many((Values){operands, arity + 1}, (Values){initial, arity + 1},
                                      skipping(builder, site->callees[0]), rest);
  return shaped_like(builder, site->old->shape, (Values){results.items, arity});
}

// Padding and the holes of a dilated base add nothing, and a reversal makes no difference.
Value expand_window(const Site *site) {
  Builder *builder = site->builder;
  Window given = hlo_get(site->old, ATTR_WINDOW).window;
  WindowDimension *window = window_new(builder, (int64_t)given.count);
  bool pads = false;
  for (size_t axis = 0; axis < given.count; axis++) {
    window[axis] = given.items[axis];
    window[axis].reversed = false;
    if (!needs_explicit_padding(window[axis])) continue;
    window[axis].padding_low = window[axis].padding_high = 0;
    window[axis].base_dilation = 1;
    pads = true;
  }
  Window rest = {window, given.count};
  HloOpcode opcode = opcode_with_identity(site->old);
  if (opcode == HLO_OPCODE_COUNT) return window_with_mask(site, given, rest);
  Value x = site_operand(site, 0);
  int64_t axis = pads ? -1 : axis_to_split_off(site->old);
  x = padded(x, identity_value(builder, opcode, type_of(x)), given);
  if (axis >= 0) {
    WindowDimension *alone = window_new(builder, (int64_t)given.count), unit = alone[axis];
    alone[axis] = window[axis];
    window[axis] = unit;
    x = reduce_window(opcode, x, (Window){alone, given.count});
  }
  return reduce_window_many(VALUES(x), VALUES(site_operand(site, 1)), (Scope *)site->callees[0],
                            rest)
      .items[0];
}
