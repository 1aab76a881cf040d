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

// A multiple of one element of a value. The numbers wrap round, as HLO's integers do.
typedef struct {
  Value value;
  int64_t item; // In row-major order.
  uint64_t factor;
} Term;

typedef struct {
  uint64_t offset;
  Vec(Term) terms;
  int steps;
} Sum;

static void add_opaque(Sum *sum, Term term) {
  for (size_t i = 0; i < sum->terms.count; i++) {
    Term *other = &sum->terms.items[i];
    if (other->value != term.value || other->item != term.item) continue;
    other->factor += term.factor;
    return;
  }
  vec_push(builder_of(term.value)->arena, &sum->terms, term);
}

static bool known_item(Value x, int64_t item, uint64_t *value) {
  const Literal *literal = fold(x, NULL);
  if (literal) *value = (uint64_t)literal_int(literal, (size_t)item);
  return literal != NULL;
}

// The same term in one of the value's operands, or else with a NULL value.
static Term in_operand(Term term) {
  Value x = term.value;
  HloOpcode opcode = opcode_of(x);
  if (opcode == HLO_RESHAPE) return (Term){operand_of(x, 0), term.item, term.factor};
  if (opcode == HLO_NEGATE) return (Term){operand_of(x, 0), term.item, -term.factor};
  if (opcode == HLO_BROADCAST && element_count(operand_of(x, 0)) == 1)
    return (Term){operand_of(x, 0), 0, term.factor};
  for (size_t i = 0; opcode == HLO_MULTIPLY && i < 2; i++) {
    uint64_t known = 0;
    if (known_item(operand_of(x, i), term.item, &known))
      return (Term){operand_of(x, 1 - i), term.item, term.factor * known};
  }
  for (size_t i = 0; opcode == HLO_CONCATENATE && rank_of(x) == 1; i++) {
    if (term.item < element_count(operand_of(x, i)))
      return (Term){operand_of(x, i), term.item, term.factor};
    term.item -= element_count(operand_of(x, i));
  }
  return (Term){0};
}

static void add_term(Sum *sum, Term term) {
  Value x = term.value = uncaptured(term.value);
  bool goes_on = ++sum->steps <= MOST_STEPS, subtracts = opcode_of(x) == HLO_SUBTRACT;
  uint64_t known = 0;
  if (known_item(x, term.item, &known)) {
    sum->offset += term.factor * known;
  } else if (goes_on && (subtracts || opcode_of(x) == HLO_ADD)) {
    add_term(sum, (Term){operand_of(x, 0), term.item, term.factor});
    add_term(sum, (Term){operand_of(x, 1), term.item, subtracts ? -term.factor : term.factor});
  } else {
    Term inner = goes_on ? in_operand(term) : (Term){0};
    if (inner.value) add_term(sum, inner);
    else add_opaque(sum, term);
  }
}

bool constant_difference(Value a, Value b, int64_t item, int64_t *difference) {
  Sum sum = {0};
  add_term(&sum, (Term){a, item, 1});
  add_term(&sum, (Term){b, item, UINT64_MAX});
  for (size_t i = 0; i < sum.terms.count; i++)
    if (sum.terms.items[i].factor) return false;
  *difference = (int64_t)sum.offset;
  return true;
}

static int64_t bound_of(Value x, int *steps);

static bool known_int(Value x, int64_t *value) {
  const Literal *literal = fold(x, NULL);
  if (literal) *value = literal_int(literal, 0);
  return literal != NULL;
}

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
