// The verifier's checks of pairs, channels, fusions and threads.
#include "tests/support/verdicts.h"

static void pairs_starts_with_ends(void **state) {
  static const char module[] =
      "sum { x = f32[] parameter(0)  y = f32[] parameter(1)  ROOT r = f32[] add(x, y) }\n"
      "ENTRY main {\n"
      "  a = f32[2] parameter(0)\n"
      "  copying = (f32[2], f32[2], u32[]) copy-start(a)\n"
      "  copied = f32[2] copy-done(copying)\n"
      "  summing = f32[2] all-reduce-start(copied), to_apply=sum\n"
      "  summed = f32[2] all-reduce-done(summing)\n"
      "  moving = (f32[2], f32[2], u32[]) collective-permute-start(summed),\n"
      "    source_target_pairs={{0,1}}\n"
      "  moved = f32[2] collective-permute-done(moving)\n"
      "}";
  static const EditCase cases[] = {
      {"copy-done(copying)", "negate(a)", "should have one user, its copy-done, but has 0"},
      {"all-reduce-done(summing)", "negate(summing)", "should be its all-reduce-done, not negate"},
      {"permute-start(summed)", "permute-start(summing)", "but has 2"},
      {"  moved =", "  stray = f32[2] all-reduce-done(a)\n  moved =",
       "its operand should be its all-reduce-start"},
      {"(f32[2], f32[2], u32[]) copy", "(f32[2], f32[2], s32[]) copy", "element {2} of the result"},
      {"copied = f32[2]", "copied = f32[3]", "should be f32[2], not f32[3]"},
      {"  moved =",
       "  t = (f32[2]) tuple(a)\n  both = ((f32[2], (f32[2])), (f32[2], (f32[2]))) "
       "collective-permute-start(a, t), source_target_pairs={}\n  done = (f32[2], (f32[2])) "
       "collective-permute-done(both)\n  moved =",
       ACCEPTED},
      {"moving = (f32[2], f32[2]", "moving = (f32[2], f32[3]", "element {1} of the result"},
      {"  moved =",
       "  fixed = f32[2] all-reduce(a), constrain_layout=true, to_apply=sum\n  moved =",
       "differs in constrain_layout"},
  };
  ASSERT_EDITS(state, DEFAULTS, module, cases);
}

static void keeps_channels_apart(void **state) {
  static const char module[] =
      "ENTRY main {\n"
      "  a = f32[2] parameter(0)\n"
      "  t = token[] after-all()\n"
      "  sending = (f32[2], u32[], token[]) send(a, t), channel_id=4\n"
      "  sent = token[] send-done(sending), channel_id=4\n"
      "  receiving = (f32[2], u32[], token[]) recv(t), channel_id=5\n"
      "  received = (f32[2], token[]) recv-done(receiving), channel_id=5\n"
      "  gathered = f32[4] all-gather(a), channel_id=6, dimensions={0}\n"
      "  moved = f32[2] collective-permute(a), channel_id=7, source_target_pairs={}\n"
      "}";
  static const EditCase cases[] = {
      {"(sending), channel_id=4", "(sending), channel_id=4, is_host_transfer=true",
       "differs in is_host_transfer from send \"sending\""},
      {"(a, t), channel_id=4", "(a, t)", "differs in channel_id from send"},
      {"(receiving), channel_id=5", "(receiving), channel_id=9", "differs in channel_id from recv"},
      {"channel_id=6", "channel_id=5", "cannot share channel 5 with recv \"receiving\""},
      {"channel_id=7", "channel_id=6", "cannot share channel 6 with all-gather"},
      {"channel_id=7, source_target_pairs={}\n",
       "channel_id=6, source_target_pairs={}\n  newer = f32[2] sinh(a)\n", ACCEPTED},
      {"received = (f32[2], token[]) recv-done(receiving), channel_id=5",
       "carried = ((f32[2], u32[], token[])) tuple(receiving)", ACCEPTED},
  };
  ASSERT_EDITS(state, DEFAULTS, module, cases);
}

static void checks_fusions(void **state) {
  static const char module[] = "fused {\n"
                               "  x = f32[2] parameter(0)\n"
                               "  ROOT y = f32[2] negate(x)\n"
                               "}\n"
                               "ENTRY main {\n"
                               "  a = f32[2] parameter(0)\n"
                               "  b = f32[2] fusion(a), kind=kLoop, calls=fused\n"
                               "}";
  static const EditCase cases[] = {
      {"  ROOT y", "  dead = f32[2] abs(x)\n  ROOT y", "abs \"dead\": it is inside a fusion"},
      {"negate(x)", "constant({1, 2})", "parameter \"x\": it is inside a fusion"},
      {"negate(x)\n", "negate(x)\n  z = f32[2] abs(y)\n",
       "root of a fusion, but abs \"z\" uses it"},
      {"calls=fused\n", "calls=fused\n  c = f32[2] fusion(b), kind=kLoop, calls=fused\n",
       "\"fused\" already belongs to fusion \"b\""},
      {"}\nENTRY", "}, execution_thread=\"host\"\nENTRY",
       "should run on thread \"main\", not \"host\""},
      {"calls=fused", "calls=fused, output_to_operand_aliasing={{}: (0, {1})}",
       "has no element {1}"},
  };
  ASSERT_EDITS(state, DEFAULTS, module, cases);
}

