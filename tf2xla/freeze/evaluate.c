#include "tf2xla/freeze/evaluate.h"

#include "base/limits.h"
#include "graph/ops/signature.h"
#include "hlo/eval/eval.h"
#include "hlo/ir/metadata.h"
#include "tf2xla/stages/lower.h"

enum { SMALL_BYTES = 1024 };

static const HloInstruction *find_random(const HloModule *module) {
  for (size_t i = 0; i < module->computations.count; i++) {
    const HloComputation *computation = module->computations.items[i];
    for (size_t k = 0; k < computation->instructions.count; k++)
      if (computation->instructions.items[k]->opcode == HLO_RNG)
        return computation->instructions.items[k];
  }
  return NULL;
}

static DenseTensor *evaluate(Graph *graph, Config *config, int64_t most_bytes) {
  Context *context = graph->context;
  Model *model = model_new(graph);
  model_attach_config(model, config);
  const HloModule *module = lower_model(model);
  if (!module) return NULL;
  const HloInstruction *random = find_random(module);
  Location file = location_of_file(graph->file.source);
  if (random) {
    report_error(context, file, "node %s draws random numbers, which differ from run to run",
                 quoted(context, hlo_metadata_op_name(random->metadata)));
    return NULL;
  }
  const Shape *shape = module->entry->root->shape;
  for (size_t i = 0; i < shape->element_count; i++) {
    if (shape_byte_size(shape->elements[i]) <= most_bytes) continue;
    report_error(context, file, "a value of %s passes protobuf's limit of 2 GiB",
                 shape_string(graph->arena, shape->elements[i]));
    return NULL;
  }
  Literals results;
  if (!hlo_run(graph->arena, module, (RunRequest){.most_iterations = LIMIT_LOADING_ITERATIONS},
               &results))
    return NULL;
  DenseTensor *values = NEW_ARRAY(graph->arena, DenseTensor, results.count);
  for (size_t i = 0; i < results.count; i++) {
    const Literal *result = results.items[i];
    values[i] = (DenseTensor){config->fetches.items[i].type,
                              {result->shape->dims.items, result->shape->dims.count},
                              {(const char *)result->data, literal_byte_size(result)}};
  }
  return values;
}

DenseTensor *evaluate_fetches(Graph *graph, Config *config) {
  return evaluate(graph, config, LIMIT_MESSAGE_BYTES);
}

Span evaluate_small_node(const Graph *graph, const Node *node, const Span *inputs, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (inputs[i].size > SMALL_BYTES) return (Span){0};
  Arena *scratch = arena_new(graph->context);
  Graph *alone = graph_new_child(scratch, graph);
  NodeDraft *copy = draft_of(scratch, node);
  copy->name = SPAN("result");
  copy->inputs.count = 0;
  for (size_t i = 0; i < count; i++) {
    draft_add_input(copy, arena_format(scratch, "input_%zu", i));
    graph_add_node(alone, draft_wire(draft_constant(scratch, vec_last(&copy->inputs), inputs[i])));
  }
  graph_add_node(alone, draft_wire(copy));
  Config *config = config_new(scratch);
  config_add(config, (ConfigEntry){ROLE_FETCH,
                                   {copy->name},
                                   .shape = UNKNOWN_SHAPE,
                                   .type = node_output(graph, node, 0).type});
  ReportMark mark = report_mark(graph->context);
  const DenseTensor *value = evaluate(alone, config, SMALL_BYTES);
  report_rewind(graph->context, mark);
  Span tensor = value ? dense_tensor_wire(graph->arena, *value) : (Span){0};
  arena_free(scratch);
  return tensor;
}
