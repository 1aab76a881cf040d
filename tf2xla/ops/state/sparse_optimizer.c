// The optimisers' updates of some rows of a variable. A loop applies the dense op's rule to one row
// at a time, so a row that is named twice is updated twice, as in TensorFlow.
#include "proto/schema/tf_op.pb-c.h"
#include "tf2xla/ops/catalog.h"
#include "tf2xla/rule/datums.h"

// The inputs start with the variable and its slots. The gradient comes just before the indices.
static size_t indices_position(const Lowering *op) {
  size_t index = 0;
  while (strcmp(op->signature->input_arg[index]->name, "indices") != 0) index++;
  return index;
}

static Values read_variables(Lowering *op) {
  ValueVec variables = {0};
  for (size_t i = 0; (DataType)op->signature->input_arg[i]->type == DT_RESOURCE; i++) {
    Value variable = read_variable(op, i);
    require(op, op->inputs[i].store, "it writes a variable that has been frozen to a constant");
    require(op,
            rank_of(variable) && shape_equal(shape_of(variable), shape_of(read_variable(op, 0))),
            "%s is %s, but should have rows and be like the variable", input_name(op, i),
            shape_text(variable));
    vec_push(op->arena, &variables, variable);
  }
  return VALUES_OF(variables);
}

static const LoweringRule *dense_rule(const Lowering *op) {
  const char *optimizer = op->rule->op + strlen("ResourceSparseApply");
  return rule_find(arena_format(op->arena, "ResourceApply%s", optimizer));
}

// The variables after the update that stands at `turn`. One whose row is out of range is skipped.
static Values update_row(Lowering *op, Values variables, Value turn) {
  size_t position = indices_position(op);
  Value row = convert(squeeze(dynamic_slice_axis(input(op, position), 0, turn, 1), 0), TYPE_S64);
  Value exists = bit_and(greater_equal(row, int_like(row, 0)),
                         less(row, int_like(row, dim(variables.items[0], 0))));
  Datum *inputs = input_datums(op, 0).items;
  inputs[position - 1].tensor = dynamic_slice_axis(input(op, position - 1), 0, turn, 1);
  Value *before = NEW_ARRAY(op->arena, Value, variables.count);
  for (size_t i = 0; i < variables.count; i++) {
    inputs[i].store = store_copy(op->arena, inputs[i].store);
    inputs[i].store->contents = before[i] = dynamic_slice_axis(variables.items[i], 0, row, 1);
  }
  Lowering dense = *op;
  dense.inputs = inputs;
  dense_rule(op)->lower(&dense);
  ValueVec next = {0};
  for (size_t i = 0; i < variables.count; i++) {
    Value all = variables.items[i], after = inputs[i].store->contents;
    if (after != before[i])
      all = dynamic_update_axis(all, choose(exists, after, before[i]), 0, row);
    vec_push(op->arena, &next, all);
  }
  return VALUES_OF(next);
}

static void lower_sparse_update(Lowering *op) {
  Values variables = read_variables(op);
  size_t position = indices_position(op);
  int64_t count = dim(input_of_rank(op, position, 1), 0);
  input_of_dims(op, position - 1, dims_with(op->builder, dims_of(variables.items[0]), 0, count));
  if (!count || !element_count(variables.items[0])) return;
  Loop *loop = loop_open_counted(scalar_int(op->builder, TYPE_S64, count), variables);
  Values last = loop_close(loop, update_row(op, loop_states(loop), loop_counter(loop)));
  for (size_t i = 0; i < variables.count; i++)
    if (last.items[i] != variables.items[i]) write_variable(op, i, last.items[i]);
}

const LoweringRule sparse_optimizer_rules[] = {
    {"ResourceSparseApplyAdadelta", lower_sparse_update, FLOATING},
    {"ResourceSparseApplyAdagrad", lower_sparse_update, FLOATING},
    {"ResourceSparseApplyAdagradDA", lower_sparse_update, FLOATING},
    {"ResourceSparseApplyAdagradV2", lower_sparse_update, FLOATING},
    {"ResourceSparseApplyCenteredRMSProp", lower_sparse_update, FLOATING},
    {"ResourceSparseApplyFtrl", lower_sparse_update, FLOATING},
    {"ResourceSparseApplyFtrlV2", lower_sparse_update, FLOATING},
    {"ResourceSparseApplyKerasMomentum", lower_sparse_update, FLOATING},
    {"ResourceSparseApplyMomentum", lower_sparse_update, FLOATING},
    {"ResourceSparseApplyProximalAdagrad", lower_sparse_update, FLOATING},
    {"ResourceSparseApplyProximalGradientDescent", lower_sparse_update, FLOATING},
    {"ResourceSparseApplyRMSProp", lower_sparse_update, FLOATING},
    {0},
};
