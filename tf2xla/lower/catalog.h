// Which ops lower, and for which types.
#ifndef TFPREP_TF2XLA_LOWER_CATALOG_H
#define TFPREP_TF2XLA_LOWER_CATALOG_H

#include "tf2xla/lower/rule.h"

// The rule after `rule`, the first for NULL, or NULL at the end. They come family by family.
const LoweringRule *rule_next(const LoweringRule *rule);

// NULL if the op has none.
const LoweringRule *rule_find(Span op);

// The attr that a rule's `types` speaks of, or NULL if the op has no type attr.
const char *rule_type_attr(const Tf__OpDef *signature);

// The types that lower for one of the op's attrs of kind "type" or "list(type)".
TypeSet rule_allowed_types(const LoweringRule *rule, const Tf__OpDef *signature, const char *attr);

#endif
