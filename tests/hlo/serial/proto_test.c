// Modules as protos: the fields that attributes go to, round trips, and what is refused.
#include "base/io/input.h"
#include "tests/support/modules.h"
#include "tests/support/protos.h"

static Span language(Context *context) {
  return input_open(context->arena, TESTDATA "/hlo/language.hlo")->bytes;
}

static void every_wrapper_gives_back_the_same_text_and_bytes(void **state) {
  Span text = language(*state);
  assert_true(hlo_verify(*state, module_of(*state, text), (HloVerifyOptions){0}));
  assert_span_equal(text, module_text(module_of(*state, text)));
  for (HloWrapper wrapper = WRAP_PROTO; wrapper < WRAP_GROUP; wrapper++) {
    HloWriteOptions options = {.form = HLO_FORM_PB, .wrapper = wrapper};
    Span wire = module_bytes(module_of(*state, text), options);
    assert_span_equal(text, module_text(module_of(*state, wire)));
    assert_bytes_equal(module_bytes(module_of(*state, wire), options), wire);
  }
}

static void text_protos_lose_only_the_config(void **state) {
  for (HloWrapper wrapper = WRAP_PROTO; wrapper < WRAP_GROUP; wrapper++) {
    HloModule *module = module_of(*state, language(*state));
    HloModule *again = module_by_way_of(module, (HloWriteOptions){HLO_FORM_PBTXT, wrapper});
    assert_reported(*state, "replica_count");
    again->config = module->config;
    assert_string_equal(module_text(again), module_text(module));
  }
}

static void attributes_reach_the_fields_that_xla_reads(void **state) {
  static const char *const fields[] = {
      "padding_config { dimensions { edge_padding_low: 1 edge_padding_high: 1 interior_padding: 1 "
      "}",
      "dimensions { size: 2 stride: 2 padding_high: 1 window_dilation: 1 base_dilation: 1 "
      "window_reversal: true }",
      "kernel_input_feature_dimension: 2 kernel_output_feature_dimension: 3",
      "start_index_map: 0 index_vector_dim: 1 } gather_slice_sizes: 1 gather_slice_sizes: 6",
      "domain_entry_sharding { type: MAXIMAL tile_assignment_dimensions: 1 "
      "tile_assignment_devices: 1 }",
      "f32s: 1 f32s: 4 f32s: 2 f32s: -0 f32s: 3",
      "s4s: \"\\010\\007\"",
      "iota_replica_group_list { num_replica_groups: 2 num_devices_per_group: 4",
      "comparison_direction: \"LT\" comparison_type: \"TOTALORDER\"",
      "entries { output_shape_index: 0 kind: MUST_ALIAS }",
  };
  Span wire = module_bytes(module_of(*state, language(*state)), (HloWriteOptions){0});
  const char *text = text_of_wire(*state, hlo_wrapper_type(WRAP_PROTO), wire);
  for (size_t i = 0; i < COUNT_OF(fields); i++) assert_contains(text, fields[i]);
}

// A module whose entry has a parameter with id 1, and then the instruction given, with id 2.
static Span around(Context *context, const char *fields) {
  return arena_format(
      context->arena,
      "name: 'm' host_program_shape { result { element_type: F32 } }\n"
      "computations { name: 'e' root_id: 2\n"
      "instructions { name: 'p' opcode: 'parameter' id: 1 shape { element_type: F32 } }\n"
      "instructions { name: 'r' id: 2 %s } }",
      fields);
}

#define SCALAR "shape { element_type: F32 } "

