// The public functions that look at a model.
#include "tfprep/inspect.h"

#include "api/model.h"
#include "driver/inspect.h"
#include "driver/option.h"

static bool set_option(ModelOptions *reading, InspectOptions *options, tfp_option given) {
  Span name = span_of(given.name);
  if (span_is(name, "json"))
    return set_flag(reading->arena, "json", given.value, &options->as_json);
  if (!span_is(name, "nodes")) return model_options_set(reading, given.name, given.value);
  options->nodes = given.value ? given.value : "";
  return true;
}

tfp_status tfp_inspect(tfp_context *context, const char *path, const tfp_config *config,
                       const tfp_option *options, size_t count, tfp_buffer **text) {
  *text = NULL;
  API_BEGIN(call, context);
  Buffer out = {.arena = api_scratch_arena(&call)};
  ModelOptions reading = model_options_new(out.arena, "inspect");
  InspectOptions chosen = {0};
  bool is_sound = api_set_model_options(&reading, config, NULL, 0);
  for (size_t i = 0; is_sound && i < count; i++)
    is_sound = set_option(&reading, &chosen, options[i]);
  if (is_sound && driver_inspect(path, &reading, chosen, &out))
    *text = api_buffer_of_span(&call, buffer_span(&out));
  return api_end(&call);
}

tfp_status tfp_config_draft(tfp_context *context, const char *path, const tfp_config *config,
                            const tfp_option *options, size_t count, tfp_buffer **text) {
  *text = NULL;
  API_BEGIN(call, context);
  Buffer out = {.arena = api_scratch_arena(&call)};
  ModelOptions reading = model_options_new(out.arena, "config");
  if (api_set_model_options(&reading, config, options, count) &&
      driver_draft_config(path, &reading, &out))
    *text = api_buffer_of_span(&call, buffer_span(&out));
  return api_end(&call);
}
