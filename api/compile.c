// The public functions that write C.
#include "tfprep/compile.h"

#include "api/hlo.h"
#include "api/model.h"
#include "base/io/output.h"
#include "driver/compile.h"

static void save(Arena *arena, GeneratedFiles files) {
  Outputs outputs = {.arena = arena};
  for (size_t i = 0; i < files.count; i++)
    outputs_add(&outputs, files.items[i].path, &files.items[i].content);
  outputs_commit(&outputs);
}

static void compile_model(Arena *arena, const char *path, const tfp_config *config,
                          const tfp_option *given, size_t count, const char *prefix) {
  CompileOptions options = compile_options_new(arena);
  ModelOptions reading = model_options_new(arena, "compile");
  if (config && !(reading.config = api_config_clone(arena, config->config))) return;
  for (size_t i = 0; i < count; i++) {
    const char *name = given[i].name, *value = given[i].value;
    if (!(is_compile_option(name) ? compile_options_set(&options, name, value)
                                  : model_options_set(&reading, name, value)))
      return;
  }
  model_options_for_compiling(&reading);
  LoweredModel lowered;
  GeneratedFiles files;
  if (compile_options_finish(&options, prefix) && driver_lower(path, &reading, &lowered) &&
      driver_compile_model(&lowered, &options, &files))
    save(arena, files);
}

tfp_status tfp_compile(tfp_context *context, const char *path, const tfp_config *config,
                       const tfp_option *options, size_t count, const char *prefix) {
  API_BEGIN(call, context);
  compile_model(api_scratch_arena(&call), path, config, options, count, prefix);
  return api_end(&call);
}

static void compile_module(Arena *arena, HloModule *module, const tfp_option *given, size_t count,
                           const char *prefix) {
  CompileOptions options = compile_options_new(arena);
  HloVerifyOptions checks = api_verify_options(arena_context(arena), NULL);
  bool zero_elided = false;
  for (size_t i = 0; i < count; i++) {
    Span name = span_of(given[i].name);
    if (span_is(name, "zero-elided")) zero_elided = true;
    else if (span_is(name, "allow-mixed-precision")) checks.allow_mixed_precision = true;
    else if (!compile_options_set(&options, given[i].name, given[i].value)) return;
  }
  GeneratedFiles files;
  if (compile_options_finish(&options, prefix) &&
      driver_make_runnable(module, checks, zero_elided, "compiled") &&
      driver_compile_module(module, &options, &files))
    save(arena, files);
}

tfp_status tfp_hlo_compile(tfp_hlo_module *module, const tfp_option *options, size_t count,
                           const char *prefix) {
  API_BEGIN(call, arena_context(module->module->arena));
  compile_module(api_scratch_arena(&call), module->module, options, count, prefix);
  return api_end(&call);
}
