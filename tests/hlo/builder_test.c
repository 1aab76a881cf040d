#include "hlo/build/builder.h"

#include "hlo/build/constant.h"
#include "hlo/build/control.h"
#include "hlo/build/elementwise.h"
#include "hlo/build/fold.h"
#include "hlo/build/movement.h"
#include "hlo/build/reduction.h"
#include "hlo/verify/verify.h"
#include "tests/support/fixture.h"

typedef struct {
  Value (*formula)(Builder *builder, Value x);
  Builder *builder;
  HloModule *module;
} Trial;

static void run_formula(void *state) {
  Trial *trial = state;
  Value x = parameter(trial->builder, array_shape(trial->builder, TYPE_S32, INTS(2, 3)), "x");
  trial->module = builder_finish(trial->formula(trial->builder, x));
}

// Builds a module of one s32[2,3] parameter. It is NULL if that fails.
static Trial try_formula(Context *context, Value (*formula)(Builder *, Value)) {
  Trial trial = {formula, builder_new(context->arena, SPAN("test"))};
  if (builder_try(trial.builder, run_formula, &trial))
    assert_true(hlo_verify(context, trial.module, (HloVerifyOptions){0}));
  return trial;
}

// Each computation's opcodes in order, with "|" after each computation.
static void assert_builds(Context *context, Value (*formula)(Builder *, Value), const char *plan) {
  const HloModule *module = try_formula(context, formula).module;
  assert_non_null(module);
  Buffer text = {.arena = context->arena};
  for (size_t c = 0; c < module->computations.count; c++) {
    const HloComputation *computation = module->computations.items[c];
    for (size_t i = 0; i < computation->instructions.count; i++)
      buffer_format(&text, "%s ", hlo_opcode_name(computation->instructions.items[i]->opcode));
    buffer_append_text(&text, "| ");
  }
  assert_span_equal(span_trim(buffer_span(&text)), plan);
}

static Value moves_nothing(Builder *builder, Value x) {
  reduce(HLO_ADD, negate(x), INTS(0));
  x = transpose(expand_dims(x, 0), INTS(1, 0, 2));
  x = pad_axis(slice_axis(reshape(flatten(x), INTS(2, 3)), 0, 0, 2), scalar_like(x, 0), 1, 0, 0);
  return convert(concatenate(VALUES(x, full(builder, TYPE_S32, INTS(0, 3), 1)), 0), TYPE_S32);
}

static void what_is_dead_or_does_nothing_is_left_out(void **state) {
  assert_builds(*state, moves_nothing, "parameter |");
}

static Value repeats_itself(Builder *builder, Value x) {
  Value sevens = reshape(constant_ints(builder, TYPE_S32, INTS(7, 7, 7, 7, 7, 7)), INTS(2, 3));
  Value first = reduce(HLO_ADD, add(x, sevens), INTS(0));
  computation_open(builder, "another_sum");
  Value a = scalar_parameter(builder, TYPE_S32), b = scalar_parameter(builder, TYPE_S32);
  Scope *sum = computation_close(add(a, b));
  Value product = multiply(x, scalar_like(x, 7));
  return add(first, reduce_many(VALUES(product), VALUES(scalar_like(x, 0)), sum, INTS(0)).items[0]);
}

static void equal_constants_and_computations_are_kept_once(void **state) {
  assert_builds(*state, repeats_itself,
                "parameter parameter add | "
                "parameter constant broadcast add constant reduce multiply reduce add |");
}

static Value differs_late(Builder *builder, Value x) {
  (void)x;
  int64_t items[100] = {1};
  Value first = constant_ints(builder, TYPE_S32, (Ints){items, COUNT_OF(items)});
  items[99] = 1;
  Value second = constant_ints(builder, TYPE_S32, (Ints){items, COUNT_OF(items)});
  assert_ptr_not_equal(first, second);
  assert_ptr_equal(second, constant_ints(builder, TYPE_S32, (Ints){items, COUNT_OF(items)}));
  items[99] = 0;
  assert_ptr_equal(first, constant_ints(builder, TYPE_S32, (Ints){items, COUNT_OF(items)}));
  return add(first, second);
}

static void constants_that_begin_alike_are_told_apart(void **state) {
  assert_builds(*state, differs_late, "parameter constant constant add |");
}

static Value stored_and_repeated(Builder *builder, Value x) {
  for (int64_t second = 6; second < 256; second++) constant_ints(builder, TYPE_U8, INTS(5, second));
  assert_int_equal(literal_int(fold(full(builder, TYPE_U8, INTS(2), 5), NULL), 1), 5);
  return x;
}

static void a_repeated_constant_is_no_stored_one(void **state) {
  assert_builds(*state, stored_and_repeated, "parameter |");
}

static Value loops(Builder *builder, Value x) {
  Value only_folded = negate(constant_ints(builder, TYPE_S32, INTS(-1, -2)));
  Loop *loop = loop_open_counted(scalar_like(x, 3), VALUES(x));
  assert_int_equal(literal_int(fold(add(only_folded, only_folded), NULL), 1), 4);
  const char *why;
  assert_null(fold(loop_counter(loop), &why));
  assert_string_equal(why, "depends on a loop variable");
  Value last = loop_close(loop, VALUES(multiply(loop_state(loop, 0), x))).items[0];
  assert_int_equal(instruction_of(last)->operands[0]->shape->element_count, 3);
  return last;
}

static void a_loop_carries_only_the_outer_values_that_it_uses(void **state) {
  assert_non_null(try_formula(*state, loops).module);
}

static Value long_chain(Builder *builder, Value x) {
  Value one = scalar(builder, TYPE_S32, 1), sum = one;
  for (int i = 1; i < 200000; i++) sum = add(sum, one);
  assert_int_equal(literal_int(fold(sum, NULL), 0), 200000);
  return add(x, sum);
}

static void long_chains_need_no_deep_stack(void **state) {
  assert_non_null(try_formula(*state, long_chain).module);
}

static Value misfits(Builder *builder, Value x) {
  add(x, full(builder, TYPE_S32, INTS(2), 0));
  fail_msg("building went on after an error");
  return x;
}

static void the_first_error_ends_the_work(void **state) {
  assert_string_equal(try_formula(*state, misfits).builder->error,
                      "the shapes [2,3] and [2] do not broadcast together");
}

int main(void) {
  return RUN_TESTS(TEST(what_is_dead_or_does_nothing_is_left_out),
                   TEST(equal_constants_and_computations_are_kept_once),
                   TEST(constants_that_begin_alike_are_told_apart),
                   TEST(a_repeated_constant_is_no_stored_one),
                   TEST(a_loop_carries_only_the_outer_values_that_it_uses),
                   TEST(long_chains_need_no_deep_stack), TEST(the_first_error_ends_the_work));
}
