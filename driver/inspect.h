// The jobs that only look at a model. They read it as it is, so not frozen, with the Config of the
// options, the stream or a signature, if there is one. Each returns false after reporting.
#ifndef TFPREP_DRIVER_INSPECT_H
#define TFPREP_DRIVER_INSPECT_H

#include "base/format/picture.h"
#include "driver/model_options.h"

typedef struct {
  const char *nodes; // A pattern, to list the nodes that match it in place of the summary; or NULL.
  bool as_json;
} InspectOptions;

// These append their text to `out`.
bool driver_inspect(const char *path, const ModelOptions *reading, InspectOptions options,
                    Buffer *out);
bool driver_draft_config(const char *path, const ModelOptions *reading, Buffer *out);
bool driver_explain_need(const char *path, const ModelOptions *reading, Span node, Buffer *out);

bool driver_draw_model(const char *path, const ModelOptions *reading, Picture *picture);

#endif
