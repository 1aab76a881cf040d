// The families of rules, as one list.
#include "tf2xla/ops/catalog.h"

#include "tf2xla/ops/bounded/bounded.h"

#define FAMILY(name) extern const LoweringRule name##_rules[];
#include "tf2xla/ops/families.def"

static const LoweringRule *const families[] = {
#define FAMILY(name) name##_rules,
#include "tf2xla/ops/families.def"
};

const LoweringRule *rule_next(const LoweringRule *rule) {
  if (!rule) return families[0];
  if (rule[1].op) return rule + 1;
  for (size_t i = 0; i + 1 < COUNT_OF(families); i++)
    for (const LoweringRule *each = families[i]; each->op; each++)
      if (each == rule) return families[i + 1];
  return NULL;
}

const LoweringRule *rule_find(Span op) {
  for (size_t i = 0; op.size && i < COUNT_OF(families); i++)
    for (const LoweringRule *rule = families[i]; rule->op; rule++)
      if (rule->op[0] == op.data[0] && span_is(op, rule->op)) return rule;
  return NULL;
}

static const BoundedRule *const bounded_families[] = {
    bounded_elementwise_rules, bounded_indexing_rules,  bounded_movement_rules,
    bounded_passing_rules,     bounded_reduction_rules, bounded_selection_rules,
    bounded_shape_rules,       bounded_ragged_rules,    bounded_sparse_rules,
    bounded_spatial_rules};

const BoundedRule *bounded_rule_next(const BoundedRule *rule) {
  if (rule && rule[1].ops) return rule + 1;
  for (size_t i = 0; rule && i + 1 < COUNT_OF(bounded_families); i++)
    for (const BoundedRule *each = bounded_families[i]; each->ops; each++)
      if (each == rule) return bounded_families[i + 1];
  return rule ? NULL : bounded_families[0];
}

const BoundedRule *bounded_rule_find(Span op) {
  for (const BoundedRule *rule = NULL; (rule = bounded_rule_next(rule));)
    for (Span rest = span_of(rule->ops); rest.size;)
      if (span_equal(span_split(&rest, ' '), op)) return rule;
  return NULL;
}
