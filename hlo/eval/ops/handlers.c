// The table of handlers, and what several of them share.
#include "hlo/eval/ops/handlers.h"

#include "hlo/eval/convert.h"

#define NEEDS_A_PEER .refusal = "it needs a host or another device"

// An elementwise opcode needs no row.
static const EvalHandler handlers[HLO_OPCODE_COUNT] = {
    [HLO_ADD_DEPENDENCY] = {eval_identity, PASSES_ON},
    [HLO_AFTER_ALL] = {eval_zeros, PASSES_ON},
    [HLO_ALL_GATHER] = {eval_collective, PASSES_ON},
    [HLO_ALL_GATHER_DONE] = {eval_async_done, PASSES_ON},
    [HLO_ALL_GATHER_START] = {eval_collective_start, PASSES_ON},
    [HLO_ALL_REDUCE] = {eval_collective, PASSES_ON},
    [HLO_ALL_REDUCE_DONE] = {eval_identity, PASSES_ON},
    [HLO_ALL_REDUCE_START] = {eval_collective, PASSES_ON},
    [HLO_ALL_TO_ALL] = {eval_collective, PASSES_ON},
    [HLO_ASYNC_DONE] = {eval_async_done, PASSES_ON},
    [HLO_ASYNC_START] = {eval_async_start, PASSES_ON},
    [HLO_ASYNC_UPDATE] = {eval_identity, PASSES_ON},
    [HLO_BATCH_NORM_GRAD] = {eval_batch_norm_grad},
    [HLO_BATCH_NORM_INFERENCE] = {eval_batch_norm_inference},
    [HLO_BATCH_NORM_TRAINING] = {eval_batch_norm_training},
    [HLO_BITCAST] = {eval_bitcast},
    [HLO_BITCAST_CONVERT] = {eval_bitcast_convert},
    [HLO_BROADCAST] = {eval_broadcast},
    [HLO_CALL] = {eval_call, PASSES_ON},
    [HLO_CHOLESKY] = {eval_cholesky},
    [HLO_COLLECTIVE_BROADCAST] = {eval_collective, PASSES_ON},
    [HLO_COLLECTIVE_PERMUTE] = {eval_collective, PASSES_ON},
    [HLO_COLLECTIVE_PERMUTE_DONE] = {eval_async_done, PASSES_ON},
    [HLO_COLLECTIVE_PERMUTE_START] = {eval_collective_start, PASSES_ON},
    [HLO_CONCATENATE] = {eval_concatenate},
    [HLO_CONDITIONAL] = {eval_conditional, PASSES_ON},
    [HLO_CONSTANT] = {eval_constant, PASSES_ON},
    [HLO_CONVOLUTION] = {eval_convolution},
    [HLO_COPY] = {eval_identity, PASSES_ON},
    [HLO_COPY_DONE] = {eval_copy_done, PASSES_ON},
    [HLO_COPY_START] = {eval_copy_start, PASSES_ON},
    [HLO_CUSTOM_CALL] = {eval_custom_call, PASSES_ON},
    [HLO_DOMAIN] = {eval_identity, PASSES_ON},
    [HLO_DOT] = {eval_dot},
    [HLO_DYNAMIC_RESHAPE] = {eval_dynamic_reshape, PASSES_ON},
    [HLO_DYNAMIC_SLICE] = {eval_dynamic_slice},
    [HLO_DYNAMIC_UPDATE_SLICE] = {eval_dynamic_update_slice, MAKES},
    [HLO_FFT] = {eval_fft},
    [HLO_FUSION] = {eval_call, PASSES_ON},
    [HLO_GATHER] = {eval_gather},
    [HLO_GET_DIMENSION_SIZE] = {eval_get_dimension_size, PASSES_ON},
    [HLO_GET_TUPLE_ELEMENT] = {eval_get_tuple_element, PASSES_ON},
    [HLO_INFEED] = {NEEDS_A_PEER},
    [HLO_IOTA] = {eval_iota},
    [HLO_MAP] = {eval_map},
    [HLO_OPT_BARRIER] = {eval_identity, PASSES_ON},
    [HLO_OUTFEED] = {NEEDS_A_PEER},
    [HLO_PAD] = {eval_pad},
    [HLO_PARAMETER] = {.refusal = "it is only known when the module runs"},
    [HLO_PARTITION_ID] = {eval_device_id, PASSES_ON},
    [HLO_RAGGED_ALL_TO_ALL] = {eval_ragged_all_to_all, MAKES},
    [HLO_RAGGED_DOT] = {eval_ragged_dot},
    [HLO_RECV] = {NEEDS_A_PEER},
    [HLO_RECV_DONE] = {NEEDS_A_PEER},
    [HLO_REDUCE] = {eval_reduce},
    [HLO_REDUCE_SCATTER] = {eval_collective, PASSES_ON},
    [HLO_REDUCE_WINDOW] = {eval_reduce_window},
    [HLO_REPLICA_ID] = {eval_device_id, PASSES_ON},
    [HLO_RESHAPE] = {eval_reshape, MAKES},
    [HLO_REVERSE] = {eval_reverse},
    [HLO_RNG] = {eval_rng},
    [HLO_RNG_BIT_GENERATOR] = {eval_rng_bit_generator},
    [HLO_RNG_GET_AND_UPDATE_STATE] = {eval_rng_get_and_update_state},
    [HLO_SCALED_DOT] = {eval_scaled_dot},
    [HLO_SCAN] = {eval_scan},
    [HLO_SCATTER] = {eval_scatter, MAKES},
    [HLO_SELECT_AND_SCATTER] = {eval_select_and_scatter},
    [HLO_SEND] = {NEEDS_A_PEER},
    [HLO_SEND_DONE] = {NEEDS_A_PEER},
    [HLO_SET_DIMENSION_SIZE] = {eval_set_dimension_size, PASSES_ON},
    [HLO_SLICE] = {eval_slice},
    [HLO_SORT] = {eval_sort},
    [HLO_TOPK] = {eval_topk},
    [HLO_TRANSPOSE] = {eval_transpose},
    [HLO_TRIANGULAR_SOLVE] = {eval_triangular_solve},
    [HLO_TUPLE] = {eval_tuple, PASSES_ON},
    [HLO_WHILE] = {eval_while, PASSES_ON},
};

