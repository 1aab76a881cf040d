// Runs modules with dynamic sizes before and after the pass, at every pair of sizes.
#include "hlo/eval/eval.h"
#include "hlo/passes/passes.h"
#include "hlo/passes/static_shapes/static_shapes.h"
#include "hlo/verify/verify.h"
#include "tests/support/modules.h"

enum { BOUND = 4 };

// The padding of `v`, `w` and `rows` is NaN. `v` and `rows` have the length n, and `w` has m.
static const char prelude[] =
    "sum { a = f32[] parameter(0) b = f32[] parameter(1) ROOT c = f32[] add(a, b) }\n"
    "doubled { a = s32[] parameter(0) b = s32[] parameter(1) ROOT c = s32[] add(a, a) }\n"
    "falls { a = f32[] parameter(0) b = f32[] parameter(1) ROOT c = pred[] compare(a, b), "
    "direction=GE }\n"
    "rises { a = f32[] parameter(0) b = f32[] parameter(1) c = s32[] parameter(2) d = s32[] "
    "parameter(3)\n"
    "  ROOT e = pred[] compare(a, b), direction=LT }\n"
    "total { a = f32[<=4] parameter(0) z = f32[] constant(0)\n"
    "  ROOT c = f32[] reduce(a, z), dimensions={0}, to_apply=sum }\n"
    "mirror { a = f32[<=4] parameter(0) ROOT b = f32[<=4] reverse(a), dimensions={0} }\n"
    "fixed { a = f32[<=4] parameter(0) ROOT b = f32[4] constant({1, 2, 3, 4}) }\n"
    "is_long { s = (f32[<=4], f32[]) parameter(0) a = f32[<=4] get-tuple-element(s), index=0\n"
    "  n = s32[] get-dimension-size(a), dimensions={0} one = s32[] constant(1)\n"
    "  ROOT c = pred[] compare(n, one), direction=GT }\n"
    "shorten { s = (f32[<=4], f32[]) parameter(0) a = f32[<=4] get-tuple-element(s), index=0\n"
    "  t = f32[] get-tuple-element(s), index=1 n = s32[] get-dimension-size(a), dimensions={0}\n"
    "  one = s32[] constant(1) k = s32[] subtract(n, one) u = f32[] call(a), to_apply=total\n"
    "  b = f32[<=4] set-dimension-size(a, k), dimensions={0} x = f32[] add(t, u)\n"
    "  ROOT r = (f32[<=4], f32[]) tuple(b, x) }\n"
    "ENTRY e { n = s32[] parameter(0) m = s32[] parameter(1)\n"
    "  zero = f32[] constant(0) two = s32[] constant(2) all = f32[4] constant({5, -3, 1, 8})\n"
    "  four = s32[] constant(4)\n"
    "  i = s32[4] iota(), iota_dimension=0 nan = f32[] constant(nan) nans = f32[4] "
    "broadcast(%nan), dimensions={}\n"
    "  ns = s32[4] broadcast(n), dimensions={} ms = s32[4] broadcast(m), dimensions={}\n"
    "  in_v = pred[4] compare(i, ns), direction=LT in_w = pred[4] compare(i, ms), direction=LT\n"
    "  other = f32[4] constant({2, 7, -4, 6}) v0 = f32[4] select(in_v, all, nans) w0 = f32[4] "
    "select(in_w, other, nans)\n"
    "  v = f32[<=4] set-dimension-size(v0, n), dimensions={0} w = f32[<=4] set-dimension-size(w0, "
    "m), dimensions={0}\n"
    "  wide = f32[<=4,4] broadcast(v), dimensions={0} scale = f32[4,4] broadcast(other), "
    "dimensions={1}\n"
    "  rows = f32[<=4,4] multiply(wide, scale) box = f32[<=4,<=4] set-dimension-size(rows, m), "
    "dimensions={1}\n";

