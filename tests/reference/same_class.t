One caller prints the same with the classes of saved_model_cli and tfcompile as with tfprep's.

  $ unset CC; python() { "$TF_PYTHON" "$@"; }
  $ python "$TESTDIR/same_class.py" > log 2>&1 || cat log
  $ tfprep aot_compile_cpu --dir=model --tag_set=serve --variables_to_feed=dense/weights,calls \
  >   --output_prefix=ours/signed --cpp_class=app::nets::Signed
  $ tfprep compile --graph=frozen/frozen_graph.pb --config=frozen/config.pbtxt --cpp_class=Plain --entry_point=plain \
  >   --gen_name_to_index --out_header=ours/plain.h --out_function_object=ours/plain.o \
  >   --out_metadata_object=ours/plain_metadata.o

  $ tf=$(python -c 'import importlib.util as u; print(u.find_spec("tensorflow").submodule_search_locations[0])')
  $ with_tensorflow=(-std=c++17 -w -DWITH_TENSORFLOW -I"$tf/include" -I"$(python -c 'import sys; print(sys.prefix)')/include")
  $ g++ "${with_tensorflow[@]}" -ffunction-sections -c "$tf"/xla_aot_runtime_src/xla/{cpu_function_runtime,executable_run_options}.cc \
  >   "$tf"/xla_aot_runtime_src/{tensorflow/compiler/tf2xla/xla_compiled_cpu_function,xla/service/custom_call_status}.cc
  $ run() { g++ -I"$1" "$TESTDIR/same_class.cc" "$1"/*.o "${@:2}" -Wl,--gc-sections -o caller && ./caller; }
  $ run theirs "${with_tensorflow[@]}" ./*.o > expected; wc -l < expected
  195
  $ run ours | diff - expected

So it does with TensorFlow's header and runtime in the same program.

  $ run ours "${with_tensorflow[@]}" ./*.o | diff - expected
