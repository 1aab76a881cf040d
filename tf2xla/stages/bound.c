// Records the bounds that the user promises, on the nodes of the graph and of its functions.
#include "graph/function_body.h"
#include "graph/ops/signature.h"
#include "tf2xla/promised_bounds.h"
#include "tf2xla/rule/types.h"
#include "tf2xla/stages/stages.h"

static void promise_in(Graph *graph, Span name, TensorId id, int64_t most) {
  Context *context = graph->context;
  Edge tensor = graph_find_tensor(graph, id);
  if (tensor.node == NO_NODE) {
    graph_report_missing(graph, NOWHERE, id.node);
    return;
  }
  OutputInfo output = node_output(graph, graph_node(graph, tensor.node), tensor.port);
  if (tensor.port < 0 || output.status == OUTPUT_NO_SUCH_PORT)
    report_error(context, NOWHERE, "%s cannot be given a bound: its node has no such output",
                 quoted(context, name));
  else if (output.type && !type_set_has(INTEGER, data_type_base(output.type)))
    report_error(context, NOWHERE, "%s cannot be given a bound: it is %s, and not an integer",
                 quoted(context, name), data_type_short_name(output.type));
  else node_promise_bound(graph, tensor.node, (PromisedBound){tensor.port, most});
}

static void promise_in_function(Graph *graph, BoundPromise promise, size_t at) {
  Span name = span_drop(promise.name, at + 1);
  const Function *function = graph_find_function(graph, name);
  if (!function) {
    report_error(graph->context, NOWHERE, "the graph's library has no function %s",
                 quoted(graph->context, name));
    return;
  }
  Graph *body = function_graph_as_written(graph, function);
  if (!body) return;
  TensorId id = tensor_id_parse(span_take(promise.name, at));
  NodeId node = graph_find(body, id.node);
  if (node != NO_NODE && node_is(graph_node(body, node), "_Arg")) {
    report_error(graph->context, NOWHERE,
                 "%s is a function's argument, so give the bound to what is passed for it",
                 quoted(graph->context, promise.name));
    return;
  }
  promise_in(body, promise.name, id, promise.most);
  graph_set_function(graph, function_with_graph(function, body));
}

// A feed goes by its own name too, and its value comes from its placeholder once it has one.
static TensorId promised_tensor(const Model *model, Span name) {
  TensorId id = tensor_id_parse(name);
  const ConfigEntry *feed = model_find_feed(model, id);
  for (size_t i = 0; !feed && model->config && i < model->config->feeds.count; i++)
    if (span_equal(model->config->feeds.items[i].name, name)) feed = &model->config->feeds.items[i];
  Edge fed = feed ? model_find_tensor(model, feed) : (Edge){NO_NODE};
  return fed.node == NO_NODE ? id : (TensorId){graph_node(model->graph, fed.node)->name, fed.port};
}

bool stage_promise_bounds(Model *model, BoundPromises promises) {
  ReportMark mark = report_mark(model->context);
  for (size_t i = 0; i < promises.count; i++) {
    BoundPromise promise = promises.items[i];
    size_t at = span_find_last_byte(promise.name, '@');
    if (at != SPAN_NOT_FOUND) promise_in_function(model->graph, promise, at);
    else promise_in(model->graph, promise.name, promised_tensor(model, promise.name), promise.most);
  }
  return no_errors_since(model->context, mark);
}
