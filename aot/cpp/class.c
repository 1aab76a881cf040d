// Tools read tfcompile's header line by line, so the lines of the namespaces, the class, argN_data,
// argN_count and those for results have the same form here.
#include "aot/cpp/class.h"

#include <inttypes.h>
#include <stdlib.h>

#include "aot/c/expression.h"
#include "aot/c/text.h"
#include "base/table.h"

// The class lists its arguments, and its results, in this order.
typedef enum { GROUP_PLAIN, GROUP_VARIABLES, GROUP_SIZES, GROUP_UNCOUNTED, GROUP_COUNT } ArrayGroup;

typedef struct {
  const Port *port;
  size_t position; // In NAME_invoke's list.
  ArrayGroup group;
  size_t order;
  bool is_written; // Of a variable.
} ClassArray;

typedef struct {
  ClassArray *items;
  size_t count, in_group[GROUP_COUNT];
  size_t *index_at; // By position.
} ClassArrays;

typedef struct {
  Buffer *out;
  const CompiledModel *model;
  ClassArrays arguments, results;
  Table methods; // Each accessor so far, as its name and its number of parameters.
} ClassWriter;

// Names.

static Span next_scope(Span *rest) {
  span_consume(rest, SPAN("::"));
  Span scope = span_take(*rest, span_find(*rest, SPAN("::")));
  *rest = span_drop(*rest, scope.size);
  return scope;
}

static bool is_word(Span text) {
  for (size_t i = 0; i < text.size; i++)
    if (!is_identifier_character(text.data[i])) return false;
  return text.size > 0;
}

bool is_c_identifier(Span text) { return is_word(text) && !is_digit(*text.data); }

bool is_cpp_class_name(Span name) {
  do {
    if (!is_c_identifier(next_scope(&name))) return false;
  } while (name.size);
  return true;
}

const char *identifier_of_cpp_class(Arena *arena, Span name) {
  Buffer out = {.arena = arena};
  buffer_append_text(&out, "tfprep_");
  while (name.size) {
    Span scope = next_scope(&name);
    buffer_format(&out, "%zu%.*s", scope.size, SPAN_ARGS(scope));
  }
  return buffer_text(&out);
}

// The order of the arrays.

static int compare_members(const void *left, const void *right) {
  const ClassArray *a = left, *b = right;
  if (a->group != b->group) return a->group < b->group ? -1 : 1;
  if (a->order != b->order) return a->order < b->order ? -1 : 1;
  return a->position < b->position ? -1 : a->position > b->position;
}

// `arguments` is NULL for the arguments themselves.
static ClassArrays list_members(Arena *arena, PortList ports, const ClassArrays *arguments) {
  ClassArrays members = {NEW_ARRAY(arena, ClassArray, ports.count), ports.count,
                         .index_at = NEW_ARRAY(arena, size_t, ports.count)};
  for (size_t i = 0; i < ports.count; i++) {
    const Port *port = &ports.items[i];
    ClassArray member = {port, i, port->kind == PORT_SIZES ? GROUP_SIZES : GROUP_PLAIN};
    if (port->kind == PORT_STATE && arguments) {
      member.order = arguments->index_at[port->partner];
      member.group = arguments->items[member.order].group;
      arguments->items[member.order].is_written = true;
    } else if (port->kind == PORT_STATE) { // The generator has no name.
      member.order = port->in_class.order;
      member.group = port->in_class.name.size ? GROUP_VARIABLES : GROUP_UNCOUNTED;
    }
    if (port->in_class.is_uncounted) member.group = GROUP_UNCOUNTED;
    members.items[i] = member;
    members.in_group[member.group]++;
  }
  qsort(members.items, members.count, sizeof *members.items, compare_members);
  for (size_t i = 0; i < members.count; i++) members.index_at[members.items[i].position] = i;
  return members;
}

static size_t counted(const ClassArrays *members) {
  return members->count - members->in_group[GROUP_UNCOUNTED];
}

// Accessors.

static const char *cpp_type(Arena *arena, ElementType type) {
  if (type == TYPE_PRED) return "bool";
  const char *part = scalar_type(type_component(type));
  if (type_component(type) != type) return arena_format(arena, "std::complex<%s>", part).data;
  if (type == TYPE_S64 || !span_ends_with(span_of(part), SPAN("_t"))) return part;
  return arena_format(arena, "tensorflow::%.*s", (int)strlen(part) - 2, part).data;
}

