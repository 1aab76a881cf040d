// How the graph commands read a graph with its Config, and write them out again.
#ifndef TFPREP_CLI_GRAPH_MODEL_FILES_H
#define TFPREP_CLI_GRAPH_MODEL_FILES_H

#include "cli/frame/files.h"
#include "tf2xla/stream.h"

extern const Option config_option, feed_option, fetch_option, batch_option, op_defs_option;
extern const Option config_out_option, remapping_out_option;

#define MODEL_INPUT_OPTIONS                                                                        \
  &config_option, &feed_option, &fetch_option, &batch_option, &op_defs_option, &format_option
#define MODEL_OUTPUT_OPTIONS &output_option, &to_option, &config_out_option, &remapping_out_option

// Each of these returns NULL or false after reporting.

Config *read_config(Invocation *call, const char *path, Form form);

// The graph in `source`, with no Config yet.
Model *read_graph(Invocation *call, const Source *source, Form form, Stream *stream);

// The input graph, with the Config from the options or else from the stream.
typedef enum { CONFIG_OPTIONAL, CONFIG_REQUIRED } ConfigNeed;
Model *read_model(Invocation *call, ConfigNeed need);

// Queues a GraphDef's bytes for the output, as a stream with this state if that is standard output.
void write_graph(Invocation *call, const Rope *graph, Span state, Form form);

// Queues the files of --config-out and --remapping-out.
void write_model_notes(Invocation *call, const Model *model);

// The whole of a command that reads a model, runs `stage` on it and writes it out.
void run_stage(Invocation *call, ConfigNeed need, bool (*stage)(Invocation *call, Model *model));

#endif