static void faults_are_reported_at_their_instruction(void **state) {
  static const char *const cases[][2] = {
      {SCALAR "opcode: 'negat'", "in:4:68: error: \"negat\" is not an opcode"},
      {SCALAR "opcode: 'negate' operand_ids: 2", "part of a cycle"},
      {SCALAR "opcode: 'call' called_computation_ids: 0", "part of a cycle"},
      {SCALAR "opcode: 'negate'", "negate takes 1 operand, not 0"},
      {SCALAR "opcode: 'while' operand_ids: 1", "while cannot call 0 computations"},
      {SCALAR "opcode: 'compare' operand_ids: [1, 1]", "bad direction: it is missing"},
      {SCALAR "opcode: 'iota'", "it needs one dimension"},
      {"opcode: 'tuple'", "it has no shape"},
      {"opcode: 'tuple' shape { element_type: F32 dimensions: -1 }", "a dimension is negative"},
      {SCALAR "opcode: 'constant' literal { " SCALAR "f32s: [1, 2] }",
       "has 1 elements, but it holds 2"},
      {SCALAR "opcode: 'tuple' sharding { type: MAXIMAL }", "a maximal sharding has one device"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    assert_null(try_module(*state, around(*state, cases[i][0])));
    assert_reported(*state, cases[i][1]);
  }
}

static void iota_groups_are_written_for_every_xla(void **state) {
  Span text = around(*state, SCALAR
                     "opcode: 'collective-broadcast' operand_ids: 1 iota_collective_device_list { "
                     "num_replica_groups: 2 num_devices_per_group: 2 iota_reshape_dims: [2, 2] "
                     "iota_transpose_perm: [1, 0] }");
  Span wire = module_bytes(module_of(*state, text), (HloWriteOptions){0});
  assert_contains(text_of_wire(*state, hlo_wrapper_type(WRAP_PROTO), wire),
                  "collective_device_list { replica_groups { replica_ids: 0 replica_ids: 2 } "
                  "replica_groups { replica_ids: 1 replica_ids: 3 } iota_replica_group_list {");
  assert_contains(module_text(module_of(*state, wire)), "replica_groups=[2,2]<=[2,2]T(1,0)");
}

static void too_many_iota_devices_are_refused_at_once(void **state) {
  Buffer text = {.arena = ((Context *)*state)->arena};
  buffer_append_text(&text, "ENTRY e { p = f32[] parameter(0)\n");
  for (int i = 0; i < 129; i++)
    buffer_format(
        &text, "b%d = f32[] collective-broadcast(p), replica_groups=[1,1048576]<=[1048576]\n", i);
  buffer_append_text(&text, "}");
  assert_false(hlo_write(&(Rope){.arena = text.arena}, module_of(*state, buffer_span(&text)),
                         (HloWriteOptions){0}));
  assert_reported(*state, "135266304 are past the limit");
}

static Span with_payload(Context *context, const char *payload) {
  Span fields = arena_format(
      context->arena,
      SCALAR "opcode: 'negate' operand_ids: 1 backend_config: 'old' backend_config_payload { %s }",
      payload);
  return arena_format(context->arena, "%s payloads: ['first', 'second']",
                      around(context, fields.data).data);
}

static void a_config_in_a_payload_becomes_inline(void **state) {
  HloModule *module = module_of(*state, with_payload(*state, "id: 1"));
  assert_contains(module_text(module), "backend_config=\"second\"");
  const char *written = text_of_wire(*state, hlo_wrapper_type(WRAP_PROTO),
                                     module_bytes(module, (HloWriteOptions){.portable = true}));
  assert_contains(written, "backend_config: \"second\"");
  assert_null(strstr(written, "payload"));
  assert_contains(module_text(module_of(*state, with_payload(*state, "value: 'own'"))),
                  "backend_config=\"own\"");
  assert_nothing_reported(*state);
  assert_null(try_module(*state, with_payload(*state, "id: 2")));
  assert_reported(*state, "its backend config is payload 2, but the module has 2");
}

static void retired_opcodes_still_load(void **state) {
  Span text =
      around(*state, "shape { element_type: PRED } opcode: 'less-than' operand_ids: [1, 1]");
  assert_contains(module_text(module_of(*state, text)), "compare(%p, %p), direction=LT");
}

static void unknown_fields_and_a_buffer_assignment_survive(void **state) {
  Context *context = *state;
  HloModule *module = module_of(context, around(context, SCALAR "opcode: 'negate' operand_ids: 1"));
  Span unknown = SPAN("\xe2\x12\x03new"), assignment = SPAN("\x0a\x02\x08\x07");
  hlo_set(module->entry->root, ATTR_UNKNOWN_FIELDS, (HloValue){.string = unknown});
  module->entry->unknown_fields = module->other_fields = module->wrapper_fields = unknown;
  module->buffer_assignment = assignment;
  module = module_by_way_of(module, (HloWriteOptions){0});
  assert_bytes_equal(hlo_get(module->entry->root, ATTR_UNKNOWN_FIELDS).string, unknown);
  assert_bytes_equal(module->entry->unknown_fields, unknown);
  assert_bytes_equal(module->other_fields, unknown);
  assert_bytes_equal(module->wrapper_fields, unknown);
  assert_bytes_equal(module->buffer_assignment, assignment);
  module_text(module);
  assert_reported(context, "they have no text form");
}

static void portable_ids_fit_32_bits_in_the_buffer_assignment_too(void **state) {
  Span text =
      SPAN("hlo_module { host_program_shape { result { element_type: F32 } }"
           "computations { name: 'e' id: 3 root_id: 12884901888 instructions { name: 'p' "
           "opcode: 'parameter' id: 12884901888 " SCALAR "} } entry_computation_id: 3 }"
           "buffer_assignment { logical_buffers { defined_at { instruction_id: 12884901888 } } }");
  Span wire = module_bytes(module_of(*state, text), (HloWriteOptions){.portable = true});
  const char *written = text_of_wire(*state, hlo_wrapper_type(WRAP_PROTO), wire);
  assert_contains(written, "root_id: 1 ");
  assert_contains(written, "defined_at { instruction_id: 1 }");
}

static void weights_stay_views(void **state) {
  Context *context = *state;
  Span wire =
      module_bytes(module_of(context, SPAN("c = f32[4096] constant(0)")), (HloWriteOptions){0});
  HloModule *module = module_of(context, wire);
  const char *values = (const char *)hlo_literal(module->entry->root)->data;
  assert_true(values > wire.data && values < span_end(wire));
  Rope out = {.arena = context->arena};
  assert_true(hlo_write(&out, module, (HloWriteOptions){0}));
  size_t views = 0;
  for (size_t i = 0; i < out.pieces.count; i++) views += out.pieces.items[i].data == values;
  assert_int_equal(views, 1);
}

// Whatever loads from a damaged file can be verified, and written in a form that loads again.
static void try_damaged(Context *context, Span bytes) {
  Arena *arena = arena_new(context);
  bytes.data = arena_copy(arena, bytes.data, bytes.size);
  HloModule *module =
      hlo_load_unverified(arena, input_from_memory(arena, "in", bytes), (HloLoadOptions){0});
  if (module) {
    hlo_verify(context, module, (HloVerifyOptions){0});
    module_text(module);
    Rope wire = {.arena = arena};
    // Damage to an escape in text can make a string that no proto may hold.
    if (hlo_write(&wire, module, (HloWriteOptions){.zero_elided = true}))
      assert_true(proto_is_valid(hlo_wrapper_type(WRAP_PROTO), rope_flatten(&wire)));
    else assert_reported(context, "is not UTF-8");
  }
  assert_true(module || context->error_count);
  report_rewind(context, (ReportMark){0});
  arena_free(arena);
}

static void damage_is_refused_or_harmless(void **state) {
  Context *context = *state;
  Span forms[] = {language(context),
                  module_bytes(module_of(context, language(context)), (HloWriteOptions){0})};
  for (size_t form = 0; form < COUNT_OF(forms); form++) {
    char *bytes = arena_copy(context->arena, forms[form].data, forms[form].size);
    for (size_t at = 0; at < forms[form].size; at += 3) {
      try_damaged(context, (Span){bytes, at});
      bytes[at] ^= 1;
      try_damaged(context, (Span){bytes, forms[form].size});
      bytes[at] ^= 1;
    }
  }
}

int main(void) {
  return RUN_TESTS(
      TEST(every_wrapper_gives_back_the_same_text_and_bytes),
      TEST(text_protos_lose_only_the_config), TEST(attributes_reach_the_fields_that_xla_reads),
      TEST(faults_are_reported_at_their_instruction), TEST(retired_opcodes_still_load),
      TEST(unknown_fields_and_a_buffer_assignment_survive),
      TEST(portable_ids_fit_32_bits_in_the_buffer_assignment_too),
      TEST(iota_groups_are_written_for_every_xla), TEST(too_many_iota_devices_are_refused_at_once),
      TEST(a_config_in_a_payload_becomes_inline), TEST(weights_stay_views),
      TEST(damage_is_refused_or_harmless));
}
