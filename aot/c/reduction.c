// Elements that take loops of their own: those of reductions, and of the products that have no
// packed kernel. Each opens loops over its terms, and then accumulates them in one of three ways:
// each lane for a result of its own, the lanes for one result together, or singly.
#include <inttypes.h>

#include "aot/c/element.h"
#include "aot/c/expression.h"

enum {
  SHORTEST_ROW = 8, // Of terms that lie side by side, to be worth a vector for one result.
  LONGEST_UNROLLED_WINDOW = 5,
  LONGEST_PLAIN_SUM = 256 // A longer one keeps a partial sum for each loop, to lose less.
};

typedef struct {
  ElementWriter *writer;
  const HloInstruction *instruction;
  ElementType type;
  HloOpcode combiner; // HLO_OPCODE_COUNT for a reducer that is more than one opcode.
  bool has_lanes;     // Several results are wanted at once.
  LoopLevel *outer, *inner;
  int64_t term_count;
  Index operands[2];         // Where the current term is.
  const IndexVariable *lane; // Of a loop over the terms that steps by vectors.
} Accumulation;

static Nests *nests_of(const Accumulation *sum) { return &sum->writer->nests; }
static Kernel *kernel_of(const Accumulation *sum) { return nests_of(sum)->kernel; }
static Arena *arena_of(const Accumulation *sum) { return kernel_of(sum)->arena; }

static Ints operand_dims(const Accumulation *sum, size_t operand) {
  return hlo_operand_shape(sum->instruction, operand)->dims;
}

static bool is_product(const HloInstruction *instruction) {
  return instruction->opcode == HLO_DOT || instruction->opcode == HLO_CONVOLUTION;
}

// b != b ? b : maximum(a, b), or the same of a minimum, which already gives a NaN for one.
static bool guards_an_extreme(const HloInstruction *root) {
  if (root->opcode != HLO_SELECT) return false;
  const HloInstruction *test = root->operands[0], *b = root->operands[1], *rest = root->operands[2];
  return test->opcode == HLO_COMPARE && hlo_int(test, ATTR_DIRECTION) == COMPARE_NE &&
         test->operands[0] == b && test->operands[1] == b && b->opcode == HLO_PARAMETER &&
         (rest->opcode == HLO_MAXIMUM || rest->opcode == HLO_MINIMUM);
}

static HloOpcode combiner_of(const HloInstruction *instruction) {
  if (is_product(instruction)) return instruction->shape->type == TYPE_PRED ? HLO_OR : HLO_ADD;
  const HloComputation *reducer = instruction->callees[0];
  bool is_guarded = guards_an_extreme(reducer->root);
  const HloInstruction *root = is_guarded ? reducer->root->operands[2] : reducer->root;
  HloOpcode opcode = root->opcode;
  bool commutes = opcode == HLO_ADD || opcode == HLO_MULTIPLY || opcode == HLO_MAXIMUM ||
                  opcode == HLO_MINIMUM || opcode == HLO_AND || opcode == HLO_OR;
  return commutes && reducer->parameter_count == 2 && root->operands[0]->opcode == HLO_PARAMETER &&
                 root->operands[1]->opcode == HLO_PARAMETER &&
                 root->operands[0] != root->operands[1]
             ? opcode
             : HLO_OPCODE_COUNT;
}

static bool has_vectors(const Accumulation *sum) {
  return sum->combiner != HLO_OPCODE_COUNT && vector_type(sum->type) &&
         vector_binary(arena_of(sum), sum->combiner, sum->type, "a", "b");
}

static bool is_rounded_sum(const Accumulation *sum) {
  return sum->combiner == HLO_ADD && type_is(sum->type, KIND_FLOAT | KIND_COMPLEX);
}

static void advance(Accumulation *sum, size_t operand, Index index, int64_t stride) {
  sum->operands[operand] = index_plus(nests_of(sum), sum->operands[operand], index, stride);
}

// Opens loops over `count` terms, and returns the position among them.
static Index open_terms(Accumulation *sum, int64_t count, bool are_adjacent) {
  bool may_vectorize = are_adjacent && count >= SHORTEST_ROW && !sum->has_lanes &&
                       has_vectors(sum) &&
                       vector_reduce(arena_of(sum), sum->combiner, sum->type, "a");
  NestRequest request = {sum->instruction, 1, count, may_vectorize,
                         .is_long_sum = is_rounded_sum(sum)};
  Index term = nest_open(nests_of(sum), &sum->inner, request);
  if (index_lane_term(term)) sum->lane = index_lane_term(term)->variable;
  sum->term_count *= count;
  return term;
}

