// The fused LSTM and GRU ops, for one step or a whole sequence, and their gradients.
#include "tf2xla/ops/math/formula.h"

// The inputs of one step. A sequence op has its length before them.
enum { X, CS_PREV, H_PREV, W, WCI, WCF, WCO, BIAS, STATES };

// What a step computes, in the order of the outputs. The gradient ops take these as inputs.
enum { INPUT_GATE, CS, FORGET_GATE, OUTPUT_GATE, CELL_INPUT, CELL_OUTPUT, H, STATE_COUNT };

// A rule's variant, for the V2 ops: the weights' second and third quarters trade places.
enum { FORGET_GATE_FIRST = 1 };

typedef struct {
  Lowering *op;
  size_t first; // The index of X.
  int64_t batch, features, cells;
  Value weights, peepholes[3]; // The peepholes are NULL unless they are in use.
} Lstm;

static Lstm lstm_of(Lowering *op, size_t first) {
  Value x = input_of_rank(op, first + X, (int64_t)first + 2);
  Lstm lstm = {op, first, dim(x, -2), dim(x, -1), dim(input_of_rank(op, first + CS_PREV, 2), 1)};
  input_of_dims(op, first + CS_PREV, INTS(lstm.batch, lstm.cells));
  input_of_dims(op, first + H_PREV, INTS(lstm.batch, lstm.cells));
  int64_t gates = size_multiply(op->builder, 4, lstm.cells);
  lstm.weights =
      input_of_dims(op, first + W, INTS(size_add(op->builder, lstm.features, lstm.cells), gates));
  input_of_dims(op, first + BIAS, INTS(gates));
  if (bool_attr(op, "use_peephole"))
    for (size_t i = 0; i < 3; i++)
      lstm.peepholes[i] = input_of_dims(op, first + WCI + i, INTS(lstm.cells));
  return lstm;
}

static int64_t forget_quarter(const Lstm *lstm) {
  return lstm->op->rule->variant == FORGET_GATE_FIRST ? 1 : 2;
}

static Value quarter(const Lstm *lstm, Value gates, int64_t index) {
  return slice_axis(gates, 1, index * lstm->cells, (index + 1) * lstm->cells);
}

// Adds `x` times the peephole weights of input WCI, WCF or WCO.
static Value peep(const Lstm *lstm, Value sum, Value x, int which) {
  Value weights = lstm->peepholes[which - WCI];
  return weights ? add(sum, multiply(x, weights)) : sum;
}

static void step_forward(const Lstm *lstm, Value x, Value cs_prev, Value h_prev, Value *states) {
  Lowering *op = lstm->op;
  Value gates =
      add(matmul(concatenate(VALUES(x, h_prev), 1), lstm->weights), input(op, lstm->first + BIAS));
  Value forget = quarter(lstm, gates, forget_quarter(lstm));
  if (op->rule->variant != FORGET_GATE_FIRST)
    forget = add(forget, scalar_like(x, float_attr(op, "forget_bias")));
  states[INPUT_GATE] = logistic(peep(lstm, quarter(lstm, gates, 0), cs_prev, WCI));
  states[FORGET_GATE] = logistic(peep(lstm, forget, cs_prev, WCF));
  states[CELL_INPUT] = hyperbolic_tangent(quarter(lstm, gates, 3 - forget_quarter(lstm)));
  Value cs =
      add(multiply(states[INPUT_GATE], states[CELL_INPUT]), multiply(states[FORGET_GATE], cs_prev));
  double clip = float_attr(op, "cell_clip");
  states[CS] = cs =
      clip > 0 ? faithful_clamp(scalar_like(cs, -clip), cs, scalar_like(cs, clip)) : cs;
  states[OUTPUT_GATE] = logistic(peep(lstm, quarter(lstm, gates, 3), cs, WCO));
  states[CELL_OUTPUT] = hyperbolic_tangent(cs);
  states[H] = multiply(states[OUTPUT_GATE], states[CELL_OUTPUT]);
}

