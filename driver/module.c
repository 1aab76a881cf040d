#include "driver/module.h"

static size_t count_instructions(const HloGroup *group) {
  size_t count = 0;
  for (size_t i = 0; i < group->modules.count; i++)
    count += hlo_instruction_count(group->modules.items[i]);
  return count;
}

HloGroup *driver_load_modules(Arena *arena, const Source *source, HloLoadOptions options,
                              const HloVerifyOptions *checks) {
  if (!source) return NULL;
  Context *context = arena_context(arena);
  context_begin_stage(context, checks ? "verify" : "read", 0);
  HloGroup *group = checks ? hlo_load_group(arena, source, options, *checks)
                           : hlo_load_group_unverified(arena, source, options);
  if (group) context_end_stage(context, count_instructions(group), source->bytes.size);
  return group;
}

bool driver_write_modules(Rope *out, const HloGroup *group, HloWriteOptions options) {
  Context *context = arena_context(out->arena);
  context_begin_stage(context, "encode", count_instructions(group));
  if (!hlo_write_group(out, group, options)) return false;
  context_end_stage(context, count_instructions(group), out->size);
  return true;
}

bool driver_write_module(Rope *out, HloModule *module, HloWriteOptions options) {
  return driver_write_modules(out, &(HloGroup){out->arena, .modules = {&module, 1, 1}}, options);
}

bool driver_make_runnable(HloModule *module, HloVerifyOptions checks, bool zero_elided,
                          const char *purpose) {
  checks.strict = true;
  return hlo_verify(arena_context(module->arena), module, checks) &&
         hlo_require_values(module, zero_elided, purpose);
}
