// Products. An einsum of one or two operands is at most one dot between diagonals, sums and a
// transpose.
#include "tf2xla/ops/math/formula.h"
#include "tf2xla/rule/sizes.h"

// A label is a character, or else ELLIPSIS + n for the axis that is nth from the end of "...".
enum { ELLIPSIS = 256, MOST_SUBSCRIPTS = 256 };

typedef struct {
  Value value;
  Ints labels;
} Operand;

// The first position of a label, or -1.
static int64_t position_of(Ints labels, int64_t label) {
  for (size_t i = 0; i < labels.count; i++)
    if (labels.items[i] == label) return (int64_t)i;
  return -1;
}

static bool has_label(Ints labels, int64_t label) { return position_of(labels, label) >= 0; }

// The subscripts up to `end`, which is passed over too. "..." is a single ELLIPSIS.
static Ints read_subscripts(Lowering *op, Span *text, const char *end) {
  IntVec labels = {0};
  while (text->size && !(*end && span_starts_with(*text, span_of(end)))) {
    bool is_ellipsis = span_starts_with(*text, span_of("..."));
    char c = text->data[0];
    require(op, is_ellipsis ? !has_label(INTS_OF(labels), ELLIPSIS) : !strchr(".,->", c),
            "attr \"equation\" has an unexpected '%c' for %zu operands", c, op->input_count);
    require(op, labels.count < MOST_SUBSCRIPTS, "attr \"equation\" is too long");
    if (c != ' ') vec_push(op->arena, &labels, is_ellipsis ? ELLIPSIS : (unsigned char)c);
    *text = span_drop(*text, is_ellipsis ? 3 : 1);
  }
  require(op, text->size || !*end, "attr \"equation\" lacks \"%s\"", end);
  *text = span_drop(*text, strlen(end));
  return INTS_OF(labels);
}

static Ints spell_out_ellipsis(Lowering *op, Ints labels, int64_t count) {
  int64_t at = position_of(labels, ELLIPSIS);
  require(op, at >= 0 || count == 0, "attr \"equation\" has no \"...\" in its result");
  if (at < 0) return labels;
  labels = dims_remove(op->builder, labels, at);
  for (int64_t i = 0; i < count; i++) labels = dims_insert(op->builder, labels, at, ELLIPSIS + i);
  return labels;
}

// Raises `spread` to the number of axes that the operand's "..." stands for.
static Operand read_operand(Lowering *op, Span *text, size_t index, int64_t *spread) {
  Value x = input(op, index);
  Ints labels = read_subscripts(op, text, index + 1 < op->input_count ? "," : "->");
  bool has_ellipsis = has_label(labels, ELLIPSIS);
  int64_t unnamed = rank_of(x) - length_of(labels) + has_ellipsis;
  require(op, has_ellipsis ? unnamed >= 0 : unnamed == 0,
          "attr \"equation\" does not fit operand %zu, which is %s", index, shape_text(x));
  if (unnamed > *spread) *spread = unnamed;
  return (Operand){x, spell_out_ellipsis(op, labels, unnamed)};
}

static Value zero_off_diagonal(Value x, int64_t a, int64_t b) {
  Builder *builder = builder_of(x);
  Value rows = iota(builder, TYPE_S32, dims_of(x), a);
  return replace_where(not_equal(rows, iota(builder, TYPE_S32, dims_of(x), b)), 0, x);
}

static Operand sum_over(Operand x, Ints axes) {
  Builder *builder = builder_of(x.value);
  if (!axes.count) return x;
  Ints kept = axes_except(builder, rank_of(x.value), axes);
  Value sum = convert(reduce(HLO_ADD, widen(x.value), axes), type_of(x.value));
  return (Operand){sum, dims_pick(builder, x.labels, kept)};
}

// Takes the diagonal of each label that repeats, and sums over those that nothing else needs.
static Operand contract_alone(Lowering *op, Operand x, Ints needed) {
  IntVec axes = {0};
  for (int64_t axis = 0; axis < length_of(x.labels); axis++) {
    int64_t label = x.labels.items[axis], first = position_of(x.labels, label);
    require(op, dim(x.value, axis) == dim(x.value, first), "label '%c' has two sizes in %s",
            (char)label, shape_text(x.value));
    if (first < axis) x.value = zero_off_diagonal(x.value, first, axis);
    if (first < axis || !has_label(needed, label)) vec_push(op->arena, &axes, axis);
  }
  return sum_over(x, INTS_OF(axes));
}

