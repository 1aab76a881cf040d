  $ . "$TESTDATA/golden/install/helpers.sh"; install_tfprep; unset CC
  $ mkdir tmp; export TMPDIR=$PWD/tmp; module=$TESTDATA/saved/module
  $ aot=$prefix/share/tfprep/tensorflow

Both spellings give the same four files, in a folder that is made for them.

  $ tfprep aot_compile_cpu --multithreading false --dir "$module" --tag_set serve --batch 1 --target_cpu '' \
  >   --signature_def_key serving_default --output_prefix a/b/serve --cpp_class app::nets::Serve \
  >   --target_triple "$(cc -dumpmachine)" --variables_to_feed table,scale
  $ tfprep aot_compile_cpu --multithreading=True --dir="$module" --tag_set=serve --batch=1 --checkpoint_path= \
  >   --output_prefix=again --cpp_class=app::nets::Serve --variables_to_feed=table,scale --depfile again.d
  $ ls a/b; for suffix in .h .o _metadata.o; do cmp a/b/serve$suffix again$suffix; done
  serve.h
  serve.o
  serve_makefile.inc
  serve_metadata.o
  $ sed 's/-I.*my/-I...my/' a/b/serve_makefile.inc
  INC = -I...my' 'prefix/share/tfprep/tensorflow/include
  LIB = -La/b
  CXXFLAGS =
  $ grep -c tfprep- again.d; ls tmp
  0

