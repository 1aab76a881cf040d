// A loop runs while all the comparisons that its condition joins with `and` hold, so it ends with
// the first of them to fail. Each of a counter with a constant gives a bound.
#include "hlo/analysis/loops.h"

enum { MOST_COMPARISONS = 8 };

int64_t hlo_variable_read(const HloInstruction *instruction) {
  if (instruction->opcode != HLO_GET_TUPLE_ELEMENT) return -1;
  const HloInstruction *state = instruction->operands[0];
  bool is_first = state->opcode == HLO_PARAMETER && !hlo_int(state, ATTR_PARAMETER_NUMBER);
  return is_first ? hlo_int(instruction, ATTR_INDEX) : -1;
}

bool hlo_is_invariant(const HloComputation *body, size_t variable) {
  const HloInstruction *root = body->root;
  return root->opcode == HLO_TUPLE &&
         hlo_variable_read(root->operands[variable]) == (int64_t)variable;
}

static bool integer_constant(const HloInstruction *instruction, int64_t *value) {
  const Shape *shape = instruction->shape;
  if (instruction->opcode != HLO_CONSTANT || shape_rank(shape)) return false;
  if (!type_is(shape->type, KIND_INTEGER) || hlo_literal(instruction)->elided) return false;
  *value = literal_int(hlo_literal(instruction), 0);
  return *value >= 0 || type_is(shape->type, KIND_SIGNED);
}

static bool is_open(const HloInstruction *loop) {
  return loop->operands[0]->opcode == HLO_TUPLE &&
         loop->callees[WHILE_BODY]->root->opcode == HLO_TUPLE;
}

bool hlo_find_counter(const HloInstruction *loop, size_t variable, HloCounter *counter) {
  if (!is_open(loop) || !integer_constant(loop->operands[0]->operands[variable], &counter->start))
    return false;
  const HloInstruction *next = loop->callees[WHILE_BODY]->root->operands[variable];
  counter->step = 0;
  if (next->opcode != HLO_ADD) return hlo_variable_read(next) == (int64_t)variable;
  for (size_t side = 0; side < 2; side++)
    if (hlo_variable_read(next->operands[side]) == (int64_t)variable)
      return integer_constant(next->operands[!side], &counter->step);
  return false;
}

bool hlo_counter_after(HloCounter counter, ElementType type, int64_t iterations, int64_t *value) {
  if (__builtin_mul_overflow(counter.step, iterations, value)) return false;
  if (__builtin_add_overflow(*value, counter.start, value)) return false;
  uint8_t element[sizeof(int64_t)];
  element_store_int(type, element, *value);
  return element_load_int(type, element) == *value && (*value >= 0 || type_is(type, KIND_SIGNED));
}

// A constant is a counter with a step of zero.
static bool as_counter(const HloInstruction *loop, const HloInstruction *inner,
                       HloCounter *counter) {
  int64_t variable = hlo_variable_read(inner);
  counter->step = 0;
  return variable < 0 ? integer_constant(inner, &counter->start)
                      : hlo_find_counter(loop, (size_t)variable, counter);
}

// The first iteration at which gap + iteration * step is no longer related to zero in this way, or
// -1.
static int64_t iterations_to_fail(int64_t direction, int64_t gap, int64_t step) {
  if (direction == COMPARE_EQ) return gap ? 0 : step ? 1 : -1;
  if (direction == COMPARE_NE)
    return !gap ? 0 : step && gap % step == 0 && gap / step < 0 ? -(gap / step) : -1;
  if (direction == COMPARE_GT || direction == COMPARE_GE) gap = -gap, step = -step;
  if (direction == COMPARE_LE || direction == COMPARE_GE) gap--;
  return gap >= 0 ? 0 : step > 0 ? (-gap - 1) / step + 1 : -1;
}

static bool is_modest(HloCounter counter) {
  const int64_t limit = INT64_MAX / 4;
  return counter.start > -limit && counter.start < limit && counter.step > -limit &&
         counter.step < limit;
}

static int64_t iterations_of_test(const HloInstruction *loop, const HloInstruction *test) {
  if (test->opcode == HLO_CONSTANT && !hlo_literal(test)->elided)
    return literal_int(hlo_literal(test), 0) ? -1 : 0;
  HloCounter left, right;
  if (test->opcode != HLO_COMPARE || !as_counter(loop, test->operands[0], &left) ||
      !as_counter(loop, test->operands[1], &right) || !is_modest(left) || !is_modest(right))
    return -1;
  ElementType type = hlo_operand_shape(test, 0)->type;
  if (hlo_comparison_type(test) != comparison_type_for(type)) return -1;
  int64_t last, iterations = iterations_to_fail(hlo_int(test, ATTR_DIRECTION),
                                                left.start - right.start, left.step - right.step);
  bool fits = iterations >= 0 && hlo_counter_after(left, type, iterations, &last) &&
              hlo_counter_after(right, type, iterations, &last);
  return fits ? iterations : -1;
}

static int64_t least_iterations(const HloInstruction *loop, bool *is_exact) {
  const HloInstruction *tests[MOST_COMPARISONS] = {loop->callees[WHILE_CONDITION]->root};
  int64_t least = -1;
  *is_exact = true;
  for (size_t next = 0, count = 1; next < count; next++) {
    const HloInstruction *test = tests[next];
    if (test->opcode == HLO_AND && count + 2 <= MOST_COMPARISONS) {
      tests[count++] = test->operands[0];
      tests[count++] = test->operands[1];
      continue;
    }
    int64_t iterations = iterations_of_test(loop, test);
    *is_exact &= iterations >= 0;
    if (iterations >= 0 && (least < 0 || iterations < least)) least = iterations;
  }
  return least;
}

int64_t hlo_trip_count(const HloInstruction *loop) {
  bool is_exact;
  int64_t iterations = least_iterations(loop, &is_exact);
  return is_exact || !iterations ? iterations : -1;
}

int64_t hlo_trip_bound(const HloInstruction *loop) {
  bool is_exact;
  return least_iterations(loop, &is_exact);
}
