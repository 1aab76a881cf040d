// The options that a model is read with. The command and the library both set them by name, so an
// option that is added here is in both.
#ifndef TFPREP_DRIVER_MODEL_OPTIONS_H
#define TFPREP_DRIVER_MODEL_OPTIONS_H

#include "hlo/ir/ints.h"
#include "tf2xla/stages/stages.h"

// Whether the values of the variables that stay variables are read from the checkpoint.
typedef enum { VALUES_UNREAD, VALUES_IF_SAVED, VALUES_REQUIRED } ValueNeed;

typedef struct {
  const char *path;
  const Source *source; // Once it has been read, which a pipe can be only once.
} OpDefsFile;

typedef struct {
  Arena *arena; // Of the model too.
  // What is said to need a Config, such as "lower". If the model must be frozen it may be NULL, and
  // then the input is at fault for having no signature.
  const char *job;
  ProtoForm form;
  Vec(OpDefsFile) op_defs;
  Config *config;        // In place of a stream's or a signature's; or NULL.
  Config *changes;       // The feeds and fetches that are given one by one.
  int64_t batch;         // 0 for none.
  Ints later_batches;    // The rest of a list of sizes.
  bool takes_batch_list; // Else such a list is refused.
  Pins pins;
  BoundPromises bounds;
  const char *tags, *signature, *checkpoint, *keep_variables; // Each may be NULL.
  bool keeps_state; // If the model is frozen, the variables that the fetches write stay variables.
  bool must_freeze; // As --keep-state asks, unlike a job that only sets `keeps_state`.
  bool is_signature_only; // The command takes no Config and no fetch.
  bool will_be_written;   // As a graph or a module with all its weights, which limits their size.
  ValueNeed values;
} ModelOptions;

ModelOptions model_options_new(Arena *arena, const char *job);

// Sets the option that the command line calls --NAME, from a copy of `value`, which is NULL or
// empty for a flag. Returns false after reporting.
bool model_options_set(ModelOptions *options, const char *name, const char *value);

// NULL after reporting.
Config *driver_read_config(Arena *arena, const Source *source, ProtoForm form);

// Where the context asks for such warnings: tfcompile takes a file's form from its suffix.
void warn_if_misnamed(Context *context, const ProtoFile *file);

#endif
