// Follows an element back through what only moves it, into calls and branches, and works its
// interval out from those of the operands. Integer sums are also read as a whole, as multiples of
// unknown terms, so that equal terms cancel. Answers are kept, and a search that runs too deep or
// too long settles for knowing less.
#include "hlo/build/interval.h"

#include "hlo/build/dims.h"
#include "hlo/build/fold.h"
#include "hlo/build/reduction.h"
#include "hlo/build/scope.h"

enum { MOST_DEPTH = 200, MOST_STEPS = 1 << 15, MOST_TERMS = 12, MOST_SUMMED = 96, MOST_SPLITS = 3 };

// A call that is being looked into, or else what intervals_given has been told.
typedef struct Frame {
  Value call;
  const struct Frame *caller;
  Table given;
} Frame;

typedef struct {
  Value value;
  int64_t item; // Or ANY_ITEM.
  const Frame *frame;
} Element;

typedef struct {
  Interval interval;
  Value base; // Unless it is NULL, the value is this plus `offset`.
  double offset;
  bool was_used;
} Assumption;

typedef struct {
  Builder *builder;
  int depth, steps;
} Search;

#define KEY(variable) ((Span){(const char *)&(variable), sizeof(variable)})

static Assumption *assumption_of(Value x) {
  Builder *builder = builder_of(x);
  TableEntry *entry = table_entry(&builder->assumptions, KEY(x));
  if (!entry->value)
    entry->value = arena_copy(builder->arena, &(Assumption){ANY_NUMBER}, sizeof(Assumption));
  return entry->value;
}

static Assumption *find_assumption(Value x) {
  return table_get(&builder_of(x)->assumptions, KEY(x));
}

Value assume_interval(Value x, Interval interval) {
  if (opcode_of(x) != HLO_CONSTANT) assumption_of(x)->interval = interval;
  // A later reshape starts from this one's operand.
  if (opcode_of(x) == HLO_RESHAPE) assume_interval(operand_of(x, 0), interval);
  return x;
}

void assume_offset(Value x, Value base, double offset) {
  if (is_constant(x) || x == base) return;
  assumption_of(x)->base = base;
  assumption_of(x)->offset = offset;
}

bool interval_was_used(Value x) {
  const Assumption *assumption = find_assumption(x);
  return assumption && assumption->was_used;
}

// Where elements come from.

static Element element_of(Value value, int64_t item, const Frame *frame) {
  bool is_single = !shape_is_tuple(shape_of(value)) && element_count(value) == 1;
  return (Element){value, is_single ? 0 : item, frame};
}

static Element in_operand(Element e, size_t index, int64_t item) {
  return element_of(operand_of(e.value, index), item, e.frame);
}

static bool same_element(Element a, Element b) {
  return a.value == b.value && a.item == b.item && a.frame == b.frame;
}

static bool is_in_call(Element e) { return e.frame && e.frame->call; }

static const Frame *frame_of_call(Value call, const Frame *caller) {
  const void *key[] = {call, caller};
  TableEntry *entry = table_entry(&builder_of(call)->intervals, KEY(key));
  if (!entry->value)
    entry->value = arena_copy(builder_of(call)->arena, &(Frame){call, caller}, sizeof(Frame));
  return entry->value;
}

// A callee's value folds by the arguments of its first call, which another call need not share.
static const Literal *literal_of(Element e) {
  return is_in_call(e) ? e.value->memo.literal : fold(e.value, NULL);
}

static int64_t stride_of(Value x, size_t axis) {
  int64_t stride = 1;
  while (++axis < dims_of(x).count) stride *= dims_of(x).items[axis];
  return stride;
}

static int64_t position_on(Element e, size_t axis) {
  return e.item / stride_of(e.value, axis) % dims_of(e.value).items[axis];
}

