  $ . "$TESTDIR/cmake_rules.sh"

A bad Config fails the build with tfprep's diagnostic, and leaves no output. Once it is mended,
only a change that reaches the module builds what is downstream.

  $ new_project; configure -G 'Unix Makefiles'; try_changes | tee with_make
  classifier.config.pbtxt:3:25: error: no node is named "dense/Softmx"
  first: Compiling,Linking,Linking,Lowering classifier_b1,Lowering classifier_b8,Lowering saved
  second: 
  pruned node: Lowering classifier_b1,Lowering classifier_b8
  weight: Compiling,Lowering classifier_b1,Lowering classifier_b8
  shard: Lowering saved
  deleted output: Lowering classifier_b8
  again: 

Ninja does the same.

  $ new_project; configure -G Ninja; try_changes | diff with_make -

The files are what the commands give, and the programs run.

  $ cd 'my build'; ls classifier_b8.* 'my models'
  classifier_b8.hlo.pb
  classifier_b8.prepared.config.pbtxt
  classifier_b8.prepared.pb
  classifier_b8.signature.json
  
  my models:
  saved.hlo.pb
  saved.prepared.config.pbtxt
  saved.prepared.pb
  saved.signature.json
  $ tfprep lower ../my\ source/classifier.pbtxt -c ../my\ source/classifier.config.pbtxt --batch 8 | cmp - classifier_b8.hlo.pb
  $ for program in with_tfprep with_static; do ./$program "$TESTDATA/demo/graph.pbtxt" ../my\ source/*.config.pbtxt | xargs; done
  0.0708 0.2235 0.7058
  0.0708 0.2235 0.7058

A cross build whose package holds a program for the target takes the one on PATH.

  $ cd ..; cp -r "$prefix" sysroot; printf '\177ELF' > sysroot/bin/tfprep; rm -r 'my build'
  $ prefix=$PWD/sysroot configure -G Ninja -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=riscv64
  $ grep -E '^(tfprep_DIR|TFPREP_EXECUTABLE):' 'my build/CMakeCache.txt' | sed "s,$PWD,,"
  TFPREP_EXECUTABLE:FILEPATH=/my prefix/bin/tfprep
  tfprep_DIR:PATH=/sysroot/lib*/cmake/tfprep (glob)
  $ cmake --build 'my build' --target classifier > log; grep -c '"dimensions": .8,' 'my build/classifier_b8.signature.json'
  2
