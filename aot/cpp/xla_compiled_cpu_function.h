// The base of the classes that tfprep writes, with the interface of TensorFlow's class
// XlaCompiledCpuFunction. It needs C++11, and neither exceptions nor RTTI.
#ifndef TFPREP_XLA_1
#define TFPREP_XLA_1

#include <cassert>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <string>
#include <vector>

// Tools take a line that ends in "namespace NAME {" for the model's, so these have comments.
namespace Eigen { // Only for set_thread_pool.
struct ThreadPoolDevice;
}

namespace xla { // Only for ProgramShape.
class ProgramShapeProto;
}

namespace tfprep_xla_1 { // The number changes with the layout of anything in it.

typedef std::int8_t int8;
typedef std::int16_t int16;
typedef std::int32_t int32;
typedef std::int64_t int64;
typedef std::uint8_t uint8;
typedef std::uint16_t uint16;
typedef std::uint32_t uint32;
typedef std::uint64_t uint64;
using std::string;

namespace alignment { // Enough for set_arg_data, and what the class's own buffers have.
constexpr std::size_t MinAlign() { return 16; }
constexpr std::size_t Align() { return 64; }
} // namespace alignment

// An object serves one thread at a time. Its buffers start as zeros, or as a variable's saved
// value, and keep their addresses for its life.
class XlaCompiledCpuFunction {
public:
  enum class AllocMode {
    ARGS_VARIABLES_RESULTS_PROFILES_AND_TEMPS,
    RESULTS_PROFILES_AND_TEMPS_ONLY, // Each argument and variable then needs set_arg_data.
  };

  struct Array {
    const char *name;
    std::size_t bytes;
    int position;                // In the C function's list.
    std::ptrdiff_t state_offset; // Of a variable in the C struct, else -1.
    int variable;                // The argument that a result is the next value of, else -1.
  };

  // The arrays past `num_args` and `num_results` are those that TensorFlow's class would not have.
  struct StaticData {
    void (*invoke)(void *workspace, const void *const *arguments, void *const *results);
    void (*reset)(void *state);
    std::size_t workspace_bytes, state_bytes;
    const Array *args, *results;
    int all_args, num_args, num_variables, all_results, num_results;
  };

  explicit XlaCompiledCpuFunction(
      const StaticData &data, AllocMode mode = AllocMode::ARGS_VARIABLES_RESULTS_PROFILES_AND_TEMPS)
      : data_(data), args_(static_cast<std::size_t>(data.all_args)),
        results_(static_cast<std::size_t>(data.all_results)), call_args_(args_.size()),
        call_results_(results_.size()), workspace_(new char[data.workspace_bytes]) {
    int first_owned = mode == AllocMode::RESULTS_PROFILES_AND_TEMPS_ONLY ? data.num_args : 0;
    for (int i = first_owned; i < data.all_args; i++) args_[at(i)] = Allocate(data.args[i].bytes);
    for (int i = 0; i < data.all_results; i++)
      if (data.results[i].variable < 0) results_[at(i)] = Allocate(data.results[i].bytes);
    PointResultsAtVariables();
    LoadSavedValues();
  }

  virtual ~XlaCompiledCpuFunction() {}
  XlaCompiledCpuFunction(const XlaCompiledCpuFunction &) = delete;
  XlaCompiledCpuFunction &operator=(const XlaCompiledCpuFunction &) = delete;
  XlaCompiledCpuFunction(XlaCompiledCpuFunction &&) = default;
  XlaCompiledCpuFunction &operator=(XlaCompiledCpuFunction &&) = default;

  // Fails only if an argument has no buffer.
  bool Run() {
    for (std::size_t i = 0; i < args_.size(); i++) {
      if (!args_[i] && data_.args[i].bytes) {
        error_ = "argument " + std::to_string(i) + " has no buffer: call set_arg_data";
        return false;
      }
      call_args_[at(data_.args[i].position)] = args_[i];
    }
    PointResultsAtVariables();
    for (std::size_t i = 0; i < results_.size(); i++)
      call_results_[at(data_.results[i].position)] = results_[i];
    data_.invoke(workspace_.get(), call_args_.data(), call_results_.data());
    error_.clear();
    return true;
  }

  std::string error_msg() const { return error_; }

  // The pool is never used: Run works on the calling thread, or on OpenMP's with --threads.
  void set_thread_pool(const Eigen::ThreadPoolDevice *) {}

