#include "tests/support/modules.h"

#include "base/io/input.h"

HloModule *try_module(Context *context, Span bytes) {
  const Source *source = input_from_memory(context->arena, "in", bytes);
  return hlo_load_unverified(context->arena, source, (HloLoadOptions){0});
}

HloModule *module_of(Context *context, Span bytes) {
  HloModule *module = try_module(context, bytes);
  if (!module) fail_msg("%s", rendered_diagnostics(context));
  return module;
}

Span module_bytes(HloModule *module, HloWriteOptions options) {
  Rope content = {.arena = module->arena};
  if (!hlo_write(&content, module, options))
    fail_msg("%s", rendered_diagnostics(arena_context(module->arena)));
  return arena_copy_span(module->arena, rope_flatten(&content));
}

const char *module_text(HloModule *module) {
  return module_bytes(module, (HloWriteOptions){.form = HLO_FORM_TEXT}).data;
}

HloModule *module_by_way_of(HloModule *module, HloWriteOptions options) {
  return module_of(arena_context(module->arena), module_bytes(module, options));
}

void assert_contains(const char *text, const char *fragment) {
  if (!strstr(text, fragment)) fail_msg("no \"%s\" in:\n%s", fragment, text);
}
