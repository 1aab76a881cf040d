// The shape rules: operations that apply a computation across elements.
#include "tests/support/verdicts.h"

static void judges_reductions(void **state) {
  static const InferCase cases[] = {
      {"f32[2,3]; f32[]", "f32[3] reduce(a, b), dimensions={0}, to_apply=sum", ACCEPTED},
      {"f32[2,3]; f32[]", "f32[2] reduce(a, b), dimensions={0}, to_apply=sum",
       "should be f32[3], not f32[2]"},
      {"f32[2,3]; f32[]", "f32[3] reduce(a, b), dimensions={0,0}, to_apply=sum", "already in use"},
      {"f32[2]; f32[1]", "f32[] reduce(a, b), dimensions={0}, to_apply=sum",
       "initial value 0 should be f32[], not f32[1]"},
      {"s32[2]; s32[]", "s32[] reduce(a, b), dimensions={0}, to_apply=sum",
       "parameter 1 of \"sum\" should be s32[], not f32[]"},
      {"f16[2]; f16[]", "f32[] reduce(a, b), dimensions={0}, to_apply=sum",
       "parameter 0 of \"sum\" should be f16[], not f32[]"},
      {"f32[2]; f32[]", "f32[] reduce(a, b), dimensions={0}, to_apply=flip",
       "\"flip\" should have 2 parameters, not 1"},
      {"f32[2]; f32[]", "f32[] reduce(a, b), dimensions={0}, to_apply=sum_twice",
       "should give 1 scalar"},
      {"f32[2]; s32[2]; f32[]; s32[]",
       "(f32[], s32[]) reduce(a, b, c, d), dimensions={0}, to_apply=last_pair", ACCEPTED},
      {"f32[2]; s32[3]; f32[]; s32[]",
       "(f32[], s32[]) reduce(a, b, c, d), dimensions={0}, to_apply=last_pair", "same dimensions"},
  };
  ASSERT_RULES(state, DEFAULTS, cases);
}

static void judges_windows(void **state) {
  static const InferCase cases[] = {
      {"f32[7]; f32[]", "f32[3] reduce-window(a, b), window={size=3 stride=2}, to_apply=sum",
       ACCEPTED},
      {"f32[7]; f32[]", "f32[4] reduce-window(a, b), window={size=3 stride=2}, to_apply=sum",
       "should be f32[3]"},
      {"f32[7,1]; f32[]", "f32[5,1] reduce-window(a, b), window={size=3}, to_apply=sum",
       "window should have an entry for each dimension"},
      {"f32[6]; f32[5]; f32[]",
       "f32[6] select-and-scatter(a, b, c), window={size=2}, select=less, scatter=sum", ACCEPTED},
      {"f32[6]; f32[3]; f32[]",
       "f32[6] select-and-scatter(a, b, c), window={size=2}, select=less, scatter=sum",
       "operand 1 should be f32[5], not f32[3]"},
      {"f32[6]; f32[5]; f32[]",
       "f32[6] select-and-scatter(a, b, c), window={size=2}, select=sum, scatter=sum",
       "the result of \"sum\" should be pred[]"},
      {"f32[6]; f32[5]; f32[]",
       "f32[6] select-and-scatter(a, b, c), window={size=2}, select=less, scatter=less",
       "parameter 0 of \"less\" should be pred[]"},
  };
  ASSERT_RULES(state, DEFAULTS, cases);
}

static void judges_maps_sorts_and_scans(void **state) {
  static const InferCase cases[] = {
      {"f32[2]", "pred[2] map(a, a), dimensions={0}, to_apply=less", ACCEPTED},
      {"f32[2]; f32[3]", "f32[2] map(a, b), dimensions={0}, to_apply=sum", "same dimensions"},
      {"s32[2]", "f32[2] map(a), dimensions={0}, to_apply=flip",
       "parameter 0 of \"flip\" should be s32[]"},
      {"f32[2]", "f32[2] map(a, a), dimensions={0}, to_apply=sum_twice", "should give a scalar"},
      {"f32[4]", "f32[4] sort(a), dimensions={0}, to_apply=less", ACCEPTED},
      {"f32[4]; s32[4]", "(f32[4], s32[4]) sort(a, b), dimensions={0}, to_apply=pair_less",
       ACCEPTED},
      {"f32[4]; s32[3]", "(f32[4], s32[3]) sort(a, b), dimensions={0}, to_apply=pair_less",
       "same dimensions"},
      {"f32[4]", "(f32[4], f32[4]) sort(a, a), dimensions={0}, to_apply=pair_less",
       "parameter 2 of \"pair_less\" should be f32[]"},
      {"f32[4]", "f32[4] sort(a), dimensions={1}, to_apply=less", "names dimension 1"},
      {"f32[4]", "f32[4] sort(a), dimensions={-1}, to_apply=less", DOUBTED("is negative")},
      {"f32[2,5]", "(f32[2,3], s32[2,3]) topk(a), k=3", ACCEPTED},
      {"f32[2,5]", "(f32[2,6], s32[2,6]) topk(a), k=6", "does not have k=6 elements"},
      {"f32[4]; f32[]", "(f32[4], f32[]) scan(a, b), dimensions={0}, to_apply=sum_twice", ACCEPTED},
      {"f32[4]; f32[]", "(f32[3], f32[]) scan(a, b), dimensions={0}, to_apply=sum_twice",
       "should be f32[4], not f32[3]"},
      {"f32[4,2]; f32[]", "(f32[4], f32[]) scan(a, b), dimensions={0}, to_apply=sum_twice",
       "should be f32[2], not f32[]"},
  };
  ASSERT_RULES(state, DEFAULTS, cases);
}

int main(void) {
  return RUN_TESTS(TEST(judges_reductions), TEST(judges_windows),
                   TEST(judges_maps_sorts_and_scans));
}
