#include "tf2xla/ops/kernel_list.h"

#include "proto/fields.h"
#include "proto/schema/tf_op.pb-c.h"
#include "tf2xla/ops/catalog.h"
#include "tf2xla/walk/walk.h"

// protobuf-c's arrays have no spare room.
static void *with_room_for_one_more(Arena *arena, const void *items, size_t count,
                                    size_t item_size) {
  void *grown = arena_array(arena, count + 1, item_size);
  return count ? memcpy(grown, items, count * item_size) : grown;
}

static Tf__KernelDef__AttrConstraint *find_constraint(Arena *arena, Tf__KernelDef *kernel,
                                                      const char *name) {
  for (size_t i = 0; i < kernel->n_constraint; i++)
    if (strcmp(kernel->constraint[i]->name, name) == 0) return kernel->constraint[i];
  Tf__KernelDef__AttrConstraint *constraint = NEW(arena, Tf__KernelDef__AttrConstraint);
  tf__kernel_def__attr_constraint__init(constraint);
  constraint->name = arena_copy(arena, name, strlen(name) + 1);
  kernel->constraint =
      with_room_for_one_more(arena, kernel->constraint, kernel->n_constraint, sizeof constraint);
  return kernel->constraint[kernel->n_constraint++] = constraint;
}

static Tf__AttrValue__ListValue *allowed_list(Arena *arena,
                                              Tf__KernelDef__AttrConstraint *constraint) {
  if (!constraint->allowed_values)
    tf__attr_value__init(constraint->allowed_values = NEW(arena, Tf__AttrValue));
  Tf__AttrValue *allowed = constraint->allowed_values;
  if (allowed->value_case != TF__ATTR_VALUE__VALUE_LIST) {
    allowed->value_case = TF__ATTR_VALUE__VALUE_LIST;
    tf__attr_value__list_value__init(allowed->list = NEW(arena, Tf__AttrValue__ListValue));
  }
  return allowed->list;
}

void kernel_allow_type(Arena *arena, Tf__KernelDef *kernel, const char *constraint, DataType type) {
  Tf__AttrValue__ListValue *list = allowed_list(arena, find_constraint(arena, kernel, constraint));
  for (size_t i = 0; i < list->n_type; i++)
    if ((DataType)list->type[i] == type) return;
  list->type = with_room_for_one_more(arena, list->type, list->n_type, sizeof *list->type);
  list->type[list->n_type++] = (Tf__DataType)type;
}

static Tf__KernelDef kernel_of(Arena *arena, const LoweringRule *rule, const Tf__OpDef *signature) {
  Tf__KernelDef kernel = TF__KERNEL_DEF__INIT;
  kernel.op = signature->name;
  kernel.device_type = "XLA_CPU_JIT";
  for (size_t i = 0; i < signature->n_attr; i++) {
    const Tf__OpDef__AttrDef *attr = signature->attr[i];
    if (strcmp(attr->type, "type") != 0 && strcmp(attr->type, "list(type)") != 0) continue;
    TypeSet allowed = rule_allowed_types(rule, signature, attr->name);
    for (DataType type = DT_FLOAT; type < DATA_TYPE_COUNT; type++)
      if (type_set_has(allowed, type)) kernel_allow_type(arena, &kernel, attr->name, type);
  }
  return kernel;
}

typedef Vec(Tf__KernelDef) Kernels;

static Kernels all_kernels(Arena *arena) {
  OpRegistry *registry = op_registry_new(arena);
  Kernels kernels = {0};
  for (size_t i = 0; i < op_registry_count(); i++) {
    const LoweringRule *rule = rule_find(op_registry_name(i));
    if (rule)
      vec_push(arena, &kernels,
               kernel_of(arena, rule, op_registry_find(registry, op_registry_name(i))));
  }
  return kernels;
}

Span kernel_list(Arena *arena) {
  Kernels kernels = all_kernels(arena);
  Buffer wire = {.arena = arena};
  for (size_t i = 0; i < kernels.count; i++)
    wire_put_bytes(&wire, KernelList_kernel, proto_pack(arena, &kernels.items[i]));
  return buffer_span(&wire);
}

// Whole groups of types go by one name, to keep the lines short.
static void append_types(Buffer *out, const Tf__AttrValue__ListValue *list) {
  static const struct {
    const char *name;
    TypeSet types;
  } groups[] = {{"any", ANY_TENSOR},      {"integers", INTEGER}, {"signed", SIGNED},
                {"unsigned", UNSIGNED},   {"floats", FLOATING},  {"complex", COMPLEX},
                {"quantized", QUANTIZED}, {"narrow", NARROW}};
  TypeSet rest = 0;
  for (size_t i = 0; i < list->n_type; i++) rest |= TYPE_BIT(list->type[i]);
  for (size_t i = 0; i < COUNT_OF(groups); i++) {
    if ((rest & groups[i].types) != groups[i].types) continue;
    buffer_format(out, " %s", groups[i].name);
    rest &= ~groups[i].types;
  }
  for (DataType type = DT_FLOAT; type < DATA_TYPE_COUNT; type++)
    if (type_set_has(rest, type)) buffer_format(out, " %s", data_type_short_name(type));
}

void kernel_list_text(Buffer *out) {
  Kernels kernels = all_kernels(out->arena);
  for (size_t i = 0; i < kernels.count; i++) {
    const Tf__KernelDef *kernel = &kernels.items[i];
    buffer_format(out, kernel->n_constraint ? "%-32s" : "%s", kernel->op);
    for (size_t k = 0; k < kernel->n_constraint; k++) {
      buffer_format(out, "%s %s:", k ? ";" : "", kernel->constraint[k]->name);
      append_types(out, kernel->constraint[k]->allowed_values->list);
    }
    buffer_append_byte(out, '\n');
  }
}