static void lower_cell(Lowering *op) {
  Lstm lstm = lstm_of(op, 0);
  Value states[STATE_COUNT];
  step_forward(&lstm, input(op, X), input(op, CS_PREV), input(op, H_PREV), states);
  for (size_t i = 0; i < STATE_COUNT; i++) set_output(op, i, states[i]);
}

// A sequence of no steps is given one to read, for a loop that never runs.
static Value at_time(Value sequence, Value time) {
  if (!dim(sequence, 0)) sequence = pad_axis(sequence, scalar_like(sequence, 0), 0, 0, 1);
  return squeeze(dynamic_slice_axis(sequence, 0, time, 1), 0);
}

static Value with_step(Value sequence, Value time, Value step) {
  return dim(sequence, 0) ? dynamic_update_axis(sequence, expand_dims(step, 0), 0, time) : sequence;
}

static Value step_count(Lowering *op) {
  return minimum(reshape(input(op, 0), NO_INTS),
                 scalar_int(op->builder, TYPE_S64, dim(input(op, 1 + X), 0)));
}

// The steps past the length are zero.
static void lower_sequence(Lowering *op) {
  Lstm lstm = lstm_of(op, 1);
  Value x = input(op, 1 + X), states[STATE_COUNT];
  Value carried[STATE_COUNT + 2] = {[STATE_COUNT] = input(op, 1 + CS_PREV), input(op, 1 + H_PREV)};
  Values all = {carried, COUNT_OF(carried)};
  for (size_t i = 0; i < STATE_COUNT; i++)
    carried[i] = full(op->builder, type_of(x), INTS(dim(x, 0), lstm.batch, lstm.cells), 0);
  Loop *loop = loop_open_counted(step_count(op), all);
  Value time = loop_counter(loop);
  step_forward(&lstm, at_time(x, time), loop_state(loop, STATE_COUNT),
               loop_state(loop, STATE_COUNT + 1), states);
  for (size_t i = 0; i < STATE_COUNT; i++)
    carried[i] = with_step(loop_state(loop, i), time, states[i]);
  carried[STATE_COUNT] = states[CS];
  carried[STATE_COUNT + 1] = states[H];
  Values last = loop_close(loop, all);
  for (size_t i = 0; i < STATE_COUNT; i++) set_output(op, i, last.items[i]);
}

typedef struct {
  Value cs_prev, gates, peepholes[3];
} StepGradients;

static Value logistic_slope(Value y) { return multiply(y, one_minus(y)); }
static Value tanh_slope(Value y) { return one_minus(square(y)); }

// As in TensorFlow, the clipping of the cell state is left out of the gradient.
static StepGradients step_back(const Lstm *lstm, const Value *states, Value cs_prev, Value d_cs,
                               Value d_h) {
  Value d_output =
      multiply(logistic_slope(states[OUTPUT_GATE]), multiply(d_h, states[CELL_OUTPUT]));
  d_cs = add(d_cs, multiply(tanh_slope(states[CELL_OUTPUT]), multiply(d_h, states[OUTPUT_GATE])));
  d_cs = peep(lstm, d_cs, d_output, WCO);
  Value d_input = multiply(logistic_slope(states[INPUT_GATE]), multiply(d_cs, states[CELL_INPUT]));
  Value d_forget = multiply(logistic_slope(states[FORGET_GATE]), multiply(d_cs, cs_prev));
  Value d_cell = multiply(tanh_slope(states[CELL_INPUT]), multiply(d_cs, states[INPUT_GATE]));
  Value quarters[] = {d_input, d_cell, d_cell, d_output};
  quarters[forget_quarter(lstm)] = d_forget;
  StepGradients result = {
      peep(lstm, peep(lstm, multiply(d_cs, states[FORGET_GATE]), d_input, WCI), d_forget, WCF),
      concatenate((Values){quarters, 4}, 1)};
  Value seen[] = {multiply(d_input, cs_prev), multiply(d_forget, cs_prev),
                  multiply(d_output, states[CS])};
  for (size_t i = 0; i < 3; i++)
    result.peepholes[i] = lstm->peepholes[i] ? reduce(HLO_ADD, seen[i], INTS(0))
                                             : full_like(input(lstm->op, lstm->first + WCI + i), 0);
  return result;
}

