// Builds the loop of a While or of a TensorFlow 1 frame.
#ifndef TFPREP_TF2XLA_RULE_LOOP_H
#define TFPREP_TF2XLA_RULE_LOOP_H

#include "tf2xla/rule/datums.h"

// Each is given the state, with stores of its own, and may be called several times.
typedef struct {
  Value (*condition)(void *self, Datums state);
  Datums (*body)(void *self, Datums state); // Gives the next state.
  void *self;
} LoopParts;

// Returns the last state.
Datums lower_loop(Lowering *op, Datums initial, LoopParts parts);

// Refuses a change that an HLO loop cannot carry.
void check_loop_variable(Lowering *op, const char *name, Datum before, Datum after);

#endif
