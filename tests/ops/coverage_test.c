// Breaks each lowering rule in several ways, and demands a recorded case that notices each. The
// linker sends lowering's calls of rule_find here, so the product has no hook for this.
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "graph/traversal.h"
#include "proto/fields.h"
#include "proto/schema/tf_op.pb-c.h"
#include "proto/wire.h"
#include "tests/support/fixture.h"
#include "tests/support/recording.h"
#include "tf2xla/ops/catalog.h"
#include "tf2xla/rule/store.h"
#include "tf2xla/stages/stages.h"

// These compute nothing: they order, check or print, make an empty resource or close one, or get
// their values from the walk.
static const char *const valueless_ops =
    "Assert ControlTrigger NoOp PrintV2 StringFormat DisableCopyOnRead EmptyTensorList "
    "OptionalNone "
    "HashTable HashTableV2 MutableHashTableV2 MutableHashTableOfTensorsV2 Stack StackV2 StackClose "
    "StackCloseV2 TensorArray TensorArrayV2 TensorArrayV3 TensorArrayGrad TensorArrayGradV2 "
    "TensorArrayGradV3 TensorArrayClose TensorArrayCloseV2 TensorArrayCloseV3 VarHandleOp "
    "_XlaAotOnlyVarHandleOp Placeholder PlaceholderV2 _Arg RefMerge";

// These rightly give only zeros, and these their input.
static const char *const zero_ops = "Empty FakeParam TensorListReserve ZerosLike";
static const char *const identity_ops = "XlaOptimizationBarrier XlaSharding";

// An op, and those whose rules differ from its own but mean the same for the types that it takes.
static const char *const synonyms[][2] = {
    {"Abs", "ComplexAbs"},      {"ComplexAbs", "Abs"}, {"Rint", "Round"},
    {"All", "Min Prod"},        {"Any", "Max Sum"},    {"LogicalAnd", "Mul MulNoNan ReluGrad"},
    {"LogicalOr", "Add AddV2"},
};

typedef enum { OTHER_VALUES, ZEROS, FIRST_INPUT, SIBLING } Fault;

static struct {
  const LoweringRule *rule; // NULL while none is broken.
  LoweringRule stand_in;
  Fault fault;
  bool took_effect;
  bool changes_shape; // So it cannot be its first input.
} broken;

// NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp): the linker's names.
const LoweringRule *__real_rule_find(Span op);
const LoweringRule *__wrap_rule_find(Span op);

const LoweringRule *__wrap_rule_find(Span op) {
  const LoweringRule *rule = __real_rule_find(op);
  return rule && rule == broken.rule ? &broken.stand_in : rule;
}
// NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp)

static Value spoil(Lowering *op, Value right) {
  Value first = op->input_count ? op->inputs[0].tensor : NULL, wrong = right;
  if (broken.fault == ZEROS) wrong = full(op->builder, type_of(right), dims_of(right), 0);
  else if (broken.fault == OTHER_VALUES)
    wrong = type_of(right) == TYPE_PRED ? unary(HLO_NOT, right)
                                        : add(add(right, add(right, right)), scalar_like(right, 1));
  else if (first && type_of(first) == type_of(right) && ints_equal(dims_of(first), dims_of(right)))
    wrong = first;
  else broken.changes_shape = true;
  broken.took_effect |= wrong != right;
  return wrong;
}

// What a rule gives is its tensors, the lists that it makes, and what it writes to its resources.
static void lower_wrongly(Lowering *op) {
  Value *before = NEW_ARRAY(op->arena, Value, op->input_count);
  for (size_t i = 0; i < op->input_count; i++)
    if (op->inputs[i].store) before[i] = op->inputs[i].store->contents;
  op->rule = broken.rule;
  broken.rule->lower(op);
  for (size_t i = 0; i < op->input_count; i++) {
    Store *store = op->inputs[i].store;
    if (!store || !store->contents || store->contents == before[i]) continue;
    broken.took_effect |= broken.fault == FIRST_INPUT && before[i];
    store->contents =
        broken.fault == FIRST_INPUT && before[i] ? before[i] : spoil(op, store->contents);
  }
  for (size_t i = 0; i < op->output_count; i++) {
    Datum *output = &op->outputs[i];
    if (output->tensor) output->tensor = spoil(op, output->tensor);
    if (!output->store || holds_resource(*output) || !output->store->contents) continue;
    output->store = store_copy(op->arena, output->store);
    output->store->contents = spoil(op, output->store->contents);
  }
}

