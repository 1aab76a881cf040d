#include "driver/compile.h"

#include "aot/compile.h"
#include "aot/cpp/class.h"
#include "base/format/number.h"
#include "base/limits.h"
#include "driver/batches.h"
#include "driver/form.h"
#include "driver/object/object.h"
#include "driver/object/signature_names.h"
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

void model_options_for_compiling(ModelOptions *options) {
  options->keeps_state = options->takes_batch_list = true;
  if (options->values == VALUES_UNREAD) options->values = VALUES_IF_SAVED;
}

static Rope *add_file(const CompileOptions *options, GeneratedFiles *files, const char *stem,
                      const char *suffix) {
  vec_push(options->arena, files,
           (GeneratedFile){arena_format(options->arena, "%s%s", stem, suffix).data,
                           {.arena = options->arena}});
  return &vec_last(files).content;
}

static bool add_objects(const CompileOptions *options, GeneratedFiles *files,
                        const AotFiles *made) {
  const ObjectOptions *object = &options->object;
  Objects built;
  if (!build_objects(options->arena, made, &object->compiler, &built)) return false;
  rope_append_view(add_file(options, files, object->function_path, ""), built.function);
  rope_append_view(add_file(options, files, object->header_path, ""), made->header);
  rope_append_view(add_file(options, files, object->metadata_path, ""), built.metadata);
  return true;
}

static void add_sources(const CompileOptions *options, GeneratedFiles *files,
                        const AotFiles *made) {
  rope_append_view(add_file(options, files, options->prefix, ".c"), made->source);
  rope_append_view(add_file(options, files, options->prefix, ".h"), made->header);
  if (made->weights.size)
    rope_append_rope(add_file(options, files, options->prefix, ".weights"), &made->weights);
}

static bool compile(const HloModule *module, Ports ports, const CompileOptions *options,
                    GeneratedFiles *files) {
  AotFiles made;
  *files = (GeneratedFiles){0};
  if (!aot_compile(options->arena, module, ports, &options->aot, &made)) return false;
  if (!options->aot.becomes_object) add_sources(options, files, &made);
  else if (!add_objects(options, files, &made)) return false;
  if (!options->hlo_path) return true;
  Form form = form_of_path(options->hlo_path, FORM_HLO);
  if (is_module_text(form)) made.module->buffer_assignment = (Span){0};
  return driver_write_module(add_file(options, files, options->hlo_path, ""), made.module,
                             (HloWriteOptions){hlo_form(form)});
}

bool driver_compile_module(HloModule *module, RunnableOptions checks, const CompileOptions *options,
                           GeneratedFiles *files) {
  return driver_make_runnable(module, checks, "compiled") &&
         compile(module, ports_of_module(options->arena, module), options, files);
}

void driver_queue_files(Outputs *outputs, GeneratedFiles files) {
  for (size_t i = 0; i < files.count; i++)
    outputs_add(outputs, files.items[i].path, &files.items[i].content);
}

static Port port_of(const InterfaceArray *array) {
  Span label = array->name.size ? array->name : array->tensor;
  if (!array->name.size && span_ends_with(label, SPAN(":0"))) label.size -= 2;
  bool is_variable = array->role == ROLE_VARIABLE;
  return (Port){label, array->shape, is_variable ? PORT_STATE : PORT_PLAIN,
                .in_class = {is_variable ? label : array->name}};
}

static bool add_batches(const LoweredModel *lowered, Arena *arena, Ports *ports) {
  RowLengths lengths;
  if (!driver_check_rows(lowered, &lengths)) return false;
  for (size_t i = 0; i < ports->arguments.count; i++)
    ports->arguments.items[i].row_length = lengths.parameters.items[i];
  for (size_t i = 0; i < ports->results.count; i++)
    ports->results.items[i].row_length = lengths.results.items[i];
  for (; lowered; lowered = lowered->next)
    vec_push(arena, &ports->batches, (BatchModule){lowered->module, lowered->batch});
  return true;
}

bool driver_compile_model(const LoweredModel *lowered, const CompileOptions *options,
                          GeneratedFiles *files) {
  const Interface *interface = &lowered->interface;
  Ports ports = {0};
  for (size_t i = 0; i < interface->results.count; i++)
    if (interface->results.items[i].role != ROLE_VARIABLE)
      vec_push(options->arena, &ports.results, port_of(&interface->results.items[i]));
  for (size_t i = 0, variables = 0; i < interface->parameters.count; i++) {
    const InterfaceArray *array = &interface->parameters.items[i];
    Port port = port_of(array);
    port.partner = i;
    if (port.kind == PORT_STATE) port.initial = lowered->variable_values[variables++];
    vec_push(options->arena, &ports.arguments, port);
    if (port.kind == PORT_STATE && !array->readonly) vec_push(options->arena, &ports.results, port);
  }
  if (options->signature_reading &&
      !name_ports_by_signature(lowered, options->signature_reading, &ports))
    return false;
  if (lowered->next && !add_batches(lowered, options->arena, &ports)) return false;
  return compile(lowered->module, ports, options, files);
}