// For a broadcast, a slice, a transpose or a reverse.
static Element moved_from(Element e) {
  if (e.item == ANY_ITEM) return in_operand(e, 0, ANY_ITEM);
  const HloInstruction *made = instruction_of(e.value);
  Ints axes = hlo_ints(made, ATTR_DIMENSIONS), dims = dims_of(operand_of(e.value, 0));
  int64_t item = 0;
  for (size_t axis = 0; axis < dims.count; axis++) {
    int64_t at = 0;
    if (made->opcode == HLO_SLICE) {
      SliceDimension range = hlo_get(made, ATTR_SLICE).slice.items[axis];
      at = range.start + position_on(e, axis) * range.stride;
    } else if (made->opcode == HLO_REVERSE) {
      at = position_on(e, axis);
      if (ints_contain(axes, (int64_t)axis)) at = dims.items[axis] - 1 - at;
    } else {
      at = position_on(e, (size_t)(made->opcode == HLO_BROADCAST ? axes.items[axis]
                                                                 : ints_find(axes, (int64_t)axis)));
    }
    item = item * dims.items[axis] + at % dims.items[axis];
  }
  return in_operand(e, 0, item);
}

static Element joined_from(Element e) {
  if (e.item == ANY_ITEM) return (Element){0};
  size_t axis = (size_t)hlo_ints(instruction_of(e.value), ATTR_DIMENSIONS).items[0], part = 0;
  int64_t stride = stride_of(e.value, axis), at = position_on(e, axis);
  int64_t outer = e.item / stride / dims_of(e.value).items[axis], length = 0;
  while (at >= (length = dims_of(operand_of(e.value, part)).items[axis])) {
    at -= length;
    part++;
  }
  return in_operand(e, part, (outer * length + at) * stride + e.item % stride);
}

// Only for items of a vector, at constant places: a shape that is picked apart.
static Element gathered_from(Element e) {
  Value table = operand_of(e.value, 0), indices = operand_of(e.value, 1);
  if (e.item == ANY_ITEM || rank_of(table) != 1 || element_count(e.value) > MOST_PINNED_ITEMS ||
      element_count(indices) != element_count(e.value))
    return (Element){0};
  const Literal *known = literal_of(in_operand(e, 1, ANY_ITEM));
  if (!known) return (Element){0};
  return in_operand(e, 0,
                    size_max(0, size_min(literal_int(known, (size_t)e.item), dim(table, 0) - 1)));
}

static HloOpcode combining_opcode(Value x) { return reducer_opcode(instruction_of(x)->callees[0]); }

// A sum or a product of one element.
static Element reduced_from(Element e) {
  HloOpcode opcode = combining_opcode(e.value);
  const Literal *start = operand_of(e.value, 1)->memo.literal;
  bool keeps = (opcode == HLO_ADD || opcode == HLO_MULTIPLY) && start &&
               element_count(operand_of(e.value, 0)) == element_count(e.value) &&
               literal_double(start, 0) == (opcode == HLO_MULTIPLY);
  return keeps ? in_operand(e, 0, e.item) : (Element){0};
}

// The element that this one only passes on, or one with a NULL value.
static Element source_of(Element e) {
  Value x = e.value;
  if (opcode_of(x) == HLO_PARAMETER && is_in_call(e)) {
    size_t number = (size_t)hlo_int(instruction_of(x), ATTR_PARAMETER_NUMBER);
    return element_of(operand_of(e.frame->call, number), e.item, e.frame->caller);
  }
  if (x->alias && opcode_of(x) != HLO_PARAMETER) return element_of(x->alias, e.item, e.frame);
  switch (opcode_of(x)) {
  case HLO_COPY:
  case HLO_RESHAPE: return in_operand(e, 0, e.item);
  case HLO_BROADCAST:
  case HLO_REVERSE:
  case HLO_SLICE:
  case HLO_TRANSPOSE: return moved_from(e);
  case HLO_CONCATENATE: return joined_from(e);
  case HLO_GATHER: return gathered_from(e);
  case HLO_REDUCE: return reduced_from(e);
  case HLO_GET_TUPLE_ELEMENT: break;
  default: return (Element){0};
  }
  Value call = operand_of(x, 0);
  if (opcode_of(call) != HLO_CALL) return (Element){0};
  Value root = (Value)instruction_of(call)->callees[0]->root;
  if (opcode_of(root) != HLO_TUPLE) return (Element){0};
  return element_of(operand_of(root, (size_t)hlo_int(instruction_of(x), ATTR_INDEX)), e.item,
                    frame_of_call(call, e.frame));
}

