#include "driver/object/options.h"

#include "aot/cpp/class.h"
#include "driver/object/object.h"
#include "driver/option.h"

static const struct {
  const char *name;
  size_t offset;
  const char *punctuation; // If it becomes part of a command: what it may hold beside words.
} known[] = {
    {"out_header", offsetof(ObjectOptions, header_path)},
    {"out_function_object", offsetof(ObjectOptions, function_path)},
    {"out_metadata_object", offsetof(ObjectOptions, metadata_path)},
    {"cc", offsetof(ObjectOptions, compiler.command)},
    {"target_triple", offsetof(ObjectOptions, compiler.triple), "-_."},
    {"target_cpu", offsetof(ObjectOptions, compiler.cpu), "-_.+"},
    {"target_features", offsetof(ObjectOptions, compiler.features), "-_.+, "},
};

static size_t find(const char *name) {
  size_t index = 0;
  while (index < COUNT_OF(known) && !span_is(span_of(name), known[index].name)) index++;
  return index;
}

bool is_object_option(const char *name) { return find(name) < COUNT_OF(known); }

bool object_options_set(Arena *arena, ObjectOptions *options, const char *name, const char *value) {
  Span text = arena_copy_span(arena, span_of(value));
  size_t index = find(name);
  const char *punctuation = known[index].punctuation;
  for (const char *c = text.data; punctuation && *c; c++) {
    if (is_letter(*c) || is_digit(*c) || strchr(punctuation, *c)) continue;
    return refuse_value(arena, text, "--%s takes letters, digits and \"%s\"", name, punctuation);
  }
  *(const char **)((char *)options + known[index].offset) = text.size ? text.data : NULL;
  return true;
}

static void name_file(Arena *arena, const char **path, const char *prefix, const char *suffix,
                      const char *otherwise) {
  if (!*path) *path = prefix ? arena_format(arena, "%s%s", prefix, suffix).data : otherwise;
}

bool object_options_finish(Arena *arena, ObjectOptions *options, const char *prefix,
                           AotOptions *aot) {
  Context *context = arena_context(arena);
  CompilerOptions *compiler = &options->compiler;
  if (aot->weights == WEIGHTS_EXTERN && (aot->cpp_class || wants_objects(options))) {
    report_usage(context, "%s, so it cannot go with --weights extern",
                 aot->cpp_class ? "the class takes no weights" : "an object holds its weights");
    return false;
  }
  if (!wants_objects(options)) {
    if (compiler->command || compiler->triple || compiler->cpu || compiler->features)
      report_warning(context, NOWHERE,
                     "the C serves every target, so --cc and the target flags have no effect "
                     "without --out_function_object");
    return true;
  }
  name_file(arena, &options->header_path, prefix, ".h", "out.h");
  name_file(arena, &options->function_path, prefix, ".o", "out_model.o");
  name_file(arena, &options->metadata_path, prefix, "_metadata.o", "out_helper.o");
  compiler->uses_openmp = aot->threads > 1;
  aot->becomes_object = true;
  if (aot->weights == WEIGHTS_AUTOMATIC) aot->weights = WEIGHTS_IN_OBJECT;
  aot->file_stem = OBJECT_STEM;
  if (!aot->name)
    aot->name = aot->cpp_class ? identifier_of_cpp_class(arena, span_of(aot->cpp_class)) : "entry";
  return true;
}
