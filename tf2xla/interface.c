#include "tf2xla/interface.h"

#include "hlo/signature.h"
#include "tf2xla/model.h"

typedef Vec(const ConfigEntry *) Slots;

// The entries of `first`, then the variables: all for parameters, the written ones for results.
static Slots slots_of(Arena *arena, const Config *config, Role first) {
  Slots slots = {0};
  for (size_t i = 0; i < config->by_role[first].count; i++)
    vec_push(arena, &slots, &config->by_role[first].items[i]);
  for (size_t i = 0; i < config->variables.count; i++)
    if (first == ROLE_FEED || !config->variables.items[i].readonly)
      vec_push(arena, &slots, &config->variables.items[i]);
  return slots;
}

static void print_slot(Buffer *out, const ConfigEntry *entry, const Shape *shape) {
  static const char *const kinds[ROLE_COUNT] = {"feed", "fetch", "variable"};
  bool is_variable = entry->role == ROLE_VARIABLE;
  buffer_format(out, "\"kind\": \"%s\", \"name\": ", kinds[entry->role]);
  buffer_append_json(out, entry->name);
  buffer_append_text(out, ", \"tensor\": ");
  buffer_append_json(out, is_variable ? entry->id.node
                                      : tensor_id_text(out->arena, user_tensor_id(entry->id)));
  if (is_variable) buffer_format(out, ", \"readonly\": %s", entry->readonly ? "true" : "false");
  buffer_append_text(out, ", ");
  shape_print_json_members(out, shape);
}

static void print_slots(Buffer *out, const char *key, Slots slots, const Shape *const *shapes) {
  buffer_format(out, "  \"%s\": [", key);
  for (size_t i = 0; i < slots.count; i++) {
    buffer_format(out, "%s\n    {\"index\": %zu, ", i ? "," : "", i);
    print_slot(out, slots.items[i], shapes[i]);
    buffer_append_byte(out, '}');
  }
  buffer_append_text(out, slots.count ? "\n  ]" : "]");
}

bool interface_print_json(Buffer *out, const Config *config, const HloSignature *signature) {
  Slots parameters = slots_of(out->arena, config, ROLE_FEED);
  Slots results = slots_of(out->arena, config, ROLE_FETCH);
  const Shape *result = signature->shape.result;
  if (parameters.count != signature->shape.parameters.count || !shape_is_tuple(result) ||
      results.count != result->element_count) {
    report_usage(config->context, "the module was not lowered with this Config");
    return false;
  }
  buffer_append_text(out, "{\n");
  print_slots(out, "parameters", parameters, signature->shape.parameters.items);
  buffer_append_text(out, ",\n");
  print_slots(out, "results", results, result->elements);
  buffer_append_text(out, "\n}\n");
  return true;
}
