// Follows integer arithmetic back for a few steps. It never looks past a function's parameters,
// since a later call may share the function with other arguments.
#include "hlo/build/bounds.h"

#include "base/checked.h"
#include "hlo/build/dims.h"
#include "hlo/build/fold.h"
#include "hlo/build/scope.h"

// Each step recurses once or twice.
enum { MOST_STEPS = 64 };

// The value that a branch or a loop has captured.
static Value uncaptured(Value x) {
  while (x->alias && opcode_of(x) != HLO_PARAMETER) x = x->alias;
  return x;
}

static bool known_int(Value x, int64_t *value) {
  const Literal *literal = fold(x, NULL);
  if (literal) *value = literal_int(literal, 0);
  return literal != NULL;
}

typedef struct {
  Value value;
  uint64_t factor;
} Term;

// An offset plus multiples of values. The numbers wrap round, as HLO's integers do.
typedef struct {
  uint64_t offset;
  Vec(Term) terms;
  int steps;
} Sum;

static void add_term(Sum *sum, Value x, uint64_t factor) {
  for (size_t i = 0; i < sum->terms.count; i++) {
    if (sum->terms.items[i].value != x) continue;
    sum->terms.items[i].factor += factor;
    return;
  }
  vec_push(builder_of(x)->arena, &sum->terms, (Term){x, factor});
}

static void add_multiple(Sum *sum, Value x, uint64_t factor) {
  x = uncaptured(x);
  HloOpcode opcode = ++sum->steps <= MOST_STEPS ? opcode_of(x) : HLO_PARAMETER;
  int64_t known = 0;
  if (known_int(x, &known)) {
    sum->offset += factor * (uint64_t)known;
  } else if (opcode == HLO_ADD || opcode == HLO_SUBTRACT) {
    add_multiple(sum, operand_of(x, 0), factor);
    add_multiple(sum, operand_of(x, 1), opcode == HLO_ADD ? factor : -factor);
  } else if (opcode == HLO_NEGATE) {
    add_multiple(sum, operand_of(x, 0), -factor);
  } else if (opcode == HLO_MULTIPLY && known_int(operand_of(x, 0), &known)) {
    add_multiple(sum, operand_of(x, 1), factor * (uint64_t)known);
  } else if (opcode == HLO_MULTIPLY && known_int(operand_of(x, 1), &known)) {
    add_multiple(sum, operand_of(x, 0), factor * (uint64_t)known);
  } else {
    add_term(sum, x, factor);
  }
}

bool constant_difference(Value a, Value b, int64_t *difference) {
  Sum sum = {0};
  add_multiple(&sum, a, 1);
  add_multiple(&sum, b, UINT64_MAX);
  for (size_t i = 0; i < sum.terms.count; i++)
    if (sum.terms.items[i].factor) return false;
  *difference = (int64_t)sum.offset;
  return true;
}

static int64_t bound_of(Value x, int *steps);

static int64_t bound_plus(int64_t bound, int64_t term) {
  int64_t sum = 0;
  return bound != INT64_MAX && checked_add(bound, term, &sum) ? sum : INT64_MAX;
}

// What a loop's predicate, when it is true, says of one of the loop's variables.
static int64_t bound_from(Value predicate, Value variable, int *steps) {
  HloOpcode opcode = opcode_of(predicate);
  if (++*steps > MOST_STEPS || (opcode != HLO_AND && opcode != HLO_COMPARE)) return INT64_MAX;
  Value left = operand_of(predicate, 0), right = operand_of(predicate, 1);
  if (opcode == HLO_AND) {
    int64_t first = bound_from(left, variable, steps);
    return size_min(first, bound_from(right, variable, steps));
  }
  int64_t direction = hlo_int(&predicate->instruction, ATTR_DIRECTION);
  if (left == variable && (direction == COMPARE_LT || direction == COMPARE_LE))
    return bound_plus(bound_of(right, steps), direction == COMPARE_LT ? -1 : 0);
  if (right == variable && (direction == COMPARE_GT || direction == COMPARE_GE))
    return bound_plus(bound_of(left, steps), direction == COMPARE_GT ? -1 : 0);
  return INT64_MAX;
}

static int64_t bound_of(Value x, int *steps) {
  x = uncaptured(x);
  int64_t known = 0;
  if (++*steps > MOST_STEPS || !has_kind(x, KIND_SIGNED) || rank_of(x)) return INT64_MAX;
  if (known_int(x, &known)) return known;
  if (x->checked) return bound_from(scope_of(x->checked)->predicate, x->checked, steps);
  if (opcode_of(x) == HLO_MINIMUM) {
    int64_t first = bound_of(operand_of(x, 0), steps);
    return size_min(first, bound_of(operand_of(x, 1), steps));
  }
  // Taking a number away could wrap round to a large one, so only adding keeps a bound.
  if (opcode_of(x) == HLO_ADD && known_int(operand_of(x, 1), &known) && known >= 0)
    return bound_plus(bound_of(operand_of(x, 0), steps), known);
  return INT64_MAX;
}

int64_t upper_bound(Value index) { return bound_of(index, &(int){0}); }