static Element origin_of(Element e) {
  for (int step = 0; step < MOST_DEPTH && e.item != ANY_ITEM; step++) {
    Element source = source_of(e);
    if (!source.value) break;
    e = source;
  }
  return e;
}

// What a type can hold.

static bool is_wide_integer(ElementType type) {
  return type_is(type, KIND_INTEGER) && type_bits(type) >= 32;
}

static Interval unknown(ElementType type) {
  if (!is_wide_integer(type)) return interval_of_type(type);
  return (Interval){type_is(type, KIND_SIGNED) ? -INFINITY : 0, INFINITY};
}

// What becomes of exact results in a type that rounds or wraps. `is_small_step` says that an
// infinite upper end comes of adding to an unknown number, and not of something that may well
// overflow.
static Interval held_in(ElementType type, Interval x, bool is_small_step) {
  if (isnan(x.least) || isnan(x.most)) return unknown(type);
  if (type == TYPE_F32) return (Interval){(float)x.least, (float)x.most};
  if (type == TYPE_F64) return x;
  if (!type_is(type, KIND_INTEGER | KIND_PRED)) return ANY_NUMBER;
  Interval limits = interval_of_type(type), open = unknown(type);
  bool low_fits = x.least == -INFINITY ? open.least == -INFINITY : x.least >= limits.least;
  bool high_fits =
      x.most == INFINITY ? is_small_step && is_wide_integer(type) : x.most <= limits.most;
  if (!low_fits || !high_fits) return open;
  return (Interval){x.least > -EXACT_INTEGER_LIMIT ? fmin(x.least, EXACT_INTEGER_LIMIT)
                                                   : open.least,
                    x.most < EXACT_INTEGER_LIMIT ? fmax(x.most, -EXACT_INTEGER_LIMIT) : open.most};
}

static Interval of_literal(const Literal *literal, int64_t item) {
  Interval exact = item == ANY_ITEM ? interval_of_literal(literal)
                                    : interval_point(literal_double(literal, (size_t)item));
  return held_in(literal->shape->type, exact, true);
}

// Integer sums.

static Interval find(Search *search, Element e);

typedef struct {
  Element element;
  double factor;
} Term;

typedef struct {
  double offset;
  Term terms[MOST_TERMS];
  size_t count;
  int steps;
  bool is_full; // A term has been lost, so the sum says nothing.
} Sum;

static void add_unknown(Sum *sum, Element e, double factor) {
  for (size_t i = 0; i < sum->count; i++) {
    if (!same_element(sum->terms[i].element, e)) continue;
    sum->terms[i].factor += factor;
    if (sum->terms[i].factor == 0) sum->terms[i] = sum->terms[--sum->count];
    return;
  }
  if (sum->count == MOST_TERMS) sum->is_full = true;
  else if (factor != 0) sum->terms[sum->count++] = (Term){e, factor};
}

static bool known_number(Element e, double *number) {
  const Literal *literal = literal_of(e);
  if (literal) *number = literal_double(literal, (size_t)e.item);
  return literal && fabs(*number) < 0x1p40;
}

