#include "driver/compile.h"

#include "aot/compile.h"
#include "driver/batches.h"
#include "driver/form.h"
#include "driver/object/object.h"
#include "driver/object/signature_names.h"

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
  FileForm form = form_of_path(options->hlo_path, FORM_HLO);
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
