// Ops whose results have sizes that depend on their inputs' values, for when those are known at
// compile time. tf2xla/ops/bounded/selection.c has them for when they are not.
#include <math.h>

#include "base/limits.h"
#include "tf2xla/ops/array/indexing.h"
#include "tf2xla/rule/rule.h"

enum { MOST_INDICES = LIMIT_FOLD_BYTES / sizeof(int64_t) };

static const Literal *sizing_input(Lowering *op, size_t index, Value value) {
  const char *why;
  const Literal *literal = fold(value, &why);
  require(op, literal, "the size of its result depends on the values of %s, which %s",
          input_name(op, index), why);
  return literal;
}

static void lower_where(Lowering *op) {
  Value x = input(op, 0);
  const Literal *flags = sizing_input(op, 0, convert(x, TYPE_PRED));
  IntVec places = {0};
  int64_t count = 0;
  for (int64_t i = 0; i < element_count(x); i++) {
    if (!literal_int(flags, (size_t)i)) continue;
    count++;
    for (int64_t axis = 0, stride = element_count(x); axis < rank_of(x); axis++) {
      stride /= dim(x, axis);
      vec_push(op->arena, &places, i / stride % dim(x, axis));
    }
    require(op, places.count <= MOST_INDICES, "its result is too large");
  }
  Value flat = constant_ints(op->builder, TYPE_S64, INTS_OF(places));
  set_output(op, 0, reshape(flat, INTS(count, rank_of(x))));
}

// Finds equal slices along the first axis of a literal.
typedef struct {
  Table seen;
  Buffer key;
} SliceSet;

static SliceSet slice_set(Arena *arena) { return (SliceSet){{.arena = arena}, {.arena = arena}}; }

// The entry that equal slices share, or NULL for a slice with a NaN, which equals nothing.
static TableEntry *slice_entry(SliceSet *set, const Literal *slices, int64_t index) {
  ElementType type = type_component(slices->shape->type);
  size_t size = literal_byte_size(slices) / (size_t)slices->shape->dims.items[0];
  const uint8_t *bytes = slices->data + (size_t)index * size;
  set->key.size = 0;
  buffer_append_byte(&set->key, 0); // So that an empty slice has a key too.
  for (size_t at = 0; at < size; at += type_size(type)) {
    double value = element_load_double(type, bytes + at);
    if (isnan(value)) return NULL;
    uint64_t bits = value == 0 ? 0 : element_load_bits(type, bytes + at);
    buffer_append(&set->key, (Span){(const char *)&bits, sizeof bits});
  }
  return table_entry(&set->seen, buffer_span(&set->key));
}

static int64_t unique_axis(Lowering *op, Value x) {
  Ints axes = op->input_count > 1 ? ints_input(op, 1) : NO_INTS;
  require(op, axes.count <= 1, "it names more than one axis");
  if (!axes.count) input_of_rank(op, 0, 1);
  return axes.count ? axis_of(x, axes.items[0]) : 0;
}

static void lower_unique(Lowering *op) {
  Value x = input(op, 0);
  int64_t axis = unique_axis(op, x);
  const Literal *slices = sizing_input(op, 0, move_axis(x, axis, 0));
  require(op, dim(x, axis) <= MOST_INDICES, "its input is too large");
  int64_t *ids = NEW_ARRAY(op->arena, int64_t, (size_t)dim(x, axis));
  int64_t *counts = NEW_ARRAY(op->arena, int64_t, (size_t)dim(x, axis));
  SliceSet set = slice_set(op->arena);
  IntVec firsts = {0};
  for (int64_t i = 0; i < dim(x, axis); i++) {
    TableEntry *entry = slice_entry(&set, slices, i);
    const int64_t *earlier = entry ? entry->value : NULL;
    ids[i] = earlier ? *earlier : (int64_t)firsts.count;
    counts[ids[i]]++;
    if (entry) entry->value = &ids[i];
    if (!earlier) vec_push(op->arena, &firsts, i);
  }
  set_output(op, 0, gather_listed(x, INTS_OF(firsts), axis));
  set_ints_output(op, 1, (Ints){ids, (size_t)dim(x, axis)});
  if (op->output_count > 2) set_ints_output(op, 2, (Ints){counts, firsts.count});
}

