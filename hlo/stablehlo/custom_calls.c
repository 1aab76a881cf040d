// Custom calls: those that stand for plain ops, checks on symbolic dimensions, and the rest.
#include "base/bytewise.h"
#include "base/format/number.h"
#include "hlo/build/movement.h"
#include "hlo/build/reduction.h"
#include "hlo/stablehlo/importer.h"

// The first operand must hold. The message has {0}, {1}, ... for the others.
static Values check_assertion(const Import *import) {
  const StablehloCall *call = import->importer->call;
  require_operands(import, 1, SIZE_MAX);
  if (call && call->skips_assertions) return NO_VALUES;
  if (dims_at(import->builder, known_ints(import, import->operands.items[0], "condition"), 0))
    return NO_VALUES;
  Span rest = mlir_string(import->artifact, op_attribute(import, "error_message"));
  Buffer message = {.arena = import->builder->arena};
  while (rest.size) {
    Span ahead = span_take(span_drop(rest, 1), 8), digits = span_split(&ahead, '}');
    uint64_t index;
    if (rest.data[0] == '{' && parse_uint64(digits, &index) && index < import->operands.count - 1) {
      Ints value = known_ints(import, import->operands.items[index + 1], "operand");
      buffer_append_int(&message, dims_at(import->builder, value, 0));
      rest = span_drop(rest, digits.size + 2);
    } else {
      buffer_append_byte(&message,
                         (char)(rest.data[0] >= ' ' && rest.data[0] <= '~' ? rest.data[0] : ' '));
      rest = span_drop(rest, 1);
    }
  }
  import->importer->current = NULL; // The shapes are at fault, and not this op.
  import->artifact->at = NULL;
  refuse_op(import, "a shape assertion fails: %s", buffer_text(&message));
}

// On a CPU the approximation is exact: a sort by the given comparator, cut short.
static Values import_approximate_top_k(Import *import, bool takes_k) {
  Artifact *artifact = import->artifact;
  size_t count = import->op->result_types.count;
  import->dictionary = op_attribute(import, "mhlo.backend_config");
  require_operands(import, 2 * count + takes_k + !count, SIZE_MAX);
  MlirEntries names = mlir_items(artifact, op_attribute(import, "called_computations"));
  if (names.count != 1 || !count) refuse_op(import, "it must have a result and one comparator");
  int64_t axis = mlir_int(artifact, op_attribute(import, "reduction_dim"));
  int64_t k = dims_at(import->builder, declared_shape(import, 0)->dims, axis);
  if (k == UNBOUNDED_SIZE && takes_k &&
      mlir_int(artifact, op_attribute(import, "aggregate_to_topk")))
    k = dims_at(import->builder, known_ints(import, import->operands.items[2 * count], "k"), 0);
  if (k < 0) refuse_op(import, "nothing gives the length of its result");
  Scope *order = import_reducer(import->importer, NULL, function_named(import, names.items[0]));
  Values sorted = sort((Values){import->operands.items, count}, order, axis);
  Value *results = NEW_ARRAY(import->builder->arena, Value, count);
  for (size_t i = 0; i < count; i++) results[i] = slice_axis(sorted.items[i], axis, 0, k);
  return (Values){results, count};
}

static Values import_plain_op(Import *import, const ChloOp *chlo) {
  const StablehloCall *call = import->importer->call;
  import->row = &chlo->op;
  if (!import->dictionary)
    import->dictionary = mlir_find(import->artifact, import->op->dictionary, "mhlo.attributes");
  if (!call || !hlo_opcode_is(chlo->op.opcode, OPCODE_NEWER)) return import_op(import);
  require_operands(import, 1, 1);
  return untuple(call->expand(chlo->op.opcode, import->operands.items[0]));
}

static bool is_among(Span target, const char *const *names, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (span_is(target, names[i])) return true;
  return false;
}

static _Noreturn void refuse_target(const Import *import, Span target) {
  const char *name = quoted_in(import, target);
  if (span_starts_with(target, SPAN("lapack_")) || span_starts_with(target, SPAN("blas_")))
    refuse_op(import, "%s is a call to LAPACK, which a module cannot hold", name);
  if (span_is(target, "tf.call_tf_function"))
    refuse_op(import, "%s is a call back into TensorFlow, which a module cannot hold", name);
  if (span_contains(target, SPAN("python")))
    refuse_op(import, "%s is a call back into Python, which a module cannot hold", name);
  refuse_op(import, "the target %s is not supported", name);
}

// Whether HLO's custom-call, with a target and a string, says all that the op does.
static bool is_simple(const Import *import, Span target) {
  static const char *const lists[] = {"called_computations", "operand_layouts",
                                      "output_operand_aliases", "result_layouts"};
  for (size_t i = 0; i < COUNT_OF(lists); i++)
    if (mlir_items(import->artifact, op_attribute(import, lists[i])).count) return false;
  return is_utf8(target) &&
         mlir_is_string(import->artifact, op_attribute(import, "backend_config")) &&
         !mlir_find(import->artifact, import->op->dictionary, "mhlo.backend_config") &&
         !mlir_find(import->artifact, import->op->dictionary, "tf.backend_config");
}

Values import_custom_call(Import *import) {
  // These only say where a value should lie.
  static const char *const placements[] = {"Sharding", "LayoutConstraint", "MoveToHost",
                                           "MoveToDevice", "annotate_device_placement"};
  if (import->row->opcode != HLO_CUSTOM_CALL) // A composite that names a plain op.
    return import_plain_op(
        import, chlo_op_called(mlir_string(import->artifact, op_attribute(import, "name"))));
  Span target = mlir_string(import->artifact, op_attribute(import, "call_target_name"));
  const ChloOp *chlo = chlo_op_called(target);
  if (chlo) return import_plain_op(import, chlo);
  if (span_is(target, "shape_assertion")) return check_assertion(import);
  if (span_is(target, "ApproxTopK")) return import_approximate_top_k(import, false);
  if (span_is(target, "stablehlo.dynamic_approx_top_k"))
    return import_approximate_top_k(import, true);
  if (is_among(target, placements, COUNT_OF(placements))) {
    require_operands(import, 1, 2); // A second gives the result's shape.
    import->operands.count = 1;
    bool stays =
        is_simple(import, target) && (!import->importer->call || span_is(target, "Sharding"));
    return stays ? import_as_instruction(import, shape_of(import->operands.items[0]))
                 : import->operands;
  }
  if (import->importer->call || !is_simple(import, target)) refuse_target(import, target);
  return import_as_instruction(import, declared_results(import));
}