These lines are read by other tools.

  $ grep -E '^(namespace [^ ]+ \{$|class .* final)|^  [^ ]+\* (arg|result)._data\(\) \{' again.h
  namespace app {
  namespace nets {
  class Serve final : public tensorflow::XlaCompiledCpuFunction {
    tensorflow::int32* arg0_data() {
    float* arg1_data() {
    float* result0_data() {
    float* result1_data() {
  $ grep -A1 'int arg1_count()' again.h
    int arg1_count() const {
      return 2;

A variable that is written and not fed is the object's own state.

  $ step() { tfprep aot_compile_cpu --dir "$module" --signature_def_key step --feed 'x=f32[1,2]' "$@"; }
  $ step --output_prefix own --cpp_class ::Own
  $ step --output_prefix fed --cpp_class Fed --variables_to_feed ALL
  $ tfprep aot_compile_cpu --dir "$TESTDATA/saved/session" --tag_set cpu,serve --signature_def_key predict --batch 1 \
  >   --checkpoint_path "$TESTDATA/saved/checkpoint/whole" --output_prefix swapped --cpp_class Swapped
  $ cat > main.cc <<'END'
  > #include "a/b/serve.h"
  > #include "fed.h"
  > #include "own.h"
  > #include "swapped.h"
  > #include <cstdio>
  > template <class Model> void describe(const Model &m) {
  >   std::printf("%d %d %d:", m.num_args(), m.num_variables(), m.num_results());
  >   for (int i = 0; m.GetArgName(i); i++) std::printf(" %s=%d", m.GetArgName(i), m.LookupArgIndex(m.GetArgName(i)));
  >   for (int i = 0; m.GetVariableName(i); i++)
  >     std::printf(" %s=%d", m.GetVariableName(i), m.LookupVariableIndex(m.GetVariableName(i)));
  >   for (int i = 0; m.GetResultName(i); i++)
  >     std::printf(" %s=%d", m.GetResultName(i), m.LookupResultIndex(m.GetResultName(i)));
  >   std::printf(" absent: %d %d %d\n", m.LookupArgIndex("param_scale"), m.LookupVariableIndex("feed_x"),
  >               m.LookupResultIndex(""));
  > }
  > int main() {
  >   app::nets::Serve serve;
  >   Own own;
  >   Fed fed(Fed::AllocMode::RESULTS_PROFILES_AND_TEMPS_ONLY);
  >   describe(serve), describe(own), describe(fed);
  >   const float *looped = serve.result_fetch_looped_data(), scale[] = {10, 100};
  >   serve.arg_feed_x(0, 0) = 1, serve.arg1(0, 1) = 2, serve.arg_feed_row() = 2;
  >   for (int i = 0; i < 2; i++, serve.set_var_param_scale_data(scale))
  >     if (serve.Run()) std::printf("%g %g %g\n", looped[0], looped[1], serve.result_fetch_chosen_row(1));
  >   own.arg0(0, 1) = 0.25f;
  >   for (int i = 0; i < 2; i++)
  >     if (own.Run()) std::printf("%g\n", own.result0());
  >   if (!fed.Run()) std::printf("%s\n", fed.error_msg().c_str());
  >   int count = 40;
  >   fed.set_arg0_data(own.arg0_data()), fed.set_var_param_count_data(&count), fed.set_var_param_scale_data(scale);
  >   if (fed.Run()) std::printf("%g %d %d\n", fed.result_fetch_total(), count, fed.result_data(1) == &count);
  >   Swapped swapped; // This model's saver exchanges the checkpoint's -7 and 0.5: 33 * -7 + 0.5.
  >   swapped.arg_feed_x(0, 0) = 1;
  >   if (swapped.Run()) std::printf("%g\n", swapped.result_fetch_y(0, 0));
  > }
  > END
  $ c++ -shared a/b/serve.o a/b/serve_metadata.o fed.o fed_metadata.o -o libmodels.so
  $ c++ -std=c++11 -Wall -Wextra -Wconversion -Wshadow -pedantic -fno-exceptions -fno-rtti $CFLAGS \
  >   main.cc own.o swapped.o ./libmodels.so -o main && ./main
  4 2 2: feed_row=0 feed_x=1 param_table=2 param_scale=3 fetch_chosen_row=0 fetch_looped=1 absent: -1 -1 -1
  1 0 1: feed_x=0 fetch_total=0 absent: -1 -1 -1
  3 2 2: feed_x=0 param_count=1 param_scale=2 fetch_total=0 absent: -1 -1 -1
  4 18 200
  100 20000 200
  6.5
  7.5
  argument 0 has no buffer: call set_arg_data
  43.5 41 1
  -230.5

A key keeps all but its slashes. An input that no output needs comes last, and is not counted.

  $ mkdir keys; keys() {
  >   echo 'meta_graphs { meta_info_def { tags: "serve" } graph_def {'
  >   for node in a b c; do echo "node { name: '$node' op: 'Placeholder' attr { key: 'dtype' value { type: DT_FLOAT } } }"; done
  >   echo 'node { name: "y" op: "Sub" input: ["b", "c"] attr { key: "T" value { type: DT_FLOAT } } } }'
  >   echo 'signature_def { key: "serving_default" value { outputs { key: "y.z" value { name: "y:0" } }'
  >   printf 'inputs { key: "%s" value { name: "%s:0" dtype: DT_FLOAT tensor_shape {} } }\n' "$@"; echo '} } }'; }
  $ keys '0/a' a '0/discount' b '0_discount-' c > keys/saved_model.pbtxt
  $ tfprep aot_compile_cpu --dir keys --output_prefix keys/m --cpp_class M
  $ grep -E 'kNumArgs =|^ +\{"|^  float& ' keys/m.h
    static constexpr size_t kNumArgs = 2;
          {"feed_0_discount", 4, 1, -1, -1},
          {"feed_0_discount-", 4, 2, -1, -1},
          {"feed_0_a", 4, 0, -1, -1},
          {"fetch_y.z", 4, 0, -1, -1},
    float& arg0() {
    float& arg1() {
    float& arg_feed_0_discount() {
    float& arg_feed_0_a() {
    float& arg_feed_0_discount_() {
    float& result0() {
    float& result_fetch_y_z() {
  $ keys 'x/y' a x_y b z c > keys/saved_model.pbtxt
  $ tfprep aot_compile_cpu --dir keys --output_prefix keys/m --cpp_class M
  tfprep: error: "x/y" and "x_y" would both be "feed_x_y" in the class
  [1]

The installed folder is all that LLVM's build has to be told of, and its headers are those that CMS includes.

  $ mkdir client; cat > client/CMakeLists.txt <<'END'
  > cmake_minimum_required(VERSION 3.20)
  > project(client CXX)
  > set(TENSORFLOW_AOT_COMPILER ${TENSORFLOW_AOT_PATH}/../../../../bin/saved_model_cli CACHE PATH "")
  > add_subdirectory(${TENSORFLOW_AOT_PATH}/xla_aot_runtime_src runtime)
  > install(TARGETS tf_xla_runtime EXPORT all ARCHIVE DESTINATION lib)
  > install(EXPORT all DESTINATION lib)
  > add_custom_command(OUTPUT net.o net.h COMMAND ${TENSORFLOW_AOT_COMPILER} aot_compile_cpu
  >   --dir ${MODEL} --batch 1 --output_prefix net --cpp_class Net)
  > add_executable(client ../client.cc net.o net.h)
  > target_include_directories(client PRIVATE ${PROJECT_BINARY_DIR})
  > target_link_libraries(client tf_xla_runtime)
  > END
  $ cat > client.cc <<'END'
  > #include "tensorflow/compiler/tf2xla/xla_compiled_cpu_function.h"
  > #include "tensorflow/core/platform/types.h"
  > #include "third_party/eigen3/unsupported/Eigen/CXX11/Tensor"
  > #include "net.h"
  > int main() {
  >   tensorflow::XlaCompiledCpuFunction net(Net::StaticData());
  >   alignas(xla::cpu_function_runtime::MinAlign()) tensorflow::int32 row = 1;
  >   net.set_arg_data(net.LookupArgIndex("feed_row"), &row);
  >   return net.Run() ? static_cast<float *>(net.result_data(0))[1] : 0;
  > }
  > END
  $ cmake -G Ninja -S client -B built -DTENSORFLOW_AOT_PATH="$aot" -DMODEL="$module" > /dev/null
  $ cmake --build built > log || cat log; built/client
  [20]

Wrong usage.

  $ tfprep aot_compile_cpu --dir "$module" --output_prefix bad/x
  tfprep: error: aot_compile_cpu needs --cpp_class NS::NAME
    hint: see tfprep aot_compile_cpu --help
  [2]
  $ step --output_prefix bad/x --cpp_class 'a::b;'
  tfprep: error: --cpp_class takes a C++ name, as in "app::Model", not "a::b;"
    hint: see tfprep aot_compile_cpu --help
  [2]
  $ step --output_prefix bad/x --cpp_class a:: 2>&1 | head -1
  tfprep: error: --cpp_class takes a C++ name, as in "app::Model", not "a::"
  $ step --output_prefix bad/x --cpp_class X --target_triple ../x
  tfprep: error: --target_triple takes letters, digits and "-_.", not "../x"
    hint: see tfprep aot_compile_cpu --help
  [2]
  $ step --output_prefix bad/x --cpp_class X --variables_to_feed scales
  tfprep: error: no variable is named "scales"
    hint: did you mean "scale"?
  [1]

Hints use compile's names for the flags, which work here too.

  $ tfprep aot_compile_cpu --dir "$module" --output_prefix bad/x --cpp_class X --signature_def_key stop 2>&1 | tail -1
    hint: there is --signature "step"
  $ tfprep aot_compile_cpu --dir "$module" --feed 'x=f32[1,2]' --output_prefix same --cpp_class ::Own --signature step
  $ cmp same.h own.h

It takes no Config and no fetch, so its hints ask for neither. Other commands' hints do.

  $ refuse() { tfprep aot_compile_cpu --dir "$1" --output_prefix bad/x --cpp_class X; }
  $ cp "$TESTDATA/demo/graph.pbtxt" .; refuse graph.pbtxt
  graph.pbtxt: error: the model has no signature "serving_default"
    hint: it has none at all: save it with one, or name its feeds and fetches to `tfprep compile`
  [1]
  $ with_outputs() {
  >   echo "meta_graphs { graph_def { node { name: 'x' op: 'Placeholder' attr { key: 'dtype' value { type: DT_FLOAT } } } }
  >     signature_def { key: 'serving_default' value {
  >       inputs { key: 'x' value { name: 'x:0' dtype: DT_FLOAT tensor_shape {} } } $1 } } }"
  > }
  $ with_outputs "outputs { key: 'dense' value { name: 'x:0' } } outputs { key: 'sparse' value { coo_sparse {} } }" > sparse.pbtxt
  $ refuse sparse.pbtxt 2>&1 | grep -oE '(error|hint): .*'
  error: output "sparse" is sparse or composite, and HLO holds only dense tensors
  hint: save a signature that has only the others, or choose them with `tfprep compile`
  $ tfprep compile sparse.pbtxt --fetch dense -o dense
  $ with_outputs '' > empty.pbtxt; refuse empty.pbtxt
  empty.pbtxt: error: signature "serving_default" has no output, so there is nothing to compute
  [1]
  $ tfprep compile empty.pbtxt -o bad/x 2>&1 | tail -1
    hint: pass --fetch NAME
  $ tfprep inspect graph.pbtxt --signature serving_default 2>&1 | tail -1
    hint: it has none at all: pass -c FILE, or --feed and --fetch
  $ test -e bad
  [1]