static void lower_list_diff(Lowering *op) {
  Value x = input_of_rank(op, 0, 1), y = input_of_rank(op, 1, 1);
  const Literal *offered = sizing_input(op, 0, x), *unwanted = sizing_input(op, 1, y);
  SliceSet set = slice_set(op->arena);
  for (int64_t i = 0; i < dim(y, 0); i++) {
    TableEntry *entry = slice_entry(&set, unwanted, i);
    if (entry) entry->value = y;
  }
  IntVec kept = {0};
  for (int64_t i = 0; i < dim(x, 0); i++) {
    const TableEntry *entry = slice_entry(&set, offered, i);
    if (!entry || !entry->value) vec_push(op->arena, &kept, i);
  }
  set_output(op, 0, gather_listed(x, INTS_OF(kept), 0));
  set_ints_output(op, 1, INTS_OF(kept));
}

// `data` with one row for each of the indices, whose shape its own starts with.
static Value rows_for(Lowering *op, Value data, Value indices) {
  int64_t rank = rank_of(indices);
  require(op,
          rank <= rank_of(data) &&
              ints_equal(dims_slice(op->builder, dims_of(data), 0, rank), dims_of(indices)),
          "the shape of the data %s does not start with that of its indices %s", shape_text(data),
          shape_text(indices));
  Ints row = dims_from(op->builder, dims_of(data), rank);
  return reshape(data, dims_insert(op->builder, row, 0, element_count(indices)));
}

static void lower_dynamic_partition(Lowering *op) {
  Value rows = rows_for(op, input(op, 0), input(op, 1));
  const Literal *partitions = sizing_input(op, 1, input(op, 1));
  IntVec *members = NEW_ARRAY(op->arena, IntVec, op->output_count);
  for (size_t i = 0; i < partitions->count; i++) {
    int64_t partition = literal_int(partitions, i);
    require(op, partition >= 0 && partition < (int64_t)op->output_count,
            "partition %lld is not one of its %zu", (long long)partition, op->output_count);
    vec_push(op->arena, &members[partition], (int64_t)i);
  }
  for (size_t i = 0; i < op->output_count; i++)
    set_output(op, i, gather_listed(rows, INTS_OF(members[i]), 0));
}

// For each row of a stitched result, the last of `targets` that names it, or else their count.
static Ints stitch_sources(Lowering *op, Ints targets) {
  IntVec sources = {0};
  for (int64_t i = 0; i < length_of(targets); i++) {
    int64_t target = targets.items[i];
    require(op, target >= 0, "index %lld is negative", (long long)target);
    require(op, target < MOST_INDICES, "its result is too large");
    while ((int64_t)sources.count <= target) vec_push(op->arena, &sources, length_of(targets));
    sources.items[target] = i;
  }
  return INTS_OF(sources);
}

// A row that no index names holds zeros.
static void lower_dynamic_stitch(Lowering *op) {
  size_t count = op->input_count / 2;
  ValueVec parts = {0};
  IntVec targets = {0};
  for (size_t i = 0; i < count; i++) {
    vec_push(op->arena, &parts, rows_for(op, input(op, count + i), input(op, i)));
    const Literal *indices = sizing_input(op, i, input(op, i));
    for (size_t k = 0; k < indices->count; k++)
      vec_push(op->arena, &targets, literal_int(indices, k));
  }
  Value rows = concatenate(VALUES_OF(parts), 0);
  Ints sources = stitch_sources(op, INTS_OF(targets));
  if (ints_contain(sources, dim(rows, 0))) rows = pad_axis(rows, scalar_like(rows, 0), 0, 0, 1);
  set_output(op, 0, gather_listed(rows, sources, 0));
}

const LoweringRule selection_rules[] = {
    {"DynamicPartition", lower_dynamic_partition},
    {"DynamicStitch", lower_dynamic_stitch},
    {"ListDiff", lower_list_diff},
    {"ParallelDynamicStitch", lower_dynamic_stitch},
    {"Unique", lower_unique},
    {"UniqueV2", lower_unique},
    {"UniqueWithCounts", lower_unique},
    {"UniqueWithCountsV2", lower_unique},
    {"Where", lower_where},
    {0},
};