// Whether a conversion between integers changes no value.
static bool keeps_value(Search *search, Element e) {
  ElementType from = type_of(operand_of(e.value, 0)), to = type_of(e.value);
  if (!type_is(from, KIND_SIGNED) || !is_wide_integer(from) || !type_is(to, KIND_SIGNED))
    return false;
  return type_bits(to) >= type_bits(from) ||
         (is_wide_integer(to) && find(search, in_operand(e, 0, e.item)).most <= INT32_MAX);
}

static void add_term(Search *search, Sum *sum, Element e, double factor) {
  e = origin_of(e);
  HloOpcode opcode = opcode_of(e.value);
  const Assumption *assumption = find_assumption(e.value);
  double number = 0;
  if (known_number(e, &number)) {
    sum->offset += factor * number;
  } else if (++sum->steps > MOST_SUMMED || fabs(factor) > 0x1p24) {
    add_unknown(sum, e, factor);
  } else if (assumption && assumption->base) {
    sum->offset += factor * assumption->offset;
    add_term(search, sum, element_of(assumption->base, 0, e.frame), factor);
  } else if ((opcode == HLO_ADD && !assumption) || opcode == HLO_SUBTRACT) {
    add_term(search, sum, in_operand(e, 0, e.item), factor);
    add_term(search, sum, in_operand(e, 1, e.item), opcode == HLO_ADD ? factor : -factor);
  } else if (opcode == HLO_NEGATE || (opcode == HLO_CONVERT && keeps_value(search, e))) {
    add_term(search, sum, in_operand(e, 0, e.item), opcode == HLO_NEGATE ? -factor : factor);
  } else {
    for (size_t i = 0; opcode == HLO_MULTIPLY && i < 2; i++) {
      if (!known_number(origin_of(in_operand(e, i, e.item)), &number)) continue;
      add_term(search, sum, in_operand(e, 1 - i, e.item), factor * number);
      return;
    }
    add_unknown(sum, e, factor);
  }
  sum->is_full |= fabs(sum->offset) >= EXACT_INTEGER_LIMIT;
}

static Interval of_sum(Search *search, const Sum *sum, int splits);

// With each operand of a term in its place, which for a minimum or a maximum may cancel further.
static Interval of_cases(Search *search, const Sum *sum, size_t index, int splits) {
  Term term = sum->terms[index];
  HloOpcode opcode = opcode_of(term.element.value);
  Interval cases[2];
  for (size_t i = 0; i < 2; i++) {
    Sum with_case = *sum;
    with_case.steps = 0;
    with_case.terms[index] = with_case.terms[--with_case.count];
    add_term(search, &with_case, in_operand(term.element, i, term.element.item), term.factor);
    cases[i] = of_sum(search, &with_case, splits + 1);
  }
  double (*pick)(double, double) = (opcode == HLO_MINIMUM) == (term.factor > 0) ? fmin : fmax;
  return (Interval){pick(cases[0].least, cases[1].least), pick(cases[0].most, cases[1].most)};
}

static Interval of_sum(Search *search, const Sum *sum, int splits) {
  if (sum->is_full) return ANY_NUMBER;
  Interval total = interval_point(sum->offset);
  for (size_t i = 0; i < sum->count; i++)
    total = interval_add(total, interval_multiply(interval_point(sum->terms[i].factor),
                                                  find(search, sum->terms[i].element)));
  for (size_t i = 0; sum->count > 1 && splits < MOST_SPLITS && i < sum->count; i++) {
    HloOpcode opcode = opcode_of(sum->terms[i].element.value);
    if ((opcode == HLO_MINIMUM || opcode == HLO_MAXIMUM) && !interval_is_point(total) &&
        (search->steps += MOST_SUMMED) < MOST_STEPS)
      total = interval_meet(total, of_cases(search, sum, i, splits));
  }
  return total;
}

static bool can_sum(Element e) {
  return e.item != ANY_ITEM && has_kind(e.value, KIND_SIGNED) && is_wide_integer(type_of(e.value));
}

