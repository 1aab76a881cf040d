#include "driver/validate.h"

#include "driver/lower.h"
#include "tf2xla/inspect/tfcompile.h"

void driver_validate(const char *graph, const ModelOptions *options, bool is_for_tfcompile) {
  const Config *as_written = is_for_tfcompile ? config_copy(options->arena, options->config) : NULL;
  LoweredModel lowered = {0};
  if (graph) driver_lower(graph, options, &lowered);
  if (is_for_tfcompile && lowered.module)
    tfcompile_check_model(lowered.opened.model, lowered.module);
  if (!lowered.opened.meta.graph) { // Lowering has not come as far as the Config.
    config_set_batch(options->config, options->batch);
    config_validate(options->config);
  }
  if (as_written) tfcompile_check_config(as_written, options->batch);
}
