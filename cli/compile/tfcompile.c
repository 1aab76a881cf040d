#include "cli/compile/tfcompile.h"

const Option cpp_class_option = {"cpp-class", 0, "NS::NAME",
                                 "add tfcompile's C++ class to the header"};
const Option tfcompile_class_option = {"cpp_class", 0, "NS::NAME", "the C++ class's name"};
const Option entry_point_option = {"entry_point", 0, "NAME", "the same as --name"};
const Option out_header_option = {"out_header", 0, "FILE",
                                  "write objects in place of C; the header's path"};
const Option out_function_option = {"out_function_object", 0, "FILE",
                                    "likewise; the path of the model's object"};
const Option out_metadata_option = {"out_metadata_object", 0, "FILE",
                                    "likewise; the path of an empty object"};
const Option cc_option = {"cc", 0, "COMMAND",
                          "the C compiler (default: $CC, or one for the target)"};
// Build rules put a user's flags after their own, and the last one counts.
const Option target_triple_option = {
    "target_triple", 0, "TRIPLE", "the objects' target (default: the compiler's)", .repeats = true};
const Option target_cpu_option = {"target_cpu", 0, "CPU", "a processor, such as haswell",
                                  .repeats = true};
const Option target_features_option = {"target_features", 0, "+A,-B",
                                       "processor features to enable and disable", .repeats = true};
const Option name_to_index_option = {
    "gen_name_to_index", 0, NULL, "no effect: the class always has its names", .takes_truth = true};
const Option program_shape_option = {
    "gen_program_shape", 0, NULL, "no effect: ProgramShape() is always null", .takes_truth = true};
const Option mlir_components_option = {"mlir_components", 0, "NAME,..", "no effect",
                                       .repeats = true};

void read_tfcompile_options(Invocation *call, const char *prefix, CompileOptions *options) {
  if (option_given(call, &program_shape_option))
    report_warning(call->context, NOWHERE,
                   "ProgramShape() will be null: its type needs TensorFlow's libraries");
  // tfcompile has a default for each of its files.
  bool is_tfcompile_line = option_given(call, &graph_option) && options->aot.cpp_class && !prefix;
  if (is_tfcompile_line && !wants_objects(&options->object)) options->object.header_path = "out.h";
}
