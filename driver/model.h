// Opening a model: from a path and options to a graph with its Config, frozen if it has to be. A
// path is as driver/paths.h takes it. What is made lives in the options' arena, and each function
// returns false or NULL after reporting.
#ifndef TFPREP_DRIVER_MODEL_H
#define TFPREP_DRIVER_MODEL_H

#include "driver/model_options.h"
#include "driver/paths.h"
#include "hlo/ir/literal.h"
#include "tf2xla/freeze/freeze.h"
#include "tf2xla/graph_source.h"

typedef enum {
  OPEN_CONFIG_OPTIONAL, // A SavedModel is frozen, here and in the next two.
  OPEN_WITH_CONFIG,
  OPEN_TO_LOWER,   // With a Config, whose refusal does not hide the graph's faults.
  OPEN_FROZEN,     // Whatever kind of file it is.
  OPEN_UNFROZEN,   // With no Config but a stream's.
  OPEN_TO_INSPECT, // With whatever Config there is, a signature's too. Its sizes may be unknown.
} OpenMode;

typedef struct {
  Model *model;
  MetaGraph meta; // As it was read. Its graph is NULL if that failed.
  KeptValues kept_values;
} OpenedModel;

bool driver_open(const char *path, const ModelOptions *options, OpenMode mode, OpenedModel *opened);

// The same after driver_open_source. `source` may be NULL, for a failure that has been reported.
bool driver_read(const Source *source, const ModelOptions *options, OpenMode mode,
                 OpenedModel *opened);

// For a job that needs a Config and has none.
void driver_report_no_config(const ModelOptions *options);

// A kept variable's value as an array.
const Literal *driver_kept_value(Arena *arena, const KeptValue *value);

// For each of the Config's variables, the value that was read from the checkpoint, or NULL.
const Literal **driver_variable_values(Arena *arena, const OpenedModel *opened);

// Appends the GraphDef, alone or as a stream that carries the Config to the next stage.
bool driver_write_model(Rope *out, const Model *model, ProtoForm form, bool as_stream);

#endif
