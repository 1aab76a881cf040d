// NAME_self_test: made-up arguments and the evaluator's results for them, kept with the weights.
#include <inttypes.h>
#include <math.h>

#include "aot/c/expression.h"
#include "aot/c/interface.h"
#include "base/format/number.h"
#include "hlo/eval/eval.h"

// Just under half the digits of the least precise type that the module computes in. That is far
// more than a change in the order of sums makes, and far less than a fault does.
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

static void append_comparison(Buffer *out, Weights *weights, const Literal *expected, size_t index,
                              double tolerance) {
  ElementType part = type_component(expected->shape->type);
  int64_t offset = weights_literal_offset(weights, expected);
  size_t bytes = literal_byte_size(expected), count = bytes / type_size(part);
  if (!bytes) return;
  if (!type_is(part, KIND_FLOAT)) {
    buffer_format(out, "  if (memcmp(results[%zu], WEIGHTS(%" PRId64 "), %zu) != 0) return %zu;\n",
                  index, offset, bytes, index + 1);
    return;
  }
  buffer_format(out,
                "  for (size_t i = 0; i < %1$zu; i++) {\n"
                "    const %2$s *found = results[%3$zu], *expected = WEIGHTS(%4$" PRId64 ");\n"
                "    if (!rt_is_near(%5$s, %6$s, ",
                count, scalar_type(part), index, offset,
                scalar_convert(out->arena, TYPE_F64, part, "found[i]"),
                scalar_convert(out->arena, TYPE_F64, part, "expected[i]"));
  buffer_append_double(out, tolerance);
  buffer_append_text(out, ", ");
  double typical = typical_size(part, expected->data, count);
  buffer_format(out, "%s)) return %zu;\n  }\n", scalar_literal(out->arena, TYPE_F64, &typical),
                index + 1);
}

bool append_self_test(Buffer *out, CompiledModel *model, const HloModule *module) {
  Weights *weights = model->program->weights;
  Arena *arena = model->program->arena;
  RunRequest request = {0};
  Literals expected;
  if (!hlo_add_random_arguments(arena, module, 1, &request.arguments) ||
      !hlo_run(arena, module, request, &expected))
    return false;
  append_self_test_signature(out, model);
  append_weights_prologue(out, model);
  buffer_append_text(out, "  (void)weights;\n  const void *const arguments[] = {");
  for (size_t i = 0; i < request.arguments.count; i++)
    buffer_format(out, "WEIGHTS(%" PRId64 "), ",
                  weights_literal_offset(weights, request.arguments.items[i]));
  buffer_append_text(out, "0};\n  void *const results[] = {");
  for (size_t i = 0; i < expected.count; i++) {
    buffer_format(out, "rt_align(workspace) + %" PRId64 ", ",
                  model->workspace_bytes - WORKSPACE_ALIGNMENT);
    model->workspace_bytes +=
        ((int64_t)literal_byte_size(expected.items[i]) + WORKSPACE_ALIGNMENT - 1) &
        -(int64_t)WORKSPACE_ALIGNMENT;
  }
  buffer_format(out, "0};\n  %s_invoke(workspace, %sarguments, results);\n",
                model->program->options->name, takes_weights(model) ? "weights_file, " : "");
  double tolerance = tolerance_of(module);
  for (size_t i = 0; i < expected.count; i++)
    append_comparison(out, weights, expected.items[i], i, tolerance);
  buffer_append_text(out, "  return 0;\n}\n\n");
  return true;
}
