// Holds each node to its op's signature, so that a rule can rely on the number and types of its
// inputs, and its consumers on those of its outputs.
#include "base/limits.h"
#include "graph/ops/signature.h"
#include "proto/schema/tf_op.pb-c.h"
#include "tf2xla/rule/sizes.h"
#include "tf2xla/rule/store.h"
#include "tf2xla/walk/walk.h"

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

static const char *type_attr_of(const Tf__OpDef__ArgDef *arg) {
  return *arg->type_list_attr ? arg->type_list_attr : arg->type_attr;
}

static TypeSet *allowed_types(Arena *arena, const OpInfo *info) {
  const Tf__OpDef *signature = info->signature;
  size_t inputs = signature->n_input_arg, count = inputs + signature->n_output_arg;
  TypeSet *allowed = NEW_ARRAY(arena, TypeSet, count);
  for (size_t i = 0; i < count; i++) {
    const char *attr =
        type_attr_of(i < inputs ? signature->input_arg[i] : signature->output_arg[i - inputs]);
    allowed[i] = *attr ? rule_allowed_types(info->rule, signature, attr) : ANY_TYPE;
  }
  return allowed;
}

const OpInfo *translation_find_op(Translation *translation, Span op) {
  TableEntry *entry = table_entry(&translation->ops, op);
  if (entry->value) return entry->value;
  const Graph *graph = translation->model->graph;
  OpInfo *info = entry->value = NEW(translation->arena, OpInfo);
  info->signature = graph_find_op(graph, op);
  if (!info->signature) return info;
  info->rule = translation->find_rule(graph, op);
  info->bounded = translation->find_bounded_rule(graph, op);
  if (info->rule) info->allowed = allowed_types(translation->arena, info);
  return info;
}

static ArgTensors read_arg(Lowering *op, const Tf__OpDef__ArgDef *arg, TypeSet allowed) {
  Context *context = op->graph->context;
  ArgTensors tensors;
  const char *bad_attr = node_arg_tensors(op->graph, op->node, arg, &tensors);
  require(op, !bad_attr, "it lacks a valid attr %s", quoted(context, span_of(bad_attr)));
  require(op, tensors.count <= LIMIT_NODE_TENSORS, "it has more than %d inputs or outputs",
          LIMIT_NODE_TENSORS);
  for (int64_t i = 0; i < (tensors.types ? tensors.count : 1); i++)
    require(op, type_set_has(allowed, arg_tensor_type(&tensors, i)),
            "%s has the type %s, but only %s can be lowered", quoted(context, span_of(arg->name)),
            data_type_short_name(arg_tensor_type(&tensors, i)), type_set_text(op->arena, allowed));
  return tensors;
}

// A list whose length an attr sets may have a least length, most often 1.
static void check_list_length(Lowering *op, const Tf__OpDef__ArgDef *arg, int64_t count) {
  for (size_t i = 0; *arg->number_attr && i < op->signature->n_attr; i++) {
    const Tf__OpDef__AttrDef *attr = op->signature->attr[i];
    // TensorFlow's own graphs hold concatenations of one tensor, where the signature asks for two.
    if (count == 0 && attr->minimum > 0 && strcmp(attr->name, arg->number_attr) == 0)
      refuse(op, "the list %s is empty", quoted(op->graph->context, span_of(arg->name)));
  }
}

// Most ops use one attr for all their arguments, and it need be read only once.
static bool repeats_type(const Tf__OpDef__ArgDef *arg, const Tf__OpDef__ArgDef *previous) {
  return *arg->type_attr && !*arg->number_attr && !*previous->number_attr &&
         strcmp(arg->type_attr, previous->type_attr) == 0;
}

static ArgTensors *read_args(Lowering *op, const OpInfo *info, ArgTensors *args) {
  const Tf__OpDef *signature = op->signature;
  const Tf__OpDef__ArgDef *previous = NULL;
  size_t inputs = signature->n_input_arg;
  for (size_t i = 0; i < inputs + signature->n_output_arg; i++) {
    const Tf__OpDef__ArgDef *arg =
        i < inputs ? signature->input_arg[i] : signature->output_arg[i - inputs];
    args[i] =
        i > 0 && repeats_type(arg, previous) ? args[i - 1] : read_arg(op, arg, info->allowed[i]);
    check_list_length(op, arg, args[i].count);
    previous = arg;
  }
  return args;
}

static size_t count_tensors(const ArgTensors *args, size_t count) {
  size_t total = 0;
  for (size_t i = 0; i < count; i++) total += (size_t)args[i].count;
  return total;
}

void run_checked_rule(Lowering *op, const OpInfo *info) {
  size_t inputs = op->signature->n_input_arg, outputs = op->signature->n_output_arg;
  ArgTensors few[8] = {0};
  ArgTensors *args = read_args(
      op, info,
      inputs + outputs <= COUNT_OF(few) ? few : NEW_ARRAY(op->arena, ArgTensors, inputs + outputs));
  size_t wanted = count_tensors(args, inputs);
  require(op, op->input_count == wanted, "it should have %zu input%s, but has %zu", wanted,
          plural(wanted), op->input_count);
  for (size_t arg = 0, at = 0; arg < inputs; arg++)
    for (int64_t i = 0; i < args[arg].count; i++, at++)
      require(op, datum_fits(op->inputs[at], arg_tensor_type(&args[arg], i)),
              "%s should have the type %s, but is %s", input_name(op, at),
              data_type_short_name(arg_tensor_type(&args[arg], i)), datum_text(op->inputs[at]));

  op->output_count = count_tensors(args + inputs, outputs);
  op->outputs = NEW_ARRAY(op->arena, Datum, op->output_count);
  run_fitting_rule(op);
  for (size_t arg = inputs, at = 0; arg < inputs + outputs; arg++)
    for (int64_t i = 0; i < args[arg].count; i++, at++)
      require(op, datum_fits(op->outputs[at], arg_tensor_type(&args[arg], i)),
              "output %zu should have the type %s, but is %s", at,
              data_type_short_name(arg_tensor_type(&args[arg], i)), datum_text(op->outputs[at]));
}
