// The ops of TensorFlow 1 control flow only pass values on. Where and whether their consumers run
// is decided in tf2xla/flow/, which also lowers each Merge that has several inputs.
#include "tf2xla/lower/rule.h"

static void lower_pass_on(Lowering *op) {
  for (size_t i = 0; i < op->output_count; i++) op->outputs[i] = op->inputs[0];
}

static void lower_switch(Lowering *op) {
  input_of_rank(op, 1, 0);
  lower_pass_on(op);
}

static void lower_single_merge(Lowering *op) {
  op->outputs[0] = op->inputs[0];
  set_output(op, 1, scalar(op->builder, TYPE_S32, 0));
}

static void lower_loop_condition(Lowering *op) { set_output(op, 0, input_of_rank(op, 0, 0)); }

const LoweringRule dataflow_rules[] = {
    {"Enter", lower_pass_on, ANY_TYPE},
    {"Exit", lower_pass_on, ANY_TYPE},
    {"LoopCond", lower_loop_condition},
    {"Merge", lower_single_merge, ANY_TYPE},
    {"NextIteration", lower_pass_on, ANY_TYPE},
    {"RefEnter", lower_pass_on, ANY_TYPE},
    {"RefExit", lower_pass_on, ANY_TYPE},
    {"RefMerge", lower_single_merge, ANY_TYPE},
    {"RefNextIteration", lower_pass_on, ANY_TYPE},
    {"RefSwitch", lower_switch, ANY_TYPE},
    {"Switch", lower_switch, ANY_TYPE},
    {"_SwitchN", lower_switch, ANY_TYPE},
    {0},
};
