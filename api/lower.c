// The public functions that lower a model and describe what came of it.
#include "api/hlo.h"
#include "api/model.h"
#include "hlo/passes/clone.h"
#include "tf2xla/interface.h"
#include "tf2xla/stages/stages.h"

// A lowered module lives in its model's arena, and its weights in the model's file.
static tfp_hlo_module *copy_module(ApiCall *call, const HloModule *lowered) {
  return lowered ? api_hlo_handle(hlo_module_clone(api_result_arena(call), lowered)) : NULL;
}

tfp_status tfp_model_lower(tfp_model *model, tfp_hlo_module **module) {
  *module = NULL;
  API_BEGIN(call, model->model->context);
  if (api_require_config(model->model)) *module = copy_module(&call, stage_lower(model->model));
  return api_end(&call);
}

tfp_status tfp_model_signature_json(const tfp_model *model, const tfp_hlo_module *module,
                                    tfp_buffer **buffer) {
  *buffer = NULL;
  API_BEGIN(call, model->model->context);
  Buffer json = {.arena = api_scratch_arena(&call)};
  HloSignature signature = hlo_signature(module->module);
  if (api_require_config(model->model) &&
      interface_print_json(&json, model->model->config, &signature))
    *buffer = api_buffer_of_span(&call, buffer_span(&json));
  return api_end(&call);
}
