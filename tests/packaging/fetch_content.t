A project that takes tfprep from a git URL, which holds a copy of this tree, turns a SavedModel into
a program in three lines. It also lowers a model, and links the library.

  $ . "$TESTDATA/golden/install/helpers.sh"
  $ mkdir origin; tar c -C "$project" --exclude='./build*' --exclude=.git . | tar x -C origin
  $ git -C origin init -qb main; git -C origin add -A
  $ git -C origin -c user.name=test -c user.email=test@example.invalid commit -qm copy
  $ . "$TESTDIR/three_lines.sh"
  $ three_lines app 'include(FetchContent)' "FetchContent_Declare(tfprep GIT_REPOSITORY \"file://$PWD/origin\" GIT_TAG main)" \
  >   'FetchContent_MakeAvailable(tfprep)'; cd app
  $ cp "$TESTDATA/demo/graph.pbtxt" "$project/cli/build_rules/classifier.config.pbtxt" .
  $ doc_block api.md classify.c > classify.c
  $ cat >> CMakeLists.txt <<END
  > tfprep_add_model(classifier GRAPH graph.pbtxt CONFIG classifier.config.pbtxt BATCH_SIZES 1)
  > add_executable(classify classify.c)
  > target_link_libraries(classify PRIVATE tfprep::tfprep)
  > END
  $ { cmake -B build -G Ninja && cmake --build build; } > log 2>&1 || tail -20 log
  $ build/classify graph.pbtxt classifier.config.pbtxt | xargs
  0.0708 0.2235 0.7058
  $ cmp model.hlo.pb build/classifier_b1.hlo.pb
  $ build/app
  112.5 114 115.5 117
  9.5 10 10.5 11
