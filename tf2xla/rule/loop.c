// What a body can be lowered to depends on the forms of its state and on how far its counters run,
// and those depend on the body. So the first attempt takes the state to be much as it starts. If
// the body then breaks an assumption that it relied on, that is widened, by the loop's trip count
// where one can be computed, and the loop is lowered again.
#include "tf2xla/rule/loop.h"

#include "base/limits.h"
#include "tf2xla/rule/form.h"
#include "tf2xla/rule/translation.h"

// Each attempt covers one more iteration, which is how to bound a size that does not grow steadily.
enum { MOST_TRIES_AT_A_BOUND = 3, MOST_ATTEMPTS = LIMIT_UNEVEN_ITERATIONS + 16 };

// An integer scalar of the state: a tensor, a size of one, or the length of a sequence.
typedef struct {
  size_t datum, slot;
  FormAxis *axis;                      // If it is a tensor's size.
  Value initial, checked, state, next; // In this attempt; `checked` is as the condition sees it.
  Interval allowed;                    // By the condition.
  Interval assumed, step, earlier_step;
  int updates;
  bool is_assumed, is_relied_on;
} Counter;

typedef struct {
  Lowering *op;
  Datums initial;
  Datums model; // The last attempt's next state, for the parts of its stores.
  Form *forms;
  Counter **slots;         // By datum, then by slot.
  Vec(Counter *) counters; // Those of this attempt.
  Interval trips;
  int attempts, iterations_covered;
} LoopWork;

static size_t slot_count(Datum datum) {
  return datum.tensor && rank_of(datum.tensor) ? dims_of(datum.tensor).count : 1;
}

static Value counter_in(Datum datum, size_t slot) {
  if (datum.store) return store_is_sequence(datum.store) ? datum.store->size : NULL;
  if (datum.sizes) return datum.sizes[slot];
  Value x = datum.tensor;
  return x && !rank_of(x) && (type_of(x) == TYPE_S32 || type_of(x) == TYPE_S64) ? x : NULL;
}

static Datums starting_state(const LoopWork *work) {
  Datums start = datums_copy(work->op->arena, work->initial);
  for (size_t i = 0; i < start.count; i++) {
    datum_conform(work->op->builder, &start.items[i], work->forms[i]);
    if (!start.items[i].store || !work->model.items) continue;
    store_adopt(work->op, start.items[i].store, work->model.items[i].store);
  }
  return start;
}

static Datums state_with(const LoopWork *work, Datums start, Values values) {
  Datums state = datums_copy(work->op->arena, start);
  datums_assign(state, values);
  return state;
}

static void find_counters(LoopWork *work, Datums start, Datums checked) {
  work->counters.count = 0;
  for (size_t i = 0; i < start.count; i++)
    for (size_t slot = 0; slot < slot_count(start.items[i]); slot++) {
      Counter *counter = &work->slots[i][slot];
      if (!(counter->initial = counter_in(start.items[i], slot))) continue;
      counter->datum = i;
      counter->slot = slot;
      counter->axis = start.items[i].sizes ? &work->forms[i].axes[slot] : NULL;
      counter->checked = counter_in(checked.items[i], slot);
      if (counter->axis)
        assume_interval(counter->checked, (Interval){0, (double)counter->axis->bound});
      vec_push(work->op->arena, &work->counters, counter);
    }
}

// The first guess allows one step, so that the body does not take the counter for a constant.
static void assume_counter(Counter *counter, Datums state) {
  counter->state = counter_in(state.items[counter->datum], counter->slot);
  counter->allowed = *intervals_given(VALUES(counter->state), NO_VALUES, NULL);
  if (!counter->is_assumed) {
    bool descends = counter->allowed.most == INFINITY && counter->allowed.least > -INFINITY;
    counter->assumed =
        interval_add(interval_of(counter->initial), (Interval){-descends, !descends});
    counter->is_assumed = true;
  }
  Interval assumed = counter->assumed;
  if (counter->axis) assumed = interval_meet(assumed, (Interval){0, (double)counter->axis->bound});
  assume_interval(counter->state, assumed);
}

