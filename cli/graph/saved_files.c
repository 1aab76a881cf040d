// Opens a graph in any of its containers, and freezes it as the options ask.
#include "cli/graph/saved_files.h"

#include "cli/graph/model_files.h"
#include "hlo/eval/npy.h"
#include "proto/intake.h"
#include "tf2xla/rule/types.h"

const Option signature_option = {"signature", 0, "KEY",
                                 "a SavedModel's signature; else serving_default"};
const Option tags_option = {"tags", 0, "TAG,..", "a SavedModel's graph; else the one tagged serve"};
const Option checkpoint_option = {"checkpoint", 0, "PREFIX",
                                  "freeze the variables from this checkpoint"};
const Option keep_variables_option = {"keep-variables", 0, "NAME,..",
                                      "leave these, or \"all\", as Config variables"};
const Option variables_out_option = {"variables-out", 0, "DIR",
                                     "write the kept variables' values as .npy files"};

bool needs_freezing(const Invocation *call, const Source *source) {
  static const Option *const options[] = {SAVED_MODEL_OPTIONS};
  for (size_t i = 0; i < COUNT_OF(options); i++)
    if (option_given(call, options[i])) return true;
  return graph_source_kind(source) == KIND_SAVED_MODEL;
}

const Source *open_graph(Invocation *call, const char *path, Form form) {
  const char *file = path ? graph_file_at(call->arena, path) : NULL;
  if (path && !file) return NULL;
  return intake_decode(call->arena, path ? open_path(call, file) : open_stdin(call),
                       proto_form(form));
}

bool read_meta_graph(Invocation *call, const Source *source, Form form, MetaGraph *meta,
                     Stream *stream) {
  GraphReading reading = {read_op_defs(call), proto_form(form), option_value(call, &tags_option)};
  return reading.ops && graph_source_read(call->arena, source, reading, meta, stream);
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

Model *read_frozen_model(Invocation *call, const Source *source, FreezeOptions options) {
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
  Stream stream;
  if (!read_meta_graph(call, source, FORM_UNKNOWN, &meta, &stream)) return NULL;
  Config *given = options.changes ? config_copy(call->arena, options.changes) : NULL;
  Config *of_stream = stream_config(call->arena, &stream);
  bool has_signature = options.signature || meta_graph_signatures(&meta).count;
  if (!options.config && !has_signature && given && (of_stream || given->fetches.count))
    options.config = combine_configs(of_stream, given);
  if (!options.config && !has_signature && !meta.checkpoint) {
    report_no_config(call);
    return NULL;
  }
  if (!options.checkpoint && span_ends_with(span_of(source->name), SPAN(".meta")))
    options.checkpoint = source->name;
  if (!freeze(&meta, options, &frozen)) return NULL;
  if (folder) outputs_add_folder(&call->outputs, folder);
  for (size_t i = 0; folder && i < frozen.kept_values.count; i++)
    write_kept_value(call, folder, &frozen.kept_values.items[i]);
  return frozen.model;
}
