// What the commands that only look at a graph have in common.
#ifndef TFPREP_CLI_INSPECT_INSPECT_FILES_H
#define TFPREP_CLI_INSPECT_INSPECT_FILES_H

#include "cli/graph/model_files.h"

#define INSPECT_OPTIONS                                                                            \
  &config_option, &feed_option, &fetch_option, &batch_option, &op_defs_option, &signature_option,  \
      &tags_option, &format_option, &output_option

// The graph at `path` (standard input if NULL) as it is, so not frozen, with the Config of the
// options, the stream or a signature, if there is one. Sizes may be unknown. NULL after reporting.
Model *read_model_as_it_is(Invocation *call, const char *path, MetaGraph *meta);

#endif
