// The public functions that write C.
#include "tfprep/compile.h"

#include "api/hlo.h"
#include "api/model.h"
#include "driver/compile.h"
#include "driver/option.h"

static void save(Arena *arena, GeneratedFiles files) {
  Outputs outputs = {.arena = arena};
  driver_queue_files(&outputs, files);
  outputs_commit(&outputs);
}

static void compile_model(Arena *arena, const char *path, const tfp_config *config,
                          const tfp_option *given, size_t count, const char *prefix) {
  CompileOptions options = compile_options_new(arena);
  ModelOptions reading = model_options_to_compile(arena, "compile");
  if (!api_set_model_options(&reading, config, NULL, 0)) return;
  for (size_t i = 0; i < count; i++) {
    const char *name = given[i].name, *value = given[i].value;
    if (!(is_compile_option(name) ? compile_options_set(&options, name, value)
                                  : model_options_set(&reading, name, value)))
      return;
  }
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
  RunnableOptions checks = {api_verify_options(arena_context(arena), NULL)};
  for (size_t i = 0; i < count; i++) {
    const char *name = given[i].name, *value = given[i].value;
    bool *flag = span_is(span_of(name), "zero-elided") ? &checks.zero_elided
                 : span_is(span_of(name), "allow-mixed-precision")
                     ? &checks.verify.allow_mixed_precision
                     : NULL;
    if (!(flag ? set_flag(arena, name, value, flag) : compile_options_set(&options, name, value)))
      return;
  }
  GeneratedFiles files;
  if (compile_options_finish(&options, prefix) &&
      driver_compile_module(module, checks, &options, &files))
    save(arena, files);
}

tfp_status tfp_hlo_compile(tfp_hlo_module *module, const tfp_option *options, size_t count,
                           const char *prefix) {
  API_BEGIN(call, arena_context(module->module->arena));
  compile_module(api_scratch_arena(&call), module->module, options, count, prefix);
  return api_end(&call);
}
