// The shape rules: dots and convolutions.
#include "tests/support/verdicts.h"

static void judges_dots(void **state) {
  static const InferCase cases[] = {
      {"f32[2,3]; f32[3,4]",
       "f32[2,4] dot(a, b), lhs_contracting_dims={1}, rhs_contracting_dims={0}", ACCEPTED},
      {"s8[2]; bf16[3]", "f32[2,3] dot(a, b)", ACCEPTED},
      {"f32[2,5]; f32[3,5]", "f32[5,2,3] dot(a, b), lhs_batch_dims={1}, rhs_batch_dims={1}",
       ACCEPTED},
      {"f32[2,5]; f32[3,4]", "f32[5,2,3] dot(a, b), lhs_batch_dims={1}, rhs_batch_dims={1}",
       "batch dimension 1 of f32[2,5] and dimension 1 of f32[3,4] differ"},
      {"f32[2,3]", "f32[2,3] dot(a, a), lhs_contracting_dims={1}, rhs_contracting_dims={0}",
       "contracting dimension 1 of f32[2,3]"},
      {"f32[2,3]", "f32[2] dot(a, a), lhs_contracting_dims={1}", "should have the same length"},
      {"f32[2]",
       "f32[] dot(a, a), lhs_contracting_dims={0}, rhs_contracting_dims={0}, lhs_batch_dims={0}, "
       "rhs_batch_dims={0}",
       "already in use"},
      {"s8[2]", "s32[2,2] dot(a, a), operand_precision={packed_nibble,packed_nibble}", ACCEPTED},
      {"s8[2]", "s32[2,2] dot(a, a), operand_precision={packed_nibble,default}",
       "both operands or neither"},
      {"f32[2]", "f32[2,2] dot(a, a), operand_precision={packed_nibble,packed_nibble}",
       "needs operands of s8 or u8"},
      {"f32[2,16]; f32[32]; u16[2,2]",
       "f32[2] dot(a, b, c), lhs_contracting_dims={1}, rhs_contracting_dims={0}, sparsity=L.1@2:4",
       ACCEPTED},
      {"f32[2,16]; f32[16]; u16[2,2]",
       "f32[2] dot(a, b, c), lhs_contracting_dims={1}, rhs_contracting_dims={0}, sparsity=L.1@2:4",
       "differ in size"},
      {"f32[2,16]; f32[32]; u16[2,4]",
       "f32[2] dot(a, b, c), lhs_contracting_dims={1}, rhs_contracting_dims={0}, sparsity=L.1@2:4",
       "operand 2 should be u16[2,2]"},
  };
  ASSERT_RULES(state, DEFAULTS, cases);
}

static void judges_ragged_dots(void **state) {
  static const char module[] = "ENTRY main {\n"
                               "  a = f32[8,3] parameter(0)\n"
                               "  b = f32[2,3,5] parameter(1)\n"
                               "  c = s32[2] parameter(2)\n"
                               "  ROOT r = f32[8,5] ragged-dot(a, b, c), lhs_contracting_dims={1}, "
                               "rhs_contracting_dims={1},\n"
                               "    lhs_ragged_dims={0}, rhs_group_dims={0}\n"
                               "}";
  static const EditCase cases[] = {
      {"s32[2]", "s32[3]", "the group sizes, s32[3], do not match dimension 0"},
      {"s32[2]", "s32[]", "should be a vector"},
      {"lhs_ragged_dims={0}", "lhs_ragged_dims={1}", "rhs_group_dims should have none"},
      {"lhs_ragged_dims={0}, rhs_group_dims={0}", "lhs_ragged_dims={1}", "should be f32[2,8,2,5]"},
      {"rhs_group_dims={0}", "rhs_group_dims={1}", "already in use"},
      {"lhs_ragged_dims={0}", "lhs_ragged_dims={0,1}", "should have one entry"},
  };
  ASSERT_EDITS(state, DEFAULTS, module, cases);
}

static void judges_scaled_dots(void **state) {
  static const char module[] = "ENTRY main {\n"
                               "  a = bf16[4,64] parameter(0)\n"
                               "  b = bf16[64,8] parameter(1)\n"
                               "  c = bf16[4,2] parameter(2)\n"
                               "  d = bf16[2,8] parameter(3)\n"
                               "  ROOT r = f32[4,8] scaled-dot(a, b, c, d), "
                               "lhs_contracting_dims={1}, rhs_contracting_dims={0}\n"
                               "}";
  static const EditCase cases[] = {
      {"bf16[4,2]", "bf16[]", ACCEPTED},
      {"bf16[4,2]", "bf16[4,3]", "does not divide bf16[4,64] into blocks"},
      {"bf16[4,2]", "bf16[4,0]", "does not divide"},
      {"f32[4,8]", "f32[8,4]", "should be f32[4,8]"},
  };
  ASSERT_EDITS(state, DEFAULTS, module, cases);
}

static void judges_convolutions(void **state) {
  static const char module[] =
      "ENTRY main {\n"
      "  a = f32[4,9,6] parameter(0)\n"
      "  b = f32[3,3,8] parameter(1)\n"
      "  ROOT r = f32[4,5,8] convolution(a, b), window={size=3 stride=2 pad=1_1},\n"
      "    dim_labels=b0f_0io->b0f, feature_group_count=2\n"
      "}";
  static const EditCase cases[] = {
      {"pad=1_1", "pad=-2_-2 lhs_dilate=2 rhs_dilate=2", ACCEPTED},
      {"pad=1_1", "pad=0_0", "should be f32[4,4,8], not f32[4,5,8]"},
      {"pad=1_1", "pad=-4_-4", "should be f32[4,0,8]"},
      {"pad=1_1", "pad=-5_-5", "removes more elements than there are"},
      {"pad=1_1", "lhs_dilate=9223372036854775807", "too large"},
      {"stride=2", "stride=0", "should all be positive"},
      {"size=3", "size=2", "the window has size 2 where the kernel, f32[3,3,8], has 3"},
      {"size=3 stride=2 pad=1_1", "size=3x3", "the window should have 1 dimension"},
      {"->b0f", "->f0b", "should be f32[8,5,4]"},
      {"f32[4,9,6]", "f32[9,6]", "operand 0 should have rank 3"},
      {"f32[3,3,8]", "f32[3,6,8]", "takes 6 input features, but f32[4,9,6] has 3 in each group"},
      {"f32[3,3,8]", "f32[3,3,7]", "does not divide the output's features, 7"},
      {"f32[3,3,8]", "f32[3,3,<=8]", "cannot be dynamic"},
      {"count=2", "count=0", "feature_group_count should be positive"},
      {"count=2", "count=4", "does not divide the input's features, 6"},
      {"count=2", "count=2, batch_group_count=2", "both feature groups and batch groups"},
      {"count=2", "count=1, batch_group_count=8", "does not divide the input's batch size, 4"},
  };
  ASSERT_EDITS(state, DEFAULTS, module, cases);
}

int main(void) {
  return RUN_TESTS(TEST(judges_dots), TEST(judges_ragged_dots), TEST(judges_scaled_dots),
                   TEST(judges_convolutions));
}
