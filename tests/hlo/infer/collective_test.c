// The shape rules: operations across devices.
#include "tests/support/verdicts.h"

static void judges_groups(void **state) {
  static const InferCase cases[] = {
      {"", "u32[] replica-id()", ACCEPTED},
      {"f32[2]", "f32[2] all-reduce(a), replica_groups={{0,2},{1}}, to_apply=sum", ACCEPTED},
      {"f32[2]", "f32[2] all-reduce(a), replica_groups=[2,2]<=[4], to_apply=sum", ACCEPTED},
      {"f32[2]", "f32[2] all-reduce(a), replica_groups={{0,1},{1}}, to_apply=sum", "holds 1 twice"},
      {"f32[2]", "f32[2] all-reduce(a), replica_groups={{0,2}}, to_apply=sum",
       "should hold 0 to 1, not 2"},
      {"f32[2]", "f32[2] all-reduce(a), replica_groups={{0},{}}, to_apply=sum",
       "replica group 1 is empty"},
      {"f32[2]", "f32[2] all-reduce(a), channel_id=0, to_apply=sum",
       "channel_id should be positive"},
      {"f32[2]",
       "f32[2] all-reduce(a), replica_groups={{0}}, use_global_device_ids=true, to_apply=sum",
       "needs a channel_id"},
      {"f32[2]", "f32[2] all-reduce(a), channel_id=1, use_global_device_ids=true, to_apply=sum",
       "needs replica_groups"},
      {"f32[2]", "f32[4] all-gather(a), replica_groups={{0,2},{1}}, dimensions={0}",
       "differ in size"},
  };
  ASSERT_RULES(state, DEFAULTS, cases);
}

static void judges_shards(void **state) {
  static const InferCase cases[] = {
      {"f32[2]; f32[3]", "(f32[2], f32[3]) all-reduce(a, b), to_apply=sum", ACCEPTED},
      {"(f32[2])", "(f32[2]) all-reduce(a), to_apply=sum", "should be an array"},
      {"f32[2]", "f32[10] all-gather(a), dimensions={0}", ACCEPTED},
      {"f32[2]", "f32[9] all-gather(a), dimensions={0}", "should be f32[10], not f32[9]"},
      {"f32[2]", "f32[6] all-gather(a), replica_groups={{0,1}}, dimensions={0}",
       "should be f32[4], not f32[6]"},
      {"f32[2]", "f32[2] all-gather(a), dimensions={1}", "names dimension 1"},
      {"f32[2]", "(f32[2], f32[4]) all-gather-start(a), replica_groups={{0,1}}, dimensions={0}",
       ACCEPTED},
      {"f32[2]", "f32[4] all-gather-start(a), dimensions={0}", "should be (f32[2], f32[4])"},
      {"(f32[2], f32[4])", "f32[4] all-gather-done(a)", ACCEPTED},
      {"f32[4]", "f32[4] all-gather-done(a)", "should be a tuple of at least 2"},
      {"f32[6]", "f32[3] reduce-scatter(a), replica_groups={{0,1}}, dimensions={0}, to_apply=sum",
       ACCEPTED},
      {"f32[5]", "f32[3] reduce-scatter(a), replica_groups={{0,1}}, dimensions={0}, to_apply=sum",
       "does not divide among 2 devices"},
      {"f32[6]", "f32[6] all-to-all(a), replica_groups={{0,1}}, dimensions={0}", ACCEPTED},
      {"f32[5]", "f32[5] all-to-all(a), replica_groups={{0,1}}, dimensions={0}", "does not divide"},
      {"f32[2]", "(f32[2], f32[2]) all-to-all(a, a), replica_groups={{0,1}}", ACCEPTED},
      {"f32[2]", "(f32[2]) all-to-all(a), replica_groups={{0,1}}", "should have 2 operands"},
      {"f32[2]; f32[3]", "(f32[2], f32[3]) all-to-all(a, b), replica_groups={{0,1}}",
       "operand 1 should be f32[2]"},
      {"f32[4]; f32[8]; s32[2]",
       "f32[8] ragged-all-to-all(a, b, c, c, c, c), replica_groups={{0,1}}", ACCEPTED},
      {"f32[4]; s32[2]; s32[3]",
       "f32[4] ragged-all-to-all(a, a, b, b, b, c), replica_groups={{0,1}}",
       "operand 5 should be s32[2]"},
      {"f32[2]", "f32[2] collective-broadcast(a), replica_groups={{1,0}}", ACCEPTED},
      {"f32[2]", "f32[3] collective-broadcast(a), replica_groups={{1,0}}", "should be f32[2]"},
  };
  ASSERT_RULES(state, DEFAULTS, cases);
}

static void judges_permutes(void **state) {
  static const InferCase cases[] = {
      {"f32[2]", "f32[2] collective-permute(a), source_target_pairs={{0,1},{1,0}}", ACCEPTED},
      {"f32[2]", "f32[2] collective-permute(a), source_target_pairs={{0,1},{0,2}}",
       "0 is the source of more than 1 pair"},
      {"f32[2]", "f32[2] collective-permute(a), source_target_pairs={{0,1},{2,1}}",
       "1 is the target of more than 1 pair"},
      {"f32[2]", "f32[2] collective-permute(a), source_target_pairs={{-1,1}}",
       "source -1 is not one of the module's replicas"},
      {"f32[4]; ((s32[]), (s32[]))",
       "f32[4] collective-permute(a, a, b, b), source_target_pairs={{0,1},{0,2}}, "
       "slice_sizes={{2},{2}}",
       ACCEPTED},
      {"f32[4]; (s32[], s32[])",
       "f32[4] collective-permute(a, a, b, b), source_target_pairs={{0,1}}, slice_sizes={{2}}",
       "does not hold offsets into f32[4]"},
  };
  ASSERT_RULES(state, DEFAULTS, cases);
}

int main(void) {
  return RUN_TESTS(TEST(judges_groups), TEST(judges_shards), TEST(judges_permutes));
}
