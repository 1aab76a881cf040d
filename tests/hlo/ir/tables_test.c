// The tables of element types, opcodes and attributes, and what follows from them.
#include <math.h>

#include "hlo/ir/opcode.h"
#include "hlo/serial/attributes.h"
#include "proto/descriptor.h"
#include "proto/schema/xla_hlo.pb-c.h"
#include "tests/support/fixture.h"

static void every_name_finds_its_row(void **state) {
  (void)state;
  for (HloOpcode opcode = 0; opcode < HLO_OPCODE_COUNT; opcode++)
    assert_int_equal(hlo_opcode_from_name(hlo_opcodes[opcode].name), opcode);
  for (ElementType type = TYPE_PRED; type < TYPE_COUNT; type++)
    assert_int_equal(type_from_name(span_of(type_name(type))), type);
  assert_int_equal(hlo_opcode_from_name(SPAN("ad")), HLO_OPCODE_COUNT);
}

static void every_attribute_has_a_field_in_the_schema(void **state) {
  (void)state;
  for (HloAttribute attribute = 0; attribute < ATTR_COUNT; attribute++) {
    FieldPath path = attribute_path(HLO_DOT, attribute);
    ProtoType type = &xla__hlo_instruction_proto__descriptor;
    for (size_t i = 0; i < path.count; i++) {
      ProtoField field = field_by_number(type, path.numbers[i]);
      assert_non_null(field);
      type = field->descriptor;
    }
  }
}

static void narrow_floats_decode_and_encode_every_pattern(void **state) {
  (void)state;
  for (ElementType type = TYPE_PRED; type < TYPE_COUNT; type++) {
    if (!type_is(type, KIND_FLOAT) || type_bits(type) > 16) continue;
    for (uint64_t bits = 0; bits >> type_bits(type) == 0; bits++) {
      double value = float_decode(type, bits);
      if (isnan(value)) assert_true(isnan(float_decode(type, float_encode(type, value))));
      else assert_int_equal(float_encode(type, value), bits);
    }
  }
}

static void narrow_floats_round_to_even_and_overflow_by_their_kind(void **state) {
  static const struct {
    ElementType type;
    double value;
    uint64_t bits;
  } cases[] = {
      {TYPE_F16, 2049, 0x6800},   {TYPE_F16, 2051, 0x6802},        {TYPE_F16, 65520, 0x7c00},
      {TYPE_F16, 0x1p-25, 0},     {TYPE_BF16, 1.00390625, 0x3f80}, {TYPE_F8E4M3FN, 464, 0x7e},
      {TYPE_F8E4M3FN, 465, 0x7f}, {TYPE_F8E5M2FNUZ, -1e-9, 0},     {TYPE_F8E4M3FNUZ, 1e9, 0x80},
      {TYPE_F4E2M1FN, -100, 0xf}, {TYPE_F8E8M0FNU, 1, 127},        {TYPE_F8E8M0FNU, 0, 0xff},
  };
  (void)state;
  for (size_t i = 0; i < COUNT_OF(cases); i++)
    assert_int_equal(float_encode(cases[i].type, cases[i].value), cases[i].bits);
  assert_true(type_largest_finite(TYPE_F8E4M3B11FNUZ) == 30);
}

static void integers_wrap_and_floats_saturate(void **state) {
  uint64_t element = 0;
  (void)state;
  element_store_int(TYPE_S4, &element, 9);
  assert_int_equal(element_load_int(TYPE_S4, &element), -7);
  element_store_double(TYPE_S8, &element, -1e9);
  assert_int_equal(element_load_int(TYPE_S8, &element), -128);
  element_store_double(TYPE_U64, &element, INFINITY);
  assert_int_equal(element, UINT64_MAX);
}

static void an_iota_of_devices_is_transposed(void **state) {
  Arena *arena = ((Context *)*state)->arena;
  ReplicaGroups groups = {.group_count = 2, .group_size = 3, .iota = {INTS(3, 2), INTS(1, 0)}};
  IntsList lists = replica_groups_expand(arena, &groups);
  assert_string_equal(ints_string(arena, lists.items[0]), "{0,2,4}");
  assert_string_equal(ints_string(arena, lists.items[1]), "{1,3,5}");
}

int main(void) {
  return RUN_TESTS(TEST(every_name_finds_its_row), TEST(every_attribute_has_a_field_in_the_schema),
                   TEST(narrow_floats_decode_and_encode_every_pattern),
                   TEST(narrow_floats_round_to_even_and_overflow_by_their_kind),
                   TEST(integers_wrap_and_floats_saturate), TEST(an_iota_of_devices_is_transposed));
}
