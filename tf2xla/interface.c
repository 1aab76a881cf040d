#include "tf2xla/interface.h"

#include "hlo/signature.h"
#include "tf2xla/model.h"

static InterfaceArray array_of(Arena *arena, const ConfigEntry *entry) {
  Span tensor = entry->role == ROLE_VARIABLE ? entry->id.node
                                             : tensor_id_text(arena, user_tensor_id(entry->id));
  return (InterfaceArray){entry->role, entry->name, tensor, entry->readonly};
}

// The entries of `first`, then the variables: all for parameters, the written ones for results.
static InterfaceArrays arrays_of(Arena *arena, const Config *config, Role first) {
  InterfaceArrays arrays = {0};
  for (size_t i = 0; i < config->by_role[first].count; i++)
    vec_push(arena, &arrays, array_of(arena, &config->by_role[first].items[i]));
  for (size_t i = 0; i < config->variables.count; i++)
    if (first == ROLE_FEED || !config->variables.items[i].readonly)
      vec_push(arena, &arrays, array_of(arena, &config->variables.items[i]));
  return arrays;
}

bool interface_of(Arena *arena, const Config *config, const HloSignature *signature,
                  Interface *interface) {
  InterfaceArrays parameters = arrays_of(arena, config, ROLE_FEED);
  InterfaceArrays results = arrays_of(arena, config, ROLE_FETCH);
  const Shape *result = signature->shape.result;
  if (parameters.count != signature->shape.parameters.count || !shape_is_tuple(result) ||
      results.count != result->element_count) {
    report_usage(config->context, "the module was not lowered with this Config");
    return false;
  }
  for (size_t i = 0; i < parameters.count; i++)
    parameters.items[i].shape = signature->shape.parameters.items[i];
  for (size_t i = 0; i < results.count; i++) results.items[i].shape = result->elements[i];
  *interface = (Interface){parameters, results};
  return true;
}

static void print_array(Buffer *out, const InterfaceArray *array) {
  static const char *const kinds[ROLE_COUNT] = {"feed", "fetch", "variable"};
  buffer_format(out, "\"kind\": \"%s\", \"name\": ", kinds[array->role]);
  buffer_append_json(out, array->name);
  buffer_append_text(out, ", \"tensor\": ");
  buffer_append_json(out, array->tensor);
  if (array->role == ROLE_VARIABLE)
    buffer_format(out, ", \"readonly\": %s", array->readonly ? "true" : "false");
  buffer_append_text(out, ", ");
  shape_print_json_members(out, array->shape);
}

static void print_arrays(Buffer *out, const char *key, InterfaceArrays arrays) {
  buffer_format(out, "  \"%s\": [", key);
  for (size_t i = 0; i < arrays.count; i++) {
    buffer_format(out, "%s\n    {\"index\": %zu, ", i ? "," : "", i);
    print_array(out, &arrays.items[i]);
    buffer_append_byte(out, '}');
  }
  buffer_append_text(out, arrays.count ? "\n  ]" : "]");
}

void interface_print_json(Buffer *out, const Interface *interface) {
  buffer_append_text(out, "{\n");
  print_arrays(out, "parameters", interface->parameters);
  buffer_append_text(out, ",\n");
  print_arrays(out, "results", interface->results);
  buffer_append_text(out, "\n}\n");
}