// The inputs end with the states but H, and the gradients of CS and H.
static void lower_cell_gradient(Lowering *op) {
  Lstm lstm = lstm_of(op, 0);
  Value given[H + 2];
  for (size_t i = 0; i < COUNT_OF(given); i++)
    given[i] = input_of_dims(op, STATES + i, INTS(lstm.batch, lstm.cells));
  StepGradients step = step_back(&lstm, given, input(op, CS_PREV), given[H], given[H + 1]);
  set_output(op, 0, step.cs_prev);
  set_output(op, 1, step.gates);
  for (size_t i = 0; i < 3; i++) set_output(op, 2 + i, step.peepholes[i]);
}

// The sequence of CS or H, delayed by a step, with the input of this index first.
static Value delayed(Lowering *op, size_t initial, size_t state) {
  return concatenate(VALUES(expand_dims(input(op, 1 + initial), 0), input(op, 1 + STATES + state)),
                     0);
}

// The loop carries the gradient of each of X to BIAS, which are also the outputs.
static void lower_sequence_gradient(Lowering *op) {
  Lstm lstm = lstm_of(op, 1);
  Value x = input(op, 1 + X), count = step_count(op), d[STATES], given[STATE_COUNT + 2];
  Value cs_before = delayed(op, CS_PREV, CS), h_before = delayed(op, H_PREV, H);
  for (size_t i = 0; i < STATES; i++) d[i] = full_like(input(op, 1 + i), 0);
  Loop *loop = loop_open_counted(count, (Values){d, STATES});
  Value time = subtract(subtract(count, scalar_like(count, 1)), loop_counter(loop));
  for (size_t i = 0; i < STATES; i++) d[i] = loop_state(loop, i);
  for (size_t i = 0; i < COUNT_OF(given); i++)
    given[i] =
        at_time(input_of_dims(op, 1 + STATES + i, INTS(dim(x, 0), lstm.batch, lstm.cells)), time);
  StepGradients step =
      step_back(&lstm, given, at_time(cs_before, time), add(d[CS_PREV], given[STATE_COUNT]),
                add(d[H_PREV], given[STATE_COUNT + 1]));
  Value joined = concatenate(VALUES(at_time(x, time), at_time(h_before, time)), 1);
  Value d_joined = matmul_transposed(step.gates, false, lstm.weights, true);
  d[X] = with_step(d[X], time, slice_axis(d_joined, 1, 0, lstm.features));
  d[CS_PREV] = step.cs_prev;
  d[H_PREV] = slice_axis(d_joined, 1, lstm.features, dim(d_joined, 1));
  d[W] = add(d[W], matmul_transposed(joined, true, step.gates, false));
  for (size_t i = 0; i < 3; i++) d[WCI + i] = add(d[WCI + i], step.peepholes[i]);
  d[BIAS] = add(d[BIAS], reduce(HLO_ADD, step.gates, INTS(0)));
  Values last = loop_close(loop, (Values){d, STATES});
  for (size_t i = 0; i < STATES; i++) set_output(op, i, last.items[i]);
}

// The fused GRU cell and its gradient.

// The gradient op has them all, and the cell those up to RESET.
enum {
  GRU_X,
  GRU_H_PREV,
  W_GATES,
  W_CANDIDATE,
  B_GATES,
  B_CANDIDATE,
  RESET,
  UPDATE,
  CANDIDATE,
  D_H
};