static void append_element_accessor(Buffer *out, const char *type, const char *stem,
                                    const Shape *shape, const char *qualifier) {
  buffer_format(out, "  %s& %s(", type, stem);
  for (size_t axis = 0; axis < shape_rank(shape); axis++)
    buffer_format(out, "%ssize_t dim%zu", axis ? ", " : "", axis);
  buffer_format(out, ")%s {\n    return %s_data()[", qualifier, stem);
  for (size_t axis = 2; axis < shape_rank(shape); axis++) buffer_append_byte(out, '(');
  buffer_append_text(out, shape_rank(shape) ? "dim0" : "0");
  for (size_t axis = 1; axis < shape_rank(shape); axis++)
    buffer_format(out, "%s * %" PRId64 " + dim%zu", axis > 1 ? ")" : "", shape_dim(shape, axis),
                  axis);
  buffer_append_text(out, "];\n  }\n");
}

static void append_accessors(Buffer *out, const char *stem, const ClassArray *member, size_t index,
                             bool is_result) {
  const Shape *shape = member->port->shape;
  const char *type = cpp_type(out->arena, shape->type);
  const char *fixed = arena_format(out->arena, "const %s", type).data;
  bool is_variable = member->port->kind == PORT_STATE;
  const char *types[] = {is_variable && !member->is_written ? fixed : type, fixed};
  if (!is_result)
    buffer_format(out, "  void set_%s_data(%s* data) {\n    set_arg_data(%zu, data);\n  }\n", stem,
                  is_variable ? types[0] : "const void", index);
  for (size_t i = 0; i < COUNT_OF(types); i++) {
    const char *qualifier = i ? " const" : "";
    buffer_format(
        out, "  %1$s* %2$s_data()%3$s {\n    return static_cast<%1$s*>(%4$s_data(%5$zu));\n  }\n",
        types[i], stem, qualifier, is_result ? "result" : "arg", index);
    append_element_accessor(out, types[i], stem, shape, qualifier);
  }
  buffer_format(out,
                "  int %1$s_size() const {\n    return %2$" PRId64 ";\n  }\n"
                "  int %1$s_count() const {\n    return %3$" PRId64 ";\n  }\n\n",
                stem, shape_byte_size(shape), shape_element_count(shape));
}

// Arrays named x and x_data may both want a method arg_x_data().
static bool claim_methods(Table *methods, const char *stem, size_t rank) {
  Arena *arena = methods->arena;
  Span wanted[] = {arena_format(arena, "%s %zu", stem, rank),
                   arena_format(arena, "%s_data 0", stem), arena_format(arena, "%s_size 0", stem),
                   arena_format(arena, "%s_count 0", stem)};
  for (size_t i = 0; i < COUNT_OF(wanted); i++)
    if (table_get(methods, wanted[i])) return false;
  for (size_t i = 0; i < COUNT_OF(wanted); i++) table_set(methods, wanted[i], methods);
  return true;
}

static const char *claim_stem(Table *methods, const char *kind, const Port *port) {
  Buffer first = {.arena = methods->arena};
  buffer_format(&first, "%s_", kind);
  for (size_t i = 0; i < port->in_class.name.size; i++) {
    char c = port->in_class.name.data[i];
    buffer_append_byte(&first, (char)(is_identifier_character(c) ? c : '_'));
  }
  const char *stem = buffer_text(&first);
  TableEntry *slot = table_entry(methods, span_of(stem));
  size_t *repeats = slot->value ? slot->value : (slot->value = NEW(methods->arena, size_t));
  while (!claim_methods(methods, stem, shape_rank(port->shape)))
    stem = arena_format(methods->arena, "%s_%zu", first.data, ++*repeats + 1).data;
  return stem;
}

static void append_all_accessors(ClassWriter *writer, const ClassArrays *members, bool is_result) {
  const char *kind = is_result ? "result" : "arg";
  Buffer *out = writer->out;
  for (size_t i = 0; i < members->in_group[GROUP_PLAIN]; i++)
    append_accessors(out, arena_format(out->arena, "%s%zu", kind, i).data, &members->items[i], i,
                     is_result);
  // The names that can stay as they are choose first.
  for (int pass = 0; pass < 2; pass++) {
    for (size_t i = 0; i < members->count; i++) {
      const Port *port = members->items[i].port;
      bool is_variable = port->kind == PORT_STATE;
      if (!port->in_class.name.size || is_word(port->in_class.name) == pass ||
          (is_variable && is_result))
        continue;
      append_accessors(out, claim_stem(&writer->methods, is_variable ? "var" : kind, port),
                       &members->items[i], i, is_result);
    }
  }
}

// The class.

