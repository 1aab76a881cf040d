// Interval arithmetic, in one walk. A result that could have wrapped gets its type's whole range.
#include "hlo/analysis/ranges.h"

#include "hlo/analysis/loops.h"

enum { LONGEST_CONSTANT = 4096 }; // A longer one is not read.

static int64_t lesser(int64_t a, int64_t b) { return a < b ? a : b; }
static int64_t greater(int64_t a, int64_t b) { return a > b ? a : b; }
static HloRange between(int64_t least, int64_t most) { return (HloRange){true, least, most}; }

static HloRange whole_range(ElementType type) {
  if (!type_is(type, KIND_PRED | KIND_INTEGER) || type == TYPE_U64) return (HloRange){0};
  int value_bits = type_bits(type) - type_is(type, KIND_SIGNED);
  int64_t most = (int64_t)(((uint64_t)1 << value_bits) - 1);
  return between(type_is(type, KIND_SIGNED) ? -most - 1 : 0, most);
}

static HloRange hull(HloRange a, HloRange b) {
  return between(lesser(a.least, b.least), greater(a.most, b.most));
}

static HloRange at_least(HloRange a, HloRange b) {
  return between(greater(a.least, b.least), greater(a.most, b.most));
}

static HloRange at_most(HloRange a, HloRange b) {
  return between(lesser(a.least, b.least), lesser(a.most, b.most));
}

static HloRange constant_range(const Literal *literal) {
  if (literal->elided || !literal->count || literal->count > LONGEST_CONSTANT) return (HloRange){0};
  HloRange range = between(INT64_MAX, INT64_MIN);
  for (size_t i = 0; i < literal->count; i++)
    range = hull(range, between(literal_int(literal, i), literal_int(literal, i)));
  return range;
}

// Each of these operations has its extremes at the corners.
static HloRange arithmetic_range(HloOpcode opcode, HloRange a, HloRange b) {
  HloRange range = between(INT64_MAX, INT64_MIN);
  if (opcode == HLO_DIVIDE && b.least < 1) return (HloRange){0};
  for (int corner = 0; corner < 4; corner++) {
    int64_t x = corner & 1 ? a.most : a.least, y = corner & 2 ? b.most : b.least, z = 0;
    if (opcode == HLO_DIVIDE) z = x / y;
    if ((opcode == HLO_ADD && __builtin_add_overflow(x, y, &z)) ||
        (opcode == HLO_SUBTRACT && __builtin_sub_overflow(x, y, &z)) ||
        (opcode == HLO_MULTIPLY && __builtin_mul_overflow(x, y, &z)))
      return (HloRange){0};
    range = hull(range, between(z, z));
  }
  return range;
}

static HloRange comparison_range(const HloInstruction *compare, HloRange a, HloRange b) {
  if (hlo_comparison_type(compare) != comparison_type_for(hlo_operand_shape(compare, 0)->type))
    return (HloRange){0};
  bool less = a.least<b.most, more = a.most> b.least;
  bool same = a.least <= b.most && b.least <= a.most;
  switch (hlo_int(compare, ATTR_DIRECTION)) {
  case COMPARE_EQ: return between(!less && !more, same);
  case COMPARE_NE: return between(!same, less || more);
  case COMPARE_LT: return between(!same && !more, less);
  case COMPARE_LE: return between(!more, less || same);
  case COMPARE_GT: return between(!same && !less, more);
  default: return between(!less, more || same);
  }
}

// For an instruction whose first operands have known ranges.
static HloRange derived_range(const HloInstruction *instruction, const HloRange *of) {
  bool is_pred = instruction->shape->type == TYPE_PRED;
  switch (instruction->opcode) {
  case HLO_CONVERT:
  case HLO_BROADCAST:
  case HLO_RESHAPE:
  case HLO_TRANSPOSE:
  case HLO_REVERSE:
  case HLO_SLICE: return of[0];
  case HLO_ADD:
  case HLO_SUBTRACT:
  case HLO_MULTIPLY:
  case HLO_DIVIDE: return arithmetic_range(instruction->opcode, of[0], of[1]);
  case HLO_REMAINDER:
    if (of[0].least < 0 || of[1].least < 1) return (HloRange){0};
    return between(0, lesser(of[0].most, of[1].most - 1));
  case HLO_MAXIMUM: return at_least(of[0], of[1]);
  case HLO_MINIMUM: return at_most(of[0], of[1]);
  case HLO_CLAMP: return at_most(at_least(of[0], of[1]), of[2]);
  case HLO_AND: return is_pred ? at_most(of[0], of[1]) : (HloRange){0};
  case HLO_OR: return is_pred ? at_least(of[0], of[1]) : (HloRange){0};
  case HLO_NOT: return is_pred ? between(!of[0].most, !of[0].least) : (HloRange){0};
  case HLO_COMPARE: return comparison_range(instruction, of[0], of[1]);
  case HLO_SELECT: return of[0].least ? of[1] : !of[0].most ? of[2] : hull(of[1], of[2]);
  default: return (HloRange){0};
  }
}

static HloRange range_of(const HloInstruction *instruction, const HloRange *ranges,
                         const HloRange *variables) {
  enum { MOST_OPERANDS = 3 };
  int64_t variable = variables ? hlo_variable_read(instruction) : -1;
  if (variable >= 0) return variables[variable];
  if (instruction->opcode == HLO_CONSTANT) return constant_range(hlo_literal(instruction));
  if (instruction->opcode == HLO_IOTA) {
    uint64_t axis = (uint64_t)hlo_int(instruction, ATTR_IOTA_DIMENSION);
    if (axis >= shape_rank(instruction->shape)) return (HloRange){0};
    return between(0, greater(shape_dim(instruction->shape, axis), 1) - 1);
  }
  HloRange of[MOST_OPERANDS] = {0};
  for (size_t i = 0; i < instruction->operand_count; i++) {
    if (i == MOST_OPERANDS || !ranges[instruction->operands[i]->index].is_known)
      return (HloRange){0};
    of[i] = ranges[instruction->operands[i]->index];
  }
  return derived_range(instruction, of);
}

HloRange *hlo_find_ranges(Arena *arena, const HloComputation *computation,
                          const HloRange *variables) {
  HloRange *ranges = NEW_ARRAY(arena, HloRange, computation->instructions.count);
  for (size_t i = 0; i < computation->instructions.count; i++) {
    const HloInstruction *instruction = computation->instructions.items[i];
    HloRange whole = whole_range(instruction->shape->type);
    if (!whole.is_known) continue;
    HloRange range = range_of(instruction, ranges, variables);
    bool fits = range.is_known && range.least >= whole.least && range.most <= whole.most;
    ranges[i] = fits ? range : whole;
  }
  return ranges;
}

HloRange *hlo_find_loop_ranges(Arena *arena, const HloInstruction *loop, int64_t first,
                               int64_t last) {
  HloRange *variables = NEW_ARRAY(arena, HloRange, loop->shape->element_count);
  for (size_t i = 0; i < loop->shape->element_count; i++) {
    ElementType type = loop->shape->elements[i]->type;
    HloCounter counter;
    int64_t from, to;
    if (hlo_find_counter(loop, i, &counter) && hlo_counter_after(counter, type, first, &from) &&
        hlo_counter_after(counter, type, last, &to))
      variables[i] = between(lesser(from, to), greater(from, to));
  }
  return hlo_find_ranges(arena, loop->callees[WHILE_BODY], variables);
}
