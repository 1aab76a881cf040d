// On x86-64, a build for no particular processor compiles the vector code three times. It stands in
// the file once: the file includes itself for each wider path, under other names.
#include "aot/c/program.h"

#include "aot/c/text.h"

enum { LARGE_PROGRAM = 4000 }; // Instructions in distinct kernels.

static const struct {
  const char *macro, *suffix;
} wider_paths[] = {{"AVX512", "avx512"}, {"AVX2", "avx2"}};

Program *program_new(Arena *arena, const AotOptions *options) {
  Program *program = NEW(arena, Program);
  *program = (Program){arena, options, runtime_new(arena), weights_new(arena), {.arena = arena}};
  return program;
}

bool program_is_large(const Program *program) {
  return program->kernel_instructions > LARGE_PROGRAM;
}

CFunction *program_function(Program *program, const char *stem, Span parameters, Span body,
                            VectorPaths paths) {
  Buffer key = {.arena = arena_new(arena_context(program->arena))};
  buffer_append(&key, parameters);
  buffer_append(&key, body);
  TableEntry *entry = table_entry(&program->functions, buffer_span(&key));
  arena_free(key.arena);
  if (!entry->value) {
    CFunction *function = entry->value = NEW(program->arena, CFunction);
    Span name = arena_format(program->arena, "%s_%zu", stem, table_count(&program->functions));
    *function = (CFunction){name.data, span_take(entry->key, parameters.size),
                            span_drop(entry->key, parameters.size)};
    runtime_require(program->runtime, parameters);
    function->paths = runtime_require(program->runtime, body) ? paths : PATHS_NONE;
    if (function->paths == PATHS_ALL) runtime_add_path_name(program->runtime, name);
  }
  CFunction *function = entry->value;
  function->use_count++;
  return function;
}

const char *best_path_of(Arena *arena, const CFunction *function) {
  return function->paths == PATHS_ALL ? arena_format(arena, "TFP_BEST(%s)", function->name).data
                                      : function->name;
}

static void append_choice_of_path(Buffer *out) {
  buffer_append_text(out, "#if TFP_DISPATCH\n#define TFP_BEST(name) (__builtin_cpu_init(), \\\n");
  for (size_t i = 0; i < COUNT_OF(wider_paths); i++)
    buffer_format(out, "  TFP_HAS_%s() ? name##_%s : \\\n", wider_paths[i].macro,
                  wider_paths[i].suffix);
  buffer_append_text(out, "  name)\n#else\n#define TFP_BEST(name) name\n#endif\n\n");
}

void append_notice(Buffer *out, const char *what) {
  buffer_format(out,
                "// %s, written by tfprep " TFPREP_VERSION ".\n"
                "// You may do anything with this file, including the parts that come from tfprep\n"
                "// itself. No notice or credit is needed.\n",
                what);
}

static void append_signature(Buffer *out, const CFunction *function) {
  buffer_format(out, "static TFP_NOINLINE void %s(%.*s)", function->name,
                SPAN_ARGS(function->parameters));
}

// The functions for the base path come last, and so are declared with those that have no vectors.
static void append_functions(const Program *program, VectorPaths paths, Buffer *out) {
  for (TableEntry *entry = NULL; (entry = table_next(&program->functions, entry));) {
    const CFunction *function = entry->value;
    if (function->paths == PATHS_BASE && paths == PATHS_NONE) {
      append_signature(out, function);
      buffer_append_text(out, ";\n\n");
    }
    if (function->paths != paths) continue;
    buffer_append(out, function->comment);
    if (function->comment.size && function->use_count > 1)
      buffer_format(out, "// It is called in %zu places.\n", function->use_count);
    append_signature(out, function);
    buffer_append_text(out, " {\n");
    append_indented(out, function->body);
    buffer_append_text(out, "}\n\n");
  }
}

static void append_preamble(const Program *program, Buffer *out) {
  if (program->options->profile)
    buffer_append_text(out, "#ifndef _POSIX_C_SOURCE\n#define _POSIX_C_SOURCE 199309L\n#endif\n"
                            "#include <stdio.h>\n#include <time.h>\n\n");
  buffer_format(out, "#include \"%s.h\"\n\n", program->options->file_stem);
  runtime_append_target(program->runtime, out);
  buffer_append_text(out,
                     "#if defined __BYTE_ORDER__ && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__\n"
                     "#error \"the weights are little-endian\"\n"
                     "#endif\n"
                     "#ifdef __GNUC__ // Some helpers serve only some vector paths.\n"
                     "#pragma GCC diagnostic ignored \"-Wunused-function\"\n"
                     "#pragma GCC diagnostic ignored \"-Wunused-const-variable\"\n"
                     "#pragma GCC diagnostic ignored \"-Woverlength-strings\"\n"
                     "#endif\n\n");
  if (program_is_large(program)) buffer_append_text(out, "#define TFP_LARGE_PROGRAM\n\n");
}

static void append_dispatch(const Program *program, Buffer *out) {
  buffer_format(
      out,
      "// The vector code below is compiled again for each wider path, under other names.\n"
      "#if TFP_DISPATCH\n"
      "#ifdef __FILE_NAME__\n#define TFP_SELF __FILE_NAME__\n"
      "#else\n#define TFP_SELF \"%s.c\"\n#endif\n",
      program->options->file_stem);
  for (size_t i = 0; i < COUNT_OF(wider_paths); i++)
    buffer_format(out,
                  "#undef TFP_PATH\n#define TFP_PATH TFP_%1$s\n"
                  "#define TFP_NAME(name) name##_%2$s\n"
                  "TFP_BEGIN_%1$s\n#include TFP_SELF\nTFP_END_PATH\n#undef TFP_NAME\n",
                  wider_paths[i].macro, wider_paths[i].suffix);
  buffer_append_text(out, "#undef TFP_PATH\n#define TFP_PATH TFP_SSE2\n#endif\n\n#else\n");
  runtime_append_renames(program->runtime, out);
  buffer_append_text(out, "#endif\n\n");
}

void program_append_source(Program *program, Buffer *out, Span exported,
                           const FinishedWeights *weights) {
  runtime_require(program->runtime, exported);
  Buffer vector_code = {.arena = program->arena};
  runtime_append(program->runtime, true, &vector_code);
  append_functions(program, PATHS_ALL, &vector_code);
  bool has_paths = vector_code.size > 0;
  append_notice(out, "A compiled model");
  buffer_format(out, "// %s.h says how to call it. Build it with -O2, and link it with -lm.\n",
                program->options->file_stem);
  buffer_append_text(out, has_paths ? "#ifndef TFP_NAME\n\n" : "\n");
  append_preamble(program, out);
  runtime_append(program->runtime, false, out);
  if (program->options->profile)
    buffer_format(out, "static rt_timer rt_timers[%zu];\n\n", program->profile.count + 1);
  append_functions(program, PATHS_NONE, out);
  if (has_paths) {
    append_dispatch(program, out);
    buffer_append(out, buffer_span(&vector_code));
    buffer_append_text(out, "#ifdef TFP_NAME\n");
    runtime_append_undefs(program->runtime, out);
    buffer_append_text(out, "#else\n\n");
    append_functions(program, PATHS_BASE, out);
    append_choice_of_path(out);
  }
  bool is_linked = weights->form != WEIGHTS_EXTERN;
  if (is_linked) buffer_append_text(out, "static const unsigned char *weights_start(void);\n\n");
  buffer_append(out, exported);
  if (is_linked) weights_append_definition(out, weights, program->options);
  if (has_paths) buffer_append_text(out, "\n#endif\n");
}
