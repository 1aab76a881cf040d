// The families of rules, as one list.
#include "tf2xla/lower/catalog.h"

#include "proto/schema/tf_op.pb-c.h"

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

static const Tf__OpDef__AttrDef *find_attr(const Tf__OpDef *signature, const char *name) {
  for (size_t i = 0; i < signature->n_attr; i++)
    if (strcmp(signature->attr[i]->name, name) == 0) return signature->attr[i];
  return NULL;
}

const char *rule_type_attr(const Tf__OpDef *signature) {
  const char *best = NULL;
  for (size_t i = 0; i < signature->n_attr; i++) {
    const Tf__OpDef__AttrDef *attr = signature->attr[i];
    if (strcmp(attr->type, "type") != 0) continue;
    if (strcmp(attr->name, "T") == 0) return attr->name;
    if (!best || strcmp(attr->name, "dtype") == 0) best = attr->name;
  }
  return best;
}

static TypeSet signature_allows(const Tf__OpDef__AttrDef *attr) {
  const Tf__AttrValue *allowed = attr ? attr->allowed_values : NULL;
  if (!allowed || allowed->value_case != TF__ATTR_VALUE__VALUE_LIST) return ANY_TYPE;
  TypeSet set = 0;
  for (size_t i = 0; i < allowed->list->n_type; i++) {
    DataType type = (DataType)allowed->list->type[i];
    if (data_type_is_known(type)) set |= TYPE_BIT(type);
  }
  return set & ANY_TYPE;
}

TypeSet rule_allowed_types(const LoweringRule *rule, const Tf__OpDef *signature, const char *attr) {
  TypeSet allowed = signature_allows(find_attr(signature, attr));
  const char *main_attr = rule_type_attr(signature);
  if (!main_attr || strcmp(main_attr, attr) != 0) return allowed;
  return allowed & (rule->types ? rule->types : ANY_TENSOR);
}
