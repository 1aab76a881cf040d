// Finds what cannot be compiled: all that the evaluator would refuse if a run reached it, and what
// a reducer or a comparator may not hold.
#include "aot/expand/expand.h"
#include "aot/expand/rules.h"
#include "base/limits.h"
#include "hlo/analysis/liveness.h"
#include "hlo/eval/elementwise/elementwise.h"
#include "hlo/eval/ops/devices.h"
#include "hlo/ir/metadata.h"

void report_uncompilable(Context *context, const HloInstruction *instruction, const char *reason) {
  Span node = hlo_metadata_op_name(instruction->metadata);
  Location where = report_has_room(context, SEVERITY_ERROR)
                       ? hlo_locate(instruction->parent->module, instruction->at)
                       : NOWHERE;
  Diagnostic *error = report_error(
      context, where, "cannot compile the %s %s%s: %s", hlo_opcode_name(instruction->opcode),
      node.size ? "of node " : "", quoted(context, node.size ? node : instruction->name), reason);
  if (instruction->opcode == HLO_CUSTOM_CALL)
    report_hint(context, error, "its target is %s",
                quoted(context, hlo_get(instruction, ATTR_CUSTOM_CALL_TARGET).string));
}

static bool holds_only_data(const Shape *shape) {
  for (size_t i = 0; i < shape->element_count; i++)
    if (!holds_only_data(shape->elements[i])) return false;
  return shape_is_array(shape) || shape_is_tuple(shape) || shape_is_token(shape);
}

static const char *shape_refusal(const Shape *shape) {
  if (!holds_only_data(shape)) return "its value is opaque or a buffer";
  if (shape_is_unbounded(shape)) return "its shape has a dimension with no bound";
  int64_t size = shape_byte_size(shape);
  return size < 0 || size > LIMIT_RUN_BYTES ? "its result is past the limit of 64 GiB" : NULL;
}

static bool is_moderate(int64_t value) { return value >= -INT32_MAX && value <= INT32_MAX; }

static bool has_moderate_window(const HloInstruction *instruction) {
  Window window = hlo_get(instruction, ATTR_WINDOW).window;
  for (size_t i = 0; i < window.count; i++) {
    WindowDimension own = window.items[i];
    if (!is_moderate(own.size) || !is_moderate(own.stride) || !is_moderate(own.padding_low) ||
        !is_moderate(own.padding_high) || !is_moderate(own.base_dilation) ||
        !is_moderate(own.window_dilation))
      return false;
  }
  return true;
}

static bool is_dense(const Shape *shape) {
  return shape_is_array(shape) && !shape->dynamic &&
         (!shape->layout || !shape->layout->tiles.count);
}

static const char *reinterpretation_refusal(const HloInstruction *instruction) {
  const Shape *from = hlo_operand_shape(instruction, 0), *to = instruction->shape;
  if (instruction->opcode == HLO_BITCAST && (!is_dense(from) || !is_dense(to)))
    return "it reinterprets something other than a static array without tiles";
  bool fits = shape_element_count(from) * type_bits(from->type) ==
                  shape_element_count(to) * type_bits(to->type) &&
              (from->type == TYPE_PRED) == (to->type == TYPE_PRED);
  return fits ? NULL : "its operand and its result have different sizes";
}

static const char *state_refusal(const Shape *shape) {
  return shape_is_tuple(shape) && shape->element_count >= 2
             ? NULL
             : "its state is not a tuple of operands and a result";
}

static int64_t row_size(const Shape *shape) {
  return shape_rank(shape) ? shape_element_count(shape) / shape_dim(shape, 0) : 0;
}

static const char *collective_refusal(Arena *scratch, const HloInstruction *instruction) {
  const Shape *result = instruction->shape;
  if (!needs_no_other_device(scratch, instruction)) return "it needs several devices";
  if (!instruction->operand_count) return NULL;
  if (hlo_get(instruction, ATTR_PERMUTE_SLICE_SIZES).lists.count)
    return "it permutes slices in place";
  const Shape *first = hlo_operand_shape(instruction, 0);
  if (instruction->opcode == HLO_RAGGED_ALL_TO_ALL) {
    bool is_empty = shape_element_count(first) <= 0 || shape_element_count(result) <= 0;
    return is_empty || (row_size(first) && row_size(first) == row_size(result))
               ? NULL
               : "its input and its output have different rows";
  }
  if (instruction->opcode == HLO_ALL_GATHER_START ||
      instruction->opcode == HLO_COLLECTIVE_PERMUTE_START) {
    if (state_refusal(result)) return state_refusal(result);
    result = result->elements[1];
  }
  if (result->element_count) result = result->elements[0];
  return shape_is_array(first) && shape_is_array(result) && !ints_equal(first->dims, result->dims)
             ? "it needs several devices"
             : NULL;
}

