// Turns many like chains of work on tiny arrays, which end in one concatenation, into one chain on
// vectors with a lane for each: a model's features, say, each looked up in its own table and
// scaled.
//
// A hash of the form of each chain sorts the concatenation's parts into classes. From each class
// the pass walks up in step through "bundles", which hold one instruction of each lane, until the
// instructions differ. An instruction that something else reads too is not taken: it would then be
// computed twice.
#include <stdlib.h>

#include "hlo/analysis/equality.h"
#include "hlo/passes/batching.h"
#include "hlo/passes/passes.h"

enum {
  FEWEST_LANES = 4,
  LARGEST_PART = 16,   // In elements, as are the next two. A larger part is a vector already.
  LARGEST_STEP = 1024, // On the way to a part, as where a number is compared with each boundary.
  LARGEST_TABLE = 4096,
  MOST_OPERANDS = 64,
  MOST_TRIES = 4,
};

typedef enum {
  BUNDLE_SHARED, // All lanes have one value.
  BUNDLE_FIXED,
  BUNDLE_INPUT, // Unlike values, to be stacked.
  BUNDLE_WORK,
} BundleKind;

typedef struct Bundle {
  Values members; // Of the old computation.
  BundleKind kind;
  struct Bundle **operands;
  Value value;
  Value table; // The members end to end along `table_axis`, if gathers read them.
  int64_t table_axis;
} Bundle;

// By an old instruction's index.
typedef struct {
  uint64_t form;
  bool is_input;  // No bundle is to work on it.
  size_t attempt; // The last in which one did.
} Mark;

typedef struct {
  Rewriter *rewriter;
  Mark *marks;
  Buffer key, other_key;
  size_t attempt;
  Table bundles;
  Vec(Bundle *) all;
} Lanes;

static Mark *mark_of(const Lanes *lanes, Value old) {
  return &lanes->marks[instruction_of(old)->index];
}

// The axis along which a gather picks single rows of a small constant, or -1.
static int64_t table_axis(Value gather) {
  const HloInstruction *made = instruction_of(gather);
  Ints map = hlo_ints(made, ATTR_START_INDEX_MAP);
  ElementType index_type = type_of(operand_of(gather, 1));
  bool is_lookup = map.count == 1 && hlo_ints(made, ATTR_SLICE_SIZES).items[map.items[0]] == 1 &&
                   (index_type == TYPE_S32 || index_type == TYPE_S64);
  Value table = operand_of(gather, 0);
  return is_lookup && constant_literal(table) && element_count(table) <= LARGEST_TABLE
             ? map.items[0]
             : -1;
}

// With several batch sizes the limits are for one row, so that all join the same tables.
static bool is_within(const Rewriter *rewriter, Value old, int64_t limit) {
  return element_count(old) <= limit * (rewriter->batch_rows ? rewriter->batch_rows : 1);
}

static bool is_step(const Rewriter *rewriter, Value old) {
  static const bool none[MOST_OPERANDS];
  HloOpcode opcode = opcode_of(old);
  return opcode != HLO_DOT && opcode != HLO_SLICE && operands_of(old).count <= MOST_OPERANDS &&
         can_batch(old, none) && is_within(rewriter, old, LARGEST_STEP) && !fixed_literal(old);
}

// All but the operands themselves. The length of a table is left out.
static Span describe(Buffer *key, Value old) {
  key->size = 0;
  hlo_describe_operation(key, instruction_of(old));
  for (size_t i = 0; i < operands_of(old).count; i++) {
    Value operand = operand_of(old, i);
    int64_t skipped = opcode_of(old) == HLO_GATHER && !i ? table_axis(old) : -1;
    buffer_append_text(key, type_name(type_of(operand)));
    for (int64_t axis = 0; axis < rank_of(operand); axis++)
      if (axis != skipped)
        buffer_append(key, (Span){(const char *)&dims_of(operand).items[axis], sizeof(int64_t)});
  }
  return buffer_span(key);
}

static bool enter(Rewriter *rewriter, const HloComputation *computation) {
  Lanes *lanes = rewriter->state = NEW(rewriter->scratch, Lanes);
  *lanes = (Lanes){rewriter,
                   NEW_ARRAY(rewriter->scratch, Mark, computation->instructions.count),
                   {rewriter->scratch},
                   {rewriter->scratch}};
  for (size_t i = 0; i < computation->instructions.count; i++) {
    Value old = (Value)computation->instructions.items[i];
    lanes->marks[i].is_input = !is_step(rewriter, old);
    if (lanes->marks[i].is_input) continue;
    describe(&lanes->key, old);
    for (size_t k = 0; k < operands_of(old).count; k++)
      buffer_append(&lanes->key, (Span){(const char *)&mark_of(lanes, operand_of(old, k))->form,
                                        sizeof(uint64_t)});
    lanes->marks[i].form = span_hash(buffer_span(&lanes->key));
  }
  return true;
}