typedef Vec(const RecordedCase *) Cases;

static bool has_loop(const RecordedCase *recorded) {
  return span_contains(recorded->graph, SPAN("While")) ||
         span_contains(recorded->graph, SPAN("NextIteration"));
}

static bool runs_wrongly(Arena *arena, const HloModule *module, const RecordedCase *recorded) {
  Literals results;
  RunRequest request = {.arguments = recorded->arguments, .seed = 1};
  return !hlo_run(arena, module, request, &results) ||
         recorded_difference(arena, recorded, results);
}

// A broken rule may keep a loop from ending, which is wrong too.
static bool runs_wrongly_in_child(Arena *arena, const HloModule *module,
                                  const RecordedCase *recorded) {
  pid_t child = fork();
  if (child == 0) {
    alarm(1);
    _exit(runs_wrongly(arena, module, recorded));
  }
  int status = 0;
  assert_true(child > 0 && waitpid(child, &status, 0) == child);
  return status != 0;
}

// A refusal counts, since a wrong size or axis shows as one.
static bool fails(const RecordedCase *recorded) {
  Context *context = context_new();
  Arena *arena = context->arena;
  Model *model = recorded_model(arena, recorded);
  HloModule *module = model ? stage_lower(model) : NULL;
  bool is_wrong = !module || (has_loop(recorded) ? runs_wrongly_in_child
                                                 : runs_wrongly)(arena, module, recorded);
  context_free(context);
  return is_wrong;
}

static bool is_noticed(const LoweringRule *rule, Fault fault, const LoweringRule *sibling,
                       const Cases *cases) {
  broken.rule = rule;
  broken.fault = fault;
  broken.took_effect = broken.changes_shape = false;
  broken.stand_in = sibling ? *sibling : *rule;
  broken.stand_in.op = rule->op;
  broken.stand_in.types = rule->types;
  if (!sibling) broken.stand_in.lower = lower_wrongly;
  bool has_failed = false;
  for (size_t i = 0; !has_failed && !broken.changes_shape && i < cases->count; i++)
    has_failed = fails(cases->items[i]);
  broken.rule = NULL;
  return has_failed;
}

static void note_case(Table *by_op, Span op, const RecordedCase *recorded) {
  TableEntry *slot = table_entry(by_op, op);
  if (!slot->value) slot->value = NEW(by_op->arena, Cases);
  Cases *cases = slot->value;
  if (!cases->count || vec_last(cases) != recorded) vec_push(by_op->arena, cases, recorded);
}

static void note_ops(const Graph *graph, Table *by_op, const RecordedCase *recorded) {
  Span *nodes = NEW_ARRAY(graph->arena, Span, graph_size(graph));
  for (NodeId id = 0; id < graph_size(graph); id++) {
    nodes[id] = graph_node(graph, id)->wire;
    note_case(by_op, graph_node(graph, id)->op, recorded);
  }
  Functions called = called_functions(graph, nodes, graph_size(graph));
  for (size_t i = 0; i < called.count; i++) {
    Span rest = called.items[i]->wire;
    for (WireField node; wire_next_of(&rest, FunctionDef_node_def, WIRE_BYTES, &node);)
      note_case(by_op, wire_get_bytes(node.bytes, NodeDef_op), recorded);
  }
}

static int compare_costs(const void *left, const void *right) {
  const RecordedCase *a = left, *b = right;
  if (has_loop(a) != has_loop(b)) return has_loop(a) ? 1 : -1;
  if (a->graph.size != b->graph.size) return a->graph.size < b->graph.size ? -1 : 1;
  return strcmp(a->name, b->name);
}

// From each op to its cases that have an answer, the quickest first.
static Table cases_by_op(Context *context, const char *families) {
  RecordedCases cases = recorded_cases(context->arena, families);
  assert_true(cases.count > 0);
  qsort(cases.items, cases.count, sizeof *cases.items, compare_costs);
  Table by_op = {.arena = context->arena};
  for (size_t i = 0; i < cases.count; i++) {
    Arena *scratch = arena_new(context);
    if (cases.items[i].refusal.size == 0)
      note_ops(recorded_model(scratch, &cases.items[i])->graph, &by_op, &cases.items[i]);
    arena_free(scratch);
  }
  return by_op;
}

