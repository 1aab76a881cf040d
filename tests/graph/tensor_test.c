#include "graph/value/tensor.h"

#include "graph/value/attr.h"
#include "proto/fields.h"
#include "proto/message.h"
#include "proto/schema/tf_value.pb-c.h"
#include "tests/support/fixture.h"

static Span tensor_wire(Context *context, const char *text) {
  const Source *source = text_source(context, "tensor", text);
  ProtoFile file;
  assert_true(proto_read(context->arena, source, source->bytes, &tf__tensor_proto__descriptor,
                         PROTO_TEXT, &file));
  return file.wire;
}

static Tensor assert_holds(Context *context, Span wire, int64_t count, Span stored) {
  Tensor tensor;
  assert_null(tensor_read(context->arena, wire, &tensor));
  assert_int_equal(tensor.count, count);
  assert_int_equal(tensor.stored * (int64_t)data_type_size(tensor.type), stored.size);
  assert_true(span_equal(tensor.data, stored));
  return tensor;
}

#define THREE " tensor_shape { dim { size: 3 } }"

static void reads_each_type_from_its_own_list(void **state) {
  static const struct {
    const char *text;
    Span stored;
  } cases[] = {
      {"dtype: DT_INT8 int_val: [-1, 2, 3]" THREE, SPAN_INIT("\xff\2\3")},
      {"dtype: DT_UINT16 int_val: [65535, 2]" THREE, SPAN_INIT("\xff\xff\2\0")},
      {"dtype: DT_INT64 int64_val: -2" THREE, SPAN_INIT("\xfe\xff\xff\xff\xff\xff\xff\xff")},
      {"dtype: DT_UINT32 uint32_val: 4294967295" THREE, SPAN_INIT("\xff\xff\xff\xff")},
      {"dtype: DT_HALF half_val: [15360, 1]" THREE, SPAN_INIT("\0\x3c\1\0")},
      {"dtype: DT_BOOL bool_val: [true, false]" THREE, SPAN_INIT("\1\0")},
      {"dtype: DT_BOOL tensor_content: '\\7\\0\\1'" THREE, SPAN_INIT("\1\0\1")},
      {"dtype: DT_COMPLEX64 scomplex_val: [1, -2, 5]" THREE, SPAN_INIT("\0\0\x80\x3f\0\0\0\xc0")},
      {"dtype: DT_FLOAT int_val: 4" THREE, SPAN_INIT("\0\0\0\0")},
      {"dtype: DT_UINT8 int_val: [1, 2, 3, 4]" THREE, SPAN_INIT("\1\2\3")},
      {"dtype: DT_UINT8 int_val: 9 tensor_content: 'abc'" THREE, SPAN_INIT("abc")},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++)
    assert_holds(*state, tensor_wire(*state, cases[i].text), 3, cases[i].stored);
}

static void a_packed_list_stays_a_view_and_pieces_are_joined(void **state) {
#define TWO_FLOATS "\x08\x01\x12\x04\x12\x02\x08\x02"
  Span floats = SPAN("\0\0\x80\x3f\0\0\0\x40");
  Span packed = SPAN(TWO_FLOATS "\x2a\x08\0\0\x80\x3f\0\0\0\x40");
  assert_ptr_equal(span_end(assert_holds(*state, packed, 2, floats).data), span_end(packed));
  assert_holds(*state, SPAN(TWO_FLOATS "\x2d\0\0\x80\x3f\x2a\x04\0\0\0\x40"), 2, floats);
}

static void a_huge_repeat_takes_no_memory(void **state) {
  const char *text = "dtype: DT_INT8 int_val: 5 tensor_shape { dim { size: 1000000000000 } }";
  assert_holds(*state, tensor_wire(*state, text), 1000000000000, SPAN("\5"));
}

static void says_what_is_wrong(void **state) {
  static const char *const cases[][2] = {
      {THREE, "it has no valid type"},
      {"dtype: DT_FLOAT tensor_content: 'abcd'" THREE, "it holds 4 bytes, but f32[3] takes 12"},
      {"dtype: DT_FLOAT tensor_shape { dim { size: -1 } }", "its shape is not fully defined"},
      {"dtype: DT_FLOAT tensor_shape { dim { size: 0x4000000000000000 } }", "it is too large"},
  };
  Context *context = *state;
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    Tensor tensor;
    assert_string_equal(tensor_read(context->arena, tensor_wire(context, cases[i][0]), &tensor),
                        cases[i][1]);
  }
}

// Key then value; value then key; and a key that a later one replaces.
static void an_attr_is_found_however_its_entry_is_laid_out(void **state) {
  Arena *arena = arena_new(*state);
  Span node = SPAN("\52\7\12\1a\22\2\30\1"
                   "\52\7\22\2\30\2\12\1b"
                   "\52\12\12\1a\22\2\30\3\12\1c");
  assert_int_equal(attr_find(arena, node, NodeDef_attr, SPAN("a")).integer, 1);
  assert_int_equal(attr_find(arena, node, NodeDef_attr, SPAN("b")).integer, 2);
  assert_int_equal(attr_find(arena, node, NodeDef_attr, SPAN("c")).integer, 3);
}

int main(void) {
  return RUN_TESTS(TEST(an_attr_is_found_however_its_entry_is_laid_out),
                   TEST(reads_each_type_from_its_own_list),
                   TEST(a_packed_list_stays_a_view_and_pieces_are_joined),
                   TEST(a_huge_repeat_takes_no_memory), TEST(says_what_is_wrong));
}