static bool share_operand(Values members, size_t operand) {
  for (size_t i = 1; i < members.count; i++)
    if (!is_same(operand_of(members.items[i], operand), operand_of(members.items[0], operand)))
      return false;
  return true;
}

static bool can_work_in_step(Lanes *lanes, Values members) {
  Value first = members.items[0];
  bool are_lookups = true;
  for (size_t i = 0; i < members.count; i++) {
    const Mark *mark = mark_of(lanes, members.items[i]);
    if (mark->is_input || mark->attempt == lanes->attempt) return false;
    if (!span_equal(describe(&lanes->key, first), describe(&lanes->other_key, members.items[i])))
      return false;
    are_lookups =
        are_lookups && opcode_of(first) == HLO_GATHER && table_axis(members.items[i]) >= 0;
  }
  if (opcode_of(first) == HLO_GATHER) return are_lookups || share_operand(members, 0);
  return opcode_of(first) != HLO_REDUCE || share_operand(members, 1);
}

static Bundle *bundle_of(Lanes *lanes, Values members) {
  Arena *scratch = lanes->rewriter->scratch;
  TableEntry *entry = table_entry(
      &lanes->bundles, (Span){(const char *)members.items, members.count * sizeof(Value)});
  if (entry->value) return entry->value;
  bool is_shared = true, is_fixed = true;
  for (size_t i = 0; i < members.count; i++) {
    is_shared &= is_same(members.items[i], members.items[0]);
    is_fixed &= fixed_literal(members.items[i]) != NULL;
  }
  Bundle *bundle = entry->value = NEW(scratch, Bundle);
  bundle->members = members;
  bundle->kind = is_shared                          ? BUNDLE_SHARED
                 : is_fixed                         ? BUNDLE_FIXED
                 : can_work_in_step(lanes, members) ? BUNDLE_WORK
                                                    : BUNDLE_INPUT;
  for (size_t i = 0; bundle->kind == BUNDLE_WORK && i < members.count; i++)
    mark_of(lanes, members.items[i])->attempt = lanes->attempt;
  vec_push(scratch, &lanes->all, bundle);
  return bundle;
}

static void walk_up(Lanes *lanes) {
  Arena *scratch = lanes->rewriter->scratch;
  for (size_t next = 0; next < lanes->all.count; next++) {
    Bundle *bundle = lanes->all.items[next];
    if (bundle->kind != BUNDLE_WORK) continue;
    Values members = bundle->members;
    size_t count = operands_of(members.items[0]).count;
    bundle->operands = NEW_ARRAY(scratch, Bundle *, count);
    for (size_t k = 0; k < count; k++) {
      Value *operands = NEW_ARRAY(scratch, Value, members.count);
      for (size_t i = 0; i < members.count; i++) operands[i] = operand_of(members.items[i], k);
      bundle->operands[k] = bundle_of(lanes, (Values){operands, members.count});
    }
  }
}

static bool is_read_elsewhere(const Lanes *lanes, Value old, const HloInstruction *joined) {
  HloInstructions users = hlo_users(rewrite_users(lanes->rewriter), instruction_of(old));
  for (size_t i = 0; i < users.count; i++)
    if (users.items[i] != joined &&
        mark_of(lanes, (Value)users.items[i])->attempt != lanes->attempt)
      return true;
  return instruction_of(old) == joined->parent->root;
}

// Makes inputs of the instructions that were taken but must stay. Returns whether there was none.
static bool leaves_nothing_behind(Lanes *lanes, const HloInstruction *joined) {
  bool is_clean = true;
  for (size_t b = 0; b < lanes->all.count; b++) {
    const Bundle *bundle = lanes->all.items[b];
    for (size_t i = 0; i < bundle->members.count; i++) {
      Value old = bundle->members.items[i];
      if (mark_of(lanes, old)->attempt != lanes->attempt) continue;
      if (bundle->kind == BUNDLE_WORK && !is_read_elsewhere(lanes, old, joined)) continue;
      mark_of(lanes, old)->is_input = true;
      is_clean = false;
    }
  }
  return is_clean;
}

// Stacking an input costs about what one step on each lane would.
static bool saves_work(const Lanes *lanes) {
  int64_t saved = 0;
  for (size_t b = 0; b < lanes->all.count; b++) {
    const Bundle *bundle = lanes->all.items[b];
    HloOpcode opcode = opcode_of(bundle->members.items[0]);
    bool is_free = opcode == HLO_RESHAPE || opcode == HLO_BROADCAST || opcode == HLO_CONCATENATE;
    if (bundle->kind == BUNDLE_WORK && !is_free) saved += (int64_t)bundle->members.count;
    if (bundle->kind == BUNDLE_INPUT) saved -= (int64_t)bundle->members.count;
  }
  return saved > 0;
}