// Of a + sign * b, each taken alone.
static Interval of_separate_pair(Search *search, Element a, Element b, double sign) {
  Interval first = find(search, a);
  return interval_add(first, interval_multiply(interval_point(sign), find(search, b)));
}

// The same, with what they share cancelled.
static Interval of_summed_pair(Search *search, Element a, Element b, double sign) {
  Interval whole = ANY_NUMBER;
  if (can_sum(a) && can_sum(b)) {
    Sum sum = {0};
    add_term(search, &sum, a, 1);
    add_term(search, &sum, b, sign);
    whole = of_sum(search, &sum, 0);
    if (interval_is_point(whole)) return whole;
  }
  return interval_meet(whole, of_separate_pair(search, a, b, sign));
}

// Cancelling takes it that no sum has wrapped.
static Interval of_pair(Search *search, Element a, Element b, double sign) {
  return (search->builder->is_rewriting ? of_separate_pair : of_summed_pair)(search, a, b, sign);
}

// Conditions.

static Interval of_comparison(Search *search, Element e) {
  if (!has_kind(operand_of(e.value, 0), KIND_INTEGER | KIND_PRED)) return (Interval){0, 1};
  Interval gap = of_pair(search, in_operand(e, 0, e.item), in_operand(e, 1, e.item), -1);
  return interval_of_comparison(hlo_int(instruction_of(e.value), ATTR_DIRECTION), gap);
}

// What it says of `x` that a predicate is true, or false.
static Interval implied(Search *search, Element predicate, bool holds, Element x) {
  predicate = origin_of(predicate);
  HloOpcode opcode = opcode_of(predicate.value);
  if (++search->steps > MOST_STEPS) return ANY_NUMBER;
  if (opcode == (holds ? HLO_AND : HLO_OR) && search->depth < MOST_DEPTH) {
    search->depth++;
    Interval first = implied(search, in_operand(predicate, 0, predicate.item), holds, x);
    Interval second = implied(search, in_operand(predicate, 1, predicate.item), holds, x);
    search->depth--;
    return interval_meet(first, second);
  }
  for (size_t side = 0; opcode == HLO_COMPARE && side < 2; side++) {
    if (!same_element(origin_of(in_operand(predicate, side, predicate.item)), x)) continue;
    int64_t direction = hlo_int(instruction_of(predicate.value), ATTR_DIRECTION);
    if (side) direction = comparison_mirrored(direction);
    if (direction == COMPARE_EQ || direction == COMPARE_NE) break;
    Interval other = find(search, in_operand(predicate, 1 - side, predicate.item));
    bool is_strict = (direction == COMPARE_LT || direction == COMPARE_GT) == holds;
    double gap = is_strict && has_kind(x.value, KIND_INTEGER);
    if ((direction == COMPARE_LT || direction == COMPARE_LE) == holds)
      return (Interval){-INFINITY, other.most - gap};
    return (Interval){other.least + gap, INFINITY};
  }
  return ANY_NUMBER;
}

static Interval of_side(Search *search, Element choice, bool holds) {
  Element side = in_operand(choice, holds ? 1 : 2, choice.item);
  Interval own = find(search, side);
  return interval_meet(own,
                       implied(search, in_operand(choice, 0, choice.item), holds, origin_of(side)));
}

static Interval of_choice(Search *search, Element e) {
  Interval truth = find(search, in_operand(e, 0, e.item)),
           first = of_side(search, e, truth.most != 0);
  return interval_is_point(truth) ? first : interval_join(first, of_side(search, e, false));
}

// Opcodes.

static Interval of_arithmetic(HloOpcode opcode, ElementType type, Interval a, Interval b) {
  Interval exact = interval_of_binary(opcode, type, a, b);
  bool may_leave_type = opcode == HLO_ADD || opcode == HLO_MULTIPLY || opcode == HLO_DIVIDE;
  return may_leave_type ? held_in(type, exact, opcode != HLO_MULTIPLY) : exact;
}