// How many times `lower` < `upper` holds, or <= with a `slack` of 1, if one of them is a counter.
static Interval trips_while_below(const LoopWork *work, Value lower, Value upper, double slack) {
  for (size_t i = 0; i < work->counters.count; i++)
    for (int sign = 1; sign >= -1; sign -= 2) {
      const Counter *counter = work->counters.items[i];
      Interval direction = {sign, sign}, step = interval_multiply(counter->step, direction);
      if (step.least <= 0) continue;
      Interval offset = interval_of_difference(sign > 0 ? lower : upper, counter->checked);
      if (!interval_is_point(offset)) continue;
      Interval gap = interval_multiply(
          interval_of_difference(sign > 0 ? upper : lower, counter->initial), direction);
      slack -= sign * offset.least;
      return (Interval){fmax(0, ceil((gap.least + slack) / step.most)),
                        fmax(0, ceil((gap.most + slack) / step.least))};
    }
  return (Interval){0, INFINITY};
}

static Interval trips_while(const LoopWork *work, Value predicate, int depth) {
  Interval unknown = {0, INFINITY};
  if (opcode_of(predicate) == HLO_AND && depth < 8) {
    Interval a = trips_while(work, operand_of(predicate, 0), depth + 1);
    Interval b = trips_while(work, operand_of(predicate, 1), depth + 1);
    return (Interval){fmin(a.least, b.least), fmin(a.most, b.most)};
  }
  if (opcode_of(predicate) != HLO_COMPARE) return unknown;
  Value left = operand_of(predicate, 0), right = operand_of(predicate, 1);
  if (rank_of(left) || !has_kind(left, KIND_SIGNED)) return unknown;
  switch (hlo_int(instruction_of(predicate), ATTR_DIRECTION)) {
  case COMPARE_LT: return trips_while_below(work, left, right, 0);
  case COMPARE_LE: return trips_while_below(work, left, right, 1);
  case COMPARE_GT: return trips_while_below(work, right, left, 0);
  case COMPARE_GE: return trips_while_below(work, right, left, 1);
  default: return unknown;
  }
}

static void measure_steps(LoopWork *work, Datums next, Value predicate) {
  for (size_t i = 0; i < work->counters.count; i++) {
    Counter *counter = work->counters.items[i];
    counter->is_relied_on = counter->axis || interval_was_used(counter->state);
    if (!counter->is_relied_on) assume_interval(counter->state, ANY_NUMBER);
  }
  for (size_t i = 0; i < work->counters.count; i++) {
    Counter *counter = work->counters.items[i];
    Datum datum = next.items[counter->datum];
    counter->next = datum.tensor && counter->axis
                        ? size_of(datum_bounded(datum), (int64_t)counter->slot)
                        : counter_in(datum, counter->slot);
    if (!counter->next)
      counter->next = extent_value(work->op->builder, (Extent){datum.store->capacity});
    counter->earlier_step = counter->step;
    counter->step = interval_of_difference(counter->next, counter->state);
  }
  work->trips = trips_while(work, predicate, 0);
}

// Where a counter is after a number of iterations.
static Interval after_iterations(const Counter *counter, double least, double most) {
  Interval trips = {fmax(least, 0), fmax(most, 0)};
  return interval_add(interval_of(counter->initial), interval_multiply(counter->step, trips));
}

// One end of a counter's assumption, as if it were the upper. `reach` goes by its steps, and
// `induced` by its next value; either shows an assumption to hold. Returns whether it did.
static bool check_end(const LoopWork *work, const Counter *counter, double *assumed, double reach,
                      double induced, bool is_steady) {
  double shown = fmin(reach, induced);
  bool holds = shown <= *assumed;
  bool goes_on =
      work->trips.most <= LIMIT_UNEVEN_ITERATIONS || counter->updates < MOST_TRIES_AT_A_BOUND;
  if (holds) *assumed = counter->updates ? *assumed : shown;
  else *assumed = is_steady ? reach : goes_on ? shown : INFINITY;
  return holds;
}

static bool check_counter(const LoopWork *work, Counter *counter) {
  Interval reach =
      interval_meet(after_iterations(counter, 0, work->trips.most - 1), counter->allowed);
  Interval induced = interval_join(interval_of(counter->initial), interval_of(counter->next));
  Interval step = counter->step,
           earlier = counter->updates ? counter->earlier_step : (Interval){step.most, step.least};
  double below = -counter->assumed.least;
  bool holds = check_end(work, counter, &counter->assumed.most, reach.most, induced.most,
                         step.most == earlier.most);
  holds &=
      check_end(work, counter, &below, -reach.least, -induced.least, step.least == earlier.least);
  counter->assumed.least = -below;
  counter->updates++;
  return holds || !counter->is_relied_on;
}