static bool lists(const char *words, const char *word) {
  for (Span rest = span_of(words); rest.size;)
    if (span_is(span_split(&rest, ' '), word)) return true;
  return false;
}

// What the rule's cases let through, or NULL.
static const char *unnoticed_fault(const LoweringRule *rule, const Cases *cases) {
  if (!cases) return "it has no case";
  if (lists(valueless_ops, rule->op)) return NULL;
  if (!is_noticed(rule, OTHER_VALUES, NULL, cases)) return "other values pass";
  if (!lists(zero_ops, rule->op) && !is_noticed(rule, ZEROS, NULL, cases)) return "zeros pass";
  if (!lists(identity_ops, rule->op) && !is_noticed(rule, FIRST_INPUT, NULL, cases) &&
      broken.took_effect && !broken.changes_shape)
    return "its first input passes";
  return NULL;
}

static void every_rule_has_a_case_with_values(void **state) {
  Table by_op = cases_by_op(*state, "*");
  size_t failures = 0;
  for (const LoweringRule *rule = NULL; (rule = rule_next(rule));) {
    const char *fault = unnoticed_fault(rule, table_get(&by_op, span_of(rule->op)));
    if (fault) print_error("%s: %s\n", rule->op, fault);
    failures += fault != NULL;
  }
  assert_int_equal(failures, 0);
}

// Whether one could be written for the other by a slip in a table.
static bool are_siblings(OpRegistry *ops, const LoweringRule *a, const LoweringRule *b) {
  if (a->lower != b->lower || (a->opcode == b->opcode && a->variant == b->variant &&
                               a->unary == b->unary && a->binary == b->binary))
    return false;
  for (size_t i = 0; i < COUNT_OF(synonyms); i++)
    if (lists(synonyms[i][0], a->op) && lists(synonyms[i][1], b->op)) return false;
  const Tf__OpDef *first = op_registry_find(ops, span_of(a->op));
  const Tf__OpDef *second = op_registry_find(ops, span_of(b->op));
  return first && second && first->n_input_arg == second->n_input_arg &&
         first->n_output_arg == second->n_output_arg;
}

static void no_rule_passes_for_a_sibling(void **state) {
  Context *context = *state;
  Table by_op = cases_by_op(context, "*");
  OpRegistry *ops = op_registry_new(context->arena);
  size_t failures = 0, swaps = 0;
  for (const LoweringRule *rule = NULL; (rule = rule_next(rule));) {
    const Cases *cases = table_get(&by_op, span_of(rule->op));
    if (lists(valueless_ops, rule->op)) continue;
    for (const LoweringRule *other = NULL; cases && (other = rule_next(other));) {
      if (!are_siblings(ops, rule, other)) continue;
      swaps++;
      if (is_noticed(rule, SIBLING, other, cases)) continue;
      print_error("%s: the rule of %s passes\n", rule->op, other->op);
      failures++;
    }
  }
  print_message("%zu of %zu swaps are noticed\n", swaps - failures, swaps);
  assert_true(swaps > 0 && failures == 0);
}

static void every_bounded_rule_has_a_case(void **state) {
  Table by_op = cases_by_op(*state, "bounded*");
  Buffer untested = {.arena = by_op.arena};
  for (const BoundedRule *rule = NULL; (rule = bounded_rule_next(rule));)
    for (Span rest = span_of(rule->ops); rest.size;) {
      Span op = span_split(&rest, ' ');
      assert_true(rule_find(op) && bounded_rule_find(op) == rule);
      if (!table_get(&by_op, op)) buffer_format(&untested, " %.*s", SPAN_ARGS(op));
    }
  assert_string_equal(buffer_text(&untested), "");
}

static void no_op_has_two_rules(void **state) {
  (void)state;
  for (const LoweringRule *rule = NULL; (rule = rule_next(rule));)
    assert_ptr_equal(rule_find(span_of(rule->op)), rule);
}

int main(void) {
  return RUN_TESTS(TEST(every_rule_has_a_case_with_values), TEST(no_rule_passes_for_a_sibling),
                   TEST(every_bounded_rule_has_a_case), TEST(no_op_has_two_rules));
}
