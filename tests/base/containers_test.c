#include "base/name_index.h"
#include "base/rope.h"
#include "base/table.h"
#include "tests/support/fixture.h"

enum { MANY = 20000 };

static Arena *arena_of(void **state) { return ((Context *)*state)->arena; }

static void a_vector_keeps_its_items_as_it_grows(void **state) {
  Vec(size_t) numbers = {0};
  for (size_t i = 0; i < MANY; i++) vec_push(arena_of(state), &numbers, i * i);
  for (size_t i = 0; i < MANY; i++) assert_int_equal(numbers.items[i], i * i);
}

static void count_release(void *count) { ++*(int *)count; }

static void allocate_too_much(Context *context, void *count) {
  Arena *arena = arena_new(context);
  arena_on_free(arena, count_release, count);
  arena_array(arena, SIZE_MAX / 2, 4);
  fail();
}

static void an_impossible_allocation_unwinds_and_is_cleaned_up(void **state) {
  (void)state;
  int released = 0;
  Context *context = context_new();
  assert_false(context_run(context, allocate_too_much, &released));
  assert_int_equal(context->status, STATUS_SYSTEM);
  context_free(context);
  assert_int_equal(released, 1);
}

static void a_rope_joins_adjacent_views_and_fills_gaps(void **state) {
  Span text = SPAN("abcdef");
  Rope rope = {.arena = arena_of(state)};
  rope_append_view(&rope, span_take(text, 2));
  rope_append_view(&rope, span_drop(text, 2));
  assert_int_equal(rope.pieces.count, 1);
  RopeGap gap = rope_leave_gap(&rope);
  rope_append_copy(&rope, SPAN("xy"));
  rope_fill_gap(&rope, gap, SPAN("-"));
  assert_span_equal(rope_flatten(&rope), "abcdef-xy");
}

static void a_table_keeps_the_order_of_insertion(void **state) {
  Table table = {.arena = arena_of(state)};
  table_set(&table, SPAN("b"), "first");
  table_set(&table, (Span){0}, "empty");
  table_set(&table, SPAN("b"), "again");
  assert_int_equal(table_count(&table), 2);
  assert_string_equal(table_next(&table, NULL)->value, "again");
  assert_string_equal(table_get(&table, SPAN("")), "empty");
  assert_null(table_get(&table, SPAN("b\0")));
}

static Span name_of(const void *names, uint32_t id) { return ((const Span *)names)[id]; }

static void a_name_index_grows_and_renumbers(void **state) {
  Span *names = NEW_ARRAY(arena_of(state), Span, MANY);
  uint32_t *new_ids = NEW_ARRAY(arena_of(state), uint32_t, MANY);
  NameIndex index = name_index_new(arena_of(state), 0, name_of, names);
  for (uint32_t id = 0; id < MANY; id++) {
    names[id] = arena_format(arena_of(state), "n%u", id);
    assert_int_equal(name_index_add(&index, id, name_hash(names[id])), id);
    new_ids[id] = id % 2 ? NO_ID : id / 2;
  }
  assert_int_equal(name_index_find(&index, SPAN("n777")), 777);
  for (size_t id = 0; id < MANY / 2; id++) names[id] = names[2 * id];
  name_index_renumber(&index, new_ids, MANY / 2);
  assert_int_equal(name_index_find(&index, SPAN("n777")), NO_ID);
  assert_int_equal(name_index_find(&index, SPAN("n778")), 389);
  names[MANY / 2] = SPAN("n777");
  assert_int_equal(name_index_add(&index, MANY / 2, name_hash(SPAN("n777"))), MANY / 2);
  assert_int_equal(name_index_find(&index, SPAN("n777")), MANY / 2);
  assert_int_equal(name_index_find(&index, SPAN("n778")), 389);
}

static void a_needle_is_found_anywhere_in_short_and_long_text(void **state) {
  (void)state;
  char text[80];
  for (size_t size = 3; size <= sizeof text; size++) {
    memset(text, 'a', sizeof text);
    assert_int_equal(span_find((Span){text, size}, SPAN("aab")), SPAN_NOT_FOUND);
    for (size_t at = 2; at < sizeof text; at++) {
      text[at] = 'b';
      assert_int_equal(span_find((Span){text, size}, SPAN("aab")),
                       at < size ? at - 2 : SPAN_NOT_FOUND);
      text[at] = 'a';
    }
  }
}

int main(void) {
  return RUN_TESTS(TEST(a_needle_is_found_anywhere_in_short_and_long_text),
                   TEST(a_vector_keeps_its_items_as_it_grows),
                   TEST(an_impossible_allocation_unwinds_and_is_cleaned_up),
                   TEST(a_rope_joins_adjacent_views_and_fills_gaps),
                   TEST(a_table_keeps_the_order_of_insertion),
                   TEST(a_name_index_grows_and_renumbers));
}
