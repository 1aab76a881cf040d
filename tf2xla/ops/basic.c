// Ops that bring values into a graph, or pass them on unchanged.
#include "graph/ops/input_ops.h"
#include "tf2xla/rule/translation.h"

static void lower_const(Lowering *op) {
  // A string is left without a value, since only ops that ignore it can take it.
  DataType type = (DataType)attr_of_kind(op, "dtype", ATTR_TYPE).integer;
  if (type != DT_STRING) set_output(op, 0, tensor_attr(op, "value"));
}

static void lower_identity(Lowering *op) {
  require(op, op->output_count <= op->input_count, "it has more outputs than inputs");
  for (size_t i = 0; i < op->output_count; i++) op->outputs[i] = op->inputs[i];
}

// A fetch may name a _Retval node, so it is given the output that its signature lacks.
static void lower_retval(Lowering *op) {
  op->outputs = arena_copy(op->arena, op->inputs, sizeof *op->inputs);
  op->output_count = 1;
}

static void lower_nothing(Lowering *op) { (void)op; }

// Where the CPU stands among the named devices, or else their count. A function's CPU version is
// the one that holds no op of a particular device.
static void lower_device_index(Lowering *op) {
  AttrItems names = attr_items(attr_of_kind(op, "device_names", ATTR_LIST), ATTR_STRING);
  int64_t index = 0;
  for (Attr name; attr_next_item(&names, &name) && !span_equal(name.bytes, span_of("CPU"));)
    index++;
  set_output(op, 0, scalar_int(op->builder, TYPE_S32, index));
}

static void hint_feed(Lowering *op, Diagnostic *error) {
  Context *context = op->graph->context;
  if (node_is_training_flag(op->graph, op->node)) {
    report_hint(context, error, "it is a training flag: for inference, pass --constant %s=%s",
                quoted(context, op->node->name), training_flag_off(op->graph, op->node));
    return;
  }
  OutputInfo output = node_output(op->graph, op->node, 0);
  const int64_t unknown = UNKNOWN_DIM;
  ConfigEntry feed = {ROLE_FEED, user_tensor_id((TensorId){op->node->name, 0}),
                      .shape = output.shape};
  const Config *config = op->translation->model->config;
  if (hint_if_not_numbers(context, error, output.type)) return;
  if (config_feeds_are_flags(config)) {
    hint_feed_flag(context, error, feed.id.port ? tensor_id_text(op->arena, feed.id) : feed.id.node,
                   output.type, output.shape, config->has_implied_feeds);
    return;
  }
  if (output.shape.unknown_rank) feed.shape = (TensorShape){&unknown, 1};
  report_hint(context, error, "add to the Config: %s", config_entry_text(op->arena, &feed));
  if (output.shape.unknown_rank)
    report_hint(context, error, "the graph gives it no shape, so write a dim for each dimension");
  else if (!tensor_shape_is_defined(output.shape))
    report_hint(context, error, "put a size in place of each -1");
}

// The first few have an error each. The rest share one, whose list of hints is cut to a screenful.
static void report_unfed(Lowering *op, Span name) {
  enum { MOST_WITH_OWN_ERROR = 3 };
  Translation *translation = op->translation;
  Context *context = translation->context;
  size_t earlier = translation->unfed_count++;
  if (earlier < MOST_WITH_OWN_ERROR) {
    hint_feed(op, node_error(op->graph, op->node, "a fetch needs placeholder %s, but it is not fed",
                             quoted(context, name)));
    return;
  }
  if (earlier == MOST_WITH_OWN_ERROR)
    translation->unfed = report_error(
        context, location_of_file(op->graph->file.source),
        "more placeholders are not fed: `tfprep config` drafts a Config that feeds them all");
  OutputInfo output = node_output(op->graph, op->node, 0);
  report_hint(context, translation->unfed, "%s is %s%s", quoted(context, name),
              data_type_short_name(output.type), tensor_shape_text(op->arena, output.shape));
}

// A fed placeholder has its value already, unless its feed has been refused.
static void refuse_placeholder(Lowering *op) {
  const Translation *translation = op->translation;
  require(op, !translation->caller, "a placeholder inside a function cannot be fed");
  TensorId id = user_tensor_id((TensorId){op->node->name, 0});
  if (!model_find_feed(translation->model, id)) report_unfed(op, id.node);
  builder_abandon(op->builder);
}

// The ops of TensorFlow 1 control flow only pass values on. Where and whether their consumers run
// is decided in tf2xla/flow/, which also lowers each Merge that has several inputs.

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

// XLA has no way to stop a run or to print, so checks and logs do nothing.
const LoweringRule basic_rules[] = {
    {"Assert", lower_nothing},
    {"CheckNumerics", lower_identity},
    {"CheckNumericsV2", lower_identity},
    {"Const", lower_const, ANY_TENSOR | TYPE_BIT(DT_STRING)},
    {"ControlTrigger", lower_nothing},
    {"DebugGradientIdentity", lower_identity},
    {"DeepCopy", lower_identity},
    {"DeviceIndex", lower_device_index},
    {"Enter", lower_pass_on, ANY_TYPE},
    {"Exit", lower_pass_on, ANY_TYPE},
    {"GuaranteeConst", lower_identity, ANY_TYPE},
    {"HostConst", lower_const, ANY_TENSOR | TYPE_BIT(DT_STRING)},
    {"Identity", lower_identity, ANY_TYPE},
    {"IdentityN", lower_identity},
    {"LoopCond", lower_loop_condition},
    {"Merge", lower_single_merge, ANY_TYPE},
    {"NextIteration", lower_pass_on, ANY_TYPE},
    {"NoOp", lower_nothing},
    {"Placeholder", refuse_placeholder, ANY_TYPE},
    {"PlaceholderV2", refuse_placeholder, ANY_TYPE},
    {"PlaceholderWithDefault", lower_identity, ANY_TYPE},
    {"PreventGradient", lower_identity, ANY_TYPE},
    {"Print", lower_identity, ANY_TYPE},
    {"PrintV2", lower_nothing},
    {"RefEnter", lower_pass_on, ANY_TYPE},
    {"RefExit", lower_pass_on, ANY_TYPE},
    {"RefIdentity", lower_identity},
    {"RefMerge", lower_single_merge, ANY_TYPE},
    {"RefNextIteration", lower_pass_on, ANY_TYPE},
    {"RefSwitch", lower_switch, ANY_TYPE},
    {"Snapshot", lower_identity, ANY_TYPE},
    {"StopGradient", lower_identity, ANY_TYPE},
    {"StringFormat", lower_nothing},
    {"Switch", lower_switch, ANY_TYPE},
    {"_Arg", refuse_placeholder, ANY_TYPE},
    {"_ArrayToList", lower_identity},
    {"_EagerConst", lower_identity},
    {"_ListToArray", lower_identity},
    {"_Retval", lower_retval},
    {"_SwitchN", lower_switch, ANY_TYPE},
    {0},
};
