// `aot_compile_cpu`, in place of the command of that name in TensorFlow's saved_model_cli.
#include <limits.h>
#include <strings.h>
#include <unistd.h>

#include "base/io/input.h"
#include "cli/compile/compile.h"
#include "cli/compile/tfcompile.h"
#include "cli/graph/model_files.h"
#include "cli/hlo/module_files.h"

static const Option dir_option = {"dir", 0, "DIR", "the SavedModel"};
static const Option tag_set_option = {"tag_set", 0, "TAG,..", "its MetaGraph (default: serve)"};
static const Option key_option = {"signature_def_key", 0, "KEY",
                                  "its signature (default: serving_default)"};
static const Option checkpoint_path_option = {"checkpoint_path", 0, "PREFIX",
                                              "a checkpoint, in place of its own"};
static const Option variables_option = {"variables_to_feed", 0, "NAME,..",
                                        "leave these, or \"all\", for the caller to set"};
static const Option prefix_option = {"output_prefix", 0, "P",
                                     "write P.h, P.o, P_metadata.o and P_makefile.inc"};
static const Option multithreading_option = {"multithreading", 0, "BOOL",
                                             "no effect: the object uses one thread"};

static bool require(const Invocation *call, const Option *option) {
  return span_of(option_value(call, option)).size ||
         usage_error(call, "%s needs --%s %s", call->command->name, option->name, option->value);
}

// As for that tool, an empty value is none.
static void take_value(const Invocation *call, const Option *option, const char **value) {
  const char *given = option_value(call, option);
  if (given && *given) *value = given;
}

static bool read_options(Invocation *call, ModelOptions *reading, CompileOptions *options) {
  if (!require(call, &dir_option) || !require(call, &prefix_option) ||
      !require(call, &tfcompile_class_option) || !set_model_options(call, reading))
    return false;
  take_value(call, &tag_set_option, &reading->tags);
  take_value(call, &key_option, &reading->signature);
  take_value(call, &checkpoint_path_option, &reading->checkpoint);
  take_value(call, &variables_option, &reading->keep_variables);
  if (reading->keep_variables && strcasecmp(reading->keep_variables, "all") == 0)
    reading->keep_variables = "all";
  reading->must_freeze = reading->is_signature_only = true;
  if (!set_compile_options(call, options)) return false;
  options->signature_reading = reading;
  const char *prefix = option_value(call, &prefix_option);
  if (strchr(prefix, '\n')) return usage_error(call, "Make cannot read a path with a line break");
  options->object.header_path = arena_format(call->arena, "%s.h", prefix).data;
  return compile_options_finish(options, prefix) || hint_at_help(call);
}

// For Make, and then the shell.
static void append_path_flag(Buffer *out, const char *flag, Span path) {
  buffer_format(out, " %s", flag);
  for (size_t i = 0; i < path.size; i++) {
    char c = path.data[i];
    if (is_letter(c) || is_digit(c) || (uint8_t)c > 127 || strchr("/._-+", c))
      buffer_append_byte(out, c);
    else buffer_format(out, "'%s%c'", c == '$' ? "$" : c == '#' ? "\\" : c == '\'' ? "'\\" : "", c);
    if (c == '\'') buffer_append_byte(out, '\'');
  }
}

// The stand-ins for TensorFlow's headers, if this program is installed; else an empty span.
static Span installed_headers(Arena *arena) {
  char program[PATH_MAX];
  ssize_t size = readlink("/proc/self/exe", program, sizeof program);
  Span root = {program, size > 0 ? (size_t)size : 0};
  for (int up = 0; up < 2; up++) root = span_take(root, span_find_last_byte(root, '/'));
  Span folder = arena_format(arena, "%.*s/share/tfprep/tensorflow/include", SPAN_ARGS(root));
  return input_is_folder(folder.data) ? folder : (Span){0};
}

static void write_makefile(Invocation *call, const char *prefix) {
  size_t slash = span_find_last_byte(span_of(prefix), '/');
  Span headers = installed_headers(call->arena);
  Buffer text = {.arena = call->arena};
  buffer_append_text(&text, "INC =");
  if (headers.size) append_path_flag(&text, "-I", headers);
  buffer_append_text(&text, "\nLIB =");
  append_path_flag(&text, "-L",
                   slash == SPAN_NOT_FOUND ? SPAN(".") : (Span){prefix, slash ? slash : 1});
  buffer_append_text(&text, "\nCXXFLAGS =\n");
  outputs_add_span(&call->outputs, arena_format(call->arena, "%s_makefile.inc", prefix).data,
                   buffer_span(&text));
}

static void run(Invocation *call) {
  // It names no job, since no Config can stand in for a signature.
  ModelOptions reading = model_options_to_compile(call->arena, NULL);
  CompileOptions options;
  LoweredModel lowered;
  GeneratedFiles files;
  if (!read_options(call, &reading, &options) ||
      !lower_model_at(call, option_value(call, &dir_option), &reading, &lowered) ||
      !driver_compile_model(&lowered, &options, &files))
    return;
  const char *prefix = option_value(call, &prefix_option);
  for (const char *slash = prefix; (slash = strchr(slash + 1, '/'));)
    outputs_add_folder(&call->outputs,
                       arena_copy_span(call->arena, span_between(prefix, slash)).data);
  queue_files(call, files);
  write_makefile(call, prefix);
}

const Command aot_compile_cpu_command = {
    .name = "aot_compile_cpu",
    .operands = "--dir DIR --output_prefix P --cpp_class NAME",
    .summary = "Make a C++ class and an object, as saved_model_cli does",
    .details = "The object comes from a C compiler, and needs no runtime. In the class, an input\n"
               "is feed_KEY, an output fetch_KEY and a variable param_NODE.",
    .example =
        "tfprep aot_compile_cpu --dir model --output_prefix out/model --cpp_class app::Model",
    .options =
        OPTIONS(&dir_option, &tag_set_option, &key_option, &checkpoint_path_option,
                &variables_option, &prefix_option, &tfcompile_class_option, &target_triple_option,
                &target_cpu_option, &multithreading_option, &cc_option, &strict_math_option,
                &batch_option, &feed_option, &constant_option, &bound_option, &op_defs_option,
                &tags_option, &signature_option, &checkpoint_option, &keep_variables_option),
    .run = run,
};
