// TensorFlow's and XLA's own way to do each of the benchmark's jobs:
//
//   peer prepare|lower|convert GRAPH OUT [CONFIG]
//   peer hlo-verify|hlo-print MODULE [OUT]
//
// It prints the seconds that the job took, which leave out loading the libraries.
#include <unistd.h>

#include <chrono>
#include <fstream>
#include <iostream>

// One header for GPUs needs LLVM's, which the package lacks. Nothing here uses its class.
#define XLA_STREAM_EXECUTOR_GPU_TMA_METADATA_H_
namespace stream_executor::gpu {
class TmaDescriptor {};
}

#include "absl/strings/match.h"
#include "tensorflow/compiler/tf2xla/tf2xla_util.h"
#include "tensorflow/core/framework/function.h"
#include "xla/client/client_library.h"
#include "xla/debug_options_flags.h"
#include "xla/hlo/parser/hlo_parser.h"
#include "xla/service/hlo_verifier.h"

namespace tensorflow { // The library exports it, but its header is not installed.
absl::Status ConvertGraphDefToXla(GraphDef, const tf2xla::Config &, xla::Client *, xla::XlaComputation *);
}

namespace {
using tensorflow::GraphDef;
using tensorflow::tf2xla::Config;
using Words = std::vector<std::string>;

void Must(const absl::Status &status) {
  if (status.ok()) return;
  std::cerr << "peer: " << status << std::endl;
  _exit(1);
}

template <class T> T Must(absl::StatusOr<T> value) {
  Must(value.status());
  return *std::move(value);
}

template <class T> T Read(const std::string &path) {
  T message;
  Must(absl::EndsWith(path, "txt") ? tsl::ReadTextProto(tsl::Env::Default(), path, &message)
                                   : tsl::ReadBinaryProto(tsl::Env::Default(), path, &message));
  return message;
}

void Write(const std::string &path, const google::protobuf::Message &message) {
  std::string data;
  if (absl::EndsWith(path, "txt")) google::protobuf::TextFormat::PrintToString(message, &data);
  else message.SerializeToString(&data);
  std::ofstream(path, std::ios::binary) << data;
}

void Prepare(Config config, GraphDef &graph, GraphDef *pruned) {
  tensorflow::FunctionLibraryDefinition ops(tensorflow::OpRegistry::Global(), graph.library());
  std::unordered_map<std::string, std::string> remapping;
  Must(tensorflow::AddPlaceholdersForFeeds(config, &ops, &remapping, &graph));
  for (const auto &entry : remapping) config.add_fetch()->mutable_id()->set_node_name(entry.second);
  Must(tensorflow::PruneGraphDefInto(config, graph, pruned));
}

void RunGraphJob(const Words &words) {
  GraphDef graph = Read<GraphDef>(words[1]), pruned;
  if (words[0] == "convert") return Write(words.at(2), graph);
  Config config = Read<Config>(words.at(3));
  Must(tensorflow::ValidateConfig(config));
  if (words[0] == "prepare") {
    Prepare(config, graph, &pruned);
    return Write(words[2], pruned);
  }
  xla::XlaComputation computation;
  Must(tensorflow::ConvertGraphDefToXla(std::move(graph), config, xla::ClientLibrary::LocalClientOrDie(), &computation));
  xla::HloProto proto;
  *proto.mutable_hlo_module() = std::move(*computation.mutable_proto());
  Write(words[2], proto);
}

std::unique_ptr<xla::HloModule> LoadModule(const std::string &path) {
  if (!absl::EndsWith(path, ".pb")) {
    std::string text;
    Must(tsl::ReadFileToString(tsl::Env::Default(), path, &text));
    return Must(xla::ParseAndReturnUnverifiedModule(text));
  }
  auto proto = Read<xla::HloProto>(path);
  auto config = Must(xla::HloModule::CreateModuleConfigFromProto(proto.hlo_module(), xla::GetDebugOptionsFromFlags()));
  return Must(xla::HloModule::CreateFromProto(proto.hlo_module(), config));
}

void RunModuleJob(const Words &words) {
  auto module = LoadModule(words[1]);
  if (words[0] == "hlo-verify") Must(xla::HloVerifier(false, false).Run(module.get(), {}).status());
  else std::ofstream(words.at(2), std::ios::binary) << module->ToString(xla::HloPrintOptions().set_print_large_constants(true));
}
} // namespace

int main(int argc, char **argv) {
  Words words(argv + 1, argv + argc);
  if (words.size() < 2) return 2;
  auto start = std::chrono::steady_clock::now();
  if (absl::StartsWith(words[0], "hlo-")) RunModuleJob(words);
  else RunGraphJob(words);
  std::cout << std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() << std::endl;
  _exit(0);
}
