// The verifier's checks of a module's own parts: entry, aliases, devices, shardings and schedule.
#include "hlo/load.h"
#include "tests/support/verdicts.h"

static const char aliased[] =
    "HloModule m, input_output_alias={ {0}: (0, {}, may-alias) }, buffer_donor={ (1, {}) },\n"
    "  entry_computation_layout={(f32[2,3]{1,0}, s32[])->(f32[2,3]{1,0}, s32[])}\n"
    "ENTRY main {\n"
    "  a = f32[2,3] parameter(0)\n"
    "  b = s32[] parameter(1)\n"
    "  ROOT r = (f32[2,3], s32[]) tuple(a, b)\n"
    "}";

static void checks_the_entry(void **state) {
  static const EditCase cases[] = {
      {"(f32[2,3]{1,0}, s32[])->", "(f32[2,3]{0,1}, s32[])->", ACCEPTED},
      {"s32[])->", "u32[])->",
       "by entry_computation_layout, the parameter should be u32[], not s32[]"},
      {"s32[])}", "u32[])}", "element {1} of the result should be u32[], not s32[]"},
      {"s32[])->", "s32[], s32[])->",
       "entry_computation_layout has 3 parameters, but \"main\" has 2"},
      {"(0, {}, may", "(2, {}, may", "element {} of parameter 2, which does not exist"},
      {"{0}: (0", "{}: (0", "element {} of the result, which is not an array"},
      {"{0}: (0, {}, may", "{1}: (0, {}, may", ACCEPTED},
      {"{0}: (0, {}, may", "{1}: (0, {}, must", "s32[], cannot alias"},
      {"may-alias)", "may-alias), {1}: (0, {}, may-alias)", "of parameter 0 twice"},
      {"{ (1, {}) }", "{ (0, {}) }", "both aliased and a buffer donor"},
      {"{ (1, {}) }", "{ (1, {0}) }", "buffer_donor names element {0} of parameter 1"},
  };
  ASSERT_EDITS(state, DEFAULTS, aliased, cases);
}

static void checks_the_entry_with_layouts(void **state) {
  static const EditCase cases[] = {
      {"(f32[2,3]{1,0}, s32[])->", "(f32[2,3]{1,0:S(1)}, s32[])->", ACCEPTED},
      {"(f32[2,3]{1,0}, s32[])->", "(f32[2,3]{0,1}, s32[])->", "should be f32[2,3]{0,1}"},
      {"{0}: (0, {}, may", "{1}: (0, {}, may", "cannot alias"},
  };
  ASSERT_EDITS(state, (HloVerifyOptions){.layout_sensitive = true}, aliased, cases);
}

static void counts_devices(void **state) {
  static const char module[] =
      "HloModule m, replica_count=2, num_partitions=3\n"
      "ENTRY main {\n"
      "  a = f32[6] parameter(0)\n"
      "  b = f32[12] all-gather(a), replica_groups={{0,1}}, dimensions={0}\n"
      "  c = f32[36] all-gather(a), channel_id=1, dimensions={0}\n"
      "  d = f32[18] all-gather(a), channel_id=2, replica_groups=[2,3]<=[6], dimensions={0},\n"
      "    use_global_device_ids=true\n"
      "  e = f32[6] collective-permute(a), channel_id=3, source_target_pairs={{0,2}}\n"
      "}";
  static const EditCase cases[] = {
      {"{{0,1}}", "{{0,1},{2,3}}", "holds 4 replicas, but the module has 2"},
      {"f32[36]", "f32[12]", "should be f32[36], not f32[12]"},
      {"[2,3]<=[6]", "[1,3]<=[3]", "holds 3 devices, but the module has 6"},
      {"{{0,2}}", "{{0,3}}", "target 3 is not one of the module's partitions"},
      {"channel_id=3, ", "", "target 2 is not one of the module's replicas"},
  };
  ASSERT_EDITS(state, DEFAULTS, module, cases);
}

static void checks_shardings(void **state) {
  static const char module[] =
      "HloModule m, num_partitions=2\n"
      "body { ROOT x = f32[4] parameter(0), sharding={devices=[2]<=[2]} }\n"
      "test { y = f32[4] parameter(0)  ROOT no = pred[] constant(false) }\n"
      "ENTRY main {\n"
      "  a = f32[4,2] parameter(0), sharding={devices=[2,1]1,0}\n"
      "  b = f32[4] parameter(1), sharding={maximal device=1}\n"
      "  c = f32[4] while(b), condition=test, body=body, sharding={devices=[2]0,1}\n"
      "  d = (f32[4], f32[4]) tuple(b, c), sharding={{replicated}, {manual}}\n"
      "}";
  static const EditCase cases[] = {
      {"[2,1]1,0", "[2]1,0", "its sharding tiles 1 dimension, but f32[4,2] has 2"},
      {"[2,1]1,0", "[2,1]1,1", "names device 1 twice"},
      {"[2,1]1,0", "[2,2]<=[4]", "uses 4 devices, but the module has 2 partitions"},
      {"device=1", "device=2", "names device 2, but the module has 2 partitions"},
      {"[2]0,1", "[2]1,0",
       "while \"c\" and parameter \"x\" hold the same value, but differ in sharding"},
      {"{{replicated}, {manual}}", "{replicated}", ACCEPTED},
      {"{{replicated}, {manual}}", "{{replicated}}", "should have 2 elements"},
      {"{manual}", "{devices=[2,1]0,1}", "tiles 2 dimensions"},
      {"{maximal device=1}", "{{replicated}}", "its sharding is for a tuple"},
  };
  ASSERT_EDITS(state, DEFAULTS, module, cases);
}

static HloModule *chain(Context *context) {
  const char *text = "HloModule m, is_scheduled=true\n"
                     "ENTRY main { a = f32[] parameter(0)  b = f32[] abs(a)  c = f32[] abs(b) }";
  HloModule *module = hlo_load_unverified(context->arena, text_source(context, "chain.hlo", text),
                                          (HloLoadOptions){0});
  assert_true(module && hlo_verify(context, module, DEFAULTS));
  return module;
}

static void checks_schedules(void **state) {
  static const struct {
    const char *order, *error;
  } cases[] = {
      {"acb", "abs \"c\": it is scheduled before abs \"b\""},
      {"abbc", "abs \"b\": it is scheduled twice"},
      {"ab", "abs \"c\": it is not scheduled"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    HloModule *module = chain(*state);
    HloInstruction *order[4];
    size_t count = strlen(cases[i].order);
    for (size_t j = 0; j < count; j++)
      order[j] = module->entry->instructions.items[cases[i].order[j] - 'a'];
    module->entry->schedule = (HloInstructions){order, count};
    assert_false(hlo_verify(*state, module, DEFAULTS));
    assert_reported(*state, cases[i].error);
  }
}

static void refuses_a_cycle_in_a_built_module(void **state) {
  HloModule *module = chain(*state);
  module->entry->instructions.items[1]->operands[0] = module->entry->root;
  assert_false(hlo_verify(*state, module, DEFAULTS));
  assert_reported(*state, "abs \"b\": operand 0 does not come before it");
}

int main(void) {
  return RUN_TESTS(TEST(checks_the_entry), TEST(checks_the_entry_with_layouts),
                   TEST(counts_devices), TEST(checks_shardings), TEST(checks_schedules),
                   TEST(refuses_a_cycle_in_a_built_module));
}
