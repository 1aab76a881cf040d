// The flags that let `compile` stand in for tfcompile.
#ifndef TFPREP_CLI_COMPILE_TFCOMPILE_H
#define TFPREP_CLI_COMPILE_TFCOMPILE_H

#include "cli/graph/tfcompile_flags.h"
#include "driver/compile.h"

extern const Option cpp_class_option, tfcompile_class_option, entry_point_option, out_header_option,
    out_function_option, out_metadata_option, cc_option, target_triple_option, target_cpu_option,
    target_features_option, name_to_index_option, program_shape_option, mlir_components_option;

#define TFCOMPILE_OPTIONS                                                                          \
  TFCOMPILE_GRAPH_OPTIONS, &tfcompile_class_option, &entry_point_option, &out_header_option,       \
      &out_function_option, &out_metadata_option, &cc_option, &target_triple_option,               \
      &target_cpu_option, &target_features_option, &name_to_index_option, &program_shape_option,   \
      &mlir_components_option

// For what the driver does not take by name. `prefix` is that of -o, or NULL.
void read_tfcompile_options(Invocation *call, const char *prefix, CompileOptions *options);

#endif
