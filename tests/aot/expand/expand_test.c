// An expanded module is in the core, and gives what the module did.
#include <math.h>

#include "aot/c/library/forms.h"
#include "aot/expand/expand.h"
#include "hlo/ir/names.h"
#include "hlo/verify/verify.h"
#include "tests/support/compiled.h"
#include "tests/support/eval_cases.h"
#include "tests/support/modules.h"
#include "tests/support/random_program.h"
#include "tests/support/varied_cases.h"

static size_t count_of(const HloModule *module, HloOpcode opcode) {
  size_t count = 0;
  for (size_t c = 0; c < module->computations.count; c++)
    for (size_t i = 0; i < module->computations.items[c]->instructions.count; i++)
      count += module->computations.items[c]->instructions.items[i]->opcode == opcode;
  return count;
}

static void assert_in_core(const HloModule *module) {
  static const char core[] =
      " after-all broadcast call cholesky concatenate conditional constant convolution dot"
      " dynamic-slice dynamic-update-slice fft gather get-tuple-element iota pad parameter reduce"
      " reduce-window reshape reverse rng-bit-generator scatter select-and-scatter slice sort topk"
      " transpose triangular-solve tuple while ";
  for (HloOpcode opcode = 0; opcode < HLO_OPCODE_COUNT; opcode++) {
    const char *word = arena_format(module->arena, " %s ", hlo_opcode_name(opcode)).data;
    if ((hlo_opcode_is(opcode, OPCODE_ELEMENTWISE) && opcode != HLO_COPY) || strstr(core, word))
      continue;
    if (count_of(module, opcode)) fail_msg("a%sis left", word);
  }
  if (count_of(module, HLO_SELECT_AND_SCATTER)) return; // Its kernel takes any window.
  const char *text = module_text((HloModule *)module);
  static const char *const gone[] = {"lhs_dilate", "rhs_reversal", "batch_group_count",
                                     "{0,1} ",     "sharding=",    "control-pred",
                                     "pad=-"};
  for (size_t i = 0; i < COUNT_OF(gone); i++)
    if (strstr(text, gone[i])) fail_msg("%s is left in\n%s", gone[i], text);
}

static HloModule *expanded(const HloModule *module, bool *has_generator) {
  Context *context = arena_context(module->arena);
  bool again = false;
  HloModule *result =
      aot_check_support(context, module) ? aot_expand(module->arena, module, has_generator) : NULL;
  if (!result || !hlo_verify(context, result, (HloVerifyOptions){.strict = true, .newer = true})) {
    fail_msg("%s", rendered_diagnostics(context));
    return NULL;
  }
  hlo_module_make_names_unique(result);
  assert_in_core(result);
  const HloModule *twice = aot_expand(module->arena, result, &again);
  assert_int_equal(hlo_instruction_count(twice), hlo_instruction_count(result));
  assert_false(again);
  return result;
}

static Literals run(const HloModule *module, Literals arguments) {
  Literals results;
  if (!hlo_run(module->arena, module, (RunRequest){arguments}, &results))
    fail_msg("%s", rendered_diagnostics(arena_context(module->arena)));
  return results;
}

static Literals run_expanded(const HloModule *module, Literals arguments) {
  bool has_generator = false;
  const HloModule *result = expanded(module, &has_generator);
  assert_false(has_generator);
  return run(result, arguments);
}

static void keeps_the_evaluators_cases(void **state) {
  static const char *const families[] = {"control",  "conversions", "indexing",   "movement",
                                         "numerics", "products",    "reductions", "uncommon"};
  for (size_t i = 0; i < COUNT_OF(families); i++) {
    Literals arguments;
    const HloModule *module = eval_cases(*state, families[i], &arguments);
    assert_eval_cases(module, run_expanded(module, arguments));
  }
}

static void keeps_what_each_rule_rewrites(void **state) {
  for (uint64_t seed = 0; seed < UINT64_C(4) * WRITTEN_CASE_COUNT; seed++) {
    VariedCase own = written_case(((Context *)*state)->arena, seed);
    assert_case_results(&own, run_expanded(own.module, own.arguments));
  }
}

static void keeps_varied_cases(void **state) {
  for (uint64_t seed = 0; seed < number_from_environment("TFPREP_TEST_PROGRAMS", 600); seed++) {
    Arena *arena = arena_new(*state);
    VariedCase own = varied_case(arena, seed);
    assert_case_results(&own, run_expanded(own.module, own.arguments));
    arena_free(arena);
  }
}