// An axis of "..." that would be broadcast is left to the other operand.
static Operand drop_broadcast_axes(Operand x, Operand other) {
  for (int64_t axis = length_of(x.labels); axis-- > 0;) {
    int64_t label = x.labels.items[axis], there = position_of(other.labels, label);
    if (label >= ELLIPSIS && there >= 0 && dim(x.value, axis) == 1 && dim(other.value, there) != 1)
      x = (Operand){squeeze(x.value, axis), dims_remove(builder_of(x.value), x.labels, axis)};
  }
  return x;
}

static Ints labels_not_in(Lowering *op, Ints labels, Ints others) {
  IntVec kept = {0};
  for (size_t i = 0; i < labels.count; i++)
    if (!has_label(others, labels.items[i])) vec_push(op->arena, &kept, labels.items[i]);
  return INTS_OF(kept);
}

static Ints positions_of(Lowering *op, Ints labels, Ints wanted) {
  IntVec positions = {0};
  for (size_t i = 0; i < wanted.count; i++)
    vec_push(op->arena, &positions, position_of(labels, wanted.items[i]));
  return INTS_OF(positions);
}

static Operand contract_pair(Lowering *op, Operand a, Operand b, Ints result) {
  Builder *builder = op->builder;
  a = contract_alone(op, drop_broadcast_axes(a, b), dims_concat(builder, b.labels, result));
  b = contract_alone(op, drop_broadcast_axes(b, a), dims_concat(builder, a.labels, result));
  Ints only_a = labels_not_in(op, a.labels, b.labels),
       only_b = labels_not_in(op, b.labels, a.labels);
  Ints shared = labels_not_in(op, a.labels, only_a);
  Ints summed = labels_not_in(op, shared, result), batch = labels_not_in(op, shared, summed);
  DotDims dims = {positions_of(op, a.labels, summed), positions_of(op, b.labels, summed),
                  positions_of(op, a.labels, batch), positions_of(op, b.labels, batch)};
  return (Operand){dot(a.value, b.value, &dims),
                   dims_concat(builder, batch, dims_concat(builder, only_a, only_b))};
}

// Orders the axes as the result has them. A label that repeats there makes a diagonal.
static Value arrange(Lowering *op, Operand x, Ints result) {
  Ints sources = positions_of(op, x.labels, result);
  IntVec firsts = {0};
  for (int64_t axis = 0; axis < length_of(result); axis++) {
    require(op, sources.items[axis] >= 0, "no operand has the result's label '%c'",
            (char)result.items[axis]);
    if (position_of(result, result.items[axis]) == axis) vec_push(op->arena, &firsts, axis);
  }
  Value value = transpose(x.value, dims_pick(op->builder, sources, INTS_OF(firsts)));
  value =
      broadcast_in_dim(value, dims_pick(op->builder, dims_of(x.value), sources), INTS_OF(firsts));
  for (int64_t axis = 0; axis < length_of(result); axis++) {
    int64_t first = position_of(result, result.items[axis]);
    if (first < axis) value = zero_off_diagonal(value, first, axis);
  }
  return value;
}

// The length that the operands agree on for a label. An axis of "..." may be broadcast.
static Extent label_extent(const Bounded *inputs, const Operand *operands, size_t count,
                           int64_t label) {
  Extent agreed = {1};
  bool is_seen = label >= ELLIPSIS;
  for (size_t i = 0; i < count; i++)
    for (int64_t axis = 0; axis < length_of(operands[i].labels); axis++) {
      if (operands[i].labels.items[axis] != label) continue;
      Extent own = extent_of(inputs[i], axis);
      agreed = label >= ELLIPSIS ? extent_broadcast(agreed, own)
               : is_seen         ? extent_agreed(agreed, own)
                                 : own;
      is_seen = true;
    }
  return agreed;
}

