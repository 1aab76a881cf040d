The installed Bazel example, with no network. Bazel itself asks a registry for a dozen modules that
the rule does not use, so empty ones stand in for them, and its own copy for `platforms`.

  $ . "$TESTDATA/golden/install/helpers.sh"; install_tfprep; here=$PWD
  $ bazel() { command "${BAZEL:-bazel}" --batch --output_base="$here/out" --host_jvm_args=-XX:TieredStopAtLevel=1 "$@"; }
  $ bazel license > /dev/null 2>&1; mkdir registry stubs; cp -r out/install/platforms stubs
  $ for module in $(grep -v 'repo_name = None' out/install/embedded_tools/MODULE.bazel | grep -oP '^bazel_dep\(name = "\K[^"]+'); do
  >   mkdir -p stubs/$module; echo "module(name = '$module')" > stubs/$module/MODULE.bazel
  >   echo "common --override_module=$module=$here/stubs/$module"
  > done > rc
  $ echo "common --registry=file://$here/registry --lockfile_mode=off --repository_disable_download" >> rc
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