// Moves an operand to the coordinates that `index` has in these of its axes.
static void advance_along(Accumulation *sum, size_t operand, Ints axes, Index index) {
  Ints dims = operand_dims(sum, operand);
  Ints dense = {dense_strides(arena_of(sum), dims), dims.count};
  Index offset = mapped_index(sum->writer, index, ints_pick(arena_of(sum), dims, axes),
                              ints_pick(arena_of(sum), dense, axes).items);
  advance(sum, operand, offset, 1);
}

// How many elements that lie side by side these axes take in.
static int64_t adjacent_count(Ints dims, Ints axes) {
  int64_t count = 1;
  for (size_t axis = dims.count;
       axis-- && (dims.items[axis] == 1 || ints_contain(axes, (int64_t)axis));)
    count *= dims.items[axis];
  return count;
}

// Each of these four opens the loops, and returns false if the lanes cannot be computed together.

static bool open_reduce(Accumulation *sum, Index index) {
  Ints dims = operand_dims(sum, 0);
  Ints axes = ints_sorted(arena_of(sum), hlo_ints(sum->instruction, ATTR_DIMENSIONS));
  bool are_adjacent = adjacent_count(dims, axes) >= SHORTEST_ROW;
  if (sum->has_lanes && are_adjacent) return false;
  advance_along(sum, 0, ints_except(arena_of(sum), dims.count, axes), index);
  int64_t count = ints_product(ints_pick(arena_of(sum), dims, axes));
  advance_along(sum, 0, axes, open_terms(sum, count, are_adjacent));
  return true;
}

static bool open_dot(Accumulation *sum, Index index) {
  static const HloAttribute batch_of[] = {ATTR_LHS_BATCH_DIMS, ATTR_RHS_BATCH_DIMS};
  static const HloAttribute contracting_of[] = {ATTR_LHS_CONTRACTING_DIMS,
                                                ATTR_RHS_CONTRACTING_DIMS};
  Arena *arena = arena_of(sum);
  Ints dims = sum->instruction->shape->dims;
  size_t next = hlo_ints(sum->instruction, ATTR_LHS_BATCH_DIMS).count;
  bool are_adjacent = true;
  for (size_t side = 0; side < 2; side++) {
    Ints from = operand_dims(sum, side), batch = hlo_ints(sum->instruction, batch_of[side]);
    Ints contracting = hlo_ints(sum->instruction, contracting_of[side]);
    Ints kept = ints_except(arena, from.count, ints_join(arena, batch, contracting));
    const int64_t *dense = dense_strides(arena, from);
    int64_t *strides = NEW_ARRAY(arena, int64_t, dims.count);
    for (size_t i = 0; i < batch.count; i++) strides[i] = dense[batch.items[i]];
    for (size_t i = 0; i < kept.count; i++) strides[next++] = dense[kept.items[i]];
    advance(sum, side, mapped_index(sum->writer, index, dims, strides), 1);
    are_adjacent &= adjacent_count(from, contracting) >= SHORTEST_ROW;
  }
  if (sum->has_lanes && are_adjacent) return false;
  Ints contracting = hlo_ints(sum->instruction, ATTR_LHS_CONTRACTING_DIMS);
  int64_t count = ints_product(ints_pick(arena, operand_dims(sum, 0), contracting));
  Index term = open_terms(sum, count, are_adjacent);
  for (size_t side = 0; side < 2; side++)
    advance_along(sum, side, hlo_ints(sum->instruction, contracting_of[side]), term);
  return true;
}

// Opens a loop over one axis of a window, which skips the padding, and moves operand 0 along it.
// Returns the position in the window.
static Index open_window_axis(Accumulation *sum, WindowDimension window, size_t axis,
                              Index output) {
  Nests *nests = nests_of(sum);
  Ints dims = operand_dims(sum, 0);
  bool is_padded = window.padding_low > 0 || window.padding_high > 0;
  Index tap = {0}, at = index_plus(nests, (Index){-window.padding_low}, output, window.stride);
  if (window.size > 1 || is_padded) {
    const char *end = kernel_text(nests->kernel, "%" PRId64, window.size);
    tap = index_of(nests, loop_level_open(nests, &sum->inner, "0", end, window.size));
    at = index_plus(nests, at, tap, window.window_dilation);
    sum->inner->may_unroll = window.size <= LONGEST_UNROLLED_WINDOW;
  }
  sum->term_count *= window.size;
  if (is_padded && (at.is_irregular || index_lane_term(at))) {
    at.is_irregular = true;
  } else if (is_padded) {
    const char *text = index_text(nests, at);
    level_line(sum->inner, "if (%s < 0 || %s >= %" PRId64 ") continue;", text, text,
               dims.items[axis]);
    at = index_declare(nests, sum->inner, text, dims.items[axis]);
  }
  advance(sum, 0, at, dense_strides(arena_of(sum), dims)[axis]);
  return tap;
}

