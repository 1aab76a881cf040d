// The header of a compiled model, for C and C++.
#include <inttypes.h>

#include "aot/c/expression.h"
#include "aot/c/interface.h"
#include "aot/c/text.h"
#include "aot/cpp/class.h"

static const char *name_of(const CompiledModel *model) { return model->program->options->name; }

static const char *capitals(Arena *arena, const char *text) {
  char *copy = arena_copy(arena, text, strlen(text) + 1);
  for (char *c = copy; *c; c++)
    if (is_letter(*c)) *c &= ~0x20;
  return copy;
}

// A complex number is a pair of these.
static const char *public_type(const Port *port) {
  return scalar_type(type_component(port->shape->type));
}

// For an array of that type. C has no empty ones.
static int64_t public_length(const Port *port) {
  int64_t length =
      shape_byte_size(port->shape) / (int64_t)type_size(type_component(port->shape->type));
  return length ? length : 1;
}

static void append_leading_parameters(Buffer *out, const CompiledModel *model,
                                      const char *function) {
  buffer_format(out, "%s %s_%s(void *workspace%s", takes_weights(model) ? "int" : "void",
                name_of(model), function, takes_weights(model) ? ", const void *weights_file" : "");
}

static void append_port_parameters(Buffer *out, PortList ports, const char *qualifier,
                                   const char *separator) {
  for (size_t i = 0; i < ports.count; i++)
    if (ports.items[i].kind != PORT_STATE)
      buffer_format(out, "%s%s%s *%s", separator, qualifier, public_type(&ports.items[i]),
                    ports.items[i].identifier);
}

static void append_named_parameters(Buffer *out, const CompiledModel *model) {
  const Ports *ports = model->ports;
  const char *separator = ports->arguments.count + ports->results.count > 3 ? ",\n    " : ", ";
  if (ports_have_state(ports)) buffer_format(out, ", %s_state *state", name_of(model));
  append_port_parameters(out, ports->arguments, "const ", separator);
  append_port_parameters(out, ports->results, "", separator);
  buffer_append_byte(out, ')');
}

void append_run_signature(Buffer *out, const CompiledModel *model) {
  append_leading_parameters(out, model, "run");
  append_named_parameters(out, model);
}

void append_run_batch_signature(Buffer *out, const CompiledModel *model) {
  append_leading_parameters(out, model, "run_batch");
  buffer_append_text(out, ", size_t rows");
  append_named_parameters(out, model);
}

void append_invoke_signature(Buffer *out, const CompiledModel *model) {
  append_leading_parameters(out, model, "invoke");
  buffer_append_text(out, ", const void *const *arguments, void *const *results)");
}

void append_reset_signature(Buffer *out, const CompiledModel *model) {
  buffer_format(out,
                takes_weights(model) ? "int %1$s_reset(%1$s_state *state, const void *weights_file)"
                                     : "void %1$s_reset(%1$s_state *state)",
                name_of(model));
}

void append_self_test_signature(Buffer *out, const CompiledModel *model) {
  buffer_format(out, "int %s_self_test(void *workspace%s)", name_of(model),
                takes_weights(model) ? ", const void *weights_file" : "");
}

static void append_example_arrays(Buffer *out, PortList ports, Buffer *call) {
  for (size_t i = 0; i < ports.count; i++) {
    const Port *port = &ports.items[i];
    if (port->kind == PORT_STATE) continue;
    buffer_format(out, "//   static %s %s[%" PRId64 "];\n", public_type(port), port->identifier,
                  public_length(port));
    buffer_format(call, ", %s", port->identifier);
  }
}

