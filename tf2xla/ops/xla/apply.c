// The ops through which a graph asks for one HLO instruction that applies a function to scalars.
#include "tf2xla/ops/function.h"
#include "tf2xla/ops/xla/attributes.h"

// The function in an attr, taking a scalar of the type of each of `models`.
static Scope *computation_attr(Lowering *op, const char *name, Values models) {
  Instance *instance = instance_attr(op, name);
  Datums arguments = {NEW_ARRAY(op->arena, Datum, models.count), models.count};
  computation_open(op->builder, name);
  for (size_t i = 0; i < models.count; i++)
    arguments.items[i].tensor = scalar_parameter(op->builder, type_of(models.items[i]));
  Datums results = instance_inline(op, instance, arguments);
  ValueVec values = {0};
  for (size_t i = 0; i < results.count; i++) {
    require(op, results.items[i].tensor, "its function \"%s\" should return numbers", name);
    vec_push(op->arena, &values, results.items[i].tensor);
  }
  return computation_close(values.count == 1 ? values.items[0]
                                             : tuple(op->builder, VALUES_OF(values)));
}

// The inputs are the operands, then as many initial values: the same types as the reducer takes.
static void lower_reduce(Lowering *op) {
  size_t count = op->input_count / 2;
  Scope *combiner = computation_attr(op, "reducer", input_list(op, 0, op->input_count));
  set_outputs(op, reduce_many(input_list(op, 0, count), input_list(op, count, count), combiner,
                              ints_attr(op, "dimensions_to_reduce")));
}

static void lower_reduce_window(Lowering *op) {
  enum { SIZES = 2, STRIDES, BASE_DILATIONS, PADDING = 6 };
  Value x = input(op, 0);
  Ints sizes = ints_input_of_length(op, SIZES, rank_of(x));
  Window window = dilated(op, window_input(op, sizes, STRIDES, PADDING), sizes, BASE_DILATIONS);
  Scope *combiner = computation_attr(op, "computation", VALUES(x, x));
  set_outputs(op, reduce_window_many(VALUES(x), VALUES(input(op, 1)), combiner, window));
}

static void lower_select_and_scatter(Lowering *op) {
  enum { SIZES = 1, STRIDES, PADDING, SOURCE, INITIAL };
  Value x = input(op, 0);
  Ints sizes = ints_input_of_length(op, SIZES, rank_of(x));
  Window window = {window_input(op, sizes, STRIDES, PADDING), sizes.count};
  Scope *selector = computation_attr(op, "select", VALUES(x, x));
  Scope *combiner = computation_attr(op, "scatter", VALUES(x, x));
  set_output(
      op, 0,
      select_and_scatter(x, input(op, SOURCE), input(op, INITIAL), selector, combiner, window));
}

static void lower_scatter(Lowering *op) {
  Span given = message_attr(op, "dimension_numbers", &xla__scatter_dimension_numbers__descriptor);
  Arena *arena = op->arena;
  ScatterDims numbers = {
      wire_get_ints(arena, given, ScatterDimensionNumbers_update_window_dims),
      wire_get_ints(arena, given, ScatterDimensionNumbers_inserted_window_dims),
      wire_get_ints(arena, given, ScatterDimensionNumbers_scatter_dims_to_operand_dims),
      wire_get_ints(arena, given, ScatterDimensionNumbers_input_batching_dims),
      wire_get_ints(arena, given, ScatterDimensionNumbers_scatter_indices_batching_dims),
      wire_get_int(given, ScatterDimensionNumbers_index_vector_dim),
  };
  Value x = input(op, 0);
  Scope *combiner = computation_attr(op, "update_computation", VALUES(x, x));
  set_output(op, 0, scatter(x, input(op, 1), input(op, 2), combiner, &numbers));
}

// A stable sort suits either value of is_stable.
static void lower_sort(Lowering *op) {
  Values operands = input_list(op, 0, op->input_count - 1);
  ValueVec pairs = {0};
  for (size_t i = 0; i < 2 * operands.count; i++)
    vec_push(op->arena, &pairs, operands.items[i / 2]);
  Scope *ordering = computation_attr(op, "comparator", VALUES_OF(pairs));
  set_outputs(op, sort(operands, ordering, int_input(op, operands.count)));
}

const LoweringRule xla_apply_rules[] = {
    {"XlaReduce", lower_reduce},         {"XlaReduceWindow", lower_reduce_window},
    {"XlaScatter", lower_scatter},       {"XlaSelectAndScatter", lower_select_and_scatter},
    {"XlaVariadicReduce", lower_reduce}, {"XlaVariadicReduceV2", lower_reduce},
    {"XlaVariadicSort", lower_sort},     {0},
};
