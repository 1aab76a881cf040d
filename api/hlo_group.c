// The public functions for groups of HLO modules.
#include "api/hlo.h"

// Its arena holds only the list: each module has its own, or shares its input's.
struct tfp_hlo_group {
  Arena *arena;
  Span name;
  Vec(tfp_hlo_module *) modules;
};

static tfp_hlo_group *new_group(Arena *arena, Span name, size_t room) {
  tfp_hlo_group *group = NEW(arena, tfp_hlo_group);
  group->arena = arena;
  group->name = arena_copy_span(arena, name);
  vec_reserve(arena, &group->modules, room);
  return group;
}

static bool is_of_context(Context *context, const tfp_hlo_module *module) {
  if (arena_context(module->module->arena) == context) return true;
  report_usage(context, "a group and its modules must be of one context");
  return false;
}

tfp_status tfp_hlo_group_new(tfp_context *context, const char *name, tfp_hlo_module *const *modules,
                             size_t count, tfp_hlo_group **group) {
  *group = NULL;
  API_BEGIN(call, context);
  for (size_t i = 0; i < count; i++)
    if (!is_of_context(context, modules[i])) return api_end(&call);
  *group =
      new_group(api_result_arena(&call), span_of(name || !count ? name : modules[0]->name), count);
  for (size_t i = 0; i < count; i++) vec_push((*group)->arena, &(*group)->modules, modules[i]);
  return api_end(&call);
}

// The modules are loaded into the call's scratch arena, which becomes theirs once nothing can fail.
static tfp_hlo_group *adopt_modules(ApiCall *call, const HloGroup *loaded) {
  size_t count = loaded->modules.count;
  Span name = loaded->name.size ? loaded->name : loaded->modules.items[0]->name;
  tfp_hlo_group *group = new_group(api_result_arena(call), name, count);
  size_t *sharers = arena_copy(loaded->arena, &count, sizeof count);
  for (size_t i = 0; i < count; i++) {
    vec_push(group->arena, &group->modules, api_hlo_handle(loaded->modules.items[i]));
    vec_last(&group->modules)->sharers = sharers;
  }
  call->scratch = NULL;
  return group;
}

static tfp_status parse_group(tfp_context *context, Source input,
                              const tfp_hlo_load_options *options, bool verifies,
                              tfp_hlo_group **group) {
  *group = NULL;
  API_BEGIN(call, context);
  Arena *arena = api_scratch_arena(&call);
  const Source *source = api_copy_input(arena, input.name, input.bytes.data, input.bytes.size);
  const HloGroup *loaded = api_hlo_load(arena, source, options, verifies);
  if (loaded) *group = adopt_modules(&call, loaded);
  return api_end(&call);
}

tfp_status tfp_hlo_group_parse(tfp_context *context, const char *name, const void *data,
                               size_t size, const tfp_hlo_load_options *options,
                               tfp_hlo_group **group) {
  return parse_group(context, (Source){name, {data, size}}, options, true, group);
}

tfp_status tfp_hlo_group_parse_unverified(tfp_context *context, const char *name, const void *data,
                                          size_t size, const tfp_hlo_load_options *options,
                                          tfp_hlo_group **group) {
  return parse_group(context, (Source){name, {data, size}}, options, false, group);
}

void tfp_hlo_group_free(tfp_hlo_group *group) {
  if (!group) return;
  for (size_t i = 0; i < group->modules.count; i++) tfp_hlo_free(group->modules.items[i]);
  arena_free(group->arena);
}

tfp_status tfp_hlo_group_append(tfp_hlo_group *group, tfp_hlo_module *module) {
  API_BEGIN(call, arena_context(group->arena));
  if (is_of_context(call.context, module)) vec_push(group->arena, &group->modules, module);
  return api_end(&call);
}

const char *tfp_hlo_group_name(const tfp_hlo_group *group) { return group->name.data; }

size_t tfp_hlo_group_size(const tfp_hlo_group *group) { return group->modules.count; }

tfp_hlo_module *tfp_hlo_group_module(const tfp_hlo_group *group, size_t index) {
  return index < group->modules.count ? group->modules.items[index] : NULL;
}

void tfp_hlo_group_take(tfp_hlo_group *group, tfp_hlo_module **modules) {
  for (size_t i = 0; i < group->modules.count; i++) modules[i] = group->modules.items[i];
  group->modules.count = 0;
}

tfp_status tfp_hlo_group_write(tfp_hlo_group *group, const tfp_hlo_write_options *options,
                               tfp_buffer **buffer) {
  *buffer = NULL;
  API_BEGIN(call, arena_context(group->arena));
  Rope content = {.arena = api_scratch_arena(&call)};
  HloGroup all = {.arena = content.arena, .name = group->name};
  for (size_t i = 0; i < group->modules.count; i++)
    hlo_group_append(&all, group->modules.items[i]->module);
  HloWriteOptions chosen;
  if (!all.name.size) report_error(call.context, NOWHERE, "the module group has no name");
  else if (api_hlo_write_options(call.context, options, &chosen) &&
           driver_write_modules(&content, &all, chosen))
    *buffer = api_buffer(&call, &content);
  return api_end(&call);
}
