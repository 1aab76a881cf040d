// The shape rules: making, rearranging and slicing arrays.
#include "tests/support/verdicts.h"

static void judges_new_arrays(void **state) {
  static const InferCase cases[] = {
      {"", "f32[2] constant({1, 2})", ACCEPTED},
      {"", "s32[2,3] iota(), iota_dimension=1", ACCEPTED},
      {"", "s32[2,3] iota(), iota_dimension=2", "names dimension 2, which s32[2,3] does not have"},
      {"", "pred[2] iota(), iota_dimension=0", "should be numeric"},
      {"f32[3]", "f32[2,3] broadcast(a), dimensions={1}", ACCEPTED},
      {"f32[2,3]", "f32[3,2] broadcast(a), dimensions={1,0}", ACCEPTED},
      {"f32[1]", "f32[2,3] broadcast(a), dimensions={1}", "which has another size"},
      {"f32[3]", "f32[2,3] broadcast(a), dimensions={}",
       "should have an entry for each dimension of f32[3]"},
      {"f32[3]", "f32[2,3] broadcast(a), dimensions={-1}", "names dimension -1"},
      {"f32[3]", "s32[2,3] broadcast(a), dimensions={1}", "should be f32[2,3], not s32[2,3]"},
      {"f32[2,2]", "f32[2] broadcast(a), dimensions={0,0}", DOUBTED("names dimension 0 twice")},
  };
  ASSERT_RULES(state, DEFAULTS, cases);
}

static void judges_rearrangements(void **state) {
  static const InferCase cases[] = {
      {"(f32[])", "f32[] reshape(a)", "operand 0 should be an array"},
      {"(f32[])", "(f32[]) reshape(a)", DOUBTED("only an array can be reshaped")},
      {"f32[2,3]", "f32[6] reshape(a)", ACCEPTED},
      {"f32[2,3]", "f32[5] reshape(a)", "f32[2,3] has 6 elements, but the result, f32[5], has 5"},
      {"f32[2,3]", "s32[6] reshape(a)", "should be f32[6], not s32[6]"},
      {"f32[<=6]; s32[]", "f32[<=2,3] dynamic-reshape(a, b, b)", ACCEPTED},
      {"f32[<=6]; s64[]", "f32[<=2,3] dynamic-reshape(a, b, b)",
       "operand 1 should be s32[], not s64[]"},
      {"f32[2,3]", "s8[7] bitcast(a)", ACCEPTED},
      {"f32[2,3,4]", "f32[4,2,3] transpose(a), dimensions={2,0,1}", ACCEPTED},
      {"f32[2,3,4]", "f32[3,4,2] transpose(a), dimensions={2,0,1}", "should be f32[4,2,3]"},
      {"f32[2,2]", "f32[2,2] transpose(a), dimensions={1,1}", "already in use"},
      {"f32[2,3]", "f32[2,3] reverse(a), dimensions={1}", ACCEPTED},
      {"f32[2,3]", "f32[2,3] reverse(a), dimensions={2}", "but the rank is 2"},
      {"f32[2,3]; f32[2,1]", "f32[2,7] concatenate(a, b, a), dimensions={1}", ACCEPTED},
      {"f32[2,3]; f32[2,1]", "f32[4,3] concatenate(a, b), dimensions={0}",
       "should differ only in dimension 0"},
      {"f32[2]; f32[2,1]", "f32[4] concatenate(a, b), dimensions={0}",
       "should differ only in dimension 0"},
      {"f32[2]; s32[2]", "f32[4] concatenate(a, b), dimensions={0}", "same element type"},
      {"pred[4611686018427387904]", "pred[1] concatenate(a, a), dimensions={0}", "too large"},
      {"f32[3,0]; f32[]", "f32[7,2] pad(a, b), padding=-1_1_2x1_1_5", ACCEPTED},
      {"f32[3]; f32[]", "f32[0] pad(a, b), padding=-2_-2", "would have size -1"},
      {"f32[3]; f32[1]", "f32[3] pad(a, b), padding=0_0", "operand 1 should be f32[], not f32[1]"},
      {"f32[3]; f32[]", "f32[3] pad(a, b), padding=0_0_9223372036854775807", "too large"},
  };
  ASSERT_RULES(state, DEFAULTS, cases);
}