static void keeps_random_programs(void **state) {
  for (uint64_t seed = 0; seed < number_from_environment("TFPREP_TEST_PROGRAMS", 100); seed++) {
    Arena *arena = arena_new(*state);
    RandomProgram program = random_program(arena, seed, (RandomProgramOptions){0});
    const char *mismatch = random_program_mismatch(&program, run(program.module, program.arguments),
                                                   run_expanded(program.module, program.arguments));
    if (mismatch) fail_msg("seed %llu: %s", (unsigned long long)seed, mismatch);
    arena_free(arena);
  }
}

static void a_kernel_of_whole_strides_is_one_convolution(void **state) {
  const HloModule *module = module_of(
      *state, SPAN("ENTRY e { a = f32[1,5,5,3] parameter(0) b = f32[4,2,3,8] parameter(1)\n"
                   "c = convolution(a, b), dim_labels=b01f_01io->b01f,\n"
                   "  window={size=4x2 pad=2_2x1_1 lhs_dilate=2x2} }"));
  module = expanded(module, &(bool){false});
  assert_int_equal(count_of(module, HLO_CONVOLUTION), 1);
  assert_int_equal(count_of(module, HLO_PAD), 0);
}

static void a_summed_area_table_is_two_running_sums(void **state) {
  const HloModule *module = module_of(
      *state, SPAN("sum { a = f32[] parameter(0) b = f32[] parameter(1) c = add(a, b) }\n"
                   "ENTRY e { a = f32[90,90] parameter(0) b = f32[] parameter(1)\n"
                   "c = reduce-window(a, b), window={size=90x90 pad=89_0x89_0}, to_apply=sum }"));
  const HloInstruction *root = expanded(module, &(bool){false})->entry->root;
  assert_int_equal(running_axis(root), 1);
  assert_int_equal(running_axis(root->operands[0]), 0);
}

static const char drawing[] =
    "HloModule m\n"
    "normal { p = () parameter(0) a = f32[] constant(3) b = f32[] constant(2)\n"
    "  ROOT r = f32[4000] rng(a, b), distribution=rng_normal }\n"
    "never { p = () parameter(0) ROOT r = f32[4000] iota(), iota_dimension=0 }\n"
    "unlucky { n = s32[] parameter(0) a = s32[] constant(-5) b = s32[] constant(45)\n"
    "  r = s32[] rng(a, b), distribution=rng_uniform ROOT c = compare(r, a), direction=NE }\n"
    "count { n = s32[] parameter(0) one = s32[] constant(1) ROOT m = add(n, one) }\n"
    "tries { n = s32[] parameter(0) ROOT w = while(n), condition=unlucky, body=count }\n"
    "ENTRY e { yes = pred[] constant(true) none = tuple()\n"
    "  normals = conditional(yes, none, none), true_computation=normal, false_computation=never\n"
    "  a = bf16[] constant(1) b = bf16[] constant(3)\n"
    "  narrow = bf16[4000] rng(a, b), distribution=rng_uniform\n"
    "  c = u64[] constant(0) d = u64[] constant(12000000000000000000)\n"
    "  wide = u64[4000] rng(c, d), distribution=rng_uniform\n"
    "  z = s32[] constant(0) zeros = s32[200] broadcast(z), dimensions={}\n"
    "  waits = map(zeros), dimensions={0}, to_apply=tries\n"
    "  ROOT all = tuple(normals, narrow, wide, waits) }";

static void assert_drawn(const Literal *values, double mean, double deviation, double beyond) {
  double sum = 0, squares = 0, count = (double)values->count;
  for (size_t i = 0; i < values->count; i++) {
    double value = literal_double(values, i);
    assert_true(value < beyond);
    sum += value, squares += (value - mean) * (value - mean);
  }
  assert_true(fabs(sum / count - mean) < 4 * deviation / sqrt(count));
  assert_true(fabs(sqrt(squares / count) / deviation - 1) < 6 / sqrt(count));
}

