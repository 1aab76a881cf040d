// Lowers a conditional: in place if its predicate is constant, and else as HLO's. Each side gives
// the same list: the resources that any side uses, then what the Merge nodes take from it, then all
// the exports, with zeros for those of the other sides.
#include "tf2xla/flow/run.h"
#include "tf2xla/rule/form.h"

enum { MOST_ELEMENTS_FOLDED = 1 << 12 }; // To keep an exported constant constant.

typedef struct {
  Datum *datum; // Among its node's results.
  size_t side;
} Export;

typedef struct {
  Run *run;
  const Conditional *conditional;
  size_t side_count;
  Table is_outer; // The resources, by address.
  DatumVec resources;
  Vec(Export) exports;
  Branch *branches; // By side, as are the outcomes.
  DatumVec *outcomes;
} Branching;

static Span store_key(const Datum *datum) {
  return (Span){(const char *)&datum->store, sizeof(Store *)};
}

// Nothing inside has been lowered yet, so any value that is found comes from outside.
static void note_resource(Branching *branching, Output output) {
  const Datum *datum = find_datum(branching->run, output);
  if (!datum || !holds_resource(*datum) || table_get(&branching->is_outer, store_key(datum)))
    return;
  table_set(&branching->is_outer, store_key(datum), datum->store);
  vec_push(branching->run->arena, &branching->resources, *datum);
}

static void note_resources_of(Branching *branching, const Vertex *vertex) {
  for (size_t i = 0; i < vertex->data_count; i++) note_resource(branching, vertex->inputs[i]);
  for (size_t i = 0; vertex->role == FLOW_LOOP && i < vertex->inner->enters.count; i++)
    note_resource(branching, (Output){vertex->inner->enters.items[i]});
}

static void note_resources(Branching *branching, const Conditional *conditional) {
  for (size_t side = 0; side < conditional->predicate->side_count; side++)
    for (size_t i = 0; i < conditional->sides[side].steps.count; i++) {
      BlockItem step = conditional->sides[side].steps.items[i];
      if (step.vertex) note_resources_of(branching, step.vertex);
      else note_resources(branching, step.conditional);
    }
  for (size_t i = 0; i < conditional->merges.count; i++)
    note_resources_of(branching, conditional->merges.items[i]);
}

static size_t merge_input_on(const Vertex *merge, size_t side) {
  size_t index = 0;
  while (merge->inputs[index].guard->side != side) index++;
  return index;
}

static void inline_side(Lowering *op, const Branching *branching, size_t side) {
  Run *run = branching->run;
  const Conditional *conditional = branching->conditional;
  run_inner_block(op, run, &conditional->sides[side]);
  for (size_t i = 0; i < conditional->merges.count; i++) {
    const Vertex *merge = conditional->merges.items[i];
    size_t index = merge_input_on(merge, side);
    set_merge_result(run, merge, needed_datum(op, run, merge->inputs[index]),
                     scalar_int(op->builder, TYPE_S32, (int64_t)index));
  }
}

// Whether a side's result must leave it through the conditional. A constant is made anew outside.
static bool needs_export(const Branching *branching, Datum *datum, size_t side) {
  if (holds_resource(*datum)) return !table_get(&branching->is_outer, store_key(datum));
  if (!datum->tensor || datum->sizes) return datum->store || datum->sizes;
  const HloInstruction *instruction = instruction_of(datum->tensor);
  if (instruction->parent != (const HloComputation *)branching->branches[side].scope) return false;
  bool is_cheap =
      instruction->opcode == HLO_CONSTANT || element_count(datum->tensor) <= MOST_ELEMENTS_FOLDED;
  const Literal *literal = is_cheap ? fold(datum->tensor, NULL) : NULL;
  if (literal) datum->tensor = constant(builder_of(datum->tensor), literal);
  return !literal;
}

