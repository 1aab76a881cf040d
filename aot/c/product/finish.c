// Finds the bias, the addend and the clamp at the start of a product's epilogue.
#include <math.h>

#include "aot/c/expression.h"
#include "aot/c/product/parts.h"

// NULL unless the value is used just once.
static const HloInstruction *only_user(const HloInstruction *value) {
  const HloComputation *fused = value->parent;
  const HloInstruction *found = NULL;
  for (size_t i = value->index + 1; i < fused->instructions.count; i++) {
    const HloInstruction *user = fused->instructions.items[i];
    for (size_t j = 0; j < user->operand_count; j++) {
      if (user->operands[j] != value) continue;
      if (found) return NULL;
      found = user;
    }
  }
  return found;
}

// The parameter of `count` elements that `value` is, once or over and over; else NULL.
static const HloInstruction *repeated_parameter(const HloInstruction *value, int64_t count) {
  for (value = behind_reshapes(value); value->opcode == HLO_BROADCAST;
       value = behind_reshapes(value->operands[0])) {
    Ints kept = hlo_ints(value, ATTR_DIMENSIONS), dims = value->shape->dims;
    Ints from = hlo_operand_shape(value, 0)->dims;
    if (!ints_ascend(kept)) return NULL;
    bool has_begun = false;
    for (size_t axis = 0; axis < dims.count; axis++) {
      int64_t position = ints_find(kept, (int64_t)axis);
      int64_t size = position < 0 ? 1 : from.items[position];
      has_begun |= size > 1;
      if (has_begun && size != dims.items[axis]) return NULL;
    }
  }
  return value->opcode == HLO_PARAMETER && shape_element_count(value->shape) == count ? value
                                                                                      : NULL;
}

// NaN if it is not one constant throughout.
static float uniform_value(const Kernel *kernel, const HloInstruction *value) {
  while (value->opcode == HLO_RESHAPE || value->opcode == HLO_BROADCAST) value = value->operands[0];
  const Literal *literal = kernel_constant(kernel, value);
  return literal && literal_is_splat(literal) ? (float)literal_double(literal, 0) : NAN;
}

static bool take_bounds(Finish *finish, float low, float high) {
  if (!(low < INFINITY) || !(high > -INFINITY) ||
      fmaxf(low, finish->low) > fminf(high, finish->high))
    return false;
  finish->low = fmaxf(low, finish->low);
  finish->high = fminf(high, finish->high);
  return true;
}

static bool take_term(Finish *finish, const HloInstruction *term, int64_t columns) {
  if (finish->low > -INFINITY || finish->high < INFINITY) return false;
  if (!finish->bias && (finish->bias = repeated_parameter(term, columns))) return true;
  return !finish->addend &&
         (finish->addend = repeated_parameter(term, shape_element_count(term->shape)));
}

static bool take(const Kernel *kernel, Finish *finish, const HloInstruction *user,
                 int64_t columns) {
  HloInstruction *const *operands = user->operands;
  size_t other = operands[0] == finish->done;
  switch (user->opcode) {
  case HLO_RESHAPE: return true;
  case HLO_ADD: return take_term(finish, operands[other], columns);
  case HLO_MAXIMUM: return take_bounds(finish, uniform_value(kernel, operands[other]), INFINITY);
  case HLO_MINIMUM: return take_bounds(finish, -INFINITY, uniform_value(kernel, operands[other]));
  case HLO_CLAMP:
    return take_bounds(finish, uniform_value(kernel, operands[0]),
                       uniform_value(kernel, operands[2]));
  default: return false;
  }
}

Finish finish_nothing(const Kernel *kernel) {
  return (Finish){.low = -INFINITY,
                  .high = INFINITY,
                  .done = kernel->hero,
                  .has_rest = behind_reshapes(kernel->root) != kernel->hero};
}

// The kernels start their sums from the bias, and their clamp does not order the two zeros.
Finish finish_in_registers(const Kernel *kernel, int64_t columns) {
  Finish finish = finish_nothing(kernel);
  if (kernel->options->strict_math) return finish;
  const HloInstruction *user;
  while ((user = only_user(finish.done)) && take(kernel, &finish, user, columns))
    finish.done = user;
  finish.has_rest = behind_reshapes(kernel->root) != behind_reshapes(finish.done);
  return finish;
}

void finish_in_place(Kernel *kernel, const Finish *finish) {
  const HloInstruction *user = finish->addend;
  if (!user) return;
  do user = only_user(user);
  while (user && user->opcode != HLO_ADD);
  if (user) kernel_allow_in_place(kernel, finish->addend);
}

const char *finish_arguments(Kernel *kernel, const Finish *finish, const char *row, int64_t columns,
                             const char *column) {
  const char *at = moved(kernel, column, row, columns);
  return TEXT("%s, %s, %s",
              finish->bias ? moved(kernel, kernel_input(kernel, finish->bias), column, 1) : "NULL",
              finish->addend ? moved(kernel, kernel_input(kernel, finish->addend), at, 1) : "NULL",
              moved(kernel, kernel_output(kernel, 0), at, 1));
}

const char *clamp_text(Kernel *kernel, const Finish *finish) {
  bool has_low = finish && finish->low > -INFINITY, has_high = finish && finish->high < INFINITY;
  return TEXT("{%d, %d, %s, %s}", has_low, has_high,
              has_low ? bound_text(kernel, finish->low) : "0",
              has_high ? bound_text(kernel, finish->high) : "0");
}

const char *bound_text(Kernel *kernel, float bound) {
  if (isinf(bound)) return bound < 0 ? "-INFINITY" : "INFINITY";
  return scalar_literal(kernel->arena, TYPE_F32, &bound);
}