static void random_numbers_come_from_one_generator(void **state) {
  bool has_generator = false;
  const HloModule *module = expanded(module_of(*state, span_of(drawing)), &has_generator);
  assert_true(has_generator);
  assert_int_equal(module->aliases.count, 1);
  assert_true(ints_equal(module->aliases.items[0].output_index, INTS(4)));
  const Literal *generator = literal_from_ints(module->arena, TYPE_U64, INTS(7, 0));
  Literals first = run(module, (Literals){&generator, 1});
  assert_drawn(first.items[0], 3, 2, INFINITY);
  assert_drawn(first.items[1], 2, 2 / sqrt(12), 3);
  assert_drawn(first.items[2], 6e18, 12e18 / sqrt(12), 12e18);
  assert_drawn(first.items[3], 49, 49.5, INFINITY);
  assert_true(literal_equal(run(module, (Literals){&generator, 1}).items[0], first.items[0]));
  assert_false(literal_equal(run(module, (Literals){&first.items[4], 1}).items[0], first.items[0]));
}

static void the_state_is_the_key_plus_the_counter(void **state) {
  const HloModule *module =
      module_of(*state, SPAN("ENTRY e { a = u64[2] rng-get-and-update-state(), delta=5 }"));
  module = expanded(module, &(bool){false});
  const Literal *generator = literal_from_ints(module->arena, TYPE_U64, INTS(-1, 3));
  Literals results = run(module, (Literals){&generator, 1});
  assert_true(ints_equal(literal_ints(module->arena, results.items[0]), INTS(2, 1)));
  assert_true(ints_equal(literal_ints(module->arena, results.items[1]), INTS(-1, 8)));
}

static void all_that_is_live_and_unsupported_is_reported(void **state) {
  Context *context = *state;
  const HloModule *module =
      module_of(context, SPAN("HloModule m\n"
                              "noisy { a = f32[] parameter(0) b = f32[] parameter(1)\n"
                              "  ROOT draw = f32[] rng(a, b), distribution=rng_normal }\n"
                              "ENTRY e { x = f32[4] parameter(0) s = f32[] parameter(1)\n"
                              "  dead = f32[4] custom-call(x), custom_call_target=\"unused\"\n"
                              "  a = f32[4] custom-call(x), custom_call_target=\"mine\", "
                              "metadata={op_name=\"dense/Op\"}\n"
                              "  weights = f32[400] constant({...})\n"
                              "  sent = f32[4] collective-permute(x), source_target_pairs={{0,1}}\n"
                              "  total = f32[] reduce(x, s), dimensions={0}, to_apply=noisy\n"
                              "  ROOT all = tuple(a, weights, sent, total) }"));
  assert_false(aot_check_support(context, module));
  assert_int_equal(context->error_count, 4);
  const char *text = rendered_diagnostics(context);
  assert_contains(text, "in:3:");
  assert_contains(text, "the rng \"draw\": it is inside a reducer");
  assert_contains(text, "the custom-call of node \"dense/Op\": it calls code outside the module");
  assert_contains(text, "its target is \"mine\"");
  assert_contains(text, "the constant \"weights\": its values were left out");
  assert_contains(text, "\"sent\": it needs several devices");
}

static void only_the_results_may_be_dynamic(void **state) {
  Context *context = *state;
  const char *sized = "ENTRY e { x = f32[4] parameter(0) n = s32[] parameter(1)\n"
                      "y = f32[<=4] set-dimension-size(x, n), dimensions={0}\n";
  const HloModule *module = module_of(context, arena_format(context->arena, "%s}", sized));
  assert_int_equal(count_of(aot_expand(context->arena, module, NULL), HLO_SET_DIMENSION_SIZE), 1);
  module = module_of(context, arena_format(context->arena, "%sz = negate(y) }", sized));
  assert_null(aot_expand(context->arena, module, NULL));
  assert_reported(context, "the negate \"z\": it has a dynamic dimension");
}

int main(void) {
  return RUN_TESTS(
      TEST(keeps_the_evaluators_cases), TEST(keeps_what_each_rule_rewrites),
      TEST(keeps_varied_cases), TEST(keeps_random_programs),
      TEST(a_kernel_of_whole_strides_is_one_convolution),
      TEST(a_summed_area_table_is_two_running_sums), TEST(random_numbers_come_from_one_generator),
      TEST(the_state_is_the_key_plus_the_counter),
      TEST(all_that_is_live_and_unsupported_is_reported), TEST(only_the_results_may_be_dynamic));
}