static void note_exports(Branching *branching, size_t side) {
  const Conditional *conditional = branching->conditional;
  for (size_t i = 0; i < conditional->exports.count; i++) {
    const Vertex *vertex = conditional->exports.items[i];
    const Guard *guard = vertex->role == FLOW_EXIT ? vertex->inner->loop->guard : vertex->guard;
    if (guard_find(guard, conditional->predicate)->side != side) continue;
    NodeResult *result = result_of(branching->run, vertex);
    for (size_t port = 0; port < result->count; port++)
      if (needs_export(branching, &result->outputs[port], side))
        vec_push(branching->run->arena, &branching->exports,
                 (Export){&result->outputs[port], side});
  }
}

typedef struct {
  Branching *branching;
  size_t side;
} SideWork;

static void lower_side(Lowering *op, void *state) {
  Branching *branching = ((SideWork *)state)->branching;
  size_t side = ((SideWork *)state)->side;
  const Conditional *conditional = branching->conditional;
  Run *run = branching->run;
  branching->branches[side].scope = branch_open(op->builder);
  run_inner_block(op, run, &conditional->sides[side]);
  DatumVec *outcome = &branching->outcomes[side];
  for (size_t i = 0; i < branching->resources.count; i++)
    vec_push(op->arena, outcome,
             (Datum){.store = store_copy(op->arena, branching->resources.items[i].store)});
  for (size_t i = 0; i < conditional->merges.count; i++) {
    const Vertex *merge = conditional->merges.items[i];
    size_t index = merge_input_on(merge, side);
    Datum datum = needed_datum(op, run, merge->inputs[index]);
    if (datum.store) datum.store = store_copy(op->arena, datum.store);
    Value position =
        merge->is_index_used ? scalar_int(op->builder, TYPE_S32, (int64_t)index) : NULL;
    vec_push(op->arena, outcome, holds_resource(datum) ? (Datum){0} : datum);
    vec_push(op->arena, outcome, (Datum){position});
  }
  branch_leave(branching->branches[side].scope);
  note_exports(branching, side);
}

static const Vertex *named_after(const Conditional *conditional) {
  return conditional->merges.count ? conditional->merges.items[0]
                                   : conditional->predicate->first_switch;
}

static void lower_sides(Lowering *op, Branching *branching) {
  Datums resources = {branching->resources.items, branching->resources.count};
  Datums before = datums_copy(op->arena, resources);
  size_t *open_side = &branching->run->open_sides[branching->conditional->predicate->source];
  bool is_sound = true;
  for (size_t side = 0; side < branching->side_count; side++) {
    *open_side = side + 1;
    is_sound &= walk_try(branching->run->walk, named_after(branching->conditional)->id, lower_side,
                         &(SideWork){branching, side});
    restore_resources(resources, before);
  }
  *open_side = 0;
  if (!is_sound) builder_abandon(op->builder);
}

typedef struct {
  const Run *run;
  const Vertex *merge;
} MergeCheck;

static void check_merge(Lowering *op, void *state) {
  const MergeCheck *check = state;
  Datum first = needed_datum(op, check->run, check->merge->inputs[0]);
  for (size_t i = 1; i < check->merge->data_count; i++) {
    Datum other = needed_datum(op, check->run, check->merge->inputs[i]);
    require(
        op, !first.tensor == !other.tensor && (!first.tensor || datums_are_alike(first, other)),
        "it takes %s from one branch and %s from another, but in HLO only their sizes can differ",
        datum_text(first), datum_text(other));
    require(op,
            (!holds_resource(first) && !holds_resource(other)) ||
                (first.store == other.store && first.is_gradient == other.is_gradient),
            "its branches give different resources, and HLO cannot choose one at run time");
  }
}

static void check_merges(Lowering *op, const Branching *branching) {
  bool is_sound = true;
  for (size_t i = 0; i < branching->conditional->merges.count; i++) {
    MergeCheck check = {branching->run, branching->conditional->merges.items[i]};
    is_sound &= walk_try(branching->run->walk, check.merge->id, check_merge, &check);
  }
  if (!is_sound) builder_abandon(op->builder);
}

