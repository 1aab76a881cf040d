The installed example of tfprep_model, which needs no other module.

  $ . "$TESTDIR/bazel.sh"; offline_options > rc
  $ echo "build --host_platform=//:here --platforms=//:here" >> rc
  $ cd "$prefix/share/tfprep/bazel/example"; cp "$here/rc" .bazelrc
  $ cp -r "$TESTDATA/saved/session" 'saved model'; chmod -R u+w .
  $ cat >> BUILD.bazel <<'END'
  > platform(name = "here")
  > tfprep_model(name = "saved", graph = "saved model/saved_model.pb", data = glob(["saved model/variables/*"]), batch = 2)
  > END
  $ build() { bazel build -s //:all > log 2>&1 || grep -o 'classifier.config.pbtxt:3.*' log | uniq | grep . || cat log; grep '^SUBCOMMAND' log | wc -l; }

A bad Config fails the build with tfprep's diagnostic, and leaves no output.

  $ edit s/Softmax/Softmx/ classifier.config.pbtxt; build | sed -n 1p; find bazel-bin/ -name 'classifier_b*'
  classifier.config.pbtxt:3:25: error: no node is named "dense/Softmx"
  $ edit s/Softmx/Softmax/ classifier.config.pbtxt; build
  [23] (re)
  $ tfprep lower classifier.pbtxt -c classifier.config.pbtxt --batch 8 | cmp - bazel-bin/classifier_b8.hlo.pb
  $ tfprep lower 'saved model' --batch 2 | cmp - bazel-bin/saved.hlo.pb

A second build runs nothing, and a new weight runs the two actions that read it.

  $ build
  0
  $ edit s/0.75/0.85/ classifier.pbtxt; build
  2
  $ chmod -R u+w "$here/out"
