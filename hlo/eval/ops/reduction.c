// Opcodes that call a scalar computation over elements: map, reduce, and the windowed ones.
#include "hlo/eval/elementwise/elementwise.h"
#include "hlo/eval/lambda.h"
#include "hlo/eval/ops/handlers.h"
#include "hlo/eval/window.h"

// A scalar among arrays is repeated.
bool eval_map(Step *step) {
  static const size_t always_first[LANES];
  Lambda *function = lambda_of(step, 0);
  Array result = step_output(step, 0);
  for (size_t done = 0; done < result.count; done += LANES) {
    size_t lanes = lanes_left(done, result.count);
    for (size_t i = 0; i < step->operand_count; i++) {
      Array operand = step_operand(step, i);
      Places from = operand.dims.count ? (Places){done} : (Places){0, always_first};
      lambda_load(function, i, operand, from, lanes);
    }
    if (!lambda_run(step, function, lanes)) return false;
    lambda_store(function, 0, result, (Places){done}, lanes);
  }
  return true;
}

// Fills each result with its initial value.
static void start_totals(Step *step) {
  size_t arity = step->operand_count / 2;
  for (size_t i = 0; i < arity; i++) {
    Array totals = step_output(step, i);
    array_fill(totals, step_operand_as(step, arity + i, totals.type).data);
  }
}

// Whether a reducer is one associative and commutative opcode on its two parameters.
static bool is_plain(const HloComputation *reducer) {
  const HloInstruction *root = reducer->root;
  HloOpcode opcode = root->opcode;
  return (opcode == HLO_ADD || opcode == HLO_MULTIPLY || opcode == HLO_MAXIMUM ||
          opcode == HLO_MINIMUM || opcode == HLO_AND || opcode == HLO_OR || opcode == HLO_XOR) &&
         reducer->instructions.count == 3 && root->operands[0] != root->operands[1] &&
         elementwise_supports(root);
}

// A plain reduction keeps its total in the widest type, so a long sum loses nothing to the order
// of its terms. Any other takes the elements in row-major order.
bool eval_reduce(Step *step) {
  Arena *arena = step_scratch(step);
  const HloComputation *reducer = step->instruction->callees[0];
  Array operand = step_operand(step, 0), totals = step_output(step, 0);
  Ints kept = ints_except(arena, operand.dims.count, hlo_ints(step->instruction, ATTR_DIMENSIONS));
  Ints reduced = ints_except(arena, operand.dims.count, kept);
  start_totals(step);
  if (operand.count == 0) return true;
  if (is_plain(reducer)) {
    elementwise_reduce(reducer->root->opcode, totals,
                       array_transposed(arena, operand, ints_join(arena, kept, reduced)));
    return true;
  }
  View whole = view_whole(arena, operand.dims), terms = view_pick(arena, whole, reduced);
  const size_t *rows = box_offsets(arena, totals.dims, view_pick(arena, whole, kept));
  Ints term_dims = ints_pick(arena, operand.dims, reduced);
  int64_t *term = NEW_ARRAY(arena, int64_t, reduced.count);
  Lambda *lambda = lambda_of(step, 0);
  do {
    Places from = {view_offset(terms, term, reduced.count), rows};
    if (!lambda_accumulate(step, lambda, (Places){0}, 0, from, totals.count)) return false;
  } while (box_next(term_dims, term));
  return true;
}

// The one axis along which the window takes everything up to an element, or from it on, as in a
// cumulative sum. SIZE_MAX for any other window.
static size_t running_axis(Window window, Ints dims) {
  size_t found = SIZE_MAX;
  for (size_t axis = 0; axis < window.count; axis++) {
    WindowDimension own = window.items[axis];
    int64_t reach = own.size - 1;
    bool is_one_sided = (own.padding_low == reach && own.padding_high == 0) ||
                        (own.padding_low == 0 && own.padding_high == reach);
    if (!is_one_sided || own.stride != 1 || own.window_dilation != 1 || own.base_dilation != 1)
      return SIZE_MAX;
    if (reach == 0) continue;
    if (found != SIZE_MAX || own.size < dims.items[axis]) return SIZE_MAX;
    found = axis;
  }
  return found;
}

