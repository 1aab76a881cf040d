#include "graph/node_draft.h"

#include "proto/fields.h"

NodeDraft *draft_new(Arena *arena, Span name, const char *op) {
  NodeDraft *draft = NEW(arena, NodeDraft);
  *draft = (NodeDraft){.arena = arena, .name = name, .op = span_of(op)};
  return draft;
}

NodeDraft *draft_of(Arena *arena, const Node *node) {
  NodeDraft *draft = NEW(arena, NodeDraft);
  *draft = (NodeDraft){arena, node->name, node->op, node->device};
  Span rest = node->wire;
  for (WireField field; wire_next(&rest, &field);) {
    if (wire_is(&field, NodeDef_input, WIRE_BYTES)) draft_add_input(draft, field.bytes);
    else if (wire_is(&field, NodeDef_attr, WIRE_BYTES))
      vec_push(arena, &draft->attrs, map_entry_read(arena, field.bytes));
    else if (field.number > NodeDef_attr && field.number != NodeDef_experimental_type)
      vec_push(arena, &draft->other_fields, field.whole);
  }
  return draft;
}

void draft_add_input(NodeDraft *draft, Span input) {
  vec_push(draft->arena, &draft->inputs, input);
}

void draft_insert_input(NodeDraft *draft, size_t index, Span input) {
  draft_add_input(draft, input);
  Span *inputs = draft->inputs.items;
  for (size_t i = draft->inputs.count - 1; i > index; i--) {
    inputs[i] = inputs[i - 1];
    inputs[i - 1] = input;
  }
}

Attr draft_attr(const NodeDraft *draft, const char *name) {
  for (size_t i = draft->attrs.count; i-- > 0;)
    if (span_is(draft->attrs.items[i].key, name))
      return attr_read(draft->arena, draft->attrs.items[i].value);
  return (Attr){0};
}

void draft_drop_attr(NodeDraft *draft, const char *name) {
  size_t kept = 0;
  for (size_t i = 0; i < draft->attrs.count; i++)
    if (!span_is(draft->attrs.items[i].key, name))
      draft->attrs.items[kept++] = draft->attrs.items[i];
  draft->attrs.count = kept;
}

void draft_set_attr(NodeDraft *draft, const char *name, Span value) {
  draft_drop_attr(draft, name);
  vec_push(draft->arena, &draft->attrs, (MapEntry){span_of(name), value});
}

void draft_set_number(NodeDraft *draft, const char *name, AttrKind kind, int64_t value) {
  Buffer wire = {.arena = draft->arena};
  wire_put_varint(&wire, kind, (uint64_t)value);
  draft_set_attr(draft, name, buffer_span(&wire));
}

void draft_set_bytes(NodeDraft *draft, const char *name, AttrKind kind, Span value) {
  Buffer wire = {.arena = draft->arena};
  wire_put_bytes(&wire, kind, value);
  draft_set_attr(draft, name, buffer_span(&wire));
}

void draft_make_scalar(NodeDraft *draft, DataType type, int32_t value) {
  size_t kept = 0;
  for (size_t i = 0; i < draft->inputs.count; i++)
    if (span_starts_with(draft->inputs.items[i], SPAN("^")))
      draft->inputs.items[kept++] = draft->inputs.items[i];
  draft->inputs.count = kept;
  draft->op = SPAN("Const");
  draft->attrs.count = 0;
  Buffer tensor = {.arena = draft->arena};
  wire_put_varint(&tensor, TensorProto_dtype, (uint64_t)type);
  wire_put_bytes(&tensor, TensorProto_tensor_shape, SPAN(""));
  wire_put_varint(&tensor, type == DT_BOOL ? TensorProto_bool_val : TensorProto_int_val,
                  (uint64_t)value);
  draft_set_number(draft, "dtype", ATTR_TYPE, type);
  draft_set_bytes(draft, "value", ATTR_TENSOR, buffer_span(&tensor));
}

Span draft_wire(const NodeDraft *draft) {
  Buffer wire = {.arena = draft->arena};
  wire_put_bytes(&wire, NodeDef_name, draft->name);
  wire_put_bytes(&wire, NodeDef_op, draft->op);
  for (size_t i = 0; i < draft->inputs.count; i++)
    wire_put_bytes(&wire, NodeDef_input, draft->inputs.items[i]);
  if (draft->device.size) wire_put_bytes(&wire, NodeDef_device, draft->device);
  for (size_t i = 0; i < draft->attrs.count; i++)
    attr_put(&wire, draft->attrs.items[i].key, draft->attrs.items[i].value);
  for (size_t i = 0; i < draft->other_fields.count; i++)
    buffer_append(&wire, draft->other_fields.items[i]);
  return buffer_span(&wire);
}
