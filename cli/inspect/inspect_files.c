// Reads a graph to be looked at, with whatever Config there is.
#include "cli/inspect/inspect_files.h"

Model *read_model_as_it_is(Invocation *call, const char *path, MetaGraph *meta) {
  ModelOptions options;
  OpenedModel opened;
  if (!read_model_options(call, &options) ||
      !open_model_at(call, path, &options, OPEN_TO_INSPECT, &opened))
    return NULL;
  *meta = opened.meta;
  return opened.model;
}