  // The arguments are the feeds and then the variables. The results are the fetches and then the
  // variables that are written.
  int num_args() const { return data_.num_args; }
  int num_variables() const { return data_.num_variables; }
  int num_results() const { return data_.num_results; }
  int arg_size(int index) const { return static_cast<int>(data_.args[index].bytes); }

  void *arg_data(std::size_t index) { return args_[index]; }
  const void *arg_data(std::size_t index) const { return args_[index]; }

  // Run writes to `data` only if it is a variable's. It must not overlap a result.
  void set_arg_data(std::size_t index, const void *data) {
    args_[index] = const_cast<void *>(data);
  }

  void **results() { return results_.data(); }
  const void *const *results() const { return results_.data(); }
  void *result_data(std::size_t index) { return results_[index]; }
  const void *result_data(std::size_t index) const { return results_[index]; }

  // Each gives -1 for a name that it does not know. A variable's index is one for arg_data.
  bool HasNameIndices() const { return true; }
  int LookupArgIndex(const std::string &name) const {
    return Find(data_.args, data_.all_args, name, false);
  }
  int LookupVariableIndex(const std::string &name) const {
    return Find(data_.args, data_.all_args, name, true);
  }
  int LookupResultIndex(const std::string &name) const {
    return Find(data_.results, data_.all_results, name, false);
  }

  // Each gives null past the end of the feeds, the variables or the fetches.
  const char *GetArgName(int index) const {
    return index >= 0 && index < num_feeds() ? data_.args[index].name : nullptr;
  }
  const char *GetVariableName(int index) const {
    return index >= 0 && index < num_variables() ? data_.args[num_feeds() + index].name : nullptr;
  }
  const char *GetResultName(int index) const {
    bool is_fetch = index >= 0 && index < num_results() && data_.results[index].variable < 0;
    return is_fetch ? data_.results[index].name : nullptr;
  }

  const xla::ProgramShapeProto *ProgramShape() const { return nullptr; }
  bool hlo_profiling_enabled() const { return false; }
  const std::int64_t *profile_counters() const { return nullptr; }

protected:
  // A program that has TensorFlow's own header passes TensorFlow's enum.
  template <class Mode> static AllocMode ModeOf(Mode mode) {
    return mode == Mode::RESULTS_PROFILES_AND_TEMPS_ONLY
               ? AllocMode::RESULTS_PROFILES_AND_TEMPS_ONLY
               : AllocMode::ARGS_VARIABLES_RESULTS_PROFILES_AND_TEMPS;
  }

private:
  static std::size_t at(int index) { return static_cast<std::size_t>(index); }
  int num_feeds() const { return data_.num_args - data_.num_variables; }

  static int Find(const Array *arrays, int count, const std::string &name, bool is_variable) {
    for (int i = 0; i < count && !name.empty(); i++)
      if ((arrays[i].state_offset >= 0) == is_variable && name == arrays[i].name) return i;
    return -1;
  }

  void *Allocate(std::size_t bytes) {
    std::unique_ptr<char[]> block(new char[bytes + alignment::Align()]());
    char *start = block.get();
    blocks_.push_back(std::move(block));
    return start + (0 - reinterpret_cast<std::uintptr_t>(start)) % alignment::Align();
  }

  void PointResultsAtVariables() {
    for (std::size_t i = 0; i < results_.size(); i++)
      if (data_.results[i].variable >= 0) results_[i] = args_[at(data_.results[i].variable)];
  }

  void LoadSavedValues() {
    std::unique_ptr<char[]> state;
    for (std::size_t i = 0; i < args_.size(); i++) {
      const Array &array = data_.args[i];
      if (array.state_offset < 0 || !args_[i]) continue;
      if (!state) {
        state.reset(new char[data_.state_bytes]);
        data_.reset(state.get());
      }
      std::memcpy(args_[i], state.get() + array.state_offset, array.bytes);
    }
  }

  StaticData data_;
  std::vector<void *> args_, results_, call_args_, call_results_;
  std::unique_ptr<char[]> workspace_;
  std::vector<std::unique_ptr<char[]>> blocks_;
  std::string error_;
};

} // namespace tfprep_xla_1

// A qualified name follows a using-directive only if its namespace lacks it. So where TensorFlow's
// headers are included too, before or after, their names win and nothing clashes.
namespace tensorflow { // XlaCompiledCpuFunction, int32 and the like.
using namespace ::tfprep_xla_1;
}

namespace xla {                  // As above.
namespace cpu_function_runtime { // MinAlign and Align.
using namespace ::tfprep_xla_1::alignment;
}
} // namespace xla

#endif
