#include "cli/graph/model_files.h"

#include "hlo/npy.h"
#include "proto/schema/tf_config.pb-c.h"

const Option config_option = {"config", 'c', "FILE",
                              "the feeds and fetches (default: from the input)"};
const Option feed_option = {"feed", 0, "TENSOR[=SHAPE]", "a feed, such as 'x:0=f32[1,28,28]'",
                            .repeats = true};
const Option fetch_option = {"fetch", 0, "TENSOR", "a fetch, such as y or y:1", .repeats = true};
const Option constant_option = {"constant", 0, "NAME=VALUE",
                                "pin a tensor to false, [1,2], FILE.npy, ...", .repeats = true};
const Option bound_option = {"bound", 0, "TENSOR=N", "promise that an integer is at most N",
                             .repeats = true};
const Option batch_option = {"batch", 0, "N", "the size of unknown leading dimensions"};
const Option op_defs_option = {"op-defs", 0, "FILE", "an OpList of custom ops", .repeats = true};
const Option signature_option = {"signature", 0, "KEY",
                                 "a SavedModel's signature (default: serving_default)"};
const Option tags_option = {"tags", 0, "TAG,..", "a SavedModel's MetaGraph (default: serve)"};
const Option checkpoint_option = {"checkpoint", 0, "PREFIX",
                                  "freeze the variables from this checkpoint"};
const Option keep_variables_option = {"keep-variables", 0, "NAME,..",
                                      "do not freeze these variables, or \"all\""};
const Option keep_state_option = {"keep-state", 0, NULL,
                                  "do not freeze the variables that the model writes"};
const Option variables_out_option = {"variables-out", 0, "DIR",
                                     "write the kept variables' values as .npy files"};
const Option config_out_option = {"config-out", 0, "FILE", "write the Config for the output graph"};
const Option remapping_out_option = {"remapping-out", 0, "FILE",
                                     "write each feed's placeholder, as JSON"};
const Option signature_out_option = {"signature-out", 0, "FILE",
                                     "write the parameters and results, as JSON"};

static bool is_for_driver(const Option *option) {
  static const Option *const options[] = {DRIVER_MODEL_OPTIONS};
  for (size_t i = 0; i < COUNT_OF(options); i++)
    if (options[i] == option) return true;
  return false;
}

bool set_model_options(Invocation *call, ModelOptions *options) {
  FileForm form;
  if (!input_form(call, FORM_PBTXT, &form)) return false;
  for (size_t i = 0; i < call->options.count; i++) {
    GivenOption given = call->options.items[i];
    bool names_input = given.option == &config_option || given.option == &op_defs_option;
    if (names_input && !claim_input(call, given.value)) return false;
    if (is_for_driver(given.option) && !model_options_set(options, given.option->name, given.value))
      return hint_at_help(call);
  }
  if (!option_given(call, &variables_out_option)) return true;
  options->values = VALUES_REQUIRED;
  return options->keep_variables || options->keeps_state ||
         (options->config && options->config->variables.count) ||
         usage_error(call, "--variables-out needs --keep-variables or --keep-state");
}

bool read_model_options(Invocation *call, ModelOptions *options) {
  *options = model_options_new(call->arena, call->command->name);
  return set_model_options(call, options);
}

static bool write_kept_values(Invocation *call, const KeptValues *values) {
  const char *folder = option_value(call, &variables_out_option);
  if (folder) outputs_add_folder(&call->outputs, folder);
  for (size_t i = 0; folder && i < values->count; i++) {
    const Literal *array = driver_kept_value(call->arena, &values->items[i]);
    if (!array) return false;
    Rope content = {.arena = call->arena};
    npy_write(&content, array);
    Span path = arena_format(call->arena, "%s/%.*s.npy", folder, SPAN_ARGS(values->items[i].name));
    outputs_add(&call->outputs, path.data, &content);
  }
  return true;
}

bool lower_model_at(Invocation *call, const char *path, const ModelOptions *options,
                    LoweredModel *lowered) {
  *lowered = (LoweredModel){0};
  path = claim_input(call, path);
  if (!path) return false;
  if (!driver_lower(path, options, lowered)) return hint_at_help(call);
  const char *signature = option_value(call, &signature_out_option);
  if (signature) {
    Buffer json = {.arena = call->arena};
    interface_print_json(&json, &lowered->interface);
    outputs_add_span(&call->outputs, signature, buffer_span(&json));
  }
  return write_kept_values(call, &lowered->opened.kept_values);
}

Model *read_model(Invocation *call, OpenMode mode, bool will_be_written) {
  ModelOptions options;
  OpenedModel opened;
  if (!read_model_options(call, &options)) return NULL;
  options.will_be_written = will_be_written;
  const char *path = claim_input(call, operand_or_null(call, 0));
  if (!path) return NULL;
  if (driver_open(path, &options, mode, &opened))
    return write_kept_values(call, &opened.kept_values) ? opened.model : NULL;
  hint_at_help(call);
  return NULL;
}

bool read_lowered_model(Invocation *call, bool will_be_written, LoweredModel *lowered) {
  ModelOptions options;
  if (!read_model_options(call, &options)) return false;
  options.will_be_written = will_be_written;
  return lower_model_at(call, operand_or_null(call, 0), &options, lowered);
}

static void write_config_out(Invocation *call, const Model *model, const char *path) {
  if (!model->config) {
    usage_error(call, "--config-out needs a Config to start from");
    return;
  }
  FileForm form = form_of_path(path, FORM_PBTXT) == FORM_PB ? FORM_PB : FORM_PBTXT;
  write_message(call, path, &tf__config__descriptor, config_write(model_fitted_config(model)),
                form);
}

void write_model_notes(Invocation *call, const Model *model) {
  const char *config_path = option_value(call, &config_out_option);
  const char *remapping_path = option_value(call, &remapping_out_option);
  if (config_path) write_config_out(call, model, config_path);
  if (remapping_path) {
    Buffer json = {.arena = call->arena};
    remappings_to_json(model, &json);
    outputs_add_span(&call->outputs, remapping_path, buffer_span(&json));
  }
}
