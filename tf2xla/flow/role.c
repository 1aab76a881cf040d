// Tells the control-flow ops by name.
#include "tf2xla/flow/role.h"

static const struct {
  Span op;
  FlowRole role;
} roles[] = {
    {SPAN_INIT("Identity"), FLOW_IDENTITY},
    {SPAN_INIT("IdentityN"), FLOW_IDENTITY},
    {SPAN_INIT("RefIdentity"), FLOW_IDENTITY},
    {SPAN_INIT("Snapshot"), FLOW_IDENTITY},
    {SPAN_INIT("StopGradient"), FLOW_IDENTITY},
    {SPAN_INIT("ControlTrigger"), FLOW_TRIGGER},
    {SPAN_INIT("Switch"), FLOW_SWITCH},
    {SPAN_INIT("RefSwitch"), FLOW_SWITCH},
    {SPAN_INIT("_SwitchN"), FLOW_SWITCH},
    {SPAN_INIT("Merge"), FLOW_MERGE},
    {SPAN_INIT("RefMerge"), FLOW_MERGE},
    {SPAN_INIT("Enter"), FLOW_ENTER},
    {SPAN_INIT("RefEnter"), FLOW_ENTER},
    {SPAN_INIT("Exit"), FLOW_EXIT},
    {SPAN_INIT("RefExit"), FLOW_EXIT},
    {SPAN_INIT("NextIteration"), FLOW_NEXT_ITERATION},
    {SPAN_INIT("RefNextIteration"), FLOW_NEXT_ITERATION},
    {SPAN_INIT("LoopCond"), FLOW_LOOP_CONDITION},
};

FlowRole flow_role(const Node *node) {
  Span op = node->op;
  for (size_t i = 0; i < COUNT_OF(roles); i++)
    if (op.size == roles[i].op.size && op.data[0] == roles[i].op.data[0] &&
        span_equal(op, roles[i].op))
      return roles[i].role;
  return FLOW_PLAIN;
}
