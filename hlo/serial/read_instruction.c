// Reads one instruction from its proto. One pass takes the fields that every instruction has and
// notes which others there are, so that only those are looked for.
#include "hlo/ir/names.h"
#include "hlo/serial/reader.h"
#include "hlo/serial/value.h"
#include "proto/descriptor.h"
#include "proto/schema/xla_hlo.pb-c.h"

// Those that every instruction has. Reader.fields has the others.
typedef struct {
  Span name, opcode, shape, metadata;
  int64_t id;
  Buffer unknown;
} Fields;

// The fields after this one, but for the backend config's payload, are only carried along.
enum { LAST_UNDERSTOOD_FIELD = HloInstructionProto_is_associative };

void reader_learn_fields(Reader *reader) {
  const ProtobufCMessageDescriptor *type = &xla__hlo_instruction_proto__descriptor;
  for (ProtoField field = type->fields; field < type->fields + type->n_fields; field++) {
    if (field->id > LAST_UNDERSTOOD_FIELD &&
        field->id != HloInstructionProto_backend_config_payload)
      continue;
    field_set_add(&reader->understood[field_wire_type(field)], field->id);
    if (field_is_repeated(field)) field_set_add(&reader->understood[WIRE_BYTES], field->id);
  }
}

// XLA writes these even when they are empty.
static bool says_nothing(const WireField *field) {
  return field->type == WIRE_BYTES && !field->bytes.size &&
         (field->number == HloInstructionProto_frontend_attributes ||
          field->number == HloInstructionProto_statistics_viz ||
          field->number == HloInstructionProto_result_accuracy ||
          field->number == HloInstructionProto_parameter_replication ||
          field->number == HloInstructionProto_precision_config);
}

static void note_extent(InstructionFields *fields, const WireField *field) {
  Span *extent = &fields->extents[field->number];
  bool is_first = !field_set_has(fields->present, field->number);
  if (is_first && says_nothing(field)) return;
  *extent = span_between(is_first ? field->whole.data : extent->data, span_end(field->whole));
  field_set_add(&fields->present, field->number);
}

static bool take_operands(Reader *reader, const WireField *field) {
  IdMap instructions = vec_last(&reader->instructions);
  uint64_t id;
  // The bytes after an unpacked field's tag are a packed run of one.
  const char *end = span_end(field->whole);
  const char *at =
      field->type == WIRE_BYTES ? field->bytes.data : wire_read_varint(field->whole.data, end, &id);
  while ((at = wire_read_varint(at, end, &id))) {
    HloInstruction *operand = id_map_get(instructions, local_id((int64_t)id));
    if (!operand)
      return reader_refuse(reader, field->whole.data,
                           "no earlier instruction of the computation has the id %lld: the "
                           "operand is missing, out of order, or part of a cycle",
                           (long long)id);
    vec_push(reader->scratch, &reader->operands, operand);
  }
  return true;
}

static bool gather_fields(Reader *reader, Fields *fields) {
  size_t shapes = 0, metadata = 0;
  reader->operands.count = 0;
  WireField field;
  for (Span rest = reader->fields.wire;
       wire_next_small_high(&rest, &field) || wire_next(&rest, &field);) {
    if (!field_set_has(reader->understood[field.type], field.number)) {
      buffer_append(&fields->unknown, field.whole);
      continue;
    }
    switch (field.number) {
    case HloInstructionProto_name: fields->name = field.bytes; break;
    case HloInstructionProto_opcode: fields->opcode = field.bytes; break;
    case HloInstructionProto_shape: fields->shape = field.bytes, shapes++; break;
    case HloInstructionProto_metadata: fields->metadata = field.bytes, metadata++; break;
    case HloInstructionProto_id: fields->id = (int64_t)field.value; break;
    case HloInstructionProto_operand_ids:
      if (!take_operands(reader, &field)) return false;
      break;
    default: note_extent(&reader->fields, &field);
    }
  }
  // The occurrences of a message merge.
  if (shapes > 1)
    fields->shape = wire_get_message(reader->arena, reader->fields.wire, HloInstructionProto_shape);
  if (metadata > 1)
    fields->metadata =
        wire_get_message(reader->arena, reader->fields.wire, HloInstructionProto_metadata);
  return true;
}

static const char *read_result_shape(Reader *reader, HloInstruction *instruction, Span wire) {
  if (!wire.data) return "it has no shape";
  size_t slot = span_hash(wire) % KNOWN_SHAPE_SLOTS;
  if (!reader->known_shapes[slot].shape || !span_equal(reader->known_shapes[slot].wire, wire)) {
    const char *problem;
    reader->known_shapes[slot].wire = wire;
    reader->known_shapes[slot].shape = shape_read(reader->arena, wire, &problem);
    if (problem) return arena_format(reader->scratch, "bad shape: %s", problem).data;
  }
  instruction->shape = reader->known_shapes[slot].shape;
  return NULL;
}

