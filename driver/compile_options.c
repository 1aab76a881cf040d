#include "driver/compile_options.h"

#include "aot/cpp/class.h"
#include "aot/ports.h"
#include "base/format/number.h"
#include "base/limits.h"
#include "driver/option.h"

CompileOptions compile_options_new(Arena *arena) {
  return (CompileOptions){arena, .aot = {.threads = 1}};
}

static bool set_name(CompileOptions *options, const char *option, Span name) {
  options->aot.name = name.data;
  return is_c_identifier(name) ||
         refuse_value(options->arena, name, "--%s takes a C identifier", option);
}

static bool set_weights(CompileOptions *options, const char *option, Span form) {
  options->aot.weights = span_is(form, "source")   ? WEIGHTS_SOURCE
                         : span_is(form, "file")   ? WEIGHTS_FILE
                         : span_is(form, "extern") ? WEIGHTS_EXTERN
                                                   : WEIGHTS_AUTOMATIC;
  return options->aot.weights ||
         refuse_value(options->arena, form, "--%s takes source, file or extern", option);
}

static bool set_threads(CompileOptions *options, const char *option, Span text) {
  int64_t threads;
  if (!parse_int64(text, &threads) || threads < 1 || threads > LIMIT_THREADS)
    return refuse_value(options->arena, text, "--%s takes a whole number from 1 to %d", option,
                        LIMIT_THREADS);
  options->aot.threads = (int)threads;
  return true;
}

static bool set_hlo_path(CompileOptions *options, const char *option, Span path) {
  options->hlo_path = path.data;
  return path.size || refuse_value(options->arena, path, "--%s takes a path", option);
}

static bool set_cpp_class(CompileOptions *options, const char *option, Span name) {
  options->aot.cpp_class = name.data;
  return is_cpp_class_name(name) ||
         refuse_value(options->arena, name, "--%s takes a C++ name, as in \"app::Model\"", option);
}

static const struct {
  const char *name;
  bool (*set)(CompileOptions *options, const char *option, Span value);
  size_t flag; // For one that takes no value: where its bool is.
} known_options[] = {
    {"name", set_name},
    {"entry_point", set_name},
    {"cpp-class", set_cpp_class},
    {"cpp_class", set_cpp_class},
    {"weights", set_weights},
    {"threads", set_threads},
    {"hlo-out", set_hlo_path},
    {"strict-math", .flag = offsetof(CompileOptions, aot.strict_math)},
    {"self-test", .flag = offsetof(CompileOptions, aot.self_test)},
    {"profile", .flag = offsetof(CompileOptions, aot.profile)},
};

bool is_compile_option(const char *name) {
  for (size_t i = 0; i < COUNT_OF(known_options); i++)
    if (span_is(span_of(name), known_options[i].name)) return true;
  return is_object_option(name);
}

bool compile_options_set(CompileOptions *options, const char *name, const char *value) {
  if (is_object_option(name))
    return object_options_set(options->arena, &options->object, name, value);
  Suggestions near = {.typed = span_of(name)};
  for (size_t i = 0; i < COUNT_OF(known_options); i++) {
    if (!span_is(near.typed, known_options[i].name))
      suggest_offer(&near, span_of(known_options[i].name));
    else if (known_options[i].set)
      return known_options[i].set(options, name, arena_copy_span(options->arena, span_of(value)));
    else return set_flag(options->arena, name, value, (bool *)options + known_options[i].flag);
  }
  return refuse_option(options->arena, &near);
}

// The name goes into #include, into .incbin and into comments, none of which has escapes to rely
// on.
static bool can_be_included(Span stem) {
  for (size_t i = 0; i < stem.size; i++)
    if (span_starts_with_control(span_drop(stem, i)) || stem.data[i] == '"' || stem.data[i] == '\\')
      return false;
  return !span_contains(stem, SPAN("?\?"));
}

bool compile_options_finish(CompileOptions *options, const char *prefix) {
  if (!object_options_finish(options->arena, &options->object, prefix, &options->aot)) return false;
  if (options->aot.becomes_object) return true;
  Span path = span_of(prefix);
  if (span_ends_with(path, SPAN(".c")) || span_ends_with(path, SPAN(".h"))) path.size -= 2;
  size_t slash = span_find_last_byte(path, '/');
  Span stem =
      arena_copy_span(options->arena, slash == SPAN_NOT_FOUND ? path : span_drop(path, slash + 1));
  if (!stem.size || span_is(path, "-") || span_is(stem, ".") || span_is(stem, ".."))
    return refuse_value(options->arena, span_of(prefix),
                        "-o takes the start of the files' names, as in \"out/model\"");
  if (!can_be_included(stem))
    return refuse_value(options->arena, stem,
                        "-o takes a name that C can include, with no quote, backslash, control "
                        "character or \"?\?\"");
  options->prefix = arena_copy_span(options->arena, path).data;
  options->aot.file_stem = stem.data;
  if (!options->aot.name)
    options->aot.name = is_c_identifier(stem) ? stem.data : identifier_from(options->arena, stem);
  return true;
}

ModelOptions model_options_to_compile(Arena *arena, const char *job) {
  ModelOptions options = model_options_new(arena, job);
  options.keeps_state = options.takes_batch_list = true;
  options.values = VALUES_IF_SAVED;
  return options;
}
