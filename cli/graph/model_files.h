// How the graph commands read a graph with its Config, and write them out again.
#ifndef TFPREP_CLI_GRAPH_MODEL_FILES_H
#define TFPREP_CLI_GRAPH_MODEL_FILES_H

#include "cli/graph/saved_files.h"
#include "tf2xla/stream.h"

extern const Option config_option, feed_option, fetch_option, batch_option, op_defs_option;
extern const Option constant_option, config_out_option, remapping_out_option;

#define MODEL_INPUT_OPTIONS                                                                        \
  &config_option, &feed_option, &fetch_option, &constant_option, &batch_option, &op_defs_option,   \
      &format_option, SAVED_MODEL_OPTIONS
#define MODEL_OUTPUT_OPTIONS &output_option, &to_option, &config_out_option, &remapping_out_option

// Each of these returns NULL or false after reporting.

Config *read_config(Invocation *call, const char *path, Form form);
OpRegistry *read_op_defs(Invocation *call);

typedef struct {
  Config *base;  // Of -c, or NULL.
  Config *given; // What --feed and --fetch give.
  int64_t batch;
  Pins pins; // Of --constant.
} ConfigOptions;

bool read_config_options(Invocation *call, ConfigOptions *options);

// --feed replaces the feeds of any other Config, and --fetch its fetches. NULL if there is nothing.
Config *combine_configs(Config *base, Config *given);

// The Config of -c, or else of the stream, combined with --feed and --fetch; or NULL. Also says
// whether that is the stream's own, unchanged.
Config *choose_config(Invocation *call, const ConfigOptions *options, const Stream *stream,
                      bool *is_as_streamed);

// The graph in `source`, with no Config yet.
Model *read_graph(Invocation *call, const Source *source, Form form, MetaGraph *meta,
                  Stream *stream);

// The input graph, with the Config from the options or else from the stream or the signature.
// A SavedModel is frozen. With CONFIG_TO_LOWER, a refused Config does not hide the graph's faults.
typedef enum { CONFIG_OPTIONAL, CONFIG_REQUIRED, CONFIG_TO_LOWER, FREEZE_REQUIRED } ModelNeed;
Model *read_model(Invocation *call, ModelNeed need);
void report_no_config(const Invocation *call);

// Queues a GraphDef's bytes for the output, as a stream with this state if that is standard output.
void write_graph(Invocation *call, const Rope *graph, Span state, Form form);

// Queues the files of --config-out and --remapping-out.
void write_model_notes(Invocation *call, const Model *model);

// The whole of a command that reads a model, runs any `stage` on it and writes it out.
void run_stage(Invocation *call, ModelNeed need, bool (*stage)(Invocation *call, Model *model));

#endif