static void judges_slices(void **state) {
  static const InferCase cases[] = {
      {"f32[9]", "f32[3] slice(a), slice={[1:8:3]}", ACCEPTED},
      {"f32[9]", "f32[9] slice(a), slice={[1:10]}",
       "[1:10] is not a range within dimension 0 of f32[9]"},
      {"f32[9]", "f32[0] slice(a), slice={[3:2]}", "is not a range"},
      {"f32[9]", "f32[1] slice(a), slice={[0:2:0]}", "a stride should be positive"},
      {"f32[4,5]; s32[]", "f32[2,5] dynamic-slice(a, b, b), dynamic_slice_sizes={2,5}", ACCEPTED},
      {"f32[4,5]; u8[2]", "f32[2,5] dynamic-slice(a, b), dynamic_slice_sizes={2,5}", ACCEPTED},
      {"f32[4,5]; s32[]", "f32[2,6] dynamic-slice(a, b, b), dynamic_slice_sizes={2,6}",
       "a slice of size 6 does not fit"},
      {"f32[4,5]; s32[]; u32[]", "f32[2,5] dynamic-slice(a, b, c), dynamic_slice_sizes={2,5}",
       "operand 2 should be s32[], not u32[]"},
      {"f32[4]; f32[]", "f32[2] dynamic-slice(a, b), dynamic_slice_sizes={2}",
       "operand 1 should be an integer"},
      {"f32[4]; f32[2]; s32[]", "f32[4] dynamic-update-slice(a, b, c)", ACCEPTED},
      {"f32[4]; f32[5]; s32[]", "f32[4] dynamic-update-slice(a, b, c)",
       "the update, f32[5], does not fit into f32[4]"},
      {"f32[4]; s32[2]; s32[]", "f32[4] dynamic-update-slice(a, b, c)", "same element type"},
      {"f32[<=4]", "s32[] get-dimension-size(a), dimensions={0}", ACCEPTED},
      {"f32[4]", "s32[] get-dimension-size(a), dimensions={1}", "names dimension 1"},
      {"f32[2147483648]", "s32[] get-dimension-size(a), dimensions={0}", "does not fit an s32"},
      {"f32[4]; s32[]", "f32[<=4] set-dimension-size(a, b), dimensions={0}", ACCEPTED},
      {"f32[4]; u32[]", "f32[<=4] set-dimension-size(a, b), dimensions={0}",
       "operand 1 should be s32[]"},
  };
  ASSERT_RULES(state, DEFAULTS, cases);
}

static void judges_layouts_when_asked(void **state) {
  static const InferCase cases[] = {
      {"f32[2,3]", "s8[24] bitcast(a)", ACCEPTED},
      {"f32[2,3]", "s8[7] bitcast(a)", "takes 24 bytes, but the result, s8[7], takes 7"},
      {"s4[4]{0:E(4)}", "s8[2] bitcast(a)", ACCEPTED},
      {"f32[2,3]{1,0}", "f32[2,3]{0,1} negate(a)", ACCEPTED},
      {"f32[2,3]{1,0}", "(f32[2,3]{0,1}) tuple(a)", "should be f32[2,3]{1,0}, not f32[2,3]{0,1}"},
      {"f32[<=2]", "(f32[2]) tuple(a)", "should be f32[<=2], not f32[2]"},
      {"f32[2,3]{0,1}", "f32[2,3]{1,0} call(a), to_apply=flip_matrix",
       "parameter 0 of \"flip_matrix\" should be f32[2,3]{0,1}"},
      {"f32[4]{0:S(1)}; f32[2]; s32[]", "f32[4] dynamic-update-slice(a, b, c)",
       "should be f32[4]{0:S(1)}"},
      {"f32[2,3]{1,0:S(5)}", "f32[2,3]{1,0} copy(a)", ACCEPTED},
      {"f32[2,3]{1,0:S(5)}", "f32[2,3]{0,1} copy(a)", "the result should be"},
  };
  ASSERT_RULES(state, (HloVerifyOptions){.layout_sensitive = true}, cases);
}

int main(void) {
  return RUN_TESTS(TEST(judges_new_arrays), TEST(judges_rearrangements), TEST(judges_slices),
                   TEST(judges_layouts_when_asked));
}