const EvalHandler *eval_handler(HloOpcode opcode) {
  static const EvalHandler elementwise = {eval_elementwise};
  return handlers[opcode].run || handlers[opcode].refusal ? &handlers[opcode] : &elementwise;
}

bool eval_static(Step *step, const EvalHandler *handler) {
  if (handler->style == MAKES) return handler->run(step);
  step->result = object_new(step_heap(step), step->shape);
  return shape_byte_size(step->shape) == 0 || handler->run(step);
}

Object *step_take_writable(Step *step, size_t index, ElementType type) {
  Array array = step_operand(step, index);
  if (array.type == type) return object_writable(step_heap(step), step_take(step, index));
  Object *converted = object_new_array(step_heap(step), type, array.dims);
  convert_elements(type, converted->array.data, array.type, array.data, array.count);
  return converted;
}

bool step_spend_products(Step *step, size_t sums, size_t terms) {
  enum { PRODUCTS_IN_A_STEP = 256 };
  size_t products;
  if (__builtin_mul_overflow(sums, terms, &products)) products = SIZE_MAX;
  return step_spend(step, products / PRODUCTS_IN_A_STEP);
}

bool step_has_whole_elements(Step *step) {
  Ints precisions = hlo_ints(step->instruction, ATTR_OPERAND_PRECISION);
  return !ints_contain(precisions, PRECISION_PACKED_NIBBLE) ||
         step_refuse(step, "its operands are packed nibbles");
}