static bool moves_nothing(WindowDimension window) {
  return window.size == 1 && window.stride == 1 && !window.padding_low && !window.padding_high;
}

static bool open_reduce_window(Accumulation *sum, Index index) {
  const Shape *shape = sum->instruction->shape;
  Ints dims = (shape_is_tuple(shape) ? shape->elements[0] : shape)->dims;
  Window window = hlo_get(sum->instruction, ATTR_WINDOW).window;
  int64_t *strides = dense_strides(arena_of(sum), operand_dims(sum, 0));
  for (size_t axis = 0; axis < dims.count; axis++) {
    if (moves_nothing(window.items[axis])) continue;
    strides[axis] = 0;
    open_window_axis(sum, window.items[axis], axis, coordinate_of(sum->writer, index, dims, axis));
  }
  advance(sum, 0, mapped_index(sum->writer, index, dims, strides), 1);
  return true;
}

// The axes are [batch, spatial..., feature], and the kernel's [spatial..., input, output].
static bool open_convolution(Accumulation *sum, Index index) {
  Ints dims = sum->instruction->shape->dims, kernel_dims = operand_dims(sum, 1);
  size_t last = dims.count - 1;
  const int64_t *kernel_strides = dense_strides(arena_of(sum), kernel_dims);
  Window window = hlo_get(sum->instruction, ATTR_WINDOW).window;
  for (size_t i = 0; i < window.count; i++) {
    Index output = coordinate_of(sum->writer, index, dims, i + 1);
    advance(sum, 1, open_window_axis(sum, window.items[i], i + 1, output), kernel_strides[i]);
  }
  advance(sum, 0, coordinate_of(sum->writer, index, dims, 0),
          dense_strides(arena_of(sum), operand_dims(sum, 0))[0]);
  int64_t groups = hlo_int(sum->instruction, ATTR_FEATURE_GROUP_COUNT);
  int64_t depth = kernel_dims.items[last - 1];
  Index feature = coordinate_of(sum->writer, index, dims, last);
  advance(sum, 1, feature, 1);
  advance(sum, 0, coordinate_of(sum->writer, feature, INTS(groups, dims.items[last] / groups), 0),
          depth);
  Index channel = open_terms(sum, depth, false);
  advance(sum, 0, channel, 1);
  advance(sum, 1, channel, dims.items[last]);
  return true;
}

static const char *combined(const Accumulation *sum, HloOpcode opcode, bool is_vector,
                            const char *a, const char *b) {
  return (is_vector ? vector_binary : scalar_binary)(arena_of(sum), opcode, sum->type, a, b);
}

static Element current_term(Accumulation *sum) {
  ElementWriter *writer = sum->writer;
  Element a = element_at(writer, sum->instruction->operands[0], sum->operands[0]);
  if (!is_product(sum->instruction)) return a;
  Element b = element_at(writer, sum->instruction->operands[1], sum->operands[1]);
  bool is_vector = a.is_vector || b.is_vector;
  const char *left = element_text(writer, a, sum->type, is_vector);
  const char *right = element_text(writer, b, sum->type, is_vector);
  HloOpcode times = sum->type == TYPE_PRED ? HLO_AND : HLO_MULTIPLY;
  return element_declare(writer, deeper_level(a.level, b.level), sum->type, is_vector,
                         combined(sum, times, is_vector, left, right));
}

// Combines `term` into a new variable, over the loops that are open inside `outer`, and closes
// them.
static Element accumulate(Accumulation *sum, LoopLevel *outer, Element start, Element term,
                          bool is_vector) {
  Kernel *kernel = kernel_of(sum);
  const char *total = kernel_name(kernel, "total");
  const char *text = element_text(sum->writer, term, sum->type, is_vector);
  const char *next = is_vector && !kernel->options->strict_math
                         ? vector_step(arena_of(sum), sum->combiner, sum->type, total, text)
                         : combined(sum, sum->combiner, is_vector, total, text);
  if (sum->lane && strcmp(sum->lane->lane_count, "LANES") != 0)
    next = vector_first_lanes(arena_of(sum), sum->type, sum->lane->lane_count, next, total);
  sum->lane = NULL; // Only the innermost loop steps by vectors.
  level_line(sum->inner, "%s = %s;", total, next);
  level_line(outer, "%s %s = %s;", is_vector ? vector_type(sum->type) : scalar_type(sum->type),
             total, element_text(sum->writer, start, sum->type, is_vector));
  loop_levels_close(sum->inner, outer);
  sum->inner = outer;
  return (Element){total, outer, is_vector};
}

