// A guess at a graph's inputs and outputs.
#ifndef TFPREP_TF2XLA_INSPECT_GUESS_H
#define TFPREP_TF2XLA_INSPECT_GUESS_H

#include "graph/ops/signature.h"
#include "tf2xla/inspect/facts.h"

typedef struct {
  TensorId id;
  const Node *node;
  OutputInfo declared;
  int64_t score;
  bool is_likely;
  const char *inference_value; // Of a training flag, and else NULL.
} GuessedTensor;

typedef Vec(GuessedTensor) GuessedTensors;

typedef struct {
  GuessedTensors inputs, outputs; // The likeliest first.
  size_t counts[PURPOSE_COUNT];
} Guess;

Guess guess_interface(const Graph *graph);

#endif
