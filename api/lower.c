// The public functions that lower a model and describe what came of it.
#include "api/hlo.h"
#include "api/model.h"
#include "base/io/input.h"
#include "tf2xla/interface.h"
#include "tf2xla/stages/stages.h"

// A lowered module lives in its model's arena. Its proto gives it a life of its own.
static tfp_hlo_module *copy_module(ApiCall *call, HloModule *lowered) {
  Rope wire = {.arena = api_result_arena(call)};
  if (!lowered || !hlo_write(&wire, lowered, (HloWriteOptions){.form = HLO_FORM_PB})) return NULL;
  const Source *source = input_from_memory(wire.arena, "<lowered module>", rope_flatten(&wire));
  return api_hlo_handle(
      hlo_load_unverified(wire.arena, source, (HloLoadOptions){.form = HLO_FORM_PB}));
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
