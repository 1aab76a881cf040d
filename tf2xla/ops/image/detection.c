// The non-maximum suppression ops. Those that do not pad their result give it a bounded size.
#include "tf2xla/ops/image/suppression.h"
#include "tf2xla/ops/nn/taps.h"
#include "tf2xla/rule/sizes.h"

// The inputs of the ops for one list, each version of which takes more of them.
enum { BOXES, SCORES, MOST, OVERLAP_THRESHOLD, SCORE_THRESHOLD, SIGMA };

// A rule's variant, for the op that is given overlaps in place of boxes.
enum { GIVEN_OVERLAPS = 1 };

static Value threshold_input(Lowering *op, size_t index) {
  return convert(input_of_rank(op, index, 0), TYPE_F32);
}

static int64_t positive_input(Lowering *op, size_t index) {
  int64_t count = int_input(op, index);
  require(op, count > 0, "%s is %lld, but should be at least 1", input_name(op, index),
          (long long)count);
  return count;
}

// A box that is out of use gets a score that passes no threshold.
static void fill_unused_boxes(Lowering *op, int64_t box_axis) {
  Bounded boxes = bounded_input(op, BOXES), scores = bounded_input(op, SCORES);
  if (!boxes.sizes && !scores.sizes) return;
  for (int64_t axis = 0; axis <= box_axis; axis++) {
    Extent agreed = extent_agreed(extent_of(boxes, axis), extent_of(scores, axis));
    boxes = bounded_with(boxes, axis, agreed);
    scores = bounded_with(scores, axis, agreed);
  }
  if (op->rule->variant == GIVEN_OVERLAPS) boxes = bounded_with(boxes, 1, extent_of(scores, 0));
  else require_static_axes(op, BOXES, axes_range(op->builder, box_axis + 1, rank_of(boxes.data)));
  require_static_axes(op, SCORES, axes_range(op->builder, box_axis + 1, rank_of(scores.data)));
  replace_input(op, BOXES, bounded_fill_all(boxes, scalar_like(boxes.data, 0)));
  replace_input(op, SCORES,
                bounded_fill_all(scores, lowest_value(op->builder, type_of(scores.data))));
}

// The most that are wanted, which can be no more than `count`.
static int64_t most_kept(Lowering *op, int64_t count) {
  if (known_value(input(op, MOST), NULL)) return size_min(count_input(op, MOST), count);
  return extent_within(number_input(op, MOST), count).bound;
}

// NULL if it is known to be zero, which is how most detectors ask for hard suppression.
static Value sigma_input(Lowering *op) {
  Value sigma = threshold_input(op, SIGMA);
  const Literal *known = fold(sigma, NULL);
  return known && literal_double(known, 0) == 0 ? NULL : sigma;
}

static Suppression one_list(Lowering *op) {
  Builder *builder = op->builder;
  fill_unused_boxes(op, 0);
  Value scores = widen(input_of_rank(op, SCORES, 1));
  int64_t count = dim(scores, 0);
  size_t given = op->input_count;
  Suppression task = {
      .scores = expand_dims(scores, 0),
      .overlap_threshold = given > OVERLAP_THRESHOLD
                               ? threshold_input(op, OVERLAP_THRESHOLD)
                               : scalar_like(scores, float_attr(op, "iou_threshold")),
      .score_threshold = given > SCORE_THRESHOLD ? threshold_input(op, SCORE_THRESHOLD)
                                                 : lowest_finite_value(builder, TYPE_F32),
      .sigma = given > SIGMA ? sigma_input(op) : NULL,
      .most = most_kept(op, count),
  };
  if (op->rule->variant == GIVEN_OVERLAPS)
    task.overlaps = input_of_dims(op, BOXES, INTS(count, count));
  else task.boxes = expand_dims(widen(input_of_dims(op, BOXES, INTS(count, 4))), 0);
  return task;
}

// What is kept under a greater limit begins with what is kept under a smaller.
static void lower_suppression(Lowering *op) {
  Suppression task = one_list(op);
  Survivors survivors = suppress(&task);
  Value count =
      assume_interval(reshape(survivors.counts, NO_INTS), (Interval){0, (double)task.most});
  Value indices = assume_interval(flatten(survivors.indices),
                                  (Interval){0, fmax((double)dim(task.scores, 1) - 1, 0)});
  if (!known_value(input(op, MOST), NULL)) {
    count = index_min(count, number_input(op, MOST));
    indices = choose(less(iota(op->builder, TYPE_S32, dims_of(indices), 0), count), indices,
                     int_like(indices, 0));
  }
  bool is_padded =
      has_attr(op, "pad_to_max_output_size") && bool_attr(op, "pad_to_max_output_size");
  Extent length = is_padded ? extent_input(op, MOST) : extent_within(count, task.most);
  set_bounded_output(op, 0, bounded_with((Bounded){indices}, 0, length));
  if (op->output_count == 3)
    set_bounded_output(
        op, 1,
        bounded_with((Bounded){convert(flatten(survivors.scores), output_type(op, 1))}, 0, length));
  if (op->output_count > 1) set_output(op, op->output_count - 1, count);
}

