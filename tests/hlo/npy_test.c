#include "hlo/npy.h"

#include "base/io/input.h"
#include "tests/support/fixture.h"

static const Source *file_of(Context *context, int version, const char *header, Span data) {
  Buffer file = {.arena = context->arena};
  uint32_t length = (uint32_t)strlen(header);
  buffer_format(&file, "\x93NUMPY%c", version);
  buffer_append_byte(&file, 0);
  buffer_append(&file, (Span){(const char *)&length, version == 1 ? 2 : 4});
  buffer_append_text(&file, header);
  buffer_append(&file, data);
  return input_from_memory(context->arena, "x.npy", buffer_span(&file));
}

static const Literal *read_file(Context *context, const char *descr, const char *order,
                                const char *shape, Span data, ElementType expected) {
  Span header = arena_format(
      context->arena, "{'descr': '%s', 'fortran_order': %s, 'shape': %s, }\n", descr, order, shape);
  return npy_read(context->arena, file_of(context, 1, header.data, data), expected);
}

static void assert_array(Context *context, const Literal *array, const char *shape, Ints values) {
  assert_nothing_reported(context);
  assert_string_equal(shape_string(context->arena, array->shape), shape);
  assert_true(ints_equal(literal_ints(context->arena, array), values));
}

static void reads_every_version_and_spelling(void **state) {
  Context *context = *state;
  for (int version = 1; version <= 3; version++) {
    const Source *file =
        file_of(context, version, "{\"shape\":(1L,2),'fortran_order':False,'descr':'<i2'}",
                SPAN("\1\0\376\377"));
    assert_array(context, npy_read(context->arena, file, TYPE_INVALID), "s16[1,2]", INTS(1, -2));
  }
  assert_array(context, read_file(context, "|u1", "False", "()", SPAN("\7"), 0), "u8[]", INTS(7));
  assert_array(context, read_file(context, "<f8", "True", "(0, 3)", SPAN(""), 0), "f64[0,3]",
               NO_INTS);
}

static void reorders_columns_and_bytes(void **state) {
  Context *context = *state;
  assert_array(context, read_file(context, "|i1", "True", "(2, 3)", SPAN("\1\4\2\5\3\6"), 0),
               "s8[2,3]", INTS(1, 2, 3, 4, 5, 6));
  assert_array(context, read_file(context, ">u2", "False", "(2,)", SPAN("\1\2\0\3"), 0), "u16[2]",
               INTS(258, 3));
  const Literal *z = read_file(context, ">c8", "False", "()", SPAN("\77\200\0\0\300\0\0\0"), 0);
  assert_memory_equal(z->data, ((float[]){1, -2}), 8);
  assert_memory_equal(read_file(context, "|b1", "False", "(2,)", SPAN("\0\2"), 0)->data, "\0\1", 2);
}

static void gives_raw_elements_the_expected_type(void **state) {
  Context *context = *state;
  assert_array(context, read_file(context, "<V2", "False", "(1,)", SPAN("\100\100"), TYPE_BF16),
               "bf16[1]", INTS(3));
  assert_array(context, read_file(context, "|V1", "False", "(1,)", SPAN("\376"), TYPE_S4), "s4[1]",
               INTS(-2));
  assert_null(read_file(context, "|V2", "False", "(1,)", SPAN("\0\0"), TYPE_F16));
  assert_reported(context, "raw elements of type \"|V2\" cannot stand for f16");
}

static void refuses_what_is_not_an_array(void **state) {
  static const char *const cases[][2] = {
      {"{'descr': '<U3', 'fortran_order': False, 'shape': ()}", "matches NumPy's \"<U3\""},
      {"{'descr': [('a', '<i4')], 'fortran_order': False, 'shape': ()}", "holds records"},
      {"{'descr': '<i4', 'shape': ()}", "lacks \"fortran_order\""},
      {"{'descr': '<i4', 'order': False}", "unknown key \"order\""},
      {"{'descr': '<i4', 'fortran_order': False, 'shape': (-1,)}", "the size of a dimension"},
      {"{'descr': '<i4', 'fortran_order': False, 'shape': (2,)}", "8 bytes, but the file has 4"},
      {"{'descr': '<i2', 'fortran_order': False, 'shape': ()}", "2 bytes, but the file has 4"},
      {"{'descr': '<i4', 'fortran_order': False, 'shape': (4611686018427387904, 2)}", "too large"},
  };
  Context *context = *state;
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    assert_null(npy_read(context->arena, file_of(context, 1, cases[i][0], SPAN("abcd")), 0));
    assert_reported(context, cases[i][1]);
  }
  assert_null(npy_read(context->arena, file_of(context, 4, "{}", SPAN("")), 0));
  assert_reported(context, "version 4");
  assert_null(npy_read(context->arena, text_source(context, "x.npz", "PK\3\4"), 0));
  assert_reported(context, "this is a zip archive");
}

static Span written(Context *context, const Literal *array) {
  Rope file = {.arena = context->arena};
  npy_write(&file, array);
  return rope_flatten(&file);
}

static void writes_an_aligned_header(void **state) {
  Context *context = *state;
  Span file = written(context, literal_from_ints(context->arena, TYPE_S16, INTS(1, -2)));
  assert_true(span_starts_with(
      file,
      SPAN("\x93NUMPY\1\0\x76\0{'descr': '<i2', 'fortran_order': False, 'shape': (2,), }  ")));
  assert_true(span_equal(span_drop(file, 126), SPAN(" \n\1\0\376\377")));
}

static void round_trips_every_type_and_refuses_every_prefix(void **state) {
  Context *context = *state;
  for (ElementType type = TYPE_PRED; type < TYPE_COUNT; type++) {
    if (!type_is(type, KIND_ARRAY)) continue;
    const Literal *array = literal_from_int(context->arena, type, 1);
    Span file = written(context, array);
    assert_true(literal_equal(
        npy_read(context->arena, input_from_memory(context->arena, "x", file), type), array));
    for (size_t size = 0; size < file.size; size++) {
      const Source *cut = input_from_memory(context->arena, "x", span_take(file, size));
      assert_null(npy_read(context->arena, cut, type));
      assert_reported(context, "error");
    }
  }
}

int main(void) {
  return RUN_TESTS(TEST(reads_every_version_and_spelling), TEST(reorders_columns_and_bytes),
                   TEST(gives_raw_elements_the_expected_type), TEST(refuses_what_is_not_an_array),
                   TEST(writes_an_aligned_header),
                   TEST(round_trips_every_type_and_refuses_every_prefix));
}