static void check_gru_shapes(Lowering *op) {
  Value x = input_of_rank(op, GRU_X, 2);
  int64_t cells = dim(input_of_rank(op, GRU_H_PREV, 2), 1),
          gates = size_multiply(op->builder, 2, cells);
  int64_t joined = size_add(op->builder, dim(x, 1), cells);
  Value h_prev = input_of_dims(op, GRU_H_PREV, INTS(dim(x, 0), cells));
  input_of_dims(op, W_GATES, INTS(joined, gates));
  input_of_dims(op, W_CANDIDATE, INTS(joined, cells));
  input_of_dims(op, B_GATES, INTS(gates));
  input_of_dims(op, B_CANDIDATE, INTS(cells));
  for (size_t i = RESET; i < op->input_count; i++) input_of_dims(op, i, dims_of(h_prev));
}

static Value layer(Lowering *op, Value h, size_t weights, size_t bias) {
  return add(matmul(concatenate(VALUES(input(op, GRU_X), h), 1), input(op, weights)),
             input(op, bias));
}

static void lower_gru(Lowering *op) {
  check_gru_shapes(op);
  Value h_prev = input(op, GRU_H_PREV), gates = logistic(layer(op, h_prev, W_GATES, B_GATES));
  int64_t cells = dim(h_prev, 1);
  Value reset = slice_axis(gates, 1, 0, cells), update = slice_axis(gates, 1, cells, 2 * cells);
  Value candidate =
      hyperbolic_tangent(layer(op, multiply(h_prev, reset), W_CANDIDATE, B_CANDIDATE));
  set_output(op, 0, reset);
  set_output(op, 1, update);
  set_output(op, 2, candidate);
  set_output(op, 3, add(candidate, multiply(update, subtract(h_prev, candidate))));
}

static void lower_gru_gradient(Lowering *op) {
  check_gru_shapes(op);
  Value h_prev = input(op, GRU_H_PREV), reset = input(op, RESET), update = input(op, UPDATE);
  Value candidate = input(op, CANDIDATE), d_h = input(op, D_H);
  int64_t features = dim(input(op, GRU_X), 1), joined = features + dim(h_prev, 1);
  Value d_mixed = multiply(d_h, one_minus(update));
  Value d_candidate = multiply(d_mixed, one_minus(square(candidate)));
  Value d_update = multiply(multiply(d_mixed, update), subtract(h_prev, candidate));
  Value by_candidate = matmul_transposed(d_candidate, false, input(op, W_CANDIDATE), true);
  Value through_reset = multiply(slice_axis(by_candidate, 1, features, joined), reset);
  Value d_gates =
      concatenate(VALUES(multiply(multiply(through_reset, h_prev), one_minus(reset)), d_update), 1);
  Value by_gates = matmul_transposed(d_gates, false, input(op, W_GATES), true);
  set_output(op, 0,
             add(slice_axis(by_gates, 1, 0, features), slice_axis(by_candidate, 1, 0, features)));
  set_output(
      op, 1,
      add(add(slice_axis(by_gates, 1, features, joined), through_reset), multiply(d_h, update)));
  set_output(op, 2, d_candidate);
  set_output(op, 3, d_gates);
}

const LoweringRule recurrent_rules[] = {
    {"BlockLSTM", lower_sequence, FLOATING},
    {"BlockLSTMGrad", lower_sequence_gradient, FLOATING},
    {"BlockLSTMGradV2", lower_sequence_gradient, FLOATING, .variant = FORGET_GATE_FIRST},
    {"BlockLSTMV2", lower_sequence, FLOATING, .variant = FORGET_GATE_FIRST},
    {"GRUBlockCell", lower_gru, FLOATING},
    {"GRUBlockCellGrad", lower_gru_gradient, FLOATING},
    {"LSTMBlockCell", lower_cell, FLOATING},
    {"LSTMBlockCellGrad", lower_cell_gradient, FLOATING},
    {0},
};
