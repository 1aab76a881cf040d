LLVM's own CMake function and model runner, from llvm-14-dev, with the installed folder as their one setting.

  $ . "$TESTDATA/golden/install/helpers.sh"; install_tfprep; unset CC
  $ features=$(grep -oP 'M\(\w+,\s*"\K\w+' /usr/include/llvm-14/llvm/Analysis/InlineModelFeatureMaps.h)
  $ "$TF_PYTHON" "$TESTDIR/make_policy.py" $features > expected 2> log || cat log
  $ sort -u expected | xargs
  0 1

  $ cat > CMakeLists.txt <<'END'
  > cmake_minimum_required(VERSION 3.20)
  > project(mlgo C CXX)
  > find_package(LLVM 14 REQUIRED CONFIG)
  > include(${LLVM_CMAKE_DIR}/TensorFlowCompile.cmake)
  > add_subdirectory(${TENSORFLOW_AOT_PATH}/xla_aot_runtime_src tf_runtime)
  > tf_find_and_compile(${PROJECT_SOURCE_DIR}/policy "" "" "" serve action InlinerSizeModel llvm::InlinerSizeModel)
  > add_executable(decide decide.cc ${GeneratedMLSources})
  > target_include_directories(decide PRIVATE ${PROJECT_BINARY_DIR} ${LLVM_INCLUDE_DIRS})
  > target_compile_options(decide PRIVATE -fno-exceptions -fno-rtti)
  > target_link_libraries(decide LLVM ${MLLinkDeps})
  > END
  $ cat > decide.cc <<END
  > #include "InlinerSizeModel.h"
  > #include "llvm/Analysis/ReleaseModeModelRunner.h"
  > #include "llvm/IR/LLVMContext.h"
  > #include <cstdio>
  > int main() {
  >   const std::vector<std::string> features = {$(printf '"%s", ' $features)};
  >   LLVMContext context;
  >   ReleaseModeModelRunner<InlinerSizeModel> runner(context, features, "inlining_decision");
  >   for (int64_t t = 0; t < 200; t++) {
  >     for (size_t i = 0; i < features.size(); i++) *runner.getTensor<int64_t>(i) = (t * t * (i + 3) + 7 * t * i) % 97;
  >     std::printf("%d\n", int(runner.evaluate<int64_t>()));
  >   }
  > }
  > END
  $ (PATH=/usr/bin:/bin; cmake -G Ninja -B built -DTENSORFLOW_AOT_PATH="$prefix/share/tfprep/tensorflow" &&
  >   cmake --build built) > log 2>&1 || cat log
  $ built/decide | diff - expected
  $ ldd built/decide | grep -ci tensorflow
  0
  [1]