static const char *const cases[] = {
    "f32[<=4] add(v, w)",
    "f32[<=4] clamp(zero, v, w)",
    "f32[<=4] map(v, w), dimensions={0}, to_apply=sum",
    "s32[<=4] bitcast-convert(v)",
    "s32[] get-dimension-size(box), dimensions={1}",
    "f32[<=4] reduce(box, zero), dimensions={0}, to_apply=sum",
    "f32[<=4] dot(box, w), lhs_contracting_dims={0}, rhs_contracting_dims={0}",
    "f32[<=4] dot(box, rows), lhs_batch_dims={0}, rhs_batch_dims={0}, lhs_contracting_dims={1}, "
    "rhs_contracting_dims={1}",
    "f32[<=4,<=4] transpose(box), dimensions={1,0}",
    "f32[<=4,<=4] reverse(box), dimensions={0,1}",
    "f32[<=16] concatenate(all, v, all, w), dimensions={0}",
    "f32[<=10] pad(v, zero), padding=1_2_1",
    "f32[<=2,<=3] slice(box), slice={[1:4:2], [0:3]}",
    "f32[<=4,2] dynamic-slice(rows, n, m), dynamic_slice_sizes={4,2}",
    "f32[4] dynamic-update-slice(all, v, m)",
    "k = s32[2] constant({3, 1})\n|f32[4,4] dynamic-update-slice(scale, box, k)",
    "k = u64[] constant(18446744073709551615)\n|f32[4] dynamic-update-slice(all, v, k)",
    "f32[<=16] reshape(box)",
    "f32[<=8,2] reshape(rows)",
    "f32[<=4,<=4] dynamic-reshape(box, m, n)",
    "(f32[<=4], s32[<=4]) sort(v, i), dimensions={0}, to_apply=rises",
    "f32[<=2] reduce-window(v, zero), window={size=3 stride=2 pad=1_1}, to_apply=sum",
    "f32[] call(v), to_apply=total",
    "f32[<=4] fusion(w), kind=kLoop, calls=mirror",
    "f32[<=4] conditional(m, v, v), branch_computations={mirror, fixed}",
    "s = (f32[<=4], f32[]) tuple(v, zero)\n|(f32[<=4], f32[]) while(s), condition=is_long, "
    "body=shorten",
    "s = (f32[4], f32[]) tuple(all, zero)\n|(f32[<=4], f32[]) while(s), condition=is_long, "
    "body=shorten",
    "k = s32[<=4] set-dimension-size(i, n), dimensions={0}\n|f32[<=4] gather(all, k), "
    "offset_dims={}, "
    "collapsed_slice_dims={0}, start_index_map={0}, index_vector_dim=1, slice_sizes={1}",
    "k = s32[<=4] set-dimension-size(i, n), dimensions={0}\n|f32[4] scatter(all, k, v), "
    "update_window_dims={}, "
    "inserted_window_dims={0}, scatter_dims_to_operand_dims={0}, index_vector_dim=1, to_apply=sum",
    "x = f32[1,<=4,4] reshape(rows) k = f32[2,4,3] iota(), iota_dimension=2\n"
    "|f32[1,<=5,3] convolution(x, k), window={size=2 pad=1_1}, dim_labels=b0f_0io->b0f",
    "s = f32[<=2] reduce-window(v, zero), window={size=2 stride=2 pad=0_1}, to_apply=sum\n"
    "|f32[<=4] select-and-scatter(v, s, zero), window={size=2 stride=2 pad=0_1}, select=falls, "
    "scatter=sum",
    "(f32[<=4,2], s32[<=4,2]) topk(rows), k=2, largest=true",
    "x = f32[<=12] concatenate(nans, nans, v), dimensions={0}\n"
    "|(f32[6], s32[6]) topk(x), k=6, largest=false",
    "y = f32[4] negate(nans) x = f32[<=12] concatenate(y, y, v), dimensions={0}\n"
    "|(f32[6], s32[6]) topk(x), k=6, largest=true",
    "most = s32[] constant(2147483647) j = s32[] add(n, most) p = pred[] compare(j, n), "
    "direction=GT\n"
    "s = s32[] select(p, four, two) x = f32[<=4] set-dimension-size(all, s), dimensions={0}\n"
    "|f32[<=4] negate(x)",
    "j = s32[] maximum(n, two) most = s32[] constant(2147483645) k = s32[] add(j, most)\n"
    "s = s32[] clamp(two, k, four) x = f32[<=4] set-dimension-size(all, s), dimensions={0}\n"
    "|f32[<=4] negate(x)",
    "f = f32[] convert(n) q = f32[] divide(f, f) k = f32[] constant(4) c = f32[] clamp(k, q, k)\n"
    "s = s32[] convert(c) x = f32[<=4] set-dimension-size(all, s), dimensions={0}\n"
    "|f32[<=4] negate(x)",
    "k = s32[1] constant({4}) j = s32[1] broadcast(n), dimensions={} c = s32[1] clamp(k, j, k)\n"
    "z = s32[] constant(0) s = s32[] reduce(c, z), dimensions={0}, to_apply=doubled\n"
    "x = f32[<=4] set-dimension-size(all, s), dimensions={0}\n|f32[<=4] negate(x)",
};

