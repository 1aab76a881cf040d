// The shape rules: tuples, calls, tokens and transfers.
#include "tests/support/verdicts.h"

static void judges_tuples(void **state) {
  static const InferCase cases[] = {
      {"f32[2,3]{1,0}", "(f32[2,3]{0,1}, f32[2,3]) tuple(a, a)", ACCEPTED},
      {"f32[]", "(f32[]) tuple(a, a)", "should be (f32[], f32[]), not (f32[])"},
      {"(s8[], s8[], s8[], s8[], s8[], s8[], s8[], s8[])", "() tuple(a, a, a)",
       "should be a tuple of 3, not ()"},
      {"(f32[], s32[2])", "s32[2] get-tuple-element(a), index=1", ACCEPTED},
      {"(f32[], s32[2])", "s32[2] get-tuple-element(a), index=2", "out of range for a tuple of 2"},
      {"(f32[])", "(f32[]) opt-barrier(a)", ACCEPTED},
      {"f32[]", "f16[] opt-barrier(a)", "should be f32[], not f16[]"},
      {"f32[]",
       "f32[] domain(a), domain={kind=\"sharding\", entry={replicated}, exit={replicated}}",
       ACCEPTED},
  };
  ASSERT_RULES(state, DEFAULTS, cases);
}

static void judges_calls(void **state) {
  static const InferCase cases[] = {
      {"f32[]", "pred[] call(a, a), to_apply=less", ACCEPTED},
      {"f32[]", "f32[] call(a), to_apply=sum", "\"sum\" should have 1 parameter, not 2"},
      {"s32[]", "f32[] call(a), to_apply=flip",
       "parameter 0 of \"flip\" should be s32[], not f32[]"},
      {"f32[]",
       "f32[] call(a), to_apply=flip, is_composite=true, "
       "frontend_attributes={composite.name=\"a.b\",composite.version=\"2\"}",
       ACCEPTED},
      {"f32[]", "f32[] call(a), to_apply=flip, is_composite=true",
       "needs the frontend attribute composite.name"},
      {"f32[]",
       "f32[] call(a), to_apply=flip, is_composite=true, "
       "frontend_attributes={composite.name=\"a.b\",composite.version=\"-2\"}",
       "whole number"},
      {"f32[]", "f32[] while(a), condition=finite, body=flip", ACCEPTED},
      {"f32[]", "f32[] while(a), condition=flip, body=flip",
       "the result of \"flip\" should be pred[], not f32[]"},
      {"s32[]", "f32[] while(a), condition=finite, body=flip",
       "parameter 0 of \"flip\" should be s32[]"},
      {"f32[]", "pred[] while(a), condition=finite, body=finite",
       DOUBTED("the body's result should be f32[], not pred[]")},
      {"pred[]; f32[]", "f32[] conditional(a, b, b), true_computation=flip, false_computation=flip",
       ACCEPTED},
      {"pred[]; f32[]",
       "f32[] conditional(a, b, b), true_computation=flip, false_computation=finite",
       "the result of \"finite\" should be f32[]"},
      {"s32[]; f32[]", "f32[] conditional(a, b), branch_computations={flip}", ACCEPTED},
      {"s32[]; f32[]", "f32[] conditional(a, b), branch_computations={flip_matrix}",
       "parameter 0 of \"flip_matrix\" should be f32[]"},
      {"f32[]", "f32[] fusion(a, a), kind=kLoop, calls=flip", ACCEPTED},
      {"f32[]", "f32[] fusion(a), kind=kLoop, calls=sum", "it should have 2 operands, not 1"},
      {"f32[]", "s32[] fusion(a), kind=kLoop, calls=flip", "should be f32[], not s32[]"},
  };
  ASSERT_RULES(state, DEFAULTS, cases);
}

static void judges_custom_calls(void **state) {
  static const InferCase cases[] = {
      {"f32[2]",
       "(f32[2]) custom-call(a), custom_call_target=\"f\", output_to_operand_aliasing={{0}: (0, "
       "{})}",
       ACCEPTED},
      {"f32[2]",
       "(f32[3]) custom-call(a), custom_call_target=\"f\", output_to_operand_aliasing={{0}: (0, "
       "{})}",
       "aliases operand 0 should be f32[2], not f32[3]"},
      {"f32[2]",
       "(f32[2]) custom-call(a), custom_call_target=\"f\", output_to_operand_aliasing={{1}: (0, "
       "{})}",
       "has no element {1}"},
      {"f32[2]",
       "f32[2] custom-call(a), custom_call_target=\"f\", output_to_operand_aliasing={{}: (1, {})}",
       "which it does not have"},
      {"f32[2]",
       "f32[2] custom-call(a), custom_call_target=\"f\", output_to_operand_aliasing={{}: (0, {0})}",
       "operand 0 has no element {0}"},
      {"f32[2,3]",
       "f32[] custom-call(a), custom_call_target=\"f\", operand_layout_constraints={f32[2,3]{0,1}}",
       ACCEPTED},
  };
  ASSERT_RULES(state, DEFAULTS, cases);
}

static void judges_tokens_and_feeds(void **state) {
  static const InferCase cases[] = {
      {"token[]", "token[] after-all(a, a)", ACCEPTED},
      {"f32[]; token[]", "f32[] add-dependency(a, b)", ACCEPTED},
      {"f32[]", "f32[] add-dependency(a, a)", "operand 1 should be token[], not f32[]"},
      {"token[]", "(f32[2], token[]) infeed(a)", ACCEPTED},
      {"f32[]", "(f32[2], token[]) infeed(a)", "operand 0 should be token[]"},
      {"f32[2]; token[]", "token[] outfeed(a, b), outfeed_shape=f32[2]", ACCEPTED},
      {"f32[2]", "token[] outfeed(a, a), outfeed_shape=f32[2]", "operand 1 should be token[]"},
  };
  ASSERT_RULES(state, DEFAULTS, cases);
}

int main(void) {
  return RUN_TESTS(TEST(judges_tuples), TEST(judges_calls), TEST(judges_custom_calls),
                   TEST(judges_tokens_and_feeds));
}
