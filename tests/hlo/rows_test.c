#include "hlo/rows/rows.h"

#include <ctype.h>
#include <inttypes.h>

#include "hlo/eval/eval.h"
#include "hlo/load.h"
#include "tests/support/fixture.h"

// The instructions of an entry, or computations and then "ENTRY" and those. It has `x`, with 6
// elements a row, and `w`, which all rows share, and makes `y`. `N` is the batch size, and `3N`
// three times that.
static const char prelude[] =
    "add { a = f32[] parameter(0) b = f32[] parameter(1) ROOT r = add(a, b) }\n"
    "less { a = f32[] parameter(0) b = f32[] parameter(1) ROOT r = compare(a, b), direction=LT }\n";

static BatchModule load(Arena *arena, const char *text, int64_t rows) {
  const char *entry = strstr(text, "ENTRY");
  Span whole =
      arena_format(arena,
                   "%s%.*s ENTRY e { x = f32[N,6] parameter(0) w = f32[6,6] parameter(1)\n"
                   "zero = f32[] constant(0) %s\nROOT result = tuple(y) }",
                   prelude, entry ? (int)(entry - text) : 0, text, entry ? entry + 5 : text);
  Buffer out = {.arena = arena};
  for (const char *c = whole.data; *c; c++) {
    bool is_scaled = isdigit(*c) && c[1] == 'N';
    if (is_scaled) buffer_format(&out, "%" PRId64, (*c++ - '0') * rows);
    else if (*c == 'N' && c[1] != 'T') buffer_format(&out, "%" PRId64, rows);
    else buffer_append_byte(&out, *c);
  }
  Context *context = arena_context(arena);
  HloModule *module = hlo_load(arena, text_source(context, "case", buffer_text(&out)),
                               (HloLoadOptions){0}, (HloVerifyOptions){.strict = true});
  if (!module) fail_msg("%s", rendered_diagnostics(context));
  return (BatchModule){module, rows};
}

static RowFinding compare(Arena *arena, BatchModule large, BatchModule small) {
  int64_t length = shape_element_count(large.module->entry->root->shape->elements[0]) / large.rows;
  RowLengths lengths = {INTS(6, 0), INTS(length)};
  RowFinding alone = hlo_compare_rows(arena_context(arena), large, large, lengths);
  return alone.culprit ? alone : hlo_compare_rows(arena_context(arena), large, small, lengths);
}

static const Literal *run(Arena *arena, BatchModule batch, const Literal *x, const Literal *w) {
  Literals results;
  RunRequest request = {{(const Literal *[]){x, w}, 2}};
  assert_true(hlo_run(arena, batch.module, request, &results));
  return results.items[0];
}

// By the evaluator: whether each row of a batch is what it gives alone.
static bool rows_are_alone(Arena *arena, BatchModule many, BatchModule one) {
  const Literal *x = random_array(arena, many.module->entry->parameters[0]->shape, 1, 0);
  const Literal *w = random_array(arena, many.module->entry->parameters[1]->shape, 1, 1);
  const Literal *together = run(arena, many, x, w);
  for (size_t row = 0; row < (size_t)many.rows; row++) {
    const Shape *shape = one.module->entry->parameters[0]->shape;
    const Literal *alone = run(arena, one, literal_view(arena, shape, literal_at(x, 6 * row)), w);
    if (memcmp(alone->data, literal_at(together, row * alone->count), literal_byte_size(alone)) !=
        0)
      return false;
  }
  return true;
}

#define LOOP(body, limit)                                                                          \
  "test { p = (s32[], f32[N,6], f32[6,6]) parameter(0) i = get-tuple-element(p), index=0\n"        \
  " n = s32[] constant(" limit ") ROOT more = compare(i, n), direction=LT }\n"                     \
  "step { p = (s32[], f32[N,6], f32[6,6]) parameter(0) i = get-tuple-element(p), index=0\n"        \
  " h = get-tuple-element(p), index=1 w = get-tuple-element(p), index=2 one = s32[] constant(1)\n" \
  " j = add(i, one) " body "\nROOT t = tuple(j, g, w) }\n"                                         \
  "ENTRY i = s32[] constant(0) t = tuple(i, x, w) l = while(t), condition=test, body=step\n"       \
  "y = get-tuple-element(l), index=1"

