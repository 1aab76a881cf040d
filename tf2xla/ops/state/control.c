// Calls, branches and loops. A branch or a loop works on copies of its stores, whose parts it
// returns beside its results.
#include "proto/fields.h"
#include "tf2xla/ops/function.h"
#include "tf2xla/rule/form.h"
#include "tf2xla/rule/loop.h"
#include "tf2xla/rule/translation.h"

static void lower_call(Lowering *op) { instance_call(op, instance_attr(op, "f")); }

// The name of the function that the library declares as this one's gradient; empty if none.
static Span find_gradient(const Graph *graph, Span function) {
  Span found = {0};
  for (size_t i = 0; i < graph->other_fields.count; i++) {
    Span library = wire_get_bytes(graph->other_fields.items[i], GraphDef_library);
    for (WireField pair; wire_next_of(&library, FunctionDefLibrary_gradient, WIRE_BYTES, &pair);)
      if (span_equal(wire_get_bytes(pair.bytes, GradientDef_function_name), function))
        found = wire_get_bytes(pair.bytes, GradientDef_gradient_func);
  }
  return found;
}

// The gradient takes the function's own attrs. Of two names in one message, the last counts.
static void lower_symbolic_gradient(Lowering *op) {
  Span function = attr_of_kind(op, "f", ATTR_FUNC).bytes;
  Span name = wire_get_bytes(function, NameAttrList_name);
  Span gradient = find_gradient(op->translation->model->graph, name);
  require(op, gradient.size, "the graph's library declares no gradient for %s",
          quoted(op->graph->context, name));
  Buffer renamed = {.arena = op->arena};
  buffer_append(&renamed, function);
  wire_put_bytes(&renamed, NameAttrList_name, gradient);
  instance_call(op, instance_named(op, buffer_span(&renamed)));
}

// As in Python: a scalar is true unless it is zero, and anything else unless it is empty.
static Value truth(Value x) {
  if (rank_of(x) == 0) return convert(x, TYPE_PRED);
  return scalar(builder_of(x), TYPE_PRED, element_count(x) != 0);
}

static void inline_branch(Lowering *op, Span function) {
  Datums arguments = input_datums(op, 1);
  Datums results = instance_inline(op, instance_named(op, function), arguments);
  datums_commit(op, arguments, datums_outcome(op->arena, arguments, results));
}

static void lower_branches(Lowering *op, Value selector, const Span *functions, size_t count) {
  Datums arguments = input_datums(op, 1);
  Branch *branches = NEW_ARRAY(op->arena, Branch, count);
  Datums *outcomes = NEW_ARRAY(op->arena, Datums, count);
  for (size_t b = 0; b < count; b++) {
    branches[b].scope = branch_open(op->builder);
    Datums inner = datums_copy(op->arena, arguments);
    Datums results = instance_inline(op, instance_named(op, functions[b]), inner);
    outcomes[b] = datums_copy(op->arena, datums_outcome(op->arena, inner, results));
    branch_leave(branches[b].scope);
  }
  datums_unify(op, outcomes, branches, count);
  for (size_t b = 0; b < count; b++) branches[b].results = datums_values(op->arena, outcomes[b]);
  datums_assign(outcomes[0], conditional(selector, branches, count));
  datums_commit(op, arguments, outcomes[0]);
}

static void lower_if(Lowering *op) {
  Span functions[] = {attr_of_kind(op, "then_branch", ATTR_FUNC).bytes,
                      attr_of_kind(op, "else_branch", ATTR_FUNC).bytes};
  Value predicate = truth(input(op, 0));
  const Literal *known = fold(predicate, NULL);
  if (known) inline_branch(op, functions[!literal_int(known, 0)]);
  else lower_branches(op, predicate, functions, COUNT_OF(functions));
}

// An index out of range selects the last branch.
static void lower_case(Lowering *op) {
  Vec(Span) functions = {0};
  AttrItems items = attr_items(attr_of_kind(op, "branches", ATTR_LIST), ATTR_FUNC);
  for (Attr item; attr_next_item(&items, &item);) vec_push(op->arena, &functions, item.bytes);
  require(op, functions.count, "it has no branches");
  Value index = input_of_rank(op, 0, 0);
  const Literal *known = fold(index, NULL);
  uint64_t taken = known ? (uint64_t)literal_int(known, 0) : 0, last = functions.count - 1;
  if (known || last == 0) inline_branch(op, functions.items[taken < last ? taken : last]);
  else lower_branches(op, index, functions.items, functions.count);
}