static Interval of_conversion(ElementType from, ElementType to, Interval x) {
  if (to == TYPE_PRED)
    return (Interval){x.least > 0 || x.most < 0,
                      type_is(from, KIND_FLOAT) || x.least != 0 || x.most != 0};
  if (type_is(from, KIND_FLOAT) && type_is(to, KIND_INTEGER))
    return held_in(to, (Interval){trunc(x.least), trunc(x.most)}, false);
  return held_in(to, x, type_bits(to) >= type_bits(from) && type_is(from, KIND_SIGNED));
}

static Interval of_unary(Element e, Interval x) {
  ElementType type = type_of(e.value);
  HloOpcode opcode = opcode_of(e.value);
  if (opcode == HLO_CONVERT) return of_conversion(type_of(operand_of(e.value, 0)), type, x);
  Interval exact = interval_of_unary(opcode, type, x);
  return opcode == HLO_NEGATE || opcode == HLO_ABS ? held_in(type, exact, true) : exact;
}

static Interval of_reduction(Search *search, Element e) {
  Value x = operand_of(e.value, 0);
  ElementType type = type_of(e.value);
  HloOpcode opcode = combining_opcode(e.value);
  if (!hlo_opcode_is_commutative(opcode)) return ANY_NUMBER;
  int64_t count = element_count(x) / element_count(e.value);
  Interval total = find(search, in_operand(e, 1, 0));
  if (element_count(e.value) == 1 && count <= MOST_PINNED_ITEMS && !type_is(type, KIND_FLOAT)) {
    for (int64_t i = 0; i < count; i++)
      total = of_arithmetic(opcode, type, total, find(search, in_operand(e, 0, i)));
    return total;
  }
  if (!count) return total;
  Interval each = find(search, in_operand(e, 0, ANY_ITEM));
  if (opcode == HLO_MULTIPLY) return unknown(type);
  if (opcode != HLO_ADD) return of_arithmetic(opcode, type, total, each);
  // Reals add up exactly only while they are small whole numbers; else allow for their rounding.
  bool is_exact =
      !type_is(type, KIND_FLOAT) ||
      (opcode_of(x) == HLO_CONVERT && type_of(operand_of(x, 0)) == TYPE_PRED && count <= 1 << 24);
  Interval sum = interval_multiply(each, interval_point((double)count));
  double slack = is_exact ? 0 : fmax(-sum.least, sum.most) * (double)count * 0x1p-22;
  return held_in(type, interval_add(total, interval_add(sum, (Interval){-slack, slack})), false);
}

static Interval of_any_in(Search *search, Element e, size_t first, size_t count) {
  Interval all = find(search, in_operand(e, first, ANY_ITEM));
  for (size_t i = 1; i < count; i++)
    all = interval_join(all, find(search, in_operand(e, first + i, ANY_ITEM)));
  return all;
}

// A variable of a loop's body, or a result of a branch or a sort.
static Interval of_tuple_element(Search *search, Element e) {
  Value x = e.value, whole = operand_of(x, 0);
  if (x->checked && e.item == 0)
    return implied(search, element_of(scope_of(x->checked)->predicate, 0, e.frame), true,
                   element_of(x->checked, 0, e.frame));
  size_t index = (size_t)hlo_int(instruction_of(x), ATTR_INDEX);
  if (opcode_of(whole) == HLO_SORT)
    return find(search, element_of(operand_of(whole, index), ANY_ITEM, e.frame));
  if (opcode_of(whole) != HLO_CONDITIONAL) return ANY_NUMBER;
  Interval all = {INFINITY, -INFINITY};
  for (size_t i = 0; i < instruction_of(whole)->callee_count; i++) {
    Value root = (Value)instruction_of(whole)->callees[i]->root;
    if (opcode_of(root) != HLO_TUPLE) return ANY_NUMBER;
    all = interval_join(all, find(search, element_of(operand_of(root, index), e.item, e.frame)));
  }
  return all;
}

