// What the descriptor-driven code assumes of the schemas, and the generated field numbers.
#include "base/table.h"
#include "proto/descriptor.h"
#include "proto/fields.h"
#include "proto/schema/tf_config.pb-c.h"
#include "proto/schema/tf_saved_model.pb-c.h"
#include "proto/schema/xla_hlo.pb-c.h"
#include "tests/support/fixture.h"

static void check_reachable(Table *seen, ProtoType type) {
  if (table_get(seen, span_of(type->name))) return;
  table_set(seen, span_of(type->name), seen);
  assert_in_range(type->n_fields, 0, MOST_FIELDS);
  unsigned oneof = 0;
  for (unsigned i = 0; i < type->n_fields; i++) {
    ProtoField field = &type->fields[i];
    assert_ptr_equal(field_by_number(type, field->id), field);
    if (field_is_in_oneof(field)) {
      if (oneof) assert_int_equal(field->quantifier_offset, oneof);
      oneof = field->quantifier_offset;
    }
    if (field_is_packable(field)) assert_true(field->flags & PROTOBUF_C_FIELD_FLAG_PACKED);
    if (field_is_message(field)) check_reachable(seen, field->descriptor);
  }
}

static void messages_have_few_fields_one_oneof_and_packed_lists(void **state) {
  ProtoType roots[] = {&tf__saved_model__descriptor,
                       &tf__config__descriptor,
                       &tf__kernel_list__descriptor,
                       &tf__bundle_header_proto__descriptor,
                       &tf__bundle_entry_proto__descriptor,
                       &tf__trackable_object_graph__descriptor,
                       &tf__variable_def__descriptor,
                       &xla__hlo_snapshot__descriptor,
                       &xla__hlo_module_group_proto__descriptor};
  Table seen = {.arena = ((Context *)*state)->arena};
  for (size_t i = 0; i < COUNT_OF(roots); i++) check_reachable(&seen, roots[i]);
  assert_non_null(table_get(&seen, SPAN("xla.OpSharding")));
  assert_in_range(table_count(&seen), 0, MOST_TYPES);
}

static void map_entries_are_told_from_their_likes(void **state) {
  (void)state;
  assert_true(type_is_map_entry(&tf__node_def__attr_entry__descriptor));
  assert_false(type_is_map_entry(&tf__pair_value__descriptor));
  assert_false(type_is_map_entry(&xla__original_value_recovery_table_proto__entry__descriptor));
}

static void field_numbers_are_generated(void **state) {
  (void)state;
  assert_int_equal(NodeDef_attr, 5);
  assert_int_equal(ListValue_i, 3);
  assert_int_equal(StackTrace_frame_id, 2);
  assert_int_equal(AttrValue_placeholder, 9);
  assert_int_equal(OpMetadata_ProfileInfo_profile_generation_strategy, 5);
}

int main(void) {
  return RUN_TESTS(TEST(messages_have_few_fields_one_oneof_and_packed_lists),
                   TEST(map_entries_are_told_from_their_likes), TEST(field_numbers_are_generated));
}
