#include "driver/lower.h"

bool driver_lower_opened(const OpenedModel *opened, LoweredModel *lowered) {
  Model *model = opened->model;
  *lowered = (LoweredModel){*opened, stage_lower(model)};
  if (!lowered->module) return false;
  HloSignature signature = hlo_signature(lowered->module);
  lowered->variable_values = driver_variable_values(model->arena, opened);
  return lowered->variable_values &&
         interface_of(model->arena, model->config, &signature, &lowered->interface);
}

bool driver_lower(const char *path, const ModelOptions *options, LoweredModel *lowered) {
  OpenedModel opened;
  bool is_open = driver_open(path, options, OPEN_TO_LOWER, &opened);
  *lowered = (LoweredModel){opened};
  return is_open && driver_lower_opened(&opened, lowered);
}
