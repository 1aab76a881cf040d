  $ . "$TESTDIR/cmake_rules.sh"; configure -G 'Unix Makefiles'

A bad Config fails the build with tfprep's diagnostic, and leaves no output.

  $ edit s/Softmax/Softmx/ 'my source/classifier.config.pbtxt'
  $ cmake --build 'my build' --target classifier > log 2>&1 || grep -o 'classifier.config.pbtxt:3.*' log | uniq
  classifier.config.pbtxt:3:25: error: no node is named "dense/Softmx"
  $ find 'my build' -name 'classifier_b*'
  $ edit s/Softmx/Softmax/ 'my source/classifier.config.pbtxt'

Only a change that reaches the module builds what is downstream.

  $ try_changes
  first: Compiling,Linking,Linking,Lowering classifier_b1,Lowering classifier_b8,Lowering saved
  second: 
  pruned node: Lowering classifier_b1,Lowering classifier_b8
  weight: Compiling,Lowering classifier_b1,Lowering classifier_b8
  shard: Lowering saved
  deleted output: Lowering classifier_b8
  again: 