static void checks_async_operations(void **state) {
  static const char module[] = "wrapped {\n"
                               "  x = f32[2] parameter(0)\n"
                               "  ROOT y = s32[2] convert(x)\n"
                               "}\n"
                               "ENTRY main {\n"
                               "  a = f32[2] parameter(0)\n"
                               "  begun = ((f32[2]), s32[2], u32[]) async-start(a), calls=wrapped\n"
                               "  going = ((f32[2]), s32[2], u32[]) async-update(begun)\n"
                               "  ended = s32[2] async-done(going)\n"
                               "}";
  static const EditCase cases[] = {
      {"a = f32[2]", "a = f32[3]", "operand 0 should be f32[2], not f32[3]"},
      {"y = s32[2]", "y = u32[2]", "the result of \"wrapped\" should be s32[2], not u32[2]"},
      {"ended = s32[2]", "ended = f32[2]", "should be s32[2], not f32[2]"},
      {"async-done(going)", "async-done(begun)", "should have one user"},
      {"  ROOT y = s32[2] convert(x)", "  z = f32[2] abs(x)\n  ROOT y = s32[2] convert(z)",
       "should hold only parameters and its root, but has abs \"z\""},
  };
  ASSERT_EDITS(state, DEFAULTS, module, cases);
}

static void follows_an_async_call_to_its_thread(void **state) {
  static const char module[] =
      "inner { x = f32[] parameter(0) }\n"
      "outer { x = f32[] parameter(0)  y = f32[] call(x), to_apply=inner }, "
      "execution_thread=\"side\"\n"
      "ENTRY main {\n"
      "  a = f32[] parameter(0)\n"
      "  begun = ((f32[]), f32[]) call-start(a), async_execution_thread=\"side\", to_apply=outer\n"
      "  ended = f32[] call-done(begun)\n"
      "}";
  static const EditCase cases[] = {
      {"  ended =", "  here = f32[] call(a), to_apply=inner\n  ended =",
       "\"inner\" should run on thread \"main\", not \"side\""},
  };
  ASSERT_EDITS(state, DEFAULTS, module, cases);
}

static void checks_origins(void **state) {
  static const InferCase cases[] = {
      {"f32[]", "(f32[], f32[]) tuple(a, a), origin={({\"x\"}, {\"y\" {0}})}", ACCEPTED},
      {"f32[]", "(f32[], f32[]) tuple(a, a), origin={({\"x\"}, {})}",
       "its origin has no value for element {1}"},
      {"f32[]", "(f32[], f32[]) tuple(a, a), origin={({\"x\"})}",
       "its origin has 1 value, but (f32[], f32[]) has 2"},
      {"f32[]", "f32[] abs(a), origin={({\"x\"})}", "names element {0}, which f32[] does not have"},
      {"f32[]", "f32[] call(a), to_apply=flip, origin={[synthetic_call]}", ACCEPTED},
  };
  ASSERT_RULES(state, DEFAULTS, cases);
}

static void takes_more_from_the_newer_xla(void **state) {
  static const InferCase cases[] = {
      {"f32[]", "(f32[], f32[]) tuple(a, a), origin={({\"x\"}, {})}", ACCEPTED},
      {"f32[2]; f16[2]", "(f32[2], f16[2]) collective-permute(a, b), source_target_pairs={}",
       ACCEPTED},
      {"f32[2,8,3]; f32[2,4,3]; s32[2,4]",
       "f32[2,8] ragged-dot(a, b, c), lhs_batch_dims={0}, rhs_batch_dims={0}, "
       "lhs_contracting_dims={2}, rhs_contracting_dims={2}, lhs_ragged_dims={1}, "
       "rhs_group_dims={1}",
       ACCEPTED},
      {"f32[2,8,3]; f32[2,4,3]; s32[8,4]",
       "f32[2,8] ragged-dot(a, b, c), lhs_batch_dims={0}, rhs_batch_dims={0}, "
       "lhs_contracting_dims={2}, rhs_contracting_dims={2}, lhs_ragged_dims={1}, "
       "rhs_group_dims={1}",
       "operand 2 should be s32[2,4], not s32[8,4]"},
  };
  ASSERT_RULES(state, (HloVerifyOptions){.newer = true}, cases);
}

static void follows_buffers(void **state) {
  static const char module[] =
      "ENTRY main {\n"
      "  a = f32[2] parameter(0)\n"
      "  pinned = b(f32[2]) custom-call(a), custom_call_target=\"Pin\",\n"
      "    output_to_operand_aliasing={{}: (0, {})}\n"
      "  held = (b(f32[2])) tuple(pinned)\n"
      "  updated = b(f32[2]) custom-call(held), custom_call_target=\"f\",\n"
      "    output_to_operand_aliasing={{}: (0, {0})}\n"
      "  ROOT r = f32[2] custom-call(updated), custom_call_target=\"Unpin\",\n"
      "    output_to_operand_aliasing={{}: (0, {})}\n"
      "}";
  static const EditCase cases[] = {
      {"custom-call(updated)", "custom-call(pinned)",
       "custom-call \"updated\" has already written"},
      {"{{}: (0, {0})}", "{}", "should name each buffer of its operands once"},
      {"\"Pin\"", "\"CreateBuffer\"", "CreateBuffer should take nothing"},
      {"\"Unpin\"", "\"Pin\"", "Pin should take one array"},
      {"  held =", "  copied = b(f32[2]) copy(pinned)\n  held =", "cannot take or give a buffer"},
  };
  ASSERT_EDITS(state, DEFAULTS, module, cases);
}

int main(void) {
  return RUN_TESTS(TEST(pairs_starts_with_ends), TEST(keeps_channels_apart), TEST(checks_fusions),
                   TEST(checks_async_operations), TEST(follows_an_async_call_to_its_thread),
                   TEST(checks_origins), TEST(takes_more_from_the_newer_xla),
                   TEST(follows_buffers));
}
