// Each iteration takes the best box still open in each list. If soft suppression owes its score a
// discount, that is paid and the box stays open; otherwise it is kept, and suppresses others.
#include "tf2xla/ops/image/suppression.h"

#include "tf2xla/ops/array/indexing.h"

enum { IS_OPEN, SCORES, DISCOUNTS, KEPT_INDICES, KEPT_SCORES, KEPT_COUNTS };

// Each is [lists, boxes], so that an iteration reads whole rows, which vectorise.
typedef struct {
  Value low[2], high[2], area;
} Corners;

// [lists, 1]: each list's element at its own position.
static Value chosen(Value x, Value positions) { return gather_along(x, positions, 1, 1); }

static Value area_between(const Value *low, const Value *high) {
  Value zero = scalar_like(low[0], 0);
  return multiply(maximum(subtract(high[0], low[0]), zero),
                  maximum(subtract(high[1], low[1]), zero));
}

static Corners corners_of(Value boxes) {
  Corners corners;
  for (int64_t axis = 0; axis < 2; axis++) {
    Value first = squeeze(slice_axis(boxes, 2, axis, axis + 1), 2);
    Value second = squeeze(slice_axis(boxes, 2, axis + 2, axis + 3), 2);
    corners.low[axis] = minimum(first, second);
    corners.high[axis] = maximum(first, second);
  }
  corners.area = area_between(corners.low, corners.high);
  return corners;
}

// The intersection over the union, of each box with its list's best one.
static Value box_overlaps(const Corners *boxes, Value best) {
  Value low[2], high[2];
  for (size_t axis = 0; axis < 2; axis++) {
    low[axis] = maximum(boxes->low[axis], chosen(boxes->low[axis], best));
    high[axis] = minimum(boxes->high[axis], chosen(boxes->high[axis], best));
  }
  Value shared = area_between(low, high), both = add(boxes->area, chosen(boxes->area, best));
  Value zero = scalar_like(shared, 0);
  return choose(greater(shared, zero), divide(shared, subtract(both, shared)), zero);
}

static Value overlaps_with(const Suppression *task, const Corners *boxes, Value best) {
  if (task->boxes) return box_overlaps(boxes, best);
  return reshape(dynamic_slice_axis(task->overlaps, 1, reshape(best, NO_INTS), 1),
                 dims_of(task->scores));
}

// [lists, 1]: the first open box with the top score, or past the end if none is open.
static Value best_open(Value is_open, Value scores, Value index) {
  Value contenders = choose(is_open, scores, lowest_value(builder_of(scores), TYPE_F32));
  Value is_top = bit_and(is_open, equal(scores, reduce_keeping(HLO_MAXIMUM, contenders, INTS(1))));
  return reduce_keeping(HLO_MINIMUM,
                        choose(is_top, index, highest_value(builder_of(index), TYPE_S32)), INTS(1));
}

static Value has_room(const Suppression *task, Value counts) {
  return less(counts, scalar_int(builder_of(counts), TYPE_S32, task->most));
}

static Values take_best(const Suppression *task, const Corners *boxes, Loop *loop) {
  Builder *builder = builder_of(task->scores);
  Value scores = loop_state(loop, SCORES), discounts = loop_state(loop, DISCOUNTS);
  Value counts = loop_state(loop, KEPT_COUNTS), is_open = loop_state(loop, IS_OPEN);
  Value index = iota(builder, TYPE_S32, dims_of(scores), 1),
        best = best_open(is_open, scores, index);
  Value is_best = equal(index, best), is_kept = is_best;
  if (task->sigma) {
    Value paid = choose(is_best, multiply(scores, discounts), scores);
    is_kept = bit_and(is_best, equal(paid, scores));
    is_open = bit_and(is_open, greater(paid, task->score_threshold));
    scores = paid;
  }
  Value keeps = reduce_keeping(HLO_OR, is_kept, INTS(1));
  Value overlaps = overlaps_with(task, boxes, best);
  Value is_suppressed = bit_and(keeps, greater(overlaps, task->overlap_threshold));
  if (task->sigma) {
    Value is_soft = greater(task->sigma, scalar_like(scores, 0)), one = scalar_like(scores, 1);
    Value discount =
        exponential(multiply(divide(scalar_like(scores, -0.5), task->sigma), square(overlaps)));
    discounts = choose(is_best, one,
                       choose(bit_and(keeps, is_soft), multiply(discounts, discount), discounts));
    is_suppressed = bit_and(is_suppressed, bit_not(is_soft));
  }
  Value kept_indices = loop_state(loop, KEPT_INDICES);
  Value is_slot = bit_and(keeps, equal(iota(builder, TYPE_S32, dims_of(kept_indices), 1), counts));
  counts = add(counts, convert(keeps, TYPE_S32));
  is_open =
      bit_and(bit_and(is_open, has_room(task, counts)), bit_not(bit_or(is_kept, is_suppressed)));
  Value kept_scores = choose(is_slot, chosen(scores, best), loop_state(loop, KEPT_SCORES));
  return loop_close(loop, VALUES(is_open, scores, discounts, choose(is_slot, best, kept_indices),
                                 kept_scores, counts));
}

Survivors suppress(const Suppression *task) {
  Builder *builder = builder_of(task->scores);
  int64_t lists = dim(task->scores, 0);
  Survivors none = {full(builder, TYPE_S32, INTS(lists, task->most), 0),
                    full(builder, TYPE_F32, INTS(lists, task->most), 0),
                    full(builder, TYPE_S32, INTS(lists, 1), 0)};
  if (!task->most || !element_count(task->scores)) return none;
  Value is_open = greater(task->scores, task->score_threshold);
  Corners boxes = task->boxes ? corners_of(task->boxes) : (Corners){0};
  Loop *loop = loop_open(builder, VALUES(is_open, task->scores, full_like(task->scores, 1),
                                         none.indices, none.scores, none.counts));
  loop_while(loop, reduce(HLO_OR, loop_state(loop, IS_OPEN), INTS(0, 1)));
  Values last = take_best(task, &boxes, loop);
  return (Survivors){last.items[KEPT_INDICES], last.items[KEPT_SCORES], last.items[KEPT_COUNTS]};
}
