// Which ops lower.
#ifndef TFPREP_TF2XLA_OPS_CATALOG_H
#define TFPREP_TF2XLA_OPS_CATALOG_H

#include "tf2xla/rule/rule.h"

// The rule after `rule`, the first for NULL, or NULL at the end. They come family by family.
const LoweringRule *rule_next(const LoweringRule *rule);

// NULL if the op has none.
const LoweringRule *rule_find(Span op);

// The same for the rules that take bounded sizes.
const BoundedRule *bounded_rule_next(const BoundedRule *rule);
const BoundedRule *bounded_rule_find(Span op);

#endif
