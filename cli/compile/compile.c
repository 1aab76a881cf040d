// `compile` and `hlo compile`: a model or a module as C.
#include "cli/compile/compile.h"

#include "cli/compile/tfcompile.h"
#include "cli/graph/model_files.h"
#include "cli/hlo/module_files.h"

static const Option prefix_option = {"output", 'o', "PREFIX", "write PREFIX.c and PREFIX.h"};
// It repeats, as the target flags do, so that a build rule can override its user's.
static const Option name_option = {
    "name", 0, "NAME", "the prefix of exported names (default: from -o)", .repeats = true};
static const Option weights_option = {"weights", 0, "source|file|extern",
                                      "in PREFIX.c, or in PREFIX.weights, linked or loaded"};
static const Option threads_option = {"threads", 0, "N",
                                      "run large kernels on N threads, if built with -fopenmp"};
static const Option self_test_option = {"self-test", 0, NULL, "add NAME_self_test"};
static const Option profile_option = {"profile", 0, NULL, "add timers, and NAME_profile_report"};
static const Option hlo_out_option = {"hlo-out", 0, "FILE",
                                      "write the fused module, with its buffer assignment"};

#define COMPILE_OPTIONS                                                                            \
  &prefix_option, &name_option, &weights_option, &threads_option, &strict_math_option,             \
      &self_test_option, &profile_option, &hlo_out_option, &cpp_class_option

bool set_compile_options(Invocation *call, CompileOptions *options) {
  *options = compile_options_new(call->arena);
  for (size_t i = 0; i < call->options.count; i++) {
    GivenOption given = call->options.items[i];
    if (is_compile_option(given.option->name) &&
        !compile_options_set(options, given.option->name, given.value))
      return hint_at_help(call);
  }
  return true;
}

static bool read_compile_options(Invocation *call, CompileOptions *options) {
  if (!set_compile_options(call, options)) return false;
  const char *prefix = option_value(call, &prefix_option);
  read_tfcompile_options(call, prefix, options);
  if (!prefix && !wants_objects(&options->object))
    return usage_error(call, "the code goes to files: name them with -o PREFIX");
  return compile_options_finish(options, prefix) || hint_at_help(call);
}

void queue_files(Invocation *call, GeneratedFiles files) {
  call->main_output = files.items[0].path;
  driver_queue_files(&call->outputs, files);
}

static void compile_model(Invocation *call) {
  CompileOptions options;
  ModelOptions reading = model_options_to_compile(call->arena, call->command->name);
  LoweredModel lowered;
  GeneratedFiles files;
  if (!take_tfcompile_flags(call)) return;
  if (!read_compile_options(call, &options) || !set_model_options(call, &reading)) return;
  if (!lower_model_at(call, operand_or_null(call, 0), &reading, &lowered) ||
      !driver_compile_model(&lowered, &options, &files))
    return;
  queue_files(call, files);
  write_session_module(call, lowered.module);
  write_model_notes(call, lowered.opened.model);
}

static void compile_module(Invocation *call) {
  CompileOptions options;
  GeneratedFiles files;
  if (!read_compile_options(call, &options)) return;
  HloModule *module = hlo_only_module(read_modules(call, false));
  if (module && driver_compile_module(module, module_runnable_options(call), &options, &files))
    queue_files(call, files);
}

const Command compile_command = {
    .name = "compile",
    .operands = "[GRAPH] -o PREFIX",
    .most_operands = 1,
    .summary = "Turn a model into a C function that needs no runtime",
    .details = "Reads the model as `lower` does, and keeps as state the variables that the\n"
               "fetches write. PREFIX.h shows how to call the function. With several sizes, as\n"
               "in --batch 1,8,64, NAME_run_batch takes any number of rows.",
    .example = "tfprep compile model/ --batch 1 -o classifier",
    .options = OPTIONS(COMPILE_OPTIONS, MODEL_INPUT_OPTIONS, &signature_out_option,
                       &config_out_option, &remapping_out_option, TFCOMPILE_OPTIONS),
    .run = compile_model,
};

const Command hlo_compile_command = {
    .name = "hlo compile",
    .operands = "[MODULE] -o PREFIX",
    .most_operands = 1,
    .summary = "Turn an HLO module into a C function that needs no runtime",
    .details = "The function takes the arrays of the parameters, and then those of the result,\n"
               "with tuples flattened. PREFIX.h shows how to call it.",
    .example = "tfprep hlo compile model.hlo -o model",
    .options = OPTIONS(COMPILE_OPTIONS, &zero_elided_option, &mixed_precision_option,
                       &newer_xla_option, MODULE_INPUT_OPTIONS),
    .run = compile_module,
};