#define BRANCH(choice, other)                                                                      \
  "same { ROOT p = f32[N,6] parameter(0) } other { p = f32[N,6] parameter(0) ROOT " other " }\n"   \
  "ENTRY s = reduce(" choice ", zero), dimensions={0,1}, to_apply=add\n"                           \
  "c = compare(s, s), direction=LT\n"                                                              \
  "y = conditional(c, x, x), true_computation=same, false_computation=other"

#define OWN_ROW(column)                                                                            \
  "e = f32[N,1] slice(x), slice={[0:N],[0:1]} k = s32[N,1] convert(e) " column "\n"                \
  "i = concatenate(r, k), dimensions={1} y = gather(x, i), offset_dims={}, index_vector_dim=1,"    \
  " collapsed_slice_dims={0,1}, start_index_map={0,1}, slice_sizes={1,1}"

static const char *const independent[] = {
    "y = dot(x, w), lhs_contracting_dims={1}, rhs_contracting_dims={0}",
    "d = dot(w, x), lhs_contracting_dims={1}, rhs_contracting_dims={1}\n"
    "y = transpose(d), dimensions={1,0}",
    "r = f32[N,2,3] reshape(x) y = dot(r, r), lhs_batch_dims={0}, rhs_batch_dims={0},"
    " lhs_contracting_dims={2}, rhs_contracting_dims={2}",
    "r = f32[3N,2] reshape(x) s = reduce(r, zero), dimensions={1}, to_apply=add\n"
    "y = f32[N,3] reshape(s)",
    "s = reduce(x, zero), dimensions={1}, to_apply=add b = f32[N,6] broadcast(s), dimensions={0}\n"
    "y = divide(x, b)",
    "r = f32[N,3,2] reshape(x) k = f32[2,2,9] reshape(w)\n"
    "y = convolution(r, k), window={size=2}, dim_labels=b0f_0io->b0f",
    "y = reduce-window(x, zero), window={size=1x6 pad=0_0x5_0}, to_apply=add",
    "s = sort(x), dimensions={1}, to_apply=less r = reverse(s), dimensions={1}\n"
    "y = pad(r, zero), padding=0_0x1_2",
    "n = negate(x) c = concatenate(x, n), dimensions={0} t = exponential(c)\n"
    "a = f32[N,6] slice(t), slice={[0:N],[0:6]} b = f32[N,6] slice(t), slice={[N:2N],[0:6]} y = "
    "subtract(a, b)",
    "i = s32[N,6] convert(x) y = gather(w, i), offset_dims={2}, collapsed_slice_dims={0},"
    " start_index_map={0}, index_vector_dim=2, slice_sizes={1,6}",
    "i = s32[2] constant({4,1}) y = gather(x, i), offset_dims={0}, collapsed_slice_dims={1},"
    " start_index_map={1}, index_vector_dim=1, slice_sizes={N,1}",
    "i = s32[1] constant({4}) u = f32[N,1] slice(x), slice={[0:N],[0:1]} y = scatter(x, i, u), "
    "to_apply=add,"
    " update_window_dims={0}, inserted_window_dims={1}, scatter_dims_to_operand_dims={1},"
    " index_vector_dim=1",
    "i = s32[N,6] convert(x) y = scatter(x, i, x), to_apply=add, update_window_dims={},"
    " inserted_window_dims={1}, scatter_dims_to_operand_dims={1}, input_batching_dims={0},"
    " scatter_indices_batching_dims={0}, index_vector_dim=2",
    "i = s32[] constant(2) u = f32[N,2] dynamic-slice(x, i, i), dynamic_slice_sizes={N,2}\n"
    "j = s32[] constant(0) y = f32[N,6] dynamic-update-slice(x, u, i, j)",
    "i = f32[N,6] iota(), iota_dimension=1 y = add(x, i)",
    "s = s32[2] constant({N,6}) k = s32[1] slice(s), slice={[1:2]} r = s32[] reshape(k)\n"
    "f = f32[] convert(r) b = f32[N,6] broadcast(f), dimensions={} y = divide(x, b)",
    "f { p = f32[N,6] parameter(0) ROOT t = tanh(p) } ENTRY a = call(x), to_apply=f\n"
    "y = call(a), to_apply=f",
    OWN_ROW("r = s32[N,1] iota(), iota_dimension=0"),
    LOOP("g = dot(h, w), lhs_contracting_dims={1}, rhs_contracting_dims={0}", "3"),
    BRANCH("w", "n = negate(p)"),
};

