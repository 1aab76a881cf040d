// Calls the demo's model, compiled with -o classifier, and prints its scores.
#include <stdio.h>

#include "classifier.h"

int main(void) {
  static char workspace[CLASSIFIER_WORKSPACE_BYTES];
  const float x[CLASSIFIER_X_COUNT] = {1, 2, 3, 4, 0, -1, 0.5f, 2};
  float scores[CLASSIFIER_DENSE_SOFTMAX_COUNT];
  classifier_run(workspace, x, scores);
  for (int i = 0; i < CLASSIFIER_DENSE_SOFTMAX_COUNT; i++)
    printf("%.4f%s", scores[i], (i + 1) % CLASSIFIER_DENSE_SOFTMAX_DIM1 ? " " : "\n");
  return 0;
}
