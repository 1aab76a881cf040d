#include "tf2xla/ops/sparse/entries.h"

#include <stdlib.h>

#include "base/limits.h"
#include "tf2xla/ops/array/indexing.h"

Sparse sparse_input(Lowering *op, size_t indices, size_t values, size_t shape) {
  Sparse sparse = {.values = input_of_rank(op, values, 1), .dims = shape_input(op, shape)};
  size_t rank = sparse.dims.count;
  input_of_dims(op, indices, INTS(dim(sparse.values, 0), (int64_t)rank));
  Ints all = ints_input(op, indices);
  for (size_t i = 0; i < all.count; i++)
    require(op, all.items[i] >= 0 && all.items[i] < sparse.dims.items[i % rank],
            "entry %zu lies outside the shape %s", i / rank, dims_text(op->builder, sparse.dims));
  for (int64_t i = 0; i < dim(sparse.values, 0); i++)
    sparse_add_entry(op, &sparse, rank ? (Ints){all.items + ((size_t)i * rank), rank} : NO_INTS, i);
  return sparse;
}

void sparse_add_entry(Lowering *op, Sparse *sparse, Ints place, int64_t source) {
  require(op, sparse->entries.count * (place.count + 1) < LIMIT_FOLD_BYTES / sizeof(int64_t),
          "it has too many entries to compute at compile time");
  vec_push(op->arena, &sparse->entries, (SparseEntry){place, source});
}

int compare_places(Ints a, Ints b) {
  for (size_t axis = 0; axis < a.count; axis++)
    if (a.items[axis] != b.items[axis]) return a.items[axis] < b.items[axis] ? -1 : 1;
  return 0;
}

static int compare_entries(const void *a, const void *b) {
  const SparseEntry *x = a, *y = b;
  int order = compare_places(x->place, y->place);
  return order ? order : (x->source > y->source) - (x->source < y->source);
}

void sparse_sort(Sparse *sparse) {
  if (sparse->entries.count)
    qsort(sparse->entries.items, sparse->entries.count, sizeof(SparseEntry), compare_entries);
}

Value sparse_indices(Lowering *op, const Sparse *sparse) {
  IntVec all = {0};
  for (size_t i = 0; i < sparse->entries.count; i++)
    for (size_t axis = 0; axis < sparse->dims.count; axis++)
      vec_push(op->arena, &all, sparse->entries.items[i].place.items[axis]);
  return reshape(constant_ints(op->builder, TYPE_S64, INTS_OF(all)),
                 INTS((int64_t)sparse->entries.count, length_of(sparse->dims)));
}

Value sparse_values(Lowering *op, const Sparse *sparse) {
  IntVec sources = {0};
  for (size_t i = 0; i < sparse->entries.count; i++)
    vec_push(op->arena, &sources, sparse->entries.items[i].source);
  return gather_listed(sparse->values, INTS_OF(sources), 0);
}

void set_sparse_outputs(Lowering *op, const Sparse *sparse) {
  set_output(op, 0, sparse_indices(op, sparse));
  set_output(op, 1, sparse_values(op, sparse));
  if (op->output_count == 3) set_ints_output(op, 2, sparse->dims);
}

Value count_in_rows(Lowering *op, Value values, Value rows, int64_t row_count) {
  Value weights = input(op, op->input_count - 1);
  bool is_binary = bool_attr(op, "binary_output");
  Value counts =
      full(op->builder, type_of(weights), INTS(row_count, count_input(op, op->input_count - 2)), 0);
  require(op, element_count(values) == dim(rows, 0), "it should have a row for each value");
  if (!dim(rows, 0) || !element_count(counts)) return counts;
  Value places = stack(VALUES(rows, convert(flatten(values), TYPE_S64)), 1);
  if (is_binary || !element_count(weights))
    weights = full(op->builder, type_of(weights), INTS(dim(rows, 0)), 1);
  return scatter_nd(counts, places, flatten(weights),
                    scatter_combiner(op->builder, is_binary ? HLO_COPY : HLO_ADD, type_of(counts)));
}
