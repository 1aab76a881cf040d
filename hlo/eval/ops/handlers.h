// The handler for each opcode. handlers.c holds the table, and each family has a file.
#ifndef TFPREP_HLO_EVAL_OPS_HANDLERS_H
#define TFPREP_HLO_EVAL_OPS_HANDLERS_H

#include "hlo/eval/machine.h"

// Returns false if the machine has stopped.
typedef bool Evaluate(Step *step);

typedef enum {
  FILLS,     // Finds zeros in `step->result`, and is not called if that has no elements.
  MAKES,     // Sets `step->result` to a value of `step->shape`.
  PASSES_ON, // Sets `step->result` from values that exist, dynamic sizes and all.
} RuleStyle;

typedef struct {
  Evaluate *run;
  RuleStyle style;
  const char *refusal; // Why there is no `run`.
} EvalHandler;

const EvalHandler *eval_handler(HloOpcode opcode);

// Runs a handler that FILLS or MAKES, with every element of its operands in use.
bool eval_static(Step *step, const EvalHandler *handler);

// Takes over an operand, to be changed in place into a result of this type.
Object *step_take_writable(Step *step, size_t index, ElementType type);
// Spends the steps for `sums` sums of `terms` products each.
bool step_spend_products(Step *step, size_t sums, size_t terms);
// Refuses a product whose operands hold two numbers in each byte.
bool step_has_whole_elements(Step *step);

// A PASSES_ON handler's last word; `result` is NULL if a call failed.
static inline bool step_give(Step *step, Object *result) {
  step->result = result;
  return result != NULL;
}

// control.c
Evaluate eval_call, eval_conditional, eval_constant, eval_get_tuple_element, eval_identity,
    eval_scan, eval_tuple, eval_while, eval_zeros;
// convolution.c
Evaluate eval_convolution;
// devices.c
Evaluate eval_async_done, eval_async_start, eval_collective, eval_collective_start, eval_copy_done,
    eval_copy_start, eval_custom_call, eval_device_id, eval_ragged_all_to_all;
// dot.c
Evaluate eval_dot, eval_ragged_dot, eval_scaled_dot;
// ../dynamic.c
Evaluate eval_dynamic_reshape, eval_get_dimension_size, eval_set_dimension_size;
// ../elementwise/elementwise.c
Evaluate eval_elementwise;
// fft.c
Evaluate eval_fft;
// indexing.c
Evaluate eval_gather, eval_scatter;
// movement.c
Evaluate eval_bitcast, eval_bitcast_convert, eval_broadcast, eval_concatenate, eval_dynamic_slice,
    eval_dynamic_update_slice, eval_iota, eval_pad, eval_reshape, eval_reverse, eval_slice,
    eval_transpose;
// normalization.c
Evaluate eval_batch_norm_grad, eval_batch_norm_inference, eval_batch_norm_training;
// random.c
Evaluate eval_rng, eval_rng_bit_generator, eval_rng_get_and_update_state;
// reduction.c
Evaluate eval_map, eval_reduce, eval_reduce_window, eval_select_and_scatter;
// sort.c
Evaluate eval_sort, eval_topk;
// triangular.c
Evaluate eval_cholesky, eval_triangular_solve;

#endif
