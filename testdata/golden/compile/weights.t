  $ . "$TESTDIR/helpers.sh"; demo -o classifier; strict_cc main.c classifier.c -o scores -lm; ./scores > expected; rm classifier.*
  $ sed 's/float_val: \[0.5,/float_val: [0.75,/' graph.pbtxt > retrained.pbtxt

Weights in a file are found through -I.

  $ mkdir 'out dir'; demo -o 'out dir/classifier' --weights file; ls 'out dir'
  classifier.c
  classifier.h
  classifier.weights
  $ strict_cc -I'out dir' main.c 'out dir/classifier.c' -o scores -lm && ./scores | cmp - expected

The assembler looks in the working folder first, and must not take another model's file there.

  $ tfprep compile retrained.pbtxt -c config.pbtxt -o classifier --weights file; rm classifier.[ch]
  $ cc -I'out dir' -c 'out dir/classifier.c' 2>&1 | grep -o 'classifier.weights does not.*'
  classifier.weights does not belong to this classifier.c

Weights that are passed in are checked.

  $ demo -o passed --weights extern --self-test
  $ run passed.c <<'END'
  > static char workspace[PASSED_WORKSPACE_BYTES];
  > static double own[2048], other[2048];
  > float x[PASSED_X_COUNT] = {1, 2, 3, 4}, scores[PASSED_DENSE_SOFTMAX_COUNT] = {0};
  > size_t bytes = fread(own, 1, sizeof own, fopen("passed.weights", "rb"));
  > size_t other_bytes = fread(other, 1, sizeof other, fopen("classifier.weights", "rb"));
  > printf("%d %d %d\n", passed_check_weights(own, bytes), passed_check_weights(own, bytes - 1), passed_check_weights(other, other_bytes));
  > printf("%d %d\n", passed_run(workspace, other, x, scores), passed_run(workspace, NULL, x, scores));
  > printf("%g\n", scores[0]);
  > printf("%d %d\n", passed_run(workspace, own, x, scores), passed_self_test(workspace, own));
  > printf("%.4f\n", scores[0]);
  > END
  0 -1 -1
  -1 -1
  0
  0 0
  0.0708