static void append_example(Buffer *out, const CompiledModel *model,
                           const FinishedWeights *weights) {
  const char *name = name_of(model), *stem = model->program->options->file_stem;
  const char *file = takes_weights(model) ? ", weights_file" : "";
  bool has_state = ports_have_state(model->ports);
  Buffer call = {.arena = out->arena};
  buffer_format(out, "//\n//   static char workspace[%s_WORKSPACE_BYTES];\n",
                capitals(out->arena, name));
  append_example_arrays(out, model->ports->arguments, &call);
  append_example_arrays(out, model->ports->results, &call);
  if (has_state)
    buffer_format(out, "//   static %s_state state;\n//   %s_reset(&state%s);\n", name, name, file);
  buffer_format(out, "//   %s_run(workspace%s%s%s);\n//\n", name, file, has_state ? ", &state" : "",
                buffer_text(&call));
  buffer_format(out, "// Build with: cc -O2%s%s main.c %s.c -lm\n",
                model->program->options->threads > 1 ? " -fopenmp" : "",
                weights->form == WEIGHTS_FILE ? " -I FOLDER_OF_THESE_FILES" : "", stem);
}

static void append_port_macros(Buffer *out, const CompiledModel *model, const Port *port,
                               size_t index, bool is_result) {
  const char *stem = capitals(
      out->arena, arena_format(out->arena, "%s_%s", name_of(model), port->identifier).data);
  if (is_result && port->kind == PORT_STATE) return;
  buffer_format(out, "// %s %zu is ", is_result ? "Result" : "Argument", index);
  append_c_string(out, port->label);
  buffer_format(out, ", %s%s.\n#define %s_NAME ", shape_string(out->arena, port->shape),
                port->kind == PORT_STATE ? ", a variable" : "", stem);
  append_c_string(out, port->label);
  buffer_format(out,
                "\n#define %1$s_INDEX %2$zu\n#define %1$s_TYPE %3$s\n#define %1$s_RANK %4$zu\n",
                stem, index, public_type(port), shape_rank(port->shape));
  for (size_t axis = 0; axis < shape_rank(port->shape); axis++)
    buffer_format(out, "#define %s_DIM%zu %" PRId64 "\n", stem, axis, shape_dim(port->shape, axis));
  if (port->row_length)
    buffer_format(out, "#define %s_PER_ROW %" PRId64 "\n", stem, port->row_length);
  buffer_format(out, "#define %s_COUNT %" PRId64 "\n#define %s_BYTES %" PRId64 "\n\n", stem,
                shape_element_count(port->shape), stem, shape_byte_size(port->shape));
}

static void append_tables(Buffer *out, const CompiledModel *model) {
  size_t longest_label = 0, highest_rank = 1;
  const PortList lists[] = {model->ports->arguments, model->ports->results};
  for (size_t side = 0; side < COUNT_OF(lists); side++) {
    for (size_t i = 0; i < lists[side].count; i++) {
      const Port *port = &lists[side].items[i];
      append_port_macros(out, model, port, i, side);
      if (port->label.size > longest_label) longest_label = port->label.size;
      if (shape_rank(port->shape) > highest_rank) highest_rank = shape_rank(port->shape);
    }
  }
  buffer_format(
      out,
      "// The same as tables, in the order of %1$s_invoke. A row with no type ends each.\n"
      "typedef struct %1$s_array {\n"
      "  char name[%2$zu];\n"
      "  char type[16]; // As HLO writes it, such as \"f32\".\n"
      "  int rank;\n"
      "  int64_t dims[%3$zu];\n"
      "  int64_t bytes;\n"
      "} %1$s_array;\n\n"
      "extern const %1$s_array %1$s_arguments[%4$zu], %1$s_results[%5$zu];\n\n",
      name_of(model), longest_label + 1, highest_rank, lists[0].count + 1, lists[1].count + 1);
}

static void append_state(Buffer *out, const CompiledModel *model) {
  buffer_format(
      out, "// The variables, which last from one call to the next.\ntypedef struct %s_state {\n",
      name_of(model));
  for (size_t i = 0; i < model->ports->arguments.count; i++) {
    const Port *port = &model->ports->arguments.items[i];
    if (port->kind == PORT_STATE)
      buffer_format(out, "  %s %s[%" PRId64 "];\n", public_type(port), port->identifier,
                    public_length(port));
  }
  buffer_format(
      out, "} %s_state;\n\n// Sets each variable to its saved value, or to zeros if it has none.\n",
      name_of(model));
  append_reset_signature(out, model);
  buffer_append_text(out, ";\n\n");
}

