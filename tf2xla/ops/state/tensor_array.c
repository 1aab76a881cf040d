// TensorArrays and stacks, the resources that TensorFlow 1 loops collect their values in. An
// array's "flow" is a scalar whose only purpose is to order its ops.
#include "tf2xla/ops/state/sequence.h"

static Sequence array_input(Lowering *op) {
  Store *array = store_input(op, 0, STORE_ARRAY);
  bool is_gradient = op->inputs[0].is_gradient;
  return (Sequence){op, array, is_gradient ? &array->gradient : &array->contents, is_gradient};
}

// A gradient has the length that its array has come to.
static bool grows(Sequence array) { return (array.store->flags & STORE_GROWS) && !array.adds; }

static void set_flow(Lowering *op, size_t index) {
  if (index < op->output_count) set_output(op, index, scalar(op->builder, TYPE_F32, 0));
}

// The value of the flow that comes in goes out, so a loop sees that it does not change.
static void pass_flow(Lowering *op) { set_output(op, 0, input(op, op->input_count - 1)); }

static void lower_new(Lowering *op) {
  Store array = {.kind = STORE_ARRAY,
                 .type = type_attr(op, "dtype"),
                 .element_shape = shape_attr(op, "element_shape"),
                 .flags = bool_attr(op, "dynamic_size") ? STORE_GROWS : 0,
                 .gradient_source = NEW(op->arena, Span)};
  set_store_output(op, 0, sequence_new(op, array, extent_input(op, 0)));
  set_flow(op, 1);
}

static void lower_gradient(Lowering *op) {
  Sequence array = array_input(op);
  Span source = string_attr(op, "source"), *held = array.store->gradient_source;
  require(op, !array.adds, "it takes the gradient of an array's gradient");
  require(op, !held->size || span_equal(*held, source),
          "an array can have one gradient, but this has both %s and %s",
          quoted(op->graph->context, *held), quoted(op->graph->context, source));
  *held = source;
  op->outputs[0] = (Datum){.store = array.store, .is_gradient = true};
  set_flow(op, 1);
}

static void lower_read(Lowering *op) {
  set_bounded_output(op, 0, sequence_read(array_input(op), input(op, 1), UNKNOWN_SHAPE));
}

static void lower_gather(Lowering *op) {
  Bounded indices = ranked_input(op, 1, 1);
  set_bounded_output(op, 0,
                     sequence_gather(array_input(op), indices, shape_attr(op, "element_shape")));
}

static void lower_pack(Lowering *op) {
  Sequence array = array_input(op);
  set_bounded_output(
      op, 0, sequence_first(array, sequence_length(array), shape_attr(op, "element_shape")));
}

// With no elements, the result is empty along an axis whose size nothing needs to give.
static void lower_concat(Lowering *op) {
  Sequence array = array_input(op);
  TensorShape declared = UNKNOWN_SHAPE, rest = shape_attr(op, "element_shape_except0");
  if (!array.store->capacity && !rest.unknown_rank && array.store->element_shape.unknown_rank)
    declared = (TensorShape){dims_insert(op->builder, (Ints){rest.dims, rest.rank}, 0, 0).items,
                             rest.rank + 1};
  sequence_concatenate(array, declared);
}

static void lower_size(Lowering *op) { set_output(op, 0, sequence_size(array_input(op))); }

static void lower_write(Lowering *op) {
  Sequence array = array_input(op);
  sequence_write(array, input(op, 1), bounded_input(op, 2), grows(array));
  pass_flow(op);
}

static void lower_scatter(Lowering *op) {
  Sequence array = array_input(op);
  sequence_scatter(array, ranked_input(op, 1, 1), ranked_input(op, 2, -1), grows(array));
  pass_flow(op);
}

static void lower_unpack(Lowering *op) {
  Sequence array = array_input(op);
  sequence_unstack(array, ranked_input(op, 1, -1), grows(array));
  pass_flow(op);
}

static void lower_split(Lowering *op) {
  Sequence array = array_input(op);
  sequence_unstack(array, (Bounded){split_input_evenly(op, 1, 2)}, grows(array));
  pass_flow(op);
}

static void lower_close(Lowering *op) { store_input(op, 0, (StoreKind)op->rule->variant); }

static void lower_new_stack(Lowering *op) {
  int64_t most = op->input_count && fold(input(op, 0), NULL) ? int_input(op, 0) : -1;
  Store stack = {.kind = STORE_STACK,
                 .type = type_attr(op, "elem_type"),
                 .element_shape = UNKNOWN_SHAPE,
                 .flags = STORE_COUNTED};
  set_store_output(op, 0, sequence_new(op, stack, (Extent){most < 0 ? -1 : most}));
}

static Sequence stack_input(Lowering *op) {
  Store *stack = store_input(op, 0, STORE_STACK);
  return (Sequence){op, stack, &stack->contents};
}

static void lower_push(Lowering *op) {
  sequence_push(stack_input(op), op->inputs[1]);
  set_bounded_output(op, 0, bounded_input(op, 1));
}

static void lower_pop(Lowering *op) {
  set_bounded_output(op, 0, sequence_pop(stack_input(op), UNKNOWN_SHAPE));
}

const LoweringRule tensor_array_rules[] = {
    {"Stack", lower_new_stack},
    {"StackClose", lower_close, .variant = STORE_STACK},
    {"StackCloseV2", lower_close, .variant = STORE_STACK},
    {"StackPop", lower_pop},
    {"StackPopV2", lower_pop},
    {"StackPush", lower_push},
    {"StackPushV2", lower_push},
    {"StackV2", lower_new_stack},
    {"TensorArray", lower_new},
    {"TensorArrayClose", lower_close, .variant = STORE_ARRAY},
    {"TensorArrayCloseV2", lower_close, .variant = STORE_ARRAY},
    {"TensorArrayCloseV3", lower_close, .variant = STORE_ARRAY},
    {"TensorArrayConcat", lower_concat},
    {"TensorArrayConcatV2", lower_concat},
    {"TensorArrayConcatV3", lower_concat},
    {"TensorArrayGather", lower_gather},
    {"TensorArrayGatherV2", lower_gather},
    {"TensorArrayGatherV3", lower_gather},
    {"TensorArrayGrad", lower_gradient},
    {"TensorArrayGradV2", lower_gradient},
    {"TensorArrayGradV3", lower_gradient},
    {"TensorArrayPack", lower_pack},
    {"TensorArrayRead", lower_read},
    {"TensorArrayReadV2", lower_read},
    {"TensorArrayReadV3", lower_read},
    {"TensorArrayScatter", lower_scatter},
    {"TensorArrayScatterV2", lower_scatter},
    {"TensorArrayScatterV3", lower_scatter},
    {"TensorArraySize", lower_size},
    {"TensorArraySizeV2", lower_size},
    {"TensorArraySizeV3", lower_size},
    {"TensorArraySplit", lower_split},
    {"TensorArraySplitV2", lower_split},
    {"TensorArraySplitV3", lower_split},
    {"TensorArrayUnpack", lower_unpack},
    {"TensorArrayV2", lower_new},
    {"TensorArrayV3", lower_new},
    {"TensorArrayWrite", lower_write},
    {"TensorArrayWriteV2", lower_write},
    {"TensorArrayWriteV3", lower_write},
    {0},
};