static Element accumulate_by_opcode(Accumulation *sum, Element initial) {
  ElementWriter *writer = sum->writer;
  Element term = current_term(sum);
  if (sum->inner == sum->outer) {
    const char *start = element_text(writer, initial, sum->type, term.is_vector);
    return element_declare(writer, sum->outer, sum->type, term.is_vector,
                           combined(sum, sum->combiner, term.is_vector, start, term.text));
  }
  bool spans_lanes = sum->lane != NULL, is_vector = spans_lanes || term.is_vector;
  bool is_idempotent = sum->combiner != HLO_ADD && sum->combiner != HLO_MULTIPLY;
  Element neutral = is_idempotent
                        ? initial
                        : element_literal(writer, sum->type, sum->combiner == HLO_ADD ? -0.0 : 1);
  while (is_rounded_sum(sum) && sum->term_count > LONGEST_PLAIN_SUM &&
         sum->inner->parent != sum->outer)
    term = accumulate(sum, sum->inner->parent, neutral, term, is_vector);
  Element total = accumulate(sum, sum->outer, spans_lanes ? neutral : initial, term, is_vector);
  if (!spans_lanes) return total;
  total = element_declare(writer, sum->outer, sum->type, false,
                          vector_reduce(arena_of(sum), sum->combiner, sum->type, total.text));
  if (is_idempotent) return total;
  return element_declare(writer, sum->outer, sum->type, false,
                         combined(sum, sum->combiner, false, initial.text, total.text));
}

// `totals` holds the initial values, and gets the results.
static void accumulate_by_reducer(Accumulation *sum, Element *totals, size_t count) {
  ElementWriter *writer = sum->writer;
  Element *arguments = NEW_ARRAY(arena_of(sum), Element, 2 * count);
  for (size_t i = 0; i < count; i++) {
    const HloInstruction *operand = sum->instruction->operands[i];
    ElementType type = operand->shape->type;
    const char *total = kernel_name(kernel_of(sum), "total");
    level_line(sum->outer, "%s %s = %s;", scalar_type(type), total, totals[i].text);
    totals[i] = (Element){total, sum->outer};
    // A copy, since the reducer may return its parameters in another order.
    arguments[i] = element_declare(writer, sum->inner, type, false, total);
    arguments[count + i] = element_at(writer, operand, sum->operands[0]);
  }
  const Element *next =
      apply_computation(writer, sum->inner, sum->instruction->callees[0], arguments);
  for (size_t i = 0; i < count; i++)
    level_line(sum->inner, "%s = %s;", totals[i].text, next[i].text);
  loop_levels_close(sum->inner, sum->outer);
  for (size_t i = 0; i < count; i++) level_line(sum->outer, "(void)%s;", totals[i].text);
}

static bool open_loops(Accumulation *sum, Index index) {
  switch (sum->instruction->opcode) {
  case HLO_REDUCE: return open_reduce(sum, index);
  case HLO_REDUCE_WINDOW: return open_reduce_window(sum, index);
  case HLO_DOT: return open_dot(sum, index);
  default: return open_convolution(sum, index);
  }
}

const Element *reduction_at(ElementWriter *writer, const HloInstruction *instruction, Index index) {
  LoopLevel *level = index_level(index, writer->application->level);
  Accumulation sum = {writer,
                      instruction,
                      hlo_operand_shape(instruction, 0)->type,
                      combiner_of(instruction),
                      index_lane_term(index) != NULL,
                      level,
                      level,
                      1};
  if (sum.has_lanes && !has_vectors(&sum)) return NULL;
  size_t count = instruction->operand_count / 2;
  Element *totals = NEW_ARRAY(arena_of(&sum), Element, count);
  for (size_t i = 0; i < count; i++)
    totals[i] = is_product(instruction)
                    ? element_literal(writer, sum.type, 0)
                    : element_at(writer, instruction->operands[count + i], (Index){0});
  if (!ints_product(operand_dims(&sum, 0)) || !ints_product(operand_dims(&sum, 1))) return totals;
  // Loops that are never closed leave no text, so giving up needs no undoing.
  if (!open_loops(&sum, index)) return NULL;
  if (sum.operands[0].is_irregular || sum.operands[1].is_irregular) {
    if (sum.has_lanes) return NULL;
    if (sum.lane) nest_forbid_vectors(&writer->nests, sum.lane);
    return totals;
  }
  if (sum.combiner == HLO_OPCODE_COUNT) accumulate_by_reducer(&sum, totals, count);
  else totals[0] = accumulate_by_opcode(&sum, totals[0]);
  return totals;
}