static Datum export_on(Lowering *op, Export export, size_t side) {
  Datum datum = *export.datum;
  if (datum.store) datum.store = store_copy(op->arena, datum.store);
  if (side == export.side) return datum;
  if (datum.store) memset(datum.store->parts, 0, sizeof datum.store->parts);
  Values own = datums_values(op->arena, (Datums){&datum, 1});
  Value *zeros = NEW_ARRAY(op->arena, Value, own.count);
  for (size_t i = 0; i < own.count; i++) zeros[i] = full_like(own.items[i], 0);
  datums_assign((Datums){&datum, 1}, (Values){zeros, own.count});
  return datum;
}

static void commit(Branching *branching, Datums outcome) {
  Run *run = branching->run;
  restore_resources((Datums){branching->resources.items, branching->resources.count}, outcome);
  size_t at = branching->resources.count;
  for (size_t i = 0; i < branching->conditional->merges.count; i++, at += 2) {
    const Vertex *merge = branching->conditional->merges.items[i];
    const Datum *first = find_datum(run, merge->inputs[0]);
    set_merge_result(run, merge, holds_resource(*first) ? *first : outcome.items[at],
                     outcome.items[at + 1].tensor);
  }
  for (size_t i = 0; i < branching->exports.count; i++, at++) {
    Datum *datum = branching->exports.items[i].datum;
    if (holds_resource(*datum)) *datum->store = *outcome.items[at].store;
    else *datum = outcome.items[at];
  }
}

static void lower_at_run_time(Lowering *op, Branching *branching) {
  const Predicate *predicate = branching->conditional->predicate;
  size_t count = branching->side_count;
  branching->branches = NEW_ARRAY(op->arena, Branch, count);
  branching->outcomes = NEW_ARRAY(op->arena, DatumVec, count);
  note_resources(branching, branching->conditional);
  lower_sides(op, branching);
  check_merges(op, branching);
  Datums *outcomes = NEW_ARRAY(op->arena, Datums, count);
  for (size_t side = 0; side < count; side++) {
    DatumVec *outcome = &branching->outcomes[side];
    for (size_t i = 0; i < branching->exports.count; i++)
      vec_push(op->arena, outcome, export_on(op, branching->exports.items[i], side));
    outcomes[side] = (Datums){outcome->items, outcome->count};
  }
  datums_unify(op, outcomes, branching->branches, count);
  Branch *in_order = NEW_ARRAY(op->arena, Branch, count); // HLO has the true branch first.
  for (size_t side = 0; side < count; side++)
    in_order[predicate->is_index ? side : !side] =
        (Branch){branching->branches[side].scope, datums_values(op->arena, outcomes[side])};
  Value selector = needed_datum(op, branching->run, predicate->origin).tensor;
  datums_assign(outcomes[0], conditional(selector, in_order, count));
  commit(branching, outcomes[0]);
}

static void lower_conditional(Lowering *op, void *state) {
  Branching *branching = state;
  int64_t side = known_side(branching->run, branching->conditional->predicate);
  if (side >= 0) inline_side(op, branching, (size_t)side);
  if (side == SIDE_AT_RUN_TIME) lower_at_run_time(op, branching);
  if (side != SIDE_MISSING) return;
  for (size_t i = 0; i < branching->side_count; i++) // A Switch has failed, or an input of one.
    scan_block(branching->run, &branching->conditional->sides[i]);
  builder_abandon(op->builder);
}

bool run_conditional(Run *run, const Conditional *conditional) {
  Branching branching = {run, conditional, conditional->predicate->side_count, {run->arena}};
  if (walk_try(run->walk, named_after(conditional)->id, lower_conditional, &branching)) return true;
  for (size_t i = 0; i < conditional->exports.count; i++) // They are in a branch that is gone.
    *result_of(run, conditional->exports.items[i]) = (NodeResult){0};
  return false;
}