static bool takes_callees(const HloInstruction *instruction, size_t count) {
  HloOpcode opcode = instruction->opcode;
  if (opcode == HLO_CUSTOM_CALL) return true;
  if (opcode == HLO_ASYNC_UPDATE || opcode == HLO_ASYNC_DONE) return count <= 1;
  if (opcode == HLO_CONDITIONAL)
    return instruction->operand_count && hlo_operand_shape(instruction, 0)->type == TYPE_PRED
               ? count == 2
               : count > 0;
  size_t slots = 0;
  for (const AttributeUse *use = hlo_opcodes[opcode].attributes; use->role != USE_END; use++)
    slots += hlo_attributes[use->attribute].kind == VALUE_CALLEE;
  return count == slots;
}

static const char *read_callees(Reader *reader, HloInstruction *instruction) {
  const InstructionFields *fields = &reader->fields;
  Ints ids =
      field_set_has(fields->present, HloInstructionProto_called_computation_ids)
          ? wire_get_ints(reader->scratch, fields->wire, HloInstructionProto_called_computation_ids)
          : NO_INTS;
  if (!takes_callees(instruction, ids.count))
    return arena_format(reader->scratch, "%s cannot call %zu computation%s",
                        hlo_opcode_name(instruction->opcode), ids.count, plural(ids.count))
        .data;
  if (ids.count) instruction->callees = NEW_ARRAY(reader->arena, HloComputation *, ids.count);
  instruction->callee_count = (uint32_t)ids.count;
  for (size_t i = 0; i < ids.count; i++) {
    instruction->callees[i] = id_map_get(reader->computations, (uint64_t)ids.items[i]);
    if (!instruction->callees[i])
      return arena_format(reader->scratch,
                          "no earlier computation has the id %lld: the callee is missing, out of "
                          "order, or part of a cycle",
                          (long long)ids.items[i])
          .data;
  }
  return NULL;
}

static const char *read_predecessors(Reader *reader, HloInstruction *instruction, Span wire) {
  Ints ids = wire_get_ints(reader->scratch, wire, HloInstructionProto_control_predecessor_ids);
  HloInstruction **before = NEW_ARRAY(reader->arena, HloInstruction *, ids.count);
  for (size_t i = 0; i < ids.count; i++) {
    before[i] = id_map_get(vec_last(&reader->instructions), local_id(ids.items[i]));
    if (!before[i]) return "a control predecessor is missing, out of order, or part of a cycle";
  }
  hlo_set(instruction, ATTR_CONTROL_PREDECESSORS, (HloValue){.instructions = {before, ids.count}});
  return NULL;
}

// Before `compare`, each direction had its own opcode. -1 if this is none of those.
static int64_t direction_of_old_opcode(Span name) {
  static const char *const names[] = {
      "equal-to",     "not-equal-to",          "greater-than-or-equal-to",
      "greater-than", "less-than-or-equal-to", "less-than"};
  return enum_value(&(EnumNames){names, COUNT_OF(names), false}, name);
}

static void read_retired_fields(HloInstruction *instruction, const InstructionFields *fields) {
  if (field_set_has(fields->present, HloInstructionProto_all_reduce_id) &&
      hlo_opcode_is(instruction->opcode, OPCODE_COLLECTIVE) &&
      !hlo_has(instruction, ATTR_CHANNEL_ID))
    hlo_set_int(instruction, ATTR_CHANNEL_ID,
                wire_get_int(fields->wire, HloInstructionProto_all_reduce_id));
  if (instruction->opcode == HLO_COPY_START && !hlo_has(instruction, ATTR_PREFETCH_INDEX) &&
      wire_get_int(fields->wire, HloInstructionProto_is_cross_program_prefetch))
    hlo_set_int(instruction, ATTR_PREFETCH_INDEX, 0);
}

// XLA's main branch may hold the config in a payload, which then overrides the plain field.
static const char *read_config_payload(Reader *reader, HloInstruction *instruction) {
  Span config = {0}, rest = wire_get_message(reader->arena, reader->fields.wire,
                                             HloInstructionProto_backend_config_payload);
  for (WireField field; wire_next(&rest, &field);) {
    if (wire_is(&field, Payload_value, WIRE_BYTES)) config = field.bytes;
    if (!wire_is(&field, Payload_id, WIRE_VARINT)) continue;
    if (field.value >= reader->payloads.count)
      return arena_format(reader->scratch,
                          "its backend config is payload %lld, but the module has %zu",
                          (long long)field.value, reader->payloads.count)
          .data;
    config = reader->payloads.items[field.value];
  }
  hlo_set(instruction, ATTR_BACKEND_CONFIG, (HloValue){.string = config});
  return NULL;
}