// The boxes are [batch, boxes, classes or 1, 4] and the scores [batch, boxes, classes]. Each class
// of each image is a list.
static Suppression class_lists(Lowering *op) {
  Value scores = input_of_rank(op, SCORES, 3);
  int64_t batch = dim(scores, 0), count = dim(scores, 1), classes = dim(scores, 2);
  bool are_shared = dim(input_of_rank(op, BOXES, 4), 2) == 1;
  Value boxes = input_of_dims(op, BOXES, INTS(batch, count, are_shared ? 1 : classes, 4));
  boxes = broadcast_to(swap_axes(boxes, 1, 2), INTS(batch, classes, count, 4));
  return (Suppression){
      .scores = reshape(swap_axes(scores, 1, 2), INTS(batch * classes, count)),
      .boxes = reshape(boxes, INTS(batch * classes, count, 4)),
      .overlap_threshold = threshold_input(op, 4),
      .score_threshold = threshold_input(op, 5),
      .most = size_min(positive_input(op, 2), count),
  };
}

// For each image, its best `length` survivors of any class: the score of each, whether it is one,
// its class, and its row among all the lists' boxes.
static Values rank_survivors(const Suppression *task, Survivors survivors, Ints lists,
                             int64_t length) {
  Builder *builder = builder_of(task->scores);
  Ints slots = dims_of(survivors.indices),
       by_image = INTS(lists.items[0], lists.items[1] * task->most);
  Value list = iota(builder, TYPE_S32, slots, 0),
        is_kept = less(iota(builder, TYPE_S32, slots, 1), survivors.counts);
  Value columns[] = {
      choose(is_kept, survivors.scores, lowest_value(builder, TYPE_F32)),
      is_kept,
      truncated_remainder(list, scalar_int(builder, TYPE_S32, lists.items[1])),
      add(multiply(list, scalar_int(builder, TYPE_S32, dim(task->scores, 1))), survivors.indices),
  };
  for (size_t i = 0; i < COUNT_OF(columns); i++) columns[i] = reshape(columns[i], by_image);
  Values unsorted = {columns, COUNT_OF(columns)};
  Values sorted = sort(unsorted, comparator(unsorted, COMPARE_GT), 1);
  ValueVec ranked = {0};
  for (size_t i = 0; i < sorted.count; i++)
    vec_push(builder->arena, &ranked, with_length(sorted.items[i], 1, length));
  return VALUES_OF(ranked);
}

static void lower_combined_suppression(Lowering *op) {
  Extent batch = extent_agreed(extent_of(bounded_input(op, BOXES), 0),
                               extent_of(bounded_input(op, SCORES), 0));
  fill_unused_boxes(op, 1);
  Suppression task = class_lists(op);
  Ints lists = INTS(dim(input(op, SCORES), 0), dim(input(op, SCORES), 2));
  int64_t length = positive_input(op, 3);
  if (bool_attr(op, "pad_per_class"))
    length = size_min(length, size_multiply(op->builder, int_input(op, 2), lists.items[1]));
  const Value *ranked = rank_survivors(&task, suppress(&task), lists, length).items;
  Value is_kept = ranked[1], zero = scalar_like(task.scores, 0);
  Value boxes =
      read_taps(reshape(task.boxes, INTS(element_count(task.scores), 4)), 0, flatten(ranked[3]));
  if (bool_attr(op, "clip_boxes")) boxes = clamp(zero, boxes, scalar_like(zero, 1));
  set_output(
      op, 0,
      choose(expand_dims(is_kept, -1), reshape(boxes, INTS(lists.items[0], length, 4)), zero));
  set_output(op, 1, choose(is_kept, ranked[0], zero));
  set_output(op, 2, choose(is_kept, convert(ranked[2], TYPE_F32), zero));
  set_output(op, 3, reduce(HLO_ADD, convert(is_kept, TYPE_S32), INTS(1)));
  for (size_t i = 0; i < op->output_count; i++)
    set_bounded_output(op, i, bounded_with((Bounded){op->outputs[i].tensor}, 0, batch));
}

const LoweringRule detection_rules[] = {
    {"CombinedNonMaxSuppression", lower_combined_suppression},
    {"NonMaxSuppression", lower_suppression},
    {"NonMaxSuppressionV2", lower_suppression, FLOATING},
    {"NonMaxSuppressionV3", lower_suppression, FLOATING},
    {"NonMaxSuppressionV4", lower_suppression, FLOATING},
    {"NonMaxSuppressionV5", lower_suppression, FLOATING},
    {"NonMaxSuppressionWithOverlaps", lower_suppression, .variant = GIVEN_OVERLAPS},
    {0},
};