// Calls share a callee if these intervals are the same, so no more may be learnt of an argument.
static Interval of_argument(Search *search, Element e) {
  if (!e.value->alias) return ANY_NUMBER;
  assumption_of(e.value)->was_used = true;
  int64_t item = element_count(e.value) <= MOST_PINNED_ITEMS ? e.item : ANY_ITEM;
  return find(search, element_of(e.value->alias, item, NULL));
}

static Interval of_iota(Element e) {
  size_t axis = (size_t)hlo_int(instruction_of(e.value), ATTR_IOTA_DIMENSION);
  Interval all = {0, (double)dims_of(e.value).items[axis] - 1};
  return held_in(type_of(e.value),
                 e.item == ANY_ITEM ? all : interval_point((double)position_on(e, axis)), true);
}

static Interval of_opcode(Search *search, Element e) {
  HloOpcode opcode = opcode_of(e.value);
  ElementType type = type_of(e.value);
#define OPERAND(index) find(search, in_operand(e, index, e.item))
  switch (opcode) {
  case HLO_ADD:
  case HLO_SUBTRACT:
    return held_in(type,
                   of_pair(search, in_operand(e, 0, e.item), in_operand(e, 1, e.item),
                           opcode == HLO_ADD ? 1 : -1),
                   true);
  case HLO_AND:
  case HLO_DIVIDE:
  case HLO_MAXIMUM:
  case HLO_MINIMUM:
  case HLO_MULTIPLY:
  case HLO_OR:
  case HLO_REMAINDER: return of_arithmetic(opcode, type, OPERAND(0), OPERAND(1));
  case HLO_ABS:
  case HLO_CEIL:
  case HLO_CONVERT:
  case HLO_FLOOR:
  case HLO_NEGATE:
  case HLO_NOT:
  case HLO_ROUND_NEAREST_AFZ:
  case HLO_ROUND_NEAREST_EVEN: return of_unary(e, OPERAND(0));
  case HLO_CLAMP: return interval_of_clamp(OPERAND(0), OPERAND(1), OPERAND(2));
  case HLO_LOGISTIC: return (Interval){0, 1};
  case HLO_COMPARE: return of_comparison(search, e);
  case HLO_SELECT: return of_choice(search, e);
  case HLO_PARAMETER: return of_argument(search, e);
  case HLO_IOTA: return of_iota(e);
  case HLO_REDUCE: return of_reduction(search, e);
  case HLO_CONCATENATE: return of_any_in(search, e, 0, operands_of(e.value).count);
  case HLO_DYNAMIC_SLICE:
  case HLO_GATHER:
  case HLO_SORT: return of_any_in(search, e, 0, 1);
  case HLO_DYNAMIC_UPDATE_SLICE:
  case HLO_PAD: return of_any_in(search, e, 0, 2);
  case HLO_SCATTER:
    if (instruction_of(e.value)->callees[0]->root->opcode != HLO_PARAMETER) return ANY_NUMBER;
    return interval_join(of_any_in(search, e, 0, 1), of_any_in(search, e, 2, 1));
  case HLO_GET_TUPLE_ELEMENT: return of_tuple_element(search, e);
  default: return ANY_NUMBER;
  }
#undef OPERAND
}

// A rewrite must hold for every input, so there a result with an open end may have wrapped.
static Interval of_computed(Search *search, Element e) {
  Interval x = of_opcode(search, e);
  HloOpcode opcode = opcode_of(e.value);
  bool may_wrap = opcode == HLO_ADD || opcode == HLO_SUBTRACT || opcode == HLO_MULTIPLY ||
                  opcode == HLO_DIVIDE || opcode == HLO_NEGATE || opcode == HLO_ABS ||
                  opcode == HLO_CONVERT || opcode == HLO_REDUCE;
  return search->builder->is_rewriting && may_wrap && !isfinite(x.most - x.least) ? ANY_NUMBER : x;
}