static Values new_members(const Lanes *lanes, const Bundle *bundle) {
  Value *values = NEW_ARRAY(lanes->rewriter->scratch, Value, bundle->members.count);
  for (size_t i = 0; i < bundle->members.count; i++)
    values[i] = rewrite_value(lanes->rewriter, instruction_of(bundle->members.items[i]));
  return (Values){values, bundle->members.count};
}

// Slices of one array are joined along its own axis, where those that adjoin will become one.
static Value stacked(Values parts) {
  Value first = parts.items[0];
  for (int64_t axis = 0; is_plain(first, HLO_SLICE) && axis < rank_of(first); axis++)
    if (dim(first, axis) != dim(operand_of(first, 0), axis))
      return batch_of_pieces(concatenate(parts, axis), axis, (int64_t)parts.count, dims_of(first));
  return stack(parts, 0);
}

// Tables of different lengths cannot be stacked, so that is left until a value is asked for.
static Value value_of(const Lanes *lanes, Bundle *bundle) {
  if (bundle->value) return bundle->value;
  Values members = new_members(lanes, bundle);
  if (bundle->kind == BUNDLE_SHARED) return bundle->value = members.items[0];
  Value all = stacked(members), folded = bundle->kind == BUNDLE_FIXED ? evaluate(all) : NULL;
  return bundle->value = folded ? folded : all;
}

// The lanes' tables become one, and each lane's index is clamped to its own part.
static Value look_up(const Lanes *lanes, const Bundle *bundle, Value model) {
  Builder *builder = lanes->rewriter->builder;
  Bundle *tables = bundle->operands[0];
  int64_t axis = table_axis(bundle->members.items[0]), count = (int64_t)bundle->members.count;
  if (!tables->table || tables->table_axis != axis) {
    Value joined = concatenate(new_members(lanes, tables), axis), folded = evaluate(joined);
    tables->table = folded ? folded : joined;
    tables->table_axis = axis;
  }
  int64_t *starts = NEW_ARRAY(builder->arena, int64_t, 2 * (size_t)count), *lasts = starts + count;
  for (int64_t i = 0; i < count; i++) {
    lasts[i] = dim(tables->members.items[i], axis) - 1;
    starts[i] = i ? starts[i - 1] + lasts[i - 1] + 1 : 0;
  }
  Ints dims = dims_insert(builder, dims_of(operand_of(model, 1)), 0, count);
  Value index = broadcast_to(value_of(lanes, bundle->operands[1]), dims);
  Value start = constant_ints(builder, type_of(index), (Ints){starts, (size_t)count});
  Value last = constant_ints(builder, type_of(index), (Ints){lasts, (size_t)count});
  index = minimum(maximum(index, scalar_like(index, 0)), broadcast_in_dim(last, dims, INTS(0)));
  index = add(index, broadcast_in_dim(start, dims, INTS(0)));
  return batch_like(model, VALUES(tables->table, index), (const bool[]){false, true}, count);
}

static Value work_in_step(const Lanes *lanes, const Bundle *bundle) {
  Builder *builder = lanes->rewriter->builder;
  Value model = rewrite_value(lanes->rewriter, instruction_of(bundle->members.items[0]));
  int64_t count = (int64_t)bundle->members.count;
  builder->metadata = instruction_of(model)->metadata;
  builder->at = instruction_of(model)->at;
  if (opcode_of(model) == HLO_GATHER && bundle->operands[0]->kind != BUNDLE_SHARED)
    return look_up(lanes, bundle, model);
  Value operands[MOST_OPERANDS] = {0};
  bool is_batched[MOST_OPERANDS] = {0}, has_any = false;
  for (size_t k = 0; k < operands_of(model).count; k++) {
    operands[k] = value_of(lanes, bundle->operands[k]);
    has_any |= is_batched[k] = bundle->operands[k]->kind != BUNDLE_SHARED;
  }
  if (!has_any) return broadcast_to(model, dims_insert(builder, dims_of(model), 0, count));
  return batch_like(model, (Values){operands, operands_of(model).count}, is_batched, count);
}

static int compare_places(const void *a, const void *b) {
  uint32_t first = instruction_of((*(Bundle *const *)a)->members.items[0])->index;
  uint32_t second = instruction_of((*(Bundle *const *)b)->members.items[0])->index;
  return (first > second) - (first < second);
}

typedef struct {
  ValueVec members;
  Bundle *bundle; // NULL if they stay as they are.
} Class;

// Where a part of the concatenation goes.
typedef struct {
  Class *class;
  int64_t lane;
} Place;

