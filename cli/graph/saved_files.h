// How the graph commands read a SavedModel, or a graph with its checkpoint.
#ifndef TFPREP_CLI_GRAPH_SAVED_FILES_H
#define TFPREP_CLI_GRAPH_SAVED_FILES_H

#include "cli/frame/files.h"
#include "tf2xla/freeze/freeze.h"
#include "tf2xla/graph_source.h"

extern const Option signature_option, tags_option, checkpoint_option, keep_variables_option,
    variables_out_option;

#define SAVED_MODEL_OPTIONS                                                                        \
  &signature_option, &tags_option, &checkpoint_option, &keep_variables_option, &variables_out_option

// Whether the input must be frozen first.
bool needs_freezing(const Invocation *call, const Source *source);

// Each returns false or NULL after reporting.

// The decoded file at `path`, or in the SavedModel's folder there; for NULL, standard input.
const Source *open_graph(Invocation *call, const char *path, Form form);

// A SavedModel, a MetaGraphDef or a plain GraphDef, as it is. `source` may be NULL.
bool read_meta_graph(Invocation *call, const Source *source, Form form, MetaGraph *meta,
                     Stream *stream);

// Freezes it, with `options` completed from the command line, and queues --variables-out.
Model *read_frozen_model(Invocation *call, const Source *source, FreezeOptions options);

#endif
