// What the user chooses about generated code.
#ifndef TFPREP_AOT_OPTIONS_H
#define TFPREP_AOT_OPTIONS_H

#include <stdbool.h>

typedef enum {
  WEIGHTS_AUTOMATIC, // In the source, or in a file when they are large.
  WEIGHTS_SOURCE,
  WEIGHTS_FILE,
  WEIGHTS_EXTERN,
  WEIGHTS_IN_OBJECT, // As automatic, but of any size: only the target can then refuse them.
} WeightsForm;

typedef struct {
  const char *name;      // The prefix of every exported name: a C identifier.
  const char *file_stem; // The files are STEM.c, STEM.h and STEM.weights, side by side.
  WeightsForm weights;
  int threads; // At least 1.
  bool strict_math;
  bool splits_small_kernels; // For tests: threads share even what is too little to gain.
  bool self_test;
  bool profile;
  const char *cpp_class; // Such as "ns::Model", or NULL.
  bool becomes_object;   // The user gets that in place of the source.
} AotOptions;

#endif