static const char *product_refusal(const HloInstruction *instruction) {
  if (instruction->opcode == HLO_DOT && instruction->operand_count > 2)
    return "it has a sparse operand";
  for (size_t i = 0; instruction->opcode == HLO_SCALED_DOT && i < 2; i++) {
    size_t rank = shape_rank(hlo_operand_shape(instruction, 2 + i));
    if (rank && rank != shape_rank(hlo_operand_shape(instruction, i)))
      return "a scale does not divide its operand into blocks";
  }
  return ints_contain(hlo_ints(instruction, ATTR_OPERAND_PRECISION), PRECISION_PACKED_NIBBLE)
             ? "its operands are packed nibbles"
             : NULL;
}

static const char *bit_generator_refusal(const HloInstruction *instruction) {
  const Shape *state = hlo_operand_shape(instruction, 0);
  Shapes parts = shape_parts(&instruction->shape);
  bool fits = state->type == TYPE_U64 && shape_rank(state) == 1 &&
              (shape_dim(state, 0) == 2 || shape_dim(state, 0) == 3) &&
              type_is(parts.items[parts.count - 1]->type, KIND_INTEGER | KIND_FLOAT);
  return fits ? NULL : "it needs a state of u64[2] or u64[3], and a result of real numbers";
}

static const char *scan_refusal(const HloInstruction *instruction) {
  Shapes parts = shape_parts(&instruction->shape);
  for (size_t i = 0; i < parts.count; i++)
    if (!shape_is_array(parts.items[i])) return "it must scan over arrays, and carry arrays";
  return NULL;
}

static const char *opcode_refusal(Arena *scratch, const HloInstruction *instruction) {
  switch (instruction->opcode) {
  case HLO_INFEED:
  case HLO_OUTFEED:
  case HLO_RECV:
  case HLO_RECV_DONE:
  case HLO_SEND:
  case HLO_SEND_DONE: return "it needs a host or another device";
  case HLO_PARTITION_ID:
  case HLO_REPLICA_ID: return collective_refusal(scratch, instruction);
  case HLO_CUSTOM_CALL:
    return is_annotation(instruction) ? NULL : "it calls code outside the module";
  case HLO_CONSTANT:
    return literal_is_elided(hlo_literal(instruction)) ? "its values were left out of the module"
                                                       : NULL;
  case HLO_ASYNC_START:
    if (instruction->callees[0]->parameter_count != instruction->operand_count)
      return "it does not start with all of its operands";
    return state_refusal(instruction->shape);
  case HLO_COPY_START: return state_refusal(instruction->shape);
  case HLO_BITCAST:
  case HLO_BITCAST_CONVERT: return reinterpretation_refusal(instruction);
  case HLO_CONVOLUTION:
  case HLO_DOT:
  case HLO_RAGGED_DOT:
  case HLO_SCALED_DOT: return product_refusal(instruction);
  case HLO_RNG_BIT_GENERATOR: return bit_generator_refusal(instruction);
  case HLO_SCAN: return scan_refusal(instruction);
  case HLO_TOPK:
    return type_is(hlo_operand_shape(instruction, 0)->type, KIND_COMPLEX)
               ? "complex numbers have no order"
               : NULL;
  case HLO_COPY: return NULL;
  default: break;
  }
  if (hlo_opcode_is(instruction->opcode, OPCODE_COLLECTIVE))
    return collective_refusal(scratch, instruction);
  return hlo_opcode_is(instruction->opcode, OPCODE_ELEMENTWISE) &&
                 !elementwise_supports(instruction)
             ? "its opcode is not defined for its element type"
             : NULL;
}

