#include "base/io/crc32c.h"
#include "base/io/input.h"
#include "graph/saved/slice.h"
#include "graph/saved/sorted_table.h"
#include "tests/support/fixture.h"

static Arena *arena_of(void **state) { return ((Context *)*state)->arena; }

static void both_checksums_give_the_standard_check_value(void **state) {
  (void)state;
  assert_int_equal(crc32c(SPAN("123456789")), 0xe3069283);
  assert_int_equal(crc32c_portable(SPAN("123456789")), 0xe3069283);
  char ascending[32]; // A test vector of RFC 3720.
  for (size_t i = 0; i < sizeof ascending; i++) ascending[i] = (char)i;
  assert_int_equal(crc32c_portable((Span){ascending, sizeof ascending}), 0x46dd794e);
}

static void snappy_unpacks_literals_and_copies(void **state) {
  Span text;
  assert_true(snappy_unpack(arena_of(state),
                            SPAN("\x0c\x04"
                                 "ab"
                                 "\x05\x02"
                                 "\xf0\x00"
                                 "c"
                                 "\x0e\x03\x00"),
                            &text));
  assert_span_equal(text, "abababacbacb");
  assert_false(snappy_unpack(arena_of(state),
                             SPAN("\x06\x04"
                                  "ab"
                                  "\x01\x03"),
                             &text)); // From before the start.
  assert_false(snappy_unpack(arena_of(state),
                             SPAN("\x03\x04"
                                  "ab"),
                             &text));
  assert_false(snappy_unpack(arena_of(state), SPAN("\xff\xff\x7f"), &text));
}

static void a_slice_key_sorts_as_its_numbers_do(void **state) {
  static const int64_t dims[] = {9000, 3};
  TensorSlice slice;
  assert_true(
      slice_parse(arena_of(state), SPAN("9000 3 64,8192:-"), (TensorShape){dims, 2}, &slice));
  assert_true(span_equal(slice_key(arena_of(state), SPAN("v"), slice),
                         SPAN("\0v\0\1\1\2\xc0\x40\xe0\x20\x00\x80\x7f")));
  assert_false(
      slice_parse(arena_of(state), SPAN("9000 3 64,8937:-"), (TensorShape){dims, 2}, &slice));
}

// A part this large is mapped, and the prefix is written over the page that it starts in.
static void a_mapped_part_follows_its_prefix(void **state) {
  const char *path = TESTDATA "/../graph/ops/op_registry.def";
  Span whole = input_open(arena_of(state), path)->bytes;
  InputFile *file = input_open_parts(arena_of(state), path);
  Span part = input_read_part(arena_of(state), file, SPAN("prefix"), 4099, 100000);
  assert_true(span_consume(&part, SPAN("prefix")));
  assert_true(span_equal(part, span_take(span_drop(whole, 4099), 100000)));
  assert_false(span_contains(span_take(span_drop(whole, 4090), 9), SPAN("prefix")));
}

int main(void) {
  return RUN_TESTS(
      TEST(both_checksums_give_the_standard_check_value), TEST(snappy_unpacks_literals_and_copies),
      TEST(a_slice_key_sorts_as_its_numbers_do), TEST(a_mapped_part_follows_its_prefix));
}
