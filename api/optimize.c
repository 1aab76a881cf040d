// The public function that simplifies a module.
#include "tfprep/optimize.h"

#include "api/hlo.h"
#include "driver/optimize.h"
#include "hlo/passes/clone.h"

static void pass_note_on(void *state, const Pass *pass, size_t change_count) {
  const tfp_optimize_options *given = state;
  if (given->note) given->note(pass->name, change_count, given->state);
}

static tfp_hlo_module *optimize(ApiCall *call, const HloModule *module,
                                tfp_optimize_options given) {
  Arena *scratch = api_scratch_arena(call);
  Passes passes;
  HloVerifyOptions checks = api_verify_options(call->context, NULL);
  checks.allow_mixed_precision = given.allow_mixed_precision;
  if (!driver_choose_passes(scratch, given.passes, &passes) ||
      !hlo_verify(call->context, module, checks))
    return NULL;
  PassOptions options = {.strict_math = given.strict_math, .note = pass_note_on, .state = &given};
  const HloModule *result = driver_optimize(scratch, module, passes, options);
  return result ? api_hlo_handle(hlo_module_clone(api_result_arena(call), result)) : NULL;
}

tfp_status tfp_hlo_optimize(const tfp_hlo_module *module, const tfp_optimize_options *options,
                            tfp_hlo_module **optimized) {
  *optimized = NULL;
  API_BEGIN(call, arena_context(module->module->arena));
  *optimized = optimize(&call, module->module, options ? *options : (tfp_optimize_options){0});
  return api_end(&call);
}
