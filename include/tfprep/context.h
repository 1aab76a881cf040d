// The context that every call works in, its diagnostics, and buffers of output.
//
// A context owns every object made through it. An object may be freed early, and is freed with its
// context at the latest. A context and its objects are for one thread at a time; separate contexts
// share nothing. No function prints or exits, and none keeps a pointer that it is given.
#ifndef TFPREP_CONTEXT_H
#define TFPREP_CONTEXT_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tfp_context tfp_context;
typedef struct tfp_buffer tfp_buffer;

// These are also the command's exit statuses. After any but TFP_OK, an object that the call was to
// make is NULL, and one that it was to edit is fit only to be freed.
typedef enum {
  TFP_OK = 0,
  TFP_REFUSED = 1, // The input is at fault.
  TFP_USAGE = 2,   // An argument is.
  TFP_SYSTEM = 3   // A file could not be read or written, or memory ran out.
} tfp_status;

typedef enum {
  TFP_FORM_DETECT = 0, // In reading, by the content. In writing, binary.
  TFP_FORM_PB = 1,
  TFP_FORM_PBTXT = 2,
  TFP_FORM_HLO = 3,      // HLO text.
  TFP_FORM_STABLEHLO = 4 // A module is written as its text, and read as a portable artifact.
} tfp_form;

// One of the command's options, by its long name without the dashes. A flag's value is NULL.
typedef struct {
  const char *name, *value;
} tfp_option;

// Such as "0.1.0".
const char *tfp_version(void);

// NULL if there is no memory.
tfp_context *tfp_context_new(void);
void tfp_context_free(tfp_context *context);

typedef enum {
  // Skip the fields of a text proto that tfprep does not know, with a warning.
  TFP_READ_IGNORE_UNKNOWN_FIELDS = 1,
  // Warn of a file that tfprep reads and TensorFlow would refuse, as `tfprep validate` does.
  TFP_READ_WARN_IF_UNPORTABLE = 2,
  // Wherever a module is verified, also take what only a newer XLA does, as --newer-xla does.
  TFP_READ_NEWER_XLA = 4
} tfp_read_flag;

// Sets the sum of flags that later calls read their input with. At first it is 0.
void tfp_context_set_read_flags(tfp_context *context, unsigned flags);

// Diagnostics are those of the last call that returned a tfp_status, and last until the next.

// All of them as the command would print them, or "".
const char *tfp_context_report(tfp_context *context);

typedef struct {
  int is_error; // Else it is a warning.
  const char *message;
  const char *file;    // Or NULL.
  size_t line, column; // From 1, or 0 if it has no place in a text.
  size_t offset;       // In bytes from the start of the file, or 0 if it has no place.
  const char *field;   // In a binary file, a path such as "node[3].input[0]"; or NULL.
  const char *const *hints;
  size_t hint_count;
} tfp_diagnostic;

// Returns 0 if there are not that many.
int tfp_context_diagnostic(const tfp_context *context, size_t index, tfp_diagnostic *diagnostic);

// A NUL follows the data, and is not counted in its size.
const char *tfp_buffer_data(const tfp_buffer *buffer);
size_t tfp_buffer_size(const tfp_buffer *buffer);
void tfp_buffer_free(tfp_buffer *buffer);

// Replaces a regular file in one step, or leaves it as it was.
tfp_status tfp_buffer_save(const tfp_buffer *buffer, const char *path);

#ifdef __cplusplus
}
#endif

#endif
