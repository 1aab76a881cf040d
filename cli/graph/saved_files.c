#include "cli/graph/saved_files.h"

#include "cli/graph/model_files.h"
#include "hlo/eval/npy.h"
#include "tf2xla/lower/types.h"

const Option signature_option = {"signature", 0, "KEY",
                                 "a SavedModel's signature; else serving_default"};
const Option tags_option = {"tags", 0, "TAG,..", "a SavedModel's graph; else the one tagged serve"};
const Option checkpoint_option = {"checkpoint", 0, "PREFIX",
                                  "freeze the variables from this checkpoint"};
const Option keep_variables_option = {"keep-variables", 0, "NAME,..",
                                      "leave these, or \"all\", as Config variables"};
const Option variables_out_option = {"variables-out", 0, "DIR",
                                     "write the kept variables' values as .npy files"};

bool needs_freezing(const Invocation *call, const char *path) {
  static const Option *const options[] = {SAVED_MODEL_OPTIONS};
  for (size_t i = 0; i < COUNT_OF(options); i++)
    if (option_given(call, options[i])) return true;
  return is_saved_model_path(path);
}

bool read_meta_graph(Invocation *call, const char *path, MetaGraph *meta) {
  OpRegistry *ops = read_op_defs(call);
  if (!ops) return false;
  if (is_saved_model_path(path))
    return saved_model_open(call->arena, path, option_value(call, &tags_option), ops, meta);
  return read_graph_or_meta_graph(call->arena, open_path(call, path), ops, meta);
}

static void write_kept_value(Invocation *call, const char *folder, const KeptValue *value) {
  if (!element_type_of(value->type)) {
    report_error(call->context, NOWHERE, "variable %s is %s, which cannot be written as .npy",
                 quoted(call->context, value->name), data_type_name(value->type));
    return;
  }
  const Shape *shape = shape_array(call->arena, element_type_of(value->type),
                                   (Ints){value->shape.dims, value->shape.rank});
  Rope content = {.arena = call->arena};
  npy_write(&content, literal_view(call->arena, shape, value->bytes.data));
  outputs_add(&call->outputs,
              arena_format(call->arena, "%s/%.*s.npy", folder, SPAN_ARGS(value->name)).data,
              &content);
}

Model *read_frozen_model(Invocation *call, const char *path, FreezeOptions options) {
  const char *folder = option_value(call, &variables_out_option);
  options.signature = option_value(call, &signature_option);
  options.checkpoint = option_value(call, &checkpoint_option);
  options.keep = option_value(call, &keep_variables_option);
  options.wants_kept_values = folder != NULL;
  if (folder && !options.keep && !(options.config && options.config->variables.count)) {
    usage_error(call, "--variables-out needs --keep-variables");
    return NULL;
  }
  MetaGraph meta;
  Frozen frozen;
  if (!read_meta_graph(call, path, &meta)) return NULL;
  bool has_fetches = options.changes && options.changes->fetches.count;
  bool has_signature = options.signature || meta_graph_signatures(&meta).count;
  if (!options.config && !has_signature && has_fetches)
    options.config = config_copy(call->arena, options.changes);
  if (!options.config && !has_signature && !meta.checkpoint) {
    report_no_config(call);
    return NULL;
  }
  if (!options.checkpoint && span_ends_with(span_of(path), SPAN(".meta")))
    options.checkpoint = path;
  if (!freeze(&meta, options, &frozen)) return NULL;
  if (folder) outputs_add_folder(&call->outputs, folder);
  for (size_t i = 0; folder && i < frozen.kept_values.count; i++)
    write_kept_value(call, folder, &frozen.kept_values.items[i]);
  return frozen.model;
}
