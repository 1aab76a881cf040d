  $ . "$TESTDATA/golden/install/helpers.sh"; unset CC
  $ cat > graph.pbtxt <<'END'
  > node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }
  > node { name: "z" op: "Placeholder" attr { key: "dtype" value { type: DT_COMPLEX64 } } }
  > node { name: "n" op: "Placeholder" attr { key: "dtype" value { type: DT_INT64 } } }
  > node { name: "v" op: "VarHandleOp" attr { key: "dtype" value { type: DT_INT64 } }
  >        attr { key: "shape" value { shape {} } } attr { key: "shared_name" value { s: "v" } } }
  > node { name: "add" op: "AssignAddVariableOp" input: ["v", "n"] attr { key: "dtype" value { type: DT_INT64 } } }
  > node { name: "sum" op: "ReadVariableOp" input: ["v", "^add"] attr { key: "dtype" value { type: DT_INT64 } } }
  > node { name: "minus" op: "Neg" input: "x" attr { key: "T" value { type: DT_FLOAT } } }
  > node { name: "less" op: "Less" input: ["minus", "x"] attr { key: "T" value { type: DT_FLOAT } } }
  > node { name: "conj" op: "Conj" input: "z" attr { key: "T" value { type: DT_COMPLEX64 } } }
  > node { name: "one" op: "Const" attr { key: "dtype" value { type: DT_INT32 } }
  >        attr { key: "value" value { tensor { dtype: DT_INT32 tensor_shape { dim { size: 1 } } int_val: 1 } } } }
  > node { name: "noise" op: "RandomUniform" input: "one" attr { key: "dtype" value { type: DT_DOUBLE } }
  >        attr { key: "T" value { type: DT_INT32 } } }
  > END
  $ cat > config.pbtxt <<'END'
  > feed { id { node_name: "x" } name: "x" shape { dim { size: 2 } dim { size: 3 } dim { size: 4 } } }
  > feed { id { node_name: "z" } shape {} }
  > feed { id { node_name: "n" } name: "x_count" shape {} }
  > fetch { id { node_name: "minus" } name: "minus" }
  > fetch { id { node_name: "less" } }
  > fetch { id { node_name: "conj" } name: "conj" }
  > fetch { id { node_name: "sum" } name: "sum" }
  > fetch { id { node_name: "noise" } name: "noise" }
  > variable { node_name: "v" type: DT_INT64 shape {} }
  > END
  $ mkdir run; cd run; inputs=(--graph=../graph.pbtxt --config=../config.pbtxt)

The line that tf_library writes. The weights are in the object, whatever lies in the working folder.

  $ echo stale > model.weights
  $ tfprep compile "${inputs[@]}" --entry_point=__pkg__model --cpp_class=pkg::Model --out_header=model.h \
  >   --target_triple="$(cc -dumpmachine)" --out_metadata_object=meta.o --out_function_object=model.o --weights file \
  >   --out_session_module=model.pb --mlir_components=None --gen_name_to_index --gen_program_shape=False
  $ rm model.weights; ls; nm -g --defined-only model.o | grep -c ' T __pkg__model_run$'; tfprep hlo verify model.pb -o /dev/null
  meta.o
  model.h
  model.o
  model.pb
  1
  $ tfprep compile "${inputs[@]}" --dump_fetch_nodes; echo
  conj,less,minus,noise,sum

With -o and no --out_ flag it writes C, whose header has the class for C++ alone.

  $ tfprep compile ../graph.pbtxt -c ../config.pbtxt --cpp-class Source -o source && cc -c $CFLAGS source.c

A class may have a name that the header has a use for too.

  $ for name in Array Mode; do
  >   tfprep compile "${inputs[@]}" --cpp-class $name -o named && c++ -fsyntax-only -x c++ named.h
  > done

A module's class goes by position, and a dynamic result's sizes come last.

  $ echo 'HloModule m ENTRY e { x = f32[4] parameter(0) n = s32[] parameter(1)
  >   ROOT y = f32[<=4] set-dimension-size(x, n), dimensions={0} }' | tfprep hlo compile --cpp-class Cut -o cut
  $ cc -c $CFLAGS cut.c

A program may also have TensorFlow's own class, from before or after the header, and pass its enum.

  $ cat > main.cc <<'END'
  > #include "model.h"
  > namespace tensorflow {
  > typedef int int32;
  > class XlaCompiledCpuFunction {
  >  public:
  >   enum class AllocMode { ARGS_VARIABLES_RESULTS_PROFILES_AND_TEMPS, RESULTS_PROFILES_AND_TEMPS_ONLY };
  > };
  > }
  > #include "source.h"
  > #include "cut.h"
  > #include <cstdio>
  > template <class Model> void use(Model &&m) {
  >   m.set_thread_pool(nullptr);
  >   m.arg_x(1, 2, 1) = 5, m.arg1() = {1, 2}, m.arg_x_count_2() = 3, m.var_v() = 100;
  >   m.Run();
  >   double first = m.result_noise(0);
  >   m.Run();
  >   std::printf("%g %d%d %g %d %d %d\n", m.result_minus_data()[21], m.result1(1, 2, 1), m.result1(1, 2, 2),
  >               m.result_conj().imag(), int(m.result_sum()), int(m.var_v()), first != m.result_noise(0));
  >   std::printf("%zu %zu %zu %d %d %d %d %d %d\n", Model::kNumArgs, Model::kNumVariables, Model::kNumResults,
  >               int(Model::ArgSize(0)), m.arg_x_count(), m.result2_size(), m.LookupArgIndex("x_count"),
  >               m.LookupArgIndex("z"), m.LookupVariableIndex("v"));
  > }
  > int main() {
  >   typedef tensorflow::XlaCompiledCpuFunction::AllocMode Mode;
  >   use(pkg::Model(Mode::ARGS_VARIABLES_RESULTS_PROFILES_AND_TEMPS));
  >   use(Source());
  >   Cut cut;
  >   cut.arg0(2) = 7, cut.arg1() = 3, cut.Run();
  >   std::printf("%g of %d\n", cut.result0(2), *static_cast<int *>(cut.result_data(1)));
  >   return Source(Mode::RESULTS_PROFILES_AND_TEMPS_ONLY).arg_data(0) != nullptr;
  > }
  > END
  $ c++ -std=c++11 -Wall -Wextra $CFLAGS main.cc model.o meta.o source.o cut.o -o main && ./main
  -5 10 -2 106 106 1
  4 1 6 96 24 8 2 -1 3
  -5 10 -2 106 106 1
  4 1 6 96 24 8 2 -1 3
  7 of 3

The files have tfcompile's default names, or go by -o.

  $ mkdir ../defaults; cd ../defaults; export CC='cc -O0'
  $ tfprep compile "${inputs[@]}" --cpp_class=M --gen_program_shape; ls; rm ./*
  tfprep: warning: ProgramShape() will be null: its type needs TensorFlow's libraries
  out.h
  out_helper.o
  out_model.o
  $ tfprep compile "${inputs[@]}" -o m --out_header=other.h; ls
  m.o
  m_metadata.o
  other.h
  $ tfprep compile "${inputs[@]}" -o m --target_cpu=haswell
  tfprep: warning: the C serves every target, so --cc and the target flags have no effect without --out_function_object
  $ tfprep compile "${inputs[@]}" -o m --cpp-class M --weights extern
  tfprep: error: the class takes no weights, so it cannot go with --weights extern
    hint: see tfprep compile --help
  [2]