_Noreturn static void refuse_growth(Lowering *op, Datum datum) {
  op->builder->hint = "give the loop a constant maximum_iterations, or a --bound on its limit";
  if (datum.store)
    refuse(op, "%s grows on each iteration, and no limit can be inferred", datum_text(datum));
  refuse(op, "a loop variable of rank %lld grows on each iteration, and no limit can be inferred",
         (long long)rank_of(datum.tensor));
}

// Returns whether no assumption that the body relied on had to change.
static bool check_counters(LoopWork *work, Datums next) {
  bool all_hold = true;
  for (size_t i = 0; i < work->counters.count; i++) {
    Counter *counter = work->counters.items[i];
    bool was_open = counter->assumed.most == INFINITY;
    all_hold &= check_counter(work, counter);
    if (counter->axis && was_open && interval_of(counter->next).most > (double)counter->axis->bound)
      refuse_growth(work->op, next.items[counter->datum]);
  }
  return all_hold;
}

static size_t count_bounded_axes(Form form) {
  size_t count = 0;
  for (size_t axis = 0; axis < form.rank; axis++) count += form.axes[axis].is_bounded;
  return count;
}

static Form copy_of(Arena *arena, Form form) {
  return (Form){arena_copy(arena, form.axes, form.rank * sizeof *form.axes), form.rank};
}

// The forms that take the next state too. Notes whether one is wider, or has a new size to carry.
static Form *joined_forms(const LoopWork *work, Datums next, size_t *wider, bool *gains_sizes) {
  Arena *arena = work->op->arena;
  Form *forms = NEW_ARRAY(arena, Form, next.count);
  for (size_t i = 0; i < next.count; i++) {
    forms[i] = copy_of(arena, work->forms[i]);
    if (form_join(arena, &forms[i], form_of(arena, next.items[i]))) *wider = i;
    *gains_sizes |= forms[i].rank != work->forms[i].rank ||
                    count_bounded_axes(forms[i]) != count_bounded_axes(work->forms[i]);
  }
  for (size_t i = 0; i < work->counters.count; i++) {
    const Counter *counter = work->counters.items[i];
    if (!counter->axis || counter->assumed.most <= (double)counter->axis->bound) continue;
    double most = counter->assumed.most +
                  (interval_is_point(counter->step) ? fmax(counter->step.most, 0) : 0);
    FormAxis *axis = &forms[counter->datum].axes[counter->slot];
    if (most <= INT32_MAX) axis->bound = size_max(axis->bound, (int64_t)most);
  }
  return forms;
}

// Fits the next state to the start. Returns false if the start lacks something, and must gain it.
static bool fit_next(const LoopWork *work, Datums start, Datums next) {
  bool is_whole = true;
  for (size_t i = 0; i < next.count; i++) {
    datum_conform(work->op->builder, &next.items[i], work->forms[i]);
    if (!next.items[i].store) continue;
    datum_conform(work->op->builder, &start.items[i], work->forms[i]);
    is_whole &= !store_adopt(work->op, start.items[i].store, next.items[i].store);
    store_adopt(work->op, next.items[i].store, start.items[i].store);
  }
  return is_whole;
}

// Returns whether the attempt stands. If not, the work is set for the next.
static bool judge_attempt(LoopWork *work, Datums start, Datums next) {
  bool counters_hold = check_counters(work, next);
  // Forms only ever widen, so those that came of a first guess are not taken.
  if (work->attempts++ == 0 && !counters_hold) return false;
  size_t wider = SIZE_MAX;
  bool gains_sizes = false;
  Form *forms = joined_forms(work, next, &wider, &gains_sizes);
  bool covers_all = !gains_sizes && work->iterations_covered >= work->trips.most;
  bool stands = covers_all || (counters_hold && wider == SIZE_MAX);
  if (!stands) work->forms = forms;
  work->iterations_covered = gains_sizes ? 0 : work->iterations_covered + 1;
  work->model = next;
  if (fit_next(work, start, next) && stands) return true;
  if (work->attempts >= MOST_ATTEMPTS && wider != SIZE_MAX)
    refuse_growth(work->op, next.items[wider]);
  require(work->op, work->attempts < MOST_ATTEMPTS, "the sizes in its loop do not come to rest");
  return false;
}