static bool try_bundles(Lanes *lanes, const HloInstruction *joined, const Table *classes) {
  lanes->attempt++;
  lanes->all.count = 0;
  lanes->bundles = (Table){.arena = lanes->rewriter->scratch};
  for (TableEntry *entry = NULL; (entry = table_next(classes, entry));) {
    Class *class = entry->value;
    if (class->members.count >= FEWEST_LANES)
      class->bundle = bundle_of(lanes, VALUES_OF(class->members));
  }
  walk_up(lanes);
  return leaves_nothing_behind(lanes, joined);
}

static bool is_in_lanes(Place place) {
  return place.class->bundle && place.class->bundle->kind == BUNDLE_WORK;
}

// The lanes of a batched value, side by side along an axis.
static Value side_by_side(Value all, int64_t axis) {
  Builder *builder = builder_of(all);
  Ints dims = dims_from(builder, dims_of(all), 1);
  return reshape(move_axis(all, 0, axis),
                 dims_with(builder, dims, axis, dim(all, 0) * dims.items[axis]));
}

// Each lane's parts may stand together, one from each class.
static Value interleave(const Place *places, size_t count, int64_t axis) {
  size_t period = count / places[0].class->members.count;
  for (size_t i = 0; i < count; i++)
    if (!is_in_lanes(places[i]) || places[i].class != places[i % period].class ||
        places[i].class->members.count * period != count || places[i].lane != (int64_t)(i / period))
      return NULL;
  Value *parts = NEW_ARRAY(arena_of(places[0].class->bundle->value), Value, period);
  for (size_t i = 0; i < period; i++) parts[i] = places[i].class->bundle->value;
  return side_by_side(concatenate((Values){parts, period}, axis + 1), axis);
}

static Value join_again(const Place *places, Values parts, int64_t axis) {
  Value interleaved = interleave(places, parts.count, axis);
  if (interleaved) return interleaved;
  ValueVec runs = {0};
  for (size_t i = 0, end; i < parts.count; i = end) {
    Value run = parts.items[i];
    for (end = i + 1;
         is_in_lanes(places[i]) && end < parts.count && places[end].class == places[i].class;)
      end++;
    if (is_in_lanes(places[i]))
      run = side_by_side(
          slice_axis(places[i].class->bundle->value, 0, places[i].lane, places[end - 1].lane + 1),
          axis);
    vec_push(arena_of(run), &runs, run);
  }
  return concatenate(VALUES_OF(runs), axis);
}

static Value gather_lanes(Rewriter *rewriter, const HloInstruction *old, Values operands) {
  Lanes *lanes = rewriter->state;
  Table classes = {.arena = rewriter->scratch};
  Place *places = NEW_ARRAY(rewriter->scratch, Place, operands.count);
  for (size_t i = 0; i < operands.count; i++) {
    Value part = (Value)old->operands[i];
    bool stays = mark_of(lanes, part)->is_input || !is_within(rewriter, part, LARGEST_PART);
    uint64_t key[] = {stays ? i : mark_of(lanes, part)->form, stays, (uint64_t)element_count(part)};
    TableEntry *entry = table_entry(&classes, (Span){(const char *)key, sizeof key});
    Class *class = entry->value = entry->value ? entry->value : NEW(rewriter->scratch, Class);
    places[i] = (Place){class, (int64_t) class->members.count};
    vec_push(rewriter->scratch, &class->members, part);
  }
  bool is_clean = false;
  for (int i = 0; i < MOST_TRIES && !is_clean; i++) is_clean = try_bundles(lanes, old, &classes);
  if (!is_clean || !saves_work(lanes)) return NULL;
  qsort((void *)lanes->all.items, lanes->all.count, sizeof(Bundle *), compare_places);
  for (size_t b = 0; b < lanes->all.count; b++)
    if (lanes->all.items[b]->kind == BUNDLE_WORK)
      lanes->all.items[b]->value = work_in_step(lanes, lanes->all.items[b]);
  mark_of(lanes, (Value)old)->is_input = true; // Its new value is no copy of it.
  return join_again(places, operands, hlo_ints(old, ATTR_DIMENSIONS).items[0]);
}

static bool wants(const HloInstruction *old) {
  if (old->opcode != HLO_CONCATENATE) return false;
  size_t small = 0;
  for (size_t i = 0; i < old->operand_count; i++) {
    Value part = (Value)old->operands[i]; // Its first axis may be a batch.
    small += element_count(part) <= LARGEST_PART * (dim(part, 0) ? dim(part, 0) : 1);
  }
  return small >= FEWEST_LANES;
}

const Pass lanes_pass = {"lanes",
                         "sets of like chains made vectors",
                         wants,
                         .enter = enter,
                         .rewrite = gather_lanes,
                         .waits = true};
