// One walk over a computation, with interval arithmetic. A result that could have wrapped gets its
// type's whole range.
#include "hlo/analysis/ranges.h"

#include "hlo/analysis/loops.h"

enum { LONGEST_CONSTANT = 4096, MOST_OPERANDS = 3 };

// An end that a double may have rounded is not known.
static Interval exact_part(Interval x) {
  return (Interval){fabs(x.least) < EXACT_INTEGER_LIMIT ? x.least : -INFINITY,
                    fabs(x.most) < EXACT_INTEGER_LIMIT ? x.most : INFINITY};
}

// For a result that may leave its type: with an end unknown, it may have wrapped even in 64 bits.
static Interval unless_wrapped(Interval x) {
  x = exact_part(x);
  return isfinite(x.least) && isfinite(x.most) ? x : ANY_NUMBER;
}

// `of` has the ranges of the operands.
static Interval derived_range(const HloInstruction *instruction, const Interval *of) {
  HloOpcode opcode = instruction->opcode;
  ElementType type = instruction->shape->type;
  switch (opcode) {
  case HLO_BROADCAST:
  case HLO_RESHAPE:
  case HLO_TRANSPOSE:
  case HLO_REVERSE:
  case HLO_SLICE: return of[0];
  case HLO_CONVERT: return unless_wrapped(of[0]);
  case HLO_ADD:
  case HLO_SUBTRACT:
  case HLO_MULTIPLY: return unless_wrapped(interval_of_binary(opcode, type, of[0], of[1]));
  case HLO_DIVIDE:
    return of[1].least < 1 ? ANY_NUMBER : interval_of_binary(opcode, type, of[0], of[1]);
  case HLO_REMAINDER:
  case HLO_MAXIMUM:
  case HLO_MINIMUM:
  case HLO_AND:
  case HLO_OR: return interval_of_binary(opcode, type, of[0], of[1]);
  case HLO_NOT: return interval_of_unary(opcode, type, of[0]);
  case HLO_CLAMP: return interval_of_clamp(of[0], of[1], of[2]);
  case HLO_SELECT:
    return interval_is_point(of[0]) ? of[of[0].least != 0 ? 1 : 2] : interval_join(of[1], of[2]);
  case HLO_COMPARE:
    if (hlo_comparison_type(instruction) !=
        comparison_type_for(hlo_operand_shape(instruction, 0)->type))
      return ANY_NUMBER;
    return interval_of_comparison(hlo_int(instruction, ATTR_DIRECTION),
                                  interval_add(of[0], interval_negate(of[1])));
  default: return ANY_NUMBER;
  }
}

static Interval range_of(const HloInstruction *instruction, const Interval *ranges) {
  if (instruction->opcode == HLO_CONSTANT) {
    const Literal *literal = hlo_literal(instruction);
    bool is_read = !literal->elided && literal->count && literal->count <= LONGEST_CONSTANT;
    return is_read ? interval_of_literal(literal) : ANY_NUMBER;
  }
  if (instruction->opcode == HLO_IOTA) {
    uint64_t axis = (uint64_t)hlo_int(instruction, ATTR_IOTA_DIMENSION);
    if (axis >= shape_rank(instruction->shape)) return ANY_NUMBER;
    return (Interval){0, fmax((double)shape_dim(instruction->shape, axis), 1) - 1};
  }
  if (instruction->operand_count > MOST_OPERANDS) return ANY_NUMBER;
  Interval of[MOST_OPERANDS] = {0};
  for (size_t i = 0; i < instruction->operand_count; i++)
    of[i] = ranges[instruction->operands[i]->index];
  return derived_range(instruction, of);
}

// `variables` is NULL, or has a range for each element of the first parameter.
static Interval *find_ranges(Arena *arena, const HloComputation *computation,
                             const Interval *variables) {
  Interval *ranges = NEW_ARRAY(arena, Interval, computation->instructions.count);
  for (size_t i = 0; i < computation->instructions.count; i++) {
    const HloInstruction *instruction = computation->instructions.items[i];
    ElementType type = instruction->shape->type;
    Interval whole = ranges[i] = exact_part(interval_of_type(type));
    if (!type_is(type, KIND_PRED | KIND_INTEGER)) continue;
    int64_t variable = variables ? hlo_variable_read(instruction) : -1;
    Interval range =
        exact_part(variable >= 0 ? variables[variable] : range_of(instruction, ranges));
    if (range.least >= whole.least && range.most <= whole.most) ranges[i] = range;
  }
  return ranges;
}

Interval *hlo_find_ranges(Arena *arena, const HloComputation *computation) {
  return find_ranges(arena, computation, NULL);
}

Interval *hlo_find_loop_ranges(Arena *arena, const HloInstruction *loop, int64_t first,
                               int64_t last) {
  Interval *variables = NEW_ARRAY(arena, Interval, loop->shape->element_count);
  for (size_t i = 0; i < loop->shape->element_count; i++) {
    ElementType type = loop->shape->elements[i]->type;
    HloCounter counter;
    int64_t from, to;
    variables[i] = ANY_NUMBER;
    if (hlo_find_counter(loop, i, &counter) && hlo_counter_after(counter, type, first, &from) &&
        hlo_counter_after(counter, type, last, &to))
      variables[i] = interval_join(interval_point((double)from), interval_point((double)to));
  }
  return find_ranges(arena, loop->callees[WHILE_BODY], variables);
}