// Each total goes on from its neighbour's, which takes linear time.
static bool keep_running(Step *step, size_t axis, bool backwards) {
  Arena *arena = step_scratch(step);
  Ints dims = step_operand(step, 0).dims;
  Ints others = ints_except(arena, dims.count, INTS((int64_t)axis));
  Ints line = ints_pick(arena, dims, others);
  View whole = view_whole(arena, dims), here = view_pick(arena, whole, others), before = here;
  const size_t *offsets = box_offsets(arena, line, here);
  Lambda *reducer = lambda_of(step, 0);
  for (size_t i = 0, length = (size_t)dims.items[axis]; i < length; i++, before = here) {
    here.offset = (backwards ? length - 1 - i : i) * whole.strides[axis];
    for (size_t j = 0; i > 0 && j < step->operand_count / 2; j++)
      box_copy(line, step_output(step, j), here, step_output(step, j), before);
    Places places = {here.offset, offsets};
    if (!lambda_accumulate(step, reducer, places, 0, places, box_count(line))) return false;
  }
  return true;
}

// Padding and the holes of a dilated base add nothing, as on XLA's back ends.
bool eval_reduce_window(Step *step) {
  Taps taps = {hlo_get(step->instruction, ATTR_WINDOW).window, step_operand(step, 0).dims,
               step_output(step, 0).dims};
  Lambda *reducer = lambda_of(step, 0);
  size_t axis = running_axis(taps.window, taps.input_dims);
  start_totals(step);
  if (axis != SIZE_MAX) return keep_running(step, axis, taps.window.items[axis].padding_low == 0);
  if (!taps_start(step, &taps)) return false;
  while (taps_next(&taps))
    if (!lambda_accumulate(step, reducer, (Places){0, taps.outputs}, 0, (Places){0, taps.inputs},
                           taps.count))
      return false;
  return true;
}

#define NOT_CHOSEN SIZE_MAX

// Lets the elements of one tap challenge those chosen so far; the holder stays if `select` says so.
static bool challenge(Step *step, const Taps *taps, size_t *chosen) {
  Lambda *select = lambda_of(step, SELECT_CALLEE);
  for (size_t done = 0; done < taps->count; done += LANES) {
    const size_t *windows = taps->outputs + done, *rivals = taps->inputs + done;
    size_t holders[LANES], lanes = lanes_left(done, taps->count);
    for (size_t i = 0; i < lanes; i++)
      holders[i] = chosen[windows[i]] == NOT_CHOSEN ? rivals[i] : chosen[windows[i]];
    lambda_load(select, 0, step_operand(step, 0), (Places){0, holders}, lanes);
    lambda_load(select, 1, step_operand(step, 0), (Places){0, rivals}, lanes);
    if (!lambda_run(step, select, lanes)) return false;
    for (size_t i = 0; i < lanes; i++)
      chosen[windows[i]] = lambda_verdicts(select)[i] ? holders[i] : rivals[i];
  }
  return true;
}

bool eval_select_and_scatter(Step *step) {
  Array source = step_operand(step, 1), result = step_output(step, 0);
  Taps taps = {hlo_get(step->instruction, ATTR_WINDOW).window, result.dims, source.dims};
  size_t *chosen = NEW_ARRAY(step_scratch(step), size_t, source.count);
  for (size_t i = 0; i < source.count; i++) chosen[i] = NOT_CHOSEN;
  if (!taps_start(step, &taps)) return false;
  while (taps_next(&taps))
    if (!challenge(step, &taps, chosen)) return false;
  array_fill(result, step_operand_as(step, 2, result.type).data);
  Lambda *scatter = lambda_of(step, SCATTER_CALLEE);
  for (size_t i = 0; i < source.count; i++)
    if (chosen[i] != NOT_CHOSEN &&
        !lambda_accumulate(step, scatter, (Places){chosen[i]}, 1, (Places){i}, 1))
      return false;
  return true;
}