static Interval assumed_of(Element e) {
  const Interval *given =
      e.frame && !e.frame->call ? table_get(&e.frame->given, KEY(e.value)) : NULL;
  Assumption *assumption = find_assumption(e.value);
  if (assumption) assumption->was_used = true;
  return interval_meet(given ? *given : ANY_NUMBER, assumption ? assumption->interval : ANY_NUMBER);
}

static Interval find(Search *search, Element e) {
  ElementType type = type_of(e.value);
  if (!type_is(type, KIND_INTEGER | KIND_PRED | KIND_FLOAT)) return ANY_NUMBER;
  if (search->builder->is_rewriting && type_is(type, KIND_FLOAT)) return ANY_NUMBER; // Or a NaN.
  if (!element_count(e.value)) return interval_point(0);
  const Interval *kept = table_get(&search->builder->intervals, KEY(e));
  if (kept) return *kept;
  Interval found = interval_meet(unknown(type), assumed_of(e));
  if (interval_is_point(found) || search->depth >= MOST_DEPTH || ++search->steps > MOST_STEPS)
    return found;
  search->depth++;
  // Real weights are not worth folding, or reading through.
  if (!type_is(type, KIND_FLOAT) || !is_constant(e.value) || element_count(e.value) <= 1 << 12) {
    const Literal *literal = literal_of(e);
    Element source = literal ? (Element){0} : source_of(e);
    found = interval_meet(found, literal        ? of_literal(literal, e.item)
                                 : source.value ? find(search, source)
                                                : of_computed(search, e));
  }
  search->depth--;
  table_set(&search->builder->intervals, KEY(e),
            arena_copy(search->builder->arena, &found, sizeof found));
  return found;
}

Interval interval_of_item(Value x, int64_t item) {
  return find(&(Search){builder_of(x)}, element_of(x, item, NULL));
}

Interval interval_of(Value x) {
  int64_t count = element_count(x);
  if (!count || count > MOST_PINNED_ITEMS) return interval_of_item(x, ANY_ITEM);
  Interval all = interval_of_item(x, 0);
  for (int64_t i = 1; i < count; i++) all = interval_join(all, interval_of_item(x, i));
  return all;
}

Interval interval_of_difference(Value a, Value b) {
  if (a == b) return interval_point(0);
  return of_summed_pair(&(Search){builder_of(a)}, element_of(a, 0, NULL), element_of(b, 0, NULL),
                        -1);
}

const Interval *intervals_given(Values wanted, Values values, const Interval *intervals) {
  if (!wanted.count) return NULL;
  Builder *builder = builder_of(wanted.items[0]);
  Arena *arena = builder->arena;
  Frame *frame = arena_copy(arena, &(Frame){.given = {arena}}, sizeof(Frame));
  for (size_t i = 0; i < values.count; i++)
    table_set(&frame->given, KEY(values.items[i]), (void *)&intervals[i]);
  Interval *found = NEW_ARRAY(arena, Interval, wanted.count);
  for (size_t i = 0; i < wanted.count; i++)
    found[i] = find(&(Search){builder}, element_of(wanted.items[i], ANY_ITEM, frame));
  return found;
}

const Literal *pinned_value(Value x) {
  int64_t count = element_count(x);
  if (!has_kind(x, KIND_INTEGER | KIND_PRED) || count > MOST_PINNED_ITEMS) return NULL;
  Arena *arena = builder_of(x)->arena;
  size_t size = type_size(type_of(x));
  char *bytes = arena_alloc(arena, (size_t)count * size + 1);
  for (int64_t i = 0; i < count; i++) {
    Interval item = interval_of_item(x, i);
    if (!interval_is_point(item)) return NULL;
    element_store_int(type_of(x), bytes + (size_t)i * size, (int64_t)item.least);
  }
  return literal_view(arena, shape_of(x), bytes);
}
