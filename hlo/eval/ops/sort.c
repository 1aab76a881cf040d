// Sort and top-k, on one stable merge sort that stays in bounds whatever its comparator answers.
#include "hlo/eval/convert.h"
#include "hlo/eval/elementwise/bits.h"
#include "hlo/eval/lambda.h"
#include "hlo/eval/ops/handlers.h"

typedef struct Sorter Sorter;

struct Sorter {
  // Whether the element at offset `a` of the operands goes before the one at `b`.
  bool (*precedes)(Sorter *sorter, size_t a, size_t b);
  Step *step;
  Lambda *comparator;
  bool failed;
  size_t length;
  size_t *order, *spare;
};

static void merge(Sorter *sorter, size_t start, size_t middle, size_t end) {
  const size_t *order = sorter->order;
  for (size_t left = start, right = middle, out = start; out < end; out++) {
    bool from_right =
        left == middle || (right < end && sorter->precedes(sorter, order[right], order[left]));
    sorter->spare[out] = order[from_right ? right++ : left++];
  }
}

// Leaves the offsets of one line of elements in `order`, sorted.
static void sort_line(Sorter *sorter, size_t first, size_t stride) {
  size_t length = sorter->length;
  for (size_t i = 0; i < length; i++) sorter->order[i] = first + i * stride;
  for (size_t run = 1; run < length; run *= 2) {
    for (size_t start = 0; start < length; start += 2 * run)
      merge(sorter, start, start + run < length ? start + run : length,
            start + 2 * run < length ? start + 2 * run : length);
    size_t *merged = sorter->spare;
    sorter->spare = sorter->order;
    sorter->order = merged;
  }
}

static Sorter sorter_new(Step *step, size_t length, bool (*precedes)(Sorter *, size_t, size_t)) {
  return (Sorter){precedes, step, .length = length,
                  .order = NEW_ARRAY(step_scratch(step), size_t, length),
                  .spare = NEW_ARRAY(step_scratch(step), size_t, length)};
}

static bool precedes_by_comparator(Sorter *sorter, size_t a, size_t b) {
  if (sorter->failed) return false;
  for (size_t i = 0; i < sorter->step->operand_count; i++) {
    lambda_load(sorter->comparator, 2 * i, step_operand(sorter->step, i), (Places){a}, 1);
    lambda_load(sorter->comparator, 2 * i + 1, step_operand(sorter->step, i), (Places){b}, 1);
  }
  sorter->failed = !lambda_run(sorter->step, sorter->comparator, 1);
  return lambda_verdicts(sorter->comparator)[0];
}

static void store_line(Array to, size_t first, size_t stride, Array from, const size_t *order,
                       size_t count) {
  for (size_t i = 0; i < count; i++)
    convert_elements(to.type, array_at(to, first + i * stride), from.type, array_at(from, order[i]),
                     1);
}

bool eval_sort(Step *step) {
  Array keys = step_operand(step, 0);
  size_t axis = (size_t)hlo_ints(step->instruction, ATTR_DIMENSIONS).items[0];
  size_t length = array_dim(keys, axis);
  size_t stride = view_whole(step_scratch(step), keys.dims).strides[axis];
  Sorter sorter = sorter_new(step, length, precedes_by_comparator);
  sorter.comparator = lambda_of(step, 0);
  for (size_t line = 0; line < keys.count / length && !sorter.failed; line++) {
    size_t first = line / stride * stride * length + line % stride;
    sort_line(&sorter, first, stride);
    for (size_t i = 0; i < step->operand_count; i++)
      store_line(step_output(step, i), first, stride, step_operand(step, i), sorter.order, length);
  }
  return !sorter.failed;
}

static bool is_smaller(Sorter *sorter, size_t a, size_t b) {
  Array keys = step_operand(sorter->step, 0);
  return order_key(keys.type, array_at(keys, a)) < order_key(keys.type, array_at(keys, b));
}

static bool is_larger(Sorter *sorter, size_t a, size_t b) { return is_smaller(sorter, b, a); }

bool eval_topk(Step *step) {
  Array keys = step_operand(step, 0), values = step_output(step, 0), indices = step_output(step, 1);
  if (type_is(keys.type, KIND_COMPLEX)) return step_refuse(step, "complex numbers have no order");
  size_t length = array_dim(keys, keys.dims.count - 1), k = array_dim(values, keys.dims.count - 1);
  Sorter sorter =
      sorter_new(step, length, hlo_bool(step->instruction, ATTR_LARGEST) ? is_larger : is_smaller);
  for (size_t line = 0; line < values.count / k; line++) {
    sort_line(&sorter, line * length, 1);
    store_line(values, line * k, 1, keys, sorter.order, k);
    for (size_t i = 0; i < k; i++)
      element_store_int(indices.type, array_at(indices, line * k + i),
                        (int64_t)(sorter.order[i] - line * length));
  }
  return true;
}