static void append_run_batch(Buffer *out, const CompiledModel *model) {
  buffer_format(out, "// For any number of rows, where the functions above take %" PRId64 ".",
                model->ports->batches.items[0].rows);
  buffer_append_text(out, " It works in batches of ");
  for (size_t i = 0; i < model->batches.count; i++)
    buffer_format(out, "%s%" PRId64, i ? ", " : "", model->batches.items[i].rows);
  buffer_append_text(out, ".\n// An array with a _PER_ROW macro has that many elements for each "
                          "row. Any other is passed whole.\n");
  append_run_batch_signature(out, model);
  buffer_append_text(out, ";\n\n");
}

static void append_functions(Buffer *out, const CompiledModel *model) {
  const AotOptions *options = model->program->options;
  if (takes_weights(model))
    buffer_format(
        out,
        "// `weights_file` is the content of %s.weights, aligned to 8 bytes, or for speed to 64.\n"
        "// Each function that takes it returns -1, having done nothing, if it is any other file.\n"
        "// This one also checks its length, and else returns 0.\n"
        "int %s_check_weights(const void *weights_file, size_t bytes);\n\n",
        options->file_stem, options->name);
  if (ports_have_state(model->ports)) append_state(out, model);
  buffer_append_text(
      out, "// Arrays are dense and row-major, and a result must not overlap another array. The\n"
           "// workspace may hold anything and have any alignment. Calls that each have their own\n"
           "// may run at once.\n");
  append_run_signature(out, model);
  buffer_append_text(out, ";\n\n// The same, by position. A variable's result may be the same "
                          "pointer as its argument.\n");
  append_invoke_signature(out, model);
  buffer_append_text(out, ";\n\n");
  if (model->batches.count) append_run_batch(out, model);
  if (options->self_test) {
    buffer_append_text(out, "// Runs a built-in input. Returns 0 if all is right, or else 1 + the "
                            "index of a wrong result.\n");
    append_self_test_signature(out, model);
    buffer_append_text(out, ";\n\n");
  }
  if (options->profile)
    buffer_format(
        out,
        "// Prints each kernel's time since the last report. The timers are global, so make one\n"
        "// call at a time.\nvoid %s_profile_report(FILE *file);\n\n",
        options->name);
}

void append_header(Buffer *out, const CompiledModel *model, const FinishedWeights *weights) {
  const char *prefix = capitals(out->arena, name_of(model));
  append_notice(out, "The interface of a compiled model");
  if (!model->program->options->becomes_object) append_example(out, model, weights);
  buffer_format(out,
                "#ifndef TFPREP_MODEL_%1$s\n#define TFPREP_MODEL_%1$s\n\n"
                "#include <stddef.h>\n#include <stdint.h>\n%2$s\n"
                "#ifdef __cplusplus\nextern \"C\" {\n#endif\n\n",
                name_of(model), model->program->options->profile ? "#include <stdio.h>\n" : "");
  buffer_format(out, "#define %s_WORKSPACE_BYTES %" PRId64 "\n", prefix, model->workspace_bytes);
  buffer_format(out, "#define %s_WEIGHTS_BYTES %zu\n", prefix, weights->bytes.size);
  buffer_format(out, "#define %s_ARGUMENT_COUNT %zu\n#define %s_RESULT_COUNT %zu\n\n", prefix,
                model->ports->arguments.count, prefix, model->ports->results.count);
  append_tables(out, model);
  append_functions(out, model);
  buffer_append_text(out, "#ifdef __cplusplus\n}\n#endif\n\n");
  if (model->program->options->cpp_class) append_cpp_class(out, model);
  buffer_append_text(out, "#endif\n");
}