// A counter ends as its next value was in the last iteration, or as it began if there was none.
static void bound_last_state(const LoopWork *work, Datums last) {
  size_t count = work->counters.count;
  Value *states = NEW_ARRAY(work->op->arena, Value, count);
  Value *nexts = NEW_ARRAY(work->op->arena, Value, count);
  Interval *in_last_iteration = NEW_ARRAY(work->op->arena, Interval, count), trips = work->trips;
  for (size_t i = 0; i < count; i++) {
    states[i] = work->counters.items[i]->state;
    nexts[i] = work->counters.items[i]->next;
    in_last_iteration[i] =
        after_iterations(work->counters.items[i], trips.least - 1, trips.most - 1);
  }
  const Interval *ends =
      intervals_given((Values){nexts, count}, (Values){states, count}, in_last_iteration);
  for (size_t i = 0; i < count; i++) {
    const Counter *counter = work->counters.items[i];
    Value end = counter_in(last.items[counter->datum], counter->slot);
    if (end == counter->initial) continue;
    Interval known = ends[i];
    if (trips.least == 0) known = interval_join(known, interval_of(counter->initial));
    assume_interval(end, interval_meet(after_iterations(counter, trips.least, trips.most), known));
    if (interval_is_point(trips) && interval_is_point(counter->step))
      assume_offset(end, counter->initial, trips.least * counter->step.least);
  }
}

static void tighten(Builder *builder, Datum *datum) {
  if (datum->sizes) *datum = bounded_datum(bounded_tightened(datum_bounded(*datum)));
  Store *store = datum->store;
  if (!store || !(store->flags & STORE_BOUNDED)) return;
  Extent length = extent_within(store->size, store->capacity);
  Form form = form_of(builder->arena, *datum);
  form.axes[0].bound = length.bound;
  datum_conform(builder, datum, form);
  store->size = length.size;
  if (!length.size) store->flags &= ~(unsigned)STORE_BOUNDED;
}

Datums lower_loop(Lowering *op, Datums initial, LoopParts parts) {
  LoopWork work = {op, initial, .forms = NEW_ARRAY(op->arena, Form, initial.count),
                   NEW_ARRAY(op->arena, Counter *, initial.count)};
  for (size_t i = 0; i < initial.count; i++) {
    work.forms[i] = form_of(op->arena, initial.items[i]);
    work.slots[i] = NEW_ARRAY(op->arena, Counter, slot_count(initial.items[i]));
  }
  for (;;) {
    Datums start = starting_state(&work);
    Loop *loop = loop_open(op->builder, datums_values(op->arena, start));
    Datums checked = state_with(&work, start, loop_states(loop));
    find_counters(&work, start, checked);
    op->translation->condition_depth++;
    Value predicate = parts.condition(parts.self, checked);
    op->translation->condition_depth--;
    loop_while(loop, predicate);
    Datums state = state_with(&work, start, loop_states(loop));
    for (size_t i = 0; i < work.counters.count; i++) assume_counter(work.counters.items[i], state);
    Datums next = datums_copy(op->arena, parts.body(parts.self, state));
    measure_steps(&work, next, predicate);
    if (!judge_attempt(&work, start, next)) {
      loop_cancel(loop);
      continue;
    }
    Datums last = state_with(&work, start, loop_close(loop, datums_values(op->arena, next)));
    bound_last_state(&work, last);
    for (size_t i = 0; i < last.count; i++) tighten(op->builder, &last.items[i]);
    return last;
  }
}

void check_loop_variable(Lowering *op, const char *name, Datum before, Datum after) {
  require(op,
          !holds_resource(before) ||
              (after.store == before.store && after.is_gradient == before.is_gradient),
          "loop variable %s goes from one resource to another", name);
  if (datums_are_alike(before, after)) return;
  bool holds_other = before.store && after.store && before.store->kind == after.store->kind;
  refuse(op, "loop variable %s goes from %s to %s, but in HLO only a loop's sizes can change", name,
         holds_other ? shape_text(before.store->contents) : datum_text(before),
         holds_other ? shape_text(after.store->contents) : datum_text(after));
}
