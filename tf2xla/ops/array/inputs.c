// Kinds of input that several of the array families read.
#include "tf2xla/ops/array/inputs.h"

#include "base/limits.h"

Values item_inputs(Lowering *op, size_t index, int64_t length) {
  Value vector = input(op, index);
  require(op, rank_of(vector) <= 1 && element_count(vector) == length,
          "%s should hold %lld numbers, but is %s", input_name(op, index), (long long)length,
          shape_text(vector));
  require(op, length <= LIMIT_RANK, "%s is for more than %d axes", input_name(op, index),
          LIMIT_RANK);
  ValueVec items = {0};
  for (int64_t i = 0; i < length; i++)
    vec_push(op->arena, &items, squeeze(slice_axis(flatten(vector), 0, i, i + 1), 0));
  return VALUES_OF(items);
}

Edges signed_edges_input(Lowering *op, size_t index, int64_t count) {
  require(op, ints_equal(dims_of(input(op, index)), INTS(count, 2)),
          "%s should have the shape [%lld,2], but is %s", input_name(op, index), (long long)count,
          shape_text(input(op, index)));
  Ints pairs = ints_input(op, index);
  int64_t *low = NEW_ARRAY(op->arena, int64_t, (size_t)count);
  int64_t *high = NEW_ARRAY(op->arena, int64_t, (size_t)count);
  for (size_t i = 0; i < pairs.count; i++) (i % 2 ? high : low)[i / 2] = pairs.items[i];
  return (Edges){{low, (size_t)count}, {high, (size_t)count}};
}

Edges edges_input(Lowering *op, size_t index, int64_t count) {
  Edges edges = signed_edges_input(op, index, count);
  for (size_t i = 0; i < edges.high.count; i++)
    require(op, edges.low.items[i] >= 0 && edges.high.items[i] >= 0, "%s holds a negative number",
            input_name(op, index));
  return edges;
}