// Only the arguments that a loop's body may change become its state. The others are used from
// outside, so constants among them stay constant.
typedef struct {
  Lowering *op;
  Instance *condition, *body;
  Datums start;
  bool *varies; // For each argument.
} While;

static Datums varying(const While *loop, Datums all) {
  DatumVec some = {0};
  for (size_t i = 0; i < all.count; i++)
    if (loop->varies[i]) vec_push(loop->op->arena, &some, all.items[i]);
  return (Datums){some.items, some.count};
}

static Values state_of(const While *loop, Datums all) {
  return datums_values(loop->op->arena, varying(loop, all));
}

// The arguments, with `state` for those that vary.
static Datums with_state(const While *loop, Datums state) {
  Datums all = datums_copy(loop->op->arena, loop->start);
  for (size_t i = 0, next = 0; i < all.count; i++) {
    if (!loop->varies[i]) continue;
    if (holds_resource(all.items[i])) *all.items[i].store = *state.items[next++].store;
    else all.items[i] = state.items[next++];
  }
  return all;
}

static void find_varying(While *loop) {
  const size_t *holders = datums_first_holders(loop->op->arena, loop->start);
  loop->varies = NEW_ARRAY(loop->op->arena, bool, loop->start.count);
  for (size_t i = 0; i < loop->start.count; i++) {
    const Store *store = loop->start.items[i].store;
    bool is_writable = store && holders[i] == i &&
                       !(store->kind == STORE_VARIABLE && (store->flags & STORE_READ_ONLY));
    loop->varies[i] = store && store_is_resource(store)
                          ? is_writable
                          : !instance_keeps_argument(loop->op, loop->body, i);
  }
}

static Value lower_condition(void *self, Datums state) {
  const While *loop = self;
  Lowering *op = loop->op;
  Datums arguments = with_state(loop, state);
  Values before = state_of(loop, arguments);
  Datums results = instance_inline(op, loop->condition, arguments);
  require(op, results.count == 1 && results.items[0].tensor && !results.items[0].sizes,
          "its condition should give one tensor, of a fixed size");
  Values after = state_of(loop, arguments);
  for (size_t i = 0; i < after.count; i++)
    require(op, after.count == before.count && after.items[i] == before.items[i],
            "its condition writes to a resource, which an HLO loop's cannot");
  return truth(results.items[0].tensor);
}

static Datums lower_body(void *self, Datums state) {
  const While *loop = self;
  Lowering *op = loop->op;
  Datums arguments = with_state(loop, state);
  Datums results = instance_inline(op, loop->body, arguments);
  require(op, results.count == arguments.count, "its body gives %zu results for %zu arguments",
          results.count, arguments.count);
  for (size_t i = 0; i < results.count; i++)
    check_loop_variable(op, arena_format(op->arena, "%zu", i).data, arguments.items[i],
                        results.items[i]);
  return varying(loop, results);
}

static void lower_while(Lowering *op) {
  Datums arguments = input_datums(op, 0);
  While loop = {op, instance_attr(op, "cond"), instance_attr(op, "body"),
                datums_copy(op->arena, arguments)};
  find_varying(&loop);
  LoopParts parts = {lower_condition, lower_body, &loop};
  Datums last = with_state(&loop, lower_loop(op, varying(&loop, loop.start), parts));
  datums_commit(op, arguments, datums_outcome(op->arena, last, last));
}

// Stands in one branch for a result that only the other's gradient reads.
static void lower_fake_parameter(Lowering *op) {
  TensorShape shape = shape_attr(op, "shape");
  IntVec dims = {0};
  for (size_t i = 0; i < shape.rank; i++)
    vec_push(op->arena, &dims, shape.dims[i] < 0 ? 0 : shape.dims[i]);
  set_output(op, 0, full(op->builder, type_attr(op, "dtype"), INTS_OF(dims), 0));
}

const LoweringRule control_rules[] = {
    {"Case", lower_case},
    {"FakeParam", lower_fake_parameter},
    {"If", lower_if},
    {"PartitionedCall", lower_call},
    {"StatefulPartitionedCall", lower_call},
    {"StatelessCase", lower_case},
    {"StatelessIf", lower_if},
    {"StatelessWhile", lower_while},
    {"SymbolicGradient", lower_symbolic_gradient},
    {"ToBool", lower_unary, .unary = truth},
    {"While", lower_while},
    {"XlaIf", lower_if},
    {"XlaWhile", lower_while},
    {"_If", lower_if},
    {"_While", lower_while},
    {0},
};
