The installed example of tfprep_library. $BAZEL_MODULES holds checkouts of rules_cc and of what that
needs: bazel_skylib, bazel_features and rules_shell.

  $ . "$TESTDIR/bazel.sh"; offline_options "${BAZEL_MODULES:?}"/* > rc
  $ cd "$prefix/share/tfprep/bazel/library_example"; chmod -R u+w .; cp "$here/rc" .bazelrc
  $ echo 'build --copt=-DTFP_PATH=TFP_PLAIN' >> .bazelrc
  $ mkdir "it's"; cp -r "$TESTDATA/saved/session" "it's/saved model"; chmod -R u+w .
  $ cat > "it's/BUILD.bazel" <<'END'
  > load("@rules_tfprep//:library.bzl", "tfprep_library")
  > tfprep_library(name = "saved", graph = "saved model/saved_model.pb", data = glob(["saved model/variables/*"]),
  >     batch_sizes = [1], threads = 2, gen_test = False, gen_benchmark = False, visibility = ["//visibility:public"])
  > END
  $ cat >> BUILD.bazel <<'END'
  > tfprep_library(name = "classy", graph = "classifier.pbtxt", config = "classifier.config.pbtxt", cpp_class = "app::Classy",
  >     tfcompile_flags = "--gen_name_to_index --batch 1 --entry_point=own", options = ["--name", "own"], weights = "source", mlir_components = "None")
  > cc_binary(name = "both", srcs = ["both.cc"], deps = [":classy", "//it's:saved"])
  > END
  $ cat > both.cc <<'END'
  > #include <stdio.h>
  > #include "classy.h"
  > #include "it's/saved.h"
  > int main() {
  >   static char workspace[SAVED_WORKSPACE_BYTES];
  >   float x[] = {1, 2, 3, 4}, y[4];
  >   saved_run(workspace, x, y);
  >   app::Classy model;
  >   model.set_arg_features_data(x);
  >   model.Run();
  >   printf("%g %.4f\n", y[0], model.result_scores(0, 2));
  > }
  > END
  $ build() { bazel build //:all //:classifier_benchmark > log 2>&1 || tail -30 log; }
  $ build; bazel-bin/scores; bazel-bin/both
  0.0708 0.2235 0.7058
  0.0961 0.2613 0.6426
  0.0708 0.2235 0.7058
  112.5 0.7058
  $ bazel-bin/classifier_test && bazel-bin/classy_test && bazel-bin/classifier_benchmark | grep -c 'calls$'
  1

New weights reach the program.

  $ edit s/0.75/0.85/ classifier.pbtxt; build; bazel-bin/scores | head -1
  0.0638 0.3004 0.6359
  $ chmod -R u+w "$here/out"
