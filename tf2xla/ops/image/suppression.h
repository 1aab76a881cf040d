// Greedy non-maximum suppression, as one loop that serves many lists of boxes at once.
#ifndef TFPREP_TF2XLA_OPS_IMAGE_SUPPRESSION_H
#define TFPREP_TF2XLA_OPS_IMAGE_SUPPRESSION_H

#include "tf2xla/rule/rule.h"

// All are f32, and the thresholds are scalars.
typedef struct {
  Value scores;   // [lists, boxes]
  Value boxes;    // [lists, boxes, 4]: two opposite corners. Or NULL, and then for one list:
  Value overlaps; // [boxes, boxes]
  Value overlap_threshold, score_threshold;
  Value sigma;  // NULL, or if it is positive, overlaps lower scores rather than suppress boxes.
  int64_t most; // Boxes to keep in each list.
} Suppression;

typedef struct {
  Value indices, scores; // [lists, most], best first, then zeros.
  Value counts;          // [lists, 1]
} Survivors;

Survivors suppress(const Suppression *task);

#endif