static void accepts_rows_that_stay_apart(void **state) {
  for (size_t i = 0; i < COUNT_OF(independent); i++) {
    Arena *arena = arena_new(*state);
    // 6 is also the size of other axes.
    BatchModule six = load(arena, independent[i], 6), one = load(arena, independent[i], 1);
    if (compare(arena, six, one).culprit ||
        compare(arena, six, load(arena, independent[i], 2)).culprit)
      fail_msg("refused: %s", independent[i]);
    assert_true(rows_are_alone(arena, six, one));
    arena_free(arena);
  }
}

// The instruction to blame is `bad`.
static const struct {
  RowVerdict verdict;
  const char *text;
} dependent[] = {
    {ROWS_MIXED, "bad = reduce(x, zero), dimensions={0}, to_apply=add\n"
                 "b = f32[N,6] broadcast(bad), dimensions={1} y = subtract(x, b)"},
    {ROWS_MIXED,
     "bad = exponential(x) t = transpose(bad), dimensions={1,0} y = f32[N,6] reshape(t)"},
    {ROWS_MIXED,
     "s = dot(x, x), lhs_contracting_dims={1}, rhs_contracting_dims={1}\n"
     "bad = dot(s, x), lhs_contracting_dims={1}, rhs_contracting_dims={0} y = copy(bad)"},
    {ROWS_MIXED, "bad = sort(x), dimensions={0}, to_apply=less y = copy(bad)"},
    {ROWS_MIXED, "bad = reverse(x), dimensions={0} y = copy(bad)"},
    {ROWS_MIXED, "bad = reduce-window(x, zero), window={size=2x1 pad=1_0x0_0}, to_apply=add\n"
                 "y = copy(bad)"},
    {ROWS_MIXED, "bad = f32[1,6] slice(x), slice={[0:1],[0:6]} r = f32[6] reshape(bad)\n"
                 "y = f32[N,6] broadcast(r), dimensions={1}"},
    {ROWS_MIXED, "bad = pad(x, zero), padding=1_-1x0_0 y = copy(bad)"},
    {ROWS_UNPROVEN,
     "c = concatenate(x, x), dimensions={0} i = s32[] constant(1)\n"
     "bad = f32[N,6] dynamic-slice(c, i, i), dynamic_slice_sizes={N,6} y = copy(bad)"},
    {ROWS_MIXED, "i = s32[1] constant({0}) u = f32[1,6] slice(w), slice={[0:1],[0:6]}\n"
                 "bad = scatter(x, i, u), to_apply=add, update_window_dims={1}, index_vector_dim=1,"
                 " inserted_window_dims={0}, scatter_dims_to_operand_dims={0} y = copy(bad)"},
    {ROWS_MIXED, "i = s32[N,6] convert(x) bad = gather(x, i), offset_dims={2}, index_vector_dim=2,"
                 " collapsed_slice_dims={0}, start_index_map={0}, slice_sizes={1,6} y = copy(bad)"},
    {ROWS_MIXED, LOOP("bad = reverse(h), dimensions={0} g = negate(bad)", "3")},
    {ROWS_MIXED, BRANCH("w", "bad = reverse(p), dimensions={0}")},
    {ROWS_BY_POSITION, "i = f32[N,6] iota(), iota_dimension=0 bad = add(x, i) y = copy(bad)"},
    {ROWS_BY_SIZE, "n = f32[] constant(N) b = f32[N,6] broadcast(n), dimensions={}\n"
                   "bad = divide(x, b) y = copy(bad)"},
};

