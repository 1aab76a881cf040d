// Replaces a conditional whose selector is constant with the branch that it takes. Any other gets
// flat tuples with no more than it needs: constants are put inside, and what no branch reads, what
// nothing reads afterwards and what all branches pass through are taken out.
#include "hlo/passes/control_flow.h"
#include "hlo/passes/passes.h"

static size_t branch_taken(const Literal *selector, size_t count) {
  int64_t index = literal_int(selector, 0);
  if (selector->shape->type == TYPE_PRED) return index ? 0 : 1;
  return index < 0 || (size_t)index >= count ? count - 1 : (size_t)index;
}

static bool has_least_operand(Rewriter *rewriter, const HloComputation *branch, Value operand) {
  if (!is_flat_tuple(operand) || !reads_by_element(branch) || !is_flat_tuple((Value)branch->root))
    return false;
  Values elements = operands_of(operand);
  bool *is_read = NEW_ARRAY(rewriter->scratch, bool, elements.count);
  for (size_t i = 0; i < branch->instructions.count; i++) {
    int64_t element = hlo_variable_read(branch->instructions.items[i]);
    if (element >= 0) is_read[element] = true;
  }
  Table seen = {.arena = rewriter->scratch};
  for (size_t i = 0; i < elements.count; i++) {
    table_entry(&seen, (Span){(const char *)&elements.items[i], sizeof(Value)});
    if (!is_read[i] || is_remade_inside(elements.items[i])) return false;
  }
  return table_count(&seen) == elements.count;
}

// The value from outside that a branch gives as this result, or NULL.
static Value passed_through(const HloComputation *branch, Value operand, size_t result) {
  int64_t element = hlo_variable_read(branch->root->operands[result]);
  return element < 0 ? NULL : operand_of(operand, (size_t)element);
}

static bool is_least(Rewriter *rewriter, const HloInstruction *old, const Value *operands,
                     const bool *is_read) {
  for (size_t b = 0; b < old->callee_count; b++)
    if (!has_least_operand(rewriter, rewrite_callee(rewriter, old->callees[b]), operands[b]))
      return false;
  for (size_t i = 0; i < old->shape->element_count; i++) {
    Value common = passed_through(rewrite_callee(rewriter, old->callees[0]), operands[0], i);
    for (size_t b = 1; common && b < old->callee_count; b++)
      if (passed_through(rewrite_callee(rewriter, old->callees[b]), operands[b], i) != common)
        common = NULL;
    if (common || !is_read[i]) return false;
  }
  return true;
}

static bool can_do_without(const HloInstruction *old, const bool *is_read, size_t result) {
  return !is_read[result] && shape_is_array(old->shape->elements[result]);
}

static Branch copy_branch(Rewriter *rewriter, const HloInstruction *old, size_t index,
                          Value operand, const bool *is_read) {
  Builder *builder = rewriter->builder;
  Values outer = leaves_of(operand);
  Scope *scope = branch_open(builder);
  Value *inner = NEW_ARRAY(rewriter->scratch, Value, outer.count);
  for (size_t i = 0; i < outer.count; i++) inner[i] = remake_inside(outer.items[i]);
  const Value *next = inner;
  Value argument = from_leaves(builder, shape_of(operand), &next);
  Value result =
      inline_computation(builder, rewrite_callee(rewriter, old->callees[index]), VALUES(argument));
  ValueVec results = {0};
  Values elements = untuple(result);
  for (size_t i = 0; i < elements.count; i++) {
    Value element = elements.items[i];
    // Equal constants in every branch are no result of the conditional.
    if (shape_is_tuple(old->shape) && can_do_without(old, is_read, i))
      element = full_like(element, 0);
    Values leaves = leaves_of(element);
    for (size_t k = 0; k < leaves.count; k++)
      vec_push(rewriter->scratch, &results, uncaptured(leaves.items[k]));
  }
  branch_leave(scope);
  return (Branch){scope, VALUES_OF(results)};
}

static Value simplify_branches(Rewriter *rewriter, const HloInstruction *old, Values operands) {
  if (!rewrite_may_copy_callees(rewriter, old) || !can_rebuild_callees(old)) return NULL;
  size_t count = old->callee_count;
  const Literal *selector = constant_literal(operands.items[0]);
  if (selector || count == 1) {
    size_t taken = selector ? branch_taken(selector, count) : 0;
    return inline_computation(rewriter->builder, rewrite_callee(rewriter, old->callees[taken]),
                              VALUES(operands.items[1 + taken]));
  }
  bool *is_read = find_elements_read(rewriter, old, NULL);
  for (size_t i = 0; i < old->shape->element_count; i++)
    is_read[i] = !can_do_without(old, is_read, i);
  if (is_least(rewriter, old, operands.items + 1, is_read)) return NULL;
  Branch *branches = NEW_ARRAY(rewriter->scratch, Branch, count);
  for (size_t b = 0; b < count; b++)
    branches[b] = copy_branch(rewriter, old, b, operands.items[1 + b], is_read);
  const Value *results = conditional(operands.items[0], branches, count).items;
  return from_leaves(rewriter->builder, old->shape, &results);
}

static bool is_conditional(const HloInstruction *old) { return old->opcode == HLO_CONDITIONAL; }

const Pass branches_pass = {"branches", "conditionals trimmed", is_conditional,
                            .rewrite = simplify_branches};
