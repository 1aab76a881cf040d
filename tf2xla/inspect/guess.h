// A guess at a graph's inputs and outputs.
#ifndef TFPREP_TF2XLA_INSPECT_GUESS_H
#define TFPREP_TF2XLA_INSPECT_GUESS_H

#include "graph/ops/signature.h"

// What a node is there for. All but the first are set aside.
typedef enum {
  FOR_MODEL,
  FOR_SAVER,
  FOR_OPTIMISER,
  FOR_SUMMARY,
  FOR_INITIALISER,
  PURPOSE_COUNT
} Purpose;

const char *purpose_name(Purpose purpose);

typedef struct {
  TensorId id;
  const Node *node;
  OutputInfo declared;
  int64_t score;
  bool is_likely;
} Candidate;

typedef Vec(Candidate) Candidates;

typedef struct {
  Candidates inputs, outputs; // The likeliest first.
  size_t counts[PURPOSE_COUNT];
} Guess;

Guess guess_interface(const Graph *graph);

#endif
