#include <stdio.h>
#include <tfprep/tfprep.h>

static int classify(tfp_context *context, const char *graph, const char *config_path) {
  static const int64_t dimensions[] = {1, 4};
  static const float features[] = {1, 2, 3, 4};
  const tfp_array argument = {"f32", 2, dimensions, features, sizeof features};
  tfp_config *config;
  tfp_model *model;
  tfp_hlo_module *module;
  tfp_buffer *proto;
  tfp_arrays *results;
  if (tfp_config_load(context, config_path, TFP_FORM_DETECT, &config) ||
      tfp_model_load(context, graph, TFP_FORM_DETECT, &model) ||
      tfp_model_set_config(model, config, 1) || tfp_model_lower(model, &module) ||
      tfp_hlo_write(module, NULL, &proto) || tfp_buffer_save(proto, "model.hlo.pb") ||
      tfp_hlo_run(module, &argument, 1, NULL, &results)) {
    fputs(tfp_context_report(context), stderr);
    return 1;
  }
  const tfp_array *scores = tfp_arrays_items(results);
  for (size_t i = 0; i < scores->size / sizeof(float); i++)
    printf("%.4f\n", ((const float *)scores->data)[i]);
  return 0;
}

int main(int argc, char **argv) {
  tfp_context *context = argc == 3 ? tfp_context_new() : NULL;
  int status = context ? classify(context, argv[1], argv[2]) : 2;
  tfp_context_free(context); // And all that was made in it.
  return status;
}
