// The shape rules: gather and scatter.
#include "tests/support/verdicts.h"

static void judges_gathers(void **state) {
  static const char module[] =
      "ENTRY main {\n"
      "  a = f32[5,6,7] parameter(0)\n"
      "  b = s32[5,3,1] parameter(1)\n"
      "  ROOT r = f32[5,3,4] gather(a, b), offset_dims={2}, collapsed_slice_dims={1},\n"
      "    start_index_map={1}, operand_batching_dims={0}, start_indices_batching_dims={0},\n"
      "    index_vector_dim=2, slice_sizes={1,1,4}\n"
      "}";
  static const EditCase cases[] = {
      {"s32[5,3,1]", "s32[5,3]", ACCEPTED},
      {"s32[5,3,1]", "f32[5,3,1]", "operand 1 should be an integer"},
      {"s32[5,3,1]", "s32[5,3,2]", "have length 2, but start_index_map has length 1"},
      {"s32[5,3,1]", "s32[5,2,1]", "should be f32[5,2,4], not f32[5,3,4]"},
      {"f32[5,6,7]", "f32[4,6,7]", DOUBTED("differ in size")},
      {"index_vector_dim=2", "index_vector_dim=4", "should be between 0 and the rank"},
      {"offset_dims={2}", "offset_dims={3}", "offset_dims names dimension 3, but the rank is 3"},
      {"offset_dims={2}", "offset_dims={0}", "should be f32[4,5,3]"},
      {"offset_dims={2}", "offset_dims={2,3}", "should together have an entry for each dimension"},
      {"start_index_map={1}", "start_index_map={3}", "start_index_map names dimension 3"},
      {"start_index_map={1}", "start_index_map={0}", DOUBTED("both name dimension 0")},
      {"collapsed_slice_dims={1}", "collapsed_slice_dims={2,1}", "ascending order"},
      {"start_indices_batching_dims={0}", "start_indices_batching_dims={}",
       "should have the same length"},
      {"{1,1,4}", "{1,2,4}", "its slice size should be 1, not 2"},
      {"{1,1,4}", "{1,1,8}", "a slice of size 8 does not fit"},
      {"{1,1,4}", "{1,1}", "slice_sizes should have an entry for each dimension"},
  };
  ASSERT_EDITS(state, DEFAULTS, module, cases);
}

static void judges_scatters(void **state) {
  static const char module[] =
      "second { x = f32[] parameter(0)  ROOT y = f32[] parameter(1) }\n"
      "ENTRY main {\n"
      "  a = f32[5,6] parameter(0)\n"
      "  b = s32[3] parameter(1)\n"
      "  c = f32[3,4] parameter(2)\n"
      "  ROOT r = f32[5,6] scatter(a, b, c), update_window_dims={1}, inserted_window_dims={0},\n"
      "    scatter_dims_to_operand_dims={0}, index_vector_dim=1, to_apply=second\n"
      "}";
  static const EditCase cases[] = {
      {"f32[3,4]", "f32[3,6]", ACCEPTED},
      {"f32[3,4]", "f32[3,7]", "should have a size of at most 6"},
      {"f32[3,4]", "f32[2,4]", "dimension 0 of the updates, f32[2,4], should have size 3"},
      {"f32[3,4]", "f32[3]", "should have rank 2"},
      {"f32[3,4]", "s32[3,4]", "parameter 1 of \"second\" should be s32[], not f32[]"},
      {"inserted_window_dims={0}", "inserted_window_dims={}", "should together have an entry"},
      {"inserted_window_dims={0}", "inserted_window_dims={2}",
       "inserted_window_dims names dimension 2"},
      {"scatter_dims_to_operand_dims={0}", "scatter_dims_to_operand_dims={0,1}", "have length 1"},
      {"ROOT r = f32[5,6]", "ROOT r = f32[5,4]", "should be f32[5,6]"},
  };
  ASSERT_EDITS(state, DEFAULTS, module, cases);
}

int main(void) { return RUN_TESTS(TEST(judges_gathers), TEST(judges_scatters)); }
