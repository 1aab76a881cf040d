// One caller for both tools' headers. It goes by names, since saved_model_cli's order changes.
#ifdef WITH_TENSORFLOW
#include "tensorflow/compiler/tf2xla/xla_compiled_cpu_function.h"
#endif
#include <iostream>
#include <typeinfo>

#include "plain.h"
#include "signed.h"

#define SHOW(...) (std::cout << #__VA_ARGS__ " = " << (__VA_ARGS__) << '\n')
#define SHOW_TYPE(...) SHOW(typeid(__VA_ARGS__).name())

using Mode = tensorflow::XlaCompiledCpuFunction::AllocMode;

template <class Model> static void describe(const Model &m) {
  SHOW(Model::kNumArgs), SHOW(Model::kNumResults), SHOW(Model::kNumVariables);
  SHOW(m.num_args()), SHOW(m.num_results()), SHOW(m.num_variables()), SHOW(m.HasNameIndices());
  for (const char *name : {"feed_x", "feed_0_discount", "feed_Marks"}) {
    int index = m.LookupArgIndex(name);
    SHOW(m.GetArgName(index)), SHOW(m.arg_size(index)), SHOW(Model::ArgSize(index));
  }
  for (const char *name : {"fetch_y", "fetch_is_high", "fetch_bytes", "fetch_calls"})
    SHOW(m.GetResultName(m.LookupResultIndex(name)));
  for (const char *name : {"param_dense_weights", "param_calls", "param_bias", "feed_x", ""})
    SHOW(m.LookupVariableIndex(name));
  SHOW(m.GetVariableName(1)), SHOW(m.LookupArgIndex("param_calls")), SHOW(m.LookupResultIndex("y"));
  SHOW(m.arg_feed_Marks_size()), SHOW(m.arg_feed_Marks_count()), SHOW(m.var_param_calls_size());
  SHOW(m.result_fetch_is_high_size()), SHOW(m.result_fetch_y_count());
  SHOW(m.ProgramShape() == nullptr), SHOW(m.hlo_profiling_enabled());
}

template <class Model> static void run(Model &m) {
  m.arg_feed_x(0, 0) = 1, m.arg_feed_x(0, 1) = -3, m.arg_feed_0_discount() = 0.5f;
  for (int i = 0; i < 6; i++) m.arg_feed_Marks(i / 3, i % 3) = i * 60 - 58;
  alignas(xla::cpu_function_runtime::Align()) static const float weights[] = {2, 3, 5, 7};
  m.set_var_param_dense_weights_data(weights);
  m.var_param_calls() = 10;
  m.set_thread_pool(nullptr);
  for (int call = 0; call < 2; call++) {
    SHOW(m.Run()), SHOW(m.error_msg()), SHOW(m.result_fetch_calls()), SHOW(m.var_param_calls());
    SHOW(m.result_fetch_y(0, 0)), SHOW(m.result_fetch_y_data()[1]);
    SHOW(m.result_fetch_is_high(0, 1)), SHOW(m.result_fetch_is_high(1, 0));
    SHOW(+m.result_fetch_bytes(1, 2)), SHOW(m.result_data(4) == m.var_param_calls_data());
    SHOW(m.results()[m.LookupResultIndex("fetch_y")] == m.result_fetch_y_data());
  }
  SHOW_TYPE(m.arg_feed_Marks_data()), SHOW_TYPE(m.var_param_dense_weights_data());
  SHOW_TYPE(m.var_param_calls_data()), SHOW_TYPE(m.result_fetch_is_high_data());
  SHOW_TYPE(m.result_fetch_bytes_data()), SHOW_TYPE(m.arg0_count()), SHOW_TYPE(Model::ArgSize(0));
}

template <class Model> static void use() {
  Model owner, borrower(Mode::RESULTS_PROFILES_AND_TEMPS_ONLY);
  describe(owner);
  run(owner);
  SHOW(borrower.arg_data(0) == nullptr), SHOW(borrower.var_param_calls_data() == nullptr);
  for (int i = 0; i < owner.num_args(); i++) borrower.set_arg_data(i, owner.arg_data(i));
  run(borrower);
}

int main() {
  use<app::nets::Signed>();
  use<Plain>();
  Plain plain; // A Config fixes the order.
  SHOW(plain.LookupArgIndex("feed_x")), SHOW(plain.LookupResultIndex("fetch_y"));
  SHOW_TYPE(plain.arg2_data()), SHOW(plain.arg1_size()), SHOW(plain.result3_count());
}
