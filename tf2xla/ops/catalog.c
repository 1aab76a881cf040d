// The families of rules, as one list.
#include "tf2xla/ops/catalog.h"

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