// Whether it is, or becomes, a loop or a kernel of the library.
static bool needs_a_kernel(const HloInstruction *instruction) {
  static const bool always[HLO_OPCODE_COUNT] = {[HLO_CHOLESKY] = true,
                                                [HLO_FFT] = true,
                                                [HLO_RAGGED_ALL_TO_ALL] = true,
                                                [HLO_RAGGED_DOT] = true,
                                                [HLO_RNG] = true,
                                                [HLO_RNG_BIT_GENERATOR] = true,
                                                [HLO_RNG_GET_AND_UPDATE_STATE] = true,
                                                [HLO_SCAN] = true,
                                                [HLO_SCATTER] = true,
                                                [HLO_SELECT_AND_SCATTER] = true,
                                                [HLO_SORT] = true,
                                                [HLO_TOPK] = true,
                                                [HLO_TRIANGULAR_SOLVE] = true,
                                                [HLO_WHILE] = true};
  return instruction->opcode == HLO_MAP ? !maps_without_loop(instruction)
                                        : always[instruction->opcode];
}

// What is known of a computation, from its callers or, for `size`, its callees.
typedef struct {
  const bool *live; // NULL if nothing calls it.
  bool is_called, is_scalar;
  int depth;
  size_t size; // With everything inlined, or just past the limit on that.
} Reach;

static bool runs_callees(const HloInstruction *instruction) {
  return !hlo_opcode_is(instruction->opcode, OPCODE_COLLECTIVE) &&
         instruction->opcode != HLO_CUSTOM_CALL;
}

static void reach_callees(Arena *scratch, const HloComputation *computation, Reach *reaches) {
  Reach *own = &reaches[computation->index];
  own->live = hlo_find_live(scratch, computation);
  for (size_t i = 0; i < computation->instructions.count; i++) {
    const HloInstruction *caller = computation->instructions.items[i];
    for (size_t k = 0; own->live[i] && runs_callees(caller) && k < caller->callee_count; k++) {
      Reach *callee = &reaches[caller->callees[k]->index];
      callee->is_called = true;
      callee->is_scalar |= own->is_scalar || applies_to_elements(caller->opcode);
      if (callee->depth <= own->depth) callee->depth = own->depth + 1;
    }
  }
}

static const char *refusal_of(Arena *scratch, const HloInstruction *instruction, Reach *reaches) {
  Reach *own = &reaches[instruction->parent->index];
  size_t size = 1;
  for (size_t k = 0; k < instruction->callee_count; k++)
    size += reaches[instruction->callees[k]->index].size;
  if (own->size <= LIMIT_REDUCER_SIZE) own->size += size;
  if (own->size > LIMIT_REDUCER_SIZE) own->size = LIMIT_REDUCER_SIZE + 1;
  const char *refusal = shape_refusal(instruction->shape);
  if (!refusal) refusal = opcode_refusal(scratch, instruction);
  if (refusal) return refusal;
  if (!has_moderate_window(instruction))
    return "its window has a number past the limit of 2147483647";
  if (own->is_scalar && needs_a_kernel(instruction))
    return "it is inside a reducer, a comparator or a scatter's computation";
  if (applies_to_elements(instruction->opcode) && size > LIMIT_REDUCER_SIZE)
    return "its computation is past the limit of 65536 instructions, with calls inlined";
  if (instruction->callee_count && own->depth == LIMIT_EVAL_DEPTH - 1)
    return "it lies under too many nested calls";
  return NULL;
}

bool aot_check_support(Context *context, const HloModule *module) {
  ReportMark mark = report_mark(context);
  Arena *scratch = arena_new(context);
  Reach *reaches = NEW_ARRAY(scratch, Reach, module->computations.count);
  reaches[module->entry->index].is_called = true;
  for (size_t c = module->computations.count; c-- > 0;)
    if (reaches[c].is_called) reach_callees(scratch, module->computations.items[c], reaches);
  for (size_t c = 0; c < module->computations.count; c++) {
    const HloComputation *computation = module->computations.items[c];
    for (size_t i = 0; reaches[c].is_called && i < computation->instructions.count; i++) {
      const HloInstruction *instruction = computation->instructions.items[i];
      if (!reaches[c].live[i] && instruction->opcode != HLO_PARAMETER) continue;
      const char *refusal = refusal_of(scratch, instruction, reaches);
      if (refusal) report_uncompilable(context, instruction, refusal);
    }
  }
  arena_free(scratch);
  return no_errors_since(context, mark);
}
