# shellcheck shell=bash disable=SC1091,SC2154
# The installed CMake example with a SavedModel and a program added, in folders with spaces.

. "$TESTDATA/golden/install/helpers.sh"
install_tfprep

new_project() {
  rm -rf 'my source' 'my build'
  cp -r "$prefix/share/tfprep/cmake/example" 'my source'
  cp -r "$TESTDATA/saved/session" 'my source/saved model'
  chmod -R u+w 'my source'
  doc_block api.md classify.c > 'my source/classify.c'
  cat >> 'my source/CMakeLists.txt' <<'END'
tfprep_add_model(saved SAVED_MODEL "saved model" OPTIONS --batch 2 OUTPUT_DIRECTORY "my models")
foreach(library tfprep static)
  add_executable(with_${library} classify.c)
  target_link_libraries(with_${library} PRIVATE tfprep::${library})
endforeach()
END
}

configure() { cmake -S 'my source' -B 'my build' -DCMAKE_PREFIX_PATH="$prefix" "$@" > /dev/null; }

# Shows on one line the steps that ran, and all the output if one failed.
build() {
  cmake --build 'my build' > log 2>&1 || cat log
  grep -oE '(Lowering \w+|Compiling|Linking)' log | sort | paste -sd,
}

# What each generator must do, with the steps that ran after each change.
try_changes() {
  edit s/Softmax/Softmx/ 'my source/classifier.config.pbtxt'
  cmake --build 'my build' --target classifier > log 2>&1 ||
    grep -o 'classifier.config.pbtxt:3.*' log | uniq
  find 'my build' -name 'classifier_b*'
  edit s/Softmx/Softmax/ 'my source/classifier.config.pbtxt'
  echo "first: $(build)"
  echo "second: $(build)"
  edit s/SquaredDifference/Sub/ 'my source/classifier.pbtxt'
  echo "pruned node: $(build)"
  edit s/0.75/0.85/ 'my source/classifier.pbtxt'
  echo "weight: $(build)"
  touch 'my source/saved model/variables/variables.data-00001-of-00002'
  echo "shard: $(build)"
  rm 'my build/classifier_b8.signature.json'
  echo "deleted output: $(build)"
  echo "again: $(build)"
}