// Gives each label one bound, with zeros for padding, and returns the extents of the result.
static Extents fill_operands(Lowering *op, Operand *operands, Ints result) {
  Bounded inputs[2] = {bounded_input(op, 0), bounded_input(op, op->input_count - 1)};
  Extents extents = {0};
  if (!inputs[0].sizes && !inputs[1].sizes) return extents;
  for (size_t i = 0; i < op->input_count; i++) {
    Bounded x = inputs[i];
    for (int64_t axis = 0; axis < rank_of(x.data); axis++) {
      int64_t label = operands[i].labels.items[axis];
      if (!is_bounded_on(x, axis)) continue;
      Extent extent = label_extent(inputs, operands, op->input_count, label);
      x = (label >= ELLIPSIS ? bounded_stretch : bounded_with)(x, axis, extent);
    }
    operands[i].value = bounded_fill_all(x, scalar_like(x.data, 0));
  }
  for (size_t i = 0; i < result.count; i++)
    vec_push(op->arena, &extents, label_extent(inputs, operands, op->input_count, result.items[i]));
  return extents;
}

static void lower_einsum(Lowering *op) {
  require(op, op->input_count <= 2, "it has %zu operands, not one or two", op->input_count);
  Span text = string_attr(op, "equation");
  int64_t spread = 0;
  Operand operands[2] = {read_operand(op, &text, 0, &spread)};
  if (op->input_count == 2) operands[1] = read_operand(op, &text, 1, &spread);
  Ints result = spell_out_ellipsis(op, read_subscripts(op, &text, ""), spread);
  Extents extents = fill_operands(op, operands, result);
  Operand x = operands[1].value ? contract_pair(op, operands[0], operands[1], result)
                                : contract_alone(op, operands[0], result);
  set_output(op, 0, arrange(op, x, result));
  if (extents.count) size_output(op, 0, extents);
}

// Matrix and cross products.

// SparseMatMul's operands are dense, whatever its hints say, but may be narrower than its result.
static void lower_matmul(Lowering *op) {
  Value a = convert(input_of_rank(op, 0, 2), output_type(op, 0));
  Value b = convert(input_of_rank(op, 1, 2), output_type(op, 0));
  bool transpose_a = bool_attr(op, "transpose_a"), transpose_b = bool_attr(op, "transpose_b");
  set_output(op, 0, matmul_transposed(a, transpose_a, b, transpose_b));
}

// The third version may have operands of other types than its result.
static Value batch_operand(Lowering *op, size_t index, bool is_adjoint) {
  Value x = convert(input_of_least_rank(op, index, 2), output_type(op, 0));
  return is_adjoint ? conjugate(x) : x;
}

static void lower_batch_matmul(Lowering *op) {
  bool adjoint_x = bool_attr(op, "adj_x"), adjoint_y = bool_attr(op, "adj_y");
  Value x = batch_operand(op, 0, adjoint_x), y = batch_operand(op, 1, adjoint_y);
  set_output(op, 0, matmul_transposed(x, adjoint_x, y, adjoint_y));
}

// The components of vectors of three, starting from `first`.
static Value rotated(Value x, int64_t first) {
  return concatenate(VALUES(slice_axis(x, -1, first, 3), slice_axis(x, -1, 0, first)), -1);
}

static void lower_cross(Lowering *op) {
  Value a = widen(input_of_least_rank(op, 0, 1)), b = widen(input(op, 1));
  require_inputs_alike(op, 0, 1);
  require(op, dim(a, -1) == 3, "the last axis of %s is not 3 long", shape_text(input(op, 0)));
  Value product =
      subtract(multiply(rotated(a, 1), rotated(b, 2)), multiply(rotated(a, 2), rotated(b, 1)));
  set_converted_output(op, 0, product);
}

const LoweringRule products_rules[] = {
    {"BatchMatMul", lower_batch_matmul, NUMERIC},
    {"BatchMatMulV2", lower_batch_matmul, NUMERIC},
    {"BatchMatMulV3", lower_batch_matmul, NUMERIC},
    {"Cross", lower_cross, REAL},
    {"Einsum", lower_einsum, NUMERIC},
    {"MatMul", lower_matmul, NUMERIC},
    {"SparseMatMul", lower_matmul, FLOATING},
    {"XlaEinsum", lower_einsum, NUMERIC},
    {0},
};
