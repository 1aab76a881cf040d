// Variables. Each is a parameter that the Config lists, or is local to a run, and its latest value
// is kept in its store.
#include "graph/ops/signature.h"
#include "graph/ops/variables.h"
#include "tf2xla/ops/array/indexing.h"
#include "tf2xla/ops/array/strided_slice.h"
#include "tf2xla/rule/store.h"
#include "tf2xla/rule/translation.h"

_Noreturn static void refuse_unlisted(Lowering *op, DataType type, TensorShape shape) {
  Span shared_name = string_attr(op, "shared_name");
  bool by_shared_name = op->translation->caller && shared_name.size;
  ConfigEntry entry = {
      ROLE_VARIABLE, {by_shared_name ? shared_name : op->node->name}, .shape = shape, .type = type};
  op->builder->hint =
      !op->translation->model->config->file.source
          ? "pass --checkpoint PREFIX to make it a constant, or --keep-variables all for a "
            "parameter"
          : arena_format(op->arena, "add to the Config: %s", config_entry_text(op->arena, &entry))
                .data;
  refuse(op, "a fetch needs this variable, but the Config does not list it");
}

static Store *listed_variable(Lowering *op) {
  return table_get(&op->translation->variables, resource_identity(op->graph, op->node));
}

static Store *find_variable(Lowering *op) {
  DataType type = (DataType)attr_of_kind(op, "dtype", ATTR_TYPE).integer;
  TensorShape shape = shape_attr(op, "shape");
  Store *variable = listed_variable(op);
  if (!variable) refuse_unlisted(op, type, shape);
  require(op, !op->translation->caller, "a function can only use a variable that is passed to it");
  Value value = variable->contents;
  if (!value) builder_abandon(op->builder); // Its entry has been refused.
  // The oldest graphs write an unknown shape as a scalar one.
  bool is_unknown = shape.rank == 0 && node_variable_kind(op->node) == VARIABLE_REFERENCE;
  require(op,
          element_type_of(type) == type_of(value) &&
              (is_unknown || tensor_shapes_agree(shape, tensor_shape_of(value))),
          "the Config gives the variable as %s, but in the graph it is %s%s", shape_text(value),
          data_type_short_name(type), tensor_shape_text(op->arena, shape));
  return variable;
}

// An anonymous variable is new in each run, so it needs no parameter.
static void lower_handle(Lowering *op) {
  bool is_local =
      span_equal(string_attr(op, "shared_name"), ANONYMOUS_NAME) && !listed_variable(op);
  Store local = {.type = type_attr(op, "dtype"), .flags = STORE_LOCAL, .name = op->node->name};
  set_store_output(op, 0, is_local ? store_copy(op->arena, &local) : find_variable(op));
}

// A reference variable can be read. The ops that write one have no rules.
static void lower_reference_variable(Lowering *op) {
  set_output(op, 0, find_variable(op)->contents);
}

static void lower_read(Lowering *op) {
  for (size_t i = 0; i < op->input_count; i++) set_output(op, i, read_variable(op, i));
}

static void lower_is_initialized(Lowering *op) {
  bool is_set = store_input(op, 0, STORE_VARIABLE)->contents;
  set_output(op, 0, scalar(op->builder, TYPE_PRED, is_set));
}

static void lower_variable_shape(Lowering *op) {
  set_ints_output(op, 0, dims_of(read_variable(op, 0)));
}

static void lower_assign(Lowering *op) { write_variable(op, 0, input(op, 1)); }

static void lower_update(Lowering *op) {
  Value old = read_variable(op, 0), change = input(op, 1);
  require(op, shape_equal(shape_of(old), shape_of(change)), "it updates %s with %s",
          shape_text(old), shape_text(change));
  write_variable(op, 0, binary(op->rule->opcode, old, change));
}

static void lower_slice_assign(Lowering *op) {
  Value old = read_variable(op, 0);
  StridedSlice slice = strided_slice_read(op, (Bounded){old}, 1);
  write_variable(op, 0, strided_slice_put(old, bounded_input(op, 4), &slice));
}

static void lower_gather(Lowering *op) {
  Value indices = input(op, 1);
  int64_t batch_dims = int_attr_in(op, "batch_dims", -rank_of(indices), rank_of(indices));
  if (batch_dims < 0) batch_dims += rank_of(indices);
  set_output(op, 0, gather_along(read_variable(op, 0), indices, batch_dims, batch_dims));
}

static void lower_gather_nd(Lowering *op) {
  set_output(op, 0, gather_nd(read_variable(op, 0), input(op, 1)));
}

enum { BY_ROW, BY_POSITION };

// HLO_COPY stands for overwriting.
static void lower_scatter(Lowering *op) {
  Value old = read_variable(op, 0);
  Scope *combiner = scatter_combiner(op->builder, op->rule->opcode, type_of(old));
  Value indices = input(op, 1), updates = input(op, 2);
  write_variable(op, 0,
                 op->rule->variant == BY_ROW ? scatter_rows(old, indices, updates, combiner)
                                             : scatter_nd(old, indices, updates, combiner));
}

static void lower_touch(Lowering *op) { read_variable(op, 0); }

const LoweringRule variable_rules[] = {
    {"AssignAddVariableOp", lower_update, NUMERIC, HLO_ADD},
    {"AssignSubVariableOp", lower_update, NUMERIC, HLO_SUBTRACT},
    {"AssignVariableOp", lower_assign},
    {"DisableCopyOnRead", lower_touch},
    {"ReadVariableOp", lower_read},
    {"ResourceGather", lower_gather},
    {"ResourceGatherNd", lower_gather_nd},
    {"ResourceScatterAdd", lower_scatter, NUMERIC, HLO_ADD, BY_ROW},
    {"ResourceScatterDiv", lower_scatter, NUMERIC, HLO_DIVIDE, BY_ROW},
    {"ResourceScatterMax", lower_scatter, REAL, HLO_MAXIMUM, BY_ROW},
    {"ResourceScatterMin", lower_scatter, REAL, HLO_MINIMUM, BY_ROW},
    {"ResourceScatterMul", lower_scatter, NUMERIC, HLO_MULTIPLY, BY_ROW},
    {"ResourceScatterNdAdd", lower_scatter, NUMERIC, HLO_ADD, BY_POSITION},
    {"ResourceScatterNdMax", lower_scatter, REAL, HLO_MAXIMUM, BY_POSITION},
    {"ResourceScatterNdMin", lower_scatter, REAL, HLO_MINIMUM, BY_POSITION},
    {"ResourceScatterNdSub", lower_scatter, NUMERIC, HLO_SUBTRACT, BY_POSITION},
    {"ResourceScatterNdUpdate", lower_scatter, ANY_TENSOR, HLO_COPY, BY_POSITION},
    {"ResourceScatterSub", lower_scatter, NUMERIC, HLO_SUBTRACT, BY_ROW},
    {"ResourceScatterUpdate", lower_scatter, ANY_TENSOR, HLO_COPY, BY_ROW},
    {"ResourceStridedSliceAssign", lower_slice_assign},
    {"VarHandleOp", lower_handle},
    {"VarIsInitializedOp", lower_is_initialized},
    {"Variable", lower_reference_variable},
    {"VariableShape", lower_variable_shape},
    {"VariableV2", lower_reference_variable},
    {"_ReadVariablesOp", lower_read},
    {"_XlaAotOnlyVarHandleOp", lower_handle},
    {0},
};