// What stands before a bar comes ahead of the root.
static HloModule *module_with(Context *context, const char *root) {
  const char *bar = strchr(root, '|');
  Span text = arena_format(context->arena, "%s%.*s ROOT r = %s }", prelude,
                           bar ? (int)(bar - root) : 0, root, bar ? bar + 1 : root);
  HloModule *module = module_of(context, text);
  if (!hlo_verify(context, module, (HloVerifyOptions){0}))
    fail_msg("%s", rendered_diagnostics(context));
  return module;
}

static HloModule *made_static(Context *context, HloModule *module) {
  return hlo_run_passes(context->arena, module, PASSES(&static_shapes_pass),
                        (PassOptions){.verifies = true});
}

static Literals run_at(Context *context, HloModule *module, int64_t n, int64_t m) {
  const Literal *sizes[] = {literal_from_int(context->arena, TYPE_S32, n),
                            literal_from_int(context->arena, TYPE_S32, m)};
  Literals results;
  if (!hlo_run(context->arena, module, (RunRequest){{sizes, 2}}, &results))
    fail_msg("%s", rendered_diagnostics(context));
  return results;
}

static void gives_the_evaluators_results(void **state) {
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    HloModule *before = module_with(*state, cases[i]), *after = made_static(*state, before);
    if (!after) fail_msg("%s", rendered_diagnostics(*state));
    assert_true(hlo_needs_static_shapes(before) && !hlo_needs_static_shapes(after));
    for (int64_t n = 0; n <= BOUND; n++)
      for (int64_t m = 0; m <= BOUND; m++) {
        Literals expected = run_at(*state, before, n, m), found = run_at(*state, after, n, m);
        assert_int_equal(found.count, expected.count);
        for (size_t k = 0; k < found.count; k++)
          if (!literal_equal(found.items[k], expected.items[k]))
            fail_msg("%s differs for n = %d and m = %d", cases[i], (int)n, (int)m);
      }
  }
}

static void takes_a_parameter_at_its_bound(void **state) {
  HloModule *module = made_static(
      *state,
      module_of(*state, SPAN("ENTRY e { x = f32[<=3] parameter(0) ROOT y = f32[<=3] negate(x) }")));
  assert_contains(module_text(module), "f32[3]{0} parameter(0)");
  assert_contains(module_text(module), "f32[<=3]{0} set-dimension-size(");
}

static void refuses_what_it_cannot_mask(void **state) {
  assert_null(made_static(*state, module_with(*state, "f32[<=4,<=4] cholesky(box), lower=true")));
  assert_contains(rendered_diagnostics(*state),
                  "the cholesky \"r\": dimension 0 of its operand f32[<=4,<=4] cannot be dynamic");
}

int main(void) {
  return RUN_TESTS(TEST(gives_the_evaluators_results), TEST(takes_a_parameter_at_its_bound),
                   TEST(refuses_what_it_cannot_mask));
}
