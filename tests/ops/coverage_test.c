// Holds every lowering rule to having a recorded graph with TensorFlow's answer.
#include "graph/traversal.h"
#include "proto/fields.h"
#include "proto/wire.h"
#include "tests/support/fixture.h"
#include "tests/support/recording.h"
#include "tf2xla/ops/catalog.h"

static void note_ops(const Graph *graph, Table *ops) {
  Span *nodes = NEW_ARRAY(graph->arena, Span, graph_size(graph));
  for (NodeId id = 0; id < graph_size(graph); id++) {
    nodes[id] = graph_node(graph, id)->wire;
    table_set(ops, graph_node(graph, id)->op, ops);
  }
  Functions called = called_functions(graph, nodes, graph_size(graph));
  for (size_t i = 0; i < called.count; i++) {
    Span rest = called.items[i]->wire;
    for (WireField node; wire_next_of(&rest, FunctionDef_node_def, WIRE_BYTES, &node);)
      table_set(ops, wire_get_bytes(node.bytes, NodeDef_op), ops);
  }
}

static void every_rule_has_a_recorded_answer(void **state) {
  Context *context = *state;
  RecordedCases cases = recorded_cases(context->arena, "*");
  Table ops = {.arena = context->arena};
  for (size_t i = 0; i < cases.count; i++) {
    Arena *scratch = arena_new(context);
    if (cases.items[i].refusal.size == 0)
      note_ops(recorded_model(scratch, &cases.items[i])->graph, &ops);
    arena_free(scratch);
  }
  Buffer untested = {.arena = context->arena};
  for (const LoweringRule *rule = NULL; (rule = rule_next(rule));)
    if (!table_get(&ops, span_of(rule->op))) buffer_format(&untested, " %s", rule->op);
  assert_string_equal(buffer_text(&untested), "");
}

static void no_op_has_two_rules(void **state) {
  (void)state;
  for (const LoweringRule *rule = NULL; (rule = rule_next(rule));)
    assert_ptr_equal(rule_find(span_of(rule->op)), rule);
}

int main(void) {
  return RUN_TESTS(TEST(every_rule_has_a_recorded_answer), TEST(no_op_has_two_rules));
}