// A constant without a literal is one whose values were left out.
static const char *complete_constant(Reader *reader, HloInstruction *constant) {
  const Literal *literal = hlo_literal(constant);
  if (literal)
    return shape_compatible(literal->shape, constant->shape) ? NULL
                                                             : "its literal has another shape";
  if (!shape_is_array(constant->shape) || !shape_rank(constant->shape) ||
      shape_is_unbounded(constant->shape))
    return "it has no literal";
  Literal *elided = NEW(reader->arena, Literal);
  *elided = (Literal){.shape = constant->shape,
                      .count = (size_t)shape_element_count(constant->shape),
                      .elided = true};
  hlo_set(constant, ATTR_LITERAL, (HloValue){.literal = elided});
  if (!reader->module->first_elided) reader->module->first_elided = constant;
  return NULL;
}

static const char *read_parts(Reader *reader, HloInstruction *instruction, const Fields *fields) {
  int64_t old_direction =
      instruction->opcode == HLO_COMPARE ? direction_of_old_opcode(fields->opcode) : -1;
  const char *problem = hlo_arity_problem(reader->scratch, instruction);
  if (!problem) problem = read_result_shape(reader, instruction, fields->shape);
  if (!problem) problem = read_callees(reader, instruction);
  if (!problem && old_direction < 0)
    problem = attributes_read(instruction, &reader->fields, &reader->known_values);
  if (old_direction >= 0) hlo_set_int(instruction, ATTR_DIRECTION, old_direction);
  if (!problem &&
      field_set_has(reader->fields.present, HloInstructionProto_control_predecessor_ids))
    problem = read_predecessors(reader, instruction, reader->fields.wire);
  if (!problem && field_set_has(reader->fields.present, HloInstructionProto_backend_config_payload))
    problem = read_config_payload(reader, instruction);
  if (!problem && instruction->opcode == HLO_CONSTANT)
    problem = complete_constant(reader, instruction);
  if (problem) return problem;
  read_retired_fields(instruction, &reader->fields);
  hlo_spread_sharding(instruction);
  if (fields->unknown.size)
    hlo_set(instruction, ATTR_UNKNOWN_FIELDS, (HloValue){.string = buffer_span(&fields->unknown)});
  reader->module->has_unknown_fields |= fields->unknown.size > 0;
  if (reader->payloads.count && wire_count(fields->metadata, OpMetadata_metadata_payload))
    reader->needs_payloads = true;
  hlo_computation_append(instruction->parent, instruction);
  if (!id_map_add(vec_last(&reader->instructions), local_id(fields->id), instruction))
    return "an earlier instruction has the same id";
  return hlo_opcode_is(instruction->opcode, OPCODE_ASYNC) ? hlo_link_async(instruction) : NULL;
}

bool read_instruction(Reader *reader, HloComputation *computation, Span wire) {
  Fields fields = {.unknown = {.arena = reader->arena}};
  prefetch_bytes(wire.data, READ_AHEAD);
  reader->fields.wire = wire;
  reader->fields.present = (FieldSet){0};
  if (!gather_fields(reader, &fields)) return false;
  if (!fields.name.size) return reader_refuse(reader, wire.data, "this instruction has no name");
  HloOpcode opcode = hlo_opcode_from_name(fields.opcode);
  if (opcode == HLO_OPCODE_COUNT && direction_of_old_opcode(fields.opcode) >= 0)
    opcode = HLO_COMPARE;
  if (opcode == HLO_OPCODE_COUNT)
    return reader_refuse(reader, fields.opcode.size ? fields.opcode.data : wire.data,
                         "%s is not an opcode", quoted(reader->context, fields.opcode));
  HloInstruction *instruction =
      hlo_instruction_new(computation, opcode, reader->operands.items, reader->operands.count);
  instruction->name = hlo_name_sanitize(reader->arena, fields.name);
  instruction->metadata = fields.metadata;
  instruction->id = fields.id;
  instruction->at = fields.name.data;
  const char *problem = read_parts(reader, instruction, &fields);
  return !problem || reader_refuse(reader, instruction->at, "%s: %s",
                                   quoted(reader->context, fields.name), problem);
}
