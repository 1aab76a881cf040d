// How the graph commands hand their options to the driver, and queue what they make of a model.
#ifndef TFPREP_CLI_GRAPH_MODEL_FILES_H
#define TFPREP_CLI_GRAPH_MODEL_FILES_H

#include "cli/frame/files.h"
#include "driver/lower.h"

extern const Option config_option, feed_option, fetch_option, constant_option, bound_option,
    batch_option, op_defs_option, signature_option, tags_option, checkpoint_option,
    keep_variables_option, keep_state_option;
extern const Option variables_out_option, config_out_option, remapping_out_option,
    signature_out_option;

// Those that the driver takes by name: see driver/model_options.c.
#define DRIVER_MODEL_OPTIONS                                                                       \
  &config_option, &feed_option, &fetch_option, &constant_option, &bound_option, &batch_option,     \
      &op_defs_option, &format_option, &signature_option, &tags_option, &checkpoint_option,        \
      &keep_variables_option, &keep_state_option
#define MODEL_INPUT_OPTIONS DRIVER_MODEL_OPTIONS, &variables_out_option
#define MODEL_OUTPUT_OPTIONS &output_option, &to_option, &config_out_option, &remapping_out_option

// Each of these returns false after reporting.

// The command line's options for reading a model: added to `options`, or to new ones.
bool set_model_options(Invocation *call, ModelOptions *options);
bool read_model_options(Invocation *call, ModelOptions *options);

// Takes the model from `path`, or from standard input for NULL, and queues --variables-out and
// --signature-out.
bool lower_model_at(Invocation *call, const char *path, const ModelOptions *options,
                    LoweredModel *lowered);

// These take the first operand, with the options as they were given, and queue the same.
// `will_be_written` is as in ModelOptions.
Model *read_model(Invocation *call, OpenMode mode, bool will_be_written);
bool read_lowered_model(Invocation *call, bool will_be_written, LoweredModel *lowered);

// Queues the files of --config-out and --remapping-out.
void write_model_notes(Invocation *call, const Model *model);

#endif
