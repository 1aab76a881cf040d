// NAME_self_test: made-up arguments and the evaluator's results for them, kept with the weights.
#include <inttypes.h>
#include <math.h>

#include "aot/c/expression.h"
#include "aot/c/interface.h"
#include "base/format/number.h"
#include "hlo/eval/eval.h"

// Just under half the digits of the least precise type that the module computes in. That is far
// more than a change in the order of sums makes, and far less than a miscompilation does.
static double tolerance_of(const HloModule *module) {
  int least_bits = element_types[TYPE_F64].mantissa_bits;
  for (size_t c = 0; c < module->computations.count; c++) {
    const HloComputation *computation = module->computations.items[c];
    for (size_t i = 0; i < computation->instructions.count; i++) {
      const HloInstruction *instruction = computation->instructions.items[i];
      ElementType type = type_component(instruction->shape->type);
      bool is_given = instruction->opcode == HLO_CONSTANT || instruction->opcode == HLO_PARAMETER;
      if (type_is(type, KIND_FLOAT) && !is_given && element_types[type].mantissa_bits < least_bits)
        least_bits = element_types[type].mantissa_bits;
    }
  }
  return ldexp(1, 1 - least_bits / 2);
}

// The mean size of the finite elements: an element near zero may be off by a share of this.
static double typical_size(ElementType part, const uint8_t *parts, size_t count) {
  double mean = 0;
  for (size_t i = 0; i < count; i++) {
    double size = fabs(element_load_double(part, parts + i * type_size(part)));
    if (isfinite(size)) mean += size / (double)count;
  }
  return mean;
}

// A result with rows is to repeat the expected rows, as the arguments do.
static void append_comparison(Buffer *out, Weights *weights, const Literal *expected, size_t index,
                              int64_t row_bytes, double tolerance) {
  ElementType part = type_component(expected->shape->type);
  bool is_float = type_is(part, KIND_FLOAT);
  size_t unit = is_float ? type_size(part) : 1, count = literal_byte_size(expected) / unit;
  if (!count) return;
  if (row_bytes)
    buffer_format(out, "  for (size_t i = 0; i < rows * %zu; i++) {\n", (size_t)row_bytes / unit);
  else buffer_format(out, "  for (size_t i = 0; i < %zu; i++) {\n", count);
  buffer_format(out, "    const %s *found = results[%zu], *expected = WEIGHTS(%" PRId64 ");\n",
                is_float ? scalar_type(part) : "unsigned char", index,
                weights_literal_offset(weights, expected));
  const char *wanted =
      row_bytes ? arena_format(out->arena, "expected[i %% %zu]", count).data : "expected[i]";
  if (!is_float) {
    buffer_format(out, "    if (found[i] != %s) return %zu;\n  }\n", wanted, index + 1);
    return;
  }
  buffer_format(out, "    if (!rt_is_near(%s, %s, ",
                scalar_convert(out->arena, TYPE_F64, part, "found[i]"),
                scalar_convert(out->arena, TYPE_F64, part, wanted));
  buffer_append_double(out, tolerance);
  buffer_append_text(out, ", ");
  double typical = typical_size(part, expected->data, count);
  buffer_format(out, "%s)) return %zu;\n  }\n", scalar_literal(out->arena, TYPE_F64, &typical),
                index + 1);
}

// Room in the workspace for an array at the largest batch size.
static const char *reserve(CompiledModel *model, const Port *port, const Literal *array) {
  return reserve_workspace(model, port->row_length
                                      ? port_row_bytes(port) * model->batches.items[0].rows
                                      : (int64_t)literal_byte_size(array));
}

static void append_lists(Buffer *out, CompiledModel *model, Literals arguments, Literals expected) {
  const char **items = NEW_ARRAY(out->arena, const char *, arguments.count + expected.count);
  for (size_t i = 0; i < arguments.count; i++) {
    const Port *port = &model->ports->arguments.items[i];
    int64_t offset = weights_literal_offset(model->program->weights, arguments.items[i]);
    items[i] = arena_format(out->arena, "WEIGHTS(%" PRId64 ")", offset).data;
    if (port->row_length)
      items[i] = arena_format(out->arena, "rt_repeat(%s, rows * %" PRId64 ", %s, %zu)",
                              reserve(model, port, arguments.items[i]), port_row_bytes(port),
                              items[i], literal_byte_size(arguments.items[i]))
                     .data;
  }
  append_pointer_list(out, model, "const void *", "arguments", items, arguments.count);
  for (size_t i = 0; i < expected.count; i++)
    items[i] = reserve(model, &model->ports->results.items[i], expected.items[i]);
  append_pointer_list(out, model, "void *", "results", items, expected.count);
  if (model->batches.count)
    append_pointer_list(out, model, "void *", "next_results", items, expected.count);
}

// Each size is run, and then a single row, which may be too few for any.
static void append_test_of_each_size(Buffer *out, const CompiledModel *model) {
  append_self_test_signature(out, model);
  append_weights_prologue(out, model);
  buffer_append_text(out, "  int wrong = 0;\n");
  const char *test = "  if (!wrong) wrong = test_rows(workspace, weights, ";
  for (size_t i = 0; i < model->batches.count; i++)
    buffer_format(out, "%s%" PRId64 ");\n", test, model->batches.items[i].rows);
  if (vec_last(&model->batches).rows > 1) buffer_format(out, "%s1);\n", test);
  buffer_append_text(out, "  return wrong;\n}\n\n");
}

bool append_self_test(Buffer *out, CompiledModel *model, const HloModule *module) {
  Arena *arena = model->program->arena;
  RunRequest request = {0};
  Literals expected;
  if (!hlo_add_random_arguments(arena, module, 1, &request.arguments) ||
      !hlo_run(arena, module, request, &expected))
    return false;
  if (model->batches.count) {
    buffer_append_text(
        out,
        "static int test_rows(void *workspace, const unsigned char *weights, size_t rows) {\n");
    append_lists(out, model, request.arguments, expected);
    buffer_append_text(out, "  run_rows(workspace, weights, rows, arguments, next_results);\n");
  } else {
    append_self_test_signature(out, model);
    append_weights_prologue(out, model);
    append_lists(out, model, request.arguments, expected);
    buffer_format(out, "  (void)weights;\n  %s_invoke(workspace, %sarguments, results);\n",
                  model->program->options->name, takes_weights(model) ? "weights_file, " : "");
  }
  double tolerance = tolerance_of(module);
  for (size_t i = 0; i < expected.count; i++)
    append_comparison(out, model->program->weights, expected.items[i], i,
                      port_row_bytes(&model->ports->results.items[i]), tolerance);
  buffer_append_text(out, "  (void)results;\n  return 0;\n}\n\n");
  if (model->batches.count) append_test_of_each_size(out, model);
  return true;
}
