// Sliding windows, one tap at a time. A tap is one position inside the window. For it, the outputs
// that see a real element, and not padding or a hole, form a strided box, and so do those elements.
#ifndef TFPREP_HLO_EVAL_WINDOW_H
#define TFPREP_HLO_EVAL_WINDOW_H

#include "hlo/eval/machine.h"

typedef struct {
  // Set by the caller; the window has a dimension for each axis of both.
  Window window;
  Ints input_dims, output_dims;
  // The current tap: output outputs[i] sees element inputs[i].
  int64_t *position;
  size_t count;
  size_t *inputs, *outputs;
  // The rest is internal.
  bool started;
  Ints sizes;
  int64_t *box;
  View input, output, input_box, output_box;
} Taps;

// Returns false if the step is refused.
bool taps_start(Step *step, Taps *taps);
// Moves to the next tap in row-major order that any output sees, if there is one.
bool taps_next(Taps *taps);

#endif