static void append_arrays(const ClassWriter *writer, const ClassArrays *members, bool is_result) {
  Buffer *out = writer->out;
  buffer_format(out, "    static const XlaCompiledCpuFunction::Array %s[] = {\n",
                is_result ? "results" : "args");
  for (size_t i = 0; i < members->count; i++) {
    const ClassArray *member = &members->items[i];
    const Port *port = member->port;
    bool is_variable = port->kind == PORT_STATE;
    buffer_append_text(out, "        {");
    append_c_string(out, is_variable && is_result ? SPAN("") : port->in_class.name);
    buffer_format(out, ", %" PRId64 ", %zu, ", shape_byte_size(port->shape), member->position);
    if (!is_variable) buffer_append_text(out, "-1, -1},\n");
    else if (is_result) buffer_format(out, "-1, %zu},\n", member->order);
    else
      buffer_format(out, "offsetof(::%s_state, %s), -1},\n", writer->model->program->options->name,
                    port->identifier);
  }
  buffer_append_text(out, members->count ? "    };\n" : "        {}};\n");
}

static void append_static_data(const ClassWriter *writer) {
  Buffer *out = writer->out;
  const char *name = writer->model->program->options->name;
  bool has_state = ports_have_state(writer->model->ports);
  buffer_append_text(out, "  static const XlaCompiledCpuFunction::StaticData& StaticData() {\n");
  append_arrays(writer, &writer->arguments, false);
  append_arrays(writer, &writer->results, true);
  buffer_format(out,
                "    static const XlaCompiledCpuFunction::StaticData data = {\n"
                "        ::%s_invoke, %s, %" PRId64 ", %s,\n"
                "        args, results, %zu, kNumArgs, kNumVariables, %zu, kNumResults};\n"
                "    return data;\n  }\n\n",
                name, has_state ? "ResetState" : "nullptr", writer->model->workspace_bytes,
                has_state ? arena_format(out->arena, "sizeof(::%s_state)", name).data : "0",
                writer->arguments.count, writer->results.count);
}

static void append_class(ClassWriter *writer, Span name) {
  Buffer *out = writer->out;
  buffer_format(
      out,
      "// The base is tfprep's own, also where TensorFlow's headers are included.\n"
      "#define tensorflow ::tfprep_xla_1\n"
      "class %1$s final : public tensorflow::XlaCompiledCpuFunction {\n"
      "#undef tensorflow\n"
      " public:\n"
      "  static constexpr size_t kNumArgs = %2$zu;\n"
      "  static constexpr size_t kNumResults = %3$zu;\n"
      "  static constexpr size_t kNumVariables = %4$zu;\n\n"
      "  %1$s(AllocMode mode = AllocMode::ARGS_VARIABLES_RESULTS_PROFILES_AND_TEMPS)\n"
      "      : XlaCompiledCpuFunction(StaticData(), mode) {}\n"
      "  template <class %1$sMode, %1$sMode = %1$sMode::RESULTS_PROFILES_AND_TEMPS_ONLY>\n"
      "  %1$s(%1$sMode mode) : XlaCompiledCpuFunction(StaticData(), ModeOf(mode)) {}\n\n"
      "  static int64_t ArgSize(int32_t index) {\n"
      "    return static_cast<int64_t>(StaticData().args[index].bytes);\n  }\n\n",
      arena_copy_span(out->arena, name).data, counted(&writer->arguments),
      counted(&writer->results), writer->arguments.in_group[GROUP_VARIABLES]);
  append_static_data(writer);
  append_all_accessors(writer, &writer->arguments, false);
  append_all_accessors(writer, &writer->results, true);
  if (ports_have_state(writer->model->ports))
    buffer_format(out,
                  " private:\n  static void ResetState(void* state) {\n"
                  "    ::%1$s_reset(static_cast< ::%1$s_state*>(state));\n  }\n",
                  writer->model->program->options->name);
  buffer_append_text(out, "};\n\n");
}

static bool has_complex(PortList ports) {
  for (size_t i = 0; i < ports.count; i++)
    if (type_component(ports.items[i].shape->type) != ports.items[i].shape->type) return true;
  return false;
}

void append_cpp_class(Buffer *out, const CompiledModel *model) {
  const Ports *ports = model->ports;
  ClassWriter writer = {out, model, list_members(out->arena, ports->arguments, NULL),
                        .methods = {out->arena}};
  writer.results = list_members(out->arena, ports->results, &writer.arguments);
  buffer_append_text(out, "#ifdef __cplusplus\n\n");
  buffer_append(out, cpp_base_class);
  if (has_complex(ports->arguments) || has_complex(ports->results))
    buffer_append_text(out, "\n#include <complex>\n");
  buffer_append_byte(out, '\n');
  size_t depth = 0;
  Span rest = span_of(model->program->options->cpp_class), scope = next_scope(&rest);
  for (; rest.size; scope = next_scope(&rest), depth++)
    buffer_format(out, "namespace %.*s {\n", SPAN_ARGS(scope));
  append_class(&writer, scope);
  while (depth--) buffer_append_text(out, "}\n");
  buffer_append_text(out, "#endif\n\n");
}