static void blames_what_joins_rows(void **state) {
  for (size_t i = 0; i < COUNT_OF(dependent); i++) {
    Arena *arena = arena_new(*state);
    BatchModule six = load(arena, dependent[i].text, 6), one = load(arena, dependent[i].text, 1);
    RowFinding found = compare(arena, six, one);
    if (found.verdict != dependent[i].verdict || !span_is(found.culprit->name, "bad"))
      fail_msg("verdict %d on %s: %s", (int)found.verdict,
               found.culprit ? arena_copy_span(arena, found.culprit->name).data : "nothing",
               dependent[i].text);
    assert_false(rows_are_alone(arena, six, one));
    arena_free(arena);
  }
}

static void checks_what_steers_the_work(void **state) {
  Arena *arena = arena_new(*state);
  const char *const texts[] = {LOOP("g = negate(h)", "N"), BRANCH("x", "n = negate(p)"),
                               OWN_ROW("r = s32[N,1] iota(), iota_dimension=1")};
  const RowVerdict verdicts[] = {ROWS_BY_SIZE, ROWS_MIXED, ROWS_MIXED};
  for (size_t i = 0; i < COUNT_OF(texts); i++)
    assert_int_equal(compare(arena, load(arena, texts[i], 6), load(arena, texts[i], 1)).verdict,
                     verdicts[i]);
}

// Random chains of moves, which are independent only if they happen to undo each other, or stay
// within a row.
static const char *random_moves(Arena *arena, uint32_t *seed) {
  static const char *const shapes[] = {"N,2,3", "N,3,2",  "2,N,3",  "3,N,2", "2,3,N",
                                       "3,2,N", "2N,3,1", "2,1,3N", "1,N,6", "6,N,1"};
  static const char *const moves[] = {
      "transpose(r%d), dimensions={1,0,2}", "transpose(r%d), dimensions={0,2,1}",
      "transpose(r%d), dimensions={2,0,1}", "reverse(r%d), dimensions={0}",
      "reverse(r%d), dimensions={2}",       "sort(r%d), dimensions={1}, to_apply=less"};
  Buffer text = {.arena = arena};
  buffer_append_text(&text, "m0 = negate(x)\n");
  int count = 1 + (int)(*seed >> 16) % 3;
  for (int i = 1; i <= count; i++) {
    *seed = *seed * 1664525 + 1013904223;
    const char *move = moves[(*seed >> 20) % COUNT_OF(moves)], *hole = strchr(move, '%');
    buffer_format(&text, "r%d = f32[%s] reshape(m%d) m%d = %.*s%d%s\n", i,
                  shapes[(*seed >> 10) % COUNT_OF(shapes)], i - 1, i, (int)(hole - move), move, i,
                  hole + 2);
  }
  buffer_format(&text, "y = f32[N,6] reshape(m%d)", count);
  return buffer_text(&text);
}

static void accepts_nothing_that_the_evaluator_refutes(void **state) {
  uint32_t seed = 1;
  int accepted = 0, refuted = 0;
  for (int i = 0; i < 2000; i++) {
    Arena *arena = arena_new(*state);
    const char *text = random_moves(arena, &seed);
    BatchModule many = load(arena, text, 2 + i % 5), one = load(arena, text, 1);
    bool is_accepted = !compare(arena, many, one).culprit;
    bool is_true = rows_are_alone(arena, many, one);
    if (is_accepted && !is_true) fail_msg("accepted for %d rows: %s", (int)many.rows, text);
    accepted += is_accepted;
    refuted += !is_true;
    arena_free(arena);
  }
  assert_in_range(accepted, 200, 2000);
  assert_in_range(refuted, 200, 2000);
}

int main(void) {
  return RUN_TESTS(TEST(accepts_rows_that_stay_apart), TEST(blames_what_joins_rows),
                   TEST(checks_what_steers_the_work),
                   TEST(accepts_nothing_that_the_evaluator_refutes));
}
