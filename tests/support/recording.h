// The graphs and TensorFlow's answers in testdata/ops/, which tests/ops/record.py writes.
#ifndef TFPREP_TESTS_SUPPORT_RECORDING_H
#define TFPREP_TESTS_SUPPORT_RECORDING_H

#include "hlo/eval/eval.h"
#include "tf2xla/model.h"

typedef struct {
  const char *name; // "FAMILY/CASE".
  Span graph, config;
  Literals arguments, results;
  double slack;
  Span refusal; // Empty unless lowering must refuse it, in these words.
} RecordedCase;

typedef Vec(RecordedCase) RecordedCases;

// The cases of every family whose name matches a shell pattern.
RecordedCases recorded_cases(Arena *arena, const char *families);

// The case's graph with its Config, or NULL after reporting.
Model *recorded_model(Arena *arena, const RecordedCase *recorded);

// How the results differ from the recorded ones, or NULL if they are close enough.
const char *recorded_difference(Arena *arena, const RecordedCase *recorded, Literals results);

#endif
